"""The 90-minute class: its clock, its votes, and each number on a slide or in the notes."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve

from support import lessons, prose

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("one_class")]
text = prose.of("one_class")


@pytest.fixture(scope="module")
def lesson():
    return lessons.run("one_class")


def slides():
    """Each slide's heading, the code of its figure, and its notes."""
    found = []
    for cell in lessons.cells_of("one_class"):
        kind = cell.metadata.slideshow["slide_type"]
        if kind == "slide":
            found.append({"slide": "", "fragment": "", "notes": ""})
        if kind != "skip" and "notebook-only" not in cell.metadata.get("tags", []):
            found[-1][kind] += cell.source
    return found


def counts(threshold, prevalence=0.05):
    """The frauds caught and the payments flagged, in 1,000, by the two bell curves alone."""
    odds = threshold / (1 - threshold) * (1 - prevalence) / prevalence
    evidence = np.log(odds) / 1.5 + 0.75
    caught = 1000 * prevalence * stats.norm.sf(evidence, 1.5)
    return caught, caught + 1000 * (1 - prevalence) * stats.norm.sf(evidence)


def f1(threshold):
    caught, flagged = counts(threshold)
    return 2 * caught / (flagged + 50)


def saving(threshold):
    caught, flagged = counts(threshold)
    return round(100 * caught - 10 * flagged, -1)


def unweighted(score):
    return score / (score + 19 * (1 - score))


def test_the_clock_adds_up_and_the_room_votes_about_every_ten_minutes():
    now, votes, etu = 0, [], []
    for slide in slides():
        minutes, hour, minute = re.match(
            r"\*\*(\d+) minutes, to (\d):(\d\d)", slide["notes"]
        ).groups()
        votes += [now] if slide["fragment"] else []
        etu += [now] if "ETU" in slide["slide"] + slide["notes"] else []
        now += int(minutes)
        assert now == 60 * int(hour) + int(minute)
    assert now == 90 and min(etu) >= 75
    assert np.diff([0, *votes, now]).max() <= 12
    text.says("There are {} votes", len(votes))


def test_the_lecturers_plan_has_the_same_clock():
    minutes = [int(re.match(r"\*\*(\d+)", slide["notes"])[1]) for slide in slides()]
    plan = (lessons.NOTEBOOKS.parent / "docs/teaching.md").read_text("utf-8")
    rows = np.array(re.findall(r"(?m)^\| (\d+) \| (\d+) (?:to|and) (\d+) \|", plan), int)
    assert [sum(minutes[first - 1 : last]) for _, first, last in rows] == list(rows[:, 0])
    assert rows[:, 0].sum() == 90


def test_the_deck_is_short_and_shows_evidence(lesson):
    shown = [s for s in slides() if s["fragment"] or re.search(r"\|:-|\$\$", s["slide"])]
    assert len(slides()) <= 18 and len(shown) >= 2 / 3 * len(slides())
    asked = [explorer.scene.predict for explorer in lesson.explorers]
    assert {list(vote.options).index(vote.answer) for vote in asked} == {0, 1, 2}


def test_the_vendors_model(lesson):
    caught, flagged = counts(0.5)
    accuracy = 1 - (flagged - caught + 50 - caught) / 1000
    text.says("model that is {} accurate", accuracy)
    text.says("catches {}, misses {} and raises {} false", caught, 50 - caught, flagged - caught)
    text.says("This model catches about {}.", caught)
    text.says("right / all | {} | {} |", accuracy, 0.95)
    text.says("caught / flagged | {} |", caught / flagged)
    text.says("caught / frauds | {} |", caught / 50)
    text.says("(flagged + frauds) | {} |", f1(0.5))
    caught, flagged = counts(0.5, prevalence=0.01)
    text.says("Accuracy climbs to {}", 1 - (flagged - caught + 10 - caught) / 1000)
    assert "95.2% accurate" in lessons.sentence(lesson["vendors_model"])


def test_the_ten_payments(lesson):
    scores, labels = lesson["ten_scores"], lesson["ten_labels"]
    text.says("| score |" + " {} |" * 10, *scores)
    text.says("The accuracy is {}.", np.mean((scores >= 0.5) == labels))
    by = {t: f1_score(labels, scores >= t) for t in [0, 0.35, 0.5, 0.75, *scores]}
    text.says("F1 went from {} to {},", by[0.5], by[0.35])
    text.says("three frauds. Its F1 is {}.", by[0.75])
    text.says("seven false alarms. Its F1 is {}.", by[0])
    assert by[0.35] == max(by.values()) > 2 * by[0.5]


