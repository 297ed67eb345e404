"""Populations, each described by how η = P(y = 1 | x) is spread over its members.

Every population has a `prevalence`, p; `rates(threshold)`, the u and v of the rule η ≥ threshold;
and `sample(size, rng=…)`, which draws η. Sampling inverts the distribution function, so with one
seed the draws move smoothly as the parameters move.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, expit, logit, ndtr

from etu_lab._maths.sums import running_total
from etu_lab._shared.inputs import Floats, as_number, as_probabilities, as_weights, unmasked

__all__ = ["Beta", "Binormal", "Discrete"]

_Size = int | tuple[int, ...]
_Seed = int | np.random.Generator | None


@dataclass(frozen=True, eq=False, init=False)
class Discrete:
    """Groups whose members share one η.

    Parameters
    ----------
    eta : array-like
        Each group's probability of being positive.
    mass : array-like, optional
        Each group's size, as shares or counts. The default is equal sizes.

    Examples
    --------
    >>> Discrete([0.75, 0.25], mass=[1, 3]).prevalence
    0.375
    """

    eta: Floats
    mass: Floats

    def __init__(self, eta: ArrayLike, mass: ArrayLike | None = None) -> None:
        eta = as_probabilities(eta, "eta")
        mass = as_weights(mass, "mass", eta=eta)
        for name, array in {"eta": eta, "mass": mass / mass.sum()}.items():
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @cached_property
    def prevalence(self) -> float:
        """The share of positives, p."""
        return float(self.rates(0)[0])

    def rates(self, threshold: ArrayLike) -> tuple[Any, Any]:
        """Return u and v for the rule η ≥ threshold."""
        eta, mass = self._falling
        groups = np.searchsorted(-eta, -_thresholds(threshold), side="right")
        u, v = running_total(eta * mass), running_total(mass)
        return u[groups] / v[-1], v[groups] / v[-1]

    def sample(self, size: _Size, *, rng: _Seed) -> Floats:
        """Draw the η of `size` members."""
        eta, mass = self._falling
        ends = mass.cumsum()
        return eta[np.searchsorted(ends / ends[-1], 1 - _uniform(size, rng))]

    @cached_property
    def _falling(self) -> tuple[Floats, Floats]:
        order = np.argsort(-self.eta, kind="stable")
        return self.eta[order], self.mass[order]


@dataclass(frozen=True)
class Beta:
    """η follows the Beta(a, b) distribution. Beta(1, 1) is uniform.

    >>> Beta(1, 9).prevalence
    0.1
    """

    a: float
    b: float

    def __post_init__(self) -> None:
        for name in "a", "b":
            object.__setattr__(self, name, as_number(getattr(self, name), name, above=0))

    @property
    def prevalence(self) -> float:
        """The share of positives, p."""
        return self.a / (self.a + self.b)

    def rates(self, threshold: ArrayLike) -> tuple[Any, Any]:
        """Return u and v for the rule η ≥ threshold."""
        # 1 - η is Beta(b, a), and among the positives η is Beta(a + 1, b).
        room = 1 - np.clip(_thresholds(threshold), 0, 1)
        return self.prevalence * betainc(self.b, self.a + 1, room), betainc(self.b, self.a, room)

    def sample(self, size: _Size, *, rng: _Seed) -> Floats:
        """Draw the η of `size` members."""
        quantiles = _uniform(size, rng)
        if self.a == 1:  # a closed form, far faster than the general inverse
            return -np.expm1(np.log1p(-quantiles) / self.b)
        return betaincinv(self.a, self.b, quantiles)


@dataclass(frozen=True)
class Binormal:
    """Negatives score N(0, 1), positives score N(separation, 1), and η follows by Bayes' rule.

    >>> float(Binormal(prevalence=0.5).eta(0.75))
    0.5
    """

    prevalence: float
    separation: float = 1.5

    def __post_init__(self) -> None:
        for name, limit in {"prevalence": 1, "separation": np.inf}.items():
            value = as_number(getattr(self, name), name, above=0, below=limit)
            object.__setattr__(self, name, value)

    def eta(self, score: ArrayLike) -> Any:
        """Return the probability that an item with this score is positive."""
        evidence = self.separation * (
            np.asarray(unmasked(score, "score"), float) - self.separation / 2
        )
        return expit(logit(self.prevalence) + evidence)

    def score(self, eta: ArrayLike) -> Any:
        """Return the score at which the probability is `eta`."""
        evidence = logit(np.asarray(unmasked(eta, "eta"), float)) - logit(self.prevalence)
        return evidence / self.separation + self.separation / 2

    def rates(self, threshold: ArrayLike) -> tuple[Any, Any]:
        """Return u and v for the rule η ≥ threshold."""
        return self._above(self.score(np.clip(_thresholds(threshold), 0, 1)))

    def sample(self, size: _Size, *, rng: _Seed) -> Floats:
        """Draw the η of `size` members."""
        return self.eta(np.interp(_uniform(size, rng), *self._quantiles))

    @cached_property
    def _quantiles(self) -> tuple[Floats, Floats]:
        """The mixture has no inverse in closed form, so it is read off this fine table."""
        scores = np.linspace(-7, self.separation + 7, 4096)
        return 1 - self._above(scores)[1], scores

    def _above(self, score: Floats) -> tuple[Floats, Floats]:
        u = self.prevalence * ndtr(self.separation - score)
        return u, u + (1 - self.prevalence) * ndtr(-score)


def _thresholds(threshold: ArrayLike) -> Floats:
    unmasked(threshold, "threshold")
    try:
        thresholds = np.asarray(threshold, dtype=np.float64)
    except (TypeError, ValueError):
        thresholds = np.array(np.nan)
    if np.isnan(thresholds).any():
        raise ValueError(f"threshold is {threshold!r}, but must be a number or an array of them.")
    return thresholds


def _uniform(size: _Size, rng: _Seed) -> Floats:
    generator = np.random.default_rng(rng)
    try:
        return generator.random(size)
    except (TypeError, ValueError):
        raise ValueError(f"size is {size!r}, but must be a count or a tuple of counts.") from None
