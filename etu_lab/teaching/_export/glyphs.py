"""Shape each label once. Matplotlib does it anew for every frame, and most frames repeat it."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg


def keep(renderer: Any) -> None:
    """Make a renderer stamp the bitmaps that it made before, which gives the very same pixels."""

    @lru_cache(1000)
    def stamps(smooth: bool, *label: Any) -> list[Any]:
        made: list[Any] = []
        scribe: Any = RendererAgg(0, 0, renderer.dpi)
        scribe.height, pen = renderer.height, scribe.new_gc()
        scribe._renderer = SimpleNamespace(
            draw_text_image=lambda bitmap, *place: made.append((np.array(bitmap), *place[:-1]))
        )
        pen.set_antialiased(smooth)
        scribe.draw_text(pen, *label)
        return made

    def draw_text(gc: Any, x: float, y: float, s: str, font: Any, angle: float, **how: Any) -> None:
        if how["ismath"] or any(getattr(how["mtext"], a, None) for a in ("_features", "_language")):
            return RendererAgg.draw_text(renderer, gc, x, y, s, font, angle, **how)
        for stamp in stamps(gc.get_antialiased(), x, y, s, font.copy(), angle):
            renderer._renderer.draw_text_image(*stamp, gc)

    renderer.draw_text = draw_text
