"""`explore`: one function of the slider values serves the live widget, the still and the export."""

import copy
import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from etu_lab.teaching import _stills
from etu_lab.teaching._canvas import Canvas
from etu_lab.teaching._controls import Choice, Control, Slider
from etu_lab.teaching._figures import show_picture, with_palette
from etu_lab.teaching._widget import View


def explore(
    figure: Figure,
    draw: Callable[..., str | None],
    /,
    *,
    alt: str = "A figure with sliders",
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Control,
) -> "Explorer":
    """Put sliders on a figure. The result shows itself when it ends a cell.

    Parameters
    ----------
    figure
        A figure whose limits, labels and unmoving parts are set up already.
    draw
        Called as ``draw(*axes, **values)`` on every move, to plot the parts that move. It may
        return a sentence to show above the figure, with the key number in ``**bold**``.
    alt
        What the figure shows, for someone who cannot see it.
    presets
        Buttons, as ``{"text": {name: value}}``. Other controls go back to their start.
    **controls
        A `Slider` or a `Choice` for each of `draw`'s keyword arguments.

    Examples
    --------
    >>> from etu_lab.teaching import panels, steps
    >>> figure, ax = panels()
    >>> _ = ax.set(xlim=(0, 1), ylim=(0, 3))
    >>> def line(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"The line ends at **{slope}**."
    >>> explore(figure, line, slope=Slider("Slope", steps(0, 3, 0.5), 1)).values
    {'slope': 1.0}
    """
    if not isinstance(figure, Figure) or not callable(draw):
        raise ValueError("Call explore(figure, draw, ...) with a figure first, then a function.")
    for name, control in controls.items():
        if not isinstance(control, Slider | Choice):
            raise ValueError(
                f"{name} is {control!r}, but must be a Slider or a Choice, "
                f'such as {name}=Slider("{name}", steps(0, 1, 0.1)).'
            )
    return Explorer(figure, draw, controls, presets or {}, alt)


class Explorer:
    """A figure with controls, as `explore` returns it."""

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str | None],
        controls: Mapping[str, Control],
        presets: Mapping[str, Mapping[str, Any]],
        alt: str,
    ) -> None:
        # Copies, since a preset may add a stop to a slider that another explorer shares.
        self._controls = {name: copy.copy(control) for name, control in controls.items()}
        self._alt = alt
        self._start = {name: control.start for name, control in self._controls.items()}
        self._presets = {
            text: self._start | {name: self._control(name)._admit(v) for name, v in preset.items()}
            for text, preset in presets.items()
        }
        self._values = dict(self._start)
        self._canvas = Canvas(figure, draw, self._start)

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand now."""
        return dict(self._values)

    def save(self, path: str | Path) -> Path:
        """Save the present state as a new .png, .svg or .pdf file."""
        path = _stills.new_file(path, [".png", ".svg", ".pdf"])
        content = _stills.still(self._canvas, self._controls, self._values, path.suffix[1:].lower())
        with path.open("xb") as file:
            file.write(content)
        return path

    def sweep(self, name: str, path: str | Path, *, seconds: float = 6) -> Path:
        """Save a new .gif in which one control runs through its values while the others rest."""
        path = _stills.new_file(path, [".gif"])
        if not 0 < seconds <= 60:
            raise ValueError(f"seconds must be above 0 and at most 60, but is {seconds}.")
        stops = self._control(name).values
        count = min(len(stops), max(2, int(10 * seconds)))
        frames = []
        for i in range(count):
            stop = stops[round(i * (len(stops) - 1) / max(count - 1, 1))]
            still = _stills.still_picture(self._canvas, self._controls, self._values | {name: stop})
            frames.append(with_palette(still.reduce(2)))
        buffer = io.BytesIO()
        pause = 1000 * seconds / count
        frames[0].save(
            buffer, "gif", save_all=True, append_images=frames[1:], duration=pause, loop=0
        )
        with path.open("xb") as file:
            file.write(buffer.getvalue())
        return path

    def _control(self, name: str) -> Control:
        if name not in self._controls:
            raise ValueError(f"There is no control called {name!r}, only {list(self._controls)}.")
        return self._controls[name]

    def _ipython_display_(self) -> None:
        still = _stills.still_picture(self._canvas, self._controls, self._values)
        display(View(self).box)
        # A saved widget cannot be reopened, so a plain picture follows. CSS hides it meanwhile.
        show_picture(still, self._alt, etu_lab={"explorer": True})
