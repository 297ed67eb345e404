"""The double sum of `_convolution`, for batches of different sizes at once. NaN pads a short row.

Batches of one size share a table of Φ for each k, and that is what makes them quick. Batches of
different sizes can share one too if Φ ignores the true negatives. The G-mean needs no table.
Any other Φ needs a table for each batch.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from etu_lab._maths.search import finite
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.etu import _convolution
from etu_lab.etu._convolution import NEGLIGIBLE, Count
from etu_lab.metrics import BuiltIn, Metric

NO_SUCH_K = -1e300  # the utility of selecting more items than a row has
CELLS = 30_000  # of tables at a time, to stay in the processor's cache


def applies(metric: Metric) -> bool:
    """Whether batches of different sizes gain from being decided together."""
    return metric.takes_arrays or _degree(metric) is not None


def curves(eta: Floats, metric: Metric) -> Floats:
    """Return, for each row, the utility of selecting its first k items."""
    width = eta.shape[1]
    n = (~np.isnan(eta)).sum(axis=1)
    eta = np.nan_to_num(eta)
    if (degree := _degree(metric)) is not None:  # so the padding can be taken for negatives
        padded = _convolution.curves(eta, metric) * (width / n[:, None]) ** degree
        return np.where(np.arange(width + 1) <= n[:, None], padded, NO_SUCH_K)
    _convolution.check_size(width, metric)
    is_gmean = isinstance(metric, BuiltIn) and metric.family == "gmean"
    mean = _gmean if is_gmean else _any_metric
    found = np.full((len(eta), width + 1), NO_SUCH_K)
    misses = reversed(list(_convolution.counts(eta[:, ::-1])))
    for k, pair in enumerate(zip(_convolution.counts(eta), misses, strict=True)):
        if (rows := n >= k).any():
            tp, fn = (Count(count.lowest, count.chances[rows]) for count in pair)
            found[rows, k] = mean(metric, tp, fn, k, n[rows, None])
    return found


def _degree(metric: Metric) -> int | None:
    """Return 0 if more true negatives leave Φ as it is, 1 if they dilute it as they do a profit.

    As for TP-monotonicity, Φ is tried on a grid: here every confusion matrix of a few sizes.
    """
    cells = np.array(np.meshgrid(*[[0, 1, 2, 5, 17, 90, 1000]] * 3)).reshape(3, -1)
    tp, fp, fn = cells
    counts = np.array([tp, tp + fp, tp + fn])
    least = np.maximum(cells.sum(axis=0), 1)
    n = np.array([least, least + 1, 2 * least, 7 * least, 100 * least, 5000 * least])
    values = metric(*counts[:, None] / n)
    for degree in 0, 1:
        if np.allclose(values * (n / least) ** degree, values[0], rtol=1e-12, atol=1e-14):
            return degree
    return None


def _gmean(metric: Metric, tp: Count, fn: Count, k: int, n: Ints) -> Floats:
    """The G-mean is √TP · √TN / √(P·N), where TN = n − k − FN, and P = TP + FN."""
    hits = tp.chances * np.sqrt(tp.values)
    rejections = fn.chances * np.sqrt(np.maximum(n - k - fn.values, 0))
    P = tp.lowest + fn.lowest + np.arange(hits.shape[1] + rejections.shape[1] - 1)
    scale = 1 / np.sqrt(np.where((P > 0) & (n > P), P * (n - P), np.inf))
    by_hits = np.vecdot(sliding_window_view(scale, rejections.shape[1], 1), rejections[:, None])
    mean = np.vecdot(hits, by_hits)
    if z := metric.zero_division:  # the rate of a class that is absent
        for hit, missed, other_rate in (0, 0 * n, 1 - k / n), (k, n - k, k / n):
            chance = _chance_of(tp, hit) * _chance_of(fn, missed)
            mean += chance * np.sqrt(z * other_rate[:, 0])
    return mean


def _chance_of(count: Count, value: int | Ints) -> Floats:
    return (count.chances * (count.values == value)).sum(axis=1)


def _any_metric(metric: Metric, tp: Count, fn: Count, k: int, n: Ints) -> Floats:
    (hits, hit_chances), (misses, miss_chances) = _likely(tp), _likely(fn)
    misses = np.minimum(misses, n - k)  # any beyond have no chance, and Φ has no value there
    u = (hits / n)[:, :, None]
    missed = (misses / n)[:, None]
    v = (k / n)[:, None]
    step = max(CELLS // (hits.shape[1] * misses.shape[1]), 1)
    means = []
    for start in range(0, len(n), step):
        rows = slice(start, start + step)
        point = u[rows], v[rows], u[rows] + missed[rows]
        # As in `_convolution`, the bare formula will do unless there is or may be a 0/0.
        has_negatives = (misses[rows, -1:] < n[rows] - k).all()
        phi = metric.formula(*point) if has_negatives else None
        if phi is None or not np.isfinite(phi).all():
            phi = finite(metric(*point), metric)
        means.append(np.vecdot(np.vecdot(phi, miss_chances[rows, None]), hit_chances[rows]))
    return np.concatenate(means)


def _likely(count: Count) -> tuple[Ints, Floats]:
    """Return, for each row, a run of values that holds all the likely ones, and their chances."""
    likely = count.chances > NEGLIGIBLE
    width = likely.sum(axis=1).max()
    first = np.minimum(likely.argmax(axis=1), likely.shape[1] - width)
    places = first[:, None] + np.arange(width)
    return count.lowest + places, np.take_along_axis(count.chances, places, axis=1)
