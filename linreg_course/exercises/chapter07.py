"""Exercises of chapter 7, intervals and t tests."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.lazy import stats
from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, inverse_form, noise_variance

Pair = tuple[float, float]


@numbers("ex-interval-by-hand")
def interval_by_hand() -> dict[str, Blank]:
    y, q = np.array([6.0, 9, 10, 11, 14]), 2.776
    n, s = len(y), y.std(ddof=1)
    stderr = s / np.sqrt(n)
    return {
        "stderr": Blank(
            "Standard error",
            stderr,
            hint="Find the sample variance s², and then s/√n.",
            slips={
                "That is s. Divide it by √n.": s,
                "s² divides by n − 1, not by n.": y.std() / np.sqrt(n),
            },
        ),
        "margin": Blank(
            "Margin for the true weight",
            q * stderr,
            hint="Multiply the standard error by a quantile of t(n − 1).",
            slips={
                "σ is estimated, so 1.96 is too small.": 1.96 * stderr,
                "Each tail gets 2.5%, so the order is 0.975.": 2.132 * stderr,
                "There are n − 1 degrees of freedom, not n.": 2.571 * stderr,
                "That is the whole width. The margin is half.": 2 * q * stderr,
            },
        ),
        "prediction": Blank(
            "Margin for a sixth weighing",
            q * s * np.sqrt(1 + 1 / n),
            hint="The error has variance σ² (1 + h₀), and here h₀ = 1/n.",
            slips={
                "Add the variance of the mean to that of the new noise.": q * s,
                "Variances add. Standard deviations do not.": q * (s + stderr),
            },
        ),
    }


@numbers("ex-test-by-hand")
def slope_test_by_hand() -> dict[str, Blank]:
    n, slope, suu, rss, critical = 12, 1.6, 40, 36, 1.812
    stderr = np.sqrt(rss / (n - 2) / suu)
    T = (slope - 1) / stderr
    return {
        "stderr": Blank(
            "Standard error",
            stderr,
            hint="The variance of the slope is estimated by s² over Sᵤᵤ.",
            slips={
                "That is the variance. Take its root.": stderr**2,
                "Divide RSS by n − 2, not by n.": np.sqrt(rss / n / suu),
            },
        ),
        "statistic": Blank(
            "Test statistic",
            T,
            hint="Divide the estimate, less the value claimed, by the standard error.",
            slips={"That tests a slope of 0. The claim is about 1.": slope / stderr},
        ),
        "critical": Blank(
            "Critical value",
            critical,
            hint="How many tails does H₁ point to?",
            slips={
                "H₁ is one-sided, so the whole 5% goes in one tail.": 2.228,
                "That leaves 10% in the upper tail.": 1.372,
            },
        ),
        "reject": Blank(
            "Reject H₀? (1 or 0)",
            int(critical < T),
            hint="Compare the statistic with the critical value, and answer 1 or 0.",
        ),
    }


@numbers("ex-read-coefficient-table")
def read_coefficient_table() -> dict[str, Blank]:
    flipper, flipper_stderr = 35.9411, 6.216
    bill, bill_t, bill_high = 59.4563, 4.546, 85.354
    n, d = 123, 3
    return {
        "t": Blank(
            "t of flipper",
            flipper / flipper_stderr,
            hint="The column t is coef over std err.",
        ),
        "stderr": Blank(
            "std err of bill",
            bill / bill_t,
            hint="The column t is coef over std err. Solve for std err.",
            slips={"That is the margin of error.": bill_high - bill},
        ),
        "low": Blank(
            "Lower end for bill",
            2 * bill - bill_high,
            hint="The interval is centred on the estimate.",
            slips={"The margin is about two standard errors.": bill - bill / bill_t},
        ),
        "df": Blank(
            "Degrees of freedom",
            n - d,
            hint="Count the birds and the lines of the table.",
            slips={
                "The intercept is a coefficient too.": n - d + 1,
                "Three coefficients were fitted, not one.": n - 1,
            },
        ),
        "statistic": Blank(
            "Statistic for flipper = 50",
            (flipper - 50) / flipper_stderr,
            hint="Divide the estimate, less the value claimed, by the standard error.",
            slips={"That tests the value 0.": flipper / flipper_stderr},
        ),
    }


def _contrasts(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    yield X4, Y4, np.array([0.0, 1]), 0.95
    for n, d, level in [(5, 1, 0.9), (8, 3, 0.99), (30, 5, 0.8)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=d), level


def _interval(
    X: NDArray,
    y: NDArray,
    c: NDArray,
    level: float,
    spread: Callable[[NDArray], NDArray] = lambda h: h,
    df: float | None = None,
) -> Pair:
    """Return the t interval of variance s² spread(cᵀG⁻¹c), on `df` if it is given."""
    n, d = X.shape
    stderr = np.sqrt(noise_variance(X, y) * spread(inverse_form(c, X.T @ X)))
    return stats.t.interval(level, df or n - d, c @ np.linalg.lstsq(X, y)[0], stderr)


@exercise(
    "ex-contrast-interval",
    _contrasts,
    hint="The centre is c @ coef, and the margin is stats.t.ppf((1 + level) / 2, "
    "n - d) times the square root of s² cᵀG⁻¹c, where s² = RSS / (n − d).",
    slips={
        "σ is estimated, so the quantile is Student's, not the normal one.": (
            lambda X, y, c, level: _interval(X, y, c, level, df=np.inf)
        ),
        "α is shared between two tails: the quantile has order (1 + level) / 2.": (
            lambda X, y, c, level: _interval(X, y, c, 2 * level - 1)
        ),
        "The quantile has n − d degrees of freedom here, not n − 1.": (
            lambda X, y, c, level: _interval(X, y, c, level, df=len(y) - 1)
        ),
        "s² divides RSS by n − d, not by n.": (
            lambda X, y, c, level: _interval(
                X, y, c, level, lambda h: h * (1 - len(c) / len(y))
            )
        ),
    },
)
def contrast_interval(X: NDArray, y: NDArray, c: NDArray, level: float) -> Pair:
    return _interval(X, y, c, level)


def _two_samples(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.array([1.0, 3]), np.array([4.0, 5, 9])
    yield np.array([4.0, 6, 8]), np.array([1.0, 3])  # T is negative
    for sizes in [(5, 5), (4, 12), (30, 9)]:
        yield rng.normal(0.5, 1, size=sizes[0]), rng.normal(0, 1, size=sizes[1])


def _one_tail_doubled(
    first: NDArray, second: NDArray, tail: Callable[[float, int], float]
) -> Pair:
    T = two_sample_test(first, second)[0]
    return T, 2 * tail(T, len(first) + len(second) - 2)


@exercise(
    "ex-two-samples",
    _two_samples,
    hint="Add the two groups' sums of squared deviations and divide by n₁ + n₂ − 2 "
    "to get s². The standard error is the square root of s² (1/n₁ + 1/n₂).",
    slips={
        "The sign is reversed: the numerator is the second mean minus the first.": (
            lambda first, second: two_sample_test(second, first)
        ),
        "That is Welch's test. Here the variance is common: pool the two groups.": (
            lambda first, second: stats.ttest_ind(second, first, equal_var=False)[:2]
        ),
        "T can be negative: take abs(T) before you look up the upper tail.": (
            lambda first, second: _one_tail_doubled(first, second, stats.t.sf)
        ),
        "T can be positive: the lower tail must be taken at -abs(T).": (
            lambda first, second: _one_tail_doubled(first, second, stats.t.cdf)
        ),
        "The p-value counts both tails: double it.": (
            lambda first, second: tuple(
                np.multiply(two_sample_test(first, second), [1, 0.5])
            )
        ),
    },
)
def two_sample_test(first: NDArray, second: NDArray) -> Pair:
    return stats.ttest_ind(second, first)[:2]


def _batches(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, int, float]]:
    for (X, y, c, level), k in zip(_contrasts(rng), [4, 1, 3, 10], strict=True):
        yield X, y, c + 1, k, level


@exercise(
    "ex-predict-average",
    _batches,
    hint="The error has variance σ² (1/k + h₀), where h₀ = x₀ᵀG⁻¹x₀.",
    slips={
        "That is the interval for the mean. The new noises add σ²/k.": (
            lambda X, y, x0, k, level: _interval(X, y, x0, level)
        ),
        "That is the interval for one response. Averaging k divides the 1 by k.": (
            lambda X, y, x0, k, level: average_interval(X, y, x0, 1, level)
        ),
        "The k responses share one error of estimation: do not divide h₀ by k.": (
            lambda X, y, x0, k, level: _interval(X, y, x0, level, lambda h: (1 + h) / k)
        ),
    },
)
def average_interval(X: NDArray, y: NDArray, x0: NDArray, k: int, level: float) -> Pair:
    return _interval(X, y, x0, level, lambda h: 1 / k + h)
