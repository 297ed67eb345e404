"""The student's notebook."""

from collections.abc import Iterator
from functools import cache
from json import dumps

from nbformat import NotebookNode, v4

from etu_lab.teaching._homework.tasks import TASKS, Task
from etu_lab.teaching._homework.words import WORDS

_TEXT = WORDS["notebook"]


def for_student(student: str, token: str) -> str:
    """Return the notebook's JSON."""
    shown = dumps(student.replace("`", "'"))[1:-1]  # inside backticks, an id is only text
    return _blank().replace("<token>", token).replace("<student>", shown)


@cache
def _blank() -> str:
    cells = list(_cells())
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    return v4.writes(v4.new_notebook(cells=cells, metadata=kernel)) + "\n"


def _cells() -> Iterator[NotebookNode]:
    yield v4.new_markdown_cell(_TEXT["opening"])
    yield v4.new_code_cell(_TEXT["imports"])
    for number, task in enumerate(TASKS, 1):
        yield v4.new_markdown_cell(_brief(number, task))
        yield v4.new_code_cell(_loading(task))
        yield v4.new_code_cell(f"{task.name} = ...")
    yield v4.new_markdown_cell(_TEXT["closing"])
    answers = "".join(f"    {task.name}={task.name},\n" for task in TASKS)
    yield v4.new_code_cell(f'homework.hand_in(\n    "<token>",\n{answers})')


def _brief(number: int, task: Task) -> str:
    if task.is_matrix:
        answer = _TEXT["matrix"].format(name=task.name, shape=task.shape)
    else:
        answer = _TEXT["list"].format(name=task.name, shape=(task.shape[0] * task.shape[1],))
    return _TEXT["task"].format(number=number, answer=answer, **WORDS["tasks"][task.name])


def _loading(task: Task) -> str:
    tables = [f"{task.name}_past", f"{task.name}_new"] if task.has_past else [f"{task.name}_new"]
    lines = [f'{table} = pd.read_csv("{table}.csv")' for table in tables]
    return "\n".join([*lines, f"{task.name}_new.head()"])
