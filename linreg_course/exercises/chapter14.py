"""Exercises of chapter 14, which design is easiest."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import leverages


@numbers("ex-four-rows-on-a-circle")
def four_rows_on_a_circle() -> dict[str, Blank]:
    angles = np.radians([0, 0, 45, 90])
    Z = np.sqrt(2) * np.column_stack([np.cos(angles), np.sin(angles)])
    G, (n, d) = Z.T @ Z, Z.shape
    return {
        "trace": Blank(
            "Trace of G⁻¹",
            np.trace(np.linalg.inv(G)),
            hint="For a 2 × 2 matrix it is the trace over the determinant.",
            slips={
                "G is not diagonal, so you cannot invert its diagonal alone.": (
                    np.sum(1 / np.diag(G))
                ),
                "That is the trace of S⁻¹, where S = G/n.": (
                    n * np.trace(np.linalg.inv(G))
                ),
            },
        ),
        "best": Blank(
            "Least possible trace",
            d / n,
            hint="The two eigenvalues of G add up to 8, whatever the directions.",
            slips={
                "That bounds the mean over random rows. These you may place.": (
                    d / (n - d + 1)
                ),
            },
        ),
    }


@numbers("ex-second-order-by-hand")
def second_order_by_hand() -> dict[str, Blank]:
    n, d = 20, 4
    sphere, gaussian = d**2, d**2 + 2 * d
    subtract = "That is E‖z‖⁴. Subtract d."
    return {
        "sphere": Blank(
            "Coefficient for the sphere",
            sphere - d,
            hint="Every row has ‖z‖² = d.",
            slips={subtract: sphere},
        ),
        "gaussian": Blank(
            "Coefficient for Gaussian rows",
            gaussian - d,
            hint="‖z‖² is χ²(d), with mean d and variance 2d.",
            slips={subtract: gaussian, "E‖z‖⁴ is not 3d².": 3 * d**2 - d},
        ),
        "risk": Blank(
            "Two-term risk of Gaussian rows",
            _two_terms(d, n, gaussian),
            hint="Add the coefficient over n² to d/n.",
            slips={
                "That is the exact risk. Use the two terms.": d / (n - d - 1),
                "The second term is divided by n², not by n.": gaussian / n,
            },
        ),
    }


def _pilot_samples(rng: Generator) -> Iterator[tuple[NDArray, int]]:
    yield np.array([[1.0, 0], [1, 1], [1, 2], [1, 5]]), 10
    for m, d, n in [(100, 1, 8), (200, 3, 30), (500, 6, 40)]:
        yield rng.laplace(1, 2, size=(m, d)), n


def _fourth_moment(X: NDArray) -> float:
    return np.mean((len(X) * leverages(X)) ** 2)


def _two_terms(d: int, n: int, fourth_moment: float) -> float:
    return d / n + (fourth_moment - d) / n**2


@exercise(
    "ex-second-order-prediction",
    _pilot_samples,
    hint="With Sigma = X.T @ X / m, a whitened row has squared length "
    "x @ solve(Sigma, x). Average its square, and put that in the formula.",
    slips={
        "Whiten the rows first: the formula needs z, not x.": (
            lambda X, n: _two_terms(X.shape[1], n, np.mean(np.sum(X**2, axis=1) ** 2))
        ),
        "The numerator of the second term is the fourth moment minus d.": (
            lambda X, n: X.shape[1] / n + _fourth_moment(X) / n**2
        ),
    },
)
def predicted_risk(X: NDArray, n: int) -> float:
    return _two_terms(X.shape[1], n, _fourth_moment(X))


def _paired_draws(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.array([3.0, 6, 9]), np.array([2.0, 4, 6])
    for draws in (10, 200):
        theirs = rng.exponential(size=draws)
        yield theirs + rng.normal(0.05, 0.1, size=draws), theirs


def _mean_and_stderr(mine: NDArray, theirs: NDArray, variance: float) -> tuple:
    return np.mean(mine - theirs), np.sqrt(variance / len(mine))


@exercise(
    "ex-paired-duel",
    _paired_draws,
    hint="Form mine - theirs. Return its mean, and its standard deviation divided "
    "by the square root of the number of draws.",
    slips={
        "The two arrays are dependent, so their variances do not add. Take the "
        "differences first.": (
            lambda a, b: _mean_and_stderr(a, b, a.var(ddof=1) + b.var(ddof=1))
        ),
        "Use ddof=1 in the standard deviation.": (
            lambda a, b: _mean_and_stderr(a, b, np.var(a - b))
        ),
    },
)
def duel(mine: NDArray, theirs: NDArray) -> tuple:
    return _mean_and_stderr(mine, theirs, np.var(mine - theirs, ddof=1))


def _lines(rng: Generator) -> Iterator[tuple[NDArray, int]]:
    yield np.array([0.5, 0.5]), 3
    for lines, n in [(3, 2), (4, 6), (10, 20)]:
        yield rng.dirichlet(np.ones(lines)), n


@exercise(
    "ex-resampled-design",
    _lines,
    hint="G is singular when all n rows fall on the same line, whichever it is.",
    slips={
        "Any of the lines will do, not only the likeliest: add over them.": (
            lambda p, n: np.max(p) ** n
        ),
        "The lines need not be equally likely.": lambda p, n: len(p) ** (1.0 - n),
    },
    atol=0,
)
def singular_chance(p: NDArray, n: int) -> float:
    return np.sum(p**n)
