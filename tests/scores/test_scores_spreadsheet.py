"""Files that LibreOffice Calc saved, and our own files as it opens them.

`saved/` holds one sheet, with a title, padded ids, dates, formulas and percentages, as Calc saved
it in an English and a German locale.
"""

import datetime
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from etu_lab import scores
from etu_lab._tables.writing import csv_bytes, with_decisions
from etu_lab.scores import load

SAVED = Path(__file__).parent / "saved"
NAMES = ["Müller; Zoë", "O'Neil, B.", "Größe", "  Weiß"]


@pytest.mark.parametrize("name", ["english.csv", "german.csv", "german.xlsx"])
def test_what_calc_saved_reads_the_same(name):
    found, columns = (
        scores.read(SAVED / name, label="Betrug", by="Datum"),
        load(SAVED / name).columns,
    )
    assert found.scores.tolist() == [0.91, 0.125, 0.5, 0.03]
    assert found.labels.tolist() == [1, 0, 1, 0]
    assert found.groups[0] == found.groups[1] != found.groups[2] == found.groups[3]
    assert columns["Nr"].tolist() == ["007", "008", "009", "010"]
    assert columns["Name"].tolist() == NAMES


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_german_calc_opens_what_we_save_and_runs_nothing(tmp_path):
    for suffix in ".csv", ".xlsx":
        table = load(SAVED / f"german{suffix}")
        content = with_decisions(table, np.full(4, 0.25), np.array([1, 0, 0, 0]), suffix)
        (tmp_path / f"{suffix[1:]}{suffix}").write_bytes(content)
    rows = [["x;=1+1;", "a"], ["7", "x;=1+1;"], ["=1+1", "a"]]
    (tmp_path / "commas.csv").write_bytes(csv_bytes(rows))
    (tmp_path / "unquoted.csv").write_text("7,x;=1+1;\n", encoding="utf-8")

    calc = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    calc += ["--convert-to", "xlsx", "--outdir", "opened"]
    german = "--infilter=CSV:59,34,76,1,,1031"  # semicolons, UTF-8, German numbers
    for files in [german, "csv.csv", "commas.csv", "unquoted.csv"], ["xlsx.xlsx"]:
        subprocess.run([*calc, *files], cwd=tmp_path, check=True, capture_output=True, timeout=120)

    def opened(name):
        return openpyxl.load_workbook(tmp_path / "opened" / f"{name}.xlsx").active

    for name in "csv", "xlsx":
        assert [row[2] for row in opened(name).values][1:] == NAMES
        assert list(opened(name).values)[1][-2:] == (0.25, 1)
    assert list(opened("xlsx").values)[1][:2] == ("007", datetime.datetime(2024, 3, 1))
    for name, runs in ("commas", False), ("unquoted", True):
        assert any(cell.data_type == "f" for row in opened(name) for cell in row) == runs
