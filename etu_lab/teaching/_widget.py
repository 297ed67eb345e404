"""The live face of an explorer: ipywidgets controls around an image."""

import asyncio
import html
import io
import re
import traceback
from collections.abc import Mapping
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython import get_ipython
from PIL import Image

from etu_lab.teaching._controls import Control, Slider

if TYPE_CHECKING:
    from etu_lab.teaching._explorer import Explorer

REST = 0.35  # seconds without a move, after which the quick JPEG gives way to a lossless PNG

_boxes_by_cell: dict[str, tuple[int, list[ipywidgets.Box]]] = {}


class View:
    """The widgets of one displayed explorer. `box` holds them all."""

    def __init__(self, explorer: "Explorer") -> None:
        self.explorer = explorer
        self.inputs = {
            name: _input(control, explorer._values[name])
            for name, control in explorer._controls.items()
        }
        for widget in self.inputs.values():
            widget.observe(self._moved, "index")
        self.buttons = {
            text: ipywidgets.Button(description=text) for text in [*explorer._presets, "Reset"]
        }
        for button in self.buttons.values():
            button.on_click(self._pressed)
        width, height = explorer._canvas.figure.get_size_inches()
        self.image = ipywidgets.Image(width=round(100 * width), height=round(100 * height))
        self.image.add_class("etu-picture")
        # An Image widget has no alt attribute, so screen readers get a stand-in.
        alt = f'<span role="img" aria-label="{html.escape(explorer._alt)}"></span>'
        self.sentence = ipywidgets.HTML().add_class("etu-sentence")
        sheets = (files(__package__) / name for name in ("explorer.css", "stage.css"))
        style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
        self.box = ipywidgets.VBox(
            [
                ipywidgets.HTML(f"<style>{style}</style>{alt}").add_class("etu-alt"),
                self.sentence,
                self.image,
                ipywidgets.Box(list(self.inputs.values())).add_class("etu-controls"),
                ipywidgets.Box(list(self.buttons.values())).add_class("etu-presets"),
            ]
        ).add_class("etu-explorer")
        self._setting_several = False
        self._timer: asyncio.TimerHandle | None = None
        self._redraw(quick=False)
        replace_earlier_run(self.box)

    def _moved(self, _: Any) -> None:
        if not self._setting_several:
            self._redraw(quick=True)

    def _pressed(self, button: ipywidgets.Button) -> None:
        values = self.explorer._presets.get(button.description, self.explorer._start)
        self._setting_several = True
        try:
            for name, value in values.items():
                self.inputs[name].index = self.explorer._controls[name].values.index(value)
        finally:
            self._setting_several = False
        self._redraw(quick=True)

    def _redraw(self, quick: bool) -> None:
        explorer = self.explorer
        explorer._values = {
            name: control.values[self.inputs[name].index]
            for name, control in explorer._controls.items()
        }
        if self._timer:
            self._timer.cancel()
        try:
            picture, sentence = explorer._canvas.render(explorer._values)
        except (Exception, KeyboardInterrupt) as error:  # a callback's traceback goes nowhere
            self.sentence.value = _error_html(error)
            self.box.add_class("etu-failed")
            return
        self._send(picture, quick=quick and self._sharpen_later(picture))
        self.sentence.value = f"{_big_html(sentence)}<span>{sentence_html(sentence)}</span>"
        self.box.remove_class("etu-failed")
        self._mark_preset(explorer._values)

    def _sharpen_later(self, picture: Image.Image) -> bool:
        try:
            self._timer = asyncio.get_running_loop().call_later(REST, self._send, picture, False)
        except RuntimeError:  # no event loop, so no later
            return False
        return True

    def _send(self, picture: Image.Image, quick: bool) -> None:
        buffer = io.BytesIO()
        if quick:
            picture.save(buffer, "jpeg", quality=80)
        else:
            picture.save(buffer, "png", compress_level=1)
        with self.image.hold_sync():
            self.image.format = "jpeg" if quick else "png"
            self.image.value = buffer.getvalue()

    def _mark_preset(self, values: Mapping[str, Any]) -> None:
        for text, preset in self.explorer._presets.items():
            self.buttons[text].button_style = "primary" if preset == values else ""


def sentence_html(sentence: str) -> str:
    """Keep the text as text, except that **this** turns bold."""
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(sentence))


def error_text(error: BaseException) -> str:
    """Return the kind of error and its message, if it has one."""
    return f"{type(error).__name__}: {error}".rstrip(": ")


def _big_html(sentence: str) -> str:
    """The first bold part again, which only a slide shows."""
    bold = re.search(r"\*\*(.+?)\*\*", sentence)
    return f'<span class="etu-big" aria-hidden="true">{html.escape(bold[1])}</span>' if bold else ""


def _input(control: Control, value: Any) -> ipywidgets.Widget:
    kind = ipywidgets.SelectionSlider if isinstance(control, Slider) else ipywidgets.Dropdown
    index = control.values.index(value)
    return kind(options=control._texts(), index=index, description=control.label)


def _error_html(error: BaseException) -> str:
    # Skip our own frames: the next one is the learner's function.
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame for frame in frames if not frame.filename.endswith(("_widget.py", "_canvas.py"))
    ]
    theirs = [frame for frame in theirs if not frame.filename.endswith("contextlib.py")]
    where = f" in <code>{html.escape(theirs[0].line or theirs[0].name)}</code>" if theirs else ""
    cause = html.escape(error_text(error))
    return f"<b>The figure could not be drawn for these values.</b> {cause}{where}"


def replace_earlier_run(box: ipywidgets.Box) -> None:
    """Close the widgets of this cell's last run: ipywidgets would keep their pixels for ever."""
    shell = get_ipython()
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run, boxes = _boxes_by_cell.get(cell, (None, []))
    if run != shell.execution_count:
        for old in boxes:
            _close(old)
        boxes = []
    _boxes_by_cell[cell] = shell.execution_count, [*boxes, box]


def _close(widget: ipywidgets.Widget) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()
