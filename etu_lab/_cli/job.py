"""Run `etu-lab compare` and `etu-lab decide`: the workbench, with no notebook."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from etu_lab import _job, rules, scores
from etu_lab._cli import flags, printing
from etu_lab._cli.printing import Done
from etu_lab._tables.source import file_bytes
from etu_lab.scores import Choices

_QUIET_SECONDS = 2  # shorter work shows no progress

_Progress = Callable[[float], object]


def run(**given: Any) -> str:
    """Do the job, and return what came of it."""
    options = Namespace(**given)
    flags.check(options)
    options.rule = flags.rule(options.rule)
    with _progress() as reached:
        if _job.is_rule(options.labelled.name, file_bytes(options.labelled)):
            done = _from_saved_rule(options, reached)
        else:
            done = _from_labelled_file(options, reached)
    return printing.as_json(done) if options.json else printing.as_text(done)


def _from_labelled_file(options: Namespace, reached: _Progress) -> Done:
    choices = _choices(options)
    labelled = _read(options.labelled, choices)
    reached(0.2)
    new = None
    size = options.batch_size
    size_was_chosen = size is not None
    if options.new:  # the other choices reach it through the labelled file's reading
        predicted = False if choices.predicted is False else None
        for_both = Choices(predicted=predicted, margins=choices.margins)
        new = _read(options.new, _for_new(for_both, options), labelled.data.reading, is_new=True)
        if not size_was_chosen:
            size = str(len(new.table))
    judging = _job.Judging(
        metric=options.metric or "f1",
        zero=int(options.zero_division or 0),
        size=size,
        cap=options.cap,
        forward=options.forward,
        size_was_chosen=size_was_chosen,
    )
    with flags.in_errors(is_new=False):
        report = _job.compare(labelled, judging, lambda share: reached(0.4 + 0.4 * share))
    done = Done(origin=labelled, decider=report, metric=judging.metric)
    if new:
        deciding = _job.Deciding(rule=options.rule, size_was_chosen=size_was_chosen)
        return _decide(done, new, deciding, options.to)
    if options.save:
        report.save(options.save, rule=options.rule)
        rule = options.rule or report.best
        receipt = f"Saved the rule “{rule}” as {options.save}."
        return replace(done, saved=options.save, rule=rule, receipt=receipt)
    return done


def _from_saved_rule(options: Namespace, reached: _Progress) -> Done:
    saved = _job.Saved(options.labelled.name, rules.load(options.labelled))
    flags.check_beside_rule(options)
    reached(0.2)
    choices = saved.choices(_for_new(_choices(options), options))
    new = _read(options.new, choices, saved.decider.reading, is_new=True)
    regrouped = options.by or options.new_by or options.batch_size
    deciding = _job.Deciding(
        rule=options.rule,
        cap=options.cap,
        size=options.batch_size,
        whole=saved.whole and not regrouped,
    )
    done = Done(origin=saved, decider=saved.decider, metric=saved.metric)
    return _decide(done, new, deciding, options.to)


def _decide(done: Done, new: _job.File, deciding: _job.Deciding, path: Path) -> Done:
    with flags.in_errors(is_new=True):
        outcome = _job.decide(done.decider, new, deciding)
    receipt = _job.save(outcome, done.origin.name, path)
    rule = outcome.flags.rule
    return replace(done, new=new, outcome=outcome, saved=path, rule=rule, receipt=receipt)


def _choices(options: Namespace) -> Choices:
    return Choices(
        score=options.score,
        label=options.label,
        positive=options.positive,
        by=options.by,
        predicted=options.predicted or (False if options.as_they_stand else None),
        margins=options.as_they_stand,
        times=options.times,
        dates=options.dates,
        repeats=options.repeats,
    )


def _for_new(choices: Choices, options: Namespace) -> Choices:
    """Add what --new-score, --new-by and --new-predicted say."""
    given = {"score": options.new_score, "by": options.new_by, "predicted": options.new_predicted}
    return replace(choices, **{name: value for name, value in given.items() if value})


def _read(path: Path, choices: Choices, reading: Any = None, is_new: bool = False) -> _job.File:
    with flags.in_errors(is_new=is_new, name=path.name):
        table = scores.load(path)
        file = _job.File(path.name, table, choices=choices, reading=reading, is_new=is_new)
        file.summary()  # which reads the columns, and asks if it cannot
    return file


@contextmanager
def _progress() -> Iterator[_Progress]:
    form = "{percentage:3.0f}% {bar:30} {elapsed}"
    pause = 0.1 if sys.stderr.isatty() else _QUIET_SECONDS
    with tqdm(
        total=1, delay=_QUIET_SECONDS, mininterval=pause, leave=False, bar_format=form
    ) as bar:
        yield lambda share: bar.update(share - bar.n)
