"""The numbers that lesson 1 states."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from sklearn import metrics as sk
from sklearn.neighbors import KNeighborsClassifier

from etu_lab.teaching._exercises.checker import check, find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("01_scores_and_thresholds"), pytest.mark.slow]
TEXT = prose.of("01")


@pytest.fixture
def lesson():
    return lessons.run("01")


def test_the_ten_cases_worked_by_hand(lesson):
    y, flags = lesson["ten_labels"], lesson["ten_scores"] >= 0.5
    TEXT.says("| score" + " | {}" * 10, *lesson["ten_scores"])
    tn, fp, fn, tp = sk.confusion_matrix(y, flags).ravel()
    TEXT.says("TP = {}: … FP = {}: … FN = {}: … TN = {}:", tp, fp, fn, tn)
    four = sk.accuracy_score, sk.precision_score, sk.recall_score, sk.f1_score
    for formula, metric in zip(
        ["/ cases", "/ flagged", "/ frauds", "+ frauds)"], four, strict=True
    ):
        TEXT.says(formula + " | {} |", metric(y, flags))
    assert lesson["f1_score"](y, flags) == approx(sk.f1_score(y, flags))
    assert sk.accuracy_score(y, 0 * y) == sk.accuracy_score(y, flags)


def test_the_live_fraction_is_scikit_learns_f1_and_opens_at_its_best(lesson):
    scene, found = lesson["ten_cases"].scene, {}
    for threshold in scene.controls["threshold"].values:
        flags = lesson["ten_scores"] >= threshold
        found[threshold] = sk.f1_score(lesson["ten_labels"], flags)
        assert f"F1 of {found[threshold]:.2f}**" in lessons.sentence(
            lesson["ten_cases"], threshold=threshold
        )
    TEXT.says("is lowered to {}, which", scene.start["threshold"])
    assert found[scene.start["threshold"]] == max(found.values()) > 2 * found[0.5]


def accuracy_and_f1(p, threshold):
    """From the two bell curves, without the library."""
    cut = 0.75 + np.log(threshold * (1 - p) / ((1 - threshold) * p)) / 1.5
    tp, fp = p * norm.sf(cut - 1.5), (1 - p) * norm.sf(cut)
    return 1 - fp - (p - tp), 2 * tp / (tp + fp + p)


def test_accuracy_rises_as_f1_sinks(lesson):
    common, rare, lower = (accuracy_and_f1(*at) for at in [(0.5, 0.5), (0.01, 0.5), (0.01, 0.1)])
    for verdict in common:
        TEXT.says("accuracy and F1 are both {}", verdict)
    TEXT.says("climbed to {} while F1 has sunk to {}", *rare)
    TEXT.says("model is {} accurate", rare[0])
    TEXT.says("but its F1 is {}.", rare[1])
    assert 0 < rare[0] - lower[0] < 0.01
    recall, frauds = TEXT.read("so catching {} of {} frauds shows as 0")
    assert f"catches {recall:.0%} of" in lessons.sentence(lesson["accuracy_lies"])
    assert frauds == 10 * lesson["accuracy_lies"].scene.start["percent"]
    TEXT.says("F1 is {} times what", lower[1] / rare[1])
    for preset, (accuracy, f1) in zip(
        ["Fraud is common", None, "A lower threshold"], [common, rare, lower], strict=True
    ):
        said = lessons.sentence(lesson["accuracy_lies"], preset)
        assert f"{accuracy:.1%} accurate" in said and f"F1 of {f1:.2f}" in said


def test_the_models_agree_inside_the_crowds_and_not_between_them(lesson):
    spread = np.ptp(lesson["four_scores"](np.array([[2.5, 3], [7.5, 7.5], [4.5, 8.5]])), axis=0)
    assert max(spread[:2]) < 0.1 and spread[2] > TEXT.read("Scores more than {} apart")
    top_middle = np.ravel(lesson["four_scores"](np.array([[4.5, 8.5]])))
    TEXT.says("{} of these give scores near", (abs(top_middle - 0.5) > 0.4).sum())


def test_nearest_neighbours_are_scikit_learns(lesson):
    cases = np.random.default_rng(0).uniform(0, 10, (200, 2))
    nearest = KNeighborsClassifier(5).fit(lesson["past"], lesson["past_labels"])
    assert lesson["four_scores"](cases)[2] == approx(nearest.predict_proba(cases)[:, 1])


def test_the_laplace_correction_adds_a_case_of_each_kind(lesson):
    tree, past = lesson["tree"], lesson["past"]
    cases = tree.tree_.n_node_samples[tree.apply(past)]
    frauds = tree.predict_proba(past)[:, 1] * cases
    assert lesson["four_scores"](past)[1] == approx((frauds + 1) / (cases + 2))
    TEXT.says("(cases + 2), here {}", 3 / 4)


def test_the_cautious_model_ranks_well_and_flags_nothing(lesson):
    y, scores = lesson["y"], lesson["scores"]
    assert scores.max() < 0.5
    TEXT.says("which is about {}", y.mean())
    precision, recall, _ = sk.precision_recall_curve(y, scores)
    assert lesson["best"].utility == approx(max(2 * precision * recall / (precision + recall)))
    assert lesson["best"].utility == approx(0.75, abs=0.02)
    assert lesson["best"].threshold == approx(0.18, abs=0.02)
    assert lesson["pairs"].mean() == approx(sk.roc_auc_score(y, scores))
    assert lesson["pairs"].mean() > 0.95


def test_the_best_cut_misses_about_a_quarter(lesson):
    flags = lesson["scores"] >= lesson["best"].threshold
    assert 1 - sk.recall_score(lesson["y"], flags) == approx(0.25, abs=0.05)
    TEXT.says("of the {} eights", lesson["y"].sum())
    eager = lesson["digit_threshold"].scene.presets["Catch every eight"]["threshold"]
    assert lesson["scores"][lesson["y"] == 1].min() >= eager


def test_the_best_number_of_reviews_follows_the_worth(lesson):
    def best(worth):
        y, scores = lesson["y"], lesson["scores"]
        return (scores >= max(scores, key=lambda cut: (worth * y - 1)[scores >= cut].sum())).sum()

    cheap = best(TEXT.read("If a catch is worth {},"))
    opening = lesson["four_views"].scene.start["worth"]
    TEXT.says("is worth {} to begin with", opening)
    TEXT.says("not {}, a review must", opening)
    TEXT.says("Still {}:", best(opening))
    assert cheap == approx(TEXT.read("still about {}"), abs=5) and cheap < best(5) < best(10)
    assert f"at {best(10)} reviews" in lessons.sentence(lesson["four_views"], worth=10)


def test_the_curves_are_those_of_scikit_learn(lesson):
    false_alarms, recall, _ = sk.roc_curve(lesson["y"], lesson["scores"], drop_intermediate=False)
    assert lesson["false_positive_rate"] == approx(false_alarms[1:])
    assert lesson["recall"] == approx(recall[1:])
    area = np.diff(recall) @ lesson["precision"]
    assert area == approx(sk.average_precision_score(lesson["y"], lesson["scores"]))


def test_200_reviews_look_good_on_roc_and_are_mostly_false_alarms(lesson):
    assert lesson["recall"][199] > 0.9 and lesson["false_positive_rate"][199] < 0.15
    assert lesson["precision"][199] < 0.5 and 200 - lesson["tp"][199] > lesson["y"].sum()


def test_answers_against_scikit_learn():
    y, flags = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [6, 4, 14, 976], axis=1)
    assert check("1.1", [sk.accuracy_score(y, flags), sk.f1_score(y, flags)])
    y, rank = [1, 0, 1, 1, 0, 0, 1, 0], np.arange(8)
    assert check("1.2", [sk.precision_score(y, rank < 4), sk.roc_auc_score(y, -rank)])


def test_solutions():
    n, frauds, flagged, tp = TEXT.read("Of {} cases, {} are fraud. A model flags {} cases, and {}")
    counts = tp, flagged - tp, frauds - tp, n - frauds - flagged + tp
    TEXT.says(
        "TP = {}, FP = {}, FN = {} and TN = {}. … would be {} accurate", *counts, 1 - frauds / n
    )
    rankings, rank = find("1.4").answer[::-1], np.arange(8)
    TEXT.says("AUC is {} against {}", *(sk.roc_auc_score(y, -rank) for y in rankings))
    best = (max(sk.f1_score(y, rank <= k) for k in rank) for y in rankings)
    TEXT.says("an F1 of {} against {}", *best)
