"""The five tasks: what a student is given, what is hidden, and how a decision is judged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.special import expit, logit, ndtri

from etu_lab import calibration, etu, metrics, pu
from etu_lab._shared.inputs import Floats, Ints

F1 = metrics.get("f1", zero_division=0)
_PAST = 5000  # labelled cases
_TRAINED_AT = 0.1


class Dice:
    """Random numbers from a hash. They reveal nothing of the seed, and no upgrade changes them."""

    def __init__(self, seed: bytes) -> None:
        self._seed, self._throws = seed, count()

    def uniform(self, low: float, high: float, *shape: int) -> Floats:
        stream = hashlib.shake_256(self._seed + b"%d" % next(self._throws))
        whole = np.frombuffer(stream.digest(4 * int(np.prod(shape))), "<u4").reshape(shape)
        return low + (high - low) * (whole + 0.5) / 2**32

    def cases(self, rate: Floats, gap: Floats, *shape: int) -> tuple[Floats, Ints]:
        """Return the logit of each binormal case's true probability, and its label."""
        labels = (self.uniform(0, 1, *shape) < rate).astype(np.int64)
        evidence = ndtri(self.uniform(0, 1, *shape)) + gap * labels
        return logit(rate) + gap * (evidence - gap / 2), labels


@dataclass(frozen=True)
class Draw:
    """One student's data for a task. `scores` and the hidden `truth` have a row for each batch."""

    truth: Floats
    scores: Floats
    past: tuple[Floats, Ints] = (np.empty(0), np.empty(0, np.int64))  # scores and labels

    def earned(self, flags: Ints) -> float:
        """Return the exact expected F1 of any decision, averaged over the batches."""
        flagged_first = np.take_along_axis(self.truth, np.argsort(flags == 0, axis=1), axis=1)
        curves = etu._curves(flagged_first, F1, "exact")
        return float(curves[np.arange(len(flags)), flags.sum(axis=1)].mean())


@dataclass(frozen=True)
class Task:
    """A task. Each of its `mistakes` is a decision, and what to tell a student who made it."""

    name: str
    title: str
    shape: tuple[int, int]  # batches, and cases in each
    batch: str  # the name of the batch column, or "" if there is none
    brief: str
    lessons: str
    draw: Callable[[Dice, tuple[int, int]], Draw]
    method: Callable[[Draw], Ints]
    solution: str
    mistakes: tuple[tuple[Callable[[Draw], Ints], str], ...]

    @property
    def is_matrix(self) -> bool:
        return self.name == "tags"

    def data(self, key: bytes, student: str) -> Draw:
        return self.draw(Dice(key + f"\0{self.name}\0{student}\0".encode()), self.shape)


def _shown(logits: Floats) -> Floats:
    """Return probabilities as the student's file has them."""
    return expit(logits).clip(1e-6, 1 - 1e-6).round(6)


def _distorted(low: float, high: float) -> Callable[[Dice, tuple[int, int]], Draw]:
    """Keep the ranking, but stretch the logits and move them by between `low` and `high`."""

    def draw(dice: Dice, shape: tuple[int, int]) -> Draw:
        rate, gap = dice.uniform(0.08, 0.14), dice.uniform(1.6, 2)
        stretch, move = dice.uniform(0.7, 1.3), dice.uniform(low, high)
        (new, _), (past, labels) = dice.cases(rate, gap, *shape), dice.cases(rate, gap, _PAST)
        new_scores, past_scores = (_shown(stretch * (x + move)) for x in (new, past))
        return Draw(expit(new), new_scores, (past_scores, labels))

    return draw


def _small_days(dice: Dice, shape: tuple[int, int]) -> Draw:
    rates = expit(dice.uniform(-4.5, -1, shape[0], 1))
    chances = _shown(dice.cases(rates, dice.uniform(1, 1.5), *shape)[0])
    return Draw(chances, chances)


def _shifted(dice: Dice, shape: tuple[int, int]) -> Draw:
    busy = np.argsort(dice.uniform(0, 1, shape[0]))[:, None] % 2
    rates = np.where(
        busy, dice.uniform(0.3, 0.45, *busy.shape), dice.uniform(0.01, 0.03, *busy.shape)
    )
    logits, _ = dice.cases(rates, dice.uniform(1.5, 1.8), *shape)
    return Draw(expit(logits), _shown(logits - logit(rates) + logit(_TRAINED_AT)))


def _tags(dice: Dice, shape: tuple[int, int]) -> Draw:
    rates = expit(np.linspace(-4.5, -1.2, shape[1])[np.argsort(dice.uniform(0, 1, shape[1]))])
    clarity = dice.uniform(0.4, 2.4, shape[0], 1)
    chances = _shown(dice.cases(rates, clarity, *shape)[0])
    return Draw(chances, chances)


