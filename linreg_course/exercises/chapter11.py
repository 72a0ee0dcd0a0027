"""Exercises of chapter 11, least squares are minimax."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers


@numbers("ex-excess-risk-by-hand")
def excess_risk_by_hand() -> dict[str, Blank]:
    Sigma, noise = np.array([[1.0, 2], [2, 5]]), 3
    gap = np.array([4, 1]) - np.array([1, 2])
    excess = gap @ Sigma @ gap
    return {
        "excess": Blank(
            "Excess risk",
            excess,
            hint="Write Σ = E[xxᵀ] for x = (1, u), and take vᵀΣv for v = ϑ − θ*.",
            slips={
                "That is the plain squared distance. Weigh it by Σ.": gap @ gap,
                "Σ is not diagonal: E u = 2 gives a cross term.": (
                    gap**2 @ np.diag(Sigma)
                ),
                "That includes the noise, which θ* suffers too.": excess + noise,
            },
        ),
        "error": Blank(
            "Mean squared error",
            excess + noise,
            hint="Add the excess risk to the mean squared error of θ*.",
            slips={"3 is already a variance: do not square it.": excess + noise**2},
        ),
    }


@numbers("ex-posterior-by-hand")
def posterior_by_hand() -> dict[str, Blank]:
    x, y = np.array([1.0, 2, 2]), np.array([2.0, 3, 5])
    noise, prior = 6, 2
    lam = noise / prior
    return {
        "penalty": Blank(
            "Penalty λ",
            lam,
            hint="The variance of the prior is σ²/λ.",
            slips={
                "That is the ratio upside down.": 1 / lam,
                "The variance of the prior is σ²/λ, not 1/λ.": 1 / prior,
            },
        ),
        "mean": Blank(
            "Posterior mean",
            x @ y / (x @ x + lam),
            hint="It is the ridge estimate, Xᵀy/(G + λ).",
            slips={"That is least squares: add λ to G.": x @ y / (x @ x)},
        ),
        "variance": Blank(
            "Posterior variance",
            noise / (x @ x + lam),
            hint="It is σ²/(G + λ).",
            slips={
                "That is the variance of least squares: add λ to G.": noise / (x @ x),
                "The factor σ² is missing.": 1 / (x @ x + lam),
            },
        ),
    }


def _populations(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    X = np.array([[1.0, 0], [1, 1], [1, 2]])
    yield X, np.array([1.0, 0, 5]), np.array([1.0, 3])
    for n, d in [(6, 1), (12, 3), (50, 5)]:
        yield rng.normal(1, 2, size=(n, d)), rng.normal(size=n), rng.normal(size=d)


def _gap(X: NDArray, y: NDArray, t: NDArray) -> NDArray:
    return t - np.linalg.lstsq(X, y)[0]


@exercise(
    "ex-excess-risk",
    _populations,
    hint="In this population Σ is X.T @ X / n, and θ* is the least squares fit to "
    "the whole table.",
    slips={
        "That is the whole mean squared error. Subtract that of θ*.": (
            lambda X, y, t: np.mean((y - X @ t) ** 2)
        ),
        "That is the Euclidean distance, squared. Weigh the gap ϑ − θ* by Σ.": (
            lambda X, y, t: np.sum(_gap(X, y, t) ** 2)
        ),
        "Σ is an average over the rows: divide X.T @ X by n.": (
            lambda X, y, t: np.sum((X @ _gap(X, y, t)) ** 2)
        ),
    },
)
def excess_risk(X: NDArray, y: NDArray, t: NDArray) -> float:
    return np.mean((X @ _gap(X, y, t)) ** 2)


def _samples(rng: Generator) -> Iterator[tuple[NDArray, NDArray, float, float]]:
    yield np.array([[1.0, 0], [0, 2]]), np.array([5.0, 4]), 2.0, 1.0
    for n, d, sigma, tau in [(10, 3, 0.5, 2.0), (2, 4, 3.0, 0.7)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), sigma, tau


def _ridge(X: NDArray, y: NDArray, lam: float, scale: float) -> tuple[NDArray, NDArray]:
    inverse = np.linalg.inv(X.T @ X + lam * np.eye(X.shape[1]))
    return inverse @ X.T @ y, scale * inverse


@exercise(
    "ex-gaussian-posterior",
    _samples,
    hint="Find the λ for which σ²/λ = τ². Return the ridge estimate first, then "
    "σ² times the inverse of G + λI.",
    slips={
        "The mean is right, but the covariance has lost its factor σ².": (
            lambda X, y, sigma, tau: _ridge(X, y, (sigma / tau) ** 2, 1)
        ),
        "The penalty is σ²/τ², not 1/τ²: louder noise gives the prior more say.": (
            lambda X, y, sigma, tau: _ridge(X, y, tau**-2, sigma**2)
        ),
        "The penalty is a ratio of variances: square sigma / tau.": (
            lambda X, y, sigma, tau: _ridge(X, y, sigma / tau, sigma**2)
        ),
    },
)
def posterior(
    X: NDArray, y: NDArray, sigma: float, tau: float
) -> tuple[NDArray, NDArray]:
    return _ridge(X, y, (sigma / tau) ** 2, sigma**2)


def _uneven_noises(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield np.array([[1.0], [2]]), np.array([[3.0]]), np.array([1.0, 6])
    for n, d in [(6, 2), (25, 4)]:
        root = rng.normal(size=(d, d))
        yield rng.normal(size=(n, d)), root @ root.T, rng.uniform(0, 4, size=n)


def _weights(X: NDArray, Sigma: NDArray) -> NDArray:
    pulls = np.linalg.solve(X.T @ X, X.T).T
    return np.sum(pulls @ Sigma * pulls, axis=1)


@exercise(
    "ex-uneven-noise-risk",
    _uneven_noises,
    hint="Row i adds its variance times the squared Σ-norm of G⁻¹ x_i.",
    slips={
        "The rows do not count equally, so the mean variance is not enough.": (
            lambda X, Sigma, variances: _weights(X, Sigma).sum() * variances.mean()
        ),
        "That is the upper bound, with every variance raised to the largest.": (
            lambda X, Sigma, variances: _weights(X, Sigma).sum() * variances.max()
        ),
        "That is the risk in the Euclidean norm. Σ is missing.": (
            lambda X, Sigma, variances: _weights(X, np.eye(len(Sigma))) @ variances
        ),
    },
)
def conditional_risk(X: NDArray, Sigma: NDArray, variances: NDArray) -> float:
    return _weights(X, Sigma) @ variances
