"""What the PU and ETU searches share: when a cut of the ranking is enough, and which one wins."""

from typing import Any

import numpy as np

from etu_lab._shared.inputs import Floats
from etu_lab.metrics import BuiltIn, Metric

# Utilities closer than this differ by rounding alone.
TIE = 1e-13

_NEAR_ZERO = [1e-6, 1e-4, 1e-3, 0.01, 0.03]
_SHARES = np.r_[_NEAR_ZERO, np.linspace(0.06, 0.94, 17), 1 - np.array(_NEAR_ZERO[1:])]


def first_best(utilities: Floats) -> Any:
    """Return the first position (in each row) whose utility is the highest, but for rounding."""
    best = utilities.max(axis=-1, keepdims=True)
    return np.argmax(utilities >= best - TIE * np.maximum(1, abs(best)), axis=-1)


def finite(values: Floats, metric: Metric) -> Floats:
    """Return the values of a metric, unless there is one that cannot be averaged or compared."""
    if not np.isfinite(values).all():
        raise ValueError(
            f"metric {metric.name!r} is infinite or undefined for some confusion matrices. Make it "
            "finite everywhere, for instance by adding a small constant to its denominator."
        )
    return values


def every_value(metric: Metric, n: int) -> Floats:
    """Return Φ for n items by [selected, true positives, positives], and NaN where impossible."""
    k, tp, positives = np.indices((n + 1,) * 3)
    possible = (tp <= k) & (tp <= positives) & (k + positives - tp <= n)
    values = np.full(k.shape, np.nan)
    values[possible] = metric(tp[possible] / n, k[possible] / n, positives[possible] / n)
    return values


def is_tp_monotonic(metric: Metric, n: int | None = None) -> bool:
    """Whether Φ never falls as u rises, with v and p fixed.

    A user's Φ is tried on a grid. For a batch of n ≤ 40 that is every possible confusion matrix;
    otherwise it is a sample, which a very narrow dip could slip through.
    """
    if isinstance(metric, BuiltIn):
        return not metric.facts.loss
    if n is not None and n <= 40:
        values = every_value(metric, n).swapaxes(1, 2)
    else:
        v, p = _SHARES[:, None, None], _SHARES[:, None]
        lowest = np.maximum(v + p - 1, 0)
        highest = np.minimum(v, p)
        values = metric(lowest + np.linspace(0, 1, 25) * (highest - lowest), v, p)
    before = values[..., :-1]
    after = values[..., 1:]
    return not np.any((after < before) & ~np.isclose(after, before, rtol=1e-10, atol=1e-12))


def not_monotonic(metric: Metric, remedy: str) -> ValueError:
    """Return the error for a metric whose optimum need not be a cut of the ranking."""
    advice = metric.facts.loss if isinstance(metric, BuiltIn) else "If it is a loss, negate it."
    return ValueError(
        f"metric {metric.name!r} is not TP-monotonic: more true positives can lower it, so its "
        f"optimum need not select the likeliest items. {advice} {remedy}"
    )
