"""The rules, and how each flags a batch. Rows come in order of falling score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from etu_lab import etu
from etu_lab._shared.batches import places
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.calibration import Isotonic, TagMaps
from etu_lab.metrics import Metric

NAMES = HALF, PU, DAILY, ETU = "cut at 0.5", "tuned PU", "daily cut", "calibrated ETU"
RIVALS = TOP, NEAR = "top share", "near the top"
BASELINES = ALL, COMMON = "flag everything", "commonest tags"  # these ignore the scores

# Where the exact curve takes O(n²), a larger batch gets the second-order one.
EXACT_UP_TO = 200


class Cases(NamedTuple):
    """Each row's score, calibrated probability, batch and tag (0, unless it is in a matrix)."""

    scores: Floats
    eta: Floats
    batch: Ints
    tag: Ints


@dataclass(frozen=True)
class Task:
    """What the rules are judged by, and how many cases of a batch they may flag."""

    metric: Metric
    cap: int | None
    raw: bool  # the scores are margins, so a rule that needs probabilities takes calibrated ones
    tags: int = 0  # how many columns the scores have, if those could be tags
    own_maps: bool = False  # each tag is calibrated on its own
    baseline: str = ALL

    @property
    def rules(self) -> tuple[str, ...]:
        """The four rules, the two rivals and the baseline."""
        return (*NAMES, *RIVALS, self.baseline)

    def position(self, rule: str) -> int:
        """Return a rule's place among them all."""
        if rule not in self.rules:
            known = ", ".join(map(repr, self.rules))
            raise ValueError(f"rule is {rule!r}, but must be one of {known}.")
        return self.rules.index(rule)

    def cuts_probabilities(self, rule: str) -> bool:
        """Whether a rule's threshold applies to calibrated probabilities, and not to scores."""
        return self.raw and rule in (HALF, NEAR)

    def levels(self, rule: str, cases: Cases) -> Floats:
        """Return what a rule compares with its threshold. Within a batch, levels never rise."""
        batch = cases.batch
        if rule == TOP:  # so the threshold is minus the share
            return -(places(batch) + 0.5) / np.bincount(batch)[batch]
        values = cases.eta if self.cuts_probabilities(rule) else cases.scores
        if rule == NEAR:
            top = np.zeros(batch.max() + 1)
            np.maximum.at(top, batch, values)
            return values / np.where(top > 0, top, np.inf)[batch]
        return values

    def flag(self, rule: str, cases: Cases, fits: "list[Fitted]", fold: Any = 0) -> Ints:
        """Apply a rule as it was fitted: to each row, the one of `fits` that its `fold` names."""
        if rule == ETU:
            return self._by_etu(cases)
        if rule == ALL:
            return self._everything(cases.batch)
        if rule == COMMON:
            every = np.arange(self.tags)
            given = np.array([np.isin(every, fit.commonest[: self.cap]) for fit in fits])
            return given[fold, cases.tag].astype(int)
        thresholds = np.array([fit.thresholds[rule] for fit in fits])
        flags = self.levels(rule, cases) >= thresholds[fold]
        if self.cap is not None:
            flags &= places(cases.batch) < self.cap
        return flags.astype(int)

    def expected(self, cases: Cases, flags: Ints) -> Floats:
        """Return what each batch expects to score."""
        found = np.empty(cases.batch.max() + 1)
        for rows, method in self._methods(cases.batch):
            present, batch = np.unique(cases.batch[rows], return_inverse=True)
            found[present] = etu.utilities_by_batch(
                cases.eta[rows], flags[rows], batch, self.metric, method
            )
        return found

    def _by_etu(self, cases: Cases) -> Ints:
        """Ties that calibration makes go to the earlier row, which scored higher."""
        eta = cases.eta
        batch = cases.batch
        labels = np.empty(len(cases.eta), dtype=np.int64)
        for rows, method in self._methods(batch):
            labels[rows] = etu.decide(
                eta[rows], self.metric, by=batch[rows], max_positives=self.cap, method=method
            ).labels
        return labels

    def _everything(self, batch: Ints) -> Ints:
        """Flag every row or, under a cap, as many as a lottery picks."""
        flags = np.ones(len(batch), dtype=np.int64)
        if self.cap is not None:
            lottery = np.random.default_rng(0).permutation(len(batch))
            flags[lottery] = places(batch[lottery]) < self.cap
        return flags

    def _methods(self, batch: Ints) -> Iterator[tuple[Any, str]]:
        exact = (np.bincount(batch) <= EXACT_UP_TO)[batch] | etu.has_integral(self.metric)
        for rows, method in (exact, "exact"), (~exact, "second"):
            if rows.any():
                yield rows, method


class Fitted(NamedTuple):
    """The rules' thresholds and the shared calibration map, and for a matrix what its tags need."""

    thresholds: dict[str, float]
    calibrator: Isotonic
    maps: TagMaps | None = None
    commonest: tuple[int, ...] = ()  # the tags that the baseline gives, the commonest first

    def calibrate(self, scores: Floats, tag: Ints) -> Floats:
        """Return the probabilities that ETU decides by."""
        return self.maps.predict(scores, tag) if self.maps else self.calibrator.predict(scores)
