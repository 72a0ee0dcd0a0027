"""Read one column, as numbers or as labels."""

import datetime
from decimal import Decimal
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from . import text
from .messages import listing

if TYPE_CHECKING:
    import pandas as pd

MAX_LEVELS = 1_000
DOUBLE = 2.0**-52  # the precision of an ordinary float
DATE_TYPES = (
    datetime.date,
    datetime.time,
    datetime.timedelta,
    np.datetime64,
    np.timedelta64,
)


def as_array(values: Any, name: str) -> np.ndarray:
    """Convert to an array, in which what was masked becomes NaN or None."""
    if isinstance(values, list | tuple) and np.ma.MaskedArray in map(type, values):
        values = [as_array(row, name) for row in values]
    if np.ma.isMaskedArray(values):
        blank: Any = np.nan if values.dtype.kind == "f" else None
        return np.where(np.ma.getmaskarray(values), blank, values.data)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The rows of {name} have different lengths.") from error
    # NumPy gives a list one type: it turns 1 beside "a" into text, and True beside
    # NaN into a float.
    kind, is_list = array.dtype.kind, type(values) in (list, tuple)
    is_text = kind == "U" and not isinstance(values, np.ndarray)
    if is_text or (kind == "f" and is_list and np.isnan(array).any()):
        return np.array(values, dtype=object)
    if array.ndim == 0 and array.dtype == object and hasattr(values, "__iter__"):
        raise TypeError(
            f"{name} must be a list, a dense array or a pandas object, not a "
            f"{type(values).__name__}."
        )
    return _unless_blurred(array, values, name)


def _unless_blurred(array: np.ndarray, given: Any, name: str) -> np.ndarray:
    """Check integers that a gap has turned into floats, as polars' and Arrow's do."""
    if array is given or array.dtype.kind != "f":
        return array
    were_whole = str(_dtype_of(given)).lower().startswith(("int", "uint"))
    return _integers_that_fit(array, name) if were_whole else array


def _dtype_of(values: Any) -> Any:
    return getattr(values, "dtype", getattr(values, "type", ""))  # Arrow says `type`


def as_column(values: Any, name: str, advice: str = "") -> Any:
    """Require one dimension. A pandas column keeps its dtype and its index."""
    if hasattr(values, "iloc") and values.shape[1:] == (1,):
        values = values.iloc[:, 0]
    values = from_other_libraries(values)
    if is_categorical(values) and hasattr(values, "get_indexer"):
        return values.array  # an index, which here is data and labels no rows
    if is_categorical(values) or hasattr(values, "iloc") and values.ndim == 1:
        return values
    array = np.atleast_1d(as_array(values, name))
    if array.shape[1:] not in [(), (1,)]:
        raise ValueError(
            f"{name} must be one column, but has shape {array.shape}.{advice}"
        )
    return array.reshape(-1)


def from_other_libraries(values: Any) -> Any:
    """Make sparse columns dense, and pandas categories of Arrow's and polars'."""
    dtype = _dtype_of(values)
    kind = "" if isinstance(dtype, np.dtype) else str(dtype)
    if not kind.startswith(("Sparse", "dictionary", "Enum", "Categorical")):
        return values
    import pandas as pd

    if kind.startswith("Sparse"):
        plain = np.asarray(values)
    elif kind.startswith("dictionary"):
        array = getattr(values, "array", values)
        plain = getattr(array, "__arrow_array__", lambda: array)().to_pandas().array
    else:
        order = dtype.categories.to_list() if kind.startswith("Enum") else None
        plain = pd.Categorical(values.to_list(), order, ordered=order is not None)
    if hasattr(values, "iloc"):
        return pd.Series(plain, values.index, name=values.name)
    return plain


def is_categorical(column: Any) -> bool:
    """Recognise pandas' categories, without importing pandas."""
    return hasattr(getattr(column, "dtype", None), "ordered")


def holds_labels(column: Any) -> bool:
    """Say whether a column is categorical or has any text in it."""
    if column.dtype.kind not in "OSUT":
        return False
    return is_categorical(column) or any(isinstance(x, str | bytes) for x in column)


def gaps(values: Any) -> np.ndarray:
    """Mark what is missing or infinite, in labels, numbers or a stack of columns."""
    if is_categorical(values):
        return values.codes < 0
    finite = np.isfinite(values)
    return ~finite.all(axis=0) if finite.ndim > 1 else ~finite


