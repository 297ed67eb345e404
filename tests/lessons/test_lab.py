"""The lab, done well in several ways and with each usual mistake, and the numbers that it states."""

# ruff: noqa: E501 (a student's answer stays on one line, beside its verdict)

import contextlib
import copy
import functools
import io
import re

import nbformat
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import TunedThresholdClassifierCV, train_test_split
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from etu_lab._cli import main
from etu_lab.teaching.lab import Lab, OutOfOrder
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("lab"), pytest.mark.slow]
TEXT = prose.of("lab")
CELLS = lessons.cells_of("lab")
# Each step's last line, and its solution from the fold below.
CHECKS, SOLUTIONS = {}, {}
for cell, after in zip(CELLS, CELLS[1:], strict=False):
    if found := re.search(r"(?m)^.* = lab\.check\((\d+), .*", cell.source):
        CHECKS[int(found[1])] = found[0]
        SOLUTIONS[int(found[1])] = re.search(r"(?s)```python\n(.*?)```", after.source)[1]

# What students import or write for themselves.
IMPORTS = {
    "Boosting": HistGradientBoostingClassifier,
    "Forest": RandomForestClassifier,
    "Tree": DecisionTreeClassifier,
    "Tuned": TunedThresholdClassifierCV,
    "train_test_split": train_test_split,
    "compute_sample_weight": compute_sample_weight,
}
HELPERS = """
from sklearn.base import clone
few = ["hour", "morning", "humidity"]

def fitted(rows, columns=few, **settings):
    settings = {"class_weight": "balanced"} | settings
    model = make_pipeline(StandardScaler(), LogisticRegression(**settings))
    return model.fit(rows[columns], rows.disrupted)

def calibrated_on(rows, method="sigmoid"):
    calibration = CalibratedClassifierCV(FrozenEstimator(model), method=method)
    return calibration.fit(rows[model.feature_names_in_], rows.disrupted)

def best_on(rows, model):
    p, r, t = precision_recall_curve(rows.disrupted, lab.probabilities(model, rows))
    return t[(2 * p * r / (p + r + 1e-12))[:-1].argmax()]

def looped_on(rows, step):
    p, grid = lab.probabilities(calibrated, rows), np.arange(step, 0.4, step)
    return max(grid, key=lambda t: f1_score(rows.disrupted, p >= t))

def cheapest_on(rows, review=20, scramble=80):
    p, y = lab.probabilities(calibrated, rows), rows.disrupted.to_numpy()
    order = np.argsort(-p)
    return p[order][np.cumsum(review - scramble * y[order]).argmin()]
"""


def run(code, names):
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        lessons.run_cell(code, names)
    return shown.getvalue()


def do_the_lab(**own):
    """Run the lab but for its figures, with these steps, such as `step_2`, and else the solutions."""
    names = dict(IMPORTS)
    run(HELPERS, names)
    for cell in CELLS:
        if found := re.search(r"lab\.check\((\d+)", cell.source):
            step = int(found[1])
            run(f"{own.get(f'step_{step}', SOLUTIONS[step])}\n{CHECKS[step]}", names)
        elif cell.cell_type == "code" and "panels(" not in cell.source:
            run(cell.source, names)
    return names


solved = functools.cache(do_the_lab)


def redo(step, code):
    """Change one step of the solved lab. Return the verdict, and the notebook's names."""
    names = dict(solved())
    names["lab"] = lab = copy.copy(names["lab"])
    lab._work = copy.copy(lab._work)
    lab._work.answers = dict(lab._work.answers)
    lab.verdicts = dict(lab.verdicts)
    run(f"{HELPERS}\n{code}\n{CHECKS[step]}", names)
    return lab.verdicts[step], names


def test_the_solutions_are_correct_beyond_doubt():
    lab = solved()["lab"]
    assert list(lab.verdicts) == list(range(1, 11)) and all(lab.verdicts.values())
    assert not re.search("could not|confirm|If you|stand-in", str(lab.verdicts))
    assert "every result above is your own" in repr(lab)
    assert solved()["model"] is solved()["my_model"]


def test_the_untouched_lab_says_that_it_uses_stand_ins_and_they_agree_with_the_solutions():
    blank = lessons.run("lab")
    for verdict in blank["lab"].verdicts.values():
        assert verdict.status == "not attempted" and "stand-in" in verdict.message
    assert all(value is ... for name, value in blank.names.items() if name.startswith("my_"))
    for name in "scores observed valid_chances f1_threshold by_cost by_etu lead error".split():  # noqa: SIM905
        assert np.allclose(blank[name], solved()[name]), name
    assert "No step is done" in repr(blank["lab"])


