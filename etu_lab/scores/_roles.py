"""Which column holds the scores, the predicted classes and the labels. In doubt, ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from etu_lab._shared.inputs import Floats, label_meaning
from etu_lab.scores._columns import MAX_CLASSES, Column
from etu_lab.scores._spelling import class_key, is_number, listed, quoted, role, words

# Words that leave a name's meaning as it is: "model score" is a score, "credit score" may not be.
_NEUTRAL = set(words("model oof cv test val valid raw function ground value values binary"))
_CHANCE = {"prob", "probs", "proba", "probability", "probabilities"}
_PREDICTED = set(words("pred preds predict predicted prediction predictions scored ypred yhat hat"))
_DECIDED = _PREDICTED | set(words("decision output flag flagged threshold cut"))
_EITHER = {"label", "labels", "class"}  # libraries call their predictions that too
BATCH = set(words("day date week month batch time timestamp period session query datum woche"))
ENOUGH = 20  # rows, for a pattern to be more than chance


@dataclass(frozen=True)
class Choices:
    """What the user has said about a table: the arguments of `read`."""

    score: str | int | None = None
    label: str | int | None = None
    positive: object = None
    by: str | int | Sequence[str | int] | None = None
    predicted: str | int | None = None
    margins: bool = False
    times: str | None = None
    dates: str | None = None


@dataclass(frozen=True)
class Roles:
    """The columns to read."""

    score: Any  # a Column, or None until it is found
    label: Column | None
    predicted: Column | None
    by: tuple[Column, ...]

    @property
    def taken(self) -> list[Column]:
        return [column for column in (self.score, self.label, self.predicted, *self.by) if column]


def named(columns: list[Column], said: Choices) -> Roles:
    """Return the columns that the user has named."""
    keys = said.by if isinstance(said.by, list | tuple) else [said.by]
    wanted = [(what, getattr(said, what)) for what in ("score", "label", "predicted")]
    wanted += [("by", key) for key in keys]
    found = [_find(columns, name, what) for what, name in wanted]
    if twice := [w for (w, _), c in zip(wanted, found, strict=True) if c and found.count(c) > 1]:
        raise ValueError(f"{' and '.join(twice)} are the same. Choose two different columns.")
    return Roles(found[0], found[1], found[2], tuple(filter(None, found[3:])))


def matching(columns: list[Column], name: object) -> list[Column]:
    """Return the columns with this name, or failing that with it in any letter case."""
    exact = [c for c in columns if c.name == name]
    return exact or [c for c in columns if class_key(c.name) == class_key(name)]


def assign(columns: list[Column], said: Choices) -> Roles:
    """Take the columns that were named, and work out the rest."""
    given = named(columns, said)
    free = [column for column in columns if column not in given.taken and column.sample]
    score = given.score or find_score(free, said.positive, columns)
    free = [column for column in free if column is not score]
    predicted, label = given.predicted, given.label
    if said.predicted is None:
        predicted = find_predicted(free, score, label, said)
    if said.label is None:
        label = _label([column for column in free if column is not predicted], score)
    return Roles(score, label, predicted, given.by)


def names_class(name: str, key: str) -> bool:
    """Say whether a name such as "prob_1", "p(churn)", "p-1" or ">50K" ends in this class."""
    ending = ["-1"] if name.endswith("-1") and len(name) <= 3 else words(name)
    if label_meaning(key) is not None:
        return label_meaning("".join(ending[-1:])) == label_meaning(key) and "column " not in name
    parts = key.split("_")
    return class_key(name).endswith(key) or ending[-len(parts) :] == parts


def echoes(column: Column, score: Column) -> bool:
    """Say whether a cut of the scores gives this column, close cases too, as if it predicted."""
    if len(column.cells) < ENOUGH or len(column.sample) != 2 or len(score.sample) < 10:
        return False
    gap = _gap(score, column)
    return gap >= 0 and gap < 0.2 * float(np.nanmax(score.numbers) - np.nanmin(score.numbers))


def _gap(score: Column, column: Column) -> float:
    """Return how far apart the scores of two classes lie: below 0 if no cut parts them."""
    sides = list(_sides(score, column).values())
    return max(map(np.min, sides)) - min(map(np.max, sides)) if len(sides) == 2 else -np.inf


def _sides(score: Column, column: Column) -> dict[str, Floats]:
    """Return the scores of each class that has any."""
    texts, codes = column.coded
    keys, read = np.array([class_key(text) for text in texts]), np.isfinite(score.numbers)
    sides = {key: score.numbers[read & (keys == key)[codes]] for key in column.sample}
    return {key: side for key, side in sides.items() if len(side)}


def _find(columns: list[Column], wanted: Any, what: str) -> Column | None:
    """Return the column with this name, in any letter case, or at this position from 0."""
    if wanted is None or (wanted is False and what != "score"):
        return None
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        matches = columns[int(wanted) :][:1] if -len(columns) <= int(wanted) else []
    else:
        matches = matching(columns, wanted)
    if len(matches) != 1:
        raise ValueError(
            f"{what} is {wanted!r}, but the columns are {_names(columns)}. Choose one."
        )
    return matches[0]


def find_score(free: list[Column], positive: object, columns: list[Column]) -> Column:
    named = [c for c in free if c.role == "score" and c.graded]
    others = [c for c in free if c.role is None and c.graded and could_measure(c)]
    sure = [c for c in named if _is_plain(c) and not all(map(str.isdecimal, c.sample))]
    if sure or any(c.fractions and c.words & _CHANCE for c in named):
        found = [c for c in named if c.fractions or _is_plain(c)]
    elif any(c.fractions or _is_plain(c) for c in named):
        found = named + [c for c in others if c.fractions]
    else:
        found = named or [c for c in columns if c.role == "score" and (c in free or not c.sample)]
        # A file for a competition keeps its predictions under the name of the target.
        found = found + others or [c for c in free if c.role == "label" and c.fractions]
    if not found:  # so that its first cell can say what is wrong with it
        found = [c for c in free if next(iter(c.sample)).startswith("=")]
    if not found:
        raise ValueError(
            f"No column looks like scores. Choose the score column from {_names(columns)} "
            "(score=…)."
        )
    return found[0] if len(found) == 1 else _one_model(found, positive)


def _one_model(found: list[Column], positive: object) -> Column:
    """Choose among columns that are one model's output in several forms. Otherwise ask."""
    graded = [c for c in found if c.graded]
    if len(graded) > 30:
        raise _ask("score", found)
    try:
        chances = [c for c in graded if not c.outside.any()]
    except ValueError:
        raise _ask("score", found) from None
    wanted = "1" if positive is None else class_key(positive)
    ours = [c for c in chances if names_class(c.name, wanted)]
    for other in chances if len(ours) == 1 else []:  # the two columns of predict_proba
        rivals = [c for c in graded if c.role == "score" and c not in (ours[0], other)]
        paired = not (np.abs(ours[0].numbers + other.numbers - 1) > 0.011).any()
        if paired and not rivals and (positive is not None or not other.name.endswith("2")):
            return ours[0]
    if chances and len(found[0].cells) >= ENOUGH and all(c.role == "score" for c in found):
        first = chances[0].numbers  # beside its logit, say
        same = all(np.array_equal(first, c.numbers, equal_nan=True) for c in chances)
        rises = (np.diff(c.numbers[np.lexsort((c.numbers, first))]) for c in graded)
        if same and not any((rise < 0).any() for rise in rises):
            return chances[0]
    for column in found:  # as Spark saves them; reading it will say what to do
        if column.words & _CHANCE and column.cells[0].startswith("["):
            return column
    raise _ask("score", found)


