"""Place a student's decisions between a naive rule and the course's method."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from etu_lab._shared.inputs import Ints
from etu_lab.teaching._homework.tasks import MISTAKES, Draw, Task
from etu_lab.teaching._homework.words import WORDS

_BEYOND_CHANCE = 6  # standard errors
_SAY = WORDS["flags"]


@dataclass(frozen=True)
class Mark:
    """A mark out of 100, and why. `earned` is the expected F1: naive, the student's and ours."""

    task: Task
    percent: float
    comment: str
    earned: tuple[float, float, float] | None = None
    solved: bool = False

    @property
    def shows_method(self) -> bool:
        """Not if the comment names the one thing to change: the rest may have been done already."""
        named = (_SAY[key] in self.comment for key in ("match", "near", "reversed", "unrelated"))
        return not (self.solved or any(named))


def mark(task: Task, draw: Draw, digits: Any) -> Mark:
    """Mark one task, from the string of 0s and 1s that was handed in."""
    if digits is None:
        return Mark(task, 0, "Not answered.")
    if (flags := _flags(task, digits)) is None:
        return Mark(task, 0, f"Damaged: it should be {draw.truth.size:,} flags, each 0 or 1.")
    half = (draw.scores >= 0.5).astype(int)
    everything = np.ones_like(flags)
    ours = task.method(draw)
    naive = max(draw.earned(half), draw.earned(everything))
    theirs, best = draw.earned(flags), draw.earned(ours)
    percent = 100 * float(np.clip((theirs - naive) / (best - naive), 0, 1))
    solved = percent >= 97  # sound methods differ by this much
    comment = _SAY["solved"] if solved else _description(task, draw, flags, ours)
    return Mark(task, percent=percent, comment=comment, earned=(naive, theirs, best), solved=solved)


def fits(task: Task, draw: Draw, digits: Any) -> bool:
    """Say whether the flags were made from these scores, however well or badly."""
    flags = _flags(task, digits)
    return flags is not None and abs(_agreement(task, draw, flags)) > _BEYOND_CHANCE


def _flags(task: Task, digits: Any) -> Ints | None:
    if not isinstance(digits, str) or not re.fullmatch(f"[01]{{{np.prod(task.shape)}}}", digits):
        return None
    return (np.frombuffer(digits.encode(), np.uint8) == ord("1")).astype(int).reshape(task.shape)


def _agreement(task: Task, draw: Draw, flags: Ints) -> float:
    """Return the correlation of the flags with the scores, in standard errors."""
    x, y = logit(draw.scores), flags.astype(float)
    for axis in (0, 1) if task.is_matrix else (1,):  # two students may share a busy week or tag
        x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return float((x * y).sum() / (x.std() * np.sqrt((y**2).sum()) + 1e-9))


def _description(task: Task, draw: Draw, flags: Ints, ours: Ints) -> str:
    """Say what is certain of the flags, and name a known mistake only if they all but equal it."""
    if flags.all() or not flags.any():
        return _SAY["everything" if flags.all() else "nothing"]
    counts = flags.sum(axis=1)
    agreement = _agreement(task, draw, flags)
    lowest = np.where(flags, draw.scores, 1).min(axis=1)  # of each batch's flagged cases
    highest = np.where(flags, 0, draw.scores).max(axis=1)  # of those that it passed
    is_cut = lowest.min() >= highest.max()
    skipped = (lowest < highest).sum()
    if is_cut and highest.max() <= 0.5 <= lowest.min():
        return _SAY["half"]
    if agreement < -_BEYOND_CHANCE:
        return _SAY["reversed"]
    mixed = np.minimum(counts, flags.shape[1] - counts).sum()  # if few, agreement shows nothing
    if skipped and mixed > 100 and agreement < _BEYOND_CHANCE / 2:
        return _SAY["unrelated"]
    looks = {
        "one_cut" if len(flags) > 1 else "cut": is_cut,
        "same_number": len(flags) > 1 and np.ptp(counts) == 0,
        "skipped": skipped > len(flags) / 10,
        "by_week" if task.batch == "week" else "counts": True,
    }
    facts = " ".join(_SAY[look] for look, holds in looks.items() if holds).format(
        cut=lowest.min(), yours=counts, ours=ours.sum(axis=1), totals=(flags.sum(), ours.sum())
    )
    # Any cut is close to many other decisions, so it has to match exactly.
    allowed = 0 if is_cut else 0.03 * min((flags != ours).sum(), flags.sum())
    for name, mistake in WORDS["mistakes"][task.name].items():
        if (apart := (flags != MISTAKES[name](draw)).sum()) <= allowed:
            return f"{facts} {_SAY['near' if apart else 'match']} {mistake}"
    return facts
