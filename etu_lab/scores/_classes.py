"""Which class of a column is the positive one. In doubt, ask."""

import numpy as np

from etu_lab._shared.inputs import Ints, label_meaning
from etu_lab._shared.questions import Option, Question
from etu_lab._tables.spelling import class_key, listed, quoted
from etu_lab.scores._columns import MAX_CLASSES, Column


def find_positives(
    column: Column, positive: object, notes: list[str], complete: bool
) -> tuple[Ints, str]:
    """Return 1 for each row of the positive class, and that class as the column spells it.

    Unless the column must be `complete`, it may hold only the other class.
    """
    found = column.sample
    if len(found) > MAX_CLASSES:
        raise ValueError(
            f"Column {quoted(column.name)} has more than {MAX_CLASSES} different values, such as "
            f"{column.glimpse}, so it cannot hold labels. Choose the label column (label=…)."
        )
    texts, codes = column.coded
    missing = [class_key(text) not in found for text in texts]
    column.refuse(
        np.array(missing)[codes], " for a label", "Fill them in. If that is a class, rename it."
    )
    usual = None not in map(label_meaning, found) and not {"-1", "0"} <= set(found)
    wanted = "1" if positive is None else class_key(positive)
    may_lack_the_class = not complete and not usual and len(found) <= 1
    is_possible = wanted in found or may_lack_the_class
    if usual and label_meaning(wanted) is not None:
        chosen = [key for key in found if label_meaning(key) == label_meaning(wanted)]
    elif positive is not None and is_possible:
        chosen = [key for key in found if key == wanted]
        if len(found) > 2:
            rest = listed(text for key, text in found.items() if key != wanted)
            notes.append(f"Every other class counts as negative: {rest}.")
    else:
        raise _which_class(column, positive)
    hits = np.array([class_key(text) in chosen for text in texts], dtype=np.int64)
    return hits[codes], found[chosen[0]] if chosen else wanted


def _which_class(column: Column, positive: object) -> Question:
    texts, codes = column.coded
    options = []
    for key, text in column.sample.items():
        rows = np.array([class_key(cell) == key for cell in texts])[codes]
        where = f"{column.table.unit} {column.table.lines[rows.argmax()]}"
        options.append(Option("positive", text, f"{rows.sum():,} of the rows, from {where}"))
    lack = "" if positive is None else f" has no class {positive!r}, and"
    return Question(
        f"Column {quoted(column.name)}{lack} does not say which class is positive. Choose another "
        "label column (label=…), or name the class",
        options,
    )
