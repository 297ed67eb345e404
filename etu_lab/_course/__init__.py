"""Where the course's notebooks are. `copies` makes a learner's own copy of them."""

from pathlib import Path

START = "00_start_here.ipynb"
TALK = "talk.ipynb"
LAB = "lab.ipynb"
CLASS = "one_class.ipynb"
DECKS = TALK, CLASS  # which are slides, and not pages
_PACKAGED = Path(__file__).parent / "notebooks"
IN_CHECKOUT = not _PACKAGED.is_dir()
FOLDER = Path(__file__).parents[2] / "notebooks" if IN_CHECKOUT else _PACKAGED


def notebooks() -> list[Path]:
    """Return the lessons in order, then the pages to look things up in, then the short forms."""
    names = "which_rule.ipynb", "glossary.ipynb", "reading.ipynb", TALK, CLASS, LAB
    pages = [FOLDER / name for name in names]
    return [*sorted(FOLDER.glob("[0-9][0-9]_*.ipynb")), *pages]


def other_files() -> list[Path]:
    """Return what a learner has saved among the course's notebooks."""
    ours = {*notebooks(), FOLDER / "src", FOLDER / "jupytext.toml"}
    return sorted(path for path in FOLDER.glob("[!._]*") if path not in ours)


def page_name(stem: str) -> str:
    """Name a notebook's exported page. A site opens on the start notebook."""
    return "index" if stem == Path(START).stem else stem
