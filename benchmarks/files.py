"""Time reading, comparing and deciding large files, against pandas in the same run.

    python benchmarks/files.py

Times are CPU seconds after imports, and each job has a process of its own for its peak memory.
"""

import contextlib
import io
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from etu_lab import rules, scores  # noqa: F401  (imported before the clock starts)
from etu_lab._cli import main

TARGET = 5


def make(folder):
    rng = np.random.default_rng(0)
    day = np.arange(10**6) // 1000
    eta = expit(rng.normal(rng.normal(-2.5, 1, 1000)[day], 1.5))
    frame = pd.DataFrame({"day": day, "score": eta, "label": (rng.random(10**6) < eta).astype(int)})
    frame.rename_axis("id").to_csv(folder / "million.csv")
    frame.round(4).rename_axis("id").to_csv(folder / "rounded.csv")
    frame.to_csv(folder / "commas.csv", sep=";", decimal=",")
    frame[:300_000].rename_axis("id").to_csv(folder / "small.csv")
    largest = pd.concat([frame, frame[:200_000]]).assign(name="a customer 1", site="abc", x=1)
    largest.to_csv(folder / "largest.csv", index=False)
    frame[:100_000].to_excel(folder / "book.xlsx", index=False)
    for name, rows, width in ("tall", 79_000, 100), ("wide", 7_900, 1000), ("over", 8_100, 1000):
        head = ",".join(["score", *(f"x{i}" for i in range(1, width))])
        lines = [",".join(map("{:.3f}".format, rng.random(width))) for _ in range(100)]
        (folder / f"{name}.csv").write_text("\n".join([head, *lines * (rows // 100)]))


def with_pandas(path):
    pd.read_csv(path).to_csv(path.with_name("pandas.csv"), index=False)


def excel_with_pandas(path):
    pd.read_excel(path, engine="openpyxl")


def read(path):
    scores.read(path, score="score")


def refuse(path):
    try:
        scores.read(path)
    except ValueError:
        return
    raise AssertionError(f"{path} was read")


def decide(path, *flags):
    out = path.with_name(f"out-{time.monotonic_ns()}{path.suffix}")
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        main(["decide", str(path), str(path), "--to", str(out), *flags])


def timed(job, *arguments):
    start = time.process_time()
    job(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(name, *job, against=None, target=""):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        seconds, megabytes = pool.submit(timed, *job).result()
    ratio = f"{seconds / against:.2f}" if against else ""
    if name:
        print(f"| {name} | {seconds:.1f} | {ratio} | {target} | {megabytes:,.0f} |", flush=True)
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        measure("", make, folder)
        print("| work | CPU s | times pandas | target | peak MB |\n|---|--:|--:|--:|--:|")
        for name, digits in ("million", "every digit"), ("rounded", "4 decimals"):
            path = folder / f"{name}.csv"
            unit = measure(f"10⁶ rows, {digits}: `read_csv` and `to_csv`", with_pandas, path)
            measure("`scores.read`", read, path, against=unit)
            for flags in ["--by", "day"], ["--batch-size", "100"]:
                title = f"`etu-lab decide {' '.join(flags)}`"
                measure(title, decide, path, *flags, against=unit, target=TARGET)
        measure("10⁶ rows, decimal commas: `scores.read`", read, folder / "commas.csv")
        for name, rows in ("small", "300,000 rows"), ("largest", "1,200,000 rows × 6 columns"):
            measure(f"{rows}: `etu-lab decide`", decide, folder / f"{name}.csv", "--by", "day")
        book = folder / "book.xlsx"
        unit = measure("10⁵ rows, workbook: `read_excel` by openpyxl", excel_with_pandas, book)
        measure("`scores.read`", read, book, against=unit)
        measure("`etu-lab decide --by day`, to a workbook", decide, book, "--by", "day")
        measure("79,000 rows × 100 columns: `scores.read`", read, folder / "tall.csv")
        measure("7,900 × 1,000", read, folder / "wide.csv")
        measure("8,100 × 1,000, refused", refuse, folder / "over.csv")
