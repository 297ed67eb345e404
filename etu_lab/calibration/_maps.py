"""Maps from a model's scores to probabilities: Platt scaling and isotonic regression."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression
from scipy.special import expit, log_expit, logit

from etu_lab._shared.inputs import (
    ANY_SHAPE,
    Floats,
    Ints,
    as_items,
    as_scores,
    item_weights,
    labelled,
)


class _Calibrator:
    """The input checks that Platt and Isotonic share."""

    _fit: Any  # each kind has its own
    _predict: Any
    _origin: int
    _two_tags = False  # unless it was fitted to two columns, two are taken for the two classes

    def fit(self, scores: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the map from labelled scores, best from rows that the model did not train on.

        One map serves a whole matrix of tags, or stack of masks. A weight of 3 counts as three
        copies of the item.
        """
        labels, floats = labelled(as_scores, ANY_SHAPE, y=y, scores=scores)
        self._two_tags = labels.shape[1:] == (2,)
        weights = item_weights(sample_weight, labels).reshape(labels.shape)
        used = weights > 0
        # Floats cannot tell neighbouring integers apart past 2**53, so count from the middle one.
        huge = np.asarray(scores).dtype.kind in "iu" and np.abs(floats[used]).max() >= 2**53
        self._origin = int(np.median(floats[used])) if huge else 0
        self._fit(
            (self._from_origin(scores) if huge else floats)[used], labels[used], weights[used]
        )
        return self

    def predict(self, scores: ArrayLike) -> Floats:
        """Return the probability of a positive label at each score, in the same shape."""
        if not hasattr(self, "_origin"):
            raise ValueError(f"This {self!r} is not fitted yet. Call fit(scores, y) first.")
        return self._predict(self._from_origin(scores))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return no options. This lets scikit-learn clone a calibrator."""
        return {}

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def _from_origin(self, scores: ArrayLike) -> Floats:
        floats = as_items(as_scores, scores, "scores", ANY_SHAPE if self._two_tags else None)
        if self._origin and np.asarray(scores).dtype.kind in "iu":
            return (np.reshape(scores, floats.shape).astype(object) - self._origin).astype(float)
        return floats - float(self._origin)


class Platt(_Calibrator):
    """Platt scaling: the probability is ``sigmoid(slope_ * score + intercept_)``.

    With P positives and N negatives, the fit aims at (P+1)/(P+2) and 1/(N+2) in place of 1 and 0
    (Platt, 1999), which keeps it finite when the classes separate or one is missing.

    Examples
    --------
    >>> Platt().fit([-1, -1, 1, 1], [0, 0, 1, 1]).predict([-1, 0, 1]).round(6)
    array([0.25, 0.5 , 0.75])
    """

    slope_: float
    intercept_: float

    def _fit(self, scores: Floats, y: Ints, weights: Floats) -> None:
        positives = weights @ y
        negatives = weights @ (1 - y)
        targets = np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        # Dividing by a power of two is exact, and brings scores of any size into [-1, 1].
        self._exponent = np.frexp(np.abs(scores).max())[1]
        scaled = np.ldexp(scores, -self._exponent)
        self._centre = np.median(scaled)
        self._a, self._b = _fit_sigmoid(scaled - self._centre, targets, weights / weights.sum())
        with np.errstate(over="ignore"):
            self.slope_ = float(np.ldexp(self._a, -self._exponent))
        centre = self._centre + np.ldexp(float(self._origin), -self._exponent)
        self.intercept_ = float(self._b - self._a * centre)

    def _predict(self, scores: Floats) -> Floats:
        with np.errstate(over="ignore"):
            # An overflow is capped, since a flat fit would otherwise meet 0 * infinity.
            x = np.nan_to_num(np.ldexp(scores, -self._exponent)) - self._centre
            return expit(self._a * x + self._b)


def _fit_sigmoid(x: Floats, targets: Floats, shares: Floats) -> tuple[float, float]:
    """Minimise the log loss of sigmoid(a*x + b) by Newton's method, which no scale upsets."""

    def loss(z: Floats) -> float:
        return float(shares @ ((1 - targets) * z - log_expit(z)))

    a = 0.0
    b = float(logit(shares @ targets))
    if np.ptp(x) == 0 or np.ptp(targets) == 0:
        return a, b
    z = np.full(len(x), b)
    before = loss(z)
    for _ in range(100):
        fitted = expit(z)
        error = shares * (targets - fitted)
        weight = shares * fitted * (1 - fitted)
        # About the weighted mean of x, the steps in slope and in height are independent.
        mean = np.average(x, weights=weight)
        da = error @ (x - mean) / (weight @ (x - mean) ** 2)
        db = error.sum() / weight.sum() - da * mean
        dz = da * x + db
        if error @ dz < 1e-13:  # The gain is now too small for the loss to show.
            return a + da, b + db
        step = 1.0
        while (after := loss(z + step * dz)) > before:
            step /= 2
        a = a + step * da
        b = b + step * db
        z = z + step * dz
        before = after
    return a, b


class Isotonic(_Calibrator):
    """Isotonic calibration: the closest non-decreasing map from scores to labels.

    The map joins the points (`scores_`, `probabilities_`) with straight lines, and is flat beyond
    them. It gives many scores the same probability; use the raw score to rank those.

    Examples
    --------
    >>> isotonic = Isotonic().fit([0.2, 0.4, 0.4, 0.4, 0.7], [0, 1, 0, 0, 1])
    >>> isotonic.predict([0.05, 0.4, 0.95]).round(3)
    array([0.   , 0.333, 1.   ])
    """

    scores_: Floats
    probabilities_: Floats

    @classmethod
    def _through(cls, scores: list[float], probabilities: list[float]) -> Self:
        """Return the map that joins these points."""
        made = cls()
        made._origin = 0
        made.probabilities_ = np.array(probabilities, float)
        made._knots = made.scores_ = np.array(scores, float)
        return made

    def _fit(self, scores: Floats, y: Ints, weights: Floats) -> None:
        if (scores[1:] <= scores[:-1]).all():  # a ranking needs no sort
            scores, y, weights = scores[::-1], y[::-1], weights[::-1]
            first = np.r_[True, scores[1:] != scores[:-1]]
            distinct = scores[first]
            group = first.cumsum() - 1
        else:
            distinct, group = np.unique(scores, return_inverse=True)
        counts = np.bincount(group, weights)
        fit = isotonic_regression(np.bincount(group, weights * y) / counts, weights=counts)
        ends = np.union1d(fit.blocks[:-1], fit.blocks[1:] - 1)
        self._knots = distinct[ends]
        self.scores_ = self._knots + float(self._origin)
        self.probabilities_ = np.clip(fit.x[ends], 0, 1)

    def _predict(self, scores: Floats) -> Floats:
        # np.interp would do, but its slopes overflow when knots are very close or very far apart.
        knots = self._knots
        heights = self.probabilities_
        scores = np.clip(scores, knots[0], knots[-1])
        left = np.searchsorted(knots, scores, side="right") - 1
        right = np.minimum(left + 1, len(knots) - 1)
        shrink = np.where(np.maximum(-knots[left], knots[right]) > 1e300, 0.5, 1)
        start = shrink * knots[left]
        width = shrink * knots[right] - start
        share = (shrink * scores - start) / np.where(width > 0, width, 1)
        return np.minimum(heights[left] + share * (heights[right] - heights[left]), heights[right])
