"""Turn scores into probabilities, and check whether probabilities mean what they say."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import isotonic_regression
from scipy.optimize.elementwise import find_root
from scipy.special import expit, log_expit, logit, ndtri

from etu_lab._shared.batches import as_batches, batch_of_each
from etu_lab._shared.inputs import (
    ANY_SHAPE,
    Floats,
    Ints,
    as_count,
    as_items,
    as_number,
    as_probabilities,
    as_scores,
    item_weights,
    labelled,
)

__all__ = ["Isotonic", "Platt", "Reliability", "Shift", "reliability", "shift"]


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
        positives, negatives = weights @ y, weights @ (1 - y)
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

    a, b = 0.0, float(logit(shares @ targets))
    if np.ptp(x) == 0 or np.ptp(targets) == 0:
        return a, b
    z = np.full(len(x), b)
    before = loss(z)
    for _ in range(100):
        fitted = expit(z)
        error, weight = shares * (targets - fitted), shares * fitted * (1 - fitted)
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
        a, b, z, before = a + step * da, b + step * db, z + step * dz, after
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
        made._origin, made.probabilities_ = 0, np.array(probabilities, float)
        made._knots = made.scores_ = np.array(scores, float)
        return made

    def _fit(self, scores: Floats, y: Ints, weights: Floats) -> None:
        if (scores[1:] <= scores[:-1]).all():  # a ranking needs no sort
            scores, y, weights = scores[::-1], y[::-1], weights[::-1]
            first = np.r_[True, scores[1:] != scores[:-1]]
            distinct, group = scores[first], first.cumsum() - 1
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
        knots, heights = self._knots, self.probabilities_
        scores = np.clip(scores, knots[0], knots[-1])
        left = np.searchsorted(knots, scores, side="right") - 1
        right = np.minimum(left + 1, len(knots) - 1)
        shrink = np.where(np.maximum(-knots[left], knots[right]) > 1e300, 0.5, 1)
        start = shrink * knots[left]
        width = shrink * knots[right] - start
        share = (shrink * scores - start) / np.where(width > 0, width, 1)
        return np.minimum(heights[left] + share * (heights[right] - heights[left]), heights[right])


@dataclass(frozen=True, eq=False, repr=False)
class Reliability:
    """A reliability table, with one entry for each bin that holds an item.

    Attributes
    ----------
    predicted, observed : array
        The mean probability in the bin, and the share of its labels that are positive.
    counts : array
        The number of items in the bin, or their total weight.
    low, high : array
        Wilson's 95% interval for `observed`.
    ece : float
        The expected calibration error: the mean over items of ``|predicted - observed|``.
    """

    predicted: Floats
    observed: Floats
    counts: NDArray[Any]
    low: Floats
    high: Floats
    ece: float

    def __repr__(self) -> str:
        rows = zip(self.predicted, self.observed, self.low, self.high, self.counts, strict=True)
        lines = ["{:9.3f}  {:8.3f}  {:.3f} to {:.3f}  {:7.7g}".format(*row) for row in rows]
        header = "predicted  observed    95% interval    count"
        return "\n".join([header, *lines, f"expected calibration error {self.ece:.3f}"])


def reliability(
    y_true: ArrayLike,
    probabilities: ArrayLike,
    *,
    bins: int = 10,
    strategy: str = "uniform",
    sample_weight: ArrayLike | None = None,
) -> Reliability:
    """Group items by predicted probability, and count how often each group is positive.

    Parameters
    ----------
    y_true, probabilities : array-like
        The labels, and the predicted probability that each is positive.
    bins : int
        How many bins to make. A probability on an edge goes in the lower bin.
    strategy : {"uniform", "quantile"}
        Bins of equal width, or of equal count as far as ties allow.
    sample_weight : array-like, optional
        A weight of 3 counts as three copies of the item, in the intervals too.

    Examples
    --------
    >>> reliability([1, 0, 1, 0], [0, 0.1, 0.8, 1], bins=4)
    predicted  observed    95% interval    count
        0.050     0.500  0.095 to 0.905        2
        0.900     0.500  0.095 to 0.905        2
    expected calibration error 0.425
    """
    y, eta = labelled(as_probabilities, ANY_SHAPE, y_true=y_true, probabilities=probabilities)
    bins = as_count(bins, "bins", 1)
    weights = item_weights(sample_weight, y).reshape(y.shape)
    y, eta, weights = y[weights > 0], eta[weights > 0], weights[weights > 0]
    edges = np.arange(1, bins) / bins
    if strategy == "uniform":
        # Compared in single precision, 0.1 falls in the same bin as a float32 and as a float64.
        index = np.searchsorted(edges.astype(np.float32), eta.astype(np.float32))
    elif strategy == "quantile":
        # Equal probabilities stay together, in the bin that holds the middle one of them.
        group = np.unique(eta, return_inverse=True)[1]
        tied, one = np.bincount(group, weights), min(1, weights.min())
        middle = tied.cumsum() - (tied + one) / 2
        index = np.searchsorted(np.arange(1, bins) * (tied.sum() - one), bins * middle)[group]
    else:
        raise ValueError(f"strategy is {strategy!r}, but must be 'uniform' or 'quantile'.")

    counts = np.bincount(index, None if sample_weight is None else weights)
    used = counts > 0
    counts = counts[used]
    predicted = np.bincount(index, weights * eta)[used] / counts
    observed = np.bincount(index, weights * y)[used] / counts
    ece = float(np.average(np.abs(predicted - observed), weights=counts))
    return Reliability(predicted, observed, counts, *_wilson(observed, counts), ece)


def _wilson(share: Floats, counts: NDArray[Any]) -> tuple[Floats, Floats]:
    pull = ndtri(0.975) ** 2 / counts
    centre = (share + pull / 2) / (1 + pull)
    radius = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # Rounding must not leave the share outside its interval: error bars refuse a negative length.
    return np.clip(centre - radius, 0, share), np.clip(centre + radius, share, 1)


@dataclass(frozen=True, eq=False)
class Shift:
    """`probabilities` at a new `prevalence`: one number, or with `by` one for each of `batches`."""

    probabilities: Floats
    prevalence: Any
    batches: NDArray[Any] | None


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
    estimate does harm. So check on labelled batches that it helps. If the estimate leaves a batch
    of 500 or more with less than one case of a class, there is a warning.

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
        Pulls the estimate towards `trained_at`, as would this many labelled rows. Without it the
        estimate for a small batch is often 0 or 1.

    Examples
    --------
    >>> now = shift([0.8, 0.8, 0.8, 0.2, 0.2], trained_at=0.5)
    >>> round(now.prevalence, 4), now.probabilities.round(3)
    (0.6667, array([0.889, 0.889, 0.889, 0.333, 0.333]))
    """
    table = as_items(as_probabilities, probabilities, "probabilities", ANY_SHAPE)
    old = as_number(trained_at, "trained_at", above=0, below=1)
    if as_number(prior, "prior") < 0:
        raise ValueError(f"prior is {prior}, but must be 0 or more.")
    eta, (keys, batch) = table.ravel(), batch_of_each(table, "probabilities", by, None)
    if prevalence is None:
        new = _likeliest_prevalence(eta, old, batch, prior)
        _doubt_extremes(new, old, np.bincount(batch))
    else:
        new = _given_prevalence(prevalence, keys)
    yes, no = eta * (new / old)[batch], (1 - eta) * ((1 - new) / (1 - old))[batch]
    shifted = np.divide(yes, yes + no, out=eta, where=yes + no > 0)  # a certainty stays one
    shifted = shifted.reshape(table.shape)
    return Shift(shifted, float(new[0]), None) if by is None else Shift(shifted, new, keys)


