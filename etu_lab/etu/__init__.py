"""Expected Test Utility: the mean of a metric over one batch's unknown labels (Definition 2).

`eta` holds each item's probability of being positive, and the labels are independent. `method` is

exact
    The fastest exact route: an integral, in near-linear time. The G-mean, MCC and a Φ of your own
    take O(n²), and have the limits of convolution.
enumeration
    The sum over all 2ⁿ outcomes, for at most 20 items.
convolution
    The sum over the counts of true positives and false negatives, in about O(n²). It takes 5,000
    items for a curve and 100,000 for one labelling (500 and 20,000 if Φ cannot take arrays).
zeroth, second
    The paper's Taylor approximations (Algorithm 1), in O(n) after the sort. They need a smooth Φ
    and many expected positives. They cannot see the chance that a batch has no positive at all,
    so they undervalue selecting nothing if 0/0 scores 1. With under 1e-5 expected positives, or
    negatives, the second order falls back on the zeroth.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from etu_lab import metrics
from etu_lab._maths.search import first_best, is_tp_monotonic
from etu_lab._shared.batches import as_batches, batch_axes
from etu_lab._shared.inputs import (
    Floats,
    Ints,
    as_count,
    as_labels,
    as_probabilities,
    as_weights,
    one_class_only,
    same_length,
)
from etu_lab.etu import _batching, _enumeration, _methods, _samples
from etu_lab.etu._batching import utilities as utilities_by_batch  # noqa: F401
from etu_lab.etu._fast_integral import applies as has_integral  # noqa: F401
from etu_lab.etu._methods import curves as curves_in_order  # noqa: F401
from etu_lab.metrics import Metric

__all__ = [
    "Decision",
    "Decisions",
    "curve",
    "curves",
    "decide",
    "optimum",
    "optimum_from_samples",
    "utility",
]


@dataclass(frozen=True, eq=False)
class Decision:
    """0/1 `labels` in the order of the input, `k` of them positive, and their `utility`."""

    labels: Ints
    k: int
    utility: float


@dataclass(frozen=True, eq=False)
class Decisions:
    """0/1 `labels` in the shape of the input, and the `k` and `utility` of each of `batches`."""

    labels: Ints
    batches: NDArray[Any]
    k: Ints
    utility: Floats


def utility(
    eta: ArrayLike, y_pred: ArrayLike, metric: str | Metric = "f1", *, method: str = "exact"
) -> float:
    """Return the Expected Test Utility of any labelling.

    >>> round(utility([0.5, 0.5], [1, 1]), 6)  # 7/12
    0.583333
    """
    eta, labels = as_probabilities(eta, "eta"), as_labels(y_pred, "y_pred")
    same_length(eta=eta, y_pred=labels)
    metric = metrics.get(metric)
    k = int(labels.sum())
    selected_first = np.r_[np.sort(eta[labels == 1])[::-1], np.sort(eta[labels == 0])[::-1]]
    return _methods.utility(selected_first, k, metric, method)


def curve(eta: ArrayLike, metric: str | Metric = "f1", *, method: str = "exact") -> Floats:
    """Return the utility of selecting the k likeliest items, for k = 0 … n.

    >>> curve([0.2, 0.7, 0.3]).round(3)
    array([0.   , 0.59 , 0.569, 0.522])
    """
    falling = -np.sort(-as_probabilities(eta, "eta"))
    return _methods.curves(falling[None], metrics.get(metric), method)[0]


def curves(batches: ArrayLike, metric: str | Metric = "f1", *, method: str = "exact") -> Floats:
    """Return the `curve` of each row of a table of probabilities, much faster than a loop.

    >>> curves([[0.9, 0.4], [0.4, 0.3]]).argmax(axis=1).tolist()
    [1, 2]
    """
    falling = -np.sort(-as_probabilities(batches, "batches", ndim=2), axis=1)
    return _methods.curves(falling, metrics.get(metric), method)


def optimum(
    eta: ArrayLike,
    metric: str | Metric = "f1",
    *,
    method: str = "exact",
    max_positives: int | None = None,
) -> Decision:
    """Return the labelling with the highest Expected Test Utility.

    For a TP-monotonic metric that is the k likeliest items, for some k. Of items with equal η the
    earlier goes first, and of equally good k the smaller wins. Any other metric is refused, except
    that ``method="enumeration"`` tries every labelling of up to 12 items.

    Parameters
    ----------
    eta : array-like
        Each item's probability of being positive.
    metric : str or Metric, default "f1"
    method : {"exact", "enumeration", "convolution", "zeroth", "second"}
        With the last two, the utility returned is the approximation's own estimate.
    max_positives : int, optional
        The most items that may be selected.

    Examples
    --------
    >>> best = optimum([0.2, 0.7, 0.3])
    >>> best.labels.tolist(), best.k, round(best.utility, 4)
    ([0, 1, 0], 1, 0.5903)
    """
    table = as_probabilities(eta, "eta")[None]
    [labels], [best] = _optima(table, metrics.get(metric), method, max_positives)
    labels.flags.writeable = False
    return Decision(labels, int(labels.sum()), float(best))


def _optima(
    eta: Floats, metric: Metric, method: str, max_positives: int | None
) -> tuple[Ints, Floats]:
    """Return the best labels for each row of a table, and their utility."""
    most = _cap(max_positives, eta.shape[1])
    if not is_tp_monotonic(metric, eta.shape[1]):
        return _enumeration.search(eta, metric, method, most)
    falling = -np.sort(-eta, axis=1)
    curve = _methods.curves(falling, metric, method, most)[:, : most + 1]
    k = first_best(curve)
    return _likeliest(k, eta, falling), curve[np.arange(len(eta)), k]


def _likeliest(k: Ints, eta: Floats, falling: Floats) -> Ints:
    """Label the k likeliest items of each row. Of equal ones, the earlier goes first."""
    # Sorting values is much quicker than sorting positions, so select by the last value taken.
    lowest = np.where(k > 0, falling[np.arange(len(eta)), k - 1], np.inf)[:, None]
    above = eta > lowest
    tied = eta == lowest
    places_left = k - above.sum(axis=1)
    taken = tied & (tied.cumsum(axis=1) <= places_left[:, None])
    return (above | taken).astype(np.int64)


def decide(
    eta: ArrayLike,
    metric: str | Metric = "f1",
    *,
    by: Any = None,
    axis: int | tuple[int, ...] | None = None,
    max_positives: int | None = None,
    method: str = "exact",
) -> Decisions:
    """Return the `optimum` of many batches at once. With no `by` or `axis`, all is one batch.

    Parameters
    ----------
    eta : array-like
        Probabilities, in any shape.
    by : array-like, optional
        A hashable key for each row. Rows with equal keys are a batch, wherever they stand, and
        `batches` lists the keys in sorted order.
    axis : int or tuple of int, optional
        The axes that make up one batch. For items × tags, 1 is per-item F1 and 0 is macro F1. For
        a stack of masks it is (1, 2). `batches` counts along the other axes, the last fastest.
    max_positives : int, optional
        The most items that may be selected in each batch.

    Examples
    --------
    >>> days = decide([0.35, 0.9, 0.35, 0.9, 0.1], by=["Mon", "Tue", "Tue", "Tue", "Mon"])
    >>> days.labels.tolist(), days.batches.tolist(), days.k.tolist()
    ([1, 1, 0, 1, 0], ['Mon', 'Tue'], [1, 2])
    >>> decide([[0.9, 0.4, 0.1], [0.6, 0.5, 0.05]], axis=1).labels.tolist()
    [[1, 0, 0], [1, 1, 0]]
    """
    eta = as_probabilities(eta, "eta", ndim=None)
    metric = metrics.get(metric)
    inner = batch_axes(by, axis, eta.ndim)
    one_class_only(eta, "eta", axis)
    solve = partial(_optima, metric=metric, method=method, max_positives=max_positives)
    if by is None:
        labels, k, best = _batching.along_axes(eta, inner, solve)
        keys = np.arange(len(k))
    else:
        keys, batch = as_batches(by, eta=eta)
        labels, k, best = _batching.by_key(eta, batch, metric, method, solve)
    return Decisions(labels=labels, batches=keys, k=k, utility=best)


def optimum_from_samples(
    outcomes: ArrayLike,
    metric: str | Metric = "f1",
    *,
    weights: ArrayLike | None = None,
    max_positives: int | None = None,
) -> Decision:
    """Return the labelling with the best mean metric over sampled outcomes.

    The labels may depend on each other in any way, so the best labelling need not hold the
    likeliest items. Fβ takes 20,000 items that are ever positive, and any other metric 12 items.
    The utility is measured on the samples that chose the labelling, so with few it is optimistic.

    Parameters
    ----------
    outcomes : array-like
        One row of 0/1 labels for each sample.
    weights : array-like, optional
        How likely each row is, on any scale.

    Examples
    --------
    >>> best = optimum_from_samples([[1, 1, 0], [0, 0, 1]], weights=[2, 8])
    >>> best.labels.tolist(), round(best.utility, 3)
    ([0, 0, 1], 0.8)
    """
    table = as_labels(outcomes, "outcomes", ndim=2)
    metric = metrics.get(metric)
    shares = as_weights(weights, "weights", outcomes=table)
    shares /= shares.max()
    most = _cap(max_positives, table.shape[1])
    labels, best = _samples.best_labelling(table, shares / shares.sum(), metric, most)
    labels.flags.writeable = False
    return Decision(labels, int(labels.sum()), best)


def fate_of_one(metric: str | Metric) -> str | None:
    """Return "flagged" or "passed", if a batch of one item is so whatever its probability."""
    unlikely, likely = decide([[0.001], [0.999]], metric, axis=1).k
    if unlikely != likely:
        return None
    return "flagged" if likely else "passed"


def _cap(max_positives: int | None, n: int) -> int:
    return n if max_positives is None else min(as_count(max_positives, "max_positives"), n)
