"""The file of decisions is the user's own table, with two more columns."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etu_lab._tables.writing import csv_bytes, with_decisions
from etu_lab.scores import parse


def save(text, path):
    table = parse(text if isinstance(text, bytes) else text.encode())
    flags = (np.arange(len(table)) == 0).astype(int)
    path.write_bytes(with_decisions(table, np.full(len(table), 0.25), flags, path.suffix))
    return path


def rows(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def test_ids_columns_and_order_are_kept(tmp_path):
    text = ',id,Decision,score\n5,007,"Zoë, B",0.90\n2,12345678901234567890,NA,1e-3\n'
    assert rows(save(text, tmp_path / "out.csv")) == [
        ["", "id", "Decision", "score", "calibrated_probability", "decision_2"],
        ["5", "007", "Zoë, B", "0.90", "0.25", "1"],
        ["2", "12345678901234567890", "NA", "1e-3", "0.25", "0"],
    ]


def test_semicolons_and_decimal_commas_come_back(tmp_path):
    assert rows(save("id;score\na;-0,5\n", tmp_path / "out"), ";")[1] == ["a", "-0,5", "0,25", "1"]


@pytest.mark.parametrize(
    ("text", "separator", "added"),
    [("a;0.5", ";", "0.25"), ("a;7", ";", "0,25"), ("a\t0,5", ";", "0,25"), ("a\t7", ",", "0.25")],
)
def test_the_new_column_has_the_decimal_mark_of_the_old(tmp_path, text, separator, added):
    path = save(f"id{text[1]}score\n{text}\n", tmp_path / "out")
    assert rows(path, separator)[1] == ["a", text[2:], added, "1"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-1e3*A1"])
def test_a_formula_becomes_text_in_a_cell_and_in_the_header(tmp_path, text):
    header, row = rows(save(f'"{text}",score\n"{text}",-0.5\n', tmp_path / "out.csv"))
    assert (header[0], row[0], row[1]) == (f"'{text}", f"'{text}", "-0.5")


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "+", "+e", ".1%"]))
def test_a_number_is_never_touched(tmp_path_factory, value, form):
    text = format(value / 1000, form)
    path = save(f"score,other\n0.5,{text}\n", tmp_path_factory.getbasetemp() / "number.csv")
    assert rows(path)[1][1] == text


def test_spaces_round_a_cell_are_kept(tmp_path):
    found = rows(save("id, note,score\n  7,  a b ,0.5\n", tmp_path / "out.csv"))
    assert [row[:3] for row in found] == [["id", " note", "score"], ["  7", "  a b ", "0.5"]]


@pytest.mark.parametrize(
    ("separator", "text"), [(",", "x;=1+1;"), (";", "x,=1+1"), (",", "x\t@A1")]
)
def test_a_formula_after_another_separator_is_quoted(separator, text):
    line = csv_bytes([[text, "0.5"]], separator).decode("utf-8-sig")
    assert line == f'"{text}"{separator}"0.5"\r\n'


@given(
    st.lists(st.text('a1.,;\t "\n=+-@e', max_size=5), min_size=2, max_size=3), st.sampled_from(",;")
)
def test_any_row_comes_back_and_holds_no_formula(row, separator):
    text = csv_bytes([row], separator).decode("utf-8-sig")
    [found] = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert [cell.removeprefix("'") for cell in found] == row
    for cell in map(str.strip, found):
        assert len(cell) < 2 or cell[0] not in "=+-@" or not set(cell[1:]) - set("1.,e+-")


def test_a_workbook_comes_back_with_its_numbers_dates_and_text(tmp_path):
    day, book = datetime.datetime(2024, 3, 1), openpyxl.Workbook()
    for row in (
        ["Title"],
        ["id", "day", "note", "score"],
        ["007", day, "=1", 0.5],
        [8, day, None, 1],
    ):
        book.active.append(row)
    book.active["C3"].data_type = "s"
    book.save(file := io.BytesIO())
    sheet = openpyxl.load_workbook(save(file.getvalue(), tmp_path / "out.xlsx")).active
    assert list(sheet.values)[1:] == [("007", day, "=1", 0.5, 0.25, 1), (8, day, None, 1, 0.25, 0)]
    assert sheet["C2"].data_type == "s"


def test_text_becomes_a_workbook_with_its_ids_intact(tmp_path):
    path = save("id;long;n;score\n007;12345678901234567890;1.234;0,5\n", tmp_path / "out.xlsx")
    row = list(openpyxl.load_workbook(path).active.values)[1]
    assert row == ("007", "12345678901234567890", "1.234", 0.5, 0.25, 1)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Toruń Źle", "cp1250"), ("Москва", "cp1251"), ("Zoë €", "cp1252")]
)
def test_text_in_any_windows_code_page_comes_back_byte_for_byte(tmp_path, name, encoding):
    path = save(f"town;score\r\n{name};0,5\r\n".encode(encoding), tmp_path / "out.csv")
    assert path.read_bytes().decode(encoding).splitlines()[1] == f"{name};0,5;0,25;1"
    with pytest.raises(ValueError, match="could change in a workbook"):
        save(path.read_bytes(), tmp_path / "out.xlsx")
