"""What comes beside the data: weights, cluster labels, and the names of terms."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from linreg_course.inputs.formula import read_formula
from linreg_course.inputs.sample import read_arrays

T = pd.DataFrame(
    {"x": [0, 1, 2, 3, 5], "y": [1, 3, np.nan, 5, 4], "w": [1, 2, 3, 4, 5.0]},
    index=list("pqrst"),
)
every_entry = pytest.mark.parametrize(
    "read",
    [
        lambda w, missing="drop": read_formula("y ~ x", T, missing, w),
        lambda w, missing="drop": read_arrays(T.x, T.y, True, missing, weights=w),
    ],
    ids=["lm", "ols"],
)


@every_entry
def test_weights_follow_the_rows_that_are_kept(read):
    for w in T.w, list(T.w), T[["w"]], T.w.astype("Int64"), [1, 2, 0, 4, 5]:
        assert read(w).weights.tolist() == [1, 2, 4, 5]
    assert list(read([1, None, 3, 4, 5]).rows) == list("pst")


@every_entry
@pytest.mark.parametrize(
    ("w", "missing", "message"),
    [
        ([1, 2, 3, -4, 5], "drop", "negative in rows 's'"),
        ([1, 2, 3, 0, 5], "drop", "zero in rows 's'"),
        ([1, 2, 3, np.inf, 5], "drop", "infinite in rows 's'"),
        ([1, 2, 3, None, 5], "raise", "column 'weights', rows 's'"),
        ([1, 2, 4, 5], "drop", "weights has 4"),
        (T.w[::-1], "drop", "different pandas index"),
        (list("12345"), "drop", "'weights' holds numbers read as text"),
    ],
)
def test_bad_weights(read, w, missing, message):
    with pytest.raises(ValueError, match=message):
        read(w, missing)


@pytest.mark.parametrize("w", ["w", T.w, T.w.to_numpy()])
def test_the_dot_leaves_out_the_weights(w):
    for formula in "y ~ .", "y ~ . - w":
        assert read_formula(formula, T, "drop", w).names == ("Intercept", "x")
    assert "w" in read_formula("y ~ . + w", T, "drop", w).names
    assert "w" in read_formula("y ~ .", T, "drop", 1 / T.w).names


@every_entry
def test_the_weights_of_new_rows(read):
    new_weights, new = read(T.w).new_weights, T[:2]
    for w in "w", new.w, [1, 2]:
        assert new_weights(w, new, 2).tolist() == [1, 2]
    assert new_weights(3, new, 2).tolist() == [3, 3]
    assert new_weights("w", {"x": [1, 2], "w": 3}, 2).tolist() == [3, 3]
    for w, message in [
        (new.w[::-1], "different pandas index"),
        (new.w[:1], "lengths differ"),
        ([1, 2, 3], "lengths differ"),
        ([1, 0], "zero in rows 'q'"),
        ([1, None], "missing"),
        ("v", "no column 'v'"),
    ]:
        with pytest.raises(ValueError, match=message):
            new_weights(w, new, 2)


@every_entry
def test_cluster_labels(read):
    clusters, labels = (
        read(None).clusters,
        pd.Series(["b", "a", None, "b", "c"], T.index),
    )
    for given in labels, list(labels), labels.dropna(), [7, 2, 7, 9]:
        assert clusters(given).tolist() == [1, 0, 1, 2]
    for given, message in [
        (labels[::-1], "different pandas index"),
        (labels[1:], "different pandas index"),
        ([1, 2, 3], "lengths differ"),
        ([1, 1, 2, 1, 1], "single cluster"),
        ([1, None, 1, 2, 2], "rows 'q'"),
        (list("aAbbb"), "differ only in case"),
    ]:
        with pytest.raises(ValueError, match=message):
            clusters(given)


@every_entry
def test_a_copy_is_still_read_only(read):
    for sample in copy.deepcopy(read(T.w)), pickle.loads(pickle.dumps(read(T.w))):
        assert not any(a.flags.writeable for a in (sample.X, sample.y, sample.weights))
        assert sample.encode({"x": 4}).tolist() == [[1, 4]]


def test_terms_and_adjusted_rows():
    data = {"x": [1, 2, 4, 8, 16, 5], "k": [1, 1, 1, 1, 2, 2], "y": range(6)}
    sample = read_formula("y ~ log(x) * C(k)", data, "raise")
    assert sample.term("k") == "C(k)"
    assert sample.term("k : log( x )") == "log(x):C(k)"
    assert sample.factors["log(x):C(k)"] == {"log(x)", "C(k)"}
    levels, rows = sample.reference_rows("k")
    assert levels == [1, 2]
    assert_allclose(rows, [[1, np.log(6), 0, 0], [1, np.log(6), 1, np.log(6)]])
    assert_allclose(sample.reference_rows("x", [np.e])[1], [[1, 1, 0.5, 0.5]])
    with pytest.raises(ValueError, match="'x' holds numbers"):
        sample.reference_rows("x")
    for ask in sample.term, sample.reference_rows:
        with pytest.raises(ValueError, match="not 'z'"):
            ask("z")


@pytest.mark.parametrize("w", ["w", T.w])
def test_the_dot_keeps_a_column_that_only_equals_the_weights(w):
    sample = read_formula("y ~ .", T.assign(size=T.w), "drop", w)
    assert sample.names == ("Intercept", "x", "size")
