"""Remake the lessons' stored results: ``python tools/precompute.py``.

Run it after changing a function under ``@precomputed.cache``, or anything that one reads.
"""

import inspect
import itertools
import json
import sys
from pathlib import Path

import numpy as np

from etu_lab.teaching import precomputed

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import lessons  # noqa: E402

# For each lesson and function: given the lesson, the values that each argument takes.
CALLS = {
    "04": {"daily": lambda it: [[0, 1]], "real_f1": lambda it: [it["pixels"]]},
    "08": {
        "hundred_tries": lambda it: [it["truths"]],
        "bins_of": lambda it: [["digits", "breast_cancer_diagnostic"], it["leaf_sizes"]],
    },
    "09": {
        "at_every_offset": lambda it: [[False, True]],
        "trials": lambda it: [it["whole_offsets"]],
        "mean_regrets": lambda it: [it["flaws"].values(), it["day_sizes"][::-1]],
    },
    "10": {"five_splits": lambda it: []},
    "11": {
        "leads_of_etu": lambda it: [it["batch_sizes"]],
        "over_many_days": lambda it: [],
        "findings": lambda it: [it["row_counts"]],
    },
    "12": {
        "contest": lambda it: [it["quiet_percents"], it["cases_a_day"], [True, False]],
        "at_every_setting": lambda it: [it["tuned"]],
        "shifts": lambda it: [["simulated", "real"]],
    },
    "13": {
        "against_rivals": lambda it: [it["batch_axis"]],
        "against_boost": lambda it: [it["batch_axis"]],
    },
    "14": {
        "untuned": lambda it: [it["noises"]],
        "rivals": lambda it: [it["noises"]],
        "with_empty_images": lambda it: [],
    },
    "one_class": {"repairs": lambda it: [it["validation_sizes"]]},
}


def calls(prefix):
    """Yield each of a lesson's stored functions, without its cache, and a tuple of arguments."""
    lesson = lessons.run(prefix)
    for name, values in CALLS[prefix].items():
        for arguments in itertools.product(*values(lesson)):
            yield inspect.unwrap(lesson[name]), arguments


def plain(values):
    """Lists for JSON, with six decimals."""
    values = np.asarray(values)
    return (values.round(6) if values.dtype.kind == "f" else values).tolist()


if __name__ == "__main__":
    lines = []
    for prefix in CALLS:
        for function, arguments in calls(prefix):
            result = {name: plain(values) for name, values in function(*arguments).items()}
            entry = {precomputed.key(function, arguments): result}
            lines.append(json.dumps(entry, separators=(",", ":"))[1:-1])
    precomputed.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8", newline="\n")
    print(f"{precomputed.FILE}: {len(lines)} results, {precomputed.FILE.stat().st_size:,} bytes")
