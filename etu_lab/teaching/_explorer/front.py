"""What the front end is told, in a notebook or on an exported page: all of it plain JSON."""

import base64
import contextlib
import io
import traceback
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from etu_lab.teaching._explorer import pieces
from etu_lab.teaching._explorer.controls import Control, Slider
from etu_lab.teaching._explorer.scene import Scene, State
from etu_lab.teaching._figures import compact_png
from etu_lab.teaching._notebook import error_text

SCRIPTS = "picture.js", "guess.js", "explorer.js"
WHITE = 0xFFFFFFFF
# The width / height at which a figure fills two thirds of a slide: of 16:9, and of 4:3.
ASPECTS: dict[str | None, float] = {"wide": 2.6, "tall": 1.92}


def assets(*names: str) -> str:
    """Return some of the front end's files, joined."""
    return "\n".join((files(__package__) / "assets" / name).read_text("utf-8") for name in names)


def describe(scene: Scene, inked: np.ndarray) -> dict[str, Any]:
    """Return all but the frames. `inked` marks the picture's columns that are drawn on."""
    width, height = scene.canvas.figure.canvas.get_width_height()
    spec = {
        "alt": scene.alt,
        "width": width,
        "height": height,
        "pieces": pieces.cut(scene.canvas, inked[:width]),
        "handles": scene.handles,
        "controls": [_describe_control(control) for control in scene.controls.values()],
        "start": scene.state(scene.start),
        "presets": [{"text": t, "state": scene.state(v)} for t, v in scene.presets.items()],
    }
    if predict := scene.predict:
        spec["predict"] = {
            "question": predict.question,
            "options": list(predict.options.items()),
            "answer": list(predict.options).index(predict.answer),
            "state": scene.state(scene.settled),
            "cover": None if predict.show else data_url(compact_png(scene.canvas.background())),
        }
    return spec


def _describe_control(control: Control) -> dict[str, Any]:
    about: dict[str, Any] = {"label": control.label, "texts": control.texts()}
    if isinstance(control, Slider):
        about |= {"slider": True, "play": control.play}
    return about


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def frame(
    scene: Scene, state: State, caught: type[BaseException] = Exception
) -> tuple[np.ndarray, dict[str, Any]]:
    """Draw a state. Return a number for each pixel, and the sentence and printed text."""
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            pixels, sentence = scene.canvas.pixels(scene.values(state))
        about: dict[str, Any] = {"state": state, "sentence": sentence}
    except caught as error:
        pixels = np.array(scene.canvas.background().convert("RGBA"))
        about = {"state": state, "sentence": _failure(error), "failed": True}
    if printed.getvalue():
        about["printed"] = printed.getvalue()[:2000]
    return pixels.view("<u4")[..., 0] | np.uint32(0xFF000000), about


def _failure(error: BaseException) -> str:
    # Skip our own frames: the next one is the learner's function.
    ours = str(Path(__file__).parent), contextlib.__file__
    theirs = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    where = f" in `{theirs[0].line or theirs[0].name}`" if theirs else ""
    return f"**The figure could not be drawn for these values.** {error_text(error)}{where}"
