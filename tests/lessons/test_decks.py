"""What can be counted about each lesson's deck. It reads the built notebooks, and runs nothing."""

import functools
import re
from dataclasses import dataclass

import nbformat
import pytest

from etu_lab.teaching._export import slides
from support import lessons

every_deck = pytest.mark.parametrize("name", [n for n in lessons.NAMES if n[0].isdigit()])
NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
DESCRIBES_A_FIGURE = re.compile(
    r"\b(figure|panel|picture shows|next slide|on the (left|right))\b", re.I
)


@dataclass
class Seen:
    """What the room sees of one slide."""

    cell: int  # the one that starts it
    heading: str
    text: str
    has_figure: bool
    has_evidence: bool
    notes: str

    @property
    def paragraphs(self):
        """The words of each paragraph or item, leaving out tables and displayed formulas."""
        _, prose = slides.split_evidence(self.text)
        prose = re.sub(r"\$[^$]+\$", "x", prose)
        return [re.findall(r"\S*\w\S*", part) for part in re.split(r"\n\n|(?m:^\d\. )", prose)]


@functools.cache
def cells_of(name):
    return nbformat.read(lessons.NOTEBOOKS / f"{name}.ipynb", 4).cells


def seen(cells):
    return [_seen(slide, cells) for slide in slides.divide(cells, "Title")]


def _seen(slide, cells):
    def markdown(parts):
        prose = (part for part in parts if cells[part.cell].cell_type == "markdown" or part[1])
        return "\n\n".join(cells[i].source if text is None else text for i, text in prose)

    heading, *body = slide.shown
    outputs = [out for part in body for out in cells[part.cell].get("outputs", [])]
    has_figure = any("image/png" in out.get("data", {}) for out in outputs)
    has_table = any("<table" in out.get("data", {}).get("text/html", "") for out in outputs)
    written, _ = slides.split_evidence(markdown(body))
    return Seen(
        cell=heading.cell,
        heading=heading.markdown.lstrip("# "),
        text=markdown(body),
        has_figure=has_figure,
        has_evidence=has_figure or has_table or bool(written),
        notes=markdown(slide.notes),
    )


def test_a_symbol_in_a_sentence_is_not_evidence():
    texts = "With $x$ and a | bar.", "$$x$$", "| a |\n|--|\n| 1 |"
    cells = [nbformat.v4.new_markdown_cell(text, metadata={"tags": ["slide"]}) for text in texts]
    assert [slide.has_evidence for slide in seen(cells)] == [False, False, True, True]


@every_deck
def test_a_deck_is_short_and_two_slides_in_three_show_evidence(name):
    deck = seen(cells_of(name))
    assert 6 <= len(deck) <= 18
    assert 3 * sum(slide.has_evidence for slide in deck) >= 2 * len(deck)
    assert deck[-1].heading.startswith("Remember")


@every_deck
def test_each_slide_states_a_heading_of_its_own_that_fits_a_line(name):
    cells = cells_of(name)
    deck = seen(cells)[1:]
    assert [slide.heading for slide in deck] == [cells[s.cell].metadata.heading for s in deck]
    assert len({slide.heading for slide in deck}) == len(deck)
    assert [slide.heading for slide in deck if len(slide.heading) > 52] == []
    # An export gives every explorer a slide, which would otherwise escape these tests.
    for cell in cells:
        if cell.cell_type == "code" and "explore(" in cell.source:
            assert "heading" in cell.metadata or "not-in-deck" in slides.tags(cell)


@every_deck
def test_no_slide_has_a_paragraph_in_large_type(name):
    for slide in seen(cells_of(name)):
        lengths = [len(words) for words in slide.paragraphs]
        assert max(lengths) <= 22, slide.heading
        assert sum(lengths) <= (16 if slide.has_figure else 40), slide.heading


@every_deck
def test_no_slide_describes_a_figure_that_is_not_on_it(name):
    for slide in seen(cells_of(name)):
        assert slide.has_figure or not DESCRIBES_A_FIGURE.search(slide.text), slide.heading
        assert slide.has_figure or not re.search(r"\bpanel\b", slide.notes), slide.heading


@every_deck
def test_every_slide_has_notes(name):
    assert [slide.heading for slide in seen(cells_of(name)) if len(slide.notes.split()) < 12] == []


def numbers(text):
    return {float(number.replace(",", "")) for number in NUMBER.findall(text)}


def numbers_in_the_lesson(cells):
    """Those in the prose, which test_lesson_NN.py checks, in the visible code and its outputs."""
    texts = [cell.source for cell in cells if "jupyter" not in cell.metadata]
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        if "image/png" not in data:  # whose text is a description, typed by hand
            texts += [output.get("text", ""), data.get("text/plain") or data.get("text/html", "")]
    return numbers("\n".join(texts))


def unfounded(cells):
    """Numbers on a slide that the lesson lacks. A decimal must be in its cells, or just before."""
    deck = seen(cells)
    starts = [*(slide.cell for slide in deck), len(cells)]
    anywhere = numbers_in_the_lesson(cells)
    found = []
    for place, slide in enumerate(deck):
        first, last = starts[max(place - 3, 0)], starts[place + 1]
        nearby = numbers_in_the_lesson(cells[first : last + 1]) | {0.5}
        for number in numbers(f"{slide.heading} {slide.text}"):
            if number not in (anywhere if number.is_integer() else nearby):
                found.append((slide.heading, number))
    return found


@every_deck
def test_a_slides_numbers_are_the_lessons(name):
    assert unfounded(cells_of(name)) == []


def test_a_number_that_the_lesson_no_longer_computes_is_found():
    printed = nbformat.v4.new_output("stream", text="F1 is 0.41, on 1,000 cases")
    stated = {"heading": "F1 is 0.42", "text": "On 1000 cases"}
    cell = nbformat.v4.new_code_cell(outputs=[printed], metadata=stated)
    assert unfounded([cell]) == [("F1 is 0.42", 0.42)]
