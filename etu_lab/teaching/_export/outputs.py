"""A cell's code and outputs as HTML."""

import base64
import html

from nbformat import NotebookNode

from etu_lab.teaching._export import answers, films
from etu_lab.teaching._export.prose import Prose, colour
from etu_lab.teaching._export.run import without_colours

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NO_WIDGET = "This part is interactive only in a running notebook."
_NO_CHECK = "Checking this answer needs a running notebook. Here, work it out and then compare."


def code(cell: NotebookNode) -> str:
    """Return the cell's source, folded if it is folded in Jupyter."""
    forms = [
        out.data[answers.MIME] for out in cell.outputs if out.get("data", {}).get(answers.MIME)
    ]
    source = forms[0]["given"] if forms else cell.source  # a form takes the place of the blanks
    if not source.strip():
        return ""
    listing = f"<pre><code>{colour(source, 'python')}</code></pre>"
    if not cell.metadata.get("jupyter", {}).get("source_hidden"):
        return f'<div class="code">{listing}</div>'
    summary = html.escape(cell.source.strip().partition("\n")[0])  # as JupyterLab shows it
    return f'<details class="code"><summary>{summary}</summary>{listing}</details>'


def shown(cell: NotebookNode, prose: Prose) -> str:
    """Return what the cell showed, with each note of what needs a kernel given once."""
    parts: list[str] = []
    for output in cell.outputs:
        data = output.get("data", {})
        if films.MIME in data:
            parts.append(_explorer(data[films.MIME]))
        elif answers.MIME in data:
            parts.append(_form(data[answers.MIME], prose))
        elif _WIDGET in data or answers.is_unfilled(output):
            note = f'<p class="needs-kernel">{_NO_WIDGET if _WIDGET in data else _NO_CHECK}</p>'
            parts += [] if note in parts else [note]
        else:
            parts.append(_output(output, prose))
    return "\n".join(parts)


def _explorer(film: films.Film) -> str:
    absent = f"<noscript>{html.escape(film['alt'])} (This figure needs JavaScript.)</noscript>"
    return f'<figure class="explorer">{absent}{_script(film)}</figure>'


def _form(form: NotebookNode, prose: Prose) -> str:
    def inline(markdown: str) -> str:
        return prose.render(markdown).strip().removeprefix("<p>").removesuffix("</p>")

    fields = "".join(
        f'<label>{html.escape(name)} <input autocomplete="off" spellcheck="false"></label>'
        for name in form["names"]
    )
    mistakes = [(wrong, inline(hint)) for wrong, hint in form["mistakes"]]
    data = _script({**form, "hint": inline(form["hint"]), "mistakes": mistakes})
    return f'<form class="check">{fields}<button>Check</button><output></output>{data}</form>'


def _script(data: object) -> str:
    return f'<script type="application/json">{films.as_json(data)}</script>'


def _output(output: NotebookNode, prose: Prose) -> str:
    if output.output_type == "stream":
        return _printed(output.text)
    if output.output_type == "error":
        return _printed(f"{output.ename}: {output.evalue}")
    data = output.data
    for kind in ("image/svg+xml", "image/png", "image/jpeg", "image/gif"):
        if kind in data:
            return _picture(output, kind)
    if "text/html" in data:
        return f'<div class="output scrolls">{data["text/html"]}</div>'
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return f'<div class="output">{prose.render(data[kind])}</div>'
    return _printed(data.get("text/plain", ""))


def _printed(text: str) -> str:
    text = html.escape(without_colours(text).rstrip())
    return f'<pre class="printed">{text}</pre>' if text else ""


def _picture(output: NotebookNode, kind: str) -> str:
    data = output.data[kind]
    about = output.metadata.get(kind, {})
    if kind == "image/svg+xml":
        data = base64.b64encode(data.encode()).decode()
    alt = html.escape(about.get("alt") or "A figure drawn by the notebook")
    width = f' width="{html.escape(str(about["width"]))}"' if "width" in about else ""
    image = f'<img src="data:{kind};base64,{data.strip()}" alt="{alt}"{width}>'
    return f'<figure class="still"><div class="picture">{image}</div></figure>'
