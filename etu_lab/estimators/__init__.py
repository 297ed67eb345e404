"""The paper's methods as scikit-learn classifiers.

`ETUClassifier` and `PUClassifier` wrap a model and decide for a metric; `Isotron` is a model.
As everywhere in scikit-learn, ``score`` is accuracy, so give GridSearchCV a ``scoring``, such as
`batch_scorer`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from etu_lab import etu, metrics, pu
from etu_lab._shared.batches import batch_of_each
from etu_lab._shared.inputs import Floats, Ints, are_probabilities
from etu_lab.calibration import Isotonic, Platt, TagMaps, each_tag_is_better
from etu_lab.estimators._binary import decide, signed
from etu_lab.estimators._isotron import Isotron
from etu_lab.estimators._scorer import batch_scorer
from etu_lab.estimators._wrapper import HeldOut, Wrapper

__all__ = ["ETUClassifier", "Isotron", "PUClassifier", "batch_scorer"]

_CALIBRATORS = {"isotonic": Isotonic, "platt": Platt}


class ETUClassifier(Wrapper):
    """Label each batch so that its expected metric is highest (Definition 2 of the paper).

    A row's label depends on the other rows of its batch. ``predict(X, by=day)`` says which rows
    form a batch, and without `by` they all do. If the target is a 0/1 matrix of items × tags, each
    item is a batch.

    Parameters
    ----------
    estimator : classifier
        Gives the scores. A copy is fitted, or one for each tag if it cannot take a matrix.
    metric : Metric or str
        What a batch is judged by.
    calibration : {"isotonic", "platt", None}
        How to turn the scores into probabilities. Where that makes ties, the score breaks them.
        Each tag gets a Platt map of its own instead, if that has the lower held-out log loss.
        None trusts the model's probabilities, which class weights or resampling would inflate.
    cv : int, splitter or None
        The folds whose held-out scores train the calibration. None uses the fitted model's scores
        on its own training rows, as the paper does: quicker, but wrong for a model that overfits.
    method, max_positives
        As in `etu_lab.etu.decide`.
    pos_label : label or None
        The positive class. None recognises 1, True, "yes" and the like, and refuses other labels,
        such as churn and stay.

    Attributes
    ----------
    estimator_, calibrator_, classes_, pos_label_
        The fitted model, the fitted calibration (or None), both classes and the positive one.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = [[x] for x in range(20)], [0] * 10 + [1] * 10
    >>> model = ETUClassifier(LogisticRegression()).fit(X, y)
    >>> model.predict([[2], [17], [12], [3]], by=["Mon", "Mon", "Tue", "Tue"])
    array([0, 1, 1, 0])
    """

    _takes_tags = True
    _refuses_one_row = True
    __metadata_request__predict = {"by": True}
    __metadata_request__decision_function = {"by": True}

    def __init__(
        self,
        estimator: Any,
        *,
        metric: metrics.Metric | str = "f1",
        calibration: str | None = "isotonic",
        cv: Any = 5,
        method: str = "exact",
        max_positives: int | None = None,
        pos_label: Any = None,
    ) -> None:
        self.estimator = estimator
        self.metric = metric
        self.calibration = calibration
        self.cv = cv
        self.method = method
        self.max_positives = max_positives
        self.pos_label = pos_label

    def _check_options(self) -> None:
        # A batch of one shows up a bad option now, before the slow part.
        etu.optimum([0.5], self.metric, method=self.method, max_positives=self.max_positives)
        if self.calibration not in (None, *_CALIBRATORS):
            raise ValueError(
                f"calibration is {self.calibration!r}, but must be 'isotonic', 'platt' or None."
            )

    def _fit_decision(self, held_out: Callable[[], HeldOut]) -> None:
        methods = ["decision_function", "predict_proba"]  # margins do not round to ties
        self._raw = self._first_method(*(reversed(methods) if self._tags else methods))
        self.calibrator_ = None
        if self.calibration is not None:
            self.calibrator_ = _calibrated(_CALIBRATORS[self.calibration], *held_out())
        elif not hasattr(self.estimator_, "predict_proba"):
            raise ValueError(
                f"ETU needs probabilities, but {type(self.estimator).__name__} has no "
                "predict_proba. Pass calibration='platt' or calibration='isotonic'."
            )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each class, in the order of `classes_`, or of each tag."""
        eta, _ = self._eta_and_scores(X)
        if self._tags:
            return eta
        return np.column_stack([1 - eta, eta] if self._positive else [eta, 1 - eta])

    def predict(self, X: ArrayLike, *, by: Any = None) -> NDArray[Any]:
        """Return the best labels. `by` holds a key for each row, and equal keys form a batch."""
        _check_order(X, by)
        return self._classes(self._decide(*self._eta_and_scores(X), by))

    def decision_function(self, X: ArrayLike, *, by: Any = None) -> Floats:
        """Rank a batch as its probabilities do. Positive means that `predict` says ``classes_[1]``.

        Meta-estimators such as OneVsRestClassifier decide by this sign.
        """
        _check_order(X, by)
        eta, scores = self._eta_and_scores(X)
        margin = signed(eta, self._decide(eta, scores, by) == 1)
        return margin if self._positive else -margin

    def _decide(self, eta: Floats, scores: Floats, by: Any) -> Ints:
        keys, batch = batch_of_each(eta, "X", by, 1 if self._tags and by is None else None)
        if len(keys) == eta.size and self._refuses_one_row:
            self._check_that_one_row_counts()
        options: Any = {"method": self.method, "max_positives": self.max_positives}
        several = batch if len(keys) > 1 else None
        labels = decide(eta.ravel(), scores.ravel(), self.metric, several, **options)
        return labels.reshape(eta.shape)

    def _check_that_one_row_counts(self) -> None:
        if fate := etu.fate_of_one(self.metric):
            raise ValueError(
                f"A batch of one row would be {fate} whatever its score, as ETU decides among the "
                "rows of a batch. Pass whole batches, with by=… if there are several. To decide "
                "one row at a time, use PUClassifier."
            )

    def _eta_and_scores(self, X: ArrayLike) -> tuple[Floats, Floats]:
        check_is_fitted(self, "calibrator_")
        scores = self._scores(X, self._raw)
        if isinstance(self.calibrator_, TagMaps):
            return self.calibrator_.predict(scores, np.arange(self._tags)), scores
        if self.calibrator_ is not None:
            return self.calibrator_.predict(scores.ravel()).reshape(scores.shape), scores
        if self._raw == "predict_proba":
            return scores, scores
        return self._scores(X, "predict_proba"), scores


