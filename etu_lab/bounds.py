"""The paper's error bounds, as numbers.

`lemma_1` and `dkw` bound the distance between a threshold's Population Utility and its Expected
Test Utility on a random batch of n items, for all thresholds at once. `lemma_2` and `lemma_3`
bound the error of the two approximations. A bound of 1 or more is true but says nothing, since
the metrics lie in [0, 1]. `n` and `k` may be arrays.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etu_lab import metrics
from etu_lab._shared.inputs import Floats, as_number, as_scores, unmasked
from etu_lab.metrics import BuiltIn, Metric

__all__ = ["dkw", "lemma_1", "lemma_2", "lemma_3"]


def lemma_1(n: ArrayLike, metric: str | Metric = "f1", *, p: float, delta: float = 0.05) -> Any:
    """Return Lemma 1's bound, which holds for a share 1 - δ of batches at prevalence p.

    With L the largest p-Lipschitz constant, it is 4L√(2 ln(n+1)/n) + 3L√(ln(4/δ)/2n) + L/√n.
    Lesson 6 derives this bound and `dkw`, and lesson 7 derives Lemmas 2 and 3.

    >>> print(lemma_1(100, p=0.5).round(2))
    7.04
    """
    n = _counts(n, "n", least=1)
    delta = as_number(delta, "delta", above=0, below=1)
    largest = max(metrics.get(metric).lipschitz(p))
    terms = 4 * np.sqrt(2 * np.log(n + 1)) + 3 * np.sqrt(np.log(4 / delta) / 2) + 1
    return largest * terms / np.sqrt(n)


def dkw(n: ArrayLike, metric: str | Metric = "f1", *, p: float, delta: float = 0.05) -> Any:
    """Return a tighter bound on the same distance: (U+V+P)·√(ln(2/δ)/2n) + (U+P)/(2√n).

    By the Dvoretzky-Kiefer-Wolfowitz inequality, the batch's share of η ≥ t is within the first
    root of the population's, for all t at once. As η·1[η ≥ t] = ∫₀¹ 1[η ≥ max(t, s)] ds, so are
    its expected u and p. The labels then move each of those by at most 1/(2√n) on average.

    >>> print(dkw(100, p=0.5).round(2))
    1.39
    """
    n = _counts(n, "n", least=1)
    delta = as_number(delta, "delta", above=0, below=1)
    for_u, for_v, for_p = metrics.get(metric).lipschitz(p)
    from_items = (for_u + for_v + for_p) * np.sqrt(np.log(2 / delta) / (2 * n))
    from_labels = (for_u + for_p) / (2 * np.sqrt(n))
    return from_items + from_labels


def lemma_2(n: ArrayLike, metric: str | Metric = "f1", *, k: ArrayLike) -> Any:
    """Return A/(2n), which bounds the zeroth order's error when k of n items are selected.

    A bounds the second derivatives in u and p. With v = k/n it is β²(1+β²)/v² for Fβ and 4/v²
    for Jaccard, the metrics that this function knows. At k = 0 the bound is infinite.

    >>> print(lemma_2(100, k=50), lemma_2(100, "f2", k=50))
    0.04 0.4
    """
    n = _counts(n, "n", least=1)
    return _largest_derivative(metric, n, k, order=2) / (2 * n)


def lemma_3(n: ArrayLike, metric: str | Metric = "f1", *, k: ArrayLike) -> Any:
    """Return B/(3n^1.5), which bounds the second order's error when k of n items are selected.

    B bounds the third derivatives: 2β⁴(1+β²)/v³ for Fβ and 12/v³ for Jaccard.

    >>> print(lemma_3(100, k=50).round(4))
    0.0107
    """
    n = _counts(n, "n", least=1)
    return _largest_derivative(metric, n, k, order=3) / (3 * n**1.5)


def _largest_derivative(metric: str | Metric, n: Floats, k: ArrayLike, order: int) -> Floats:
    metric = metrics.get(metric)
    k = _counts(k, "k", least=0)
    if np.any(k > n):
        raise ValueError("k is above n, but a batch cannot select more items than it has.")
    scales = isinstance(metric, BuiltIn) and metric.facts.derivatives(metric.parameter)
    if not scales:
        raise ValueError(
            f"metric is {metric.name!r}, but the derivatives are bounded here only for Fβ "
            "and Jaccard. To see the real error, compare etu.curve with its method='exact'."
        )
    with np.errstate(divide="ignore"):
        return scales[order - 2] * (n / k) ** order


def _counts(values: ArrayLike, name: str, least: int) -> Floats:
    counts = as_scores(np.ravel(unmasked(values, name)), name)
    if (bad := (counts < least) | (counts % 1 != 0)).any():
        raise ValueError(
            f"{name} holds {counts[bad][0]:g}, but must hold whole numbers, {least} or more."
        )
    return counts.reshape(np.shape(values))
