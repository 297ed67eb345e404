"""The precision counterexample (the paper's Theorem 2), computed exactly.

The population has three groups, and the metric is adjusted precision, u / (v + α):

    sure      X1   η = 1       mass a
    likely    X2   η = 1 - ε   mass 1 - ε²
    negative  X3   η = 0       mass ε² - a

If α < aε / (1 - ε), PU selects the sure group alone, which most small batches lack.

>>> result = Counterexample(epsilon=0.1, alpha=0.0005).compare(20)
>>> round(result.pu, 4), round(result.etu, 4), round(result.chance, 4)
(0.0945, 0.9082, 0.9046)
"""

import math
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np
from scipy.special import bdtr, gammaln, xlogy

from etu_lab import metrics, populations, pu
from etu_lab._maths.search import TIE
from etu_lab._shared.inputs import Floats, Ints, as_number

__all__ = ["Comparison", "Counterexample"]


@dataclass(frozen=True)
class Comparison:
    """Each rule's mean score on a batch, and the `chance` that ETU leads by 1 / (n(1 + α))."""

    pu: float
    etu: float
    chance: float


@dataclass(frozen=True)
class Counterexample:
    """Theorem 2's population and metric.

    Parameters
    ----------
    epsilon : float, between 0 and 1
        ε, the chance that a likely item is negative.
    alpha : float, above 0
        α, the adjustment in the metric. The paper prints α = ε², which is too large to show the
        effect for any ε below ½. With the default split, α = ε³/2 shows it.
    sure_share : float in [0, 1], default 0.5
        The sure group's part of the mass ε², so that a = sure_share · ε².
    """

    epsilon: float
    alpha: float
    _: KW_ONLY
    sure_share: float = 0.5

    def __post_init__(self) -> None:
        share = as_number(self.sure_share, "sure_share")
        if not 0 <= share <= 1:
            raise ValueError(f"sure_share is {share}, but must be between 0 and 1.")
        object.__setattr__(self, "sure_share", share)
        object.__setattr__(self, "epsilon", as_number(self.epsilon, "epsilon", above=0, below=1))
        object.__setattr__(self, "alpha", as_number(self.alpha, "alpha", above=0))

    @cached_property
    def population(self) -> populations.Discrete:
        """The sure, the likely and the negative group, in that order."""
        rare = self.epsilon**2
        mass = [rare * self.sure_share, 1 - rare, rare * (1 - self.sure_share)]
        return populations.Discrete([1, 1 - self.epsilon, 0], mass)

    @cached_property
    def metric(self) -> metrics.Metric:
        """Adjusted precision."""
        return metrics.adjusted_precision(self.alpha)

    @cached_property
    def rule(self) -> pu.Rule:
        """The threshold with the highest Population Utility."""
        return pu.optimum(self.population, self.metric)

    def compare(self, n: int) -> Comparison:
        """Compare PU and ETU on a batch of n items, by summing over what it may hold.

        Time and memory grow with nε², which may be at most 10,000.
        """
        if as_number(n, "n", above=0) % 1:
            raise ValueError(f"n is {n}, but must be a whole number of items.")
        if n * self.epsilon**2 > 10_000:
            raise ValueError(f"n is {n}, but the exact sum needs n · epsilon² of at most 10,000.")
        sure, likely, chances = _compositions(int(n), *self.population.mass)
        eta = 1 - self.epsilon
        fee = n * self.alpha

        # In counts, the metric is TP / (selected + nα). An item helps if its η is above the score
        # so far, so both rules take every sure item, and either all the likely ones or none.
        narrow = sure / (sure + fee)
        selected = sure + likely + fee
        wide = (sure + eta * likely) / selected
        pu_is_wide = self.rule.threshold <= eta
        etu_is_wide = wide > narrow + TIE

        # Where they differ, the lead depends on how many of the likely items are positive.
        # A lead can equal the margin exactly (it does at n = 1), so allow for rounding.
        margin = (1 - 1e-9) / (n + fee)
        if pu_is_wide:
            leads = _at_most(np.floor((narrow - margin) * selected - sure), likely, eta)
        else:
            leads = 1 - _at_most(np.ceil((narrow + margin) * selected - sure) - 1, likely, eta)
        return Comparison(
            pu=float(chances @ (wide if pu_is_wide else narrow)),
            etu=float(chances @ np.maximum(wide, narrow)),
            chance=min(float(chances @ (leads * (etu_is_wide != pu_is_wide))), 1.0),
        )


def _compositions(n: int, a: float, middle: float, b: float) -> tuple[Ints, Ints, Floats]:
    """Return the counts of sure and of likely items that a batch may hold, and their chances."""
    sure, negative = np.meshgrid(_plausible(n, a), _plausible(n, b))
    fits = sure + negative <= n
    counts = np.array([sure[fits], n - sure[fits] - negative[fits], negative[fits]])
    logs = (xlogy(counts, [[a], [middle], [b]]) - gammaln(counts + 1)).sum(axis=0)
    chances = np.exp(logs - logs.max())
    return counts[0], counts[1], chances / chances.sum()


def _plausible(n: int, share: float) -> Ints:
    """Return a binomial's values, but for tails that hold under 1e-16 (Bernstein's inequality)."""
    reach = 9 * math.sqrt(n * share * (1 - share)) + 27
    return np.arange(max(int(n * share - reach), 0), min(int(n * share + reach) + 1, n) + 1)


def _at_most(count: Floats, trials: Ints, chance: float) -> Floats:
    """Return the binomial distribution function, for a count of any size or sign."""
    return np.where(count < 0, 0, bdtr(np.clip(count, 0, trials), trials, chance))
