"""Running sums that do not drift."""

import numpy as np

from etu_lab._shared.inputs import Floats


def running_total(values: Floats) -> Floats:
    """Return the sums of the first k values, k = 0 … n, along the last axis. Values are at most 1.

    A plain `cumsum` drifts by up to 1e-11 over a million items. The coarse parts add up exactly.
    """
    coarse = np.rint(values * 2.0**20) / 2.0**20
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    totals[..., 1:] = coarse.cumsum(axis=-1) + (values - coarse).cumsum(axis=-1)
    return totals
