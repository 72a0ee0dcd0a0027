"""Exercises of chapter 19, choosing a model."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import held_out, residual_ss


@numbers("ex-cp-by-hand")
def cp_by_hand() -> dict[str, Blank]:
    n, d, rss = 26, np.array([2, 3, 6]), np.array([130.0, 96, 80])
    s2 = rss[-1] / (n - d[-1])
    cp = rss + 2 * d * s2
    return {
        "s2": Blank(
            "s² of the largest model",
            s2,
            hint="Divide its RSS by its residual degrees of freedom.",
            slips={"Divide by n − d, not by n.": rss[-1] / n},
        ),
        "cp": Blank(
            "Cp of the smallest model",
            cp[0],
            hint="Add 2 s² for each of its columns to its RSS.",
            slips={"Each column costs 2 s², not s².": rss[0] + d[0] * s2},
        ),
        "columns": Blank(
            "Columns in the chosen model",
            int(d[cp.argmin()]),
            hint="Compute all three criteria with the same s², and take the least.",
            slips={"That has the least RSS. Add the price of its columns.": int(d[-1])},
        ),
    }


@numbers("ex-lasso-by-hand")
def lasso_by_hand() -> dict[str, Blank]:
    coef, penalty = np.array([3, -1.4, 0.5, -0.2]), 0.6
    shrunk = coef - np.clip(coef, -penalty, penalty)
    return {
        "second": Blank(
            "Second coefficient",
            shrunk[1],
            hint="Move it towards zero by λ.",
            slips={
                "The lasso shrinks the coefficients that it keeps, too.": coef[1],
                "A negative coefficient moves up, towards zero.": coef[1] - penalty,
            },
        ),
        "kept": Blank(
            "Coefficients that are not zero",
            int(np.count_nonzero(shrunk)),
            hint="Count those that exceed λ in size.",
            slips={"It is the size that counts.": int(np.sum(coef > penalty))},
        ),
        "penalty": Blank(
            "Least penalty that removes all",
            np.abs(coef).max(),
            hint="Which coefficient is the last to reach zero?",
            slips={"Each coefficient meets the whole of λ.": np.abs(coef).sum()},
        ),
    }


@numbers("ex-read-drop-one")
def read_drop_one() -> dict[str, Blank]:
    n, d, rss, of_x1, without_x2 = 13, 5, 47.864, 25.9509, 50.836
    misfit = n * np.log(without_x2 / n)
    return {
        "rss": Blank(
            "RSS without x1",
            rss + of_x1,
            hint="Sum of Sq is the change in RSS when the term is dropped.",
            slips={"Dropping a column raises the RSS.": rss - of_x1},
        ),
        "aic": Blank(
            "AIC without x2",
            misfit + 2 * (d - 1),
            hint="Use the natural logarithm, and count the columns that remain.",
            slips={
                "The intercept is a column too.": misfit + 2 * (d - 2),
                "One column has gone, so d is 4.": misfit + 2 * d,
            },
        ),
        "threshold": Blank(
            "Threshold for F",
            (n - d) * np.expm1(2 / n),
            hint="It is (n − d)(exp(2/n) − 1), with the d of the larger model.",
            slips={
                "That is the limit for large n. Here n is 13.": 2.0,
                "Use the d of the larger model.": (n - d + 1) * np.expm1(2 / n),
            },
        ),
    }


def _folds(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield np.ones((5, 1)), np.array([1.0, 3, 2, 6, 10]), np.array([0, 0, 0, 1, 1])
    for n, d in [(20, 2), (31, 4), (50, 3)]:
        fold = rng.permutation(np.resize([2, 5, 5, 7, 9], n))
        yield rng.normal(size=(n, d)), rng.normal(size=n), fold


@exercise(
    "ex-fold-error",
    _folds,
    hint="For each label, fit the rows with other labels and predict the rows with "
    "this one. Return the mean of all n squared errors.",
    slips={
        "That is the error on rows that the fit has seen.": (
            lambda X, y, fold: residual_ss(X, y) / len(y)
        ),
        "That counts each fold equally. Count each row equally.": (
            lambda X, y, fold: np.mean([part.mean() for part in held_out(X, y, fold)])
        ),
    },
)
def fold_error(X: NDArray, y: NDArray, fold: NDArray) -> float:
    return np.concatenate(held_out(X, y, fold)).mean()


def _variables(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    U = np.array([[1.0, 1, 0], [2, 2, 1], [3, 3, 0], [5, 4, 1], [4, 5, 0], [7, 6, 1]])
    yield U, np.array([1.0, 4, 3, 7, 4, 9])
    for n, p in [(15, 4), (30, 5), (40, 6)]:
        U = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + rng.normal(size=p)
        yield U, 5 + U @ rng.normal(size=p) + rng.normal(size=n)


def _greedy(U: NDArray, y: NDArray) -> list[int]:
    """Order the columns by what each adds to those before it, with no intercept."""
    order: list[int] = []
    while rest := [j for j in range(U.shape[1]) if j not in order]:
        order.append(min(rest, key=lambda j: residual_ss(U[:, [*order, j]], y)))
    return order


@exercise(
    "ex-forward-selection",
    _variables,
    hint="At each step, fit an intercept, the columns already in, and one more. Keep "
    "the one that gives the least RSS.",
    slips={
        "That ranks the variables one at a time. Judge each by what it adds to those "
        "already in.": lambda U, y: np.argsort(-np.abs(np.corrcoef(y, U.T)[0, 1:])),
        "Every model needs the intercept.": _greedy,
    },
)
def forward(U: NDArray, y: NDArray) -> list[int]:
    return _greedy(U - U.mean(axis=0), y)
