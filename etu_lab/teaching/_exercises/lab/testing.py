"""Steps 8 to 10: the flags on the test days, ETU's flags, and ETU's lead."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab import etu, metrics, pu
from etu_lab._shared.inputs import Floats
from etu_lab.teaching._exercises.lab.fitting import checked_chances
from etu_lab.teaching._exercises.lab.work import Checked, NotYet, Work, one_each, one_number

Flags = NDArray[np.bool_]


def our_flags(work: Work) -> tuple[Floats, Flags, Flags]:
    chances = work.chances(work.calibrated, work.test)
    return chances, chances >= work.f1_threshold, chances >= work.cost_threshold


def check_flags(work: Work, chances: Any, by_f1: Any, by_cost: Any) -> Checked:
    chances = checked_chances(work, chances, "my_test_chances", "calibrated", "test")
    by_f1 = _checked_flags(work, by_f1, chances, "f1", "cost")
    by_cost = _checked_flags(work, by_cost, chances, "cost", "f1")
    return (chances, by_f1, by_cost), "Whatever the results, do not go back and tune on them."


def our_etu(work: Work) -> tuple[Flags]:
    return (_decide(work.test_chances, work.test.date),)


def check_etu(work: Work, answer: Any) -> Checked:
    flags = _as_flags(work, getattr(answer, "labels", answer), "my_by_etu")
    [right] = our_etu(work)
    if _nearly_agree(flags, right):
        counts = work.test.assign(flag=flags).groupby("date").flag.sum()
        return (flags,), f"ETU flags between {counts.min()} and {counts.max()} flights a day."
    if _nearly_agree(flags, _decide(work.test_chances, None)):
        raise NotYet(
            "These flags treat all the test days as one batch, with one threshold. "
            "The desk decides each day afresh: pass `by=test.date`."
        )
    if _nearly_agree(flags, work.test.disrupted.to_numpy() == 1):
        raise NotYet("These are the true labels, which nobody has at noon. Use `test_chances`.")
    if _nearly_agree(flags, _decide(work.chances(work.model, work.test), work.test.date)):
        raise NotYet(
            "These flags come from the uncalibrated scores. ETU takes its probabilities at their "
            "word, so give it `test_chances`."
        )
    raise NotYet("These are not ETU's flags for F1, given `test_chances` and each flight's date.")


def our_lead(work: Work) -> tuple[float, float]:
    gaps = _daily_f1(work, work.by_etu) - _daily_f1(work, work.by_f1)
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


def check_lead(work: Work, lead: Any, error: Any) -> Checked:
    lead, error = one_number(lead, "my_lead"), one_number(error, "my_error")
    right_lead, right_error = our_lead(work)
    if not _is_close(lead, right_lead):
        if _is_close(-lead, right_lead):
            raise NotYet("The lead has the wrong sign. Subtract the threshold's F1 from ETU's.")
        raise NotYet("The lead should be the mean, over the days, of `etu_f1 - threshold_f1`.")
    if _is_close(error, right_error):
        return (lead, error), f"ETU's lead is {lead:.3f} ± {error:.3f}."
    ours, theirs = _daily_f1(work, work.by_etu), _daily_f1(work, work.by_f1)
    root = np.sqrt(len(ours))
    if _is_close(error, right_error * root):
        raise NotYet(
            "That is the standard deviation of the days' differences. Their mean is steadier: "
            "divide by the square root of the number of days."
        )
    if _is_close(error, np.hypot(ours.std(ddof=1), theirs.std(ddof=1)) / root):
        raise NotYet(
            "That error is not paired: it treats the two rules as if they had met different "
            "days. Subtract day by day first, and what a day does to both rules cancels."
        )
    raise NotYet(
        "The lead is right. Its error is the standard deviation of the daily differences, "
        f"divided by the square root of the number of days, which is {len(ours)}."
    )


def _checked_flags(work: Work, answer: Any, chances: Floats, rule: str, other: str) -> Flags:
    name = f"my_by_{rule}"
    flags = _as_flags(work, answer, name)

    def is_cut(values: Floats, threshold: float) -> bool:
        return any(np.array_equal(flags, cut) for cut in (values >= threshold, values > threshold))

    threshold = getattr(work, f"{rule}_threshold")
    if is_cut(chances, threshold):
        return flags
    if is_cut(chances, getattr(work, f"{other}_threshold")):
        cause = f"uses `{other}_threshold`"
    elif is_cut(chances, 0.5):
        cause = "uses a threshold of 0.5, as `predict` does"
    elif is_cut(work.chances(work.model, work.test), threshold):
        cause = "comes from the uncalibrated scores"
    elif is_cut(chances, pu.tune(work.test.disrupted, chances).threshold):
        cause = "uses the threshold that is best on the test set, which the desk could not know"
    else:
        cause = "has other flags than we expected"
    raise NotYet(f"`{name}` {cause}. Flag where `my_test_chances` reaches `{rule}_threshold`.")


def _as_flags(work: Work, answer: Any, name: str) -> Flags:
    values = one_each(answer, name, work.test, "test")
    if not np.isin(values, (0, 1)).all():
        raise NotYet(f"`{name}` should hold decisions: True or False, or else 1 or 0.")
    return values == 1


def _decide(chances: Floats, by: Any) -> Flags:
    return etu.decide(chances, "f1", by=by).labels == 1


def _nearly_agree(flags: Flags, other: Flags) -> bool:
    """One of ETU's approximations differs in a flight now and then, and is right too."""
    return (flags != other).sum() <= 0.02 * other.sum()


def _daily_f1(work: Work, flags: Flags) -> Floats:
    return metrics.get("f1").score_batches(work.test.disrupted, flags, by=work.test.date)


def _is_close(given: float, right: float) -> bool:
    """Allow three decimals, and dividing by n where we divide by n − 1."""
    return abs(given - right) <= 0.0005 + 0.02 * abs(right)
