"""What should make a reader doubt a comparison, or its use on new scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import logit, stdtrit

from etu_lab._shared.inputs import Floats, Ints, are_probabilities

MANY_BATCHES = 20
LARGE = 100  # with this many rows of the rarer class in a batch, its size matters little
FEWEST = 10  # rows of each class, to fit a rule to
CLEARLY = 2.58  # standard errors, for a 99% interval
ODDS = 1.2  # a smaller change in the odds of a positive is not worth a warning


def about_scores(falling: Floats, labels: Ints) -> list[str]:
    """Refuse scores that rank clearly worse than chance, and doubt those that rank no better."""
    level = np.r_[0, np.cumsum(falling[1:] != falling[:-1])]
    yes = np.bincount(level, labels)
    no = np.bincount(level, 1 - labels)
    pairs = yes.sum() * no.sum()
    n = len(labels)
    auc = no @ (yes.cumsum() - yes / 2) / pairs
    if auc > 0.5:
        return []
    # The standard error of the AUC of scores that know nothing, as in the Mann-Whitney test.
    tied = ((yes + no) ** 3 - (yes + no)).sum() / (n * (n - 1))
    if 0.5 - auc > CLEARLY * np.sqrt(max(n + 1 - tied, 0) / (12 * pairs)):
        raise ValueError(
            f"These scores are worse than chance (AUC {auc:.3f}): the positive cases score lower "
            "than the others. Name the other class as positive, or use the scores of the positive "
            "class, such as 1 minus these."
        )
    return [
        f"These scores are no better than chance (AUC {auc:.3f}). "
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
class LabelledSummary:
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
    in_unit: float = 0.5  # how likely a score is to lie in [0, 1]. Format 1 did not record it

    @classmethod
    def of(cls, scores: Floats, eta: Floats, batch: Ints | None, size: int | None) -> Self:
        unit = np.arange(len(eta)) if batch is None else batch
        sizes = np.array([size or len(eta)]) if batch is None else np.bincount(batch)
        count = int(unit.max()) + 1
        prevalence = float(eta.mean())
        variance = float((np.bincount(unit, eta - prevalence) / (len(eta) / count)).var(ddof=1))
        extent, span = ([x.min().item(), x.max().item()] for x in (scores, sizes))
        inside = (scores >= 0) & (scores <= 1)
        whole_batch_inside = (
            batch is not None and ((np.bincount(batch, inside) == sizes) & (sizes >= FEWEST)).any()
        )
        return cls(
            scores=extent,
            sizes=span,
            grouped=batch is not None,
            batch_size=size,
            prevalence=prevalence,
            variance=variance,
            count=count,
            rows=len(eta),
            in_unit=1.0 if whole_batch_inside else float(inside.mean()),
        )

    def check_scale(self, scores: Floats) -> None:
        """Refuse scores that cannot be on the labelled ones' scale, as per cent are not."""
        low, high = self.scores
        beyond = np.maximum(low - scores, scores - high) / ((high - low) or np.inf)  # in ranges
        enough = len(scores) >= FEWEST
        was_unit = are_probabilities(np.array(self.scores))
        is_unit = are_probabilities(scores)
        if was_unit and is_unit:  # a very busy day may well lie beyond any that was labelled
            differs = bool(enough and np.mean(beyond > 2) > 0.5)
        else:
            far_out = beyond.max() > 1 if was_unit else np.mean(beyond > 1) >= 0.1
            new_sign = (scores < 0) & (low >= 0)
            mostly_out = enough and np.mean((beyond > 0.1) | new_sign) > 0.5
            squeezed = is_unit and self.in_unit ** len(scores) < 1e-4
            differs = bool(far_out or mostly_out or squeezed)
        if differs:
            raise ValueError(
                f"{self._ranges(scores)} They are on another scale, so the rule does not apply. "
                "Convert them (per cent to fractions, say), or compare the rules again on labelled "
                "scores of the new kind."
            )

    def _ranges(self, scores: Floats) -> str:
        return (
            f"The new scores run from {scores.min():.4g} to {scores.max():.4g}, and the labelled "
            f"ones from {self.scores[0]:.4g} to {self.scores[1]:.4g}."
        )

    def against(self, scores: Floats, eta: Floats, batch: Ints) -> list[str]:
        """Return why decisions about new scores may fare worse than the comparison suggests."""
        found = []
        low, high = self.scores
        # Batches that differ move the mean too, so allow as much as the labelled ones varied.
        units = max(len(eta) * self.count / self.rows, 1)
        noise = np.sqrt(self.variance * (1 / units + 1 / self.count))
        moved = abs(eta.mean() - self.prevalence) > stdtrit(self.count - 1, 0.995) * noise + 1e-9
        mostly_outside = np.mean((scores < low) | (scores > high)) > 0.5
        were_probabilities = are_probabilities(np.array(self.scores))
        have_become_margins = were_probabilities and not are_probabilities(scores)
        if mostly_outside or have_become_margins:
            found.append(f"{self._ranges(scores)} Check that they come from one model.")
        if moved and abs(logit(eta.mean()) - logit(self.prevalence)) > np.log(ODDS):
            found.append(
                f"The new cases have a mean probability of {eta.mean():.1%}, where the labelled "
                f"ones had {self.prevalence:.1%}. The true prevalence may have moved even more. "
                "Label some new batches, and check what the rule scores on them."
            )
        size = int(np.median(np.bincount(batch)))
        least, most = self.sizes
        large = LARGE / min(self.prevalence, 1 - self.prevalence)
        much_smaller = size < min(least, large) / 2
        much_larger = min(size, large) > 2 * most
        if much_smaller or much_larger:
            compared = f"{least:,} to {most:,}" if most > least else f"{least:,}"
            found.append(
                f"The rules were compared on batches of {compared}, but here a batch has {size:,}. "
                "Check what a batch is, or compare them again on batches of this size."
            )
        return found
