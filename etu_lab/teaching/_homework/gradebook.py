"""Mark a class: a row for each student and each stray file, and a page of feedback each."""

from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import jinja2
import numpy as np
from tqdm import tqdm

from etu_lab._shared.saving import check_new, save
from etu_lab.scores._writing import csv_bytes
from etu_lab.teaching._homework import hand_ins, marking
from etu_lab.teaching._homework.hand_ins import HandIn
from etu_lab.teaching._homework.register import Register
from etu_lab.teaching._homework.tasks import TASKS


def mark_class(folder: Path, handed_in: Path, to: Path) -> str:
    """Write the gradebook `to` and a folder of feedback beside it, and say what was done."""
    register, feedback = Register.load(folder), to.with_name(f"{to.stem}_feedback")
    if to.suffix.lower() != ".csv" or not to.parent.is_dir():
        raise ValueError(f"--to must name a .csv file in a folder that exists, not {to}.")
    check_new(to)
    check_new(feedback)

    owners = {register.token(student): student for student in register.students}
    found: dict[str | None, list[HandIn]] = defaultdict(list)
    for file in hand_ins.find(handed_in):
        found[owners.get(file.token)].append(file)

    template = files(str(__package__)).joinpath("feedback.html").read_text(encoding="utf-8")
    page, pages, names = jinja2.Template(template, autoescape=True), {}, register.folders()
    no_marks = [""] * (1 + len(TASKS))
    rows = [["id", "name", "total", *(task.name for task in TASKS), "status", "details"]]
    for student, name in tqdm(register.students.items(), unit="student", leave=False, disable=None):
        chosen, status, details = _choose(found[student])
        marks = [
            marking.mark(task, task.data(register.key, student), chosen.flags.get(task.name))
            for task in TASKS
            if chosen
        ]
        details += [f"{m.task.name}: {m.comment}" for m in marks if m.earned is None]
        percents = [mark.percent for mark in marks]
        cells = [f"{x:.0f}" for x in (np.mean(percents), *percents)] if marks else no_marks
        rows.append([student, name, *cells, status, " ".join(details)])
        pages[f"{names[student]}.html"] = page.render(
            student=student, name=name, total=cells[0], status=status, marks=marks
        )
    for file in found[None]:
        fault = file.fault or "was made for another class, or its token was changed"
        rows.append(["", "", *no_marks, "owner unknown", f"{_printable(file.where)} {fault}."])

    feedback.mkdir()
    for name, text in pages.items():
        save(feedback / name, text.encode())
    save(to, csv_bytes(rows))
    marked = sum(row[-2] == "marked" for row in rows)
    return (
        f"Marked {marked} of {len(names)} students. {len(found[None])} files have no known owner.\n"
        f"The gradebook is {to}, and the feedback is in {feedback}."
    )


def _choose(theirs: list[HandIn]) -> tuple[HandIn | None, str, list[str]]:
    """Return the sound hand-in that was saved last, a status, and what became of the others."""
    chosen = max((file for file in theirs if not file.fault), key=lambda f: f.saved, default=None)
    details = []
    for file in theirs:
        passed_over = "is a copy" if chosen and file.flags == chosen.flags else "is an earlier one"
        fate = "was marked" if file is chosen else file.fault or passed_over
        details.append(f"{_printable(file.where)} {fate}.")
    return chosen, "marked" if chosen else "unreadable" if theirs else "no hand-in", details


def _printable(where: str) -> str:
    return where.encode(errors="replace").decode()  # a file's name need not be text
