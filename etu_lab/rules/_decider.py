"""Fitted rules at work: they decide new scores, and keep in a JSON file until tomorrow."""

import hashlib
import json
import os
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etu_lab import metrics
from etu_lab._shared.batches import batch_of_each
from etu_lab._shared.inputs import Floats, Ints, as_items, as_scores
from etu_lab._shared.saving import save
from etu_lab.calibration import Isotonic
from etu_lab.rules._doubts import Seen
from etu_lab.rules._fitted import ETU, EVERY, HALF, NEAR, RIVALS, TOP, Fitted, Task

KIND, VERSION = "ETU Lab rule", 1
MAX_BYTES = 5_000_000  # a rule fitted to a million rows takes a hundredth of this


@dataclass(frozen=True, eq=False)
class Flags:
    """Decisions about new scores.

    Attributes
    ----------
    labels, probabilities : array
        Each case's 0/1 decision and its calibrated probability, in the shape of the input.
    rule, threshold, how
        The rule's name, its threshold (None if each batch has its own), and the same in a sentence.
    prevalence : float
        The mean of the calibrated probabilities.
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
    _expect: Callable[[], Floats] = field(repr=False)

    @cached_property
    def expected(self) -> Floats:
        """What each batch expects to score, if its probabilities are true and independent."""
        return self._expect()


@dataclass(frozen=True, eq=False)
class Decider:
    """The rules, fitted to all the labelled rows. `best` is the one that decides by default.

    `reading` is how the labelled file was read, if that was saved with them.
    """

    best: str
    reading: dict[str, Any] | None = field(repr=False)
    _task: Task = field(repr=False)
    _fitted: Fitted = field(repr=False)
    _seen: Seen = field(repr=False)
    _earned: dict[str, list[float]] = field(repr=False)  # on held-out batches, with the interval

    def decide(
        self, scores: ArrayLike, by: Any = None, *, axis: Any = None, rule: str | None = None
    ) -> Flags:
        """Decide new cases by the advised rule, or another.

        `by` or `axis` says what a batch is, as in `etu.decide`; with neither, all is one batch.
        Among equal scores the earlier case goes first. Each caution is also given as a warning.
        """
        rule = self.best if rule is None else EVERY[position(rule)]
        table = as_items(as_scores, scores, "scores", axis)
        order = np.argsort(-table, axis=None, kind="stable")
        values, batch = table.ravel()[order], batch_of_each(table, "scores", by, axis)[1][order]
        eta, cut = self._fitted.calibrator.predict(values), self._fitted.thresholds.get(rule)
        flags = self._task.flag(rule, values, eta, batch, cut)
        cautions = tuple(self._seen.against(values, eta, batch))
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        labels, probabilities = np.empty(table.shape, np.int64), np.empty(table.shape)
        labels.flat[order], probabilities.flat[order] = flags, eta
        said = rule, None if rule in RIVALS else cut, self._how(rule), float(eta.mean()), cautions
        return Flags(labels, probabilities, *said, partial(self._task.expected, eta, batch, flags))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        rule: str | None = None,
        reading: dict[str, Any] | None = None,
    ) -> None:
        """Write the rules as JSON, for `rules.load`. A file that holds anything else is kept.

        `rule` is the one to decide by, if not the advised one. `reading`, from `scores.read`, lets
        a new file be read as the labelled one was.
        """
        metric, knots = self._task.metric, self._fitted.calibrator
        if not isinstance(metric, metrics._Known):
            raise ValueError(
                f"metric {metric.name!r} is a formula of your own, and a saved rule holds no code. "
                "Compare under a built-in metric, or keep one of the report's thresholds."
            )
        stored = {
            "kind": KIND,
            "version": VERSION,
            "rule": self.best if rule is None else EVERY[position(rule)],
            "metric": [metric.name, metric.family, metric.parameter, metric.zero_division],
            "cap": self._task.cap,
            "margins": self._task.raw,
            # As text, since JSON has no infinity.
            "thresholds": {name: repr(cut) for name, cut in self._fitted.thresholds.items()},
            "held_out": self._earned,
            "labelled": asdict(self._seen),
            "reading": reading or self.reading,
            "calibration": [knots.scores_.tolist(), knots.probabilities_.tolist()],
        }
        content = json.dumps(stored | {"check": _check(stored)}, indent=1).encode()
        target = Path(os.path.expanduser(path))
        if not (target.is_file() and target.read_bytes() == content):
            save(target, content)

    def _setting(self, rule: str) -> float | None:
        """Return a rule's one tuned number: a threshold, a share or a fraction."""
        cut = self._fitted.thresholds.get(rule)
        if cut is None or rule not in RIVALS:
            return cut
        return min(max(0.0, -cut), 1.0) if rule == TOP else max(cut, 0.0)

    def _how(self, rule: str) -> str:
        cut, cap = self._setting(rule), self._task.cap
        what = "score (not its calibrated probability)"
        if self._task.raw and rule in (HALF, NEAR):
            what = "calibrated probability"
        if rule == ETU or cut is None:
            text = "Each batch flags its top scores, as many as the calibrated probabilities merit"
        elif np.isinf(cut):
            text = f"{'No' if cut > 0 else 'Every'} case is flagged, whatever its score"
        elif rule == TOP:
            text = f"Each batch flags its top {100 * cut:.10g}% of scores, to the nearest case"
        else:
            text = f"A case is flagged if its {what} is ≥ {cut}"
            text += " times the highest in its batch" * (rule == NEAR)
        return f"{text}." if cap is None else f"{text}, up to {cap:,} in a batch."


def load(path: str | os.PathLike[str]) -> Decider:
    """Return the rules that `Report.save` wrote. Nothing in the file is run."""
    with open(os.path.expanduser(path), "rb") as file:
        return parse(file.read(MAX_BYTES), Path(path).name)


def parse(content: bytes, name: str) -> Decider:
    """Return the rules in a file's bytes."""
    damaged = ValueError(
        f"{name} is not a saved rule, or has been damaged or edited. Restore it, or compare the "
        "rules and save them again."
    )
    try:
        stored = json.loads(content)
        newer = stored["kind"] == KIND and stored["version"] > VERSION
        if not newer:
            if stored.pop("check") != _check(stored):
                raise damaged
            task = Task(metrics._known(*stored["metric"]), stored["cap"], stored["margins"])
            thresholds = {rule: float(cut) for rule, cut in stored["thresholds"].items()}
            fitted = Fitted(thresholds, Isotonic._through(*stored["calibration"]))
            seen, best = Seen(**stored["labelled"]), EVERY[position(stored["rule"])]
            return Decider(best, stored["reading"], task, fitted, seen, stored["held_out"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise damaged from None
    raise ValueError(
        f"{name} was saved by a newer ETU Lab, in format {stored['version']}, and this one reads "
        f"format {VERSION}. Upgrade ETU Lab."
    )


def position(rule: str) -> int:
    """Return a rule's place among them all."""
    if rule not in EVERY:
        raise ValueError(f"rule is {rule!r}, but must be one of {', '.join(map(repr, EVERY))}.")
    return EVERY.index(rule)


def _check(stored: dict[str, Any]) -> str:
    """Return a digest that changes with any value, but not with the layout or a number's form."""
    values = json.loads(json.dumps(stored), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
