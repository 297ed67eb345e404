"""Batches, DataFrames, Parquet, workbooks, and the limits on each."""

import gzip
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from etu_lab import scores
from etu_lab._tables import source as _source
from etu_lab._tables import table as _table

DAYS = pd.Series(pd.to_datetime(["2024-01-02", "2024-02-01", "2024-01-02", "2024-12-31"] * 3))
FRAME = pd.DataFrame({"score": np.linspace(0.05, 0.6, 12), "label": [0, 1, 1] * 4})
SPELLINGS = "%Y-%m-%d|%d.%m.%Y|%m/%d/%y|%Y%m%d|%d-%b-%y|%B %d, %Y|%a %d %b %Y|%Y-%m-%dT00:00:00Z"


def saved(frame, path):
    writers = {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
    if path.suffix == ".parquet":
        pytest.importorskip("pyarrow")
    writers.get(path.suffix, frame.to_csv)(path, index=False)
    return path


def sheet(rows, path, **formats):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, form in formats.items():
        book.active[cell].number_format = form
    book.save(path / "book.xlsx")
    return path / "book.xlsx"


@pytest.mark.parametrize("spelling", SPELLINGS.split("|"))
def test_a_date_in_any_spelling_is_noticed_and_is_a_key(tmp_path, spelling):
    path = saved(FRAME.assign(when=DAYS.dt.strftime(spelling)), tmp_path / "days.csv")
    assert "'when' looks like a date" in scores.read(path).notes[0]
    found = scores.read(path, by="WHEN")
    days = DAYS.dt.strftime(spelling.partition("T")[0]).tolist()
    assert (found.groups.tolist(), found.notes) == (days, ())


@pytest.mark.parametrize("name", ["day", "batch_id", "Week"])
def test_a_column_named_like_a_batch_is_noticed(name):
    frame = FRAME.assign(**{name: [7, 3, 12] * 4})
    assert f"'{name}' looks like" in repr(scores.read(frame))
    assert scores.read(frame.assign(**{name: 7})).notes == ()
    assert scores.read(frame.assign(**{name: [0, 1] * 6}), by=name).label_column == "label"


def test_times_of_day_are_grouped_by_day_unless_they_repeat():
    times = DAYS + pd.to_timedelta(np.arange(12) * 61, unit="min")
    assert "'when' looks like" in repr(scores.read(FRAME.assign(when=times)))
    found = scores.read(FRAME.assign(when=times), by="when")
    assert found.groups.tolist() == DAYS.astype(str).tolist() and "Each day" in repr(found)
    with pytest.raises(ValueError, match="2 times a day.*times='exact'"):
        scores.read(runs := FRAME.assign(when=[*times[:4]] * 3), by="when")
    assert len(set(scores.read(runs, by="when", times="exact").groups)) == 4


def test_keys_stay_text_and_a_missing_or_respelled_one_is_named():
    found = scores.read(FRAME.assign(site=["007", "US ", "NA", "EU"] * 3), by=2)
    assert found.groups.tolist() == ["007", "US", "NA", "EU"] * 3
    with pytest.raises(ValueError, match="row 3 has '' for a batch"):
        scores.read(FRAME.assign(day=DAYS.mask(DAYS.index == 3)), by="day")
    mixed = FRAME.assign(day=["2024-01-02", "2.1.2024"] * 6)
    with pytest.raises(ValueError, match="No one format fits.*dates='dmy'"):
        scores.read(mixed, by="day")
    assert set(scores.read(mixed, by="day", dates="dmy").groups) == {"2024-01-02"}
    with pytest.raises(ValueError, match="by is 'day', but there is no such column"):
        scores.read(FRAME, by="day")


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.parquet", "a.xlsx", "frame", "index"])
def test_every_container_reads_the_same(tmp_path, name):
    frame = FRAME.round(4).assign(day=DAYS, label=FRAME.label == 1)
    frame.index = range(50, 38, -1)
    before = frame.copy()
    source = {"frame": frame, "index": frame.set_index("day")}.get(name)
    found = scores.read(saved(frame, tmp_path / name) if source is None else source, by="day")
    assert found.scores.tolist() == frame.score.tolist() and frame.equals(before)
    assert found.labels.tolist() == FRAME.label.tolist()
    assert found.groups.tolist() == DAYS.astype(str).tolist()


def test_a_frame_keeps_every_digit_and_every_row():
    assert scores.read(FRAME).scores.tolist() == FRAME.score.tolist()
    assert scores.read(FRAME.score).labels is None
    with pytest.raises(ValueError, match="row 2 has ''"):
        scores.read(FRAME.mask(FRAME.index.to_series() == 2, axis=0))
    with pytest.raises(ValueError, match="not a list"):
        scores.read([0.5])


def test_parquet_names_the_package_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        scores.parse(b"PAR1\x15")


def test_the_limit_applies_to_the_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(_source, "MAX_MB", 1)
    frame = pd.DataFrame({"score": 0.5, "note": ["x" * 1000] * 1500})
    for name in "a.csv.gz", "a.parquet":
        assert saved(frame, tmp_path / name).stat().st_size < 100_000
        with pytest.raises(ValueError, match="Unpacked, the file is at least"):
            scores.read(tmp_path / name)
    assert len(scores.parse(gzip.compress(frame[:900].to_csv().encode()))) == 900


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_read():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 0.5, 1
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="past the limit"):
        scores.parse(file.getvalue())


@pytest.mark.parametrize("name", ["score", "label"])
def test_a_formula_that_was_never_calculated_is_named(tmp_path, name):
    rows = [["id", name], *([f"c{n}", f"=A{n}/9"] for n in (2, 3, 4))]
    if name == "label":
        rows = [[*row, score] for row, score in zip(rows, ["score", 0.1, 0.5, 0.3], strict=True)]
    with pytest.raises(ValueError, match="If it is a formula, open the file"):
        scores.read(sheet(rows, tmp_path), **{name: name})


def test_a_workbook_keeps_its_percentages_errors_and_gaps(tmp_path):
    rows = [["note", "score (%)"], ["=1+1", 0.91], ["b", 0.125]]
    assert scores.read(sheet(rows, tmp_path, B2="0%", B3="0.0%")).scores.tolist() == [0.91, 0.125]
    with pytest.raises(ValueError, match="line 3 has '#DIV/0!'"):
        scores.read(sheet([["score"], [0.5], ["#DIV/0!"], [0.2]], tmp_path))
    with pytest.raises(ValueError, match="line 3 has ''"):
        scores.read(sheet([["score"], [0.5], [], [0.2]], tmp_path))


def test_a_table_with_no_numbers_can_be_read_with_its_own_header_finder():
    table = _table.parse(b"id;name\n\n007;Zo\xeb\n", lambda top, _: (top[0][1], 1, 2))
    assert (table.columns["id"].tolist(), table.columns["name"][0]) == (["007"], "Zoë")
