"""Expected Test Utility straight from Definition 2: a sum over all 2ⁿ outcomes.

An outcome, or a labelling, is an integer whose bit i says whether item i is positive.
"""

import numpy as np

from etu_lab._maths.search import every_value, finite, first_best, not_monotonic
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.metrics import Metric

LIMIT = 20
SEARCH_LIMIT = 12


def curves(eta: Floats, metric: Metric) -> Floats:
    """Return, for each row, the utility of selecting its first k items, k = 0 … n."""
    n = eta.shape[1]
    if n > LIMIT:
        raise ValueError(
            f"method='enumeration' sums 2ⁿ outcomes and stops at {LIMIT} items, but there are {n}. "
            "Use method='exact'."
        )
    first_k = 2 ** np.arange(n + 1) - 1  # the labellings whose lowest k bits are set
    return _utilities(independent(eta), first_k, metric)


def independent(eta: Floats) -> Floats:
    """Return, for each row, the chance of each outcome if the labels are independent."""
    chances = np.ones((len(eta), 1))
    for column in eta.T[:, :, None]:
        chances = np.hstack([chances * (1 - column), chances * column])
    return chances


def search(eta: Floats, metric: Metric, method: str, most: int) -> tuple[Ints, Floats]:
    """Return each row's best labels and their utility, for a metric that is not TP-monotonic."""
    if method != "enumeration" or eta.shape[1] > SEARCH_LIMIT:
        raise not_monotonic(
            metric,
            f"method='enumeration' tries every labelling of up to {SEARCH_LIMIT} items, and "
            "etu.utility values any one labelling.",
        )
    labels = np.empty(eta.shape, dtype=np.int64)
    best = np.empty(len(eta))
    for i, order in enumerate(np.argsort(-eta, kind="stable")):
        [chances] = independent(eta[None, i, order])
        labels[i, order], best[i] = best_labelling(chances, metric, most)
    return labels, best


def best_labelling(chances: Floats, metric: Metric, most: int) -> tuple[Ints, float]:
    """Try every labelling with at most `most` positives, fewest first, on one batch's outcomes."""
    labellings = np.arange(len(chances))
    labellings = labellings[np.argsort(np.bitwise_count(labellings), kind="stable")]
    labellings = labellings[np.bitwise_count(labellings) <= most]
    utilities = finite(_utilities(chances[None], labellings, metric)[0], metric)
    best = first_best(utilities)
    n = len(chances).bit_length() - 1
    return (labellings[best] >> np.arange(n)) & 1, float(utilities[best])


def _utilities(chances: Floats, labellings: Ints, metric: Metric) -> Floats:
    n = chances.shape[1].bit_length() - 1
    # Φ depends on three counts only, so it is worked out once for each and then looked up.
    phi = every_value(metric, n)
    outcomes = np.arange(2**n)
    positives = np.bitwise_count(outcomes)
    utilities = np.empty((len(chances), len(labellings)))
    for i, labelling in enumerate(labellings):
        k = np.bitwise_count(labelling)
        tp = np.bitwise_count(outcomes & labelling)
        values = phi[k][tp, positives]
        utilities[:, i] = (chances * finite(values, metric)).sum(axis=1)
    return utilities
