"""The numbers that lesson 5 states."""

import numpy as np
import pytest
from pytest import approx

from etu_lab import etu, pu
from etu_lab.counterexample import Counterexample
from etu_lab.teaching import check
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("05_precision_counterexample"), pytest.mark.slow]
TEXT = prose.of("05")


@pytest.fixture
def lesson():
    return lessons.run("05")


def test_the_table_worked_by_hand(lesson):
    epsilon, a = TEXT.read(r"small chance \varepsilon = {}, the doubt"), lesson["referrals"].mass[0]
    alpha, likely = TEXT.read(r"Take \alpha = {}"), 1 - epsilon**2
    TEXT.says(r"sure | 1 | a = {}", a)
    TEXT.says(r"\varepsilon = {} | 1 - \varepsilon^2 = {}", 1 - epsilon, likely)
    TEXT.says(r"\varepsilon^2 - a = {}", epsilon**2 - a)
    caught = likely * (1 - epsilon)
    alone, both = pu.utility(lesson["referrals"], [1, 1 - epsilon], lesson["adjusted"])
    assert [alone, both] == approx([a / (a + alpha), (a + caught) / (a + likely + alpha)])
    TEXT.says("cases only | {} | {} | {} |", a, a, alone)
    TEXT.says("the likely | {} + {} × {} | {} | {} |", a, likely, 1 - epsilon, a + likely, both)
    TEXT.says("PU's pooled {} is true", alone)
    TEXT.says("one case in {} is sure", 1 / a)
    assert pu.optimum(lesson["referrals"], lesson["adjusted"]).threshold > TEXT.read(
        "lies above {}"
    )
    n, frauds, flags = TEXT.read("and flags all {}. … precision is {} / {}.")
    TEXT.says(r"It expects {} frauds … n\alpha = {}", n * (1 - epsilon), n * alpha)
    assert (lesson["today"].k, lesson["today"].utility) == (n, approx(frauds / flags))


def test_pu_fails_on_nine_days_in_ten(lesson):
    means = dict(zip(lesson["day_sizes"], lesson["day_means"], strict=True))
    TEXT.says("a mean of {} against {}", *means[20][::-1])
    for phrase in "scores 0 on {} days in ten", "{} days in ten are like that":
        TEXT.says(phrase, 10 * 0.995**20)
    said = lessons.sentence(lesson["counterexample_batch"])
    assert "PU averages {:.2f} and ETU {:.2f}".format(*means[20]) in said
    assert f"{0.995**20:.1%} of days" in said
    assert "**PU flags 0 and ETU flags 20**" in said
    assert "**PU flags 1 and ETU flags 1**" in lessons.sentence(
        lesson["counterexample_batch"], day=5
    )


def test_the_one_sure_case_arrives_on_day_5(lesson):
    day = lesson["counterexample_batch"].scene.settled["day"]
    TEXT.says("On day {} the batch holds one sure case", day)
    sure = (lesson["day_eta"][:, :20] == 1).sum(axis=1)
    assert sure.tolist() == [i == day for i in range(1, 11)]
    eta = lesson["day_eta"][day - 1, :20]
    assert all(np.array_equal(flags, eta == 1) for flags in lesson["both_decisions"](eta))
    for phrase in "alone, and score {}", "sure case alone scores {}":
        TEXT.says(phrase, etu.optimum(eta, lesson["adjusted"]).utility)


def test_etu_flags_one_sure_case_alone_only_in_a_small_batch(lesson):
    days = ([1] + [0.9] * (n - 1) for n in (20, 300))
    assert [etu.optimum(day, lesson["adjusted"]).k for day in days] == [1, 300]


def test_a_cut_at_one_half_does_nearly_as_well_as_etu(lesson):
    eta = lesson["referrals"].sample((5000, 20), rng=0)
    expected = eta.sum(axis=1) / ((eta >= 0.5).sum(axis=1) + 20 * 0.0005)
    assert expected.mean() == approx(TEXT.read("threshold 0.5 would average {}"), abs=0.002)


def test_the_simulation_agrees_with_the_proof(lesson):
    leads = lesson["leads"]
    assert (leads >= 1 / 20.01).mean() == approx(0.995**20 - 0.104**20, abs=0.008)
    assert np.median(leads) == approx(TEXT.read("the real lead is about {}"), abs=0.01)
    TEXT.says("the theorem's d is {}, while", 1 / 20.01)


def test_the_chance_falls_off_a_cliff(lesson):
    fees, (_, chances) = lesson["fees"], lesson["exact_chances"](0.1, 20)
    step = fees[fees.index(0.0005) + 1]
    TEXT.says("One step, to {}, takes the chance from {} to {}", step, 0.995**20, chances[step])
    printed = TEXT.read(r"\varepsilon^2, here {}")
    assert printed == approx(0.1**2)
    TEXT.says("fee the chance is {}, where the claim is {}", chances[printed], 1 - 0.1**2 - 0.1**20)
    for fee in 0.0005, step, printed:
        assert f"probability {chances[fee]:.3f}**" in lessons.sentence(
            lesson["chance_of_lead"], alpha=fee
        )


