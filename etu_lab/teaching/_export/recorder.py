"""Runs in the notebook's kernel, where it makes an explorer display as a *film* of its frames.

Frames are drawn at the moment of display, before any later line can rebind a name that they read.
"""

from typing import Any

from IPython import get_ipython
from IPython.display import display

from etu_lab.teaching._explorer import front
from etu_lab.teaching._explorer.explorer import Explorer
from etu_lab.teaching._explorer.scene import Scene
from etu_lab.teaching._export import films, plan
from etu_lab.teaching._export.tiles import TILE, Packer

_sizes: list[int] = []  # of this notebook's films so far


def install(frames: int, budget: int, as_slides: bool) -> None:
    """From now on, record up to `frames` of each explorer shown; none at all if that is 0."""

    def show(explorer: Explorer) -> None:
        if frames:
            # The most that it could be left with, once the page's bytes are shared out.
            share = max(budget - sum(_sizes), budget // (len(_sizes) + 1))
            film = (record_for_slides if as_slides else record)(explorer.scene, frames, share)
            _sizes.append(films.size(film))
            display({films.MIME: film}, raw=True)

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Explorer, show)


def record_for_slides(scene: Scene, frames: int, budget: int) -> films.Film:
    """Record for a wide screen, and spend a quarter on a taller film for a 4:3 one."""
    scene.stretch(front.ASPECTS["tall"])
    tall = record(scene, frames // 4, budget // 4)
    scene.stretch(front.ASPECTS["wide"])
    wide = record(scene, frames - len(films.frames(tall)), budget - films.size(tall))
    scene.stretch(None)
    return wide | {"tall": tall}


def record(scene: Scene, frames: int, budget: int) -> films.Film:
    """Draw the essential frames, then more until there are `frames` or they fill `budget` bytes."""
    anchors = [scene.state(v) for v in (scene.start, *scene.presets.values(), scene.settled)]
    packer = Packer(*scene.canvas.figure.canvas.get_width_height())
    chunks: list[dict[str, Any]] = []
    drawn: list[dict[str, Any]] = []

    def end_chunk(whole: bool) -> int:
        """Return the chunk's bytes. A film may end after a `whole` one, which completes a batch."""
        chunks.append(packer.chunk() | {"frames": drawn.copy(), "whole": whole})
        drawn.clear()
        return films.size(chunks[-1])

    for batch in plan.batches(list(scene.controls.values()), anchors):
        is_essential = not chunks
        fits = len(batch) <= frames and budget > 0
        if not (is_essential or fits):
            break
        for state in batch:
            if packer.full:
                budget -= end_chunk(whole=False)
            pixels, about = front.frame(scene, state)
            packer.add(pixels)
            drawn.append(about)
        frames -= len(batch)
        must_end = is_essential or not chunks[-1]["whole"] or packer.full
        is_due = must_end or len(drawn) >= 16
        if drawn and is_due:
            budget -= end_chunk(whole=True)
    if drawn:
        end_chunk(whole=True)
    front.frame(scene, anchors[0])  # a function may leave marks on the figure, such as its limits
    return front.describe(scene, packer.inked) | {"tile": TILE, "chunks": chunks}
