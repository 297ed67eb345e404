"""Draw a function's artists over a cached background, which is what makes a slider quick."""

import math
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from etu_lab.teaching._explorer.names import Names
from etu_lab.teaching._figures import DPI, SharedAgg

_LOCK = threading.RLock()  # matplotlib is not thread-safe
_ON_TOP = 100  # added to a moving artist's zorder, so that a saved file stacks as the screen does
_background: dict["Canvas", Any] = {}  # of the one canvas last drawn, since each takes 5 MB


class Canvas:
    """A figure whose axes stay still, and the function that draws what moves."""

    def __init__(
        self, figure: Figure, draw: Callable[..., Any], start: Mapping[str, Any], names: Names
    ) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)  # or the notebook would also show the empty axes
        self.figure = figure
        self._draw = draw
        self._names = names
        self.axes = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
        self.all_axes = _with_insets(figure.axes)  # a function may draw on any of them
        self._figures = _with_subfigures(figure)
        self._faces = [owner.patch for owner in (*self._figures, *self.all_axes)]
        self._titles = [text for owner in self._figures for text in owner.texts] + [
            child
            for ax in self.all_axes
            for child in ax.get_children()
            if isinstance(child, Text) and child not in ax.texts
        ]
        self._agg = SharedAgg(figure)
        figure.set_dpi(DPI)
        self._start = start
        self._own_size = figure.get_size_inches()
        self._engine = figure.get_layout_engine()
        self._laid_out = [ax for ax in self.all_axes if ax.get_in_layout()]
        self._places: dict[float, list[Any]] = {}  # of the axes, at each height so far
        self._frame: list[Any] = []
        self._unmoving: list[Artist] = []
        self.stretch(None)

    def stretch(self, aspect: float | None) -> None:
        """Grow taller until width / height is at most `aspect`. None restores the own height."""
        width, own_height = self._own_size
        needed = math.ceil(10 * width / aspect) / 10 if aspect else 0
        height = max(own_height, needed)
        with _LOCK:
            self.figure.set_size_inches(width, height)
            if height not in self._places:
                self._places[height] = self._lay_out(stretched=height > own_height)
            for ax, place in zip(self.all_axes, self._places[height], strict=True):
                ax.set(position=place, autoscale_on=False)
            _background.pop(self, None)

    def _lay_out(self, stretched: bool) -> list[Any]:
        """Place the axes around the opening picture, which also settles any limits left unset."""
        self.figure.set_layout_engine(self._engine or "none")
        for ax in self._laid_out:
            ax.set_in_layout(True)
        with self.drawn(self._start) as (_, moving):
            for artist in moving:
                # A label beyond the edge of its axes moves further out as they grow.
                may_be_cut = stretched and isinstance(artist, Text)
                artist.set_in_layout(may_be_cut or artist in self.figure.texts)
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
            return [ax.get_position(original=True) for ax in self.all_axes]

    def pixels(self, values: Mapping[str, Any]) -> tuple[np.ndarray, str]:
        """Return the sentence for these values, after RGBA pixels that hold until the next call."""
        with self.drawn(values) as (sentence, moving):
            self._restore_background(moving)
            for artist in sorted(moving, key=lambda artist: artist.get_zorder()):
                self.figure.draw_artist(artist)
            return np.asarray(self._agg.buffer_rgba()), sentence

    def render(self, values: Mapping[str, Any]) -> tuple[Image.Image, str]:
        """Return the picture and the sentence for these values."""
        with _LOCK:
            pixels, sentence = self.pixels(values)
            return _image(pixels), sentence

    def background(self) -> Image.Image:
        """Return what lies under the moving artists."""
        with _LOCK:
            self._restore_background([])
            return _image(np.asarray(self._agg.buffer_rgba()))

    @contextmanager
    def drawn(self, values: Mapping[str, Any]) -> Iterator[tuple[str, list[Artist]]]:
        """Add the function's artists to the figure, and take them off again whatever happens."""
        with _LOCK, self._names.as_they_were(), ExitStack() as undo:
            before = set(self._artists())
            for title in self._titles:
                undo.callback(title.set_text, title.get_text())
            for face in self._faces:
                undo.callback(face.set_facecolor, face.get_facecolor())
            for ax in self.all_axes:
                undo.enter_context(_as_it_was(ax))
            undo.callback(self._remove_all_but, before)
            sentence = self._call(values)
            moving = [artist for artist in self._artists() if artist not in before]
            for artist in moving:
                artist.set_zorder(artist.get_zorder() + _ON_TOP)
            yield sentence, moving

    def _call(self, values: Mapping[str, Any]) -> str:
        for ax in self.all_axes:
            ax.set_prop_cycle(None)  # the same colours on every frame
        pyplot = sys.modules.get("matplotlib.pyplot")
        open_figures = set(pyplot.get_fignums()) if pyplot else set()
        sentence = self._draw(*self.axes, **values)
        if pyplot and (strays := set(pyplot.get_fignums()) - open_figures):
            for number in strays:
                pyplot.close(number)
            raise ValueError("Draw on the axes that the function is given: ax.plot, not plt.plot.")
        return sentence if isinstance(sentence, str) else ""

    def _remove_all_but(self, kept: set[Artist]) -> None:
        for artist in self._artists():
            if artist not in kept:
                artist.remove()
        for figure in self._figures:  # before 3.11, matplotlib would write to a removed title
            for name in "_suptitle", "_supxlabel", "_supylabel":
                if getattr(figure, name) not in figure.texts:
                    setattr(figure, name, None)

    def _restore_background(self, moving: list[Artist]) -> None:
        """Use the cache, unless the function changed something that was set up."""
        # What is set anew on every frame is judged by its value, and the rest by its stale flag.
        frame = [
            [(t.get_text(), t.get_color(), hash(t.get_fontproperties())) for t in self._titles],
            [face.get_facecolor() for face in self._faces],
            [
                (ax.viewLim.bounds, ax.get_position(True).bounds, ax.axison, ax.get_visible())
                for ax in self.all_axes
            ],
        ]
        stale = any(artist.stale for artist in self._unmoving)
        if self in _background and frame == self._frame and not stale:
            self._agg.restore_region(_background[self])
            return
        visible = [artist for artist in moving if artist.get_visible()]
        for artist in visible:
            artist.set_visible(False)
        _background.clear()
        self._agg.draw()
        self._frame = frame
        _background[self] = self._agg.copy_from_bbox(self.figure.bbox)
        for artist in visible:
            artist.set_visible(True)
        apart = {*moving, *self._titles, *self._faces, *self._figures, *self.all_axes}
        self._unmoving = [
            part for artist in self._artists() if artist not in apart for part in artist.findobj()
        ]
        for artist in self._unmoving:
            artist.stale = False  # an artist with nothing to draw does not clear its own flag

    def _artists(self) -> list[Artist]:
        owners = *self._figures, *self.all_axes
        return [artist for owner in owners for artist in owner.get_children()]


def _with_insets(axes: list[Any]) -> list[Any]:
    return [each for ax in axes for each in (ax, *_with_insets(ax.child_axes))]


def _with_subfigures(figure: Any) -> list[Any]:
    return [figure, *(each for part in figure.subfigs for each in _with_subfigures(part))]


@contextmanager
def _as_it_was(ax: Any) -> Iterator[None]:
    """Afterwards, put back the axes' legend, its lists of bars, and its place."""
    legend = ax.get_legend()
    containers = list(ax.containers)
    slot = ax.get_subplotspec()
    place = ax.get_position(original=True)
    anchor = ax.get_anchor()
    try:
        yield
    finally:
        ax.legend_ = legend
        ax.containers[:] = containers
        if ax.get_position(original=True).bounds != place.bounds:  # a colour bar took some room
            if slot:
                ax.set_subplotspec(slot)
            ax.set(position=place, anchor=anchor)


def _image(pixels: np.ndarray) -> Image.Image:
    return Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
