"""All that the package knows about each family of metrics. To add a metric, add an entry here.

In the formulas, c is the family's parameter (β or α) and z is the value of 0/0. In `mean`, e is
the `Means` of `etu/_fast_integral.py`. On a first reading, look only at `phi`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from etu_lab._shared.inputs import Floats


@dataclass(frozen=True)
class Family:
    """Only `names` and `phi` are needed. The rest makes a metric faster, or says more about it."""

    names: dict[str, float]  # each with its parameter
    phi: Callable[..., Floats]  # of (u, v, p, c, z)
    lipschitz: Callable[[float, float], Any] = lambda p, c: None  # (U, V, P), if they exist
    mean: Callable[[Any, float], Floats] | None = None  # of (e, c): the ETU curve
    relative: str = "'am'"  # a metric to suggest, if this one is not p-Lipschitz
    loss: str = ""  # what to say, if it is not TP-monotonic
    ignores_negatives: bool = False  # true negatives do not count
    derivatives: Callable[[float], Any] = lambda c: None  # (A·v², B·v³), if they are known


def _of_rates(combine: Callable[[Floats, Floats], Floats]) -> Callable[..., Floats]:
    def phi(u: Floats, v: Floats, p: Floats, c: float, z: float) -> Floats:
        tpr = np.where(p == 0, z, np.divide(u, p))
        tnr = np.where(p == 1, z, np.divide(1 - v + u - p, 1 - p))
        return combine(tpr, tnr)

    return phi


def _product_constants(p: float, c: float) -> tuple[float, float, float]:
    return 1 / (p * (1 - p)), 1 / (1 - p), 1 / (p * (1 - p))


FAMILIES = {
    "accuracy": Family(
        names={"accuracy": 0},
        phi=lambda u, v, p, c, z: 1 + 2 * u - v - p,
        lipschitz=lambda p, c: (2.0, 1.0, 1.0),
        mean=lambda e, c: (2 * e.hits + (e.n - e.k) - e.hits[:, -1:]) / e.n,
    ),
    "am": Family(
        names={"am": 0},
        phi=_of_rates(lambda tpr, tnr: (tpr + tnr) / 2),
        lipschitz=lambda p, c: tuple(constant / 2 for constant in _product_constants(p, c)),
        mean=lambda e, c: (e.tpr() + e.tnr()) / 2,
    ),
    "auc": Family(
        names={"auc": 0},
        phi=_of_rates(lambda tpr, tnr: (1 - tpr) * (1 - tnr)),
        lipschitz=_product_constants,
        mean=lambda e, c: 1 - e.tpr() - e.tnr() + e.tpr_times_tnr(),
        loss="It is the loss FPR·FNR; the ROC AUC of 0/1 predictions is metric='am'.",
    ),
    "fbeta": Family(
        names={"f1": 1, "f2": 2, "dice": 1},
        phi=lambda u, v, p, c, z: (1 + c**2) * u / (c**2 * p + v),
        lipschitz=lambda p, c: ((1 + c**2) / (c**2 * p), 1 / (c**2 * p), 1 / p),
        mean=lambda e, c: e.hits_over(1 / (1 + c**2), c**2 / (1 + c**2)),
        ignores_negatives=True,
        derivatives=lambda c: (c**2 * (1 + c**2), 2 * c**4 * (1 + c**2)),
    ),
    "jaccard": Family(
        names={"jaccard": 0, "iou": 0},
        phi=lambda u, v, p, c, z: u / (p + (v - u)),
        lipschitz=lambda p, c: (2 / p, 1 / p, 1 / p),
        mean=lambda e, c: e.hits_over_union(),
        ignores_negatives=True,
        derivatives=lambda c: (4, 12),
    ),
    "gmean": Family(
        names={"gmean": 0},
        phi=_of_rates(lambda tpr, tnr: np.sqrt(tpr * tnr)),
        relative="'gmean_squared'",
    ),
    "gmean_squared": Family(
        names={"gmean_squared": 0},
        phi=_of_rates(np.multiply),
        lipschitz=_product_constants,
        mean=lambda e, c: e.tpr_times_tnr(),
    ),
    "precision": Family(
        names={"precision": 0},
        phi=lambda u, v, p, c, z: u / (v + c) + 0 * p,  # the last term gives it the shape of p
        lipschitz=lambda p, c: (1 / c, 1 / (c * (1 + c)), 0.0) if c > 0 else None,
        mean=lambda e, c: np.where(e.k + c > 0, e.hits / np.maximum(e.k + e.n * c, 1), e.z),
        relative="metrics.adjusted_precision(alpha)",
    ),
    "recall": Family(
        names={"recall": 0},
        phi=lambda u, v, p, c, z: u / p + 0 * v,
        lipschitz=lambda p, c: (1 / p, 0.0, 1 / p),
        mean=lambda e, c: e.tpr(),
    ),
    "mcc": Family(
        names={"mcc": 0},
        phi=lambda u, v, p, c, z: (u - v * p) / (np.sqrt(v * (1 - v)) * np.sqrt(p * (1 - p))),
    ),
}
