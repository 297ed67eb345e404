"""An explorer as a picture: the figure, with its sentence above and its controls drawn below."""

import html
import io
import math
import re
import textwrap
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from etu_lab.teaching import colors
from etu_lab.teaching._explorer.controls import Control, Slider
from etu_lab.teaching._explorer.scene import Scene, State
from etu_lab.teaching._figures import DPI, as_picture, with_palette

_HEAD, _ROW, _MARGIN = 0.62, 0.3, 0.12  # inches


def still(scene: Scene, state: State, format: str) -> bytes:
    """Return the contents of a file in `format`: png, svg or pdf."""
    figure = scene.canvas.figure
    buffer = io.BytesIO()
    with scene.canvas.drawn(scene.values(state)) as (sentence, _):  # takes off what is added here
        box = _surround(figure, scene, state, sentence)
        figure.savefig(buffer, format=format, dpi=DPI, bbox_inches=box, facecolor="white")
    return buffer.getvalue()


def picture(scene: Scene, state: State) -> Image.Image:
    """Return the same as an image. It is a live frame in a border, which is twice as quick."""
    frame, sentence = scene.render(state)
    blank = Figure(tuple(scene.canvas.figure.get_size_inches()), DPI)
    box = _surround(blank, scene, state, sentence)
    border = as_picture(blank, bbox_inches=box, facecolor="white")
    border.paste(frame, (0, round(DPI * box.y1) - frame.height))
    return border


def foot(scene: Scene) -> float:
    """Return the inches that the controls take below the figure."""
    return _ROW * math.ceil(len(scene.controls) / 2) + _MARGIN


def sweep(scene: Scene, name: str, seconds: float) -> bytes:
    """Return a GIF in which one control runs through its values while the others rest."""
    last = len(scene.control(name).values) - 1
    which = list(scene.controls).index(name)
    count = min(last + 1, max(2, int(10 * seconds)))
    frames = []
    state = list(scene.now)
    for i in range(count):
        state[which] = round(i * last / max(count - 1, 1))
        frames.append(with_palette(picture(scene, tuple(state)).reduce(2)))
    buffer = io.BytesIO()
    pause = 1000 * seconds / count
    frames[0].save(buffer, "gif", save_all=True, append_images=frames[1:], duration=pause, loop=0)
    return buffer.getvalue()


def prediction(scene: Scene) -> tuple[str, str]:
    """Return the HTML of any question, and of its answer in a fold."""
    if not (predict := scene.predict):
        return "", ""
    options = "".join(f"<li>{_marked(option)}</li>" for option in predict.options)
    reasons = "".join(
        f"<li>{'✓' if option == predict.answer else '✗'} {_marked(why)}</li>"
        for option, why in predict.options.items()
    )
    return (
        f"<p><b>Predict.</b> {_marked(predict.question)}</p><ol>{options}</ol>",
        f"<details><summary>The answer</summary><ol>{reasons}</ol></details>",
    )


def _marked(text: str) -> str:
    """Keep text as text, except that **this** turns bold. A span keeps a $ from opening maths."""
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(text)).replace("$", "<span>$</span>")


_PLAIN: dict[str, Any] = {"verticalalignment": "center", "parse_math": False}


def _surround(figure: Figure, scene: Scene, state: State, sentence: str) -> Bbox:
    """Add the sentence above the figure and the controls below it. Return the whole, in inches."""
    width, height = figure.get_size_inches()
    lines = textwrap.fill(sentence.replace("**", ""), int(width * 11))
    head = _HEAD + 0.21 * max(lines.count("\n") - 1, 0)
    _add(figure, Text(_MARGIN, height + head / 2, lines, size=11.5, **_PLAIN))
    for i, control in enumerate(scene.controls.values()):
        x, y = _MARGIN + (i % 2) * width / 2, -_ROW * (i // 2 + 0.6)
        _draw_control(figure, control, state[i], x, y, width / 2 - 2 * _MARGIN)
    return Bbox([[0, -foot(scene)], [width, height + head]])


def _draw_control(
    figure: Figure, control: Control, index: int, x: float, y: float, width: float
) -> None:
    left, right = x + 0.52 * width, x + 0.84 * width
    _add(figure, Text(x, y, control.label, size=10, color=colors.GREY, **_PLAIN))
    if isinstance(control, Slider):
        knob = left + (right - left) * index / (len(control.values) - 1)
        _add(figure, Line2D([left, right], [y, y], color=colors.FAINT, linewidth=3))
        _add(figure, Line2D([knob], [y], color=colors.GREY, marker="o", markersize=9))
        left = right + 0.12
    _add(figure, Text(left, y, control.texts()[index], size=10, **_PLAIN))


def _add(figure: Figure, artist: Artist) -> None:
    """Place an artist in inches, measured from the figure's lower left corner."""
    width, height = figure.get_size_inches()
    artist.set_transform(Affine2D().scale(1 / width, 1 / height) + figure.transFigure)
    figure.add_artist(artist)
