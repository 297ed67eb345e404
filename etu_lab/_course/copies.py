"""A learner's own copy of the notebooks. No file in it, or in the checkout, is ever changed."""

import hashlib
import json
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from etu_lab import _course
from etu_lab._shared.saving import next_free, save, save_if_missing

Notebook = dict[str, Any]


@dataclass
class Copied:
    """What `copy` did, and what it found."""

    new: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    answered: list[Path] = field(default_factory=list)  # new, with work from the checkout
    older: list[Path] = field(default_factory=list)  # with no present version beside them
    unreadable: list[Path] = field(default_factory=list)  # in the checkout


def copy(folder: Path, *, solutions: bool = True, newer: bool = False) -> Copied:
    """Copy the notebooks that `folder` lacks. With `newer`, also put one beside each older one.

    The copies are not paired. Jupytext takes a paired notebook's cells from its text file, and so
    would hide any work that another editor had saved.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    folder.mkdir(parents=True, exist_ok=True)
    done = Copied()
    for original in _course.notebooks():
        target = folder / original.name
        if target.exists():
            done.kept.append(target)
        if folder.resolve() != original.parent.resolve():
            _copy_one(original, target, solutions, done)
        if _is_older(target, original):
            if newer:
                beside = _free_name(target, "new")
                save(beside, _unpaired(original, solutions))
                done.new.append(beside)
            else:
                done.older.append(target)
    return done


def digest(notebook: Notebook) -> str:
    """Sum up the cells' text. The build stores this in a notebook, as `built_from`."""
    text = "\0".join("".join(cell["source"]) for cell in notebook["cells"])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def built_from(notebook: Notebook) -> str | None:
    return notebook["metadata"].get("etu_lab", {}).get("built_from")


def _copy_one(original: Path, target: Path, solutions: bool, done: Copied) -> None:
    """Copy a missing notebook, and each version of it in the checkout that holds new work."""
    worked = _worked_on(original)
    for notebook in worked:
        key = digest(notebook)
        if key not in _marks_beside(target, "started_from"):
            notebook["metadata"].setdefault("etu_lab", {})["started_from"] = key
            name = _free_name(target, "other") if target.exists() else target
            save(name, _written(notebook, solutions))
            done.new.append(name)
            done.answered.append(name)
    if not target.exists():
        if _read(original.read_bytes()) is None:
            done.unreadable.append(original)
        elif save_if_missing(target, _unpaired(original, solutions)):
            done.new.append(target)


def _worked_on(original: Path) -> list[Notebook]:
    """Return each version of a notebook, or of its paired text, that is not as it was built."""
    notebooks = [notebook for content in _sides(original) if (notebook := _read(content))]
    source = original.parent / "src" / f"{original.stem}.py"
    if not notebooks or not source.exists():  # an installed package has no sources
        return []
    from_texts = [_from_text(text, notebooks[0]) for text in _sides(source)]
    versions: dict[str, Notebook] = {}
    for notebook in [*notebooks, *from_texts]:
        versions.setdefault(digest(notebook), notebook)
    as_built = {built_from(notebook) for notebook in notebooks}
    return [notebook for key, notebook in versions.items() if key not in as_built]


def _sides(path: Path) -> list[bytes]:
    """Return a file's content, or both sides of it if `git pull` has left it in conflict."""
    content = path.read_bytes()
    if re.search(rb"(?m)^<<<<<<< ", content):
        with suppress(OSError, subprocess.CalledProcessError):
            commands = [["git", "show", f":{stage}:./{path.name}"] for stage in (2, 3)]
            quiet = subprocess.DEVNULL
            return [subprocess.check_output(c, cwd=path.parent, stderr=quiet) for c in commands]
    return [content]


def _read(content: bytes) -> Notebook | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        notebook = json.loads(content)
        digest(notebook), built_from(notebook)  # or it is no notebook
        return notebook
    return None


def _from_text(text: bytes, with_outputs: Notebook) -> Notebook:
    import jupytext
    import nbformat
    from jupytext.combine import combine_inputs_with_outputs

    lines = text.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    built = nbformat.v4.to_notebook(with_outputs)
    try:
        notebook = jupytext.reads(lines, "py:percent")
        if digest(notebook) == digest(with_outputs):
            return with_outputs
        notebook = combine_inputs_with_outputs(notebook, built)
    except Exception:  # the reader raises whatever a broken file leads it to
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_raw_cell(lines)])
    notebook.metadata = built.metadata
    return json.loads(nbformat.v4.writes(notebook))


def _unpaired(original: Path, solutions: bool) -> bytes:
    content = original.read_bytes()
    notebook = json.loads(content)
    if original.name == _course.LAB:  # its outputs hold the answers to its steps and its guesses
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        return _written(notebook, solutions)
    as_it_is = solutions and "jupytext" not in notebook["metadata"]
    return content if as_it_is else _written(notebook, solutions)


def _written(notebook: Notebook, solutions: bool) -> bytes:
    notebook["metadata"].pop("jupytext", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and not solutions:
            fold = r"(?s)\n?<details><summary>Solution</summary>.*?</details>"
            cell["source"] = re.sub(fold, "", "".join(cell["source"])).splitlines(keepends=True)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _is_older(target: Path, original: Path) -> bool:
    """A copy keeps the mark of its build through the learner's edits. Without it, none can tell."""
    present, own = _mark(original, "built_from"), _mark(target, "built_from")
    return bool(present and own) and present not in _marks_beside(target, "built_from")


def _marks_beside(target: Path, kind: str) -> list[str | None]:
    return [_mark(path, kind) for path in target.parent.glob(f"{target.stem}*.ipynb")]


def _mark(path: Path, kind: str) -> str | None:
    with suppress(OSError):
        if notebook := _read(path.read_bytes()):
            return notebook["metadata"].get("etu_lab", {}).get(kind)
    return None


def _free_name(target: Path, word: str) -> Path:
    stem = f"{target.stem}_{word}"
    return next_free(lambda n: target.with_stem(stem if n == 1 else f"{stem}{n}"))
