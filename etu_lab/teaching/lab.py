"""The lab's companion: it checks each step, and supplies a stand-in for a step that is not done."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from etu_lab._shared.inputs import Floats
from etu_lab.teaching._exercises.checker import Verdict
from etu_lab.teaching._exercises.lab import fitting, splitting, testing, thresholds
from etu_lab.teaching._exercises.lab.work import Checked, NotYet, Work
from etu_lab.teaching._notebook import error_text

__all__ = ["Lab"]


@dataclass(frozen=True)
class _Step:
    names: list[str]  # of its results in the notebook
    check: Callable[..., Checked]
    stand_in: Callable[[Work], tuple[Any, ...]]
    about_stand_in: str = ""


_STEPS = {
    1: _Step(["train", "valid", "test"], splitting.check_split, splitting.our_split),
    2: _Step(["model"], fitting.check_model, fitting.our_model, ", a logistic regression"),
    3: _Step(["scores"], fitting.check_scores, fitting.our_scores),
    4: _Step(["observed", "predicted"], fitting.check_curve, fitting.our_curve),
    5: _Step(["calibrated"], fitting.check_calibration, fitting.our_calibration, ", a sigmoid"),
    6: _Step(["f1_threshold"], thresholds.check_f1_threshold, thresholds.our_f1_threshold),
    7: _Step(["cost_threshold"], thresholds.check_cost_threshold, thresholds.our_cost_threshold),
    8: _Step(["test_chances", "by_f1", "by_cost"], testing.check_flags, testing.our_flags),
    9: _Step(["by_etu"], testing.check_etu, testing.our_etu),
    10: _Step(["lead", "error"], testing.check_lead, testing.our_lead),
}
# The earlier steps whose results a student's code for each step reads.
_USES = {2: [1], 3: [1, 2], 4: [1, 3], 5: [1, 2], 6: [1, 5], 8: [1, 5, 6, 7], 9: [1, 8]}


class OutOfOrder(RuntimeError):
    """A step was run before one that it builds on."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython then shows the remedy alone


class Lab:
    """One student's way through ``lab.ipynb``, on the table from `datasets.flights`.

    Shown at the end of a cell, it says which steps are the student's own.
    """

    def __init__(self, flights: pd.DataFrame) -> None:
        self._work = Work(flights)
        self.verdicts: dict[int, Verdict] = {}

    def check(self, step: int, *answers: Any) -> Any:
        """Show the verdict on a step. Return its answers if they are right, or else stand-ins."""
        if step not in _STEPS:
            raise ValueError(f"There is no step {step!r}. The steps are 1 to {len(_STEPS)}.")
        names = _STEPS[step].names
        if len(answers) != len(names):
            wanted = ", ".join(f"my_{name}" for name in names)
            raise ValueError(f"Write lab.check({step}, {wanted}).")
        if step > len(self.verdicts) + 1:
            raise OutOfOrder(self._what_to_run())
        with warnings.catch_warnings(action="ignore"):  # the student has seen their own already
            results, verdict = self._judge(step, answers)
        before = [getattr(self._work, name, None) for name in names]
        if not all(map(_is_unchanged, before, results)):
            # The later steps were built on this one's old result.
            self.verdicts = {n: old for n, old in self.verdicts.items() if n < step}
        self.verdicts[step] = verdict
        vars(self._work).update(zip(names, map(_own_copy, results), strict=True))
        self._work.answers.update(zip(names, answers, strict=True))
        shown = {
            "text/markdown": verdict._repr_markdown_(),
            "text/plain": f"Step {step}: {verdict}",
        }
        display(shown, raw=True)
        return results if len(results) > 1 else results[0]

    def probabilities(self, model: Any, rows: pd.DataFrame) -> Floats:
        """Return column 1 of a model's `predict_proba`, for whichever columns it was fitted to."""
        return self._work.chances(model, rows)

    def __repr__(self) -> str:
        ours = [str(step) for step in _STEPS if not self.verdicts.get(step)]
        if not ours:
            return f"All {len(_STEPS)} steps are correct, and every result above is your own."
        if len(ours) == len(_STEPS):
            return "No step is done yet, so every result above comes from our stand-ins."
        done = len(_STEPS) - len(ours)
        return f"Your own steps: {done} of {len(_STEPS)}. Still to do: {', '.join(ours)}."

    def _repr_markdown_(self) -> str:
        return f"> {self!r}"

    def _what_to_run(self) -> str:
        step = len(self.verdicts) + 1
        if _STEPS[step].names[0] in self._work.answers:
            cause = f"You have redone an earlier step, so step {step} has to run again."
        else:
            cause = f"Step {step} has to run first, even if you leave it blank."
        return f"{cause} Choose Run ▸ Run All Above Selected Cell, and then run this cell again."

    def _reminder(self, step: int) -> str:
        """A student may have built on an earlier answer that was not handed on."""
        for earlier in _USES.get(step, []):
            if self.verdicts[earlier].status == "not yet":
                names = ", ".join(f"`{name}`" for name in _STEPS[earlier].names)
                return f" Step {earlier} is not right yet, so use {names} here, without `my_`."
        return ""

    def _judge(self, number: int, answers: tuple[Any, ...]) -> tuple[tuple[Any, ...], Verdict]:
        step = _STEPS[number]
        blanks = [name for name, answer in zip(step.names, answers, strict=True) if answer is ...]
        if len(blanks) == len(answers):
            return step.stand_in(self._work), Verdict("not attempted", _notice(step))
        try:
            if blanks:
                raise NotYet(f"`my_{blanks[0]}` is still `...`.")
            results, remark = step.check(self._work, *answers)
        except NotYet as mistake:
            message = str(mistake)
        except Exception as error:  # an answer can be of the wrong form in any number of ways
            cause = " ".join(error_text(error).replace("`", "'").split())[:200]
            message = f"That is not in the form asked for. Trying it gave `{cause}`."
        else:
            return results, Verdict("correct", remark)
        message += self._reminder(number)
        return step.stand_in(self._work), Verdict("not yet", f"{message} {_notice(step)}")


def _own_copy(result: Any) -> Any:
    """A student may go on to sort an array, or to pop a column, in place."""
    return result.copy() if isinstance(result, pd.DataFrame | np.ndarray) else result


def _is_unchanged(old: Any, new: Any) -> bool:
    if isinstance(new, pd.DataFrame):
        return new.equals(old)
    # A model can be fitted again in place, so it always counts as changed.
    return not hasattr(new, "predict_proba") and np.array_equal(old, new)


def _notice(step: _Step) -> str:
    *others, last = (f"`{name}`" for name in step.names)
    if others:
        return f"For now, {', '.join(others)} and {last} are our stand-ins{step.about_stand_in}."
    return f"For now, {last} is our stand-in{step.about_stand_in}."