def test_the_peak_of_f1_and_the_luck_of_tuning(lesson):
    thresholds = np.linspace(0.001, 0.999, 999)
    peak = thresholds[f1(thresholds).argmax()]
    text.says("an F1 of {} at the threshold {}.", f1(peak), peak)
    text.says("few catches, and an F1 of {}.", f1(0.5))
    text.says("no threshold beats an F1 of {}.", f1(peak))
    assert peak == pytest.approx(f1(peak) / 2, abs=0.001)
    at = lesson["set_sizes"].index(100)
    seen, earned = lesson["mean_on_tuning"][at], lesson["mean_on_new"][at]
    text.says("would report {}, and earn {}.", seen, earned)


def test_the_costs(lesson):
    thresholds = np.arange(1, 100) / 100
    assert thresholds[lesson["net_saving"](thresholds).argmax()] == 0.1
    template = "best threshold saves €{}, F1's threshold saves €{}, and the usual 0.5 saves €{}."
    text.says(template, saving(0.1), saving(0.19), saving(0.5))
    text.says("The model saves €{} in every", saving(0.1))
    text.says("A chance of {}.", 10 / 2000)
    assert f"saves €{saving(0.1):,.0f}" in lessons.sentence(lesson["money"])
    assert "loses" in lessons.sentence(lesson["money"], "Small frauds")


def test_scikit_learns_class_weights_do_what_the_figures_draw(lesson):
    rng = np.random.default_rng(0)
    y = np.arange(100_000) < 5000
    X = rng.normal(1.5 * y)[:, None]
    plain, weighted = (
        LogisticRegression(class_weight=weight).fit(X, y).predict_proba(X)[:, 1]
        for weight in (None, "balanced")
    )
    assert lesson["weighted"](plain, 19) == pytest.approx(weighted, abs=0.01)
    best = []
    for scores in plain, weighted:
        precision, recall, _ = precision_recall_curve(y, scores)
        best.append(np.max(2 * precision * recall / (precision + recall + 1e-12)))
    assert best[0] == pytest.approx(best[1])
    assert y[abs(weighted - 0.8) < 0.02].mean() == pytest.approx(0.17, abs=0.02)


def test_the_weighted_models_scores(lesson):
    text.says("recall leaps from {} to {}.", counts(0.5)[0] / 50, counts(unweighted(0.5))[0] / 50)
    text.says("4 in 23, or {}.", unweighted(0.8))
    text.says("that now means {},", unweighted(0.5))
    assert "17% are fraud" in lessons.sentence(lesson["broken_promise"])
    for score in 0.1, 0.3, 0.5:
        frauds, payments = 100 * np.subtract(counts(score - 0.01), counts(score + 0.01))
        text.says(f"| about {score} |" + " {} |" * 3, payments, frauds, frauds / payments)


def test_the_repair(lesson):
    chance = unweighted(0.1)
    text.says("chance of {}, so the team reviews {} of", chance, counts(chance)[1] / 1000)
    text.says("loses €{}. You cannot … of the €{} saving", -saving(chance), saving(0.1))
    calibrated, tuned = lesson["repairs"](2000)["savings"]
    assert 0.95 * saving(0.1) < tuned < calibrated < saving(0.1)
    assert lesson["repairs"](100)["savings"][0] < 0.9 * saving(0.1)


def test_the_daily_f1(lesson):
    labels, flags = [[1, 0, 0, 0, 0], [1, 1, 1, 1, 0]], [[0] * 5, [1, 1, 1, 1, 0]]
    text.says("pooled | 4 | 4 | 5 | {} |", f1_score(np.ravel(labels), np.ravel(flags)))
    text.says("two days | | | | {} |", np.mean(list(map(f1_score, labels, flags))))
    assert "flags 1 of the 5" in lessons.sentence(lesson["two_decisions"], "A quiet day")
    for day, verdict in {"quiet": "flagged", "busy": "passed"}.items():
        assert f"is {verdict}" in lessons.sentence(lesson["two_decisions"], f"A {day} day")


def test_the_real_days_are_the_talks():
    """Which test_talk.py computes."""
    rows = {
        "the threshold 0.5": "threshold 0.5",
        "a tuned threshold": "tuned threshold",
        "flag scores above the day's mean score": "strongest rival",
    }
    for ours, theirs in rows.items():
        numbers = " | {} | {} ± {} |"
        assert text.read(f"| {ours}{numbers}") == prose.of("talk").read(f"| {theirs}{numbers}")
    assert text.read("| ETU | {} |") == prose.of("talk").read("| ETU | {} |")
