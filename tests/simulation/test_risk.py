import tracemalloc

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from scipy import integrate, special

from linreg_course.simulation import designs
from linreg_course.simulation.risk import Risk, minimax_risk


def circle_risk(n):
    def integrand(t):
        return t * special.k0e(n * t) * special.i0e(t) ** n

    return 2 * n * integrate.quad(integrand, 0, np.inf)[0]


def normal(rng, n):
    return rng.standard_normal((n, 3))


@pytest.mark.parametrize(
    ("design", "n", "exact"),
    [
        (designs.gaussian(5), 20, 5 / 14),
        (designs.gaussian(1), 12, 1 / 10),
        (designs.with_intercept(designs.gaussian(4)), 20, 0.35),
        (designs.sphere(2), 12, circle_risk(12)),
        (lambda rng, n: rng.normal(size=n), 12, 1 / 10),
    ],
)
def test_closed_forms(design, n, exact):
    risk = minimax_risk(design, n, rng=0)
    assert abs(risk.estimate - exact) < 5 * risk.stderr < 0.02 * exact


def test_chunks_give_the_mean_and_standard_error_of_all_the_draws():
    X = designs.gaussian(3).sample(np.random.default_rng(0), (5000, 16))
    h = np.diagonal(X @ np.linalg.pinv(X), axis1=1, axis2=2)
    values = np.mean(h / (1 - h), axis=1)
    risk = minimax_risk(designs.gaussian(3), 15, draws=5000, rng=0)
    assert risk.estimate == pytest.approx(values.mean(), rel=1e-10)
    assert risk.stderr == pytest.approx(values.std(ddof=1) / 5000**0.5, rel=1e-10)


@pytest.mark.parametrize("design", [designs.sphere(1), designs.signs(1)])
@pytest.mark.parametrize("n", [1, 2, 10, 1000])
def test_signs_in_one_dimension_are_exact(design, n):
    risk = minimax_risk(design, n, draws=200, rng=0)
    assert repr(risk) == f"{1 / n:g} (standard error 0)"


@pytest.mark.parametrize(
    "A", [np.diag([1e-200, 1, 1e200]), [[1, 1, 1], [0, 1e-7, 0], [0, 0, 1e-7]]]
)
def test_a_linear_map_changes_nothing(A):
    mapped = minimax_risk(lambda rng, n: normal(rng, n) @ A, 20, draws=500, rng=0)
    plain = minimax_risk(normal, 20, draws=500, rng=0)
    assert mapped.estimate == pytest.approx(plain.estimate, rel=1e-7)
    assert mapped.stderr == pytest.approx(plain.stderr, rel=1e-5)


@pytest.mark.parametrize(
    ("design", "n"),
    [
        (designs.signs(5), 50),
        (designs.with_intercept(designs.sphere(1)), 50),
        (designs.with_intercept(designs.with_intercept(normal)), 50),
        (designs.with_intercept(lambda rng, n: rng.integers(2, size=n)), 50),
        (designs.with_intercept(lambda rng, n: rng.integers(1, 7, size=n)), 50),
        (lambda rng, n: np.sign(normal(rng, n)) * rng.normal(size=(n, 1)), 50),
        (lambda rng, n: normal(rng, n) @ [[1, 0, 1], [0, 1, 1], [0, 0, 0]], 50),
        (lambda rng, n: rng.choice(normal(np.random.default_rng(0), 10**5), n), 50),
        (lambda rng, n: rng.standard_cauchy((n, 2)), 50),
        (designs.gaussian(5), 3),
        (designs.gaussian(5), 6),
        (designs.gaussian(1), 2),
        (designs.sphere(2), 3),
        (designs.with_intercept(designs.gaussian(4)), 6),
        (designs.with_intercept(designs.sphere(2)), 5),
        (normal, 4),
    ],
)
def test_an_infinite_risk_is_refused(design, n):
    with pytest.raises(ValueError, match="infinite"):
        minimax_risk(design, n, draws=2000, rng=0)


def features(make, others=0):
    """Rows (1, make(a, b, c), ...), with `others` more normal columns."""

    def sampler(rng, n):
        made = make(*rng.standard_normal((3, n)))
        return np.column_stack([np.ones(n), *made, rng.standard_normal((n, others))])

    return sampler


FLAT_PIECES = {
    "absolute value": lambda a, b, c: (a, abs(a - 0.3)),
    "in other units": lambda a, b, c: (2000 + a, 1e-90 * abs(a - 0.3)),
    "maximum": lambda a, b, c: (a, b, np.maximum(a + 1, b + 2 * a)),
    "one flat tail": lambda a, b, c: (a, np.where(a > 1.7, 2 * a + 1, np.sin(a))),
    "broken line": lambda a, b, c: (a, np.interp(a, range(-9, 9), np.cos(range(18)))),
    "spline": lambda a, b, c: (a, a**2, a**3, abs(a - 0.5) ** 3),
}


