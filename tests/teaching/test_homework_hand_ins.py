"""From a heap of files to a gradebook, with no mark lost."""

import contextlib
import io
import json
import os
import pickle
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest

from etu_lab.teaching._homework import hand_ins
from etu_lab.teaching._homework.register import Register
from etu_lab.teaching._homework.tasks import TASKS
from support import student
from support.lecturer import IDS, KEY, gradebook, handed_in, new_class

pytestmark = pytest.mark.xdist_group("hand-ins")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return new_class(tmp_path_factory.mktemp("homework"), IDS)


@pytest.fixture(scope="module")
def work(made):
    """The right answers of two students."""
    return {who: student.by_the_course(made / who) for who in IDS[:2]}


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("packed", [False, True])
def test_every_kind_of_hand_in_is_accounted_for_and_stops_nothing(made, tmp_path, packed):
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
    assert book.status.tolist() == statuses + ["owner unknown"] * 4
    assert all(book.details.str.contains(name).sum() == 1 for name in strays)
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


@pytest.mark.parametrize("tasks", [[task.name for task in TASKS], ["shifted"], ["tags"]])
def test_a_friend_who_copied_the_last_cell_costs_no_mark(made, work, tasks, tmp_path, capsys):
    handed_in(made, "0001", work["0001"], tmp_path / "box/a")
    handed_in(made, "0001", {name: work["0002"][name] for name in tasks}, tmp_path / "box/b")
    book = gradebook(made, tmp_path / "box", tmp_path / "m.csv")
    assert book.total["0001"] >= 97
    assert "b/hand_in_1.json does not fit this student's data" in book.details["0001"]
    assert re.search("Check before you upload.* 0001", capsys.readouterr().out)
    assert "hand_in_1" not in (tmp_path / "m_feedback/0001.html").read_text("utf-8")


def test_the_lecturer_hears_of_a_lone_misfit_and_of_second_thoughts(made, work, tmp_path, capsys):
    handed_in(made, "0001", work["0001"], tmp_path / "box/a")
    handed_in(made, "0001", student.at_one_half(made / "0001"), tmp_path / "box/a")
    handed_in(made, "0003", work["0002"], tmp_path / "box/b")
    book, said = gradebook(made, tmp_path / "box", tmp_path / "m.csv"), capsys.readouterr().out
    assert book.total["0001"] == 0 and "was marked, but does not fit" in book.details["0003"]
    assert "the details of 0003." in said and "was marked: 0001." in said


@pytest.mark.parametrize(
    "pack",
    [
        lambda file: {"a.zip": zipped({"video": bytes(21_000_000), "h.json": file})},
        lambda file: {"": b"no name", "h.json": file},
        lambda file: {"": file},
        lambda file: {"all.zip": zipped({"a.zip": zipped({"h.json": file})})},
        lambda file: {"cut.zip": zipped({"x": b"x"})[:50], "h.json": file},
    ],
    ids=["large", "beside no name", "with no name", "three deep", "beside a damaged zip"],
)
def test_a_hand_in_is_found_however_it_is_zipped(made, work, pack, tmp_path):
    file = handed_in(made, "0001", work["0001"], tmp_path).read_bytes()
    (tmp_path / "box.zip").write_bytes(zipped(pack(file)))
    assert gradebook(made, tmp_path / "box.zip", tmp_path / "m.csv").total["0001"] >= 97


def test_what_is_left_unopened_is_named(made, tmp_path, monkeypatch):
    monkeypatch.setattr(hand_ins, "LARGEST_ZIP", 5000)
    deep = zipped({"2.zip": zipped({"3.zip": zipped({"h.json": b"{}"})})})
    members = {"1.zip": deep, "big.zip": zipped({"x": bytes(5000)}), "work.7z": b"7z"}
    (tmp_path / "box.zip").write_bytes(zipped(members))
    details = gradebook(made, tmp_path / "box.zip", tmp_path / "m.csv").details.dropna()
    assert details.str.contains("Unpack it").all()
    assert all(name in " ".join(details) for name in ("3.zip/h.json", "big.zip", "work.7z"))


def test_receipts_and_an_environment_do_not_bury_the_gradebook(made, tmp_path):
    venv = {f".venv\\Lib\\site-packages\\p\\{n}.py": b"pass" for n in range(2000)}
    venv |= {f".venv/share/{n}.js": b";" for n in range(200)}
    receipts = {f"HW_user{n}_attempt_2026-01-31-09-00-00.txt": b"Name: x" for n in range(200)}
    (tmp_path / "box.zip").write_bytes(
        zipped({"work.pdf": b"%PDF", "a.zip": zipped(venv)} | receipts)
    )
    other, receipt = gradebook(made, tmp_path / "box.zip", tmp_path / "m.csv").details[len(IDS) :]
    assert other.startswith("Each of 201 files is not a hand-in: box.zip/work.pdf;")
    assert receipt.startswith("Each of 200 files is a receipt")


@pytest.mark.parametrize("as_script", [False, True])
def test_a_student_who_handed_in_the_notebook_is_told_so(made, as_script, tmp_path):
    text = (made / "0001/homework.ipynb").read_text("utf-8")
    script = "\n".join(cell.source for cell in nbformat.reads(text, 4).cells)
    (tmp_path / "mine").write_text(script if as_script else text, "utf-8")
    assert gradebook(made, tmp_path / "mine", tmp_path / "m.csv").status["0001"] == "unreadable"
    assert "handed in is a notebook" in (tmp_path / "m_feedback/0001.html").read_text("utf-8")


@pytest.mark.parametrize(("owner", "step"), [(Path, "write_bytes"), (Path, "rename"), (os, "link")])
def test_an_interrupted_run_can_be_run_again(made, owner, step, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    (tmp_path / "box").mkdir()
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(owner, step, interrupt)
        gradebook(made, tmp_path / "box", tmp_path / "m.csv")
    assert len(gradebook(made, tmp_path / "box", tmp_path / "m.csv")) == len(IDS)
    assert len(list(tmp_path.glob("m_feedback/*"))) == len(IDS) and not list(tmp_path.glob(".*"))


def test_what_an_earlier_run_left_is_kept(made, tmp_path, capsys):
    (tmp_path / "m_feedback").mkdir()
    for name in "m_feedback/0001.html", "m_upload.csv":
        (tmp_path / name).write_text("my remarks")
    gradebook(made, tmp_path / "m_upload.csv", tmp_path / "m.csv")
    for name in "old_1_m_feedback/0001.html", "old_1_m_upload.csv":
        assert (tmp_path / name).read_text() == "my remarks"
    assert "old_1_m_feedback" in capsys.readouterr().out
