"""`explore`: one function of the slider values serves the live widget, the still and the export."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from etu_lab._shared.saving import check_new, save
from etu_lab.teaching._explorer import stills, widget
from etu_lab.teaching._explorer.controls import Choice, Control, Predict, Slider
from etu_lab.teaching._explorer.scene import Scene


def explore(
    figure: Figure,
    draw: Callable[..., str | None],
    /,
    *,
    alt: str = "A figure with sliders",
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    predict: Predict | None = None,
    ahead: bool = True,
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
    predict
        A `Predict`: a question that covers the explorer until it is answered or skipped.
    ahead
        Whether frames may be drawn before they are asked for, and kept until a cell is run. Pass
        False if `draw` should run once for each move: if it is random, say, or has side effects.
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
    if not isinstance(ahead, bool):
        raise ValueError(f"ahead is {ahead!r}, but must be True or False.")
    if not isinstance(predict, Predict | None):
        raise ValueError(f"predict is {predict!r}, but must be a Predict.")
    for name, control in controls.items():
        if not isinstance(control, Slider | Choice):
            raise ValueError(
                f"{name} is {control!r}, but must be a Slider or a Choice, "
                f'such as {name}=Slider("{name}", steps(0, 1, 0.1)).'
            )
    return Explorer(
        figure,
        draw,
        controls=controls,
        presets=presets or {},
        alt=alt,
        predict=predict,
        ahead=ahead,
    )


class Explorer:
    """A figure with controls, as `explore` returns it."""

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str | None],
        controls: Mapping[str, Control],
        presets: Mapping[str, Mapping[str, Any]],
        alt: str,
        predict: Predict | None = None,
        ahead: bool = True,
    ) -> None:
        self.scene = Scene(
            figure, draw, controls=controls, presets=presets, alt=alt, predict=predict, ahead=ahead
        )

    @property
    def values(self) -> dict[str, Any]:
        """The controls' present values."""
        return self.scene.values(self.scene.now)

    def save(self, path: str | Path) -> Path:
        """Save the present state as a new .png, .svg or .pdf file."""
        path = _new_file(path, [".png", ".svg", ".pdf"])
        self.scene.stretch(None)  # a live deck may be showing it taller
        save(path, stills.still(self.scene, self.scene.now, path.suffix[1:].lower()))
        return path

    def sweep(self, name: str, path: str | Path, *, seconds: float = 6) -> Path:
        """Save a new .gif in which one control runs through its values while the others rest."""
        path = _new_file(path, [".gif"])
        if not 0 < seconds <= 60:
            raise ValueError(f"seconds must be above 0 and at most 60, but is {seconds}.")
        self.scene.stretch(None)
        save(path, stills.sweep(self.scene, name, seconds))
        return path

    def _ipython_display_(self) -> None:
        widget.show(self.scene)


def _new_file(path: str | Path, suffixes: list[str]) -> Path:
    """Check, before any slow drawing, that `path` is of the right kind and harms no file."""
    path = Path(os.path.expanduser(path))
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"path must end in {' or '.join(suffixes)}, but is {str(path)!r}.")
    check_new(path)
    return path
