"""The batch of each row, from one column or several."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared.dates import ORDERS, TIME, as_date, day_of
from etu_lab.scores._columns import Column
from etu_lab.scores._spelling import is_missing, listed, quoted

TIMES = {"day": "each day", "hour": "each hour", "exact": "each different time"}
RUNS = 4  # so few times a day, each with many rows, are runs of the model or shifts


def usual_times(columns: tuple[Column, ...]) -> str:
    """Return how to group the times of a first file, if the user has not said."""
    for column in columns:
        texts = column.coded[0] if column.dates else []
        if 0 < len(texts) <= len(column.cells) / 2:
            most = np.unique_counts(list(map(day_of, texts))).counts.max()
            if 1 < most <= RUNS:
                return "exact"
    return "day"


def batch_keys(
    columns: tuple[Column, ...], times: str, dates: str | None, notes: list[str]
) -> NDArray[Any] | None:
    """Return each row's batch: a text, or a tuple of texts from several columns."""
    for name, value, allowed in ("times", times, TIMES), ("dates", dates or "dmy", ORDERS):
        if value not in allowed:
            raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(allowed)}.")
    parts = [_keys(column, times, dates, notes) for column in columns]
    if len(parts) > 1:
        return np.fromiter(zip(*parts, strict=True), object)
    return parts[0] if parts else None


def _keys(column: Column, times: str, dates: str | None, notes: list[str]) -> NDArray[Any]:
    """A key is its text as it stands, so that no date is guessed at."""
    texts, codes = column.coded
    keys, name = [text.strip() for text in texts], quoted(column.name)
    worded = not (column.dates or column.graded)  # then "NA" may be a region
    missing = np.array([not key or (not worded and is_missing(key)) for key in keys])
    column.refuse(missing[codes], " for a batch", "Fill them in, or move them to another file.")
    if not column.dates:
        if all(re.fullmatch(r"1\d{9}(\d{3})*(\.\d+)?|4\d{4}[.,]\d+", key) for key in keys[:20]):
            notes.append(
                f"Column {name} may hold times as numbers, and each different number is one batch. "
                "For a batch a day, save them as dates."
            )
        return np.array(keys, dtype=object)[codes]
    days = list(map(day_of, keys))
    spelled = {day: day for day in days}
    if dates:
        spelled = {day: _iso(day, dates) for day in spelled}
        bad = np.array([not spelled[day] for day in days])[codes]
        column.refuse(bad, f", which is no date with the {ORDERS[dates]}", "Correct it.")
    elif len(forms := {re.sub(r"\d+|[^\W\d]+", "0", day): day for day in sorted(spelled)}) > 1:
        notes.append(
            f"Column {name} spells dates in several ways, such as "
            f"{listed(sorted(forms.values()))}, so one day could count as two."
        )
    if len(spelled) < len(set(keys)) or any(re.search(r"[1-9]0?:|:0?[1-9]", key) for key in keys):
        notes.append(
            f"Column {name} holds times. {TIMES[times].capitalize()} is one batch. You can group "
            "them in another way (times=…)."
        )
    if dates or times == "hour" or (times == "day" and len(spelled) < len(set(keys))):
        keys = [spelled[day] + _clock(key, times) for day, key in zip(days, keys, strict=True)]
    return np.array(keys, dtype=object)[codes]


def _iso(day: str, order: str) -> str:
    try:
        return as_date(day, order).isoformat()
    except (ValueError, OverflowError):
        return ""


def _clock(text: str, times: str) -> str:
    """Return as much of the time of day as tells batches apart."""
    if times == "day" or not (found := TIME.search(text)):
        return ""
    if times == "hour":
        return f" {found['hour']:0>2}:00{found['rest']}"
    return f" {text[found.start('hour') : found.end()]}"
