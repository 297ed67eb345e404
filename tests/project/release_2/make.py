"""Wrote the files beside it, with version 1.1.0 (commit 3f849ed) as the working directory."""

import contextlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path[:0] = [str(Path.cwd()), str(Path.cwd() / "tests")]
import nbformat

import etu_lab
from etu_lab.teaching import homework
from etu_lab.teaching._cli import main
from support import student

assert etu_lab.__version__ == "1.1.0"
HERE = Path(__file__).parent.resolve()

# Three lessons' code, with every solution typed in above its check, and no outputs.
for path in sorted(Path("notebooks").glob("1[234]_*.ipynb")):
    notebook = nbformat.read(path, 4)
    for cell, following in zip(notebook.cells, notebook.cells[1:]):
        if cell.cell_type == "code" and "Solution</summary>" in following.source:
            solution = re.findall(r"```python\n(.*?)```", following.source, flags=re.S)[-1]
            given, _, check = cell.source.rpartition("\n")
            cell.source = f"{given}\n{solution}\n{check}"
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in notebook.cells:
        cell.outputs, cell.execution_count = [], None
    (HERE / path.name).write_text(json.dumps(notebook, ensure_ascii=False) + "\n", "utf-8")

# A class of two. One student hands in, with two tasks done less well, and the class is marked.
with tempfile.TemporaryDirectory() as temporary, contextlib.chdir(temporary):
    Path("roster.csv").write_text("Student ID\n0071\n0072\n")
    main("homework make roster.csv --to class".split())
    folder = Path("class/0071").resolve()
    answers = student.by_the_course(folder)
    answers["tags"] = student.tables(folder)["tags_new"] >= 0.25
    answers["small_days"] = student.tables(folder)["small_days_new"].score >= 0.15
    with contextlib.chdir(folder):
        homework.hand_in(student.token(folder), **answers)
    Path("hand_ins").mkdir()
    shutil.move(folder / "hand_in_1.json", "hand_ins")
    main("homework mark class hand_ins --to marks.csv".split())
    shutil.rmtree("marks_feedback")
    shutil.rmtree("class/0072")  # to keep the archive small
    shutil.make_archive(str(HERE / "homework"), "xztar")
