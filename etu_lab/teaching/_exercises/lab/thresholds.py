"""Steps 6 and 7: a threshold by F1, and a threshold by cost."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from etu_lab._shared.inputs import Floats
from etu_lab.teaching._exercises.lab.work import Checked, NotYet, Work, one_number

Gain = Callable[[Floats, Floats, Floats], Floats]  # of the hits, false alarms and misses
_REVIEW, _SCRAMBLE = 20, 80  # in minutes
_BY_FORMULA = _REVIEW / _SCRAMBLE


def _f1(hits: Floats, alarms: Floats, misses: Floats) -> Floats:
    return 2 * hits / (2 * hits + alarms + misses)


def _saving(hits: Floats, alarms: Floats, misses: Floats) -> Floats:
    """The share of the minutes that a rule saves, against flagging nothing."""
    return 1 - (_REVIEW * (hits + alarms) + _SCRAMBLE * misses) / (_SCRAMBLE * (hits + misses))


class _Search:
    """What a search for the best threshold would find, for one model on one part."""

    def __init__(self, work: Work, model: Any, rows: pd.DataFrame, gain: Gain) -> None:
        chances = work.chances(model, rows)
        self.gain = gain
        self.chances = np.sort(chances)
        self.positives = np.sort(chances[rows.disrupted.to_numpy() == 1])
        self.best = self._best_of(np.unique(chances))

    def value(self, threshold: Any) -> Any:
        flagged = len(self.chances) - np.searchsorted(self.chances, threshold)
        missed = np.searchsorted(self.positives, threshold)
        hits = len(self.positives) - missed
        return self.gain(hits, flagged - hits, missed)

    def finds_exactly(self, threshold: float) -> bool:
        """Whether it is the best of all the scores, or of TunedThresholdClassifierCV's grid."""
        on_grid = self._best_of(np.linspace(self.chances[0], self.chances[-1], 100))
        tied = self.chances[np.isclose(self.value(self.chances), self.value(self.best), rtol=1e-9)]
        return _is_among(threshold, [*tied, on_grid])

    def finds(self, threshold: float) -> bool:
        """Whether any usual search gives it: also a loop over round numbers, or one with `>`."""
        grids = [np.linspace(0, 1, count) for count in (11, 21, 41, 50, 51, 100, 101, 201, 1001)]
        just_below = self.chances[self.chances < self.best][-1:]
        found = [*map(self._best_of, grids), *just_below, round(self.best, 2)]
        return self.finds_exactly(threshold) or _is_among(threshold, found)

    def is_nearly_best(self, threshold: float) -> bool:
        return self.value(threshold) > self.value(self.best) - 0.01

    def _best_of(self, thresholds: Floats) -> float:
        return float(thresholds[self.value(thresholds).argmax()])


def our_f1_threshold(work: Work) -> tuple[float]:
    return (_Search(work, work.calibrated, work.valid, _f1).best,)


def check_f1_threshold(work: Work, answer: Any) -> Checked:
    threshold = _as_number(answer, "my_f1_threshold")
    _check_range(threshold)
    valid = _Search(work, work.calibrated, work.valid, _f1)
    facts = f"At {threshold:.3f}, F1 on the validation days is {valid.value(threshold):.3f}."
    best = valid.value(valid.best)
    if valid.finds(threshold):
        finer = "" if valid.is_nearly_best(threshold) else f" A finer search reaches {best:.3f}."
        return (threshold,), facts + finer
    doubt = _check_tuning_rows(work, threshold, valid)
    if doubt and valid.value(threshold) < valid.value(np.linspace(0, 1, 101)).max():
        raise NotYet(
            f"{threshold:.3f} is what a search on the test set gives, and `valid` has a better "
            "threshold. Keep the test days for step 8, and search `valid` in steps of 0.01 or less."
        )
    if valid.is_nearly_best(threshold):
        return (threshold,), facts + doubt
    if abs(threshold - best) < 0.002:
        raise NotYet("That looks like the best F1 itself. Give the threshold that reaches it.")
    uncalibrated = _Search(work, work.model, work.valid, _f1)
    if threshold != 0.5 and uncalibrated.is_nearly_best(threshold):
        raise NotYet(f"{facts} It would suit the uncalibrated `scores`. Use `valid_chances`.")
    raise NotYet(f"{facts} Another threshold reaches {best:.3f}.")


