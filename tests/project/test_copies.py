"""A learner's answers, through `make lab`, other editors and `git pull`, in a real git checkout."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from etu_lab import _course
from etu_lab._cli import main
from etu_lab._course import copies
from support import lab

ROOT = Path(__file__).parents[2]
NAME = "00_start_here"
SOURCE = "# %% [markdown]\n# # Edition {}\n\n# %%\nanswer = ...\n"


class Checkout:
    """A clone of a course with one lesson, and the author's own repository."""

    def __init__(self, folder):
        self.author, self.root = folder / "author", folder / "my clone"
        (self.author / "notebooks/src").mkdir(parents=True)
        for name in ".gitignore", "notebooks/jupytext.toml":
            shutil.copy(ROOT / name, self.author / name)
        self.git("init", at=self.author)
        self.release(1)
        self.git("clone", self.author, self.root, at=folder)
        self.notebook = self.root / f"notebooks/{NAME}.ipynb"
        self.text = self.root / f"notebooks/src/{NAME}.py"
        self.own = self.root / "etu-lab-notebooks"

    def git(self, *words, at=None, check=True):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words]
        done = subprocess.run(command, cwd=at or self.root, check=check, capture_output=True)
        return done.stdout.decode()

    def release(self, edition):
        path = self.author / f"notebooks/{NAME}.ipynb"
        lab.write_notebook(path, f"# Edition {edition}", "answer = ...")
        notebook = nbformat.read(path, 4)
        notebook.metadata["etu_lab"] = {"built_from": copies.digest(notebook)}
        nbformat.write(notebook, path)
        (self.author / f"notebooks/src/{NAME}.py").write_text(SOURCE.format(edition))
        self.git("add", ".", at=self.author)
        self.git("commit", "-m", f"Edition {edition}", at=self.author)

    def copies(self):
        """Each notebook of the learner's own, as its name's ending and its cells."""
        return {
            path.stem.removeprefix(NAME): [cell.source for cell in nbformat.read(path, 4).cells]
            for path in self.own.iterdir()
            if path.is_file()
        }


def answer(path, value):
    """Save an answer as an editor that knows nothing of jupytext does."""
    path.write_text(path.read_text("utf-8").replace("answer = ...", f"answer = {value}"), "utf-8")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    from jupyterlab.labapp import LabApp

    if not shutil.which("git"):
        pytest.skip("There is no git.")
    checkout = Checkout(tmp_path)
    checkout.launched = []
    monkeypatch.setattr(LabApp, "launch_instance", checkout.launched.extend)
    monkeypatch.setattr(_course, "FOLDER", checkout.notebook.parent)
    monkeypatch.setattr(_course, "notebooks", lambda: [checkout.notebook])
    monkeypatch.setenv("PATH", os.environ["PATH"])  # so that it is put back
    monkeypatch.chdir(checkout.root)
    return checkout


def make(target):
    """Run what the Makefile runs."""
    recipe = (ROOT / "Makefile").read_text("utf-8").partition(f"\n{target}:")[2].splitlines()[1]
    main(recipe.replace("$(FLAGS)", "").split()[1:])


def test_an_answer_outlives_git_pull_and_the_new_lesson_comes_beside_it(checkout, capsys):
    make("lab")
    assert f"--ServerApp.root_dir={checkout.own}" in checkout.launched
    answer(checkout.own / f"{NAME}.ipynb", 42)
    make("lab")
    assert not checkout.git("status", "--porcelain") and "older" not in capsys.readouterr().out
    expected = {"": ["# Edition 1", "answer = 42"]}
    for edition, ending in (2, "_new"), (3, "_new2"):
        checkout.release(edition)
        checkout.git("pull")
        make("lab")
        said = capsys.readouterr().out
        assert f"older than the installed course: {NAME}.ipynb" in said
        assert checkout.copies() == expected
        for _ in range(2):
            main(shlex.split(said.partition("terminal: etu-lab")[2]))
        make("lab")
        expected[ending] = [f"# Edition {edition}", "answer = ..."]
        assert checkout.copies() == expected and "older" not in capsys.readouterr().out