def find_predicted(
    free: list[Column], score: Column, label: Column | None, said: Choices
) -> Column | None:
    """Return the column of predicted classes, if the score is the confidence in whichever won."""
    values = score.numbers[np.isfinite(score.numbers)]
    if not len(values) or score.outside.any() or names_class(score.name, "1"):
        return None
    rows, low = len(values), values.min()
    # The winner among k classes has a chance of at least 1/k.
    found = [c for c in free if low * max(2, len(c.sample)) >= 1 and len(c.sample) <= 5]
    found = [c for c in found if rows >= ENOUGH or len(c.sample) <= 2]
    found = [c for c in found if not (c.fractions or c.dates or _is_true(c))]
    truth = label or any(map(_is_true, free))
    named = [c for c in found if c.words & _PREDICTED or (truth and "label" in c.words)]
    if not score.graded or any(set(map(label_meaning, c.sample)) == {1} for c in named):
        return None  # if every case was predicted positive, the two readings agree
    if len(named) == 1 and len(named[0].sample) == 2 and _gap(score, named[0]) < 0:
        return named[0]
    doubts = [c for c in named if said.score is None or len(c.sample) != 2] or named[1:]
    if not truth and not named:
        doubts = [c for c in found if c.words & _EITHER and (rows > 4 or low > 0.9)]
        if rows >= ENOUGH and said.score is None:
            doubts = doubts or [c for c in found if c.role is None and c.binary]
        if doubts and sum(c.binary for c in found) == 1 and _could_be_true(doubts[0], score, said):
            return None
    if doubts:
        raise ValueError(
            f"Column {quoted(score.name)} is never below {low:.3g}, so it may be the confidence in "
            f"{quoted(doubts[0].name)}, a predicted class, and not the chance of the positive one. "
            "Say which: name the predicted classes (predicted=…), or take the scores as they stand "
            "(predicted=False)."
        )
    return None


