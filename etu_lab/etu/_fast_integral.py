"""The integral of `_integral`, tuned: for many batches, long ones, and every ratio metric.

Read that file first. Arrays here have the axes (node, row, item). Each sum has two paths to the
same numbers: a few long rows are taken a block of items at a time, and many rows an item at a time.
"""

from collections.abc import Callable, Iterator

import numpy as np

from etu_lab._maths.sums import running_total
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.etu._integral import quadrature
from etu_lab.metrics import BuiltIn, Metric

# Items are taken this many at a time, so that all the nodes' values stay in the processor's cache.
BLOCK = 1024
# From this many rows for each block, it is quicker to take one item at a time, of all the rows.
MANY = 16


def applies(metric: Metric) -> bool:
    """Whether the metric is made of ratios that this module can average."""
    return isinstance(metric, BuiltIn) and metric.facts.mean is not None


def ignores_padding(metric: Metric) -> bool:
    """Whether items that are surely negative change nothing, so long as they are not selected."""
    return isinstance(metric, BuiltIn) and metric.facts.ignores_negatives


def rows_at_once(rows: int, n: int) -> int:
    """Return how many rows to pass to `curves`, so that its arrays stay in the cache."""
    return min(512, 256 * BLOCK // n) if _by_item(rows, n) else max(BLOCK // n, 1)


def curves(eta: Floats, metric: Metric, most: int | None = None) -> Floats:
    """Return, for each row, the utility of selecting its first k items, k = 0 … n.

    With `most`, only the best k up to that is sought, and one that cannot be it may be given 0.
    """
    assert isinstance(metric, BuiltIn) and metric.facts.mean
    return metric.facts.mean(Means(eta, metric.zero_division, most), metric.parameter)


class Means:
    """The expectations that metrics are made of, for each row and k = 0 … n. 0/0 counts as z."""

    def __init__(self, eta: Floats, z: float, most: int | None = None) -> None:
        self.eta = eta
        self.z = z
        self.most = most
        self.n = eta.shape[1]
        self.k = np.arange(eta.shape[1] + 1)

    @property
    def hits(self) -> Floats:
        return running_total(self.eta)

    def hits_over(self, a: float, b: float) -> Floats:
        """Return E[TP / (a·k + b·P)], to be used as a whole metric."""
        last = self.n if self.most is None else _last_candidate(self.eta, a, b, self.most)
        return _hits_over(self.eta, a, b, last) + self.z * _no_positives(self.eta) * (self.k == 0)

    def hits_over_union(self) -> Floats:
        return _jaccard(self.eta) + self.z * _no_positives(self.eta) * (self.k == 0)

    def tpr(self) -> Floats:
        return _hits_over(self.eta, 0, 1, self.n) + self.z * _no_positives(self.eta)

    def tnr(self) -> Floats:
        return Means(_mirror(self.eta), self.z).tpr()[:, ::-1]

    def tpr_times_tnr(self) -> Floats:
        # 1/(P·N) = (1/P + 1/N) / n, and the two halves mirror each other.
        one, other = (_hits_by_rejections(eta, self.z) for eta in (self.eta, _mirror(self.eta)))
        return (one + other[:, ::-1]) / self.n


def _last_candidate(eta: Floats, a: float, b: float, most: int) -> int:
    """Return a k beyond which no row has its best E[TP / (a·k + b·P)].

    For c ≥ 0 and a sum S of independent labels, 1/(c + 1 + E S) ≤ E[1/(c + 1 + S)] ≤ 1/(c + E S).
    """
    hits = eta[:, :most].cumsum(axis=1)
    calls = a * np.arange(1, most + 1)
    positives = eta.sum(axis=1, keepdims=True)
    sure = (hits / (calls + b * (positives + 1))).max(axis=1, keepdims=True, initial=0)
    possible = hits >= (sure - 1e-9) * (calls + b * np.maximum(positives - 1, 0))
    return int(np.flatnonzero(possible.any(axis=0)).max(initial=-1)) + 1


def _hits_over(eta: Floats, a: float, b: float, last: int) -> Floats:
    """Return E[TP / (a·k + b·P)] = ∫ exp(-tak) · ∏ g_i(tb) · Σ_{i≤k} r_i(tb) dt, for a + b = 1.

    Beyond k = `last` it is left at 0.
    """
    t, w = _nodes(eta, b)
    w = (w * _product(eta, t * b))[..., 0]
    integrate = _hits_by_item if _by_item(*eta.shape) else _hits_by_block
    return integrate(eta, a, b, last, t, w)


def _hits_by_block(eta: Floats, a: float, b: float, last: int, t: Floats, w: Floats) -> Floats:
    n = eta.shape[1]
    result = np.zeros((len(eta), n + 1))
    # exp(-tak) falls by the same factors across every block, so they are computed once.
    fall = np.exp(-a * t[:, 0] * np.arange(min(n, BLOCK) + 1))
    for k, sums in _running(_r, eta[:, :last], t * b):
        sums *= fall[:, None, : len(k)]
        at_start = w * np.exp(-a * t[:, 0] * k[0])
        result[:, k[0] : k[-1] + 1] = (at_start.T[:, None] @ sums.swapaxes(0, 1))[:, 0]
    return result


def _hits_by_item(eta: Floats, a: float, b: float, last: int, t: Floats, w: Floats) -> Floats:
    result = np.zeros((len(eta), eta.shape[1] + 1))
    kept = np.exp(-b * t[:, 0]).repeat(len(eta), axis=1)
    weighted = kept * w
    falls = np.exp(-a * t.ravel() * np.arange(1, last + 1)[:, None])
    r_selected = np.zeros(w.shape)
    scratch = np.empty(w.shape)
    with np.errstate(divide="ignore", over="ignore"):
        for i, items in enumerate(eta.T[:last].copy()):  # this adds w·r, as in `_r`
            np.add(kept, (1 - items) / items, out=scratch)
            r_selected += np.divide(weighted, scratch, out=scratch)
            result[:, i + 1] = falls[i] @ r_selected
    return result


def _jaccard(eta: Floats) -> Floats:
    """Return E[TP / (k + FN)] = E[TP] · ∫ exp(-tk) · ∏_{i>k} g_i(t) dt."""
    n = eta.shape[1]
    t, w = _nodes(eta)
    inverse = np.full((len(eta), n + 1), 1 / n)
    if _by_item(*eta.shape):
        product = np.ones((len(t), len(eta)))
        lost = np.expm1(-t[:, 0])
        for k in range(n - 1, -1, -1):
            product *= 1 + lost * eta[:, k]
            inverse[:, k] = (w * np.exp(-t * k)).ravel() @ product
        return running_total(eta) * inverse
    for left_out, log_product in _running(_log_g, eta[:, ::-1], t):
        k = n - left_out
        inverse[:, k] = np.einsum("t,trk->rk", w.ravel(), np.exp(log_product - t * k))
    return running_total(eta) * inverse


def _hits_by_rejections(eta: Floats, z: float) -> Floats:
    """Return E[TPR·TN] = ∫ ∏ g_i(t) · Σ_{i≤k} r_i(t) · (n - k - Σ_{i>k} r_i(t)) dt."""
    n = eta.shape[1]
    if len(eta) > 1 and eta.size > 2 * BLOCK:  # too much for the cache
        return np.vstack([_hits_by_rejections(half, z) for half in np.array_split(eta, 2)])
    t, w = _nodes(eta)
    w = w * _product(eta, t)
    r_all = _total(_r, eta, t)
    result = z * _no_positives(eta) * (n - np.arange(n + 1))
    for k, r_selected in _running(_r, eta, t):
        result[:, k] += (w * r_selected * (n - k - (r_all - r_selected))).sum(axis=0)
    return result


def _nodes(eta: Floats, b: float = 1) -> tuple[Floats, Floats]:
    """Return the quadrature, less the nodes at which ∏ g_i(tb) is far below rounding."""
    t, w = quadrature(eta.shape[1])
    # ∏ g_i(s) ≤ exp(-Σ η_i · (1 - exp(-s)))
    keep = eta.sum(axis=1).min() * -np.expm1(-b * t.ravel()) < 42
    return t[keep, None], w[keep, None]


def _log_g(eta: Floats, s: Floats) -> Floats:
    return np.log1p(eta * np.expm1(-s))


def _r(eta: Floats, s: Floats) -> Floats:
    kept = np.exp(-s)
    with np.errstate(divide="ignore", over="ignore"):
        below = kept + (1 - eta) / eta
    return np.divide(kept, below, out=below)


def _by_item(rows: int, n: int) -> bool:
    return rows >= MANY * max(n / BLOCK, 1) and n <= 4 * BLOCK


def _product(eta: Floats, s: Floats) -> Floats:
    """Return ∏ g_i(s) over all the items."""
    if not _by_item(*eta.shape):
        return np.exp(_total(_log_g_in_eights, eta, s))
    product = np.ones((len(s), len(eta)))
    lost = np.expm1(-s[:, 0])
    for items in eta.T.copy():
        product *= 1 + lost * items
    return product[..., None]


def _log_g_in_eights(eta: Floats, s: Floats) -> Floats:
    """Return terms with the same sum as log g, from an eighth as many logarithms."""
    if eta.shape[1] != BLOCK:
        return _log_g(eta, s)
    # A product of eight g is a polynomial in exp(-s) - 1, with the same coefficients at every node.
    powers = np.expm1(-s[:, 0]).repeat(8, axis=1).cumprod(axis=1)
    coefficients = np.zeros((9, len(eta), BLOCK // 8))
    coefficients[0] = 1
    for items in eta.reshape(len(eta), 8, -1).swapaxes(0, 1):
        coefficients[1:] += coefficients[:-1] * items
    less_one = np.tensordot(powers, coefficients[1:], axes=1)
    with np.errstate(divide="ignore"):
        return np.log1p(np.maximum(less_one, -1))


_Term = Callable[[Floats, Floats], Floats]


def _total(term: _Term, eta: Floats, s: Floats) -> Floats:
    """Return the sum of a term over all the items."""
    blocks = (eta[:, start : start + BLOCK] for start in range(0, eta.shape[1], BLOCK))
    return np.sum([term(block, s).sum(axis=-1, keepdims=True) for block in blocks], axis=0)


def _running(term: _Term, eta: Floats, s: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Yield k, and the sum of a term over the first k items, for a block of k = 1 … n at a time."""
    before = np.zeros(1)
    for start in range(0, eta.shape[1], BLOCK):
        sums = term(eta[:, start : start + BLOCK], s).cumsum(axis=-1)
        sums += before
        before = sums[..., -1:].copy()
        yield start + 1 + np.arange(sums.shape[-1], dtype=np.int64), sums


def _no_positives(eta: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.exp(np.log1p(-eta).sum(axis=1, keepdims=True))


def _mirror(eta: Floats) -> Floats:
    """Swap the classes: the last n - k items become the first, and TNR becomes TPR."""
    return 1 - eta[:, ::-1]