def _by_etu(chances: Floats, axis: int | tuple[int, int] = 1) -> Ints:
    return etu.decide(chances, F1, axis=axis).labels


def _trusting(draw: Draw) -> Ints:
    return _by_etu(draw.scores)


def _one_batch(draw: Draw) -> Ints:
    return _by_etu(draw.scores, (0, 1))


def _tuned(draw: Draw, metric: str | metrics.Metric = F1) -> Ints:
    return 1 * (draw.scores >= pu.tune(draw.past[1], draw.past[0], metric).threshold)


def _calibrated(draw: Draw, given: Callable[[Floats], Floats] = logit) -> Floats:
    platt = calibration.Platt().fit(given(draw.past[0]), draw.past[1])
    return platt.predict(given(draw.scores))


def _repaired(draw: Draw, by_week: bool = True) -> Floats:
    weeks = range(len(draw.scores)) if by_week else None
    return calibration.shift(draw.scores, _TRAINED_AT, by=weeks).probabilities


_EMPTY = "That is the best decision if 0/0 scores 1. Here it scores 0, so pass the notebook's f1."
_POOLED = "You used one cut for all the batches, but each batch is scored on its own."

TASKS = (
    Task(
        "pooled",
        "One verdict",
        (1, 3000),
        "",
        "You are judged once, by the F1 of all the new cases together. The scores rank the cases "
        "well, but they are not true probabilities. The past cases have labels.",
        "lesson 3",
        _distorted(-3.2, -2.8),
        _tuned,
        "Tune a threshold on the past cases, with pu.tune.",
        (
            (_trusting, "You took the scores for true probabilities. They were too low."),
            (lambda draw: _tuned(draw, "accuracy"), "You tuned for accuracy, not for F1."),
        ),
    ),
    Task(
        "small_days",
        "Small days",
        (300, 6),
        "day",
        "Each day is scored on its own. Here the scores are the true probabilities.",
        "lesson 4",
        _small_days,
        _trusting,
        "Take the best decision for each day, with etu.optimum, one day at a time.",
        ((_one_batch, _POOLED), (lambda draw: etu.decide(draw.scores, axis=1).labels, _EMPTY)),
    ),
    Task(
        "miscalibrated",
        "A model that cannot be trusted",
        (200, 10),
        "day",
        "Each day is scored on its own. The model was trained on thinned data. The past cases "
        "were not thinned, and have labels.",
        "lessons 8 and 9",
        _distorted(4, 5),
        lambda draw: _by_etu(_calibrated(draw)),
        "Calibrate on the past cases, then take the best decision for each day.",
        (
            (_trusting, "You gave ETU the raw scores, which were far too high. Calibrate first."),
            (_tuned, f"The labels saved you from the wrong scores. {_POOLED}"),
            (lambda draw: etu.decide(_calibrated(draw), axis=1).labels, _EMPTY),
            (
                lambda draw: _by_etu(_calibrated(draw, np.asarray)),
                "You gave Platt scaling the probabilities. It needs their logits.",
            ),
        ),
    ),
    Task(
        "shifted",
        "The rate has moved",
        (4, 4000),
        "week",
        "Each week is scored on its own. The scores were true probabilities when 10% of cases were "
        "fraud. Since then, only the fraud rate has changed, from week to week.",
        "lesson 12",
        _shifted,
        lambda draw: _by_etu(_repaired(draw)),
        "Estimate each week's rate with calibration.shift, then decide each week.",
        (
            (_trusting, "You trusted probabilities that were right only at the old rate."),
            (
                lambda draw: _by_etu(_repaired(draw, by_week=False)),
                "You estimated one rate, but the weeks differ.",
            ),
            (
                lambda draw: _by_etu(_repaired(draw), (0, 1)),
                f"Your rates are right. {_POOLED}",
            ),
            (_one_batch, _POOLED),
        ),
    ),
    Task(
        "tags",
        "Tags",
        (300, 8),
        "",
        "A row is a photo, a column is a tag, and the numbers are true probabilities. You are "
        "judged by per-item F1. Hand in a table of the same shape.",
        "lesson 13",
        _tags,
        _trusting,
        "Make each row a batch, with etu.decide and axis=1.",
        (
            (lambda draw: _by_etu(draw.scores, 0), "You decided by column: that is macro F1."),
            (_one_batch, "You decided the whole table at once: that is micro F1."),
            (lambda draw: etu.decide(draw.scores, axis=1).labels, _EMPTY),
        ),
    ),
)
