"""The numbers that lesson 4 states."""

import re
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.stats import multinomial
from sklearn.metrics import f1_score

from etu_lab import etu, metrics, populations, pu
from etu_lab.teaching import check
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("04_expected_test_utility"), pytest.mark.slow]
TEXT = prose.of("04")


@pytest.fixture
def lesson():
    return lessons.run("04")


def test_the_table_worked_by_hand(lesson):
    a, b = TEXT.read(r"\eta_A = {} and … \eta_B = {}")
    options = [0, 0], [1, 0], [0, 1], [1, 1]
    rows = {"A and B": [1, 1], "A alone": [1, 0], "B alone": [0, 1], "neither": [0, 0]}
    for name, y in rows.items():
        chances = np.where(y, [a, b], [1 - a, 1 - b])
        scores = [f1_score(y, flags, zero_division=1) for flags in options]
        TEXT.says(name + " | {} × {} = {} | {} | {} | {} | {} |", *chances, chances.prod(), *scores)
    expected = [lesson["expected_f1"]([a, b], flags) for flags in options]
    TEXT.says("expected F1 | | {} | {} | {} | {} |", *expected)


def test_case_a_is_flagged_in_the_middle_only(lesson):
    a = TEXT.read("Case A has a {} chance")
    flagged = [i / 100 for i in range(1, 100) if etu.optimum([a, *[i / 100] * 4]).labels[0]]
    assert np.diff(flagged) == approx(0.01)
    edges = flagged[0] - 0.01, flagged[0], flagged[-1] + 0.01
    TEXT.says("are at {} or below, flagged from {}, and passed again from {}", *edges)
    a, before, after = TEXT.read("Case A, at {}, is flagged when … are at {}. Now they rise to {}")
    assert "is flagged**" in lessons.sentence(lesson["neighbours"], a=a, others=before)
    assert "is passed**" in lessons.sentence(lesson["neighbours"], a=a, others=after)


def test_without_the_empty_day_the_lowest_flagged_rises_like_half_the_expected_f1(lesson):
    metric, lowest = metrics.get("f1", zero_division=0), lesson["lowest_for_a"][0]
    assert (np.diff(lowest) >= 0).all()
    for others, a in zip(lesson["grid"][80::20], lowest[80::20], strict=True):
        assert a == approx(etu.optimum([a, *[others] * 4], metric).utility / 2, abs=0.03)


def test_daily_scores_of_the_threshold(lesson):
    by_pu = {
        z: dict(zip(lesson["day_sizes"], lesson["daily"](z)[:, 0], strict=True)) for z in (0, 1)
    }
    p, n = TEXT.read("now with {} fraud"), TEXT.read("At n = {}, … of days have no fraud")
    TEXT.says("{} of days have no fraud", (1 - p) ** n)
    levels = by_pu[1][n], by_pu[0][n], pu.optimum(populations.Binormal(p)).utility
    TEXT.says("about {} if an empty day scores 1, and {} if … pooled F1 is {} either", *levels)
    dip = min(by_pu[1], key=by_pu[1].get)
    TEXT.says("Press {} a day, … has dipped to {}", dip, by_pu[1][dip])
    TEXT.says("probabilities, {} of them fraud", p)
    prose.of("05").says("with true probabilities and {} fraud", p)

    # The simulation against the exact sum over every confusion matrix of five cases.
    u, v = lesson["population"].rates(lesson["rule"].threshold)
    counts = [(tp, wrong, 5 - tp - wrong) for tp in range(6) for wrong in range(6 - tp)]
    chances = multinomial.pmf(counts, 5, [u, v + 0.1 - 2 * u, 0.9 - v + u])
    exact = chances @ [2 * tp / (2 * tp + wrong) if tp + wrong else 1 for tp, wrong, _ in counts]
    assert by_pu[1][5] == approx(exact, abs=0.005)


def test_the_metric_moves_the_star(lesson):
    said = [lessons.sentence(lesson["top_k"], metric=name) for name in ("f1", "accuracy", "f2")]
    counts = [int(re.search(r"the (\d) likeliest", text)[1]) for text in said]
    TEXT.says("F1 flags {} cases. Accuracy stops at {} cases and F2 goes on to {}", *counts)


def test_the_lowest_flagged_rises_alike_under_both_conventions(lesson):
    rising = lesson["grid"] > 0.25
    assert lesson["lowest_for_a"][1][rising] == approx(lesson["lowest_for_a"][0][rising])


def test_the_top_k_rule_needs_independent_cases():
    def expected(flags):  # either A alone is fraud, or B and C together
        return 0.45 * f1_score([1, 0, 0], flags) + 0.55 * f1_score([0, 1, 1], flags)

    assert expected([1, 0, 0]) > expected([0, 1, 0])


def test_the_daily_cuts_share_of_the_gain_falls_as_batches_grow(lesson):
    at = lesson["day_sizes"].index
    regrets = {z: lesson["daily"](z)[:, 2:] - lesson["daily"](z)[:, :2] for z in (0, 1)}
    assert regrets[0][at(5), 0] > regrets[1][at(5), 0] + 0.01  # the prediction
    TEXT.says("PU's regret is {} if an empty day scores 1", regrets[1][at(5), 0])
    assert max(map(np.max, regrets.values())) < prose.of("05").read("trailed ETU by less than {}")
    assert all(regret.min() >= 0 and regret[-1].max() < 0.001 for regret in regrets.values())
    sizes = TEXT.read("regret at {} cases a day, but only … at {}.")
    shares = [1 - regrets[0][at(n), 1] / regrets[0][at(n), 0] for n in sizes]
    TEXT.says("removes {} of PU's regret … but only {} at", *shares)


