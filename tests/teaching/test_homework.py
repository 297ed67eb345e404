"""Homework, from a roster to a gradebook. benchmarks/homework.py tries a class of 200."""

import contextlib
import io
import json
import pickle
import shutil
import zipfile
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import f1_score

from etu_lab import etu
from etu_lab._cli import main
from etu_lab.teaching import homework
from etu_lab.teaching._homework import marking, roster
from etu_lab.teaching._homework.register import FILE, Register
from etu_lab.teaching._homework.tasks import TASKS, Draw
from support import lessons, student

pytestmark = pytest.mark.xdist_group("homework")
IDS = [f"{number:04}" for number in range(1, 9)]
KEY = bytes(range(32))


def make(folder, ids):
    (folder / "roster.csv").write_text("\n".join(["Student ID", *ids]), "utf-8")
    main(["homework", "make", str(folder / "roster.csv"), "--to", str(folder / "class")])
    return folder / "class"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    (folder / "class").mkdir()
    Register(KEY, {}).store(folder / "class")
    return make(folder, IDS)


def handed_in(made, who, answers, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        homework.hand_in(student.token(made / who), **answers)
    return max(folder.glob("hand_in_*.json"))


def gradebook(made, hand_ins, to):
    main(["homework", "mark", str(made), str(hand_ins), "--to", str(to)])
    return pd.read_csv(to, dtype={"id": str}, encoding="utf-8-sig").set_index("id")


def digits(flags):
    return "".join(map(str, np.ravel(flags).astype(int)))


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
    assert "else&#39;s data" in (tmp_path / "friend_feedback/0001.html").read_text("utf-8")
    assert "You cut at 0.5" in (tmp_path / "half_feedback/0001.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_feedback_names_each_known_mistake(task):
    for draw in (task.data(KEY, who) for who in IDS[:4]):
        assert marking.mark(task, draw, digits(task.method(draw))).percent == 100
        for decide, comment in task.mistakes:
            mark = marking.mark(task, draw, digits(decide(draw)))
            assert not mark.solved and mark.comment == comment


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


def test_late_students_change_nobodys_files(tmp_path):
    folder = make(tmp_path, ["007", "8"])
    (folder / "007/homework.ipynb").write_text("my work")
    before = {path: path.read_bytes() for path in folder.glob("*/*")}
    (folder / "8/tags_new.csv").unlink()
    make(tmp_path, ["9", "8", "007"])
    assert all(path.read_bytes() == content for path, content in before.items())
    assert list(Register.load(folder).students) == ["007", "8", "9"]
    with pytest.raises(SystemExit, match="'7', which was '007' before"):
        make(tmp_path, ["7", "8", "9"])
    (folder / FILE).write_text((folder / FILE).read_text().replace('"key": "', '"key": "00'))
    with pytest.raises(SystemExit, match="is damaged"):
        make(tmp_path, ["10"])
    (folder / FILE).unlink()
    with pytest.raises(SystemExit, match="holds homework, but no"):
        make(tmp_path, ["10"])


def test_a_later_roster_uses_the_same_column_if_it_has_it(tmp_path):
    (tmp_path / "r.csv").write_text("Student ID,Seat\n007,A1\n")
    assert roster.read(tmp_path / "r.csv", None, before="Seat") == ({"A1": ""}, "Seat")
    assert roster.read(tmp_path / "r.csv", None, before="Email") == ({"007": ""}, "Student ID")


def test_an_id_is_never_trusted_as_a_path():
    ids = ["ok@uni.example", "../up", "/abs", "a\\b", "..", "CON", "nul.txt", "Ab", "aB", FILE, "é"]
    names = Register(KEY, dict.fromkeys(ids, "")).folders()
    assert [student for student in ids if names[student] == student] == ["ok@uni.example", "Ab"]
    assert len({name.lower() for name in names.values()}) == len(ids)
    assert not any(set(name) & set("/\\:") or name.startswith(".") for name in names.values())


ROSTERS = {
    "plain": "id,name\n007,Student A\n012,Student B\n",
    "canvas": "Student,ID,SIS User ID,Section\n    Points Possible,,,\nStudent A,51,007,1\n"
    'Student B,52,012,1\n"Student, Test",99,,1\n',
    "moodle": '"First name","Last name","ID number","Email address"\nStudent,A,007,a@x.example\n'
    "Student,B,012,b@x.example\n",
    "german": "Kursliste;;\n;;\nNachname;Vorname;Matrikel-Nr.\r\n"
    "A;Student;007\r\n;;\r\nB;Student;012\r\n",
    "kept as text": 'Name\tSTUDENT_ID\nStudent A\t="007"\nStudent B\t \'012 \nStudent A\t007\n',
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ROSTERS)
def test_rosters_as_platforms_save_them(kind, encoding, tmp_path):
    (tmp_path / "r.csv").write_bytes(ROSTERS[kind].encode(encoding))
    assert roster.read(tmp_path / "r.csv", None)[0] == {"007": "Student A", "012": "Student B"}


def test_a_bare_list_and_a_workbook_keep_their_zeros(tmp_path):
    (tmp_path / "r.txt").write_text("007\n012\n")
    book = openpyxl.Workbook()
    for row in ["Class list"], ["Student ID"], ["007"], [12]:
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    for name in "r.txt", "r.xlsx":
        assert list(roster.read(tmp_path / name, None)[0]) == ["007", "012"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Seat\nA,1\n", "--id: Name, Seat"),
        ("id,name\n1,A\n,B\n", "Line 3 .* no usable id"),
        ("id,name\n1,A\n---,---\n", "Line 3 .* no usable id"),
        ("id,name\n1,A\n1,B\n", "Line 3 .* second person"),
        ("id,name\n1.23457E+11,A\n", "has rounded it"),
        ("id,name\n", "lists 0 students"),
        ("id,name\n1,A\n2\n3\n", "Line 1 .* several columns, but most lines"),
    ],
)
def test_a_faulty_roster_names_the_cause(text, message, tmp_path):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        roster.read(tmp_path / "r.csv", None)


@pytest.mark.slow
@pytest.mark.parametrize("packed", [False, True])
def test_every_kind_of_hand_in_gets_a_row_and_stops_nothing(made, tmp_path, packed):
    box = tmp_path / "box"
    files = {who: handed_in(made, who, student.at_one_half(made / who), box / who) for who in IDS}
    good = handed_in(made, "0001", student.by_the_course(made / "0001"), box / "0001")
    good.rename(box / "0001/a final (2).txt")  # renamed, and later than the other
    files["0002"].write_bytes(files["0002"].read_bytes()[:500])
    shutil.copy(made / "0003/homework.ipynb", files["0003"])
    shutil.copy(files["0005"], files["0004"])  # a friend's file, as it stands
    files["0006"].write_bytes(files["0006"].read_text().encode("utf-16"))
    stored = json.loads(files["0007"].read_text())
    stored["flags"] = {"pooled": "01", "shifted": 7, "tags": stored["flags"]["tags"]}
    files["0007"].write_text(json.dumps(stored))
    shutil.copy(made / "0008/tags_new.csv", box / "0008")
    shutil.make_archive(box / "inner", "zip", box / "0008")
    shutil.rmtree(box / "0008")
    strays = {
        "=empty.json": b"",
        "model.pkl": pickle.dumps(print),
        "deep.json": b"[" * 100_000,
        "cut.zip": (box / "inner.zip").read_bytes()[:99],
        "other.json": files["0005"]
        .read_bytes()
        .replace(student.token(made / "0005")[4:].encode(), b"0" * 24),
    }
    for name, content in strays.items():
        (box / name).write_bytes(content)
    if packed:
        with zipfile.ZipFile(box := shutil.make_archive(box, "zip", box), "a") as archive:
            archive.writestr("__MACOSX/._x", "litter")

    book = gradebook(made, box, tmp_path / "marks.csv")
    statuses = ["marked", "unreadable", "unreadable", "no hand-in", *["marked"] * 4]
    assert book.status.tolist() == statuses + ["owner unknown"] * len(strays)
    assert book.total["0001"] >= 90 and np.isnan(book.total["0004"])
    for who, words in {
        "0001": "an earlier one",
        "0002": "damaged",
        "0003": "is a notebook",
        "0005": "a copy",
        "0007": "small_days: Not answered",
    }.items():
        assert words in book.details[who]
    assert not book.details.dropna().str.startswith("=").any()
    assert len(list(tmp_path.glob("marks_feedback/*.html"))) == len(IDS)
    with pytest.raises(SystemExit, match="exists already"):
        gradebook(made, box, tmp_path / "marks.csv")


def test_a_name_stays_text(tmp_path):
    Register(KEY, {"=1+1": "<script>x</script>"}).store(tmp_path)
    (tmp_path / "none").mkdir()
    with contextlib.redirect_stdout(io.StringIO()):
        assert gradebook(tmp_path, tmp_path / "none", tmp_path / "m.csv").index[0] == "'=1+1"
    [page] = tmp_path.glob("m_feedback/*")
    assert "<script>" not in page.read_text("utf-8")
