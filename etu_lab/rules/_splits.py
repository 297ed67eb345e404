"""Split labelled rows into batches, and the batches into folds.

Given batches go whole into folds: at random, or in order of time. Otherwise the rows go into
folds, and batches are drawn from copies of each fold, so that a batch may be of any size.
"""

from typing import NamedTuple

import numpy as np

from etu_lab._shared.inputs import Floats, Ints

FOLDS = 5
REPEATS = 4  # at most, each with new folds
WORK = 240_000  # a smaller file is repeated and copied up to about this many rows
FEWEST_DRAWN = 48  # batches. Where WORK cannot fill so many, smaller batches stand in


class Split(NamedTuple):
    """Positions of `rows`, rising, with the `batch` of each; and the `fold` of each batch."""

    rows: Ints
    batch: Ints
    fold: Ints  # -1 for the earliest batches of a forward trial, which only serve for fitting

    @property
    def folds(self) -> int:
        return int(self.fold.max()) + 1


def ranked(
    scores: Floats, labels: Ints, batch: Ints, times: Ints | None, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Return the rows by falling score, and new numbers for the batches, by time and contents.

    Equal scores come in a random order, as they would on a new day.
    """
    level = np.unique(-scores, return_inverse=True)[1]
    # These sums tell batches apart by what they hold, so that the keys' spelling cannot matter.
    terms = level**2 % 1_000_003, level * labels, level, labels
    contents = [*(np.bincount(batch, term) for term in terms), np.bincount(batch)]
    number = np.argsort(np.lexsort(contents if times is None else [*contents, times]))
    # By level, then batch, then label. One combined key sorts sooner than np.lexsort's three.
    order = np.argsort((level * len(number) + number[batch]) * 2 + labels)
    order = order[np.argsort(level[order] * len(order) + rng.permutation(len(order)))]
    return order, number


def at_random(batch: Ints, rng: np.random.Generator) -> list[Split]:
    """Put whole batches into folds, afresh for each repeat."""
    count = int(batch.max()) + 1
    folds = min(count, FOLDS)
    rows = np.arange(len(batch))
    return [Split(rows, batch, rng.permutation(count) % folds) for _ in range(_repeats(len(rows)))]


def in_order(batch: Ints, times: Ints) -> list[Split]:
    """As scikit-learn's TimeSeriesSplit does: equal folds, and the remainder goes to the start."""
    moments = int(times.max()) + 1
    folds = min(moments - 1, FOLDS)
    from_the_end = (moments - 1 - times) // (moments // (folds + 1))
    return [Split(np.arange(len(batch)), batch, np.maximum(folds - 1 - from_the_end, -1))]


def size_to_draw(wanted: int, rows: int) -> int:
    """Return the size of the batches that stand for those wanted."""
    return min(wanted, max(rows, WORK) // FEWEST_DRAWN)


def drawn(labels: Ints, size: int, rng: np.random.Generator) -> list[Split]:
    """Put the rows into folds, and draw batches of this size, afresh for each repeat."""
    rarer = int(np.bincount(labels).min())
    folds = min(max(rarer // 10, 2), FOLDS)
    repeats = _repeats(len(labels))
    copies = max(WORK / repeats / len(labels), 1)
    return [_drawn_once(labels, folds, size, copies, rng) for _ in range(repeats)]


def _drawn_once(
    labels: Ints, folds: int, size: int, copies: float, rng: np.random.Generator
) -> Split:
    """Share each class evenly among the folds, and deal copies of each fold into batches."""
    shuffled = np.concatenate([rng.permutation(np.flatnonzero(labels == y)) for y in (0, 1)])
    count = int(np.ceil(copies * np.ceil(len(labels) / folds) / size))
    packs = (np.resize(rng.permutation(shuffled[f::folds]), count * size) for f in range(folds))
    rows = np.concatenate([rng.permutation(pack) for pack in packs])
    order = np.argsort(rows * len(rows) + np.arange(len(rows)))
    return Split(rows[order], order // size, np.arange(folds).repeat(count))


def _repeats(rows: int) -> int:
    return min(max(WORK // rows, 1), REPEATS)
