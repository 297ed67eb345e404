"""Calibration."""

import numpy as np

from etu_lab import calibration
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.teaching._exercises.checker import Exercise


def _table(y: Ints, scores: Floats, bins: int) -> tuple[Floats, Floats]:
    table = calibration.reliability(y, scores, bins=bins, strategy="quantile")
    return table.predicted, table.observed


def _in_order(values: Floats | Ints, bins: int) -> Floats:
    return values.reshape(bins, -1).mean(axis=1)


def _wrong_every_day(lists: list[Floats]) -> tuple[bool, str]:
    scores = lists[::2]
    labels = lists[1::2]
    daily = [calibration.reliability(y, s).ece for y, s in zip(labels, scores, strict=True)]
    together = calibration.reliability(np.concatenate(labels), np.concatenate(scores))
    if together.ece > 0.005:
        return False, f"Together the days are not calibrated: the ECE is {together.ece:.2f}."
    if len(together.counts) < 2:
        return False, "Use at least two scores, in different bins."
    shown = "The days' ECEs are {:.2f} and {:.2f}".format(*daily)
    if min(daily) < 0.2 - 1e-9:
        return False, f"{shown}. Deal the frauds more unfairly."
    return True, f"{shown}, and the errors cancel."


EXERCISES = {
    "8.1": Exercise(
        [0, 1 / 3, 1 / 3, 1 / 3, 1, 1],
        "Pool any block that is higher than the next, and give each case its block's share.",
        [
            ([0, 0.5, 0.5, 0, 1, 1], "A good first pooling. But 1/2 is still above the next 0."),
            (
                [0, 0.25, 0.25, 0.25, 1, 1],
                "The right block. Its value is its share of frauds, not the mean of 1/2 and 0.",
            ),
            ([0.25] * 4 + [1, 1], "The first 0 is not above the block after it, so it stays out."),
            ([0, 1, 1, 1, 1, 1], "That never falls, but pooling averages: it does not only raise."),
            ([0, 1 / 3, 1], "Those are the levels. Now give one number for each of the six cases."),
        ],
    ),
    "8.2": Exercise(
        [0, 0.16, 0.3, 0.09],
        "ECE compares each bin's score with its share of frauds. Brier squares each case's error.",
        [
            (
                [0, 0.16, 0, 0.09],
                "The second model ranks perfectly, but is 70% of its top bin fraud?",
            ),
            ([0, 0.32, 0.3, 0.3], "Both ECEs are right. The Brier score squares each error."),
            (
                [0, 0, 0.3, 0.09],
                "The Brier score compares a score with each label, not with a bin.",
            ),
            ([0.32, 0.16, 0.3, 0.09], "For the ECE, pool a bin's labels first, then take the gap."),
            ([0, 16, 0.3, 9], "Both ECEs are right. The Brier score is a mean, not a sum."),
            ([0, 0.4, 0.3, 0.3], "Both ECEs are right. The Brier score takes no square root."),
            ([0, 0.16, 0.6, 0.09], "Weight each bin's gap by its share of the cases, then add."),
            (
                [0, 0.16, 0.18, 0.09],
                "A gap counts whichever way it falls, so the two never cancel.",
            ),
        ],
    ),
    "8.3": Exercise(
        _table,
        "Sort the cases by score, keep each label with its score, and average within each group.",
        [
            (
                lambda y, scores, bins: (_in_order(scores, bins), _in_order(y, bins)),
                "Sort the cases by score before you split them into groups.",
            ),
            (
                lambda y, scores, bins: (_in_order(np.sort(scores), bins), _in_order(y, bins)),
                "The scores are sorted, but the labels have stayed where they were.",
            ),
            (
                lambda y, scores, bins: _table(y, scores, bins)[::-1],
                "Return the mean scores first, and the shares of fraud second.",
            ),
            (
                lambda y, scores, bins: np.flip(_table(y, scores, bins), axis=1),
                "The right groups, in reverse. Start from the one with the lowest scores.",
            ),
        ],
        cases=[
            (np.array([1, 0, 1, 0]), np.array([0.9, 0.1, 0.4, 0.2]), 2),
            (np.array([0, 1, 0, 0, 1, 0]), np.array([0.03, 0.6, 0.01, 0.08, 0.05, 0.02]), 3),
            (np.array([1, 1, 0, 0, 0, 1]), np.array([0.7, 0.2, 0.5, 0.1, 0.3, 0.95]), 2),
        ],
    ),
    "8.4": Exercise(
        [[0.25, 0.25, 0.75, 0.75], [1, 0, 1, 1], [0.25, 0.25, 0.75, 0.75], [0, 0, 1, 0]],
        "Give four lists: each day's scores, and its 0/1 labels.",
        [
            ([[0.2, 0.8], [1, 1], [0.2, 0.8], [0, 0]], "Together the days are not calibrated"),
            ([[0.5], [1], [0.5], [0]], "at least two scores"),
            ([[0, 1], [0, 1], [0, 1], [0, 1]], "more unfairly"),
        ],
        judge=_wrong_every_day,
    ),
}
