"""Weights and clusters, against closed forms, fractions and refits."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_course as lc
from benchmarks.exact import digits, exact_fit, hard_cases

rng = np.random.default_rng(0)
DATA = pd.DataFrame(rng.uniform(1, 3, (24, 4)), columns=["x", "z", "w", "y"])
DATA["g"], DATA["school"] = list("abc") * 8, rng.permutation(np.arange(24) % 5)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([1e-40, 1, 1e40]), st.booleans())
def test_a_weighted_fit_is_the_plain_fit_of_the_rescaled_rows(seed, unit, intercept):
    rng = np.random.default_rng(seed)
    X, y = rng.normal([0, 50], 1, (12, 2)), rng.normal(50, 1, 12)
    root = np.sqrt(unit * rng.exponential(size=12))
    fit = lc.ols(X, y, intercept, weights=root**2)
    plain = lc.ols(root[:, None] * fit.X, root * y, intercept=False)
    A = rng.normal(size=(1, fit.d))
    for ask in (
        lambda f: f.cov,
        lambda f: f.contrasts(A),
        lambda f: f.f_test(A, 1).statistic,
        lambda f: f.restricted(A, 1).coef,
        lambda f: f.restricted(A, 1).rss,
        lambda f: f.sigma2_interval(),
        lambda f: f.ellipsoid(which=[0, 1]).boundary(),
        lambda f: f.influence(),
    ):
        assert_allclose(ask(fit), ask(plain), rtol=1e-7)
    assert_allclose(root * fit.loo_residuals, plain.loo_residuals)
    assert_allclose(root * fit.restricted(A).residuals, plain.restricted(A).residuals)
    many = lc.ols_many(X, [y, 2 * y], intercept, weights=root**2)
    assert_allclose(many.loglik, fit.loglik - 12 * np.log([1, 2]))


@pytest.mark.parametrize("name", list(hard_cases()))
def test_whole_weights_repeat_rows_to_thirteen_digits(name):
    X, y = hard_cases(n=20)[name]
    w = np.arange(20) % 3 + 1
    coef, _ = exact_fit(np.repeat(X, w, axis=0), np.repeat(y, w))
    assert digits(lc.ols(X[:, 1:], y, weights=w).coef, coef) >= 13


def test_weights_follow_their_rows_across_blocks():
    x, y, w = np.random.default_rng(0).uniform(1, 9, (3, 60_000))
    fit, peer = lc.ols(x, y, weights=w), sm.WLS(y, sm.add_constant(x), w).fit()
    assert_allclose([fit.coef, fit.stderr], [peer.params, peer.bse])
    u = x - np.average(x, weights=w)
    assert_allclose(fit.leverage, w / w.sum() + w * u**2 / (w @ u**2))


def test_comparing_weighted_fits():
    small, large = (lc.lm(f, DATA, weights="w") for f in ("y ~ x", "y ~ x + g"))
    expected = (small.rss - large.rss) / 2 / large.sigma2
    assert lc.compare(small, large).statistic == pytest.approx(expected)
    assert large.f_test("g").statistic == pytest.approx(expected)
    assert "Weighted least squares" in repr(large)
    for other in None, "z", 2 * DATA.w:
        with pytest.raises(ValueError, match="different weights"):
            lc.compare(lc.lm("y ~ x", DATA, weights=other), large)


def test_a_weighted_prediction_needs_the_new_weight():
    fit = lc.lm("y ~ x", DATA, weights="w")
    with pytest.raises(ValueError, match="weights="):
        fit.prediction_interval(DATA)
    by_name = fit.prediction_interval(DATA, weights="w")
    assert_allclose(by_name, fit.prediction_interval(DATA, weights=DATA.w))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"robust": "HC2"}, {"cov_type": "HC2"}),
        (
            {"clusters": DATA.school},
            {"cov_type": "cluster", "cov_kwds": {"groups": DATA.school}},
        ),
    ],
)
def test_a_robust_table_agrees_with_statsmodels(ours, theirs):
    fit = lc.lm("y ~ x + g", DATA)
    peer = sm.OLS(fit.y, fit.X).fit(use_t=True, **theirs)
    columns = [peer.params, peer.bse, peer.tvalues, peer.pvalues, *peer.conf_int().T]
    assert_allclose(fit.table(**ours).T, columns)


def test_clustered_hc3_is_the_jackknife():
    fit = lc.lm("y ~ x + z", DATA, weights="w")
    moves = [
        lc.lm("y ~ x + z", DATA[DATA.school != k], weights="w").coef - fit.coef
        for k in range(5)
    ]
    assert_allclose(
        fit.robust_stderr("HC3", DATA.school), np.linalg.norm(moves, axis=0)
    )
    assert_allclose(fit.robust_stderr(), fit.robust_stderr("HC3", np.arange(24)))


def test_clustered_errors_of_many_responses():
    many = lc.ols_many(DATA.x, [DATA.y, DATA.z]).robust_stderr(clusters=DATA.school)
    for found, y in zip(many, (DATA.y, DATA.z), strict=True):
        assert_allclose(found, lc.ols(DATA.x, y).robust_stderr("HC1", DATA.school))


def test_a_coefficient_for_each_cluster_has_no_clustered_error():
    with pytest.warns(UserWarning, match="cancel within every cluster"):
        assert lc.lm("y ~ g", DATA).table(clusters=DATA.g).pvalue.isna().all()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda fit: fit.table(clusters=[1] * 24), "single cluster"),
        (lambda fit: fit.table(robust="HC9"), "robust must be"),
        (lambda fit: fit.robust_stderr(""), "kind must be"),
        (lambda fit: fit.robust_stderr("HC2", DATA.g), "coefficient to itself"),
    ],
)
def test_robust_errors_that_cannot_be_given(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(lc.lm("y ~ x + g", DATA))


@pytest.mark.parametrize("unit", [1e-250, 1.0, 1e250])
@pytest.mark.parametrize("size", [1e-320, 1e-200, 1e-54, 1e54, 1e200, 1e300])
def test_extreme_weights_give_the_same_errors_or_are_refused(unit, size):
    x, y, w = np.array([[0, 1, 2, 3], [1, 3, 2, 5], [1.0, 2, 4, 3]])
    if max(abs(np.log10([size, size**0.5]) + [0, np.log10(unit)])) > 270:
        with pytest.raises(ValueError, match="weights reach.*Divide them"):
            lc.ols(unit * x, y, weights=size * w)
    else:
        stderr = lc.ols(unit * x, y, weights=size * w).stderr * [1, unit]
        assert stderr == pytest.approx(lc.ols(x, y, weights=w).stderr)