def precision_of(column: Any) -> float:
    """Return the relative rounding error of the column's entries."""
    short = column.dtype.kind == "f" and column.dtype.itemsize <= 4
    if short and (np.nan_to_num(numbers(column, "")) % 1).any():
        return float(np.finfo(f"f{column.dtype.itemsize}").eps)
    return DOUBLE  # whole numbers are taken to be exact


def numbers(column: Any, name: str, advice: str = "") -> np.ndarray:
    """Read a column as floats, with NaN for whatever is missing.

    `advice` ends the error message if the column holds text or dates.
    """
    kind = column.dtype.kind
    if kind in "biuf":
        if isinstance(column.dtype, np.dtype):
            floats = np.asarray(column, dtype=float)
        else:
            floats = column.to_numpy(dtype=float, na_value=np.nan)
        return _integers_that_fit(floats, name) if kind in "iu" else floats
    if kind in "mM":
        raise text.date_error(name, advice)
    if holds_labels(column):
        raise text.text_error(column, name, advice)
    return _objects_as_numbers(np.asarray(column, dtype=object), name, advice)


def _integers_that_fit(floats: np.ndarray, name: str) -> np.ndarray:
    """Refuse integers, such as nanoseconds since 1970, that floats have blurred."""
    large = floats[np.abs(floats) > 2.0**53]
    if not len(large):
        return floats
    if np.spacing(np.abs(large).max()) > 1e-6 * (np.nanmax(floats) - np.nanmin(floats)):
        raise ValueError(
            f"Column {name!r} holds integers too large for floating point to keep "
            "their differences. Subtract the smallest from all of them first."
        )
    return floats


def _objects_as_numbers(entries: np.ndarray, name: str, advice: str) -> np.ndarray:
    import pandas as pd

    absent = pd.isna(entries)
    kinds = set(map(type, entries[~absent]))
    for kind in kinds:
        if issubclass(kind, DATE_TYPES + (pd.Period,)):
            raise text.date_error(name, advice)
        if not issubclass(kind, Real | Decimal | np.bool_):
            raise ValueError(
                f"Column {name!r} holds values of type {kind.__name__}. "
                f"Convert them to real numbers.{advice}"
            )
    floats = np.where(absent, np.nan, entries).astype(float)
    whole = all(issubclass(kind, Integral) for kind in kinds)
    return _integers_that_fit(floats, name) if whole else floats


def labels(column: Any, name: str) -> "pd.Categorical":
    """Read a column as labels. Blank text and infinity count as missing."""
    import pandas as pd

    try:
        factor = pd.Categorical(column)
    except TypeError as error:
        raise ValueError(f"Column {name!r} must hold text or numbers.") from error
    blank = [level for level in _open_to_slips(factor) if text.is_blank(level)]
    return factor.remove_categories(blank) if blank else factor


def used_levels(factor: "pd.Categorical", name: str, meant: bool) -> "pd.Categorical":
    """Forget the levels that never occur, and refuse slips unless they are `meant`."""
    if not (used := _occur(factor)).all():
        factor = factor.set_categories(factor.categories[used])
    text.refuse_slips(_open_to_slips(factor), name, meant)
    return factor


def recode(factor: "pd.Categorical", levels: Any, name: str = "") -> "pd.Categorical":
    """Give a column the levels of the fit, and refuse any other."""
    place = {level: k for k, level in enumerate(levels)}
    if unseen := [x for x in factor.categories[_occur(factor)] if x not in place]:
        subject = f"Column {name!r}" if name else "it"
        raise ValueError(
            f"{subject} has the level {listing(unseen)}, which the fit has not seen. "
            f"The known levels are {listing(list(levels), 20)}."
        )
    # The last entry is for the code -1, which stands for a gap.
    codes = np.array([*(place.get(level, -1) for level in factor.categories), -1])
    return factor.from_codes(codes[factor.codes], list(levels))


def _open_to_slips(factor: "pd.Categorical") -> list[Any]:
    """List the levels to look through. Integers, often many, can hold no slip."""
    return [] if factor.categories.dtype.kind in "iu" else factor.categories.tolist()


def _occur(factor: "pd.Categorical") -> np.ndarray:
    return np.bincount(factor.codes + 1, minlength=len(factor.categories) + 1)[1:] > 0
