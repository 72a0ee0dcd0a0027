"""Judge numbers that were worked out by hand.

The rule is a table of intervals, so that a page can apply it with no Python.
"""

import math
from collections.abc import Iterator, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from linreg_course.exercises.feedback import Feedback
from linreg_course.exercises.registry import Blank

RTOL = 0.01


class Band(NamedTuple):
    """What to say of a number from `low` to `high`."""

    low: float
    high: float
    status: str
    message: str


def bands(blank: Blank) -> list[Band]:
    """Return the intervals for a blank. The first that holds a number judges it."""
    whole = isinstance(blank.value, Integral)
    verdicts = [(blank.value, "correct", "Right.")]
    verdicts += [(value, "wrong", words) for words, value in blank.slips.items()]
    verdicts += [(-blank.value, "wrong", "Check the sign.")]
    table = [
        Band(*_around(value, 0 if whole else RTOL), status, words)
        for value, status, words in verdicts
    ]
    if not whole:
        table += [
            Band(*_around(rounded, 0), status, words)
            for value, status, words in verdicts
            for rounded in _two_digits(value)
        ]
        words = f"Not quite. Keep four digits until the last step. {blank.hint}"
        table.append(Band(*_around(blank.value, 3 * RTOL), "wrong", words))
    return [*table, Band(-math.inf, math.inf, "wrong", blank.hint)]


def _around(value: float, rtol: float) -> tuple[float, float]:
    # The last term lets 0 stand for a zero that was computed with rounding errors.
    margin = (rtol + 1e-9) * abs(value) + 1e-12
    return float(value - margin), float(value + margin)


def _two_digits(value: float) -> Iterator[float]:
    """Round to two significant digits. A tie may go either way."""
    for nudge in (1 - 1e-9, 1 + 1e-9):
        yield float(f"{value * nudge:.2g}")


def judge(blanks: Mapping[str, Blank], answer: Any, given: dict[str, Any]) -> Feedback:
    """Judge each number in `given`. A number without a name arrives as `answer`."""
    if answer is not None or not set(given) <= set(blanks):
        names = ", ".join(f"{name}=..." for name in blanks)
        return Feedback("wrong", f"Give your numbers under these names: {names}")
    verdicts = {name: _verdict(blanks[name], given.get(name)) for name in blanks}
    statuses = {status for status, _ in verdicts.values()}
    if statuses == {"blank"}:
        return Feedback("not attempted", "Put your numbers in place of the dots.")
    if statuses == {"correct"}:
        return Feedback("correct", "Every number is right.")
    lines = [f"\n    {name}: {words}" for name, (_, words) in verdicts.items()]
    status = "wrong" if "wrong" in statuses else "unfinished"
    return Feedback(status, f"Number by number:{''.join(lines)}")


def _verdict(blank: Blank, value: Any) -> tuple[str, str]:
    if value is None or value is ...:
        return "blank", "Still blank."
    if getattr(value, "size", None) == 1:
        value = value.item()
    if not isinstance(value, Real) or math.isnan(value):
        return "wrong", "Give one number, such as 2.75, with no quotes or brackets."
    band = next(band for band in bands(blank) if band.low <= float(value) <= band.high)
    return band.status, band.message
