"""Exercises of chapter 8, the F test."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.lazy import stats
from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import X4, Y4, inverse_form, residual_ss


@numbers("ex-f-by-hand")
def f_by_hand() -> dict[str, Blank]:
    n, d, k, rss, rss0, tss = 25, 5, 2, 80, 116, 200
    s2, small_s2 = rss / (n - d), rss0 / (n - d + k)
    return {
        "df_num": Blank(
            "Degrees of freedom above",
            k,
            hint="Count the restrictions.",
            slips={"Count the columns dropped, not those kept.": d - k},
        ),
        "df_den": Blank(
            "Degrees of freedom below",
            n - d,
            hint="They are those of s² in the large model.",
            slips={
                "The intercept is a coefficient too.": n - d + 1,
                "Use the large model, not the small one.": n - d + k,
            },
        ),
        "statistic": Blank(
            "F for the two features",
            (rss0 - rss) / k / s2,
            hint="Divide the rise in RSS per restriction by s².",
            slips={
                "Divide the rise by the number of restrictions.": (rss0 - rss) / s2,
                "Take s² from the large model.": (rss0 - rss) / k / small_s2,
            },
        ),
        "overall": Blank(
            "Overall F",
            (tss - rss) / (d - 1) / s2,
            hint="With no features at all, the RSS is the TSS.",
            slips={"The intercept stays, so k is 4.": (tss - rss) / d / s2},
        ),
    }


@numbers("ex-bonferroni-by-hand")
def bonferroni_by_hand() -> dict[str, Blank]:
    pvalues, alpha = np.array([0.004, 0.012, 0.03, 0.04, 0.2]), 0.05
    k = len(pvalues)
    return {
        "rejected": Blank(
            "Hypotheses rejected",
            int(np.sum(pvalues < alpha / k)),
            hint="Compare each p-value with α/k.",
            slips={"That is without the correction.": int(np.sum(pvalues < alpha))},
        ),
        "adjusted": Blank(
            "Adjusted p-value",
            k * pvalues[1],
            hint="It is the least family-wise level at which this test rejects.",
            slips={
                "The level is divided by k. A p-value is multiplied.": pvalues[1] / k
            },
        ),
        "uncorrected": Blank(
            "Family-wise error rate, uncorrected",
            1 - (1 - alpha) ** k,
            hint="Find first the chance that none of the five rejects.",
            slips={
                "That is the union bound. Use independence.": k * alpha,
                "That is the chance of no false alarm.": (1 - alpha) ** k,
            },
        ),
    }


@numbers("ex-read-nested-anova")
def read_nested_anova() -> dict[str, Blank]:
    df0, k, rss0, rss = 30, 3, 278.32, 174.10
    rise, df = rss0 - rss, df0 - k
    return {
        "res_df": Blank(
            "Res.Df of model 2",
            df,
            hint="Each new coefficient costs one residual degree of freedom.",
            slips={"The larger model has fewer, not more.": df0 + k},
        ),
        "df": Blank(
            "Df",
            k,
            hint="Count the coefficients that model 1 sets to zero.",
            slips={"wt is in both models.": k + 1},
        ),
        "sum_sq": Blank("Sum of Sq", rise, hint="It is the fall in RSS."),
        "statistic": Blank(
            "F",
            rise / k / (rss / df),
            hint="Divide Sum of Sq per Df by RSS per Res.Df, all on the second line.",
            slips={
                "Divide Sum of Sq by Df first.": rise / (rss / df),
                "Take s² from the large model.": rise / k / (rss0 / df0),
            },
        ),
    }


def _nested_designs(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield X4[:, :1], X4, Y4
    for n, d, k in [(8, 4, 2), (15, 5, 1), (30, 7, 4)]:
        X = rng.normal(size=(n, d))
        yield X @ rng.normal(size=(d, d - k)), X, rng.normal(size=n)


@exercise(
    "ex-nested-f",
    _nested_designs,
    hint="F is ((RSS0 - RSS) / k) / (RSS / (n - d)), where X has d columns and X0 "
    "has d - k. Return F and the upper tail of F(k, n - d).",
    slips={
        "Estimate the variance from the large model, not the small one.": (
            lambda X0, X, y: nested_f(X0, X, y, slip="small")
        ),
        "The degrees of freedom are swapped: k comes first, then n - d.": (
            lambda X0, X, y: nested_f(X0, X, y, slip="swapped")
        ),
        "The p-value is the upper tail: use sf, not cdf.": (
            lambda X0, X, y: nested_f(X0, X, y, slip="tail")
        ),
    },
)
def nested_f(
    X0: NDArray, X: NDArray, y: NDArray, *, slip: str = ""
) -> tuple[float, float]:
    (n, d), k = X.shape, X.shape[1] - X0.shape[1]
    rss0, rss = residual_ss(X0, y), residual_ss(X, y)
    s2 = rss0 / (n - d + k) if slip == "small" else rss / (n - d)
    F = (rss0 - rss) / k / s2
    null = stats.f(n - d, k) if slip == "swapped" else stats.f(k, n - d)
    return F, null.cdf(F) if slip == "tail" else null.sf(F)


def _plans(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray, float]]:
    # With under four residual degrees of freedom, SciPy 1.13's noncentral F warns.
    line = np.vander([-1.0, -1, 0, 0, 1, 1], 2, increasing=True)
    yield line, np.array([[0.0, 1]]), np.array([5.0, 1]), 2.0
    yield line, np.array([[0.0, 1]]), np.array([0.0, 20]), 0.5
    for n, d, k in [(7, 3, 2), (8, 4, 3)]:
        yield rng.normal(size=(n, d)), np.eye(d)[-k:], np.ones(d), 3.0


@exercise(
    "ex-replicates-needed",
    _plans,
    hint="With m copies, the noncentrality is m times that of X, and there are "
    "m * n - d residual degrees of freedom. Count up from m = 1.",
    slips={
        "The noncentrality is divided by the variance: square sigma.": (
            lambda X, A, theta, sigma: replicates_needed(X, A, theta, sigma**0.5)
        ),
        "The residual degrees of freedom grow too: they are m * n - d.": (
            lambda X, A, theta, sigma: replicates_needed(
                X, A, theta, sigma, df_grows=False
            )
        ),
    },
)
def replicates_needed(
    X: NDArray, A: NDArray, theta: NDArray, sigma: float, *, df_grows: bool = True
) -> int:
    (n, d), miss = X.shape, A @ theta
    M = A @ np.linalg.solve(X.T @ X, A.T)
    noncentrality = miss @ np.linalg.solve(M, miss) / sigma**2
    m = 1
    while True:
        df = m * n - d if df_grows else n - d
        critical = stats.f.isf(0.05, len(A), df)
        if stats.ncf.sf(critical, len(A), df, m * noncentrality) >= 0.8:
            return m
        m += 1


def _new_rows(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield X4, Y4, np.array([[1.0, 1.5], [1, 4]])
    for n, d, m in [(7, 3, 4), (25, 5, 6)]:
        yield rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=(m, d))


def _band(X: NDArray, y: NDArray, new: NDArray, k: int) -> NDArray:
    """Return Scheffé's half-widths for k dimensions. One gives the t interval."""
    df = len(y) - X.shape[1]
    variances = inverse_form(new, X.T @ X) * residual_ss(X, y) / df
    return np.sqrt(k * stats.f.ppf(0.95, k, df) * variances)


@exercise(
    "ex-whole-band",
    _new_rows,
    hint="Multiply the standard error of each fitted mean, s * sqrt(x0' G⁻¹ x0), by "
    "the square root of d * F(d, n - d; 0.95).",
    slips={
        "A t quantile covers one point at a time. Use Scheffé's multiplier.": (
            lambda X, y, new: _band(X, y, new, 1)
        ),
        "The band is for the whole of x0, intercept included: k is d, not d - 1.": (
            lambda X, y, new: _band(X, y, new, X.shape[1] - 1)
        ),
        "Multiply the F quantile by d before you take the square root.": (
            lambda X, y, new: band_half_width(X, y, new) / np.sqrt(X.shape[1])
        ),
    },
)
def band_half_width(X: NDArray, y: NDArray, new: NDArray) -> NDArray:
    return _band(X, y, new, X.shape[1])
