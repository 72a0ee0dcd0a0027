"""Exercises of chapter 12, risk and leverage."""

import math
from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import leverages


@numbers("ex-three-risks")
def three_risks() -> dict[str, Blank]:
    n, d, sigma = 25, 8, 2.0
    floor, gaussian = d / (n - d + 1), d / (n - d - 1)
    square = "σ = 2 is a standard deviation: multiply by σ²."
    return {
        "rule": Blank(
            "Rule of thumb",
            sigma**2 * d / n,
            hint="Each of the d coefficients costs σ²/n.",
            slips={square: sigma * d / n},
        ),
        "floor": Blank(
            "Leverage bound",
            sigma**2 * floor,
            hint="Multiply σ² by the odds of the mean leverage d/(n + 1).",
            slips={
                square: sigma * floor,
                "The leverage is that of one row among n + 1, not among n.": (
                    sigma**2 * d / (n - d)
                ),
            },
        ),
        "gaussian": Blank(
            "Gaussian rows",
            sigma**2 * gaussian,
            hint="Add up d means of σ²/χ²(n − d + 1).",
            slips={
                square: sigma * gaussian,
                "The mean of 1/χ²(m) is 1/(m − 2), not 1/m.": sigma**2 * floor,
            },
        ),
    }


@numbers("ex-odds-by-hand")
def odds_by_hand() -> dict[str, Blank]:
    h = np.array([0.6, 0.2, 0.2, 0.2, 0.2, 0.6])
    n, d = len(h) - 1, 2
    return {
        "n": Blank(
            "Sample size n",
            n,
            hint="One of the rows plays the part of the new row.",
            slips={"Each row is predicted from the others, so one fewer.": n + 1},
        ),
        "estimate": Blank(
            "Estimate of Rₙ",
            np.mean(h / (1 - h)),
            hint="Turn each leverage into its odds h/(1 − h), and average.",
            slips={
                "Take the odds first, and average afterwards.": d / (n + 1 - d),
                "That is the sum of the odds. Average them.": np.sum(h / (1 - h)),
            },
        ),
        "floor": Blank(
            "Leverage bound",
            d / (n - d + 1),
            hint="The leverages add up to d. The bound is d/(n − d + 1).",
            slips={"Here n is one less than the number of rows.": d / (n - d + 2)},
        ),
    }


def _studies(rng: Generator) -> Iterator[tuple[int, float, float]]:
    yield 1, 2.0, 2.5
    for p in (2, 6, 25):
        yield p, round(rng.uniform(1.5, 3), 2), round(rng.uniform(0.2, 0.9), 3)
    # So loose a target is met as soon as the risk is finite.
    yield 4, 0.5, 10.0


def _first_size(p: int, enough: Callable[[int], bool]) -> int:
    return next(filter(enough, count(p + 3)))


@exercise(
    "ex-rows-needed",
    _studies,
    hint="Start at n = p + 3, and add rows until σ² times the formula for Gaussian "
    "features with an intercept is at most the target.",
    slips={
        "The minimax risk is σ² R_n. The factor σ² is missing.": (
            lambda p, sigma, target: rows_needed(p, 1, target)
        ),
        "sigma is a standard deviation: square it.": (
            lambda p, sigma, target: rows_needed(p, sigma**0.5, target)
        ),
        "That is the formula for p columns with no intercept.": (
            lambda p, sigma, target: _first_size(
                p, lambda n: sigma**2 * p / (n - p - 1) <= target
            )
        ),
    },
)
def rows_needed(p: int, sigma: float, target: float) -> int:
    return _first_size(
        p, lambda n: sigma**2 * (1 + (n + 1) * p / (n - p - 2)) / n <= target
    )


def _stacks(rng: Generator) -> Iterator[tuple[NDArray, float]]:
    yield np.array([[[1.0], [1]], [[1], [2]]]), 2.0
    for shape, sigma in [((30, 9, 2), 0.5), ((100, 16, 4), 3.0)]:
        yield rng.normal(size=shape), sigma


def _odds(X: NDArray) -> NDArray:
    h = leverages(X)
    return h / (1 - h)


def _mean_and_stderr(values: NDArray) -> tuple[float, float]:
    return values.mean(), values.std(ddof=1) / np.sqrt(values.size)


@exercise(
    "ex-risk-from-leverages",
    _stacks,
    hint="For each design, average σ² h/(1 − h) over its rows. Return the mean of "
    "these values, and their standard deviation over the square root of their number.",
    slips={
        "That is R_n. The minimax risk and its standard error are σ² times as large.": (
            lambda X, sigma: _mean_and_stderr(_odds(X).mean(axis=1))
        ),
        "The rows of one design are dependent. Average within each design first.": (
            lambda X, sigma: _mean_and_stderr(sigma**2 * _odds(X))
        ),
        "Average the odds h/(1 − h), not the leverages, whose mean never varies.": (
            lambda X, sigma: _mean_and_stderr(sigma**2 * leverages(X).mean(axis=1))
        ),
    },
)
def risk_from_leverages(X: NDArray, sigma: float) -> tuple[float, float]:
    return _mean_and_stderr(sigma**2 * _odds(X).mean(axis=1))


def _two_point_designs(rng: Generator) -> Iterator[tuple[int, float, float]]:
    yield 1, 2.0, 0.5
    for n in (4, 20, 60):
        yield n, round(rng.uniform(3, 30), 1), round(rng.uniform(0.01, 0.3), 2)


def _mean_inverse_gram(n: int, a: float, p: float) -> float:
    return sum(
        math.comb(n, k) * p**k * (1 - p) ** (n - k) / (n - k + k * a**2)
        for k in range(n + 1)
    )


@exercise(
    "ex-rare-and-large",
    _two_point_designs,
    hint="If k rows equal a, then G = n − k + k a². Average Σ/G over the binomial "
    "distribution of k, from 0 to n inclusive.",
    slips={
        "That is the mean of 1/G. The design is not whitened: multiply by Σ.": (
            _mean_inverse_gram
        ),
        "That is Σ over the mean of G. The mean of 1/G is larger.": (
            lambda n, a, p: 1 / n
        ),
        "Σ is the second moment of x, not its variance.": (
            lambda n, a, p: p * (1 - p) * (a - 1) ** 2 * _mean_inverse_gram(n, a, p)
        ),
    },
)
def two_point_risk(n: int, a: float, p: float) -> float:
    return (1 - p + p * a**2) * _mean_inverse_gram(n, a, p)
