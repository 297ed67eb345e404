"""Mark a class: a gradebook, the same totals to upload, and a page of feedback for each student."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import jinja2
from tqdm import tqdm

from etu_lab._shared.saving import check_new, next_free, save
from etu_lab._tables.spelling import shortened
from etu_lab._tables.writing import csv_bytes
from etu_lab.teaching._homework import hand_ins
from etu_lab.teaching._homework.register import Register, alone
from etu_lab.teaching._homework.result import NO_MARKS, Result
from etu_lab.teaching._homework.tasks import TASKS
from etu_lab.teaching._homework.upload import for_platform
from etu_lab.teaching._homework.words import WORDS

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(str(__package__), ""), trim_blocks=True)


def mark_class(folder: Path, handed_in: Path, to: Path) -> str:
    """Write the gradebook `to`, with the upload and the feedback beside it, and report."""
    register = Register.load(folder)
    if to.suffix.lower() != ".csv" or not to.parent.is_dir():
        raise ValueError(f"--to must name a .csv file in a folder that exists, not {to}.")
    check_new(to)

    owners = {register.token(student): student for student in register.students}
    found, strays = defaultdict(list), defaultdict(list)
    for file in hand_ins.find(handed_in, folder):
        if file.token in owners:
            found[owners[file.token]].append(file)
        else:
            fault = file.fault or "was made for another class, or its token was changed"
            strays[fault].append(file.where)

    rows = [["id", "name", "total", *(task.name for task in TASKS), "status", "details"]]
    results = []
    pages = {}
    names = register.folders()
    for student, name in tqdm(register.students.items(), unit="student", leave=False, disable=None):
        result = Result(register.key, student, found[student])
        results.append(result)
        rows.append([student, name, *result.cells, result.status, result.details()])
        page = _TEMPLATES.get_template("feedback.html").render(
            words=WORDS["tasks"], name=name, result=result
        )
        pages[f"{names[student]}.html"] = page.strip()
    for fault, files in strays.items():
        rows.append(["", "", *NO_MARKS, "owner unknown", _about_strays(files, fault)])
    platform, totals = for_platform(register, [result.cells[0] for result in results])

    feedback, upload = (to.with_name(to.stem + end) for end in ("_feedback", "_upload.csv"))
    lock = to.with_name(f".{to.name}.lock")
    with (
        alone(lock, f"Another `mark` is writing {to}. Wait for it, or name another file."),
        tempfile.TemporaryDirectory(prefix=".", dir=to.parent) as draft,
    ):
        check_new(to)  # another run may have finished meanwhile
        Path(draft, feedback.name).mkdir(mode=0o700)
        for name, text in pages.items():
            Path(draft, feedback.name, name).write_bytes(text.encode())
        save(Path(draft, upload.name), totals, private=True)
        moved = [_set_aside(path) for path in (feedback, upload) if path.exists()]
        for path in feedback, upload:
            Path(draft, path.name).rename(path)
        save(to, csv_bytes(rows), private=True)  # last, so that it is the sign of a finished run
    lock.unlink(missing_ok=True)  # safe now, since any later run stops at the gradebook

    marked = sum(bool(result.marks) for result in results)
    ownerless = sum(map(len, strays.values()))
    lines = [
        f"Marked {marked} of {len(results)} students. {ownerless} files have no known owner.",
        f"The gradebook is {to}, and the feedback is in {feedback}.",
        f"{upload} is laid out for {platform}.",
    ]
    if platform == "Moodle":  # which is also the layout for an unknown platform
        lines[-1] += (
            " If you use Canvas, Blackboard or Brightspace, run `make` again with its gradebook's "
            "export as the roster, and mark again."
        )
    lines += [f"What an earlier run left under one of those names is now {path}." for path in moved]
    return "\n".join([*lines, *_warnings(results)])


def _warnings(results: list[Result]) -> Iterator[str]:
    if misfits := [result.student for result in results if result.misfits]:
        yield (
            "Check before you upload: a file with the student's token does not fit their data. "
            f"See the details of {', '.join(misfits)}."
        )
    if damaged := [result.student for result in results if result.damaged]:
        yield (
            "Check before you upload: these students have a damaged hand-in, which may be their "
            f"last, and another was marked: {', '.join(damaged)}."
        )
    if several := [result.student for result in results if result.several and not result.misfits]:
        yield (
            "These students have hand-ins that differ, and the one saved last was marked: "
            f"{', '.join(several)}."
        )


def _about_strays(files: list[str], fault: str) -> str:
    """Describe all the files that have no owner and the same fault, to fit in one cell."""
    if len(files) == 1:
        return f"{files[0]} {fault}."
    names = shortened("; ".join(files[:50]), 10_000)
    if len(files) > 50:
        names += "; and more"
    return f"Each of {len(files)} files {fault}: {names}."


def _set_aside(path: Path) -> Path:
    return path.rename(next_free(lambda n: path.with_name(f"old_{n}_{path.name}")))
