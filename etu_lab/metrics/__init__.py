"""Metrics as functions Φ(u, v, p) of the confusion matrix (the paper's Table 1).

u is the share of items that are true positives, v the share that are called positive, and p the
share that are positive. Higher is better.

>>> f1 = get("f1")
>>> f1(0.25, 0.25, 0.75)
0.5
>>> f1.score([1, 1, 1, 0], [1, 0, 0, 0])
0.5
"""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etu_lab._shared.batches import batch_axes, batch_of_each
from etu_lab._shared.inputs import Floats, as_labels, as_number, labelled, unmasked
from etu_lab.metrics._edges import SLACK, smallest_cell, snap_to_edges
from etu_lab.metrics._families import FAMILIES, Family

__all__ = ["Metric", "adjusted_precision", "fbeta", "get"]

_Constants = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Metric:
    """A metric Φ(u, v, p).

    Parameters
    ----------
    phi : callable
        The formula. One that takes arrays is faster, but one written for single numbers, with
        ``if`` or ``math.sqrt``, works too.
    name : str, optional
        What to call it. The default is the function's own name.
    zero_division : float, default 0
        The value where the formula is 0/0 because a cell of the confusion matrix is empty.
        A ZeroDivisionError there counts as 0/0.

    Examples
    --------
    >>> specificity = Metric(lambda u, v, p: (1 - v - p + u) / (1 - p), zero_division=1)
    >>> specificity.score([1, 0, 0], [1, 1, 0]) == specificity(1 / 3, 2 / 3, 1 / 3)
    True
    >>> specificity(0.3, 0.3, 1)
    1.0
    """

    phi: Callable[..., Any] = field(repr=False)
    _: KW_ONLY
    name: str = ""
    zero_division: float = 0.0

    def __post_init__(self) -> None:
        if not _takes_three_arguments(self.phi):
            raise ValueError(
                f"phi is {self.phi!r}, but must be a function of (u, v, p). "
                "To look a metric up by name, use metrics.get."
            )
        object.__setattr__(self, "name", self.name or getattr(self.phi, "__name__", "phi"))
        object.__setattr__(self, "zero_division", as_number(self.zero_division, "zero_division"))

    def __call__(self, u: ArrayLike, v: ArrayLike, p: ArrayLike) -> Any:
        """Return Φ(u, v, p), broadcasting arrays. An impossible point gets the bare formula."""
        u, v, p = (np.asarray(unmasked(x, "u, v or p"), dtype=np.float64) for x in (u, v, p))
        values = self.formula(u, v, p)
        on_edge = abs(smallest_cell(u, v, p)) <= SLACK
        if on_edge.any():
            points = (x[on_edge] for x in np.broadcast_arrays(u, v, p))
            exact = self.formula(*snap_to_edges(*points))
            values[on_edge] = np.where(np.isnan(exact), self.zero_division, exact)
        return values if values.ndim else float(values)

    def score(self, y_true: ArrayLike, y_pred: ArrayLike) -> float:
        """Return the metric of the predictions `y_pred` against the labels `y_true`, pooled."""
        return float(self.score_batches(y_true, y_pred)[0])

    def score_batches(
        self, y_true: ArrayLike, y_pred: ArrayLike, *, by: Any = None, axis: Any = None
    ) -> Floats:
        """Return each batch's own score. `by`, `axis` and the order are those of `etu.decide`.

        >>> get("f1").score_batches([1, 0, 1], [1, 1, 1], by=["Tue", "Tue", "Mon"]).round(2)
        array([1.  , 0.67])
        """
        truth, called = labelled(as_labels, axis, y_true=y_true, y_pred=y_pred)
        cells = truth & called, called, truth
        inner = tuple(batch_axes(by, axis, truth.ndim))
        if by is None:
            return self(*(cell.mean(axis=inner).ravel() for cell in cells))
        _, batch = batch_of_each(truth, "y_true", by, None)
        return self(*(np.bincount(batch, cell.ravel()) / np.bincount(batch) for cell in cells))

    def lipschitz(self, p: float) -> _Constants:
        """Return (U, V, P) such that |Φ - Φ′| ≤ U|u - u′| + V|v - v′| + P|p - p′| (Definition 4).

        >>> get("f1").lipschitz(0.25)
        (8.0, 4.0, 4.0)
        """
        raise ValueError(
            f"The p-Lipschitz constants of metric {self.name!r} are unknown. "
            "Only the metrics that come with etu_lab.metrics have them."
        )

    def formula(self, u: Floats, v: Floats, p: Floats) -> Floats:
        """Return the bare phi as a new array, with NaN where it is undefined."""
        points = np.broadcast(u, v, p)
        with np.errstate(all="ignore"):
            if points.size > 1 and self.takes_arrays:
                # Copies, in case phi changes its arguments.
                return np.array(self.phi(*map(np.array, np.broadcast_arrays(u, v, p))), dtype=float)
            return np.array([self._at(*point) for point in points]).reshape(points.shape)

    def _at(self, *point: Any) -> float:
        try:
            value = self.phi(*point)
        except (ZeroDivisionError, ValueError):  # the second is math.log(0) or math.sqrt(-1)
            return np.nan
        try:
            return float(value)
        except (TypeError, ValueError):
            raise ValueError(
                f"metric {self.name!r} returned {value!r}, but phi must return one number."
            ) from None

    @cached_property
    def takes_arrays(self) -> bool:
        """Whether phi gives the same on arrays as on their elements, one point at a time."""
        points = np.array([[0.1, 0.3, 0.2], [0.5, 0.6, 0.8], [0.0, 0.0, 0.0], [0.1, 0.1, 0.7]])
        with np.errstate(all="ignore"):
            singly = [self._at(*point) for point in points]
            try:
                together = self.phi(*points.T.reshape(3, 2, 2).copy())
                return np.shape(together) == (2, 2) and np.allclose(
                    np.ravel(together), singly, equal_nan=True
                )
            except Exception:  # whatever it raised, it has just worked on single numbers
                return False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BuiltIn(Metric):
    """A member of one of the `FAMILIES`, whose algebra the exact routes can use."""

    family: str
    parameter: float = 0.0

    @property
    def facts(self) -> Family:
        return FAMILIES[self.family]

    def __repr__(self) -> str:
        return f"Metric(name={self.name!r}, zero_division={self.zero_division})"

    def lipschitz(self, p: float) -> _Constants:
        if constants := self.facts.lipschitz(as_number(p, "p", above=0, below=1), self.parameter):
            return constants
        raise ValueError(
            f"metric {self.name!r} is not p-Lipschitz: its slope has no bound as v nears 0. "
            f"A related metric that is: {self.facts.relative}."
        )

    def formula(self, u: Floats, v: Floats, p: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.phi(u, v, p))


