"""The last step of a student's homework notebook."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from etu_lab._shared.inputs import as_labels
from etu_lab._shared.saving import next_free, save
from etu_lab.teaching._homework.tasks import TASKS, Task

__all__ = ["hand_in"]


def hand_in(token: str, /, **answers: Any) -> None:
    """Check the form of each task's flags, and write them to a new file in the current folder.

    A task whose answer is still ``...`` is left out.
    """
    tasks = {task.name: task for task in TASKS}
    if unknown := set(answers) - set(tasks):
        raise ValueError(f"There is no task {min(unknown)!r}, only {', '.join(tasks)}.")
    flags = {name: _digits(tasks[name], a) for name, a in answers.items() if a is not ...}
    if not flags:
        print("Nothing to hand in yet. Put an answer in place of `...`, and run the cells again.")
        return
    saved = datetime.now(UTC).isoformat(timespec="microseconds")
    content = {"format": 1, "token": token, "saved": saved, "flags": flags}
    path = next_free(lambda n: Path(f"hand_in_{n}.json"))
    save(path, json.dumps(content, indent=1).encode())
    missing = [name for name in tasks if name not in flags]
    print(f"Hand in {path}.", f"It lacks: {', '.join(missing)}." if missing else "It is complete.")


def _digits(task: Task, answer: Any) -> str:
    name = task.name
    size = task.shape[0] * task.shape[1]
    if type(answer).__module__ == "etu_lab.etu":
        raise ValueError(f"{name} is a whole result. Hand in its flags, with `.labels`.")
    wanted = [task.shape] if task.is_matrix else [(size,), (size, 1)]
    if np.shape(answer) not in wanted:
        raise ValueError(
            f"{name} has the shape {np.shape(answer)}, but needs {wanted[0]}: a 0 or a 1 for each "
            f"score in {name}_new."
        )
    index = getattr(answer, "index", None)
    if not getattr(index, "is_monotonic_increasing", True):
        raise ValueError(f"{name} is not in the order of the file. Add `.sort_index()`.")
    return "".join(map(str, as_labels(np.ravel(answer), name)))
