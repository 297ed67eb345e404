"""The numbers that lesson 14 states."""

import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import f1_score, jaccard_score

from etu_lab import calibration, etu, metrics, pu
from etu_lab.teaching import capstone
from etu_lab.teaching._exercises.checker import check, find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("14_masks"), pytest.mark.slow]
TEXT = prose.of("14")


@pytest.fixture
def lesson():
    return lessons.run("14")


def errors_ahead(ours, theirs):
    """The mean paired difference, in standard errors."""
    gaps = ours - theirs
    return gaps.mean() / (gaps.std(ddof=1) / np.sqrt(len(gaps)))


def test_the_patch_by_hand():
    n, chance = TEXT.read("has {} pixels, each with a chance of {}")
    TEXT.says("whole patch | {} | {} | {} |", n, n * chance, etu.optimum([chance] * n).utility)


def test_the_digits_are_scattered_and_the_test_images_held_out(lesson):
    parts = [range(len(lesson["ink"]))[lesson[name]] for name in ("FIT", "TUNE", "TEST")]
    TEXT.says("fit it to {} images. Another {} are … the last {} are", *map(len, parts))
    assert len(set().union(*parts)) == sum(map(len, parts))
    assert lesson["ink"].any(axis=(1, 2)).all() and lesson["ink"].mean(axis=0).max() < 0.5


def test_a_faint_object(lesson):
    noise, objects = TEXT.read("At a noise of {},"), lesson["ink"][lesson["TEST"]]
    eta = lesson["chances_at"][noise][lesson["TEST"]]
    decided = lesson["etu"].decide(eta, lesson["dice"], axis=(1, 2))
    assert (decided.labels == lesson["etu_masks"][noise]).all()
    flat = [array.reshape(len(objects), -1) for array in (objects, eta >= 0.5, decided.labels)]
    earned = [f1_score(flat[0], mask, average="samples", zero_division=0) for mask in flat[1:]]
    assert [lesson[rule][noise].mean() for rule in ("by_half", "by_etu")] == approx(earned)
    TEXT.says("mean Dice rises from {} to {}", *earned)
    TEXT.says("a mask is {} times the size", decided.k.sum() / objects.sum())
    assert eta.sum() == approx(objects.sum(), rel=0.1)
    hurdle = decided.utility[:, None, None] / 2
    assert (decided.labels == (eta > hurdle))[abs(eta - hurdle) > 0.005].all()

    shown = lesson["faint"].values["image"] - 1  # the prediction's picture shows its answer
    assert flat[1][shown].sum() < 0.2 * objects[shown].sum()
    assert decided.k[shown] == approx(lesson["etu_masks"][0.5][shown].sum(), rel=0.3)
    lost = lesson["faint"].scene.presets["Lost at 0.5"]["image"] - 1
    assert not flat[1][lost].any() and lesson["by_etu"][noise][lost] > 0.3


def test_one_threshold_makes_up_most_of_the_lead(lesson):
    half, ours = lesson["by_half"][3].mean(), lesson["by_etu"][3].mean()
    assert 0.85 < (lesson["by_cut"][3].mean() - half) / (ours - half) < 1
    peaks = {n: lesson["cuts"][np.argmax(lesson["curves"](n))] for n in lesson["noises"]}
    assert list(peaks.values()) == sorted(peaks.values(), reverse=True)
    scene = lesson["one_for_all"].scene
    for state in scene.settled, *scene.presets.values():
        assert state["cut"] == peaks[state["noise"]]


