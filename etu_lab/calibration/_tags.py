"""A Platt map for each tag of a matrix, and the choice between that and one shared map.

A model is often wrong about each tag in its own way: class weights inflate the rare tags most. No
shared map can mend that, since the mend must change which of an item's tags is the likeliest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from etu_lab._shared.inputs import Floats, Ints, are_probabilities

CLIP = 1e-6  # a forest's vote of exactly 0 would have an infinite logit
LEVELS = 16  # to a standard deviation. Scores are rounded to these, which makes a large fit quick
REACH = 8 * LEVELS
# How hard a tag's slope and intercept are pulled to the shared ones. This steadies a rare tag.
PULL_SLOPE, PULL_INTERCEPT = 1.0, 0.2

FOLDS = 3
FEWEST_ITEMS, MOST_TAGS = 20, 20_000  # for a map of each tag's own
ENOUGH_ITEMS, ENOUGH_TAGS = 2000, 60  # to choose between the two kinds of map


@dataclass(frozen=True, eq=False)
class TagMaps:
    """Tag t has the probability ``sigmoid(slopes[t] * x + intercepts[t])``.

    x is the score's logit, or the score itself if the scores are raw `margins`.
    """

    slopes: Floats
    intercepts: Floats
    margins: bool

    @classmethod
    def fit(
        cls, scores: Floats, y: Ints, tag: Ints, tags: int, margins: bool, weights: Any = None
    ) -> Self:
        """Learn the maps of so many `tags`. Each cell has a score, a label and its `tag`."""
        x = _inputs(scores, margins)
        centre = x.mean()
        spread = x.std() or 1.0
        level = np.rint((x - centre) / spread * LEVELS).clip(-REACH, REACH).astype(np.int64)
        cell = tag * (2 * REACH + 1) + level + REACH
        counts = np.bincount(cell, weights)
        positives = np.bincount(cell, y if weights is None else y * weights)
        used = np.flatnonzero(counts)
        tag, level = np.divmod(used, 2 * REACH + 1)
        table: tuple[Floats, Any, Any] = (level - REACH) / LEVELS, positives[used], counts[used]
        [slope], [intercept] = _sigmoids(*table, np.zeros_like(tag), 1, towards=(0, 0))
        slopes, intercepts = _sigmoids(*table, tag, tags, towards=(slope, intercept))
        return cls(slopes / spread, intercepts - slopes * centre / spread, margins)

    def predict(self, scores: Floats, tag: Ints) -> Floats:
        """Return the probability at each score, which belongs to the tag beside it."""
        return expit(self.slopes[tag] * _inputs(scores, self.margins) + self.intercepts[tag])


def each_tag_is_better(scores: Floats, y: Ints, shared: Callable[[], Any]) -> bool:
    """Whether a map for each column has a lower held-out log loss than one `shared` calibrator."""
    items, tags = scores.shape
    if items < FEWEST_ITEMS or tags > MOST_TAGS:
        return False
    # Sorting the items first makes the answer the same in whatever order they came.
    order = np.lexsort((y.sum(axis=1), scores.sum(axis=1)))
    rng = np.random.default_rng(0)
    commonest = np.argsort(-y.sum(axis=0), kind="stable")
    sample = np.ix_(rng.permutation(order)[:ENOUGH_ITEMS], commonest[:: tags // ENOUGH_TAGS + 1])
    margins = not are_probabilities(scores)
    scores, y = scores[sample], y[sample]
    item, tag = np.indices(y.shape)
    own, alike, common = np.empty((3, *y.shape))
    for fold in range(FOLDS):
        out = item % FOLDS == fold
        # One map of this shape for all the columns is tried too. If it wins, they do not differ.
        for eta, which in (own, tag), (alike, 0 * tag):
            maps = TagMaps.fit(scores[~out], y[~out], which[~out], which.max() + 1, margins)
            eta[out] = maps.predict(scores[out], which[out])
        common[out] = shared().fit(scores[~out], y[~out]).predict(scores[out])
    return _log_loss(y, own) < min(_log_loss(y, alike), _log_loss(y, common))


def _inputs(scores: Floats, margins: bool) -> Floats:
    return scores if margins else logit(scores.clip(CLIP, 1 - CLIP))


def _log_loss(y: Ints, eta: Floats) -> float:
    """Isotonic maps give exact zeros, so no cell may cost more than one chance in 10,000 would."""
    return float(-np.log(np.where(y, eta, 1 - eta).clip(1e-4)).mean())


def _sigmoids(
    x: Floats, positives: Floats, counts: Floats, tag: Ints, tags: int, towards: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Fit sigmoid(a*x + b) to every tag at once, by Newton's method on the penalised log loss."""

    def total(values: Floats) -> Any:
        return np.bincount(tag, values, minlength=tags)

    a, b = np.zeros(tags), logit((total(positives) + 1) / (total(counts) + 2))
    for _ in range(100):
        fitted = expit(a[tag] * x + b[tag])
        error = positives - counts * fitted
        weight = counts * fitted * (1 - fitted)
        push_a = total(error * x) - PULL_SLOPE * (a - towards[0])
        push_b = total(error) - PULL_INTERCEPT * (b - towards[1])
        aa = total(weight * x * x) + PULL_SLOPE
        bb = total(weight) + PULL_INTERCEPT
        ab = total(weight * x)
        da = (bb * push_a - ab * push_b) / (aa * bb - ab**2)
        db = (aa * push_b - ab * push_a) / (aa * bb - ab**2)
        length = np.hypot(da, db)
        if length.max() < 1e-6:
            break
        a += da / np.maximum(length, 1)  # a longer step could overshoot
        b += db / np.maximum(length, 1)
    return a, b