def _could_be_true(column: Column, score: Column, said: Choices) -> bool:
    """True positives score higher than the rest, where predicted ones need not be surer."""
    classifier = {"POSITIVE", "NEGATIVE", "LABEL_0", "LABEL_1"}  # as Hugging Face spells them
    if not column.binary or "confidence" in score.words or classifier & {*column.sample.values()}:
        return False
    wanted = "1" if said.positive is None else class_key(said.positive)
    sides = _sides(score, column)
    same = [k for k in sides if k == wanted or label_meaning(k) == label_meaning(wanted) == 1]
    # With no positive class, that is the question to ask first.
    return not same or sides[same[0]].mean() >= np.nanmean(score.numbers)


def _label(free: list[Column], score: Column) -> Column | None:
    first, *classes = score.table.columns
    if first == "labels" and score.table.separator == " " and all(map(is_number, classes)):
        return None  # LIBSVM's name for its predictions
    named = [c for c in free if c.role == "label"]
    named = [c for c in named if len(c.sample) <= MAX_CLASSES] or named
    # "prob1_outcome" or "risk_result" is named after the score, but does not say that it predicts.
    after = [c for c in free if c.role == "score" and set(map(role, c.words)) != {"score"}]
    binary = [c for c in free if c.role != "score" and c.binary]
    others = [c for c in binary if c.role is None and not _is_index(c)]
    others += [c for c in after if c.binary and not (c.fractions or c.words & _DECIDED)]
    # "target region" may be a feature, so a name like it does not outrank another 0/1 column.
    found = [c for c in named if _is_plain(c)] or named + others
    if not any(map(_is_true, found)):
        found += [c for c in others if c not in found and _says_truth(c)]
    if len(found) == 1 and (_is_true(found[0]) or (found == named and not others)):
        return found[0]
    cuts = [c for c in found if not _is_true(c) and echoes(c, score)]
    if found and not (found := [c for c in found if c not in cuts]):
        raise ValueError(
            f"Column {quoted(cuts[0].name)} is exactly a cut of {quoted(score.name)}, so it may "
            "be the model's prediction and not the truth. Choose the label column (label=…), or "
            "say that there is none (label=False)."
        )
    if len(found) > 1:
        raise _ask("label", found)
    if not found and binary and len(score.cells) > 2:
        raise ValueError(
            f"Column {quoted(binary[0].name)} has two values, like labels, but is named like an "
            "id. Choose it as the label column (label=…), or say that there is none (label=False)."
        )
    return found[0] if found else None


def _is_plain(column: Column) -> bool:
    return all(role(word) or word.isdigit() or word in _NEUTRAL for word in column.words)


def _says_truth(column: Column) -> bool:
    return "label" in map(role, column.words - _EITHER)


def _is_true(column: Column) -> bool:
    """Named as only the truth is: "actual" or "true label", but not "label"."""
    return column.role == "label" and _says_truth(column) and _is_plain(column)


def _is_index(column: Column) -> bool:
    """A first column that has no heading when the others do, as pandas and R write it."""
    return column.table.header is not None and column.name == "column 1"


def could_measure(column: Column) -> bool:
    """Anything but an index, days, ids (padded or long), a count of the rows, or classes."""
    cells = list(column.sample.values())
    if _is_index(column) or column.dates:
        return False
    if not all(map(str.isdecimal, cells)):
        return True
    if column.words & BATCH or any(len(c) > 4 or (len(c) > 1 and c[0] == "0") for c in cells):
        return False
    return len(cells) > 2 and bool((np.diff([int(cell) for cell in cells]) != 1).any())


def _names(columns: list[Column]) -> str:
    return listed(column.name for column in columns)


def _ask(what: str, columns: list[Column]) -> ValueError:
    return ValueError(
        f"More than one column could hold the {what}s: {_names(columns)}. "
        f"Choose the {what} column ({what}=…)."
    )
