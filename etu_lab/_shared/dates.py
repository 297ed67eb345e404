"""Dates and times as people spell them, and the order in time of a file's batches."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from etu_lab._shared.inputs import Ints

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
DATE = re.compile(  # 2024-01-31, 20240131, 2024-W05, 31.1.24, 31-Jan-24, January 31, 2024
    r"(?:[^\W\d]+\.?,? )?((19|20)\d\d([-/.年] ?\d\d?[-/.月] ?\d\d?[.日]?|[01]\d[0-3]\d|-W?\d\d)"
    r"|\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(\d\d){1,2}\.?"
    r"|(\d\d?\w*?\.?[-/ ]?[^\W\d]{3,9}\.?,?[-/ ]?|[^\W\d]{3,9}\.? +\d\d?\w*,?[- ])(\d\d){1,2})"
)
DIGITS = re.compile(r"\D*(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?|(\d\d?)(\d\d)((?:19|20)?\d\d)")
_AFTER_A_DATE = re.compile(  # 8.10, T080000Z, 08h00, 08:00 Uhr
    rf"(?P<day>{DATE.pattern})([T_-]|,? +(at |- )?|(?<=\d{{4}}):|(?<=\d{{8}})(?=\d{{6}}$))"
    r"(?P<time>\d\d?[-:.h]?\d\d.*)"
)
_ANYWHERE = re.compile(r"(^| +)(?P<time>\d\d?:\d\d[\d:.]*(?i: ?[ap]m\b)?( ?(UTC|[A-Z]{1,3}T)\b)?)")


def day_and_time(text: str) -> tuple[str, str]:
    """Part a text into its day and its time of day, which may be empty."""
    if found := _AFTER_A_DATE.fullmatch(text):
        return found["day"], found["time"]
    found = _ANYWHERE.search(text)
    return (text.replace(found[0], "").strip(" ,"), found["time"]) if found else (text, "")


def seconds(time: str) -> float:
    """Return a time of day as the clock shows it, in seconds. A time zone is ignored."""
    if not (found := re.match(r"(\d\d?)(\D?)(\d\d)(?:\2(\d\d(?:\.\d+)?))?", time)):
        return 0
    hour, half = int(found[1]), re.search(r"(?i)(?<![a-z])([ap])\.?m\b", time)
    hour = hour % 12 + 12 * (half[1] in "pP") if half else hour
    return 3600 * hour + 60 * int(found[3]) + float(found[4] or 0)


def as_date(text: str, order: str) -> date | None:
    """Read a date, if it is one. `order` settles one that is all digits, such as 01/02/24."""
    with suppress(ValueError, OverflowError):
        if found := DIGITS.fullmatch(text):
            part = dict(zip(order, map(int, filter(None, found.groups())), strict=True))
            century = 0 if part["y"] > 99 else 1900 if part["y"] > 68 else 2000
            return date(century + part["y"], part["m"], part["d"])
        if found := re.match(r"\D*(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)", text):
            return date(*map(int, found.groups()))
        if re.fullmatch(r"\d{8}|\d{4}-W\d\d", text):
            return date.fromisoformat(text)
        if re.search(r"(?i)(?=.*[a-z]{3}).*\d\d", text) and pd.Timestamp(text).year >= 1900:
            return pd.Timestamp(text).date()  # it has a month's name, and a year
    return None


def in_time(keys: Sequence[Any]) -> Ints:
    """Return each key's place in time, from 0. Keys of one time share a place."""
    if all(isinstance(key, tuple) for key in keys):
        return _tuples_in_time(keys)
    texts = [str(key).strip().removesuffix(".0") for key in keys]
    if not any(isinstance(key, str) for key in keys) and not all(map(str.isdecimal, texts)):
        with suppress(TypeError):
            return _places(keys)
    if len({re.sub(r"^-?\d+|\d+", "0", text) for text in texts}) == 1:  # all of one pattern
        parts = list(zip(*(re.findall(r"^-?\d+|\d+", text) for text in texts), strict=True))
        if len(parts) == 1:  # "week 9", or 31012024
            found = _dates_in_time(parts[0], longest=10)
            return _places(map(int, parts[0])) if found is None else found
        if len(parts) == 2 and sum(map(_are_years, parts)) == 1:  # 2024-W5, 01.2024, Q1 2024
            return _places(
                zip(*(map(int, p) for p in sorted(parts, key=_are_years)[::-1]), strict=True)
            )
    if (found := _dates_in_time(texts)) is None:
        raise ValueError(
            f"The batches cannot be put in order of time: keys such as {texts[0]!r} are not all "
            "numbers, nor all dates with a year. Number them, or write them as in 2024-01-31."
        )
    return found


def _tuples_in_time(keys: Sequence[Any]) -> Ints:
    parts = [list(map(str, part)) for part in zip(*keys, strict=True)]
    dated = [part for part in parts if DATE.fullmatch(day_and_time(part[0])[0])]
    numbers = [part for part in parts if all(map(str.isdecimal, part))]
    if dated or len(numbers) < 2:
        return in_time([*dated, *numbers, *parts][0])
    if not _are_years(numbers[0]):
        raise ValueError(
            f"It is not clear which part of a key such as {keys[0]!r} gives its time. Make one "
            "of them a date, or put the year first, then the month and the day."
        )
    return _places(zip(*(map(int, part) for part in numbers), strict=True))


def _dates_in_time(texts: Sequence[str], longest: int = 9999) -> Ints | None:
    days, times = zip(*map(day_and_time, texts), strict=True)
    spans, found = {}, {}
    for order, name in ORDERS.items():
        dates = dict(takewhile(all, ((day, as_date(day, order)) for day in dict.fromkeys(days))))
        if len(dates) == len(set(days)):
            spans[name] = np.ptp([day.year for day in dates.values() if day])
            found[name] = _places(zip(map(dates.get, days), map(seconds, times), strict=True))
    # Read from the wrong end, a month of dates such as 24-01-31 is spread over thirty years.
    names = [name for name, span in spans.items() if span <= min(min(spans.values()) + 10, longest)]
    for name in names[1:]:
        if (differ := found[name] != found[names[0]]).any():
            raise ValueError(
                f"Dates such as {days[differ.argmax()]!r} could be {' or '.join(names)}, which "
                "changes their order. Say which to the file's reader (dates=…), or write them as "
                "in 2024-01-31."
            )
    return found[names[0]] if names else None


def _are_years(texts: Sequence[str]) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", text) for text in texts)


def _places(moments: Any) -> Ints:
    return np.unique(np.fromiter(moments, object), return_inverse=True)[1]
