"""Exercises of chapter 4, mean, variance and R²."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, coef_and_stderr, residual_ss


@numbers("ex-covariances-by-hand")
def covariances_by_hand() -> dict[str, Blank]:
    mean, K = np.array([1.0, 2]), np.array([[4.0, -1], [-1, 9]])
    a, b = np.array([1, 1]), np.array([2, -1])
    diagonal = np.diag(np.diag(K))
    forgotten = "The covariance of U₁ and U₂ counts too."
    return {
        "total": Blank(
            "Var(U₁ + U₂)",
            a @ K @ a,
            hint="The variance of aᵀU is aᵀKa, where K is the covariance matrix.",
            slips={
                forgotten: a @ diagonal @ a,
                "The covariance appears twice.": np.trace(K) + K[0, 1],
            },
        ),
        "difference": Blank(
            "Var(2U₁ − U₂)",
            b @ K @ b,
            hint="Use aᵀKa with a = (2, −1).",
            slips={
                forgotten: b @ diagonal @ b,
                "Mind the signs: the cross term is 2 × 2 × (−1) × (−1).": (
                    b @ np.abs(K) @ b
                ),
            },
        ),
        "covariance": Blank(
            "Their covariance",
            a @ K @ b,
            hint="The covariance of aᵀU and bᵀU is aᵀKb.",
            slips={forgotten: a @ diagonal @ b},
        ),
        "length": Blank(
            "E‖U‖²",
            mean @ mean + np.trace(K),
            hint="Each entry gives its variance plus the square of its mean.",
            slips={
                "Add the squared length of the mean.": np.trace(K),
                "Only the diagonal of the covariance matrix counts.": (
                    mean @ mean + K.sum()
                ),
            },
        ),
    }


@numbers("ex-four-points-stderr")
def four_points_stderr() -> dict[str, Blank]:
    u, y = X4[:, 1], Y4
    rss, tss = residual_ss(X4, y), np.sum((y - y.mean()) ** 2)
    s2, spread = rss / (len(y) - 2), np.sum((u - u.mean()) ** 2)
    return {
        "s2": Blank(
            "s²",
            s2,
            hint="Divide the RSS by its degrees of freedom.",
            slips={
                "Divide RSS by n − d, not by n.": rss / len(y),
                "Two coefficients were fitted, not one.": rss / (len(y) - 1),
            },
        ),
        "stderr": Blank(
            "Standard error of the slope",
            np.sqrt(s2 / spread),
            hint="Multiply s by the root of the lower right entry of G⁻¹.",
            slips={
                "That is the variance. Take its root.": s2 / spread,
                "Invert the whole of G, not one entry.": np.sqrt(s2 / (u @ u)),
            },
        ),
        "r2": Blank(
            "R²",
            1 - rss / tss,
            hint="Compare the RSS with the sum of squares about the mean.",
            slips={
                "That is the share left unexplained.": rss / tss,
                "Measure the total from the mean, not from zero.": 1 - rss / (y @ y),
            },
        ),
    }


@numbers("ex-read-r-omitted")
def read_r_omitted() -> dict[str, Blank]:
    n, d, rss, variance = 47, 3, 3953.27, 156.0425
    agriculture, education, gamma = -0.06647502, -0.96276262, -0.2707591
    r2 = 1 - rss / ((n - 1) * variance)
    return {
        "r2": Blank(
            "r.squared",
            r2,
            hint="The TSS is n − 1 times the variance of the response.",
            slips={"That is the share left unexplained.": 1 - r2},
        ),
        "adjusted": Blank(
            "adj.r.squared",
            1 - rss / (n - d) / variance,
            hint="Divide the RSS by n − d, where d counts the intercept.",
            slips={"Divide each sum of squares by its own degrees of freedom.": r2},
        ),
        "slope": Blank(
            "Slope in the short regression",
            agriculture + gamma * education,
            hint="Add to the long slope the work that it takes over from Education.",
            slips={
                "That is the shift alone. Add the long slope.": gamma * education,
                "The shift is added, not subtracted.": agriculture - gamma * education,
                "The slope changes when Education is left out.": agriculture,
            },
        ),
    }


def _regressions(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield X4, Y4
    for n, d in [(5, 1), (8, 3), (40, 6)]:
        yield rng.normal(size=(n, d)), 3 * rng.normal(size=n)


def _errors_with_divisor(X: NDArray, y: NDArray, divisor: int) -> NDArray:
    return standard_errors(X, y) * np.sqrt((len(y) - X.shape[1]) / divisor)


@exercise(
    "ex-standard-errors-by-hand",
    _regressions,
    hint="Compute s² = RSS/(n − d), multiply it by the diagonal of the inverse of "
    "XᵀX, and take square roots.",
    slips={
        "Divide RSS by n − d, not by n.": (
            lambda X, y: _errors_with_divisor(X, y, len(y))
        ),
        "Divide RSS by n − d. The divisor n − 1 is right only for one column.": (
            lambda X, y: _errors_with_divisor(X, y, len(y) - 1)
        ),
        "Those are the variances. A standard error is the square root.": (
            lambda X, y: standard_errors(X, y) ** 2
        ),
    },
)
def standard_errors(X: NDArray, y: NDArray) -> NDArray:
    return coef_and_stderr(X, y)[1]


def _correlated_variables(rng: Generator) -> Iterator[tuple[NDArray]]:
    yield (np.array([[0.0, 0], [1, 2], [2, 1], [3, 3]]),)
    for n, p in [(10, 3), (40, 5)]:
        yield (2 + rng.normal(size=(n, p)) + rng.normal(size=(n, 1)),)


def _inflation_about_zero(U: NDArray) -> NDArray:
    gram = U.T @ U
    return np.diag(gram) * np.diag(np.linalg.inv(gram))


@exercise(
    "ex-variance-inflation",
    _correlated_variables,
    hint="For each j, regress U[:, j] on np.delete(U, j, axis=1) with an intercept, "
    "and put the R² of that fit in 1 / (1 − R²).",
    slips={
        "Each of the regressions needs an intercept.": _inflation_about_zero,
        "Those are the values of R². The factor is 1 / (1 − R²).": (
            lambda U: 1 - 1 / inflation_factors(U)
        ),
        "R² is already a square: do not square it again.": (
            lambda U: 1 / (1 - (1 - 1 / inflation_factors(U)) ** 2)
        ),
    },
)
def inflation_factors(U: NDArray) -> NDArray:
    return _inflation_about_zero(U - U.mean(axis=0))


def _unequal_noises(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.ones((2, 1)), np.array([1.0, 9])
    for n, d in [(5, 2), (8, 3), (30, 4)]:
        yield rng.normal(size=(n, d)), rng.uniform(0.2, 5, size=n)


@exercise(
    "ex-unequal-noise-variance",
    _unequal_noises,
    hint="The estimate is Ay with A = G⁻¹Xᵀ, so its covariance matrix is "
    "A Var(y) Aᵀ, and Var(y) is diagonal.",
    slips={
        "An average variance times G⁻¹ will not do: some rows weigh more.": (
            lambda X, variances: variances.mean() * np.linalg.inv(X.T @ X)
        ),
        "That belongs to weighted least squares, another estimator.": (
            lambda X, variances: np.linalg.inv((X.T / variances) @ X)
        ),
        "The vector holds variances already: do not square them.": (
            lambda X, variances: true_variance(X, variances**2)
        ),
    },
)
def true_variance(X: NDArray, variances: NDArray) -> NDArray:
    A = np.linalg.pinv(X)
    return (A * variances) @ A.T
