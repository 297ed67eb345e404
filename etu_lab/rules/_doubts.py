"""What should make a reader doubt a comparison, or its use on new scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import logit, stdtrit

from etu_lab._shared.inputs import Floats, Ints, are_probabilities

MANY_BATCHES = 20
LARGE = 100  # with this many rows of the rarer class in a batch, its size matters little
FEWEST = 10  # rows of each class, to fit a rule to
ODDS = 1.2  # a smaller change in the odds of a positive is not worth a warning


def about_scores(falling: Floats, labels: Ints) -> list[str]:
    """Doubt scores that rank no better than chance."""
    level = np.r_[0, np.cumsum(falling[1:] != falling[:-1])]
    yes, no = np.bincount(level, labels), np.bincount(level, 1 - labels)
    auc = no @ (yes.cumsum() - yes / 2) / (yes.sum() * no.sum())
    if auc > 0.5:
        return []
    return [
        f"These scores are {'worse' if auc < 0.5 else 'no better'} than chance (AUC {auc:.3f}). "
        "Check the positive class, and that a higher score means positive."
    ]


def about_batches(labels: Ints, judged: Any, batches: int) -> list[str]:
    """Doubt few batches, and a forward comparison that starts from next to nothing."""
    found = []
    if batches < MANY_BATCHES:
        found.append(
            f"Only {batches} batches were judged, so the intervals are rough. Bring "
            f"{MANY_BATCHES} or more before you trust a small lead."
        )
    if not judged.all() and (rarer := np.bincount(labels[~judged], minlength=2).min()) < FEWEST:
        found.append(
            f"The rules were first fitted to batches with only {rarer} of one class, which is hard "
            "on the tuned ones. Bring earlier batches, or also compare with folds at random."
        )
    return found


@dataclass(frozen=True)
class Seen:
    """What the labelled rows were like."""

    scores: list[float]  # the least and the most
    sizes: list[int]
    grouped: bool  # their batches were given
    batch_size: int | None  # or else a size was
    prevalence: float
    # The variance of a mean of calibrated probabilities, between `count` independent units.
    variance: float
    count: int
    rows: int

    @classmethod
    def of(cls, scores: Floats, eta: Floats, batch: Ints | None, size: int | None) -> Self:
        unit = np.arange(len(eta)) if batch is None else batch
        sizes = np.array([size or len(eta)]) if batch is None else np.bincount(batch)
        count, prevalence = int(unit.max()) + 1, float(eta.mean())
        variance = float((np.bincount(unit, eta - prevalence) / (len(eta) / count)).var(ddof=1))
        extent, span = ([x.min().item(), x.max().item()] for x in (scores, sizes))
        return cls(extent, span, batch is not None, size, prevalence, variance, count, len(eta))

    def against(self, scores: Floats, eta: Floats, batch: Ints) -> list[str]:
        """Return why decisions about new scores may fare worse than the comparison suggests."""
        found, (low, high) = [], self.scores
        # Batches that differ move the mean too, so allow as much as the labelled ones varied.
        units = max(len(eta) * self.count / self.rows, 1)
        noise = np.sqrt(self.variance * (1 / units + 1 / self.count))
        moved = abs(eta.mean() - self.prevalence) > stdtrit(self.count - 1, 0.995) * noise + 1e-9
        if np.mean((scores < low) | (scores > high)) > 0.5 or (
            are_probabilities(np.array(self.scores)) and not are_probabilities(scores)
        ):
            found.append(
                f"The new scores run from {scores.min():.4g} to {scores.max():.4g}, and the "
                f"labelled ones from {low:.4g} to {high:.4g}. Check that they come from one model, "
                "on one scale."
            )
        if moved and abs(logit(eta.mean()) - logit(self.prevalence)) > np.log(ODDS):
            found.append(
                f"The new cases have a mean probability of {eta.mean():.1%}, where the labelled "
                f"ones had {self.prevalence:.1%}. The true prevalence may have moved even more. "
                "Label some new batches, and check what the rule scores on them."
            )
        size, (least, most) = int(np.median(np.bincount(batch))), self.sizes
        large = LARGE / min(self.prevalence, 1 - self.prevalence)
        if size < min(least, large) / 2 or min(size, large) > 2 * most:
            compared = f"{least:,}" + f" to {most:,}" * bool(most > least)
            found.append(
                f"The rules were compared on batches of {compared}, but here a batch has {size:,}. "
                "Check what a batch is, or compare them again on batches of this size."
            )
        return found
