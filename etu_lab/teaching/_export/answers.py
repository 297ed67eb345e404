"""An exercise whose answer is a value becomes a form, which `assets/check.js` checks."""

import ast
from typing import Any

import numpy as np
from IPython.display import display

from etu_lab.teaching._exercises.checker import Exercise, find

MIME = "application/vnd.etu-lab.exercise+json"
_MOST_FIELDS = 12


def is_unfilled(output: Any) -> bool:
    return output.get("data", {}).get("text/plain", "").startswith("Not attempted.")


def arguments(cell: Any) -> str | None:
    """If a cell has ended in a `check` of its blanks, return the arguments for `show`, as code."""
    if not (cell.outputs and is_unfilled(cell.outputs[-1])):
        return None
    try:
        tree = ast.parse(source := cell.source)
    except SyntaxError:  # a magic, say
        return None
    match tree.body:
        case [*before, ast.Expr(ast.Call(ast.Name("check"), [exercise, answer]))]:
            parts = answer.elts if isinstance(answer, ast.List | ast.Tuple) else [answer]
            names = [part.id if isinstance(part, ast.Name) else "" for part in parts]
            given = [ast.get_source_segment(source, s) for s in before if not _has_blank(s)]
            return f"{ast.unparse(exercise)}, {names}, {given}"
    return None


def show(exercise: str | Exercise, names: list[str], given: list[str]) -> None:
    """Display, in the notebook's kernel, what a page needs to check this exercise, if it can."""
    if form := describe(exercise if isinstance(exercise, Exercise) else find(exercise), names):
        display({MIME: form | {"given": "\n".join(given)}}, raw=True)


def describe(exercise: Exercise, names: list[str]) -> dict[str, Any] | None:
    """Return the form's fields, and each answer that it knows as a list with an entry for each."""
    if exercise.cases or exercise.judge:
        return None
    answer = np.asarray(exercise.answer)
    if answer.ndim > 1 or answer.size > _MOST_FIELDS or not _is_plain(answer):
        return None
    if len(names) != answer.size or not all(names):
        names = [str(i + 1) for i in range(answer.size)] if answer.ndim else ["answer"]
    mistakes = [(np.asarray(wrong), hint) for wrong, hint in exercise.mistakes]
    return {
        "names": names,
        "answer": answer.ravel().tolist(),
        "tolerance": 0.00501 if exercise.tolerance is None else exercise.tolerance,
        "hint": exercise.hint,
        "mistakes": [
            (wrong.ravel().tolist(), hint)
            for wrong, hint in mistakes
            if wrong.shape == answer.shape and _is_plain(wrong)
        ],
    }


def _is_plain(value: np.ndarray) -> bool:
    """Whether JSON can hold it."""
    return value.dtype.kind == "U" or (
        value.dtype.kind in "biuf" and bool(np.isfinite(value).all())
    )


def _has_blank(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Constant) and node.value is ... for node in ast.walk(tree))
