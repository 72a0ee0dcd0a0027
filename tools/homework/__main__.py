"""Release a homework sheet to students, or mark what they have handed in."""

import argparse
import re
import sys
import warnings
from pathlib import Path

from tools.homework.course import Homework


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.homework", description=__doc__)
    parser.add_argument("step", choices=["release", "mark"])
    parser.add_argument("sheet", type=Path, help="a .md file in a private folder")
    arguments = parser.parse_args(argv)
    sheet = arguments.sheet
    if not sheet.is_file():
        parser.error(f"there is no file {sheet}")
    if not re.fullmatch(r"[\w-]+\.md", sheet.name):
        parser.error("name the sheet with letters, digits and hyphens, as week-6.md")
    # These are about nbgrader's own code, and would bury the marks.
    warnings.filterwarnings("ignore", module="nbgrader|nbformat")
    homework = Homework(sheet)
    try:
        if arguments.step == "release":
            notebook, points = homework.release()
            print(f"Hand out {notebook}, which is marked out of {points:g}")
            for path in sorted(set(notebook.parent.iterdir()) - {notebook}):
                print(f"Hand out {path} with it")
            print(f"Collect each STUDENT.ipynb in {homework.handed_in}")
        else:
            table, rows = homework.mark()
            for row in rows:
                print(f"{row['student']:20} {row['mark']:>5}  {row['status']}")
            print(f"The marks are in {table}")
            print(f"The feedback on marked work is in {homework.hand_back}")
    except ValueError as error:
        sys.exit(f"{sheet}: {error}")


if __name__ == "__main__":
    main()
