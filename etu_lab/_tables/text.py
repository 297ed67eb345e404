"""The bytes of a text file as numbered rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bs4 import UnicodeDammit

from etu_lab._tables.source import SAVE_AS
from etu_lab._tables.spelling import is_value

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ": "a compressed file",
    rb"%PDF|\x89PNG|\xff\xd8\xff": "a PDF or a picture",
    rb"\x93NUMPY|\x80[\x02-\x05]": "a NumPy or pickle file",
    rb'\s*(\{\s*"|\[\s*[\[{\d-])': "JSON",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
}
LONGEST_LINE = 1_000_000  # bytes


def text_rows(data: bytes) -> tuple[Iterator[Row], str, str]:
    """Return the rows, the separator, and the encoding in which to write the text back."""
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise ValueError(f"The file looks like {kind}. {SAVE_AS}")
    for at in range(LONGEST_LINE, len(data), LONGEST_LINE):
        if not re.search(rb"[\r\n]", data[at - LONGEST_LINE : at]):
            raise ValueError("A line of the file is over 1 MB long. Put each case on a line.")
    # Latin-1 takes any byte, so text in another code page is written back as it came.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    data = str(decoded.unicode_markup).encode()
    encoding = str(decoded.original_encoding)
    top = filter(str.strip, _lines(data).readlines(100_000))
    separator = _separator(list(top)[:200])
    # Spaces after a separator belong to the cell, unless they stand before its opening quote.
    padded = b' "' in data and re.search(
        rf'(?m)(^|[{separator}]) +"[^"\r\n{separator}]'.encode(), data
    )
    reader = _split(_lines(data), separator, bool(padded), strict=True)
    return _numbered(reader, separator), separator, "utf-8-sig" if "utf" in encoding else encoding


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _split(lines: Iterable[str], separator: str, padded: bool = True, strict: bool = False) -> Any:
    if separator == " ":
        lines = map(str.strip, lines)
        padded = True
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)


def _separator(lines: list[str]) -> str:
    """Return the separator that splits most lines and frees the most numbers and labels."""

    def merit(separator: str) -> tuple[bool, int]:
        try:
            rows = list(_split(lines, separator))
        except csv.Error:
            return False, 0
        rows = rows[len(rows) // 2 :]  # titles, if any, are in the first half
        splits = sum(len(row) > 1 for row in rows) > len(rows) / 2
        return splits, sum(is_value(cell) for row in rows for cell in row)

    best = max("\t;|,", key=merit)  # a comma loses ties, because it may be a decimal comma
    if not merit(best)[0]:
        return " " if merit(" ") > (True, merit(best)[1]) else "\t"
    # One column with decimal commas splits neatly, and wrongly, into two.
    lone = [
        bool(re.fullmatch(r'\s*([-+−]?\d+(,\d+([eE][-+]?\d+)?)?\s*%?|"")\s*', s)) for s in lines
    ]
    if best != "," or not lone[-1]:
        return best
    first = lone.index(True)
    if not all(lone[first:]):
        return best
    if first == 0:
        raise ValueError(
            f"A line such as {lines[0].strip()!r} could be one number with a decimal comma, "
            "or two columns. Add a header line: 'score' for one, or two names for two."
        )
    return "," if "," in lines[first - 1] else ";"


def _numbered(reader: Any, separator: str) -> Iterator[Row]:
    line = 1
    try:
        for cells in reader:
            if (last := reader.line_num) > line and _swallows_rows(cells, separator):
                raise ValueError(
                    f"Quote marks join lines {line} to {last} into one row, though each looks like "
                    f"a case. Look for a stray quote mark on line {line}."
                )
            yield line, cells
            line = last + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} cannot be split into cells ({error}). Look there for a stray quote mark."
        ) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """A cell may well hold several lines, but not lines that are as wide as the table."""
    lines = [line.split(separator) for line in separator.join(cells).splitlines() if line.strip()]
    whole = [len(line) >= len(cells) > 1 and any(map(is_value, line)) for line in lines]
    return len(whole) > 1 and whole[0] and 2 * sum(whole[1:]) > len(whole[1:])
