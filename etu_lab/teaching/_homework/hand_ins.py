"""Find the hand-ins, whatever they are called and however they are packed. Nothing is run."""

import json
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from etu_lab.teaching._homework.register import FILE, LOCK
from etu_lab.teaching._homework.tasks import TASKS

LARGEST = 20_000_000  # bytes. A hand-in has about 25,000
LARGEST_ZIP = 2_000_000_000  # inside another
_GIVEN = {f"{task.name}_{part}.csv" for task in TASKS for part in ("past", "new")} | {FILE, LOCK}
DAMAGED = "is damaged"
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}
_LITTER |= {"site-packages", "__pycache__", ".git"}
_NOTEBOOK = rb'"cells":|etu_lab'  # as it is saved, or exported as a script or a page


@dataclass(frozen=True)
class HandIn:
    """A file: whose it is, if that is known, and either its flags or its `fault`."""

    where: str
    token: str = ""
    fault: str = ""
    saved: float = 0
    flags: dict[str, Any] = field(default_factory=dict)


def find(path: Path, made: Path) -> Iterator[HandIn]:
    """Yield each file in a folder or a zip, but for what `make` wrote and a system's litter."""
    if not path.exists():
        raise ValueError(f"{path} does not exist. Name the folder or the zip of hand-ins.")
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        if file.name == "homework.ipynb" and file.resolve().parent.parent == made.resolve():
            continue
        where = file.relative_to(path if path.is_dir() else path.parent).as_posix()
        where = where.encode(errors="replace").decode()  # a file's name need not be text
        yield from _inside(where, partial(file.open, "rb"), depth=0)


def _inside(where: str, opened: Callable[[], Any], depth: int) -> Iterator[HandIn]:
    """Yield one file, or all that it holds. Whatever goes wrong here stops nothing else."""
    parts = re.split(r"[/\\]", where)
    if parts[-1] in _GIVEN or parts[-1].startswith("._") or _LITTER & set(parts):
        return
    try:
        with opened() as stream, SpooledTemporaryFile(LARGEST) as copy:
            is_zip = stream.read(2) == b"PK" and not re.search(r"(?i)\.(docx|xlsx|odt)$", where)
            stream.seek(0)
            if not is_zip:
                yield _parse(where, stream.read(LARGEST + 1))
                return
            if depth:  # to seek in a zip that is still packed would unpack it again and again
                shutil.copyfileobj(stream, copy)
            with zipfile.ZipFile(copy if depth else stream) as archive:
                for member in archive.infolist():
                    name = f"{where}/{member.filename}"
                    if depth == 3 or member.file_size > LARGEST_ZIP:
                        yield HandIn(name, fault="is too large or too deep in zips. Unpack it")
                    elif not member.filename.endswith("/"):
                        yield from _inside(name, partial(archive.open, member), depth + 1)
    except Exception:  # a zip can fail in many ways
        yield HandIn(where, fault="could not be opened: it is damaged, or locked")


def _parse(where: str, content: bytes) -> HandIn:
    # The token is looked for in the bytes, so that even a file cut short finds its owner.
    found = re.search(rb"etu-[0-9a-f]{24}", content.replace(b"\0", b""))
    token = found[0].decode() if found else ""
    if len(content) <= LARGEST and token:
        with suppress(ValueError, KeyError, TypeError, RecursionError, OverflowError, OSError):
            stored = json.loads(content)
            saved = datetime.fromisoformat(stored["saved"]).timestamp()
            if isinstance(stored["flags"], dict):
                return HandIn(where, token, saved=saved, flags=stored["flags"])
    return HandIn(where, token, fault=_fault(where, content, token))


def _fault(where: str, content: bytes, token: str) -> str:
    if re.search(r"(?i)\.(7z|rar|tar|t?gz)$", where):
        return "is an archive, but no zip. Unpack it"
    if re.search(_NOTEBOOK, content):
        return "is a notebook, not the file that its last cell writes"
    if len(content) > LARGEST:
        return "is far too large to be a hand-in"
    if token:
        return DAMAGED
    if re.search(r"_\d{4}(-\d\d){5}\.txt$", where):
        return "is a receipt from Blackboard"
    return "is not a hand-in" if content.strip() else "is empty"
