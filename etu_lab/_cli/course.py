"""`etu-lab open`, `copy` and `data`."""

import argparse
import os
import sysconfig
from pathlib import Path
from typing import Any

DEFAULT_FOLDER = "etu-lab-notebooks"


def add_to(commands: Any) -> None:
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
    command.add_argument(
        "--no-solutions", action="store_true", help="leave out the solutions, and keep the hints"
    )
    command.set_defaults(run=lambda options: _copy(options.folder, not options.no_solutions))

    command = commands.add_parser("data", help="download the paper's data sets and Adult")
    command.add_argument("names", nargs="*", metavar="NAME", help="which sets (default: all)")
    command.set_defaults(run=_data)


def _open(options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    from etu_lab.teaching import _course

    folder = _copy(options.folder or _default_folder())
    ours: dict[str, object] = {
        "ServerApp.root_dir": folder,
        "LabApp.default_url": f"/lab/tree/{_course.START}",
    }
    if os.name == "posix":  # Jupyter might start a login shell, and Debian's resets the PATH
        ours["ServerApp.terminado_settings"] = {"shell_command": [os.environ.get("SHELL", "sh")]}
    theirs = " ".join(options.flags)
    flags = [f"--{name}={value}" for name, value in ours.items() if name not in theirs]
    # So that JupyterLab's terminals find `etu-lab`, even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    LabApp.launch_instance([*flags, *options.flags])


def _default_folder() -> Path:
    from etu_lab.teaching import _course

    if Path(_course.START).exists():
        return Path()
    return _course.FOLDER if _course.IN_CHECKOUT else Path(DEFAULT_FOLDER)


def _copy(folder: Path, solutions: bool = True) -> Path:
    from etu_lab.teaching import _course

    folder = folder.expanduser().resolve()
    copied = len(_course.copy(folder, solutions=solutions))
    kept = len(_course.notebooks()) - copied
    print(f"The course is in {folder}: {copied} notebooks copied, {kept} left as they were.")
    if kept and not solutions:
        print("Those that were left may hold solutions. For a set with none, name a new folder.")
    return folder


def _data(options: argparse.Namespace) -> None:
    from etu_lab import datasets

    datasets.download(*options.names)