def _check_order(X: Any, by: Any) -> None:
    """Keys go with rows by position, so refuse a Series that holds the rows in another order."""
    indexed = hasattr(X, "loc") and hasattr(by, "loc") and len(X) == len(by)
    if indexed and not X.index.equals(by.index) and X.index.isin(by.index).all():
        raise ValueError("by and X have their rows in two orders. Pass `by.loc[X.index]`.")


def _calibrated(shared: Any, scores: Floats, y: Ints, weights: Floats | None) -> Any:
    """Fit one map of the `shared` kind, or one for each tag if that is better."""
    if y.ndim == 1:
        return shared().fit(scores, y, weights)
    tags = y.shape[1]
    weights = None if weights is None else weights.repeat(tags)
    if each_tag_is_better(scores, y, shared):
        tag = np.arange(y.size) % tags
        margins = not are_probabilities(scores)
        return TagMaps.fit(scores.ravel(), y.ravel(), tag, tags, margins, weights)
    return shared().fit(scores.ravel(), y.ravel(), weights)


class PUClassifier(Wrapper):
    """Cut a model's scores at the threshold that did best on held-out rows (Population Utility).

    Parameters
    ----------
    estimator : classifier
        Gives the scores, which need no calibration. A copy is fitted.
    metric : Metric or str
        What the threshold is tuned for.
    cv : int, splitter or None
        The folds whose pooled held-out scores tune the threshold. None uses the fitted model's
        scores on its own training rows.
    pos_label : label or None
        The positive class, as in `ETUClassifier`.

    Attributes
    ----------
    threshold_ : float
        A row is positive if its score is at least this. The score is the probability of the
        positive class or, if the estimator has none, its decision function for that class.
    estimator_, classes_, pos_label_
        The model fitted on all rows, both classes and the positive one.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> model = PUClassifier(LogisticRegression(), metric="jaccard", pos_label="churn")
    >>> model.fit([[x] for x in range(20)], ["stay"] * 15 + ["churn"] * 5).predict([[2], [19]])
    array(['stay', 'churn'], dtype='<U5')
    """

    def __init__(
        self,
        estimator: Any,
        *,
        metric: metrics.Metric | str = "f1",
        cv: Any = 5,
        pos_label: Any = None,
    ) -> None:
        self.estimator = estimator
        self.metric = metric
        self.cv = cv
        self.pos_label = pos_label

    def _check_options(self) -> None:
        metrics.get(self.metric)

    def _fit_decision(self, held_out: Callable[[], HeldOut]) -> None:
        self._raw = self._first_method("predict_proba", "decision_function")
        scores, truth, weights = held_out()
        self.threshold_ = pu.tune(truth, scores, self.metric, sample_weight=weights).threshold

    def decision_function(self, X: ArrayLike) -> Floats:
        """Rank rows as the score does. Positive means ``classes_[1]``."""
        check_is_fitted(self, "threshold_")
        scores = self._scores(X, self._raw)
        margin = signed(scores, scores >= self.threshold_)
        return margin if self._positive else -margin

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's label, whatever the other rows are."""
        check_is_fitted(self, "threshold_")
        return self._classes(self._scores(X, self._raw) >= self.threshold_)
