"""The tables by which a page judges the numbers of an exercise by hand."""

import json
import math

from linreg_course.exercises.numbers import bands
from linreg_course.exercises.registry import Blank, Numbers, all_exercises


def blanks(label: str) -> dict[str, Blank]:
    exercise = all_exercises().get(label)
    if not isinstance(exercise, Numbers):
        raise ValueError(f"{label} has the class `numbers`, but no @numbers function.")
    return dict(exercise.blanks())


def as_json(label: str) -> str:
    """Return the table of each blank, by name."""
    return json.dumps({name: _table(blank) for name, blank in blanks(label).items()})


def _table(blank: Blank) -> list[list]:
    # JSON has no infinity, so an open end is null.
    return [
        [None if math.isinf(end) else end for end in (low, high)] + [status, message]
        for low, high, status, message in bands(blank)
    ]
