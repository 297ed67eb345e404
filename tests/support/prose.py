"""Read the numbers that a text states, so that a test holds no copy of them.

A template is a phrase of the text, with ``{}`` for each number and ``…`` for a stretch to skip.
Line breaks, ``**`` and ``$`` are ignored.
"""

import ast
import functools
import re
from fractions import Fraction

from support import lessons

_COUNT = "zero one two three four five six seven eight nine ten eleven twelve"
WORDS = {word: i for i, word in enumerate(_COUNT.split())} | {"twenty": 20, "none": 0}
DIGITS = r"[−+-]?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?%?"
NUMBER = rf"(?<![\w.])({DIGITS}|(?i:{'|'.join(WORDS)})\b)(?!\.?\d)"


class Prose:
    def __init__(self, text):
        self.text, self.seen = _plain(text), set()

    def read(self, template):
        """The number, or the numbers, in a phrase. Wherever it stands they must be the same."""
        [values] = {tuple(map(_value, printed)) for printed in self._find(template)}
        return values if len(values) > 1 else values[0]

    def says(self, template, *values):
        """Assert that each value, rounded as the text rounds it, is the number in its place."""
        for found in self._find(template):
            for printed, value in zip(found, values, strict=True):
                assert abs(_value(printed) - value) <= _half_a_digit(printed), (
                    f"{template!r} has {printed}, but the value is {value}"
                )

    def unread(self):
        """Each decimal, fraction and percentage that no test has read, in its context."""
        return [
            f"{self.text[max(m.start() - 50, 0) : m.start()]}«{m[0]}»{self.text[m.end() :][:30]}"
            for m in re.finditer(DIGITS, self.text)
            if re.search("[./%]", m[0]) and m[0] not in ("0.5", "0/0") and m.end() not in self.seen
            if not re.search(r"(xercises?|Sections?) $", self.text[: m.start()])
        ]

    def _find(self, template):
        pattern = re.escape(_plain(template)).replace(r"\{\}", NUMBER).replace("…", ".{0,200}?")
        matches = list(re.finditer(pattern, self.text))
        assert matches, f"the text no longer says {template!r}"
        self.seen |= {m.end(i + 1) for m in matches for i in range(len(m.groups()))}
        return [match.groups() for match in matches]


def of(prefix):
    """A lesson's markdown, and the words of its predictions."""
    return _of(next(name for name in lessons.NAMES if name.startswith(prefix)))


@functools.cache
def _of(name):
    parts = []
    for cell in lessons.cells_of(name):
        if cell.cell_type == "markdown":
            parts.append(re.sub(r"```.*?```|^> ?", "", cell.source, flags=re.S | re.M))
            continue
        for call in ast.walk(ast.parse(cell.source)):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Predict":
                question, options = call.args
                pairs = zip(options.keys, options.values, strict=True)
                parts += [question.value, *(f"{key.value}: {why.value}" for key, why in pairs)]
    return Prose("\n".join(parts))


def readme():
    return Prose((lessons.NOTEBOOKS.parent / "README.md").read_text(encoding="utf-8"))


def verdict(lead, error):
    """The course's word for a lead: within two standard errors, it is a tie."""
    return "ties" if abs(lead) < 2 * error else "wins" if lead > 0 else "loses"


def _plain(text):
    return " ".join(text.replace("**", "").replace("$", "").split())


def _value(printed):
    if printed.lower() in WORDS:
        return WORDS[printed.lower()]
    number = Fraction(printed.replace("−", "-").replace(",", "").rstrip("%"))
    if printed.endswith("%"):
        return float(number / 100)
    return float(number) if re.search("[./]", printed) else int(number)


def _half_a_digit(printed):
    if "/" in printed:
        return 1e-9
    decimals = len(printed.rstrip("%").partition(".")[2]) + 2 * printed.endswith("%")
    return 0.5 * 10.0**-decimals + 1e-12
