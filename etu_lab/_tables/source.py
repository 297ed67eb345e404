"""A file's bytes, and the limits on what is read."""

import gzip
import io
import os
import zlib
from pathlib import Path

# Two files at these limits fit in the 2 GB that Binder allows.
MAX_MB = 64
MAX_ROWS = 1_200_000
MAX_CELLS = 8_000_000
MAX_COLUMNS = 16_384  # a spreadsheet's own limit

SAVE_AS = "Save the table as CSV (UTF-8) or .xlsx."


def file_bytes(name: str | os.PathLike[str]) -> bytes:
    """Read a file, unless it is too large."""
    path = Path(os.path.expanduser(name))  # Path.expanduser raises RuntimeError for "~nobody"
    try:
        if path.is_dir():
            raise ValueError(f"{path} is a folder. Name a file in it.")
        if not path.is_file():
            raise ValueError(f"There is no file at {path.absolute()}. Check the path.")
        check_size(path.stat().st_size, "The file is")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None


def unpacked(data: bytes) -> bytes:
    """Undo gzip, reading no further than the limit."""
    check_size(len(data), "The file is")
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_MB * 10**6 + 10**5)
        except (OSError, EOFError, zlib.error):
            raise ValueError("The gzip file is damaged or incomplete. Make it again.") from None
        check_size(len(data), "Unpacked, the file is at least")
    return data


def check_size(size: int, what: str) -> None:
    """Refuse a file past the limit."""
    if size > MAX_MB * 1e6:
        raise ValueError(
            f"{what} {size / 1e6:,.1f} MB, and the limit is {MAX_MB} MB. "
            "Save only the id, score and label columns, as CSV."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that would not fit in memory, however small its file."""
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
            f"{MAX_CELLS:,} cells. Keep only the id, score and label columns, or fewer rows."
        )
