"""Try the rules on every split, and say how sure their means are.

Copies and repeats steady the estimate but are no new evidence: an interval counts only as many
batches as the file could fill once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from etu_lab._shared.inputs import Floats, Ints
from etu_lab.rules import _splits
from etu_lab.rules._cross_fit import Round, cross_fit
from etu_lab.rules._fitted import DAILY, PU, RIVALS, Fitted, Task
from etu_lab.rules._splits import Split
from etu_lab.rules._tuner import Labelled, Tuner


@dataclass(frozen=True, eq=False)
class Trial:
    """How the rules did on held-out batches."""

    earned: Floats  # by each rule in each batch, or NaN if that was not judged
    means: Floats  # one for each rule
    shares: Floats  # u, v and p of all the judged rows together, for each rule
    flags: Floats  # each rule's, in a mean batch
    covariance: Floats  # of the means
    unseen: float  # more variance, for disagreements that happened not to occur
    freedom: int
    held_out: Floats  # each row's calibrated probability
    fitted: Fitted  # to every row
    folds: int
    size: int | None  # of the batches drawn
    cap: int | None  # in those

    def estimate(self, contrast: Floats) -> tuple[float, float, float]:
        """Return a weighted sum of the rules' means, and the ends of its 95% interval."""
        value = contrast @ self.means
        variance = contrast @ self.covariance @ contrast
        margin = stdtrit(self.freedom, 0.975) * np.sqrt(abs(variance) + self.unseen)
        return float(value), float(value - margin), float(value + margin)


def run(
    data: Labelled,
    batches: Ints | int,
    times: Ints | None,
    task: Task,
    rng: np.random.Generator,
    progress: Callable[[float], object],
) -> Trial:
    """Try the rules on `ranked` rows, given each row's batch or else a size of batch.

    `times` holds each batch's place in time, for a forward trial.
    """
    size = None
    if isinstance(batches, int):
        size = _splits.size_to_draw(batches, len(data.labels))
        splits = _splits.drawn(data.labels, size, rng)
        if task.cap is not None:
            task = replace(task, cap=max(round(task.cap * size / batches), 1))
    elif times is not None:
        splits = _splits.in_order(batches, times)
    else:
        splits = _splits.at_random(batches, rng)

    folds = splits[0].folds
    ticks = len(splits) * (folds + 1) + 1
    shares_done = (tick / ticks for tick in range(1, ticks))
    rounds = []
    for split in splits:
        tuner = Tuner(data, split.rows, split.batch, task)
        rounds.append(cross_fit(tuner, split, lambda: progress(next(shares_done))))
    fitted = tuner.fit(np.ones(len(split.fold), bool))
    progress(1.0)

    if size is None:  # each round has the same batches
        earned = np.mean([one.earned for one in rounds], axis=0)
        judged = earned[:, ~np.isnan(earned[0])]
        independent = float(judged.shape[1])
        spread = np.cov(judged)
        freedom = judged.shape[1] - 1
    else:
        earned = judged = np.hstack([one.earned for one in rounds])
        independent = len(data.labels) / size
        spread, freedom = _spread_of_drawn(rounds, splits, data.labels)
    # Rules that seldom disagree may not have disagreed here, and an interval would have no width.
    # So the variance counts two more batches, as far apart as one changed decision puts them.
    unseen = float(2 * np.mean([one.step for one in rounds]) / independent**2)

    totals = np.sum([one.counts for one in rounds], axis=0)
    pooled = totals[:3] / totals[3]
    mean_size = batches if isinstance(batches, int) else totals[3] / len(splits) / independent
    return Trial(
        earned=earned,
        means=judged.mean(axis=1),
        shares=pooled,
        flags=pooled[1] * mean_size,
        covariance=spread / independent + _spread_of_tuning(tuner, fitted, rounds),
        unseen=unseen,
        freedom=freedom,
        held_out=np.mean([one.held_out for one in rounds], axis=0),
        fitted=fitted,
        folds=folds,
        size=size,
        cap=task.cap,
    )


def _spread_of_drawn(rounds: list[Round], splits: list[Split], labels: Ints) -> tuple[Floats, int]:
    """Return the covariance of the rules' scores on a drawn batch, and its degrees of freedom."""
    folds = splits[0].folds
    rarer = int(np.bincount(labels).min())
    parts = [
        one.earned[:, split.fold == f]
        for one, split in zip(rounds, splits, strict=True)
        for f in range(folds)
    ]
    # Copies of a fold with few rows of a class vary less than new batches would.
    spread = np.mean([np.cov(part) for part in parts], axis=0) * rarer / (rarer - folds)
    return spread, min(rarer - folds, sum(part.shape[1] - 1 for part in parts))


def _spread_of_tuning(tuner: Tuner, fitted: Fitted, rounds: list[Round]) -> Floats:
    """A threshold tuned on all rows is not that of any fold, so allow for what the change earns."""
    fits = [fit for one in rounds for fit in one.fits]
    moved = np.zeros((len(fits), len(tuner.task.rules)))
    for rule in PU, DAILY, *RIVALS:
        gains = np.array([tuner.gain(rule, fit.thresholds[rule]) for fit in fits])
        moved[:, tuner.task.position(rule)] = gains - tuner.gain(rule, fitted.thresholds[rule])
    return moved.T @ moved / len(moved)
