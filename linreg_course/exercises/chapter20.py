"""Exercises of chapter 20, inference without the Gaussian."""

from collections.abc import Iterator
from itertools import combinations, product
from math import ceil

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, leverages, residuals


@numbers("ex-permutation-by-hand")
def permutation_by_hand() -> dict[str, Blank]:
    growth = [9, 7, 5, 6, 2, 1]  # the treated plants first
    excess = np.array(
        [sum(three) - sum(growth) / 2 for three in combinations(growth, 3)]
    )
    one_side = "Count the differences on both sides of zero."
    return {
        "ways": Blank(
            "Ways to choose the three",
            len(excess),
            hint="Count the sets of three plants among six.",
            slips={"The order within a group does not matter.": 6 * 5 * 4},
        ),
        "pvalue": Blank(
            "Exact p-value",
            np.mean(np.abs(excess) >= excess[0]),
            hint="List the choices whose total is at least as far from 15 as 21 is.",
            slips={one_side: np.mean(excess >= excess[0])},
        ),
        "least": Blank(
            "Least possible p-value",
            2 / len(excess),
            hint="Which choices are always at least as extreme as the real one?",
            slips={one_side: 1 / len(excess)},
        ),
    }


@numbers("ex-conformal-by-hand")
def conformal_by_hand() -> dict[str, Blank]:
    errors = np.array([-0.4, 1.1, -2.6, 0.2, 3.9, -0.9, 1.5, -1.8, 0.6, -5.0])
    m, level, prediction = len(errors), 0.75, 12
    k, sizes = ceil(level * (m + 1)), np.sort(np.abs(errors))
    return {
        "k": Blank(
            "k",
            k,
            hint="Multiply the level by m + 1, and round up.",
            slips={"Use m + 1, and always round up.": ceil(level * m)},
        ),
        "upper": Blank(
            "Upper end",
            prediction + sizes[k - 1],
            hint="Add the k-th smallest of the sizes of the errors to the prediction.",
            slips={
                "Drop the signs before you sort.": prediction + np.sort(errors)[k - 1],
                "That uses the 8th smallest error.": prediction + sizes[k - 2],
            },
        ),
        "coverage": Blank(
            "Coverage, as a fraction",
            k / (m + 1),
            hint="The new error has m + 1 equally likely ranks.",
            slips={
                "That is what was asked for. Rounding k up gives more.": level,
                "Divide by m + 1: the new row counts too.": k / m,
            },
        ),
    }


@numbers("ex-read-clustered")
def read_clustered() -> dict[str, Blank]:
    coef, usual, clustered, litters, pups, d = -0.4250, 0.0629, 0.1475, 27, 322, 5
    return {
        "usual": Blank(
            "Usual t statistic",
            coef / usual,
            hint="Divide the estimate by the standard error beside it.",
            slips={"Keep the sign of the estimate.": -coef / usual},
        ),
        "clustered": Blank(
            "Clustered t statistic",
            coef / clustered,
            hint="The estimate is the same. Only the standard error changes.",
            slips={"That uses the usual standard error.": coef / usual},
        ),
        "df": Blank(
            "Its degrees of freedom",
            litters - 1,
            hint="Take one less than the number of clusters.",
            slips={"Count clusters, not rows.": pups - d},
        ),
        "factor": Blank(
            "Factor on the variance",
            (clustered / usual) ** 2,
            hint="Compare the squares of the two standard errors.",
            slips={"That is the ratio of the standard errors.": clustered / usual},
        ),
    }


def _differences(rng: Generator) -> Iterator[tuple[NDArray]]:
    yield (np.array([3, 1, 4]),)
    yield (np.array([-5, 2, -3, -4, 1]),)
    for k in [6, 9, 12]:
        yield (rng.integers(-6, 12, size=k),)


def _signed_sums(differences: NDArray) -> NDArray:
    return np.array(list(product([-1, 1], repeat=len(differences)))) @ differences


@exercise(
    "ex-sign-flips",
    _differences,
    hint="product([-1, 1], repeat=k) lists the choices of signs. Compare the size of "
    "each signed sum with that of the real sum.",
    slips={
        "Count the sums on both sides of zero.": (
            lambda D: np.mean(_signed_sums(D) >= abs(D.sum()))
        ),
        "A sum that ties with the real one counts too.": (
            lambda D: np.mean(np.abs(_signed_sums(D)) > abs(D.sum()))
        ),
    },
)
def sign_flip_pvalue(differences: NDArray) -> float:
    return np.mean(np.abs(_signed_sums(differences)) >= abs(differences.sum()))


def _rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield X4, Y4
    for n, d in [(8, 1), (15, 3), (40, 4)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n)


def _moves(X: NDArray, y: NDArray) -> NDArray:
    """Return how far leaving out each row moves the estimate, one column a row."""
    return np.linalg.pinv(X) * residuals(X, y) / (1 - leverages(X))


@exercise(
    "ex-jackknife",
    _rows,
    hint="Refit without each row, subtract the estimate from all rows, and take the "
    "root of the sum of squares of each coefficient's changes.",
    slips={
        "Add the squared changes, and do not average them.": (
            lambda X, y: np.sqrt(np.mean(_moves(X, y) ** 2, axis=1))
        ),
        "Those are the variances. Take their square roots.": (
            lambda X, y: np.sum(_moves(X, y) ** 2, axis=1)
        ),
    },
)
def jackknife_stderr(X: NDArray, y: NDArray) -> NDArray:
    return np.linalg.norm(_moves(X, y), axis=1)


def _clustered_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield X4, Y4, np.array([0, 1, 2, 0])
    for n, d in [(15, 1), (30, 3), (60, 4)]:
        cluster = rng.choice([2, 3, 5, 7, 11, 13], size=n)
        yield rng.normal(size=(n, d)), rng.normal(size=n), cluster


@exercise(
    "ex-cluster-sandwich",
    _clustered_rows,
    hint="Add up the rows of X * e[:, None] within each cluster. With these sums as "
    "the rows of B, the variance is G⁻¹ BᵀB G⁻¹.",
    slips={
        "That is HC0. Add the terms within a cluster before you square.": (
            lambda X, y, cluster: cluster_stderr(X, y, np.arange(len(y)))
        ),
        "Those are the variances. Take their square roots.": (
            lambda X, y, cluster: cluster_stderr(X, y, cluster) ** 2
        ),
    },
)
def cluster_stderr(X: NDArray, y: NDArray, cluster: NDArray) -> NDArray:
    members = cluster[:, None] == np.unique(cluster)
    return np.linalg.norm((np.linalg.pinv(X) * residuals(X, y)) @ members, axis=1)
