"""Choose among the files that carry one student's token, and mark the chosen one."""

import numpy as np

from etu_lab.teaching._homework import marking
from etu_lab.teaching._homework.hand_ins import DAMAGED, HandIn
from etu_lab.teaching._homework.tasks import TASKS

NO_MARKS = [""] * (1 + len(TASKS))


class Result:
    """Of a student's sound files, the one that fits their data and was saved last is marked.

    The token alone proves nothing, because a friend may have copied the cell that holds it.
    """

    def __init__(self, key: bytes, student: str, files: list[HandIn]) -> None:
        self.student = student
        self.files = files
        sound = [file for file in files if not file.fault]
        draws = [(task, task.data(key, student)) for task in TASKS if sound]
        self.misfits = [
            file
            for file in sound
            if not any(marking.fits(task, draw, file.flags.get(task.name)) for task, draw in draws)
        ]
        self.chosen = max(sound, key=lambda f: (f not in self.misfits, f.saved), default=None)
        flags = self.chosen.flags if self.chosen else {}
        self.several = any(file.flags != flags for file in sound)
        self.damaged = bool(sound) and any(file.fault == DAMAGED for file in files)
        self.marks = [marking.mark(task, draw, flags.get(task.name)) for task, draw in draws]
        percents = [mark.percent for mark in self.marks]
        self.cells = [f"{x:.0f}" for x in (np.mean(percents), *percents)] if sound else NO_MARKS
        if sound:
            self.status = "marked"
        else:
            self.status = "unreadable" if files else "no hand-in"

    def details(self) -> str:
        """Tell the lecturer what became of each file, and of each task that got no mark."""
        tasks = [f"{mark.task.name}: {mark.comment}" for mark in self.marks if not mark.earned]
        return " ".join([f"{file.where} {self._fate(file)}." for file in self.files] + tasks)

    def _fate(self, file: HandIn) -> str:
        misfit = "does not fit this student's data" if file in self.misfits else ""
        if file is self.chosen:
            return f"was marked, but {misfit}" if misfit else "was marked"
        is_copy = self.chosen and file.flags == self.chosen.flags
        if file.fault:
            return file.fault
        return "is a copy" if is_copy else misfit or "is an earlier one"
