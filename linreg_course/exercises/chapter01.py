"""Exercises of chapter 1, the linear model."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers


@numbers("ex-two-losses")
def two_losses() -> dict[str, Blank]:
    u, y = np.array([0.0, 1, 2]), np.array([1.0, 2, 7])
    first, second = y - (1 + 2 * u), y - 3 * u
    hint = "Subtract each prediction from its response, square, and add."
    return {
        "first": Blank(
            "Loss of 1 + 2u",
            first @ first,
            hint=hint,
            slips={
                "Square each miss before you add.": first.sum() ** 2,
                "Add the squares of the misses, not their sizes.": abs(first).sum(),
                "The loss is a sum, not an average.": np.mean(first**2),
            },
        ),
        "second": Blank(
            "Loss of 3u",
            second @ second,
            hint=hint,
            slips={"Square each miss, and add without averaging.": np.mean(second**2)},
        ),
        "intercept": Blank(
            "Best intercept",
            second.mean(),
            hint="Write the loss of b + 3u as a quadratic in b.",
            slips={"Subtract 3u from each response first.": y.mean()},
        ),
    }


@numbers("ex-there-and-back")
def there_and_back() -> dict[str, Blank]:
    mean_1, sd_1, mean_2, sd_2, rho = 60.0, 10.0, 65.0, 15.0, 0.6
    slope, backwards = rho * sd_2 / sd_1, rho * sd_1 / sd_2
    return {
        "slope": Blank(
            "Slope",
            slope,
            hint="Multiply the correlation by a ratio of standard deviations.",
            slips={
                "That is the slope in standard deviations, not in marks.": rho,
                "The response's standard deviation goes on top.": backwards,
            },
        ),
        "second": Blank(
            "Second mark, from 80",
            mean_2 + slope * (80 - mean_1),
            hint="The line passes through the two means.",
            slips={
                "The prediction is less extreme, by the factor ρ.": mean_2 + 2 * sd_2,
                "The line has an intercept too.": slope * 80,
            },
        ),
        "first": Blank(
            "First mark, from 95",
            mean_1 + backwards * (95 - mean_2),
            hint="Use the theorem again, with the two exams exchanged.",
            slips={
                "Do not solve the first line backwards: there is a second line.": (
                    mean_1 + (95 - mean_2) / slope
                ),
                "The prediction is less extreme, by the factor ρ.": mean_1 + 2 * sd_1,
            },
        ),
    }


@numbers("ex-read-r-line")
def read_r_line() -> dict[str, Blank]:
    mean_u, mean_y, sd_u, sd_y, rho = 15.40, 42.98, 5.287644, 25.769377, 0.8068949
    slope, backwards = rho * sd_y / sd_u, rho * sd_u / sd_y
    return {
        "intercept": Blank(
            "(Intercept)",
            mean_y - slope * mean_u,
            hint="Find the slope first. The line passes through the two means.",
            slips={"That is the height at the mean speed, not at zero.": mean_y},
        ),
        "slope": Blank(
            "Coefficient of speed",
            slope,
            hint="Multiply the correlation by a ratio of standard deviations.",
            slips={
                "Multiply by the correlation.": sd_y / sd_u,
                "The response's standard deviation goes on top.": backwards,
            },
        ),
        "backwards": Blank(
            "Slope of speed on dist",
            backwards,
            hint="Exchange the two standard deviations.",
            slips={"The two slopes multiply to ρ², not to 1.": 1 / slope},
        ),
    }


def _candidates(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    X = np.array([[1.0, 0], [1, 1], [1, 2]])
    yield X, np.array([1.0, 4, 0]), np.array([1.0, 1])
    for n, d in [(5, 1), (8, 3), (40, 6)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=d)


@exercise(
    "ex-loss",
    _candidates,
    hint="The residuals are y - X @ t. Square each of them, then add them up.",
    slips={
        "That is the mean of the squares. The loss is their sum.": (
            lambda X, y, t: np.mean((y - X @ t) ** 2)
        ),
        "That is the norm of the residual. The loss is its square.": (
            lambda X, y, t: np.linalg.norm(y - X @ t)
        ),
        "Square before you add, or residuals of opposite signs cancel.": (
            lambda X, y, t: np.sum(y - X @ t) ** 2
        ),
    },
)
def loss(X: NDArray, y: NDArray, t: NDArray) -> float:
    return np.sum((y - X @ t) ** 2)


def _raw_variables(rng: Generator) -> Iterator[tuple[NDArray]]:
    yield (np.array([[2.0, 3], [5, 7]]),)
    for n, p in [(4, 1), (6, 3), (10, 4)]:
        yield (rng.normal(size=(n, p)),)


@exercise(
    "ex-quadratic-design",
    _raw_variables,
    hint="The order is: ones, the columns of U, then U[:, j] * U[:, k] for each j "
    "and, within it, each k from j upwards.",
    slips={
        "The column of ones is missing. It goes first.": (
            lambda U: quadratic_design(U)[:, 1:]
        ),
        "The squares are missing: let k start at j, not at j + 1.": (
            lambda U: quadratic_design(U, squares=False)
        ),
    },
)
def quadratic_design(U: NDArray, *, squares: bool = True) -> NDArray:
    choose = combinations_with_replacement if squares else combinations
    products = [U[:, j] * U[:, k] for j, k in choose(range(U.shape[1]), 2)]
    return np.column_stack([np.ones(len(U)), U, *products])


def _two_exams(rng: Generator) -> Iterator[tuple[NDArray, NDArray, float]]:
    yield np.array([8.0, 12, 15, 17]), np.array([14.0, 9, 16, 12]), 15.0
    for n in (30, 200):
        ability = rng.normal(12, 2, size=n)
        first, second = (ability + rng.normal(0, 2, size=(2, n))).round()
        yield first, second, 14.0


@exercise(
    "ex-top-of-the-class",
    _two_exams,
    hint="Build one mask, first >= cutoff, and use it on both arrays. Return the "
    "mean of the second marks minus the mean of the first.",
    slips={
        "The sign is reversed: the change is second minus first.": (
            lambda first, second, cutoff: np.mean((first - second)[first >= cutoff])
        ),
        "A student whose mark equals the cutoff is selected too.": (
            lambda first, second, cutoff: np.mean((second - first)[first > cutoff])
        ),
        "Follow the same students: select on the first exam only.": (
            lambda first, second, cutoff: (
                second[second >= cutoff].mean() - first[first >= cutoff].mean()
            )
        ),
    },
)
def change_of_the_best(first: NDArray, second: NDArray, cutoff: float) -> float:
    return np.mean((second - first)[first >= cutoff])