def test_what_a_student_changes_in_place_does_not_disturb_the_later_checks():
    lab = Lab(solved()["flights"])
    with contextlib.redirect_stdout(io.StringIO()):
        train, _, _ = lab.check(1, ..., ..., ...)
        train.pop("disrupted")
        lab.check(2, solved()["model"])
        lab.check(3, ...).sort()
        lab.check(4, solved()["observed"], solved()["predicted"])
        lab.check(5, solved()["calibrated"])
    assert all(lab.verdicts[step] for step in (2, 4, 5))


PARTS = "my_train, my_valid, my_test"
SHUFFLED_DAYS = "day = np.random.default_rng(0).permutation(366)[flights.date.dt.day_of_year]"
FLAGS = "my_test_chances, my_by_f1, my_by_cost"
MISTAKES = [
    (1, f"a, c = train_test_split(flights, random_state=0)\n{PARTS} = a[::2], a[1::2], c", "flights are shuffled"),
    (1, f"{SHUFFLED_DAYS}\n{PARTS} = (flights[day % 3 == i] for i in range(3))", "days are shuffled"),
    (1, "my_test = my_test[my_test.disrupted == 0]", "have one label"),
    (1, "my_valid = flights[month <= 9]", "in both `my_train` and `my_valid`"),
    (1, "my_train = flights[flights.date <= '2013-07-01']", "first of them on 1 July"),
    (1, "my_valid, my_test = test, valid", "`my_test` comes before `my_valid`"),
    (1, "my_valid = flights[month == 13]", "`my_valid` has 0"),
    (1, "my_train = month <= 6", "some rows of `flights`"),
    (1, "my_train = train.drop(columns='date')", "lacks the column `date`"),
    (1, "my_test = ...", "`my_test` is still `...`"),
    (2, "my_model = fitted(train, [*few, 'disrupted'])", "label is among the features"),
    (2, "my_model = fitted(flights)", "fitted to the flights in `train` and `valid` and `test`"),
    (2, "my_model = fitted(valid)", "fitted to the flights in `valid`."),
    (2, "my_model = Forest(3, class_weight='balanced').fit(flights[few], flights.disrupted)", "seen the validation days"),
    (2, "my_model = fitted(train, class_weight=None)", "no class weights"),
    (2, "my_model = LogisticRegression()", "not been fitted"),
    (2, "my_model = Tree(max_depth=1).fit(pd.get_dummies(train[features]), train.disrupted)", "in a pipeline"),
    (3, "my_scores = model.predict(valid[features])", "as `predict` gives"),
    (3, "my_scores = model.predict_proba(valid[features])[:, 0]", "wrong column"),
    (3, "my_scores = model.predict_proba(valid[features])", "two columns"),
    (3, "my_scores = model.decision_function(valid[features])", "outside 0 to 1"),
    (3, "my_scores = model.predict_proba(test[features])[:, 1]", "is for `test`"),
    (3, "my_scores = scores[:100]", "flights in `valid`, but has 100"),
    (3, "my_scores = scores.round(2)", "If you rounded"),
    (4, "my_observed, my_predicted = calibration_curve(train.disrupted, lab.probabilities(model, train), n_bins=10)", "graph of `train`"),
    (4, "my_observed, my_predicted = calibration_curve(test.disrupted, lab.probabilities(model, test))", "graph of `test`"),
    (4, "my_predicted, my_observed = calibration_curve(valid.disrupted, scores)", "swapped"),
    (4, "my_observed, my_predicted = calibration_curve(valid.disrupted, valid_chances)", "do not fit"),
    (5, "my_calibrated = calibrated_on(train)", "on training rows"),
    (5, "my_calibrated = calibrated_on(train, 'isotonic')", "on training rows"),
    (5, "my_calibrated = calibrated_on(test)", "on test rows"),
    (5, "my_calibrated = calibrated_on(flights, 'isotonic')", "on test rows"),
    (5, "my_calibrated = CalibratedClassifierCV(model, cv=2).fit(valid[features], valid.disrupted)", "FrozenEstimator"),
    (5, "my_calibrated = model", "nothing has been calibrated"),
    (6, "my_f1_threshold = best_on(test, calibrated)", "was tuned on the test set"),
    (6, "my_f1_threshold = best_on(train, calibrated)", "tuned on the training rows"),
    (6, "my_f1_threshold = best_on(valid, model)", "uncalibrated"),
    (6, "my_f1_threshold = f1s.max()", "the best F1 itself"),
    (6, "my_f1_threshold = f1s.argmax()", "from 0 to 1"),
    (6, "my_f1_threshold = looped_on(test, 0.01)", "search on the test set"),
    (6, "my_f1_threshold = looped_on(test, 0.05)", "search on the test set"),
    (6, "my_f1_threshold = 0.5", "Another threshold reaches"),
    (6, "my_f1_threshold = 0.05", "Another threshold reaches"),
    (7, "my_cost_threshold = 80 / 20", "costs are swapped"),
    (7, "my_cost_threshold = 60 / 80", "costs are swapped"),
    (7, "my_cost_threshold = cheapest_on(valid, 80, 20)", "costs swapped"),
    (7, "my_cost_threshold = 20 / (20 + 80)", "every review takes 20"),
    (7, "my_cost_threshold = cheapest_on(test)", "was tuned on the test set"),
    (7, "my_cost_threshold = 0.5", "passing costs 40.0"),
    (8, "my_test_chances = model.predict_proba(test[features])[:, 1]", "not calibrated"),
    (8, "my_by_f1 = calibrated.predict(test[features])", "as `predict` does"),
    (8, "my_by_f1 = test_chances >= best_on(test, calibrated)", "best on the test set"),
    (8, "my_by_f1, my_by_cost = by_cost, by_f1", "uses `cost_threshold`"),
    (9, "my_by_etu = etu.decide(test_chances).labels", "as one batch"),
    (9, "my_by_etu = etu.decide(lab.probabilities(model, test), by=test.date).labels", "uncalibrated"),
    (9, "my_by_etu = etu.decide(test.disrupted, by=test.date).labels", "true labels"),
    (9, "my_by_etu = by_f1", "not ETU's flags"),
    (10, "my_lead = -lead", "wrong sign"),
    (10, "my_error = gaps.std()", "standard deviation of the days"),
    (10, "my_error = np.sqrt((etu_f1.var() + threshold_f1.var()) / len(gaps))", "not paired"),
]  # fmt: skip


