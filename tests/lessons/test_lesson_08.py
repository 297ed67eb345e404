"""The numbers that lesson 8 states."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate
from sklearn.isotonic import isotonic_regression
from sklearn.metrics import average_precision_score, brier_score_loss, log_loss, roc_auc_score

from etu_lab import calibration
from etu_lab.teaching._exercises.checker import check, find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("08_calibration"), pytest.mark.slow]
TEXT = prose.of("08")


@pytest.fixture(scope="module")
def lesson():
    return lessons.run("08")


def test_the_table_worked_by_hand(lesson):
    table = calibration.reliability(lesson["fraud"], lesson["said"])
    gaps = abs(table.predicted - table.observed)
    rows = np.c_[table.predicted, table.counts, table.counts * table.observed, table.observed, gaps]
    TEXT.says("| {} | {} | {} | {} | {} | | {} | {} | {} | {} | {} |", *rows.ravel())
    terms = np.c_[table.counts, gaps].ravel()
    TEXT.says(r"({} \times {} + {} \times {}) / 10 = {}", *terms, lesson["ece"])
    assert lesson["ece"] == approx(table.ece)
    assert table.low[1] < TEXT.read("interval contains {}") < table.high[1]


def test_the_brier_score_of_one_case():
    said = TEXT.read("so a score of {} costs")
    TEXT.says("costs {} on a fraud and {} on an honest", (said - 1) ** 2, said**2)


def test_both_losses_are_proper_and_average_precision_sees_only_the_order(lesson):
    costs = [log_loss([y], [TEXT.read("so a score of {} costs")], labels=[0, 1]) for y in (1, 0)]
    TEXT.says(r"-\ln 0.8 = {} and -\ln 0.2 = {} instead", *costs)
    y, guesses = np.arange(10) < 3, np.arange(1, 10) / 10
    for loss in log_loss, brier_score_loss:
        assert min(guesses, key=lambda guess: loss(y, [guess] * 10)) == y.mean()
    y, eta = lesson["labels"][:2000], lesson["eta"][:2000]
    bold = lesson["boldly"](eta, 2)
    assert average_precision_score(y, bold) == approx(average_precision_score(y, eta))
    assert log_loss(y, bold) > log_loss(y, eta) < log_loss(y, np.full(len(y), y.mean()))


def test_boldness_spoils_calibration_and_keeps_the_auc(lesson):
    boldly, eta, y = lesson["boldly"], lesson["eta"], lesson["labels"]
    a, high, low = TEXT.read("At a = {}, a true {} is … and a true {} as")
    TEXT.says("is reported as {}, and a true … as {}:", *boldly(np.array([high, low]), a))
    aucs = [lesson["roc"](len(y), a)[2] for a in lesson["boldness"]]
    assert aucs == approx([roc_auc_score(y, eta)] * len(aucs), abs=1e-6)
    TEXT.says("the AUC stays at {}", 5 / 6)
    TEXT.says("the AUC stays at {}", aucs[0])

    table = calibration.reliability(y, boldly(eta, 4))
    limit = 2 * integrate.quad(lambda t: t - boldly(t, 4), 0, 0.5)[0]
    assert table.ece == approx(limit, abs=0.005)
    says, right = TEXT.read("cases that it scores {}, only about {} in ten are fraud")
    assert table.observed[int(10 * says)] == approx(right / 10, abs=0.03)
    shown = [
        float(lessons.sentence(lesson["reliability_graph"], preset).split("**")[1].split()[-1])
        for preset in ("Perfect", None, "Timid")
    ]
    TEXT.says("calibration error goes from {} to {}", *shown[:2])
    assert shown[0] == 0 and shown[1] == shown[2]
    timid = calibration.reliability(y, boldly(eta, 0.25))
    assert table.observed[-3] < table.predicted[-3] and timid.observed[-3] > timid.predicted[-3]


def test_a_perfect_model_looks_bad_on_100_cases(lesson):
    # A bin's gap is nearly normal, with variance η(1 − η)/10, and √(η(1 − η)) averages π/8.
    assert lesson["noise"][100] == approx(np.sqrt(2 / np.pi / 10) * np.pi / 8, abs=0.01)
    table = calibration.reliability(lesson["labels"][:100], lesson["eta"][:100])
    assert table.ece == approx(TEXT.read("an ECE near {}"), abs=0.03)
    assert np.sum((table.low <= table.predicted) & (table.predicted <= table.high)) >= 9


def test_platt_undoes_the_boldness(lesson):
    assert lesson["platt"].slope_ == approx(0.25, abs=0.005)


def test_platt_repairs_logits_and_barely_repairs_probabilities(lesson):
    raw, on_probabilities, on_logits = lesson["off_by"].values()
    assert on_probabilities > 0.9 * raw > 0.04 and on_logits < raw / 20


@given(st.lists(st.integers(0, 1), min_size=1, max_size=20))
def test_pooling_agrees_with_scikit_learn(lesson, labels):
    *_, blocks = lesson["pool_adjacent_violators"](labels)
    assert [np.mean(b) for b in blocks for _ in b] == approx(isotonic_regression(labels))


def test_a_pooling_reaches_backwards(lesson):
    def shares(step):
        return [np.mean(block) for block in lesson["stages"][step] for _ in block]

    assert lesson["pooling"].values == {"step": 4}
    assert (shares(3)[6:8], shares(4)[6:8]) == (
        [1, 0],
        [TEXT.read("whose share of frauds is {}.")] * 2,
    )
    assert shares(6)[8:11] == approx([TEXT.read("Cases 9 to 11 sink to {}")] * 3)
    assert shares(-1)[6:11] == approx([TEXT.read("all five cases end at {}")] * 5)


def test_isotonic_draws_level_near_200_cases(lesson):
    sizes = TEXT.read("With {} labelled"), 100, TEXT.read("draws level at about {}"), 500, 5000
    said = [lessons.sentence(lesson["race"], n=n).split("**")[1] for n in sizes]
    assert said == ["Platt wins"] * 2 + ["a tie"] + ["isotonic wins"] * 2
    by_platt, _ = lesson["hundred_tries"]("floor and ceiling")["errors"]
    assert by_platt[-1] > 0.9 * by_platt[-4]
    by_platt, by_isotonic = lesson["hundred_tries"]("a sigmoid")["errors"]
    assert (by_platt < by_isotonic).all()


@pytest.mark.data
@pytest.mark.parametrize("name", ["digits", "adult"])
def test_real_models(lesson, name):
    if name not in lesson["names"]:
        pytest.skip("Adult is not on this machine: run `etu-lab data`, or set ETU_LAB_DATA.")
    grown, pruned = (lesson["trees"](name, leaf)[0] for leaf in (1, 50))
    assert grown.counts[[0, -1]].sum() > 0.999 * grown.counts.sum()
    assert 10 * grown.observed[-1] == approx(TEXT.read("comes true about {} times in ten"), abs=0.5)
    assert pruned.ece < min(0.03, grown.ece / 2)

    raw, _, isotonic = lesson["bayes"](name)
    assert (raw.high[2:] < raw.predicted[2:]).all()
    assert raw.ece > 0.25 and isotonic.ece < TEXT.read("its ECE under {}")
    high, few = TEXT.read("scores are above {}. After it, under {} are")
    before, after = (t.counts[t.predicted > high].sum() / t.counts.sum() for t in (raw, isotonic))
    assert before > 1 / 3 and after < few


def test_the_real_models_work_in_double_precision(lesson):
    # In single precision, naive Bayes rounds up to 40% of its scores to exactly 1. No repair can
    # part those ties, so the figure would show the rounding and not the model.
    assert all(lesson["standardised"](name)[0].dtype == np.float64 for name in lesson["names"])


def test_the_real_models_open_on_the_tree_that_the_prose_describes(lesson):
    assert lesson["real_models"].values["leaf"] == 1
    said = prose.Prose(lessons.sentence(lesson["real_models"]))
    assert said.read("says {}, and {} are positive") == approx((1, 0.6), abs=0.05)


def test_a_timid_model_huddles_in_the_middle(lesson):
    assert np.mean(np.abs(lesson["boldly"](lesson["eta"], 0.25) - 0.5) < 0.2) > 0.9


def test_exercise_3_recognises_groups_in_reverse():
    falling = check("8.3", lambda *case: np.flip(find("8.3").answer(*case), axis=1))
    assert "The right groups, in reverse" in falling.message


def test_solutions():
    assert find("8.1").answer == approx(isotonic_regression([0, 1, 0, 0, 1, 1]))
    y = np.arange(100) < 20
    scores = [
        score
        for said in (np.full(100, 0.2), np.where(y, 0.7, 0.3))
        for score in (calibration.reliability(y, said).ece, brier_score_loss(y, said))
    ]
    assert find("8.2").answer == approx(scores)
    TEXT.says(r"0.8 \times 0.2^2 = {}", scores[1])
    TEXT.says("The other is {} away", scores[2])
    TEXT.says("the three pool to {}", find("8.1").answer[1])
