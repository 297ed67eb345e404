"""The order in time of some batches, from their keys. Where that is not clear, it is a question."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from etu_lab._shared.dates import day_and_time, month_number, parts, readings, seconds, which_order
from etu_lab._shared.inputs import Ints

_YEAR = re.compile(r"(19|20)\d\d")
_NUMBER = re.compile(r"^-?\d+|\d+")


class Timed(tuple[Any, ...]):
    """A key of several parts that knows which of them give its time, the largest unit first."""

    time_parts: list[int]


def in_time(keys: Sequence[Any]) -> Ints:
    """Return each key's place in time, from 0. Keys of one time share a place."""
    if all(isinstance(key, tuple) for key in keys):
        columns = list(zip(*keys, strict=True))
        places = [in_time(columns[i]) for i in time_parts(keys)]
        return _places(zip(*places, strict=True))
    texts = _texts(keys)
    if not any(isinstance(key, str) for key in keys) and not all(map(str.isdecimal, texts)):
        with suppress(TypeError):  # such keys, as dates do, have an order of their own
            return _places(keys)
    if (found := by_calendar(texts)) is not None:
        return found
    if len({_NUMBER.sub("0", text) for text in texts}) == 1:  # one pattern, as in "week 9"
        numbers = [_NUMBER.findall(text) for text in texts]
        if len(numbers[0]) == 1:
            return _places(int(number) for [number] in numbers)
    raise ValueError(
        f"The batches cannot be put in order of time: keys such as {texts[0][:60]!r} are not all "
        "numbers, nor all dates of one format with a full year. Number them, or write them as in "
        "2024-01-31."
    )


def time_parts(keys: Sequence[tuple[Any, ...]]) -> list[int]:
    """Return which parts of some tuples give their time: one date, or else their numbers."""
    if isinstance(keys[0], Timed):
        return keys[0].time_parts
    columns = [_texts(column) for column in zip(*keys, strict=True)]
    dated = [i for i, texts in enumerate(columns) if are_dates(texts)]
    if len(dated) == 1:
        return dated
    numbers = [i for i, texts in enumerate(columns) if any(re.search(r"\d", t) for t in texts)]
    months = any(month_number(text.casefold()) for texts in columns for text in texts)
    year_first = len(numbers) > 1 and all(map(_YEAR.fullmatch, columns[numbers[0]]))
    in_clear_order = len(numbers) == 1 or year_first
    if in_clear_order and not dated and not months:
        return numbers
    raise ValueError(
        f"It is not clear which part of a key such as {keys[0]!r} gives its time. Make just one "
        "of them a date, or put the year first, then the month and the day as numbers."
    )


def are_dates(texts: Sequence[str]) -> bool:
    """Whether these can only be dates. Numbers of six digits could as well be ids."""
    return not all(len(t) == 6 and t.isdecimal() for t in texts) and by_calendar(texts) is not None


def by_calendar(texts: Sequence[str]) -> Ints | None:
    """Return the places of days, months, weeks or quarters that have a year, or else None."""
    days, times = zip(*map(day_and_time, texts), strict=True)
    # Drop a word in front, as in scores_31012024, and the end of a span of days.
    days = tuple(re.sub(r"^[A-Za-z]+_(?=\d{8}$)|(?<=\d{4}-\d\d-\d\d)/.*", "", day) for day in days)
    if all(periods := list(map(_year_and_period, days))):
        return _places(periods)
    orders = {
        order: _places(zip(map(dates.get, days), map(seconds, times), strict=True))
        for order, dates in readings(dict.fromkeys(days)).items()
    }
    if not orders:
        return None
    first, *others = orders.values()
    if all(len(day) == 6 and day.isdecimal() for day in days):  # they may be no dates at all
        others.append(_places(map(int, days)))
    for other in others:
        if (differ := other != first).any():
            fault = "The dates can be read in several ways, which give different orders in time."
            raise which_order(fault, days[differ.argmax()], orders)
    return first


def _year_and_period(text: str) -> tuple[int, int] | None:
    """Read Jan 2022, 01.2024, 202401, 012024, 2024-W05 or Q1 2024."""
    found = [str(month_number(part) or part) for part in parts(text)]
    found = [part for part in found if part not in ("w", "q", "m", "kw", "week")]
    if len(found) == 1:
        month = r"(0[1-9]|1[0-2])"
        compact = re.fullmatch(rf"((?:19|20)\d\d){month}|{month}((?:19|20)\d\d)", found[0])
        found = list(filter(None, compact.groups())) if compact else []
    years = [part for part in found if _YEAR.fullmatch(part)]
    rest = [part for part in found if re.fullmatch(r"\d\d?", part)]
    if len(found) == 2 and len(years) == len(rest) == 1:
        return int(years[0]), int(rest[0])
    return None


def _texts(keys: Sequence[Any]) -> list[str]:
    return [str(key).strip().removesuffix(".0") for key in keys]


def _places(moments: Any) -> Ints:
    return np.unique(np.fromiter(moments, object), return_inverse=True)[1]
