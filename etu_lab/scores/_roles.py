"""Which column holds what: the one that the user names, or the one whose name says so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from etu_lab._shared.inputs import label_meaning
from etu_lab._shared.questions import Option, Question
from etu_lab._tables.spelling import class_key, quoted
from etu_lab.scores._columns import Column
from etu_lab.scores._names import LABELS, SCORES, class_in, hints, kind, words

_USUAL_CLASSES = {"1", "yes", "true", "positive", "pos", "0", "no", "false", "negative", "neg"}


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
    repeats: bool = False


@dataclass(frozen=True)
class Roles:
    """The columns to read."""

    score: Any  # a Column, or None until it is found
    label: Column | None
    predicted: Column | None
    by: tuple[Column, ...]

    def others(self, columns: list[Column]) -> list[Column]:
        """Return the columns that have no role."""
        taken = self.score, self.label, self.predicted, *self.by
        return [column for column in columns if column not in taken]


def offer(argument: str, columns: Iterable[Column]) -> list[Option]:
    """Return an option for each column, with a few of its values."""
    return [Option(argument, column.name, column.glimpse) for column in columns]


def named(columns: list[Column], choices: Choices) -> Roles:
    """Return the columns that the user has named."""
    keys = choices.by if isinstance(choices.by, list | tuple) else [choices.by]
    wanted: list[Any] = [
        ("score", choices.score),
        ("label", choices.label),
        ("predicted", choices.predicted),
    ]
    wanted += [("by", key) for key in keys]
    found = [_find(columns, name, what) for what, name in wanted]
    roles = [what for what, _ in wanted]
    twice = [role for role, c in zip(roles, found, strict=True) if c and found.count(c) > 1]
    if twice:
        raise ValueError(f"{' and '.join(twice)} are the same. Choose two different columns.")
    score, label, predicted, *by = found
    return Roles(score=score, label=label, predicted=predicted, by=tuple(filter(None, by)))


def matching(columns: list[Column], name: object) -> list[Column]:
    """Return the columns with this name, or failing that with this heading in any letter case."""
    exact = [c for c in columns if c.name == name]
    return exact or [c for c in columns if class_key(name) in map(class_key, (c.name, c.heading))]


def find_label(free: list[Column]) -> Column | None:
    """Return the column that is named as labels are."""
    chances = class_columns(free, "1", ())  # such as "True" beside "False"
    found = [c for c in free if kind(c.heading) in LABELS and c not in chances and c.sample]
    if len(found) > 1:
        raise Question("Several columns are named like labels. Choose one", offer("label", found))
    return found[0] if found else None


def find_score(free: list[Column], positive: str, label: Column | None) -> Column:
    """Return the column that is named as the positive class's scores are."""
    chances = class_columns(free, positive, label.sample if label else ())
    about = words(label.heading) if label else ()  # as in "churn probability", beside "churn"
    ranks = [[column for column, is_positive in chances.items() if is_positive]]
    for name in SCORES:
        ranks.append([c for c in free if c not in chances and kind(c.heading, about) == name])
    if chances and not ranks[0]:
        name = quoted(next(iter(chances)).name)
        fault = f"Column {name} is named as the chance of a class that is not the positive one"
    elif found := next(filter(None, ranks), []):
        if len(found) == 1:
            return found[0]
        raise Question("Several columns are named like scores. Choose one", offer("score", found))
    elif len(free) == 1 and free[0].table.cells.shape[1] == 1:  # the file's only column
        return free[0]
    else:
        fault = "No column is named as scores usually are"
    raise ask_score(fault, free)


def ask_score(fault: str, free: list[Column]) -> Question:
    """Ask for the scores. Columns of numbers are offered, or all if there are none."""
    options = offer("score", [column for column in free if column.graded] or free)
    return Question(f"{fault}. Say which holds the scores of the positive class", options)


def class_columns(
    columns: list[Column], positive: str, classes: Iterable[str]
) -> dict[Column, bool]:
    """Return the columns that are named as one class's chance, and whether it is the positive."""
    keys = {positive, *classes}
    usual = label_meaning(positive) is not None
    if usual or positive not in classes:
        keys |= _USUAL_CLASSES | ({"-1"} & {column.heading for column in columns})
    keys -= set("tfyn")  # "y" and "p_n" name no class
    split = {c: found for c in columns if (found := class_in(c.heading, keys))}
    chances = {}
    for column, (rest, key) in split.items():
        has_twin = any(rest == other and key != theirs for other, theirs in split.values())
        rest_could_be_a_score = not rest or hints(rest) & set(SCORES)
        is_one_of_a_pair = has_twin and rest_could_be_a_score
        if kind(rest) in SCORES or is_one_of_a_pair:
            same = usual and label_meaning(key) == label_meaning(positive)
            chances[column] = same or key == positive
    return chances


def _find(columns: list[Column], wanted: Any, what: str) -> Column | None:
    """Return the column with this name, in any letter case, or at this position from 0."""
    turned_off = wanted is False and what != "score"
    if wanted is None or turned_off:
        return None
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        matches = columns[int(wanted) :][:1] if -len(columns) <= int(wanted) else []
    else:
        matches = matching(columns, wanted)
    if len(matches) != 1:
        fault = "several columns have that name" if matches else "there is no such column"
        raise Question(
            f"{what} is {wanted!r}, but {fault}. Choose one", offer(what, matches or columns)
        )
    return matches[0]
