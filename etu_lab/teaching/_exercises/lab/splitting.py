"""Step 1: three stretches of days, in order."""

import itertools
from typing import Any

import pandas as pd

from etu_lab.teaching._exercises.lab.work import Checked, NotYet, Work

_NAMES = ("my_train", "my_valid", "my_test")
_FEWEST_DAYS = 28


def our_split(work: Work) -> tuple[pd.DataFrame, ...]:
    month = work.flights.date.dt.month
    return work.flights[month <= 6], work.flights[month.between(7, 9)], work.flights[month >= 10]


def check_split(work: Work, *parts: Any) -> Checked:
    for name, part in zip(_NAMES, parts, strict=True):
        _check_table(work, name, part)
    for one, other in itertools.combinations(zip(_NAMES, parts, strict=True), 2):
        _check_order(work, *one, *other)
    days = [part.date.nunique() for part in parts]
    remark = "You train on {} days, validate on the next {}, and test on the last {}.".format(*days)
    if sum(days) > pd.concat(parts).date.nunique():
        remark += " A border falls inside a day. That does little harm, but whole days are tidier."
    unused = work.flights.date[~work.flights.date.isin(pd.concat(parts).date)]
    if len(unused):
        remark += (
            f" No part has {unused.min().day} {unused.min():%B}: you use {sum(days)} of the "
            f"{work.flights.date.nunique()} days. If you meant to use all, check each range's ends."
        )
    return parts, remark


def _check_table(work: Work, name: str, part: Any) -> None:
    if not isinstance(part, pd.DataFrame):
        raise NotYet(
            f"`{name}` should be some rows of `flights`, with all of its columns. "
            "Select them with a condition, as in `flights[flights.hour < 15]`."
        )
    if missing := [column for column in work.flights if column not in part]:
        raise NotYet(f"`{name}` lacks the column `{missing[0]}`. Keep every column for now.")
    if (days := part.date.nunique()) < _FEWEST_DAYS:
        raise NotYet(
            f"Give each part at least {_FEWEST_DAYS} days, since days differ so much. "
            f"`{name}` has {days}."
        )
    if part.disrupted.nunique() < 2:
        raise NotYet(f"All the flights in `{name}` have one label. Select them by date alone.")


def _check_order(
    work: Work, first: str, earlier: pd.DataFrame, second: str, later: pd.DataFrame
) -> None:
    shared = earlier.date[earlier.date.isin(later.date)].unique()
    used = pd.concat([earlier.date, later.date]).value_counts()
    if (used > work.flights.date.value_counts().reindex(used.index)).any():
        raise NotYet(
            f"Some flights are in both `{first}` and `{second}`, the first of them on "
            f"{shared.min().day} {shared.min():%B}. Each flight belongs in one part only. "
            "Check both ends of each range of dates."
        )
    if len(shared) > 1:
        raise NotYet(
            f"The flights are shuffled: {len(shared)} days are in both `{first}` and `{second}`. "
            "A day's flights share its storms, so a model could learn how a test day went from "
            "that day's other flights. `train_test_split` shuffles by default. Split by date."
        )
    if later.date.max() <= earlier.date.min():
        raise NotYet(f"`{second}` comes before `{first}`. The order is train, validate, test.")
    if later.date.min() < earlier.date.max():
        raise NotYet(
            f"The days are shuffled: `{first}` has days that come after some in `{second}`. "
            "Keeping each day whole is right, but the desk will never have next week's flights "
            "to learn from. Use three stretches of the calendar, in order."
        )
