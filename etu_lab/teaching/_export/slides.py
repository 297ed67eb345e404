"""Divide a notebook's cells into slides and their notes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from etu_lab.teaching._export import films

_HEADING = re.compile(r"^```.*?^```|^(#{1,6}) +([^\n]+)", re.M | re.S)  # code is passed over
_FOLD = re.compile(r"<details\b.*?</details>", re.S)
_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)


class Part(NamedTuple):
    """A cell, by its place in the notebook, or some markdown that comes from it."""

    cell: int
    markdown: str | None = None


class Section(NamedTuple):
    """A heading and what follows it. Text above a cell's first heading has level 0."""

    level: int
    heading: str
    body: str


@dataclass
class Slide:
    shown: list[Part] = field(default_factory=list)
    notes: list[Part] = field(default_factory=list)


def kind(cell: NotebookNode) -> str:
    """Return the cell's slide type, as Jupyter's slide tools set it."""
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def divide(cells: list[NotebookNode], title: str) -> list[Slide]:
    """Follow the slide types, or where no cell has one that starts a slide, make a lecture."""
    kept = {index: cell for index, cell in enumerate(cells) if not _is_left_out(cell)}
    if any(kind(cell) in ("slide", "subslide") for cell in cells):
        return _by_slide_type(kept)
    return _lecture(kept, title)


def split_evidence(markdown: str) -> tuple[str, str]:
    """Return the tables and displayed formulas that are not in a fold, and then all the rest."""
    unfolded = _FOLD.sub(lambda fold: "\n" * fold[0].count("\n"), markdown)
    lines = markdown.split("\n")
    evidence = []
    for token in _MARKDOWN.parse(unfolded):
        if token.type in ("table_open", "math_block") and token.level == 0 and token.map:
            start, end = token.map
            evidence.append("\n".join(lines[start:end]))
            lines[start:end] = [""] * (end - start)
    return "\n\n".join(evidence), "\n".join(lines)


def _is_left_out(cell: NotebookNode) -> bool:
    return kind(cell) == "skip" or "notebook-only" in tags(cell) or "not-in-deck" in tags(cell)


def _by_slide_type(cells: dict[int, NotebookNode]) -> list[Slide]:
    slides = [Slide()]
    for index, cell in cells.items():
        if kind(cell) in ("slide", "subslide"):
            slides.append(Slide())
        if kind(cell) == "notes":
            slides[-1].notes.append(Part(index))
        elif cell.cell_type == "markdown" or cell.get("outputs"):
            slides[-1].shown.append(Part(index))
    return [slide for slide in slides if slide.shown]


def _lecture(cells: dict[int, NotebookNode], title: str) -> list[Slide]:
    """Give a slide to each marked cell and each explorer, with the prose around it as notes."""
    lecture = _Lecture(title)
    any_marked = any(_is_marked(cell) for cell in cells.values())
    for index, cell in cells.items():
        sections = _sections(cell)
        is_title = index == min(cells) and sections and sections[0].level == 1
        is_figure = films.in_cell(cell) or (_has_picture(cell) and not any_marked)
        if is_title:
            lecture.open(index, cell)
        elif _is_marked(cell) or is_figure:
            lecture.start_slide(index, cell)
        elif "slide-more" in tags(cell):
            lecture.continue_slide(index, cell)
        elif "notes-next" in tags(cell):
            lecture.add_notes_to_next(index, sections)
        else:
            lecture.add_notes(index, sections)
    return lecture.slides


