"""The rules: how each flags a batch, and how it is fitted. Rows come in order of falling score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from etu_lab import etu
from etu_lab._maths import cuts
from etu_lab._shared.batches import places
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.calibration import Isotonic
from etu_lab.etu import _integral
from etu_lab.metrics import Metric

NAMES = HALF, PU, DAILY, ETU = "cut at 0.5", "tuned PU", "daily cut", "calibrated ETU"
RIVALS = TOP, NEAR = "top share", "near the top"
EVERY = (*NAMES, *RIVALS)

# Where the exact curve takes O(n²), a larger batch gets the second-order one.
EXACT_UP_TO = 200
STEPS = 100_000  # a rival's share or fraction is tuned to one part in this many


@dataclass(frozen=True)
class Task:
    """What the rules are judged by, and how many cases of a batch they may flag."""

    metric: Metric
    cap: int | None
    raw: bool  # the scores are margins, so a rule that needs probabilities takes calibrated ones

    def levels(self, rule: str, scores: Floats, eta: Floats, batch: Ints) -> Floats:
        """Return what a rule compares with its threshold. Within a batch, levels never rise."""
        if rule == TOP:  # so the threshold is minus the share
            return -(places(batch) + 0.5) / np.bincount(batch)[batch]
        values = eta if self.raw and rule in (HALF, NEAR) else scores
        if rule == NEAR:
            np.maximum.at(top := np.zeros(batch.max() + 1), batch, values)
            return values / np.where(top > 0, top, np.inf)[batch]
        return values

    def flag(self, rule: str, scores: Floats, eta: Floats, batch: Ints, threshold: Any) -> Ints:
        """Apply a rule. Ties that calibration makes go to the earlier row, which scored higher."""
        if rule != ETU:
            flags = self.levels(rule, scores, eta, batch) >= threshold
            return (flags if self.cap is None else flags & (places(batch) < self.cap)).astype(int)
        labels = np.empty(len(eta), dtype=np.int64)
        for rows, method in self._methods(batch):
            labels[rows] = etu.decide(
                eta[rows], self.metric, by=batch[rows], max_positives=self.cap, method=method
            ).labels
        return labels

    def expected(self, eta: Floats, batch: Ints, flags: Ints) -> Floats:
        """Return what each batch expects to score. Every rule flags its k likeliest, for some k."""
        k, found = np.bincount(batch, flags).astype(int), np.empty(batch.max() + 1)
        for rows, method in self._methods(batch):
            present, among = np.unique(batch[rows], return_inverse=True)
            for chosen, _, table in etu._tables(eta[rows], among, self.metric, method):
                curves, these = etu._curves(table, self.metric, method), present[chosen]
                found[these] = curves[np.arange(len(these)), k[these]]
        return found

    def _methods(self, batch: Ints) -> Iterator[tuple[Any, str]]:
        exact = (np.bincount(batch) <= EXACT_UP_TO)[batch] | _integral.applies(self.metric)
        return ((rows, how) for rows, how in [(exact, "exact"), (~exact, "second")] if rows.any())


class Fitted(NamedTuple):
    """The threshold of each rule but ETU, and the calibration map."""

    thresholds: dict[str, float]
    calibrator: Isotonic


class Tuner:
    """Fits the rules to some of the batches. `rows` are positions in `scores`, and may repeat.

    A row gains its batch the same under any rule that flags from the top. So the gains are found
    once, and a rule's threshold is where their running total peaks, in the order of its levels.
    """

    def __init__(self, scores: Floats, labels: Ints, rows: Ints, batch: Ints, task: Task) -> None:
        self.scores, self.labels, self.batch, self.task = scores[rows], labels[rows], batch, task
        self.rows, ones = rows, np.ones(len(rows))
        _, self.gains = cuts.gains(self.labels, task.metric, ones, batch, task.cap)
        self.steps = {rule: self._steps(rule, self.scores) for rule in RIVALS}

    def fit(self, used: Any) -> Fitted:
        """Fit to the rows where `used` is true."""
        rows, scores, gains = self.rows[used], self.scores[used], self.gains[used]
        daily, _ = cuts.best(scores, np.r_[0, gains.cumsum()])
        once = np.r_[True, rows[1:] != rows[:-1]]
        scores, labels = scores[once], self.labels[used][once]
        pooled, _ = cuts.best(scores, cuts.pooled(labels, self.task.metric))
        fitted = Fitted({HALF: 0.5, PU: pooled, DAILY: daily}, Isotonic().fit(scores, labels))
        if self.task.raw:
            knots = fitted.calibrator.scores_, fitted.calibrator.probabilities_
            eta = np.interp(self.scores, *knots).clip(0, 1)  # as good as `predict`, to a step
            self.steps[NEAR] = self._steps(NEAR, eta)
        for rule, steps in self.steps.items():
            taken = np.flatnonzero(np.bincount(steps := steps[used]))
            totals = np.r_[0, np.bincount(steps, gains)[taken].cumsum()]
            fitted.thresholds[rule], _ = cuts.best(1 - (taken + 0.5) / STEPS, totals)
        return fitted

    def worth(self, rule: str, threshold: float) -> float:
        """Return what a tuned rule gains on all the rows, at this threshold."""
        if rule in RIVALS:
            return float(self.gains @ (self.steps[rule] + 0.5 <= (1 - threshold) * STEPS))
        return float(self.gains @ (self.scores >= threshold))

    def _steps(self, rule: str, eta: Floats) -> Ints:
        """Count each row's level in steps down from 1, which spares a sort for every fold."""
        levels = self.task.levels(rule, self.scores, eta, self.batch)
        return (np.clip(1 - levels, 0, 2) * STEPS).astype(np.int64)
