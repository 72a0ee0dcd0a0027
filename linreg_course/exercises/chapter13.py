"""Exercises of chapter 13, the minimax rate."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import inverse_form


@numbers("ex-conditions-by-hand")
def conditions_by_hand() -> dict[str, Blank]:
    squares, chances, d = np.array([1.0, 5]), np.array([0.75, 0.25]), 2
    fourth, height = chances @ squares**2, 1 / (2 * math.sqrt(3))
    return {
        "kappa": Blank(
            "Least κ",
            fourth / d**2,
            hint="Average the square of ‖z‖², and divide by d².",
            slips={
                "That is E‖z‖⁴. Divide it by d².": fourth,
                "Divide by d², not by d.": fourth / d,
                "Square ‖z‖² before you average, not after.": 1.0,
            },
        ),
        "C": Blank(
            "Least C",
            2 * height,
            hint="Find the probability of [−t, t] for a small t, and divide by t.",
            slips={"That is the density. The interval has length 2t.": height},
        ),
    }


@numbers("ex-vertices-by-hand")
def vertices_by_hand() -> dict[str, Blank]:
    Z = np.array([[4.0, 3], [2, 0], [0, 1]])
    least, n = l1_minimum(Z), len(Z)
    return {
        "minimum": Blank(
            "Minimum of f",
            least,
            hint="Try the unit vector orthogonal to each of the three rows.",
            slips={
                "Scale each vertex to length 1, or try the one for the first row.": (
                    np.abs(Z[:, 1]).sum()
                ),
            },
        ),
        "bound": Blank(
            "Lower bound on λ",
            (least / n) ** 2,
            hint="Cauchy–Schwarz gives f(v)² ≤ n² vᵀSv.",
            slips={
                "That bounds √λ. Square it.": least / n,
                "That bounds the least eigenvalue of nS.": least**2 / n,
            },
        ),
    }


def _correlated_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.array([[2.0, 1], [4, 0], [0, 3]]), np.diag([4.0, 1])
    for n, d in [(20, 1), (30, 3), (50, 5)]:
        mixing = np.eye(d) + rng.uniform(size=(d, d))
        yield rng.normal(size=(n, d)) @ mixing, mixing.T @ mixing


@exercise(
    "ex-fourth-moment-ratio",
    _correlated_rows,
    hint="The squared norm of a whitened row is x @ solve(Sigma, x). Square it, "
    "average over the rows, and divide by d².",
    slips={
        "Whiten the rows first: the condition is on z, not on x.": (
            lambda X, Sigma: np.mean(np.sum(X**2, axis=1) ** 2) / X.shape[1] ** 2
        ),
        "Square each squared norm before you average, not after.": (
            lambda X, Sigma: np.mean(inverse_form(X, Sigma)) ** 2 / X.shape[1] ** 2
        ),
    },
)
def fourth_moment_ratio(X: NDArray, Sigma: NDArray) -> float:
    return np.mean(inverse_form(X, Sigma) ** 2) / X.shape[1] ** 2


def _few_rows(rng: Generator) -> Iterator[tuple[NDArray]]:
    yield (np.array([[3.0, 4], [1, 0], [0, 2]]),)
    for shape in [(6, 2), (7, 3), (9, 4)]:
        yield (rng.normal(size=shape),)


def _sum_at_normal(Z: NDArray, rows: NDArray) -> float:
    return np.abs(Z @ np.linalg.svd(rows).Vh[-1]).sum()


@exercise(
    "ex-l1-minimum",
    _few_rows,
    hint="For each set of d − 1 rows, take the unit vector orthogonal to them and "
    "evaluate the sum over all the rows. Keep the least.",
    slips={
        "The last singular vector of Z minimises the sum of squares, not the sum "
        "of absolute values. Try the vertices.": lambda Z: _sum_at_normal(Z, Z),
        "A vertex is orthogonal to d − 1 rows, not d.": lambda Z: min(
            _sum_at_normal(Z, np.array(rows)) for rows in combinations(Z, Z.shape[1])
        ),
    },
)
def l1_minimum(Z: NDArray) -> float:
    subsets = combinations(Z, Z.shape[1] - 1)
    return min(_sum_at_normal(Z, np.array(rows)) for rows in subsets)


def _constants(rng: Generator) -> Iterator[tuple[int, int, float, float, float]]:
    yield 8, 1, 1.0, 1.0, 3.0
    yield 100, 5, 0.8, 1.0, 1.4
    yield 400, 3, 1.5, 0.5, 4.0
    yield 10**6, 1000, 1.0, 0.25, 2.0


def _bound(n: int, d: int, C: float, nu: float, kappa: float, subset: int) -> float:
    C_n = math.e * C * n / nu * math.exp(math.log(math.comb(n, subset)) / nu)
    return d / (n + 1) + kappa * (d / n) ** 2 * C_n**4 * nu / (nu - 4)


@exercise(
    "ex-sharper-bound",
    _constants,
    hint="Compute ν = α(n − d + 1), then Cₙ, then Cₙ⁴ν/(ν − 4). To avoid overflow, "
    "take the root as exp(math.log(math.comb(n, d - 1)) / nu).",
    slips={
        "A vertex leaves N = n − d + 1 rows, not n − d.": (
            lambda n, d, C, alpha, kappa: _bound(n, d, C, alpha * (n - d), kappa, d - 1)
        ),
        "A vertex is fixed by d − 1 rows, so the coefficient is n choose d − 1.": (
            lambda n, d, C, alpha, kappa: _bound(n, d, C, alpha * (n - d + 1), kappa, d)
        ),
    },
)
def risk_bound(n: int, d: int, C: float, alpha: float, kappa: float) -> float:
    return _bound(n, d, C, alpha * (n - d + 1), kappa, d - 1)
