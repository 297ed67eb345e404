"""The course's figure style, and figures that do not move."""

import functools
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

WIDTH = 9.6  # inches; a page shows 100 CSS pixels to the inch
DPI = 200  # twice that, to be sharp on a high-density screen
_use_style = functools.cache(matplotlib.style.use)  # once, so that a learner's own settings hold


@functools.cache
def _shared_renderer(dpi: float) -> RendererAgg:
    return RendererAgg(1, 1, dpi)


class SharedAgg(FigureCanvasAgg):
    """Draws with the renderer that all such canvases share, and so its memory and measured text."""

    def get_renderer(self) -> RendererAgg:
        size = self.get_width_height(physical=True)
        dpi = self.figure.dpi
        self.renderer = _shared_renderer(dpi)
        if (self.renderer.width, self.renderer.height) != size:
            self.renderer.__init__(*size, dpi)  # type: ignore[misc]
        return self.renderer


def panels(
    count: int = 1, *, widths: Sequence[float] | None = None, height: float = 3.5
) -> tuple[Figure, Any]:
    """Return a figure in the course's style and its axes: one, or `count` side by side.

    >>> figure, (left, right) = panels(2, widths=[2, 3])
    """
    _use_style(Path(__file__).with_name("course.mplstyle"))
    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
    return figure, figure.subplots(1, count, width_ratios=widths, gridspec_kw={"wspace": 0.06})


def show(figure: Figure, *, alt: str) -> None:
    """Display a figure that has no sliders. `alt` describes it to someone who cannot see it."""
    show_picture(as_picture(figure), alt)


def as_picture(figure: Figure, **options: Any) -> Image.Image:
    """Draw a whole figure at the course's resolution."""
    own = figure.canvas
    agg = SharedAgg(figure)
    agg.print_figure(io.BytesIO(), format="rgba", dpi=DPI, **options)
    figure.set_canvas(own)
    return Image.fromarray(np.asarray(agg.buffer_rgba())).convert("RGB")


def show_picture(picture: Image.Image, alt: str, **metadata: Any) -> None:
    """Display a picture as a plain PNG output, which every notebook viewer can show."""
    data, about = picture_output(picture, alt)
    display(data, raw=True, metadata=about | metadata)


def picture_output(picture: Image.Image, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return that output's data and metadata."""
    about = {"width": picture.width * 100 // DPI, "alt": alt}
    return {"image/png": compact_png(picture), "text/plain": alt}, {"image/png": about}


def compact_png(picture: Image.Image) -> bytes:
    """Encode with a palette: a third of the size, and a plot has few colours to lose."""
    buffer = io.BytesIO()
    with_palette(picture).save(buffer, "png")
    return buffer.getvalue()


def with_palette(picture: Image.Image) -> Image.Image:
    """Reduce an RGB picture to 256 colours, keeping the paper white."""
    reduced = picture.quantize(256, method=Image.Quantize.FASTOCTREE)
    # The octree averages white with its near neighbours, which would tint the whole page.
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    corner = (0, 0, 1, 1)
    palette[np.asarray(reduced.crop(corner))] = np.asarray(picture.crop(corner))
    reduced.putpalette(palette.ravel().tolist())
    return reduced
