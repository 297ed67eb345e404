"""The export from end to end: choose the notebooks, run them, lay them out, write them."""

import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import joblib
from tqdm import tqdm

from etu_lab import _course
from etu_lab.teaching._export import binder, films, targets
from etu_lab.teaching._export.documents import Document, render
from etu_lab.teaching._export.run import Run, read

_MOST_KERNELS = 4
_KERNEL_BYTES = 500_000_000  # and as much again is left for the export itself
_CGROUP = Path("/sys/fs/cgroup")


def export(
    notebooks: list[Path],
    folder: Path,
    *,
    slides: bool = False,
    lectures: bool = False,
    frames: int | None = None,
    megabytes: float | None = None,
    repository: str | None = None,
) -> list[Path]:
    """Export `notebooks`, or else the course, its talk or its lectures. Return the files."""
    if lectures:
        notebooks = notebooks or list(filter(_has_a_deck, _course.notebooks()))
        slides = True
    if frames is None:
        frames = 800 if slides else 600
    if frames < 1:
        raise ValueError(f"--frames must be at least 1, but is {frames}.")
    if megabytes is not None and not 0 < megabytes <= 500:
        raise ValueError(f"--megabytes must be above 0 and at most 500, but is {megabytes}.")
    documents = _documents(notebooks, folder.expanduser(), slides, megabytes)
    if repository is not None:
        for document in documents:
            document.binder = binder.link(repository, document.path)
    targets.check(document.target for document in documents)
    _execute(documents, frames)
    pages = {document.target: render(document, documents) for document in documents}
    targets.write(pages)
    for document in documents:
        for warning in dict.fromkeys(document.warnings):
            print(f"etu-lab: warning: {warning}", file=sys.stderr)
        print(_summary(document))
    return list(pages)


def _has_a_deck(path: Path) -> bool:
    return path.name[0].isdigit() or path.name in _course.DECKS


def _documents(
    notebooks: list[Path], folder: Path, slides: bool, megabytes: float | None
) -> list[Document]:
    paths = notebooks or ([_course.FOLDER / _course.TALK] if slides else _course.notebooks())
    documents: dict[Path, Document] = {}
    for path in (path.expanduser() for path in paths):
        as_slides = slides or (not notebooks and path.name in _course.DECKS)
        name = path.stem if slides else _course.page_name(path.stem)
        target = folder / f"{name}{'.slides' if as_slides else ''}.html"
        if target in documents and documents[target].path.resolve() != path.resolve():
            raise ValueError(
                f"{documents[target].path} and {path} would both become {target}. "
                "Export them to two folders."
            )
        budget = int(1e6 * (megabytes or (15 if as_slides else 8)))
        documents[target] = Document(
            path=path, notebook=read(path), target=target, slides=as_slides, budget=budget
        )
    return list(documents.values())


def _execute(documents: list[Document], frames: int) -> None:
    """Run the notebooks side by side. The first failure, or Ctrl-C, stops them all."""
    runs = [Run(document.path, document.notebook) for document in documents]
    cells = sum(cell.cell_type == "code" for run in runs for cell in run.notebook.cells)
    # Progress comes in bursts, so the time left is judged from the whole run so far.
    with (
        tqdm(total=cells, desc="Drawing frames", unit="cell", smoothing=0, leave=False) as bar,
        ThreadPoolExecutor(_kernels_at_once()) as pool,
    ):
        try:
            jobs = [
                pool.submit(run.execute, frames, document.budget, document.slides, bar.update)
                for run, document in zip(runs, documents, strict=True)
            ]
            for job in as_completed(jobs):
                job.result()
        except BaseException:
            for run in runs:
                run.stop()
            raise


def _kernels_at_once() -> int:
    """Count by a container's quota, and not by the cores and memory that its host shows."""
    files = _CGROUP / "memory.max", _CGROUP / "memory/memory.limit_in_bytes"  # version 2, then 1
    limits = [file.read_text().strip() for file in files if file.exists()]
    room = [int(limit) // _KERNEL_BYTES - 1 for limit in limits if limit != "max"]
    return max(min(joblib.cpu_count(), _MOST_KERNELS, *room), 1)


def _summary(document: Document) -> str:
    counts = [str(len(films.frames(film))) for film in document.films]
    drawn = f", with {' + '.join(counts)} frames" if counts else ""
    return f"{document.target}: {document.target.stat().st_size / 1e6:.1f} MB{drawn}"
