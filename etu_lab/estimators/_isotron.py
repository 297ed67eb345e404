"""The Isotron of Kalai and Sastry (2009), as used in Section 4.2 of the paper."""

from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from etu_lab._shared.inputs import Floats, Ints, as_count, as_weights, unmasked
from etu_lab.calibration import Isotonic
from etu_lab.estimators._binary import BinaryClassifier, signed


def isotron_steps(X: Floats, y: Ints, weights: Floats) -> Iterator[tuple[Floats, Isotonic]]:
    """Yield the coefficients w, and the link fitted to ``X @ w``, after 0, 1, 2, … steps."""
    w = np.zeros(X.shape[1])
    while True:
        scores = X @ w
        link = Isotonic().fit(scores, y, weights)
        yield w, link
        w = w + (weights * (y - link.predict(scores))) @ X / weights.sum()


class Isotron(BinaryClassifier):
    """Learn P(y=1|x) = link(w·x), where the link may be any non-decreasing function.

    Each step fits the link by isotonic regression, then moves w as a perceptron would. The
    features are standardised first. Stopping early is the only regulariser.

    Parameters
    ----------
    max_steps : int
        The most steps to take.
    validation_fraction : float or None
        The share of each class held out to choose the number of steps by squared error, before
        the final fit on all rows. With None, or under 20 distinct rows, take exactly `max_steps`.
    random_state : int, RandomState or None
        Chooses the held-out rows.

    Attributes
    ----------
    coef_, intercept_, link_
        The probability of ``classes_[1]`` is ``link_.predict(X @ coef_ + intercept_)``.
    n_steps_ : int
        The number of steps taken.

    Examples
    --------
    >>> model = Isotron().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.predict_proba([[0], [2.75]])[:, 1].round(2)
    array([0.  , 0.75])
    """

    coef_: Floats
    intercept_: float
    link_: Isotonic

    def __init__(
        self,
        *,
        max_steps: int = 100,
        validation_fraction: float | None = 0.2,
        random_state: Any = 0,
    ) -> None:
        self.max_steps = max_steps
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn w and the link. A weight counts as copies of a row that are held out together."""
        as_count(self.max_steps, "max_steps")
        fraction = self.validation_fraction
        is_a_share = isinstance(fraction, Real) and 0 < fraction < 1
        if fraction is not None and not is_a_share:
            raise ValueError(
                f"validation_fraction is {fraction!r}, but must be between 0 and 1, or None."
            )
        self._learn_classes(y)
        features, y = validate_data(self, unmasked(X, "X"), y, dtype=np.float64)
        labels = (y == self.classes_[1]).astype(np.int64)
        weights = as_weights(sample_weight, "sample_weight", y=labels)
        features, labels, weights = features[weights > 0], labels[weights > 0], weights[weights > 0]
        scaler = StandardScaler().set_output(transform="default")
        features = scaler.fit_transform(features, sample_weight=weights)
        self.n_steps_ = self._choose_steps(features, labels, weights)
        w, self.link_ = next(islice(isotron_steps(features, labels, weights), self.n_steps_, None))
        self.coef_ = w / scaler.scale_
        self.intercept_ = float(-scaler.mean_ @ self.coef_)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each class, in the order of `classes_`."""
        scores = self._project(X)
        eta = self.link_.predict(scores)
        return np.column_stack([1 - eta, eta])

    def decision_function(self, X: ArrayLike) -> Floats:
        """Rank rows as w·x does, even where the link is flat. Positive means ``classes_[1]``."""
        scores = self._project(X)
        return signed(scores, self.link_.predict(scores) > 0.5)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likelier class of each row."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def _project(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "link_")
        features = validate_data(self, unmasked(X, "X"), dtype=np.float64, reset=False)
        return features @ self.coef_ + self.intercept_

    def _choose_steps(self, X: Floats, y: Ints, weights: Floats) -> int:
        random = check_random_state(self.random_state)
        held = np.zeros(len(y), dtype=bool)
        for label in (0, 1):
            rows = random.permutation(np.flatnonzero(y == label))
            held[rows[: int(len(rows) * (self.validation_fraction or 0))]] = True
        if len(np.unique(y[held])) < 2 or len(set(map(bytes, X))) < 20:
            return int(self.max_steps)
        X_held, y_held = X[held], y[held]
        steps = islice(isotron_steps(X[~held], y[~held], weights[~held]), int(self.max_steps) + 1)
        errors = [weights[held] @ (y_held - link.predict(X_held @ w)) ** 2 for w, link in steps]
        return int(np.argmin(errors))
