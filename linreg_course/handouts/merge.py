"""Put a student's work into a newer edition of their notebook.

The new edition gives the order. A cell that the student edited or added follows the
new cell that continues the one which it was, or which stood above it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from uuid import uuid4

from linreg_course.handouts.copies import (
    Cell,
    chapter_number,
    digest,
    exercise_of,
    text,
)

CHANGED = (
    "*You edited the next cell, and the book has since changed or dropped it. "
    "This is your version.*"
)
MOVED = "moved-"  # opens the id of the note above an exercise that left the chapter


@dataclass(frozen=True)
class Held:
    """A cell of the student's notebook, and the book's cell that it began as."""

    cell: Cell
    origin: str = ""  # the id of that cell, or nothing if the student added this one
    is_work: bool = True


def merge(
    cells: list[Cell], given: dict[str, str], new: list[Cell], homes: dict[str, str]
) -> list[Cell]:
    """Return the new cells with the student's work among them.

    `given` has the digest of each cell first handed out, by id, and `homes` has the
    name of the notebook that now holds each exercise, by label.
    """
    ids = {cell["id"] for cell in new}
    held = _recognise(_with_own_ids(cells, ids - set(given)), given)
    renamed = _renamed(given, new)
    given = {renamed.get(name, name): known for name, known in given.items()}
    held = [replace(one, origin=renamed.get(one.origin, one.origin)) for one in held]
    held, departed = _split_departed(held, ids, homes)
    places, mine = _place_work(held, new), {one.origin: one for one in held}

    merged = _yours(places[""])
    for cell in new:
        name, work = cell["id"], places[cell["id"]]
        own = mine.get(name)
        unchanged = given.get(name) == digest(cell)
        if own and (unchanged or text(own.cell) == text(cell)):
            # The student's copy has their outputs, and perhaps their answer.
            metadata = cell["metadata"] | own.cell["metadata"]
            merged.append(own.cell | {"id": name, "metadata": metadata})
            work = [one for one in work if one is not own]
        elif not unchanged:  # Otherwise the student deleted it.
            merged.append(cell)
        merged += _yours(work)
    return merged + departed


def _with_own_ids(cells: list[Cell], reserved: set[str]) -> list[Cell]:
    """Give an id to each cell that has none, or has that of another."""
    taken, named = {"", *reserved}, []
    for cell in cells:
        name = uuid4().hex if cell.get("id", "") in taken else cell["id"]
        taken.add(name)
        named.append(cell | {"id": name})
    return named


def _recognise(cells: list[Cell], given: dict[str, str]) -> list[Held]:
    """Tell the student's cells from those that they were given."""
    unclaimed = dict(given)
    origins = [cell["id"] if unclaimed.pop(cell["id"], "") else "" for cell in cells]
    # Some editors renumber cells. An untouched one is still known by its text.
    by_digest = {known: name for name, known in unclaimed.items()}
    origins = [
        origin or by_digest.pop(digest(cell), "")
        for cell, origin in zip(cells, origins, strict=True)
    ]
    return [
        Held(cell, origin, is_work=given.get(origin) != digest(cell))
        for cell, origin in zip(cells, origins, strict=True)
    ]


def _renamed(given: dict[str, str], new: list[Cell]) -> dict[str, str]:
    """Return the new id of each cell whose id has changed while its text has not."""
    ids = {cell["id"] for cell in new}
    fresh = {digest(cell): cell["id"] for cell in new if cell["id"] not in given}
    return {
        name: fresh.pop(known)
        for name, known in given.items()
        if name not in ids and known in fresh and not name.startswith("ex-")
    }


def _split_departed(
    held: list[Held], ids: set[str], homes: dict[str, str]
) -> tuple[list[Held], list[Cell]]:
    """Set apart the exercises that left the chapter, and keep whole those worked on."""
    staying, groups, label = [], defaultdict(list), ""
    for one in held:
        if one.origin or one.cell["id"].startswith(MOVED):
            label = (one.origin or one.cell["id"]).partition("--")[0]
        if label.startswith(("ex-", MOVED)) and label not in ids:
            groups[label].append(one)
        else:
            staying.append(one)
    departed = []
    for label, group in groups.items():
        if any(one.is_work for one in group):
            if not label.startswith(MOVED):
                departed.append(_moved_note(label, homes.get(label)))
            departed += [_disowned(one) for one in group]
    return staying, departed


def _moved_note(label: str, home: str | None) -> Cell:
    words = "The book has dropped the next exercise."
    if home:
        link = f"[{home}]({home}.ipynb#cell-id={label})"
        command = f"`linreg-course init DIR {chapter_number(home)}`"
        words = f"The next exercise is now in {link}; {command} adds that notebook."
    source = (
        f"## No longer in this chapter\n\n*{words} Your work stays here, under the "
        "old text, whose numbers are those of the old edition.*"
    )
    return _markdown(source) | {"id": MOVED + label}


def _place_work(held: list[Held], new: list[Cell]) -> dict[str, list[Held]]:
    """Return the student's work, by the id of the new cell that it is to follow."""
    places, anchor, above = defaultdict(list), "", []
    for one in held:
        if one.origin:
            above.append(one)
        if one.is_work:
            successors = (_successor(old, new) for old in reversed(above))
            anchor, above = next(filter(None, successors), anchor), []
            places[anchor].append(one)
    return places


def _successor(old: Held, new: list[Cell]) -> str:
    """Return the id of the new cell that continues an old one, if any does."""
    label = old.origin.partition("--")[0]
    if any(cell["id"] == old.origin for cell in new):
        return old.origin
    if label.startswith("ex-"):
        return [cell["id"] for cell in new if exercise_of(cell) == label][-1]
    # Prose may have been cut into several cells, and work belongs after the last.
    kind = old.cell["cell_type"]
    phrases = set(_phrases(old.cell)[0 if kind == "code" else -40 :])
    shared = {
        cell["id"]: len(phrases.intersection(_phrases(cell)))
        for cell in new
        if cell["cell_type"] == kind and not exercise_of(cell)
    }
    best = max(shared, key=shared.__getitem__, default="")
    return best if best and shared[best] > len(phrases) / 4 else ""


def _phrases(cell: Cell) -> list[tuple[str, ...]]:
    """Return each run of three words, leaving out the addresses of links."""
    words = re.findall(r"\w+", re.sub(r"\]\(\S*?\)", "", text(cell)))
    return list(zip(words, words[1:], words[2:], strict=False))


def _yours(work: list[Held]) -> list[Cell]:
    """Return cells that are now the student's alone. An edited one gets a note."""
    cells = []
    for one in work:
        if one.origin:
            cells.append(_markdown(CHANGED))
        cells.append(_disowned(one))
    return cells


def _disowned(one: Held) -> Cell:
    """Return a cell without the id that made it the book's."""
    return one.cell | {"id": uuid4().hex} if one.origin else one.cell


def _markdown(source: str) -> Cell:
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    return cell | {"id": uuid4().hex}
