"""`etu-lab open`, `copy` and `data`."""

import os
import shlex
import sysconfig
from pathlib import Path

from etu_lab import _course, datasets
from etu_lab._cli.options import FOLDER
from etu_lab._course import copies

_NEWER = "To get the new ones beside them, run in a terminal: etu-lab copy {} --newer"


def open_lab(folder: Path | None, flags: list[str]) -> None:
    """Copy any missing notebooks, and start JupyterLab on them."""
    from jupyterlab.labapp import LabApp

    folder = (folder or _usual_folder()).resolve()
    ours: dict[str, object] = {
        "ServerApp.root_dir": folder,
        "LabApp.default_url": f"/lab/tree/{_course.START}",
    }
    if copy(folder).older:  # our extension shows this, since the server's log soon buries it here
        notice = f"Some of your notebooks are older than the course. {_NEWER.format('.')}"
        ours["ServerApp.tornado_settings"] = {"page_config_data": {"etuLabNotice": notice}}
    if os.name == "posix":  # Jupyter might start a login shell, and Debian's resets the PATH
        ours["ServerApp.terminado_settings"] = {"shell_command": [os.environ.get("SHELL", "sh")]}
    added = [f"--{name}={value}" for name, value in ours.items() if name not in " ".join(flags)]
    # So that JupyterLab's terminals find `etu-lab`, even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # more only slow the lessons' small fits
    LabApp.launch_instance([*added, *flags])


def _usual_folder() -> Path:
    """The copy that we stand in, or else the learner's own: never a checkout's paired notebooks."""
    if Path(_course.START).exists() and Path.cwd().resolve() != _course.FOLDER.resolve():
        return Path()
    return _course.FOLDER.with_name(FOLDER) if _course.IN_CHECKOUT else Path(FOLDER)


def copy(folder: Path, no_solutions: bool = False, newer: bool = False) -> copies.Copied:
    """Copy the notebooks that the folder lacks, and say what the learner should know."""
    folder = folder.resolve()
    done = copies.copy(folder, solutions=not no_solutions, newer=newer)
    new, kept = len(done.new), len(done.kept)
    print(f"The course is in {folder}: {new} notebooks copied, {kept} left as they were.")
    if kept and no_solutions:
        print("Those that were left may hold solutions. For a set with none, name a new folder.")
    if done.answered:
        print(f"These start from the work saved in {_course.FOLDER}: {_names(done.answered)}.")
    if done.unreadable:
        print(f"These cannot be read in {_course.FOLDER}, and were left out: ", end="")
        print(f"{_names(done.unreadable)}. See `git status`.")
    if not kept and (strays := _course.other_files()):
        print(f"Your other files are still in {_course.FOLDER}: {_names(strays)}.")
    if done.older:
        print(f"These are older than the installed course: {_names(done.older)}.")
        print(_NEWER.format(_quoted(folder)))
    return done


def _names(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _quoted(path: Path) -> str:
    return shlex.quote(str(path)) if os.name == "posix" else f'"{path}"'


def download(names: list[str]) -> None:
    """Fetch data sets."""
    datasets.download(*names)
