"""Exact Expected Test Utility of MCC, for batches of different sizes at once.

With k of n items selected and P positives, MCC is (n·TP − k·P) · g(P) / √(k(n − k)), where
g(P) = 1 / √(P(n − P)). That is a sum over the items, so all that it needs is E[y_i · g(P)] for each
item i. One pass forwards and one backwards give them all, in O(n²).
"""

import numpy as np

from etu_lab._shared.inputs import Floats
from etu_lab.etu import _convolution
from etu_lab.metrics import BuiltIn, Metric


def applies(metric: Metric) -> bool:
    """Whether the metric is MCC."""
    return isinstance(metric, BuiltIn) and metric.family == "mcc"


def curves(eta: Floats, metric: Metric) -> Floats:
    """Return, for each row, the utility of selecting its first k items. NaN pads a short row."""
    _convolution.check_size(eta.shape[1], metric)
    real = ~np.isnan(eta)
    k = np.arange(eta.shape[1] + 1)
    n = real.sum(axis=1, keepdims=True)
    eta = np.nan_to_num(eta)
    g = 1 / np.sqrt(np.where((k > 0) & (k < n), k * (n - k), np.inf))
    contribution = np.empty(eta.shape)  # E[y_i · g(P)]
    after = g  # after[:, s] is E g(s + the positives after item i)
    for i, (lowest, before) in reversed(list(enumerate(_convolution.counts(eta[:, :-1])))):
        if_positive = after[:, lowest + 1 :][:, : before.shape[1]]
        contribution[:, i] = eta[:, i] * np.vecdot(before, if_positive)
        after = after[:, :-1] + eta[:, i, None] * np.diff(after)
    centred = (n * contribution - contribution.sum(axis=1, keepdims=True)).cumsum(axis=1)
    one_class = (1 - eta).prod(axis=1) + np.where(real, eta, 1).prod(axis=1)
    undefined = np.where(g > 0, one_class[:, None], 1)
    curve = np.c_[np.zeros(len(eta)), centred] * g + metric.zero_division * undefined
    return np.where(k <= n, curve, -1)
