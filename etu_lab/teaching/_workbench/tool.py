"""The workbench's three steps. A widget changes one setting, and all else follows from them."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import ipywidgets
import traitlets
from IPython.display import display
from PIL import Image

from etu_lab import _job, rules
from etu_lab._shared.saving import next_free
from etu_lab._tables.source import MAX_MB
from etu_lab.rules import ALL, NAMES, RIVALS
from etu_lab.scores import Choices
from etu_lab.teaching._figures import compact_png, show_picture
from etu_lab.teaching._notebook import replace_earlier_run
from etu_lab.teaching._workbench import example, figure, markup
from etu_lab.teaching._workbench.files import FilePanel, button, errors_in, show
from etu_lab.teaching._workbench.markup import paragraph

METRICS = {
    "F1": "f1",
    "F2": "f2",
    "F0.5": "f0.5",
    "Jaccard": "jaccard",
    "balanced accuracy": "am",
    "G-mean": "gmean",
    "MCC": "mcc",
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
}
_PRIVACY = (
    "Binder is a public service: upload nothing private there. On your own computer, your files "
    "stay on it."
)
_RULES = *NAMES, *RIVALS, ALL

_Path = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Settings:
    """All that the user has chosen. All else is derived from it."""

    labelled: _job.File | _job.Saved | None = None
    judging: _job.Judging = _job.Judging()
    new: _job.File | None = None
    deciding: _job.Deciding = _job.Deciding()


class _Typed(ipywidgets.Text):
    """A number as it was typed. IntText would turn 2.5 into 2, and say nothing."""

    value = traitlets.CUnicode().tag(sync=True)


class Workbench:
    """The tool. It shows itself when it ends a cell."""

    def __init__(self, labelled: _Path = None, batch: _Path = None) -> None:
        self.settings = Settings()
        self.result: rules.Decider | None = None
        self._picture: Image.Image | None = None
        self._known: _job.File | None = None  # the labelled file, once it makes sense
        self._to_decide: _job.File | None = None
        self._outcome: _job.Outcome | None = None
        self._plan = ""  # what is said of the outcome before it is saved
        self._written: dict[object, tuple[Path, str]] = {}  # under the present settings
        self._shown: Settings | None = None
        self._waiting = True  # while several widgets are set at once
        self._size_was_chosen = False

        self.labelled = FilePanel(True, self._loaded, button("Example", self._example))
        self.metric = ipywidgets.Dropdown(description="Metric", options=list(METRICS))
        self.size = _Typed("5", description="Cases in a batch", continuous_update=False)
        self.zero = ipywidgets.Dropdown(
            description="An empty day (0/0)", options=[("scores 0", 0), ("scores 1", 1)]
        )
        self.cap = _Typed(description="Cap on flags", placeholder="none", continuous_update=False)
        self.forward = ipywidgets.Dropdown(
            description="Fit the rules to",
            options=[("any other batches", False), ("earlier batches only", True)],
        )
        self.verdict = ipywidgets.HTML().add_class("etu-result")
        self.image = ipywidgets.Image().add_class("etu-picture")
        self.batch = FilePanel(
            False, lambda file: self._change(new=file), button("Clear", lambda: self.batch.clear())
        )
        self.rule = ipywidgets.Dropdown(description="Rule", options=["as advised", *_RULES])
        self.today = _Typed(
            description="Today's cap", placeholder="as saved", continuous_update=False
        )
        self.whole = ipywidgets.Dropdown(
            description="Decide the file",
            options=[("batch by batch", False), ("as one batch", True)],
        )
        self.target = ipywidgets.Text(description="Save as", placeholder="decisions.csv")
        self.save = button(
            "Save decisions", lambda: self._write(self._save), button_style="primary"
        )
        self.keep = button("Save the rule", lambda: self._write(self._keep))
        self.saved = ipywidgets.HTML().add_class("etu-saved")
        self.judging = _fields(self.metric, self.size, self.forward, self.zero, self.cap)
        self.size.observe(self._size_typed, "value")
        for widget in *self.judging.children, self.rule, self.today, self.whole, self.target:
            widget.observe(lambda _: self._change(), "value")

        style = files(__package__).joinpath("workbench.css").read_text(encoding="utf-8")
        kinds = f"CSV, .xlsx or Parquet, up to {MAX_MB} MB"
        self.box = ipywidgets.VBox(
            [
                ipywidgets.HTML(f"<style>{style}</style>" + paragraph(_PRIVACY, "notice")),
                _step(1, "Load scores with their true labels, or a saved rule", kinds),
                self.labelled.box,
                _step(2, "Say how you are judged"),
                self.judging,
                self.verdict,
                self.image,
                _step(3, "Decide new cases", "or, with no file here, the labelled ones"),
                self.batch.box,
                _fields(self.rule, self.today, self.whole, self.target, self.save, self.keep),
                self.saved,
            ]
        ).add_class("etu-workbench")
        if labelled is None:
            self._example()
        else:
            self.labelled.path.value = os.fspath(labelled)
        if batch is not None:
            self.batch.path.value = os.fspath(batch)
        if self.settings.new:  # only a starting point: no later file changes it
            self.size.value = len(self.settings.new.table)
        self._waiting = False
        self._change()

    def _ipython_display_(self) -> None:
        replace_earlier_run(self.box)
        display(self.box)
        # A saved widget cannot be reopened, so plain outputs follow. CSS hides them meanwhile.
        still = self.labelled.status.value + self.verdict.value
        display({"text/html": still, "text/plain": markup.as_text(still)}, raw=True)
        if self._picture:
            show_picture(self._picture, figure.ALT)

    def _example(self) -> None:
        self.labelled.open(example.NAME, example.example)

    def _loaded(self, file: _job.File | _job.Saved | None) -> None:
        """A saved rule brings its own settings for step 3, so none is left over from before."""
        new = self.settings.new
        if isinstance(file, _job.Saved):
            waiting = self._waiting
            self._waiting = True
            self.rule.index = 0
            self.today.value = ""
            self.whole.value = file.whole
            self.batch.forget_choices()
            new = new and replace(new, choices=Choices())
            self._waiting = waiting
        self._change(labelled=file, new=new)

    def _size_typed(self, _: object) -> None:
        self._size_was_chosen = not self._waiting

    def _change(self, **changed: Any) -> None:
        """Make the new settings, and bring up to date whatever depends on those that changed."""
        now = replace(self.settings, **changed)
        saved = isinstance(now.labelled, _job.Saved)
        judging = _job.Judging(
            metric=METRICS[self.metric.value],
            zero=self.zero.value,
            size=self.size.value,
            cap=self.cap.value.strip() or None,
            forward=self.forward.value,
            size_was_chosen=self._size_was_chosen,
        )
        deciding = _job.Deciding(
            rule=self.rule.value if self.rule.value in _RULES else None,
            cap=(self.today.value.strip() or None) if saved else None,
            whole=self.whole.value,
            size_was_chosen=saved or self._size_was_chosen,
        )
        self.settings = now = replace(now, judging=judging, deciding=deciding)
        if self._waiting:
            return
        before = self._shown
        self._shown = now
        self._written = {}
        self.saved.value = self._plan if before == now else ""
        self.box.add_class("etu-busy")
        if not before or (before.labelled, before.new) != (now.labelled, now.new):
            self._show_files(now)
        if not before or (before.labelled, before.judging) != (now.labelled, now.judging):
            self._show_comparison(now)
        if before != now:
            self._show_plan(now)
        self.box.remove_class("etu-busy")

    def _show_files(self, now: Settings) -> None:
        first = now.labelled
        new = now.new
        self._known = known = self.labelled.show(first) if isinstance(first, _job.File) else None
        self._to_decide = None if self.batch.name else known
        grouped = known and known.data.group_column
        saved = isinstance(first, _job.Saved)
        for widget, visible in (self.size, not grouped), (self.forward, grouped):
            show(widget, visible)
        for widget in self.judging, self.keep:
            show(widget, not saved)
        show(self.today, saved)
        if new and isinstance(first, _job.Saved):
            choices = first.choices(new.choices)
            self._to_decide = self.batch.show(
                replace(new, choices=choices, reading=first.decider.reading)
            )
        elif new and known and known.name != example.NAME:
            self._to_decide = self.batch.show(replace(new, reading=known.data.reading))
        elif new:
            text = (
                f"{new.name} cannot be decided yet. Load scores with their true labels, from the "
                "same model, in step 1."
            )
            if known:
                text += " The example knows nothing of your model."
            self.batch.status.value = paragraph(text, "error")
            show(self.batch.menus, False)

    def _show_comparison(self, now: Settings) -> None:
        self.result = self._picture = None
        with errors_in(self.verdict):
            if self._known:
                forward = now.judging.forward and self._known.data.groups is not None
                result = _job.compare(self._known, replace(now.judging, forward=forward))
                picture = figure.picture(result, self._known.data, self.metric.value)
                self.image.value = compact_png(picture)
                self.verdict.value = markup.verdict(result, self.metric.value, figure.ALT)
                self.result = result
                self._picture = picture
            elif isinstance(now.labelled, _job.Saved):
                self.result = now.labelled.decider
                self.verdict.value = paragraph("That was settled when the rule was saved.", "aside")
            else:
                self.verdict.value = paragraph("The comparison is waiting for step 1.", "aside")
        show(self.image, self._picture)

    def _show_plan(self, now: Settings) -> None:
        """Decide already, so that any warning is seen before a file is saved."""
        self._outcome = None
        if self.result and (file := self._to_decide):
            self.target.placeholder = "decisions.xlsx" if file.table.sheet else "decisions.csv"
            with errors_in(self.saved):
                self._outcome = found = _job.decide(self.result, file, now.deciding)
                how = found.batches
                rule = found.flags.rule
                text = f"{file.name} will be decided {how}, by the rule “{rule}”."
                if "since it has no" in how:
                    text += " If that column has another name, choose it under “Batch column”."
                self.saved.value = paragraph(text, "aside") + self._about(found)
        self._plan = self.saved.value

    def _about(self, outcome: _job.Outcome) -> str:
        own = "These are the labelled rows, so the rule has seen their answers."
        text = (
            paragraph(own, "aside") if outcome.file is self._known else paragraph(outcome.summary)
        )
        return text + markup.cautions(outcome.cautions)

    def _write(self, action: Callable[[], tuple[Path, str]]) -> None:
        """Save a file, unless this is a second click, and show the receipts."""
        if action in self._written and self._written[action][0].exists():
            return
        self.saved.value = paragraph("Saving…")
        with errors_in(self.saved):
            try:
                self._written[action] = action()
            except OSError as error:
                raise ValueError(
                    f"{error.filename or 'The file'} cannot be created: {error.strerror or error}. "
                    "Choose another folder or name."
                ) from None
            kept = [(path, text) for path, text in self._written.values() if path.exists()]
            receipts = "".join(paragraph(text) + markup.download(path) for path, text in kept)
            self.saved.value = receipts + (self._about(self._outcome) if self._outcome else "")

    def _save(self) -> tuple[Path, str]:
        if not (self._outcome and self.settings.labelled):
            cause = markup.as_text(self._plan) or "Settle the message above first."
            raise ValueError(f"Nothing was saved. {cause}")
        path = _free(self._target())
        return path, _job.save(self._outcome, self.settings.labelled.name, path)

    def _keep(self) -> tuple[Path, str]:
        is_own = self._known and self._known.name != example.NAME
        if not (self.result and is_own):
            raise ValueError("Nothing was saved. First compare the rules on a file of your own.")
        if not self._outcome:
            cause = markup.as_text(self._plan) or "Settle the message above first."
            raise ValueError(f"Nothing was saved, as a rule keeps the choices of step 3. {cause}")
        path = _free(self._target().with_name("rule.json"))
        new = self.settings.new
        _job.save_rule(self.result, path, self.settings.deciding, new.choices if new else Choices())
        return path, (
            f"Saved the rule “{self._outcome.flags.rule}” as {path.resolve()}, with the choices of "
            "step 3. Load it in step 1 to decide new cases with no labelled file."
        )

    def _target(self) -> Path:
        path = Path(os.path.expanduser(self.target.value.strip().strip("\"'")))
        if path.is_dir():
            path /= self.target.placeholder
        if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
            path = path.with_name(path.name + Path(self.target.placeholder).suffix)
        return path


def _free(path: Path) -> Path:
    """Return the path or, if that exists, the next free name beside it."""
    return next_free(lambda n: path if n == 1 else path.with_stem(f"{path.stem}-{n}"))


def _step(number: int, title: str, aside: str = "") -> ipywidgets.HTML:
    return ipywidgets.HTML(f'<p class="etu-step"><i>{number}</i>{title}<small>{aside}</small></p>')


def _fields(*widgets: ipywidgets.Widget) -> ipywidgets.Box:
    return ipywidgets.Box(widgets).add_class("etu-fields")
