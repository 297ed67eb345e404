"""Read the chosen columns as scores, 0/1 labels and batches, and say how that was done."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared.inputs import Floats, Ints, are_probabilities
from etu_lab._shared.questions import Question
from etu_lab._tables.spelling import class_key, quoted
from etu_lab._tables.table import Table
from etu_lab.scores import _checks, _roles
from etu_lab.scores._classes import find_positives
from etu_lab.scores._columns import MAX_CLASSES, Column
from etu_lab.scores._keys import batch_keys, could_batch
from etu_lab.scores._names import words
from etu_lab.scores._reading import Reading
from etu_lab.scores._roles import Choices, Roles
from etu_lab.scores._rows import check_rows


@dataclass(frozen=True, eq=False)
class Scores:
    """What `read` found in a file, and how it understood it."""

    scores: Floats
    labels: Ints | None
    score_column: str
    label_column: str | None
    positive: str | None
    notes: tuple[str, ...]
    groups: NDArray[Any] | None = None
    group_column: str | None = None
    predicted_column: str | None = None
    classes: tuple[str, ...] = ()  # as the label column spells them
    reading: dict[str, Any] = field(default_factory=dict)  # to read a later file in the same way
    _unused_batches: str | None = None  # a column that looks like dates or batches

    def __repr__(self) -> str:
        text = f"{len(self.scores):,} scores from column {self.score_column!r}"
        if self.labels is None:
            text += ", with no labels."
        else:
            text += f", labels from {self.label_column!r}: {self.labels.sum():,} positive"
            text += f" ({self.positive!r})."
        if self.group_column:
            text += f" Batches from {self.group_column!r}."
        return " ".join([text, *self.notes])


def interpret(
    table: Table, choices: Choices, reading: dict[str, Any] | None = None, is_new: bool = False
) -> Scores:
    """Take what the user has said. The rest goes by name, or comes from an earlier `reading`.

    A file that has a reading, or that `is_new`, is only to be decided, so it needs no labels.
    """
    columns = _columns_of(table)
    notes = list(table.notes)
    try:
        known = None if reading is None else Reading(**reading)
    except TypeError:
        raise ValueError("reading must be the `.reading` of a file or of a saved rule.") from None
    check_rows(table, columns, notes)
    roles, labels, positive = (
        _as_before(columns, choices, known, notes) if known else _afresh(columns, choices, notes)
    )
    free = roles.others(columns)
    margins = choices.margins or bool(known and known.margins)
    values = _scores(roles.score, margins or bool(roles.predicted), notes)
    was_checked_before = known and _roles.matching([roles.score], known.score)
    if not was_checked_before:
        wanted = positive or (known and known.positive) or choices.positive
        _check_score(roles, values, free, choices, class_key(1 if wanted is None else wanted))
    if roles.predicted:
        flags, spelling = _positives(roles.predicted, choices, known, notes)
        values = np.where(flags, values, (1 - values).round(15))
        positive = positive or spelling
        notes.append(
            f"Column {quoted(roles.score.name)} was read as the confidence in "
            f"{quoted(roles.predicted.name)}, the predicted class. Where that is not "
            f"{quoted(spelling)}, the score is 1 minus the confidence."
        )

    times = choices.times or (known and known.times)
    dates = choices.dates or (known and known.dates)
    groups = batch_keys(roles.by, times or None, dates or None, notes)
    batches = [] if roles.by or choices.by is False else list(filter(could_batch, free))
    if batches:
        notes.append(
            f"Column {quoted(batches[0].name)} looks like a date or a batch, and was not used. "
            "If you are judged batch by batch, choose it as the batch column (by=…)."
        )
    if not (known or is_new):
        if choices.label is None:
            _check_labels(roles, values, labels, free)
        if labels is not None and not choices.repeats:
            _checks.has_each_case_once(free, labels, groups, batches)

    label = roles.label if labels is not None else None
    classes = [text for c in (label, roles.predicted) if c for text in c.sample.values()]
    how = Reading(
        score=roles.score.name,
        label=label.name if label else None,
        predicted=roles.predicted.name if roles.predicted else None,
        by=[column.name for column in roles.by],
        positive=positive,
        classes=list(dict.fromkeys(classes)),
        margins=margins or not are_probabilities(values),
        times=times or "day",
        dates=dates or None,
        width=len(columns) if table.header is None else None,
    )
    return Scores(
        scores=values,
        labels=labels,
        score_column=how.score,
        label_column=how.label,
        positive=positive,
        notes=tuple(notes),
        groups=groups,
        group_column=" × ".join(how.by) or None,
        predicted_column=how.predicted,
        classes=tuple(label.sample.values()) if label else (),
        reading=asdict(how),
        _unused_batches=batches[0].name if batches else None,
    )


def ask_for_labels(table: Table, name: str, score_column: str) -> Question:
    """Return the question for a file in which no labels were found, though they are needed."""
    few = [column for column in _columns_of(table) if 1 < len(column.sample) <= MAX_CLASSES]
    possible = [column for column in few if column.name != score_column and not column.dates]
    return Question(
        f"No column of {name} is named as labels usually are. Start from a file that has the true "
        "labels, or say which column holds them",
        _roles.offer("label", possible),
    )


def _columns_of(table: Table) -> list[Column]:
    pairs = zip(table.columns.items(), table.headings, strict=True)
    return [
        Column(table, name=name, cells=cells, heading=heading) for (name, cells), heading in pairs
    ]


_Found = tuple[Roles, Ints | None, str | None]  # and the labels, and the positive class


def _afresh(columns: list[Column], choices: Choices, notes: list[str]) -> _Found:
    """Find the labels, then their positive class, and then the scores of that class."""
    roles = _roles.named(columns, choices)
    labels = None
    positive = None
    if choices.label is None:
        roles = replace(roles, label=_roles.find_label(roles.others(columns)))
    if roles.label:
        labels, positive = find_positives(roles.label, choices.positive, notes, complete=True)
    if not roles.score:
        wanted = class_key(positive or (1 if choices.positive is None else choices.positive))
        roles = replace(roles, score=_roles.find_score(roles.others(columns), wanted, roles.label))
    return roles, labels, positive


def _as_before(columns: list[Column], choices: Choices, known: Reading, notes: list[str]) -> _Found:
    """Find the first file's columns. A later file can be decided without its labels."""
    roles = known.roles(columns, choices, notes)
    if roles.label and _is_wanted(roles.label, choices):
        try:
            return roles, *_positives(roles.label, choices, known, notes)
        except ValueError as error:
            if choices.label is not None:
                raise
            notes.append(f"The labels were not used. {error}")
    return roles, None, None


