"""A comparison as the workbench shows it: some HTML, and a figure."""

import base64
import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.font_manager import findfont, get_font
from PIL import Image

from etu_lab import calibration
from etu_lab._scores import advice
from etu_lab._scores.cells import shortened
from etu_lab._scores.columns import Scores
from etu_lab._scores.compare import PAIRS, Comparison
from etu_lab._scores.rules import ETU, HALF, PU, RULES
from etu_lab._scores.table import Table
from etu_lab.teaching import colors
from etu_lab.teaching._figures import as_picture, panels

ALT = (
    "Left, the reliability of the scores on held-out rows, before and after calibration. Right, "
    "the differences between the three rules, each with its interval."
)
FEW = 10  # a bin with fewer rows is drawn hollow, and left off the line
LINK_BYTES = 1_000_000  # a download link carries the whole file
_COLORS = {HALF: colors.INK, PU: colors.PU, ETU: colors.ETU}
_SHORT = {HALF: "0.5", PU: "PU", ETU: "ETU"}


def escaped(text: str) -> str:
    """Keep text as text. A dollar or a backslash stands apart, or MathJax would read on from it."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def paragraph(text: str, kind: str = "plain") -> str:
    """Return a paragraph, styled by its `kind`."""
    role = ' role="alert"' if kind in ("error", "caution") else ""
    return f'<p class="etu-{kind}"{role}>{escaped(text)}</p>'


def as_text(markup: str) -> str:
    """Return the words of some HTML from this module, for a viewer that shows none."""
    lines = re.sub(r"</(p|tr)>", "\n", re.sub(r"</t[dh]>", "  ", markup))
    return html.unescape(re.sub(r"<[^>]*>", "", lines)).strip()


def preview(table: Table, unfolded: bool) -> str:
    """Return the top left corner of a table, to choose columns by."""

    def row(tag: str, cells: Iterable[str]) -> str:
        short = (shortened(cell, 24) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in short) + "</tr>"

    names = list(table.columns)[:40]
    rows = zip(*(table.columns[name][:3] for name in names), strict=True)
    return (
        f"<details{' open' * unfolded}><summary>The first rows</summary><div><table>"
        f"{row('th', names)}{''.join(row('td', cells) for cells in rows)}</table></div></details>"
    )


def verdict(result: Comparison, data: Scores, metric: str, size: int, threshold: float) -> str:
    """Return the cautions, the recommendation and each rule's score."""
    headline, evidence = advice.recommendation(result)
    rows = "".join(
        f'<tr class="{"etu-chosen" * (rule == result.choice)}"><td>{rule}</td>'
        f"<td>{value:.3f}</td><td>{low:z.3f} to {high:z.3f}</td></tr>"
        for rule in RULES
        for value, low, high in [result.utility[rule]]
    )
    flags = {np.inf: "nothing", -np.inf: "everything"}.get(threshold, f"scores ≥ {threshold}")
    tuned = paragraph(f"Tuned on all rows, the threshold flags {flags}.", "aside")
    method = advice.method(result, len(data.scores))
    return "".join(
        [
            *(paragraph(f"Warning: {text}", "caution") for text in advice.cautions(result, size)),
            '<div class="etu-verdict"><div>',
            f'<p class="etu-headline"><b>{headline}</b></p>{paragraph(evidence)}{tuned}</div>',
            f"<table><tr><th>Rule</th><th>{metric}</th><th>95% interval</th></tr>{rows}</table>",
            f'</div>{paragraph(method, "aside")}<span role="img" aria-label="{ALT}"></span>',
        ]
    )


def receipt(path: Path, text: str, doubts: list[str]) -> str:
    """Say what was saved, and offer it for download, since Binder keeps nothing."""
    offer = paragraph("To download it, right-click it in the file browser.", "aside")
    if path.stat().st_size <= LINK_BYTES:
        address = f"data:text/csv;base64,{base64.b64encode(path.read_bytes()).decode()}"
        offer = f'<a download="{html.escape(path.name)}" href="{address}">Download it</a>'
    return paragraph(text) + "".join(paragraph(doubt, "caution") for doubt in doubts) + offer


def picture(result: Comparison, data: Scores, metric: str) -> Image.Image:
    """Draw the reliability graph and the differences between the rules."""
    figure, (left, right) = panels(2, widths=[4, 5], height=3.1)
    _draw_reliability(left, result, data)
    _draw_gains(right, result, metric)
    return as_picture(figure)


def _draw_reliability(ax: Any, result: Comparison, data: Scores) -> None:
    assert data.labels is not None
    scores, labels = data.scores[result.held_out], data.labels[result.held_out]
    series = [("calibrated", result.rules.calibrator.predict(scores), colors.ETU, "o-")]
    if not result.rules.raw:
        series.insert(0, ("as given", scores, colors.GREY, "s--"))
    ax.plot([0, 1], [0, 1], color=colors.FAINT, lw=1.5)
    for name, values, color, style in series:
        table = calibration.reliability(labels, values, bins=10 if len(labels) > 2000 else 5)
        x, y, solid = table.predicted, table.observed, table.counts >= FEW
        ax.vlines(x, table.low, table.high, color=color, lw=1, alpha=np.where(solid, 0.7, 0.25))
        ax.plot(x[solid], y[solid], style, color=color, lw=1.6, ms=5, label=name)
        ax.plot(x[~solid], y[~solid], style[0], color=color, mfc="white", ms=5, alpha=0.6)
    ax.set(title="Reliability, on held-out rows", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    ax.set_xlabel(f"Probability from {_drawable(data.score_column)}", parse_math=False)
    ax.set_ylabel("Share that is positive")
    ax.legend(loc="best")


def _draw_gains(ax: Any, result: Comparison, metric: str) -> None:
    ends = np.r_[np.ravel(list(result.gain.values())), -0.005, 0.005]
    room = 0.15 * np.ptp(ends)
    start, end = ends.min() - room, ends.max() + room
    ax.axvline(0, color=colors.INK, lw=1)
    for row, (rule, other) in enumerate(PAIRS):
        value, low, high = result.gain[rule, other]
        clear = result.beats(rule, other) or result.beats(other, rule)
        color = _COLORS[rule if value > 0 else other] if clear else colors.GREY
        ax.plot([low, high], [row, row], color=color)
        ax.plot(value, row, "o", ms=10, mec=color, mew=2, mfc=color if clear else "white")
        text = f"{value:+z.3f}".replace("-", "−") + ("" if clear else ", not detectable")
        x = value if clear else np.clip(value, start + 2.2 * room, end - 2.2 * room)
        ax.text(x, row - 0.22, text, ha="center", c=color, size=11, bbox={"fc": "w", "pad": 1})
    ax.set_yticks(range(3), [f"{_SHORT[rule]} over {_SHORT[other]}" for rule, other in PAIRS])
    ax.set(title="Gains, on the same batches", xlabel=f"Difference in {metric}")
    ax.set(xlim=(start, end), ylim=(2.5, -0.7))
    ax.locator_params(axis="x", nbins=5)


def _drawable(name: str) -> str:
    """Return a column's name, shortened, unless the font lacks some of its letters."""
    font = get_font(findfont("DejaVu Sans"))
    if not all(font.get_char_index(ord(letter)) for letter in name):
        return "the scores"
    return f"“{shortened(name, 18)}”"
