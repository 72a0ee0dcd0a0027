"""Exercises of chapter 2, the normal equations."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import residual_ss, with_ones


@numbers("ex-normal-equations-by-hand")
def normal_equations_by_hand() -> dict[str, Blank]:
    u, y = np.array([-1.0, 0, 1, 2]), np.array([0.0, 1, 1, 4])
    X = with_ones(u)
    coef = np.linalg.solve(X.T @ X, X.T @ y)
    rss = residual_ss(X, y)
    derivative = 2 * u @ (1 + u - y)
    together = "G is not diagonal, so solve the two equations together."
    return {
        "intercept": Blank(
            "Intercept",
            coef[0],
            hint="The first equation is nb + wΣu = ΣY.",
            slips={together: y.mean()},
        ),
        "slope": Blank(
            "Slope",
            coef[1],
            hint="The second equation is bΣu + wΣu² = ΣuY.",
            slips={together: u @ y / (u @ u)},
        ),
        "rss": Blank(
            "RSS",
            rss,
            hint="Find the four residuals, and check that they add up to zero.",
            slips={
                "The RSS is a sum, not an average.": rss / 4,
                "That is the length of the residual. Square it.": np.sqrt(rss),
            },
        ),
        "derivative": Blank(
            "Derivative in the slope",
            derivative,
            hint="It is the second entry of 2(Gϑ − Xᵀy).",
            slips={"Differentiating a square gives a factor 2.": derivative / 2},
        ),
    }


@numbers("ex-lost-residuals")
def lost_residuals() -> dict[str, Blank]:
    columns = np.array([[1.0, 1, 1, 1, 1], [0, 1, 2, 3, 5]])
    known, total = np.array([1.0, -2, 2]), 100
    lost = np.linalg.solve(columns[:, 3:], -columns[:, :3] @ known)
    rss = known @ known + lost @ lost
    hint = "Σe = 0 and Σue = 0 are two equations in the two unknowns."
    return {
        "fourth": Blank("Residual at u = 3", lost[0], hint=hint),
        "fifth": Blank("Residual at u = 5", lost[1], hint=hint),
        "fitted": Blank(
            "‖ŷ‖²",
            total - rss,
            hint="The fitted values and the residual are at right angles.",
            slips={
                "The response is the hypotenuse, so subtract the RSS.": total + rss,
                "Squared lengths add up, not lengths.": (total**0.5 - rss**0.5) ** 2,
            },
        ),
    }


@numbers("ex-read-r-redundant")
def read_r_redundant() -> dict[str, Blank]:
    b, w = 5.4861933, -0.2902082
    columns = np.array([[1, u, 32 + 1.8 * u] for u in range(3)])
    return {
        "intercept": Blank(
            "(Intercept)",
            b - 32 * w / 1.8,
            hint="The two lines agree at 0 °C, which is 32 °F.",
            slips={
                "The intercept is now the height at 0 °F, not at 0 °C.": b,
                "Go down 32 degrees with the new slope, not the old.": b - 32 * w,
            },
        ),
        "slope": Blank(
            "Coefficient of Fahr",
            w / 1.8,
            hint="Both fits have the same fitted values.",
            slips={"A degree Fahrenheit is the smaller step, so divide.": w * 1.8},
        ),
        "rank": Blank(
            "Rank",
            int(np.linalg.matrix_rank(columns)),
            hint="Count the independent columns.",
            slips={
                "One column is a combination of the other two.": 3,
                "The column of ones counts too.": 1,
            },
        ),
    }


def _penalised(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    X = np.array([[1.0, 0], [1, 1], [1, 2]])
    yield X, np.array([1.0, 4, 0]), np.array([1.0, 2]), 3.0
    for n, d, lam in [(5, 1, 0.5), (3, 4, 2.0), (30, 5, 10.0)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=d), lam


@exercise(
    "ex-penalised-gradient",
    _penalised,
    hint="Add two gradients: that of the loss, 2 Xᵀ(Xϑ − y), and λ times that of ‖ϑ‖².",
    slips={
        "That is half the gradient: differentiating a square gives a factor 2.": (
            lambda X, y, t, lam: X.T @ (X @ t - y) + lam * t
        ),
        "The gradient of the loss holds Xϑ − y, not the residual y − Xϑ.": (
            lambda X, y, t, lam: 2 * X.T @ (y - X @ t) + 2 * lam * t
        ),
        "The gradient of ‖ϑ‖² is 2ϑ, so the penalty needs a factor 2 as well.": (
            lambda X, y, t, lam: 2 * X.T @ (X @ t - y) + lam * t
        ),
    },
)
def penalised_gradient(X: NDArray, y: NDArray, t: NDArray, lam: float) -> NDArray:
    return 2 * X.T @ (X @ t - y) + 2 * lam * t


def _counted_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield np.ones((2, 1)), np.array([1.0, 5]), np.array([3, 1])
    for n, d in [(5, 2), (12, 3), (40, 6)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.integers(1, 9, size=n)


def _fit_scaled_rows(X: NDArray, y: NDArray, factors: NDArray) -> NDArray:
    return np.linalg.lstsq(X * factors[:, None], y * factors)[0]


@exercise(
    "ex-fit-with-counts",
    _counted_rows,
    hint="With the counts on the diagonal of C, solve XᵀCXϑ = XᵀCy.",
    slips={
        "The counts were ignored: a row that stands for five must count five times.": (
            lambda X, y, counts: np.linalg.lstsq(X, y)[0]
        ),
        "Multiplying a row by its count squares its weight. Use the square root.": (
            _fit_scaled_rows
        ),
    },
)
def fit_with_counts(X: NDArray, y: NDArray, counts: NDArray) -> NDArray:
    return _fit_scaled_rows(X, y, np.sqrt(counts))


def _any_rank(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.array([[1.0, 2], [1, 2], [0, 0]]), np.array([1.0, 3, 5])
    yield rng.normal(size=(6, 3)), rng.normal(size=6)
    a, b, c = rng.integers(-4, 5, size=(3, 8)).astype(float)
    yield np.column_stack([a, b, a - b, c]), rng.normal(size=8)
    yield np.column_stack([np.zeros(8), a, c]), rng.normal(size=8)


def _with_every_column_of_q(X: NDArray, y: NDArray) -> NDArray:
    Q = np.linalg.qr(X).Q
    return Q @ (Q.T @ y)


@exercise(
    "ex-any-rank-projection",
    _any_rank,
    hint="Build Q, with one orthonormal column for each dimension of V, and return "
    "Q @ (Q.T @ y). If the columns of X are dependent, XᵀX has no inverse.",
    slips={
        "That is the residual. The projection is y minus it.": (
            lambda X, y: y - project(X, y)
        ),
        "np.linalg.qr returns d columns whatever the rank, so they span too much.": (
            _with_every_column_of_q
        ),
    },
)
def project(X: NDArray, y: NDArray) -> NDArray:
    return X @ np.linalg.lstsq(X, y, rcond=1e-10)[0]
