"""What other libraries save reads rightly, or gets a question. A prediction is never the truth."""

import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import logit

from etu_lab import scores
from etu_lab._shared.questions import Question

rng = np.random.default_rng(0)
P = rng.uniform(0.02, 0.98, 60).round(3)
Y, H = (rng.random(60) < P).astype(int), (P >= 0.5).astype(int)
Q, CONFIDENCE, SEX = (1 - P).round(3), np.maximum(P, 1 - P).round(3), rng.integers(0, 2, 60)


def spelled(labels, no, yes):
    return np.where(labels, yes, no)


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        text = content if isinstance(content, str) else pd.DataFrame(content).to_csv(index=False)
        (tmp_path / "out.csv").write_text(text, encoding="utf-8")
        return scores.read(tmp_path / "out.csv", **options)

    return save_and_read


YES, SAID = spelled(Y, "No", "Yes"), spelled(H, "No", "Yes")
CHURN = {"label": "Churn"}
# Each layout, and the answers to the questions that it gets.
LAYOUTS = {
    "scikit-learn": ({"y_true": Y, "y_pred": H, "y_prob": P}, {}),
    "features": ({"age": 20 + SEX, "credit_score": 900 * Q, "score": P, "label_value": Y}, {}),
    "H2O": ({"predict": H, "p0": Q, "p1": P, "label": Y}, {}),
    "H2O, signs": ({"predict": 2 * H - 1, "p-1": Q, "p1": P, "y": 2 * Y - 1}, {}),
    "H2O, words": ({"predict": SAID, "No": Q, "Yes": P, "Churn": YES}, CHURN),
    "caret": ({"pred": SAID, "obs": YES, "No": Q, "Yes": P, "rowIndex": range(60), "mtry": 2}, {}),
    "tidymodels": (
        {".pred_class": SAID, ".pred_No": Q, ".pred_Yes": P, ".row": range(60), "Class": YES},
        {},
    ),
    "mlr3": ({"row_ids": range(60), "truth": Y, "response": H, "prob.0": Q, "prob.1": P}, {}),
    "AutoGluon": ({"0": Q, "1": P, "class": Y}, {}),
    "AutoGluon, booleans": ({"False": Q, "True": P, "class": Y == 1}, {}),
    "AutoGluon, classes": (
        {" <=50K": Q, " >50K": P, "class": spelled(Y, " <=50K", " >50K")},
        {"positive": ">50K"},
    ),
    "classes 1 and 2": ({"p1": Q, "p2": P, "y": Y + 1}, {"positive": "2"}),
    "ML.NET": ({"Label": Y, "PredictedLabel": H, "Score": logit(P), "Probability": P}, {}),
    "Azure": ({"Churn": Y, "Scored Labels": H, "Scored Probabilities": P}, CHURN),
    "KNIME": ({"Churn": Y, "P (Churn=0)": Q, "P (Churn=1)": P, "Prediction (Churn)": H}, CHURN),
    "PyCaret 1": ({"Churn": Y, "Label": H, "Score": P}, CHURN),
    "PyCaret 2": ({"Churn": Y, "Label": H, "Score": CONFIDENCE}, CHURN | {"predicted": "Label"}),
    "PyCaret 3": (
        {"Churn": YES, "prediction_label": SAID, "prediction_score": CONFIDENCE},
        CHURN | {"predicted": "prediction_label"},
    ),
    "PyCaret, raw": (
        {"Churn": Y, "prediction_label": H, "prediction_score_0": Q, "prediction_score_1": P},
        CHURN,
    ),
    "Weka": (
        {
            "inst#": range(1, 61),
            "actual": spelled(Y, "2:no", "1:yes"),
            "predicted": spelled(H, "2:no", "1:yes"),
            "error": spelled(Y != H, "", "+"),
            "prediction": CONFIDENCE,
        },
        {"score": "prediction", "predicted": "predicted"},
    ),
    "Hugging Face": (
        {"label": spelled(H, "LABEL_0", "LABEL_1"), "score": CONFIDENCE, "true_label": Y},
        {"label": "true_label", "predicted": "label"},
    ),
    "SageMaker": (
        {"y": Y, "predicted_label": H, "probability": CONFIDENCE},
        {"predicted": "predicted_label"},
    ),
    "BigQuery ML": (
        {"churned": Y, "predicted_churned": H, "label": H, "prob": CONFIDENCE},
        {"predicted": "predicted_churned", "label": "churned"},
    ),
    "SPSS Modeler": (
        {"churn": Y, "$R-churn": H, "$RC-churn": CONFIDENCE},
        {"score": "$RC-churn", "predicted": "$R-churn", "label": "churn"},
    ),
    "a threshold of 0.7": (
        {"target": Y, "prediction_label": P >= 0.7, "prediction_score": np.where(P >= 0.7, P, Q)},
        {"predicted": "prediction_label"},
    ),
    "a label that is the top few": ({"prob": P, "Churn": Y, "label": H * SEX}, CHURN),
    "a flag of one's own": ({"score": P, "flagged": H, "fraud": Y}, {"label": "fraud"}),
    "a feature first": ({"is_weekend": SEX, "score": P, "fraud": Y}, {"label": "fraud"}),
    "two models": ({"label": Y, "xgb": P, "lgbm": P[::-1]}, {"score": "xgb"}),
    "two folds": ({"label": Y, "prob_0": P, "prob_1": P[::-1]}, {"score": "prob_0"}),
    "a second model": ({"y": Y, "score": P[::-1], "churn_prob": P}, {"score": "churn_prob"}),
    "decisions": ({"y": Y, "prediction": H, "xgb": P}, {"score": "xgb"}),
}


