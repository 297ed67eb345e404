"""`etu-lab open`, `copy` and `data`."""

import os
import sysconfig
from pathlib import Path

from etu_lab import datasets
from etu_lab._cli.options import FOLDER
from etu_lab.teaching import _course


def open_lab(folder: Path | None, flags: list[str]) -> None:
    """Copy any missing notebooks, and start JupyterLab on them."""
    from jupyterlab.labapp import LabApp

    usual = _course.FOLDER if _course.IN_CHECKOUT else Path(FOLDER)
    folder = copy(folder or (Path() if Path(_course.START).exists() else usual))
    ours: dict[str, object] = {
        "ServerApp.root_dir": folder,
        "LabApp.default_url": f"/lab/tree/{_course.START}",
    }
    if os.name == "posix":  # Jupyter might start a login shell, and Debian's resets the PATH
        ours["ServerApp.terminado_settings"] = {"shell_command": [os.environ.get("SHELL", "sh")]}
    added = [f"--{name}={value}" for name, value in ours.items() if name not in " ".join(flags)]
    # So that JupyterLab's terminals find `etu-lab`, even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # more only slow the lessons' small fits
    LabApp.launch_instance([*added, *flags])


def copy(folder: Path, no_solutions: bool = False) -> Path:
    """Copy the notebooks that the folder lacks, and say so."""
    folder = folder.resolve()
    copied = len(_course.copy(folder, solutions=not no_solutions))
    kept = len(_course.notebooks()) - copied
    print(f"The course is in {folder}: {copied} notebooks copied, {kept} left as they were.")
    if kept and no_solutions:
        print("Those that were left may hold solutions. For a set with none, name a new folder.")
    return folder


def download(names: list[str]) -> None:
    """Fetch data sets."""
    datasets.download(*names)
