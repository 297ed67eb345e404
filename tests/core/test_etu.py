"""Exact Expected Test Utility: the routes against known values, each other and brute force."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score

from etu_lab import etu, metrics
from etu_lab.etu import _convolution, _fast_integral, _integral

EXACT = ["exact", "enumeration", "convolution"]
RATIOS = [
    *["accuracy", "am", "auc", "f1", "f2", "jaccard", "gmean_squared", "precision", "recall"],
    metrics.fbeta(0.1),
    metrics.fbeta(10),
    metrics.adjusted_precision(0.01),
]
OWN = metrics.Metric(lambda u, v, p: u / math.sqrt(v * p), name="Fowlkes-Mallows")
EVERY = [*RATIOS, "gmean", "mcc", OWN]
MONOTONIC = [metric for metric in EVERY if metric != "auc"]

probability = st.floats(0, 1) | st.sampled_from([0, 1, 0.5, 0.3, 1e-9, 1 - 1e-9])
zero_division = st.sampled_from([0, 0.3, 1])


def awkward_batches(n):
    rng = np.random.default_rng(n)
    uniform = rng.random(n)
    return np.array(
        [uniform, uniform / n, uniform**30, 1 - uniform / n, uniform.round(), uniform.round(1)]
        + [np.full(n, eta) for eta in (0, 1e-12, 0.1, 1)]
    )


def every_labelling(eta, metric):
    """Definition 2 with nothing shared with the library but Φ: the labellings, and their values."""
    n = len(eta)
    rows = np.array(list(itertools.product([0, 1], repeat=n)))
    chances = np.where(rows, eta, 1 - np.array(eta)).prod(axis=1)
    return rows, metric(rows @ rows.T / n, rows.mean(axis=1)[:, None], rows.mean(axis=1)) @ chances


@pytest.mark.parametrize("method", EXACT)
@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("f1", [21 / 125, 1771 / 3000, 4267 / 7500, 2611 / 5000]),
        ("f2", [21 / 125, 16261 / 29250, 241 / 375, 6368 / 9625]),
        ("jaccard", [21 / 125, 539 / 1000, 7 / 15, 2 / 5]),
        ("am", [73 / 125, 197 / 250, 173 / 250, 521 / 1000]),
        ("gmean_squared", [21 / 125, 651 / 1000, 121 / 250, 21 / 500]),
    ],
)
def test_curves_worked_in_fractions(metric, expected, method):
    metric = metrics.get(metric, zero_division=1)
    assert etu.curve([0.3, 0.7, 0.2], metric, method=method) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("method", EXACT)
def test_zero_division_changes_the_decision(method):
    one, zero = (etu.optimum([0.4, 0.1], metrics.get("f1", z), method=method) for z in (1, 0))
    assert (one.k, one.utility) == (0, pytest.approx(0.54))
    assert (zero.k, zero.utility) == (1, pytest.approx(29 / 75))


def test_utility_is_the_mean_of_scikit_learns_score():
    eta, called = np.array([0.9, 0.2, 0.6, 0.4]), [0, 1, 1, 0]
    expected = sum(
        np.where(y, eta, 1 - eta).prod() * f1_score(y, called, zero_division=1)
        for y in itertools.product([0, 1], repeat=4)
    )
    assert etu.utility(eta, called) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("metric", EVERY, ids=str)
@pytest.mark.parametrize("n", [1, 2, 11])
def test_the_three_routes_agree_on_awkward_batches(metric, n):
    for z in 0, 1:
        fast, *slow = (
            etu.curves(awkward_batches(n), metrics.get(metric, z), method=how) for how in EXACT
        )
        assert abs(np.array(slow) - fast).max() < 1e-13


@pytest.mark.parametrize("metric", RATIOS, ids=str)
def test_the_integral_matches_convolution_on_larger_batches(metric, monkeypatch):
    monkeypatch.setattr(_fast_integral, "BLOCK", 64)
    batches = awkward_batches(150)
    slow = etu.curves(batches, metric, method="convolution")
    # One at a time, since each batch then keeps only the nodes that it needs.
    assert abs(slow - [etu.curve(eta, metric) for eta in batches]).max() < 1e-13


@given(st.lists(probability, min_size=1, max_size=8))
def test_the_plain_integral_matches_enumeration(eta):
    falling = np.sort(np.array(eta, dtype=float))[::-1]
    assert _integral.f1_curve(falling) == pytest.approx(etu.curve(eta, method="enumeration"))


@pytest.mark.parametrize("shape", [(1, 3), (2, 2500), (100, 40)], ids=["one", "blocks", "items"])
def test_the_fast_integral_matches_its_plain_twin_on_each_path(shape):
    falling = -np.sort(-np.random.default_rng(0).beta(1, 4, shape), axis=1)
    plain = [_integral.f1_curve(eta) for eta in falling]
    assert abs(etu.curves(falling) - plain).max() < 1e-12


@pytest.mark.parametrize("eta", [1e-6, 0.1, 0.9])
@pytest.mark.slow
def test_a_large_batch_matches_scipys_binomial(eta):
    n = 100_000
    curves = {name: etu.curve(np.full(n, eta), name) for name in ("f1", "jaccard", "precision")}
    for k in 1, 30_000, n:
        others, missed = np.arange(n), np.arange(n - k + 1)
        # By symmetry, F1 is k times the share of one selected item.
        f1 = 2 * k * eta * stats.binom.pmf(others, n - 1, eta) @ (1 / (k + 1 + others))
        jaccard = k * eta * stats.binom.pmf(missed, n - k, eta) @ (1 / (k + missed))
        assert [curve[k] for curve in curves.values()] == pytest.approx(
            [f1, jaccard, eta], abs=1e-12
        )


@pytest.mark.parametrize("n", [1, 7, 1000, 10**7])
def test_the_quadrature_inverts_every_denominator(n):
    t, w = (x.ravel() for x in _integral.quadrature(n))
    denominators = np.geomspace(1, n, 500)
    assert np.exp(-np.outer(denominators, t)) @ w * denominators == pytest.approx(1, abs=2e-14)


@pytest.mark.parametrize(
    "eta", [np.random.default_rng(0).random(200), np.full(60, 0.9), np.full(1200, 0.5), [0, 1, 1]]
)
def test_counts_match_scipys_poisson_binomial_far_into_the_tails(eta):
    *_, count = _convolution.counts(np.array([eta], dtype=float))
    expected = stats.poisson_binom.pmf(count.values, eta)
    assert count.chances.min() >= 0
    assert count.chances[0] == pytest.approx(expected, abs=1e-14)
    assert expected.sum() == pytest.approx(1, abs=1e-13)


def test_a_batch_whose_chance_of_no_positive_underflows():
    eta, called = np.full(1200, 0.5), np.arange(1200) < 700
    slow = etu.utility(eta, called, method="convolution")
    assert etu.utility(eta, called) == pytest.approx(slow, abs=1e-13)
    assert etu.optimum(eta).k == 1200


@given(st.lists(probability, min_size=1, max_size=6), st.sampled_from(MONOTONIC), zero_division)
@pytest.mark.slow
def test_no_labelling_beats_the_optimum(eta, metric, z):
    metric = metrics.get(metric, z)
    labellings, values = every_labelling(eta, metric)
    for method, cap in itertools.product(EXACT, [None, 0, 2]):
        best = etu.optimum(eta, metric, method=method, max_positives=cap)
        allowed = labellings.sum(axis=1) <= (len(eta) if cap is None else cap)
        assert best.utility == pytest.approx(values[allowed].max(), abs=1e-12)
        chosen = (labellings == best.labels).all(axis=1) & allowed
        assert values[chosen] == pytest.approx([best.utility], abs=1e-12)
        assert best.k == best.labels.sum()


@given(st.lists(probability, min_size=1, max_size=6), st.sampled_from(EVERY), st.integers(0, 63))
def test_utility_of_any_labelling(eta, metric, pick):
    labellings, values = every_labelling(eta, metrics.get(metric))
    pick %= len(values)
    for method in EXACT:
        value = etu.utility(eta, labellings[pick], metric, method=method)
        assert value == pytest.approx(values[pick], abs=1e-12)


@pytest.mark.parametrize("method", [*EXACT, "zeroth", "second"])
def test_ties_go_to_the_earlier_item_and_the_smaller_k(method):
    def labels(eta, metric, **options):
        return etu.optimum(eta, metric, method=method, **options).labels.tolist()

    assert labels([0.2, 0.9, 0.9, 0.9], "f1", max_positives=2) == [0, 1, 1, 0]
    assert labels([0.5, 0.7, 0.5, 0.1, 0.5], "accuracy") == [0, 1, 0, 0, 0]
    assert labels([0.3] * 7, "precision") == [1, 0, 0, 0, 0, 0, 0]
    assert labels([0, 0.6, 0, 0.1], "recall") == [0, 1, 0, 1]
    assert labels([0.5, 0.5], "gmean") == [1, 0]


def test_rounding_does_not_break_a_long_tie():
    assert etu.optimum(np.full(300_000, 0.1), "precision").k == 1


@pytest.mark.parametrize("method", [*EXACT, "zeroth", "second"])
def test_curves_is_curve_for_each_row(method):
    batches = np.random.default_rng(0).random((6000, 9)) ** 3
    together = etu.curves(batches, "jaccard", method=method)
    assert together.shape == (6000, 10)
    for row in 0, 2500, 5999:
        alone = etu.curve(batches[row], "jaccard", method=method)
        assert together[row] == pytest.approx(alone, abs=1e-13)


def test_containers_do_not_matter_and_inputs_are_unchanged():
    eta = np.array([0.25, 1.000008, 0.5, -1e-9])
    before = eta.copy()
    expected = etu.optimum([0.25, 1, 0.5, 0])
    for same in eta, eta.astype(np.float32), pd.Series(eta, index=[3, 1, 7, 0]), eta[:, None]:
        best = etu.optimum(same)
        assert (best.labels.tolist(), best.utility) == (expected.labels.tolist(), expected.utility)
    assert np.array_equal(eta, before)


@pytest.mark.parametrize(
    "metric",
    [
        metrics.get("auc"),
        metrics.Metric(lambda u, v, p: v + p - 2 * u),
        metrics.Metric(lambda u, v, p: -abs(u - v / 2) if v > 0 else -1),
    ],
)
def test_a_metric_that_is_not_tp_monotonic_is_refused_or_searched_in_full(metric):
    eta = [0.9, 0.8, 0.95, 0.1, 0.2]
    for method, copies in ("exact", 1), ("second", 20), ("enumeration", 3):
        with pytest.raises(ValueError, match="not TP-monotonic.*method='enumeration'"):
            etu.optimum(eta * copies, metric, method=method)
    best = etu.optimum(eta, metric, method="enumeration")
    assert best.utility == pytest.approx(every_labelling(eta, metric)[1].max())
    assert best.utility == pytest.approx(etu.utility(eta, best.labels, metric))
    assert best.utility > etu.curve(eta, metric).max() + 0.01
    assert etu.optimum(eta, metric, method="enumeration", max_positives=1).k <= 1


def test_a_users_monotonic_metric_is_accepted_at_any_size():
    own = metrics.Metric(lambda u, v, p: np.sqrt(u * (1 - v - p + u) / (p * (1 - p))))
    eta = np.random.default_rng(0).random(80)
    assert etu.optimum(eta, own).utility == pytest.approx(etu.optimum(eta, "gmean").utility)


ODDS = metrics.Metric(lambda u, v, p: u / (v - u))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: etu.optimum([0.5, 1.2]), r"eta\[1\] is 1.2.*calibrate"),
        (lambda: etu.curve([0.5, np.nan]), r"eta\[1\] is nan"),
        (lambda: etu.curve([np.inf]), r"eta\[0\] is inf"),
        (lambda: etu.curve([]), "eta is empty"),
        (lambda: etu.optimum([[0.9, 0.1], [0.3, 0.7]]), r"eta\[:, 1\]"),
        (lambda: etu.curves([0.5, 0.5]), "batches must be a table"),
        (lambda: etu.curves([[0.5], [0.5, 0.5]]), "batches has rows of different lengths"),
        (lambda: etu.utility([0.5], [1, 0]), "eta has 1 and y_pred has 2"),
        (lambda: etu.curve([0.5], method="first"), "method is 'first'.*zeroth"),
        (lambda: etu.optimum([0.5], max_positives=-1), "max_positives is -1"),
        (lambda: etu.optimum([0.5], max_positives=0.5), "max_positives is 0.5"),
        (lambda: etu.optimum([0.5], max_positives="1"), "max_positives is '1'"),
        (lambda: etu.curve([0.5] * 21, method="enumeration"), "20 items.*method='exact'"),
        (lambda: etu.curve([0.5] * 5001, "mcc"), "5,000 items.*method='second'"),
        (lambda: etu.curve([0.5] * 501, OWN), "500 items.*takes arrays"),
        (lambda: etu.utility([0.5] * 100_001, [1] * 100_001, "mcc"), "100,000 items"),
        (lambda: etu.optimum([0.5, 0.5], ODDS), "infinite or undefined"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
