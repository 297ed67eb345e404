"""Population Utility: the metric of the whole population's confusion matrix (Definition 1)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import expit

from etu_lab import metrics
from etu_lab._maths import cuts
from etu_lab._maths.search import TIE, finite, is_tp_monotonic, not_monotonic
from etu_lab._maths.sums import running_total
from etu_lab._shared.batches import batch_of_each
from etu_lab._shared.inputs import as_probabilities, as_scores, item_weights, labelled
from etu_lab.metrics import Metric
from etu_lab.populations import Beta, Binormal, Discrete

__all__ = ["Rule", "optimum", "tune", "utility"]

_Population = Discrete | Beta | Binormal


@dataclass(frozen=True)
class Rule:
    """Select every item whose score is at least `threshold`, and reach `utility`."""

    threshold: float
    utility: float


def utility(
    population: _Population | ArrayLike, threshold: ArrayLike, metric: str | Metric = "f1"
) -> Any:
    """Return the Population Utility of the rule η ≥ threshold.

    `population` comes from `etu_lab.populations`, or is an array of equally likely values of η.
    An array of thresholds gives an array of utilities.

    >>> utility(Beta(1, 1), 0.5)
    0.75
    """
    population = _as_population(population)
    return metrics.get(metric)(*population.rates(threshold), population.prevalence)


def optimum(population: _Population | ArrayLike, metric: str | Metric = "f1") -> Rule:
    """Return the rule η ≥ threshold with the highest Population Utility.

    The metric must be TP-monotonic. In a continuous population no classifier then does better. In
    a discrete one, a classifier that selects *part* of a group can, for a metric such as the G-mean
    (never for Fβ, Jaccard, AM or accuracy); here each group is selected whole or not at all.

    Between groups, the threshold lies about halfway; 0 selects them all, and infinity none.
    Precision has no optimum in a continuous population, so its threshold comes back close to 1.

    >>> best = optimum(Beta(1, 1))
    >>> round(best.threshold, 6), round(best.utility, 6)
    (0.381966, 0.763932)
    """
    population = _as_population(population)
    metric = metrics.get(metric)
    if not is_tp_monotonic(metric):
        raise not_monotonic(metric, "To compare thresholds all the same, use pu.utility.")
    if not isinstance(population, Discrete):
        threshold = _best_threshold(population, metric)
        return Rule(threshold, utility(population, threshold, metric))
    levels = np.unique(population.eta[population.mass > 0])[::-1]
    utilities = finite(utility(population, np.r_[np.inf, levels], metric), metric)
    threshold, best = cuts.best(levels, utilities)
    return Rule(max(threshold, 0.0), best)


def tune(
    y_true: ArrayLike,
    scores: ArrayLike,
    metric: str | Metric = "f1",
    *,
    by: Any = None,
    axis: int | tuple[int, ...] | None = None,
    sample_weight: ArrayLike | None = None,
) -> Rule:
    """Return the rule ``scores >= threshold`` that does best on labelled items, in O(n log n).

    Scores may be probabilities or raw margins. Every cut between two distinct scores is tried, as
    are selecting nothing (the threshold is then infinity) and everything (minus infinity). Of
    equally good cuts, the one that selects fewest wins. The utility is measured on the items it
    was tuned on, so it is optimistic.

    With `by`, a key for each row, this is the *daily cut*: the one threshold with the best mean
    of the batches' own scores. For a matrix of tags or a stack of masks, `axis` says what a batch
    is, as in `etu.decide`. A weight of 3 counts as three copies of the item, in its batch.

    >>> tune([1, 1, 0, 0], [0.85, 0.65, 0.45, 0.25])
    Rule(threshold=0.55, utility=1.0)
    >>> y, scores = [1, 0, 0, 1, 1, 1, 0, 0, 0, 0], [.3, .2, .1, .9, .8, .7, .5, .45, .4, .35]
    >>> tune(y, scores).threshold, tune(y, scores, by=["Mon"] * 3 + ["Tue"] * 7).threshold
    (0.6, 0.25)
    """
    labels, values = labelled(as_scores, axis, y_true=y_true, scores=scores)
    metric = metrics.get(metric)
    weights = item_weights(sample_weight, labels)
    _, batch = batch_of_each(labels, "y_true", by, axis)
    labels = labels.ravel()
    values = values.ravel()
    pooled = by is None and not batch.any()
    counts_rows = pooled and sample_weight is None  # in one batch, and with no weights
    if not is_tp_monotonic(metric, len(labels) if counts_rows else None):
        raise not_monotonic(metric, "To compare thresholds all the same, use Metric.score.")
    order = np.argsort(-values)
    if not weights.all():
        order = order[weights[order] > 0]
    if pooled:
        utilities = cuts.pooled(labels[order], metric, None if counts_rows else weights[order])
    else:
        start, gains = cuts.gains(labels[order], metric, weights[order], batch[order])
        utilities = start + running_total(gains)
    threshold, best = cuts.best(values[order], utilities, np.asarray(scores).dtype)
    return Rule(threshold, best)


def _as_population(population: _Population | ArrayLike) -> _Population:
    if isinstance(population, Discrete | Beta | Binormal):
        return population
    return Discrete(as_probabilities(population, "population"))


def _best_threshold(population: Beta | Binormal, metric: Metric) -> float:
    """Zoom in on the best threshold of a grid, until rounding hides the differences."""
    p = population.prevalence
    grid = np.unique(np.r_[0, expit(np.linspace(-20, 20, 201)), p, 1])
    for _ in range(5):
        u, v = population.rates(grid)
        # A ratio of numbers that have all but underflowed is noise.
        utilities = finite(metric(u * (v > 1e-250), v * (v > 1e-250), p), metric)
        best = int(utilities.argmax())
        threshold = float(grid[best])
        worse = np.flatnonzero(utilities < utilities[best] - TIE * abs(utilities[best]))
        low = grid[worse[worse < best].max(initial=0)]
        high = grid[worse[worse > best].min(initial=len(grid) - 1)]
        grid = np.unique(np.append(np.linspace(low, high, 65), threshold))

    def gain(t: float) -> float:
        """How much it helps to select a few more items whose η is t."""
        u, v = population.rates(t)
        few = np.array([1e-4, -1e-4]) * min(p, 1 - p)
        more, fewer = metric.formula(u + t * few, v + few, np.array(p))
        return more - fewer

    # The peak is flat, most of all where few items lie, but the gain crosses 0 there sharply.
    if gain(low) < 0 < gain(high):
        try:
            root = float(f"{brentq(gain, low, high, xtol=1e-14):.9g}")
        except ValueError:  # the metric is undefined somewhere on the way
            return threshold
        if utility(population, root, metric) >= utilities[best] - TIE * abs(utilities[best]):
            return root
    return threshold
