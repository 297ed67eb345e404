"""A class of 200: how long homework takes to make and to mark, and what five students earn."""

import contextlib
import io
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from etu_lab._cli import main
from etu_lab.teaching import homework

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support import student  # noqa: E402

IDS = [f"{number:05}" for number in range(200)]
WAYS = {
    "the course's method": lambda i: student.by_the_course(Path("class", IDS[i])),
    "the same, with isotonic": lambda i: student.by_the_course(Path("class", IDS[i]), True),
    "a well-guessed top k": lambda i: student.top_k(Path("class", IDS[i])),
    "the threshold 0.5": lambda i: student.at_one_half(Path("class", IDS[i])),
    "a friend's decisions": lambda i: student.by_the_course(Path("class", IDS[i - 1])),
}


def timed(*arguments):
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        main(["homework", *arguments])
    return time.process_time() - start


with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
    Path("roster.csv").write_text("\n".join(["Student ID", *IDS]))
    print(f"make: {timed('make', 'roster.csv', '--to', 'class'):.0f} s of CPU\n")
    print("| every student hands in | lowest | mean | highest | marking, s of CPU |")
    print("|---|--:|--:|--:|--:|")
    for way, (name, answers) in enumerate(WAYS.items()):
        for i, who in enumerate(IDS):
            flags, token = answers(i), student.token(Path("class", who))
            Path(f"{way}/{who}").mkdir(parents=True)
            with contextlib.chdir(f"{way}/{who}"), contextlib.redirect_stdout(io.StringIO()):
                homework.hand_in(token, **flags)
        seconds = timed("mark", "class", str(way), "--to", f"{way}.csv")
        total = pd.read_csv(f"{way}.csv").total
        print(f"| {name} | {total.min()} | {total.mean():.1f} | {total.max()} | {seconds:.0f} |")
