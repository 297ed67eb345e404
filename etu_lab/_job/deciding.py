"""Decide the cases of a file, and save the decisions or the rule."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from etu_lab import rules
from etu_lab._job.files import File, made
from etu_lab._job.numbers import parse_count, refuse_cap_without_batches
from etu_lab._shared import saving
from etu_lab._shared.batches import as_batches
from etu_lab._tables.spelling import listed, quoted
from etu_lab._tables.writing import SHEET_ROWS, with_decisions
from etu_lab.scores import Choices


@dataclass(frozen=True)
class Deciding:
    """How to decide one file, where that differs from the comparison."""

    rule: str | None = None
    cap: str | None = None
    size: str | None = None  # decide so many rows at a time
    whole: bool = False  # decide the file as one batch
    size_was_chosen: bool = True  # the one that the rules were compared on, if any


@dataclass(frozen=True)
class Outcome:
    """The decisions about a file, and their mean score on a batch."""

    file: File
    flags: rules.Flags
    batches: str  # in words
    expected: float
    earned: float | None  # if the file has labels
    summary: str  # both, in words
    cautions: tuple[str, ...]


def decide(decider: rules.Decider, file: File, deciding: Deciding) -> Outcome:
    """Decide a file's cases."""
    cap = parse_count(deciding.cap, "The cap")
    by, batches = _batches(decider, file, deciding)
    with warnings.catch_warnings(action="ignore"):  # they are in the cautions
        flags = decider.decide(file.data.scores, by, rule=deciding.rule, max_positives=cap)
    metric = decider._task.metric
    expected = float(flags.expected.mean())
    earned = None
    summary = f"The probabilities expect a mean {metric.name} of {expected:z.3f}."
    if file.data.labels is not None:
        earned = float(metric.score_batches(file.data.labels, flags.labels, by=by).mean())
        summary = (
            f"By the labels in {file.name}, the decisions earned a mean {metric.name} of "
            f"{earned:z.3f}, where the probabilities expected {expected:z.3f}."
        )
    if flags.rule in decider._earned and cap in (None, decider._task.cap):
        before = " On the labelled batches the rule earned {:z.3f} ({:z.3f} to {:z.3f})."
        summary += before.format(*decider._earned[flags.rule])
    cautions = flags.cautions
    if len(file.table) > SHEET_ROWS:
        cautions += (f"Excel shows only the first {SHEET_ROWS:,} cases. A CSV holds them all.",)
    return Outcome(
        file=file,
        flags=flags,
        batches=batches,
        expected=expected,
        earned=earned,
        summary=summary,
        cautions=cautions,
    )


def save(outcome: Outcome, source: str, path: Path) -> str:
    """Save the file with its decisions, overwriting none, and return a receipt."""
    file = outcome.file
    flags = outcome.flags
    suffix = path.suffix.lower()
    saving.save(path, with_decisions(file.table, flags.probabilities, flags.labels, suffix))
    column = f"column {quoted(file.data.score_column)}"
    if file.data.predicted_column:
        column = f"the chance of the positive class, worked out from {column}"
    return (
        f"Saved {path.name} in {path.resolve().parent}. {file.name} was decided {outcome.batches}, "
        f"by the rule “{flags.rule}” from {source}: flagged {flags.labels.sum():,} of "
        f"{len(flags.labels):,}. {flags.how} The scores are {column}."
    )


def save_rule(decider: rules.Decider, path: Path, deciding: Deciding, choices: Choices) -> None:
    """Save a rule with all that was chosen about a new file, so that it decides one as it did."""
    chosen = {"whole": deciding.whole, "choices": made(choices)}
    replace(decider, _new_files=chosen).save(path, rule=deciding.rule)


def _batches(decider: rules.Decider, file: File, deciding: Deciding) -> tuple[Any, str]:
    """Return the batch of each row of the file to decide, and the same in words."""
    data = file.data
    rows = len(file.table)
    labelled = decider._labelled
    batch = np.zeros(rows, np.int64)
    text = "as one batch"
    if deciding.whole:
        return batch, text
    size = parse_count(deciding.size, "The batch size")
    size_was_chosen = size or (labelled.batch_size and deciding.size_was_chosen)
    cap = deciding.cap or decider._task.cap
    if cap and not size_was_chosen:
        refuse_cap_without_batches(file)
    has_batches = labelled.grouped or data.group_column
    if size or not has_batches:
        size = size or labelled.batch_size or rows
        if size < rows:
            return np.arange(rows) // size, f"{size:,} at a time from the top"
        return batch, text
    if data.group_column:
        keys, batch = as_batches(data.groups)
        count = "1 batch" if len(keys) == 1 else f"{len(keys):,} batches"
        text = f"in {count} by {quoted(data.group_column)}"
    wanted = decider.reading["by"] if decider.reading else []
    found = data.reading["by"]
    if labelled.grouped and len(found) < max(len(wanted), 1):
        absent = [name for name in wanted if name.casefold() not in map(str.casefold, found)]
        lack = f"no column {listed(absent)}" if absent else "no batch column"
        lack = "fewer batch columns than the labelled file" if file.choices.by else lack
        if np.bincount(batch).max() > 2 * labelled.sizes[1]:
            raise ValueError(
                f"{file.name} has {lack}, and is too long to pass for one batch. If that column "
                "has another name, choose it and any other batch column (by=…). Otherwise add "
                "it, or decide each batch from a file of its own."
            )
        text += f", since it has {lack}"
    return batch, text
