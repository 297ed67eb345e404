"""The tool of lesson 11, driven through its widgets with no kernel."""

import base64
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

from etu_lab import _job, etu, metrics, pu, rules
from etu_lab.teaching import workbench
from etu_lab.teaching._workbench import figure, markup
from etu_lab.teaching._workbench import tool as module

pytestmark = pytest.mark.slow

HALF, PU, DAILY, ETU = rules.NAMES
F1 = metrics.get("f1", zero_division=0)
TODAY = "id,score\n007,0.30\n003,0.95\n=A1,0.02\n010,0.62\n"


def history(rows=600):
    rng = np.random.default_rng(0)
    label = (rng.random(rows) < 0.3).astype(int)
    return pd.DataFrame({"score": expit(rng.normal(2 * label - 1.5)).round(4), "label": label})


def saved(content, name="history.csv"):
    text = content if isinstance(content, str) else content.to_csv(index=False)
    Path(name).write_text(text, encoding="utf-8")
    return name


def said(widget):
    return markup.as_text(widget.value)


def decisions(name="decisions.csv"):
    return pd.read_csv(name, dtype={"id": str})


def upload(panel, name, data, size=None, step=5000):
    for start in range(0, max(len(data), 1), step):
        piece = base64.b64encode(data[start : start + step]).decode()
        panel.upload.pipe.value = f"{name} {size or len(data)} {start} {piece}"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_figure(monkeypatch):
    """Drawing takes most of the time of a test that does not look at the figure."""
    monkeypatch.setattr(figure, "picture", lambda *_: Image.new("RGB", (1, 1)))


@pytest.fixture
def tool():
    return workbench(saved(history()))


def test_it_starts_on_the_example_and_leaves_a_readable_still(monkeypatch):
    shown, tool = [], workbench()
    monkeypatch.setattr(module, "display", lambda output, **_: shown.append(output))
    monkeypatch.setattr(module, "show_picture", lambda picture, alt: shown.append(picture))
    tool._ipython_display_()
    box, still, picture = shown
    assert "Binder is a public service" in box.children[0].value
    for words in "1,797 rows", "'label', where 'yes' is positive", "daily cut":
        assert words in still["text/plain"]
    assert picture.width > 1000 and not list(Path().iterdir())


def test_doubt_is_settled_in_the_menus():
    data = history().assign(other=lambda d: d.score[::-1].values)
    data = data.assign(label=np.where(data.label, "churn", "stay")).rename(columns={"score": "a"})
    tool = workbench(saved(data))
    assert "“churn” under “Positive class”" in said(tool.labelled.status)
    assert tool.result is None and "<details open" in tool.labelled.rows.value
    tool.labelled.positive.value = "stay"
    assert "“a” under “Score column”" in said(tool.labelled.status)
    tool.labelled.score.value = "a"
    assert "worse than chance" in said(tool.verdict)
    tool.labelled.positive.value = "churn"
    assert "where 'churn' is positive" in said(tool.labelled.status)
    assert "Warning" not in said(tool.verdict) and tool.result is not None


def test_the_score_column_follows_the_positive_class_in_both_files(no_figure):
    data = history().assign(prob_0=lambda d: 1 - d.score).rename(columns={"score": "prob_1"})
    tool = workbench(saved(data), saved(data.drop(columns="label")[:9], "today.csv"))
    assert (tool.labelled.score.value, tool.batch.score.value) == ("prob_1", "prob_1")
    tool.labelled.positive.value = "0"
    assert (tool.labelled.score.value, tool.batch.score.value) == ("prob_0", "prob_0")
    assert "than chance" not in said(tool.verdict)


def test_a_column_number_does_not_carry_over_to_the_batch(no_figure):
    known = saved(history().to_csv(index=False, header=False))
    tool = workbench(known, saved("1,0.3\n2,0.9\n3,0.1\n", "today.csv"))
    tool.labelled.score.value, tool.labelled.label.value = "column 1", "column 2"
    assert tool.result and "“column 2” under “Score column” (0.3" in said(tool.batch.status)


