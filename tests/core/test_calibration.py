"""Calibration against scikit-learn, SciPy and cases worked by hand."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from etu_lab.calibration import Isotonic, Platt, reliability
from support import penalty

both = pytest.mark.parametrize("calibrator", [Platt, Isotonic])
finite = st.floats(allow_nan=False, allow_infinity=False)


def sample(n=400, seed=0):
    """Whole scores from -50 to 50, with ties, which every dtype and offset can hold exactly."""
    rng = np.random.default_rng(seed)
    scores = rng.integers(-50, 51, n)
    return scores, (rng.random(n) < expit(scores / 15 - 1)).astype(int)


def platt_targets(y):
    return np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / (len(y) - y.sum() + 2))


@pytest.mark.parametrize("n", [12, 400])
def test_platt_is_logistic_regression_on_smoothed_targets(n):
    scores, y = sample(n)
    targets = platt_targets(y)
    oracle = LogisticRegression(**penalty.of(C=1e12), tol=1e-12, solver="newton-cholesky").fit(
        np.tile(scores, 2)[:, None], [1] * n + [0] * n, sample_weight=np.r_[targets, 1 - targets]
    )
    platt = Platt().fit(scores, y)
    assert_allclose([platt.slope_, platt.intercept_], [oracle.coef_[0, 0], *oracle.intercept_])
    assert_allclose(platt.predict(scores), oracle.predict_proba(scores[:, None])[:, 1])


def test_platt_stays_finite_on_separable_data():
    scores = [-1, -1, 1, 1]
    assert_allclose(Platt().fit(scores, [0, 0, 1, 1]).predict(scores), [0.25, 0.25, 0.75, 0.75])


@pytest.mark.parametrize("outlier", [1e3, -1e6, 1e12, 1e300])
def test_platt_reaches_the_optimum_despite_an_outlier(outlier):
    scores, y = sample()
    scores = np.r_[outlier, scores[1:]]
    error = platt_targets(y) - Platt().fit(scores, y).predict(scores)
    assert_allclose([error.sum(), error @ (scores / abs(outlier))], 0, atol=1e-8)


@given(st.lists(st.tuples(st.integers(-8, 8), st.booleans()), min_size=1, max_size=40))
def test_isotonic_matches_scikit_learn(rows):
    scores, y = np.array(rows, dtype=float).T
    grid = np.linspace(-10, 10, 81)
    oracle = IsotonicRegression(out_of_bounds="clip").fit(scores, y)
    isotonic = Isotonic().fit(scores, y)
    assert_allclose(isotonic.predict(grid), oracle.predict(grid), atol=1e-12)
    drawn = np.interp(grid, isotonic.scores_, isotonic.probabilities_)
    assert_allclose(drawn, oracle.predict(grid), atol=1e-12)


def test_isotonic_pools_ties_and_is_flat_out_of_range():
    isotonic = Isotonic().fit([0.2, 0.4, 0.4, 0.4, 0.7], [0, 1, 0, 0, 1])
    assert_allclose(isotonic.predict([0.05, 0.4, 0.95]), [0, 1 / 3, 1])


def test_isotonic_interpolates_across_the_widest_and_the_narrowest_gap():
    for end in (1.7e308, 1e-323):
        assert_allclose(Isotonic().fit([-end, end], [0, 1]).predict([0, end / 2]), [0.5, 0.75])


@both
@pytest.mark.parametrize(
    "change",
    [
        *(lambda s, scale=scale: s * scale for scale in (5e-324, 1e-300, 1e-20, 1e160, 3e306)),
        lambda s: s + 1e15,
        lambda s: s * 2.0**980 - 2.0**1023,
        lambda s: s + 2**62,
        lambda s: (s + 50).astype(np.uint64) + np.uint64(2**64 - 101),
        lambda s: (s + 50).astype(np.uint8),
        lambda s: s.astype(np.int8),
        lambda s: s.astype(np.float16),
        lambda s: s.astype(np.float32),
        lambda s: s.tolist(),
        lambda s: pd.Series(s, index=-np.arange(len(s)), dtype="Int64"),
    ],
)
def test_scale_offset_dtype_and_container_change_nothing(calibrator, change):
    scores, y = sample(100)
    grid = np.arange(-50, 51)
    expected = calibrator().fit(scores, y).predict(grid)
    assert_allclose(calibrator().fit(change(scores), y).predict(change(grid)), expected, atol=1e-9)


@both
@given(
    rows=st.lists(st.tuples(finite, st.booleans()), min_size=1, max_size=20),
    asked=st.lists(finite, min_size=1, max_size=20),
)
def test_any_finite_scores_give_monotone_probabilities_with_the_right_mean(calibrator, rows, asked):
    scores, y = map(np.array, zip(*rows, strict=True))
    fitted = calibrator().fit(scores, y)
    eta = fitted.predict(sorted(asked))
    assert ((eta >= 0) & (eta <= 1)).all()
    assert (np.diff(eta) >= 0).all() or (calibrator is Platt and (np.diff(eta) <= 0).all())
    targets = platt_targets(y) if calibrator is Platt else y
    assert fitted.predict(scores).mean() == pytest.approx(targets.mean())


@pytest.mark.parametrize(
    ("scores", "y", "platt", "isotonic"),
    [
        ([1, 2, 3], [0, 0, 0], 1 / 5, 0),
        ([1, 2, 3], [1, 1, 1], 4 / 5, 1),
        ([1e-300], [1], 2 / 3, 1),
        ([7, 7, 7, 7], [1, 0, 0, 0], (2 / 3 + 3 / 5) / 4, 1 / 4),
    ],
)
def test_one_class_or_one_score_gives_a_constant(scores, y, platt, isotonic):
    asked = [-1e308, 2, 1e308]
    assert_allclose(Platt().fit(scores, y).predict(asked), platt)
    assert_allclose(Isotonic().fit(scores, y).predict(asked), isotonic)


@both
def test_row_order_spelling_and_pickling_change_nothing(calibrator):
    scores, y = sample()
    scores = scores.astype(float)
    scores.flags.writeable = False
    other = calibrator().fit(scores[::-1], np.where(y, " yes", "No ")[::-1])
    expected = calibrator().fit(scores, y).predict(scores)
    assert_allclose(pickle.loads(pickle.dumps(other)).predict(scores), expected)


@both
def test_calibrators_explain_bad_input(calibrator):
    with pytest.raises(ValueError, match="not fitted"):
        calibrator().predict([0.5])
    with pytest.raises(ValueError, match=r"scores\[1\] is nan"):
        calibrator().fit([0, np.nan], [0, 1])
    with pytest.raises(ValueError, match="'churn', 'stay'"):
        calibrator().fit([0, 1], ["stay", "churn"])
    with pytest.raises(ValueError, match="y has 2 and scores has 3"):
        calibrator().fit([0, 1, 2], [0, 1])
    with pytest.raises(ValueError, match=r"\[:, 1\]"):
        calibrator().fit(np.eye(2), [0, 1])


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize(("n", "bins"), [(7, 10), (100, 1), (503, 10), (1000, 7)])
def test_reliability_matches_scikit_learn(strategy, n, bins):
    rng = np.random.default_rng(n)
    eta = rng.beta(1, 4, n)
    y = rng.random(n) < eta
    table = reliability(y, eta, bins=bins, strategy=strategy)
    observed, predicted = calibration_curve(y, eta, n_bins=bins, strategy=strategy)
    assert_allclose([table.observed, table.predicted], [observed, predicted])
    assert table.counts.sum() == n
    assert table.counts @ table.observed == pytest.approx(y.sum())


@given(st.integers(0, 60), st.integers(1, 60), st.booleans())
def test_intervals_are_wilsons_and_hold_the_observed_share(others, same, label):
    y = [label] * same + [not label] * others
    table = reliability(y, [0.5] * len(y))
    expected = binomtest(sum(y), len(y)).proportion_ci(method="wilson")
    assert_allclose([*table.low, *table.high], expected, atol=1e-12)
    assert 0 <= table.low[0] <= table.observed[0] <= table.high[0] <= 1


def test_reliability_keeps_probabilities_of_zero_and_one():
    table = reliability([1, 0, 1, 0], [0, 0.1, 0.8, 1], bins=4)
    assert_array_equal(table.counts, [2, 2])
    assert table.ece == pytest.approx(0.425)


def test_calibration_error_weights_bins_by_their_counts():
    assert reliability([0, 0, 0, 0], [0.1, 0.1, 0.1, 0.9]).ece == pytest.approx(0.3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_probability_on_an_edge_goes_in_the_lower_bin(dtype):
    eta = (np.arange(1, 21) / 20).astype(dtype)
    assert_array_equal(reliability([0, 1] * 10, eta).counts, [2] * 10)


def test_quantile_bins_never_split_a_tie():
    table = reliability([0, 1] * 5, [0.2] * 8 + [0.9] * 2, bins=5, strategy="quantile")
    assert_array_equal(table.counts, [8, 2])


@pytest.mark.parametrize(
    ("eta", "options", "message"),
    [
        ([0.5, 1.2], {}, r"probabilities\[1\] is 1.2"),
        ([0.5], {}, "lengths must match"),
        ([0.5, 0.5], {"bins": 0}, "bins is 0"),
        ([0.5, 0.5], {"bins": 2.5}, "bins is 2.5"),
        ([0.5, 0.5], {"strategy": "equal"}, "'uniform' or 'quantile'"),
    ],
)
def test_reliability_explains_bad_input(eta, options, message):
    with pytest.raises(ValueError, match=message):
        reliability([0, 1], eta, **options)
