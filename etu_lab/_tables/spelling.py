"""What one cell of text could mean: a number, a class, or nothing."""

import re
import unicodedata
from collections.abc import Iterable

from etu_lab._shared.inputs import label_meaning

_NUMBER = re.compile(r"\s*[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+−]?\d+)?\s*%?\s*")
# What people type for a missing value, as `class_key` spells it.
GAPS = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "?", "-", "—", "."}
_TRANSLATED = {"wahr": "true", "falsch": "false", "vrai": "true", "faux": "false"}  # spreadsheets


def is_number(text: str) -> bool:
    """Say whether `text` is a number, with a decimal point or comma, or a percentage."""
    return bool(_NUMBER.fullmatch(text))


def is_value(text: str) -> bool:
    """Say whether `text` is a number or a usual spelling of a label."""
    return is_number(text) or label_meaning(class_key(text)) is not None


def class_key(value: object) -> str:
    """Return one spelling for " Churn" and "churn", and for 1, "1,0", "LABEL_1" and "2:1"."""
    text = unicodedata.normalize("NFKC", str(value)).strip().casefold()
    if text.startswith(("label_", "__label__", "1:", "2:")):  # Hugging Face, fastText and Weka
        text = re.sub(r"^(label_(?=\d)|__label__|\d:)", "", text)
    try:
        return f"{float(text.replace(',', '.').replace('−', '-')) + 0.0:.15g}"
    except ValueError:
        return _TRANSLATED.get(text, text)


def shortened(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, the last of them an ellipsis."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str) -> str:
    """Quote a user's text in a message, briefly."""
    return repr(shortened(text, 60))


def listed(texts: Iterable[str]) -> str:
    """Quote the first dozen of a user's names or values."""
    shown = [quoted(text) for text in texts]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12} more" if len(shown) > 12 else "")
