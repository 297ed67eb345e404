"""The build, from a text source to a notebook."""

import base64
import io
import math
import re

import nbformat
import numpy as np
import pytest
from PIL import Image

from support import lessons, small
from tools import build, gather

HEADER = (lessons.NOTEBOOKS / "src/04_expected_test_utility.py").read_text("utf-8").split("# %%")[0]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "src").mkdir()
    return tmp_path / "src" / "01_small.py"


@pytest.mark.slow
def test_build_follows_the_source_but_spares_edits_made_in_the_notebook(source):
    target = source.parent.parent / "01_small.ipynb"
    for number in 2, 3:
        source.write_text(f"{HEADER}# %%\n{number} * 7\n", encoding="utf-8")
        build.build(source)
        notebook = nbformat.read(target, 4)
        assert notebook.cells[0].outputs[0].data["text/plain"] == str(number * 7)

    notebook.cells[0].source = "'my own work'"
    nbformat.write(notebook, target)
    with pytest.raises(ValueError, match="has edits"):
        build.build(source)
    assert "my own work" in target.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_warning_fails_the_build(source):
    source.write_text(f"{HEADER}# %%\nimport warnings\nwarnings.warn('odd')\n", encoding="utf-8")
    with pytest.raises(ValueError, match="odd"):
        build.build(source)
    assert not list(source.parent.parent.glob("*.ipynb"))


def picture_of(output):
    return Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")


def height_shown(output):
    """The height of the small explorer's blue bar, as a share of the picture's."""
    pixels = np.array(picture_of(output), int)
    column = pixels[:, pixels.shape[1] // 2]
    return np.mean(column[:, 2] - column[:, 0] > 200)


@pytest.mark.slow
def test_a_reader_meets_the_question_then_a_pause_then_the_answer_with_its_picture(source):
    shown = small.CODE.replace('answer="Yes",', 'answer="Yes", show=True,')
    unmoved = shown.replace('at={"height": 80}', "")
    unasked = small.CODE.partition("    predict=")[0] + ")\nsmall\n"
    codes = small.CODE, shown, unmoved, unasked
    source.write_text(HEADER + "".join(f"# %%{code}\n" for code in codes), encoding="utf-8")
    build.build(source)
    covered, shown, unmoved, [opening] = (
        cell.outputs for cell in nbformat.read(source.parent.parent / "01_small.ipynb", 4).cells
    )
    question, answer, finding = covered
    assert re.search("Is 80 &lt;b&gt; more.*Yes.*Make your guess", question.data["text/html"])
    assert "It is." in answer.data["text/html"] and "It is." not in question.data["text/html"]
    assert set(finding.data) == {"image/png", "text/plain"}
    assert height_shown(finding) / height_shown(opening) == pytest.approx(80 / 50, abs=0.02)
    assert shown[1:] == covered
    assert height_shown(shown[0]) == pytest.approx(height_shown(opening), abs=0.01)
    assert unmoved[:2] == [opening, question] and len(unmoved) == 3
    assert "etu-answer" not in unmoved[2].data["text/html"]  # so no later output is folded away


LESSON = """# %%
from math import e, pi

a = 1
unused = 2


def area():
    return a * pi


# %%
# Figure: a circle
size = area()
circle = explore(size, "the lesson's question")
circle
"""


@pytest.mark.parametrize(
    ("own", "question"),
    [("stale = 0", "the lesson's question"), (f"{gather.OWN}\ncircle = explore(size, e)", math.e)],
)
def test_a_deck_gathers_what_its_figure_needs_and_no_more(source, own, question):
    source.write_text(HEADER + LESSON, encoding="utf-8")
    talk = source.with_name("talk.py")
    talk.write_text(f'{HEADER}# %% gather="01.circle"\n{own}\n', encoding="utf-8")
    names = {"explore": lambda *arguments: arguments}
    exec(gather.gather(talk), names)
    assert names["circle"] == (math.pi, question)
    assert not {"unused", "stale"} & set(names)


@pytest.mark.parametrize("name", ["talk", "one_class"])
def test_a_deck_has_the_lessons_present_figures(name):
    source = lessons.NOTEBOOKS / "src" / f"{name}.py"
    assert gather.gather(source) == source.read_text("utf-8"), f"run `make notebooks ONLY={name}`"
