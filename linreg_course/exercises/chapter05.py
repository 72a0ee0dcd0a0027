"""Exercises of chapter 5, Gaussian vectors and their distributions."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.lazy import stats
from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import inverse_form


@numbers("ex-gaussian-by-hand")
def gaussian_by_hand() -> dict[str, Blank]:
    mu, K, v = np.array([1.0, 2]), np.array([[5.0, 2], [2, 3]]), np.array([1, -1])
    variance, below = v @ K @ v, NormalDist().cdf
    deviation = np.sqrt(variance)
    chance = 1 - below((3 - v @ mu) / deviation)
    return {
        "deviation": Blank(
            "Standard deviation of U₁ − U₂",
            deviation,
            hint="The variance of vᵀU is vᵀKv.",
            slips={
                "That is the variance. Take its root.": variance,
                "The covariance counts too.": np.sqrt(np.trace(K)),
                "In a difference, the covariance is subtracted.": np.sqrt(K.sum()),
            },
        ),
        "chance": Blank(
            "P(U₁ − U₂ > 3)",
            chance,
            hint="How many standard deviations is 3 above the mean?",
            slips={
                "Subtract the mean first.": 1 - below(3 / deviation),
                "The mean is −1, and you divide by the standard deviation.": (
                    1 - below((3 - v @ mu) / variance)
                ),
                "That is the chance of falling below 3.": 1 - chance,
            },
        ),
        "c": Blank(
            "c",
            K[0, 1] / K[0, 0],
            hint="Make the covariance of U₁ and U₂ − cU₁ zero.",
            slips={"Divide by the variance of U₁, not of U₂.": K[0, 1] / K[1, 1]},
        ),
    }


@numbers("ex-name-the-distribution")
def name_the_distribution() -> dict[str, Blank]:
    m, count = 6, "Count the squares in W: Z₁ is not among them."
    return {
        "variance": Blank(
            "Var W",
            2 * m,
            hint="W is chi-squared.",
            slips={"That is its mean.": m, count: 2 * (m + 1)},
        ),
        "inverse": Blank(
            "E[1/W]",
            1 / (m - 2),
            hint="The theorem on the chi-squared distribution gives this moment.",
            slips={"The mean of 1/W is not 1/E W.": 1 / m, count: 1 / (m - 1)},
        ),
        "c": Blank(
            "c",
            np.sqrt(m),
            hint="Student's denominator is the root of W over its degrees of freedom.",
            slips={
                "The degrees of freedom are under the root.": m,
                count: (m + 1) ** 0.5,
            },
        ),
        "share": Blank(
            "Mean of the share",
            1 / (m + 1),
            hint="The share has a Beta distribution.",
            slips={"The total holds all seven squares.": 1 / m},
        ),
    }


@numbers("ex-read-r-quantiles")
def read_r_quantiles() -> dict[str, Blank]:
    t, f, k, m = 2.306004, 4.066181, 3, 8
    return {
        "lower": Blank("qt(0.025, 8)", -t, hint="Student's density is symmetric."),
        "square": Blank(
            "qf(0.95, 1, 8)",
            t**2,
            hint="Which distribution has the square of a Student variable?",
            slips={"F(1, 8) is the distribution of T², not of T.": t},
        ),
        "swapped": Blank(
            "qf(0.05, 8, 3)",
            1 / f,
            hint="Exchanging the degrees of freedom turns the ratio upside down.",
            slips={"The order of the degrees of freedom matters.": f},
        ),
        "share": Blank(
            "qbeta(0.95, 3/2, 8/2)",
            k * f / (k * f + m),
            hint="The share is an increasing function of F.",
            slips={
                "Turn the mean squares back into sums: kF/(kF + m).": f / (f + 1),
                "That is the share of the denominator.": m / (k * f + m),
            },
        ),
    }


def _variance(rng: Generator, m: int) -> NDArray:
    root = rng.normal(size=(m, m + 2))
    return root @ root.T


def _half_spaces(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    K = np.array([[2.0, 1], [1, 4]])
    yield np.array([1.0, 0]), K, np.array([1.0, -1]), 3.0
    for m in (1, 3, 5):
        yield rng.normal(size=m), _variance(rng, m), rng.normal(size=m), rng.normal()


@exercise(
    "ex-affine-image",
    _half_spaces,
    hint="vᵀU is normal, with mean v @ mu and variance v @ K @ v.",
    slips={
        "Divide by the standard deviation, not by the variance.": (
            lambda mu, K, v, b: stats.norm.sf(b, v @ mu, v @ K @ v)
        ),
        "The covariances count too: the variance is v @ K @ v.": (
            lambda mu, K, v, b: stats.norm.sf(b, v @ mu, np.sqrt(v**2 @ np.diag(K)))
        ),
        "That is the chance of falling below b.": (
            lambda mu, K, v, b: 1 - chance_above(mu, K, v, b)
        ),
    },
)
def chance_above(mu: NDArray, K: NDArray, v: NDArray, b: float) -> float:
    return stats.norm.sf(b, v @ mu, np.sqrt(v @ K @ v))


def _clouds(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    points = np.array([[1.0, 0], [5.5, 0], [1, 3], [7, 0]])
    yield points, np.array([1.0, 0]), np.diag([4.0, 1]), 0.95
    for m, p in [(1, 0.5), (3, 0.8), (5, 0.6)]:
        mu, K = rng.normal(size=m), _variance(rng, m)
        yield mu + rng.normal(size=(200, m)) @ np.linalg.cholesky(K).T, mu, K, p


@exercise(
    "ex-inside-ellipsoid",
    _clouds,
    hint="Subtract mu, compute the quadratic form of K⁻¹ for each row, and compare "
    "it with stats.chi2.ppf(p, m), where m is the number of columns.",
    slips={
        "The quadratic form uses the inverse of K, not K.": (
            lambda points, mu, K, p: inside(points, mu, np.linalg.inv(K), p)
        ),
        "The form has m degrees of freedom. A normal quantile suits m = 1 only.": (
            lambda points, mu, K, p: (
                inverse_form(points - mu, K) <= stats.chi2.ppf(p, 1)
            )
        ),
        "Only large values are outside: take the quantile of order p itself.": (
            lambda points, mu, K, p: inside(points, mu, K, (1 + p) / 2)
        ),
    },
)
def inside(points: NDArray, mu: NDArray, K: NDArray, p: float) -> NDArray:
    return inverse_form(points - mu, K) <= stats.chi2.ppf(p, len(mu))


def _thresholds(rng: Generator) -> Iterator[tuple[float, int]]:
    yield 2.0, 3
    for m in (1, 8, 40):
        yield rng.uniform(0.5, 3), m


@exercise(
    "ex-student-tail",
    _thresholds,
    hint="m / (m + T²) is the share of W in W + Z², so it is Beta(m/2, 1/2).",
    slips={
        "That is one tail. |T| > u counts both.": lambda u, m: stats.t.sf(u, m),
        "That is the chance that |T| is below u.": lambda u, m: 1 - student_tail(u, m),
        "The shapes of the Beta distribution are half the degrees of freedom.": (
            lambda u, m: stats.beta.cdf(m / (m + u**2), m, 1)
        ),
    },
)
def student_tail(u: float, m: int) -> float:
    return 2 * stats.t.sf(u, m)
