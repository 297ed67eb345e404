"""Turn what a caller passes into clean NumPy arrays, or say what is wrong with it."""

from collections import deque
from collections.abc import Callable, Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Single-precision models overshoot [0, 1] by about 1e-5. Anything further out is a raw score.
ROUNDING = 1e-4
ANY_SHAPE = object()  # in place of an axis, where two columns of tags need none

_LEFT_BY_ASTYPE = "nan", "NaT", "<NA>"  # what `astype(str)` makes of a gap
_MEANINGS = {
    **dict.fromkeys(["1", "+1", "true", "t", "yes", "y", "positive", "pos"], 1),
    **dict.fromkeys(["0", "-1", "false", "f", "no", "n", "negative", "neg"], 0),
}


def as_scores(values: ArrayLike, name: str, ndim: int | None = 1) -> Floats:
    """Return a new array of finite floats with `ndim` dimensions (None: one or more)."""
    array = _shaped(values, name, ndim)
    if array.dtype.kind in "cmM":
        raise ValueError(f"{name} holds {array.dtype} values, but must hold real numbers.")
    try:
        floats = array.astype(np.float64)
    except (TypeError, ValueError):
        _refuse(array, ~np.vectorize(_is_number)(array), name, "which is not a number.")
        raise
    _refuse(floats, ~np.isfinite(floats), name, "which is not a finite number.")
    return floats


def as_probabilities(values: ArrayLike, name: str, ndim: int | None = 1) -> Floats:
    """Return a new array of floats in [0, 1], forgiving rounding errors at the two ends."""
    floats = as_scores(values, name, ndim)
    _refuse(
        floats,
        (floats < -ROUNDING) | (floats > 1 + ROUNDING),
        name,
        "which is not a probability. "
        "If these are raw scores, calibrate them first (etu_lab.calibration).",
    )
    return np.clip(floats, 0, 1, out=floats)


def as_labels(values: ArrayLike, name: str, ndim: int | None = 1) -> Ints:
    """Return 0/1 labels from 0/1, -1/+1, True/False, yes/no and the like."""
    array = _shaped(values, name, ndim)
    if array.dtype == bool:
        return array.astype(np.int64)
    if array.dtype.kind in "iuf" and ((array == 0) | (array == 1)).all():
        return array.astype(np.int64)
    if array.dtype.kind not in "biuf":
        array = np.array([str(value) for value in array.flat]).reshape(array.shape)
    distinct, position = np.unique(array, return_inverse=True)
    meanings = [label_meaning(value) for value in distinct]
    # -1, 0 and 1 together are three classes, not two spellings of "negative".
    three_classes = {-1.0, 0.0} <= {float(value) for value in distinct if _is_number(value)}
    if None in meanings or three_classes:
        no_gaps(values, name)
        listed = ", ".join(repr(value) for value in distinct[:6].tolist())
        remedy = f"Pass 0/1 labels, such as `{name} == {distinct[-1].item()!r}`."
        if array.dtype.kind in "iuf" and {0, 1} < set(distinct.tolist()):
            odd = max(set(distinct.tolist()) - {0, 1}, key=abs)  # as 255 marks a mask's void
            remedy = (
                f"If {odd!r} marks items to ignore, drop them from every array, with "
                f"`keep = {name} != {odd!r}`. If it is a class, choose one, as in `{name} == 1`."
            )
            if array.ndim > 1:
                remedy += " Dropping flattens masks, so then pass `by=np.nonzero(keep)[0]`."
        raise ValueError(
            f"{name} holds {listed}{', …' if len(distinct) > 6 else ''}, so the positive class is "
            f"not clear. {remedy}"
        )
    return np.array(meanings, dtype=np.int64)[position]


def as_items(
    read: Callable[..., NDArray[Any]], values: ArrayLike, name: str, axis: Any = None
) -> NDArray[Any]:
    """Read a list, a matrix of tags or a stack of masks.

    With no `axis`, one column is a list, and two are taken for the two classes and refused.
    """
    array = read(values, name, ndim=None)
    if read is not as_labels:
        one_class_only(array, name, None if axis is ANY_SHAPE else axis)
    listed = array.shape[1:] == (1,) if axis is ANY_SHAPE else axis is None
    return _shaped(array, name, 1) if listed and array.shape[1:] in ((1,), (2,)) else array


def labelled(
    read: Callable[..., NDArray[Any]], axis: Any = None, **given: ArrayLike
) -> tuple[Ints, NDArray[Any]]:
    """Read true labels, and then with `read` a value for each of them."""
    (first, y), (second, values) = given.items()
    labels, array = as_items(as_labels, y, first, axis), as_items(read, values, second, axis)
    same_length(**{first: labels, second: array})
    if labels.shape != array.shape:  # even if NumPy would broadcast them
        hint = ""
        if array.shape[1:] == (2,):
            hint = f" If it comes from predict_proba, pass `{second}[:, 1]`."
        raise ValueError(
            f"The shapes must match, but {first} has {labels.shape} and {second} has "
            f"{array.shape}.{hint}"
        )
    ours, theirs = (list(getattr(table, "columns", [])) for table in (y, values))
    if ours != theirs and set(ours) == set(theirs):
        raise ValueError(f"The columns are in two orders. Pass `{second}[{first}.columns]`.")
    return labels, array


