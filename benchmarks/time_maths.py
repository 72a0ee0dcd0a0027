"""Time how long a reader waits for readable maths, in each of some built sites.

python -m benchmarks.time_maths OLD/_build/html _build/html
"""

import shutil
import statistics
import sys
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tools.site.server import Server

LOADS = 5
PAGE = "chapters/11-minimax.html"
PLACES = {"top of the chapter": "", "link to a theorem": "#minimax-theorem"}
# Looks at every frame. A page may open with a screen of prose, so this goes to the
# first formula, as a reader would. The time is taken after that frame is drawn.
WATCH = """requestAnimationFrame(function look() {
  const formula = document.querySelector(`${location.hash} .math`);
  formula?.scrollIntoView({behavior: "instant"});
  const letters = [...(formula?.querySelectorAll("mjx-c") ?? [])];
  const hasItsFont = (letter) =>
    document.fonts.check(`1em ${getComputedStyle(letter, "::before").fontFamily}`);
  if (letters.length && letters.every(hasItsFont)) {
    setTimeout(() => (window.readable = performance.now()));
  } else requestAnimationFrame(look);
})"""


def seconds(browser: Browser, address: str) -> float:
    """Load a page in a tab with an empty cache."""
    with browser.new_page() as tab:
        tab.set_default_timeout(120_000)
        tab.add_init_script(WATCH)
        tab.goto(address)
        return tab.wait_for_function("window.readable").json_value() / 1000


if __name__ == "__main__":
    with ExitStack() as stack, sync_playwright() as playwright:
        roots = {
            site: stack.enter_context(Server(Path(site))).address
            for site in sys.argv[1:]
        }
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for place, anchor in PLACES.items():
            # The sites take turns, so that a busy moment slows them alike.
            loads = [
                [seconds(browser, root + PAGE + anchor) for root in roots.values()]
                for _ in range(LOADS)
            ]
            for site, times in zip(roots, zip(*loads, strict=True), strict=True):
                print(f"{place}: {statistics.median(times):.2f} s in {site}")
