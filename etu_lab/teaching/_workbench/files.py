"""The part of the workbench that takes a file and says what it took from it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets

from etu_lab import rules
from etu_lab._job import File, Saved, is_rule
from etu_lab._shared.dates import ORDERS, day_and_time, readings
from etu_lab._shared.questions import Question, reworded
from etu_lab._tables.source import MAX_MB, check_size, file_bytes
from etu_lab._tables.spelling import listed
from etu_lab.scores import TIMES, Choices, parse
from etu_lab.teaching._notebook import error_text
from etu_lab.teaching._workbench.markup import paragraph, preview
from etu_lab.teaching._workbench.upload import Upload

_AS_THEY_STAND = object()  # a choice that no column's name can equal
_MENUS = {
    "score": "Score column",
    "label": "Label column",
    "positive": "Positive class",
    "by": "Batch column",
    "times": "One batch is",
    "dates": "Order in dates",
    "predicted": "Take the scores",
    "margins": "Take the scores",
    "repeats": "Rows with one id",
    "size": "Cases in a batch",
}


def in_words(message: object) -> str:
    """Let the menus stand in for the arguments that a message names."""

    def answer(argument: str, value: Any) -> str | None:
        if argument == "predicted":
            value = f"as confidence in {value}" if value else "as they stand"
        elif argument == "repeats":
            value = "are different cases"
        value = (ORDERS | TIMES).get(value, value) if argument in ("dates", "times") else value
        return f"“{value}” under “{_MENUS[argument]}”" if value else None

    return reworded(message, lambda argument: f" (under “{_MENUS[argument]}”)", answer)


@contextmanager
def errors_in(place: ipywidgets.HTML) -> Iterator[None]:
    """Show a failure in `place`, because a widget's callback has nowhere else to show it."""
    try:
        yield
    except ValueError as error:
        place.value = paragraph(in_words(error), "error")
    except (Exception, KeyboardInterrupt) as error:
        place.value = paragraph(f"That did not finish. {error_text(error)}", "error")


def button(text: str, action: Callable[[], object], **options: Any) -> ipywidgets.Button:
    """Return a button that calls `action`."""
    made = ipywidgets.Button(description=text, **options)
    made.on_click(lambda _: action())
    return made


def show(widget: ipywidgets.Widget, visible: object) -> None:
    """Show a widget, or hide it."""
    widget.layout.display = None if visible else "none"


