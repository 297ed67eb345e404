"""Approximate Expected Test Utility by Taylor expansion about the means (Algorithm 1).

The paper's correction, ½(Φ_uu + 2Φ_up)·s_u + ½Φ_pp·s_p, is regrouped here by where the chance
comes from. A selected item's label moves u and p together, and any other label moves p alone:

    ½(Φ_uu + 2Φ_up + Φ_pp)·s_u + ½Φ_pp·(s_p - s_u)

Each bracket is a second derivative along a line of possible confusion matrices, so finite
differences can find it for any Φ without stepping outside them.
"""

import numpy as np

from etu_lab._confusion import running_total
from etu_lab._inputs import Floats
from etu_lab.metrics import Metric

# A second derivative from five points, with an error of order step⁴.
STENCIL = {-2: -1 / 12, -1: 16 / 12, 0: -30 / 12, 1: 16 / 12, 2: -1 / 12}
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

    The first is given as 0 where nothing is selected and the second where everything is: there is
    then no label to move that way.
    """
    missed = p - u
    tp, tp_step = _stencil(u, v, n)
    fn, fn_step = _stencil(missed, 1 - v, n)
    selected = rest = np.zeros(())
    with np.errstate(invalid="ignore"):
        for j, weight in STENCIL.items():
            moved = tp + j * tp_step
            selected = selected + weight * metric(moved, v, moved + missed)
            rest = rest + weight * metric(u, v, u + fn + j * fn_step)
    return np.where(v > 0, selected / tp_step**2, 0), np.where(v < 1, rest / fn_step**2, 0)


def _stencil(share: Floats, most: Floats, n: int) -> tuple[Floats, Floats]:
    """Return the centre and the step of five points around `share` that lie inside (0, most)."""
    # Φ bends on the scale of the distance to the edge. Below a tiny part of one item, though,
    # rounding would swamp the differences, so there the points shift inwards instead.
    step = np.maximum(np.minimum(share, most - share) / 200, 1e-4 / n)
    return np.clip(share, 3 * step, most - 3 * step), step
