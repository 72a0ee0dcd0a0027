"""The ways by which a reader gets around the site, and takes it away."""

import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from linreg_course.cli import main
from tools.source import STATEMENTS, book_targets, chapters

TARGETS = book_targets()


def parse(site, page):
    html = (site / "chapters" / f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").article


@pytest.mark.parametrize("page", [chapter.stem for chapter in chapters()])
def test_the_notebooks_number_everything_as_the_site_does(site, page):
    article = parse(site, page)
    shown = {
        number.find_parent(id=True)["id"]: number.get_text().strip()
        for number in article.select(".caption-number, .eqno")
    }
    assert {
        label.removeprefix("equation-"): text.removesuffix("#")
        for label, text in shown.items()
    } == {
        label.lower(): target.text
        for label, target in TARGETS.items()
        if target.page == page and target.kind not in ("page", "section")
    }
    assert article.h1.get_text().startswith(f"{int(page[:2])}. ")


def test_every_chapter_links_to_its_student_notebook(site, tmp_path):
    main(["init", str(tmp_path)])
    for chapter in chapters():
        link = parse(site, chapter.stem).select_one("a[download]")["href"]
        offered = nbformat.read(site / "chapters" / link, as_version=4)
        assert offered == nbformat.read(
            tmp_path / f"{chapter.stem}.ipynb", as_version=4
        )


# Firefox's driver reports no download: running/ catches its file another way.
@pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)
def test_the_download_link_saves_a_notebook(tab):
    tab.goto("chapters/01-linear-model.html")
    with tab.expect_download() as download:
        tab.get_by_text("Download this chapter").click()
    assert download.value.suggested_filename == "01-linear-model.ipynb"
    assert json.loads(Path(download.value.path()).read_bytes())["nbformat"] == 4


def test_the_index_links_to_every_statement(site):
    links = [link["href"] for link in parse(site, "results-index").select("li a")]
    assert links == [
        f"{target.page}.html#{label}"
        for label, target in TARGETS.items()
        if target.kind in STATEMENTS
    ]


def test_the_reference_shows_the_docstrings(site):
    reference = parse(site, "reference")
    for name in ["ols", "lm", "check", "minimax_risk", "simulation.verify.law"]:
        entry = reference.find(id=f"linreg_course.{name}")
        assert entry.find_next_sibling("dd").get_text().strip()


def test_the_front_door_leads_to_the_welcome_page(tab):
    tab.goto("", wait_until="commit")
    tab.wait_for_url("**/chapters/welcome.html")
    assert "Linear Regression" in tab.locator("article h1").inner_text()


def test_the_menu_opens_on_a_phone(tab):
    tab.set_viewport_size({"width": 390, "height": 844})
    tab.goto("chapters/welcome.html")
    tab.locator("button.primary-toggle:visible").click()
    tab.locator("dialog[open] a[href*='notation']").click()
    tab.wait_for_url("**/notation.html")
