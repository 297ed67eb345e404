"""Compare the rules on a labelled file."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from etu_lab import metrics, rules, scores
from etu_lab._job.files import File
from etu_lab._job.numbers import parse_count, refuse_cap_without_batches


@dataclass(frozen=True)
class Judging:
    """How the user is judged, with numbers as they were typed."""

    metric: str = "f1"
    zero: int = 0
    size: str | None = None  # if the labelled file has no batch column. None: its length
    cap: str | None = None
    forward: bool = False
    size_was_chosen: bool = True  # by the user, and is no mere default


def compare(
    file: File, judging: Judging, progress: Callable[[float], object] | None = None
) -> rules.Report:
    """Compare the rules on a labelled file. The report keeps how that was read."""
    data = file.data
    if data.labels is None:
        raise scores.ask_for_labels(file.table, file.name, data.score_column)
    groups = data.groups
    if judging.forward and groups is not None and len(data.reading["by"]) > 1:
        groups = scores.timed(groups, data.reading["by"])
    cap = parse_count(judging.cap, "The cap")
    has_a_size = judging.size and judging.size_was_chosen
    if cap and not has_a_size:
        refuse_cap_without_batches(file)
    name = metrics.fbeta(0.5) if judging.metric.lower() == "f0.5" else judging.metric
    report = rules.compare(
        data.labels,
        data.scores,
        metrics.get(name, judging.zero),
        by=groups,
        forward=judging.forward,
        batch_size=None if data.group_column else parse_count(judging.size, "The batch size"),
        max_positives=cap,
        progress=progress,
    )
    return replace(report, reading=data.reading)
