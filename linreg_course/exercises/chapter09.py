"""Exercises of chapter 9, analysis of variance."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from linreg_course.exercises.registry import Blank, exercise, numbers
from linreg_course.exercises.shared import residual_ss, with_ones


@numbers("ex-anova-by-hand")
def anova_by_hand() -> dict[str, Blank]:
    groups = [np.array([1.0, 3]), np.array([5.0, 7]), np.array([6.0, 8, 8, 10])]
    sizes = np.array([len(group) for group in groups])
    means = np.array([group.mean() for group in groups])
    gaps = means - np.concatenate(groups).mean()
    between, within = sizes @ gaps**2, sum(len(g) * g.var() for g in groups)
    return {
        "between": Blank(
            "Sum of squares between",
            between,
            hint="Square each group's distance from the grand mean, once per member.",
            slips={
                "Weight each square by the size of its group.": gaps @ gaps,
                "The grand mean is that of all eight values.": (
                    sizes @ (means - means.mean()) ** 2
                ),
            },
        ),
        "within": Blank(
            "Sum of squares within",
            within,
            hint="Square each value's distance from the mean of its own group.",
            slips={"That is the total sum of squares.": between + within},
        ),
        "statistic": Blank(
            "F",
            _ratio(sizes, gaps, within),
            hint="The degrees of freedom are k − 1 and n − k.",
            slips={
                "Divide each sum by its degrees of freedom.": between / within,
                "Three groups give two degrees of freedom.": between / 3 / (within / 5),
                "Within the groups there are n − k, not n − 1.": (
                    between / 2 / (within / 7)
                ),
            },
        ),
    }


@numbers("ex-tukey-by-hand")
def tukey_by_hand() -> dict[str, Blank]:
    means, size, s2, q, t = np.array([10, 12.5, 13.5, 17]), 6, 6.0, 3.958, 2.086
    stderr = np.sqrt(2 * s2 / size)
    margin = q / np.sqrt(2) * stderr
    differences = means[:, None] - means
    return {
        "stderr": Blank(
            "Standard error of a difference",
            stderr,
            hint="It is s times the root of 1/6 + 1/6.",
            slips={
                "That is for one mean. A difference has two.": np.sqrt(s2 / size),
                "The mean square is s². Take its root.": np.sqrt(s2) * stderr,
            },
        ),
        "margin": Blank(
            "Tukey's margin",
            margin,
            hint="Multiply the standard error by q/√2.",
            slips={
                "The multiplier is q/√2, not q.": q * stderr,
                "A t quantile covers one pair, not all six.": t * stderr,
            },
        ),
        "pairs": Blank(
            "Pairs that differ",
            int(np.sum(differences > margin)),
            hint="Count the differences that exceed the margin.",
            slips={
                "That is what plain t tests say.": int(np.sum(differences > t * stderr))
            },
        ),
    }


@numbers("ex-read-aov")
def read_aov() -> dict[str, Blank]:
    n, k, between, within = 71, 6, 231129, 195556
    s2 = within / (n - k)
    return {
        "df_feed": Blank(
            "Df of feed",
            k - 1,
            hint="How many restrictions make six means equal?",
            slips={"One mean is left free under H₀.": k},
        ),
        "df_resid": Blank(
            "Df of Residuals",
            n - k,
            hint="Count the chicks and the means that were fitted.",
            slips={"That is the total of the two lines.": n - 1},
        ),
        "mean_sq": Blank(
            "Mean Sq of Residuals",
            s2,
            hint="Divide Sum Sq by Df.",
            slips={"Divide by n − k, not by n.": within / n},
        ),
        "statistic": Blank(
            "F value",
            between / (k - 1) / s2,
            hint="Divide the first Mean Sq by the second.",
            slips={"Use the mean squares, not the sums.": between / within},
        ),
        "r2": Blank(
            "R²",
            between / (between + within),
            hint="The two sums of squares add up to the TSS.",
            slips={"That is the share left unexplained.": within / (between + within)},
        ),
    }


def _summaries(rng: Generator) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
    yield np.array([2, 3, 5]), np.array([1.0, 6, 2]), np.array([1.0, 2, 1])
    for k in (2, 4, 7):
        yield rng.integers(2, 20, size=k), rng.normal(size=k), rng.uniform(1, 3, size=k)


def _ratio(sizes: NDArray, gaps: NDArray, within: float) -> float:
    n, k = sizes.sum(), len(sizes)
    return (sizes @ gaps**2 / (k - 1)) / (within / (n - k))


@exercise(
    "ex-anova-from-summaries",
    _summaries,
    hint="Between: sizes times squared gaps from the grand mean, over k - 1. Within: "
    "(sizes - 1) times the variances, over n - k.",
    slips={
        "The grand mean weights each group's mean by its size.": (
            lambda sizes, means, sd: _ratio(
                sizes, means - means.mean(), (sizes - 1) @ sd**2
            )
        ),
        "A group's sum of squares is its variance times its size minus one.": (
            lambda sizes, means, sd: _ratio(
                sizes, means - np.average(means, weights=sizes), sizes @ sd**2
            )
        ),
        "These are standard deviations: square them.": (
            lambda sizes, means, sd: f_from_summaries(sizes, means, np.sqrt(sd))
        ),
    },
)
def f_from_summaries(sizes: NDArray, means: NDArray, deviations: NDArray) -> float:
    gaps = means - np.average(means, weights=sizes)
    return _ratio(sizes, gaps, (sizes - 1) @ deviations**2)


def _balanced(rng: Generator) -> Iterator[tuple[NDArray]]:
    yield (np.array([[[1.0, 3], [3, 5]], [[2, 4], [8, 10]]]),)
    for shape in [(2, 3, 4), (4, 3, 2), (3, 5, 2)]:
        yield (rng.normal(10, 2, size=shape),)


@exercise(
    "ex-interaction-ss",
    _balanced,
    hint="From each cell's mean, subtract the mean of its row and of its column, and "
    "add the grand mean. Sum the squares and multiply by r.",
    slips={
        "Each cell holds r observations, so its square counts r times.": (
            lambda Y: interaction_ss(Y) / Y.shape[2]
        ),
        "That is all the variation between cells. Remove the two factors' share.": (
            lambda Y: Y.size * Y.mean(axis=2).var()
        ),
        "You subtracted the grand mean twice, with rows and columns: add it back.": (
            lambda Y: interaction_ss(Y) + Y.size * Y.mean() ** 2
        ),
    },
)
def interaction_ss(Y: NDArray) -> float:
    cells = Y.mean(axis=2)
    additive = cells.mean(axis=1, keepdims=True) + cells.mean(axis=0) - cells.mean()
    return Y.shape[2] * np.sum((cells - additive) ** 2)


def _repeated_values(rng: Generator) -> Iterator[tuple[NDArray, NDArray]]:
    yield np.array([0.0, 0, 1, 1, 2, 2]), np.array([0.0, 2, 4, 6, 2, 4])
    for k in (4, 7):
        # A list, since np.repeat refuses 64-bit counts on a 32-bit platform.
        counts = rng.integers(2, 6, size=k).tolist()
        u = rng.permutation(np.repeat(np.arange(k) / 2, counts))
        yield u, u**2 + rng.normal(size=len(u))


@exercise(
    "ex-lack-of-fit",
    _repeated_values,
    hint="RSS0 is that of the line and RSS is the sum of squares within the k groups "
    "of equal u. The degrees of freedom are k - 2 and n - k.",
    slips={
        "A line has two coefficients, so there are k - 2 restrictions.": (
            lambda u, y: lack_of_fit(u, y, slip="count")
        ),
        "Estimate the variance within the groups, not around the line.": (
            lambda u, y: lack_of_fit(u, y, slip="variance")
        ),
    },
)
def lack_of_fit(u: NDArray, y: NDArray, *, slip: str = "") -> float:
    groups = u[:, None] == np.unique(u)
    n, k = groups.shape
    line, within = residual_ss(with_ones(u), y), residual_ss(groups, y)
    restrictions = k - 1 if slip == "count" else k - 2
    s2 = line / (n - 2) if slip == "variance" else within / (n - k)
    return (line - within) / restrictions / s2
