"""The digits of the solver, against exact fractions and NIST's certified values."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_course as lc
from benchmarks import nist
from benchmarks.exact import digits, exact_fit, hard_cases

x, y = np.arange(4.0), np.array([1.0, 3, 2, 5])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", list(hard_cases()))
def test_hard_cases(name, seed):
    X, response = hard_cases(seed, n=30)[name]
    coef, stderr = exact_fit(X, response)
    fit = lc.ols(X[:, 1:], response)
    assert digits(fit.coef, coef) >= 12.5
    assert digits(fit.stderr, stderr) >= 9


@pytest.mark.parametrize("name", list(hard_cases()))
def test_hard_cases_without_a_leading_column_of_ones(name):
    X, response = hard_cases(n=30)[name]
    X = X[:, ::-1]
    coef, _ = exact_fit(X, response)
    fit = lc.ols(X, response, intercept=False)
    assert digits(fit.coef, coef) >= 12.5
    assert digits(fit.predict(np.eye(len(coef))), coef) >= 12.5


@pytest.mark.parametrize("arrange", [np.tile, np.repeat])
def test_refinement_across_several_blocks(arrange):
    X, response = hard_cases(n=30)["cubic in calendar years"]
    copies = 1000  # repeating the rows changes no coefficient
    rows = arrange(np.arange(30), copies)
    fit = lc.ols(X[rows, 1:], response[rows])
    assert digits(fit.coef, exact_fit(X, response)[0]) >= 12.5
    assert fit.leverage.sum() == pytest.approx(4)


def test_each_replication_is_refined():
    X, response = hard_cases(n=30)["mixed units"]
    Y = [response, X @ [1, 1, 1, 1, 1e-9] + 1e-6 * response]
    for coef, row in zip(lc.ols_many(X[:, 1:], Y).coef, Y, strict=True):
        assert digits(coef, exact_fit(X, row)[0]) >= 12.5


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    seed=st.integers(0, 2**32),
    offset=st.sampled_from([0, 3, 1e3, 1e9]),
    spread=st.sampled_from([1, 1e-2, 1e-4]),
    noise=st.sampled_from([1e-3, 1, 1e3]),
)
def test_random_designs_keep_their_digits(seed, offset, spread, noise):
    rng = np.random.default_rng(seed)
    X = offset + rng.normal(size=(12, 1)) + spread * rng.normal(size=(12, 3))
    response = X @ rng.normal(size=3) + noise * rng.normal(size=12)
    fit = lc.ols(X, response)
    assert digits(fit.coef, exact_fit(fit.X, response)[0]) >= 12.5


@pytest.mark.skipif(not nist.FOLDER, reason=nist.ABSENT)
@pytest.mark.parametrize("name", nist.REGRESSIONS)
def test_nist(name):
    X, response, coef, stderr = nist.regression(name)
    best_coef, best_stderr = exact_fit(X, response)
    fit = lc.ols(X, response, intercept=False)
    assert digits(fit.coef, coef) >= min(13, digits(best_coef, coef) - 0.5)
    assert digits(fit.stderr, stderr) >= min(12, digits(best_stderr, stderr) - 1)


@pytest.mark.parametrize("offset", [1.7e9, -1.7e9, 1e15])
def test_a_large_offset_changes_nothing(offset):
    fit = lc.ols(x + offset, y)
    assert fit.coef[1] == pytest.approx(1.1, rel=1e-14)
    assert_allclose(fit.leverage, [0.7, 0.3, 0.3, 0.7], rtol=1e-13)
    assert_allclose(fit.predict(4 + offset), 5.5, rtol=1e-13)
    assert fit.f_test().statistic == pytest.approx(121 / 27)
    assert lc.ols(x, y + offset).tvalues[1] ** 2 == pytest.approx(121 / 27)


@pytest.mark.parametrize("x_unit", [1e-150, 1e150])
@pytest.mark.parametrize("y_unit", [1e-150, 1, 1e150])
@pytest.mark.parametrize("extra", [1e-50, 1, 1e50])
def test_extreme_units_change_nothing(x_unit, y_unit, extra):
    fit, plain = lc.ols(x * x_unit * extra, y * y_unit * extra), lc.ols(x, y)
    assert_allclose(fit.coef[1], 1.1 * y_unit / x_unit, rtol=1e-13)
    assert_allclose(fit.pvalues, plain.pvalues)
    assert_allclose(fit.r2, plain.r2)
    assert_allclose(fit.f_test().pvalue, plain.f_test().pvalue)
    assert_allclose(fit.dfbetas()[0], plain.dfbetas()[0])
    assert_allclose(
        fit.robust_stderr() / fit.stderr, plain.robust_stderr() / plain.stderr
    )


@pytest.mark.filterwarnings("error")
def test_a_value_at_the_end_of_the_floats_is_refused():
    huge = [0, 1, 2, -np.finfo(float).max]
    for data in (x, huge), (huge, y), (x * 1e-305, y):
        with pytest.raises(ValueError, match="too extreme to compute with"):
            lc.ols(*data)


def test_a_design_close_to_being_refused():
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(rows, 4)))[0] for rows in (20, 4))
    X, response = U * np.geomspace(1, 1e-10, 4) @ V, rng.normal(size=20)
    fit, (coef, _) = lc.ols(X, response, intercept=False), exact_fit(X, response)
    assert digits(fit.coef, coef) >= 11.5
    assert digits(fit.predict(np.eye(4)), coef) >= 11.5


@pytest.mark.parametrize("start", [1.7e9, -1.7e9])
def test_a_small_intercept_far_from_the_data(start):
    t = start + np.random.default_rng(0).uniform(0, 1e7, 20)
    fit = lc.ols(t, t / 3 + np.sin(t) / 1e4)
    assert digits(fit.coef, exact_fit(fit.X, fit.y)[0]) >= 12.5


def test_the_units_of_y_reach_every_result():
    small, large = (lc.ols(x, 7 * unit + unit * y) for unit in (1, 1e6))
    for ask in (
        lambda fit: fit.coef,
        lambda fit: fit.residuals,
        lambda fit: fit.sigma,
        lambda fit: fit.predict(9),
        lambda fit: fit.anova().sum_sq ** 0.5,
    ):
        assert_allclose(ask(large), 1e6 * ask(small))


@pytest.mark.parametrize("seed", range(10))
def test_a_very_badly_conditioned_design_is_refined_more_than_once(seed):
    # One step keeps fewer than 11 digits on some of these.
    rng = np.random.default_rng(seed)
    U, V = (np.linalg.qr(rng.normal(size=(rows, 4)))[0] for rows in (20, 4))
    X = U * np.geomspace(1, 1e-10, 4) @ V
    response = X @ rng.normal(size=4)
    coef = lc.ols(X, response, intercept=False).coef
    assert digits(coef, exact_fit(X, response)[0]) >= 11
