"""`etu-lab export`."""

import argparse
from pathlib import Path
from typing import Any


def add_to(commands: Any) -> None:
    command = commands.add_parser("export", help="save notebooks as HTML with working sliders")
    command.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="an .ipynb or jupytext .py file (default: the whole course; with --slides, the talk)",
    )
    command.add_argument("--to", required=True, type=Path, metavar="DIR", help="where to write")
    command.add_argument("--slides", action="store_true", help="make slides instead of pages")
    command.add_argument(
        "--lectures", action="store_true", help="make slides of every lesson, and of the talk"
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
    command.set_defaults(run=_export)


def _export(options: argparse.Namespace) -> None:
    from etu_lab.teaching._export.command import export

    budgets = {"frames": options.frames, "megabytes": options.megabytes}
    export(
        options.notebooks, options.to, slides=options.slides, lectures=options.lectures, **budgets
    )
