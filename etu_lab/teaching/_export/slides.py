"""Deal a notebook's cells into slides."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from etu_lab.teaching._export import films


@dataclass
class Slide:
    """The indices of the cells on a slide, and of its speaker notes."""

    shown: list[int] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    heading: str = ""  # markdown, for a slide that has no cell to head it


def kind(cell: NotebookNode) -> str:
    """Return the cell's slide type, as Jupyter's slide tools set it."""
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def deal(cells: list[NotebookNode], title: str) -> list[Slide]:
    """Follow the slide types. Where no cell starts a slide, give each figure one."""
    if not any(kind(cell) in ("slide", "subslide") for cell in cells):
        return _one_for_each_figure(cells, title)
    slides = [Slide()]
    for index, cell in enumerate(cells):
        if kind(cell) in ("slide", "subslide"):
            slides.append(Slide())
        if kind(cell) == "notes":
            slides[-1].notes.append(index)
        elif kind(cell) != "skip" and (cell.cell_type == "markdown" or cell.get("outputs")):
            slides[-1].shown.append(index)
    return [slide for slide in slides if slide.shown]


def _one_for_each_figure(cells: list[NotebookNode], title: str) -> list[Slide]:
    """Each figure goes under the last heading, with the prose on either side as its notes."""
    slides, heading = [Slide(heading=f"# {title}")], title
    for index, cell in enumerate(cells):
        pictures = any("image/png" in out.get("data", {}) for out in cell.get("outputs", []))
        if cell.cell_type == "markdown":
            prose = re.sub(r"```.*?```", "", cell.source, flags=re.S)
            heading = [heading, *re.findall(r"^#{1,3} +(.+)", prose, re.M)][-1]
        elif kind(cell) != "skip" and (pictures or films.in_cell(cell)):
            beside = [i for i in (index - 1, index + 1) if 0 <= i < len(cells)]
            notes = [i for i in beside if cells[i].cell_type == "markdown"]
            slides.append(Slide([index], notes, f"## {heading}"))
    return slides
