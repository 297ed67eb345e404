"""The result of a comparison, in figures and in words."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from etu_lab._maths.search import first_best
from etu_lab._shared.dates import in_time
from etu_lab._shared.inputs import Floats, Ints
from etu_lab.rules._decider import Decider, position
from etu_lab.rules._fitted import DAILY, ETU, EVERY, HALF, NAMES, PU, RIVALS, Task
from etu_lab.rules._trial import Trial

# A simpler rule is advised if its held-out score is within this much of the best.
MARGIN = 0.002
_CALLED = {HALF: "the cut at 0.5", PU: "tuned PU", DAILY: "the daily cut", ETU: "calibrated ETU"}


def advised(trial: Trial) -> str:
    """Return the simplest of the four rules whose score is within a small margin of the highest."""
    means = trial.means[: len(NAMES)]
    return NAMES[first_best(np.minimum(means, means.max() - MARGIN))]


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
    return (
        f"{text} The intervals describe the labelled rows only. Later batches can score well "
        "outside them, so keep checking some labels."
    )


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


@dataclass(frozen=True, eq=False, repr=False)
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
        return self._table(NAMES)

    @property
    def rivals(self) -> pd.DataFrame:
        """The same for two one-line rules, tuned on the same folds."""
        return self._table(RIVALS)

    @property
    def batches(self) -> pd.DataFrame:
        """Each held-out batch's score under each rule, in order of time if the keys have one."""
        frame = pd.DataFrame(self._trial.earned.T, self._keys, list(EVERY))
        with suppress(ValueError):
            frame = frame.iloc[np.argsort(in_time(list(self._keys)), kind="stable")]
        return frame.dropna()

    @property
    def advice(self) -> str:
        """Which rule to use, and the evidence against each of the others."""
        best, top = self.best, NAMES[first_best(self._trial.means[: len(NAMES)])]
        sentences = [f"Use {_CALLED[best]}."]
        if best != top:
            sentences.append(f"It is simpler than {_CALLED[top]}, and within {MARGIN} of it.")
        leads: dict[str, list[str]] = {"It beats": [], "It ties with": [], "But it loses to": []}
        wins, ties, losses = leads.values()
        for other in EVERY:
            value, low, high = self.lead(best, other)
            called = _CALLED.get(other, f"the one-line rule “{other}”")
            interval = f"({low:+z.3f} to {high:+z.3f})".replace("-", "−")
            if low > 0:
                wins.append(f"{called} by {value:.3f} {interval}")
            elif other in RIVALS and high < 0:
                losses.append(f"{called} by {-value:.3f} {interval}")
            elif other in RIVALS or (other != best and high > 0):
                ties.append(f"{called} {interval}")
        sentences += [f"{verb} {_listed(rules)}." for verb, rules in leads.items() if rules]
        sentences += ["So choose the one-line rule if you can."] if losses else []
        ranges = "Each range is a 95% interval for its lead in the mean score of a batch."
        return " ".join([*sentences, ranges])

    @property
    def thresholds(self) -> dict[str, float]:
        """The threshold of each of the four rules but ETU, fitted to all the labelled rows."""
        return {rule: cut for rule, cut in self._fitted.thresholds.items() if rule in NAMES}

    def lead(self, rule: str, other: str) -> tuple[float, float, float]:
        """Return how much better `rule` did than `other`, and the ends of a 95% interval."""
        one = np.eye(len(EVERY))
        return self._trial.estimate(one[position(rule)] - one[position(other)])

    def _table(self, rules: tuple[str, ...]) -> pd.DataFrame:
        rows = [self._earned[rule] for rule in rules]
        return pd.DataFrame(rows, pd.Index(rules, name="rule"), ["utility", "low", "high"])

    def __repr__(self) -> str:
        table = self._table(EVERY).to_string(float_format="{:z.3f}".format, index_names=False)
        return "\n".join([table, self.advice, self.method, *self.cautions])
