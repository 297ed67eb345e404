"""What `compare` and `decide` print: text, or JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from etu_lab import _job, rules
from etu_lab._cli import flags


@dataclass
class Done:
    """All that a command did."""

    origin: _job.File | _job.Saved
    decider: rules.Decider
    metric: str
    new: _job.File | None = None
    outcome: _job.Outcome | None = None
    saved: Path | None = None  # the decisions, or else the rule
    rule: str = ""  # that was saved, or that made the decisions
    receipt: str = ""

    @property
    def notes(self) -> list[str]:
        return [
            f"{file.name}: {flags.in_message(note, is_new=file is self.new)}"
            for file in (self.origin, self.new)
            if isinstance(file, _job.File)
            for note in file.data.notes
        ]

    @property
    def cautions(self) -> list[str]:
        return [*getattr(self.decider, "cautions", ()), *getattr(self.outcome, "cautions", ())]


def as_text(done: Done) -> str:
    """Return the files' summaries, the comparison, the receipt and any warnings."""
    lines = [file.summary() for file in (done.origin, done.new) if file]
    lines += [*done.notes, ""]
    if isinstance(done.decider, rules.Report):
        lines += [done.decider._printed(done.metric), "", done.decider.advice, done.decider.method]
    if done.saved:
        lines.append(done.receipt)
    if done.outcome:
        lines.append(done.outcome.summary)
    lines += [f"Warning: {caution}" for caution in done.cautions]
    for_any_console = {ord("≥"): ">=", ord("“"): '"', ord("”"): '"'}
    return "\n".join(lines).translate(for_any_console)


def as_json(done: Done) -> str:
    """Return the same as fields."""
    fields: dict[str, Any] = {"file": done.origin.name, "metric": done.metric}
    if isinstance(done.origin, _job.File) and isinstance(done.decider, rules.Report):
        fields |= _comparison(done.origin, done.decider)
    else:
        fields["best"] = done.decider.best
    if done.saved:
        fields |= {"saved": str(done.saved), "rule": done.rule, "receipt": done.receipt}
    if done.outcome:
        fields["decided"] = len(done.outcome.flags.labels)
        fields["flagged"] = int(done.outcome.flags.labels.sum())
        fields["expected"] = done.outcome.expected
        fields["earned"] = done.outcome.earned
    return json.dumps(fields | {"notes": done.notes, "cautions": done.cautions}, indent=2)


def _comparison(file: _job.File, report: rules.Report) -> dict[str, Any]:
    data = file.data
    table = report.summary.reset_index().to_dict("records")
    for row in table:
        number = report._setting(row["rule"])
        name = "threshold" if row["rule"] in rules.NAMES else "fraction"
        row[name] = None if number is None or math.isinf(number) else number  # JSON has no infinity
    batches = []
    if data.group_column:
        batches = report.batches.reset_index(names="batch").to_dict("records")
    return {
        "rows": len(data.scores),
        "score": data.score_column,
        "label": data.label_column,
        "positive": data.positive,
        "by": data.group_column,
        "table": table,
        "rivals": table[len(rules.NAMES) :],
        "batches": batches,
        "best": report.best,
        "advice": report.advice,
        "method": report.method,
    }
