"""Which file computes a curve, for each `method` and metric."""

from collections.abc import Callable
from functools import partial

import numpy as np

from etu_lab._maths.search import finite
from etu_lab._shared.inputs import Floats
from etu_lab.etu import _convolution, _enumeration, _fast_integral, _mcc, _ragged, _taylor
from etu_lab.metrics import Metric

_Route = Callable[[Floats, Metric], Floats]
_ROUTES: dict[str, _Route] = {
    "exact": _fast_integral.curves,
    "enumeration": _enumeration.curves,
    "convolution": _convolution.curves,
    "zeroth": _taylor.zeroth,
    "second": _taylor.second,
}


def curves(eta: Floats, metric: Metric, method: str, most: int | None = None) -> Floats:
    """Return, for each row, the utility of selecting its first k items, k = 0 … n.

    With `most`, only the best k up to that is sure to be right. A few rows are taken at a time,
    to bound the memory.
    """
    route = _route(method, metric)
    n = eta.shape[1]
    if route is _convolution.curves and np.isnan(eta[:, -1]).any():
        route = _ragged.curves
    if route is _enumeration.curves:
        rows = max(2**20 >> n, 1)
    elif route in (_convolution.curves, _mcc.curves, _ragged.curves):
        rows = max(50_000 // n, 1)
    elif route is _fast_integral.curves:
        route = partial(_fast_integral.curves, most=most)
        rows = _fast_integral.rows_at_once(*eta.shape)
    else:
        rows = max(_taylor.BLOCK // n, 1)
    parts = [route(eta[start : start + rows], metric) for start in range(0, len(eta), rows)]
    return finite(np.vstack(parts), metric)


def utility(eta: Floats, k: int, metric: Metric, method: str) -> float:
    """Return the utility of selecting the first k items of one batch."""
    if _route(method, metric) in (_convolution.curves, _mcc.curves):  # whose whole curve is slow
        return _convolution.utility(eta, k, metric)
    return float(curves(eta[None], metric, method)[0, k])


def _route(method: str, metric: Metric) -> _Route:
    if not isinstance(method, str) or method not in _ROUTES:
        raise ValueError(f"method is {method!r}, but must be one of {', '.join(_ROUTES)}.")
    if method == "exact" and not _fast_integral.applies(metric):
        return _mcc.curves if _mcc.applies(metric) else _convolution.curves
    return _ROUTES[method]
