"""What it takes to wrap any classifier: its classes, its weights and its held-out scores."""

import warnings
from inspect import getfullargspec, unwrap
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import get_config
from sklearn.base import clone
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import has_fit_parameter

from etu_lab._shared.inputs import Floats, Ints, as_weights, label_meaning, unmasked
from etu_lab.estimators._binary import BinaryClassifier

# Each held-out row's score, its 0/1 label, and its weight.
HeldOut = tuple[Floats, Ints, Floats | None]


class Wrapper(BinaryClassifier):
    """Fit a copy of `estimator`, and read its scores for the positive class."""

    estimator: Any
    cv: Any
    pos_label: Any
    _raw: str  # the estimator's method that gives the scores
    _check_options: Any  # each kind has its own
    _fit_decision: Any

    # With metadata routing, the weights are for us too, and the groups are the splitter's.
    __metadata_request__fit = {"sample_weight": True, "groups": False}

    def __sklearn_tags__(self) -> Tags:
        # X goes to the estimator untouched, so whatever it accepts, we accept.
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    @property
    def n_features_in_(self) -> int:
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return self.estimator_.feature_names_in_

    def get_metadata_routing(self) -> MetadataRouter:
        """Say where scikit-learn's metadata routing may send the arguments of `fit`."""
        return (
            MetadataRouter(owner=type(self).__name__)
            .add_self_request(self)
            .add(
                estimator=self.estimator,
                method_mapping=MethodMapping().add(caller="fit", callee="fit"),
            )
            .add(splitter=self.cv, method_mapping=MethodMapping().add(caller="fit", callee="split"))
        )

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        **params: Any,
    ) -> Self:
        """Fit the estimator, then the calibration or the threshold. `sample_weight` reaches both.

        `groups` goes to the splitter `cv`, and any other argument to the estimator.
        """
        self._check_options()
        y = self._learn_classes(y)
        self._positive = _positive_index(self.classes_.tolist(), self.pos_label)
        self.pos_label_ = self.classes_[self._positive]
        if sample_weight is not None:
            sample_weight = as_weights(sample_weight, "sample_weight", y=y)
        params, split = self._route(params, sample_weight, unmasked(groups, "groups"))
        self.estimator_ = clone(self.estimator).fit(unmasked(X, "X"), y, **params)

        def held_out() -> HeldOut:
            scores, rows = self._held_out(X, y, params, split)
            weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
            return scores, (y[rows] == self.pos_label_).astype(np.int64), weights

        self._fit_decision(held_out)
        return self

    def _route(self, params: dict[str, Any], weights: Any, groups: Any) -> tuple[Any, Any]:
        """Return the arguments for the estimator's `fit`, and for the splitter's `split`."""
        if get_config()["enable_metadata_routing"]:
            given = {"sample_weight": weights, "groups": groups, **params}
            routed = process_routing(
                self, "fit", **{k: v for k, v in given.items() if v is not None}
            )
            return routed.estimator.fit, routed.splitter.split
        last, prefix = self.estimator, ""
        while isinstance(last, Pipeline) or hasattr(last, "refit") and hasattr(last, "estimator"):
            if isinstance(last, Pipeline):
                prefix, last = f"{prefix}{last.steps[-1][0]}__", last[-1]
            else:  # a search, which hands its arguments on
                last = last.estimator
        if weights is not None:
            if has_fit_parameter(last, "sample_weight") or getfullargspec(unwrap(last.fit)).varkw:
                params = {f"{prefix}sample_weight": weights, **params}
            else:
                warnings.warn(
                    f"{type(last).__name__} takes no sample_weight, so the weights reach only the "
                    "calibration or the threshold.",
                    stacklevel=3,
                )
        return params, {"groups": groups}

    def _held_out(self, X: Any, y: NDArray[Any], params: Any, split: Any) -> tuple[Floats, Ints]:
        """Return scores from models that did not see their rows, and the rows' positions.

        Unlike cross_val_predict, this keeps the labels as they are, and takes any splitter.
        """
        cv, every, [X] = self.cv, np.arange(len(y)), indexable(X)
        if cv is None:
            return self._scores(X, self._raw), every
        if isinstance(cv, Integral):
            cv = min(int(cv), np.unique(y, return_counts=True)[1].min())
            if cv < 2 <= self.cv:
                raise ValueError(
                    "y has only 1 sample of one class, too few to cross-validate. "
                    "Add rows, or pass cv=None."
                )
        scores, rows = [], []
        for train, test in check_cv(cv, y, classifier=True).split(X, y, **split):
            if len(np.unique(y[train])) < 2:
                warnings.warn("A fold with one class to train on is left out.", stacklevel=5)
                continue
            seen, unseen = _safe_indexing(X, train), _safe_indexing(X, test)
            if get_tags(self).input_tags.pairwise:
                seen, unseen = (_safe_indexing(part, train, axis=1) for part in (seen, unseen))
            own = {name: _rows_of(value, train, len(y)) for name, value in params.items()}
            model = clone(self.estimator).fit(seen, y[train], **own)
            scores.append(self._scores(unseen, self._raw, model))
            rows.append(every[test])
        if not rows:
            raise ValueError("No fold of cv has both classes to train on. Choose another splitter.")
        return np.concatenate(scores), np.concatenate(rows)

    def _first_method(self, *names: str) -> str:
        for name in names:
            if hasattr(self.estimator_, name):
                return name
        raise ValueError(
            f"estimator must give scores, but {type(self.estimator).__name__} has neither "
            "predict_proba nor decision_function. Pass a classifier that has one."
        )

    def _scores(self, X: ArrayLike, method: str, model: Any = None) -> Floats:
        model = self.estimator_ if model is None else model
        output = np.asarray(unmasked(getattr(model, method)(unmasked(X, "X")), method), dtype=float)
        classes = np.ravel(getattr(model, "classes_", self.classes_)).tolist()
        positive = self._positive ^ (classes == self.classes_[::-1].tolist())
        if output.ndim == 3:  # a list with one table for each target
            output = output.squeeze(axis=0 if len(output) == 1 else 1)
        if output.shape[1:] == (2,):
            return output[:, positive]
        if output.shape[1:] not in ((), (1,)):
            raise ValueError(f"{method} gave shape {output.shape}, not one column or two.")
        # A single column speaks of the second class.
        return output.ravel() if positive else (method == "predict_proba") - output.ravel()

    def _classes(self, selected: NDArray[Any]) -> NDArray[Any]:
        return self.classes_[np.where(selected, self._positive, 1 - self._positive)]


def _rows_of(value: Any, rows: Ints, n: int) -> Any:
    """Return some rows of an argument that has one entry a row, and any other as it is."""
    shape = (len(value),) if isinstance(value, list) else getattr(value, "shape", ())
    return _safe_indexing(value, rows) if shape[:1] == (n,) else value


def _positive_index(classes: list[Any], pos_label: Any) -> int:
    if pos_label is not None:
        if pos_label not in classes:
            raise ValueError(f"pos_label is {pos_label!r}, but must be one of {classes}.")
        return classes.index(pos_label)
    meanings = [label_meaning(label) for label in classes]
    if meanings in ([0, 1], [1, 0]):
        return meanings.index(1)
    # scikit-learn requires a classifier to accept any two labels, so this cannot be an error.
    warnings.warn(
        f"y holds {classes[0]!r} and {classes[1]!r}, so the positive class is not clear. "
        f"Taking {classes[1]!r}, which sorts last. Pass pos_label to choose.",
        stacklevel=3,
    )
    return 1
