import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from linreg_course.simulation import designs, verify


@pytest.mark.parametrize(
    "design",
    [
        designs.gaussian(3),
        designs.sphere(3),
        designs.cube(3),
        designs.laplace(3),
        designs.student(3, 12),
        designs.signs(3),
        designs.with_intercept(designs.cube(2)),
    ],
    ids=repr,
)
def test_named_designs_are_whitened(design):
    z = design.sample(np.random.default_rng(0), 200_000)
    np.testing.assert_allclose(z.T @ z / len(z), np.eye(3), atol=0.025)


@pytest.mark.parametrize(
    ("design", "law"),
    [
        (designs.gaussian(3), stats.norm()),
        (designs.sphere(3), stats.uniform(-(3**0.5), 12**0.5)),  # Archimedes
        (designs.cube(3), stats.uniform(-(3**0.5), 12**0.5)),
        (designs.laplace(3), stats.laplace(scale=0.5**0.5)),
        (designs.student(3, 5), stats.t(5, scale=0.6**0.5)),
    ],
)
def test_law_of_a_coordinate(design, law):
    z = design.sample(np.random.default_rng(0), 20_000)
    assert stats.kstest(z[:, 1], law.cdf).pvalue > verify.FALSE_ALARM


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 5), st.integers(0, 8), st.integers(-200, 200))
def test_leverages_are_the_diagonal_of_the_hat_matrix_in_any_units(d, spare, power):
    X = designs.gaussian(d).sample(np.random.default_rng(spare), (2, 3, d + spare))
    expected = np.diagonal(X @ np.linalg.pinv(X), axis1=-2, axis2=-1)
    units = np.logspace(-power, power, d)
    np.testing.assert_allclose(designs.leverages(X * units), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 0.1], [2, 0.2], [3, 0.3]], "singular"),
        ([[1, 2, 3]], "n ≥ d"),
        ([[1.0], [np.nan]], "NaN"),
    ],
)
def test_leverages_refuse(X, message):
    with pytest.raises(ValueError, match=message):
        designs.leverages(X)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (lambda n, rng: rng.normal(size=(n, 2)), r"sampler\(rng, n\)"),
        (lambda rng: rng.normal(size=2), r"sampler\(rng, n\)"),
        (designs.gaussian, r"gaussian\(3\)"),
        (np.ones((5, 2)), r"gaussian\(3\)"),
        (lambda rng, n: 1j * rng.normal(size=(n, 2)), "complex"),
        (lambda rng, n: rng.normal(size=(2, n)), "returned shape"),
        (lambda rng, n: np.full((n, 2), np.inf), "finite"),
        (lambda rng, n: np.random.default_rng(3).normal(size=(n, 2)), "same rows"),
    ],
)
def test_bad_samplers_are_refused(sampler, message):
    with pytest.raises((TypeError, ValueError), match=message):
        designs.custom(sampler)


def test_bad_parameters_are_refused():
    with pytest.raises(ValueError, match="d must be at least 1"):
        designs.sphere(0)
    with pytest.raises(TypeError, match="d must be an integer"):
        designs.cube(2.5)
    with pytest.raises(ValueError, match="no finite variance"):
        designs.student(3, 2)
