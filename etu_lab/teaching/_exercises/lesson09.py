"""Misspecification."""

import numpy as np

from etu_lab import etu
from etu_lab._shared.inputs import Floats
from etu_lab.teaching._exercises.checker import Exercise

_ETA = np.array([0.9, 0.6, 0.3, 0.1])
_BEST = etu.optimum(_ETA)
_CHOSEN = etu.optimum(_ETA**3)
_EARNED = etu.utility(_ETA, _CHOSEN.labels)


def _bias(eta: Floats, reported: Floats, U: float, P: float) -> float:
    errors = np.abs(np.cumsum(eta - reported)) / len(eta)
    return P * errors[-1] + U * errors.max()


def _fools_both_checks(reported: Floats) -> tuple[bool, str]:
    truth = np.linspace(0.39, 0.21, 10)
    flags = etu.optimum(reported).labels
    regret = etu.optimum(truth).utility - etu.utility(truth, flags)
    if (np.diff(reported) >= 0).any():
        return False, "The ranking is not right: each probability must be below the one before."
    if abs(np.sum(reported) - 3) > 0.01:
        return False, f"They must add up to 3, and yours add up to {np.sum(reported):.2f}."
    shown = f"Both checks pass. ETU flags {flags.sum()}, for a regret of {regret:.3f}."
    return regret >= 0.08, shown if regret >= 0.08 else f"{shown} Make the model surer."


EXERCISES = {
    "9.1": Exercise(
        4 / 13,
        "Turn 0.8 into odds, divide by the factor that undersampling put in, and turn back.",
        [
            (0.16, "That scales the probability by 0.1 / 0.5. It is the odds that are scaled."),
            (
                4 / 9,
                "Either those are the odds, still to be turned into a probability, or you divided "
                "the odds by 5. From 1 : 9 to 1 : 1 is a factor of 9.",
            ),
            (36 / 37, "The wrong way round: fraud is rarer in real life than in training."),
            (2 / 7, "Nearly. A prevalence of 10% is odds of 1 : 9, not 1 : 10."),
            (0.8 / 9, "The factor of 9 is right, but it divides the odds, not the probability."),
        ],
    ),
    "9.2": Exercise(
        _BEST.utility - _EARNED,
        "Take the best expected F1 under `eta`, less what the model's decision earns under `eta`.",
        [
            (
                _BEST.utility - _CHOSEN.utility,
                "That subtracts ETU's forecast. Value its decision by the true `eta`.",
            ),
            (_EARNED, "That is what the decision earns. How far is it below the best?"),
            (_EARNED - _BEST.utility, "The other way round: regret is the best less the actual."),
            (0, "The cubes keep the order, but they change how many cases ETU flags."),
        ],
    ),
    "9.3": Exercise(
        _bias,
        "Find the error in u for each k. The last is the error in p, and the largest goes with U.",
        [
            (
                lambda eta, reported, U, P: 2 * _bias(eta, reported, U, P),
                "That is 2b, the bound on the regret. Return b itself.",
            ),
            (
                lambda eta, reported, U, P: len(eta) * _bias(eta, reported, U, P),
                "u and p are shares of the population, so divide by the number of groups.",
            ),
            (
                lambda eta, reported, U, P: (U + P) * abs(np.mean(eta - reported)),
                "That tries only the rule that flags every group. Take the worst rule.",
            ),
            (
                lambda eta, reported, U, P: (
                    P * abs(np.mean(eta - reported))
                    + U * np.abs(np.cumsum(eta - reported).max()) / len(eta)
                ),
                "Take absolute values before the maximum: an error in either direction counts.",
            ),
            (
                lambda eta, reported, U, P: (
                    P * abs(np.mean(eta - reported)) + U * np.abs(eta - reported).max() / len(eta)
                ),
                "A rule flags all of the first k groups, so add up their errors first.",
            ),
        ],
        cases=[
            (np.array([0.7, 0.89, 0.1]), np.array([0.9, 0.49, 0.3]), 2, 1),
            (np.array([0.8, 0.3]), np.array([0.9, 0.6]), 2, 1),
            (np.array([0.5, 0.4, 0.3, 0.3]), np.array([0.9, 0.6, 0.2, 0.1]), 5, 2.5),
        ],
    ),
    "9.4": Exercise(
        [0.99, 0.98, 0.97, 0.012, 0.011, 0.01, 0.009, 0.007, 0.006, 0.005],
        "Give ten probabilities.",
        [
            ([1] * 3 + [0] * 7, "below the one before"),
            (np.linspace(0.09, 0.01, 10), "must add up to 3"),
            (np.linspace(0.5, 0.1, 10), "Make the model surer"),
        ],
        judge=_fools_both_checks,
    ),
}
