"""The shared formulas, against statsmodels, SciPy and their own invariances."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import linreg_course as lc

quick = settings(derandomize=True, deadline=None, max_examples=25)
x, y = [0, 1, 2, 3], [1, 3, 2, 5]


@st.composite
def fits(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    p, intercept = draw(st.integers(2, 4)), draw(st.booleans())
    n = p + draw(st.integers(4, 20))
    X = rng.normal(size=(n, p)) + draw(st.sampled_from([0, 20]))
    return lc.ols(X, X[:, 0] + 3 * rng.normal(size=n), intercept), rng


def predictors(fit):
    return fit.X[:, 1:] if fit.names[0] == "Intercept" else fit.X


@quick
@given(fits())
def test_agreement_with_statsmodels(case):
    fit, rng = case
    peer = sm.OLS(fit.y, fit.X).fit()
    A, b = rng.normal(size=(2, fit.d)), rng.normal(size=2)
    test, peer_test = fit.t_test(A[0], b[0], level=0.8), peer.t_test((A[:1], b[:1]))
    bands = peer.get_prediction(fit.X[:3])
    pairs = [
        (fit.coef, peer.params),
        (fit.cov, peer.cov_params()),
        (fit.pvalues, peer.pvalues),
        (fit.fitted, peer.fittedvalues),
        ((fit.rss, fit.r2, fit.adj_r2), (peer.ssr, peer.rsquared, peer.rsquared_adj)),
        (fit.conf_int(0.9), peer.conf_int(0.1)),
        (fit.conf_int(0.9, "bonferroni"), peer.conf_int(0.1 / fit.d)),
        (fit.f_test().pvalue, peer.f_pvalue),
        (fit.f_test(A, b).pvalue, peer.f_test((A, b)).pvalue),
        (test.pvalue, peer_test.pvalue),
        ((test.low, test.high), peer_test.conf_int(0.2)[0]),
        (fit.mean_interval(predictors(fit)[:3], 0.7), bands.conf_int(False, 0.3)),
        (fit.prediction_interval(predictors(fit)[:3], 0.7), bands.conf_int(True, 0.3)),
        *((fit.robust_stderr(f"HC{k}"), getattr(peer, f"HC{k}_se")) for k in range(4)),
    ]
    for ours, theirs in pairs:
        assert_allclose(ours, theirs, rtol=1e-7)


@quick
@given(fits())
def test_invariances(case):
    fit, rng = case
    assert fit.leverage.sum() == pytest.approx(fit.d)
    c = rng.normal(size=fit.d)
    assert_allclose(fit.f_test(c, 1).statistic, fit.t_test(c, 1).statistic ** 2)
    rescaled = lc.ols(fit.X * 10 ** rng.uniform(-9, 9, fit.d), 1e5 * fit.y, False)
    assert_allclose(rescaled.pvalues, fit.pvalues)
    assert_allclose(rescaled.f_test().pvalue, fit.f_test().pvalue)
    assert_allclose(rescaled.r2, fit.r2)


@quick
@given(fits())
def test_many_fits_equal_single_fits(case):
    fit, rng = case
    Y, c = rng.normal(size=(3, fit.n)), rng.normal(size=(2, fit.d))
    many = lc.ols_many(fit.X, Y, intercept=False)

    def results(f):
        return [
            *(f.coef, f.stderr, f.pvalues, f.fitted, f.rss, f.cov, f.r2, f.adj_r2),
            *(f.conf_int(), f.sigma2_interval(), f.robust_stderr(), f.predict(c)),
            *(f.t_test(c[0], 1).low, f.f_test().pvalue, f.f_test(c, [1, 2]).statistic),
            *(f.prediction_interval(c), f.ellipsoid(0.5).contains(np.zeros(f.d))),
        ]

    for i, row in enumerate(Y):
        for all_, one in zip(
            results(many), results(lc.ols(fit.X, row, False)), strict=True
        ):
            assert_allclose(all_[i], one)


@quick
@given(fits())
def test_the_ellipse_ends_where_the_test_rejects(case):
    fit, _ = case
    A = np.eye(fit.d)[[-1, 0]]
    which = [fit.names[-1], 0]
    ellipse, known = fit.ellipsoid(0.9, which=which), fit.ellipsoid(0.9, 2, which)
    for point in ellipse.boundary()[::40]:
        assert fit.f_test(A, point).pvalue == pytest.approx(0.1)
        step = point - ellipse.center
        assert ellipse.contains(ellipse.center + 0.999 * step) is True
        assert ellipse.contains(ellipse.center + 1.001 * step) is False
    step = known.boundary()[17] - known.center
    covariance = 4 * A @ np.linalg.inv(fit.X.T @ fit.X) @ A.T
    assert_allclose(step @ np.linalg.solve(covariance, step), stats.chi2.ppf(0.9, 2))


def test_scheffe_intervals_and_the_interval_for_the_variance():
    fit = lc.ols(x, y)
    half_width = np.sqrt(2 * stats.f.ppf(0.9, 2, 2)) * fit.stderr
    assert_allclose(fit.conf_int(0.9, "scheffe")[:, 1], 1.1 + half_width)
    assert_allclose(fit.sigma2_interval(0.9), 2.7 / stats.chi2.ppf([0.95, 0.05], 2))


def test_power_is_the_rate_of_rejection():
    X, theta = np.c_[np.arange(7), np.arange(7) % 2], np.array([1, 1.2, 2])
    noise = np.random.default_rng(0).normal(size=(100_000, 7))
    many = lc.ols_many(X, theta[0] + X @ theta[1:] + 2 * noise)
    for A, b in [(None, None), ([0, 1, 0], 0.3)]:
        rate = np.mean(many.f_test(A, b).pvalue < 0.1)
        assert many.power(theta, 2, A, b, alpha=0.1) == pytest.approx(rate, abs=0.008)
    assert lc.f_power(0, 3, 5, alpha=0.2) == 0.2


def test_r2_is_centred_exactly_when_a_constant_is_in_the_span():
    data = {"g": list("aabb"), "x": x, "y": y}
    with_ones, cells = lc.lm("y ~ g + x", data), lc.lm("y ~ 0 + g + x", data)
    assert cells.r2 == pytest.approx(with_ones.r2)
    assert cells.f_test().statistic == pytest.approx(with_ones.f_test().statistic)
    assert lc.ols(x, y, intercept=False).r2 == pytest.approx(22**2 / 14 / 39)


def test_a_joint_test_survives_a_large_offset():
    far = lc.ols(np.add(x, 2**30), y).f_test(np.eye(2), [2 - 2**30, 1])
    assert_allclose(
        far.statistic, lc.ols(x, y).f_test(np.eye(2), [2, 1]).statistic, 1e-5
    )


def test_a_tiny_p_value_keeps_its_digits():
    sample = np.r_[np.tile([1.0, -1.0], 15), 0] + 20 / np.sqrt(31)
    fit = lc.ols(np.empty((31, 0)), sample)
    assert_allclose(fit.pvalues, 6.749e-19, rtol=1e-4)


@pytest.mark.parametrize("response", [[0.1] * 4, [0.1 + 0.2, 0.3, 0.3, 0.3], [0] * 4])
def test_a_constant_response(response):
    fit = lc.ols(x, response)
    assert_allclose(fit.coef, [response[1], 0], atol=1e-15)
    with pytest.warns(UserWarning, match="constant, so R² is undefined") as caught:
        assert np.isnan(fit.r2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "test",
    [
        lambda fit: fit.pvalues,
        lambda fit: fit.f_test().pvalue,
        lambda fit: fit.t_test([0, 1]).pvalue,
        lambda fit: fit.anova().pvalue,
        lambda fit: fit.table().pvalue,
        lambda fit: fit.aic,
        lambda fit: fit.influence().rstudent,
    ],
)
def test_a_perfect_fit_has_no_tests(test):
    fit = lc.ols(x, 0.1 + 0.7 * np.array(x))
    assert (fit.r2, fit.sigma2) == (1, 0)
    with pytest.warns(UserWarning, match="fit is perfect"):
        assert np.isnan(test(fit)).all()


@pytest.mark.parametrize(
    "ask",
    [
        lambda fit: fit.pvalues,
        lambda fit: fit.adj_r2,
        lambda fit: fit.conf_int(),
        lambda fit: fit.f_test(),
        lambda fit: fit.anova(),
        lambda fit: fit.ellipsoid(),
        lambda fit: fit.robust_stderr(),
        lambda fit: fit.prediction_interval(1),
        lambda fit: fit.power([0, 1], 1),
        lambda fit: fit.influence(),
        lambda fit: fit.dfbetas(),
    ],
)
@pytest.mark.filterwarnings("error")
def test_as_many_rows_as_coefficients(ask):
    fit = lc.ols([0, 1], [1, 3])
    assert_allclose(fit.coef, [1, 2])
    with pytest.raises(ValueError, match="no residual degrees of freedom"):
        ask(fit)


@pytest.mark.filterwarnings("error")
def test_power_at_the_extremes():
    assert_allclose(lc.f_power([1e-300, 1e20, 1e300], 2, 27), [0.05, 1, 1])
    # With one degree of freedom below, F(2, 1) exceeds x with probability
    # 1 / √(1 + 2x), and the test rejects when |N(0, 1)| < about α√λ.
    shifts = np.array([9e8, 2e9, 1e10])
    expected = 2 * stats.norm.cdf(1e-5 * np.sqrt(shifts)) - 1
    assert_allclose(lc.f_power(shifts, 2, 1, 1e-5), expected, rtol=1e-5)
    # A level that 1 − α cannot hold. With no effect to speak of, the power is α.
    assert_allclose(lc.f_power(1e-12, 2, 1000, 1e-17), 1e-17, rtol=1e-6)


def test_the_ellipse_is_closed_and_prints_its_extent():
    ellipse = lc.ols(x, y).ellipsoid(0.5)
    curve, (_, _, *rows) = ellipse.boundary(), repr(ellipse).splitlines()
    assert_allclose(curve[0], curve[-1])
    printed = np.array([row.split()[2:] for row in rows], dtype=float)
    assert_allclose(printed.T, [curve.min(axis=0), curve.max(axis=0)], atol=2e-3)


@pytest.mark.parametrize("constant", [-3, 1e-9, 1e9])
def test_the_overall_test_finds_a_constant_among_the_columns(constant):
    z = [1, 0, 0, 1]
    halves = np.column_stack([x, np.multiply(z, constant), np.subtract(z, 1) / 7])
    fit, plain = lc.ols(halves, y, intercept=False), lc.ols(np.c_[x, z], y)
    assert fit.f_test().statistic == pytest.approx(plain.f_test().statistic)
