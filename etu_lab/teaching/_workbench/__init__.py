"""Lesson 11's tool: load scores, compare four rules on them, and save decisions.

The work is done by `etu_lab._job`. Here, `tool` holds the widgets, `files` takes a file
(through `upload`), and `markup` and `figure` show results.
"""

import os


def workbench(
    labelled: str | os.PathLike[str] | None = None, batch: str | os.PathLike[str] | None = None
) -> object:
    """Return the tool for your own scores. It shows itself when it ends a cell.

    Parameters
    ----------
    labelled
        A file of scores and true labels, or a saved rule, to open on in place of the example.
    batch
        A file of new scores to decide.
    """
    from etu_lab.teaching._workbench.tool import Workbench  # slow, and no other lesson needs it

    return Workbench(labelled, batch)
