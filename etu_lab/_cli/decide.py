"""The options of `etu-lab compare` and `etu-lab decide`. `job` runs them."""

import argparse
from pathlib import Path
from typing import Any


def add_to(commands: Any) -> None:
    compare = commands.add_parser("compare", help="compare decision rules on your scores")
    compare.add_argument("labelled", type=Path, metavar="FILE", help="scores with true labels")
    compare.add_argument("--save", type=Path, metavar="RULE", help="keep the rule in a new .json")
    compare.set_defaults(run=_run, new=None, to=None)

    decide = commands.add_parser("decide", help="decide new cases by the advised rule, or another")
    add = decide.add_argument
    add("labelled", type=Path, metavar="LABELLED", help="scores with true labels, or a saved rule")
    add("new", type=Path, metavar="NEW", help="the scores to decide")
    add("--to", required=True, type=Path, metavar="FILE", help="a new .csv, .tsv or .xlsx")
    decide.set_defaults(run=_run, save=None)

    # Values are checked later, so that a bad one gets one line and status 1 like a bad file.
    for command in compare, decide:
        add = command.add_argument
        add("--by", action="append", metavar="COLUMN", help="each row's batch, such as its day")
        add("--batch-size", metavar="N", help="cases in a batch, if there is no such column")
        add("--forward", action="store_true", help="fit to earlier batches, and judge later ones")
        add("--metric", metavar="M", help="f1 (the default), f2, jaccard, mcc, ...")
        add("--cap", metavar="K", help="the most cases that may be flagged in a batch")
        add("--zero-division", metavar="Z", help="what 0/0 scores: 0 (the default) or 1")
        add("--rule", metavar="R", help="half, pu, daily, etu, top or near (default: as advised)")
        add("--json", action="store_true", help="print JSON in place of text")
        add = command.add_argument_group("if a file can be read in two ways").add_argument
        add("--score", metavar="COLUMN", help="the column of scores")
        add("--label", metavar="COLUMN", help="the column of true labels")
        add("--positive", metavar="CLASS", help="the label of the positive class")
        add("--predicted", metavar="COLUMN", help="the class that the score is the confidence in")
        add("--as-they-stand", action="store_true", help="take the scores exactly as they are")
        add("--times", metavar="T", help="how times become batches: day, hour or exact")
        add("--dates", metavar="D", help="the order in dates like 01/02/24: dmy, mdy or ymd")
        if command is decide:
            add("--new-score", metavar="COLUMN", help="the column of scores in NEW")
            add("--new-by", action="append", metavar="COLUMN", help="the batch column in NEW")
            add("--new-predicted", metavar="COLUMN", help="the predicted classes in NEW")


def _run(options: argparse.Namespace) -> None:
    from etu_lab._cli.job import run

    run(options)
