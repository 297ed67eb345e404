"""Tables 2 and 3 of the paper: rerun them, or read the stored results.

``python -m etu_lab.experiments`` regenerates the stored file. The methods are

- ``logistic``: logistic regression's probabilities, then exact ETU (in both tables);
- ``zeroth``, ``second``: the same probabilities, then an approximation to ETU (Table 2);
- ``isotron``: Isotron's probabilities, then exact ETU (Table 3, like the next two);
- ``recalibrated``: logistic regression, one isotonic fit, then exact ETU;
- ``pu``: logistic regression, then a threshold tuned on held-out training rows.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from etu_lab import datasets, metrics, pu
from etu_lab._shared.inputs import Floats, Ints, as_count, as_scores
from etu_lab.calibration import Isotonic
from etu_lab.estimators import Isotron, decide

__all__ = ["paper", "run", "stored", "summary"]

_RESULTS = Path(__file__).parent
_METRICS = ("f1", "jaccard")
_STORED_C = (1.0, 0.001)

# From Section 5.2. The remaining rows are the test set, whose size then matches the paper's too.
_TRAINING_ROWS = {
    "letters": 16000,
    "scene": 1137,
    "yeast": 1500,
    "webpage": 6956,
    "spambase": 3071,
    "image": 1300,
    "breast_cancer": 463,
}


def run(
    names: str | Iterable[str] | None = None,
    *,
    C: ArrayLike = 1.0,
    splits: int = 10,
    rng: int | np.random.Generator | None = 0,
    progress: bool = True,
) -> pd.DataFrame:
    """Score every method of Tables 2 and 3 on random splits into training and test rows.

    Parameters
    ----------
    names : str or list of str
        Data sets, as in `etu_lab.datasets`; by default the paper's seven, which take minutes.
        The paper's sets are split at its sizes, and the others two to one.
    C : float or list of float
        Logistic regression's inverse regularisation. A list costs less than a run for each value.
    splits : int
        How many splits. With the same `rng`, a shorter run repeats the first splits of a longer.
    rng : int or Generator
        Seeds the splits, which are the same for every `C` and whichever other sets are run.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        Columns dataset, C, metric, method, split and score. The score is taken on the whole test
        set as one batch, and averaged over classes where there are several.

    Examples
    --------
    >>> results = run("breast_cancer_diagnostic", splits=2, progress=False)
    >>> results.groupby("method", sort=False).score.min().gt(0.85).to_dict()
    ... # doctest: +NORMALIZE_WHITESPACE
    {'logistic': True, 'zeroth': True, 'second': True, 'isotron': True, 'recalibrated': True,
     'pu': True}
    """
    strengths = list(dict.fromkeys(as_scores(np.atleast_1d(C), "C").tolist()))
    if min(strengths) <= 0:
        raise ValueError(f"C must be above 0, but {min(strengths)} is not.")
    splits = as_count(splits, "splits", 1)
    if names is None:
        names = list(_TRAINING_ROWS)
    elif isinstance(names, str):
        names = [names]
    # Loading comes first, so that a missing set is reported before minutes of work.
    problems = {name: _one_against_the_rest(datasets.load(name)) for name in names}
    if not problems:
        raise ValueError("names is empty. Pass at least one data set, such as 'digits'.")
    seeds = np.random.default_rng(rng).integers(2**32, size=splits)

    rows = []
    total = splits * sum(Y.shape[1] for _, Y in problems.values())
    with tqdm(total=total, unit="fit", disable=not progress) as bar:
        for (name, (X, Y)), (split, seed) in product(problems.items(), enumerate(seeds)):
            bar.set_description(name)
            train, test = _split(name, len(X), seed)
            scaler = StandardScaler().set_output(transform="default").fit(X[train])
            X_train, X_test = scaler.transform(X[train]), scaler.transform(X[test])
            for y in Y.T:
                for c, metric, method, labels in _decisions(X_train, y[train], X_test, strengths):
                    score = metrics.get(metric).score(y[test], labels)
                    rows.append((name, c, metric, method, split, score))
                bar.update()
    keys = ["dataset", "C", "metric", "method", "split"]
    table = pd.DataFrame(rows, columns=[*keys, "score"])
    return table.groupby(keys, sort=False, as_index=False).mean()


def stored() -> pd.DataFrame:
    """Return what ``run(C=[1, 0.001])`` gave on the paper's seven data sets, to six decimals.

    Examples
    --------
    >>> list(stored().columns)
    ['dataset', 'C', 'metric', 'method', 'split', 'score']
    """
    return pd.read_csv(_RESULTS / "stored.csv", encoding="utf-8", comment="#")


def paper() -> pd.DataFrame:
    """Return the values printed in Tables 2 and 3, in columns dataset, metric, method and score.

    The paper's "first" order approximation is ``zeroth`` here.

    Examples
    --------
    >>> print(paper().set_index(["dataset", "metric", "method"]).score["webpage", "f1", "isotron"])
    0.7362
    """
    table = pd.read_csv(_RESULTS / "paper.csv", encoding="utf-8", comment="#")
    return table.melt(["dataset", "metric"], var_name="method", value_name="score")


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Reduce the output of `run` or `stored` to one row per dataset, C, metric and method.

    The columns mean and sd are taken over splits; paper is the printed value, or NaN.

    Examples
    --------
    >>> list(summary(stored()).columns)
    ['dataset', 'C', 'metric', 'method', 'mean', 'sd', 'paper']
    """
    cells = results.groupby(["dataset", "C", "metric", "method"], sort=False, as_index=False)
    printed = paper().rename(columns={"score": "paper"})
    return cells.score.agg(mean="mean", sd="std").merge(printed, how="left")


