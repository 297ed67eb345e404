"""Steps 2 to 5: a class-weighted model, its scores, its reliability graph and its calibration."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted

from etu_lab._shared.inputs import Floats
from etu_lab.teaching._exercises.lab.work import Checked, NotYet, Work, one_each, same

_LEAK = 0.05  # of AUC. Two seeds of a forest or of boosting differ by a fraction of this.


def our_model(work: Work) -> tuple[Any]:
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_column_transformer((encoder, ["airport", "airline"]), remainder=StandardScaler())
    model = make_pipeline(prepare, LogisticRegression(class_weight="balanced"))
    return (model.fit(work.train[work.features], work.train.disrupted),)


def check_model(work: Work, model: Any) -> Checked:
    _check_fitted(work, model, "my_model")
    scores = work.chances(model, work.valid)
    flipped = work.valid.assign(disrupted=1 - work.valid.disrupted)
    if not same(scores, work.chances(model, flipped)):
        raise NotYet(
            "The label is among the features: your model reads `disrupted`, which nobody knows "
            "at noon. It would look perfect here, and be useless at the desk. "
            "Fit it to `train[features]`."
        )
    doubt = _check_training_rows(work, getattr(model, "best_estimator_", model), scores)
    if not _is_weighted(work, model):
        raise NotYet(
            "This model has no class weights. That is often a fine choice, but this lab is about "
            'what they do. Pass `class_weight="balanced"` to the classifier.'
        )
    auc = roc_auc_score(work.valid.disrupted, scores)
    facts = (
        "On the validation days, it ranks a disrupted flight above an undisrupted one "
        f"{auc:.0%} of the time. That is its AUC."
    )
    return (model,), facts + doubt


def our_scores(work: Work) -> tuple[Floats]:
    return (work.chances(work.model, work.valid),)


def check_scores(work: Work, answer: Any) -> Checked:
    return (checked_chances(work, answer, "my_scores", "model", "valid"),), ""


def checked_chances(work: Work, answer: Any, name: str, model_name: str, part: str) -> Floats:
    """Return the answer, if it is this model's probabilities for this part of the flights."""
    model, rows = getattr(work, model_name), getattr(work, part)
    if np.size(answer) != len(rows) and (other := _part_scored(work, model, answer)):
        raise NotYet(f"`{name}` is for `{other}`. This step needs the flights in `{part}`.")
    given = one_each(answer, name, rows, part)
    right = work.chances(model, rows)
    if same(given, right):
        return right
    if same(given, 1 - right):
        cause = "is the wrong column: column 0 is the chance of *no* disruption. Take `[:, 1]`"
    elif np.isin(given, (0, 1)).all():
        cause = "holds only 0 and 1, as `predict` gives. For probabilities, use `predict_proba`"
    elif np.allclose(given, right, rtol=0, atol=0.005):
        cause = "is nearly right. If you rounded it, keep all the digits"
    elif given.min() < 0 or given.max() > 1:
        cause = "has values outside 0 to 1. For probabilities, use `predict_proba`"
    elif same(given, work.chances(work.model, rows)):
        cause = "comes from `model`, whose scores are not calibrated. Use `calibrated`"
    elif other := _part_scored(work, model, given):
        cause = f"is for the flights in `{other}`. This step needs those in `{part}`"
    else:
        cause = f"is not what `{model_name}` gives for `{part}`. Did you use another model"
        raise NotYet(f"`{name}` {cause}, or reorder the rows?")
    raise NotYet(f"`{name}` {cause}.")


def our_curve(work: Work) -> tuple[Floats, Floats]:
    return calibration_curve(work.valid.disrupted, work.scores, n_bins=10, strategy="quantile")


def check_curve(work: Work, observed: Any, predicted: Any) -> Checked:
    observed, predicted = np.asarray(observed, dtype=float), np.asarray(predicted, dtype=float)
    if observed.shape != predicted.shape or observed.ndim != 1 or not 3 <= len(observed) <= 200:
        raise NotYet("Give two arrays with one value for each bin, from 3 to 200 bins.")
    filled = np.isfinite(observed + predicted)  # pandas keeps empty bins
    observed, predicted = observed[filled], predicted[filled]
    is_exact = _is_curve_of(work.valid, work.scores, observed, predicted)
    if not is_exact:
        for part, rows in ("train", work.train), ("test", work.test):
            if _is_curve_of(rows, work.chances(work.model, rows), observed, predicted):
                raise NotYet(f"This is the graph of `{part}`. Use `scores` and `valid.disrupted`.")
    if is_exact or _is_near_curve(work, observed, predicted):
        remark = f"Your graph has {len(observed)} bins."
        if min((work.scores <= predicted.min()).sum(), (work.scores >= predicted.max()).sum()) < 10:
            remark += " A bin at one end holds very few flights, so its point may jump about."
        return (observed, predicted), remark
    swapped = predicted, observed
    if _is_near_curve(work, *swapped) or _is_curve_of(work.valid, work.scores, *swapped):
        raise NotYet(
            "The two arrays are swapped. `calibration_curve` returns the observed shares first, "
            "and the mean scores second."
        )
    raise NotYet("These points do not fit `scores` and the labels in `valid`. Did you use those?")


