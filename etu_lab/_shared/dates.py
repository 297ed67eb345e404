"""Dates as people spell them, and the order in time of a file's batches."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from etu_lab._shared.inputs import Ints

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TIME = re.compile(  # 9:03, T09:03:00Z, 9:03 PM EST
    r"(?:^|[T_:]|,? +(?:at |- )?)(?P<hour>\d\d?):\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?P<rest>(?i:\s?[ap]m\b)?(?: ?(?:Z|UTC|[A-Z]{1,3}T)\b)?(?: ?[-+]\d[\d:]*)?)"
)
DATE = re.compile(  # 2024-01-31, 20240131, 2024-W05, 31.1.24, 31-Jan-24, January 31, 2024
    r"(?:[^\W\d]+\.?,? )?((19|20)\d\d([-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d|-W?\d\d)"
    r"|\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(\d\d){1,2}"
    r"|(\d\d?\w*?\.?[- ]?[^\W\d]{3,9}\.?,?[- ]?|[^\W\d]{3,9}\.? +\d\d?\w*,?[- ])(\d\d){1,2})"
)
DIGITS = re.compile(r"\D*(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)")


def day_of(text: str) -> str:
    """Return a text without its time of day."""
    return TIME.sub("", text).strip(" ,")


def as_date(text: str, order: str) -> date:
    """Read a date. `order` settles one that is all digits, such as 01/02/24."""
    if found := DIGITS.fullmatch(text):
        part = dict(zip(order, map(int, found.groups()), strict=True))
        century = 0 if part["y"] > 99 else 1900 if part["y"] > 68 else 2000
        return date(century + part["y"], part["m"], part["d"])
    with suppress(ValueError):
        return date.fromisoformat(text)  # which knows weeks
    if not re.search(r"\d\d", text) or (moment := pd.Timestamp(text)).year < 1900:
        raise ValueError(f"{text!r} has no year.")
    return moment.date()


def in_time(keys: Sequence[Any]) -> Ints:
    """Return each key's place in time, from 0. Of a tuple, its date counts, or its first part."""
    if all(isinstance(key, tuple) for key in keys):
        dated = [i for i, part in enumerate(keys[0]) if DATE.fullmatch(day_of(str(part)))]
        return in_time([key[dated[0] if dated else 0] for key in keys])
    if not any(isinstance(key, str) for key in keys):
        with suppress(TypeError):
            return _places(keys)
    texts = [str(key).strip() for key in keys]
    if all(re.fullmatch(r"[0-3]\d[0-3]\d(19|20)\d\d", text) for text in texts):  # 31012024
        texts = [f"{text[:2]}.{text[2:4]}.{text[4:]}" for text in texts]
    with suppress(ValueError):
        return _places([int(text.removesuffix(".0")) for text in texts])
    numbered = [re.fullmatch(r"(\D+)(\d+)", text) for text in texts]  # "week 9", "week 10"
    if len({found and found[1] for found in numbered}) == 1 and numbered[0]:
        return _places([int(found[2]) for found in numbered if found])
    return _dates_in_time(texts)


def _dates_in_time(texts: list[str]) -> Ints:
    days, readings, odd = list(map(day_of, texts)), {}, ""
    for order in ORDERS:
        read = {}
        try:
            for day in dict.fromkeys(days):
                read[day] = as_date(day, order)
            readings[order] = [read[day] for day in days]
        except (ValueError, OverflowError):
            odd = odd or day
    if not readings:
        raise ValueError(
            f"The batches cannot be put in order of time, since {odd!r} is no number, nor a date "
            "like the others. Number them, or write their dates as in 2024-01-31."
        )
    # Read from the wrong end, a month of dates such as 24-01-31 is spread over thirty years.
    spans = {order: max(dates).year - min(dates).year for order, dates in readings.items()}
    clock = list(map(_seconds, texts))
    found = {
        ORDERS[order]: _places(np.array(list(map(date.toordinal, dates))) * 86_400.0 + clock)
        for order, dates in readings.items()
        if spans[order] <= min(spans.values()) + 10
    }
    first, *others = found.values()
    if doubts := [np.argmax(first != other) for other in others if (first != other).any()]:
        raise ValueError(
            f"Dates such as {days[doubts[0]]!r} could be {' or '.join(found)}, which changes their "
            "order. Say which to the file's reader (dates=…), or write them as in 2024-01-31."
        )
    return first


def _seconds(text: str) -> float:
    if not (found := TIME.search(text)):
        return 0
    time = re.sub(r" ?[A-Z]{1,3}T\b", "", text[found.start("hour") : found.end()])
    return pd.Timestamp(f"1970-01-01 {time}").timestamp()


def _places(moments: Any) -> Ints:
    return np.unique(np.fromiter(moments, object), return_inverse=True)[1]
