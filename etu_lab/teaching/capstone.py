"""The data of the course's last exercise: a real model's margins, on days that differ."""

import functools

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict

from etu_lab import datasets

__all__ = ["data"]


def data() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the past cases (`margin`, `label`), and the new ones (`day`, `margin`) to decide."""
    past, new = _labelled()
    return past.copy(), new.drop(columns="label")


@functools.cache
def _labelled() -> tuple[pd.DataFrame, pd.DataFrame]:
    """A positive is a handwritten 8, and the model sees only the top half of each image."""
    rng = np.random.default_rng(0)
    digits = datasets.load("digits")
    folds = KFold(shuffle=True, random_state=0)
    margins = cross_val_predict(
        RidgeClassifier(), digits.X[:, :32], digits.y, cv=folds, method="decision_function"
    )
    cases = pd.DataFrame({"margin": margins.round(6), "label": digits.y})
    past, pool = (cases.iloc[half] for half in np.array_split(rng.permutation(len(cases)), 2))
    days = []
    for day in range(1, 81):
        size = rng.integers(150, 500)
        rate = rng.choice([0.02, 0.05, 0.3, 0.5])
        chances = np.where(pool.label, rate / pool.label.sum(), (1 - rate) / (1 - pool.label).sum())
        days.append(pool.iloc[rng.choice(len(pool), size, p=chances)].assign(day=day))
    return past.reset_index(drop=True), pd.concat(days, ignore_index=True)[["day", *cases]]
