"""The lab's objects so far, and what its checks share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etu_lab._shared.inputs import Floats

Checked = tuple[tuple[Any, ...], str]


class NotYet(Exception):
    """An answer is wrong. The message is for the student."""


class Work:
    """The result of each step, under its name in the notebook: the student's, or a stand-in."""

    train: pd.DataFrame
    valid: pd.DataFrame
    test: pd.DataFrame
    model: Any
    scores: Floats
    calibrated: Any
    f1_threshold: float
    cost_threshold: float
    test_chances: Floats
    by_f1: NDArray[np.bool_]
    by_etu: NDArray[np.bool_]

    def __init__(self, flights: pd.DataFrame) -> None:
        self.flights = flights.copy()
        self.features = list(flights.columns.drop(["date", "disrupted"]))
        self.answers: dict[str, Any] = {}  # as the student last gave them, right or wrong

    def inputs(self, model: Any, rows: pd.DataFrame) -> Any:
        """Return the columns that a model was fitted to, which the student may have chosen."""
        if hasattr(model, "feature_names_in_"):
            return rows[list(model.feature_names_in_)]
        numbers = rows[self.features].select_dtypes("number")
        if getattr(model, "n_features_in_", None) == numbers.shape[1]:
            return numbers.to_numpy()
        return rows[self.features].to_numpy()

    def chances(self, model: Any, rows: pd.DataFrame) -> Floats:
        """Return a model's probability that each flight is disrupted."""
        return model.predict_proba(self.inputs(model, rows))[:, 1]


def one_each(answer: Any, name: str, rows: pd.DataFrame, part: str) -> Floats:
    """Return an answer as an array, if it has one number for each of these flights."""
    values = np.squeeze(np.asarray(answer, dtype=float))
    if values.ndim == 2 and values.shape[1] == 2:
        raise NotYet(
            f"`{name}` has two columns, as `predict_proba` gives one for each class. "
            "Keep the column of the disrupted class, with `[:, 1]`."
        )
    if values.shape != (len(rows),):
        raise NotYet(
            f"`{name}` should have one value for each of the {len(rows):,} flights in `{part}`, "
            f"but has {values.size:,}."
        )
    return values


def one_number(answer: Any, name: str) -> float:
    values = np.asarray(answer, dtype=float)
    if values.size != 1:
        raise NotYet(f"`{name}` should be a single number, but holds {values.size:,}.")
    if not np.isfinite(values).all():
        raise NotYet(f"`{name}` is `{values.item()}`. Did you divide by zero on the way?")
    return values.item()


def same(one: Floats, other: Floats) -> bool:
    return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=1e-6)
