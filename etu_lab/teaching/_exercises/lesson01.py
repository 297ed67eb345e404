"""Scores and thresholds."""

import numpy as np

from etu_lab._shared.inputs import Floats, Ints
from etu_lab.teaching._exercises.checker import Exercise


def _profits(y: Ints, scores: Floats, worth: float) -> Floats:
    """Return the profit of 0, 1, … n reviews."""
    return np.append(0, (worth * y[np.argsort(-scores)] - 1).cumsum())


def _best_reviews(y: Ints, scores: Floats, worth: float) -> int:
    return int(_profits(y, scores, worth).argmax())


def _auc_misleads(rankings: list[Ints]) -> tuple[bool, str]:
    if [sorted(y) for y in rankings] != [[0] * 5 + [1] * 3] * 2:
        return False, "Each list must hold three 1s and five 0s."
    y = np.array(rankings)
    auc = (y.cumsum(axis=1) * (1 - y)).sum(axis=1) / 15
    f1 = (2 * y.cumsum(axis=1) / (np.arange(1, 9) + 3)).max(axis=1)
    shown = "The AUCs are {:.2f} and {:.2f}, and the best F1s {:.2f} and {:.2f}.".format(*auc, *f1)
    if auc[0] <= auc[1]:
        return False, f"{shown} The first must have the higher AUC."
    if f1[0] >= f1[1]:
        return False, f"{shown} The second needs the higher F1: move its top frauds up."
    return True, shown


EXERCISES = {
    "1.1": Exercise(
        [0.982, 0.4],
        "Find TP, FP, FN and TN. Give both answers as shares between 0 and 1, to three decimals.",
        [
            ([0.996, 0.4], "F1 is right. The 14 missed frauds are mistakes too."),
            ([0.986, 0.4], "F1 is right. The 4 false alarms are mistakes too."),
            ([0.98, 0.4], "F1 is right. 0.98 is what flagging nothing gets: give three decimals."),
            ([0.982, 0.45], "Accuracy is right. F1 is the harmonic mean, not the ordinary one."),
            ([0.982, 0.2], "Accuracy is right. F1 counts each true positive twice."),
            ([0.982, 0.6], "Accuracy is right. 0.6 is the precision, which ignores missed frauds."),
            ([0.996, 0.6], "Both ignore the misses. The 14 missed frauds matter too."),
        ],
        tolerance=0.0005,
    ),
    "1.2": Exercise(
        [3 / 4, 11 / 16],
        "Count the frauds among the first four. Then count the pairs in which the fraud is first.",
        [
            ([3 / 4, 5 / 16], "Those are the pairs in the wrong order. Count the others."),
            ([3 / 4, 11 / 28], "Only pairs of one fraud and one honest case count: there are 16."),
            ([3 / 4, 3 / 4], "The precision is right. AUC counts pairs, over all eight cases."),
            ([3 / 8, 11 / 16], "The AUC is right. Precision divides by the number flagged."),
        ],
    ),
    "1.3": Exercise(
        _best_reviews,
        "Work out the profit of the top k for k = 0, 1, … n, and return the best k.",
        [
            (
                lambda y, scores, worth: _profits(y, scores, worth)[1:].argmax(),
                "Position 0 of your running total is one review. Put a 0 in front of it.",
            ),
            (
                lambda y, scores, worth: _profits(y, scores, worth)[1:].argmax() + 1,
                "Reviewing nothing has a profit of 0, and sometimes that is the best.",
            ),
            (
                lambda y, scores, worth: _best_reviews(y, -scores, worth),
                "`np.argsort` puts the lowest score first. Start from the highest.",
            ),
            (
                lambda y, scores, worth: _best_reviews(y, -np.arange(len(y), dtype=float), worth),
                "The cases do not come sorted. Order the labels by falling score first.",
            ),
            (
                lambda y, scores, worth: _profits(y, scores, worth).max(),
                "That is the highest profit. Return the number of reviews that earns it.",
            ),
        ],
        cases=[
            (np.array([0, 1, 0, 1, 0]), np.array([0.2, 0.9, 0.6, 0.4, 0.1]), 5),
            (np.array([0, 1, 0, 1, 0]), np.array([0.2, 0.9, 0.6, 0.4, 0.1]), 1.5),
            (np.array([1, 0, 0, 0]), np.array([0.1, 0.8, 0.3, 0.5]), 2),
            (np.array([1, 0, 1, 0, 0, 1]), np.array([0.05, 0.3, 0.7, 0.2, 0.1, 0.4]), 10),
        ],
    ),
    "1.4": Exercise(
        [[1, 0, 1, 0, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 1]],
        "Give two lists of eight labels.",
        [
            ([[1, 1, 0, 0, 0, 0, 0, 1], [1, 0, 1, 0, 1, 0, 0, 0]], "must have the higher AUC"),
            ([[1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 1]], "move its top frauds up"),
        ],
        judge=_auc_misleads,
    ),
}
