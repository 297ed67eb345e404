"""The flags of `compare` and `decide`: check them, and name them in the reader's messages."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from etu_lab import rules
from etu_lab._shared.questions import reworded
from etu_lab._shared.saving import check_new

_RULES = dict(
    zip(
        ["half", "pu", "daily", "etu", "top", "near", "baseline"],
        [*rules.NAMES, *rules.RIVALS, rules.ALL],
        strict=True,
    )
)


def check(options: Namespace) -> None:
    """Refuse what is wrong whatever the files hold."""
    if options.by is not None and options.batch_size is not None:
        raise ValueError("--by and --batch-size both say what a batch is. Give only one of them.")
    if options.zero_division not in (None, "0", "1"):
        raise ValueError(f"--zero-division is {options.zero_division!r}, but must be 0 or 1.")
    if path := options.to or options.save:
        check_new(path)
    if options.to and path.suffix.lower() in (".gz", ".parquet", ".xls", ".ods", ".json"):
        raise ValueError(f"Decisions are saved as .csv, .tsv or .xlsx, and not as {path.suffix}.")


def check_beside_rule(options: Namespace) -> None:
    """Refuse the flags that make no sense with a saved rule."""
    name = options.labelled.name
    if not options.new:
        raise ValueError(f"{name} is a saved rule. To apply it, use `etu-lab decide`.")
    if options.new_by and options.batch_size is not None:
        raise ValueError("--new-by and --batch-size both say what a batch is. Give only one.")
    for flag in "metric", "zero_division", "forward":
        if getattr(options, flag):
            raise ValueError(
                f"--{flag.replace('_', '-')} was settled when {name} was saved. Leave it out, or "
                "compare the rules and save one again."
            )


def rule(typed: str | None) -> str | None:
    """Return the full name of the rule that --rule names."""
    if typed is None:
        return None
    for short, name in _RULES.items():
        if typed.lower().replace("-", " ").replace("_", " ") in (short, name.lower()):
            return name
    raise ValueError(f"--rule is {typed!r}, but must be one of {', '.join(_RULES)}.")


@contextmanager
def in_errors(*, is_new: bool, name: str = "") -> Iterator[None]:
    """Let an error about a file name that file, and the flags that would settle it."""
    try:
        yield
    except ValueError as error:
        text = in_message(error, is_new)
        raise ValueError(text if name in text else f"{name}: {text}") from None


def in_message(message: object, is_new: bool) -> str:
    """Put flags in place of the arguments that a message names."""

    def flag(argument: str) -> str:
        if argument == "size":
            return "--batch-size"
        own = is_new and argument in ("score", "by", "predicted")
        return f"--new-{argument}" if own else f"--{argument}"

    def hint(argument: str) -> str:
        return " (--as-they-stand)" if argument == "margins" else f" ({flag(argument)} ...)"

    def answer(argument: str, value: Any) -> str | None:
        if value is False:  # a comparison cannot do without labels
            return "--as-they-stand" if argument == "predicted" else None
        if value is True:
            return flag(argument)
        return flag(argument) + ("=" if value.startswith("-") else " ") + shlex.quote(value)

    return reworded(message, hint, answer)