def test_etu_ties_the_best_rival_and_all_beat_the_constant_mask(lesson):
    ours, cut, top = (lesson[name] for name in ("by_etu", "by_cut", "by_top"))
    for noise in lesson["noises"]:
        assert abs(ours[noise].mean() - top[noise].mean()) < 0.002
        assert min(errors_ahead(r[noise], lesson["constant"]) for r in (ours, cut, top)) > 3
    for noise in 0.5, 1:
        assert abs(errors_ahead(ours[noise], cut[noise])) < 2
    for noise in 2, 3:
        TEXT.says("ETU is ahead by {},", (ours[noise] - cut[noise]).mean())
    assert errors_ahead(lesson["by_half"][3], lesson["constant"]) < -2
    assert lesson["lead"](np.array([1, 3]), np.array([1, 1])) == "+1.000 ± 1.000"


def test_etu_loses_when_some_images_are_empty(lesson):
    test, empty, plain = lesson["TEST"], lesson["empty"], lesson["plain"]
    assert (empty == ~lesson["truth"].any(axis=(1, 2))).all()
    TEXT.says("one image in {},", 1 / empty.mean())
    TEXT.says("test images, {} are empty", empty[test].sum())
    assert plain.k[test].min() > 0  # the prediction
    assert np.median(lesson["no_ink"]) < 1e-4
    ours, cut = lesson["plain_dice"][test], lesson["cut_dice"][test]
    told = ours.mean(), cut.mean(), plain.utility[test].mean()
    TEXT.says("ETU earns {} and loses to the tuned cut's {}. … it expects {}", *told)
    assert errors_ahead(ours, cut) < -3


def test_a_spot_that_is_there_or_not():
    n, chance = TEXT.read("Take {} pixels at {} that")
    best, nothing = etu.optimum([chance] * n), (1 - chance) ** n
    assert best.k == n
    TEXT.says("if independent | {} | {} | {} |", nothing, nothing, best.utility)
    truly = etu.optimum_from_samples([[0] * n, [1] * n], weights=[1 - chance, chance])
    assert truly.k == 0
    TEXT.says("as one spot | {} | {} | {} |", 1 - chance, truly.utility, chance)


def test_a_gate_repairs_etu_and_a_gated_cut_ties_it(lesson):
    final = lesson["final"]
    ours = final["ETU, gated by the peak"]
    assert errors_ahead(ours, final["tuned cut"]) > 3 and errors_ahead(ours, final["ETU"]) > 3
    for rival in "cut, small masks dropped", "cut, gated by the peak":
        assert abs(errors_ahead(ours, final[rival])) < 2


def test_the_gates_scores_are_those_of_blanked_masks(lesson):
    level = lesson["gate"].scene.presets["A good gate"]["level"]
    masks = lesson["plain"].labels * (lesson["peak"] >= level)[:, None, None]
    flat = (array[lesson["TEST"]].reshape(-1, 1600) for array in (lesson["truth"], masks))
    earned = f1_score(*flat, average="samples", zero_division=1)
    assert lesson["gated_dice"][lesson["levels"].index(level)] == approx(earned)
    assert earned == approx(max(lesson["gated_dice"]), abs=0.01)


def test_no_gate_is_needed_if_a_blank_mask_earns_nothing(lesson):
    dice, truth, eta, tune, test = (lesson[n] for n in ("dice", "truth", "sparse", "TUNE", "TEST"))
    cut = pu.tune(truth[tune], eta[tune], dice, axis=(1, 2)).threshold
    masks = etu.decide(eta[test], dice, axis=(1, 2)).labels, eta[test] >= cut
    ours, theirs = (dice.score_batches(truth[test], mask, axis=(1, 2)) for mask in masks)
    assert -0.002 < (ours - theirs).mean() < 0.01


def test_the_top_k_needs_independent_cases(lesson):
    dot, hub = TEXT.read("chance to {}. The hub, at {},")
    chances, (by_etu, earned), (best, value) = lesson["two_masks"](dot)
    eta = chances @ lesson["worlds"]
    assert eta.argmax() == 1 and eta[1] == approx(hub) and by_etu.all()
    assert best.tolist() == lesson["exact"].labels.tolist() == [1] + [0] * 11
    told = value, etu.optimum(eta, lesson["dice"]).utility, earned
    TEXT.says("alone earns {}. ETU takes all twelve, expects {} and earns {}", *told)
    theirs = chances @ [f1_score(world, by_etu) for world in lesson["worlds"]]
    assert earned == approx(theirs)
    TEXT.says("a Dice of only {}", f1_score(lesson["worlds"][1], lesson["pixels"] == 1))


