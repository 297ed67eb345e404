"""Cut a picture between its panels, so that a phone can stack them."""

import itertools
from typing import Any

import numpy as np

from etu_lab.teaching._explorer.canvas import Canvas


def cut(canvas: Canvas, inked: np.ndarray) -> list[dict[str, Any]]:
    """Return each piece's edges in pixels, or no pieces. `inked` marks the columns in use.

    A panel that relies on the first one's y axis gets a `ruler`: so many columns from the left.
    """
    figure = canvas.figure
    width, height = figure.canvas.get_width_height()
    by_left_edge = {int(ax.bbox.x0): ax for ax in reversed(canvas.axes)}
    panels = [by_left_edge[left] for left in sorted(by_left_edge)]
    pairs = list(itertools.pairwise(panels))
    if len(panels) > 3:
        pairs = pairs[1::2]  # narrow panels stay in twos
    cuts = [(0, 0)]  # each piece's left edge and ruler
    for before, ax in pairs:
        # A colour bar stays with the panel on its left.
        end = max([before.bbox.x1, *(a.bbox.x1 for a in figure.axes if a.bbox.x1 <= ax.bbox.x0)])
        gap = range(max(int(end), 0), min(int(ax.bbox.x0), width))
        runs = [list(run) for ink, run in itertools.groupby(gap, inked.__getitem__) if not ink]
        unlabelled = ax.axison and not any(label.get_text() for label in ax.get_yticklabels())
        shares_y = unlabelled and ax.get_ylim() == panels[0].get_ylim()
        ruler = max(int(panels[0].bbox.x0) - 12, 0) if shares_y else 0
        # A narrower run may be the one between a tick label and its axis.
        if wide := [run for run in runs if len(run) >= 12]:
            cuts.append((wide[0][-8], ruler))
        elif gap and unlabelled:
            run = max(runs, key=len, default=list(gap))
            cuts.append((run[len(run) // 2], ruler))
    if len(cuts) == 1:
        return []

    # A title or a legend of the whole figure stays whole, above or below the panels.
    boxes = [artist.get_window_extent() for artist in (*figure.texts, *figure.legends)]
    strips = [
        _edges(b.x0, b.x1 + 2, height - b.y1 - 2, height - b.y0 + 2) for b in boxes if b.width
    ]
    above = [s for s in strips if s["bottom"] < height - max(ax.bbox.y1 for ax in panels)]
    below = [s for s in strips if s["top"] > height - min(ax.bbox.y0 for ax in panels)]
    top = max((strip["bottom"] for strip in above), default=0)
    bottom = min((strip["top"] for strip in below), default=height)
    middle = [
        _edges(left, right, top, bottom) | {"ruler": ruler}
        for (left, ruler), (right, _) in itertools.pairwise([*cuts, (width, 0)])
    ]
    return [*above, *middle, *below]


def _edges(*edges: float) -> dict[str, Any]:
    return dict(zip(("left", "right", "top", "bottom"), map(int, edges), strict=True))
