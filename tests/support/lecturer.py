"""Make a class and mark it, by the command line."""

import contextlib

import numpy as np
import pandas as pd

from etu_lab._cli import main
from etu_lab.teaching import homework
from etu_lab.teaching._homework.register import Register
from support import student

IDS = [f"{number:04}" for number in range(1, 9)]
KEY = bytes(range(32))


def make(folder, roster, *options):
    """Make `folder`/class from a roster's text, or from a list of ids."""
    text = roster if isinstance(roster, str) else "\n".join(["Student ID", *roster])
    (folder / "roster.csv").write_text(text, "utf-8")
    main(["homework", "make", str(folder / "roster.csv"), "--to", str(folder / "class"), *options])
    return folder / "class"


def new_class(folder, roster):
    """Make a class with a known key."""
    (folder / "class").mkdir()
    Register(KEY, {}).store(folder / "class")
    return make(folder, roster)


def handed_in(made, who, answers, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        homework.hand_in(student.token(made / who), **answers)
    return max(folder.glob("hand_in_*.json"))


def gradebook(made, hand_ins, to):
    main(["homework", "mark", str(made), str(hand_ins), "--to", str(to)])
    return pd.read_csv(to, dtype={"id": str}, encoding="utf-8-sig").set_index("id")


def digits(flags):
    return "".join(map(str, np.ravel(flags).astype(int)))
