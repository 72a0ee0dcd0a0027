"""Notice text that is not what it seems: numbers, dates, or mistyped labels."""

import calendar
import math
import re
from collections import defaultdict
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from .messages import in_backticks, listing

if TYPE_CHECKING:
    import pandas as pd

MANY = 8  # so many labels with digits are no longer a few doses or age bands
PLAIN = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"
DIGITS = r"\d+(?:[\s.,'’_]\d+)*(?:[eE][-+]?\d+)?"  # 3,5   1 200   1'200.5   1,2E-3
MONTH = "|".join(f"{name[:3]}|{name}" for name in calendar.month_name[1:])
# 2024-01-31   31/01/24   2024-01   12:30   31 Jan 2024   Jan-20
DATE = (
    r"\s*(\d{1,4}([-/.])\d\d?\2\d{1,4}([T\s].*)?|\d{4}-(0\d|1[0-2])|\d+:\d\d.*"
    rf"|\d+[-\s](?i:{MONTH})\b.*|(?i:{MONTH})[-\s\d]\d.*)\s*"
)
MISSING = r"[?.–—-]+|NA|(?i:#?n/a|n\.a\.?|<na>|nan|null|missing|#[a-z/0]+[!?])"


def refuse_slips(levels: list[Any], name: str, meant: bool) -> None:
    """Refuse labels that may be one label, or may stand for a missing value."""
    spellings = defaultdict(list)
    has_numbers = not all(isinstance(level, str | bytes) for level in levels)
    for level in levels:
        spelling = _plain_spelling(level)
        by_value = has_numbers and re.fullmatch(PLAIN, spelling)  # as 1 and "01"
        spellings[Decimal(spelling) if by_value else spelling].append(level)
    declare = (
        f"If they are meant as they stand, say so with C({in_backticks(name)}) in a "
        "formula, or with pandas.Categorical(...)."
    )
    twins = [group for group in spellings.values() if len(group) > 1]
    if mixed := [g for g in twins if not all(isinstance(x, str | bytes) for x in g)]:
        raise ValueError(
            f"Column {name!r} has labels that differ only in type or rounding: "
            f"{listing(mixed[0])}. Round them, or read the column as text, with "
            "dtype=str in pandas.read_csv."
        )
    if twins and not meant:
        raise ValueError(
            f"Column {name!r} has labels that differ only in case, spaces or a final "
            f"stop: {listing(sum(twins, []))}. If they are one, clean the column, as "
            f"with .str.strip().str.lower(). {declare}"
        )
    markers = [x for x in levels if isinstance(x, str | bytes) and _is_marker(x)]
    if markers and not meant and not (markers == ["-"] and "+" in levels):
        raise ValueError(
            f"Column {name!r} has the label {listing(markers)}. If that marks a "
            f"missing value, pass na_values={markers[:8]} to pandas.read_csv. {declare}"
        )


def is_blank(level: Any) -> bool:
    """Say whether a label shows nothing, or is infinite."""
    if isinstance(level, str | bytes):
        return not any(map(str.isprintable, "".join(_as_text(level).split())))
    return level in (math.inf, -math.inf)


def _as_text(label: Any) -> str:
    """The readers of SAS and ARFF files give bytes."""
    return (
        label.decode(errors="backslashreplace")
        if isinstance(label, bytes)
        else str(label)
    )


def _is_marker(label: Any) -> bool:
    return bool(re.fullmatch(MISSING, _as_text(label).strip()))


def _plain_spelling(level: Any) -> str:
    text = f"{level:.15g}" if isinstance(level, float) else _as_text(level)
    words = normalize("NFKC", text).casefold().split()
    text = "".join(filter(str.isprintable, "".join(words)))
    return text.rstrip(".,;").removesuffix(".0")


def refuse_disguised(
    column: Any, factor: "pd.Categorical", name: str, advice: str
) -> None:
    """Refuse text with many labels that hold digits, or with mostly bare numbers."""
    labels = [_as_text(x)[:60] for x in factor.categories if not _is_marker(x)]
    numeric = [x for x in labels if re.search(r"\d", x)]
    many = len(numeric) >= MANY or len(numeric) > max(len(factor) / 2, 2)
    bare = [x for x in numeric if re.fullmatch(rf"{DATE}|\W*{DIGITS}\W*", x)]
    if all(re.match(r"\s*[<>≤≥]|.*\+$", x) for x in bare):
        bare = []  # "<18" and "65+" are bands, unless exact numbers stand beside them
    if (many and not _numbered(numeric)) or (bare and 2 * len(bare) >= len(labels)):
        raise text_error(column, name, advice)


def _numbered(labels: list[str]) -> bool:
    """Say whether labels count things off, as plot1, plot2, … and M01, F01, … do."""
    found = [re.fullmatch(r"[^\W\d][^\d$]*(\d+)", x.strip()) for x in labels]
    if not all(found):
        return False
    numbers = {int(match[1]) for match in found if match}
    # Counts start at the start and leave few gaps, and few labels share one.
    return min(numbers) <= 1 and max(*numbers, len(labels)) <= 3 * len(numbers)


def text_error(column: Any, name: str, advice: str) -> ValueError:
    """Show the cells that are not numbers, with their rows, and how to mend them."""
    import pandas as pd

    cells = pd.Series(column).dropna().drop_duplicates()
    odd = {str(x): row for row, x in cells.items() if not re.fullmatch(PLAIN, str(x))}
    words = [x for x in odd if _is_marker(x) or not re.search(r"\d", x)]
    numeric = [x for x in odd if not _is_marker(x) and re.search(r"\d", x)]
    if 2 * sum(bool(re.fullmatch(DATE, x)) for x in numeric) > len(numeric):
        return date_error(name, advice)
    shown = [f"{x[:60]!r} in row {odd[x]!r}" for x in words[:3] + numeric[:2]]
    such_as = f", such as {', '.join(shown)}" if shown else ""
    only_words = len(words) == len(cells) and any(map(str.strip, words))
    if only_words or cells.dtype == "category":
        return ValueError(
            f"Column {name!r} holds text or categories where numbers are needed"
            f"{such_as}.{advice}"
        )
    message = f"Column {name!r} holds numbers read as text{such_as}."
    if words:
        message += (
            f" For cells that mean 'not known', pass na_values={words[:8]} to "
            "pandas.read_csv; correct any others in the file."
        )
    if numeric or not words:
        message += (
            " For separators, pass decimal=',' or thousands=',' (or '.', ' ') to "
            "pandas.read_csv. Or strip any unit that they share, and convert: "
            "pandas.to_numeric(column.replace('kg', '', regex=True))."
        )
    return ValueError(message + advice)


def date_error(name: str, advice: str) -> ValueError:
    return ValueError(
        f"Column {name!r} holds dates or durations. Choose a unit and convert it to "
        "numbers, as in (dates - dates.min()) / pandas.Timedelta(days=1), after "
        f"pandas.to_datetime if it is text.{advice}"
    )


def factor_advice(name: str) -> str:
    """Return the advice that suits a predictor, but not a response or a new row."""
    term = f"C({in_backticks(name)})"
    return f" If a factor is meant, write it as in lm('y ~ {term}', data)."
