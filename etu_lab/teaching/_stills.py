"""An explorer as a picture: the figure, with its sentence above and its controls drawn below."""

import io
import math
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from etu_lab.teaching import colors
from etu_lab.teaching._canvas import Canvas
from etu_lab.teaching._controls import Control, Slider
from etu_lab.teaching._figures import DPI

_HEAD, _ROW, _MARGIN = 0.62, 0.3, 0.12  # inches


def still(
    canvas: Canvas, controls: Mapping[str, Control], values: Mapping[str, Any], format: str
) -> bytes:
    """Return the contents of a file in `format`: png, svg or pdf."""
    figure = canvas.figure
    width, height = figure.get_size_inches()
    foot = _ROW * math.ceil(len(controls) / 2) + _MARGIN
    buffer = io.BytesIO()
    with canvas.drawn(values) as (sentence, _):  # this also takes off what is added here
        lines = textwrap.fill(sentence.replace("**", ""), int(width * 11))
        head = _HEAD + 0.21 * max(lines.count("\n") - 1, 0)
        _add(figure, Text(_MARGIN, height + head / 2, lines, size=11.5, **_PLAIN))
        for i, (name, control) in enumerate(controls.items()):
            x, y = _MARGIN + (i % 2) * width / 2, -_ROW * (i // 2 + 0.6)
            _draw_control(figure, control, values[name], x, y, width / 2 - 2 * _MARGIN)
        box = Bbox([[0, -foot], [width, height + head]])
        figure.savefig(buffer, format=format, dpi=DPI, bbox_inches=box, facecolor="white")
    return buffer.getvalue()


def still_picture(
    canvas: Canvas, controls: Mapping[str, Control], values: Mapping[str, Any]
) -> Image.Image:
    """Return the same as an image."""
    return Image.open(io.BytesIO(still(canvas, controls, values, "png")))


def new_file(path: str | Path, suffixes: list[str]) -> Path:
    """Check, before any slow drawing, that `path` is of the right kind and harms no file."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"path must end in {' or '.join(suffixes)}, but is {str(path)!r}.")
    if path.exists():
        raise FileExistsError(f"{path} exists already. Choose another name, or remove it first.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist.")
    return path


_PLAIN: dict[str, Any] = {"verticalalignment": "center", "parse_math": False}


def _draw_control(
    figure: Figure, control: Control, value: Any, x: float, y: float, width: float
) -> None:
    index = control.values.index(value)
    left, right = x + 0.52 * width, x + 0.84 * width
    _add(figure, Text(x, y, control.label, size=10, color=colors.GREY, **_PLAIN))
    if isinstance(control, Slider):
        knob = left + (right - left) * index / (len(control.values) - 1)
        _add(figure, Line2D([left, right], [y, y], color=colors.FAINT, linewidth=3))
        _add(figure, Line2D([knob], [y], color=colors.GREY, marker="o", markersize=9))
        left = right + 0.12
    _add(figure, Text(left, y, control._texts()[index], size=10, **_PLAIN))


def _add(figure: Figure, artist: Artist) -> None:
    """Place an artist in inches, measured from the figure's lower left corner."""
    width, height = figure.get_size_inches()
    artist.set_transform(Affine2D().scale(1 / width, 1 / height) + figure.transFigure)
    figure.add_artist(artist)
