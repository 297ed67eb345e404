"""Check a learner's answer: correct, not attempted, or a hint that fits the mistake."""

import copy
import importlib
import inspect
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True, repr=False)  # a repr would give the answer away
class Exercise:
    """What an exercise expects. Pass it to `check` in place of a number.

    Parameters
    ----------
    answer
        A number, a list of numbers or a word; or, with `cases`, a function.
    hint : str
        Said after a mistake that is not listed.
    mistakes : list of (wrong answer, hint)
    cases : list of tuples
        The arguments on which the learner's function must agree with `answer`.
    tolerance : float, optional
        The default is two decimals for a value, and 1e-9 for a function.
    judge : callable, optional
        Where many answers are right: ``judge(answer)`` returns whether this one is, and a sentence.
    also : list of (function, remark)
        With `cases`: other functions that are right too, each with what to say about it.

    Examples
    --------
    >>> recall = Exercise(0.75, "Divide by the frauds.", mistakes=[(0.6, "That is precision.")])
    >>> check(recall, 3 / 5)
    Not yet. That is precision.
    """

    answer: Any
    hint: str = ""
    mistakes: Sequence[tuple[Any, str]] = ()
    cases: Sequence[tuple[Any, ...]] = ()
    tolerance: float | None = None
    judge: Callable[[Any], tuple[bool, str]] | None = None
    also: Sequence[tuple[Callable[..., Any], str]] = ()

    def __post_init__(self) -> None:
        if any(not isinstance(m, tuple | list) or len(m) != 2 for m in self.mistakes):
            raise ValueError("mistakes must be a list of pairs: [(wrong answer, hint), …].")
        if any(not isinstance(case, tuple | list) for case in self.cases):
            raise ValueError("Each of cases must be a tuple of arguments, such as (0.5,).")
        if self.also and not self.cases:
            raise ValueError("also holds functions, which need cases. For values, pass a judge.")
        for value in [] if self.judge else [self.answer, *(wrong for wrong, _ in self.mistakes)]:
            if callable(value) != bool(self.cases):
                raise ValueError("A function as an answer needs cases, and cases need functions.")
            if self.cases or isinstance(value, str):
                continue
            if _is_blank(value) or _numbers(value) is None:
                raise ValueError(
                    f"An answer is a number, a list of numbers or a word, not {value!r}. "
                    "For anything else, pass a judge."
                )


@dataclass(frozen=True, repr=False)
class Verdict:
    """The answer of `check`. It is true if the exercise is solved."""

    status: Literal["correct", "not attempted", "not yet"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}".strip()

    def _repr_markdown_(self) -> str:
        mark = {"correct": "✓", "not attempted": "○", "not yet": "✗"}[self.status]
        return f"> {mark} **{self.status.capitalize()}.** {self.message}"


_UNFILLED = Verdict("not attempted", "Put your answer in place of `...` and run the cell again.")


def check(exercise: str | Exercise, answer: Any) -> Verdict:
    """Check your answer to an exercise, such as ``check("4.1", 0.5)``.

    >>> check("4.1", ...).status
    'not attempted'
    """
    expected = exercise if isinstance(exercise, Exercise) else find(exercise)
    if _is_blank(answer):
        return _UNFILLED
    if expected.judge:
        return _check_by(expected.judge, answer, expected.hint)
    if expected.cases:
        return _check_function(expected, answer)
    return _check_value(expected, answer)


def find(exercise: str) -> Exercise:
    """Return the exercise with this number."""
    lesson = str(exercise).partition(".")[0].zfill(2)
    try:
        module = importlib.import_module(f"etu_lab.teaching._exercises.lesson{lesson}")
        return module.EXERCISES[str(exercise)]
    except (ModuleNotFoundError, KeyError):
        raise ValueError(
            f'There is no exercise {exercise!r}. Give the number in its heading, such as "4.1".'
        ) from None


def _check_by(judge: Callable[[Any], tuple[bool, str]], answer: Any, hint: str) -> Verdict:
    try:
        good, message = _call(judge, (answer,))
    except Exception as error:  # an answer can be of the wrong form in any number of ways
        value = re.match(r"\w+\[.*?\] (is .*?\.)( |$)", str(error))  # as the library names one
        cause = f"One value {value[1]}" if value else "That is not in the form asked for."
        if not getattr(judge, "__module__", "").startswith("etu_lab"):  # its author needs the error
            cause = f"That answer could not be tried: {_code(str(error), quote=False)}"
        return Verdict("not yet", _slip(answer) or f"{cause} {hint}")
    return Verdict("correct" if good else "not yet", message)


def _check_value(expected: Exercise, answer: Any) -> Verdict:
    tolerance = 0.00501 if expected.tolerance is None else expected.tolerance
    if _same(answer, expected.answer, tolerance):
        return Verdict("correct", "")
    for wrong, hint in expected.mistakes:
        if _same(answer, wrong, tolerance):
            return Verdict("not yet", hint)
    hint = (
        _near_miss(answer, expected.answer, tolerance)
        or _wrong_form(answer, expected.answer)
        or f"{_right_parts(answer, expected.answer, tolerance)}{expected.hint}"
    )
    return Verdict("not yet", f"You gave {_code(answer)}. {hint}")


