"""The workbench's HTML, in which a user's text stays text."""

import base64
import html
import re
from collections.abc import Iterable
from pathlib import Path

from etu_lab import rules
from etu_lab._tables.spelling import shortened
from etu_lab._tables.table import Table
from etu_lab.rules import BASELINES

LINK_BYTES = 1_000_000  # a download link carries the whole file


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
    rows = table.cells[:3, :40]
    fold = "<details open>" if unfolded else "<details>"
    return (
        f"{fold}<summary>The first rows</summary><div><table>"
        f"{row('th', names)}{''.join(row('td', cells) for cells in rows)}</table></div></details>"
    )


def verdict(result: rules.Report, metric: str, alt: str) -> str:
    """Return the cautions, the advice and each rule's score."""
    headline, _, evidence = result.advice.partition(". ")
    cuts = result.thresholds  # in full, since a rounded one may flag other cases
    head = ["Rule", f"Mean {metric}", "95% interval", "Verdict", "Flags a batch"]
    head += ["Precision", "Recall", f"Pooled {metric}", "Threshold"]
    rows = ["<tr>" + "".join(f"<th>{cell}</th>" for cell in head) + "</tr>"]
    for rule, row in result.summary.iterrows():
        cells = [rule, f"{row.utility:z.3f}", f"{row.low:z.3f} to {row.high:z.3f}", row.verdict]
        cells += [f"{row['flags']:,.1f}", f"{row.precision:.3f}", f"{row.recall:.3f}"]
        cells += [f"{row.pooled:z.3f}", cuts.get(rule, "none" if rule in BASELINES else "varies")]
        style = ' class="etu-chosen"' if rule == result.best else ""
        rows.append(f"<tr{style}>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    return "".join(
        [
            cautions(result.cautions),
            f'<div class="etu-verdict"><div><p class="etu-headline"><b>{headline.rstrip(".")}.</b>',
            f"</p>{paragraph(evidence)}</div><table>{''.join(rows)}</table></div>",
            f'{paragraph(result.method, "aside")}<span role="img" aria-label="{alt}"></span>',
        ]
    )


def cautions(texts: Iterable[str]) -> str:
    """Return a paragraph for each warning."""
    return "".join(paragraph(f"Warning: {text}", "caution") for text in texts)


def download(path: Path) -> str:
    """Offer a saved file for download, since Binder keeps nothing."""
    if path.stat().st_size > LINK_BYTES:
        return paragraph("To download it, right-click it in the file browser.", "aside")
    address = f"data:application/octet-stream;base64,{base64.b64encode(path.read_bytes()).decode()}"
    return f'<a download="{html.escape(path.name)}" href="{address}">Download it</a>'
