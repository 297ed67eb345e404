"""The workbench's picture of a comparison."""

from typing import Any

import numpy as np
from matplotlib.font_manager import findfont, get_font
from PIL import Image

from etu_lab import calibration, rules
from etu_lab._shared.inputs import are_probabilities
from etu_lab._tables.spelling import shortened
from etu_lab.rules import BASELINES, RIVALS
from etu_lab.scores import Scores
from etu_lab.teaching import colors, marks
from etu_lab.teaching._figures import as_picture, panels

ALT = (
    "Left, the reliability of the scores on held-out rows, before and after calibration. Right, "
    "the advised rule's lead over each of the others, with its interval. If the file has batches, "
    "each one's score is plotted below, in order."
)
FEW = 10  # a bin with fewer rows is drawn hollow, and left off the line
_STYLES = dict(zip(rules.NAMES, [marks.HALF, marks.PU, marks.CUT, marks.ETU], strict=True))
_STYLES |= dict.fromkeys(RIVALS, {"color": colors.INK, "ls": ":"})
_STYLES |= dict.fromkeys(BASELINES, {"color": colors.GREY, "ls": "-."})


def picture(result: rules.Report, data: Scores, metric: str) -> Image.Image:
    """Draw the reliability graph, the differences between the rules, and each batch's score."""
    figure, (left, right) = panels(2, widths=[4, 5], height=3.7)
    _draw_reliability(left, result, data)
    _draw_gains(right, result, metric)
    if data.groups is None:
        return as_picture(figure)
    below, ax = panels(height=2.7)
    _draw_batches(ax, result, metric)
    return Image.fromarray(np.vstack([np.asarray(as_picture(part)) for part in (figure, below)]))


def _draw_batches(ax: Any, result: rules.Report, metric: str) -> None:
    """Plot the advised rule, the best of the four that is not it, and the best other rival."""
    batches = result.batches
    others = result.table.utility.drop(result.best)
    count = len(batches)
    span = max(len(batches) // 14, 1)
    shown = np.arange(0, count, count // 2000 + 1)
    ax.plot(
        shown, batches[result.best].iloc[shown], ".", c=_STYLES[result.best]["color"], alpha=0.35
    )
    simple = others.index.isin(rules.NAMES)
    for rule in result.best, others[simple].idxmax(), others[~simple].idxmax():
        smooth = batches[rule].rolling(span, center=True).mean().iloc[shown]
        ax.plot(shown, smooth, **_STYLES[rule] | {"marker": ""}, lw=2, label=rule)
    ticks = np.unique(np.linspace(0, count - 1, 5).round().astype(int))
    keys = [" ".join(key) if isinstance(key, tuple) else key for key in batches.index[ticks]]
    ax.set_xticks(ticks, [_drawable(key) or "…" for key in keys], parse_math=False)
    lines = f"; lines average {span:,} batches" if span > 1 else ""
    ax.set(title="Batch by batch", xlabel=f"Dots are held-out batches{lines}", ylabel=metric)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0.1)


def _draw_reliability(ax: Any, result: rules.Report, data: Scores) -> None:
    assert data.labels is not None
    judged = ~np.isnan(result.held_out)
    scores, labels = data.scores[judged], data.labels[judged]
    series = [("calibrated", result.held_out[judged], colors.ETU, "o-")]
    if are_probabilities(scores):
        series.insert(0, ("as given", scores, colors.GREY, "s--"))
    ax.plot([0, 1], [0, 1], color=colors.FAINT, lw=1.5)
    for name, values, color, style in series:
        table = calibration.reliability(labels, values, bins=10 if len(labels) > 2000 else 5)
        x = table.predicted
        y = table.observed
        solid = table.counts >= FEW
        ax.vlines(x, table.low, table.high, color=color, lw=1, alpha=np.where(solid, 0.7, 0.25))
        ax.plot(x[solid], y[solid], style, color=color, lw=1.6, ms=5, label=name)
        ax.plot(x[~solid], y[~solid], style[0], color=color, mfc="white", ms=5, alpha=0.6)
    ax.set(title="Reliability, on held-out rows", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    name = _drawable(data.score_column)
    ax.set_xlabel(f"Probability from “{name}”" if name else "Probability", parse_math=False)
    ax.set_ylabel("Share that is positive")
    ax.legend(loc="best")


def _draw_gains(ax: Any, result: rules.Report, metric: str) -> None:
    leads = {
        other: result.lead(result.best, other) for other in result.table.index.drop(result.best)
    }
    ends = np.r_[np.ravel(list(leads.values())), -0.005, 0.005]
    room = 0.15 * np.ptp(ends)
    start = ends.min() - room
    end = ends.max() + room
    ax.axvline(0, color=colors.INK, lw=1, zorder=1)
    for row, (other, (value, low, high)) in enumerate(leads.items()):
        clear = low > 0 or high < 0
        color = _STYLES[result.best if value > 0 else other]["color"] if clear else colors.GREY
        ax.plot([low, high], [row, row], color=color)
        ax.plot(value, row, "o", ms=10, mec=color, mew=2, mfc=color if clear else "white")
        text = f"{value:+z.3f}".replace("-", "−") + ("" if clear else ", not detectable")
        x = value if clear else np.clip(value, start + 2.2 * room, end - 2.2 * room)
        ax.text(
            x,
            row - 0.22,
            text,
            ha="center",
            c=color,
            size=10,
            bbox={"fc": "w", "pad": 0},
            zorder=1.5,
        )
    ax.set_yticks(range(len(leads)), [f"over {other}" for other in leads])
    ax.set(title=f"The lead of {result.best}", xlabel=f"Difference in {metric}")
    ax.set(xlim=(start, end), ylim=(len(leads) - 0.6, -0.8))
    ax.locator_params(axis="x", nbins=5)


def _drawable(name: str) -> str:
    """Return a user's text, shortened, or nothing if the font lacks some of its letters."""
    font = get_font(findfont("DejaVu Sans"))
    has_every_letter = all(font.get_char_index(ord(letter)) for letter in name)
    return shortened(name, 18) if has_every_letter else ""
