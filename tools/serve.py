"""Serve the built site to this machine alone, and rebuild it when a source changes."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from watchfiles import watch

from tools import withheld
from tools.site.server import Server
from tools.source import CHAPTERS, ROOT

SOURCES = ("chapters", "linreg_course", "tools", "_config.yml", "_toc.yml")
SITE = ROOT / "_build/html"
BUILD = [sys.executable, "-m", "tools.build"]


def rebuild(changed: set[Path]) -> None:
    """Redo the changed pages, or everything if the package or the tools changed."""
    keep = ["--keep"] if all(path.parent == CHAPTERS for path in changed) else []
    print("Rebuilding for", *sorted(path.name for path in changed), flush=True)
    subprocess.run([*BUILD, *keep], cwd=ROOT)


def apply_choice_of_solutions() -> None:
    """Serve no site that was built with other solutions than those asked for."""
    differs = withheld.chosen(SITE) != withheld.remembered(SITE)
    if differs and subprocess.run([*BUILD, "--keep"], cwd=ROOT).returncode:
        sys.exit(1)
    # From now on, follow what is remembered: `make book` may change it meanwhile.
    os.environ.pop("SOLUTIONS", None)


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.serve", description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    port = parser.parse_args().port
    apply_choice_of_solutions()
    try:
        server = Server(SITE, port)
    except OSError as error:
        sys.exit(f"Cannot use port {port}: {error.strerror}. Try: make serve PORT=8001")
    with server:
        print(
            f"The book is at {server.address}, "
            f"with SOLUTIONS={withheld.remembered(SITE)} (Ctrl-C stops).",
            flush=True,
        )
        for changes in watch(*(ROOT / name for name in SOURCES), raise_interrupt=False):
            rebuild({Path(path) for _, path in changes})


if __name__ == "__main__":
    main()
