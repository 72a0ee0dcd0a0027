"""The `linreg-course` command, which hands out the notebooks and updates them."""

import argparse
import os
import re
import shlex
import sys
from pathlib import Path

from linreg_course import __version__
from linreg_course.handouts import folder as files
from linreg_course.handouts.copies import Edition, chapter_number, shipped
from linreg_course.handouts.update import Damaged, Foreign
from linreg_course.printing import say


def init(folder: Path, chapters: list[int], solutions: bool, exercises: bool) -> None:
    """Write the chosen chapters, and the pages that they refer to."""
    book = shipped()
    numbers = set(filter(None, map(chapter_number, book)))
    if absent := set(chapters) - numbers:
        sys.exit(f"There is no chapter {min(absent)}: choose from 1 to {max(numbers)}.")
    folder.mkdir(parents=True, exist_ok=True)
    report = ""
    for name in book:
        number = chapter_number(name)
        if number in (0, *(chapters or numbers)):
            edition = Edition(name, solutions, exercises) if number else Edition(name)
            line = files.hand_out(folder, edition, book)
            _say(line)
            report += line
    if files.NO_SOLUTIONS in report:
        _say(
            "Your notebooks are never overwritten. For the solutions, name a new "
            'folder, or see one in a notebook with lc.solution("ex-loss").'
        )
    if files.OUT_OF_DATE in report:
        _say(f"Update them, keeping your work: linreg-course update {_quote(folder)}")
    _say(f"Open them with: jupyter lab {_quote(folder)}")


def update(folder: Path) -> None:
    """Update each of the book's notebooks in a folder, and add the missing pages."""
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder. Name the folder that holds the notebooks.")
    book, report, failed = shipped(), [], False
    for path in sorted(folder.glob("*.ipynb")):
        try:
            report.append(files.update(path, book))
            _say(report[-1])
        except (Damaged, Foreign, OSError) as reason:
            failed |= not isinstance(reason, Foreign)
            _say(f"left    {path} as it was: {reason}")
    if not report:
        sys.exit(f"Found none of the book's notebooks to update in {folder}.")
    missing = [name for name in book if not any(folder.glob(f"{name}*.ipynb"))]
    for name in missing:
        if not chapter_number(name):
            _say(files.hand_out(folder, Edition(name), book))
    if any(line.startswith("updated") for line in report):
        _say(f"The files as they were are in {folder / files.BACKUPS}.")
        _say("Run the notebooks again: a cell that the book changed has no output yet.")
    if absent := " ".join(map(str, filter(None, map(chapter_number, missing)))):
        _say(f"To add the other chapters: linreg-course init {_quote(folder)} {absent}")
    if failed:
        sys.exit("Some files could not be updated; see above.")


def _quote(folder: Path) -> str:
    if sys.platform == "win32":
        return (
            str(folder) if re.fullmatch(r"[\w.:\\-]+", str(folder)) else f'"{folder}"'
        )
    return shlex.quote(str(folder))


def _say(line: str) -> None:
    """Print a line. An old console or a closed pipe is no reason to stop the work."""
    try:
        say(line)
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "linreg-course", description="The notebooks of the course on linear regression."
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {__version__}"
    )
    commands = parser.add_subparsers(required=True)

    summary = "write the notebooks to a folder, never overwriting a file"
    command = commands.add_parser("init", help=summary, description=summary)
    command.set_defaults(run=init)
    add = command.add_argument
    add("folder", metavar="DIR", type=Path, help="created if absent")
    add("chapters", metavar="N", type=int, nargs="*", help="chapters (default: all)")
    add("--exercises", action="store_true", help="only the set-up and the exercises")
    add("--solutions", action="store_true", help="keep the solutions and the outputs")

    summary = "bring corrections into the notebooks of a folder, keeping your work"
    command = commands.add_parser("update", help=summary, description=summary)
    command.set_defaults(run=update)
    command.add_argument("folder", metavar="DIR", type=Path, help="as given to init")
    return parser


def main(argv: list[str] | None = None) -> None:
    """Run the command line."""
    parser = _parser()
    known, rest = parser.parse_known_args(argv)
    arguments = vars(known)
    # Python 3.11 leaves over the numbers of `init DIR --exercises 6 7`.
    if "chapters" in arguments and all(word.isdecimal() for word in rest):
        arguments["chapters"] += map(int, rest)
    elif rest:
        parser.error(f"unrecognised arguments: {' '.join(rest)}")
    try:
        arguments.pop("run")(**arguments)
    except OSError as error:
        sys.exit(
            f"Cannot write to {arguments['folder']}: {error.strerror}. "
            "DIR must be a folder that you can write in."
        )
