"""Values never choose a column. They check the choice, and a failed check is a question."""

import numpy as np

from etu_lab._shared.batches import as_batches
from etu_lab._shared.inputs import Floats, Ints, label_meaning
from etu_lab._shared.questions import Option, Question
from etu_lab._tables.spelling import quoted
from etu_lab.scores._columns import Column
from etu_lab.scores._names import SCORES, hints, kind, words
from etu_lab.scores._roles import Roles, ask_score, class_columns, offer

ENOUGH = 20  # rows, for a pattern to be more than chance
_AS_THEY_STAND = Option("predicted", False, "a higher score means positive")


def is_the_only_score(roles: Roles, free: list[Column], positive: str) -> None:
    """Ask if the column holds decisions, or another with such a name ranks the cases otherwise."""
    score = roles.score
    ours = roles.score.head().numbers
    two_values = len(score.sample) <= 2 < len(score.cells)
    like_decisions = not score.graded or kind(score.heading) == "prediction"
    if two_values and like_decisions:
        fault = f"Column {quoted(score.name)} holds only {score.glimpse}, like decisions"
        raise ask_score(fault, [score, *free])
    chances = class_columns([score, *free], positive, roles.label.sample if roles.label else ())
    for other in free:
        numbered = kind(other.heading, "0123456789") in SCORES
        alike = numbered or other in chances or "probability" in hints(other.heading)
        if alike and other.graded and len(other.sample) > 2:
            theirs = other.head().numbers
            if other in chances:  # of another class, so the two cannot add up to more than 1
                differs = (ours + theirs > 1.011).any()
            else:
                differs = (np.diff(theirs[np.lexsort((theirs, ours))]) < 0).any()
            if differs:
                text = "Two columns are named like scores, and they disagree. Choose one"
                raise Question(text, offer("score", [score, other]))


def is_no_confidence(roles: Roles, values: Floats, suspects: list[Column]) -> None:
    """Ask if the score never falls below 0.5, as the confidence in a predicted class does not.

    If the model's threshold was 0.6, one class's floor is 0.6 and the other's is 0.4.
    """
    classes = max(len(roles.label.sample) if roles.label else 2, 2)
    whole = 1 if values.max() <= 1 else 100
    few = [column for column in suspects if 0 < len(column.sample) <= classes]
    in_range = values.min() >= 0 and values.max() <= whole
    has_classes = few or roles.label
    if not (in_range and has_classes):
        return
    if values.min() < whole / classes:
        sides = ((c, c.is_class(next(iter(c.sample)))) for c in few if len(c.sample) == 2)
        split = [(c, side) for c, side in sides if not side.all()]  # 0 and -1 are one class
        few = [c for c, side in split if values[side].min() + values[~side].min() >= whole]
        if not few or len(values) < ENOUGH:
            return
    remedy = "name the column of predicted classes" if whole == 1 else "save it as a fraction"
    raise Question(
        f"Column {quoted(roles.score.name)} is never below {values.min():.3g}, so it may be the "
        f"confidence in whichever class was predicted. If so, {remedy}. If not, take the scores as "
        "they stand",
        [*offer("predicted", few if whole == 1 else []), _AS_THEY_STAND],
    )


def agrees_with_predictions(score: Column, free: list[Column], positive: str) -> None:
    """Ask if a case that was predicted positive scores below one that was not."""
    for column in free:
        if "prediction" in hints(column.heading) and len(column.sample) == 2:
            flags = column.is_class(positive)
            if flags.any() and not _is_a_cut(score.numbers, flags):
                raise Question(
                    f"No threshold on column {quoted(score.name)} gives the predicted classes in "
                    f"{quoted(column.name)}, so it may not be the positive class's score. Save "
                    "that class's probability and choose it (score=…), or take this as it stands",
                    [_AS_THEY_STAND],
                )


def is_no_prediction(roles: Roles, values: Floats, labels: Ints, free: list[Column]) -> None:
    """Libraries call their predictions "label" or "class" too, so ask if in doubt."""
    label = roles.label
    flags = labels == 1
    assert label
    if kind(label.heading) != "label":
        return
    # A few true labels may fall on either side of a threshold by chance.
    telling = len(labels) >= ENOUGH or roles.predicted or label.heading == "labels"
    both = flags.any() and not flags.all()
    if telling and both and _is_a_cut(values, flags):
        fault = f"A threshold gives column {quoted(label.name)} exactly, so it may be a prediction"
        raise ask_label(fault, [label, *two_valued(free)])
    used_by_libraries = {"label", "labels", "class"} & set(words(label.heading))
    if not used_by_libraries:
        return
    if alike := [c for c in two_valued(free) if _meanings(c) == _meanings(label)]:
        fault = f"Column {quoted(label.name)} may be a prediction, and another has the same classes"
        raise ask_label(fault, [label, *alike])


def has_each_case_once(
    free: list[Column], labels: Ints, groups: object, batches: list[Column]
) -> None:
    """Ask if a row id repeats within a batch, as when a file holds several models' scores."""
    for column in free:
        of_a_row = kind(column.heading, ("case", "sample", "record", "number")) == "id"
        is_an_id = of_a_row or "id" in hints(column.heading) or column.heading == "column 1"
        if column.sample and is_an_id:
            keys = column.hashes
            if np.diff(np.sort(keys)).all():  # as is usual, no id is there twice
                continue
            keys += 0 if groups is None else as_batches(groups)[1]
            if not (of_a_row or _are_copies(keys, labels)):  # a customer may have many cases
                continue
            ordered = np.sort(keys[column.cells != ""])
            if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
                rows = np.flatnonzero(keys == twice[0])[:2]
                lines = " and ".join(map(str, column.table.lines[rows]))
                raise Question(
                    f"Column {quoted(column.name)} has {quoted(column.cells[rows[0]])} on "
                    f"{column.table.unit}s {lines}. A case that is there once for each model or "
                    "repeat would count as new evidence, so give each of those a file of its own. "
                    "If these are different cases, say so",
                    [*offer("by", batches), Option("repeats", True)],
                )


def ask_label(fault: str, columns: list[Column]) -> Question:
    """Ask which column holds the truth."""
    options = [*offer("label", columns), Option("label", False, "none does")]
    return Question(f"{fault}. Say which holds the true labels", options)


def two_valued(columns: list[Column]) -> list[Column]:
    """Return the columns that could hold labels, but for any that are named as predictions."""

    def could(column: Column) -> bool:
        has_usual = {0, 1} <= set(map(label_meaning, column.sample)) and not column.graded
        return len(column.cells) > 2 and (len(column.sample) == 2 or has_usual)

    return [c for c in columns if "prediction" not in hints(c.heading) and could(c)]


def _meanings(column: Column) -> set[object]:
    return {key if label_meaning(key) is None else label_meaning(key) for key in column.sample}


def _are_copies(keys: Ints, labels: Ints) -> bool:
    """Whether every id is there equally often, and always with the same label."""
    _, case, counts = np.unique(keys, return_inverse=True, return_counts=True)
    same_label = not (np.bincount(case, labels) % counts).any()
    return len(counts) >= ENOUGH and counts.min() == counts.max() and same_label


def _is_a_cut(values: Floats, flags: np.ndarray) -> bool:
    return bool(values[flags].min() >= values[~flags].max(initial=-np.inf))
