"""Read a student's notebook, and work out what it should become."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from linreg_course import __version__
from linreg_course.handouts.copies import (
    RECORD,
    Edition,
    Notebook,
    digest,
    homes,
    is_solution,
    student_copy,
)
from linreg_course.handouts.merge import merge


class Foreign(Exception):
    """A notebook that this package cannot update. The message says why."""


class Damaged(Exception):
    """A file that is not a notebook."""


@dataclass(frozen=True)
class Worked:
    """A student's notebook, and the digest of each cell that it began with, by id."""

    notebook: Notebook
    edition: Edition
    given: dict[str, str]


def read(content: bytes, name: str) -> Worked:
    """Return what a file of this name holds, or raise `Foreign` or `Damaged`."""
    try:
        notebook = json.loads(content)
        for cell in notebook["cells"]:  # Fail here, and not half way through a merge.
            digest(cell), is_solution(cell), cell["cell_type"] + cell.get("id", "")
        if RECORD not in notebook["metadata"]:
            return _read_first_edition(notebook, name)
        record = notebook["metadata"][RECORD]
        if _numbers(record["version"]) > _numbers(__version__):
            raise Foreign(f"it needs version {record['version']} of the package")
        given = dict(entry.split() for entry in record["cells"])
        return Worked(notebook, Edition(**record["edition"]), given)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Damaged("it is damaged, or is not a notebook") from error


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


@cache
def _first_edition() -> dict[str, dict[str, str]]:
    """Return the cell ids of version 0.1, each with its present id if it has one."""
    return json.loads(Path(__file__).with_name("first_edition.json").read_bytes())


def _read_first_edition(notebook: Notebook, name: str) -> Worked:
    """Version 0.1 kept no record, but began each id with the digest of its cell."""
    cells = notebook["cells"]
    marks = {cell.get("id", "")[:8] for cell in cells} | set(map(digest, cells))
    for chapter, ids in _first_edition().items():
        found = sum(old[:8] in marks for old in ids)
        # Under another name, a few cells could be notes pasted from the chapter.
        if found >= (3 if name == chapter else len(ids) / 3):
            break
    else:
        raise Foreign("it is not one of the book's notebooks")
    # A student may have pasted one solution into a copy that had none.
    solutions = sum(map(is_solution, cells)) > sum(map(_in_solution, ids.values())) / 2
    given = {
        new or old: old[:8]
        for old, new in ids.items()
        if solutions or not _in_solution(new)
    }
    present = {old: new for old, new in ids.items() if new in given}
    cells = [
        c | {"id": present[c["id"]]} if c.get("id") in present else c for c in cells
    ]
    return Worked(notebook | {"cells": cells}, Edition(chapter, solutions), given)


def _in_solution(cell_id: str) -> bool:
    return "--solution-" in cell_id


def updated(worked: Worked, book: dict[str, Notebook]) -> Notebook | None:
    """Return the notebook in the book's edition, or None if it is in it already."""
    if worked.edition.name not in book:
        raise Foreign(f"this package has no notebook {worked.edition.name}")
    fresh = student_copy(book[worked.edition.name], worked.edition)
    record, old = fresh["metadata"][RECORD], worked.notebook
    if record["cells"] == old["metadata"].get(RECORD, {}).get("cells"):
        return None
    return fresh | {
        "cells": merge(old["cells"], worked.given, fresh["cells"], homes(book)),
        "metadata": fresh["metadata"] | old["metadata"] | {RECORD: record},
    }
