"""The batch of each row, from one column or several."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared import dates
from etu_lab._shared.inputs import is_missing
from etu_lab._shared.questions import Option, Question
from etu_lab._shared.time_order import Timed, are_dates
from etu_lab._tables.spelling import GAPS, class_key, listed, quoted
from etu_lab.scores._columns import Column
from etu_lab.scores._names import hints, words

TIMES = {"day": "each day", "hour": "each hour", "exact": "each different time"}
_UNITS = "year", "quarter", "month", "week", "day", "date", "time", "period", "batch"
RUNS = 24  # so few times a day, each shared by some rows, may be runs of the model or shifts


def batch_keys(
    columns: tuple[Column, ...], times: str | None, order: str | None, notes: list[str]
) -> NDArray[Any] | None:
    """Return each row's batch: a text, or a tuple of texts from several columns."""
    for name, value, allowed in ("times", times, TIMES), ("dates", order, dates.ORDERS):
        if value is not None and value not in allowed:
            raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(allowed)}.")
    parts = [_keys(column, times, order, notes) for column in columns]
    if len(parts) > 1:
        return np.fromiter(zip(*parts, strict=True), object)
    return parts[0] if parts else None


def timed(groups: NDArray[Any], names: list[str]) -> NDArray[Any]:
    """Mark the parts of each key that give its time: one date, or those named as units of time."""
    keys = {key: Timed(key) for key in groups.tolist()}
    dated = [i for i, part in enumerate(zip(*keys, strict=True)) if are_dates(part)]
    named = [i for unit in _UNITS for i, name in enumerate(names) if unit in words(name)]
    is_clear = len(dated) == 1 if dated else bool(named)
    if not is_clear:
        raise ValueError(
            f"It is not clear which of {listed(names)} gives the batches' order in time. Make just "
            "one of them a date, or name it day, week or month."
        )
    for key in keys.values():
        key.time_parts = dated or named
    return np.fromiter(map(keys.get, groups.tolist()), object)


def could_batch(column: Column) -> bool:
    """Dates, or a name like "day" or "batch id", with a few rows to each of several values."""
    if not (column.dates or "batch" in hints(column.heading)):
        return False
    top = column.cells[:5000].tolist()
    repeats = len({dates.day_and_time(text)[0] for text in top}) < len(top) * 0.9
    return repeats and len(column.sample) > 1


def _keys(column: Column, times: str | None, order: str | None, notes: list[str]) -> NDArray[Any]:
    texts, codes = column.coded
    keys = [text.strip() for text in texts]
    worded = not (column.dates or column.graded)  # then "NA" may be a region
    missing = np.array(
        [not key or (not worded and is_missing(class_key(key), GAPS)) for key in keys]
    )
    column.refuse(missing[codes], " for a batch", "Fill them in.")
    holds_dates = column.dates or (order and all(dates.as_date(key, order) for key in keys))
    if not holds_dates:
        if times is None and re.fullmatch(r"1\d{9}(\d{3})*(\.\d+)?|4\d{4}[.,]\d+", keys[0]):
            raise Question(
                f"Column {quoted(column.name)} may hold times, counted as Unix or Excel does. If "
                "a day is a batch, write them as in 2024-01-31 09:00. Otherwise say so",
                [Option("times", "exact", "each different value is a batch")],
            )
        spelled = _as_first_spelled(keys)
        return np.array([spelled[key] for key in keys], dtype=object)[codes]
    days, clocks = zip(*map(dates.day_and_time, keys), strict=True)
    spelled = _stated(column, days, order) if order else _unstated(column, days)
    days = tuple(spelled[day] for day in days)
    if times is None:
        _ask_about_runs(column, days, clocks)
    if any(map(dates.seconds, clocks)):
        each = TIMES[times or "day"].capitalize()
        notes.append(f"Column {quoted(column.name)} holds times. {each} is one batch.")
    if times == "hour":
        clocks = tuple(f"{dates.seconds(clock) // 3600:02.0f}:00" for clock in clocks)
    elif times == "exact":
        first = {dates.seconds(clock): clock for clock in reversed(clocks)}  # 9:00 is 09:00
        clocks = tuple(first[dates.seconds(clock)] for clock in clocks)
    else:
        return np.array(days, dtype=object)[codes]
    keys = [f"{day} {clock}".strip() for day, clock in zip(days, clocks, strict=True)]
    return np.array(keys, dtype=object)[codes]


