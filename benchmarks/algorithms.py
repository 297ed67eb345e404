"""Time every route beside its baselines, and print the results and the targets as Markdown.

    pip install xcolumns==0.0.2    # optional: without it, its rows are left out
    python benchmarks/algorithms.py [--quick]

A time is the least CPU time of several runs on one thread.
"""

import argparse
import importlib.util
import os
import platform
import time
import tracemalloc
from functools import partial
from pathlib import Path

import baselines
import numpy as np
import scipy
import sklearn
from threadpoolctl import threadpool_limits

from etu_lab import etu, metrics, pu

F1 = metrics.get("f1")
DRAWS = {
    "uniform": lambda n: np.random.default_rng(n).random(n),
    "rare": lambda n: np.random.default_rng(n).beta(0.1, 9.9, n),  # 1% are positive
}


def seconds(*jobs, budget=0.5):
    """Return each job's least time. They take turns, so that a busy spell slows them all alike."""
    # Windows counts CPU time in steps of 16 ms.
    clock = time.perf_counter if os.name == "nt" else time.process_time
    least, began = np.full(len(jobs), np.inf), clock()
    while True:
        for i, job in enumerate(jobs):
            start = clock()
            job()
            least[i] = min(least[i], clock() - start)
        if clock() - began > budget:
            return least


def timed(job):
    """Return a job's result and its least time, without running a slow job again for its result."""
    results = {}
    [least] = seconds(lambda: results.update(last=job()), budget=0.3)
    return results["last"], least


def megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def milliseconds(time):
    return f"{1000 * time:,.0f}" if time >= 0.1 else f"{1000 * time:.3g}"


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)


def quadratic_labels(eta):
    order = np.argsort(-eta, kind="stable")
    labels = np.zeros(len(eta), dtype=int)
    labels[order[: baselines.quadratic_f1_curve(eta[order]).argmax()]] = 1
    return labels


def contenders(quick):
    """Return, by name, a function from η to F1 labels, and the most items that it is given."""

    def ours(method):
        return lambda eta: etu.optimum(eta, method=method).labels

    found = {
        "exact": (ours("exact"), np.inf),
        "second": (ours("second"), np.inf),
        "zeroth": (ours("zeroth"), np.inf),
        "convolution": (ours("convolution"), 1000),
        "enumeration": (ours("enumeration"), 20),
        "Ye et al., O(n²)": (quadratic_labels, 10**4),
    }
    if importlib.util.find_spec("xcolumns"):
        baselines.xcolumns_labels(np.array([0.2, 0.7]))  # keeps its import out of the timing
        found["xCOLUMNs"] = baselines.xcolumns_labels, 10**3 if quick else 10**5
    else:
        print("\nxCOLUMNs is not installed, so its rows are left out.")
    return found


def compare_etu(kind, sizes, entrants):
    batches = [DRAWS[kind](n) for n in sizes]
    best = [etu.optimum(eta).utility for eta in batches]
    floor = (timed(partial(np.argsort, eta, kind="stable"))[1] for eta in batches)
    times = [["one stable argsort", *map(milliseconds, floor)]]
    losses = [["the optimum", *(f"{value:.6f}" for value in best)]]
    for name, (decide, most) in entrants.items():
        times.append([name])
        losses.append([f"lost by {name}"])
        for eta, value in zip(batches, best, strict=True):
            cells = "–", "–"
            if len(eta) <= most:
                labels, least = timed(partial(decide, eta))
                loss = value - etu.utility(eta, labels)
                cells = milliseconds(least), "0" if abs(loss) < 1e-13 else f"{loss:.1e}"
            times[-1].append(cells[0])
            losses[-1].append(cells[1])
    header = ["n", *(f"{n:,}" for n in sizes)]
    table(f"Best F1 labelling, {kind} η: milliseconds", header, times)
    table(f"Best F1 labelling, {kind} η: exact expected F1", header, losses)


