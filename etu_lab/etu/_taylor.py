"""Approximate Expected Test Utility by Taylor expansion about the means (Algorithm 1).

The paper's correction, ½(Φ_uu + 2Φ_up)·s_u + ½Φ_pp·s_p, is regrouped here by where the chance
comes from. A selected item's label moves u and p together, and any other label moves p alone:

    ½(Φ_uu + 2Φ_up + Φ_pp)·s_u + ½Φ_pp·(s_p - s_u)

Each bracket is a second derivative along a line of possible confusion matrices, so finite
differences can find it for any Φ without stepping outside them.
"""

from collections.abc import Callable

import numpy as np

from etu_lab._maths.sums import running_total
from etu_lab._shared.inputs import Floats
from etu_lab.metrics import Metric

# With fewer expected positives (or negatives) than this, the correction is lost in rounding.
ONE_CLASS = 1e-5
# Values of k are taken this many at a time, to stay in the processor's cache.
BLOCK = 8192


def zeroth(eta: Floats, metric: Metric) -> Floats:
    """Return Φ at the expected confusion matrix, for each row and k = 0 … n."""
    return metric(*means(eta))


def second(eta: Floats, metric: Metric) -> Floats:
    """Return the zeroth order plus the correction for the labels' variance."""
    n = eta.shape[1]
    u, v, p = means(eta)
    s_u = running_total(eta * (1 - eta)) / n**2
    s_rest = s_u[:, -1:] - s_u
    result = metric(u, v, p)
    for start in range(0, n + 1, BLOCK):
        k = np.s_[..., start : start + BLOCK]
        selected, rest = curvatures(metric, u[k], v[k], p, n)
        result[k] += (selected * s_u[k] + rest * s_rest[k]) / 2
    return result


def means(eta: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the expected u, v and p when the first k items of each row are selected."""
    n = eta.shape[1]
    u = running_total(eta) / n
    return u, np.arange(n + 1) / n, u[:, -1:]


def curvatures(metric: Metric, u: Floats, v: Floats, p: Floats, n: int) -> tuple[Floats, Floats]:
    """Return Φ_uu + 2Φ_up + Φ_pp and Φ_pp, for a batch of n items.

    The first is given as 0 where nothing is selected and the second where everything is, as there
    is then no label to move that way. Both are 0 if the batch is all but sure to hold one class.
    """
    rarer_class = np.minimum(p, 1 - p)
    least_step = 3e-4 * np.clip(rarer_class, ONE_CLASS / n, 1 / n)
    missed = p - u
    selected = _second_derivative(lambda tp: metric(tp, v, tp + missed), u, v, least_step)
    rest = _second_derivative(lambda fn: metric(u, v, u + fn), missed, 1 - v, least_step)
    mixed = rarer_class > ONE_CLASS / n
    return np.where(mixed & (v > 0), selected, 0), np.where(mixed & (v < 1), rest, 0)


def _second_derivative(
    f: Callable[[Floats], Floats], x: Floats, most: Floats, least_step: Floats
) -> Floats:
    """Return f″(x) from five points that all lie inside (0, most)."""
    # Φ bends on the scale of the distance to the edge. Below the least step, though, rounding
    # would swamp the differences, so there the points shift inwards and f‴ carries the result back.
    h = np.maximum(np.minimum(x, most - x) / 200, least_step)
    h = np.ldexp(0.5, np.frexp(h)[1])  # a power of two can be added without rounding
    centre = np.clip(x, 3 * h, most - 3 * h)
    a, b, c, d, e = (f(centre + j * h) for j in range(-2, 3))
    with np.errstate(invalid="ignore"):
        bend = (16 * (b + d) - (a + e) - 30 * c) / 12
        bend += (x - centre) / h * ((e - a) / 2 - (d - b))
    # A bend this slight is rounding, as it always is when Φ is a straight line.
    return np.where(abs(bend) < 3e-15 * abs(c), 0, bend) / h**2
