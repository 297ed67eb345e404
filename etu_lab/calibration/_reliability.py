"""Check whether probabilities mean what they say."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from etu_lab._shared.inputs import (
    ANY_SHAPE,
    Floats,
    as_count,
    as_probabilities,
    item_weights,
    labelled,
)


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
        tied = np.bincount(group, weights)
        one = min(1, weights.min())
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
    low, high = _wilson(observed, counts)
    return Reliability(
        predicted=predicted, observed=observed, counts=counts, low=low, high=high, ece=ece
    )


def _wilson(share: Floats, counts: NDArray[Any]) -> tuple[Floats, Floats]:
    pull = ndtri(0.975) ** 2 / counts
    centre = (share + pull / 2) / (1 + pull)
    radius = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # Rounding must not leave the share outside its interval: error bars refuse a negative length.
    return np.clip(centre - radius, 0, share), np.clip(centre + radius, share, 1)