@pytest.mark.parametrize(("step", "code", "words"), MISTAKES)
def test_each_usual_mistake_is_named(step, code, words):
    verdict, _ = redo(step, code)
    assert verdict.status == "not yet" and words in verdict.message, verdict
    assert "stand-in" in verdict.message


GRID = "grid = np.arange(0.05, 1, 0.05)"
OTHER_WAYS = [
    (1, f"{PARTS} = (rows.sample(frac=1).reset_index() for rows in (train, valid, test))"),
    (1, f"{PARTS} = flights[:30_001], flights[30_001:42_001], flights[42_001:]"),
    (1, f"{PARTS} = flights[month < 4], flights[month == 5], flights[month > 8]"),
    (2, "my_model = fitted(train, class_weight={0: 1, 1: 4})"),
    (2, "my_model = Boosting(max_iter=3, class_weight='balanced').fit(train[features], train.disrupted)"),
    (2, "w = compute_sample_weight('balanced', train.disrupted)\nmy_model = Tree(max_depth=2, random_state=0).fit(train[few], train.disrupted, sample_weight=w)"),
    (3, "my_scores = pd.Series(scores, index=valid.index)"),
    (4, "my_observed, my_predicted = calibration_curve(valid.disrupted, scores)"),
    (4, "bins = valid.assign(s=scores).groupby(pd.cut(scores, np.linspace(0, 1, 14)), observed=False)\nmy_observed, my_predicted = bins.disrupted.mean(), bins.s.mean()"),
    (5, "my_calibrated = calibrated_on(valid, 'isotonic')"),
    (5, "my_calibrated = calibrated_on(valid[:7000])"),
    (6, f"{GRID}\nmy_f1_threshold = max(grid, key=lambda t: f1_score(valid.disrupted, valid_chances > t))"),
    (6, "my_f1_threshold = Tuned(calibrated, scoring='f1', cv='prefit', refit=False).fit(valid[features], valid.disrupted)"),
    (6, "my_f1_threshold = round(f1_threshold, 3)"),
    (6, "my_f1_threshold = looped_on(valid, 0.01)"),
    (6, "my_f1_threshold = looped_on(valid, 0.02)"),
    (7, "my_cost_threshold = cheapest_on(valid)"),
    (8, f"p = pd.Series(test_chances)\n{FLAGS} = p, (p > f1_threshold).astype(int), list(by_cost)"),
    (9, "my_by_etu = test.assign(p=test_chances).groupby('date').p.transform(lambda p: etu.optimum(p).labels)"),
    (10, "my_lead, my_error = round(lead, 3), gaps.std() / len(gaps) ** 0.5"),
]  # fmt: skip