class _Lecture:
    """The slides so far, as a notebook is read from the top."""

    def __init__(self, title: str) -> None:
        self.slides = [Slide(shown=[Part(0, f"# {title}")])]
        self._heading = title  # the nearest above
        self._for_next: list[Part] = []  # prose that is tagged for the next slide's notes
        self._under_heading: list[Part] | None = None  # prose whose heading has no slide yet

    def open(self, index: int, cell: NotebookNode) -> None:
        """Fill in the title slide."""
        slide = self.slides[0]
        sections = _sections(cell)
        if len(sections) > 1 and sections[1].level == 3:
            slide.shown.append(Part(index, f"### {sections[1].heading}"))
        slide.shown += _stated(index, cell, "text")
        slide.notes += _stated(index, cell, "notes")
        for section in sections:
            slide.notes.append(Part(index, section.body))
            if section.level == 2:
                self._heading = section.heading

    def start_slide(self, index: int, cell: NotebookNode) -> None:
        sections = _sections(cell)
        has_own_heading = bool(sections) and sections[0].level > 0
        if has_own_heading:
            self._heading = sections[0].heading
            self._under_heading = None  # that section ended without a slide
        heading = cell.metadata.get("heading") or self._heading
        slide = Slide(
            shown=[Part(index, f"## {heading}"), *_stated(index, cell, "text")],
            notes=[*_stated(index, cell, "notes"), *self._for_next, *(self._under_heading or [])],
        )
        self.slides.append(slide)
        self._for_next = []
        self._under_heading = None

        if sections and "slide" not in tags(cell):
            _divide(index, sections[0].body, slide)
            self.add_notes(index, sections[1:])
        elif has_own_heading:
            _, _, below_heading = cell.source.strip().partition("\n")
            slide.shown.append(Part(index, below_heading))
        else:
            slide.shown.append(Part(index))

    def continue_slide(self, index: int, cell: NotebookNode) -> None:
        self.slides[-1].shown += [*_stated(index, cell, "text"), Part(index)]
        self.slides[-1].notes += _stated(index, cell, "notes")

    def add_notes(self, index: int, sections: list[Section]) -> None:
        """Give prose to the last slide, or from a heading onwards to the next."""
        for section in sections:
            if section.level:
                self._heading = section.heading
                self._under_heading = []
            if self._heading.startswith("Exercise"):
                continue
            if self._under_heading is None:
                self.slides[-1].notes.append(Part(index, section.body))
            else:
                self._under_heading.append(Part(index, section.body))

    def add_notes_to_next(self, index: int, sections: list[Section]) -> None:
        self._for_next += self._under_heading or []
        self._under_heading = None
        for section in sections:
            if section.level:
                self._heading = section.heading
            self._for_next.append(Part(index, section.body))


def _divide(index: int, prose: str, slide: Slide) -> None:
    """Show the prose's tables and formulas, unless the slide has its own. The rest is notes."""
    has_evidence = any(split_evidence(part.markdown or "")[0] for part in slide.shown)
    if not has_evidence:
        evidence, prose = split_evidence(prose)
        slide.shown.append(Part(index, evidence))
    slide.notes.append(Part(index, prose))


def _is_marked(cell: NotebookNode) -> bool:
    return "slide" in tags(cell) or bool(cell.metadata.get("heading"))


def _has_picture(cell: NotebookNode) -> bool:
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


def _stated(index: int, cell: NotebookNode, key: str) -> list[Part]:
    """Return the markdown under `key` in the cell's metadata: a string, or a list of lines."""
    value = cell.metadata.get(key)
    if not value:
        return []
    lines = value if isinstance(value, list) else [value]
    return [Part(index, "\n".join(map(str, lines)))]


def _sections(cell: NotebookNode) -> list[Section]:
    """Split a cell of prose at its headings. A cell of code has no sections."""
    if cell.cell_type != "markdown":
        return []
    headings = [match for match in _HEADING.finditer(cell.source) if match[1]]
    first, *ends = [*(match.start() for match in headings), len(cell.source)]
    sections = []
    if cell.source[:first].strip():
        sections.append(Section(level=0, heading="", body=cell.source[:first]))
    for match, end in zip(headings, ends, strict=True):
        body = cell.source[match.end() : end]
        sections.append(Section(level=len(match[1]), heading=match[2], body=body))
    return sections
