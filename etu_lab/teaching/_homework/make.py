"""Write a folder for each student, with a notebook and data of their own."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from etu_lab._shared.saving import save_if_missing
from etu_lab.teaching._homework import notebook, roster
from etu_lab.teaching._homework.register import FILE, Register
from etu_lab.teaching._homework.tasks import TASKS, Draw, Task


def make(path: Path, folder: Path, column: str | None = None) -> str:
    """Add the roster's new students to `folder`, changing no file of theirs, and report."""
    listed = roster.read(path, column, Register.load_or_new(folder))
    with Register.editing(folder) as register:  # first, so that data never exist without their key
        late = register.enrol(listed.names, listed.identities, listed.column)
    names = register.folders()
    for student in tqdm(listed.names, unit="student", leave=False, disable=None):
        theirs = folder / names[student]
        theirs.mkdir(exist_ok=True)
        for task in TASKS:
            for name, text in _tables(task, task.data(register.key, student)):
                save_if_missing(theirs / f"{name}.csv", text.encode())
        text = notebook.for_student(student, register.token(student))
        save_if_missing(theirs / "homework.ipynb", text.encode())

    lines = [
        f"{len(late)} students added from the column '{listed.column}': {len(names)} in {folder}."
    ]
    if listed.skipped:
        skipped = ", ".join(f"{line} ('{text}')" for line, text in listed.skipped.items())
        lines.append(f"These lines of the roster hold no student, and were skipped: {skipped}.")
    lines += [
        f"'{student}' is in {names[student]}" for student in late if names[student] != student
    ]
    lines.append(f"Give each student only their own folder. Keep {folder / FILE} secret and safe.")
    return "\n".join(lines)


def _tables(task: Task, draw: Draw) -> Iterator[tuple[str, str]]:
    if task.has_past:
        yield f"{task.name}_past", _csv("score,label", "%.6f,%d", draw.past)
    if task.is_matrix:
        tags = [f"tag_{i + 1}" for i in range(task.shape[1])]
        text = _csv(",".join(tags), ",".join("%.6f" for _ in tags), draw.scores.T)
    elif task.batch:
        batch = np.indices(task.shape)[0].ravel() + 1
        text = _csv(f"{task.batch},score", "%d,%.6f", [batch, draw.scores.ravel()])
    else:
        text = _csv("score", "%.6f", draw.scores)
    yield f"{task.name}_new", text


def _csv(header: str, form: str, columns: Any) -> str:
    """One format for the whole file is several times quicker than one for each line."""
    every_line = f"{form}\n" * len(columns[0])
    return f"{header}\n" + every_line % tuple(np.transpose(columns).flat)
