"""Exercises of chapter 18, likelihood, weights and transformations."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, coef_and_stderr


@numbers("ex-weights-by-hand")
def weights_by_hand() -> dict[str, Blank]:
    y, w = np.array([10, 13, 16]), np.array([6, 3, 1])
    estimate = w @ y / w.sum()
    squares = (y - estimate) ** 2
    s2 = w @ squares / (len(y) - 1)
    return {
        "estimate": Blank(
            "Estimate",
            estimate,
            hint="An average of w measurements has variance σ²/w, so its weight is w.",
            slips={"That is the plain average. Weight the three.": y.mean()},
        ),
        "s2": Blank(
            "s²",
            s2,
            hint="Divide the weighted sum of squared residuals by n − d.",
            slips={
                "There are three rows, whatever their weights.": (
                    w @ squares / (w.sum() - 1)
                ),
                "Weight the squared residuals too.": squares.sum() / (len(y) - 1),
            },
        ),
        "stderr": Blank(
            "Standard error",
            np.sqrt(s2 / w.sum()),
            hint="For a column of ones, XᵀWX is the sum of the weights.",
            slips={"Divide by the sum of the weights.": np.sqrt(s2 / len(y))},
        ),
    }


@numbers("ex-logs-by-hand")
def logs_by_hand() -> dict[str, Blank]:
    intercept, degree, s = 2.0, 0.5, 0.8
    median = np.exp(intercept + degree)
    return {
        "percent": Blank(
            "Rise, in per cent",
            100 * np.expm1(degree),
            hint="The median is multiplied by the exponential of the coefficient.",
            slips={
                "That shortcut holds only for a small coefficient.": 100 * degree,
                "That is the new wage as a share of the old.": 100 * np.exp(degree),
            },
        ),
        "median": Blank(
            "Median wage of a graduate",
            median,
            hint="Take the exponential of the fitted logarithm.",
            slips={"That is for someone with no degree.": np.exp(intercept)},
        ),
        "mean": Blank(
            "Mean wage of a graduate",
            median * np.exp(s**2 / 2),
            hint="Multiply the median by exp(σ²/2).",
            slips={
                "That is the median. The mean is greater.": median,
                "The factor has σ², not σ.": median * np.exp(s / 2),
            },
        ),
    }


@numbers("ex-read-lack-of-fit")
def read_lack_of_fit() -> dict[str, Blank]:
    rss, df, pure, df_pure = 1022.56, 57, 712.11, 54
    lack = (rss - pure) / (df - df_pure)
    return {
        "df": Blank(
            "Degrees of freedom",
            df - df_pure,
            hint="Subtract the two residual degrees of freedom.",
            slips={"Those belong to the pure error.": df_pure},
        ),
        "f": Blank(
            "F statistic",
            lack / (pure / df_pure),
            hint="Divide the mean square of lack of fit by that of pure error.",
            slips={"The denominator comes from model 2.": lack / (rss / df)},
        ),
        "sigma": Blank(
            "Estimate of σ",
            np.sqrt(pure / df_pure),
            hint="Use the model that has a mean for each cell.",
            slips={
                "That estimate includes the lack of fit.": np.sqrt(rss / df),
                "That estimates σ². Take its root.": pure / df_pure,
            },
        ),
    }


def _weighted_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield X4, Y4, np.array([4.0, 1, 1, 9])
    for n, d in [(6, 1), (12, 3), (40, 5)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.uniform(0.2, 5, size=n)


def _with_unweighted_rss(X: NDArray, y: NDArray, w: NDArray) -> tuple[NDArray, NDArray]:
    coef, stderr = weighted_fit(X, y, w)
    squares = (y - X @ coef) ** 2
    return coef, stderr * np.sqrt(squares.sum() / (w @ squares))


@exercise(
    "ex-weighted-fit",
    _weighted_rows,
    hint="Multiply y and each row of X by the square root of its weight, fit with "
    "no further intercept, and return the coefficients and their standard errors.",
    slips={
        "Multiply the rows by the square roots of the weights: the loss squares "
        "them.": lambda X, y, w: weighted_fit(X, y, w**2),
        "A weight is the inverse of a variance: multiply by its root, do not "
        "divide.": lambda X, y, w: weighted_fit(X, y, 1 / w),
        "The estimate is right, but s² must come from the rescaled residuals.": (
            _with_unweighted_rss
        ),
    },
)
def weighted_fit(X: NDArray, y: NDArray, w: NDArray) -> tuple[NDArray, NDArray]:
    return coef_and_stderr(X * np.sqrt(w)[:, None], y * np.sqrt(w))


def _correlated_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield X4, Y4, 0.5 ** np.abs(np.arange(4)[:, None] - np.arange(4))
    for n, d in [(6, 1), (12, 3), (30, 4)]:
        root = rng.normal(size=(n, 2 * n))
        yield rng.normal(size=(n, d)), rng.normal(size=n), root @ root.T / n


def _multiplied(X: NDArray, y: NDArray, M: NDArray) -> tuple[NDArray, NDArray]:
    return coef_and_stderr(M @ X, M @ y)


@exercise(
    "ex-generalised-fit",
    _correlated_rows,
    hint="With L = np.linalg.cholesky(Omega), regress solve(L, y) on solve(L, X), with "
    "no further intercept. Return the coefficients and their standard errors.",
    slips={
        "Divide by the Cholesky factor, and do not multiply by it.": (
            lambda X, y, Omega: _multiplied(X, y, np.linalg.cholesky(Omega))
        ),
        "The formula has the inverse of Omega.": (
            lambda X, y, Omega: generalised_fit(X, y, np.linalg.inv(Omega))
        ),
        "That uses only the diagonal of Omega, and ignores the correlations.": (
            lambda X, y, Omega: weighted_fit(X, y, 1 / np.diag(Omega))
        ),
    },
)
def generalised_fit(X: NDArray, y: NDArray, Omega: NDArray) -> tuple[NDArray, NDArray]:
    return _multiplied(X, y, np.linalg.inv(np.linalg.cholesky(Omega)))
