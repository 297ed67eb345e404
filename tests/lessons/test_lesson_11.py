"""The numbers that lesson 11 states."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import f1_score

from etu_lab import etu, metrics, rules
from etu_lab._cli import main
from etu_lab.teaching import workbench
from etu_lab.teaching._exercises.checker import find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("11_your_own_scores"), pytest.mark.slow]
TEXT = prose.of("11")
HALF, PU, DAILY, ETU = rules.NAMES
F1 = metrics.get("f1", zero_division=0)


@pytest.fixture
def lesson():
    return lessons.run("11")


def daily_f1(y, flags, z=0):
    return f1_score(y, flags, average="samples", zero_division=z)


def test_the_tool_opens_on_the_lessons_file_with_the_lessons_convention(lesson):
    tool, history = workbench(), lesson["history"]
    assert tool.settings.labelled.data.scores == approx(history.scores, abs=1e-4)
    assert tool.settings.labelled.data.labels.tolist() == history.labels.tolist()
    small, large = TEXT.read("batches, of {} in the opening"), TEXT.read("ties ETU at {}, because")
    assert (tool.size.value, tool.result.best, lesson["report"].best) == (str(small), ETU, ETU)
    assert f"{TEXT.read('the rows into {} parts')} folds" in tool.result.method
    TEXT.says("a simpler one within {} of its mean F1", rules._report.MARGIN)
    TEXT.says("We score it {}, as scikit", tool.zero.value)
    assert lesson["f1"].score([0], [0]) == tool.zero.value
    raw, y, cuts = find("11.3").cases[0]  # only an empty day worth 1 would favour the higher cut
    assert find("11.3").answer(raw, y, cuts) == min(cuts)
    for rule, verdict in tool.result.summary.verdict.drop(ETU).items():
        _, low, high = tool.result.lead(ETU, rule)
        assert (verdict == "loses", verdict == "ties") == (low > 0, low < 0 < high)
    assert list(tool.result.rivals.index) == ["top share", "near the top", "flag everything"]
    tool.size.value = large
    assert tool.result.best == PU


def test_the_tool_takes_usual_names_and_otherwise_asks(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labelled, new = re.search(r'workbench\("(.*?)", "(.*?)"\)', TEXT.text).groups()
    names = re.search(r"usual names, such as `(\w+)` and `(\w+)`", TEXT.text).groups()
    table = lesson["table"].set_axis(names, axis=1)
    table.to_csv(labelled, index=False)
    table.iloc[:30, :1].to_csv(new, index=False)
    tool = workbench(labelled, new)
    assert "at random into batches of 30," in tool.result.method

    table.set_axis(["xgb", "is_eight"], axis=1).to_csv(labelled, index=False)
    tool = workbench(labelled, new)
    assert tool.result is None and "Say which" in tool.labelled.status.value


def test_the_four_days(lesson):
    row = " | {} | {} | {} | {} | {} |"
    gains = lesson["by_etu"] - lesson["by_pu"]
    for name, days in ("tuned PU", lesson["by_pu"]), ("| ETU", lesson["by_etu"]), ("lead", gains):
        TEXT.says(name + row, *days, days.mean())
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    assert lesson["interval"](gains) == approx([low, high]) and low < 0
    TEXT.says("= {}, so the interval is {} ± {}", gains.std(ddof=1), gains.mean(), (high - low) / 2)
    TEXT.says("{} for four days, and close to {} from thirty", *stats.t.ppf(0.975, [3, 29]))


def test_a_lead_is_sharper_than_the_intervals_that_overlap(lesson):
    table, (_, low, high) = lesson["report"].table, lesson["report"].lead(ETU, DAILY)
    assert table.low[ETU] < table.high[DAILY]
    assert high - low < (table.high[ETU] - table.low[ETU]) / 2 and low < 0 < high


def test_the_small_examples(lesson):
    batch = np.array(TEXT.read("has the scores {}, {}, {} and {}."))
    TEXT.says("a quarter, it flags only the {}.", *batch[batch > np.quantile(batch, 0.75)])
    TEXT.says("a half, it flags {} and {}.", *batch[batch >= batch.max() / 2])
    flags = lesson["today"][list(rules.NAMES)]
    assert list(flags.index[flags.nunique(axis=1) > 1]) == ["B", "C", "D"]


def test_etus_lead_has_a_price(lesson):
    history, costs = lesson["history"], lesson["report"].workload
    TEXT.says("needs {} flags a batch to tuned PU's {}", *costs["flags"][[ETU, PU]])
    TEXT.says("pooled F1 is lower, {} against {}", *costs.pooled[[ETU, PU]])
    days = np.random.default_rng(0).integers(len(history.scores), size=(4000, 5))
    y, raw = history.labels[days], history.scores[days]
    flags = etu.decide(raw, axis=1).labels, raw >= lesson["report"].thresholds[PU]
    assert flags[0].any(axis=1).all()
    assert [h.sum(axis=1).mean() for h in flags] == approx(costs["flags"][[ETU, PU]], abs=0.2)
    pooled = [f1_score(y, h, average="micro") for h in flags]
    assert pooled == approx(costs.pooled[[ETU, PU]], abs=0.025)


def test_only_the_tuned_thresholds_catch_up(lesson):
    def beaten(n):
        return [rule for rule, (_, low, _) in lesson["leads_of_etu"](n).items() if low > 0]

    small, large = TEXT.read("In batches of {}, ETU beats both … in batches of {}?")
    assert beaten(small) == [HALF, PU] and beaten(large) == [HALF]
    assert lesson["three_rules"].scene.settled == {"n": large}
    for n in lesson["batch_sizes"]:
        assert HALF in beaten(n)
        assert (DAILY in beaten(n)) == (n < TEXT.read("ties ETU from {} cases on"))
        said = lessons.sentence(lesson["three_rules"], n=n)
        assert f"beats {len(beaten(n))} of 3" in said
        assert "3 of 3" in said or [r for r in (HALF, PU, DAILY) if r in said] == beaten(n)
    TEXT.says("holds about {} positives", large * lesson["history"].labels.mean())


def test_the_figures_hold_every_interval(lesson):
    for name, function, stops in (
        ("three_rules", "leads_of_etu", "batch_sizes"),
        ("twenty_teams", "findings", "row_counts"),
    ):
        ends = [list(lesson[function](stop).values()) for stop in lesson[stops]]
        low, high = lesson[name].scene.canvas.axes[-1].get_ylim()
        assert low < np.min(ends) and np.max(ends) < high


def test_the_commands_run_and_keep_to_the_cap(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson["summer"].to_csv("summer.csv", index=False)
    lesson["summer"].pipe(lambda rows: rows[rows.day == "2013-08-30"]).drop(columns="label").to_csv(
        "today.csv", index=False
    )
    for words in re.findall(r"`etu-lab (.*?)`", TEXT.text):
        main(words.split())
    TEXT.says("flags at most {} new cases", pd.read_csv("flags.csv").decision.sum())


def days_f1(table, flags):
    days = table.assign(flag=flags).groupby("day")
    return np.mean([f1_score(day.label, day.flag, zero_division=0) for _, day in days])


def test_random_batches_mislead_about_real_days(lesson):
    dealt, by_day, summer = lesson["dealt"], lesson["by_day"], lesson["summer"]
    assert f"batches of {len(summer) / summer.day.nunique():.0f}," in dealt.method
    assert (dealt.best, by_day.best) == (PU, ETU) and by_day.lead(ETU, PU)[1] > 0
    figures = dealt.table.utility[PU], by_day.table.utility[PU], by_day.table.utility[ETU]
    TEXT.says("mean F1 of {}. On the real days that rule earns only {}, and ETU earns {}", *figures)
    cut = summer.score >= dealt.thresholds[PU]
    assert figures[:2] == approx([f1_score(summer.label, cut), days_f1(summer, cut)], abs=0.015)
    assert by_day.summary.verdict[by_day.rivals.index].tolist() == ["ties", "ties", "loses"]
    assert set(by_day.batches.mean().nlargest(3).index) == {ETU, "top share", "near the top"}


def test_the_next_months_fall_outside_the_interval(lesson):
    summer, later, flags = lesson["summer"], lesson["later"], lesson["autumn"]
    TEXT.says("ran from {} to {}", *lesson["by_day"].table.loc[ETU, ["low", "high"]])
    months = later.day.dt.month.nunique()
    TEXT.says("In the next {} months ETU earned only {}", months, days_f1(later, flags.labels))
    TEXT.says("fell from {} to {}", summer.label.mean(), later.label.mean())
    assert later.label.mean() < flags.prevalence < summer.label.mean() and len(flags.cautions) == 1


def test_the_daily_cut_falls_if_an_empty_day_scores_0_and_rises_if_1(lesson):
    cuts, history = lesson["report"].thresholds, lesson["history"]
    TEXT.says("lowers the threshold from {} to {}", cuts[PU], cuts[DAILY])
    days = np.random.default_rng(0).integers(len(history.scores), size=(4000, 5))
    raw, y = history.scores[days], history.labels[days]
    low, high = (max(np.arange(1, 10) / 10, key=lambda t: daily_f1(y, raw >= t, z)) for z in (0, 1))
    assert low == approx(cuts[DAILY], abs=0.01) and high > cuts[PU] + 0.1


def test_the_populations_best_daily_cut(lesson):
    days, earned = lesson["team_chances"], lesson["over_many_days"]()["thresholds"]
    TEXT.says("with {} fraud, at {} cases a day", days.mean(), days.shape[2])
    TEXT.says("best daily cut, a threshold of {},", earned.argmax() / 100)


def test_twenty_teams(lesson):
    def detect_and_miss(rows, reuse):
        said = lessons.sentence(lesson["twenty_teams"], rows=rows, reuse=reuse)
        counts = re.search(r"(\d+) of 20 teams.*?(\d+) of the 20 int", said.replace("none", "0"))
        return int(counts[1]), int(counts[2])

    realised = np.mean(lesson["findings"](5000)["once"])  # from labels, not from expectations
    TEXT.says("by about {} in mean F1", lesson["true_lead"])
    assert lesson["true_lead"] == approx(realised, abs=0.004)
    rows = TEXT.read("With {} rows, used once, about half")
    TEXT.says("Each team's {} rows make only {} days", rows, rows / 5)
    assert detect_and_miss(rows, False)[0] == approx(10, abs=2)
    assert detect_and_miss(3000, False)[0] >= 19
    assert np.greater(detect_and_miss(rows, True), detect_and_miss(rows, False)).all()
    assert detect_and_miss(rows, True)[1] >= 6
    assert detect_and_miss(5000, False)[0] == 20
    assert max(detect_and_miss(rows, False)[1] for rows in lesson["row_counts"]) <= 3
    assert detect_and_miss(TEXT.read("rows down to {}"), True)[1] > 10


def test_solutions():
    n, sigma, half, t = TEXT.read("gets {} cases a day, … of {}. How … ± {}? Take t = {}")
    days = (t * sigma / half) ** 2
    TEXT.says("= {} \\times {} / {} = {}, so it takes {} days", t, sigma, half, days**0.5, days)
    assert find("11.1").answer == approx(days * n)
    *raw, eta = TEXT.read("have scores {}, {}, {} and {}, … the probability {}")
    assert (np.diff(etu.curve([eta] * 4, F1)) > 0).all()
    assert find("11.2").answer == [score >= sorted(raw)[-2] for score in raw]
    (flattering, _), *_ = find("11.4").mistakes
    assert all(flattering(*case) > find("11.4").answer(*case) for case in find("11.4").cases)