def test_dice_and_iou_agree_on_a_truth_and_not_in_expectation():
    truth, mask = np.arange(12) < 10, np.arange(12) >= 2
    TEXT.says("A mask has a Dice of {}. What", f1_score(truth, mask))
    assert find("14.1").answer == approx(jaccard_score(truth, mask))
    batches = np.random.default_rng(0).random((200, 5))
    assert (etu.decide(batches, "dice", axis=1).k != etu.decide(batches, "iou", axis=1).k).any()


def test_the_best_of_a_size_is_the_best_of_all_masks(lesson):
    sizes, earns = (
        lesson["every_mask"].sum(axis=1),
        lesson["dice_in_each_world"] @ [7, 4, 4, 5] / 20,
    )
    for k in 1, 2, 7:
        assert find("14.2").answer(lesson["sampled"], k) == approx(earns[sizes == k].max())


def test_the_capstone_needs_every_step_and_hides_the_labels():
    past, new = capstone.data()
    assert list(new) == ["day", "margin"] and new.day.nunique() == 80
    TEXT.says("margins on {} past", len(past))
    _, labelled = capstone._labelled()

    def mark(flags):
        verdict = check("14.3", flags)
        return bool(verdict), prose.Prose(verdict.message).read("You earn {},")

    def by_etu(calibrator, shift):
        eta = calibrator.fit(past.margin, past.label).predict(new.margin)
        if shift:
            eta = calibration.shift(eta, past.label.mean(), by=new.day).probabilities
        return etu.decide(eta, metrics.get("f1", 0), by=new.day).labels

    flags = by_etu(calibration.Isotonic(), shift=True)
    daily = [f1_score(day.label, flags[day.index]) for _, day in labelled.groupby("day")]
    assert mark(flags) == (True, approx(np.mean(daily), abs=5e-4))
    passed, unshifted = mark(by_etu(calibration.Platt(), shift=False))
    tuned = mark(new.margin >= pu.tune(past.label, past.margin).threshold)
    assert not passed and not tuned[0] and unshifted < tuned[1] + 0.005
    in_hindsight = pu.tune(labelled.label, new.margin, metrics.get("f1", 0), by=new.day)
    assert not check("14.3", new.margin >= in_hindsight.threshold)


def test_the_capstones_pass_mark():
    margin, exercise = TEXT.read("come within {} of"), find("14.3")
    _, labelled = capstone._labelled()
    f1, days = metrics.get("f1", 0), labelled.day.to_numpy()
    target = f1.score_batches(labelled.label, exercise.answer, by=days).mean() - margin
    passed = []
    for skipped in range(4):
        flags = exercise.answer * (days > skipped)
        passed.append(bool(check("14.3", flags)))
        assert passed[-1] == (f1.score_batches(labelled.label, flags, by=days).mean() >= target)
    assert passed[0] and not passed[-1]


def test_the_capstones_days_hold_the_same_classes_and_shift_gives_no_warning():
    past, labelled = capstone._labelled()
    busy = labelled.groupby("day").label.transform("mean") > 0.15
    means = labelled.groupby(["label", busy.rename("busy")]).margin.mean().unstack()
    assert means[True].tolist() == approx(means[False].tolist(), abs=0.02)
    for calibrator in calibration.Platt(), calibration.Isotonic():
        eta = calibrator.fit(past.margin, past.label).predict(labelled.margin)
        for prior in 0, 2:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                calibration.shift(eta, past.label.mean(), by=labelled.day, prior=prior)
            assert not caught
