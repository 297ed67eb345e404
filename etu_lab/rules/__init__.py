"""Which rule should decide your batches? `compare` advises one, and `load` reads it back tomorrow.

The four rules, simplest first, are the cut at 0.5, tuned PU (the best threshold for all rows
pooled), the daily cut (the best for the mean over batches) and calibrated ETU. Two one-line rivals
are tuned beside them: top share flags the same share of every batch, and near the top flags the
scores above a fraction of the batch's highest. A baseline ignores the scores altogether.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from etu_lab import metrics
from etu_lab._maths.search import is_tp_monotonic, not_monotonic
from etu_lab._shared.batches import batch_axes, batch_of_each
from etu_lab._shared.inputs import Floats, Ints, are_probabilities, as_count, as_scores, labelled
from etu_lab._shared.time_order import in_time
from etu_lab.calibration import Isotonic, each_tag_is_better
from etu_lab.rules import _doubts, _splits, _trial
from etu_lab.rules._decider import Decider, Flags, load
from etu_lab.rules._decider import parse as parse
from etu_lab.rules._fitted import ALL, COMMON, NAMES, Task
from etu_lab.rules._fitted import BASELINES as BASELINES
from etu_lab.rules._fitted import RIVALS as RIVALS
from etu_lab.rules._report import Report, advised, described
from etu_lab.rules._tuner import Labelled

__all__ = ["NAMES", "Decider", "Flags", "Report", "compare", "load"]

_FEWEST_BATCHES = 3


def compare(
    y_true: ArrayLike,
    scores: ArrayLike,
    metric: str | metrics.Metric = "f1",
    *,
    by: Any = None,
    axis: int | tuple[int, ...] | None = None,
    forward: bool = False,
    batch_size: int | None = None,
    max_positives: int | None = None,
    rng: int | np.random.Generator | None = 0,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Judge each rule by its mean metric on batches that it was not fitted to, and advise one.

    Parameters
    ----------
    y_true, scores : array-like
        At least 10 rows of each class, in any order. Scores may be probabilities or raw margins.
    by : array-like, optional
        Each row's batch, such as its day. Whole batches are held out, so there must be 3 or more.
    axis : int or tuple of int, optional
        For a matrix of tags or a stack of masks, the axes that make up a batch (`etu.decide`).
        ETU gets a calibration map for each tag, if that has a lower held-out loss than one map.
    forward : bool
        Judge each batch by rules fitted to earlier ones only. The keys must be dates or numbers.
    batch_size : int, optional
        Without either, rows are dealt at random into batches of this size, which assumes that all
        batches are alike. The default is the number of rows.
    max_positives : int, optional
        The most cases that may be flagged in a batch.
    rng : int or Generator
        Chooses the folds.
    progress : callable, optional
        Is called now and then with the share of the work that is done.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> day = np.arange(8000) // 100
    >>> eta = rng.beta(1, np.where(day % 2, 1.5, 20))  # a busy day, then a quiet one
    >>> report = compare(rng.random(8000) < eta, eta, by=day)
    >>> report.best
    'calibrated ETU'
    """
    truth, table = labelled(as_scores, axis, y_true=y_true, scores=scores)
    labels, values = truth.ravel(), table.ravel()
    cap = None if max_positives is None else as_count(max_positives, "max_positives", 1)
    task = Task(metrics.get(metric), cap, raw=not are_probabilities(values))
    if not is_tp_monotonic(task.metric):
        raise not_monotonic(task.metric, "To compare labellings all the same, use Metric.score.")
    keys, batch = batch_of_each(truth, "y_true", by, axis)
    grouped = by is not None or len(keys) > 1
    if grouped and batch_size is not None:
        given = "axis" if by is None else "by"
        raise ValueError(f"{given} and batch_size both say what a batch is. Pass only one of them.")
    if by is not None and len(keys) > 0.9 * len(labels) and len(labels) > 2 * _doubts.FEWEST:
        raise ValueError(
            f"Nearly every batch has one row: there are {len(keys):,} keys for {len(labels):,} "
            "rows. If the keys are times, round them to days. If they are ids, leave them out."
        )
    if forward and not grouped:
        raise ValueError("To compare forward in time, say when each row's batch was (by=…).")
    size = None if batch_size is None else as_count(batch_size, "batch_size", 1)
    times = in_time(list(keys)) if forward else None
    moments = len(keys) if times is None else times.max() + 1
    _check(labels, moments if grouped else None)

    if table.ndim == 2 and (inner := batch_axes(by, axis, 2)) != [0]:
        task = _with_tags(task, truth, table, each_item=inner == [1])

    generator = np.random.default_rng(rng)
    order, number = _splits.ranked(values, labels, batch, times, generator)
    data = Labelled(values[order], labels[order], order % max(task.tags, 1))
    cautions = _doubts.about_scores(data.scores, data.labels)
    batch = number[batch[order]]
    batches = batch if grouped else size or len(labels)
    times = None if times is None else np.sort(times)
    trial = _trial.run(data, batches, times, task, generator, progress or (lambda share: None))
    if grouped:  # back into the order of the keys
        trial = replace(trial, earned=trial.earned[:, number])
        cautions += _doubts.about_batches(data.labels, ~np.isnan(trial.held_out), trial.freedom + 1)

    held_out = np.empty(truth.shape)
    held_out.flat[order] = trial.held_out
    eta = trial.fitted.calibrate(data.scores, data.tag)
    return Report(
        best=advised(trial, task),
        _task=task,
        _fitted=trial.fitted,
        _labelled=_doubts.LabelledSummary.of(data.scores, eta, batch if grouped else None, size),
        _earned=_earned(trial, task),
        _tag_names=[str(name) for name in getattr(scores, "columns", ())] if task.tags else [],
        method=described(trial, batches, task),
        cautions=tuple(cautions),
        held_out=held_out,
        _trial=trial,
        _keys=pd.Index(keys if grouped else range(trial.earned.shape[1]), tupleize_cols=False),
    )


def _with_tags(task: Task, truth: Ints, scores: Floats, each_item: bool) -> Task:
    """Allow for columns that may be tags. Only the labels can say whether they differ."""
    own_maps = each_tag_is_better(scores, truth, Isotonic)
    baseline = COMMON if each_item else ALL
    return replace(task, tags=scores.shape[1], own_maps=own_maps, baseline=baseline)


def _earned(trial: _trial.Trial, task: Task) -> dict[str, list[float]]:
    rows = np.array([trial.estimate(one) for one in np.eye(len(task.rules))])
    if isinstance(task.metric, metrics.BuiltIn):
        rows = rows.clip(min(task.metric(0, 0.5, 0.5), 0), 1)  # from all wrong to all right
    return dict(zip(task.rules, rows.tolist(), strict=True))


def _check(labels: Ints, batches: int | None) -> None:
    negatives, positives = np.bincount(labels, minlength=2)
    if min(positives, negatives) == 0:
        raise ValueError(
            f"All {len(labels):,} rows are {'positive' if positives else 'negative'}, and rules "
            "can only be compared on both classes. Check the labels and the positive class."
        )
    if min(positives, negatives) < _doubts.FEWEST:
        raise ValueError(
            f"Too few rows to compare rules: {positives:,} positive and {negatives:,} negative. "
            f"Bring at least {_doubts.FEWEST} of each, and hundreds to see small differences."
        )
    if batches is not None and batches < _FEWEST_BATCHES:
        raise ValueError(
            f"Too few batches to hold some out: {batches}. Bring at least {_FEWEST_BATCHES}, or "
            "give a batch size in their place."
        )
