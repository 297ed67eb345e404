"""The numbers that lesson 11 states."""

import re

import lessons
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import f1_score

from etu_lab import etu
from etu_lab._scores.rules import ETU, PU
from etu_lab.teaching import workbench

pytestmark = pytest.mark.xdist_group("11_your_own_scores")


@pytest.fixture
def lesson():
    return lessons.run("11")


def test_the_tool_opens_on_the_file_that_the_lesson_makes(lesson):
    tool = workbench()
    assert tool.labelled.data.scores == approx(lesson["history"].scores, abs=1e-4)
    assert tool.labelled.data.labels.tolist() == lesson["history"].labels.tolist()
    assert (tool.size.value, tool.zero.value, tool.result.choice) == (5, 0, ETU)
    tool.size.value = 100
    assert "no detectable difference between it and calibrated ETU" in tool.verdict.value
    assert tool.result.choice == PU


def test_the_four_days(lesson):
    gains = lesson["by_etu"] - lesson["by_pu"]
    assert [*gains, gains.mean(), gains.std(ddof=1)] == approx([0.5, 0.1, 0.1, 0.1, 0.2, 0.2])
    assert lesson["interval"](gains) == approx([0.2 - 0.32, 0.2 + 0.32], abs=5e-3)
    assert lesson["interval"](gains) == approx(stats.ttest_1samp(gains, 0).confidence_interval())
    assert stats.t.ppf(0.975, [3, 29]) == approx([3.18, 2.05], abs=5e-3)


def test_this_mornings_cap_binds_and_goes_to_the_highest_raw_score(lesson):
    today = lesson["today"]
    assert today["ETU"].sum() > 1
    assert today.index[today["ETU, cap 1"] == 1].tolist() == [today.score.idxmax()]


def test_the_thresholds_swap_places_and_etu_keeps_up(lesson):
    half, pu, by_etu = lesson["means"][1]
    five, fifty = map(lesson["batch_sizes"].index, (5, 50))
    assert pu[five] < min(half[five], by_etu[five]) - 0.1
    assert half[fifty] == approx(pu[fifty] / 2, abs=0.03)
    assert (by_etu > np.maximum(half, pu) - 0.035).all()
    assert (lesson["dealt"][0][fifty] == lesson["dealt"][1][fifty]).all()  # no empty days
    assert (lesson["history"].scores >= 0.5).mean() < 0.03
    for n in 1, 2, 3:
        assert "**both rules**" in lessons.sentence(lesson["three_rules"], n=n, z=0)


def test_the_sentence_agrees_with_scipys_paired_test_on_wins_and_losses(lesson):
    losses = 0
    for z, days in lesson["dealt"].items():
        for n, (half, pu, by_etu) in zip(lesson["batch_sizes"], days, strict=True):
            tests = [stats.ttest_rel(by_etu, rival) for rival in (half, pu)]
            signs = [np.sign(test.statistic) for test in tests if test.pvalue < 0.05]
            said = lessons.sentence(lesson["three_rules"], n=n, z=z)
            assert ["**neither", "**only", "**both"][signs.count(1)] in said
            assert said.count("loses") == signs.count(-1)
            losses += signs.count(-1)
    assert losses


def test_daily_scores_are_scikit_learns_and_a_daily_threshold_earns_most_of_the_gain(lesson):
    def daily(rows, cut):
        raw, y = lesson["history"].scores, lesson["history"].labels
        days = rows[: len(rows) // 5 * 5].reshape(-1, 5)
        return f1_score(y[days], raw[days] >= cut, average="samples", zero_division=1)

    half, pu, by_etu = lesson["daily_scores"](5, lesson["f1"]).mean(axis=1)
    assert [half, pu] == approx([daily(lesson["held_out"], c) for c in (0.5, lesson["threshold"])])
    best = max(np.arange(0.05, 1, 0.05), key=lambda cut: daily(lesson["fitting"], cut))
    assert (lesson["threshold"], best) == (approx(0.15, abs=0.01), approx(0.3, abs=0.051))
    assert 0.5 < (daily(lesson["held_out"], best) - pu) / (by_etu - pu) < 1


def test_twenty_teams(lesson):
    def detect_and_miss(rows, reuse):
        said = lessons.sentence(lesson["twenty_teams"], rows=rows, reuse=reuse)
        counts = re.search(r"\*\*(\d+) of.* for (\d+)", said.replace("none", "0"))
        return int(counts[1]), int(counts[2])

    realised = np.mean(lesson["findings"][5000, False])  # from labels, not from expectations
    assert lesson["true_gain"] == approx(0.05, abs=0.007)
    assert lesson["true_gain"] == approx(realised, abs=0.007)
    assert detect_and_miss(500, False)[0] < 10 < detect_and_miss(3000, False)[0]
    assert detect_and_miss(5000, False)[0] == 20
    assert max(detect_and_miss(rows, False)[1] for rows in lesson["row_counts"]) <= 3
    assert detect_and_miss(100, True)[1] > 10


def test_solution_of_the_tie():
    assert (np.diff(etu.curve([0.6] * 4)) > 0).all()
