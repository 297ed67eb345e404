"""Write a user's table again, with the decisions beside it, so that text stays text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from etu_lab._shared.inputs import Floats, Ints
from etu_lab._shared.saving import next_free
from etu_lab._tables.spelling import is_number
from etu_lab._tables.table import Table, Texts
from etu_lab._tables.workbook import Percentage

SHEET_ROWS = 1_048_575  # below a header

_FORMULA = re.compile(r"\s*[-=+@]\s*\S")
_INNER_FORMULA = re.compile(r"[,;\t]\s*[-=+@]")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e-\d+)?")


def csv_bytes(
    rows: Iterable[Sequence[str]],
    separator: str = ",",
    quoted: bool = False,
    encoding: str = "utf-8-sig",
) -> bytes:
    """Return rows of text as a CSV in which a spreadsheet finds no formula."""
    # Most lines need no care: a minus inside a word or before a plain number is harmless.
    needs_care = re.compile(rf'["\r\n=@+-](?<!\w-)(?!(?<=-)[\d.]+(,\d+)?({separator}|$))').search
    needs_quotes = re.compile(rf'["\r\n{separator}]').search

    def cell(text: str, always: bool) -> str:
        if _FORMULA.match(text) and not is_number(text):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if always or needs_quotes(text) else text

    def careful(row: Sequence[str]) -> str:
        # Under another separator, quotes count only if the line itself opens with one.
        always = quoted or any(map(_INNER_FORMULA.search, row))
        return separator.join([cell(text, always) for text in row])

    file = io.BytesIO()
    rows = iter(rows)
    encode = codecs.getincrementalencoder(encoding)().encode  # UTF-8 gets the mark that Excel needs
    while chunk := list(islice(rows, 50)):
        lines = list(map(separator.join, chunk))
        text = separator.join(lines)
        if quoted or text.count(separator) >= sum(map(len, chunk)) or needs_care(text):
            lines = list(map(careful, chunk))
        file.write(encode("\r\n".join([*lines, ""])))
    return file.getvalue()


def with_decisions(table: Table, probabilities: Floats, decisions: Ints, suffix: str) -> bytes:
    """Return the table and two more columns, as a file with this suffix: by default, a CSV."""
    header = table.header or list(table.columns)
    header = [
        *header,
        _new_heading("calibrated_probability", header),
        _new_heading("decision", header),
    ]
    levels, level = np.unique(probabilities, return_inverse=True)
    separator, point = _dialect(table)
    shown = [f"{value:.6g}" for value in levels.tolist()]
    if suffix == ".xlsx":
        if table.encoding != Table.encoding:
            raise ValueError(
                "The file is not in UTF-8, so its accented letters could change in a workbook. "
                "Save the decisions as .csv, or start from a file in UTF-8."
            )
        values = zip(_values(table), level.tolist(), decisions.tolist(), strict=True)
        return _workbook_bytes(chain([header], ([*r, float(shown[p]), d] for r, p, d in values)))
    separator = "\t" if suffix in (".tsv", ".tab") else separator
    shown = [text.replace(".", point) for text in shown]
    added = np.array(shown, object)[level], np.array(["0", "1"], object)[decisions]
    rows = chain([header], _rows([*table.cells.T, *added]))
    return csv_bytes(rows, separator, encoding=table.encoding)


def _new_heading(name: str, header: list[str]) -> str:
    taken = {heading.strip().casefold() for heading in header}
    return next_free(lambda n: name if n == 1 else f"{name}_{n}", taken.__contains__)


def _rows(columns: Sequence[Texts]) -> Iterator[tuple[str, ...]]:
    for start in range(0, len(columns[0]), 200):
        yield from zip(*(column[start : start + 200].tolist() for column in columns), strict=True)


def _dialect(table: Table) -> tuple[str, str]:
    """Return the separator and the decimal mark that the user's spreadsheet will expect."""
    cells = [cell.strip(" %") for cell in table.cells[:200].ravel().tolist()]

    def uses(mark: str) -> bool:  # 1,234 and 1.234 prove nothing
        form = re.compile(rf"[-+−]?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}}))")
        return any(map(form.fullmatch, cells))

    semicolons = table.separator == ";"
    decimal_commas = (semicolons or uses(",")) and not uses(".")
    if decimal_commas:
        return ";", ","
    return (";" if semicolons else ","), "."


def _values(table: Table) -> Iterator[list[Any]]:
    """Return a workbook's own numbers and dates. From text, only a plain number becomes one."""
    if len(table) > SHEET_ROWS:
        raise ValueError(f"A workbook holds {SHEET_ROWS:,} cases at most. Save these as .csv.")
    width = table.cells.shape[1]
    point = _dialect(table)[1]
    if table.sheet:
        return ([*table.sheet[line - 1], *[""] * width][:width] for line in table.lines)

    def value(text: str) -> str | float:
        number = text.translate({ord(point): ".", ord("."): point})
        return float(number) if _PLAIN_NUMBER.fullmatch(number) else text

    return (list(map(value, row)) for row in _rows([*table.cells.T]))


def _workbook_bytes(rows: Iterable[list[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def cell(value: Any) -> Any:
        too_long = isinstance(value, int) and abs(value) >= 10**15  # for a sheet's numbers
        if isinstance(value, Percentage):
            value = WriteOnlyCell(sheet, float(value))
            value.number_format = "0.0#%"
        elif isinstance(value, str) or too_long:
            # A control character is written as Excel writes it, and "=A1" is marked as text.
            text = ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", str(value))
            if not text.startswith("="):
                return text or None
            value = WriteOnlyCell(sheet, text)
            value.data_type = "s"
        return value

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("decisions")
    for row in rows:
        sheet.append(list(map(cell, row)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