def our_cost_threshold(work: Work) -> tuple[float]:
    return (_BY_FORMULA,)


def check_cost_threshold(work: Work, answer: Any) -> Checked:
    threshold = _as_number(answer, "my_cost_threshold")
    swapped = [_SCRAMBLE / _REVIEW, 1 - _BY_FORMULA, _SCRAMBLE / (_SCRAMBLE + _REVIEW)]
    if _is_among(threshold, swapped):
        raise NotYet(
            "The costs are swapped. A scramble takes far longer than a review, so the desk should "
            "flag even some flights that will probably leave on time."
        )
    _check_range(threshold)
    if abs(threshold - _BY_FORMULA) < 0.001:
        return (threshold,), "At that probability, flagging and passing cost the same on average."
    valid = _Search(work, work.calibrated, work.valid, _saving)
    searched = (
        "That is about the cheapest threshold on the validation days. With calibrated "
        f"probabilities you need no search: the two costs alone give {_BY_FORMULA}."
    )
    if valid.finds(threshold):
        return (threshold,), searched
    if _is_among(threshold, [_REVIEW / (_REVIEW + _SCRAMBLE), _REVIEW / (_SCRAMBLE - _REVIEW)]):
        raise NotYet(
            f"Close, but every review takes {_REVIEW} minutes, also when the flight is then "
            f"disrupted. Compare that with the {_SCRAMBLE} × p minutes that passing costs."
        )
    doubt = _check_tuning_rows(work, threshold, valid)
    if threshold != 0.5 and valid.is_nearly_best(threshold):
        return (threshold,), searched + doubt
    if threshold > 0.5:
        raise NotYet(
            "A scramble takes far longer than a review, so the threshold must be below 0.5. "
            "Are the costs swapped, or did you search the uncalibrated `scores`?"
        )
    raise NotYet(
        f"At a probability of {threshold:.3f}, flagging costs {_REVIEW} minutes, and passing costs "
        f"{_SCRAMBLE * threshold:.1f} on average. Find the probability at which they agree.{doubt}"
    )


def _as_number(answer: Any, name: str) -> float:
    """Take a number, or the one that a TunedThresholdClassifierCV holds."""
    return one_number(getattr(answer, "best_threshold_", answer), name)


def _check_range(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise NotYet(f"You gave {threshold:g}, but a threshold is a probability, from 0 to 1.")


def _check_tuning_rows(work: Work, threshold: float, valid: _Search) -> str:
    """Refuse a threshold whose digits can only come from other rows. Return any doubt."""
    test = _Search(work, work.calibrated, work.test, valid.gain)
    # A round number, or a step of an isotonic calibration, can come from any rows.
    is_telling = round(threshold, 4) != threshold and not _is_among(threshold, valid.chances)
    if is_telling and test.finds_exactly(threshold):
        raise NotYet(
            "This threshold was tuned on the test set. The test days would flatter it, and you "
            "would have none left for an honest figure. Choose it on `valid`."
        )
    if test.finds(threshold):
        return " A search on the test set also gives this value. If you tuned there, use `valid`."
    train = _Search(work, work.calibrated, work.train, valid.gain)
    if is_telling and train.finds_exactly(threshold):
        raise NotYet(
            "This threshold was tuned on the training rows, which the model has seen. "
            "Choose it on `valid`."
        )
    return ""


def _is_among(threshold: float, others: Any) -> bool:
    return bool(np.isclose(threshold, others, rtol=0, atol=1e-9).any())