def _one_against_the_rest(data: datasets.Dataset) -> tuple[Floats, Ints]:
    """Return the features, and one 0/1 column for each binary problem."""
    if data.name == "scene":  # The paper's sizes count the photographs with exactly one label.
        single = data.y.sum(axis=1) == 1
        return data.X[single], data.y[single]
    if data.name == "letters":
        return data.X, (data.y[:, None] == np.unique(data.y)).astype(np.int64)
    return data.X, data.y.reshape(len(data.X), -1)


def _split(name: str, rows: int, seed: int) -> list[Ints]:
    order = np.random.default_rng(seed).permutation(rows)
    return np.split(order, [_TRAINING_ROWS.get(name, 2 * rows // 3)])


def _logistic(X: Floats, y: Ints, C: float) -> LogisticRegression:
    # C is each row's weight against the penalty. As a parameter, scikit-learn 1.10 renames it.
    return LogisticRegression(max_iter=10_000).fit(X, y, sample_weight=C)


def _decisions(
    X: Floats, y: Ints, X_test: Floats, strengths: list[float]
) -> Iterator[tuple[float, str, str, NDArray[Any]]]:
    """Yield C, metric, method and the decisions on `X_test`, whose labels are never seen here."""
    isotron = Isotron().fit(X, y)
    linked = isotron.predict_proba(X_test)[:, 1], isotron.decision_function(X_test)
    by_isotron = {metric: decide(*linked, metric) for metric in _METRICS}
    cut = 2 * len(y) // 3  # The rows are shuffled already, so the last third is a random third.
    for C in strengths:
        model = _logistic(X, y, C)
        scores = model.decision_function(X_test)
        eta = expit(scores)
        recalibrated = Isotonic().fit(model.decision_function(X), y).predict(scores)
        pu_model = _logistic(X[:cut], y[:cut], C)
        for metric in _METRICS:
            threshold = pu.tune(y[cut:], pu_model.decision_function(X[cut:]), metric).threshold
            yield C, metric, "logistic", decide(eta, scores, metric)
            yield C, metric, "zeroth", decide(eta, scores, metric, method="zeroth")
            yield C, metric, "second", decide(eta, scores, metric, method="second")
            yield C, metric, "isotron", by_isotron[metric]
            yield C, metric, "recalibrated", decide(recalibrated, scores, metric)
            yield C, metric, "pu", pu_model.decision_function(X_test) >= threshold
