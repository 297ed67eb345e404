"""A cap and a batch size, as the user typed them."""

import re

from etu_lab._job.files import File
from etu_lab._tables.spelling import quoted


def refuse_cap_without_batches(file: File) -> None:
    if column := file.data._unused_batches:
        raise ValueError(
            f"The cap counts the flags in a batch, and {file.name} has no batch column, though "
            f"{quoted(column)} looks like one. Choose it as the batch column (by=…), or else say "
            "how many cases a batch has (size=…)."
        )


def parse_count(text: str | None, what: str) -> int | None:
    if text is None:
        return None
    if not re.fullmatch(r"0*[1-9]\d{0,14}|[1-9]\d{0,2}(,\d{3}){1,4}", text.strip()):
        raise ValueError(f"{what} is {quoted(text)}, but must be a whole number, 1 or more.")
    return int(text.replace(",", ""))
