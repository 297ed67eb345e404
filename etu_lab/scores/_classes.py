"""Which class of a column is the positive one. In doubt, ask."""

import re

import numpy as np

from etu_lab._shared.inputs import Ints, label_meaning
from etu_lab.scores._columns import MAX_CLASSES, Column
from etu_lab.scores._spelling import class_key, listed, quoted


class WhichClass(ValueError):
    """The positive class is not clear. It is one of `classes`."""

    classes: tuple[str, ...] = ()


def find_positives(
    column: Column, positive: object, notes: list[str], complete: bool
) -> tuple[Ints, str]:
    """Return 1 for each row of the positive class, and that class as the column spells it."""
    found = column.sample
    if len(found) > MAX_CLASSES:
        column.refuse(np.strings.startswith(column.cells, "="), " for a label", "")
        raise ValueError(
            f"Column {quoted(column.name)} has more than {MAX_CLASSES} different values, so it "
            f"cannot hold labels. Choose the label column from {listed(column.table.columns)}."
        )
    texts, codes = column.coded
    missing = [class_key(text) not in found or bool(re.match(r"=\w", text)) for text in texts]
    remedy = "Fill them in, or move them to another file. If that is a class, rename it."
    column.refuse(np.array(missing)[codes], " for a label", remedy)
    usual = None not in map(label_meaning, found) and not {"-1", "0"} <= set(found)
    wanted = "1" if positive is None else class_key(positive)
    if usual and label_meaning(wanted) is not None:
        chosen = [key for key in found if label_meaning(key) == label_meaning(wanted)]
    elif positive is not None and (wanted in found or not (complete or usual or len(found) > 1)):
        chosen = [key for key in found if key == wanted]
        if len(found) > 2:
            rest = listed(text for key, text in found.items() if key != wanted)
            notes.append(f"Every other class counts as negative: {rest}.")
    else:
        rarest = np.bincount(codes).argmin()
        where = f"{column.table.unit} {column.table.lines[(codes == rarest).argmax()]}"
        error = WhichClass(
            f"Column {quoted(column.name)} holds {listed(found.values())}"
            + (f" ({quoted(texts[rarest])} is on {where})" if len(found) > 2 else "")
            + ("" if positive is None else f", and not {positive!r}")
            + ". Choose the positive class (positive=…), or another label column (label=…)."
        )
        error.classes = tuple(found.values())
        raise error
    hits = np.array([class_key(text) in chosen for text in texts], dtype=np.int64)
    return hits[codes], found[chosen[0]] if chosen else wanted
