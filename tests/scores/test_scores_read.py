"""A file gives the same result however it was saved, or a message that names the cause."""

import bz2
import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etu_lab import scores
from etu_lab._tables import source as _source
from etu_lab.scores import Choices, interpret, load, parse

SCORES, LABELS = [0.91, 0.125, 0.5, 0.03], [1, 0, 1, 0]
OTHER = [0.09, 0.875, 0.5, 0.97]
BODY = "0.91,1\n0.125,0\n0.5,1\n0.03,0\n"
CLEAN = "score,label\n" + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ACCENTED = "Zoë’s name,score,label\n" + "".join(f"é€,{row}\n" for row in BODY.split())


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        path = tmp_path / "scores.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return scores.read(path, **options)

    return save_and_read


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def repacked(data, change):
    source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, (change if "sheet1" in name else bytes)(source.read(name)))
    return buffer.getvalue()


SHEET = [["score", "label"], *zip(SCORES, LABELS, strict=True)]
SAME = {
    "clean": CLEAN,
    **{f"separator {s!r}": CLEAN.replace(",", s) for s in [";", "\t", "|", " ", "   ", ", "]},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\r\r\n"]},
    **{
        name: ACCENTED.encode(name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
    },
    "decimal commas": EUROPEAN,
    "decimal commas, commas in the title": "Scores, March\nTeam A, B\n" + EUROPEAN,
    "quoted decimal commas": table(score=["0,91", "0,125", "0,5", "0,03"], label=LABELS),
    "percentages": table(score=["91%", "12.5 %", "50%", "3%"], label=LABELS),
    "percent in the header": table(**{"Score (%)": [91, 12.5, 50, 3], "label": LABELS}),
    "exponents": table(score=[f"{s:E}" for s in SCORES], label=LABELS),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n , \n"),
    "title": "Model 7\n\n" + CLEAN,
    "padded title": "Model 7,\n,\n" + CLEAN,
    "export details": "Exported by,Ann\nRows,4\n\n" + CLEAN,
    "more title than data": "a\nb\nc\nd\ne\nf\ng\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "index": pd.DataFrame({"score": SCORES, "label": LABELS}, index=[9, 2, 9, 7]).to_csv(),
    "hard predictions": table(prediction=[1, 0, 0, 0], probability=SCORES, target=LABELS),
    "R": '"p" "y"\n"1" 0.91 TRUE\n"2" 0.125 FALSE\n"3" 0.5 TRUE\n"4" 0.03 FALSE\n',
    "savetxt": "# " + CLEAN.replace(",", " "),
    "order and case": table(Y_TRUE=LABELS, yPred=SCORES),
    "features": table(age=[30, 41, 28, 65], member=[0, 0, 1, 1], score=SCORES, target=LABELS),
    "predict_proba": table(id=[4, 2, 9, 7], label=LABELS, prob_0=OTHER, prob_1=SCORES),
    "predict_proba, in words": table(pred_yes=SCORES, pred_no=OTHER, truth=LABELS),
    "predict_proba, numbered": table(**{"0": OTHER, "1": SCORES, "y": LABELS}),
    "y_test": table(y_test=LABELS, y_pred=SCORES, member=[0, 0, 1, 1]),
    "credit score": table(credit_score=[700, 640, 500, 810], score=SCORES, label=LABELS),
    "class names": table(score=SCORES, label=LABELS, label_name=["cat", "dog"] * 2),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in data": "score,label\n" + BODY.replace("\n", ",\n"),
    **{
        f"labels {yes}/{no}": table(score=SCORES, label=[yes, no, yes, no])
        for yes, no in [("+1", "-1"), ("True", "FALSE"), (" yes", "No "), ("1.0", "0.0"), "YN"]
    },
    "a NUL in a name": ACCENTED.replace("é", "\0", 1),
    "gzip": gzip.compress(EUROPEAN.encode("utf-16"), mtime=0),
    "spaces before quotes": "score, note, label\n" + BODY.replace(",", ', "a, b", '),
    "xlsx": workbook(SHEET),
    "xlsx with a title": workbook([["Model 7"], [], *([None, *row] for row in SHEET)]),
    "xlsx on a second sheet": workbook([["Read me"]], SHEET),
    "xlsx that declares too few rows": repacked(
        workbook(SHEET), lambda xml: xml.replace(b'ref="A1:B5"', b'ref="A1:B3"')
    ),
}


@pytest.mark.parametrize("variant", SAME)
def test_every_variant_reads_as_the_clean_file(read, variant):
    found = read(SAME[variant])
    assert (found.scores.tolist(), found.labels.tolist()) == (SCORES, LABELS)


UNNAMED = {  # each with the positions of its scores and labels
    "no header": (BODY, 0, 1),
    "decimal commas": (EUROPEAN.split("\n", 1)[1], 0, 1),
    "a title": ("Model 7\n" + BODY, 0, 1),
    "label first": ("1,0.91\n0,0.125\n1,0.5\n0,0.03", 1, 0),
    "ids": ("007,0.91,yes\n003,0.125,no\n019,0.5,yes\n004,0.03,no", 1, 2),
    "index": (pd.DataFrame({"s": SCORES, "y": LABELS}).to_csv(header=False), 1, 2),
    "numbers as names": (pd.DataFrame(zip(SCORES, LABELS, strict=True)).to_csv(), 1, 2),
    "other names": (table(ratio=OTHER, fraud_probability=SCORES, fraud=LABELS), 1, 2),
}


@pytest.mark.parametrize("variant", UNNAMED)
def test_columns_with_no_usual_name_are_asked_for_with_their_values(read, variant):
    content, score, label = UNNAMED[variant]
    with pytest.raises(ValueError, match=r"Say which holds the scores.*\(0[.,]91 \| 0[.,]125"):
        read(content)
    with pytest.raises(ValueError, match="Say which holds the true labels"):
        read(content, score=score)
    found = read(content, score=score, label=label)
    assert (found.scores.tolist(), found.labels.tolist()) == (SCORES, LABELS)


REFUSED = {
    "score='credit_score'.*score='xgb'": table(credit_score=[700, 640], xgb=[0.1, 0.7], y=[0, 1]),
    "score='profit_margin'": table(profit_margin=[-3, 2.5], svm=[-1.5, 2.2], label=[0, 1]),
    "score='p_stay'.*score='p_churn'": table(p_stay=OTHER, p_churn=SCORES, label=LABELS),
    "Column 'target' does not say": "id,target\n17,0.91\n12,0.125\n",
    "predict_proba, that is `\\[:, 1]`": table(score=["[0.1 0.9]", "[0.8 0.2]"], label=[1, 0]),
    "label='fraud'.*label='member'": table(score=SCORES, fraud=LABELS, member=[0, 0, 1, 1]),
    "label='class'.*label='target'": table(score=SCORES, **{"class": LABELS, "target": LABELS}),
    "positive='churn'.*positive='stay'": table(score=SCORES, label=["churn", "stay"] * 2),
    "positive='1'.*positive='2'": table(score=SCORES, label=[1, 2] * 2),
    "positive='-1'.*positive='0'.*positive='1'": table(score=SCORES, label=[-1, 0, 1, 1]),
    "'yse' .1 of the rows, from line 4": table(score=SCORES, label=["yes", "no", "yse", "no"]),
    "line 3 has '' for a label": table(score=SCORES, label=["1", "", "1", "0"]),
    "like decisions": table(prediction=LABELS * 5, label=LABELS * 5),
    "1.066 or 1066": "id;score\na;850\nb;1.066\n",
    "1.200 or 1200": "id\tscore\na\t1.200\nb\t310\n",
    "lines 2 to 4 .* stray quote": 'name,score\n"A,0.2\nB,0.3\nC",0.4\nD,0.5\n',
    "lines 3 to 4 .* stray quote": 'score,note\n0.1,\n0.2,"\n0.3,"\n0.4,\n',
    "over 1 MB long": "0.5," * 600_000,
    "Save the table as CSV .UTF-8": CLEAN.encode("utf-16-le"),
    "1.234 or 1234": table(score=["1,234", "-2,500", "17"]),
    "mixes decimal commas and points": table(score=["0,5", "0.25"]),
    "mixes percentages": table(score=["50%", "0.25"]),
    "one number with a decimal comma, or two columns": "0,91\n0,125\n",
    "column numbers or a case": "0,1\n" + BODY,
    "Line 2 has 4 cells": "id,score,label\n7,0,91,1\n8,0,125,0\n",
    "line 2 has 'NA'": "p,y\nNA,1\n" + BODY,
    "line 1 has 'NA'": "NA\n0.91\n0.125\n",
    "'label' .1 of the rows, from line 6": CLEAN + CLEAN,
    "line 6 has 'inf'": CLEAN + "inf,1",
    "line 6 has '1_0'": CLEAN + "1_0,1",
    "line 6 has ''": CLEAN + ",1",
    "Line 4 has 'Total'": "id,score\na,0.2\nb,0.5\nTotal,0.7\n",
    "Line 2 .* stray quote": 'name,score\n"Ann,0.2\nBo,0.3\n',
    "empty": "\n\n",
    "no rows of numbers": "score,label\n",
    "JSON": '[{"score": 0.5}]',
    "compressed": bz2.compress(CLEAN.encode()),
    "gzip file is damaged": gzip.compress(CLEAN.encode(), mtime=0)[:-12],
    "Parquet file is damaged|needs pyarrow": b"PAR1\x15" + bytes(50),
    "old \\(.xls\\)": b"\xd0\xcf\x11\xe0" + bytes(50),
    "no rows of numbers: line 1": bytes(range(1, 256)),
    "several sheets": workbook(SHEET, SHEET),
    "damaged or incomplete": workbook(SHEET)[:500],
    "workbook is damaged": repacked(workbook(SHEET), lambda xml: xml[:-200]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_doubt_gets_a_message_with_the_cause(read, message):
    with pytest.raises(ValueError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("score\n0,91\n0,125\n1\n", [0.91, 0.125, 1]),
        ("0.91\n0.125\n", [0.91, 0.125]),
        ("0.91", [0.91]),
        ("id,score\n0,0.91\n1,0.125\n", [0.91, 0.125]),
        ("id;margin\na;−1.234,5\nb;2,5\n", [-1234.5, 2.5]),
        ("id;margin\na;1,234.5\nb;2,500\n", [1234.5, 2500]),
        ("score,label\n0.91,\n0.125,\n", [0.91, 0.125]),
        (pd.Series([0.91, 0.125], name="p").to_csv(), [0.91, 0.125]),
    ],
)
def test_a_batch_has_scores_and_no_labels(read, content, expected):
    found = read(content)
    assert (found.scores.tolist(), found.labels) == (expected, None)


def test_options_settle_the_doubt_and_are_reported(read):
    content = table(A=SCORES[::-1], B=SCORES, Status=["churn", "stay", " Churn", "stay"], m=LABELS)
    for score, label in [("b", "STATUS"), (1, 2)]:
        found = read(content, score=score, label=label, positive="CHURN")
        assert (found.scores.tolist(), found.labels.tolist()) == (SCORES, LABELS)
        assert (found.score_column, found.label_column, found.positive) == ("B", "Status", "churn")
    assert read(content, score="B", label=False).labels is None
    assert read(CLEAN, positive=0).labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "p"}, "no such column.*score='score'.*score='label'"),
        ({"score": 2}, "no such column"),
        ({"score": "score", "label": "score"}, "two different columns"),
        ({"positive": "churn"}, "no class 'churn'.*positive='1'"),
    ],
)
def test_a_wrong_option_lists_the_choices(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


def test_whatever_is_skipped_or_assumed_is_noted(read):
    assert read(CLEAN).notes == ()
    assert "line 2, 'Rows 4'" in repr(read(SAME["export details"]))
    assert "negative: 'b', 'c'" in repr(read(table(p=SCORES, y=list("abca")), positive="a"))


def test_the_positive_class_picks_its_column_of_predict_proba(read):
    content = table(p_stay=OTHER, p_churn=SCORES, label=["churn", "stay"] * 2)
    assert read(content, positive="churn").scores.tolist() == SCORES
    assert read(content, positive="stay").scores.tolist() == OTHER
    assert read(table(p0=OTHER, p1=SCORES, y=LABELS), positive=0).scores.tolist() == OTHER


def test_a_margin_beside_its_own_probability_is_no_rival_but_another_model_is(read):
    margin, labels = np.linspace(-3, 3, 40), [0, 1] * 20
    chance = (1 / (1 + np.exp(-margin))).round(2)
    for other in margin, chance, chance**2:
        found = read(table(prediction=other, probability=chance, label=labels))
        assert found.scores.tolist() == chance.tolist()
    with pytest.raises(ValueError, match="score='probability'.*score='prediction'"):
        read(table(prediction=np.roll(margin, 1), probability=chance, label=labels))


def test_rounding_and_named_margins_need_no_word(read):
    assert read(CLEAN + "1.000008,1\n-1e-9,0").notes == ()
    assert read(table(margin=[-2, 0.5, 3, 1.5], label=LABELS)).notes == ()


def test_a_workbook_keeps_the_zeros_that_it_shows():
    book = openpyxl.load_workbook(io.BytesIO(workbook([["id", "score"], [7, 0.5], [8, 0.25]])))
    book.active["A2"].number_format = "000"
    book.save(buffer := io.BytesIO())
    assert parse(buffer.getvalue()).columns["id"].tolist() == ["007", "8"]


def test_a_hidden_sheet_is_passed_over(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook([["code", "rate"], [1, 2], [3, 4]], SHEET)))
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    book.save(buffer := io.BytesIO())
    assert read(buffer.getvalue()).scores.tolist() == SCORES


