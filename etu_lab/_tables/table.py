"""A file or a DataFrame as a table of text cells, exactly as they were written."""

import io
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared.inputs import Ints
from etu_lab._tables.source import (
    MAX_CELLS,
    MAX_ROWS,
    SAVE_AS,
    check_shape,
    check_size,
    file_bytes,
    unpacked,
)
from etu_lab._tables.spelling import quoted
from etu_lab._tables.text import Row, text_rows
from etu_lab._tables.workbook import Sheet, as_text, sheet_values

Texts = NDArray[Any]  # of StringDType, which takes a quarter of the memory of Python strings
Layout = tuple[list[str] | None, int, int]  # the header, the first data row's position, the width
FindHeader = Callable[[list[Row], str], Layout]


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of text, and where they came from."""

    cells: Texts  # rows × columns
    header: list[str] | None  # as the file has it
    lines: Ints  # where each row stands in the file
    notes: tuple[str, ...] = ()  # what was skipped or assumed
    separator: str = ""
    sheet: Sheet | None = None  # a workbook's own values, from its first row
    empty: tuple[int, ...] = ()  # the lines of skipped rows that had cells, all of them empty
    spaced: bool = False  # a blank line stands below the header
    unit: str = "line"
    encoding: str = "utf-8-sig"  # to write it back in

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def headings(self) -> list[str]:
        """Each column's heading. One that has none is known by its number."""
        header = self.header or [""] * self.cells.shape[1]
        return [" ".join(text.split()) or f"column {at + 1}" for at, text in enumerate(header)]

    @property
    def columns(self) -> dict[str, Texts]:
        """The columns, under their headings. Those that share one are numbered as well."""
        found: dict[str, Texts] = {}
        counts = Counter(self.headings)
        for at, name in enumerate(self.headings):
            while counts[name] > 1 or name in found:
                name += f" (column {at + 1})"
            found[name] = self.cells[:, at]
        return found


def load(source: Any, find_header: FindHeader) -> Table:
    """Read the table in a file or a DataFrame."""
    if isinstance(source, str | os.PathLike):
        return parse(file_bytes(source), find_header)
    import pandas as pd

    if not isinstance(source, pd.DataFrame | pd.Series):
        kind = f"{type(source).__module__.split('.')[0]} {type(source).__name__}"
        raise ValueError(
            f"Pass a file's path or a pandas DataFrame, not a {kind.removeprefix('builtins ')}. "
            "Convert a table of polars, Arrow or the like with `.to_pandas()`."
        )
    return _from_frame(pd.DataFrame(source))


def parse(data: bytes, find_header: FindHeader, limit: int | None = None) -> Table:
    """Read the table in a file's bytes. With a `limit`, stop soon after so many rows."""
    data = unpacked(data)
    sheet = None
    encoding = Table.encoding
    notes: list[str] = []
    if data.startswith(b"PAR1\x15"):
        return _from_frame(_parquet(data))
    if data.startswith(b"PK\x03\x04"):
        sheet = sheet_values(data, notes)
        separator = ""
        rows: Iterator[Row] = ((n, list(map(as_text, row))) for n, row in enumerate(sheet, 1))
    else:
        rows, separator, encoding = text_rows(data)
    empty: list[int] = []
    top = list(islice(_filled(rows, empty), 12))
    if not top:
        raise ValueError("The file is empty: it has no rows.")
    widest = max(len(cells) for _, cells in top)
    check_shape(1, widest)
    top += islice(_filled(rows, empty), min(188, 20_000 // widest))
    header, start, width = find_header(top, separator)
    if titles := top[: start if header is None else start - 1]:
        listed = "; ".join(f"line {n}, {quoted(' '.join(row).strip())}" for n, row in titles)
        notes.append(f"Skipped as a title: {listed}.")
    if header is None:
        notes.append("The file has no header, so its columns are numbered.")
    controls = np.count_nonzero(np.frombuffer(data, np.uint8) <= ord("\r"))  # line ends among them
    most = len(sheet) if sheet else int(controls) + 1
    if limit:
        rows = islice(_filled(rows, empty), limit)
    lines, cells, short = _gather(chain(top[start:], rows), most, width, empty)
    if short and separator == " ":
        raise ValueError(
            f"Line {short} has fewer cells than the table has columns, and with spaces between "
            f"cells there is no telling which is empty. {SAVE_AS}"
        )
    if short:
        notes.append(f"Some rows, from line {short}, end early. The rest counts as empty.")
    below = tuple(line for line in empty if not start or line > top[start - 1][0])
    spaced = header is not None and start < len(top) and top[start][0] > top[start - 1][0] + 1
    return Table(
        cells=cells,
        header=header,
        lines=lines,
        notes=tuple(notes),
        separator=separator,
        sheet=sheet,
        empty=below,
        spaced=spaced,
        encoding=encoding,
    )


def _filled(rows: Iterable[Row], empty: list[int]) -> Iterator[Row]:
    for row in rows:
        if (text := "".join(row[1])).strip():
            yield row
        elif row[1] and not text:
            empty.append(row[0])
            check_shape(len(empty), 1)


def _gather(
    rows: Iterator[Row], most: int, width: int, empty: list[int]
) -> tuple[Ints, Texts, int]:
    """Pack the rows into one array, a few at a time. Also return the first short one's line."""
    most = min(most, MAX_ROWS, MAX_CELLS // width)
    lines = np.empty(most, np.int64)
    packed = np.empty(most * width, np.dtypes.StringDType())
    count = short = 0
    while chunk := list(islice(rows, 1 + 600 // width)):
        texts = [cells for _, cells in chunk]
        if set(map(len, texts)) != {width} or not all([row[0].strip() for row in texts]):
            chunk = list(_filled(chunk, empty))
            short = short or next((line for line, cells in chunk if len(cells) < width), 0)
            texts = [_fitted(line, cells, width) for line, cells in chunk]
        start = count
        count = count + len(chunk)
        check_shape(count, width)
        lines[start:count] = [line for line, _ in chunk]
        flat = chain.from_iterable(texts)
        packed[start * width : count * width] = np.fromiter(flat, object, len(chunk) * width)
    return lines[:count], packed[: count * width].reshape(count, width), short


def _fitted(line: int, cells: list[str], width: int) -> list[str]:
    if len(cells) > width and "".join(cells[width:]).strip():
        raise ValueError(
            f"Line {line} has {len(cells)} cells, but the table has {width} columns. Name every "
            "column, and put quotes round any cell that holds the separator, such as a number "
            "with a decimal comma."
        )
    return cells if len(cells) == width else (cells + [""] * width)[:width]


def _from_frame(frame: Any) -> Table:
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(allow_duplicates=True)
    check_shape(*frame.shape)
    if frame.empty:
        raise ValueError("The table is empty. It needs one row for each case.")
    cells = np.empty(frame.shape, np.dtypes.StringDType())
    for at, (_, column) in enumerate(frame.items()):
        cells[:, at] = column.astype(str).to_numpy(object)
        cells[column.isna().to_numpy(), at] = ""
    return Table(cells, list(map(str, frame.columns)), np.arange(len(frame)), unit="row")


def _parquet(data: bytes) -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ValueError("Reading Parquet needs pyarrow. Run `pip install pyarrow`.") from None
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        batches = []
        size = 0
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        for batch in file.iter_batches(4096):
            size += batch.nbytes
            check_size(size, "Unpacked, the file is at least")
            batches.append(batch)
        return pyarrow.Table.from_batches(batches, file.schema_arrow).to_pandas()
    except (pyarrow.ArrowException, OSError):
        raise ValueError("The Parquet file is damaged or incomplete. Make it again.") from None