def answering(read, content, answers):
    """Read a file, giving an answer only when a question offers it. Return what was asked too."""
    given = {}
    while True:
        try:
            return read(content, **given), given
        except Question as question:
            offered = {option[:2] for option in question.options}
            new = next(pair for pair in answers.items() if pair in offered and pair[0] not in given)
            assert "{}={!r}".format(*new) in str(question)
            given |= [new]


@pytest.mark.parametrize("tool", LAYOUTS)
@pytest.mark.parametrize("step", [1, -1], ids=["in order", "reversed"])
def test_a_layout_is_read_rightly_or_gets_questions_that_lead_there(read, tool, step):
    columns, answers = LAYOUTS[tool]
    found, asked = answering(read, dict(list(columns.items())[::step]), answers)
    assert (found.scores.tolist(), found.labels.tolist()) == (P.tolist(), Y.tolist())
    assert asked == answers


SCORE_NAMES = ["score", "prob", "Confidence", "prediction", "p_1", "xgb", "churn_score"]
CLASS_NAMES = ["label", "class", "target", "prediction_label", "pred", "churn", "flag"]


@given(
    st.sampled_from(SCORE_NAMES),
    st.sampled_from(CLASS_NAMES),
    st.sampled_from(["actual", "y_true", "churned", "fraud", "Y"]),
    st.booleans(),
    st.permutations(range(4)),
)
def test_no_naming_of_a_prediction_or_a_confidence_is_misread(score, said, truth, sure, order):
    assume(not (sure and score == "p_1"))  # a name that is false
    columns = [(score, CONFIDENCE if sure else P), (said, H), (truth, Y), ("member", SEX)]
    with suppress(Question):
        found = scores.read(pd.DataFrame(dict(columns[i] for i in order)))
        assert (found.scores.tolist(), found.labels.tolist()) == (P.tolist(), Y.tolist())


def test_four_rows_of_confidence(read):
    text = "churned,predicted_churned,label,prob\n1,1,1,.9\n1,0,0,.6\n0,0,0,.8\n0,1,1,.7\n"
    for column in "label", "predicted_churned":
        found, _ = answering(read, text, {"predicted": column, "label": "churned"})
        assert found.scores.tolist() == [0.9, 0.4, 0.2, 0.7]
        assert found.labels.tolist() == [1, 1, 0, 0] and "confidence in" in repr(found)


def test_predictions_alone_have_no_labels(read):
    for text in "labels 1 -1\n1 .8 .2\n-1 .3 .7\n", "labels 0 1\n1 .2 .8\n0 .7 .3\n":
        found, asked = answering(read, text, {"label": False})
        assert (found.scores.tolist(), found.labels, len(asked)) == ([0.8, 0.3], None, 1)
    sentiment = {"label": spelled(H, "NEGATIVE", "POSITIVE"), "score": CONFIDENCE}
    found, _ = answering(read, sentiment, {"predicted": "label"})
    assert (found.scores.tolist(), found.labels) == (P.tolist(), None)
    assert read({"y_pred": H, "y_prob": P}).labels is None


