"""The ways in: the command line, the wheel and the conda environment."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import nbformat
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

import etu_lab
from etu_lab._cli import main
from support import lessons

ROOT = Path(__file__).parents[2]
COURSE = [f"{name}.ipynb" for name in lessons.NAMES]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "dependencies"
]


def test_copy_restores_what_is_missing_and_overwrites_nothing(tmp_path):
    folder = tmp_path / "my course" / "é"
    main(["copy", str(folder)])
    assert sorted(os.listdir(folder)) == COURSE
    (folder / COURSE[0]).write_text("my answers")
    (folder / COURSE[1]).unlink()
    main(["copy", str(folder)])
    assert (folder / COURSE[0]).read_text() == "my answers"
    assert (folder / COURSE[1]).read_bytes() == (lessons.NOTEBOOKS / COURSE[1]).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["copy", __file__], "is a file"), (["data", "leters"], "leters.*letters")],
)
def test_a_failure_is_one_line(arguments, message):
    with pytest.raises(SystemExit, match=f"^etu-lab: .*{message}"):
        main(arguments)


@pytest.mark.parametrize("before", [[], ["open"], ["open", "."]])
def test_open_passes_flags_on_and_leaves_the_token_and_address_alone(before, tmp_path, monkeypatch):
    from jupyterlab.labapp import LabApp

    launched = []
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHELL", "my-shell")
    monkeypatch.setenv("PATH", os.environ["PATH"])  # so that it is put back
    terminal = ["--ServerApp.terminado_settings={'shell_command': ['my-shell']}"]
    main(["copy", "."])
    main([*before, "--port", "9000"])
    assert launched == [
        f"--ServerApp.root_dir={tmp_path.resolve()}",
        "--LabApp.default_url=/lab/tree/00_start_here.ipynb",
        *(terminal if os.name == "posix" else []),
        "--port",
        "9000",
    ]


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_works_away_from_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        packed = set(archive.namelist())
    files = [path for path in (ROOT / "etu_lab").rglob("*.*") if "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT).as_posix() for path in files} <= packed
    assert any(name.endswith("default_setting_overrides.d/etu-lab.json") for name in packed)

    code = "from etu_lab import _cli, _course"
    code += "; _cli.main(['copy', 'mine']); assert not _course.IN_CHECKOUT"
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env, check=True)
    assert sorted(os.listdir(tmp_path / "mine")) == COURSE


def test_the_conda_environment_agrees_with_pyproject():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    python, *packages, ours = yaml.safe_load(text)["dependencies"]
    # pip adds jupyterlab-deck when it installs the package.
    wanted = {name for name in DEPENDENCIES if not name.startswith("jupyterlab-deck")}
    assert {re.sub("-base", "", name) for name in packages} == wanted | {"pip"}
    assert re.fullmatch(r"python=3\.1[1-9]", python) and ours == {"pip": ["-e ."]}


def test_a_copy_without_solutions_keeps_everything_else(tmp_path):
    main(["copy", str(tmp_path), "--no-solutions"])
    dropped = 0
    for name in COURSE:
        ours, theirs = (nbformat.read(at / name, 4) for at in (lessons.NOTEBOOKS, tmp_path))
        nbformat.validate(theirs)
        for cell, copied in zip(ours.cells, theirs.cells, strict=True):
            before, fold, after = cell.source.partition("\n<details><summary>Solution</summary>")
            dropped += bool(fold)
            assert copied.source == before + after.partition("</details>")[2]
            assert ("<summary>Hint" in copied.source) == bool(fold)
    assert dropped >= 34


@pytest.mark.slow
@pytest.mark.parametrize("dies_in", ["os.fsync", "os.link"])
def test_a_copy_that_is_killed_leaves_no_half_notebook(tmp_path, dies_in):
    code = f"import os, signal; {dies_in} = lambda *_: os.kill(os.getpid(), signal.SIGTERM)\n"
    code += "from etu_lab._cli import main; main(['copy', '.'])"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode
    assert not list(tmp_path.glob("*.ipynb"))
    main(["copy", str(tmp_path)])
    main(["copy", str(tmp_path / "undisturbed")])
    for name in COURSE:
        assert (tmp_path / name).read_bytes() == (tmp_path / "undisturbed" / name).read_bytes()


def test_the_citation_has_the_packages_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["version"] == etu_lab.__version__


@pytest.mark.slow
def test_the_algorithms_load_nothing_heavy():
    code = "import sys; from etu_lab import bounds, calibration, counterexample, etu, metrics, pu\n"
    code += "sys.exit(sorted({'matplotlib', 'pandas', 'sklearn'} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], check=True)
