"""The link that opens a notebook of a public git repository on mybinder.org."""

import re
from pathlib import Path
from urllib.parse import quote

from etu_lab import _course

# As a browser shows it, or as `git remote -v` does. One with a password in it does not match.
_ADDRESS = re.compile(
    r"(?:https://(?P<host>[\w.-]+(?::\d+)?)/|git@(?P<ssh>[\w.-]+):)"
    r"(?P<name>[\w.~-]+?(?:/[\w.~-]+?)*)(?P<end>\.git)?/?",
    re.ASCII,
)


def link(repository: str, notebook: Path) -> str:
    """Return the address that opens `notebook` from the repository's default branch.

    >>> link("git@github.com:me/course.git", Path("02_metrics.ipynb"))
    'https://mybinder.org/v2/gh/me/course/HEAD?labpath=notebooks%2F02_metrics.ipynb'
    """
    path = quote(_place(notebook), safe="")
    return f"https://mybinder.org/v2/{_provider(repository)}/HEAD?labpath={path}"


def _provider(repository: str) -> str:
    if found := _ADDRESS.fullmatch(repository.strip()):
        host = (found["host"] or found["ssh"]).lower()
        name = found["name"]
        if host.removeprefix("www.") != "github.com":
            return "git/" + quote(f"https://{host}/{name}{found['end'] or ''}", safe="")
        if name.count("/") == 1:
            return f"gh/{name}"
    raise ValueError(
        "--repository takes the address of a public git repository, with no user name, password "
        "or branch in it, such as https://github.com/OWNER/REPOSITORY."
    )


def _place(notebook: Path) -> str:
    """A copy of a lesson, or its text source, stands for the course's own notebook."""
    if notebook.stem in (path.stem for path in _course.notebooks()):
        return f"notebooks/{notebook.stem}.ipynb"
    for folder in notebook.resolve().parents:
        if (folder / ".git").exists():
            return notebook.resolve().relative_to(folder).as_posix()
    raise ValueError(
        f"{notebook} is in no git checkout, so Binder could not open it. "
        "Move it into your repository, or leave out --repository."
    )
