"""Fitted rules at work: they decide new scores, and keep in a JSON file until tomorrow."""

import os
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etu_lab import etu, metrics
from etu_lab._shared.batches import batch_of_each
from etu_lab._shared.inputs import Floats, Ints, as_count, as_items, as_scores
from etu_lab._shared.saving import save
from etu_lab.calibration import Isotonic, TagMaps
from etu_lab.rules import _file
from etu_lab.rules._doubts import LabelledSummary
from etu_lab.rules._fitted import ALL, COMMON, ETU, NEAR, RIVALS, TOP, Cases, Fitted, Task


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


@dataclass(frozen=True, eq=False, kw_only=True)
class Decider:
    """The rules, fitted to all the labelled rows. `best` is the one that decides by default.

    `reading` is how the labelled file was read, if that was saved with them.
    """

    best: str
    reading: dict[str, Any] | None = field(default=None, repr=False)
    _task: Task = field(repr=False)
    _fitted: Fitted = field(repr=False)
    _labelled: LabelledSummary = field(repr=False)
    _earned: dict[str, list[float]] = field(repr=False)  # on held-out batches, with the interval
    _tag_names: list[str] = field(repr=False)  # if the labelled matrix had any
    # What was chosen in the workbench about new files, so that the command does the same.
    _new_files: dict[str, Any] = field(default_factory=dict, repr=False)

    def decide(
        self,
        scores: ArrayLike,
        by: Any = None,
        *,
        axis: Any = None,
        rule: str | None = None,
        max_positives: int | None = None,
    ) -> Flags:
        """Decide new cases by the advised rule, or another.

        `by` or `axis` says what a batch is, as in `etu.decide`; with neither, all is one batch.
        `max_positives` is today's cap, in place of the one that the rules were compared under.
        Among equal scores the earlier case goes first. Each caution is also given as a warning.
        """
        task = self._task
        rule = self._named(rule)
        if max_positives is not None:
            task = replace(task, cap=as_count(max_positives, "max_positives", 1))
        table = as_items(as_scores, scores, "scores", axis)
        if task.own_maps or rule == COMMON:
            self._check_tags(table, [str(name) for name in getattr(scores, "columns", ())])
        order = np.argsort(-table, axis=None, kind="stable")
        values = table.ravel()[order]
        tag = order % max(task.tags, 1)
        batch = batch_of_each(table, "scores", by, axis)[1][order]
        self._labelled.check_scale(values)
        self._check_batches(rule, task, np.bincount(batch), given=not (by is None and axis is None))

        fitted = self._fitted._replace(maps=None) if task.cuts_probabilities(rule) else self._fitted
        cases = Cases(scores=values, eta=fitted.calibrate(values, tag), batch=batch, tag=tag)
        flags = task.flag(rule, cases, [fitted])
        cautions = tuple(self._labelled.against(values, cases.eta, batch))
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        labels = np.empty(table.shape, np.int64)
        probabilities = np.empty(table.shape)
        labels.flat[order] = flags
        probabilities.flat[order] = cases.eta
        return Flags(
            labels=labels,
            probabilities=probabilities,
            rule=rule,
            threshold=None if rule in RIVALS else fitted.thresholds.get(rule),
            how=self._how(rule, task.cap),
            prevalence=float(cases.eta.mean()),
            cautions=cautions,
            _expect=partial(task.expected, cases, flags),
        )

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
        task = self._task
        fitted = self._fitted
        metric = self._task.metric
        if not isinstance(metric, metrics.BuiltIn):
            raise ValueError(
                f"metric {metric.name!r} is a formula of your own, and a saved rule holds no code. "
                "Compare under a built-in metric, or keep one of the report's thresholds."
            )
        knots = fitted.calibrator
        maps = fitted.maps
        content = _file.encode(
            {
                "rule": self._named(rule),
                "metric": [metric.name, metric.family, metric.parameter, metric.zero_division],
                "cap": task.cap,
                "margins": task.raw,
                # As text, since JSON has no infinity.
                "thresholds": {name: repr(cut) for name, cut in fitted.thresholds.items()},
                "held_out": self._earned,
                "labelled": asdict(self._labelled),
                "reading": reading or self.reading,
                "new_files": self._new_files,
                "calibration": [knots.scores_.tolist(), knots.probabilities_.tolist()],
                "tags": task.tags,
                "tag_names": self._tag_names,
                "tag_maps": maps and [maps.slopes.tolist(), maps.intercepts.tolist()],
                "commonest": fitted.commonest,
            }
        )
        target = Path(os.path.expanduser(path))
        if not (target.is_file() and target.read_bytes() == content):
            save(target, content)

    def _named(self, rule: str | None) -> str:
        return self.best if rule is None else self._task.rules[self._task.position(rule)]

    def _check_tags(self, table: Floats, names: list[str]) -> None:
        """Refuse columns that are not the labelled ones, as each has been learned on its own."""
        if table.ndim > 2 or table.shape[-1] != self._task.tags:
            raise ValueError(
                f"The rule has learned each of {self._task.tags:,} tags, so scores needs a column "
                f"for each, in the same order. Its shape is {table.shape}."
            )
        if names and self._tag_names and names != self._tag_names:
            new, old = next(p for p in zip(names, self._tag_names, strict=True) if p[0] != p[1])
            raise ValueError(
                f"scores has the column {new!r} where the labelled scores had {old!r}. Pass the "
                "same tags, in the same order."
            )

    def _check_batches(self, rule: str, task: Task, sizes: Ints, given: bool) -> None:
        """Refuse many batches that would pass for one, and rows that ought to be in a batch."""
        least, most = self._labelled.sizes
        moves = rule in (ETU, *RIVALS)  # with its batch
        matters = task.cap is not None or (moves and self._labelled.grouped)
        were_batches = self._labelled.grouped or self._labelled.batch_size
        too_many_for_one = not given and sizes[0] > 2 * most
        if too_many_for_one and were_batches and matters:
            raise ValueError(
                f"The rules were compared on batches of at most {most:,}, and these {sizes[0]:,} "
                "scores would be decided as one. Say what a batch is, with by=… or axis=…. If they "
                "are one batch, give every row the same key."
            )
        only_singles = sizes.max() == 1 and least > 2
        if moves and only_singles and _ignores_a_lone_score(rule, task):
            raise ValueError(
                f"The rule “{rule}” decides among the cases of a batch, so a batch of one would "
                "get the same decision whatever its score. Pass whole batches or, for one case at "
                "a time, choose the rule “tuned PU”."
            )

    def _setting(self, rule: str) -> float | None:
        """Return a rule's one tuned number: a threshold, a share or a fraction."""
        cut = self._fitted.thresholds.get(rule)
        if cut is None or rule not in RIVALS:
            return cut
        return min(max(0.0, -cut), 1.0) if rule == TOP else max(cut, 0.0)

    def _how(self, rule: str, cap: int | None) -> str:
        cut = self._setting(rule)
        what = "score (not its calibrated probability)"
        if self._task.cuts_probabilities(rule):
            what = "calibrated probability"
        if rule == ALL:
            text = "Every case is flagged" if cap is None else "Cases are flagged at random"
        elif rule == COMMON:
            text = f"Every item gets the commonest tags, {len(self._fitted.commonest):,} of them"
        elif cut is None and self._task.own_maps:
            text = "Each tag is calibrated on its own, and each batch flags its likeliest"
        elif cut is None:
            text = "Each batch flags its top scores, as many as the calibrated probabilities merit"
        elif np.isinf(cut):
            text = f"{'No' if cut > 0 else 'Every'} case is flagged, whatever its score"
        elif rule == TOP:
            text = f"Each batch flags its top {100 * cut:.10g}% of scores, to the nearest case"
        elif rule == NEAR:
            text = f"A case is flagged if its {what} is ≥ {cut} times the highest in its batch"
        else:
            text = f"A case is flagged if its {what} is ≥ {cut}"
        return f"{text}." if cap is None else f"{text}, up to {cap:,} in a batch."


