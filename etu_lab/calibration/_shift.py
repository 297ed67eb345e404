"""Correct probabilities for a change in prevalence (label shift)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize.elementwise import find_root

from etu_lab._shared.batches import as_batches, batch_of_each
from etu_lab._shared.inputs import (
    ANY_SHAPE,
    Floats,
    Ints,
    as_items,
    as_number,
    as_probabilities,
    as_scores,
)

_DOUBT = (
    "The estimated prevalence ran to nearly 0 or 1 in {:,} of {:,} batches. shift assumes that "
    "each class scores as it did before, and that only their shares have moved. That has probably "
    "failed here. With prior=0, such batches are left as they were."
)


@dataclass(frozen=True, eq=False)
class Shift:
    """`probabilities` corrected to a new `prevalence`, except where they were left `unchanged`.

    Each of those two is one value, or with `by` an array with one for each of `batches`.
    """

    probabilities: Floats
    prevalence: Any
    batches: NDArray[Any] | None
    unchanged: Any


def shift(
    probabilities: ArrayLike,
    trained_at: float,
    *,
    prevalence: Any = None,
    by: Any = None,
    prior: float = 0,
) -> Shift:
    """Correct probabilities for a change in prevalence, when each class looks as it did before.

    That holds where the label causes the features, as a disease causes its symptoms. Where the
    conditions move, as the weather does, both classes score lower or higher together, and the
    estimate does harm. So check on labelled batches that it helps.

    An estimate that runs to 0 or 1 would make every case of its batch certain. It shows that the
    assumption has failed, or that the batch is too small, so that batch is left `unchanged`.

    Parameters
    ----------
    probabilities : array-like
        Calibrated where the share of positives was `trained_at`.
    prevalence : float, optional
        The share of positives now. With `by` it may also be a dict or Series from key to share, or
        a list in the order of the sorted keys. If not given, it is estimated by maximum likelihood
        (Saerens, Latinne and Decaestecker, 2002).
    by : array-like, optional
        A key for each row. Each batch then has its own prevalence.
    prior : float, default 0
        Pulls the estimate towards `trained_at`, as would this many labelled rows. It then cannot
        reach 0 or 1, and every batch is corrected.

    Examples
    --------
    >>> now = shift([0.8, 0.8, 0.8, 0.2, 0.2], trained_at=0.5)
    >>> round(now.prevalence, 4), now.probabilities.round(3)
    (0.6667, array([0.889, 0.889, 0.889, 0.333, 0.333]))
    >>> calm = shift([0.1, 0.2, 0.1], trained_at=0.5)
    >>> calm.prevalence, calm.unchanged, calm.probabilities
    (0.0, True, array([0.1, 0.2, 0.1]))
    """
    table = as_items(as_probabilities, probabilities, "probabilities", ANY_SHAPE)
    old = as_number(trained_at, "trained_at", above=0, below=1)
    if as_number(prior, "prior") < 0:
        raise ValueError(f"prior is {prior}, but must be 0 or more.")
    eta = table.ravel()
    keys, batch = batch_of_each(table, "probabilities", by, None)
    unchanged = np.zeros(len(keys), bool)
    if prevalence is None:
        new = _likeliest_prevalence(eta, old, batch, prior)
        ran_out = _ran_out(new, old, np.bincount(batch))
        if not prior:
            unchanged = ran_out
        elif ran_out.any():
            warnings.warn(_DOUBT.format(ran_out.sum(), len(keys)), stacklevel=2)
    else:
        new = _given_prevalence(prevalence, keys)
    yes = eta * (new / old)[batch]
    no = (1 - eta) * ((1 - new) / (1 - old))[batch]
    moves = ~unchanged[batch] & (yes + no > 0)  # a certainty stays one
    shifted = np.divide(yes, yes + no, out=eta, where=moves).reshape(table.shape)
    if by is None:
        return Shift(shifted, prevalence=float(new[0]), batches=None, unchanged=bool(unchanged[0]))
    return Shift(shifted, prevalence=new, batches=keys, unchanged=unchanged)


def _ran_out(new: Floats, old: float, sizes: Ints) -> NDArray[np.bool_]:
    """Whether each estimate is 0 or 1, or leaves a large batch under one case of a usual class."""
    before = np.outer([old, 1 - old], sizes)
    now = np.array([new, 1 - new]) * sizes
    all_but_gone = (sizes >= 500) & (before >= 10) & (now < 1)
    return (all_but_gone | (now == 0)).any(axis=0)


def _given_prevalence(given: Any, keys: NDArray[Any]) -> Floats:
    if hasattr(given, "keys"):
        # Keys that went through the same door compare equal, whichever type of date they were.
        named, position = as_batches(list(given.keys()))
        shares = dict(zip(named[position], (share for _, share in given.items()), strict=True))
        if absent := [key for key in keys if key not in shares]:
            raise ValueError(f"prevalence has no entry for batch {absent[0]}.")
        given = [shares[key] for key in keys]
    new = as_scores(given if np.ndim(given) else [given] * len(keys), "prevalence")
    if len(new) != len(keys) or new.min() < 0 or new.max() > 1:
        raise ValueError(
            f"prevalence must be a share from 0 to 1, or one for each batch ({len(keys)})."
        )
    return new


def _likeliest_prevalence(eta: Floats, old: float, batch: Ints, prior: float) -> Floats:
    """Find, for every batch at once, where the slope of its concave log-likelihood is 0."""
    every = np.arange(batch.max() + 1)
    edge = 1e-13
    yes = eta * (1 - old)
    no = (1 - eta) * old
    lean = eta - old

    def slope(new: Floats, chosen: Ints) -> Floats:
        trial = np.full(len(every), old)
        trial[chosen] = new
        at = trial[batch]
        total = np.bincount(batch, lean / (at * yes + (1 - at) * no))[chosen]
        return total + prior * (old - new) / (new * (1 - new))

    low = np.full(len(every), edge)
    high = np.full(len(every), 1 - edge)
    falls = slope(low, every) <= 0
    rises = slope(high, every) >= 0
    root = find_root(slope, (low, high), args=(every,), tolerances={"xrtol": 1e-13}).x
    return np.select([falls & rises, falls, rises], [old, 0, 1], root)
