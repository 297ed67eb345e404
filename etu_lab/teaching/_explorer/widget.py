"""An explorer in a notebook: the kernel draws the frames that `assets/notebook.js` asks for."""

import asyncio
import functools
import html
import threading
import time
import uuid
import weakref
import zlib
from contextlib import suppress
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython import get_ipython
from IPython.display import display

from etu_lab.teaching._explorer import front, stills
from etu_lab.teaching._explorer.scene import Scene, State
from etu_lab.teaching._figures import picture_output
from etu_lab.teaching._notebook import replace_earlier_run

WIDGET = "application/vnd.jupyter.widget-view+json"
SLOW = 0.3  # seconds for a frame, past which none is drawn ahead
_BETWEEN_CELLS = 0.2  # seconds after a cell in which another may well be on its way
_ASLEEP = "This is a picture. To wake it, choose Run ▸ Run All Cells."


class Widget(anywidget.AnyWidget):
    """One showing of a scene. A frame is sent as the pixels that differ from the first one's."""

    _esm = front.assets(*front.SCRIPTS, "notebook.js")
    _css = front.assets("explorer.css", "stage.css", "deck.css")
    spec = traitlets.Dict().tag(sync=True)
    opening = traitlets.Bytes().tag(sync=True)
    state: Any = traitlets.List().tag(sync=True)

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._key = uuid.uuid4().hex
        self._last_cell = 0.0
        spec, opening = self._describe(shape=None)
        super().__init__(model_id=self._key, spec=spec, opening=opening, state=list(scene.now))
        self.on_msg(lambda _, request, __: self._asked(request))
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):
            self._loop = asyncio.get_running_loop()
        self._thread = threading.current_thread()
        _open_widgets().add(self)

    def _describe(self, shape: str | None) -> tuple[dict[str, Any], bytes]:
        """Return the spec and the first frame, in one of a slide's shapes or the figure's own."""
        self.scene.stretch(front.ASPECTS.get(shape))
        first, about = front.frame(self.scene, self.scene.now)
        spec = front.describe(self.scene, (first != front.WHITE).any(axis=0))
        spec |= {"first": about, "ahead": self.scene.ahead, "key": self._key, "shape": shape}
        return spec, _difference(first, front.WHITE)

    def reshape(self, shape: str | None) -> None:
        with self.hold_sync():
            self.spec, self.opening = self._describe(shape)

    @traitlets.observe("state")
    def _moved(self, change: Any) -> None:
        self.scene.now = tuple(change.new)

    def _asked(self, request: dict[str, Any]) -> None:
        if "shape" in request:
            answer = functools.partial(self.reshape, request["shape"])
        else:
            answer = functools.partial(self.answer, tuple(request["state"]), request["ahead"])
        # Some front ends send on a second thread, where drawing would race with a running cell.
        if self._loop and threading.current_thread() is not self._thread:
            self._loop.call_soon_threadsafe(answer)
        else:
            answer()

    def answer(self, state: State, ahead: bool) -> None:
        began = time.monotonic()
        if ahead and began - self._last_cell < _BETWEEN_CELLS:
            return self.send({"state": state, "declined": True})
        shape = self.spec["shape"]
        self.scene.stretch(front.ASPECTS.get(shape))  # another showing may have changed it
        pixels, about = front.frame(self.scene, state, BaseException)
        about |= {"slow": time.monotonic() - began > SLOW, "shape": shape}
        self.send(about, [_difference(pixels, _whole(self.opening, pixels.shape))])

    def forget_frames(self) -> None:
        """A cell has run, and may have changed in place what the function reads."""
        self.scene.names.adopt_late_names()
        self._last_cell = time.monotonic()
        self.send({"forget": True})


def show(scene: Scene) -> None:
    """Display a scene as one output: live where it can be, and a still anywhere else."""
    scene.stretch(None)
    still = stills.picture(scene, scene.now)
    data, metadata = picture_output(still, scene.alt)
    metadata["etu_lab"] = {"explorer": True}
    widget = Widget(scene)
    shell: Any = get_ipython()
    for old in replace_earlier_run(widget):
        if isinstance(old, Widget):
            _drop_from_history(shell, old.scene)
    if "deletedCells" in getattr(shell, "parent_header", {}).get("metadata", {}):
        # JupyterLab or Notebook sent this cell, and would reopen a saved widget as an error. So
        # the output is the still, and the widget moves into it for as long as the kernel lives.
        asleep = _asleep(scene, data["image/png"], still.width // 2)
        data["text/html"] = f'<etu-explorer key="{widget.model_id}">{asleep}</etu-explorer>'
    else:
        data[WIDGET] = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display(data, metadata=metadata, raw=True)


def _drop_from_history(shell: Any, scene: Scene) -> None:
    """IPython's `Out` would keep a replaced explorer for ever, and all the data that it sees."""
    results = shell.history_manager.output_hist
    for number, result in list(results.items()):
        if getattr(result, "__dict__", {}).get("scene") is scene:
            del results[number]
            for names in shell.user_ns, shell.user_ns_hidden:
                names.pop(f"_{number}", None)


def _asleep(scene: Scene, png: bytes, width: int) -> str:
    """Return what a saved notebook shows. A picture that the question covers is folded away."""
    question, answer = stills.prediction(scene)
    picture = f'<img src="{front.data_url(png)}" alt="{html.escape(scene.alt)}" width="{width}">'
    if scene.predict and not scene.predict.show:
        picture = f"<details><summary>The figure</summary>{picture}</details>"
    return f'<div class="etu-still">{question}{picture}{answer}<p><i>{_ASLEEP}</i></p></div>'


def _difference(pixels: np.ndarray, other: np.ndarray | int) -> bytes:
    """Deflate the pixels that differ, and then one bit for each pixel that says which."""
    changed = pixels != other
    return zlib.compress(pixels[changed].tobytes() + np.packbits(changed).tobytes(), 1)


@functools.lru_cache(1)  # only for the explorer in use, since each takes 5 MB
def _whole(opening: bytes, shape: tuple[int, int]) -> np.ndarray:
    """Undo `_difference` from a white picture."""
    pixels = np.full(shape, front.WHITE, "<u4")
    data = zlib.decompress(opening)
    marks = np.frombuffer(data[-pixels.size // 8 :], np.uint8)
    changed = np.unpackbits(marks, count=pixels.size).reshape(shape).astype(bool)
    pixels[changed] = np.frombuffer(data, "<u4", changed.sum())
    return pixels


@functools.cache
def _open_widgets() -> weakref.WeakSet[Widget]:
    widgets: weakref.WeakSet[Widget] = weakref.WeakSet()

    def after_cell(_: Any) -> None:
        for widget in widgets:
            widget.forget_frames()

    if shell := get_ipython():
        shell.events.register("post_run_cell", after_cell)
    return widgets
