"""Cross-fitting: judge every batch of a split by rules that were fitted without it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from etu_lab._maths.search import finite
from etu_lab._shared.inputs import Floats
from etu_lab.rules._fitted import NAMES, Cases, Fitted
from etu_lab.rules._splits import Split
from etu_lab.rules._tuner import Tuner


class Round(NamedTuple):
    """What came of one split."""

    earned: Floats  # by each rule in each batch
    counts: Floats  # true positives, flags, positives and rows that were judged, for each rule
    step: float  # the mean square of what one changed decision does to a batch's score
    held_out: Floats  # each row's calibrated probability
    fits: list[Fitted]  # one for each fold


def cross_fit(tuner: Tuner, split: Split, tick: Callable[[], object]) -> Round:
    """Fit the rules once for each fold, and score each batch. `tick` marks the progress."""
    task = tuner.task
    y = tuner.labels
    batch = split.batch
    fold = split.fold[batch]
    judged = split.fold >= 0
    fits, eta, by_one_map = _fit_each_fold(tuner, split, tick)

    sizes = np.bincount(batch)
    positives = np.bincount(batch, y)
    p = positives / sizes
    top = np.full(len(sizes), len(y))  # each batch's first row, which has its highest score
    np.minimum.at(top, batch, np.arange(len(y)))
    earned, counts, steps = [], [], []
    for rule in task.rules:
        chances = by_one_map if task.cuts_probabilities(rule) else eta
        cases = Cases(scores=tuner.scores, eta=chances, batch=batch, tag=tuner.tag)
        flags = task.flag(rule, cases, fits, fold)
        tp = np.bincount(batch, flags * y)
        k = np.bincount(batch, flags)
        earned.append(finite(task.metric(tp / sizes, k / sizes, p), task.metric))
        counts.append([count[judged].sum() for count in (tp, k, positives, sizes)])
        if rule in NAMES:
            flip = 1 - 2 * flags[top]
            flipped = task.metric((tp + flip * y[top]) / sizes, (k + flip) / sizes, p)
            change = finite(flipped, task.metric) - earned[-1]
            steps.append(float(np.mean(change[judged] ** 2)))
    tick()

    held_out = np.empty(split.rows[-1] + 1)
    held_out[split.rows] = np.where(fold >= 0, eta, np.nan)
    return Round(
        earned=np.where(judged, earned, np.nan),
        counts=np.transpose(counts),
        step=max(steps),
        held_out=held_out,
        fits=fits,
    )


def _fit_each_fold(
    tuner: Tuner, split: Split, tick: Callable[[], object]
) -> tuple[list[Fitted], Floats, Floats]:
    """Return the fits, and each row's held-out probability: for ETU, and for a threshold."""
    forward = (split.fold < 0).any()
    fold = split.fold[split.batch]
    maps_differ = tuner.task.own_maps and tuner.task.raw
    eta = np.zeros(len(fold))
    by_one_map = np.zeros(len(fold)) if maps_differ else eta
    fits = []
    for f in range(split.folds):
        fit = tuner.fit(split.fold < f if forward else split.fold != f)
        rows = np.flatnonzero(fold == f)
        eta[rows] = fit.calibrate(tuner.scores[rows], tuner.tag[rows])
        if maps_differ:
            by_one_map[rows] = fit.calibrator.predict(tuner.scores[rows])
        fits.append(fit)
        tick()
    return fits, eta, by_one_map
