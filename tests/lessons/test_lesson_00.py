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


def test_etu_flags_cases_that_the_usual_rule_passes(lesson):
    assert len(lesson["today"]) == TEXT.read("there are {} cases") and max(lesson["today"]) < 0.5
    assert etu.optimum(lesson["today"], method="enumeration").labels.tolist() == [1, 1, 1, 0]


def test_the_rules_tie_at_the_opening_and_part_where_the_guess_leads(lesson):
    def scores(values):
        eta = lesson["days"][values["frauds"]]
        curve = etu.curve(eta, method="enumeration")
        return eta, curve[[(eta >= 0.5).sum(), (eta >= lesson["tuned"]).sum(), curve.argmax()]]

    scene = lesson["three_ways"].scene
    eta, busy = scores(scene.start)
    assert busy.max() - busy.min() < 0.02 and eta[eta >= 0.5].sum() > eta.sum() / 2
    eta, (half, by_pu, by_etu) = scores(scene.settled)
    assert eta.max() < 0.5 and half < by_pu < by_etu and round(by_etu / half) == 2
    assert half == approx((1 - eta).prod()) and half < 0.5
    TEXT.says("ETU flags the top {}.", etu.optimum(eta).k)


def test_etu_has_no_fixed_line(lesson):
    very_quiet, quiet, busy = (
        lesson["days"][day["frauds"]] for day in lesson["three_ways"].scene.presets.values()
    )
    assert etu.optimum(very_quiet).k == 0
    passed, flagged = busy[etu.optimum(busy).k], quiet[etu.optimum(quiet).k - 1]
    TEXT.says("probability is only {}, … passes a case at {}", flagged, passed)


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
