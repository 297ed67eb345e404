"""An explorer, however it is shown: controls, named states, and a picture for each state."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from etu_lab.teaching._explorer.canvas import Canvas
from etu_lab.teaching._explorer.controls import Control, Predict, Slider
from etu_lab.teaching._explorer.names import Names

State = tuple[int, ...]  # for each control, a place among its values
Values = Mapping[str, Any]


class Scene:
    """`start`, each of `presets` and `settled` hold a value for every control. `now` is a state."""

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str | None],
        controls: Mapping[str, Control],
        presets: Mapping[str, Values],
        alt: str,
        predict: Predict | None,
        ahead: bool,
    ) -> None:
        # Copies, since a preset may add a stop to a slider that another explorer shares.
        self.controls = {name: copy.copy(control) for name, control in controls.items()}
        self.alt = alt
        self.predict = predict
        self.ahead = ahead
        self.start = {name: control.start for name, control in self.controls.items()}
        self.presets = {text: self._admit(preset) for text, preset in presets.items()}
        self.settled = self._admit(predict.at if predict else {})  # where a guess leads
        self.now = self.state(self.start)
        self.names = Names(draw, self.controls, figure)  # a menu or an axis may hold functions too
        self.canvas = Canvas(figure, draw, self.start, self.names)
        self.handles = self._place_handles()
        self._aspect: float | None = None

    def control(self, name: str) -> Control:
        if name not in self.controls:
            raise ValueError(f"There is no control called {name!r}, only {list(self.controls)}.")
        return self.controls[name]

    def state(self, values: Values) -> State:
        return tuple(control.index(values[name]) for name, control in self.controls.items())

    def values(self, state: State) -> dict[str, Any]:
        pairs = zip(self.controls.items(), state, strict=True)
        return {name: control.values[stop] for (name, control), stop in pairs}

    def render(self, state: State) -> tuple[Image.Image, str]:
        return self.canvas.render(self.values(state))

    def stretch(self, aspect: float | None) -> None:
        """Make the figure tall enough for a slide, as `Canvas.stretch` does."""
        if aspect != self._aspect:
            self.canvas.stretch(aspect)
            self.handles = self._place_handles()
            self._aspect = aspect

    def _admit(self, values: Values) -> dict[str, Any]:
        return self.start | {name: self.control(name).admit(v) for name, v in values.items()}

    def _place_handles(self) -> list[dict[str, Any]]:
        """Each handle's places, as shares of the picture's width or height, from its top left."""
        placed = []
        for number, control in enumerate(self.controls.values()):
            for handle in control.drag if isinstance(control, Slider) else ():
                if handle.ax not in self.canvas.all_axes:
                    raise ValueError(
                        f"A Handle of {control.label!r} is on the axes of another figure."
                    )
                panel = self.canvas.all_axes.index(handle.ax)
                placed.append({"control": number, "panel": panel, **handle.locate(control.values)})
        return placed
