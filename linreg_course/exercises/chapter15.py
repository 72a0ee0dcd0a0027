"""Exercises of chapter 15, when the assumptions fail."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, coef_and_stderr, residuals, with_ones


@numbers("ex-sandwich-by-hand")
def sandwich_by_hand() -> dict[str, Blank]:
    u, e = np.arange(-2.0, 3), np.array([2.0, -1, -2, -1, 2])
    a = u / (u @ u)
    h = 1 / len(u) + a * u
    usual = np.sqrt(e @ e / (len(u) - 2) * (a @ a))
    hc0, hc2, hc3 = (np.sqrt(np.sum((a * e) ** 2 / (1 - h) ** k)) for k in range(3))
    root = "That is the variance. Take its root."
    return {
        "usual": Blank(
            "Usual standard error",
            usual,
            hint="Divide s² by Σu², and take the root.",
            slips={
                root: usual**2,
                "Divide RSS by n − 2, not by n.": np.sqrt(e @ e / len(u) * (a @ a)),
            },
        ),
        "hc0": Blank(
            "HC0",
            hc0,
            hint="Add up the squares of aᵢeᵢ, and take the root.",
            slips={root: hc0**2},
        ),
        "hc3": Blank(
            "HC3",
            hc3,
            hint="Divide each aᵢeᵢ by 1 − hᵢ before you square it.",
            slips={root: hc3**2, "That is HC2: square 1 − hᵢ too.": hc2},
        ),
    }


@numbers("ex-design-effect")
def design_effect() -> dict[str, Blank]:
    litters, m, rho, deviation = 30, 6, 0.25, 0.4
    effect = 1 + (m - 1) * rho
    root = "The factor multiplies the variance, so take its root."
    return {
        "effect": Blank(
            "Design effect",
            effect,
            hint="It is 1 + (m − 1)ρ, for clusters of m.",
            slips={
                "A mouse has m − 1 litter-mates, not m.": 1 + m * rho,
                "m is the size of a litter, not their number.": 1 + (litters - 1) * rho,
            },
        ),
        "mice": Blank(
            "Independent mice",
            litters * m / effect,
            hint="A variance falls in proportion to the number of independent rows.",
            slips={"Divide by the effect, not by its root.": litters * m / effect**0.5},
        ),
        "between": Blank(
            "Standard deviation, one diet a litter",
            deviation * np.sqrt(effect),
            hint="The design effect multiplies the variance.",
            slips={root: deviation * effect},
        ),
        "within": Blank(
            "Standard deviation, litters split",
            deviation * np.sqrt(1 - rho),
            hint="Only the share 1 − ρ of the variance is left.",
            slips={
                root: deviation * (1 - rho),
                "What litter-mates share cancels from the difference.": deviation,
            },
        ),
    }


@numbers("ex-read-r-sandwich")
def read_r_sandwich() -> dict[str, Blank]:
    intercept, usual, variance, quantile = -17.579, 6.758, 35.1863, 2.011
    robust = np.sqrt(variance)
    return {
        "stderr": Blank(
            "Std. Error of speed",
            3.932 / 9.464,
            hint="The t value is the estimate over its standard error.",
            slips={"Divide the estimate by t, not t by the estimate.": 9.464 / 3.932},
        ),
        "robust": Blank(
            "Robust standard error of the intercept",
            robust,
            hint="Look on the diagonal of the matrix.",
            slips={
                "That is the variance. Take its root.": variance,
                "That is the usual standard error.": usual,
            },
        ),
        "high": Blank(
            "Upper end of its interval",
            intercept + quantile * robust,
            hint="Add the quantile times the robust standard error to the estimate.",
            slips={
                "Use the robust standard error.": intercept + quantile * usual,
                "That is the lower end.": intercept - quantile * robust,
            },
        ),
    }


@numbers("ex-ridge-by-hand")
def ridge_by_hand() -> dict[str, Blank]:
    g, theta, sigma, lam = np.array([9.0, 1]), np.array([2.0, 1]), 2, 3
    square = "The formula has σ², not σ."
    return {
        "ols": Blank(
            "Risk of least squares",
            sigma**2 * np.sum(1 / g),
            hint="Each eigenvalue g of G adds σ²/g.",
            slips={square: sigma * np.sum(1 / g)},
        ),
        "squared_bias": Blank(
            "Squared bias of ridge",
            np.sum((lam * theta / (g + lam)) ** 2),
            hint="Each coordinate is biased by −λθⱼ/(gⱼ + λ).",
            slips={
                "Square each bias before you add.": np.sum(lam * theta / (g + lam)) ** 2
            },
        ),
        "variance": Blank(
            "Variance of ridge",
            sigma**2 * np.sum(g / (g + lam) ** 2),
            hint="Each coordinate has variance σ²gⱼ/(gⱼ + λ)².",
            slips={
                square: sigma * np.sum(g / (g + lam) ** 2),
                "A factor gⱼ/(gⱼ + λ) is missing.": sigma**2 * np.sum(1 / (g + lam)),
            },
        ),
        "safe": Blank(
            "Largest λ with a guarantee",
            2 * sigma**2 / (theta @ theta),
            hint="The condition is λ‖θ‖² ≤ 2σ².",
            slips={"Square the norm of θ.": 2 * sigma**2 / np.linalg.norm(theta)},
        ),
    }


def _fans(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield X4[:, 1], Y4
    for n in (20, 100):
        u = rng.exponential(size=n)
        yield u, 1 + 2 * u + u * rng.normal(size=n)


def _kappa(v: NDArray, e: NDArray) -> float:
    return np.sqrt(np.mean(v**2 * e**2) / (np.mean(v**2) * np.mean(e**2)))


@exercise(
    "ex-estimate-kappa",
    _fans,
    hint="With v = u - u.mean() and the residuals e, divide the mean of v²e² by the "
    "product of the means of v² and of e². Then take the root.",
    slips={
        "That is κ². Take its root.": lambda u, y: slope_kappa(u, y) ** 2,
        "Centre u first.": lambda u, y: _kappa(u, residuals(with_ones(u), y)),
        "Use the residuals of the line, not the deviations of y from its mean.": (
            lambda u, y: _kappa(u - u.mean(), y - y.mean())
        ),
    },
)
def slope_kappa(u: NDArray, y: NDArray) -> float:
    return _kappa(u - u.mean(), residuals(with_ones(u), y))


def _contests(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    U = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]] * 2)
    yield U, np.array([5.0, 7, 1, 2, 4, 7, 3, 4])
    for n, p in [(40, 3), (60, 6)]:
        # The first half favours the last column, whose effect is negative and, in
        # its own units, small. The second half favours the first column.
        U = rng.normal(size=(n, p))
        effect = np.where(np.arange(n) < n // 2, -4 * U[:, -1], 4 * U[:, 0])
        U[:, -1] *= 1000
        yield U, 50 + effect + rng.normal(size=n)


@exercise(
    "ex-split-and-estimate",
    _contests,
    hint="Fit each half with lc.ols. Find the largest |t| among the slopes of the "
    "first, remembering that entry 0 is the intercept, and read the second there.",
    slips={
        "Those come from the rows that made the choice. Report the other half.": (
            lambda U, y: honest_winner(U, y, report=0)
        ),
        "Choose on the first half, not on the half that you report.": (
            lambda U, y: honest_winner(U, y, choose=1)
        ),
        "A large negative t counts too: take absolute values.": (
            lambda U, y: honest_winner(U, y, merit=np.divide)
        ),
        "Choose by the t statistic. A coefficient's size depends on its units.": (
            lambda U, y: honest_winner(U, y, merit=lambda b, se: np.abs(b))
        ),
    },
)
def honest_winner(
    U: NDArray,
    y: NDArray,
    *,
    choose: int = 0,
    report: int = 1,
    merit: Callable[[NDArray, NDArray], NDArray] = lambda b, se: np.abs(b / se),
) -> tuple[float, float]:
    halves = list(map(coef_and_stderr, np.split(with_ones(U), 2), np.split(y, 2)))
    j = 1 + np.argmax(merit(*halves[choose])[1:])  # The intercept does not compete.
    coef, stderr = halves[report]
    return coef[j], stderr[j]


def _penalties(rng: Generator) -> Iterator[tuple[NDArray, NDArray, float]]:
    yield X4, Y4, 2.0
    for n, d, lam in [(10, 3, 0.5), (25, 6, 10.0), (8, 15, 3.0)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), lam


@exercise(
    "ex-ridge-leave-one-out",
    _penalties,
    hint="With H = X (G + lam I)⁻¹ Xᵀ, the error on row i is (y - H y)[i] divided "
    "by 1 - H[i, i]. Return the mean of the squares.",
    slips={
        "That is the error on rows that the fit has seen. Leave each one out.": (
            lambda X, y, lam: ridge_loo(X, y, lam, power=0)
        ),
        "Divide the residual by 1 - h before you square it.": (
            lambda X, y, lam: ridge_loo(X, y, lam, power=1)
        ),
        "That is the sum of the squared errors. Return their mean.": (
            lambda X, y, lam: len(y) * ridge_loo(X, y, lam)
        ),
    },
)
def ridge_loo(X: NDArray, y: NDArray, lam: float, *, power: int = 2) -> float:
    H = X @ np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T)
    return np.mean((y - H @ y) ** 2 / (1 - np.diag(H)) ** power)
