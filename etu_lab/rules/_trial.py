"""Cross-fitting: judge every batch by rules that were fitted without it.

Given batches are dealt whole into folds. Otherwise the rows are, and batches are drawn from copies
of each fold, so that a batch may be of any size. Copies and repeats steady the estimate but are no
new evidence: an interval counts only as many batches as the file could fill once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from etu_lab._maths import cuts
from etu_lab._maths.search import finite
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.rules._fitted import DAILY, NAMES, PU, Fitted, Task

FOLDS = 5
REPEATS = 4  # at most, each with new folds
WORK = 240_000  # a smaller file is repeated and copied up to about this many rows
FEWEST_DRAWN = 48  # batches. Where WORK cannot fill so many, smaller batches stand in


class Deal(NamedTuple):
    """Positions of `rows`, rising, with the `batch` of each; and the `fold` of each batch."""

    rows: Ints
    batch: Ints
    fold: Ints


@dataclass(frozen=True, eq=False)
class Trial:
    """How the rules did on held-out batches."""

    means: Floats  # one for each rule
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
        value, variance = contrast @ self.means, contrast @ self.covariance @ contrast
        margin = stdtrit(self.freedom, 0.975) * np.sqrt(abs(variance) + self.unseen)
        return float(value), float(value - margin), float(value + margin)


def ranked(
    scores: Floats, labels: Ints, batch: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Order the rows by falling score and renumber the batches, by their contents alone.

    Equal scores come in a random order, as they would on a new day.
    """
    level = np.unique(-scores, return_inverse=True)[1]
    contents = [np.bincount(batch, w) for w in (level * labels, level, labels, None)]
    batch = np.argsort(np.lexsort(contents))[batch]
    order = np.argsort((level * (batch.max() + 1) + batch) * 2 + labels)
    order = order[np.argsort(level[order] * len(order) + rng.permutation(len(order)))]
    return order, batch[order]


def run(
    scores: Floats,
    labels: Ints,
    batches: Ints | int,
    task: Task,
    rng: np.random.Generator,
    progress: Callable[[float], object],
) -> Trial:
    """Try the rules on `ranked` rows, given each row's batch or else a size of batch."""
    n, rarer = len(labels), int(np.bincount(labels).min())
    repeats, size = min(max(WORK // n, 1), REPEATS), None
    if isinstance(batches, int):
        folds, size = min(max(rarer // 10, 2), FOLDS), min(batches, max(n, WORK) // FEWEST_DRAWN)
        if task.cap is not None:
            task = replace(task, cap=max(round(task.cap * size / batches), 1))
        copies = max(WORK / repeats / n, 1)
        deals = [_drawn(labels, folds, size, copies, rng) for _ in range(repeats)]
    else:
        count = int(batches.max()) + 1
        folds = min(count, FOLDS)
        deals = [
            Deal(np.arange(n), batches, rng.permutation(count) % folds) for _ in range(repeats)
        ]
    shares, results = iter(np.linspace(0, 1, repeats * (folds + 1) + 2)[1:].tolist()), []
    for deal in deals:
        ones = np.ones(len(deal.rows))
        _, gains = cuts.gains(labels[deal.rows], task.metric, ones, deal.batch, task.cap)
        results.append(
            _cross_fit(scores, labels, deal, gains, task, lambda: progress(next(shares)))
        )
    earned, steps, held_out, tuned = map(np.array, zip(*results, strict=True))
    fitted = Fitted.to(scores, labels, deal.rows, gains, task.metric)
    progress(1.0)

    if size is None:
        units, freedom, spread = float(count), count - 1, np.cov(earned.mean(axis=0))
    else:
        parts = [
            e[:, d.fold == f] for e, d in zip(earned, deals, strict=True) for f in range(folds)
        ]
        units, freedom = n / size, min(rarer - folds, sum(part.shape[1] - 1 for part in parts))
        # Copies of a fold with few rows of a class vary less than new batches would.
        spread = np.mean([np.cov(part) for part in parts], axis=0) * rarer / (rarer - folds)
    # Rules that seldom disagree may not have disagreed here, and an interval would have no width.
    # So the variance counts two more batches, as far apart as one changed decision puts them.
    unseen = float(2 * steps.mean() / units**2)
    # A threshold tuned on all rows is not that of any fold, so allow for what the change is worth.
    falling, curve = scores[deal.rows], np.r_[0, gains.cumsum()]
    every = np.vstack([[fitted.thresholds[PU], fitted.thresholds[DAILY]], *tuned])
    worth = curve[np.searchsorted(-falling, -every, side="right")]
    moved = np.zeros((len(worth) - 1, len(NAMES)))
    moved[:, [NAMES.index(PU), NAMES.index(DAILY)]] = worth[1:] - worth[0]
    covariance = spread / units + moved.T @ moved / len(moved)
    means, eta = earned.mean(axis=(0, 2)), held_out.mean(axis=0)
    return Trial(means, covariance, unseen, freedom, eta, fitted, folds, size, task.cap)


def _drawn(labels: Ints, folds: int, size: int, copies: float, rng: np.random.Generator) -> Deal:
    """Share each class evenly among the folds, and deal copies of each fold into batches."""
    shuffled = np.concatenate([rng.permutation(np.flatnonzero(labels == y)) for y in (0, 1)])
    count = int(np.ceil(copies * np.ceil(len(labels) / folds) / size))
    packs = (np.resize(rng.permutation(shuffled[f::folds]), count * size) for f in range(folds))
    rows = np.concatenate([rng.permutation(pack) for pack in packs])
    order = np.argsort(rows * len(rows) + np.arange(len(rows)))
    return Deal(rows[order], order // size, np.arange(folds).repeat(count))


def _cross_fit(
    scores: Floats, labels: Ints, deal: Deal, gains: Floats, task: Task, tick: Callable[[], object]
) -> tuple[Floats, float, Floats, Floats]:
    """Return each rule's score in each batch, the mean square of what one changed decision does to
    a score, each row's calibrated probability, and each fold's two tuned thresholds."""
    rows, batch, fold = deal.rows, deal.batch, deal.fold[deal.batch]
    eta, fits = np.empty(len(scores)), []
    for f in range(deal.fold.max() + 1):
        held = fold == f
        fits.append(Fitted.to(scores, labels, rows[~held], gains[~held], task.metric))
        eta[rows[held]] = fits[-1].calibrator.predict(scores[rows[held]])
        tick()
    sizes, y = np.bincount(batch), labels[rows]
    p, top = np.bincount(batch, y) / sizes, np.full(len(sizes), len(rows))
    np.minimum.at(top, batch, np.arange(len(rows)))
    earned, steps = [], []
    for rule in NAMES:
        thresholds = np.array([fit.thresholds.get(rule, np.nan) for fit in fits])
        flags = task.flag(rule, scores[rows], eta[rows], batch, thresholds[fold])
        tp, k, flip = np.bincount(batch, flags * y), np.bincount(batch, flags), 1 - 2 * flags[top]
        earned.append(finite(task.metric(tp / sizes, k / sizes, p), task.metric))
        flipped = task.metric((tp + flip * y[top]) / sizes, (k + flip) / sizes, p)
        steps.append(np.mean((finite(flipped, task.metric) - earned[-1]) ** 2))
    tick()
    tuned = np.array([[fit.thresholds[PU], fit.thresholds[DAILY]] for fit in fits])
    return np.array(earned), float(max(steps)), eta, tuned
