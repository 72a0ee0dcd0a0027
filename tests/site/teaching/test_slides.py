"""What a deck holds, and that all of it can be read from the back of a room."""

from pathlib import Path

import pytest
from lxml import html

from tools.source import STATEMENTS, chapters, page_targets

in_chromium = pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)

FAULTS = Path(__file__).with_name("faults.js").read_text("utf-8")
# A live figure draws itself again two frames after it comes into view.
TURN = """async (place) => {
  Reveal.slide(place);
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture
def projector(browser):
    """Opens a deck from disk, with no network, at 1920 by 1080."""
    tab = browser.new_page(viewport={"width": 1920, "height": 1080})
    tab.set_default_timeout(120_000)
    faults = []
    tab.route("http*://**", lambda route: route.abort())
    tab.on("requestfailed", lambda request: faults.append(request.url))
    tab.on("pageerror", lambda error: faults.append(str(error)))

    def show(path):
        tab.goto(path.as_uri())
        tab.wait_for_selector(".reveal.ready")
        return tab

    yield show
    tab.close()
    assert not faults


def faults_by_slide(tab):
    faults = {}
    for place in range(tab.evaluate("Reveal.getTotalSlides()")):
        tab.evaluate(TURN, place)
        if found := tab.evaluate(FAULTS):
            faults[place + 1] = found
    return faults


def words(element):
    for formula in element.cssselect("mjx-container"):
        formula.drop_tree()
    return " ".join(" ".join(element.itertext()).split())


def test_the_author_steers_with_tags(small_book):
    deck = html.parse(small_book.site / "slides/01-open.html").getroot()
    slides = [words(slide) for slide in deck.cssselect(".slides > section")]
    assert slides.pop(5).startswith("Results Theorem 1.1 (Long) Suppose much.")
    assert slides == [
        "1. Open & shut Results Summary",
        "The question Is this the question?",
        "The question A quotation. It comes before any section.",
        "Results A marked paragraph leads up to and ends here.",
        "Results A marked table.",
        "Results Theorem 1.1 (Long) Idea of the proof. The idea is Lemma 1.2 .",
        "Results Checking Theorem 1.1 ✓ a <b> holds 10 draws"
        " ✓ a claim: with a colon ✗ its opposite 20 draws",
        "Results a marked output",
        "Results print ( 6 * 7 )",
        "Results 42",
        "Summary One point. Another, worth 0.5 of it.",
    ]
    assert words(deck.cssselect(".summary p")[0]) == "A quotation."
    assert (
        deck.cssselect(".idea a")[0].get("href") == "../chapters/01-open.html#technical"
    )


@in_chromium
def test_a_long_statement_is_split_and_keeps_its_numbers(small_book, projector):
    tab = projector(small_book.site / "slides/01-open.html")
    assert tab.locator(".result.continued").count() >= 1
    starts = tab.locator(".result ol").evaluate_all("all => all.map(ol => ol.start)")
    assert starts == list(range(1, 10))
    assert not faults_by_slide(tab)
    tab.add_style_tag(content=".result li { height: 400px }")
    assert faults_by_slide(tab)[6] == ["cut off"]


@in_chromium
def test_many_verdicts_share_two_slides_and_keep_their_lead(small_book, projector):
    tab = projector(small_book.site / "slides/02-closed.html")
    first, second = tab.locator("section.checks").all()
    assert [slide.locator(".verdict").count() for slide in (first, second)] == [5, 4]
    size = first.locator(".lead").evaluate("lead => getComputedStyle(lead).fontSize")
    assert float(size.removesuffix("px")) > 40


@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_a_chapter_links_to_a_deck_that_has_its_theorems(site, chapter):
    address = f"slides/{chapter.stem}.html"
    page = (site / f"chapters/{chapter.stem}.html").read_text("utf-8")
    assert f'<a href="../{address}">Slides</a>' in page
    deck = html.parse(site / address).getroot()
    shown = [
        n.text.strip()
        for n in deck.cssselect(".result h2 > *, .statement h2 > *")
        if n.text
    ]
    hidden = html.fromstring(page).cssselect(
        "div.no-slide, div.tag_no-slide, section#exercises div.proof"
    )
    hidden = {box.get("id") for box in hidden}
    for label, target in page_targets(chapter.stem, chapter.read_text("utf-8")):
        if target.kind in STATEMENTS:
            assert (target.text in shown) == (label not in hidden), label
    assert b"slides/" not in (site / "_search/passages.js").read_bytes()


@in_chromium
def test_a_live_figure_moves_and_a_clicker_still_turns_the_slide(site, projector):
    tab = projector(site / "slides/01-linear-model.html")
    place = tab.evaluate(
        "Reveal.getSlides().findIndex(slide => slide.querySelector('.lc-handle'))"
    )
    tab.evaluate("place => Reveal.slide(place)", place)
    handle = tab.locator(".present .lc-handle").first
    before = handle.bounding_box()
    handle.hover()
    tab.mouse.down()
    tab.mouse.move(
        before["x"] + before["width"] / 2, before["y"] + before["height"] / 2 - 40
    )
    tab.mouse.up()
    assert handle.bounding_box()["y"] == pytest.approx(before["y"] - 40, abs=3)
    tab.wait_for_function("document.activeElement === document.body")
    tab.keyboard.press("ArrowRight")
    assert tab.evaluate("Reveal.getIndices().h") == place + 1


@in_chromium
def test_two_live_panels_stand_large_above_their_controls(site, projector):
    tab = projector(site / "slides/02-normal-equations.html")
    two = "slide => slide.querySelector('.lc-panel + .lc-panel')"
    tab.evaluate(TURN, tab.evaluate(f"Reveal.getSlides().findIndex({two})"))
    panels = tab.locator(".present .lc-panels").bounding_box()
    control = tab.locator(".present .lc-control").first.bounding_box()
    assert 550 < panels["height"] <= control["y"] - panels["y"]


@pytest.mark.slow
@in_chromium
@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_nothing_is_cut_off_or_too_small(site, projector, chapter):
    assert not faults_by_slide(projector(site / f"slides/{chapter.stem}.html"))
