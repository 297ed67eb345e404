"""Every command's options. `run` names the function that takes them, so it is imported late."""

import argparse
from pathlib import Path
from typing import Any

import etu_lab

FOLDER = "etu-lab-notebooks"
_NEW_FOLDER: Any = {"required": True, "type": Path, "metavar": "DIR", "help": "where to write"}


def parser() -> argparse.ArgumentParser:
    """Return the parser of the whole command line."""
    whole = argparse.ArgumentParser(
        prog="etu-lab", description="The ETU Lab course. With no command, open it in JupyterLab."
    )
    whole.add_argument("--version", action="version", version=f"etu-lab {etu_lab.__version__}")
    commands = whole.add_subparsers(required=True, metavar="COMMAND")
    for add in _add_course, _add_export, _add_decide, _add_homework:
        add(commands)
    return whole


def _add_course(commands: Any) -> None:
    command = commands.add_parser(
        "open",
        help="open the course in JupyterLab",
        usage="etu-lab open [DIR] [jupyter lab flags]",
    )
    command.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help=f"where your copy is kept (default: {FOLDER})",
    )
    command.set_defaults(run="etu_lab._cli.course:open_lab")

    command = commands.add_parser("copy", help="copy the notebooks to a folder, overwriting none")
    command.add_argument("folder", type=Path, metavar="DIR")
    command.add_argument(
        "--no-solutions", action="store_true", help="leave out the solutions, and keep the hints"
    )
    command.add_argument(
        "--newer", action="store_true", help="put the present notebook beside each older one"
    )
    command.set_defaults(run="etu_lab._cli.course:copy")

    command = commands.add_parser("data", help="download the paper's data sets and Adult")
    command.add_argument("names", nargs="*", metavar="NAME", help="which sets (default: all)")
    command.set_defaults(run="etu_lab._cli.course:download")


def _add_export(commands: Any) -> None:
    command = commands.add_parser("export", help="save notebooks as HTML with working sliders")
    command.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="an .ipynb or jupytext .py file (default: the whole course; with --slides, the talk)",
    )
    command.add_argument("--to", dest="folder", **_NEW_FOLDER)
    command.add_argument("--slides", action="store_true", help="make slides instead of pages")
    command.add_argument(
        "--lectures",
        action="store_true",
        help="make every deck: the talk, the class, and each lesson's",
    )
    command.add_argument(
        "--frames",
        type=int,
        metavar="N",
        help="most frames for one explorer (default: 600; slides, 800)",
    )
    command.add_argument(
        "--megabytes", type=float, metavar="MB", help="largest file (default: 8; slides, 15)"
    )
    command.add_argument(
        "--repository", metavar="URL", help="link each page to its notebook on Binder, from there"
    )
    command.set_defaults(run="etu_lab.teaching._export.command:export")


def _add_decide(commands: Any) -> None:
    compare = commands.add_parser("compare", help="compare decision rules on your scores")
    compare.add_argument("labelled", type=Path, metavar="FILE", help="scores with true labels")
    compare.add_argument("--save", type=Path, metavar="RULE", help="keep the rule in a new .json")
    compare.set_defaults(run="etu_lab._cli.job:run", new=None, to=None)

    decide = commands.add_parser("decide", help="decide new cases by the advised rule, or another")
    add = decide.add_argument
    add("labelled", type=Path, metavar="LABELLED", help="scores with true labels, or a saved rule")
    add("new", type=Path, metavar="NEW", help="the scores to decide")
    add("--to", required=True, type=Path, metavar="FILE", help="a new .csv, .tsv or .xlsx")
    decide.set_defaults(run="etu_lab._cli.job:run", save=None)

    # Values are checked later, so that a bad one gets one line and status 1 like a bad file.
    for command in compare, decide:
        add = command.add_argument
        add("--by", action="append", metavar="COLUMN", help="each row's batch, such as its day")
        add("--batch-size", metavar="N", help="cases in a batch, if there is no such column")
        add("--forward", action="store_true", help="fit to earlier batches, and judge later ones")
        add("--metric", metavar="M", help="f1 (the default), f2, jaccard, mcc, ...")
        add(
            "--cap",
            metavar="K",
            help="the most cases that may be flagged in a batch; with a saved rule, today's cap",
        )
        add("--zero-division", metavar="Z", help="what 0/0 scores: 0 (the default) or 1")
        add(
            "--rule",
            metavar="R",
            help="half, pu, daily, etu, top, near or baseline (default: as advised)",
        )
        add("--json", action="store_true", help="print JSON in place of text")
        add = command.add_argument_group("if a file can be read in two ways").add_argument
        add("--score", metavar="COLUMN", help="the column of scores")
        add("--label", metavar="COLUMN", help="the column of true labels")
        add("--positive", metavar="CLASS", help="the label of the positive class")
        add("--predicted", metavar="COLUMN", help="the class that the score is the confidence in")
        add("--as-they-stand", action="store_true", help="take the scores exactly as they are")
        add("--repeats", action="store_true", help="rows that share an id are different cases")
        add("--times", metavar="T", help="how times become batches: day, hour or exact")
        add("--dates", metavar="D", help="the order in dates like 01/02/24: dmy, mdy or ymd")
        if command is decide:
            add("--new-score", metavar="COLUMN", help="the column of scores in NEW")
            add("--new-by", action="append", metavar="COLUMN", help="the batch column in NEW")
            add("--new-predicted", metavar="COLUMN", help="the predicted classes in NEW")


def _add_homework(commands: Any) -> None:
    parser = commands.add_parser("homework", help="make and mark homework for a class")
    steps = parser.add_subparsers(required=True, metavar="STEP")

    step = steps.add_parser("make", help="write a secret key, and a folder for each student")
    step.add_argument("path", type=Path, metavar="ROSTER", help="a class list, as CSV or .xlsx")
    step.add_argument("--to", dest="folder", **_NEW_FOLDER)
    step.add_argument("--id", dest="column", help="the column of ids (default: found by name)")
    step.set_defaults(run="etu_lab.teaching._homework.make:make")

    step = steps.add_parser("mark", help="write a gradebook, and feedback for each student")
    step.add_argument("folder", type=Path, metavar="DIR", help="the folder that make wrote")
    step.add_argument("handed_in", type=Path, metavar="HAND_INS", help="a folder or a zip")
    step.add_argument("--to", required=True, type=Path, metavar="FILE", help="a new .csv file")
    step.set_defaults(run="etu_lab.teaching._homework.gradebook:mark_class")