def _stated(column: Column, days: tuple[str, ...], order: str) -> dict[str, str]:
    """Spell each day as in 2024-01-31. The order holds wherever a day leaves room for it."""
    found = {day: dates.as_date(day, order) for day in set(days)}
    for day in found:
        has_year = re.search(r"^\d{4}\D|[A-Za-z].*\d{4}", day)  # 2024-01-31 or Jan 31, 2024
        if has_year and not found[day]:
            found[day] = dates.as_date(day, "ymd") or dates.as_date(day, "dmy")
            found[day] = found[day] or dates.as_date(day, "mdy")
    bad = np.array([found[day] is None for day in days])[column.coded[1]]
    column.refuse(bad, f", which is no date with the {dates.ORDERS[order]}", "Correct it.")
    return {day: str(read) for day, read in found.items()}


def _unstated(column: Column, days: tuple[str, ...]) -> dict[str, str]:
    """Spell each day as its date is first spelled, if every order that fits agrees on that."""
    distinct = dict.fromkeys(days)
    spellings = {}
    for order, found in dates.readings(distinct).items():
        first = {read: day for day, read in reversed(found.items())}
        spellings[order] = {day: first[read] for day, read in found.items()}
    name = quoted(column.name)
    if spellings:
        one, *others = spellings.values()
        if differ := [day for other in others for day in one if one[day] != other[day]]:
            fault = f"The dates in column {name} give different batches in different orders."
            raise dates.which_order(fault, differ[0], spellings)
        return one
    # Months, weeks, and days in another language have no order to find. They stay text.
    each = {day: dates.readings([day]) for day in distinct}
    foreign = [d for d in each if not each[d] and dates.looks_like_a_date(d) and d != d.upper()]
    if foreign or not any(each.values()):
        return _as_first_spelled(days, all_dates=True)
    bad = np.array([not each[day] for day in days])[column.coded[1]]
    column.refuse(bad, ", which is no date", "Correct it.")
    examples = {tuple(orders): day for day, orders in each.items()}.values()
    raise Question(
        f"No one format fits all the dates in column {name}, such as {listed(examples)}. Write "
        "them all in one way, or say the order of those that could be read in two",
        [Option("dates", order, meaning) for order, meaning in dates.ORDERS.items()],
    )


def _as_first_spelled(keys: Sequence[str], all_dates: bool = False) -> dict[str, str]:
    """Join the spellings of a month, or of a day with no year, such as 01-Mar and 1 March."""
    first: dict[object, str] = {}
    found = {}
    for key in dict.fromkeys(keys):
        parts = dates.parts(key) if len(keys) < 10_000 or all_dates else []
        named = len(parts) > 1 and any(map(dates.month_number, parts))
        meaning: object = key
        like_a_date = all_dates or named or re.fullmatch(r"\d\d?/\d{1,4}", key)
        if parts and like_a_date:
            meaning = tuple(
                int(p) if p.isdecimal() else (dates.month_number(p) or p,) for p in parts
            )
        found[key] = first.setdefault(meaning, key)
    return found


def _ask_about_runs(column: Column, days: tuple[str, ...], clocks: tuple[str, ...]) -> None:
    if len(days) <= len(column.cells) / 2:
        moments = set(zip(days, map(dates.seconds, clocks), strict=True))
        most = np.unique_counts([day for day, _ in moments]).counts.max()
        if 1 < most <= RUNS:
            raise Question(
                f"Column {quoted(column.name)} has up to {most} times a day, each on several rows. "
                "Say what one batch is",
                [Option("times", name, meaning) for name, meaning in TIMES.items()],
            )
