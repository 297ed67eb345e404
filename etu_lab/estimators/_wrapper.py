"""What it takes to wrap any classifier: its classes, its weights and its held-out scores."""

import warnings
from inspect import getfullargspec, unwrap
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import get_config
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import has_fit_parameter

from etu_lab import metrics
from etu_lab._shared.batches import as_batches
from etu_lab._shared.inputs import Floats, Ints, as_labels, as_weights, label_meaning, unmasked
from etu_lab.estimators._binary import BinaryClassifier
from etu_lab.estimators._tags import model_for_tags, tag_scores

# Each held-out row's score, its 0/1 label, and its weight.
HeldOut = tuple[Floats, Ints, Floats | None]
FORMAT = 2  # of a pickle. Those of versions 1.0 to 1.2 hold no number


class Wrapper(BinaryClassifier):
    """Fit a copy of `estimator`, and read its scores for the positive class."""

    estimator: Any
    metric: Any
    cv: Any
    pos_label: Any
    _raw: str  # the estimator's method that gives the scores
    _check_options: Any  # each kind has its own
    _fit_decision: Any
    _takes_tags = False
    _tags = 0  # the columns of the target, if that is a matrix

    # With metadata routing, the weights and the groups are for us too.
    __metadata_request__fit = {"sample_weight": True, "groups": True}

    def __sklearn_tags__(self) -> Tags:
        # X goes to the estimator untouched, so whatever it accepts, we accept.
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if state.pop("format", 1) == 1:
            state |= _as_in_version_1(state)
        super().__setstate__(state)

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

        `groups` goes to the splitter `cv` and to a wrapped search, and any other argument to the
        estimator. If `cv` is a number, rows of one group stay in one fold.
        """
        self._check_options()
        y = self._learn_target(y)
        if sample_weight is not None:
            sample_weight = as_weights(sample_weight, "sample_weight", y=y)
        params, split = self._route(params, sample_weight, unmasked(groups, "groups"))
        self.estimator_ = self._new_model().fit(unmasked(X, "X"), y, **params)

        def held_out() -> HeldOut:
            scores, rows = self._held_out(X, y, params, split)
            weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
            return scores, (y[rows] == self.pos_label_).astype(np.int64), weights

        self._fit_decision(held_out)
        return self

    def _learn_target(self, y: ArrayLike) -> NDArray[Any]:
        """Set the classes and the positive one, and return `y` as an array."""
        shape: Any = np.shape(y) if isinstance(y, list | tuple) else getattr(y, "shape", ())
        self._tags = shape[1] if self._takes_tags and len(shape) == 2 and shape[1] > 1 else 0
        if not self._tags:
            labels = self._learn_classes(y)
            self._positive = _positive_index(self.classes_.tolist(), self.pos_label)
            self.pos_label_ = self.classes_[self._positive]
            return labels
        if self.pos_label not in (None, 1):
            raise ValueError(f"pos_label is {self.pos_label!r}, but 1 marks a tag. Leave it out.")
        labels = as_labels(y, "y", ndim=2)
        if not np.ptp(labels, axis=0).any():
            raise ValueError("y must hold more than one class, but every item has the same tags.")
        self.classes_ = np.arange(self._tags)
        self._positive = self.pos_label_ = 1
        return labels

    def _new_model(self) -> Any:
        if self._tags:
            return model_for_tags(self.estimator, _layers(self.estimator)[-1][1])
        return clone(self.estimator)

    def _route(self, params: dict[str, Any], weights: Any, groups: Any) -> tuple[Any, Any]:
        """Return the arguments for the estimator's `fit`, and for the splitter's `split`."""
        if get_config()["enable_metadata_routing"]:
            given = {"sample_weight": weights, "groups": groups, **params}
            routed = process_routing(
                self, "fit", **{k: v for k, v in given.items() if v is not None}
            )
            own_folds = isinstance(self.cv, Integral)
            return routed.estimator.fit, {"groups": groups} if own_folds else routed.splitter.split
        *outer, (prefix, last) = _layers(self.estimator)
        for name, layer in outer:
            if groups is not None and hasattr(getattr(layer, "cv", None), "get_n_splits"):
                params = {f"{name}groups": groups, **params}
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

    def _splitter(self, y: NDArray[Any], groups: Any) -> Any:
        """Return `cv`, or if that is a number, as many folds as the rows allow."""
        if not isinstance(self.cv, Integral):
            return check_cv(self.cv)
        folds = int(self.cv)
        if groups is not None:
            if (count := len(as_batches(groups, y=y)[0])) < 2:
                raise ValueError("groups holds 1 group, too few to cross-validate. Leave it out.")
            return GroupKFold(min(folds, count))
        # Shuffled, since rows are often sorted by a feature or a tag.
        if self._tags:
            return KFold(min(folds, len(y)), shuffle=True, random_state=0)
        if (rarer := np.unique(y, return_counts=True)[1].min()) < 2:
            raise ValueError(
                "y has only 1 sample of one class, too few to cross-validate. "
                "Add rows, or pass cv=None."
            )
        return StratifiedKFold(min(folds, int(rarer)), shuffle=True, random_state=0)

    def _held_out(self, X: Any, y: NDArray[Any], params: Any, split: Any) -> tuple[Floats, Ints]:
        """Return scores from models that did not see their rows, and the rows' positions.

        Unlike cross_val_predict, this keeps the labels as they are, and takes any splitter.
        """
        every = np.arange(len(y))
        [X] = indexable(X)
        if self.cv is None:
            return self._scores(X, self._raw), every
        scores, rows = [], []
        for train, test in self._splitter(y, split.get("groups")).split(X, y, **split):
            if (y[train] == y[train[0]]).all():
                warnings.warn("A fold with one class to train on is left out.", stacklevel=5)
                continue
            seen, unseen = _safe_indexing(X, train), _safe_indexing(X, test)
            if get_tags(self).input_tags.pairwise:
                seen, unseen = (_safe_indexing(part, train, axis=1) for part in (seen, unseen))
            own = {name: _rows_of(value, train, len(y)) for name, value in params.items()}
            model = self._new_model().fit(seen, y[train], **own)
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
        if self._tags:
            return tag_scores(model, method, unmasked(X, "X"))
        output = np.asarray(unmasked(getattr(model, method)(unmasked(X, "X")), method), dtype=float)
        classes = np.ravel(getattr(model, "classes_", self.classes_)).tolist()
        is_reversed = classes == self.classes_[::-1].tolist()
        positive = 1 - self._positive if is_reversed else self._positive
        if output.ndim == 3:  # a list with one table for each target
            output = output.squeeze(axis=0 if len(output) == 1 else 1)
        if output.shape[1:] == (2,):
            return output[:, positive]
        if output.shape[1:] not in ((), (1,)):
            raise ValueError(f"{method} gave shape {output.shape}, not one column or two.")
        # A single column speaks of the second class.
        if positive:
            return output.ravel()
        return 1 - output.ravel() if method == "predict_proba" else -output.ravel()

    def _classes(self, selected: NDArray[Any]) -> NDArray[Any]:
        if self._tags:
            return selected
        return self.classes_[np.where(selected, self._positive, 1 - self._positive)]


def _layers(estimator: Any) -> list[tuple[str, Any]]:
    """Return any pipelines and searches, then the model inside, each with its arguments' prefix."""
    layers = [("", estimator)]
    prefix = ""
    while True:
        if isinstance(estimator, Pipeline):
            name, estimator = estimator.steps[-1]
            prefix += f"{name}__"
        elif hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
            estimator = estimator.estimator  # a search hands its arguments on as they are
        else:
            return layers
        layers.append((prefix, estimator))


def _as_in_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """Spell out the defaults that a pickle from versions 1.0 to 1.2 relied on."""
    changes: dict[str, Any] = {"_refuses_one_row": False}
    name = state["metric"]
    if isinstance(name, str) and name.strip().lower() not in ("precision", "mcc"):
        changes["metric"] = metrics.get(name, zero_division=1)
    if isinstance(state["cv"], Integral) and int(state["cv"]) > 1:
        changes["cv"] = StratifiedKFold(state["cv"])
    if state["pos_label"] is None and "pos_label_" in state:
        changes["pos_label"] = state["pos_label_"]
    return changes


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
    raise ValueError(
        f"y holds {classes[0]!r} and {classes[1]!r}, so the positive class is not clear. Name it, "
        f"with pos_label={classes[0]!r} or pos_label={classes[1]!r}."
    )