def one_class_only(scores: Floats, name: str, axis: Any) -> None:
    """Refuse what predict_proba or a softmax gives, whose negative class would pass for items."""
    pairs = [
        i for i, n in enumerate(scores.shape) if n == 2 and np.allclose((scores / 2).sum(i), 0.5)
    ]
    in_a_stack = bool(pairs) and scores.ndim > 2
    # Two masks of 0s and 1s may be each other's opposite by chance.
    could_be_masks = in_a_stack and pairs[-1] != scores.ndim - 1 and not (scores % 1).any()
    if in_a_stack and not could_be_masks:
        raise ValueError(
            f"{name} holds pairs that add up to 1. If it comes from a multi-label predict_proba, "
            f"stack the positive columns: `np.column_stack([p[:, 1] for p in {name}])`. If an "
            f"axis holds the two classes, pass `np.take({name}, 1, axis={pairs[-1]})`."
        )
    if 1 in pairs and axis is None:
        _shaped(scores, name, 1)  # which refuses two columns


def label_meaning(value: Any) -> int | None:
    """Return 1 or 0 for a usual spelling of "positive" or "negative", and None for any other."""
    if _is_number(value):
        return {1.0: 1, 0.0: 0, -1.0: 0}.get(float(value))
    return _MEANINGS.get(str(value).strip().lower().replace("−", "-"))


def is_missing(value: Any, words: Collection[str] = _LEFT_BY_ASTYPE) -> bool:
    """Whether a value is None, NaN, NaT, NA, blank, one of these words, or a tuple with such."""
    if isinstance(value, tuple):
        return any(map(is_missing, value))
    if isinstance(value, str | bytes):
        return not value.strip() or value in words
    return value is None or value is np.ma.masked or str(value != value) in ("True", "<NA>")


def no_gaps(labels: ArrayLike, name: str) -> None:
    """Refuse labels of which one is missing, and say which."""
    array = np.asarray(unmasked(labels, name))
    if array.dtype.kind not in "biu":
        # A blank may be a class, as in a column of "x" and "".
        found = [is_missing(y) and str(y).strip() != "" for y in array.ravel().tolist()]
        gaps = np.array(found, bool).reshape(array.shape)
        _refuse(array, gaps, name, "but a label must not be missing (NaN or None).")


def as_weights(values: ArrayLike | None, name: str, **rows: NDArray[Any]) -> Floats:
    """Return a weight for each of the rows. With none given, each weighs 1."""
    if values is None:
        return np.ones(len(*rows.values()))
    weights = as_scores(values, name)
    same_length(**rows, **{name: weights})
    _refuse(weights, weights < 0, name, "but a weight must be 0 or more.")
    if not weights.any():
        raise ValueError(f"{name} is all 0. At least one weight must be above zero.")
    return weights


def item_weights(values: ArrayLike | None, labels: Ints) -> Floats:
    """Return a flat array of weights, from one for each item or one for each row."""
    if values is not None and labels.ndim > 1 and np.shape(values) == labels.shape:
        values = as_scores(values, "sample_weight", None).ravel()
        labels = labels.ravel()
    return as_weights(values, "sample_weight", y=labels).repeat(labels[0].size)


def as_count(value: Any, name: str, least: int = 0) -> int:
    """Return a whole number that is at least `least`."""
    if not (isinstance(value, Real) and least <= float(value) < np.inf and value % 1 == 0):
        raise ValueError(f"{name} is {value!r}, but must be a whole number, {least} or more.")
    return int(float(value))


def as_number(value: Any, name: str, *, above: float = -np.inf, below: float = np.inf) -> float:
    """Return a finite float that lies strictly between the two limits."""
    if isinstance(value, str) or np.ndim(value) != 0 or not _is_number(value):
        raise ValueError(f"{name} is {value!r}, but must be a single number.")
    if not above < float(value) < below:
        limits = []
        if above > -np.inf:
            limits.append(f" above {above:g}")
        if below < np.inf:
            limits.append(f" below {below:g}")
        raise ValueError(f"{name} is {value}, but must be a finite number{' and'.join(limits)}.")
    return float(value)


def same_length(**arrays: NDArray[Any]) -> None:
    """Refuse arrays that cannot describe the same items."""
    if len({len(array) for array in arrays.values()}) > 1:
        sizes = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"The lengths must match, but {sizes}.")


def unmasked(values: Any, name: str) -> Any:
    """Return the values, unless any is masked: NumPy would drop the mask and use what it hides."""
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Fill them in or leave those items out.")
    if isinstance(values, list | tuple | deque) and not set(map(type, values)) <= {int, float}:
        for part in values:
            unmasked(part, name)
    return values


def _shaped(values: ArrayLike, name: str, ndim: int | None) -> NDArray[Any]:
    unmasked(values, name)
    if callable(getattr(values, "toarray", None)):
        raise ValueError(f"{name} is a sparse matrix. Pass `{name}.toarray()`.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths.") from None
    if ndim == 1 and array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if ndim == 1 and array.ndim == 2 and array.shape[1] == 2:
        raise ValueError(
            f"{name} has two columns. If it comes from predict_proba, pass `{name}[:, 1]`. "
            f"If they are two tags, pass an axis, or `{name}.ravel()`."
        )
    if array.ndim != (ndim or max(array.ndim, 1)):
        wanted = "a table with one row per batch" if ndim == 2 else "a list with one value per item"
        raise ValueError(f"{name} must be {wanted}, but its shape is {array.shape}.")
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one item.")
    return array


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _refuse(array: NDArray[Any], bad: NDArray[np.bool_], name: str, reason: str) -> None:
    if bad.any():
        index = tuple(np.argwhere(bad)[0])
        where = ", ".join(str(i) for i in index)
        raise ValueError(f"{name}[{where}] is {array.item(index)!r}, {reason}") from None


def are_probabilities(scores: Floats) -> bool:
    """Say whether the scores lie in [0, 1], as opposed to being raw margins."""
    return bool(scores.min() >= -ROUNDING and scores.max() <= 1 + ROUNDING)