def compare_tuning(sizes):
    rows = []
    for kind, draw in DRAWS.items():
        for n in sizes:
            scores = draw(n)
            labels = (np.random.default_rng(0).random(n) < scores).astype(int)
            labels[scores.argmax()] = 1  # scikit-learn needs both classes
            rule, ours = timed(partial(pu.tune, labels, scores))
            cut, theirs = timed(partial(baselines.scikit_learn_threshold, labels, scores))
            reached = (f"{F1.score(labels, scores >= t):.6f}" for t in (rule.threshold, cut))
            rows.append([kind, f"{n:,}", milliseconds(ours), milliseconds(theirs), *reached])
    header = ["η", "n", "pu.tune, ms", "scikit-learn, ms", "pu.tune, F1", "scikit-learn, F1"]
    table("Tuning a threshold, beside TunedThresholdClassifierCV on a prefit model", header, rows)


def targets(kind, sizes, quick):
    """Yield the work, the figure measured, and the least and the most that it should be."""
    draw, budget = DRAWS[kind], 0.3 if quick else 3

    eta = np.sort(draw(10**4))[::-1]
    slow, fast = partial(baselines.quadratic_f1_curve, eta), partial(etu.curve, eta)
    theirs, ours = seconds(slow, fast, budget=budget)
    yield "exact F1 curve, n = 10,000: times faster than O(n²)", theirs / ours, 40, None
    yield "… largest difference", abs(slow() - fast()).max(), None, 1e-11

    eta = draw(sizes[-1])
    for name in "f1", "jaccard":
        job = partial(etu.optimum, eta, name)
        ours, floor = seconds(job, partial(np.argsort, eta, kind="stable"), budget=budget)
        yield f"exact {name} optimum, n = {len(eta):,}: argsorts", ours / floor, None, 10
        yield "… peak memory, MB", megabytes(job), None, 200
        times = seconds(*(partial(etu.optimum, draw(n), name) for n in sizes), budget=budget)
        yield (
            "… worst growth in time for ten times the items",
            max(times[1:] / times[:-1]),
            None,
            15,
        )

    if not quick:
        eta = np.sort(draw(2000))[::-1]
        slow = partial(baselines.cubic_curve, eta, F1.phi)
        fast = partial(etu.curve, eta, method="convolution")
        theirs, ours = seconds(slow, fast, budget=3 * budget)
        yield "convolution, n = 2,000: share of the whole O(n³) sum", ours / theirs, None, 0.1
        yield "… largest difference", abs(slow() - fast()).max(), None, 1e-12


def report_targets(sizes, quick):
    rows = []
    for kind in DRAWS:
        for work, figure, least, most in targets(kind, sizes, quick):
            goal, met = (f"≥ {least}", figure >= least) if least else (f"≤ {most}", figure <= most)
            rows.append([kind, work, f"{figure:.3g}", goal, "met" if met else "**not met**"])
    title = "Targets" + " (a quick run, not at their full sizes)" * quick
    table(title, ["η", "work", "measured", "target", "verdict"], rows)


def hardware():
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    models = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(models, platform.processor())} ({platform.machine()}, one thread of "
        f"{os.cpu_count()}), {platform.system()}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, SciPy {scipy.__version__}, scikit-learn {sklearn.__version__}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="stop at 10,000 items")
    parser.add_argument("--targets", action="store_true", help="measure the targets alone")
    options = parser.parse_args()
    sizes = [10**power for power in range(2, 5 if options.quick else 7)]
    print(hardware())
    print("\nUniform η is Beta(1, 1) and rare η is Beta(0.1, 9.9). A dash is too slow to run.")
    with threadpool_limits(1):
        if not options.targets:
            entrants = contenders(options.quick)
            for kind in DRAWS:
                compare_etu(kind, [20, *sizes], entrants)
            compare_tuning(sizes)
        report_targets(sizes, options.quick)


if __name__ == "__main__":
    main()