def _doubt_extremes(new: Floats, old: float, sizes: Ints) -> None:
    """Warn if a class that should have had ten cases in a large batch is all but gone from it."""
    before, now = np.outer([old, 1 - old], sizes), np.array([new, 1 - new]) * sizes
    gone = (sizes >= 500) & (before >= 10) & (now < 1)
    if gone.any():
        ends = " or ".join(str(end) for end in np.flatnonzero(gone.any(axis=1)))
        where = f" in {gone.sum():,} of {len(sizes):,} batches" * (len(sizes) > 1)
        warnings.warn(
            f"The estimated prevalence ran to {ends}{where}. shift assumes that each class scores "
            "as it did before, and that only their shares have moved. That has probably failed "
            "here. Keep the probabilities as they were, unless labelled batches show a gain.",
            stacklevel=3,
        )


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
    every, edge = np.arange(batch.max() + 1), 1e-13
    yes, no, lean = eta * (1 - old), (1 - eta) * old, eta - old

    def slope(new: Floats, chosen: Ints) -> Floats:
        trial = np.full(len(every), old)
        trial[chosen] = new
        at = trial[batch]
        total = np.bincount(batch, lean / (at * yes + (1 - at) * no))[chosen]
        return total + prior * (old - new) / (new * (1 - new))

    low, high = np.full(len(every), edge), np.full(len(every), 1 - edge)
    falls, rises = slope(low, every) <= 0, slope(high, every) >= 0
    root = find_root(slope, (low, high), args=(every,), tolerances={"xrtol": 1e-13}).x
    return np.select([falls & rises, falls, rises], [old, 0, 1], root)
