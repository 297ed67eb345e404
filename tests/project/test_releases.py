"""What users stored with an earlier release still opens. Each `release_N/make.py` wrote some."""

import ast
import inspect
import json
import pickle
import re
import tarfile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from etu_lab import rules
from etu_lab._cli import main
from etu_lab.teaching import Explorer
from etu_lab.teaching._exercises.checker import find
from support import lessons, student

FOLDER = Path(__file__).parent / "release_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))
NOTEBOOKS = sorted(FOLDER.parent.glob("release_?/*.ipynb"))
QUICK = "1-04", "1-11", "2-12", "3-13"  # the other notebooks run in the sweep
THIRD = FOLDER.with_name("release_3")
STORED = json.loads((THIRD / "expected.json").read_text("utf-8"))


def unpack(archive):
    with tarfile.open(archive) as opened:
        opened.extractall(filter="data")


def release_and_name(path):
    return f"{path.parent.name}-{path.stem}"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_pickle_predicts_as_it_did(name):
    model = pickle.loads((FOLDER / f"{name}.pickle").read_bytes())
    X = np.array(EXPECTED["X"])
    for method, expected in EXPECTED["models"][name].items():
        found = getattr(model, method)(X[:, 0] if name in ("platt", "isotonic") else X)
        assert found.ravel().tolist() == pytest.approx(np.ravel(expected).tolist())
    assert repr(clone(model)) == repr(model)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", STORED["models"])
def test_an_estimator_with_default_arguments_predicts_as_it_did(name):
    model = pickle.loads((THIRD / f"{name}.pickle").read_bytes())
    for again in model, pickle.loads(pickle.dumps(model)), clone(model).fit(*training(name)):
        for batch, results in STORED["models"][name].items():
            if batch.startswith("one") and getattr(again, "_refuses_one_row", False):
                assert again is not model  # a copy that is fitted anew is a model of today's
                continue
            for method, expected in results.items():
                found = getattr(again, method)(np.array(STORED["batches"][batch]))
                assert found.ravel().tolist() == pytest.approx(np.ravel(expected).tolist())


def test_an_estimator_that_was_never_fitted_keeps_its_defaults_and_a_new_one_keeps_its_own():
    old = pickle.loads((THIRD / "unfitted.pickle").read_bytes())
    assert (old.metric.name, old.metric.zero_division, old.calibration) == ("f1", 1, None)
    new = pickle.loads(pickle.dumps(type(old)(old.estimator)))
    assert (new.metric, new.calibration) == ("f1", "isotonic")


def training(name):
    X, y = map(np.array, STORED["train"])
    return X, np.where(y, "churn", "stay") if name.endswith("words") else y


@pytest.mark.parametrize("name", ["by_day", "capped", "near", "sized"])
def test_a_saved_rule_reads_and_decides_a_file_as_it_did(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack(THIRD / "rules.tar.xz")
    rules.load(f"{name}.json").save("saved_again.json")
    for rule in name, "saved_again":
        main(["decide", f"{rule}.json", "new.csv", "--to", f"by_{rule}.csv"])
        assert Path(f"by_{rule}.csv").read_bytes() == Path(f"{name}.csv").read_bytes()


@pytest.mark.filterwarnings("ignore:The new cases have a mean probability")
def test_a_saved_rule_for_tags_keeps_its_one_map_and_its_score_for_an_empty_item(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    unpack(THIRD / "rules.tar.xz")
    before = np.load("tags.npz")
    flags = rules.load("tags.json").decide(before["scores"], axis=1)
    assert np.array_equal(flags.labels, before["labels"]) and not flags.labels.any(axis=1).all()
    assert flags.probabilities == pytest.approx(before["probabilities"])


def test_every_notebook_keeps_its_name():
    assert len(NOTEBOOKS) == 13 + 3 + 17
    assert {path.stem for path in NOTEBOOKS} <= set(lessons.NAMES)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=release_and_name)
def test_what_a_learners_notebook_names_is_still_there(path):
    code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    nodes, ours = list(ast.walk(ast.parse(code))), {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("etu_lab"):
            exec(ast.unparse(node), {}, ours)
    assert ours
    modules = {name: value for name, value in ours.items() if inspect.ismodule(value)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in modules:
            assert hasattr(modules[node.value.id], node.attr), ast.unparse(node)
    for number in re.findall(r'(?m)^check\("([\d.]+)"', code):
        assert find(number)


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, marks=[] if release_and_name(path)[8:12] in QUICK else pytest.mark.sweep)
        for path in NOTEBOOKS
    ],
    ids=release_and_name,
)
def test_a_learners_notebook_runs_and_its_checks_answer(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for cell in nbformat.read(path, 4).cells:
        result = lessons.run_cell(cell.source, names)
        if cell.source.splitlines()[-1].startswith("check("):
            assert result.status == "correct", cell.source
        if isinstance(result, Explorer):
            assert result.save(f"{cell.id}.svg").stat().st_size


@pytest.mark.slow
def test_a_class_keeps_its_data_and_its_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack(FOLDER.with_name("release_2") / "homework.tar.xz")
    main(["homework", "mark", "class", "hand_ins", "--to", "again.csv"])
    before, now = (pd.read_csv(name, dtype=str) for name in ("marks.csv", "again.csv"))
    assert now.equals(before) and before.total[0] == "79"
    upload = Path("again_upload.csv").read_text("utf-8-sig")
    assert upload == "Student ID,ETU Lab homework\n0071,79\n0072,-\n"

    Path("class/0071").rename("given")  # a student loses their folder, and gets the same again
    main(["homework", "make", "roster.csv", "--to", "class"])
    given = {path.name: path.read_bytes() for path in Path("given").glob("*.csv")}
    assert len(given) == 7
    assert given == {path.name: path.read_bytes() for path in Path("class/0071").glob("*.csv")}
    assert student.token(Path("given")) == student.token(Path("class/0071"))


@pytest.mark.slow
def test_a_class_from_a_platforms_roster_keeps_its_marks_and_its_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack(THIRD / "homework.tar.xz")
    main(["homework", "mark", "class", "hand_ins", "--to", "again.csv"])
    assert Path("again.csv").read_bytes() == Path("marks.csv").read_bytes()
    assert Path("again_upload.csv").read_bytes() == Path("marks_upload.csv").read_bytes()
    assert "SIS Login ID,Section" in Path("again_upload.csv").read_text("utf-8-sig")