@pytest.mark.parametrize(("step", "code"), OTHER_WAYS)
def test_other_right_answers_pass_unaccused(step, code):
    verdict, _ = redo(step, code)
    assert verdict and "test set" not in verdict.message, verdict


def then(names, step, code):
    run(f"{code}\n{CHECKS[step]}", names)
    return names["lab"].verdicts[step]


def test_a_model_of_the_refused_shuffled_rows_is_not_handed_on():
    _, names = redo(1, f"rows = flights.sample(frac=1, random_state=0)\n{PARTS} = rows[::3], rows[1::3], rows[2::3]")  # fmt: skip
    verdict = then(names, 2, "my_model = fitted(my_train)")
    assert not verdict and "fitted to `my_train`" in verdict.message
    assert then(names, 2, "my_model = fitted(train)")


def test_building_on_a_refused_model_is_named_as_the_cause():
    _, names = redo(2, "my_model = fitted(train, class_weight=None)")
    verdict = then(names, 3, "my_scores = lab.probabilities(my_model, valid)")
    assert "Step 2 is not right yet, so use `model`" in verdict.message
    then(names, 4, SOLUTIONS[4])
    frozen = "my_calibrated = CalibratedClassifierCV(FrozenEstimator(my_model)).fit(valid[few], valid.disrupted)"
    message = then(names, 5, frozen).message
    assert "Step 2 is not right yet" in message and "Without `FrozenEstimator`" not in message


@pytest.mark.parametrize("step", [1, 3, 4, 6, 7, 8, 9])
def test_running_a_step_again_with_the_same_result_keeps_the_later_steps(step):
    _, names = redo(step, SOLUTIONS[step])
    assert "All 10 steps" in repr(names["lab"])


def test_a_new_result_makes_the_later_steps_run_again():
    _, names = redo(6, "my_f1_threshold = 0.2")
    with pytest.raises(OutOfOrder, match="step 7 has to run again"):
        run(CHECKS[8], names)
    with pytest.raises(OutOfOrder, match="Step 1 has to run first"):
        Lab(names["flights"]).check(2, ...)


def test_days_left_out_and_thin_bins_pass_with_a_remark():
    verdict, _ = redo(1, "my_train = flights[month < 6]")
    assert verdict and "No part has 1 June: you use 334 of the 364 days" in verdict.message
    uniform = "my_observed, my_predicted = calibration_curve(valid.disrupted, scores, n_bins=10)"
    verdict, names = redo(4, uniform)
    assert (names["scores"] <= 0.1).sum() < 10
    assert verdict and "very few flights" in verdict.message
    assert not re.search("No part|very few", str(solved()["lab"].verdicts))


def test_a_students_everyday_names_break_no_later_cell():
    names = dict(lessons.run("lab").names)
    names |= dict.fromkeys(["minutes", "outcome", "look", "days"], 20)
    start = next(i for i, cell in enumerate(CELLS) if "lab.check(5" in cell.source)
    for cell in CELLS[start:]:
        is_given = cell.cell_type == "code" and "lab.check(" not in cell.source
        if is_given:
            run(cell.source, names)
        assert names["minutes"] == names["days"] == 20


def test_a_wrong_answer_is_kept_and_the_next_step_builds_on_the_stand_in():
    verdict, names = redo(2, "my_model = mine = fitted(valid)")
    assert not verdict and names["my_model"] is names["mine"] is not names["model"]
    run(f"{SOLUTIONS[3]}\n{CHECKS[3]}", names)
    assert names["lab"].verdicts[3] and "Still to do: 2, 4," in repr(names["lab"])
    with pytest.raises(OutOfOrder, match="step 4 has to run again"):
        run(CHECKS[6], names)


@pytest.mark.parametrize("step", CHECKS)
def test_an_answer_of_the_wrong_kind_gets_a_verdict(step):
    mine = re.findall(r"my_\w+", CHECKS[step])
    for odd in "'what'", "None":
        assert redo(step, " = ".join([*mine, odd]))[0].status == "not yet"