def test_only_make_edit_opens_the_paired_notebooks(checkout, monkeypatch):
    make("edit")
    assert checkout.launched[0].endswith(f"={checkout.notebook.parent}")
    assert not checkout.own.exists()
    monkeypatch.chdir(checkout.notebook.parent)
    main([])
    assert f"--ServerApp.root_dir={checkout.own}" in checkout.launched


@pytest.mark.slow
@pytest.mark.parametrize("pulled", [None, "stash", "commit"])
@pytest.mark.parametrize(
    ("in_notebook", "in_text", "found"),
    [(1, None, {"": 1}), (None, 2, {"": 2}), (1, 1, {"": 1}), (1, 2, {"": 1, "_other": 2})],
)
def test_the_copy_starts_from_the_checkouts_answers(checkout, in_notebook, in_text, found, pulled):
    for path, value in (checkout.notebook, in_notebook), (checkout.text, in_text):
        if value:
            answer(path, value)
    if pulled:  # which leaves the notebook in conflict
        checkout.release(2)
        checkout.git(*(["stash"] if pulled == "stash" else ["commit", "-am", "Mine"]))
        checkout.git("pull", "--no-rebase", check=False)
        checkout.git("stash", "pop", check=False)
    before = checkout.notebook.read_bytes(), checkout.text.read_bytes()
    make("lab")
    copies = checkout.copies()
    assert all(copies[end][1] == f"answer = {value}" for end, value in found.items())
    assert pulled or copies.keys() == found.keys()
    assert (checkout.notebook.read_bytes(), checkout.text.read_bytes()) == before


def test_work_saved_in_the_checkout_later_comes_beside_the_copy_once(checkout):
    make("lab")
    answer(checkout.notebook, 1)
    make("lab")
    other = checkout.own / f"{NAME}_other.ipynb"
    other.write_text(other.read_text("utf-8").replace("answer = 1", "answer = 2"), "utf-8")
    make("lab")
    answers = {ending: cells[1] for ending, cells in checkout.copies().items()}
    assert answers == {"": "answer = ...", "_other": "answer = 2"}


def test_a_copy_is_not_paired_and_other_files_are_pointed_to(checkout, capsys):
    notebook = nbformat.read(checkout.notebook, 4)
    notebook.metadata["jupytext"] = {"formats": "ipynb,src//py:percent"}
    nbformat.write(notebook, checkout.notebook)
    checkout.notebook.with_name("scores.csv").touch()
    make("lab")
    assert "jupytext" not in (checkout.own / f"{NAME}.ipynb").read_text("utf-8")
    assert "scores.csv" in capsys.readouterr().out


def test_a_broken_notebook_is_named_and_a_broken_text_is_kept(checkout, capsys):
    checkout.notebook.write_text("{")
    make("lab")
    assert checkout.copies() == {} and "cannot be read" in capsys.readouterr().out
    checkout.git("checkout", ".")
    checkout.text.write_text("# ---\n# jupyter: [\n# ---\nanswer = 42\n")
    make("lab")
    assert any("answer = 42" in "".join(cells) for cells in checkout.copies().values())


@pytest.mark.browser
@pytest.mark.sweep
def test_jupyterlab_says_that_a_copy_from_an_earlier_release_is_older(browser, tmp_path):
    shutil.copy(ROOT / "tests/project/release_1/02_metrics.ipynb", tmp_path)
    command = Path(sys.executable).with_name("etu-lab"), "open", tmp_path
    with lab.jupyterlab(tmp_path, command) as server, browser.new_page() as page:
        page.goto(f"{server.url}/lab?token={server.token}")
        expect(page.get_by_text("etu-lab copy . --newer")).to_be_visible(timeout=90_000)
