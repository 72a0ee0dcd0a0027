"""Exercises of chapter 16, your own data."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import held_out, residual_ss, with_ones


@numbers("ex-rent-by-hand")
def rent_by_hand() -> dict[str, Blank]:
    intercept, slope, shift, stderr, quantile = 320, 11.5, -140, 1.2, 2.0
    ends = {
        name: Blank(
            caption,
            10 * (slope + sign * quantile * stderr),
            hint="Find the interval for the slope, and multiply its ends by 10.",
            slips={
                "That is for 1 m², not for 10.": slope + sign * quantile * stderr,
                "Multiply the standard error by 10 too.": (
                    10 * slope + sign * quantile * stderr
                ),
                "Multiply the standard error by the quantile.": (
                    10 * (slope + sign * stderr)
                ),
            },
        )
        for name, caption, sign in [("low", "Lower end", -1), ("high", "Upper end", 1)]
    }
    return {
        "centre": Blank(
            "60 m² in the centre",
            intercept + 60 * slope,
            hint="The district that has no row in the table is the baseline.",
            slips={
                "Add the intercept.": 60 * slope,
                "The baseline gets no shift.": intercept + 60 * slope + shift,
            },
        ),
        "suburb": Blank(
            "80 m² in the suburb",
            intercept + 80 * slope + shift,
            hint="Add the intercept, the slope times the area, and the shift.",
            slips={"Add the shift for the suburb.": intercept + 80 * slope},
        ),
    } | ends


@numbers("ex-missing-code")
def missing_code() -> dict[str, Blank]:
    u, y = np.arange(1.0, 6), np.array([3.0, 5, 6, 8, 99])
    zeroed = np.where(y == 99, 0, y)
    hint, centre = "Divide Σ(u − ū)y by Σ(u − ū)².", "Centre u first."
    return {
        "as_typed": Blank(
            "Slope with 99",
            np.polyfit(u, y, 1)[0],
            hint=hint,
            slips={centre: u @ y / (u @ u)},
        ),
        "as_zero": Blank(
            "Slope with 0",
            np.polyfit(u, zeroed, 1)[0],
            hint=hint,
            slips={centre: u @ zeroed / (u @ u)},
        ),
        "dropped": Blank(
            "Slope without the row",
            np.polyfit(u[:4], y[:4], 1)[0],
            hint=hint,
            slips={
                centre: u[:4] @ y[:4] / (u[:4] @ u[:4]),
                "The mean of u changes when a row goes.": (
                    (u[:4] - 3) @ y[:4] / np.sum((u[:4] - 3) ** 2)
                ),
            },
        ),
    }


@numbers("ex-read-r-dropped")
def read_r_dropped() -> dict[str, Blank]:
    days, df, d, slope, stderr, quantile = 153, 113, 3, 1.8402, 0.25, 1.981
    t = -3.0555 / 0.6633
    return {
        "t": Blank(
            "t value of Wind",
            t,
            hint="Divide the estimate by its standard error.",
            slips={"The t value has the sign of the estimate.": -t},
        ),
        "deleted": Blank(
            "Observations deleted",
            days - df - d,
            hint="The degrees of freedom are the rows used less the coefficients.",
            slips={
                "The rows used are the degrees of freedom plus 3.": days - df,
                "The intercept is a coefficient too.": days - df - d + 1,
                "That is the number of rows used.": df + d,
            },
        ),
        "low": Blank(
            "Lower end for Temp",
            slope - quantile * stderr,
            hint="Subtract the quantile times the standard error.",
            slips={
                "Multiply the standard error by the quantile.": slope - stderr,
                "That is the upper end.": slope + quantile * stderr,
            },
        ),
    }


def _typed_masses(rng: Generator) -> Iterator[tuple[list[str]]]:
    yield (["3,75", " 4.2 kg", "3 650 g"],)
    yield (["1 200,5", "5", "0,5kg ", " 2 975,5 g ", "12.25g"],)
    yield ([f"{grams:,} g".replace(",", " ") for grams in rng.integers(500, 6000, 4)],)


@exercise(
    "ex-typed-numbers",
    _typed_masses,
    hint="Remove every space and turn the comma into a point. Then look for the "
    "ending 'kg' before the ending 'g'.",
    slips={
        "A value in grams must be divided by 1000.": (
            lambda texts: to_numbers(texts, gram=1)
        ),
        "The comma is a decimal mark: replace it by a point, do not remove it.": (
            lambda texts: to_numbers(texts, comma="")
        ),
    },
)
def to_numbers(
    texts: list[str], *, gram: float = 0.001, comma: str = "."
) -> list[float]:
    bare = [text.replace(" ", "").replace(",", comma) for text in texts]
    bare = [text.removesuffix("kg") for text in bare]
    return [float(text.rstrip("g")) * (gram if "g" in text else 1) for text in bare]


def _labelled_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, list[str]]]:
    u, y = np.array([0.0, 1, 2, 4, 5, 6]), np.array([1.0, 3, 2, 9, 8, 12])
    yield u, y, ["a", "a", "A", "b", "b ", "b"]
    spellings = ["adelie", "Adelie", "gentoo", " gentoo", "king", "KING "]
    for n in (20, 60):
        which = rng.integers(6, size=n)
        u = which // 2 + rng.normal(size=n)
        yield (
            u,
            u + 3 * (which // 2) + rng.normal(size=n),
            [spellings[k] for k in which],
        )


def _slope(u: NDArray, y: NDArray, labels: ArrayLike) -> float:
    indicators = np.asarray(labels)[:, None] == np.unique(labels)
    return np.linalg.lstsq(np.column_stack([u, indicators]), y)[0][0]


@exercise(
    "ex-slope-within-groups",
    _labelled_rows,
    hint="Clean each label with .strip().lower(), fit 'y ~ u + group' with lc.lm, and "
    "return the coefficient of u.",
    slips={
        "That is the slope of one line through all the rows. Put in the groups.": (
            lambda u, y, labels: _slope(u, y, np.zeros(len(u)))
        ),
        "Each spelling has become a group of its own. Clean the labels first.": _slope,
        "Some labels have a space at one end: strip them too.": (
            lambda u, y, labels: _slope(u, y, [label.lower() for label in labels])
        ),
    },
)
def slope_within(u: NDArray, y: NDArray, labels: list[str]) -> float:
    return _slope(u, y, [label.strip().lower() for label in labels])


def _folds(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    U = np.arange(7.0)[:, None]
    yield U, np.array([1.0, 3, 2, 5, 4, 8, 6]), np.array([1, 2, 1, 2, 1, 2, 1])
    for n, p in [(30, 2), (80, 4)]:
        U = rng.normal(size=(n, p))
        fold = rng.choice([2007, 2008, 2009], size=n)
        yield U, 5 + U.sum(axis=1) + rng.normal(size=n), fold


@exercise(
    "ex-held-out-groups",
    _folds,
    hint="For each label, fit on fold != label and predict on fold == label. Collect "
    "all n errors before you square, average and take the root.",
    slips={
        "That is the error on rows that the fit has seen. Hold each fold out.": (
            lambda U, y, fold: np.sqrt(residual_ss(with_ones(U), y) / len(y))
        ),
        "That is the mean squared error. Take its square root.": (
            lambda U, y, fold: held_out_error(U, y, fold) ** 2
        ),
        "Pool the n errors, and take one root. You have averaged over the folds.": (
            lambda U, y, fold: np.mean(
                [np.sqrt(part.mean()) for part in held_out(with_ones(U), y, fold)]
            )
        ),
    },
)
def held_out_error(U: NDArray, y: NDArray, fold: NDArray) -> float:
    return np.sqrt(np.concatenate(held_out(with_ones(U), y, fold)).mean())
