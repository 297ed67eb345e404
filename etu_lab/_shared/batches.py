"""Rows that are grouped into batches, by a key or along an axis."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import NDArray

from etu_lab._shared.inputs import Ints, is_missing, same_length, unmasked


def as_batches(by: Any, **rows: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the distinct keys in order, and each row's position among them."""
    import pandas as pd  # slow to load, and only keys need it

    if isinstance(by, str | bytes | set | dict) or not np.iterable(by):
        raise ValueError(f"by must hold a key for each row, such as a column, not {by!r:.40}.")
    unmasked(by, "by")
    if not hasattr(by, "__array__"):  # NumPy would make 1 and "1" the same, and tuples a table
        by = np.fromiter(by, dtype=object)
    elif not hasattr(by, "factorize"):
        by = np.asarray(by)
    if by.shape[1:] not in ((), (1,)):
        raise ValueError(f"by has shape {by.shape}. To join columns, pass `list(zip(a, b))`.")
    same_length(**rows, by=by)
    try:
        codes, keys = pd.factorize(by if by.ndim == 1 else by[:, 0])
    except TypeError as error:
        raise ValueError(f"by must hold keys such as numbers, text or tuples ({error}).") from None
    keys = np.asarray(keys)
    if keys.dtype == object and len(set(map(type, keys))) == 1:
        keys = pd.Index(list(keys), tupleize_cols=False).to_numpy()  # ints as ints, and so on
    missing = (
        list(map(is_missing, keys)) if keys.dtype.kind in "OSUT" else np.zeros(len(keys), bool)
    )
    if (bad := np.append(missing, True)[codes]).any():  # pandas codes a missing value as -1
        raise ValueError(f"by[{bad.argmax()}] is missing. Give that row a key or leave it out.")
    try:
        order = np.argsort(keys)
    except TypeError:
        order = np.argsort([f"{type(key).__name__} {key}" for key in keys])
    return keys[order], np.argsort(order)[codes]


def batch_of_each(items: NDArray[Any], name: str, by: Any, axis: Any) -> tuple[NDArray[Any], Ints]:
    """Return the batches' keys, and each item's position among them, for the flattened `items`."""
    inner = batch_axes(by, axis, items.ndim)
    if by is not None:
        keys, batch = as_batches(by, **{name: items})
        return keys, batch.repeat(items[0].size)
    shape = [1 if i in inner else n for i, n in enumerate(items.shape)]
    keys = np.arange(np.prod(shape))
    return keys, np.broadcast_to(keys.reshape(shape), items.shape).flatten()


def batch_axes(by: Any, axis: Any, ndim: int) -> list[int]:
    """Return the axes that make up one batch."""
    if by is not None and axis is not None:
        raise ValueError("by and axis both say what a batch is. Pass only one of them.")
    try:
        if not isinstance(axis, bool):
            return sorted(normalize_axis_tuple(range(ndim) if axis is None else axis, ndim))
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"axis is {axis!r}, but must be an axis of the array, from 0 to {ndim - 1}, or a tuple of "
        "different ones."
    )


def together(batch: Ints) -> Ints:
    """Return the order that lists batch 0, then batch 1 and so on, each in its present order."""
    # NumPy sorts 16-bit integers in linear time.
    order = np.argsort(batch.astype(np.uint16), kind="stable")
    if batch.max() >= 2**16:
        order = order[np.argsort((batch[order] >> 16).astype(np.uint16), kind="stable")]
    return order


def places(batch: Ints) -> Ints:
    """Return how many rows of its own batch stand before each row."""
    sizes = np.bincount(batch)
    found = np.empty(len(batch), np.int64)
    found[together(batch)] = np.arange(len(batch)) - (sizes.cumsum() - sizes).repeat(sizes)
    return found


def tables(batch: Ints, width: Callable[[Ints], Ints]) -> Iterator[tuple[Ints, Ints]]:
    """Yield some batches, and a table of their rows with a line for each.

    A batch of n rows gets a line of `width(n)` places, with -1 in those that are left over.
    """
    sizes = np.bincount(batch)
    rows = np.append(together(batch), -1)
    starts = sizes.cumsum() - sizes
    widths = width(sizes)
    for n in np.unique(widths):
        chosen = np.flatnonzero(widths == n)
        place = np.arange(n)
        yield chosen, rows[np.where(place < sizes[chosen, None], starts[chosen, None] + place, -1)]
