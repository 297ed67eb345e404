"""The numbers that lesson 10 states."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.stats import permutation_test
from sklearn.metrics import f1_score, jaccard_score, roc_auc_score

from etu_lab import datasets, experiments
from etu_lab.teaching._exercises.checker import check, find
from support import lessons, penalty, prose

pytestmark = [pytest.mark.xdist_group("10_real_data"), pytest.mark.slow]
TEXT = prose.of("10")

MEANS = experiments.stored().pivot_table("score", ["metric", "C", "dataset"], "method")
PRINTED = experiments.paper().pivot_table("score", ["metric", "dataset"], "method")
DEFAULT, HEAVY = MEANS.loc["f1", 1], MEANS.loc["f1", 0.001]


@pytest.fixture
def lesson():
    return lessons.run("10")


def test_one_eight_is_worth_about_a_hundredth(lesson):
    y, flags = lesson["y_test"], lesson["flags"]["logistic"]
    assert y.sum() == approx(TEXT.read("about {} eights"), abs=5)
    one_more = flags.copy()
    one_more[np.flatnonzero(y > flags)[0]] = 1
    assert f1_score(y, one_more) - f1_score(y, flags) == approx(
        TEXT.read("worth about {} of F1"), abs=0.003
    )


def test_the_paired_table_worked_by_hand():
    a, b = (np.array(TEXT.read(f"method {name}" + " | {} | {} | {} |")) for name in "AB")
    for name, row in ("method A", a), ("method B", b), ("B minus A", b - a):
        TEXT.says(name + " | {} | {} | {} | {} | {} |", *row, row.mean(), row.std(ddof=1))
    TEXT.says("the difference of {} drowns", (b - a).mean())
    TEXT.says("table gives {}", find("10.4").answer((100 * (b - a)).round()))


def test_recalibration_pays_only_under_a_heavy_penalty(lesson):
    gains = lesson["gain"](lesson["live"], "recalibrated", "logistic")
    mean, spread = gains.loc["digits", 1, "f1"]
    assert abs(mean) <= spread
    assert gains.loc[("digits", 0.001, "f1"), "mean"] > TEXT.read("gains more than {}")
    assert (
        0
        < gains.loc[("breast_cancer_diagnostic", 0.001, "f1"), "mean"]
        < TEXT.read("less than {} to win back")
    )
    lightest, spread = TEXT.read("From C = {} on, the three methods are within {}")
    three = lesson["live_f1"].query(f"C >= {lightest}")[["logistic", "recalibrated", "pu"]]
    assert len(three) == 10 and np.ptp(three.to_numpy(), axis=1).max() < spread


def test_a_heavy_penalty_flattens_the_chances_and_keeps_their_order(lesson):
    (raw, _), (flagged, _), eights = lesson["batches"]["digits"][lesson["C_values"].index(0.001)]
    assert raw.max() < 0.25 and flagged > 2 * eights
    model = lesson["LogisticRegression"](**penalty.of(C=0.001)).fit(lesson["X"], lesson["y"])
    assert roc_auc_score(lesson["y_test"], model.decision_function(lesson["X_test"])) > 0.9


def test_the_tables_show_ours_and_then_the_printed_value(lesson):
    table = lesson["table"](["logistic", "pu"])
    assert table.loc["spambase", "logistic"] == "0.908, s.d. 0.007 (0.8448)"
    assert table.loc["scene", "pu"] == "0.662, s.d. 0.009 (0.4397)"


def test_both_tables_are_there_whole_and_folded(lesson):
    two, three = re.findall(r"<details>(.*?)</details>", lesson["tables"].data, flags=re.S)
    assert "Table 2" in two and two.count("<td>") == 2 * 7 * 3
    assert "Table 3" in three and three.count("<td>") == 2 * 7 * 4
    assert all(f"({value:.4f})" in two + three for value in PRINTED.to_numpy().ravel())


@pytest.mark.parametrize("name", DEFAULT.index)
@pytest.mark.data
def test_the_description_of_each_set(name):
    if not datasets.available(name):
        pytest.skip(f"{name} is not on this machine: run `etu-lab data`, or set ETU_LAB_DATA.")
    data = datasets.load(name)
    if name == "scene":
        TEXT.says("uses the {} that have exactly one class", np.sum(data.y.sum(axis=1) == 1))
    text = "\n".join(cell.source for cell in lessons.cells_of("10_real_data"))
    row = re.search(rf"^\| {name.replace('_', ' ')} \|.*", text, flags=re.M)[0]
    assert row.endswith(f"| {len(data.X):,} | {data.X.shape[1]} |")
    classes = data.y.shape[1] if data.y.ndim == 2 else len(set(data.y))
    assert (f"({data.y.mean():.0%})" if classes == 2 else f"each of {classes} ") in row


def test_our_levels_against_the_papers(lesson):
    assert " on 0 of 7 sets**" in lessons.sentence(lesson["beside_the_paper"])
    C, inside = TEXT.read("With our C at {}"), TEXT.read("penalty {} sets come inside")
    assert f" on {inside} of 7 sets**" in lessons.sentence(lesson["beside_the_paper"], C=C)
    TEXT.says("On some: {} sets come inside", inside)
    mean, sd, printed = lesson["ours_and_printed"]["logistic", 1, "f1"]
    assert sum(abs(printed - mean) < 2.2 * sd) == 2
    before, after = ((m - PRINTED.loc["f1"]).logistic.abs() for m in (DEFAULT, HEAVY))
    assert (after - before)[["letters", "image"]].min() > 0.03
    assert after["breast_cancer"] > before["breast_cancer"]  # inside only by a wider bar
    assert (DEFAULT - PRINTED.loc["f1"]).abs().stack().idxmax() == ("scene", "pu")
    for method in "isotron", "recalibrated", "pu":
        assert "**0 of" not in lessons.sentence(lesson["beside_the_paper"], method=method)
    gaps = DEFAULT - PRINTED.loc["f1"]
    for name in "spambase", "webpage":
        TEXT.says("we are {} higher", gaps.logistic[name])
    assert gaps.logistic.drop(["spambase", "webpage"]).abs().max() < TEXT.read(
        "within {} of the paper"
    )
    for name in "scene", "spambase":
        TEXT.says("Ours is about {} higher", gaps.isotron[name])
    gaps = HEAVY - PRINTED.loc["f1"]
    assert gaps.loc["spambase", ["logistic", "recalibrated", "pu"]].abs().max() < 0.01
    assert gaps.logistic["webpage"] > 0.06


def test_verdict_on_the_approximations():
    assert MEANS[["zeroth", "second"]].sub(MEANS.logistic, axis=0).abs().max(axis=None) < TEXT.read(
        "within {} of exact ETU's on every set"
    )


def test_verdict_on_the_isotron():
    gains, wide = DEFAULT.isotron - DEFAULT.logistic, ["scene", "webpage"]
    TEXT.says("gains {} on scene and {} on webpage", *gains[wide])
    TEXT.says("regression by {} of F1", gains["scene"])
    TEXT.says("On {} of the sets it is level", len(gains.drop(wide)))
    assert gains.drop(wide).abs().max() < TEXT.read("within {} elsewhere")
    assert (DEFAULT.recalibrated - DEFAULT.logistic)[wide].max() < 0.002
    assert (HEAVY.logistic - DEFAULT.logistic)[wide].min() > 0.01


def test_verdict_on_recalibration(lesson):
    best = [round((means.recalibrated - means.logistic).max(), 3) for means in (DEFAULT, HEAVY)]
    TEXT.says("at most {} at C = 1, and up to {} at", *best)
    assert " −0.005 to +0.009**" in lessons.sentence(lesson["verdicts"])


def test_verdict_on_pu():
    gains = DEFAULT.pu - DEFAULT.recalibrated
    TEXT.says("where it trails by {}", -gains["webpage"])
    assert gains.drop("webpage").abs().max() < TEXT.read("within {}, except")
    assert (gains < 0).sum() > 3
    TEXT.says("an F1 of {}. We get {}", PRINTED.pu["f1", "scene"], DEFAULT.pu["scene"])
    assert (
        PRINTED.pu["jaccard", "scene"]
        == PRINTED.pu["jaccard", "letters"]
        == TEXT.read("beside it, {}")
    )


def test_the_figures_hold_all_of_our_results(lesson):
    low, high = lesson["verdicts"].scene.canvas.axes[0].get_xlim()
    for mean, sd in lesson["gains"].values():
        assert low < (mean - 2 * sd).min() and (mean + 2 * sd).max() < high


def test_solutions():
    y, flags = [1] * (7825 + 4350), [1] * 7825 + [0] * 4350
    assert (
        f1_score(y, flags)
        == approx(TEXT.read("on spambase is {}"))
        == PRINTED.isotron["f1", "spambase"]
    )
    assert find("10.1").answer == approx(jaccard_score(y, flags))
    TEXT.says(
        "here {}, but the paper prints {}",
        jaccard_score(y, flags),
        PRINTED.isotron["jaccard", "spambase"],
    )
    f1 = PRINTED.loc["f1"].drop(["letters", "scene", "yeast"])
    misses = (f1 / (2 - f1) - PRINTED.loc["jaccard"].loc[f1.index]).abs().to_numpy()
    assert np.sort(misses, axis=None)[-2:].round(2).tolist() == [
        TEXT.read("by about {} at most"),
        0.07,
    ]

    TEXT.says("About {}, so most", DEFAULT.isotron["scene"] - HEAVY.logistic["scene"])
    TEXT.says("About {}, so most", find("10.2").answer)
    for Y, flags in find("10.3").cases:
        assert find("10.3").answer(Y, flags) == approx(f1_score(Y, flags, average="macro"))


def test_an_answer_that_is_wrong_in_its_third_decimal_is_refused():
    right = TEXT.read("About {}, so most")
    assert [bool(check("10.2", right + slip)) for slip in (-0.001, 0, 0.001)] == [
        False,
        True,
        False,
    ]


def test_the_share_by_luck_is_scipys_permutation_test():
    for case in find("10.4").cases:
        expected = permutation_test(case, np.mean, permutation_type="samples").pvalue
        assert find("10.4").answer(*case) == approx(expected)


def test_a_bar_to_the_right_of_zero_wins_nearly_every_split(lesson):
    values, wins = lesson["by_split"](lesson["stored"]), []
    for first, second in lesson["claims"].values():
        groups = (values[first] - values[second]).groupby(["dataset", "C", "metric"])
        wins += [(lead > 0).mean() for _, lead in groups if lead.mean() > 2 * lead.std()]
    assert min(wins) >= 0.9
