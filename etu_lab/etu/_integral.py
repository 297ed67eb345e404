"""Exact Expected Test Utility of ratio metrics, as an integral.

For D > 0, 1/D = ∫ exp(-tD) dt over t > 0. When D is a sum over independent labels, the mean of
exp(-tD) is a product with one factor for each item:

    g_i(s) = E exp(-s·y_i) = 1 - η_i + η_i·exp(-s)

A label in the numerator multiplies that product by r_i(s) = η_i·exp(-s) / g_i(s). So at one t,
a product of g and a running sum of r give every k at once, and some 50 values of t give the
integral to rounding error. That takes near-linear time.

`f1_curve` is the idea alone. `_fast_integral` does the same for many batches and other metrics,
and the tests check it against this one.
"""

import numpy as np

from etu_lab._shared.inputs import Floats


def f1_curve(eta: Floats) -> Floats:
    """Return the expected F1 of selecting the first k items, for k = 0 … n.

    Sort the items by falling η first. With P positives,
    E[2·TP / (k + P)] = 2 ∫ exp(-tk) · ∏ g_i(t) · Σ_{i≤k} r_i(t) dt.

    >>> f1_curve(np.array([0.8, 0.3])).round(2)
    array([0.  , 0.72, 0.65])
    """
    t, w = quadrature(2 * len(eta))
    k = np.arange(1, len(eta) + 1)
    g = 1 - eta + eta * np.exp(-t)  # a row for each t, and a column for each item
    r = eta * np.exp(-t) / g
    integrand = np.exp(-t * k) * g.prod(axis=1, keepdims=True) * r.cumsum(axis=1)
    return np.r_[0, 2 * (w * integrand).sum(axis=0)]


def quadrature(n: int) -> tuple[Floats, Floats]:
    """Return columns of nodes t and weights w such that Σ w·exp(-tD) = 1/D for 1 ≤ D ≤ n.

    This is the trapezoid rule after t = exp(s - exp(-s)) / n, which makes both tails of the
    integrand vanish doubly exponentially. It stops where exp(-t) is below rounding.
    """
    step = 0.25
    s = np.arange(np.log(36 * n), -3.7, -step)[:, None]
    t = np.exp(s - np.exp(-s)) / n
    return t, step * t * (1 + np.exp(-s))
