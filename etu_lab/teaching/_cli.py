"""The `etu-lab` command."""

import argparse
import sys
from pathlib import Path

from etu_lab.teaching import _course

DEFAULT_FOLDER = "etu-lab-notebooks"


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and turn an expected failure into one line and exit status 1."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["open", *arguments]
    flags: list[str] = []
    if arguments[0] == "open" and not {"-h", "--help"} & set(arguments):
        # Everything from the first flag on is JupyterLab's, values such as `--port 9000` included.
        first = next((i for i, word in enumerate(arguments) if word.startswith("-")), None)
        if first is not None:
            arguments, flags = arguments[:first], arguments[first:]
    options = _parser().parse_args(arguments, argparse.Namespace(flags=flags))
    try:
        options.run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"etu-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="etu-lab", description="The ETU Lab course. With no command, open it in JupyterLab."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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
        help=f"where your copy is kept (default: {DEFAULT_FOLDER}, or a checkout's own notebooks)",
    )
    command.set_defaults(run=_open)

    command = commands.add_parser("copy", help="copy the notebooks to a folder, overwriting none")
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(run=lambda options: _copy(options.folder))

    command = commands.add_parser("data", help="download the paper's data sets and Adult")
    command.add_argument("names", nargs="*", metavar="NAME", help="which sets (default: all)")
    command.set_defaults(run=_data)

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
        "--frames",
        type=int,
        metavar="N",
        help="most frames for one explorer (default: 300; with --slides, 800)",
    )
    command.add_argument(
        "--megabytes", type=float, metavar="MB", help="largest file (default: 8; slides, 15)"
    )
    command.set_defaults(run=_export)
    return parser


def _open(options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    folder = _copy(options.folder or _default_folder())
    ours = {"ServerApp.root_dir": folder, "LabApp.default_url": f"/lab/tree/{_course.START}"}
    theirs = " ".join(options.flags)
    flags = [f"--{name}={value}" for name, value in ours.items() if name not in theirs]
    LabApp.launch_instance([*flags, *options.flags])


def _default_folder() -> Path:
    if Path(_course.START).exists():
        return Path()
    return _course.FOLDER if _course.IN_CHECKOUT else Path(DEFAULT_FOLDER)


def _copy(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    copied = len(_course.copy(folder))
    kept = len(_course.notebooks()) - copied
    print(f"The course is in {folder}: {copied} notebooks copied, {kept} left as they were.")
    return folder


def _data(options: argparse.Namespace) -> None:
    from etu_lab import datasets

    datasets.download(*options.names)


def _export(options: argparse.Namespace) -> None:
    from etu_lab.teaching._export.command import export

    budgets = {"frames": options.frames, "megabytes": options.megabytes}
    export(options.notebooks, options.to, slides=options.slides, **budgets)