@pytest.mark.parametrize("name", ["label", "Class", "label_value", "y_true", "actual"])
def test_labels_that_a_threshold_gives_exactly_are_asked_about_unless_named_as_truth(read, name):
    found, asked = answering(read, {"id": range(60), name: H, "score": P}, {"label": name})
    assert found.labels.tolist() == H.tolist() and bool(asked) != (name in ("y_true", "actual"))


@pytest.mark.parametrize("rows", [3, 60])
@pytest.mark.parametrize("scale", [1, 100])
def test_a_queue_of_high_scores_is_read_as_it_stands_only_if_the_user_says_so(read, rows, scale):
    queue = {"score": scale * CONFIDENCE[:rows], "actual": Y[:rows]}
    found, asked = answering(read, queue, {"predicted": False})
    assert found.scores.tolist() == queue["score"].tolist() and asked
    assert not read({"prob_1": CONFIDENCE, "actual": Y}).notes  # its name says what it is


def test_confidence_in_one_class_or_in_three_is_not_taken_for_a_chance(read):
    quiet = {"prediction_label": ["stay"] * 3, "prediction_score": [0.9, 0.6, 0.7]}
    with pytest.raises(Question, match="predicted='prediction_label'"):
        read(quiet)
    assert read(quiet, predicted=0, positive="churn").scores.tolist() == [0.1, 0.4, 0.3]
    three = {"label": ["good", "bad", "neutral"] * 20, "score": CONFIDENCE - 0.1}
    with pytest.raises(Question, match="may be the confidence"):
        read(three, positive="good")
    with pytest.raises(ValueError, match="more than two classes"):
        read(three, positive="good", predicted="label")


def test_a_score_that_disagrees_with_the_predicted_class(read):
    margin = "prediction margin,predicted class,class\n.8,yes,yes\n.6,no,no\n-.4,yes,no\n-.2,no,yes"
    for content in margin, {"y_pred": H, "y_prob": Q, "y_true": Y}:
        with pytest.raises(Question, match="No threshold .* gives the predicted classes"):
            read(content)
    with pytest.raises(ValueError, match="line 4 has '-.4' for the confidence"):
        read(margin, predicted="predicted class")
    assert read(margin, predicted=False).scores[2] == -0.4


@pytest.mark.parametrize(
    ("name", "options"),
    [("prob_0", {}), (".pred_no", {}), ("p_stay", {"positive": "churn"}), ("p1", {"positive": 0})],
)
def test_a_name_that_points_to_the_other_class(read, name, options):
    labels = spelled(Y, "stay", "churn") if name == "p_stay" else Y
    with pytest.raises(Question, match="a class that is not the positive one"):
        read({name: Q, "label": labels}, **options)


def test_a_case_that_is_there_twice(read):
    twice = {
        ".pred_yes": P,
        ".row": np.arange(60) % 30,
        "class": YES,
        "day": 5 + np.arange(60) // 30,
    }
    with pytest.raises(
        Question, match="'.row' has .* on lines \\d+ and \\d+.*by='day'.*repeats=True"
    ):
        read(twice)
    assert len(read(twice, by="day").scores) == len(read(twice, repeats=True).scores) == 60
    copies = pd.concat([pd.DataFrame({"score": P, "label": Y})] * 2)
    for content in copies.to_csv(), copies.to_csv(index_label="customer_id"):
        with pytest.raises(Question, match="repeats=True"):
            read(content)
    assert len(read({"customer_id": 7 + SEX, "score": P, "label": Y}).scores) == 60


def test_two_columns_of_one_name(read):
    text = "score,label,score\n.1,0,.9\n.8,1,.2\n"
    for options in {}, {"score": "score"}:
        with pytest.raises(Question, match=r"'score \(column 1\)' \(.1 \| .8\).*column 3"):
            read(text, **options)
    assert read(text, score="score (column 3)").scores.tolist() == [0.9, 0.2]
    with pytest.raises(ValueError, match="Several columns are named 'score'"):
        read(text, reading=read("score,label\n.1,0\n.8,1\n").reading)


def test_text_with_gaps_is_told_to_become_a_csv_and_to_lose_no_row(read):
    text = "inst# actual predicted error prediction\n1 1:yes 1:yes 0.9\n2 1:yes 2:no + 0.6\n"
    with pytest.raises(ValueError, match="Line 2 has fewer cells.*Save the table as CSV"):
        read(text)


