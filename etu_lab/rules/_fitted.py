"""The four rules, fitted to labelled rows. Rows always come here in order of falling score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from etu_lab import etu
from etu_lab._maths import cuts
from etu_lab._shared.batches import together
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.calibration import Isotonic
from etu_lab.etu import _integral
from etu_lab.metrics import Metric

NAMES = HALF, PU, DAILY, ETU = "cut at 0.5", "tuned PU", "daily cut", "calibrated ETU"

# Where the exact curve takes O(n²), a larger batch gets the second-order one.
EXACT_UP_TO = 200


@dataclass(frozen=True)
class Task:
    """What the rules are judged by, and how many cases of a batch they may flag."""

    metric: Metric
    cap: int | None
    raw: bool  # the scores are margins, so 0.5 is a cut on the calibrated probability

    def flag(
        self, rule: str, scores: Floats, eta: Floats, batch: Ints, threshold: Floats | float
    ) -> Ints:
        """Apply a rule. Ties that calibration makes go to the earlier row, which scored higher."""
        if rule == ETU:
            return self._etu(eta, batch)
        flags = (eta if rule == HALF and self.raw else scores) >= threshold
        if self.cap is not None:
            sizes, order = np.bincount(batch), together(batch)
            flags[order] &= (
                np.arange(len(batch)) - (sizes.cumsum() - sizes).repeat(sizes) < self.cap
            )
        return flags.astype(np.int64)

    def _etu(self, eta: Floats, batch: Ints) -> Ints:
        exact = (np.bincount(batch) <= EXACT_UP_TO)[batch] | _integral.applies(self.metric)
        flags = np.empty(len(eta), dtype=np.int64)
        for rows, method in (exact, "exact"), (~exact, "second"):
            if rows.any():
                flags[rows] = etu.decide(
                    eta[rows], self.metric, by=batch[rows], max_positives=self.cap, method=method
                ).labels
        return flags


@dataclass(frozen=True)
class Fitted:
    """The thresholds and the calibration map."""

    thresholds: dict[str, float]
    calibrator: Isotonic

    @classmethod
    def to(cls, scores: Floats, labels: Ints, rows: Ints, gains: Floats, metric: Metric) -> Self:
        """Fit to the given rows, which may repeat, and what each `gains` in its batch."""
        daily, _ = cuts.best(scores[rows], np.r_[0, gains.cumsum()])
        once = rows[np.r_[True, rows[1:] != rows[:-1]]]
        scores, labels = scores[once], labels[once]
        pooled, _ = cuts.best(scores, cuts.pooled(labels, metric))
        return cls({HALF: 0.5, PU: pooled, DAILY: daily}, Isotonic().fit(scores, labels))