def _ignores_a_lone_score(rule: str, task: Task) -> bool:
    return rule in RIVALS or etu.fate_of_one(task.metric) is not None


def load(path: str | os.PathLike[str]) -> Decider:
    """Return the rules that `Report.save` wrote. Nothing in the file is run."""
    with open(os.path.expanduser(path), "rb") as file:
        return parse(file.read(_file.MAX_BYTES), Path(path).name)


def parse(content: bytes, name: str) -> Decider:
    """Return the rules in a file's bytes."""
    stored = _file.decode(content, name)
    try:
        maps = stored["tag_maps"]
        task = Task(
            metric=metrics.built_in(*stored["metric"]),
            cap=stored["cap"],
            raw=stored["margins"],
            tags=stored["tags"],
            own_maps=bool(maps),
            baseline=COMMON if stored["commonest"] else ALL,
        )
        fitted = Fitted(
            thresholds={rule: float(cut) for rule, cut in stored["thresholds"].items()},
            calibrator=Isotonic._through(*stored["calibration"]),
            maps=maps and TagMaps(np.array(maps[0]), np.array(maps[1]), task.raw),
            commonest=tuple(stored["commonest"]),
        )
        return Decider(
            best=task.rules[task.position(stored["rule"])],
            reading=stored["reading"],
            _task=task,
            _fitted=fitted,
            _labelled=LabelledSummary(**stored["labelled"]),
            _earned=stored["held_out"],
            _tag_names=stored["tag_names"],
            _new_files=stored["new_files"],
        )
    except (ValueError, LookupError, TypeError):
        raise _file.damaged(name) from None