def test_a_copy_without_solutions_keeps_the_hints_and_none_of_the_code(tmp_path):
    main(["copy", str(tmp_path), "--no-solutions"])
    text = "\n".join(cell.source for cell in nbformat.read(tmp_path / "lab.ipynb", 4).cells)
    assert text.count("<summary>Hint") == len(SOLUTIONS) + 1 and "Solution" not in text
    assert not [
        line
        for code in SOLUTIONS.values()
        for line in code.split("\n")
        if "my_" in line and line in text
    ]
    assert "Promise the manager" not in text


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
def test_a_students_copy_has_no_outputs_to_give_the_answers_away(tmp_path, flags):
    main(["copy", str(tmp_path), *flags])
    built, copy = (nbformat.read(at / "lab.ipynb", 4) for at in (lessons.NOTEBOOKS, tmp_path))
    nbformat.validate(copy)
    assert any(cell.get("outputs") for cell in built.cells)
    assert not any(cell.get("outputs") for cell in copy.cells)


def by_day(names, flags):
    """Each test day's F1, reviews and minutes, from the definitions."""
    days = names["test"].assign(flag=flags, hit=lambda rows: rows.flag * rows.disrupted)
    days = days.groupby("date")[["flag", "hit", "disrupted"]].sum()
    f1 = (2 * days.hit / (days.flag + days.disrupted)).fillna(0)
    return days.assign(f1=f1, minutes=20 * days.flag + 80 * (days.disrupted - days.hit))


def etu_minus(names, rival, column):
    gaps = by_day(names, names["by_etu"]) - by_day(names, names["rivals"][rival])
    return gaps[column].mean(), stats.sem(gaps[column])


def saving(names):
    return by_day(names, False).minutes - by_day(names, names["by_cost"]).minutes


def test_the_data_is_as_described():
    flights = solved()["flights"]
    assert set(flights.groupby("date").size()) == {TEXT.read("looks after {} of them a day")}
    rate = flights.disrupted.mean()
    TEXT.says(
        "Only {} of the flights were disrupted, so an empty list is {} accurate", rate, 1 - rate
    )
    assert str(flights.groupby("date").disrupted.mean().idxmax().date()) == "2013-02-08"


def test_the_steps_times_leave_five_minutes_to_begin():
    times = re.findall(r"## Step \d+ .*? \*(\d+) minutes", TEXT.text)
    assert len(times) == 10 and sum(map(int, times)) + 5 == TEXT.read("About {} minutes")


def test_class_weights_inflate_the_scores():
    scores, y = solved()["scores"], solved()["valid"].disrupted
    TEXT.says("scores near 0.5, only {} were disrupted", y[abs(scores - 0.5) < 0.05].mean())
    TEXT.says("plan for {} times as many", scores.sum() / y.sum())
    assert (solved()["valid_chances"] >= 0.5).mean() < 0.02


def test_the_pencil_lands_near_the_bottom_of_the_cost_curve():
    blank = lessons.run("lab")
    lowest = blank["grid"][np.argmin(blank["cost_curve"])]
    assert lowest == approx(blank["cost_threshold"], abs=0.02)
    y, chances = blank["valid"].disrupted, blank["valid_chances"]
    assert blank["f1_curve"][20] == approx(f1_score(y, chances >= blank["grid"][20]))


def test_the_table_of_the_test_days():
    names = solved()
    table, days = names["table"], {rule: by_day(names, f) for rule, f in names["rules"].items()}
    work = {rule: each.minutes.mean() for rule, each in days.items()}
    assert table["minutes a day"].to_dict() == approx(work)
    assert set(table.accuracy.nlargest(2).index) == {"flag nothing", "calibrated, at 0.5"}
    assert table.F1.idxmax() == "threshold by F1" and min(work, key=work.get) == "threshold by cost"
    assert work["threshold by F1"] == approx(work["flag nothing"], rel=0.01)
    assert work["weighted model at 0.5"] > work["flag nothing"]
    assert table.F1["weighted model at 0.5"] == approx(table.F1.max(), abs=0.02)
    TEXT.says("threshold by F1 flags {} flights a day", days["threshold by F1"].flag.mean())
    TEXT.says("The threshold by cost flags {},", days["threshold by cost"].flag.mean())
    assert names["threshold_f1"].mean() < f1_score(names["test"].disrupted, names["by_f1"])


