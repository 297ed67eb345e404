"""The result of a comparison, in figures and in words."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from etu_lab import metrics
from etu_lab._maths.search import first_best
from etu_lab._shared.inputs import Floats, Ints
from etu_lab._shared.time_order import in_time
from etu_lab.rules._decider import Decider
from etu_lab.rules._fitted import ALL, COMMON, DAILY, ETU, HALF, NAMES, NEAR, PU, TOP, Task
from etu_lab.rules._trial import Trial

# A simpler rule is advised if its held-out score is within this much of the best.
MARGIN = 0.002
SEVERAL = 2  # times the flags of another rule, which the advice then points out
_LEGEND = (
    "The score and the flags are means for a batch, and low to high is a 95% interval. Precision, "
    "recall and pooled take all the rows together."
)
_CALLED = {
    HALF: "the cut at 0.5",
    PU: "tuned PU",
    DAILY: "the daily cut",
    ETU: "calibrated ETU",
    TOP: f"the one-line rule “{TOP}”",
    NEAR: f"the one-line rule “{NEAR}”",
    ALL: f"the baseline “{ALL}”",
    COMMON: f"the baseline “{COMMON}”",
}


def advised(trial: Trial, task: Task) -> str:
    """Return the simplest of the best of the four rules, or a rival that clearly beats it."""
    four = trial.means[: len(NAMES)]
    one = np.eye(len(task.rules))
    simplest = first_best(np.minimum(four, four.max() - MARGIN))
    for rival in len(NAMES) + np.argsort(-trial.means[len(NAMES) :], kind="stable"):
        lead, low, _ = trial.estimate(one[rival] - one[simplest])
        if low > 0 and lead > MARGIN:
            return task.rules[rival]
    return NAMES[simplest]


def described(trial: Trial, batches: Ints | int, task: Task) -> str:
    """Say how the rows were used."""
    rows = len(trial.held_out)
    if isinstance(batches, int):
        text = (
            f"{rows:,} rows were held out in {trial.folds} folds and dealt at random into batches "
            f"of {trial.size:,}, which assumes that all batches are alike."
        )
        if trial.size != batches:
            capped = "" if trial.cap is None else f", with a cap of {trial.cap:,},"
            text += f" To save time, those{capped} are used in place of batches of {batches:,}."
    elif first := int(np.isnan(trial.earned[0]).sum()):
        text = (
            f"Of {rows:,} rows in {batches.max() + 1:,} batches, the earliest {first:,} batches "
            f"served only for fitting. The rest were judged in {trial.folds} folds, each by "
            "rules fitted to earlier batches. Each batch counts equally."
        )
    else:
        text = (
            f"{rows:,} rows in {batches.max() + 1:,} batches were held out in {trial.folds} folds, "
            "a whole batch at a time. Each batch counts equally."
        )
    if task.raw:
        text += " The scores are not probabilities, so 0.5 applies to their calibrated values."
    if task.own_maps:
        text += " For ETU each tag was calibrated on its own, which fitted better than one map."
    return (
        f"{text} The intervals describe the labelled rows only. Later batches can score well "
        "outside them, so keep checking some labels."
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report(Decider):
    """How the rules did on held-out batches. `compare` makes it.

    Attributes
    ----------
    best : str
        The advised rule.
    method : str
        How the rows were used.
    cautions : tuple of str
        Reasons to doubt the advice.
    held_out : array
        Each labelled row's calibrated probability, from maps that were fitted without it. With
        `forward` it is NaN in the earliest batches, which were never judged.
    """

    method: str
    cautions: tuple[str, ...]
    held_out: Floats
    _trial: Trial
    _keys: pd.Index

    @property
    def table(self) -> pd.DataFrame:
        """Each rule's mean score on a batch, `utility`, and its 95% interval, `low` to `high`."""
        return self._frame(list(self._earned.values()), ["utility", "low", "high"])

    @property
    def rivals(self) -> pd.DataFrame:
        """The last rows of `table`: two one-line rules, and a baseline that ignores the scores."""
        return self.table.iloc[len(NAMES) :]

    @property
    def workload(self) -> pd.DataFrame:
        """Each rule's mean `flags` in a batch, and what it scores on all the held-out rows pooled.

        That is its `precision`, its `recall`, and the chosen metric, `pooled`.
        """
        judges = metrics.get("precision"), metrics.get("recall"), self._task.metric
        columns = [self._trial.flags, *(judge(*self._trial.shares) for judge in judges)]
        return self._frame(np.transpose(columns), ["flags", "precision", "recall", "pooled"])

    @property
    def summary(self) -> pd.DataFrame:
        """`table` and `workload`, with a `verdict`: whether each rule ties with the advised one."""
        verdicts = [self._verdict(rule) for rule in self._task.rules]
        return self.table.assign(verdict=verdicts).join(self.workload)

    @property
    def batches(self) -> pd.DataFrame:
        """Each held-out batch's score under each rule, in order of time if the keys have one."""
        frame = pd.DataFrame(self._trial.earned.T, self._keys, list(self._task.rules))
        with suppress(ValueError):
            frame = frame.iloc[np.argsort(in_time(list(self._keys)), kind="stable")]
        return frame.dropna()

    @property
    def advice(self) -> str:
        """Which rule to use, how it compares with the next best, and what it costs."""
        others = self.table.utility.drop(self.best).sort_values(ascending=False, kind="stable")
        runner_up = others.index[0]
        sentences = [f"Use {_CALLED[self.best]}.", self._against(runner_up)]
        # The next best may flag just as many, so look at the usual tuned thresholds too.
        usual = [rule for rule in others.index if rule in (runner_up, PU, DAILY)]
        flags = self.workload["flags"]
        lighter = [rule for rule in usual if flags[self.best] > SEVERAL * flags[rule] > 0]
        if lighter:
            sentences.append(self._cost(lighter[0]))
        if self._verdict(self._task.baseline) == "ties":
            sentences.append("It does no better than ignoring the model, whose scores add little.")
        return " ".join(sentences)

    @property
    def thresholds(self) -> dict[str, float]:
        """The threshold of each of the four rules but ETU, fitted to all the labelled rows."""
        return {rule: cut for rule, cut in self._fitted.thresholds.items() if rule in NAMES}

    def lead(self, rule: str, other: str) -> tuple[float, float, float]:
        """Return how much better `rule` did than `other`, and the ends of a 95% interval."""
        one = np.eye(len(self._task.rules))
        position = self._task.position
        return self._trial.estimate(one[position(rule)] - one[position(other)])

    def _verdict(self, rule: str) -> str:
        if rule == self.best:
            return "advised"
        return "loses" if self.lead(self.best, rule)[1] > 0 else "ties"

    def _against(self, other: str) -> str:
        value, low, high = self.lead(self.best, other)
        interval = f"{low:+z.3f} to {high:+z.3f}".replace("-", "−")
        if low > 0:
            lead = f"{value:.3f} (95% interval {interval})"
            return f"It beats the next best, {_CALLED[other]}, by {lead}."
        if value < 0 and other in NAMES and self.best in NAMES:
            return f"It is simpler than {_CALLED[other]}, and within {MARGIN} of it."
        return f"It ties with {_CALLED[other]}: a 95% interval for its lead is {interval}."

    def _cost(self, other: str) -> str:
        ours, theirs = (self.summary.loc[rule] for rule in (self.best, other))
        return (
            f"But it needs {ours['flags'] / theirs['flags']:.1f} times the reviews of "
            f"{_CALLED[other]}: {ours['flags']:,.2f} flags a batch against {theirs['flags']:,.2f}, "
            f"for a mean score of {ours.utility:z.3f} against {theirs.utility:z.3f}, and a pooled "
            f"score of {ours.pooled:z.3f} against {theirs.pooled:z.3f}."
        )

    def _frame(self, rows: Any, columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(rows, pd.Index(self._task.rules, name="rule"), columns)

    def _printed(self, score: str = "utility") -> str:
        table = self.summary.rename(columns={"utility": score})
        text = table.to_string(
            float_format="{:z.3f}".format, formatters={"flags": "{:,.1f}".format}, index_names=False
        )
        return f"{text}\n{_LEGEND}"

    def __repr__(self) -> str:
        return "\n".join([self._printed(), self.advice, self.method, *self.cautions])
