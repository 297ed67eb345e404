"""Which rule should decide your batches? Compare four on labelled scores, simplest first.

cut at 0.5
    Flag scores of 0.5 or more. Margins are calibrated first.
tuned PU
    The threshold with the best metric on all rows pooled.
daily cut
    The threshold with the best mean metric over batches.
calibrated ETU
    Isotonic calibration, then each batch's own optimum. One map serves all batches. It keeps
    probabilities that hold within each batch, but cannot supply what the scores do not know.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etu_lab import metrics
from etu_lab._maths.search import is_tp_monotonic, not_monotonic
from etu_lab._shared.batches import as_batches
from etu_lab._shared.inputs import (
    Ints,
    are_probabilities,
    as_count,
    as_labels,
    as_scores,
    same_length,
)
from etu_lab.rules import _doubts, _trial
from etu_lab.rules._fitted import NAMES, Task
from etu_lab.rules._report import Flags, Report

__all__ = ["NAMES", "Flags", "Report", "compare"]

_FEWEST_OF_A_CLASS = 10
_FEWEST_BATCHES = 3


def compare(
    y_true: ArrayLike,
    scores: ArrayLike,
    metric: str | metrics.Metric = "f1",
    *,
    by: Any = None,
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
    batch_size : int, optional
        Without `by`, rows are dealt at random into batches of this size, which assumes that all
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
    labels, values = as_labels(y_true, "y_true"), as_scores(scores, "scores")
    same_length(y_true=labels, scores=values)
    cap = None if max_positives is None else as_count(max_positives, "max_positives", 1)
    task = Task(metrics.get(metric), cap, raw=not are_probabilities(values))
    if not is_tp_monotonic(task.metric):
        raise not_monotonic(task.metric, "To compare labellings all the same, use Metric.score.")
    if by is not None and batch_size is not None:
        raise ValueError("by and batch_size both say what a batch is. Pass only one of them.")
    size = len(labels) if batch_size is None else as_count(batch_size, "batch_size", 1)
    batch = np.zeros_like(labels) if by is None else as_batches(by, y_true=labels)[1]
    _check(labels, None if by is None else batch.max() + 1)

    generator = np.random.default_rng(rng)
    order, batch = _trial.ranked(values, labels, batch, generator)
    values, labels, batches = values[order], labels[order], size if by is None else batch
    trial = _trial.run(values, labels, batches, task, generator, progress or (lambda share: None))
    cautions = _doubts.about_scores(values, labels)
    if by is not None:
        cautions += _doubts.about_batches(values, trial.held_out, labels, batch)
    held_out = np.empty(len(labels))
    held_out[order] = trial.held_out
    seen = _doubts.Seen.of(values, trial.fitted.calibrator.predict(values), batches)
    return Report(_method(trial, batches, task), tuple(cautions), held_out, trial, task, seen)


def _check(labels: Ints, batches: int | None) -> None:
    negatives, positives = np.bincount(labels, minlength=2)
    if min(positives, negatives) == 0:
        raise ValueError(
            f"All {len(labels):,} rows are {'positive' if positives else 'negative'}, and rules "
            "can only be compared on both classes. Check the labels and the positive class."
        )
    if min(positives, negatives) < _FEWEST_OF_A_CLASS:
        raise ValueError(
            f"Too few rows to compare rules: {positives:,} positive and {negatives:,} negative. "
            f"Bring at least {_FEWEST_OF_A_CLASS} of each, and hundreds to see small differences."
        )
    if batches is not None and batches < _FEWEST_BATCHES:
        raise ValueError(
            f"Too few batches to hold some out: {batches}. Bring at least {_FEWEST_BATCHES}, or "
            "give a batch size in their place."
        )


def _method(trial: _trial.Trial, batches: Ints | int, task: Task) -> str:
    rows = len(trial.held_out)
    if isinstance(batches, int):
        text = (
            f"{rows:,} rows were held out in {trial.folds} folds and dealt at random into batches "
            f"of {trial.size:,}, which assumes that all batches are alike."
        )
        if trial.size != batches:
            capped = "" if trial.cap is None else f", with a cap of {trial.cap:,},"
            text += f" Those{capped} stand in for batches of {batches:,}."
    else:
        text = (
            f"{rows:,} rows in {batches.max() + 1:,} batches were held out in {trial.folds} folds, "
            "a whole batch at a time. Each batch counts equally."
        )
    if task.raw:
        text += " The scores are not probabilities, so 0.5 is a cut on their calibrated values."
    return text
