"""Fit the rules to labelled rows, which come in order of falling score."""

from typing import Any, NamedTuple

import numpy as np

from etu_lab._maths import cuts
from etu_lab._maths.search import first_best
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.calibration import Isotonic, TagMaps
from etu_lab.rules._fitted import COMMON, DAILY, HALF, NEAR, PU, RIVALS, Cases, Fitted, Task

STEPS = 100_000  # a rival's share or fraction is tuned to one part in this many
ENOUGH_CELLS = 50_000  # to choose how many of the commonest tags to give


class Labelled(NamedTuple):
    """Each row's score, true label and tag (0, unless it is in a matrix)."""

    scores: Floats
    labels: Ints
    tag: Ints


class Tuner:
    """Fits the rules to some of the batches. `rows` are positions in `data`, and may repeat.

    A row gains its batch the same under any rule that flags from the top. So the gains are found
    once, and a rule's threshold is where their running total peaks, in the order of its levels.
    """

    def __init__(self, data: Labelled, rows: Ints, batch: Ints, task: Task) -> None:
        self.scores, self.labels, self.tag = data.scores[rows], data.labels[rows], data.tag[rows]
        self.rows = rows
        self.batch = batch
        self.task = task
        _, self.gains = cuts.gains(self.labels, task.metric, np.ones(len(rows)), batch, task.cap)
        self.steps = {rule: self._steps(rule, self.scores) for rule in RIVALS}
        if task.baseline == COMMON:
            self.items = np.zeros((batch.max() + 1, task.tags), np.int64)
            self.items[batch, self.tag] = self.labels

    def fit(self, batches: Any) -> Fitted:
        """Fit to the rows of those batches for which `batches` is true."""
        used = batches[self.batch]
        rows, scores, gains = self.rows[used], self.scores[used], self.gains[used]
        daily, _ = cuts.best(scores, np.r_[0, gains.cumsum()])
        once = np.r_[True, rows[1:] != rows[:-1]]
        scores = scores[once]
        labels = self.labels[used][once]
        pooled, _ = cuts.best(scores, cuts.pooled(labels, self.task.metric))
        fitted = Fitted({HALF: 0.5, PU: pooled, DAILY: daily}, Isotonic().fit(scores, labels))
        if self.task.raw:
            knots = fitted.calibrator.scores_, fitted.calibrator.probabilities_
            eta = np.interp(self.scores, *knots).clip(0, 1)  # as good as `predict`, to a step
            self.steps[NEAR] = self._steps(NEAR, eta)
        for rule, steps in self.steps.items():
            steps = steps[used]
            taken = np.flatnonzero(np.bincount(steps))
            totals = np.r_[0, np.bincount(steps, gains)[taken].cumsum()]
            fitted.thresholds[rule], _ = cuts.best(1 - (taken + 0.5) / STEPS, totals)
        if self.task.own_maps:
            maps = TagMaps.fit(scores, labels, self.tag[used][once], self.task.tags, self.task.raw)
            fitted = fitted._replace(maps=maps)
        if self.task.baseline == COMMON:
            fitted = fitted._replace(commonest=self._commonest(self.items[batches]))
        return fitted

    def gain(self, rule: str, threshold: float) -> float:
        """Return what a tuned rule gains on all the rows, at this threshold."""
        if rule in RIVALS:
            return float(self.gains @ (self.steps[rule] + 0.5 <= (1 - threshold) * STEPS))
        return float(self.gains @ (self.scores >= threshold))

    def _steps(self, rule: str, eta: Floats) -> Ints:
        """Count each row's level in steps down from 1, which spares a sort for every fold."""
        cases = Cases(scores=self.scores, eta=eta, batch=self.batch, tag=self.tag)
        levels = self.task.levels(rule, cases)
        return (np.clip(1 - levels, 0, 2) * STEPS).astype(np.int64)

    def _commonest(self, items: Ints) -> tuple[int, ...]:
        """Return the k commonest tags, for the k that scores best if every item gets them."""
        order = np.argsort(-items.sum(axis=0), kind="stable")[: self.task.cap]
        step = max(min(items.size // ENOUGH_CELLS, len(items) // 200), 1)
        sample = items[::step]
        n = self.task.tags
        hits = sample[:, order].cumsum(axis=1)
        k = np.arange(1, len(order) + 1)
        scores = self.task.metric(hits / n, k / n, sample.mean(axis=1, keepdims=True))
        return tuple(order[: first_best(scores.mean(axis=0)) + 1].tolist())
