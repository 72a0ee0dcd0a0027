"""Compare a function's result with the right one, and put the difference in words."""

from itertools import permutations
from typing import Any

import numpy as np

RTOL = 1e-6


def agree(result: Any, expected: Any, atol: float) -> bool:
    """Compare numbers, whether they come in a list, a tuple, an array or a table."""
    if isinstance(expected, tuple):
        parts = _parts(result)
        return len(parts) == len(expected) and all(
            agree(part, right, atol)
            for part, right in zip(parts, expected, strict=True)
        )
    matches = _matches(result, expected, atol)
    return matches is not None and bool(matches.all())


def form_fault(result: Any, expected: Any, atol: float) -> str | None:
    """Name a fault of type, shape or order, which a hint on the maths won't mend."""
    if isinstance(expected, tuple) and not isinstance(result, str):
        return _tuple_fault(_parts(result), expected, atol)
    numbers, right = _numbers(result), _numbers(expected)
    if numbers is None:
        kind = "text" if "'" in show(result) else "not made of real numbers alone"
        return f"That is {kind}. Return the numbers themselves."
    if right is not None and numbers.shape != right.shape:
        return f"That is {_shape(result)}, and the result must be {_shape(expected)}."
    return None


def _tuple_fault(
    parts: list[Any], expected: tuple[Any, ...], atol: float
) -> str | None:
    if len(parts) != len(expected):
        return f"Return {len(expected)} values, separated by commas, not {len(parts)}."
    if any(agree(order, expected, atol) for order in permutations(parts)):
        return "These are the right values, in the wrong order."
    for place, (part, right) in enumerate(zip(parts, expected, strict=True), 1):
        if fault := form_fault(part, right, atol):
            return f"Look at value {place} of the {len(parts)}. {fault}"
    return None


def wrong_parts(result: Any, expected: Any, atol: float) -> str:
    """Return a line that says where the result is wrong, if some of it is right."""
    if isinstance(expected, tuple):
        pairs = list(zip(_parts(result), expected, strict=False))
        wrong = [str(k) for k, p in enumerate(pairs, 1) if not agree(*p, atol)]
        if 0 < len(wrong) < len(pairs):
            places = " and ".join(wrong)
            return f"Of the {len(pairs)} values, look at number {places}.\n"
        return ""
    matches = _matches(result, expected, atol)
    if matches is not None and matches.any():
        first = np.argwhere(~matches)[0].tolist()
        count = f"{matches.sum()} of the {matches.size} entries"
        return f"You have {count} right. The first that differs is at {first}.\n"
    return ""


def show(value: Any) -> str:
    """Write a value with plain numbers, indented to sit under a name."""
    if isinstance(value, tuple | list):
        inside = ", ".join(map(show, value[:30])) + ", ..." * (len(value) > 30)
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{show(k)}: {show(v)}' for k, v in value.items())}}}"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if isinstance(value, float | np.floating):
        return f"{value:.8g}"
    if isinstance(value, np.ndarray):
        text = np.array2string(value, precision=7, threshold=30, separator=", ")
    else:
        text = repr(str(value)) if isinstance(value, str) else str(value)
    return text.replace("\n", "\n        ")


def _parts(result: Any) -> list[Any]:
    return list(result) if np.iterable(result) else [result]


def _numbers(value: Any) -> np.ndarray | None:
    """Return real numbers as an array with no axis of length 1, or else None."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            return None
        if array.dtype == object and any(isinstance(a, str) for a in array.flat):
            return None
        return np.squeeze(array.astype(float))
    except (TypeError, ValueError):
        return None


def _matches(result: Any, expected: Any, atol: float) -> np.ndarray | None:
    """Say which entries are right, or return None if they cannot be paired."""
    ours, right = _numbers(result), _numbers(expected)
    if ours is None or right is None or ours.shape != right.shape:
        return None
    return np.asarray(np.isclose(ours, right, rtol=RTOL, atol=atol))


def _shape(value: Any) -> str:
    shape = np.shape(value)
    return f"an array of shape {shape}" if shape else "one number"