@pytest.mark.parametrize(("rule", "cap"), [(HALF, 0), (PU, 0), (ETU, 0), (ETU, 1), (PU, 1)])
def test_saved_decisions_are_those_of_the_public_functions(no_figure, rule, cap):
    known, new = history(), np.array([0.3, 0.95, 0.02, 0.62])
    tool = workbench(saved(known), saved(TODAY, "today.csv"))
    assert tool.size.value == "4"
    tool.rule.value, tool.cap.value = rule, cap or ""
    tool.save.click()
    eta = IsotonicRegression(out_of_bounds="clip").fit(known.score, known.label).predict(new)
    expected = {
        HALF: new >= 0.5,
        PU: new >= pu.tune(known.label, known.score).threshold,
        ETU: etu.optimum(eta, F1).labels,
    }[rule]
    found = decisions()
    assert found.id.tolist() == ["007", "003", "'=A1", "010"]
    assert found.calibrated_probability.tolist() == pytest.approx(eta, abs=1e-6)
    assert found.decision.tolist() == ([0, 1, 0, 0] if cap else expected.tolist())


def test_with_no_new_file_the_labelled_rows_are_decided_batch_by_batch(no_figure, tool):
    tool.size.value, tool.cap.value, tool.rule.value = 7, 1, ETU
    tool.save.click()
    found = decisions()
    batches = found.groupby(found.index // 7)  # the last has five rows
    assert (batches.decision.sum() == 1).all()
    assert found.index[found.decision == 1].tolist() == batches.score.idxmax().tolist()
    assert "has seen their answers" in said(tool.saved)
    tool.whole.value = True
    tool.save.click()
    assert decisions("decisions-2.csv").decision.sum() == 1 and decisions().equals(found)
    assert "compared on batches of 7, but here a batch has 600" in said(tool.saved)


def test_a_bad_file_leaves_no_stale_result_and_the_next_one_works(no_figure, tool):
    tool.batch.path.value = saved("id,score\na,0.5\nb,nan\n", "today.csv")
    tool.save.click()
    assert "line 3 has 'nan'" in said(tool.batch.status) and "Nothing was saved" in said(tool.saved)
    tool.labelled.path.value = "absent.csv"
    assert "no file at" in said(tool.labelled.status)
    assert tool.result is None and tool.image.layout.display == "none"
    tool.labelled.path.value = saved(TODAY, "unlabelled.csv")
    assert "is named as labels" in said(tool.verdict)
    tool.labelled.path.value = '"history.csv"'
    assert tool.result is not None and not Path("decisions.csv").exists()


def test_margins_are_calibrated_and_a_batch_on_another_scale_is_refused(tool):
    margins = saved(history().assign(score=lambda d: logit(d.score)), "margins.csv")
    tool.batch.path.value = margins
    tool.save.click()
    assert "on another scale" in said(tool.saved) and not Path("decisions.csv").exists()
    tool.labelled.path.value = margins
    tool.save.click()
    assert "not probabilities" in said(tool.verdict) and "on another scale" not in said(tool.saved)


def test_every_metric_gives_a_recommendation(no_figure, tool):
    verdicts = set()
    for tool.metric.value in module.METRICS:
        assert "nan" not in said(tool.verdict)
        verdicts.add(tuple(tool.result.table.utility))
    assert len(verdicts) == len(module.METRICS)


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")  # old libraries have their own
@pytest.mark.parametrize("name", [r"$\oops{$", "<img src=x>", "得分"])
def test_a_users_text_stays_text(tool, name):
    data = history().rename(columns={"score": name})
    upload(tool.labelled, "%3Cb%3E.csv", data.to_csv(index=False).encode())
    question = tool.labelled.status.value
    tool.labelled.score.value = name
    assert tool.result is not None, tool.verdict.value
    assert "<b>.csv: 600 rows" in said(tool.labelled.status) and name in said(tool.labelled.rows)
    markup = question + tool.labelled.status.value + tool.labelled.rows.value
    assert "<img" not in markup and "<b>" not in markup
    assert "$" not in markup.replace("<span>$</span>", "")


def test_an_upload_past_the_limit_is_refused_at_its_first_piece(tool):
    upload(tool.labelled, "large.csv", b"score\n", size=70_000_000)
    assert "70.0 MB, and the limit is 64 MB" in said(tool.labelled.status)
    upload(tool.labelled, "empty.csv", b"")
    assert "empty" in said(tool.labelled.status)


def test_a_link_lasts_only_as_long_as_its_settings(no_figure, tool):
    for widget, value in (tool.rule, HALF), (tool.whole, True), (tool.cap, 3), (tool.target, "b"):
        tool.save.click()
        assert "Download it" in tool.saved.value
        widget.value = value
        assert "Download it" not in tool.saved.value


def test_a_second_click_makes_no_second_file(no_figure, tool):
    tool.save.click()
    tool.save.click()
    assert [path.name for path in Path().glob("dec*")] == ["decisions.csv"]
    Path("decisions.csv").unlink()
    tool.save.click()
    assert Path("decisions.csv").exists()


def test_no_file_is_overwritten_and_a_missing_folder_is_named(no_figure, tool):
    saved("mine", "decisions.csv")
    for tool.target.value in "decisions.csv", ".", "decisions":
        tool.save.click()
    assert {path.stem for path in Path().glob("dec*-*")} == {f"decisions-{n}" for n in (2, 3, 4)}
    assert Path("decisions.csv").read_text(encoding="utf-8") == "mine"
    for tool.target.value in "absent/out.csv", "~nobody-here/out.csv":
        tool.save.click()
        assert f"{Path(tool.target.value)} cannot be created" in said(tool.saved)


def test_the_example_never_decides_a_users_file(no_figure):
    tool = workbench(batch=saved(TODAY, "today.csv"))
    tool.save.click()
    assert "example knows nothing" in said(tool.batch.status) and not list(Path().glob("dec*"))
    tool.labelled.path.value = saved(history())
    tool.save.click()
    assert "today.csv was decided" in said(tool.saved) and "from history.csv" in said(tool.saved)


def test_the_users_choices_outlast_the_next_file(no_figure, tool):
    tool.size.value, tool.cap.value, tool.rule.value = 10, 2, ETU
    result = tool.result
    for name, rows in ("monday.csv", 40), ("tuesday.csv", 300):
        tool.batch.path.value = saved(history(rows).drop(columns="label"), name)
    assert tool.result is result and "10 at a time" in said(tool.saved)
    tool.save.click()
    each_ten = decisions().decision.to_numpy().reshape(30, 10).sum(axis=1)
    assert each_ten.max() == 2 and each_ten.sum() > 50


def test_a_batch_that_lacks_the_score_column_gets_a_question(no_figure, tool):
    tool.batch.path.value = saved("id,amount\na,0.4\nb,0.9\n", "today.csv")
    tool.save.click()
    assert "has no column 'score'" in said(tool.batch.status) and not list(Path().glob("dec*"))
    tool.batch.score.value = "amount"
    tool.save.click()
    assert "column 'amount'" in said(tool.saved)


def test_the_receipt_says_which_column_was_cut(no_figure, tool):
    tool.rule.value = HALF
    tool.save.click()
    assert "score (not its calibrated probability) is ≥ 0.5" in said(tool.saved)
    assert "column 'score'" in said(tool.saved)


@pytest.mark.parametrize("typed", ["2.5", "0", "-3", "two", "1.000"])
def test_a_count_that_is_none_gets_a_message(no_figure, tool, typed):
    for field in tool.cap, tool.size:
        field.value = typed
        assert field.value == typed and f"is '{typed}', but must be a whole" in said(tool.verdict)
        assert tool.result is None
        field.value = "4"


def test_the_batch_column_serves_both_files(no_figure):
    known = history().assign(day=np.arange(600) % 30)
    tool = workbench(saved(known))
    assert "'day' looks like a date or a batch" in said(tool.labelled.status)
    tool.labelled.by.value = "day"
    expected = rules.compare(known.label, known.score, F1, by=known.day)
    assert tool.result.table.equals(expected.table) and tool.size.layout.display == "none"
    tool.rule.value, tool.batch.path.value = DAILY, saved(known[:90], "week.csv")
    tool.cap.value = 1
    tool.save.click()
    assert decisions().groupby("day").decision.sum().max() == 1 < decisions().decision.sum()
    tool.batch.path.value = saved(TODAY, "today.csv")
    assert "as one batch, since it has no column 'day'" in said(tool.saved)
    tool.batch.path.value = saved(history(), "month.csv")
    assert "too long to pass for one batch" in said(tool.saved)
    tool.labelled.path.value = saved(known.assign(note="x"), "next.csv")
    assert tool.labelled.by.value == "day"


def test_confidence_is_settled_in_a_menu_and_the_new_file_follows(no_figure):
    known = history()
    hard, confidence = (known.score >= 0.5).astype(int), np.maximum(known.score, 1 - known.score)
    saved(pd.DataFrame({"Churn": known.label, "Label": hard, "Score": confidence}))
    tool = workbench("history.csv", saved("Label,Score\n0,0.99\n1,0.99\n", "today.csv"))
    assert "“as confidence in Label” under “Take the scores”" in said(tool.labelled.status)
    tool.labelled.reading.value = "Label"
    assert "“Churn” under “Label column”" in said(tool.labelled.status)
    tool.labelled.label.value = "Churn"
    tool.save.click()
    assert tool.labelled.label.value == "Churn" and decisions().decision.tolist() == [0, 1]


def test_a_stray_score_can_be_taken_as_it_stands(no_figure):
    tool = workbench(saved(history().to_csv(index=False) + "1.2,1\n"))
    assert "line 602 has '1.2'" in said(tool.labelled.status)
    tool.labelled.reading.index = 1
    assert (
        "not probabilities" in tool.result.method and tool.labelled.reading.label == "as they stand"
    )


def test_a_workbook_gets_a_workbook_back(no_figure, tool):
    pd.DataFrame({"id": ["007", "003"], "score": [0.02, 0.95]}).to_excel("new.xlsx", index=False)
    tool.batch.path.value = "new.xlsx"
    tool.save.click()
    found = pd.read_excel("decisions.xlsx", dtype={"id": str}, engine="openpyxl")
    assert (found.id.tolist(), found.decision.tolist()) == (["007", "003"], [0, 1])


def test_more_decisions_than_a_sheet_shows_are_saved_with_a_note(no_figure, tool, monkeypatch):
    monkeypatch.setattr(_job.deciding, "SHEET_ROWS", 599)
    tool.rule.value = HALF
    tool.save.click()
    assert "Excel shows only the first 599" in said(tool.saved) and len(decisions()) == 600


def diary():
    days = pd.date_range("2024-01-01", periods=30).strftime("%d/%m/%Y")
    return history().assign(day=days.repeat(20))


def test_a_wrong_file_costs_no_choice(no_figure):
    tool = workbench(saved(diary()))
    tool.labelled.by.value = "day"
    tool.labelled.path.value = saved(history(), "wrong.csv")
    assert "batches by 'day', which this file lacks" in said(tool.labelled.status)
    tool.labelled.path.value = "absent.csv"
    tool.labelled.path.value = saved(diary().rename(columns={"day": "Day"}), "right.csv")
    assert tool.labelled.by.value == "Day" and "in 30 batches" in tool.result.method


def test_a_remembered_class_does_not_block_a_file_that_lacks_it(no_figure):
    tool = workbench(saved(history().assign(label=lambda d: np.where(d.label, "churn", "stay"))))
    tool.labelled.positive.value = "churn"
    tool.labelled.path.value = saved(history(), "next.csv")
    assert "where '1' is positive" in said(tool.labelled.status) and tool.result
    tool.labelled.path.value = "history.csv"
    assert "where 'churn' is positive" in said(tool.labelled.status)


def test_a_day_column_under_another_name_is_pointed_to_the_menu(no_figure):
    tool = workbench(saved(diary()))
    tool.labelled.by.value = "day"
    for rows in 30, 100:
        tool.batch.path.value = saved(diary()[:rows].rename(columns={"day": "d"}), f"{rows}.csv")
        assert "“Batch column”" in said(tool.saved)
    tool.batch.by.value = "d"
    assert "in 5 batches by 'd'" in said(tool.saved)


def test_another_scale_is_refused_before_anything_is_saved(no_figure, tool):
    tool.batch.path.value = saved("score\n30\n95\n2\n62\n", "today.csv")
    tool.target.value = "out"
    assert "on another scale" in said(tool.saved) and not list(Path().glob("out*"))


def test_compare_forward_save_the_rule_and_apply_it_tomorrow():
    known, tool = diary().assign(site=["a", "b"] * 300), workbench(saved(history()))
    one_row = tool._picture.height
    tool.labelled.path.value = saved(known, "known.csv")
    tool.labelled.by.value, tool.labelled.also.value, tool.forward.value = "day", "site", True
    pairs = list(zip(known.day, known.site, strict=True))
    report = rules.compare(known.label, known.score, F1, by=pairs, forward=True)
    assert tool.result.batches.equals(report.batches) and tool._picture.height > 1.5 * one_row
    tool.rule.value, tool.batch.path.value = "near the top", saved(known[:100], "week.csv")
    for button in tool.keep, tool.keep, tool.save:
        button.click()
    assert [path.name for path in Path().glob("rule*")] == ["rule.json"]
    assert tool.saved.value.count("Download it") == 2
    Path("known.csv").unlink()
    tomorrow = workbench("rule.json", "week.csv")
    assert "“near the top”" in said(tomorrow.labelled.status)
    assert "the decisions earned a mean f1" in said(tomorrow.saved)
    tomorrow.save.click()
    assert decisions("decisions-2.csv").equals(decisions())
    upload(tomorrow.labelled, "cut.json", Path("rule.json").read_bytes()[:200])
    assert "damaged" in said(tomorrow.labelled.status) and tomorrow.result is None


def test_times_and_the_order_of_dates_have_menus(no_figure):
    when = [f"{1 + i % 10:02}/{1 + i // 200:02}/2024 9:{i % 59:02}" for i in range(600)]
    tool = workbench(saved(history().assign(when=when)))
    panel = tool.labelled
    assert panel.times.layout.display == panel.dates.layout.display == "none"
    panel.by.value, tool.forward.value = "when", True
    assert "Each day is one batch" in said(panel.status) and not panel.times.layout.display
    assert "under “Order in dates”" in said(tool.verdict) and not panel.dates.layout.display
    panel.dates.label, panel.times.label = "day first", "each hour"
    assert tool.result.batches.index[-1] == "2024-03-10 09:00"


def test_a_file_with_no_header_keeps_its_choices_too(no_figure):
    tool = workbench(saved(diary().to_csv(index=False, header=False)))
    tool.labelled.score.value, tool.labelled.label.value = "column 1", "column 2"
    tool.labelled.by.value = "column 3"
    for tool.labelled.path.value in saved(history(), "wrong.csv"), "history.csv":
        assert tool.result
    assert "in 30 batches" in tool.result.method


def test_the_examples_rule_is_never_saved(no_figure):
    (tool := workbench()).keep.click()
    assert "a file of your own" in said(tool.saved) and not list(Path().iterdir())


def test_an_id_that_repeats_has_a_menu(no_figure):
    tool = workbench(saved(history().assign(id=np.arange(600) // 2)))
    assert tool.result is None and not tool.labelled.repeats.layout.display
    tool.labelled.repeats.label = "are different cases"
    assert tool.result
