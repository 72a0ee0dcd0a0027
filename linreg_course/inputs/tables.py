"""Read several columns together: their names, their rows and their gaps."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from .columns import as_column, gaps, numbers
from .messages import listing

MISSING_OPTIONS = "raise", "drop"


def column_keys(data: Any) -> list[Any] | None:
    """Return the column labels of a DataFrame, dict or record array, else None."""
    if isinstance(data, Mapping):
        return list(data)
    if hasattr(data, "columns"):
        is_arrow = hasattr(type(data), "num_rows")  # whose `columns` are the data
        return list(data.column_names if is_arrow else data.columns)
    fields = getattr(getattr(data, "dtype", None), "names", None)
    return list(fields) if fields else None


def select(data: Any, names: Sequence[str]) -> dict[str, Any]:
    """Take columns by name, and refuse a name that is absent or repeated."""
    keys = column_keys(data) or []
    known = [str(key) for key in keys]
    columns = {}
    for name in dict.fromkeys(names):
        if name not in known:
            raise ValueError(_absent(name, known))
        if known.count(name) > 1:
            raise ValueError(f"Several columns are named {name!r}. Rename them.")
        columns[name] = as_column(data[keys[known.index(name)]], name)
    return columns


def _absent(name: str, known: list[str]) -> str:
    message = f"The data has no column {name!r}. Its columns are {listing(known, 20)}."
    if len(known) == 1 and name in known[0] and set(known[0]) & set(";\t|,"):
        return f"{message} Was the file read with the right sep= in pandas.read_csv?"
    if any(column.startswith("Unnamed: ") for column in known[1:]):
        return f"{message} If a title precedes them, pass skiprows= to pandas.read_csv."
    alike = [column for column in known if column.strip().lower() == name.lower()]
    if close := alike or get_close_matches(name, known, n=1):
        return f"{message} Did you mean {close[0]!r}?"
    return f"{message} Add it to the data; in a formula, write `a name` in backticks."


def as_table(new: Any, names: Sequence[str]) -> Any:
    """Turn a row or a named column of a DataFrame, or a list of rows, into a dict.

    In a dict, a single value stands for every row. Anything else stays as it is.
    """
    if hasattr(new, "iloc") and new.ndim == 1:
        is_row = any(name in new.index for name in names)
        if is_row and list(names) == [new.name] and len(new) > 1:
            raise ValueError(
                f"{new.name!r} is both the name of the Series and one of its labels, "
                "so it may be a column or a row. Pass a DataFrame."
            )
        if is_row or (len(names) > 1 and not isinstance(new.name, str)):
            return as_table(new.to_dict(), names)
    if is_series(new):
        return new if new.name in (None, "") else {new.name: new}
    if isinstance(new := rows_to_columns(new), Mapping):
        m = max((len(v) for v in new.values() if np.ndim(v)), default=1)
        return {key: v if np.ndim(v) else [v] * m for key, v in new.items()}
    return new


def is_series(values: Any) -> bool:
    """Recognise a Series of pandas or of polars."""
    return any(kind.__name__ == "Series" for kind in type(values).__mro__)


def rows_to_columns(given: Any, absent: Any = None) -> Any:
    """Turn a named tuple, or several rows with names, into a dict."""
    if hasattr(given, "_asdict"):  # as itertuples gives
        return given._asdict()
    if not (isinstance(given, list | tuple) and given and all(map(_has_names, given))):
        return given
    rows = [dict(rows_to_columns(row)) for row in given]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: [row.get(key, absent) for row in rows] for key in keys}


def _has_names(row: Any) -> bool:
    return hasattr(row, "keys") or hasattr(row, "_asdict")


def index_of(data: Any) -> Any:
    """Return the pandas index of a table, a column or an index, or else None."""
    if isinstance(data, dict):
        return next((c.index for c in data.values() if hasattr(c, "iloc")), None)
    if hasattr(data, "iloc"):
        return data.index
    return data if hasattr(data, "get_indexer") else None


def common_rows(named: Iterable[tuple[str, Any]], weights: Any = None) -> Any:
    """Return the row labels that the columns share: an index, or positions."""
    columns = list(named) if weights is None else [*named, ("weights", weights)]
    first, n = columns[0][0], len(columns[0][1])
    for name, column in columns:
        if len(column) != n:
            raise ValueError(
                f"The lengths differ: {first} has {n} rows and {name} has "
                f"{len(column)}. Each needs one row per observation."
            )
    indexed = [(name, i) for name, c in columns if (i := index_of(c)) is not None]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise ValueError(
                f"{indexed[0][0]} and {name} have a different pandas index, so their "
                "rows may not match. Take both from one DataFrame, align them with "
                ".loc, or use .to_numpy() to pair them by position."
            )
    return indexed[0][1] if indexed else np.arange(n)


def complete_rows(
    named: Iterable[tuple[str, Any]],
    rows: Any,
    missing: str | None = None,
    weights: Any = None,
) -> np.ndarray:
    """Mark the rows that have no gap, or refuse the gaps if they may not be dropped.

    `missing` is None where dropping is not on offer, as in a prediction.
    """
    found = [(name, gaps(values)) for name, values in named]
    if weights is not None:  # an infinite weight is an error, never a gap
        found.append(("weights", np.isnan(numbers(weights, "weights"))))
    keep = np.ones(len(rows), dtype=bool)
    places = []
    for name, gap in found:
        if np.count_nonzero(gap):
            keep &= ~gap
            places.append(f"column {name!r}, rows {listing(rows[gap])}")
    if places and (missing != "drop" or not keep.any()):
        cure = "Correct or remove them."
        if missing and keep.any():
            cure = 'Correct them, or pass missing="drop" to leave those rows out.'
        raise ValueError(
            f"There are missing (NaN) or infinite values in {'; '.join(places[:8])}. "
            + cure
        )
    return keep


def weights_column(weights: Any, data: Any) -> Any:
    """Find the weights, which are numbers or the name of a column of the data."""
    if not isinstance(weights, str):
        return None if weights is None else as_column(weights, "weights")
    if column_keys(data) is None:
        raise TypeError(f"Pass the weights as numbers here: weights=data[{weights!r}].")
    return select(data, [weights])[weights]


def positive_weights(weights: Any, rows: Any, kept: np.ndarray) -> Any:
    """Return a copy of the weights of the rows kept, or None if there are none."""
    if weights is None:
        return None
    w = numbers(weights, "weights")[kept]
    for fault, bad in ("negative", w < 0), ("zero", w == 0), ("infinite", w == np.inf):
        if bad.any():
            raise ValueError(
                f"The weights are {fault} in rows {listing(rows[kept][bad])}. A weight "
                "is one over a variance, so it must be positive and finite. To leave "
                "a row out, remove it from the data."
            )
    return w


def distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    """Refuse two coefficients of one name, as a column called Intercept would give."""
    if len(set(names)) < len(names):
        raise ValueError(
            f"Two coefficients would be named {max(names, key=names.count)!r}. Rename "
            "the column. If it is your own column of ones, remove it, or pass "
            "intercept=False (in a formula, write 0 + ...)."
        )
    return names


def require_enough_rows(n: int, d: int) -> None:
    if n == 0:
        raise ValueError("The data is empty: there are no rows to fit.")
    if d == 0:
        raise ValueError("The model has no columns. Add a predictor or an intercept.")
    if n < d:
        raise ValueError(
            f"There are fewer rows ({n}) than coefficients ({d}), so least squares "
            "has no unique solution. Use more rows or fewer columns."
        )
