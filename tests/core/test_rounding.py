"""Mere rounding comes out as zero, and nothing else does, in any units."""

import numpy as np
import pytest

import linreg_course as lc

x, noise = np.array([0.1, 0.2, 0.3, 0.4, 0.5]), np.array([0.1, -0.4, 0.6, -0.4, 0.1])
in_any_units = pytest.mark.parametrize("unit", [1e-30, 1, 1e30])


@in_any_units
@pytest.mark.parametrize("y_unit", [1e-30, 1, 1e30])
def test_a_slope_is_zero_only_if_it_is_rounding(unit, y_unit):
    flat, tilted = (lc.ols(unit * x, y_unit * (noise + b * x)) for b in (0, 1e-6))
    assert flat.table().coef["x"] == flat.t_test([0, 1]).estimate == 0
    slope = pytest.approx(1e-6 * y_unit / unit, rel=1e-6, abs=0)
    assert tilted.table().coef["x"] == slope
    assert tilted.t_test([0, 1]).estimate == slope


@in_any_units
def test_equal_adjusted_means_differ_by_zero(unit):
    data = {"g": list("aaabbb"), "y": [0.1, 0.2, 0.6, 0.3, 0.4, 0.2]}
    fit = lc.lm("y ~ g", data, weights=np.full(6, unit**2))
    assert fit.tukey("g").difference[0] == 0


@pytest.mark.parametrize("sign", [1, -1])
def test_a_coefficient_restricted_to_zero_is_zero(sign):
    X, y = np.split(np.random.default_rng(0).normal(size=(20, 7)), [6], axis=1)
    assert not lc.ols(X, sign * y).restricted(np.eye(7)[2:]).coef[2:].any()


@in_any_units
def test_nesting_is_judged_in_the_units_of_each_column(unit):
    y, large = noise + x**3, np.column_stack([x, x**2])
    inside, outside = (lc.ols(unit * z, y) for z in (x / 3 + x**2 / 7, x**3))
    assert lc.compare(inside, lc.ols(large, y)).df_num == 1
    with pytest.raises(ValueError, match="not nested"):
        lc.compare(outside, lc.ols(large, y))
