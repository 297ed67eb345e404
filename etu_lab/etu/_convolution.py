"""Exact Expected Test Utility for any metric, from two Poisson-binomial distributions.

TP, the positives among the selected items, and FN, the positives among the rest, are independent,
so E Φ is a double sum over their values. That is O(n³) for a curve, as in the paper. Each count
keeps within O(√n) of its mean, and dropping the tails beyond leaves O(n²).
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from etu_lab._maths.search import finite
from etu_lab._shared.inputs import Floats
from etu_lab.metrics import Metric

# The most items for a curve, and for one labelling, by whether Φ takes arrays: if not, it is slow.
_MOST_FOR_A_CURVE = {True: 5_000, False: 500}
_MOST_FOR_A_LABELLING = {True: 100_000, False: 20_000}
NEGLIGIBLE = 1e-18


class Count(NamedTuple):
    """A distribution for each row: `chances[row, j]` is the probability of `lowest + j`."""

    lowest: int
    chances: Floats

    @property
    def values(self) -> Floats:
        return self.lowest + np.arange(self.chances.shape[1], dtype=float)


def curves(eta: Floats, metric: Metric) -> Floats:
    """Return, for each row, the utility of selecting its first k items, k = 0 … n."""
    n = eta.shape[1]
    check_size(n, metric)
    hits = counts(eta)  # among the first k items
    misses = reversed(list(counts(eta[:, ::-1])))  # among the others
    pairs = enumerate(zip(hits, misses, strict=True))
    return np.column_stack([_mean(metric, tp, fn, k, n) for k, (tp, fn) in pairs])


def utility(eta: Floats, k: int, metric: Metric) -> float:
    """Return the utility of selecting the first k items of one batch."""
    check_size(len(eta), metric, _MOST_FOR_A_LABELLING)
    tp, fn = _count_of_all(eta[:k]), _count_of_all(eta[k:])
    return float(_mean(metric, tp, fn, k, len(eta))[0])


def counts(eta: Floats) -> Iterator[Count]:
    """Yield the distribution of the number of positives among the first k items, k = 0 … n."""
    lowest = 0
    chances = np.ones((len(eta), 1))
    yield Count(lowest, chances)
    for column in eta.T[:, :, None]:
        grown = np.zeros((len(eta), chances.shape[1] + 1))
        grown[:, :-1] = chances * (1 - column)
        grown[:, 1:] += chances * column
        kept = np.flatnonzero(grown.max(axis=0) > NEGLIGIBLE)
        lowest = lowest + int(kept[0])
        chances = grown[:, kept[0] : kept[-1] + 1]
        # Without this, the rounding of 1 - η would build up over many equal items.
        chances /= chances.sum(axis=1, keepdims=True)
        yield Count(lowest, chances)


def _count_of_all(eta: Floats) -> Count:
    [last] = deque(counts(eta[None]), maxlen=1)  # which keeps none of the others in memory
    return last


def _mean(metric: Metric, tp: Count, fn: Count, k: int, n: int) -> Floats:
    def average(phi: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.vecdot(tp.chances @ phi, fn.chances)

    hits = tp.values[:, None]
    misses = fn.values
    # The bare formula is much quicker. It will do unless there is a 0/0, which shows as NaN,
    # or an outcome with no true negative, where rounding can hide one.
    if misses[-1] < n - k:
        mean = average(metric.formula(hits / n, np.array(k / n), hits / n + misses / n))
        if np.isfinite(mean).all():
            return mean
    return average(finite(metric(hits / n, k / n, (hits + misses) / n), metric))


def check_size(n: int, metric: Metric, limits: dict[bool, int] = _MOST_FOR_A_CURVE) -> None:
    """Refuse a batch that would take too long, and name the quicker routes."""
    limit = limits[metric.takes_arrays]
    if n > limit:
        hint = "" if metric.takes_arrays else " A phi that takes arrays can go further."
        raise ValueError(
            f"Convolution stops at {limit:,} items for {metric.name!r}, but there are {n:,}. "
            "Use method='second', which is very close in a batch with many positives. For Fβ, "
            f"Jaccard, AM, the squared G-mean and the like, method='exact' has no limit.{hint}"
        )
