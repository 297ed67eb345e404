"""Cuts of a ranking: what each one earns, and a threshold that makes it."""

import numpy as np
from numpy.typing import DTypeLike

from etu_lab._maths.search import finite, first_best
from etu_lab._maths.sums import running_total
from etu_lab._shared.batches import together
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.metrics import Metric


def pooled(labels: Ints, metric: Metric, weights: Floats | None = None) -> Floats:
    """Return the metric of flagging the first k rows, for k = 0 … n."""
    flagged: Floats | Ints
    if weights is None:
        tp = np.r_[0, labels.cumsum()]
        flagged = np.arange(len(labels) + 1)
    else:
        # Into [0, 1], as `running_total` needs. Scaling by a power of two is exact.
        weights = np.ldexp(weights, -np.frexp(weights.max())[1])
        tp = running_total(weights * labels)
        flagged = tp + running_total(weights * (1 - labels))
    return finite(metric(tp / flagged[-1], flagged / flagged[-1], tp[-1] / flagged[-1]), metric)


def gains(
    labels: Ints, metric: Metric, weights: Floats, batch: Ints, most: int | None = None
) -> tuple[float, Floats]:
    """Return the batches' mean metric with nothing flagged, and what each row in turn adds to it.

    Flagging a row changes its own batch's metric and no other, so one running total of these
    gains values every cut. A batch flags no more than `most` rows.
    """
    order = together(batch)
    sizes = np.bincount(batch)
    sizes = sizes[sizes > 0]
    starts = sizes.cumsum() - sizes
    labels, weights = labels[order], weights[order]
    # Scaling by a power of two is exact, and keeps a heavy batch from swamping the next one's sums.
    weights = np.ldexp(weights, -np.frexp(np.maximum.reduceat(weights, starts))[1].repeat(sizes))
    tp, fp = (_restarting(weights * y, starts, sizes) for y in (labels, 1 - labels))
    positives = tp[starts + sizes - 1]
    totals = (tp + fp)[starts + sizes - 1]
    p = positives / totals
    total = totals.repeat(sizes)
    after = finite(metric(tp / total, (tp + fp) / total, p.repeat(sizes)), metric)
    before = np.roll(after, 1)
    before[starts] = finite(metric(0, 0, p), metric)
    changes = np.empty(len(order))
    if most is not None:
        after = np.where(np.arange(len(order)) - starts.repeat(sizes) < most, after, before)
    changes[order] = (after - before) / len(sizes)
    return before[starts].mean(), changes


def best(falling: Floats, utilities: Floats, dtype: DTypeLike = float) -> tuple[float, float]:
    """Return the best threshold and its utility, given those of the first k = 0 … n scores."""
    allowed = np.r_[True, falling[1:] != falling[:-1], True]  # never inside a tie
    k = first_best(np.where(allowed, utilities, -np.inf))
    return _threshold(falling, k, dtype), float(utilities[k])


def _restarting(values: Floats, starts: Ints, sizes: Ints) -> Floats:
    """Return a running total that begins again with each batch."""
    totals = np.r_[0, values.cumsum()]
    return totals[1:] - totals[starts].repeat(sizes)


def _threshold(levels: Floats, count: int, dtype: DTypeLike) -> float:
    """Return a threshold that keeps the first `count` falling levels, and has few digits."""
    if count in (0, len(levels)):
        return np.inf if count == 0 else -np.inf
    kept = float(levels[count - 1])
    dropped = float(levels[count])
    middle = kept / 2 + dropped / 2
    shortened = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    threshold = next(t for t in shortened if abs(t - middle) <= kept / 50 - dropped / 50)
    # NumPy compares in the scores' own precision, where neighbours may have nothing between them.
    compared = np.array(threshold, dtype if np.dtype(dtype).kind == "f" else float)
    return threshold if float(compared) > dropped else kept
