"""Metrics."""

import numpy as np

from etu_lab.teaching._exercises.checker import Exercise


def _npv(u: float, v: float, p: float) -> float:
    return (1 - v - p + u) / (1 - v)


def _wins_every_day(teams: list[list[list[int]]]) -> tuple[bool, str]:
    counts = np.array(teams, dtype=float).reshape(2, 2, 3)
    tp, fp, fn = counts.transpose(2, 0, 1)  # each by team, then by day
    if (counts < 0).any() or (counts % 1).any():
        return False, "Counts are whole numbers, 0 or more."
    if np.ptp(tp + fn, axis=0).any() or not (tp + fn).all():
        return False, "On each day, TP + FN must be the same for both teams, and at least 1."
    weights = 2 * tp + fp + fn
    a, b = 2 * tp / weights
    pooled = 2 * tp.sum(axis=1) / weights.sum(axis=1)
    if (a <= b).any():
        return False, "Team A must have the higher F1 on both days."
    shown = "A wins both days, and the pooled F1s are {:.2f} and {:.2f}.".format(*pooled)
    good = pooled[0] < pooled[1]
    return good, shown if good else f"{shown} Make A's worse day heavier."


EXERCISES = {
    "2.1": Exercise(
        [0.12, 0.3, 0.2],
        "Divide TP, then TP + FP, then TP + FN by the number of cases.",
        [
            ([6, 15, 10], "Those are the right counts. Now divide them by the number of cases."),
            ([0.12, 0.2, 0.3], "v is the share that is flagged, and p the share that is fraud."),
            ([0.12, 0.18, 0.08], "A true positive is flagged and fraud: count it in v and in p."),
            (
                [0.6, 0.3, 0.2],
                "That u is the recall. Divide by all the cases, not by the frauds.",
            ),
        ],
    ),
    "2.2": Exercise(
        [3 / 4, 2 / 5],
        "Average the three daily F1 values. Then add up TP, FP and FN, and score the totals.",
        [
            ([5 / 8, 2 / 5], "The pooled F1 is right. The mean is now over three days."),
            ([5 / 12, 2 / 5], "That would be right if the empty day scored 0. Here it scores 1."),
            ([3 / 4, 1 / 2], "The mean is right. An empty day adds no true positive to the pool."),
            ([3 / 4, 3 / 5], "The mean is right. Pool Wednesday's counts, not its F1."),
            ([2 / 5, 3 / 4], "The other way round: the mean scores first, pooling adds first."),
        ],
    ),
    "2.3": Exercise(
        _npv,
        "A share 1 − v is passed, and a share p − u is passed and fraud.",
        [
            (
                lambda u, v, p: (1 - v - p + u) / (1 - p),
                "That is the TNR. Divide by the share that is passed, not the honest share.",
            ),
            (
                lambda u, v, p: (1 - v - p) / (1 - v),
                "1 − v − p takes the true positives away twice. Add them back once.",
            ),
            (
                lambda u, v, p: (p - u) / (1 - v),
                "That is the share of passed cases that are fraud. You want the rest.",
            ),
        ],
        cases=[(0.1, 0.3, 0.2), (0.1, 0.4, 0.4), (0.0, 0.0, 0.25), (0.5, 0.75, 0.5)],
    ),
    "2.4": Exercise(
        [[[10, 0, 0], [1, 30, 0]], [[9, 0, 1], [0, 0, 1]]],
        "Give each team two days of three counts.",
        [
            ([[[10, 0, 0], [1, 0, 9]], [[1, 0, 1], [0, 0, 1]]], "the same for both teams"),
            ([[[9, 0, 1], [1, 30, 0]], [[10, 0, 0], [0, 0, 1]]], "higher F1 on both days"),
            ([[[10, 0, 0], [1, 1, 0]], [[9, 0, 1], [0, 0, 1]]], "worse day heavier"),
        ],
        judge=_wins_every_day,
    ),
}
