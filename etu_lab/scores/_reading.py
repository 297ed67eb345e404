"""How a first file was read, frozen, so that a later file's rows mean the same."""

from dataclasses import dataclass

import numpy as np

from etu_lab._shared.inputs import Ints, label_meaning
from etu_lab._shared.questions import Question
from etu_lab._tables.spelling import class_key, listed, quoted
from etu_lab.scores import _roles
from etu_lab.scores._columns import Column
from etu_lab.scores._names import LABELS, kind
from etu_lab.scores._roles import Choices, Roles


@dataclass(frozen=True)
class Reading:
    """Columns are given by name. This is stored in a saved rule, so its fields are a format."""

    score: str
    label: str | None
    predicted: str | None  # if the score is the confidence in this column's class
    by: list[str]
    positive: str | None
    classes: list[str]
    margins: bool
    times: str
    dates: str | None
    width: int | None  # of a file with no header, whose columns are known by position

    def roles(self, columns: list[Column], choices: Choices, notes: list[str]) -> Roles:
        """Find its columns in a later file. Only what the user names takes their place."""
        given = _roles.named(columns, choices)
        known = self._known(columns)

        def same(name: str | None) -> Column | None:
            found = _roles.matching(known, name) if name else []
            if len(found) > 1:
                raise ValueError(
                    f"Several columns are named {quoted(str(name))}. Rename all but one."
                )
            return found[0] if found else None

        free = given.others(columns)
        score = given.score or same(self.score)
        if not score and known:
            fault = f"The file has no column {quoted(self.score)}, which held the labelled scores"
            raise _roles.ask_score(fault, free)
        score = score or _roles.find_score(free, class_key(self.positive or 1), None)
        free = [column for column in free if column is not score]
        predicted = given.predicted
        if choices.predicted is None and self.predicted:
            # Another column than before is no confidence if it is too low for the likelier class.
            if score is not same(self.score) and (score.numbers < 0.5).any():
                notes.append(f"Column {quoted(score.name)} was read as a chance, not a confidence.")
            elif not (predicted := same(self.predicted)):
                raise Question(
                    f"The labelled scores were the confidence in {quoted(self.predicted)}, the "
                    "predicted class, and this file has no such column. Say which holds that class",
                    _roles.offer("predicted", free),
                )
        by = given.by if choices.by is not None else tuple(filter(None, map(same, self.by)))
        label = given.label if choices.label is not None else same(self.label)
        unused = [c.name for c in free if kind(c.heading) in LABELS and c is not predicted]
        label_is_lost = self.label and not label and choices.label is None
        if unused and label_is_lost:
            notes.append(
                f"Column {quoted(unused[0])} was not used. To learn what the decisions earn, give "
                f"the true labels the heading {quoted(str(self.label))}."
            )
        label = None if label in (score, predicted) else label
        if score.table.header is None:  # then any unit in the first file's heading still holds
            score = Column(score.table, name=score.name, cells=score.cells, heading=self.score)
        return Roles(score=score, label=label, predicted=predicted, by=by)

    def positives(self, column: Column) -> Ints:
        """Return 1 for each row of the positive class. A class that is new is refused."""
        keys = set(map(class_key, self.classes))
        wanted = class_key(self.positive)
        # Beside 0, -1 is a third class, such as "not yet known".
        has_both = {"-1", "0"} <= keys | column.sample.keys()
        zero_is_known = "0" in keys | {wanted}
        has_a_third_class = has_both and zero_is_known
        usual = None not in map(label_meaning, keys | {wanted}) and not has_a_third_class

        def meaning(text: str) -> object:
            return label_meaning(class_key(text)) if usual else class_key(text)

        texts, codes = column.coded
        seen = set(map(meaning, keys | {wanted}))
        column.refuse(
            np.array([meaning(text) not in seen for text in texts])[codes],
            ", which is no class of the labelled file",
            f"Spell the classes as it does: {listed(self.classes)}.",
        )
        return np.array([meaning(text) == meaning(wanted) for text in texts], np.int64)[codes]

    def _known(self, columns: list[Column]) -> list[Column]:
        """Return the columns, if their names or positions mean what they did in the first file."""
        headed = columns[0].table.header is not None
        if headed or self.width is None:
            return columns if headed and self.width is None else []
        widths = [self.width]
        if self.label == f"column {self.width}":  # the last column, which a new file may lack
            widths.append(self.width - 1)
        alike = any(map(_could_be_scores, _roles.matching(columns, self.score)))
        return columns if alike and len(columns) in widths else []


def _could_be_scores(column: Column) -> bool:
    """Numbers, but not days, a count of the rows, or ids that are padded or long."""
    cells = list(column.sample.values())
    if not all(map(str.isdecimal, cells)):
        return column.graded and not column.dates
    like_ids = any(len(cell) > 4 or cell != str(int(cell)) for cell in cells)
    return not like_ids and bool((np.diff([int(cell) for cell in cells]) != 1).any())
