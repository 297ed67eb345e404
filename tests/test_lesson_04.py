"""The numbers that lesson 4 states."""

import lessons
import numpy as np
import pytest
from pytest import approx
from scipy.stats import multinomial

from etu_lab import etu, metrics

pytestmark = pytest.mark.xdist_group("04_expected_test_utility")


@pytest.fixture
def lesson():
    return lessons.run("04")


def test_the_table_worked_by_hand(lesson):
    row = [lesson["expected_f1"]([0.8, 0.3], flags) for flags in ([0, 0], [1, 0], [0, 1], [1, 1])]
    assert np.round(row, 2).tolist() == [0.14, 0.72, 0.22, 0.65]


def test_case_a_is_flagged_from_18_to_58_percent(lesson):
    said = [lessons.sentence(lesson["neighbours"], others=i / 100) for i in range(1, 100)]
    assert [i for i, text in enumerate(said, 1) if "is flagged**" in text] == list(range(18, 59))


def test_without_the_empty_day_the_hurdle_rises_like_half_the_expected_f1(lesson):
    metric, hurdle = metrics.get("f1", zero_division=0), lesson["hurdle"][0]
    assert (np.diff(hurdle) >= 0).all()
    for others, a in zip(lesson["grid"][80::20], hurdle[80::20], strict=True):
        assert a == approx(etu.optimum([a, *[others] * 4], metric).utility / 2, abs=0.03)


def test_daily_scores_of_the_threshold(lesson):
    by_pu = {
        z: dict(zip(lesson["day_sizes"], lesson["daily"][z][:, 0], strict=True)) for z in (0, 1)
    }
    assert lesson["rule"].utility == approx(0.477, abs=5e-4)
    assert (1 - lesson["population"].prevalence) ** 5 == approx(0.59, abs=5e-3)
    assert [round(by_pu[1][5], 1), round(by_pu[0][5], 1), round(by_pu[1][20], 2)] == [
        0.6,
        0.2,
        0.42,
    ]
    assert min(by_pu[1], key=by_pu[1].get) == 20

    # The simulation against the exact sum over every confusion matrix of five cases.
    u, v = lesson["population"].rates(lesson["rule"].threshold)
    counts = [(tp, wrong, 5 - tp - wrong) for tp in range(6) for wrong in range(6 - tp)]
    chances = multinomial.pmf(counts, 5, [u, v + 0.1 - 2 * u, 0.9 - v + u])
    exact = chances @ [2 * tp / (2 * tp + wrong) if tp + wrong else 1 for tp, wrong, _ in counts]
    assert by_pu[1][5] == approx(exact, abs=0.005)


def test_gains_on_real_digits(lesson):
    def gain(model, n):
        by_pu, by_etu, _ = lesson["real"][model][lesson["real_sizes"].index(n)]
        return by_etu - by_pu

    assert gain("weak", 5).mean() == approx(0.17, abs=0.01)
    assert gain("strong", 5).mean() == approx(0.03, abs=0.005)
    assert max(abs(gain(model, 50).mean()) for model in ("weak", "strong")) < 0.02
    assert gain("weak", 5)[3 - 1] == -1
    assert len(lesson["held_out"]) == 898
    _, by_etu, by_half = lesson["real"]["weak"].mean(axis=2).T
    assert (by_etu - by_half)[lesson["real_sizes"].index(5)] == approx(0, abs=0.015)
    assert by_half[-1] / by_etu[-1] == approx(0.5, abs=0.05)


def test_solution_of_the_empty_day():
    assert etu.curve([0.4, 0.1]) == approx([0.54, 0.387, 0.320], abs=5e-4)
