"""Dates as people spell them. One order of day, month and year must fit a whole column."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import Any

from etu_lab._shared.questions import Option, Question

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
LONGEST = 80  # characters. A longer text is no date, and is not searched

_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:n]: i for i, name in enumerate(_MONTHS.split(), 1) for n in (3, 4, 9)}
_IGNORED = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|[年月日]")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")

_DAY = (  # 2024-01-31, 20240131, 31.1.24, 31-Jan-24, January 31, 2024
    r"(?:[^\W\d]+\.?,? )?(?:\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?[.日]?|\d{8}"
    r"|\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(\d\d){1,2}\.?"
    r"|(\d\d?\w{0,2}?\.?[-/ ]?[^\W\d]{3,9}\.?,?[-/ ]?"
    r"|[^\W\d]{3,9}\.? +\d\d?\w{0,2},?[- ])(\d\d){1,2})"
)
_TIME_AFTER_A_DAY = re.compile(  # 8.10, T080000Z, 08h00, 08:00 Uhr
    rf"(?P<day>{_DAY})([T_-]|,? +(at |- )?|(?<=\d{{4}}):|(?<=\d{{8}})(?=\d{{6}}$))"
    r"(?P<time>\d\d?[-:.h]?\d\d.*)"
)
_TIME = re.compile(r"(^| )(?P<time>\d\d?:\d\d[\d:.]*(?i: ?[ap]m\b)?( ?(UTC|[A-Z]{1,3}T)\b)?)")


def day_and_time(text: str) -> tuple[str, str]:
    """Part a text into its day and its time of day, which may be empty."""
    if len(text) > LONGEST:
        return text, ""
    if found := _TIME_AFTER_A_DAY.fullmatch(text):
        return found["day"], found["time"]
    found = _TIME.search(text)
    return (text.replace(found[0], "").strip(" ,"), found["time"]) if found else (text, "")


def looks_like_a_date(text: str) -> bool:
    """Whether a text has the shape of a day, with or without a time, in any language."""
    day, time = day_and_time(text)
    if time:
        return True
    return len(day) <= LONGEST and bool(re.fullmatch(rf"{_DAY}|\d{{4}}-W?\d\d", day))


def seconds(time: str) -> float:
    """Return a time of day as the clock shows it, in seconds. A time zone is ignored."""
    if not (found := re.match(r"(\d\d?)(\D?)(\d\d)(?:\2(\d\d(?:\.\d+)?))?", time)):
        return 0
    hour = int(found[1])
    if half := re.search(r"(?i)(?<![a-z])([ap])\.?m\b", time):
        hour = hour % 12 + (12 if half[1] in "pP" else 0)
    return 3600 * hour + 60 * int(found[3]) + float(found[4] or 0)


def parts(day: str) -> list[str]:
    """Return the numbers and words of a day, without its weekday and the like."""
    found = _WORD_OR_NUMBER.findall(day.casefold()) if len(day) <= LONGEST else []
    return [part for part in found if not _IGNORED.fullmatch(part)]


def month_number(word: str) -> int | None:
    """Return the number of a month that is named in English."""
    return _MONTH.get(word)


def as_date(day: str, order: str) -> date | None:
    """Read a day strictly in this order. A year has two digits or four."""
    found = parts(day)
    if len(found) == 1 and found[0].isdecimal():
        found = _split_digits(found[0], order)
    if len(found) != 3:
        return None
    d, m, y = (found[order.index(letter)] for letter in "dmy")
    if len(d) > 2 or not re.fullmatch(r"(19|20)?\d\d", y):
        return None
    with suppress(ValueError):
        century = 0 if len(y) == 4 else 1900 if int(y) > 68 else 2000
        return date(century + int(y), month_number(m) or int(m), int(d))
    return None


def readings(days: Collection[str]) -> dict[str, dict[str, date]]:
    """Return, for each order that fits every one of these days, the date of each."""
    found = {}
    for order in ORDERS:
        dates = {}
        for day in days:
            if (read := as_date(day, order)) is None:
                break
            dates[day] = read
        else:
            found[order] = dates
    return found


def which_order(fault: str, day: str, orders: Any) -> Question:
    """Ask for the order, and show what each would make of one day."""
    options = [Option("dates", order, f"{day} is {as_date(day, order)}") for order in orders]
    return Question(f"{fault} Write them as in 2024-01-31, or say which order they have", options)


def _split_digits(digits: str, order: str) -> list[str]:
    """Part 20240131 or 310124. A spreadsheet may have dropped a zero in front."""
    if len(digits) == 7 and order != "ymd":
        digits = "0" + digits
    if len(digits) not in (6, 8):
        return []
    first = len(digits) - 4 if order == "ymd" else 2
    return [digits[:first], digits[first : first + 2], digits[first + 2 :]]
