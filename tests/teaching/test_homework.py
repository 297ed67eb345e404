"""The tasks and the student's notebook. benchmarks/homework.py tries a class of 200."""

import json
import re
import shutil
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import f1_score

from etu_lab import etu
from etu_lab.teaching import homework
from etu_lab.teaching._homework.tasks import TASKS, Draw
from support import lessons, student
from support.lecturer import IDS, KEY, gradebook, handed_in, new_class

pytestmark = pytest.mark.xdist_group("homework")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return new_class(tmp_path_factory.mktemp("homework"), IDS)


def test_a_decision_is_valued_as_by_listing_every_outcome():
    rng = np.random.default_rng(0)
    truth, flags = rng.random((6, 4)), rng.integers(0, 2, (6, 4))
    listed = [
        np.where(y, eta, 1 - eta).prod() * f1_score(y, h, zero_division=0)
        for eta, h in zip(truth, flags, strict=True)
        for y in product([0, 1], repeat=4)
    ]
    assert Draw(truth, truth).earned(flags) == approx(sum(listed) / 6)


@pytest.mark.slow
def test_the_method_passes_and_one_half_and_a_friend_fail(made, tmp_path):
    ways = {
        "method": lambda i: student.by_the_course(made / IDS[i], isotonic=i % 2),
        "half": lambda i: student.at_one_half(made / IDS[i]),
        "friend": lambda i: student.by_the_course(made / IDS[i - 1]),
    }
    totals = {}
    for way, answers in ways.items():
        for i, who in enumerate(IDS):
            handed_in(made, who, answers(i), tmp_path / way / who)
        totals[way] = gradebook(made, tmp_path / way, tmp_path / f"{way}.csv").total
    assert totals["method"].min() >= 90 and max(*totals["half"], *totals["friend"]) <= 30
    page = (tmp_path / "friend_feedback/0001.html").read_text("utf-8")
    assert "no more common on high scores" in page and not re.search("else|friend|cop[yi]", page)
    assert "a cut at 0.5, which" in (tmp_path / "half_feedback/0001.html").read_text("utf-8")


def test_the_hidden_truth_is_the_truth():
    draws = [TASKS[3].data(KEY, who) for who in IDS]
    for draw in draws:  # each week's true chances average to its rate
        assert np.sort(draw.truth.mean(axis=1)) == approx([0.02, 0.02, 0.375, 0.375], abs=0.1)
    assert len({draw.scores.tobytes() for draw in draws}) == len(IDS)
    assert not np.allclose(TASKS[3].data(bytes(32), IDS[0]).scores, draws[0].scores)


def test_a_key_gives_the_same_data_in_every_version():
    last = [0.003297, 0.23509, 0.774896, 0.001612, 0.002007]
    assert [task.data(KEY, "0001").scores[-1, -1] for task in TASKS] == approx(last, abs=2e-6)


def test_the_notebook_runs_unfilled_and_filled_and_holds_no_secret(made, tmp_path, monkeypatch):
    shutil.copytree(made / IDS[0], tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine")
    notebook, names = nbformat.read("homework.ipynb", 4), {}
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            lessons.run_cell(cell.source, names)
    assert not list(Path().glob("*.json"))
    assert all(KEY.hex() not in path.read_text("utf-8") for path in Path().iterdir())
    names |= student.at_one_half(Path())
    for _ in range(2):
        lessons.run_cell(notebook.cells[-1].source, names)
    assert sorted(map(str, Path().glob("*.json"))) == ["hand_in_1.json", "hand_in_2.json"]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"pooled": 0.3}, r"needs \(3000,\)"),
        ({"pooled": np.full(3000, 0.3)}, "Pass 0/1 labels"),
        ({"pooled": etu.optimum([0.5])}, "labels"),
        ({"pooled": pd.Series(np.ones(3000))[::-1]}, "sort_index"),
        ({"tags": np.ones((8, 300))}, r"needs \(300, 8\)"),
        ({"tag": ...}, "no task"),
    ],
)
def test_the_form_is_checked_before_anything_is_written(answers, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        homework.hand_in("token", **answers)
    assert not list(tmp_path.iterdir())


def test_the_notebook_states_the_shape_that_each_answer_needs(made, tmp_path):
    text = " ".join(cell.source for cell in nbformat.read(made / "0001/homework.ipynb", 4).cells)
    shapes = re.findall(r"shape `\((\d+), ?(\d*)\)`: a flag for each \w+ \w+ `(\w+)_new`", text)
    answers = {name: np.ones([int(n) for n in shape if n]) for *shape, name in shapes}
    stored = json.loads(handed_in(made, "0001", answers, tmp_path).read_text())
    assert list(stored["flags"]) == [task.name for task in TASKS]
    assert "`0001`" in text
