"""The two things that a job can start from: a file of scores, and a saved rule."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from etu_lab import rules, scores
from etu_lab._tables.spelling import quoted
from etu_lab._tables.table import Table
from etu_lab.scores import Choices, Scores


@dataclass(frozen=True)
class File:
    """A table under its name, what the user has said of it, and how a labelled file was read."""

    name: str
    table: Table
    choices: Choices = Choices()
    reading: dict[str, Any] | None = None
    is_new: bool = False

    @cached_property
    def data(self) -> Scores:
        """What it holds. A ValueError asks a question, or names a fault."""
        return scores.interpret(self.table, self.choices, self.reading, self.is_new)

    def summary(self) -> str:
        """Say what was taken from it."""
        data = self.data
        rows = len(self.table)
        count = "1 row" if rows == 1 else f"{rows:,} rows"
        text = f"{self.name}: {count}, scores from {quoted(data.score_column)}"
        if data.group_column:
            text += f", batches from {quoted(data.group_column)}"
        if data.labels is not None:
            text += (
                f", labels from {quoted(str(data.label_column))}, where "
                f"{quoted(str(data.positive))} is positive ({data.labels.sum():,} of them)"
            )
        return f"{text}."


@dataclass(frozen=True)
class Saved:
    """A saved rule, which can take the place of a labelled file."""

    name: str
    decider: rules.Decider

    def summary(self) -> str:
        """Say what it was fitted to, and for what."""
        task = self.decider._task
        rows = self.decider._labelled.rows
        text = (
            f"{self.name}: the rule “{self.decider.best}”, fitted to {rows:,} labelled rows for "
            f"{task.metric.name}, with 0/0 = {task.metric.zero_division:g}."
        )
        if not self.decider.reading:
            text += " It holds no reading of a file, so check which columns are taken."
        return text

    @property
    def metric(self) -> str:
        """The name of the metric that it was fitted for."""
        return self.decider._task.metric.name

    @property
    def whole(self) -> bool:
        """Whether the rule was saved to decide a file as one batch."""
        return self.decider._new_files.get("whole", False)

    def choices(self, choices: Choices) -> Choices:
        """Add to what the user has said of a new file what was said when the rule was saved."""
        return Choices(**self.decider._new_files.get("choices", {}) | made(choices))


def is_rule(name: str, start: bytes) -> bool:
    """Say whether a file is meant as a saved rule, even a damaged one."""
    return name.lower().endswith(".json") or b"ETU Lab rule" in start[:100]


def made(choices: Choices) -> dict[str, Any]:
    """Return the choices that the user has made, without those left to the reader."""
    return {
        name: value
        for name, value in asdict(choices).items()
        if value is not getattr(Choices, name)
    }
