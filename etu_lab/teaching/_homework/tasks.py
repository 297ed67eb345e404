"""The five tasks: what a student is given, what is hidden, and how a decision is judged."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from scipy.special import expit, logit, ndtri

from etu_lab import calibration, etu, metrics, pu
from etu_lab._shared.inputs import Floats, Ints

F1 = metrics.get("f1")
_EMPTY_SCORES_ONE = metrics.get("f1", zero_division=1)
_PAST = 5000  # labelled cases
_TRAINED_AT = 0.1


class Dice:
    """Random numbers from a hash. They reveal nothing of the seed, and no upgrade changes them."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._throws = count()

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
    _curves: dict[bytes, Floats] = field(default_factory=dict, init=False)

    def earned(self, flags: Ints) -> float:
        """Return the exact expected F1 of any decision, averaged over the batches."""
        order = np.lexsort((-self.scores, flags == 0))  # the flagged first, then by score
        key = order.tobytes()
        if key not in self._curves:  # most decisions share one order
            ordered = np.take_along_axis(self.truth, order, 1)
            self._curves[key] = etu.curves_in_order(ordered, F1, "exact")
        return float(self._curves[key][np.arange(len(flags)), flags.sum(axis=1)].mean())


@dataclass(frozen=True)
class Task:
    """A task. Its text stands under its name in words.toml."""

    name: str
    shape: tuple[int, int]  # batches, and cases in each
    draw: Callable[[Dice, tuple[int, int]], Draw]
    method: Callable[[Draw], Ints]
    batch: str = ""  # the name of the batch column, if there is one
    has_past: bool = False  # it comes with labelled cases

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
        stretch = dice.uniform(0.7, 1.3)
        move = dice.uniform(low, high)
        new, _ = dice.cases(rate, gap, *shape)
        past, labels = dice.cases(rate, gap, _PAST)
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


def _by_etu(chances: Floats, axis: int | tuple[int, int] = 1, metric: metrics.Metric = F1) -> Ints:
    return etu.decide(chances, metric, axis=axis).labels


def _trusting(draw: Draw) -> Ints:
    return _by_etu(draw.scores)


def _tuned(draw: Draw, metric: str | metrics.Metric = F1) -> Ints:
    scores, labels = draw.past
    return (draw.scores >= pu.tune(labels, scores, metric).threshold).astype(np.int64)


def _calibrated(draw: Draw, given: Callable[[Floats], Floats] = logit) -> Floats:
    platt = calibration.Platt().fit(given(draw.past[0]), draw.past[1])
    return platt.predict(given(draw.scores))


def _repaired(draw: Draw, by_week: bool = True) -> Floats:
    weeks = range(len(draw.scores)) if by_week else None
    # The assumption holds here, so even an estimate near 0 is used.
    rates = calibration.shift(draw.scores, _TRAINED_AT, by=weeks).prevalence
    return calibration.shift(draw.scores, _TRAINED_AT, prevalence=rates, by=weeks).probabilities


TASKS = (
    Task("pooled", shape=(1, 3000), draw=_distorted(-3.2, -2.8), method=_tuned, has_past=True),
    Task("small_days", shape=(300, 6), draw=_small_days, method=_trusting, batch="day"),
    Task(
        "miscalibrated",
        shape=(200, 10),
        draw=_distorted(4, 5),
        method=lambda draw: _by_etu(_calibrated(draw)),
        batch="day",
        has_past=True,
    ),
    Task(
        "shifted",
        shape=(4, 4000),
        draw=_shifted,
        method=lambda draw: _by_etu(_repaired(draw)),
        batch="week",
    ),
    Task("tags", shape=(300, 8), draw=_tags, method=_trusting),
)

# Wrong ways to decide. words.toml says which are looked for in each task.
MISTAKES: dict[str, Callable[[Draw], Ints]] = {
    "trusting": _trusting,
    "tuned": _tuned,
    "tuned_for_accuracy": lambda draw: _tuned(draw, "accuracy"),
    "one_batch": lambda draw: _by_etu(draw.scores, (0, 1)),
    "by_column": lambda draw: _by_etu(draw.scores, 0),
    "empty_scores_one": lambda draw: _by_etu(draw.scores, metric=_EMPTY_SCORES_ONE),
    "calibrated_empty_scores_one": lambda draw: _by_etu(
        _calibrated(draw), metric=_EMPTY_SCORES_ONE
    ),
    "no_logits": lambda draw: _by_etu(_calibrated(draw, np.asarray)),
    "one_rate": lambda draw: _by_etu(_repaired(draw, by_week=False)),
    "repaired_one_batch": lambda draw: _by_etu(_repaired(draw), (0, 1)),
}