def _is_wanted(label: Column, choices: Choices) -> bool:
    """An empty column of labels is passed over, unless the user has named it."""
    return choices.label is not None or any(label.cells)


def _positives(
    column: Column, choices: Choices, known: Reading | None, notes: list[str]
) -> tuple[Ints, str]:
    if known and known.positive and choices.positive is None:
        return known.positives(column), known.positive
    return find_positives(column, choices.positive, notes, complete=False)


def _check_score(
    roles: Roles, values: Floats, free: list[Column], choices: Choices, positive: str
) -> None:
    score = roles.score
    if choices.score is None:
        _checks.is_the_only_score(roles, free, positive)
    if roles.predicted:
        if len(roles.predicted.sample) > 2:
            raise ValueError(
                f"Column {quoted(roles.predicted.name)} has more than two classes, so the "
                "confidence in it does not give the chance of the positive one. Save that instead."
            )
        remedy = "That must be a probability. Choose another score column (score=…), or save one."
        score.refuse(score.outside, " for the confidence in a predicted class", remedy)
    elif choices.predicted is None:
        if not _roles.class_columns([score, *free], positive, ()).get(score):
            suspects = [roles.label, *free] if roles.label and choices.label is None else free
            _checks.is_no_confidence(roles, values, suspects)
        _checks.agrees_with_predictions(score, free, positive)


def _check_labels(roles: Roles, values: Floats, labels: Ints | None, free: list[Column]) -> None:
    if labels is not None:
        _checks.is_no_prediction(roles, values, labels, free)
    elif candidates := _checks.two_valued(free):
        raise _checks.ask_label("No column is named as labels usually are", candidates)


def _scores(column: Column, margins: bool, notes: list[str]) -> Floats:
    values = column.numbers
    outside = column.outside
    bad = np.isnan(values)
    remedy = "Choose another column (score=…)." if bad.all() else "Correct those rows."
    column.refuse(bad, ", which is not a finite number", remedy)
    one_code = len(values) > 2 and outside.mean() < 0.5 and len(np.unique(values[outside])) == 1
    few = outside.mean() <= 0.05 or one_code  # such as -1 for a missing score
    named_so = {"margin", "margins", "logit", "logits", "function"} & set(words(column.heading))
    if few and not margins and not named_so:
        column.refuse(
            outside,
            ", unlike the probabilities in the rest",
            "Correct that, or take the scores as they stand, as raw margins (margins=True).",
        )
    if column.in_percent:
        notes.append(
            f"Column {quoted(column.name)} is in per cent, so {quoted(column.cells[0])} was read "
            f"as {values[0]:g}."
        )
    return values