def our_calibration(work: Work) -> tuple[Any]:
    calibrated = CalibratedClassifierCV(FrozenEstimator(work.model), method="sigmoid")
    return (calibrated.fit(work.inputs(work.model, work.valid), work.valid.disrupted),)


def check_calibration(work: Work, calibrated: Any) -> Checked:
    _check_fitted(work, calibrated, "my_calibrated")
    chances = work.chances(calibrated, work.valid)
    if same(chances, work.scores):
        raise NotYet("This gives the same scores as `model`, so nothing has been calibrated yet.")
    if (np.diff(chances[np.argsort(work.scores)]) < -1e-6).any():
        if isinstance(getattr(calibrated, "estimator", None), FrozenEstimator):
            raise NotYet(
                "The frozen model is not the one that gave `scores`. Pass "
                "`FrozenEstimator(model)`. If you have fitted anything anew, rerun from step 2."
            )
        raise NotYet(
            "This ranks the flights differently from `model`, so it holds another model. Without "
            "`FrozenEstimator`, `CalibratedClassifierCV` drops your fit and trains new copies. "
            "That method has its uses, but here we keep the model: pass `FrozenEstimator(model)`."
        )
    mean = chances.mean()
    rate = work.valid.disrupted.mean()
    facts = f"On the validation days, the mean probability is {mean:.1%}, and {rate:.1%} of the "
    facts += "flights were disrupted."
    if _was_calibrated_on(work, calibrated, work.valid):
        return (calibrated,), facts
    for parts, rows in _wrong_rows(work, "valid"):
        if _was_calibrated_on(work, calibrated, rows):
            raise NotYet(f"You calibrated on {_why_not(parts)} Fit the calibration to `valid`.")
    if not rate / 2.5 < mean < rate * 2.5:
        raise NotYet(f"{facts} Those should agree. Fit the calibration to `valid`, unweighted.")
    doubt = "We could not tell which rows you calibrated on. They should all come from `valid`."
    return (calibrated,), f"{facts} {doubt}"


def _check_fitted(work: Work, model: Any, name: str) -> None:
    if not hasattr(model, "predict_proba"):
        raise NotYet(f"`{name}` should be a fitted classifier with a `predict_proba` method.")
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise NotYet(f"`{name}` has not been fitted yet. Call its `fit` method.") from None
    if unknown := [c for c in getattr(model, "feature_names_in_", []) if c not in work.valid]:
        raise NotYet(
            f"`{name}` needs a column `{unknown[0]}`, which `valid` lacks. "
            "Put your preprocessing in a pipeline, so that new flights go through it too."
        )
    if not hasattr(model, "feature_names_in_"):
        try:
            work.chances(model, work.valid.head())
        except ValueError:
            raise NotYet(
                f"`{name}` was fitted to an array, so we cannot tell which columns it needs. "
                "Fit it to a table, and put any preprocessing in a pipeline."
            ) from None


def _check_training_rows(work: Work, model: Any, scores: Floats) -> str:
    """A model does not record its rows, so fit copies and compare. Return any doubt that stays."""

    def copy_fitted_to(rows: pd.DataFrame) -> Any:
        return clone(model).fit(work.inputs(model, rows), rows.disrupted)

    def auc(fitted: Any, rows: pd.DataFrame) -> float:
        return roc_auc_score(rows.disrupted, work.chances(fitted, rows))

    def was_fitted_to(rows: pd.DataFrame) -> bool:
        copys_scores = work.chances(copy_fitted_to(rows), work.valid)
        return np.allclose(scores, copys_scores, rtol=0, atol=1e-3)

    twin = copy_fitted_to(work.train)
    twins_scores = work.chances(twin, work.valid)
    if same(scores, twins_scores):
        return ""
    remedy = "The later days can judge a model only if it has never seen them. Fit it to `train`."
    for part, rows in ("validation", work.valid), ("test", work.test):
        if auc(model, rows) > auc(twin, rows) + _LEAK:
            raise NotYet(
                f"Your model seems to have seen the {part} days: it ranks their flights far "
                f"better than a copy that we fitted to `train`. {remedy}"
            )
    if not same(twins_scores, work.chances(copy_fitted_to(work.train), work.valid)):
        return (
            " Its fit is random. Set `random_state`, and we can confirm that it saw only `train`."
        )
    refused = work.answers["train"]
    if _has_later_days(work, refused) and was_fitted_to(refused):
        raise NotYet(f"Your model was fitted to `my_train`, which holds later days. {remedy}")
    for parts, rows in _wrong_rows(work, "train"):
        if was_fitted_to(rows):
            names = " and ".join(f"`{part}`" for part in parts)
            raise NotYet(f"Your model was fitted to the flights in {names}. {remedy}")
    return " We could not repeat your fit, so make sure yourself that it saw only `train`."


