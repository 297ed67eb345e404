"""The confusion matrix as (u, v, p): which points are possible, and their exact edges."""

import numpy as np

from etu_lab._shared.inputs import Floats

# How far a few additions can leave a share from where it belongs.
SLACK = 1e-15


def smallest_cell(u: Floats, v: Floats, p: Floats) -> Floats:
    """Return the least of TP, FP, FN and TN: 0 on an edge, negative at an impossible point."""
    return np.minimum(np.minimum(u, v - u), np.minimum(p - u, 1 - v + u - p))


def snap_to_edges(u: Floats, v: Floats, p: Floats) -> tuple[Floats, Floats, Floats]:
    """Move each point so that a cell which is empty but for rounding is exactly 0.

    In floats, 1 - 0.3 - 1 + 0.3 is -6e-17, which would turn 0/0 into -inf and a root into NaN.
    """
    u, v, p = (np.where((x < 0) & (x >= -SLACK), 0.0, x) for x in (u, v, p))
    v = np.where(abs(v - u) <= SLACK * u, u, v)
    p = np.where(abs(p - u) <= SLACK * u, u, p)
    no_true_negatives = abs(1 - v + u - p) <= SLACK
    # Adding 1 rounds a share to a multiple of 2⁻⁵². Sums of those are exact in any order.
    round_u, round_v = (np.where(x >= 1 - SLACK, 1.0, (x + 1) - 1) for x in (u, v))
    return (
        np.where(no_true_negatives, round_u, u),
        np.where(no_true_negatives, round_v, v),
        np.where(no_true_negatives, 1 - round_v + round_u, p),
    )
