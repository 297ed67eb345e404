"""A question about a user's file, with the answers that would settle it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Option(NamedTuple):
    """An argument of `scores.read`, a value for it, and a few words on what that would mean."""

    argument: str
    value: Any
    meaning: str = ""


class Question(ValueError):
    """The file can be read in more than one way. The options are listed, and none is preferred."""

    MOST = 8

    def __init__(self, text: str, options: Sequence[Option] = ()) -> None:
        self.text = text
        self.options = options
        super().__init__(self.worded(lambda argument, value: f"{argument}={value!r}"))

    def worded(self, spell: Callable[[str, Any], str | None]) -> str:
        """Return the question with each option spelled as a flag, say. None leaves one out."""
        answers = [
            f"{spelled} ({option.meaning})" if option.meaning else spelled
            for option in self.options
            if (spelled := spell(option.argument, option.value))
        ]
        if len(answers) > self.MOST:
            answers[self.MOST - 1 : -1] = [f"or one of {len(answers) - self.MOST} more"]
        return f"{self.text}: {'; '.join(answers)}." if answers else f"{self.text}."


def reworded(
    message: object, hint: Callable[[str], str], answer: Callable[[str, Any], str | None]
) -> str:
    """Put a message in the terms of the command line or the workbench.

    `hint` replaces each "(score=…)" in its text, and `answer` spells each option of a question.
    """
    text = message.worded(answer) if isinstance(message, Question) else str(message)
    return re.sub(
        r" \((score|label|by|margins|size)=(…|True)\)", lambda found: hint(found[1]), text
    )
