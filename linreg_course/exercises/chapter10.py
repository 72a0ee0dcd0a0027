"""Exercises of chapter 10, leverages."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.lazy import stats
from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import leverages, residuals, with_ones


@numbers("ex-leverage-by-hand")
def leverage_by_hand() -> dict[str, Blank]:
    u = np.array([1.0, 2, 3, 4, 10])
    n, h = len(u), leverages(with_ones(u))
    return {
        "largest": Blank(
            "Largest leverage",
            h.max(),
            hint="Add 1/n to (u − ū)² over Σ(u − ū)².",
            slips={
                "Add the 1/n that comes from the intercept.": h.max() - 1 / n,
                "Centre u first.": u.max() ** 2 / (u @ u),
            },
        ),
        "smallest": Blank(
            "Smallest leverage",
            h.min(),
            hint="Which point is nearest to ū?",
            slips={
                "With an intercept, no leverage is below 1/n.": 0.0,
                "The point nearest to ū has least, not the first.": h[0],
            },
        ),
        "total": Blank(
            "Sum of the leverages",
            h.sum(),
            hint="It is the trace of a projector.",
            slips={"The intercept is a column too.": h.sum() - 1},
        ),
        "rise": Blank(
            "Rise in the residual",
            5 * (1 - h[-1]),
            hint="The fitted value follows the response part of the way.",
            slips={"That is the rise in the fitted value.": 5 * h[-1]},
        ),
    }


@numbers("ex-deletion-by-hand")
def deletion_by_hand() -> dict[str, Blank]:
    n, d, rss, e, h = 12, 2, 40, 3, 0.64
    without, scaled = rss - e**2 / (1 - h), e / np.sqrt(1 - h)
    return {
        "error": Blank(
            "Error of prediction",
            e / (1 - h),
            hint="The row shrank its own residual by the factor 1 − h.",
            slips={
                "Divide by 1 − h, with no square root.": scaled,
                "Divide by 1 − h. Do not multiply.": e * (1 - h),
            },
        ),
        "rss": Blank(
            "RSS without the row",
            without,
            hint="Subtract e²/(1 − h).",
            slips={"The fit moves too, so RSS falls by more than e².": rss - e**2},
        ),
        "studentised": Blank(
            "Studentised residual",
            scaled / np.sqrt(without / (n - d - 1)),
            hint="Divide e by √(1 − h), and by the s of the other eleven rows.",
            slips={
                "That is the standardised residual.": scaled / np.sqrt(rss / (n - d)),
                "Without the row there are n − d − 1 degrees of freedom.": (
                    scaled / np.sqrt(without / (n - d))
                ),
            },
        ),
    }


@numbers("ex-read-influence")
def read_influence() -> dict[str, Blank]:
    n, d, s = 21, 4, 3.243
    e4, h4, r17, h17, r21 = 5.698, 0.129, -0.611, 0.412, -2.638
    cook = r17**2 / d * h17 / (1 - h17)
    return {
        "rstandard": Blank(
            "rstandard of row 4",
            e4 / (s * np.sqrt(1 - h4)),
            hint="Divide the residual by an estimate of its own standard deviation.",
            slips={
                "Allow for the leverage: divide by √(1 − h) too.": e4 / s,
                "Take the root of 1 − h.": e4 / (s * (1 - h4)),
            },
        ),
        "cook": Blank(
            "cook of row 17",
            cook,
            hint="Multiply r²/d by the odds of the leverage.",
            slips={
                "The intercept counts, so d is 4.": cook * d / (d - 1),
                "Multiply by h/(1 − h), not by h.": cook * (1 - h17),
            },
        ),
        "rstudent": Blank(
            "rstudent of row 21",
            r21 * np.sqrt((n - d - 1) / (n - d - r21**2)),
            hint="Multiply r by the root of (n − d − 1)/(n − d − r²).",
            slips={"That is the standardised residual.": r21},
        ),
    }


def _samples(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield with_ones(np.arange(5.0)), np.array([1.0, 2, 9, 4, 6])
    for n, d, error in [(8, 3, -9), (30, 4, 5)]:
        y = rng.normal(size=n)
        y[n // 2] += error
        yield rng.normal(size=(n, d)), y
    # No residual stands out here, so the corrected p-value reaches its cap.
    yield np.ones((20, 1)), np.sqrt(np.arange(20.0) + 30)


@exercise(
    "ex-loo-error",
    _samples,
    hint="Divide each residual by 1 - h, then square and average.",
    slips={
        "Those are the ordinary residuals. Divide each by 1 - h.": (
            lambda X, y: loo_error(X, y, power=0)
        ),
        "Divide the residual by 1 - h before squaring, with no square root.": (
            lambda X, y: loo_error(X, y, power=1)
        ),
        "That is the sum of the squares. Return their average.": (
            lambda X, y: len(y) * loo_error(X, y)
        ),
    },
)
def loo_error(X: NDArray, y: NDArray, *, power: int = 2) -> float:
    return np.mean(residuals(X, y) ** 2 / (1 - leverages(X)) ** power)


def _arrivals(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    yield np.array([1.0, 2]), np.diag([0.5, 0.25]), np.array([1.0, 2]), 10.0
    for d in (1, 3, 6):
        X = rng.normal(size=(d + 4, d))
        yield rng.normal(size=d), np.linalg.inv(X.T @ X), rng.normal(size=d), 3.0


@exercise(
    "ex-add-a-row",
    _arrivals,
    hint="Update the inverse by Sherman–Morrison with u = v = x. Then add to coef the "
    "error response - x @ coef, times the new inverse applied to x.",
    slips={
        "Move the estimate with the new inverse, not the old one.": (
            lambda coef, Ginv, x, response: add_row(coef, Ginv, x, response, slip="old")
        ),
        "A row is being added, so the denominator is 1 + x @ Ginv @ x.": (
            lambda coef, Ginv, x, response: add_row(
                coef, Ginv, x, response, slip="sign"
            )
        ),
    },
)
def add_row(
    coef: NDArray, Ginv: NDArray, x: NDArray, response: float, *, slip: str = ""
) -> tuple[NDArray, NDArray]:
    q = x @ Ginv @ x
    updated = Ginv - np.outer(Ginv @ x, Ginv @ x) / (1 - q if slip == "sign" else 1 + q)
    gain = Ginv @ x if slip == "old" else updated @ x
    return coef + (response - x @ coef) * gain, updated


@exercise(
    "ex-outlier-test",
    _samples,
    hint="Find the largest |T|, double its upper tail under t(n - d - 1), multiply by "
    "n, and cap the result at 1. Return the position first.",
    slips={
        "You chose among n rows: multiply the p-value by n.": (
            lambda X, y: worst_outlier(X, y, slip="one test")
        ),
        "That is the standardised residual. Estimate the variance without row i.": (
            lambda X, y: worst_outlier(X, y, slip="variance")
        ),
        "Without row i there are n - d - 1 degrees of freedom.": (
            lambda X, y: worst_outlier(X, y, slip="df")
        ),
    },
    atol=0,
)
def worst_outlier(X: NDArray, y: NDArray, *, slip: str = "") -> tuple[int, float]:
    n, d = X.shape
    e, h = residuals(X, y), leverages(X)
    s2_without = (e @ e - e**2 / (1 - h)) / (n - d - 1)
    s2 = e @ e / (n - d) if slip == "variance" else s2_without
    size = np.abs(e) / np.sqrt(s2 * (1 - h))
    pvalue = 2 * stats.t.sf(size.max(), n - d if slip == "df" else n - d - 1)
    return int(size.argmax()), min(1, pvalue if slip == "one test" else n * pvalue)