def test_spark_is_told_to_unpack_its_vectors(read):
    vectors = [f"[{q},{p}]" for q, p in zip(Q, P, strict=True)]
    with pytest.raises(ValueError, match=r"'probability'.*\[:, 1\]"):
        read({"label": Y, "rawPrediction": vectors, "probability": vectors, "prediction": H})
    structs = [{"type": 1, "values": [q, p]} for q, p in zip(Q, P, strict=True)]
    with pytest.raises(ValueError, match=r"'probability'.*\[:, 1\]"):
        scores.read(pd.DataFrame({"label": Y, "probability": structs, "prediction": H}))


@pytest.mark.parametrize("line", [2, 3, 5])
def test_a_row_of_na_is_named(read, line):
    rows = ["predict,p0,p1,label", "1,.2,.8,1", "0,.7,.3,0", "0,.6,.4,1"]
    rows.insert(line - 1, "NA,NA,NA,1")
    with pytest.raises(ValueError, match=f"line {line} has 'NA'"):
        read("\n".join(rows))


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("decimal", ".,")
def test_a_lone_column_never_loses_a_missing_score(read, at, decimal):
    frame = pd.DataFrame({"score": np.insert([0.2, 0.7, 0.4], at, np.nan)})
    frame.to_csv(file := io.StringIO(), index=False, sep=";", decimal=decimal)
    with pytest.raises(ValueError, match=f"line {at + 2} has ''"):
        read(file.getvalue())


def test_a_blank_line_in_a_lone_column_is_doubted_unless_all_are_spaced(read):
    for text in "score\n.2\n\n.7\n.4\n", "score\n.2\n\n.7\n":
        with pytest.raises(ValueError, match="line 3 has ''"):
            read(text)
    assert read("score\r\r\n.2\r\r\n.7\r\r\n.4\r\r\n\n").scores.tolist() == [0.2, 0.7, 0.4]
    assert read("score\r\r\n.2\r\r\n.7\r\r\n").scores.tolist() == [0.2, 0.7]
    with pytest.raises(ValueError, match="line 2 has ''"):
        read("score\n\n.2\n.7\n")
    assert "every cell empty: 1, from line 3" in repr(read("a,score\nx,.2\n,\ny,.7\n"))


@pytest.mark.parametrize("word", ["Average", "Total", "mean", "Sum"])
def test_an_ordinary_word_is_no_row_of_totals(read, word):
    assert len(read(f"score,label,rating\n.9,1,Good\n.1,0,Poor\n.5,0,{word}\n").scores) == 3
    with pytest.raises(ValueError, match="Line 5 .* row of totals"):
        read(f"id,score,label\na,.9,1\nb,.1,0\nc,.3,0\n{word},.433,\n")


@pytest.mark.parametrize("name", ["score (%)", "risk_pct", "Probability in percent"])
def test_a_unit_in_the_header_does_not_depend_on_the_other_rows(read, name):
    for middle in 0.5, 50:
        found = read({name: [0.9, middle, 0.2]})
        assert found.scores[0] == 0.009 and "per cent" in repr(found)


@pytest.mark.parametrize("stray", [1.2, -1, 99])
def test_a_stray_value_is_refused_unless_these_are_margins(read, stray):
    values = np.insert(np.resize(P, 999), 500, stray)
    with pytest.raises(ValueError, match="line 502 has .*margins=True"):
        read({"score": values})
    assert read({"score": values}, margins=True).scores[500] == stray
    assert read({"margin": values}).scores[500] == stray
    with pytest.raises(ValueError, match="margins=True"):
        read({"score": np.where(SEX * H, stray, P)})


@pytest.mark.parametrize("pair", [(0, -1), ("y", "yes")])
def test_a_feature_whose_two_values_mean_one_class_is_left_alone(read, pair):
    assert (
        read({"score": P, "actual": Y, "note": spelled(SEX, *pair)}).labels.tolist() == Y.tolist()
    )


@pytest.mark.parametrize("gap", ["1:?", "2:NA", "__label__null", "−nan"])
def test_a_missing_label_in_a_librarys_own_spelling_is_not_a_negative(read, gap):
    labels = [gap, *spelled(Y, "1:no", "2:yes")[1:]]
    with pytest.raises(ValueError, match="line 2 has .* for a label"):
        read({"score": P, "actual": labels}, positive="yes")
