"""Lay many batches out as tables, a row for each, since NumPy is quick on whole tables."""

from collections.abc import Callable, Iterator

import numpy as np

from etu_lab._shared import batches
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.etu import _fast_integral, _methods, _ragged
from etu_lab.metrics import Metric

_Solve = Callable[[Floats], tuple[Ints, Floats]]  # from a table, to its labels and utilities


def along_axes(eta: Floats, inner: list[int], solve: _Solve) -> tuple[Ints, Ints, Floats]:
    """Return the labels, and each batch's k and utility, where the `inner` axes make a batch."""
    last = range(-len(inner), 0)
    moved = np.moveaxis(eta, inner, last)
    size = np.prod([eta.shape[axis] for axis in inner], dtype=int)
    labels, best = solve(moved.reshape(-1, size))
    return np.moveaxis(labels.reshape(moved.shape), last, inner), labels.sum(axis=1), best


def by_key(
    eta: Floats, batch: Ints, metric: Metric, method: str, solve: _Solve
) -> tuple[Ints, Ints, Floats]:
    """Return the same, given the number of each row's batch."""
    labels = np.empty(eta.size + 1, dtype=np.int64)  # the last place takes the padding's labels
    k = np.empty(batch.max() + 1, dtype=np.int64)
    best = np.empty(len(k))
    for chosen, items, table in _tables(eta, batch.repeat(eta[0].size), metric, method):
        flags, best[chosen] = solve(table)
        labels[items] = flags
        k[chosen] = flags.sum(axis=1)
    return labels[:-1].reshape(eta.shape), k, best


def utilities(eta: Floats, labels: Ints, batch: Ints, metric: Metric, method: str) -> Floats:
    """Return each batch's utility for any labelling. The batches are numbered from 0."""
    selected_first = np.argsort(-labels, kind="stable")
    k = np.bincount(batch, labels).astype(int)
    found = np.empty(len(k))
    for chosen, _, table in _tables(eta[selected_first], batch[selected_first], metric, method):
        curves = _methods.curves(table, metric, method)
        found[chosen] = curves[np.arange(len(chosen)), k[chosen]]
    return found


def _tables(
    eta: Floats, batch: Ints, metric: Metric, method: str
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield some batches, their items and those items' η.

    Batches of nearly one size share a table if the method can cope with padding. Sizes are then
    rounded up to a few binary digits: with three, that adds less than a quarter.
    """
    exact = method == "exact"
    if exact and _fast_integral.ignores_padding(metric):
        digits = 3
        padding = 0.0  # a sure negative
    elif exact and not _fast_integral.applies(metric) and _ragged.applies(metric):
        digits = 1
        padding = np.nan
    else:
        digits = 63  # which rounds nothing
        padding = 0.0

    def width(sizes: Ints) -> Ints:
        step = 2 ** np.maximum(np.frexp(sizes)[1] - digits, 0)
        return np.minimum(-(-sizes // step) * step, sizes.max())

    padded = np.append(eta, padding)
    for chosen, items in batches.tables(batch, width):
        yield chosen, items, padded[items]
