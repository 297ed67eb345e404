"""What a column of text holds: numbers, classes, or the keys of batches."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etu_lab._shared.dates import looks_like_a_date
from etu_lab._shared.inputs import ROUNDING, Floats, Ints, is_missing, label_meaning
from etu_lab._tables.spelling import GAPS, class_key, is_number, is_value, quoted, shortened
from etu_lab._tables.table import Table, Texts
from etu_lab.scores._names import words

MAX_CLASSES = 50
_NOTHING = {"none", "null", "na", "n/a", "-", "—"}  # a gap, or else a name for "nothing wrong"

_THOUSANDS = re.compile(r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?")
_DECIMALS = re.compile(r"[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?")
_WHOLE = re.compile(r"\s*[-+−]?(0|[1-9]\d{0,2}(\.\d{3})*)\s*")
_PLAINLY = "Save the column with no thousands separator, or with more than three decimals."


class Column:
    """One column. Its kind is judged from a sample, and all of it is read only if it is used."""

    def __init__(self, table: Table, name: str, cells: Texts, heading: str) -> None:
        self.table = table
        self.cells = cells
        self.name = name  # which is distinct, even if the heading is not
        self.heading = heading
        self.in_percent = "%" in heading or bool({"percent", "pct"} & set(words(heading)))

    def head(self) -> "Column":
        """Return its first rows, for a check that need not read it all."""
        return Column(self.table, name=self.name, cells=self.cells[:2000], heading=self.heading)

    @property
    def glimpse(self) -> str:
        """A few of its values, to know it by."""
        shown = list(dict.fromkeys(text.strip() for text in self.cells[:200].tolist()))
        texts = [shortened(" ".join(text.split()), 16) or "''" for text in shown[:3]]
        return " | ".join([*texts, "..."] if len(shown) > 3 else texts)

    @cached_property
    def sample(self) -> dict[str, str]:
        """The first distinct values that are not missing, each under its `class_key`."""
        enough = np.clip(50_000 // self.table.cells.shape[1], MAX_CLASSES + 10, 1000)
        seen = list(dict.fromkeys(self.cells[:1000].tolist()))
        if len(seen) < MAX_CLASSES + 10:  # a rare class may be anywhere
            seen = self.coded[0]
        found: dict[str, str] = {}
        for text in seen[:enough]:
            found.setdefault(class_key(text), text.strip())
        real = {key: text for key, text in found.items() if not is_missing(key, GAPS)}
        # Beside one word, as in "NA" and "fraud", such a name can only be the other class.
        gaps = found.keys() & _NOTHING
        beside_one_word = len(real) == 1 and not is_number(*real.values())
        all_are_names = bool(real) and not any(map(is_value, real.values()))
        none_among_names = all_are_names and found.get("none") == "none"
        gap_is_a_class = beside_one_word or none_among_names
        if len(gaps) == 1 and gap_is_a_class:
            return {key: text for key, text in found.items() if key in real or key in gaps}
        return real

    @cached_property
    def graded(self) -> bool:
        """Mostly numbers, and not just 0, 1 and -1."""
        keys = [key for key, text in self.sample.items() if is_number(text)]
        return 2 * len(keys) >= len(self.sample) and None in map(label_meaning, keys)

    @cached_property
    def dates(self) -> bool:
        """Mostly dates, with or without a time of day."""
        texts = list(self.sample.values())[:20]
        return 2 * sum(map(looks_like_a_date, texts)) > len(texts)

    @property
    def hashes(self) -> Ints:
        """A number for each cell, which equal cells share. Unlike `coded`, it keeps no texts."""
        return np.fromiter(map(hash, self.cells), np.int64, len(self.cells)) >> 1

    def is_class(self, key: str) -> NDArray[np.bool_]:
        """Return which cells hold this class, in any of its usual spellings."""
        texts, codes = self.coded
        keys = [class_key(text) for text in texts]
        meaning = label_meaning(key)
        same = [k == key if meaning is None else label_meaning(k) == meaning for k in keys]
        return np.array(same)[codes]

    @cached_property
    def coded(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct texts, and each row's position among them."""
        codes: dict[str, int] = defaultdict(count().__next__)
        rows = np.fromiter(map(codes.__getitem__, self.cells.tolist()), np.int32, len(self.cells))
        return list(codes), rows

    @cached_property
    def numbers(self) -> Floats:
        """The cells as numbers, with NaN for any that is none."""
        self._refuse_points_that_may_part_thousands()
        if not self.in_percent:
            try:
                return self._finite(self.cells.astype(np.float64))
            except ValueError:
                pass
        plain = np.strings.replace(np.strings.strip(self.cells), "−", "-")
        percent = np.strings.endswith(plain, "%")
        plain = np.strings.rstrip(plain, "% \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}")
        if (np.strings.find(plain, ",") >= 0).any():
            plain = self._without_commas(plain)
        values = self._finite(_floats(plain))
        if percent.any() and (bare := ~percent & (np.abs(values) > 0)).any():
            raise ValueError(
                f"Column {quoted(self.name)} mixes percentages and plain numbers: "
                f"{self.cell(percent)} and {self.cell(bare)}. Write them all in one way."
            )
        if percent.any() or self.in_percent:
            # Moving the point in the text gives the very float that the fraction would have given.
            shifted = _floats(np.strings.add(plain, "e-2"))
            return np.where(np.isnan(shifted + values), values / 100, shifted)
        return values

    @cached_property
    def outside(self) -> NDArray[np.bool_]:
        """Which of the numbers cannot be probabilities."""
        return np.abs(self.numbers - 0.5) > 0.5 + ROUNDING

    def cell(self, flags: NDArray[Any]) -> str:
        """Name the first flagged cell, for a message."""
        at = flags.argmax()
        return f"{self.table.unit} {self.table.lines[at]} has {quoted(self.cells[at])}"

    def refuse(self, bad: NDArray[np.bool_], fault: str, remedy: str) -> None:
        """Raise an error that names the first bad cell, if there is one."""
        if not bad.any():
            return
        text = self.cells[bad.argmax()]
        blank_in_a_sheet = self.table.sheet and not text
        if text.startswith("=") or blank_in_a_sheet:
            remedy += (
                " If it is a formula, open the file in a spreadsheet and save it, to calculate it."
            )
        if text.startswith(("[", "{")):
            remedy = "Save one plain number for each case. From predict_proba, that is `[:, 1]`."
        raise ValueError(
            f"In column {quoted(self.name)}, {self.cell(bad)}{fault} "
            f"({bad.sum():,} of {len(bad):,} rows). {remedy}"
        )

    def _finite(self, values: Floats) -> Floats:
        odd = np.isinf(values) | (np.strings.find(self.cells, "_") >= 0)  # Python reads 1_0 as 10
        return np.where(odd, np.nan, values)

    def _refuse_points_that_may_part_thousands(self) -> None:
        """Where decimal commas are the custom, 1.066 is a thousand and sixty-six."""
        if not self.table.separator or not all(map(_WHOLE.fullmatch, self.cells[:200].tolist())):
            return
        pointed = np.strings.find(self.cells, ".") >= 0
        hundreds = ~pointed & (np.strings.str_len(self.cells) >= 3)
        doubtful = pointed.any() and (self.table.separator == ";" or hundreds.any())
        if doubtful and all(map(_WHOLE.fullmatch, self.cells.tolist())):
            text = self.cells[pointed.argmax()]
            self.refuse(pointed, f", which could mean {text} or {text.replace('.', '')}", _PLAINLY)

    def _without_commas(self, texts: Texts) -> Texts:
        """Decide, for a whole column, whether commas mark decimals or thousands."""
        cells = texts.tolist()
        as_thousands = np.array([bool(_THOUSANDS.fullmatch(text)) for text in cells])
        as_decimals = np.array([bool(_DECIMALS.fullmatch(text)) for text in cells])
        decimal, thousands = as_decimals & ~as_thousands, as_thousands & ~as_decimals
        if decimal.any() and thousands.any():
            raise ValueError(
                f"Column {quoted(self.name)} mixes decimal commas and points: {self.cell(decimal)} "
                f"and {self.cell(thousands)}. Write them all in one way."
            )
        if not (decimal | thousands).any():
            either = as_decimals & (np.strings.find(texts, ",") >= 0)
            text = cells[either.argmax()]
            self.refuse(
                either,
                f", which could mean {text.replace(',', '.')} or {text.replace(',', '')}",
                _PLAINLY,
            )
        fits, grouping = (as_decimals, ".") if decimal.any() else (as_thousands, ",")
        pairs = zip(cells, fits.tolist(), strict=True)
        clean = [text.replace(grouping, "").replace(",", ".") if fit else "" for text, fit in pairs]
        return np.array(clean, dtype=texts.dtype)


def _floats(texts: Texts) -> Floats:
    def one(text: str) -> float:
        try:
            return float(text)
        except ValueError:
            return np.nan

    return np.fromiter(map(one, texts), np.float64, len(texts))
