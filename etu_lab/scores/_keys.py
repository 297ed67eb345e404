"""The batch of each row, from one column or several."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared.dates import DIGITS, ORDERS, as_date, day_and_time, seconds
from etu_lab.scores._columns import Column
from etu_lab.scores._spelling import is_missing, listed, quoted

TIMES = {"day": "each day", "hour": "each hour", "exact": "each different time"}
RUNS = 4  # so few times a day, each with many rows, are runs of the model or shifts


def usual_times(columns: tuple[Column, ...]) -> str:
    """Return how to group the times of a first file, if the user has not said."""
    for column in columns:
        texts = column.coded[0] if column.dates else []
        if 0 < len(texts) <= len(column.cells) / 2:
            most = np.unique_counts([day_and_time(text.strip())[0] for text in texts]).counts.max()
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
    if not (column.dates or (dates and all(map(DIGITS.fullmatch, keys)))):
        stamps = all(re.fullmatch(r"1\d{9}(\d{3})*(\.\d+)?|4\d{4}[.,]\d+", k) for k in keys[:20])
        if stamps or len(keys) > max(len(codes) / 2, 20):
            notes.append(
                f"Each of the {len(keys):,} different values in column {name} is one batch. If "
                "they are times, and you want a batch a day, write them as in 2024-01-31 09:00."
            )
        return np.array(keys, dtype=object)[codes]
    days, clocks = zip(*map(day_and_time, keys), strict=True)
    spelled = {day: str(as_date(day, dates) or "") if dates else day for day in set(days)}
    if dates:
        bad = np.array([not spelled[day] for day in days])[codes]
        column.refuse(bad, f", which is no date with the {ORDERS[dates]}", "Correct it.")
    elif len(forms := {re.sub(r"\d+|[^\W\d]+", "0", day): day for day in sorted(spelled)}) > 1:
        notes.append(
            f"Column {name} spells dates in several ways, such as "
            f"{listed(sorted(forms.values()))}, so one day could count as two."
        )
    if (several := len(spelled) < len(set(keys))) or any(map(seconds, clocks)):
        notes.append(
            f"Column {name} holds times. {TIMES[times].capitalize()} is one batch. You can group "
            "them in another way (times=…)."
        )
    if dates or (several and times != "exact"):
        kept = {"day": lambda _: "", "hour": lambda t: f"{seconds(t) // 3600:02.0f}:00"}.get(
            times, str
        )
        keys = [f"{spelled[day]} {kept(t)}".strip() for day, t in zip(days, clocks, strict=True)]
    return np.array(keys, dtype=object)[codes]