def test_what_we_found():
    names, cost, daily = solved(), "threshold by cost", "threshold by daily F1"
    TEXT.says("in daily F1, by {} ± {}", *etu_minus(names, cost, "f1"))
    TEXT.says("needs {} more reviews a day", etu_minus(names, cost, "flag")[0])
    TEXT.says("and {} ± {} more minutes", *etu_minus(names, cost, "minutes"))
    TEXT.says("needs {} fewer reviews", -etu_minus(names, daily, "flag")[0])
    TEXT.says("by only {} ± {}", *etu_minus(names, "each day's top flights", "f1"))
    verdicts = [prose.verdict(*etu_minus(names, rival, "f1")) for rival in names["rivals"]]
    assert verdicts == ["ties", "ties", "wins", "wins"]
    assert (names["lead"], names["error"]) == approx(etu_minus(names, "threshold by F1", "f1"))
    saved = saving(names)
    TEXT.says("saves {} ± {} minutes a day", saved.mean(), saved.sem())
    assert prose.verdict(saved.mean(), saved.sem()) == "ties"
    assert (saved < 0).mean() > 0.5 and saved.nlargest(5).sum() > saved.sum()


EARLY_SPLIT = f"month = flights.date.dt.month\n{PARTS} = flights[month < 5], flights[month.between(5, 8)], flights[month > 8]"
FIT = "my_model = {}.fit(train[features], train.disrupted)"
BOOSTING = FIT.format("Boosting(class_weight='balanced', random_state=0)")
FOREST = FIT.format(
    "make_pipeline(prepare, Forest(20, min_samples_leaf=20, class_weight='balanced'))"
)
ISOTONIC = "my_calibrated = calibrated_on(valid, 'isotonic')"


@pytest.mark.sweep
@pytest.mark.parametrize("step_1", [SOLUTIONS[1], EARLY_SPLIT], ids=["July", "May"])
@pytest.mark.parametrize(
    "step_2", [SOLUTIONS[2], BOOSTING, FOREST], ids=["line", "boost", "forest"]
)
@pytest.mark.parametrize("step_5", [SOLUTIONS[5], ISOTONIC], ids=["sigmoid", "isotonic"])
def test_the_conclusions_survive_other_choices(step_1, step_2, step_5):
    names = do_the_lab(step_1=step_1, step_2=step_2, step_5=step_5)
    assert all(names["lab"].verdicts.values()), names["lab"].verdicts
    assert names["scores"].mean() > 1.5 * names["valid"].disrupted.mean()
    assert prose.verdict(*etu_minus(names, "threshold by cost", "minutes")) == "wins"  # more
    lead, error = etu_minus(names, "threshold by daily F1", "f1")
    assert -2 * error < lead < 0.03
    assert saving(names).mean() < 0.1 * by_day(names, False).minutes.mean()
    for step in 0.01, 0.025, 0.05:
        assert then(names, 6, f"my_f1_threshold = looped_on(valid, {step})")


@pytest.mark.sweep
def test_with_an_earlier_split_the_list_saves_nothing():
    assert saving(do_the_lab(step_1=EARLY_SPLIT)).mean() < 0


@pytest.mark.sweep
def test_shuffling_flatters_a_flexible_model():
    flights, train, valid, features = map(solved().get, ["flights", "train", "valid", "features"])
    seen, unseen = train_test_split(flights, train_size=len(train), random_state=0)

    def auc(past, rows):
        model = HistGradientBoostingClassifier(random_state=0).fit(past[features], past.disrupted)
        return roc_auc_score(rows.disrupted, model.predict_proba(rows[features])[:, 1])

    assert auc(seen, unseen[unseen.date.isin(valid.date)]) > auc(train, valid) + 0.05


@pytest.mark.sweep
def test_with_boosted_trees_etu_beats_the_fixed_thresholds_by_a_little():
    names = do_the_lab(step_2=BOOSTING)
    for rival in "threshold by F1", "threshold by daily F1":
        lead, error = etu_minus(names, rival, "f1")
        assert 2 * error < lead < 0.03


@pytest.mark.sweep
def test_a_forest_of_deep_trees_is_moved_less_and_its_calibration_on_training_rows_is_named():
    forest = FIT.format("make_pipeline(prepare, Forest(20, class_weight='balanced'))")
    names = do_the_lab(step_2=forest, step_5="my_calibrated = calibrated_on(train)")
    assert names["scores"].mean() < 0.6 * solved()["scores"].mean()
    assert "on training rows" in names["lab"].verdicts[5].message
