"""The best labelling when labels depend on each other, from a sample of their outcomes.

For Fβ this is the algorithm of Dembczyński, Waegeman, Cheng and Hüllermeier (2011). If k items are
flagged and S are positive, a flagged item i adds (1 + β²)·y_i / (β²S + k) to Fβ, whichever the
others are. So for each k the best items are those for which that has the highest mean.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from etu_lab._maths.search import first_best
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.etu import _enumeration
from etu_lab.metrics import BuiltIn, Metric

# The most items that are ever positive. The time grows with their square.
LIMIT = 20_000
BLOCK = 128  # values of k at a time: one product of matrices is far quicker than many of vectors


def best_labelling(
    outcomes: Ints, chances: Floats, metric: Metric, most: int
) -> tuple[Ints, float]:
    """Return the labelling, of at most `most` positives, with the highest mean metric."""
    if isinstance(metric, BuiltIn) and metric.family == "fbeta":
        return _fbeta(outcomes, chances, metric.parameter**2, metric.zero_division, most)
    n = outcomes.shape[1]
    if n > _enumeration.SEARCH_LIMIT:
        raise ValueError(
            f"For {metric.name!r} every labelling must be tried, which stops at "
            f"{_enumeration.SEARCH_LIMIT} items, but there are {n:,}. Only Fβ has a faster route."
        )
    chance_of_each = np.bincount(outcomes @ 2 ** np.arange(n), chances, minlength=2**n)
    return _enumeration.best_labelling(chance_of_each.astype(float), metric, most)


def _fbeta(
    outcomes: Ints, chances: Floats, beta_squared: float, z: float, most: int
) -> tuple[Ints, float]:
    seen = np.flatnonzero(outcomes.any(axis=0))
    if len(seen) > LIMIT:
        raise ValueError(
            f"outcomes has {len(seen):,} items that are sometimes positive, and the limit is "
            f"{LIMIT:,}. If the labels are nearly independent, use etu.optimum on their means."
        )
    counts, group = np.unique(outcomes.sum(axis=1), return_inverse=True)
    # joint[s, i] is the chance that item i is positive and that there are counts[s] positives.
    joint = csr_array((chances, (group, np.arange(len(group))))) @ outcomes[:, seen]

    def contributions(k: ArrayLike) -> Floats:
        weights = (1 + beta_squared) / np.add.outer(k, beta_squared * counts)
        return weights @ joint

    utilities = [z * chances[counts[group] == 0].sum()]
    sizes = range(1, min(most, len(seen)) + 1)
    for start in range(0, len(sizes), BLOCK):
        block = sizes[start : start + BLOCK]
        for k, of_each in zip(block, contributions(block), strict=True):
            utilities.append(np.partition(of_each, -k)[-k:].sum())
    k = first_best(np.array(utilities))
    labels = np.zeros(outcomes.shape[1], dtype=np.int64)
    if k:
        labels[seen[np.argsort(-contributions(k), kind="stable")[:k]]] = 1
    return labels, float(utilities[k])
