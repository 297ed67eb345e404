"""The result of a comparison, in figures and in words, and its use on new scores."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from etu_lab import calibration
from etu_lab._maths.search import first_best
from etu_lab._shared.batches import as_batches
from etu_lab._shared.inputs import Floats, Ints, as_scores
from etu_lab.metrics import _Known
from etu_lab.rules._doubts import Seen
from etu_lab.rules._fitted import DAILY, ETU, HALF, NAMES, PU, Task
from etu_lab.rules._trial import Trial

# A simpler rule is advised if its held-out score is within this much of the best.
MARGIN = 0.002
_CALLED = {HALF: "the cut at 0.5", PU: "tuned PU", DAILY: "the daily cut", ETU: "calibrated ETU"}


@dataclass(frozen=True, eq=False)
class Flags:
    """Decisions about new scores.

    Attributes
    ----------
    labels, probabilities : array
        Each case's 0/1 decision and its calibrated probability, in the order of the input.
    rule, threshold, how
        The rule's name, its threshold (None for ETU), and a sentence on what was cut and where.
    prevalence : float
        The share of positives that the new scores suggest.
    cautions : tuple of str
        How the new scores differ from the labelled ones.
    """

    labels: Ints
    probabilities: Floats
    rule: str
    threshold: float | None
    how: str
    prevalence: float
    cautions: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """How the four rules did on held-out batches. `compare` makes it.

    Attributes
    ----------
    method : str
        How the rows were used.
    cautions : tuple of str
        Reasons to doubt the advice.
    held_out : array
        Each labelled row's calibrated probability, from maps that were fitted without it.
    """

    method: str
    cautions: tuple[str, ...]
    held_out: Floats
    _trial: Trial
    _task: Task
    _seen: Seen

    @property
    def table(self) -> pd.DataFrame:
        """Each rule's mean score on a batch, `utility`, and its 95% interval, `low` to `high`."""
        rows = np.array([self._trial.estimate(one) for one in np.eye(len(NAMES))])
        if isinstance(metric := self._task.metric, _Known):
            rows = rows.clip(min(metric(0, 0.5, 0.5), 0), 1)  # from all wrong to all right
        return pd.DataFrame(rows, pd.Index(NAMES, name="rule"), ["utility", "low", "high"])

    @property
    def best(self) -> str:
        """The advised rule: the simplest whose score is within a small margin of the highest."""
        means = self._trial.means
        return NAMES[first_best(np.minimum(means, means.max() - MARGIN))]

    @property
    def advice(self) -> str:
        """Which rule to use, and the evidence against each of the others."""
        best, top = self.best, NAMES[first_best(self._trial.means)]
        sentences = [f"Use {_CALLED[best]}."]
        if best != top:
            sentences.append(f"It is simpler than {_CALLED[top]}, and within {MARGIN} of it.")
        for other in NAMES:
            value, low, high = self.lead(best, other)
            if low > 0:
                sentences.append(
                    f"It beats {_CALLED[other]} by {value:.3f} ({low:.3f} to {high:.3f})."
                )
            elif other != best and high > 0:
                sentences.append(
                    f"These rows cannot tell it from {_CALLED[other]}: it could lose "
                    f"{-low:z.3f} or gain {high:.3f}."
                )
        return " ".join(sentences)

    @property
    def thresholds(self) -> dict[str, float]:
        """The threshold of each rule but ETU, fitted to all the labelled rows."""
        return dict(self._trial.fitted.thresholds)

    def lead(self, rule: str, other: str) -> tuple[float, float, float]:
        """Return how much better `rule` did than `other`, and the ends of a 95% interval."""
        one = np.eye(len(NAMES))
        return self._trial.estimate(one[_position(rule)] - one[_position(other)])

    def decide(self, scores: ArrayLike, by: Any = None, *, rule: str | None = None) -> Flags:
        """Decide new cases by the advised rule, or another, fitted to all the labelled rows.

        `by` holds each case's batch; without it they are one batch. Among equal scores the earlier
        case goes first. Each of the result's cautions is also given as a warning.
        """
        rule = self.best if rule is None else NAMES[_position(rule)]
        values = as_scores(scores, "scores")
        batch = np.zeros(len(values), np.int64) if by is None else as_batches(by, scores=values)[1]
        order, threshold = np.argsort(-values, kind="stable"), self.thresholds.get(rule)
        values, batch = values[order], batch[order]
        eta = self._trial.fitted.calibrator.predict(values)
        flags = self._task.flag(rule, values, eta, batch, threshold or 0)
        # Of very many scores, evenly spaced ranks say as much about the prevalence as all.
        step = len(eta) // 100_000 + 1
        prevalence = calibration.shift(eta[step // 2 :: step], self._seen.prevalence).prevalence
        cautions = tuple(self._seen.against(values, eta, batch, prevalence))
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        labels, probabilities = np.empty_like(flags), np.empty_like(eta)
        labels[order], probabilities[order] = flags, eta
        how = _how(rule, threshold, self._task)
        return Flags(labels, probabilities, rule, threshold, how, prevalence, cautions)

    def __repr__(self) -> str:
        table = self.table.to_string(float_format="{:.3f}".format, index_names=False)
        return "\n".join([table, self.advice, self.method, *self.cautions])


def _position(rule: str) -> int:
    if rule not in NAMES:
        raise ValueError(f"rule is {rule!r}, but must be one of {', '.join(map(repr, NAMES))}.")
    return NAMES.index(rule)


def _how(rule: str, threshold: float | None, task: Task) -> str:
    if threshold is None:
        text = "Each batch flags its top scores, as many as its calibrated probabilities warrant"
    elif np.isinf(threshold):
        text = f"{'No' if threshold > 0 else 'Every'} case is flagged, whatever its score"
    elif rule == HALF and task.raw:
        text = f"A case is flagged if its calibrated probability is ≥ {threshold}"
    else:
        text = f"A case is flagged if its score (not its calibrated probability) is ≥ {threshold}"
    return f"{text}." if task.cap is None else f"{text}, up to {task.cap:,} in a batch."
