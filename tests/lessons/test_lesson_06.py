"""The numbers that lesson 6 states."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn.metrics import f1_score

from etu_lab import bounds, etu, metrics, populations, pu
from etu_lab.counterexample import Counterexample
from etu_lab.teaching import check
from etu_lab.teaching._exercises.checker import find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("06_lipschitz_bounds"), pytest.mark.slow]
TEXT = prose.of("06")


@pytest.fixture
def lesson():
    return lessons.run("06")


def test_the_day_worked_by_hand(lesson):
    TEXT.says("(PU) is {}", lesson["meeting_rule"].threshold)
    TEXT.says("distribution, with {} fraud", lesson["meeting_population"].prevalence)
    a, b = TEXT.read("two cases, at {} and {}")
    one, both = a * (1 - b) + (1 - a) * b, a * b
    by_etu = one * f1_score([1, 0], [1, 1]) + both
    TEXT.says(
        "{} if just one is fraud, 1 if both are | {} × {} + {} × 1 = {}",
        2 / 3,
        one,
        2 / 3,
        both,
        by_etu,
    )
    assert max(a, b) < lesson["meeting_rule"].threshold
    assert etu.optimum([a, b], method="enumeration").k == 2
    TEXT.says("is the difference, {}", by_etu)
    assert lesson["daily_regret"](np.array([[a, b]]), 0.165) == approx([by_etu])


LOSSES = "regret is {} at five cases a day, {} at twenty and {} at a hundred"


def test_twenty_cases_a_day_are_enough_and_the_day_on_show_is_typical(lesson):
    for n, loss in zip([5, 20, 100], TEXT.read(LOSSES), strict=True):
        assert f" {loss}**" in lessons.sentence(lesson["meeting"], n=n)
        [regret] = lesson["daily_regret"](lesson["meeting_day"][None, :n], 0.165)
        assert loss / 2 < regret < loss * 2


def test_the_sketch_of_the_proof_is_true_to_it(lesson):
    cuts = np.linspace(0, 0.999, 1000)
    stairs = lesson["sketch_steps"][np.searchsorted(lesson["sketch_edges"], cuts, "right") - 1]
    year = lesson["sketch_curve"](cuts)
    assert abs(stairs - year).max() <= lesson["sketch_d"]
    assert cuts[stairs == stairs.max()].mean() == approx(lesson["start"], abs=0.01)
    assert stairs[year.argmax()] == lesson["end"]


def test_proposition_1_covers_the_metrics_named():
    for name in "accuracy", "am", "f1", "f2", "jaccard", "auc", "gmean_squared":
        assert np.isfinite(metrics.get(name).lipschitz(0.1)).all()
    for name in "precision", "gmean":
        with pytest.raises(ValueError, match="not p-Lipschitz"):
            metrics.get(name).lipschitz(0.1)


def test_the_loss_against_drawn_labels():
    rng = np.random.default_rng(1)
    eta = -np.sort(-rng.beta(1, 9, (40_000, 5)))
    y = rng.random(eta.shape) < eta
    rules = np.arange(5) < etu.curves(eta).argmax(axis=1, keepdims=True), eta >= 0.165
    by_etu, by_pu = (metrics.get("f1")((h & y).mean(1), h.mean(1), y.mean(1)) for h in rules)
    assert (by_etu - by_pu).mean() == approx(TEXT.read(LOSSES)[0], abs=0.004)


def test_the_slopes_of_one_false_alarm():
    n, frauds = TEXT.read("Take {} cases with {} frauds")
    y, one, two = np.arange(n) < frauds, np.arange(n) == 0, np.isin(np.arange(n), [0, n - 1])
    TEXT.says("moves v by {}", 1 / n)
    for name in "F1", "precision":
        before, after = (metrics.get(name.lower()).score(y, flags) for flags in (one, two))
        change = before - after
        TEXT.says(name + " | {} | {} | {} | {} |", before, after, change, n * change)
    TEXT.says("slope would be {}", 0.5 * 10**6)


def test_precision_needs_a_slope_of_one_over_v(lesson):
    cone = lesson["cone"]
    for v in cone.scene.controls["v"].values:
        assert f"needs a slope of {1 / v:.1f}**" in lessons.sentence(cone, v=v)
    assert 1 / cone.scene.controls["v"].values[0] > cone.scene.controls["slope"].values[-1]
    TEXT.says(r"U = 1/\alpha = {}", metrics.adjusted_precision(0.0005).lipschitz(0.9)[0])


def test_distance_and_regrets_against_a_fine_grid_of_thresholds(lesson):
    population, f1 = populations.Beta(1, 3), "f1"
    days, cuts = population.sample((30, 6), rng=2), np.linspace(0, 1, 20_001)
    year = pu.utility(population, cuts, f1)
    for day, *measured in zip(days, *lesson["distance_and_regrets"](population, days), strict=True):
        stairs = etu.curve(day, f1, method="enumeration")[(day >= cuts[:, None]).sum(axis=1)]
        etu_cut = cuts[stairs == stairs.max()].mean()
        expected = [
            abs(stairs - year).max(),
            stairs.max() - stairs[year.argmax()],
            year.max() - pu.utility(population, etu_cut, f1),
        ]
        assert measured == approx(expected, abs=2e-4)
        assert max(measured[1:]) <= 2 * measured[0]


def test_the_distance_falls_as_a_root_and_both_gaps_of_theorem_1_as_1_over_n(lesson):
    sizes = lesson["bound_sizes"]
    for rows in map(lesson["observed"], lesson["crowds"]):
        slopes = np.polyfit(np.log(sizes[1:]), np.log(rows[:, 1:].T), 1)[0]
        assert slopes == approx([-0.5, -1, -1], abs=0.17)
    distance = lesson["observed"]("uniform: 50% fraud")[0]
    assert distance[::2] == approx([0.59, 0.19, 0.062, 0.019], rel=0.08)
    assert np.median(bounds.lemma_1(sizes, p=0.5) / distance) == approx(
        TEXT.read("some {} times the real distance"), abs=4
    )


def test_rarer_fraud_raises_the_regrets_and_not_the_distance(lesson):
    common, rare = map(lesson["observed"], lesson["crowds"])
    distance, *regrets = np.median(rare / common, axis=1)
    assert distance == approx(1, abs=0.15) and regrets == approx([10, 10], rel=0.4)
    for bound in bounds.lemma_1, bounds.dkw:
        TEXT.says("both bounds are {} times", bound(1000, p=0.1) / bound(1000, p=0.5))
    assert (rare[0] < bounds.dkw(lesson["bound_sizes"], p=0.1)).all()


def test_where_the_bounds_begin_to_speak():
    p = TEXT.read("At {} fraud, Lemma 1's is some")
    sizes = TEXT.read("below 1 at n = {}, and the DKW bound at n = {}")
    for bound, n in zip([bounds.lemma_1, bounds.dkw], sizes, strict=True):
        assert bound(n, p=p) < 1 < bound(n - 1, p=p)
    p, n = TEXT.read("At {} fraud, Lemma 1 is vacuous up to about {} cases")
    assert bounds.lemma_1(n + 5000, p=p) < 1 < bounds.lemma_1(n - 5000, p=p)
    distance, p = TEXT.read("A distance of {} at {} fraud takes nearly half a million")
    assert bounds.dkw(500_000, p=p) < distance < bounds.dkw(450_000, p=p)


def test_answers():
    p, *errors = TEXT.read("has {} fraud. A batch's u is off by {}, its v by {} and its p by {}")
    TEXT.says("The constants are {}, {} and {}", *metrics.get("f1").lipschitz(p))
    assert check("6.1", np.dot(metrics.get("f1").lipschitz(p), errors))
    precision = metrics.get("precision")
    breaks = [precision(v, v, 0.1) - precision(v, 2 * v, 0.1) > 100 * v for v in (0.0049, 0.0051)]
    assert breaks == [True, False] and check("6.2", TEXT.read("when v is below {}"))
    sizes = np.arange(1, 10_000)
    assert check("6.3", lambda distance, p: sizes[bounds.dkw(sizes, p=p) <= distance][0])


def test_the_rules_agree_before_the_curves_do(lesson):
    day = lesson["meeting_day"][: lesson["meeting"].scene.settled["n"]]
    stairs = lesson["staircase"](day, lesson["meeting_thresholds"])
    assert stairs == approx(
        etu.curve(day)[(day >= lesson["meeting_thresholds"][:, None]).sum(axis=1)]
    )
    regret = lesson["daily_regret"](day[None], lesson["meeting_rule"].threshold)
    assert abs(stairs - lesson["meeting_year"]).max() > 5 * regret[0]
    assert np.ptp(stairs) > 0.1


def test_a_large_batch_needs_many_frauds(lesson):
    [common], [rare], _ = lesson["settings"].values()
    TEXT.says("At {} fraud, a day of a thousand", rare.prevalence)
    threshold = pu.optimum(rare).threshold
    other_days = lesson["daily_regret"](rare.sample((1000, 1000), rng=1), threshold).mean()
    for regret in lesson["regret_at_1000"](rare), other_days:
        assert 1 < regret / TEXT.read("this good model, PU's regret is above {}") < 1.5
    poor = populations.Binormal(rare.prevalence, separation=1.5)
    assert lesson["regret_at_1000"](poor) < 0.02  # so the claim needs its good model
    assert lesson["regret_at_1000"](common) < 0.001
    assert lesson["daily_regret"](rare.sample((10, 40_000), rng=0), threshold).mean() < 0.003


def test_many_positives_are_the_measure_of_size_only_for_metrics_like_f1():
    example = Counterexample(0.1, 0.0005)
    days = example.compare(200)
    assert example.metric.lipschitz(0.9) and 200 * example.population.prevalence > 150
    assert days.etu - days.pu > 0.3


def test_theorem_1_needs_every_day_to_come_from_one_population(lesson):
    kinds = lesson["quiet"], lesson["busy"]
    TEXT.says("The regret is {}, and no batch size", lesson["regret_at_1000"](*kinds))
    # Endless days: each kind earns its own Population Utility.
    pooled = populations.Discrete(np.concatenate([kind.sample(100_000, rng=1) for kind in kinds]))
    cut = pu.optimum(pooled).threshold
    limit = np.mean([pu.optimum(kind).utility - pu.utility(kind, cut) for kind in kinds])
    TEXT.says("The regret is {}, and no batch size", limit)
    assert [kind.prevalence for kind in kinds] == approx([0.02, 0.4])


def test_theorem_1_needs_the_cases_to_be_independent(lesson):
    """The same population, with one coin toss for a whole day, and then with one for each case."""
    quiet, busy = (
        lesson[kind].sample((200, 1000), rng=i) for i, kind in enumerate(["quiet", "busy"])
    )
    threshold = pu.optimum(np.ravel([quiet, busy])).threshold
    tosses = np.random.default_rng(0).random(quiet.shape) < 0.5
    by_day, by_case = (
        lesson["daily_regret"](np.where(toss, quiet, busy), threshold).mean()
        for toss in (tosses[:, :1], tosses)
    )
    assert by_day == approx(TEXT.read("The regret is {}, and no batch size"), abs=0.01)
    assert by_case < 0.001


@pytest.mark.parametrize("n", [5, 50, 500])
def test_each_step_in_the_proofs_of_lemma_1_and_the_dkw_bound(n):
    rng = np.random.default_rng(n)
    eta = -np.sort(-rng.random((2000, n)))  # uniform, so u = (1 − t²)/2 and G = 1 − t
    edges, none = np.c_[np.ones(len(eta)), eta, np.zeros(len(eta))], np.zeros(len(eta))
    ends = np.stack([edges[:, :-1], edges[:, 1:]])  # each supremum is at one end of a step
    off_in_u = (1 - ends**2) / 2 - np.c_[none, eta.cumsum(axis=1)] / n
    off_in_v = 1 - ends - np.arange(n + 1) / n
    z = off_in_u.max(axis=(0, 2))

    signed = np.c_[none, (rng.choice([-1, 1], eta.shape) * eta).cumsum(axis=1)].max(axis=1) / n
    assert z.mean() < 2 * signed.mean() < 2 * np.sqrt(2 * np.log(n + 1) / n)
    epsilon = np.sqrt(np.log(2 / 0.05) / (2 * n))
    assert (z > z.mean() + epsilon).mean() <= np.exp(-2 * n * epsilon**2)
    labels = (rng.random(eta.shape) < eta).mean(axis=1)
    assert abs(labels - eta.mean(axis=1)).mean() < 1 / (2 * np.sqrt(n))

    in_u, in_v = (abs(off).max(axis=(0, 2)) for off in (off_in_u, off_in_v))
    assert (in_u <= in_v).all() and (in_v > epsilon).mean() < 0.05 + 0.01


@pytest.mark.parametrize("n", [30, 300])
def test_remark_2_the_distance_is_at_least_one_over_root_n_on_a_fixed_share_of_days(n):
    uniform = populations.Beta(1, 1)
    flag_all = etu.curves(uniform.sample((3000, n), rng=0), "accuracy")[:, -1]
    far = abs(flag_all - pu.utility(uniform, 0, "accuracy")) > 1 / np.sqrt(12 * n)
    assert far.mean() == approx(TEXT.read("about {} of large days"), abs=0.025)
    TEXT.says("about {} of large days", 2 * norm.sf(1))


def test_a_linear_fractional_metric_with_a_floor_is_lipschitz():
    rng = np.random.default_rng(0)
    for _ in range(50):
        below = rng.uniform(0.05, 1, 4)
        above = below * rng.random(4)  # weights of TP, FP, FN and TN, so the ratio is in [0, 1]
        cells = rng.dirichlet([0.3] * 4, (2, 200))
        change = np.diff((cells @ above) / (cells @ below), axis=0)
        shares = cells @ np.array([[1, 1, 1], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
        slopes = np.array([[1, -1, -1, 1], [0, 1, 0, -1], [0, 0, 1, -1]])
        constants = (abs(slopes @ above) + abs(slopes @ below)) / below.min()
        assert (abs(change) <= abs(np.diff(shares, axis=0)) @ constants).all()


def test_a_small_fee_needs_a_steeper_cone(lesson):
    state = lesson["cone"].scene.settled
    TEXT.says("a small fee, α = {}", state["alpha"])
    metric = metrics.adjusted_precision(state["alpha"])
    assert lesson["slope_needed"](metric, state["v"]) > 0.9 / state["v"] > state["slope"]
    TEXT.says("that limit is {},", 1 / state["alpha"])
    TEXT.says("1/α, which is {}.", 1 / state["alpha"])
    assert lesson["slope_needed"](metric, np.geomspace(1e-9, 0.2)).max() <= 1 / state["alpha"]


def test_two_kinds_of_day_lose_what_the_solution_says(lesson):
    low, high = find("6.4").answer
    cut = pu.optimum(populations.Discrete([low, high])).threshold
    assert low < high / (1 + high + low) and low < cut <= high
    for n in 1000, 10_000:
        regret = lesson["daily_regret"](np.repeat([[low], [high]], n, axis=1), cut)
        TEXT.says("Here the mean regret is {}", regret.mean())
        assert regret == approx([2 * low / (1 + low), 0], abs=1e-3)
        assert regret.mean() >= TEXT.read("in F1 is at least {}")


def test_a_share_of_zero_is_not_taken_for_a_rounded_answer():
    assert "above 0" in check("6.2", 0).message