def test_a_large_batch_with_few_frauds_is_small():
    one_in, n = TEXT.read("With one fraud in {}, a day of {} cases")
    TEXT.says("cases holds about {}:", n / one_in)
    population = populations.Binormal(1 / one_in)
    days = population.sample((3000, n), rng=0)
    curves, k = etu.curves(days), (days >= pu.optimum(population).threshold).sum(axis=1)
    by_etu, by_pu = curves.max(axis=1).mean(), curves[np.arange(len(k)), k].mean()
    TEXT.says("mean F1 is {} for ETU and {} for PU", by_etu, by_pu)


def test_the_sentences_add_up_as_printed(lesson):
    for name, sizes in ("batch_size", "day_sizes"), ("real_batches", "real_sizes"):
        for n, z in product(lesson[sizes], (0, 1)):
            said = lessons.sentence(lesson[name], n=n, z=z).replace("−", "-")
            by_etu, by_pu, gap = map(float, re.findall(r"-?\d\.\d{3}", said)[:3])
            assert by_etu - by_pu == approx(gap, abs=1e-9)


def real(lesson, model, z, n):
    """Each day's F1 under PU, ETU and the cut at 0.5."""
    return lesson["real"](model, z)[lesson["real_sizes"].index(n)]


def test_gains_on_real_digits(lesson):
    def gain(model, z, n=5):
        by_pu, by_etu, _ = real(lesson, model, z, n)
        return by_etu - by_pu

    settings = list(product(["weak", "strong"], [1, 0]))
    gains = [gain(*s).mean() for s in settings]
    assert gains[0] == approx(TEXT.read("ETU leads PU by {} in mean F1"), abs=0.01)
    assert gains[2] == approx(0, abs=0.01)
    TEXT.says("about {} with the weak model and {} with the strong", gains[1], gains[3])
    n, within = TEXT.read("by {} cases a day, ETU and PU are within {}")
    assert max(abs(gain(*s, n).mean()) for s in settings) < within
    shown, wrong = lesson["real_batches"].scene.start["day"], TEXT.read("on day {} it is wrong")
    assert gain("weak", 1)[[shown - 1, wrong - 1]].tolist() == [1, -1]
    assert real(lesson, "strong", 1, 5)[:2, shown - 1].tolist() == [1, 1]
    assert (gain("strong", 1) == 0).mean() > 0.9
    for eta in lesson["scores"].values():  # with 0/0 = 0, at least one digit is flagged
        days = eta[lesson["dealt"][:, :5]]
        assert etu.curves(days, metrics.get("f1", zero_division=0)).argmax(axis=1).min() >= 1
    with_an_eight = lesson["digits"].y[lesson["dealt"][:, :5]].any(axis=1)
    assert gain("weak", 1)[with_an_eight].mean() < 0

    _, by_etu, by_half = real(lesson, "weak", 1, 5).mean(axis=1)
    assert by_half == approx(by_etu, abs=0.01)
    _, by_etu, by_half = real(lesson, "strong", 1, 5).mean(axis=1)
    assert by_half >= by_etu
    for z in 0, 1:
        _, by_etu, by_half = real(lesson, "weak", z, 100).mean(axis=1)
        assert by_half / by_etu == approx(0.5, abs=0.05)


def test_the_real_gains_do_not_hang_on_a_split(lesson):
    for model, z in [(model, z) for model in lesson["scores"] for z in (0, 1)]:
        by_pu, by_etu, _ = real(lesson, model, z, 5)
        by_split = (by_etu - by_pu).reshape(len(lesson["splits"]), -1).mean(axis=1)
        errors = by_split.mean() / by_split.std() * len(by_split) ** 0.5
        assert abs(errors) < 2 if (model, z) == ("strong", 1) else errors > 5
    for (tuning, _), days in zip(lesson["splits"], np.split(lesson["dealt"], 100), strict=True):
        assert not np.isin(days, tuning).any()


@pytest.mark.parametrize("model", ["weak", "strong"])
def test_a_daily_cut_gets_most_of_the_real_gain(lesson, model):
    f1, cuts = metrics.get("f1", zero_division=0), np.geomspace(0.002, 0.5, 25)

    def mean_f1(days, cut):
        y, h = lesson["digits"].y[days], lesson["scores"][model][days] >= cut
        return f1((h * y).mean(axis=-1), h.mean(axis=-1), y.mean(axis=-1)).mean(axis=-1)

    earned = []
    for (tuning, _), days in zip(lesson["splits"], np.split(lesson["dealt"], 100), strict=True):
        best = mean_f1(tuning[:895].reshape(-1, 5), cuts[:, None, None]).argmax()
        earned.append(mean_f1(days[:, :5], cuts[best]))
    by_pu, by_etu, _ = real(lesson, model, 0, 5).mean(axis=1)
    assert np.mean(earned) > (by_pu + by_etu) / 2


def test_capping_the_overall_peak_is_not_accepted():
    def decide(eta, cap):
        return (np.argsort(np.argsort(-eta)) < min(cap, etu.curve(eta).argmax())).astype(int)

    verdict = check("4.3", decide)
    assert not verdict and "can dip" in verdict.message


def test_solutions():
    TEXT.says("counts into the formula gives {} instead", 2 * 1 / (2 + 1))
    eta = np.array(TEXT.read("Two cases have probabilities {} and {}"))
    none, one, both = etu.curve(eta, method="enumeration")
    TEXT.says("has an expected F1 of {}, and flagging both {}", one, both)
    TEXT.says("flagging nothing has {} × {} = {}", *(1 - eta), none)