def test_a_larger_batch_lowers_the_cliff_and_does_not_move_it(lesson):
    for n in 5, 20, 100:
        edge, chances = lesson["exact_chances"](0.1, n)
        assert edge == approx(0.005 * 0.1 / 0.9)
        assert chances[edge * 0.999] == approx(0.995**n, abs=0.001)
        steepest = np.diff(list(chances.values())).argmin()
        assert list(chances)[steepest] == edge * 0.999


def test_the_printed_fee_stays_in_the_white(lesson):
    for epsilon in lesson["map_doubts"]:
        result = Counterexample(epsilon, epsilon**2).compare(20)
        assert result.etu - result.pu < 0.01
        for alpha in epsilon**2, epsilon:  # with and without the root
            assert Counterexample(epsilon, alpha).rule.threshold <= 1 - epsilon
        example = Counterexample(epsilon, epsilon**2)
        for phrase in "= {}, whatever the doubt", "only those scores {}":
            TEXT.says(phrase, pu.utility(example.population, 1, example.metric))
    said = lessons.sentence(lesson["effect_map"], alpha=0.01)
    assert "0.333" in said and "PU does not wait" in said


def test_the_point_reaches_the_bottom_left_where_the_lead_is_largest(lesson):
    scene = lesson["effect_map"].scene
    doubts, fees = (scene.controls[name].values for name in ("epsilon", "alpha"))
    corner = scene.canvas.all_axes[0].transLimits.transform(np.log10([doubts[0], fees[0]]))
    assert corner.min() > 0 and corner.max() < 0.1
    leads = [[lesson["mean_lead"](doubt, fee) for fee in fees[::3]] for doubt in doubts]
    assert np.argmax(leads) == 0 and leads[0][0] > 0.9


def test_the_lead_approaches_1():
    result = Counterexample(0.001, 0.001**3 / 2).compare(20)
    assert result.etu - result.pu > 0.998


def test_answers():
    epsilon = TEXT.read(r"Let \varepsilon = {}, with equal")
    a = epsilon**2 / 2
    cliff = a * epsilon / (1 - epsilon)
    waits = [
        Counterexample(epsilon, cliff * x).rule.threshold > 1 - epsilon for x in (0.998, 1.002)
    ]
    assert waits == [True, False] and check("5.1", cliff)
    TEXT.says("/ 2 = {}, and … = {}. At that fee", a, 1 - epsilon)
    example = Counterexample(epsilon, cliff)
    assert np.ptp(pu.utility(example.population, [1, 1 - epsilon], example.metric)) < 1e-12
    none_sure = TEXT.read("We need {}^n")
    assert check("5.2", next(n for n in range(1000) if none_sure**n <= 0.5))

    epsilon = TEXT.read(r"With \varepsilon = {}, … of days have no sure")
    result = Counterexample(epsilon, epsilon**3 / 2).compare(1000)
    in_vain = (1 - epsilon**2 / 2) ** 1000
    TEXT.says("{} of days have no sure case, and the lead is {}", in_vain, result.etu - result.pu)
    assert result.etu - result.pu >= TEXT.read("over PU is at least {}")


def test_pu_catches_up_only_when_nearly_all_batches_hold_a_sure_case(lesson):
    some, many = TEXT.read("At n = {}, … of batches hold one"), 1000
    most, nearly_all = lesson["example"].compare(some), lesson["example"].compare(many)
    TEXT.says("{} of batches hold one, and PU averages {}", 1 - 0.995**some, most.pu)
    assert 0.995**some < 1 / 2 and most.etu - most.pu > 0.3
    values = many, 1 - 0.995**many, nearly_all.pu, nearly_all.etu
    TEXT.says("At n = {}, {} do, and the means are {} for PU and {} for ETU", *values)


def test_the_printed_probability_holds_if_sure_cases_grow_rarer_with_the_batch(lesson):
    for epsilon in 0.05, 0.1, 0.3:
        for n in 1, 2, 5, 20, 100, 1000:
            a, chance = epsilon**2 / (2 * n), lesson["lead_chance"](epsilon, n)
            no_fraud = (epsilon**2 - a + (1 - epsilon**2) * epsilon) ** n
            assert chance == approx((1 - a) ** n - no_fraud)
            assert 0 <= chance - (1 - epsilon**2 - epsilon**n) < epsilon**2


def test_the_yearly_scores_are_the_librarys(lesson):
    for epsilon, alpha in (0.1, 0.0005), (0.3, 0.09):
        example = Counterexample(epsilon, alpha)
        expected = pu.utility(example.population, [1, 1 - epsilon], example.metric)
        assert lesson["yearly_scores"](epsilon, alpha) == approx(expected)


def test_a_fee_of_zero_is_not_taken_for_a_rounded_answer():
    assert "PU waits" in check("5.1", 0).message
