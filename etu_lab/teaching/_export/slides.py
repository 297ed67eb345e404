"""Deal a notebook's cells into slides."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from etu_lab.teaching._export import films

Part = tuple[
    int, str | None
]  # a cell's index, and the markdown to take if it is not the whole cell
_HEADING = re.compile(r"^```.*?^```|^(#{1,6}) +([^\n]+)", re.M | re.S)  # code is passed over


@dataclass
class Slide:
    shown: list[Part] = field(default_factory=list)
    notes: list[Part] = field(default_factory=list)


def kind(cell: NotebookNode) -> str:
    """Return the cell's slide type, as Jupyter's slide tools set it."""
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def deal(cells: list[NotebookNode], title: str) -> list[Slide]:
    """Follow the slide types, or where no cell has one that starts a slide, the tags."""
    numbered = [
        (index, cell)
        for index, cell in enumerate(cells)
        if kind(cell) != "skip" and not {"notebook-only", "not-in-deck"} & set(tags(cell))
    ]
    if not any(kind(cell) in ("slide", "subslide") for cell in cells):
        return _lecture(numbered, title)
    slides = [Slide()]
    for index, cell in numbered:
        if kind(cell) in ("slide", "subslide"):
            slides.append(Slide())
        if kind(cell) == "notes":
            slides[-1].notes.append((index, None))
        elif cell.cell_type == "markdown" or cell.get("outputs"):
            slides[-1].shown.append((index, None))
    return [slide for slide in slides if slide.shown]


def _lecture(cells: list[tuple[int, NotebookNode]], title: str) -> list[Slide]:
    """Give a slide to each tagged cell and each explorer, with the prose around it as notes."""
    tagged = any("slide" in tags(cell) for _, cell in cells)
    slides, heading = [Slide([(0, f"# {title}")])], title
    notes = slides[0].notes  # after a heading, prose waits in a list of its own for the next slide
    for index, cell in cells:
        sections = _sections(cell.source) if cell.cell_type == "markdown" else []
        pictures = any("image/png" in out.get("data", {}) for out in cell.get("outputs", []))
        own = [(index, cell.metadata.notes)] if cell.metadata.get("notes") else []
        if index == cells[0][0] and sections and sections[0][0] == "#":
            slides[0].shown += [
                (index, f"### {t}") for marks, t, _ in sections[1:2] if marks == "###"
            ]
            heading = [title, *(text for marks, text, _ in sections if marks == "##")][-1]
            notes += [*own, *((index, body) for _, _, body in sections)]
        elif "slide" in tags(cell) or films.in_cell(cell) or (pictures and not tagged):
            headed = bool(sections and sections[0][0])
            heading, waiting = sections[0][1] if headed else heading, notes is not slides[-1].notes
            body = cell.source.strip().partition("\n")[2] if headed else None
            notes = own + (notes if waiting and not headed else [])
            slides.append(Slide([(index, f"## {heading}"), (index, body)], notes))
        elif "slide-more" in tags(cell):
            slides[-1].shown.append((index, None))
            slides[-1].notes += own
        else:
            for marks, text, body in sections:
                if marks:
                    heading, notes = text, []
                if not heading.startswith("Exercise"):
                    notes.append((index, body))
    return slides


def _sections(markdown: str) -> list[tuple[str, str, str]]:
    """Split at the headings, into the marks and the text of each, and what follows it."""
    found = [match for match in _HEADING.finditer(markdown) if match[1]]
    first, *ends = [*(match.start() for match in found), len(markdown)]
    rest = [(m[1], m[2], markdown[m.end() : end]) for m, end in zip(found, ends, strict=True)]
    return [("", "", markdown[:first]), *rest] if markdown[:first].strip() else rest
