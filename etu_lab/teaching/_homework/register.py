"""The lecturer's secret key, and the list of students that it has been used for."""

import hashlib
import hmac
import json
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from etu_lab._shared.saving import save
from etu_lab.teaching._homework.headings import IDS, is_our_item, plain

FILE, LOCK = "secret-key.json", ".class.lock"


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
        folder.mkdir(parents=True, exist_ok=True)
        with alone(folder / LOCK, f"Another `make` is at work in {folder}. Run this again."):
            register = cls.load_or_new(folder)
            yield register
            register.store(folder)

    def enrol(self, names: dict[str, str], cells: dict[str, Any], column: str) -> list[str]:
        """Add a roster's students, and return the new ones. An id stays with one person."""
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
        for student in names.keys() & self.students.keys():
            self._check_same_person(student, names[student], cells[student])
        if any(map(is_our_item, next(iter(cells.values())))):  # it may have been made anew
            for identity in self.identities.values():
                for heading in list(filter(is_our_item, identity)):
                    del identity[heading]
        self.column = column
        for student, name in names.items():
            self.students[student] = self.students.get(student) or name
            self.identities[student] = self.identities.get(student, {}) | cells[student]
        return late

    def _check_same_person(self, student: str, name: str, cells: dict[str, str]) -> None:
        """Go by the other ids and addresses that both rosters have, or else by the names."""
        before = self.identities.get(student, {})
        pairs = []
        for heading, new in cells.items():
            old = before.get(heading, "")
            identifies = plain(heading) in IDS or "@" in new
            is_another_id = identifies and student not in (new.lstrip("#"), old.lstrip("#"))
            if old and new and is_another_id:
                pairs.append((old, new))
        changed = [(old, new) for old, new in pairs if _loosely(old) != _loosely(new)]
        if pairs:
            same = 2 * len(changed) <= len(pairs)
        else:
            changed = [(self.students[student], name)]
            shorter, longer = sorted(map(_words, changed[0]), key=len)
            same = not shorter or (shorter <= longer and len(longer - shorter) <= 1)
        if not same:
            old, new = changed[0]
            raise ValueError(
                f"The roster gives the id {student!r} to {new!r}, and it went with {old!r} before. "
                "A new student needs an id of their own. If it is the same person, restore that "
                "cell of the roster, or leave its column out."
            )

    def store(self, folder: Path) -> None:
        stored = {"format": 1, "key": self.key.hex(), "check": self.token("")}
        stored |= {"column": self.column, "students": self.students, "identities": self.identities}
        save(folder / FILE, json.dumps(stored, indent=1).encode(), replace=True, private=True)

    def token(self, student: str) -> str:
        """Return what names a student in a hand-in. Nobody else can work it out."""
        return "etu-" + hmac.new(self.key, student.encode(), "sha256").hexdigest()[:24]

    def folders(self) -> dict[str, str]:
        """Return each student's file name: the id, if that is safe and distinct on any system."""
        names = {}
        taken = {FILE}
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


@contextmanager
def alone(lock: Path, refusal: str) -> Iterator[None]:
    """Hold a lock, or refuse at once. The system frees it however the program ends."""
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise ValueError(refusal) from None
    with held:
        yield


def _words(name: str) -> set[str]:
    without_accents = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return set(re.findall(r"\w+", without_accents.casefold()))


def _loosely(text: str) -> str:
    return re.sub(r"^[#0]+(?=.)", "", text.casefold())
