"""Lay out an executed notebook as one HTML file: a page or slides."""

import base64
import functools
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode

from etu_lab import _course
from etu_lab.teaching._explorer import front
from etu_lab.teaching._export import films, outputs, slides, targets
from etu_lab.teaching._export.prose import Prose, plain
from etu_lab.teaching._export.run import name_cell

# What a lesson says that a page has no use for: its sliders are awake, and it has its own pager.
_WAKE = re.compile(r"Choose\s\*\*Run ▸ Run All Cells\*\*\sto\swake\sthe\s[a-z\s]+\.")
_FILL = re.compile(r"Put\syour\sanswer\sin\splace\sof\s`\.\.\.`\sand\srun\sthe\scell\.")
_TYPE = "Where there is a box, type your answer, such as 0.25 or 1/4, and press Check."
_FOLD = re.compile(r"</?details[^>]*>|<summary>.*?</summary>")
_PAGER = re.compile(r"\n\n(?=[^←→]*[←→])(?:[←→·\s]*\[[^\]]+\]\([^)]+\.ipynb\))+[←→·\s]*\Z")


@dataclass
class Document:
    """A notebook, and the file that it is to become."""

    path: Path
    notebook: NotebookNode
    target: Path
    slides: bool
    budget: int  # bytes
    binder: str | None = None  # the address that opens it there
    warnings: list[str] = field(default_factory=list)

    @property
    def films(self) -> list[films.Film]:
        return [film for cell in self.notebook.cells for film in films.in_cell(cell)]

    @property
    def heading(self) -> str:
        """The notebook's first top heading, as markdown, or else its name."""
        prose = (cell.source for cell in self.notebook.cells if cell.cell_type == "markdown")
        found = re.search(r"^# +(.+)", re.sub(r"(?s)```.*?```", "", "\n".join(prose)), re.M)
        return found[1] if found else self.path.stem


def render(document: Document, site: list[Document]) -> str:
    """Return the document's HTML, thinned to its budget. `site` is all that is being exported."""
    text = _Layout(document, site).html()
    if (excess := len(text.encode()) - document.budget) > 0:
        films.shrink(document.films, excess)
        text = _Layout(document, site).html()
    if (size := len(text.encode())) > document.budget:
        document.warnings.append(
            f"{document.target} takes {size / 1e6:.2f} MB, which is over its budget, although it "
            "has only the frames that it cannot do without."
        )
    return text


class _Layout:
    def __init__(self, document: Document, site: list[Document]) -> None:
        self.document = document
        self.site = site
        self.prose = Prose(document.path.parent, self._page_of, self._warn)
        self._index = 0  # of the cell in hand, for warnings

    def html(self) -> str:
        parts = self._slides() if self.document.slides else self._page()
        template = _templates().get_template("slides.html" if self.document.slides else "page.html")
        font = _font() if "<math" in str(parts) else None
        return template.render(
            mark=targets.MARK, title=self._title(self.document), font=font, front=front, **parts
        )

    def _page(self) -> dict[str, Any]:
        place = [other.target for other in self.site].index(self.document.target)
        links = [{"href": other.target.name, "title": self._title(other)} for other in self.site]
        deck = self.document.target.with_name(f"{self.document.path.stem}.slides.html")
        return {
            "body": "\n".join(self._cell(i) for i in range(len(self.document.notebook.cells))),
            "links": links,
            "place": place,
            "home": self._page_of(Path(_course.START).stem),
            "deck": deck.name if targets.is_ours(deck) else None,
            "binder": self.document.binder,
        }

    def _slides(self) -> dict[str, Any]:
        start = self._page_of(Path(_course.START).stem)
        return {
            "slides": [
                {
                    "body": "".join(self._cell(*part) for part in slide.shown),
                    "notes": _FOLD.sub("", "".join(self._cell(*part) for part in slide.notes)),
                }
                for slide in slides.divide(self.document.notebook.cells, self.document.heading)
            ],
            "home": start if start == "index.html" else None,  # and not the start page's own deck
        }

    def _cell(self, index: int, markdown: str | None = None) -> str:
        """Return a cell, or else some markdown that comes from it."""
        self._index = index
        cell = (self.document.notebook.cells or [NotebookNode()])[index]
        if markdown is None and "notebook-only" in slides.tags(cell):
            return ""
        if markdown is not None or cell.cell_type == "markdown":
            source = _FILL.sub(_TYPE, cell.source if markdown is None else markdown)
            source = _PAGER.sub("", "\n\n" + _WAKE.sub("", source))
            return self.prose.render(source, cell.get("attachments"))
        if cell.cell_type != "code":
            return ""
        for film in films.in_cell(cell):
            if failed := [frame["sentence"] for frame in films.frames(film) if "failed" in frame]:
                self._warn(f"some frames show an error. {failed[0].replace('**', '')}")
        shown = outputs.shown(cell, self.prose)
        # A slide shows only code that is tagged for it, and that is no figure's.
        tagged = {"slide", "slide-more"} & set(slides.tags(cell)) and "<figure" not in shown
        return outputs.code(cell) + shown if tagged or not self.document.slides else shown

    def _title(self, document: Document) -> str:
        return plain(self.prose.render(document.heading)).strip()

    def _page_of(self, stem: str) -> str | None:
        """Find a notebook's file among those of this export, then of an earlier one."""
        for other in self.site:
            if other.path.stem == stem:
                return other.target.name
        name = _course.page_name(stem)
        earlier = (self.document.target.parent / f"{name}{end}.html" for end in ("", ".slides"))
        return next((path.name for path in earlier if targets.is_ours(path)), None)

    def _warn(self, text: str) -> None:
        where = name_cell(self.document.path, self.document.notebook, self._index)
        self.document.warnings.append(f"{where}: {text}")


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader(str(__package__), "assets")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


@functools.cache
def _font() -> str:
    font = files(str(__package__)).joinpath("assets/maths.woff2")
    return base64.b64encode(font.read_bytes()).decode()
