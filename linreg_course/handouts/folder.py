"""Write and update one file of a student's folder, and say what happened to it."""

import json
import os
import shutil
from datetime import datetime
from pathlib import Path

from linreg_course.handouts.copies import (
    Edition,
    Notebook,
    homes,
    is_solution,
    student_copy,
    text,
)
from linreg_course.handouts.merge import CHANGED, MOVED
from linreg_course.handouts.update import Damaged, Foreign, read, updated

BACKUPS = "before-update"
OUT_OF_DATE = "it is out of date"
NO_SOLUTIONS = "no solutions were added to it"


def hand_out(folder: Path, edition: Edition, book: dict[str, Notebook]) -> str:
    """Write a notebook, unless a file of its name exists."""
    path = folder / edition.file_name
    if os.path.lexists(path):
        return f"kept  {path} ({'; '.join(_remarks(path, edition, book))})"
    notebook = student_copy(book[edition.name], edition)
    _write(path, _encode(notebook))
    if edition.solutions and not any(map(is_solution, notebook["cells"])):
        return f"wrote {path} (its solutions have been withheld)"
    return f"wrote {path}"


def _remarks(path: Path, wanted: Edition, book: dict[str, Notebook]) -> list[str]:
    remarks, has_solutions = ["it was already there"], False
    try:
        worked = read(path.read_bytes(), path.stem)
        has_solutions = worked.edition.solutions
        if updated(worked, book):
            remarks.append(OUT_OF_DATE)
    except (Damaged, Foreign, OSError) as reason:
        remarks.append(str(reason))
    if wanted.solutions and not has_solutions:
        remarks.append(NO_SOLUTIONS)
    return remarks


def update(path: Path, book: dict[str, Notebook]) -> str:
    """Update a notebook after saving a copy of it, or raise `Foreign` or `Damaged`."""
    content = path.read_bytes()
    worked = read(content, path.stem)
    notebook = updated(worked, book)
    if notebook is None:
        return f"current {path}"
    copy = (
        path.parent / BACKUPS / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}.ipynb"
    )
    copy.parent.mkdir(exist_ok=True)
    _write(copy, content, like=path)
    _write(path.resolve(), _encode(notebook), like=path)
    return f"updated {path} {_changes(worked.notebook, notebook, homes(book))}"


def _changes(old: Notebook, new: Notebook, home: dict[str, str]) -> str:
    known = {(cell.get("id"), text(cell)) for cell in old["cells"]}
    texts = {source for _, source in known}
    cells = [cell for cell in new["cells"] if (cell["id"], text(cell)) not in known]
    clashes = sum(text(cell) == CHANGED for cell in cells)
    moved = [c["id"].removeprefix(MOVED) for c in cells if c["id"].startswith(MOVED)]
    fresh = sum(text(cell) not in {*texts, CHANGED} for cell in cells) - len(moved)
    counts = f"new or changed cells: {fresh}"
    if clashes:
        counts += f"; changed by both you and the book, and both kept: {clashes}"
    lines = [f"({counts})"]
    for label in moved:
        fate = f"moved to {home[label]}" if label in home else "left the book"
        lines.append(f"{label} has {fate}; your work is at the end of this notebook")
    return "\n        ".join(lines)


def _encode(notebook: Notebook) -> bytes:
    # Half of a surrogate pair, which UTF-8 cannot hold, becomes a JSON escape.
    content = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return content.encode(errors="backslashreplace")


def _write(path: Path, content: bytes, like: Path | None = None) -> None:
    """Write the whole file or none of it, whenever the program is stopped."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if like:
            shutil.copymode(like, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
