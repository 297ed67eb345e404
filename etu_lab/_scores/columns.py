"""Say which column holds the scores, which the labels, and which class is positive; or ask."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from .._inputs import Floats, Ints, label_meaning
from .cells import Texts, class_key, is_missing, is_number, numbers, quoted, role, words
from .table import Table

MAX_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Scores:
    """What `read` found in a file, and how it understood it."""

    scores: Floats
    labels: Ints | None
    score_column: str
    label_column: str | None
    positive: str | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        text = f"{len(self.scores):,} scores from column {self.score_column!r}"
        if self.labels is None:
            return " ".join([f"{text}, with no labels.", *self.notes])
        text += f", labels from {self.label_column!r}: {self.labels.sum():,} positive"
        return " ".join([f"{text} ({self.positive!r}).", *self.notes])


def interpret(
    table: Table, score: str | int | None, label: str | int | None, positive: object
) -> Scores:
    """Take the columns and the class that were asked for, and work out the rest."""
    if label is not None and label is not False:
        label = find(table, label, "label")
    score = pick_score(table, label) if score is None else find(table, score, "score")
    if label is None:
        label = pick_label(table, score)
    if score == label:
        raise ValueError(f"score and label are both {quoted(score)}. Choose two different columns.")
    values = numbers(table.columns[score], table.lines, score)
    if not isinstance(label, str):
        if positive is not None:
            raise ValueError(
                f"positive is {positive!r}, but no column holds labels. "
                f"Choose the label column from {_listed(table.columns)}."
            )
        return Scores(values, None, score, None, None, table.notes)
    labels, taken, notes = _labels(table, label, positive)
    return Scores(values, labels, score, label, taken, table.notes + notes)


def find(table: Table, wanted: str | int, what: str) -> str:
    """Return the column with this name, in any letter case, or at this position from 0."""
    names = list(table.columns)
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        matches = names[int(wanted) :][:1] if -len(names) <= int(wanted) else []
    else:
        matches = [name for name in names if name == wanted]
        matches = matches or [name for name in names if class_key(name) == class_key(wanted)]
    if len(matches) != 1:
        raise ValueError(f"{what} is {wanted!r}, but the columns are {_listed(names)}. Choose one.")
    return matches[0]


def pick_score(table: Table, label: object = None) -> str:
    """Return the one column that could hold the scores."""
    samples = {name: _sample(column) for name, column in table.columns.items() if name != label}
    numeric = [name for name, cells in samples.items() if _share(map(is_number, cells)) >= 0.5]
    graded = [name for name in numeric if len(_keys(samples[name]) - {"0", "1", "-1"}) > 0]
    named = [name for name in graded if role(name) == "score"]
    others = [name for name in graded if role(name) is None and not _counts_rows(samples[name])]
    others = [name for name in others if not _is_index(table, name)]
    if named:
        # "credit score" may be a feature, and so may a "score" of 7. Neither outranks fractions.
        plain = all(role(word) or word.isdigit() for word in words(named[0]))
        sure = plain and not all(key.isdecimal() for key in _keys(samples[named[0]]))
        candidates = named + [name for name in others if not sure and _fractions(samples[name])]
    else:
        measured = [name for name in others if not _like_ids(samples[name])]
        by_name = [name for name in samples if role(name) == "score"]
        candidates = by_name + (measured if measured or by_name else others)
    if len(candidates) > 1:
        raise _ask("score", candidates)
    if not candidates:
        raise ValueError(
            f"No column looks like scores. Choose the score column from {_listed(table.columns)}."
        )
    return candidates[0]


def pick_label(table: Table, score: str) -> str | None:
    """Return the one column that could hold the labels, or None if none could."""
    samples = {name: _sample(column) for name, column in table.columns.items() if name != score}
    samples = {name: cells for name, cells in samples.items() if cells}
    named = [name for name in samples if role(name) == "label"]
    binary = [name for name in samples if role(name) != "score" and _binary(samples[name], table)]
    plain = [name for name in binary if role(name) is None and not _is_index(table, name)]
    # "target region" may be a feature, so a name like it does not outrank another 0/1 column.
    sure = all(role(word) or word == "ground" for name in named for word in words(name))
    candidates = named if named and sure else named + plain
    if len(candidates) > 1:
        raise _ask("label", candidates)
    if not candidates and binary and len(table) > 2:
        raise ValueError(
            f"Column {quoted(binary[0])} has two values, like labels, but is named like an id. "
            "Choose it as the label column (label=…), or say that there is none (label=False)."
        )
    return candidates[0] if candidates else None


def classes(column: Texts) -> dict[str, str]:
    """Return the first spelling of each class in a column, under its `class_key`."""
    found: dict[str, str] = {}
    for text in dict.fromkeys(column):
        if not is_missing(text):
            found.setdefault(class_key(text), text.strip())
        if len(found) > MAX_CLASSES:
            break
    return found


def _labels(table: Table, name: str, positive: object) -> tuple[Ints, str, tuple[str, ...]]:
    column = table.columns[name]
    found = classes(column)
    if len(found) > MAX_CLASSES:
        raise ValueError(
            f"Column {quoted(name)} has more than {MAX_CLASSES} different values, so it cannot "
            f"hold labels. Choose the label column from {_listed(table.columns)}."
        )
    counts = Counter(column)

    def line_of(text: str) -> str:
        return f"line {table.lines[next(i for i, cell in enumerate(column) if cell == text)]}"

    if missing := [text for text in counts if is_missing(text)]:
        raise ValueError(
            f"In column {quoted(name)}, {line_of(missing[0])} has {quoted(missing[0])} for a label "
            f"({sum(counts[text] for text in missing):,} of {len(column):,} rows have none). "
            "Fill them in, or move those rows to a file of their own."
        )
    meanings = {key: label_meaning(key) for key in found}
    usual = None not in meanings.values() and not {"-1", "0"} <= set(found)
    wanted = "1" if positive is None else class_key(positive)
    notes: tuple[str, ...] = ()
    if usual and label_meaning(wanted) is not None:
        chosen = [key for key in found if meanings[key] == label_meaning(wanted)]
    elif positive is not None and wanted in found:
        chosen = [wanted]
        if len(found) > 2:
            rest = _listed(text for key, text in found.items() if key != wanted)
            notes = (f"Every other class counts as negative: {rest}.",)
    else:
        rarest = min(counts, key=counts.__getitem__)
        odd = f" ({quoted(rarest)} is on {line_of(rarest)})" if len(found) > 2 else ""
        asked = "" if positive is None else f", and not {positive!r}"
        raise ValueError(
            f"Column {quoted(name)} holds {_listed(found.values())}{odd}{asked}. Choose the "
            "positive class (positive=…), or another label column (label=…, or False for none)."
        )
    hits = {text: class_key(text) in chosen for text in counts}
    labels = np.fromiter(map(hits.__getitem__, column), np.int64, len(column))
    return labels, found[chosen[0]] if chosen else wanted, notes


def _sample(column: Texts) -> list[str]:
    """Return the distinct values that are not missing, or the first thousand of them."""
    seen: dict[str, None] = {}
    for start in range(0, len(column), 1000):
        seen.update(dict.fromkeys(column[start : start + 1000].tolist()))
        if len(seen) >= 1000:
            break
    return [text for text in seen if not is_missing(text)]


def _keys(cells: list[str]) -> set[str]:
    return set(map(class_key, cells))


def _share(flags: Iterable[bool]) -> float:
    votes = list(flags)
    return sum(votes) / max(len(votes), 1)


def _binary(cells: list[str], table: Table) -> bool:
    """Two classes, or the usual spellings of both with at most a slip or two."""
    keys = _keys(cells)
    odd = [key for key in keys if label_meaning(key) is None]
    both = {0, 1} <= set(map(label_meaning, keys))
    return len(keys) == 2 < len(table) or (both and len(odd) <= 2 and not any(map(is_number, odd)))


def _is_index(table: Table, name: str) -> bool:
    """A first column that has no heading when the others do, as pandas and R write it."""
    return table.header is not None and not table.header[0].strip() and name == "column 1"


def _like_ids(cells: list[str]) -> bool:
    """Whole numbers that are padded with zeros, or too long to be scores."""
    digits = [cell.strip() for cell in cells]
    padded = any(len(cell) > 4 or (len(cell) > 1 and cell[0] == "0") for cell in digits)
    return padded and all(map(str.isdecimal, digits))


def _counts_rows(cells: list[str]) -> bool:
    """Consecutive whole numbers, in order: an index, or classes such as 1 and 2."""
    if not all(cell.strip().isdecimal() and len(cell) < 19 for cell in cells):
        return False
    return len(cells) == 2 or bool((np.diff([int(cell) for cell in cells]) == 1).all())


def _fractions(cells: list[str]) -> bool:
    return all(
        key == "1" or key.startswith("0") or "e-" in key or "%" in key for key in _keys(cells)
    )


def _ask(what: str, names: list[str]) -> ValueError:
    return ValueError(
        f"More than one column could hold the {what}s: {_listed(names)}. "
        f"Choose the {what} column ({what}=…)."
    )


def _listed(names: Iterable[str]) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12} more" if len(shown) > 12 else "")
