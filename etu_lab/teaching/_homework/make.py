"""Write a folder for each student, with a notebook and data of their own."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import v4
from tqdm import tqdm

from etu_lab._shared.saving import save_if_missing
from etu_lab.teaching._homework import roster
from etu_lab.teaching._homework.register import FILE, Register
from etu_lab.teaching._homework.tasks import TASKS, Draw, Task
from etu_lab.teaching._homework.words import render


def make(path: Path, folder: Path, column: str | None = None) -> str:
    """Add the roster's new students to `folder`, changing no file of theirs, and report."""
    listed = roster.read(path, column, Register.load_or_new(folder))
    with Register.editing(folder) as register:  # first, so that data never exist without their key
        late = register.enrol(listed.names, listed.identities, listed.column)
    names, blank = register.folders(), _notebook()
    for student in tqdm(listed.names, unit="student", leave=False, disable=None):
        (theirs := folder / names[student]).mkdir(exist_ok=True)
        for task in TASKS:
            for name, text in _tables(task, task.data(register.key, student)):
                save_if_missing(theirs / f"{name}.csv", text.encode())
        shown = json.dumps(student.replace("`", "'"))[1:-1]  # inside backticks, an id is only text
        text = blank.replace("<token>", register.token(student)).replace("<student>", shown)
        save_if_missing(theirs / "homework.ipynb", text.encode())
    return render("made.jinja", roster=listed, late=late, names=names, folder=folder, key=FILE)


def _tables(task: Task, draw: Draw) -> Iterator[tuple[str, str]]:
    def csv(header: str, form: str, columns: Any) -> str:
        return f"{header}\n" + (f"{form}\n" * len(columns[0])) % tuple(np.transpose(columns).flat)

    if len(draw.past[0]):
        yield f"{task.name}_past", csv("score,label", "%.6f,%d", draw.past)
    tags, batch = range(1, task.shape[1] + 1), np.indices(task.shape)[0].ravel() + 1
    if task.is_matrix:
        text = csv(
            ",".join(f"tag_{i}" for i in tags), ",".join(["%.6f"] * len(tags)), draw.scores.T
        )
    elif task.batch:
        text = csv(f"{task.batch},score", "%d,%.6f", [batch, draw.scores.ravel()])
    else:
        text = csv("score", "%.6f", draw.scores)
    yield f"{task.name}_new", text


def _notebook() -> str:
    """Return the notebook's JSON, with <student> and <token> still to be filled in."""
    parts = map(str.strip, render("notebook.jinja", tasks=TASKS).split("```"))
    new = v4.new_markdown_cell, v4.new_code_cell
    cells = [new[i % 2](source, id=f"cell-{i}") for i, source in enumerate(parts) if source]
    kernel = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    return v4.writes(v4.new_notebook(cells=cells, metadata=kernel)) + "\n"