class FilePanel:
    """An upload button, a path and menus of columns. It passes each new `File` to `changed`."""

    def __init__(
        self, labelled: bool, changed: Callable[[Any], None], other: ipywidgets.Button
    ) -> None:
        self.name = ""  # stays, with no file, if that could not be read
        self._changed = changed
        self._labelled = labelled
        self._quiet = False
        self._last: File | None = None
        # Choices outlast even a wrong file: all for the same header, and the batches for any.
        self._choices: dict[tuple[str, ...], Choices] = {}
        self._by: list[str] = []
        self.upload = Upload("Upload a file…", self._uploading)
        self.path = ipywidgets.Text(placeholder="or type a path", continuous_update=False)
        self.path.observe(lambda _: self._open_typed(), "value")
        self.status, self.rows = ipywidgets.HTML(), ipywidgets.HTML()
        self.score, self.label, self.positive, self.by, self.times, self.dates, self.reading = (
            ipywidgets.Dropdown(description=_MENUS[name])
            for name in ("score", "label", "positive", "by", "times", "dates", "predicted")
        )
        self.repeats = ipywidgets.Dropdown(
            description=_MENUS["repeats"], options=[("ask", False), ("are different cases", True)]
        )
        self.also = ipywidgets.Dropdown(description="and also by")
        menus = [self.score, self.label, self.positive] if labelled else [self.score]
        menus += [self.by, self.also, self.times, self.dates, self.reading, self.repeats]
        for menu in menus:
            menu.observe(self._chosen, "value")
        self.menus = ipywidgets.Box(menus, layout={"display": "none"}).add_class("etu-fields")
        source = [self.upload.box, self.path, button("Load", self._open_typed), other]
        self.box = ipywidgets.VBox(
            [ipywidgets.Box(source).add_class("etu-row"), self.status, self.menus, self.rows]
        )

    def open(self, name: str, read: Callable[[], bytes], path: str = "") -> None:
        """Drop the last file even if the new one is unreadable, so that no stale result shows."""
        self.clear(name, path)
        self.status.value = paragraph(f"Reading {name}…")
        with errors_in(self.status):
            content = read()
            if self._labelled and is_rule(name, content):
                saved = Saved(name, rules.parse(content, name))
                self.status.value = paragraph(saved.summary())
                self._changed(saved)
            else:
                self._last = self._as_before(File(name, parse(content), is_new=not self._labelled))
                self._changed(self._last)

    def clear(self, name: str = "", path: str = "") -> None:
        """Go back to having no file."""
        with self._quietly():
            self.name = name
            self.path.value = path
        self.status.value = self.rows.value = ""
        show(self.menus, False)
        self._changed(None)

    def forget_choices(self) -> None:
        """Go back to what is detected, without telling anyone."""
        self._choices = {}
        self._by = []
        self._last = self._last and replace(self._last, choices=Choices())

    def show(self, file: File) -> File | None:
        """Show what is read from the file, and return it; or show the reader's question."""
        choices = file.choices
        found = None
        names = list(file.table.columns)
        classes: Iterable[str] = ()
        asked: set[str] = set()
        by: Any = choices.by or []
        with errors_in(self.status):
            try:
                data = file.data
            except Question as question:
                asked = {option.argument for option in question.options}
                classes = [o.value for o in question.options if o.argument == "positive"]
                raise
            notes = list(data.notes)
            by = data.reading["by"]
            if self._labelled and len(by) < len(self._by) and choices.by is not False:
                notes.append(
                    f"You chose batches by {listed(self._by)}, which this file lacks. Choose its "
                    "own batch column (by=…), if it has one."
                )
            notices = (paragraph(in_words(note), "notice") for note in notes)
            self.status.value = paragraph(file.summary()) + "".join(notices)
            columns: Any = {"score": data.score_column, "label": data.label_column}
            choices = replace(
                choices, positive=data.positive, predicted=data.predicted_column, **columns
            )
            found = file
            classes = data.classes
        ways = [("as detected", None), ("as they stand", _AS_THEY_STAND)]
        ways += [(f"as confidence in {name}", name) for name in names]
        with self._quietly():
            _fill(self.score, "choose…", names, choices.score)
            _fill(self.label, "choose…", names, choices.label)
            _fill(self.positive, "choose…", classes, choices.positive)
            for menu, name in zip((self.by, self.also), [*by, None, None], strict=False):
                _fill(menu, "none", names, name)
            _fill(self.times, "as detected", TIMES, choices.times)
            _fill(self.dates, "as detected", ORDERS, choices.dates)
            self.reading.options = ways
            self.repeats.value = choices.repeats
            self.reading.index = (
                2 + names.index(choices.predicted)
                if choices.predicted in names
                else int(choices.margins)
            )
        keys = [day_and_time(key) for name in by for key in file.table.columns[name][:1]]
        show(self.also, by)
        show(self.times, any(time for _, time in keys))
        order_is_unclear = any(len(readings([day])) > 1 for day, _ in keys)
        show(self.dates, choices.dates or "dates" in asked or order_is_unclear)
        show(self.repeats, choices.repeats or "repeats" in asked)
        self.rows.value = preview(file.table, unfolded=not found)
        show(self.menus, True)
        return found

    def _as_before(self, file: File) -> File:
        """Return the file with those of the user's earlier choices that fit it."""
        choices = self._choices.get(tuple(file.table.columns), Choices())
        # "column 2" of one file need not be "column 2" of another that is laid out differently.
        named = {name.casefold(): name for name in file.table.columns if file.table.header}
        if by := [named[name.casefold()] for name in self._by if name.casefold() in named]:
            choices = replace(choices, by=by)
        if choices.positive is not None:
            same = replace(file, choices=choices)
            with suppress(ValueError):  # this file may lack that class
                same.summary()
                return same
        return replace(file, choices=replace(choices, positive=None))

    def _open_typed(self) -> None:
        # Windows puts quotes round a copied path.
        if not self._quiet and (text := self.path.value.strip().strip("\"'")):
            self.open(Path(text).name or text, lambda: file_bytes(text), self.path.value)

    def _uploading(self, name: str, size: int, data: bytearray) -> None:
        def whole() -> bytes:
            check_size(size, "The file is")
            return bytes(data)

        if len(data) < size <= MAX_MB * 1e6:
            self.status.value = paragraph(f"Uploading {name}: {len(data) / size:.0%}")
        else:
            self.open(name, whole)

    def _chosen(self, change: dict[str, Any]) -> None:
        if self._quiet or not self._last:
            return
        value = change["new"]
        as_they_stand = value is _AS_THEY_STAND
        by = list(dict.fromkeys(filter(None, [self.by.value, self.by.value and self.also.value])))
        if change["owner"] in (self.by, self.also):
            self._by = by
        changed = {
            self.score: {"score": value},
            self.label: {"label": value, "positive": None},
            self.positive: {"positive": value},
            self.by: {"by": by or False},
            self.also: {"by": by or False},
            self.times: {"times": value},
            self.dates: {"dates": value},
            self.repeats: {"repeats": value},
            self.reading: {
                "predicted": False if as_they_stand else value,
                "margins": as_they_stand,
            },
        }[change["owner"]]
        self._last = replace(self._last, choices=replace(self._last.choices, **changed))
        self._choices[tuple(self._last.table.columns)] = self._last.choices
        self._changed(self._last)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Change widgets without taking that for the user's doing."""
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False


def _fill(menu: ipywidgets.Dropdown, blank: str, names: Iterable[str], value: object) -> None:
    shown = names if isinstance(names, dict) else {}
    names = list(names)
    menu.options = [(blank, None), *((shown.get(name, name), name) for name in names)]
    menu.index = 1 + names.index(value) if isinstance(value, str) and value in names else 0
