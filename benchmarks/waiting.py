"""Time Run All of each lesson on one core, against a kernel that only imports the usual libraries.

``python benchmarks/waiting.py [04 …] [--repeats N]`` needs Linux. A time is the CPU time of a new
kernel, from its start to the end of the last cell, which on a free core is how long a learner
waits. Each run of a lesson follows one of the baseline, and the ratio is the median of those pairs.
"""

import argparse
import itertools
import os
import re
import statistics
import subprocess
import tempfile

import nbformat
import psutil
from explorers import lab, peak_megabytes
from nbclient import NotebookClient

TARGET, GOAL, MEGABYTES = 2, 1.5, 350
BASELINE = "import matplotlib.pyplot, pandas, scipy.stats, sklearn, ipywidgets"


def run_all(cells):
    """Return the CPU seconds and the peak megabytes of a kernel that runs these cells."""
    client = NotebookClient(nbformat.v4.new_notebook(cells=cells), store_widget_state=False)
    with (
        tempfile.TemporaryDirectory() as folder,
        client.setup_kernel(cwd=folder, stderr=subprocess.DEVNULL),
    ):
        for index, cell in enumerate(cells):
            client.execute_cell(cell, index)
        kernel = psutil.Process(client.km.provisioner.pid)
        return sum(kernel.cpu_times()[:4]), peak_megabytes(kernel)


def with_solutions(cells):
    """Fill in the lab's steps, whose checks do more work than its stand-ins."""
    for cell, after in itertools.pairwise(cells):
        if "lab.check(" in cell.source:
            solution = re.search(r"(?s)```python\n(.*?)```", after.source)[1]
            cell.source = solution + cell.source.splitlines()[-1]
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=[""])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    # Kernels inherit the one core, and their libraries then start one thread.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    baseline = [nbformat.v4.new_code_cell(BASELINE)]
    run_all(baseline)  # to fill the disk's cache
    print(f"| notebook | seconds | baseline | ratio | peak MB | {TARGET}× and {MEGABYTES} MB |")
    print("|---|--:|--:|--:|--:|---|")
    for path in sorted(lab.NOTEBOOKS.glob("*.ipynb")):
        cells = with_solutions(nbformat.read(path, 4).cells)
        has_code = any(cell.cell_type == "code" for cell in cells)
        if not (has_code and path.name.startswith(tuple(options.lessons))):
            continue
        runs = [(run_all(baseline)[0], *run_all(cells)) for _ in range(options.repeats)]
        plain, seconds, peak = map(statistics.median, zip(*runs, strict=True))
        ratio = statistics.median(ours / theirs for theirs, ours, _ in runs)
        verdict = "NOT MET" if ratio > TARGET or peak > MEGABYTES else "met"
        if verdict == "met" and ratio <= GOAL:
            verdict += f", and the goal of {GOAL}×"
        row = f"{seconds:.1f} | {plain:.1f} | {ratio:.2f} | {peak:.0f} | {verdict}"
        print(f"| {path.stem} | {row} |", flush=True)


if __name__ == "__main__":
    main()
