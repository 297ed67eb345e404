"""The bytes of an .xlsx workbook as rows of values."""

import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

from etu_lab._tables.source import SAVE_AS, check_shape, check_size
from etu_lab._tables.spelling import is_number

Sheet = list[list[Any]]

_DAMAGED = f"The workbook is damaged or incomplete. {SAVE_AS}"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


class Percentage(float):
    """A number that its sheet shows as a percentage."""

    def __str__(self) -> str:
        return f"{100 * self:.15g}%"


def sheet_values(data: bytes, notes: list[str]) -> Sheet:
    """Return the one sheet that holds a table of numbers, from its first row."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # zipfile never unpacks more than a member declares, so this sum cannot be cheated.
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook is")
        parts = {name: archive.read(name) for name in archive.namelist()}
    except ValueError:
        raise
    except Exception:  # each way of packing has errors of its own
        raise ValueError(_DAMAGED) from None
    if not any(name.endswith("workbook.xml") for name in parts):
        raise ValueError(f"The file is a zip archive, but no .xlsx workbook. {SAVE_AS}")
    for xml in parts.values():
        _check_extent(xml)
    try:
        sheets = _visible_sheets(data)
    except Exception:
        raise ValueError(_DAMAGED) from None
    names = [name for name, rows in sheets.items() if _has_numbers(rows)] or list(sheets)[:1]
    if len(names) != 1:
        raise ValueError(
            f"The workbook has numbers on several sheets: {names}. "
            "Save the one that you want as a file of its own."
        )
    if len(sheets) > 1:
        notes.append(f"Read the sheet {names[0]!r}, the only one with a table of numbers.")
    return sheets[names[0]]


def as_text(value: Any) -> str:
    """Return a cell's value as a CSV would hold it."""
    if isinstance(value, str):
        return value
    return "" if value is None else str(value).removesuffix(".0").removesuffix(" 00:00:00")


def _check_extent(xml: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray cell far away would fill the memory."""
    widest = b""
    last = None
    for last in _FILLED_CELL.finditer(xml):
        if (len(last[1]), last[1]) > (len(widest), widest):
            widest = last[1]
    if last:
        check_shape(int(last[2]), sum((c - 64) * 26**i for i, c in enumerate(reversed(widest))))


def _visible_sheets(data: bytes) -> dict[str, Sheet]:
    import openpyxl  # slow to load

    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            sheet.reset_dimensions()  # some programs declare too few rows
        return {s.title: [[_shown(cell) for cell in row] for row in s.rows] for s in visible}


def _shown(cell: Any) -> Any:
    value = cell.value
    if type(value) in (int, float) and cell.has_style:
        if type(value) is int and re.fullmatch("00+", cell.number_format):  # 7, shown as 007
            return str(value).zfill(len(cell.number_format))
        if "%" in cell.number_format:
            return Percentage(value)  # or a "(%)" in its heading would divide it again
    return value


def _has_numbers(rows: Sheet) -> bool:
    top = islice((row for row in rows if any(row)), 200)
    return sum(any(is_number(as_text(value)) for value in row) for row in top) > 1
