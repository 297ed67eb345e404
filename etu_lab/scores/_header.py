"""Find the header among the first rows of a table of scores."""

from collections import Counter

from etu_lab._shared.inputs import is_missing
from etu_lab._tables.source import SAVE_AS
from etu_lab._tables.spelling import GAPS, class_key, is_number, is_value, quoted
from etu_lab._tables.table import Layout
from etu_lab._tables.text import Row
from etu_lab.scores._names import LABELS, hints, kind


def above_numbers(top: list[Row], separator: str) -> Layout:
    """Take as the header the fullest row of names that stands above the numbers."""
    rows = [[cell.strip() for cell in cells] for _, cells in top]
    body = rows[len(rows) // 2 :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    cells = [(i, c) for row in body for i, c in enumerate(row) if is_value(c)]
    tally = Counter(i for i, _ in cells)
    valued = {i for i, count in tally.items() if count >= len(body) / 2} or set(tally)
    if not valued:
        raise ValueError(
            f"The file has no rows of numbers: line {top[0][0]} is {quoted(' '.join(rows[0]))}. "
            "It needs a column of scores, one row for each case. If it is a formula, open the file "
            f"in a spreadsheet first, to calculate it. {SAVE_AS}"
        )
    # Above a column of numbers, "y" is a name and not a spelling of "yes".
    worded = {i for i, cell in cells if not is_number(cell)}

    def fits(i: int, cell: str) -> bool:
        return is_value(cell) if i in worded else is_number(cell)

    def values(row: list[str]) -> int:
        return sum(fits(i, row[i]) for i in valued if i < len(row))

    def merit(at: int) -> tuple[int, int, int]:
        names = {cell for cell in rows[at] if not is_missing(class_key(cell), GAPS)}
        return min(len(names), width), sum(bool(hints(name)) for name in names), at

    def could_be_header(row: list[str]) -> bool:
        texts = [cell for cell in row if not is_missing(class_key(cell), GAPS)]
        spans = len(texts) > 1 or (len(texts) == 1 and (width == 1 or row[0] == ""))
        known = any(hints(cell) and not fits(i, cell) for i, cell in enumerate(row) if i in valued)
        return spans and (known or not values(row))

    numbered = [str(i) for i in range(width)]  # what pandas calls columns that have no names
    has_index = rows[0] == ["", *numbered[:-1]]
    labels = [
        cell
        for cell in rows[0]
        if kind(cell) in LABELS and not any(cell in row for row in rows[1:])
    ]
    has_classes = {"0", "1"} <= set(rows[0]) and labels  # as in "0,1,class"
    is_a_table = len(rows) > 1 and width > 1
    numbers_are_names = has_index or has_classes
    if is_a_table and numbers_are_names:
        return top[0][1], 1, width
    first = max(range(len(rows)), key=lambda at: values(rows[at]))  # the first complete data row
    candidates = [at for at in range(first) if could_be_header(rows[at])]
    if not candidates:
        if rows[0] == numbered:
            raise ValueError(
                f"Line {top[0][0]} ({', '.join(numbered[:6])}) could be column numbers or a case. "
                "Replace it with column names, or put a line of names above it."
            )
        # Only a lone cell above a wider table is a title. Any other row is data, good or bad.
        start = next(at for at, row in enumerate(rows) if width == 1 or values(row) or any(row[1:]))
        return None, start, width if separator else max(map(len, rows))

    at = max(candidates, key=merit)
    header = top[at][1]
    if separator == " " and header[0] == "#":  # numpy.savetxt
        header = header[1:]
    if separator in (" ", "\t", ";") and len(header) == width - 1 and all(r[-1] for r in body):
        header = ["", *header]  # R gives its row names no heading
    if not separator:  # a sheet has no separators to miscount, so a column may lack a heading
        header = header + [""] * (max(map(len, rows[at:])) - len(header))
    return header, at + 1, len(header)