_Known = BuiltIn  # the name in estimators that were pickled with version 1


@dataclass(frozen=True)
class _Formula:
    """Φ for a family. A class, since a closure could not be pickled along with a fitted model."""

    family: str
    parameter: float
    zero_division: float

    def __call__(self, u: Floats, v: Floats, p: Floats) -> Floats:
        return FAMILIES[self.family].phi(u, v, p, self.parameter, self.zero_division)


def get(name: str | Metric, zero_division: float | None = None) -> Metric:
    """Return the metric of that name. A `Metric` passes through.

    Parameters
    ----------
    name : str or Metric
        accuracy, am (balanced accuracy), f1 (or dice), f2, jaccard (or iou), gmean, gmean_squared,
        precision, recall, mcc or auc. The last is the entry that Table 1 calls AUC, FPR·FNR. It is
        a *loss*, so it is not TP-monotonic and the optimisers refuse it. The ROC AUC of 0/1
        predictions is "am".
    zero_division : float in [0, 1], optional
        The value of 0/0. A name gets 0, as in scikit-learn, and a `Metric` keeps its own. Pass 1 if
        a batch with no positives and no flags counts as perfect. In am, auc and the G-means it
        stands for an undefined TPR or TNR.

    Examples
    --------
    >>> get("f1").score([0, 0], [0, 0]), get("f1", zero_division=1).score([0, 0], [0, 0])
    (0.0, 1.0)
    """
    if isinstance(name, Metric):
        if zero_division is None:
            return name
        if isinstance(name, BuiltIn):
            return built_in(name.name, name.family, name.parameter, zero_division)
        return Metric(name.phi, name=name.name, zero_division=zero_division)
    key = name.strip().lower() if isinstance(name, str) else ""
    for family, facts in FAMILIES.items():
        if key in facts.names:
            return built_in(key, family, facts.names[key], zero_division)
    names = ", ".join(name for facts in FAMILIES.values() for name in facts.names)
    raise ValueError(
        f"metric is {name!r}, but must be one of {names}. "
        "For a formula of your own, pass metrics.Metric(phi)."
    )


def fbeta(beta: float, *, zero_division: float = 0) -> Metric:
    """Return Fβ = (1 + β²)u / (β²p + v), which counts recall β times as much as precision.

    >>> fbeta(0.5)
    Metric(name='f0.5', zero_division=0.0)
    """
    beta = as_number(beta, "beta", above=0)
    beta = as_number(beta, "beta", above=1e-100, below=1e100)  # its square must be a float too
    return built_in(f"f{beta:g}", "fbeta", beta, zero_division)


def adjusted_precision(alpha: float, *, zero_division: float = 0) -> Metric:
    """Return u / (v + α), the metric of Theorem 2. Only α = 0, plain precision, can be 0/0.

    >>> adjusted_precision(0.25)(0.25, 0.25, 0.5)
    0.5
    """
    alpha = as_number(alpha, "alpha")
    if alpha < 0:
        raise ValueError(f"alpha is {alpha}, but must be 0 or more.")
    return built_in(f"adjusted_precision({alpha:g})", "precision", alpha, zero_division)


def _takes_three_arguments(phi: Any) -> bool:
    try:
        inspect.signature(phi).bind(0, 0, 0)
    except TypeError:
        return False
    except ValueError:  # some compiled functions do not say
        pass
    return True


def built_in(name: str, family: str, parameter: float, zero_division: float | None) -> Metric:
    """Return the member of a family that has this parameter."""
    z = as_number(0 if zero_division is None else zero_division, "zero_division")
    if not 0 <= z <= 1:
        raise ValueError(f"zero_division is {z}, but must be between 0 and 1.")
    phi = _Formula(family, parameter, z)
    return BuiltIn(phi, name=name, zero_division=z, family=family, parameter=parameter)
