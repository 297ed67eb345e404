"""Read a class list, as a learning platform or a spreadsheet saves it."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from math import isqrt
from pathlib import Path

from etu_lab._tables.source import file_bytes
from etu_lab._tables.table import Layout, parse
from etu_lab._tables.text import Row
from etu_lab.teaching._homework import headings
from etu_lab.teaching._homework.headings import is_our_item
from etu_lab.teaching._homework.headings import plain as _plain
from etu_lab.teaching._homework.register import Register

MOST_STUDENTS = 2000


@dataclass(frozen=True)
class Roster:
    """By id, each student's name and the cells that say who they are. The ids are in `column`."""

    column: str
    skipped: dict[int, str]  # the lines that a platform added, each with its first words
    names: dict[str, str] = field(default_factory=dict)
    identities: dict[str, dict[str, str]] = field(default_factory=dict)


def read(path: Path, column: str | None, known: Register) -> Roster:
    """Take the ids from `column`, or else from where the class's ids are, or a usual heading."""
    before = _plain(known.column)
    wanted = [_plain(column)] if column else [*filter(None, [before]), *headings.IDS]

    def find_header(top: list[Row], _: str) -> Layout:
        for at, (_line, cells) in enumerate(top):
            if set(map(_plain, cells)) & set(wanted):
                return cells, at + 1, len(cells)
        ids_only = all(
            len(cells) == 1 and re.fullmatch(r"\S*[\d@]\S*", cells[0].strip()) for _, cells in top
        )
        if ids_only and not column:
            return None, 0, 1
        for line, cells in top:
            if set(map(_plain, re.split("[,;]", cells[0]))) & set(wanted):
                raise ValueError(
                    f"Line {line} of {path} names several columns, but most lines below it have "
                    "one. Give every line the same separators as the header."
                )
        widest = max((cells for _, cells in top), key=lambda cells: sum(map(bool, cells)))
        problem = f"has no column {column!r}" if column else "has no column that looks like an id"
        raise ValueError(f"{path} {problem}. Name one with --id: {', '.join(widest)[:200]}.")

    table = parse(file_bytes(path), find_header, limit=2 * MOST_STUDENTS)
    headers = [header.strip() for header in table.header or [known.column or "id"]]
    plain = list(map(_plain, headers))
    headers = list(map(headings.SPELLING.get, plain, headers))
    every = {
        line: [re.sub(r"""^="(.*)"$|^'(\d+)$|^#$""", r"\1\2", cell.strip()) for cell in row]
        for line, row in zip(table.lines.tolist(), table.cells.tolist(), strict=True)
    }
    rows = {line: row for line, row in every.items() if _is_student(row, plain)}
    offered = [plain.index(name) for name in wanted if name in plain]
    rows = dict(dropwhile(lambda item: _describes_the_columns(item[1], offered), rows.items()))
    was_cut_short = len(every) >= 2 * MOST_STUDENTS
    if was_cut_short or not 0 < len(rows) <= MOST_STUDENTS:
        count = f"over {MOST_STUDENTS:,}" if rows else "0"
        raise ValueError(f"{path} lists {count} students. It must list 1 to {MOST_STUDENTS:,}.")
    if len(list(filter(is_our_item, headers))) > 1:
        raise ValueError(f"{path} has two items named as this homework is. Rename one of them.")
    columns = list(zip(*rows.values(), strict=True))
    found = {i: sum(c.removeprefix("#") in known.students for c in columns[i]) for i in offered}
    half = len(known.students) / 2
    at = max(offered, key=lambda i: (found[i] > half, plain[i] == before, all(columns[i])))
    parts = _name_columns(plain, columns, at)
    kept = [
        i
        for i, cells in enumerate(columns)
        if i in (at, *parts)
        or plain[i] in headings.IDS
        or re.fullmatch(headings.ALSO_KEPT, plain[i])
        or all("@" in cell for cell in cells)
    ]

    skipped = {
        line: next(filter(None, row), "")[:40] for line, row in every.items() if line not in rows
    }
    roster = Roster(headers[at], skipped)
    addresses = {student.casefold(): student for student in known.students if "@" in student}
    for line, row in rows.items():
        # Brightspace puts # before an id. A class that was made with the # keeps it.
        student = row[at] if row[at] in known.students else row[at].removeprefix("#")
        if not _plain(student) or not student.isprintable() or len(student) > 200:
            raise ValueError(f"Line {line} of {path} has no usable id under {headers[at]!r}.")
        if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", student):
            raise ValueError(
                f"Line {line} of {path} has the id {student}: a spreadsheet has rounded it. "
                "Export the list again, and do not save it from the spreadsheet."
            )
        if "@" in student and student not in known.students:  # an address has no letter case
            student = addresses.setdefault(student.casefold(), student)
        name = " ".join(word for i in parts for word in row[i].split())
        if roster.names.setdefault(student, name) != name:
            raise ValueError(f"Line {line} of {path} gives the id {student!r} to a second person.")
        roster.identities[student] = {headers[i]: row[i] for i in kept}
    return roster


def _is_student(row: list[str], header: list[str]) -> bool:
    cells = list(map(_plain, row))
    return cells != header and not re.search(headings.NOBODY, "|".join(filter(None, cells)))


def _describes_the_columns(row: list[str], ids: list[int]) -> bool:
    """Above the students, a row with no id of any kind may give due dates or points."""
    has_id = any(row[i] for i in ids) or any("@" in cell for cell in row)
    text = " ".join(row)
    has_no_name = not re.search(r"[^\W\d_]", text)
    return not has_id and (has_no_name or bool(re.search(headings.ABOUT_COLUMNS, text)))


def _name_columns(plain: list[str], columns: list[tuple[str, ...]], ids: int) -> list[int]:
    """Find names by their headings. In another language, take the first columns of varied words."""
    usual = [plain.index(name) for name in headings.NAMES + headings.NAME_PARTS if name in plain]
    if len(usual) > 1 or set(plain) & set(headings.NAMES):
        return usual
    worded = [
        i
        for i, cells in enumerate(columns[:4])
        if i != ids and plain[i] not in headings.IDS and len(set(cells)) >= isqrt(len(cells))
        if all(_plain(cell).isalpha() and "@" not in cell for cell in cells)
    ]
    return sorted(list(dict.fromkeys(usual + worded))[:2])
