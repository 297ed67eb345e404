"""The stored results are what the lessons' code makes, and edited code is run for real."""

import inspect

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from etu_lab.teaching import precomputed
from support import lessons
from tools import precompute

every_lesson = pytest.mark.parametrize(
    "prefix",
    [
        pytest.param(name[:2], marks=[pytest.mark.xdist_group(name), pytest.mark.slow])
        for name in lessons.NAMES
        if name[:2] in precompute.CALLS
    ],
)


def assert_stored(function, arguments):
    stored = precomputed.stored()[precomputed.key(function, arguments)]
    fresh = function(*arguments)
    assert list(stored) == list(fresh)
    for name, values in fresh.items():
        if np.asarray(values).dtype.kind == "f":
            np.testing.assert_allclose(stored[name], values, atol=1e-4)
        else:
            np.testing.assert_array_equal(stored[name], values)


@every_lesson
def test_every_call_is_stored_and_each_functions_first_is_right(prefix):
    first = {}
    for function, arguments in precompute.calls(prefix):
        key = precomputed.key(function, arguments)
        assert key in precomputed.stored(), "run `python tools/precompute.py`"
        first.setdefault(function, arguments)
    for function, arguments in first.items():
        assert_stored(function, arguments)


@pytest.mark.sweep
@every_lesson
def test_every_stored_result_is_right(prefix):
    for function, arguments in precompute.calls(prefix):
        assert_stored(function, arguments)


@pytest.mark.sweep
@every_lesson
def test_a_real_kernel_finds_the_stored_results(prefix, tmp_path):
    [name] = (name for name in lessons.NAMES if name.startswith(prefix))
    names, arguments = zip(*((f.__name__, a) for f, a in precompute.calls(prefix)), strict=True)
    last = f"""
import inspect
for name, arguments in zip({names}, {arguments}):
    assert precomputed.key(inspect.unwrap(globals()[name]), arguments) in precomputed.stored(), name
"""
    cells = [*lessons.cells_of(name), nbformat.v4.new_code_cell(last)]
    NotebookClient(nbformat.v4.new_notebook(cells=cells)).execute(cwd=str(tmp_path))


def test_the_script_knows_every_stored_function():
    for name in lessons.NAMES:
        code = "\n".join(cell.source for cell in lessons.cells_of(name))
        prefix = name[:2] if name[0].isdigit() else name
        assert code.count("@precomputed.cache") == len(precompute.CALLS.get(prefix, []))


CELL = """
import numpy as np
from etu_lab.teaching import precomputed
sizes, data = [1, 2], np.arange(3)

def helper(n):
    return n * data.sum()

@precomputed.cache
def slow(power):
    return {"values": [helper(n) ** power for n in sizes]}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", [-1, -1]),
        ("sizes, data =", "unread = 0\nsizes, data =", [-1, -1]),
        ("** power", "* power", [6, 12]),
        ("n * data", "n + data", [16, 25]),
        ("[1, 2]", "[1, 3]", [9, 81]),
        ("arange(3)", "ones(3) * 2", [36, 144]),
        ("arange(3)", "arange(3)[::-1]", [9, 36]),
    ],
)
def test_only_an_unchanged_simulation_is_answered_from_the_store(monkeypatch, old, new, expected):
    def run(cell):
        names = {"__name__": "__main__"}
        lessons.run_cell(cell, names)
        return names["slow"]

    key = precomputed.key(inspect.unwrap(run(CELL)), (2,))
    monkeypatch.setattr(precomputed, "stored", lambda: {key: {"values": [-1, -1]}})
    slow = run(CELL.replace(old, new))
    assert slow(2)["values"].tolist() == expected
    assert slow(0)["values"].tolist() != [-1, -1]
