import numpy as np
import pandas as pd
import pytest

import linreg_course as lc

a, b, other, y = np.random.default_rng(0).normal(size=(4, 30))
a32, b32 = a.astype("float32"), b.astype("float32")
a16, b16 = a.astype("float16"), b.astype("float16")


@pytest.mark.parametrize(
    "constant", [1, 2, -2, 1.7e9, [0.1 + 0.2, 0.3] * 15, [1e9, 1e9 + 1e-7] * 15]
)
def test_a_constant_column(constant):
    with pytest.raises(ValueError, match="'c' is constant.*intercept=False"):
        lc.ols(pd.DataFrame({"a": a, "c": constant}), y)


def test_a_column_of_zeros():
    with pytest.raises(ValueError, match="'x2' is zero in every row"):
        lc.ols(np.c_[a, 0 * a], y, intercept=False)


@pytest.mark.parametrize(
    ("columns", "blamed"),
    [
        ((a, b, a + 2), "'Intercept', 'a', so"),
        ((a, b, 0.1 * a + 0.7 * b), "'a', 'b', so"),
        ((a32, b32, a32 + b32), "'a', 'b', so"),
        ((a16, b16, a16 + b16), ".*'a', 'b', so"),
        ((a + 1e3, b + 1e3, a + b + 2e3), "'a', 'b', so"),
        ((a, b + 1e3, 2 * (b + 1e3) - 1), "'Intercept', 'b', so"),
        ((a, b, (a + b).round(14)), "'a', 'b', so"),
        ((1e150 * a, 1e-150 * b, a + b), "'a', 'b', so"),
        ((a, b + 1e3, 2 * (b + 1e3)), "'b', so"),
        ((a, b + 1e9, a + b + 1e9), ".*'a', 'b', so"),
        ((a < 0, (a >= 0) & (a < 1), a >= 1), "'Intercept', 'a', 'b', so"),
    ],
)
def test_dependent_columns_are_named_and_no_others(columns, blamed):
    data = pd.DataFrame({"other": other, **dict(zip("abc", columns, strict=True))})
    message = f"'c' is a linear combination of {blamed}"
    with pytest.raises(ValueError, match=message):
        lc.ols(data, y)
    with pytest.raises(ValueError, match=message):
        lc.lm("y ~ .", data.assign(y=y))


def test_all_the_dummies_of_a_long_table():
    rng = np.random.default_rng(0)
    dummies = np.eye(3)[rng.integers(0, 3, 300_000)]
    with pytest.raises(ValueError, match="linear combination"):
        lc.ols(dummies, rng.normal(size=300_000))


def test_whole_numbers_in_single_precision_are_exact():
    x = np.float32(1e7) + np.arange(4, dtype="float32")
    assert lc.ols(x, [1, 3, 2, 5]).coef[1] == pytest.approx(1.1)


def test_an_interaction_with_empty_cells():
    data = {"A": list("aaaabbbb"), "B": list("ppqqrrss"), "y": y[:8]}
    with pytest.raises(ValueError, match="rank deficient.*never occurs"):
        lc.lm("y ~ A + A:B", data)
