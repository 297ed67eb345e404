"""Rows that are no cases, and cases that have lost their row."""

import re

import numpy as np

from etu_lab._shared.inputs import is_missing
from etu_lab._tables.spelling import GAPS, class_key, quoted
from etu_lab._tables.table import Table
from etu_lab.scores._columns import Column

_TOTAL = re.compile(r"(?i)\s*(grand )?((totals?|summe|gesamt|sum)|average|mean):?\s*")


def check_rows(table: Table, columns: list[Column], notes: list[str]) -> None:
    """Refuse a table that has lost a case, or gained a row of totals."""
    if sum(any(map(str.strip, column.cells)) for column in columns) == 1:
        # In a lone column, a missing value is a blank line. A double-spaced file has even gaps.
        gaps = np.diff(table.lines)
        has_a_pattern = len(gaps) > 1 or table.spaced
        even = 2 if has_a_pattern and (gaps == 2).all() else 1
        blank = [*table.lines[:-1][gaps > even] + 1, *(table.empty if len(columns) == 1 else ())]
        if table.spaced and even == 1:
            blank.append(table.lines[0] - 1)
        if blank := [line for line in blank if not table.sheet or line < table.lines[-1]]:
            raise ValueError(
                f"The table has one column, and {table.unit} {min(blank)} has '', so a score may "
                "be missing there. Fill it in, or if it is no case, remove it."
            )
    elif inside := [line for line in table.empty if table.lines[0] < line < table.lines[-1]]:
        notes.append(f"Skipped rows with every cell empty: {len(inside):,}, from line {inside[0]}.")
    for at, column in enumerate(columns):
        word = _TOTAL.fullmatch(column.cells[-1])
        if word and len(table) > 2 and (column.cells == word[0]).sum() == 1:
            # "Average" may be a rating. In a summary, the rest of the row is empty or sums up.
            rest = [c for c in columns if c is not column and c.sample]
            opens_with_total = word[3] and at == 0
            if opens_with_total or all(map(_sums_up, rest)):
                raise ValueError(
                    f"{table.unit.title()} {table.lines[-1]} has {quoted(word[0])}, so it looks "
                    "like a row of totals. Delete it, or rename it if it is a case."
                )


def _sums_up(column: Column) -> bool:
    if is_missing(class_key(column.cells[-1]), GAPS):
        return True
    *above, last = column.numbers
    shown = len(re.findall(r"\d", re.split("[.,]", column.cells[-1] + ".")[1]))  # decimal places
    return bool(
        np.isclose([np.sum(above), np.mean(above)], last, atol=0.5 / 10 ** max(shown, 2)).any()
    )