def _check_function(expected: Exercise, function: Any) -> Verdict:
    if not callable(function):
        return Verdict("not yet", "Pass the function itself, with no brackets after its name.")
    tolerance = 1e-9 if expected.tolerance is None else expected.tolerance
    results = []
    for case in expected.cases:
        try:
            results.append(_call(function, case))
        except NotImplementedError:
            return _UNFILLED
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            return Verdict("not yet", f"In {_written(function, case)}, {_failure(error)}")
    if all(_is_blank(result) for result in results):
        if _is_unfilled(function):
            return _UNFILLED
        return Verdict("not yet", "Your function gives nothing back. Does it end with `return`?")

    def agrees_with(other: Callable[..., Any]) -> bool:
        pairs = zip(expected.cases, results, strict=True)
        return all(_same(result, _call(other, case), tolerance) for case, result in pairs)

    for other, remark in expected.also:
        if agrees_with(other):
            return Verdict("correct", remark)
    for case, result in zip(expected.cases, results, strict=True):
        right = _call(expected.answer, case)
        if not _same(result, right, tolerance):
            break
    else:
        return Verdict("correct", f"It gives the right result on all {len(results)} inputs tried.")
    hint = _near_miss(result, right, tolerance) or _wrong_form(result, right) or expected.hint
    hint = next((its_hint for wrong, its_hint in expected.mistakes if agrees_with(wrong)), hint)
    shown = f"{_written(function, case)} gives {_code(result)}, and should give {_code(right)}"
    return Verdict("not yet", f"{shown}. {hint}")


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):  # a 0/0 shows up in the verdict, as nan
        return function(*copy.deepcopy(case))


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple) and answer:
        return all(_is_blank(part) for part in answer)
    return answer is ... or answer is None


def _slip(answer: Any) -> str | None:
    """Say so if a `...` is left in the answer, or if it is all that a library call returned."""
    if isinstance(answer, list | tuple):
        return next(filter(None, map(_slip, answer)), None)
    if is_dataclass(answer):
        parts = " or ".join(f"`.{part.name}`" for part in fields(answer))
        return f"Give only the part that is asked for: {parts}."
    return "There is still a `...` to fill in." if answer is ... else None


def _is_unfilled(function: Callable[..., Any]) -> bool:
    try:
        return bool(re.search(r"^\s*(return )?(\.\.\.|pass)", inspect.getsource(function), re.M))
    except (OSError, TypeError):
        return True


def _same(given: Any, right: Any, tolerance: float) -> bool:
    if isinstance(right, str):
        return isinstance(given, str) and given.strip().lower() == right.lower()
    numbers = _numbers(given)
    target = np.asarray(right, dtype=float)
    return (
        numbers is not None
        and numbers.shape == target.shape
        and np.allclose(numbers, target, rtol=0, atol=tolerance, equal_nan=True)
    )


def _numbers(value: Any) -> np.ndarray | None:
    try:
        return None if np.iscomplexobj(value) else np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None


def _near_miss(given: Any, right: Any, tolerance: float) -> str | None:
    """Say so if the thinking is right, and only the writing is not."""
    if slip := _slip(given):
        return f"{_right_parts(given, right, tolerance)}{slip}"
    numbers, target = _numbers(given), _numbers(right)
    if numbers is None or target is None or numbers.shape != target.shape:
        return None
    if abs(target).max() <= 1 < abs(numbers).max() and _same(numbers / 100, right, tolerance):
        return "That is right as a percentage. Give it as a share, between 0 and 1."
    if numbers.any() and any(
        np.array_equal(numbers, target.round(digits)) for digits in range(2, 9)
    ):
        return "That is right, but rounded. Keep more digits."
    return None


def _right_parts(given: Any, right: Any, tolerance: float) -> str:
    """Say which entries of a short list are right."""
    given = _plain(given)
    if not isinstance(given, list) or np.shape(right) != (len(given),):
        return ""
    places = zip(("first", "second", "third", "fourth", "fifth"), given, right, strict=False)
    found = [place for place, theirs, ours in places if _same(theirs, ours, tolerance)]
    if not found or len(given) > 5:
        return ""
    return f"The {' and '.join(found)} {'are' if found[1:] else 'is'} right. "


def _wrong_form(given: Any, right: Any) -> str | None:
    """Say so if the answer is not even of the right kind."""
    if isinstance(right, str):
        return None if isinstance(given, str) else "The answer is a word, in quotes."
    numbers = _numbers(given)
    shape = np.shape(right)
    if numbers is None or numbers.shape != shape:
        wanted = f"{' × '.join(map(str, shape))} numbers" if shape else "a single number"
        return f"The result should be {wanted}."
    if np.isnan(numbers).any():
        return "A `nan` comes from 0/0, or from a value that is missing."
    return None


def _failure(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "your function was interrupted. Does every loop in it come to an end?"
    if "ellipsis" in str(error):
        return "your function ran into a `...` that is still to be filled in."
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename != __file__]
    where = f" at {_code(theirs[0].line, quote=False)}" if theirs and theirs[0].line else ""
    cause = _code(f"{type(error).__name__}: {error}", quote=False)
    return f"your function stopped{where} with {cause}."


def _written(function: Callable[..., Any], case: tuple[Any, ...]) -> str:
    """Write the call as the learner would."""
    name = getattr(function, "__name__", "").replace("<lambda>", "") or "f"
    return _code(f"{name}({', '.join(repr(_plain(value)) for value in case)})", quote=False)


def _code(value: Any, quote: bool = True) -> str:
    if is_dataclass(value):
        return "the library's whole result"
    text = repr(_plain(value)).replace("Ellipsis", "...") if quote else value
    text = " ".join(text.replace("`", "'").split())
    return f"`{text[:160]}{'…' if len(text) > 160 else ''}`"


def _plain(value: Any) -> Any:
    """Strip NumPy's wrappers and long decimals, for display."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value[:40]]
    return float(f"{value:.6g}") if isinstance(value, float) else value