@pytest.mark.parametrize("others", [0, 25])
@pytest.mark.parametrize("name", FLAT_PIECES)
def test_rows_on_a_slanted_hyperplane_are_refused(name, others):
    with pytest.raises(ValueError, match=r"infinite.*one linear relation"):
        minimax_risk(features(FLAT_PIECES[name], others), 60, draws=100, rng=0)


def test_a_relation_that_holds_at_random_is_found_and_its_columns_named():
    sampler = features(lambda a, b, c: (a, b, np.where(c > 0.5, a - b, c)), others=1)
    with pytest.raises(ValueError, match=r"about [23]\d% .* columns 1, 2, 3 "):
        minimax_risk(sampler, 60, draws=100, rng=0)


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b, c: (a, abs(a - 0.3) + 1e-3 * b),
        lambda a, b, c: (a, b, a * b),
        lambda a, b, c: (np.cos(a), np.sin(a), np.exp(a)),
        lambda a, b, c: [np.tanh(a) ** k for k in range(1, 5)],
        lambda a, b, c: [np.tanh(a) ** k for k in range(1, 11)],
    ],
)
def test_curved_rows_are_not_taken_for_flat_ones(make):
    assert minimax_risk(features(make), 400, draws=100, rng=0).estimate > 0


@pytest.mark.parametrize(
    ("design", "n"),
    [
        (designs.gaussian(5), 7),
        (designs.gaussian(5), 8),
        (designs.sphere(2), 5),
        (designs.with_intercept(designs.sphere(2)), 9),
        (designs.student(3, 4), 50),
        (designs.with_intercept(designs.student(3, 3)), 50),
        (lambda rng, n: rng.standard_t(3, (n, 3)), 50),
    ],
)
def test_an_infinite_variance_gets_no_error_bar(design, n):
    risk = minimax_risk(design, n, rng=0)
    assert np.isnan(risk.stderr)
    assert "no valid error bar" in repr(risk)


def test_a_cluster_of_bad_draws_is_not_taken_for_an_infinite_risk():
    # A few samples in a hundred hold a single row near one of the axes.
    def near_axes(rng, n):
        return np.eye(5)[rng.integers(5, size=n)] + rng.normal(0, 0.05, (n, 5))

    assert minimax_risk(near_axes, 33, draws=4000, rng=0).estimate < 0.3


def test_the_error_bar_returns_with_the_variance():
    assert minimax_risk(designs.gaussian(5), 9, draws=500, rng=0).stderr > 0
    assert minimax_risk(designs.student(3, 5), 50, draws=500, rng=0).stderr > 0


@pytest.mark.parametrize("draws", [0, -5, 99, 2.5, True, "many", 10**12])
def test_silly_draws_are_refused(draws):
    with pytest.raises((TypeError, ValueError), match="draws must be"):
        minimax_risk(designs.gaussian(2), 20, draws=draws)


@pytest.mark.parametrize(
    "sampler",
    [
        lambda rng, n: 1.7e9 + rng.normal(size=n),
        lambda rng, n: rng.standard_normal(n, dtype=np.float32),
    ],
)
def test_rounding_is_not_taken_for_an_atom(sampler):
    risk = minimax_risk(designs.with_intercept(sampler), 20, rng=0)
    assert abs(risk.estimate - (1 / 20 + 21 / 20 / 17)) < 5 * risk.stderr


def test_only_supported_digits_are_printed():
    assert repr(Risk(0.357183, 8.2e-5, "", 20, 5, 100)) == (
        "0.35718 (standard error 0.00008)"
    )
    assert repr(Risk(0.357183, 9.7e-4, "", 20, 5, 100)) == (
        "0.357 (standard error 0.001)"
    )


def test_memory_does_not_grow_with_draws():
    tracemalloc.start()
    minimax_risk(designs.gaussian(5), 50, draws=20_000, rng=0)  # 41 MB of rows
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6


def test_progress_shows_in_a_live_notebook_and_not_in_a_stored_run():
    code = (
        "from linreg_course.simulation import designs, risk\n"
        "risk.PROGRESS_DELAY = 0\n"
        "result = risk.minimax_risk(designs.gaussian(2), 20, draws=100)"
    )
    manager, client = start_new_kernel()
    try:
        for live in (True, False):
            messages = []
            reply = client.execute_interactive(
                code, allow_stdin=live, output_hook=messages.append, timeout=60
            )
            assert reply["content"]["status"] == "ok"
            text = "".join(m["content"].get("text", "") for m in messages)
            assert "0/100" in text if live else text == ""
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_order_of_a_samplers_rows_plays_no_part():
    def sorted_rows(rng, n):
        return np.sort(rng.normal(size=n))

    risk = minimax_risk(sorted_rows, 20, rng=0)
    assert abs(risk.estimate - 1 / 18) < 5 * risk.stderr < 0.002
