"""`etu-lab homework make` and `mark`."""

import argparse
from pathlib import Path
from typing import Any


def add_to(commands: Any) -> None:
    parser = commands.add_parser("homework", help="make and mark homework for a class")
    steps = parser.add_subparsers(required=True, metavar="STEP")

    step = steps.add_parser("make", help="write a secret key, and a folder for each student")
    step.add_argument("roster", type=Path, metavar="ROSTER", help="a class list, as CSV or .xlsx")
    step.add_argument("--to", required=True, type=Path, metavar="DIR", help="where to write")
    step.add_argument("--id", metavar="COLUMN", help="the column of ids (default: found by name)")
    step.set_defaults(run=_make)

    step = steps.add_parser("mark", help="write a gradebook, and feedback for each student")
    step.add_argument("folder", type=Path, metavar="DIR", help="the folder that make wrote")
    step.add_argument("hand_ins", type=Path, metavar="HAND_INS", help="a folder or a zip")
    step.add_argument("--to", required=True, type=Path, metavar="FILE", help="a new .csv file")
    step.set_defaults(run=_mark)


def _make(options: argparse.Namespace) -> None:
    from etu_lab.teaching._homework.make import make

    print(make(options.roster, options.to, options.id))


def _mark(options: argparse.Namespace) -> None:
    from etu_lab.teaching._homework.gradebook import mark_class

    print(mark_class(options.folder, options.hand_ins, options.to))
