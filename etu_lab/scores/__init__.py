"""Read a model's scores, and the true labels if they are there, from a file or a DataFrame.

A file goes one way: `etu_lab._tables` makes text cells of it, under the header that `_header`
finds; `_roles` chooses columns by the table in `_names`, or `_reading` as in an earlier file;
`_result` reads those, with `_columns`, `_classes` and `_keys`; and `_checks` asks if the values
do not fit.
"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from etu_lab._tables import table
from etu_lab.scores._header import above_numbers
from etu_lab.scores._keys import TIMES as TIMES
from etu_lab.scores._keys import timed as timed
from etu_lab.scores._result import Scores, interpret
from etu_lab.scores._result import ask_for_labels as ask_for_labels
from etu_lab.scores._roles import Choices

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["read"]


def read(
    path: "str | os.PathLike[str] | pd.DataFrame",
    score: str | int | None = None,
    label: str | int | None = None,
    positive: object = None,
    *,
    by: str | int | Sequence[str | int] | None = None,
    predicted: str | int | None = None,
    margins: bool = False,
    times: str | None = None,
    dates: str | None = None,
    repeats: bool = False,
    reading: dict[str, Any] | None = None,
) -> Scores:
    """Read a table of scores as a person, a spreadsheet or another library saved it.

    The separator, the encoding and the header are worked out. A column is taken unasked only if
    it has a usual name, such as "score" or "y_true". Where a file can be read in two ways, or a
    row cannot be read, a ValueError names the cause and the choices.

    Parameters
    ----------
    path
        A text table (gzipped or not), an .xlsx workbook, a Parquet file, or a DataFrame.
    score, label
        A column's name, or its position from 0. ``label=False`` reads the scores alone.
    positive
        The label of the positive class. Not needed for 0/1, -1/+1, true/false or yes/no.
    by
        The column that names each row's batch, such as its day. A list of columns gives tuples.
    predicted
        The column of predicted classes, if the score is the confidence in whichever class was
        predicted. ``predicted=False`` says that it is not.
    margins
        The scores are raw margins, though nearly all of them lie between 0 and 1.
    times : {"day", "hour", "exact"}, optional
        How times become batches. A day is one, but if it has only a few times, you are asked.
    dates : {"dmy", "mdy", "ymd"}, optional
        The order in dates such as 01/02/24. Given it, the batches are spelled as in 2024-02-01.
    repeats
        Rows that share an id are different cases.
    reading
        The ``reading`` of an earlier file, or of a saved rule. This file is read in the same way.

    Returns
    -------
    Scores
        ``scores``, ``labels`` (0/1, or None) and ``groups`` (text, or None) in the file's order;
        the columns and the ``positive`` class taken; and ``notes`` on what was skipped or assumed.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "week.csv")
    ...     _ = path.write_text("Day;Risk;Actual\\nMon;91,5%;yes\\nTue;4%;no", encoding="utf-8")
    ...     week = read(path, by="day")
    >>> week
    2 scores from column 'Risk', labels from 'Actual': 1 positive ('yes'). Batches from 'Day'.
    >>> week.scores, week.labels, week.groups.tolist()
    (array([0.915, 0.04 ]), array([1, 0]), ['Mon', 'Tue'])
    """
    choices = Choices(
        score=score,
        label=label,
        positive=positive,
        by=by,
        predicted=predicted,
        margins=margins,
        times=times,
        dates=dates,
        repeats=repeats,
    )
    return interpret(load(path), choices, reading)


def load(source: Any) -> table.Table:
    """Return the cells of a file or a DataFrame of scores."""
    return table.load(source, above_numbers)


def parse(content: bytes) -> table.Table:
    """Return the cells in the bytes of such a file."""
    return table.parse(content, above_numbers)