def _has_later_days(work: Work, rows: Any) -> bool:
    is_table = isinstance(rows, pd.DataFrame) and {*work.train} <= {*rows}
    return is_table and rows.date.max() > work.train.date.max()


def _is_weighted(work: Work, model: Any) -> bool:
    """Weights that were passed to `fit` leave no parameter behind, but they raise the scores."""
    settings = getattr(model, "best_estimator_", model).get_params()
    if any(value for name, value in settings.items() if name.endswith("class_weight")):
        return True
    return work.chances(model, work.train).mean() > 1.3 * work.train.disrupted.mean()


def _wrong_rows(work: Work, right: str) -> list[tuple[list[str], pd.DataFrame]]:
    """Return the parts that a student might fit to by mistake, alone or together."""
    every_part = ["train", "valid", "test"]
    choices = [["train"], ["valid"], ["test"], ["train", "valid"], ["valid", "test"], every_part]
    found = [
        (parts, pd.concat([getattr(work, part) for part in parts]))
        for parts in choices
        if parts != [right]
    ]
    left_days_out = len(work.train) + len(work.valid) + len(work.test) < len(work.flights)
    if left_days_out and {*work.train} <= {*work.flights}:
        found.append((every_part, work.flights))
    return found


def _why_not(parts: list[str]) -> str:
    if "test" in parts:
        return "test rows. The final test would then be of answers that the model has been told."
    return (
        "training rows. A model tends to look better on those than on new flights, "
        "and the calibration would learn to trust it too much."
    )


def _was_calibrated_on(work: Work, calibrated: Any, rows: pd.DataFrame) -> bool:
    """On its own rows, a calibration's errors sum to 0, also when weighted by its log odds.

    Those are the two equations that Platt scaling solves, and isotonic regression satisfies both.
    Platt's smoothing of the labels moves one flight's worth from each class to the other.
    """
    chances = work.chances(calibrated, rows)
    errors = rows.disrupted.to_numpy() - chances
    log_odds = logit(chances.clip(1e-15, 1 - 1e-15))
    weighted = errors @ (log_odds - log_odds.mean())
    if abs(errors.sum()) < 2 and abs(weighted) < 5 + np.ptp(log_odds):
        return True
    # Where the classes separate, as on a forest's own rows, the fit stops short. So repeat it.
    if not isinstance(getattr(calibrated, "estimator", None), FrozenEstimator):
        return False
    again = clone(calibrated).fit(work.inputs(calibrated, rows), rows.disrupted)
    return same(work.chances(again, rows), chances)


def _is_near_curve(work: Work, observed: Floats, predicted: Floats) -> bool:
    """Any binning is right: sort each flight to its nearest point, and compare the shares."""
    nearest = abs(work.scores[:, None] - predicted).argmin(axis=1)
    groups = pd.DataFrame({"score": work.scores, "y": work.valid.disrupted.to_numpy()})
    means = groups.groupby(nearest).transform("mean")
    across, up = abs(means.score - predicted[nearest]), abs(means.y - observed[nearest])
    return across.mean() < 0.05 and up.mean() < 0.025


def _is_curve_of(rows: pd.DataFrame, scores: Floats, observed: Floats, predicted: Floats) -> bool:
    """Whether `calibration_curve` gives exactly these points. It leaves out any empty bins."""
    curves = (
        calibration_curve(rows.disrupted, scores, n_bins=count, strategy=strategy)
        for count in (*range(3, 21), 25, 30, 40, 50, 100)
        if count >= len(observed)
        for strategy in ("uniform", "quantile")
    )
    return any(same(observed, curve[0]) and same(predicted, curve[1]) for curve in curves)


def _part_scored(work: Work, model: Any, answer: Any) -> str | None:
    given = np.asarray(answer, dtype=float)
    parts = ("train", "valid", "test")
    return next((p for p in parts if same(given, work.chances(model, getattr(work, p)))), None)
