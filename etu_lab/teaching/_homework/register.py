"""The lecturer's secret key, and the list of students that it has been used for."""

import hashlib
import hmac
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from etu_lab._shared.saving import save

FILE = "secret-key.json"


@dataclass
class Register:
    """A class. Both dictionaries are by id, and `column` is where the roster had the ids."""

    key: bytes
    students: dict[str, str]  # their names
    column: str = ""
    identities: dict[str, dict[str, str]] = field(default_factory=dict)  # cells, by heading

    @classmethod
    def load(cls, folder: Path) -> "Register":
        path = folder / FILE
        if not path.exists():
            raise ValueError(f"{folder} has no {FILE}. Name the folder that `homework make` wrote.")
        with suppress(ValueError, KeyError, TypeError):
            stored = json.loads(path.read_bytes())
            register = cls(bytes.fromhex(stored["key"]), dict(stored["students"]), stored["column"])
            register.identities = dict(stored.get("identities", {}))
            if stored["format"] == 1 and stored["check"] == register.token(""):
                return register
        raise ValueError(
            f"{path} is damaged. Restore your copy: the data cannot be marked without."
        )

    @classmethod
    def load_or_new(cls, folder: Path) -> "Register":
        if any(folder.glob("*/homework.ipynb")) and not (folder / FILE).exists():
            raise ValueError(
                f"{folder} holds homework, but no {FILE}. Restore it, or name a new folder."
            )
        return cls.load(folder) if (folder / FILE).exists() else cls(secrets.token_bytes(32), {})

    @classmethod
    @contextmanager
    def editing(cls, folder: Path) -> Iterator["Register"]:
        """Load and store under a lock, so that no run replaces another's key or students."""
        try:
            (lock := folder / ".lock").mkdir(parents=True)
        except FileExistsError:
            raise ValueError(
                f"Another `make` is at work in {folder}. Run this again. If none is, remove {lock}."
            ) from None
        try:
            yield (register := cls.load_or_new(folder))
            register.store(folder)
        finally:
            lock.rmdir()

    def enrol(self, names: dict[str, str], cells: dict[str, Any], column: str) -> list[str]:
        """Add a roster's students, and return the new ones. Nobody may get a second id."""
        late = [student for student in names if student not in self.students]
        gone = {_loosely(old): old for old in self.students if old not in names}
        if column != self.column:  # then all the ids may be new, and only the names can tell
            gone |= {_loosely(self.students[old]): old for old in gone.values()}
        for student in late:
            for sign in filter(None, (student, cells[student].get(self.column), names[student])):
                if old := gone.get(_loosely(sign)):
                    raise ValueError(
                        f"The roster has the id {student!r}, which was {old!r} before. Restore it."
                    )
        self.column = column
        for student, name in names.items():
            self.students[student] = self.students.get(student) or name
            self.identities[student] = self.identities.get(student, {}) | cells[student]
        return late

    def store(self, folder: Path) -> None:
        stored = {"format": 1, "key": self.key.hex(), "check": self.token("")}
        stored |= {"column": self.column, "students": self.students, "identities": self.identities}
        save(folder / FILE, json.dumps(stored, indent=1).encode(), replace=True)
        (folder / FILE).chmod(0o600)

    def token(self, student: str) -> str:
        """Return what names a student in a hand-in. Nobody else can work it out."""
        return "etu-" + hmac.new(self.key, student.encode(), "sha256").hexdigest()[:24]

    def folders(self) -> dict[str, str]:
        """Return each student's file name: the id, if that is safe and distinct on any system."""
        names, taken = {}, {FILE}
        for student in self.students:
            name = student
            safe = re.fullmatch(r"[A-Za-z0-9]([\w.@+-]{0,78}[A-Za-z0-9])?", name, re.ASCII)
            device = re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name)
            if not safe or device or name.lower() in taken:
                stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:40] or "student"
                name = f"{stem}~{hashlib.sha256(student.encode()).hexdigest()[:8]}"
            taken.add(name.lower())
            names[student] = name
        return names


def _loosely(text: str) -> str:
    return re.sub(r"^[#0]+(?=.)", "", text.casefold())
