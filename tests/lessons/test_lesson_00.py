"""What the start page states."""

import re

import pytest
from pytest import approx

from etu_lab import etu
from etu_lab.teaching import check
from support import lessons, prose

pytestmark = pytest.mark.xdist_group("00_start_here")
TEXT = prose.of("00")


@pytest.fixture
def lesson():
    return lessons.run("00")


def test_the_three_rules_differ_at_the_opening(lesson):
    eta = lesson["days"][1.5]
    curve = etu.curve(eta, method="enumeration")
    assert eta.max() < 0.5 and curve.argmax() == 3 and curve[3] > 2 * curve[0]
    assert curve[0] < curve[1] < curve[3]
    assert "flags 0, **PU flags 1 and ETU 3**" in lessons.sentence(lesson["three_ways"])


def test_etu_has_no_fixed_line(lesson):
    quiet, today, busy = (lesson["days"][frauds] for frauds in (0.7, 1.5, 5.1))
    assert etu.optimum(quiet).k == 0
    passed, flagged = busy[etu.optimum(busy).k], today[etu.optimum(today).k - 1]
    TEXT.says("passes a case at {} on the busy day, … flags one at {}", passed, flagged)
    assert etu.optimum(busy).k < (busy >= lesson["tuned"]).sum()


def test_the_slider_is_the_expected_number_of_frauds(lesson):
    assert [eta.sum() for eta in lesson["days"].values()] == approx(list(lesson["days"]))


def test_the_first_wrong_answer_gets_a_hint_of_its_own():
    assert check("0.1", sum(TEXT.read("probabilities {}, {} and {}.")))
    assert "add up" in check("0.1", 0).message


@pytest.mark.parametrize("name", [name for name in lessons.NAMES if "01" <= name < "99"])
def test_the_map_gives_each_title_question_and_time(lesson, name):
    opening = lessons.cells_of(name)[0].source
    title, question = re.findall(r"^#+ (.*)", opening, flags=re.M)[:2]
    minutes = re.search(r"About (\d+) minutes", opening)[1]
    page = "\n".join(cell.source for cell in lesson.cells)
    assert f"[{title}]({name}.ipynb) | {question} | {minutes} |" in page