def test_a_wrong_path_says_so(tmp_path):
    with pytest.raises(ValueError, match="no file at"):
        scores.read(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="is a folder"):
        scores.read(tmp_path)


def test_a_large_file_is_refused_unread(tmp_path, monkeypatch):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(64_100_000)
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(ValueError, match="64.1 MB, and the limit is 64 MB"):
        load(tmp_path / "large.csv")


def test_a_small_file_that_unpacks_to_too_much_is_refused(read, monkeypatch):
    bomb = repacked(workbook(SHEET), lambda xml: xml + b" " * 65_000_000)
    assert len(bomb) < 100_000
    with pytest.raises(ValueError, match="Unpacked, the workbook is 65.0 MB"):
        read(bomb)
    monkeypatch.setattr(_source, "MAX_CELLS", 1000)
    for content in [CLEAN + BODY * 200, workbook([*SHEET, {"ZZZ": 1}])]:
        with pytest.raises(ValueError, match="past the limit"):
            read(content)


@given(
    st.lists(st.tuples(st.floats(-1e6, 1e6), st.booleans()), min_size=3, max_size=30),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    st.text("abé ,;|\t\"'=\n", max_size=8),
    st.booleans(),
)
def test_whatever_pandas_writes_comes_back(rows, dialect, encoding, text, index):
    frame = pd.DataFrame([(text, 0.25, True), *((text, *row) for row in rows)])
    frame.columns = ["note", "score", "label"]
    data = frame.to_csv(sep=dialect[0], decimal=dialect[1], index=index).encode(encoding)
    found = interpret(parse(data), Choices("score", "label", predicted=False, margins=True))
    assert found.scores.tolist() == frame.score.tolist()
    assert found.labels.tolist() == frame.label.tolist()


@given(st.text('01.5,;\t\n"% ay-', max_size=40))
def test_nonsense_is_read_or_refused_in_our_own_words(text):
    try:
        found = interpret(parse(text.encode()), Choices())
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert np.isfinite(found.scores).all() and len(found.scores)


def test_real_predictions_read_as_pandas_reads_them(real_predictions):
    path = real_predictions("income_network.csv")
    found, frame = scores.read(path), pd.read_csv(path, converters={"prediction": float})
    assert found.scores.tolist() == frame.prediction.tolist()
    assert found.labels.tolist() == frame.target.tolist()
