"""Every page, as a reader's browser shows it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from lxml import html

from tools.source import CHAPTERS

# Between them these have every kind of box, figure and control.
QUICK = ("welcome", "06-cochran", "map")
PAGES = [
    pytest.param(page.stem, marks=[] if page.stem in QUICK else pytest.mark.slow)
    for page in sorted(CHAPTERS.glob("*.md"))
]

UNFOLD = """() => {
  for (const box of document.querySelectorAll("article details")) box.open = true;
}"""
SCROLLING_MATHS = """() => [...document.querySelectorAll("div.math > mjx-container")]
  .filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"""
# The theme hides sideways overflow, so look for anything that it would cut off.
CUT_OFF = """() => [...document.querySelectorAll("article :is(p, li, dt, img, table,"
    + " pre, mjx-container, code, aside, [data-interactive])")]
  .filter(element => {
    for (let e = element; e.tagName != "ARTICLE"; e = e.parentElement)
      if (e != element && getComputedStyle(e).overflowX == "auto") return false;
    return element.getBoundingClientRect().right > innerWidth + 1;
  }).map(element => element.outerHTML.slice(0, 200))"""

# What scrolls becomes a Tab stop, a moment after the page changes. Nothing else does.
# An inline formula cannot scroll, though Firefox gives it a width to scroll through.
TAB_STOPS_SET = """() => [...document.querySelectorAll(
    "pre, .cell_output > .output, mjx-container")]
  .every(e => e.clientWidth && e.scrollWidth > e.clientWidth ? e.tabIndex == 0
    : !e.matches("mjx-container[tabindex]"))"""


def serious_findings(tab, *rules):
    # Axe's preloading would ask for an imported style sheet at the wrong address.
    options = {"resultTypes": ["violations"], "preload": False}
    if rules:
        options["runOnly"] = rules
    # The drawn half of a formula is thousands of elements, hidden from screen readers.
    context = {"exclude": ["mjx-math"]}
    return [
        (
            violation["id"],
            [(n["html"][:150], n["failureSummary"]) for n in violation["nodes"][:3]],
        )
        for violation in Axe().run(tab, context, options).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def test_every_script_and_fraction_of_the_mathml_has_all_its_parts(site):
    parts = dict.fromkeys(["msub", "msup", "munder", "mover", "mfrac", "mroot"], 2)
    parts |= {"msubsup": 3, "munderover": 3}
    for page in site.glob("chapters/*.html"):
        for element in html.parse(page).iter(*parts):
            assert len(element) == parts[element.tag], (page, element.text_content())


def open_unfolded(tab, name):
    tab.goto(f"chapters/{name}.html")
    # Text caught halfway through a fade would fail the test of contrast.
    tab.add_style_tag(
        content="* { transition: none !important; animation: none !important }"
    )
    assert tab.locator(".solution[open]").count() == 0
    tab.evaluate(UNFOLD)


@pytest.mark.parametrize("name", PAGES)
def test_the_page_fits_a_desktop_a_tablet_and_a_phone(tab, name):
    open_unfolded(tab, name)
    assert tab.locator(".math:not(:has(math))").all_text_contents() == []
    for width in (1400, 1024, 390):
        tab.set_viewport_size({"width": width, "height": 844})
        tab.wait_for_function(TAB_STOPS_SET)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.evaluate(CUT_OFF) == []
        # Only on a phone may a formula need scrolling.
        assert width == 390 or tab.evaluate(SCROLLING_MATHS) == []


@pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)
@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_accessible_in_both_themes_and_on_a_phone(tab, name):
    open_unfolded(tab, name)
    # Sphinx falls back on the file's name when a picture has no alt text.
    assert tab.locator("article img:is(:not([alt]), [alt$='.png'])").count() == 0
    assert serious_findings(tab) == []

    tab.emulate_media(color_scheme="dark")
    tab.wait_for_selector("html[data-theme=dark]")
    assert serious_findings(tab, "color-contrast", "link-in-text-block") == []

    tab.set_viewport_size({"width": 390, "height": 844})
    tab.wait_for_function(TAB_STOPS_SET)
    assert serious_findings(tab, "scrollable-region-focusable") == []
