"""Markdown to HTML that needs nothing from outside its file."""

import base64
import html
import mimetypes
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from etu_lab.teaching._export.maths import mathml

_AS_JUPYTER_NAMES = str.maketrans(" ‘’“”", "-''\"\"")
_DOLLARS = re.compile(r"<(code|pre|script|style)\b.*?</\1>|(\$\$?)([^$<>]+)\2", re.S)


class Prose:
    """Renders the markdown of one notebook, which lies in `folder`.

    `page_of` gives the exported file for a notebook's name without its suffix, if there is one.
    """

    def __init__(
        self, folder: Path, page_of: Callable[[str], str | None], warn: Callable[[str], None]
    ) -> None:
        self._folder = folder
        self._page_of = page_of
        self._warn = warn
        options = {"typographer": True, "highlight": lambda code, name, _: colour(code, name)}
        self._parser = MarkdownIt("commonmark", options)
        self._parser.enable(["table", "strikethrough", "smartquotes"])
        self._parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
        self._parser.use(amsmath_plugin)
        for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
            self._parser.add_render_rule(rule, lambda _, tokens, i, *__: self._token(tokens[i]))
        self._parser.add_render_rule(
            "html_block", lambda _, tokens, i, *__: self._maths_in_html(tokens[i].content)
        )

    def render(self, markdown: str, attachments: Mapping[str, Any] | None = None) -> str:
        text = self._parser.render(markdown)
        text = re.sub(r"<(h[1-6])>(.*?)</\1>", _with_anchor, text)
        text = re.sub(
            r"<a\b[^>]*?\bhref=([\"'])(.*?)\1[^>]*>(.*?)</a>", self._link, text, flags=re.S
        )
        text = re.sub(r"<img\b[^>]*>", lambda tag: self._image(tag[0], attachments or {}), text)
        return re.sub(r"<table\b.*?</table>", r'<div class="scrolls">\g<0></div>', text, flags=re.S)

    def _token(self, token: Any) -> str:
        # Before version 0.7, the plugin leaves a block quote's marks in a formula.
        tex = re.sub(r"\n[ >]*>", "\n", token.content) if token.level else token.content
        return self._formula(tex, display=token.type != "math_inline")

    def _maths_in_html(self, text: str) -> str:
        def convert(found: re.Match[str]) -> str:
            code_tag, dollars, tex = found.groups()
            if code_tag:
                return found[0]
            return self._formula(html.unescape(tex), display=dollars == "$$")

        return _DOLLARS.sub(convert, text)

    def _formula(self, tex: str, display: bool) -> str:
        try:
            formula = mathml(tex, display)
        except ValueError as error:
            self._warn(f"the formula {tex.strip()} is shown as it was typed: {error}.")
            return f"<code>{html.escape(tex)}</code>"
        return f'<span class="{"formula" if display else "inline-formula"}">{formula}</span>'

    def _link(self, link: re.Match[str]) -> str:
        """Point a link at a notebook's page, or keep only its words if there is no such page."""
        if not (url := re.fullmatch(r"([^:?#]+)\.ipynb(#.*)?", link[2])):
            return link[0]
        page = self._page_of(PurePosixPath(unquote(html.unescape(url[1]))).name)
        return f'<a href="{quote(page)}{url[2] or ""}">{link[3]}</a>' if page else link[3]

    def _image(self, tag: str, attachments: Mapping[str, Any]) -> str:
        """Put an image into the page. One on the web is only named, so that nothing is fetched."""
        source = re.search(r"\bsrc=([\"'])(.*?)\1", tag)
        if not source or source[2].startswith("data:"):
            return tag
        address = unquote(html.unescape(source[2]))
        described = re.search(r"\balt=([\"'])(.+?)\1", tag)
        alt = described[2] if described else "Image"
        if urlsplit(address).netloc:
            return f'<span class="absent">{alt} (an image at {source[2]})</span>'
        kind = mimetypes.guess_type(address)[0] or ""
        if bundle := attachments.get(address.removeprefix("attachment:")):
            kind, data = next(iter(bundle.items()))
        elif kind.startswith("image/") and (self._folder / address).is_file():
            data = base64.b64encode((self._folder / address).read_bytes()).decode()
        else:
            self._warn(f"the image {address} was not found.")
            return f'<span class="absent">{alt}</span>'
        return tag.replace(source[0], f'src="data:{kind};base64,{data}"')


def colour(code: str, language: str) -> str:
    """Return code as highlighted HTML."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return html.escape(code)
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))


def plain(text: str) -> str:
    """Return the words of some HTML."""
    return html.unescape(re.sub("<[^>]+>", "", text))


def _with_anchor(heading: re.Match[str]) -> str:
    anchor = html.escape(plain(heading[2]).translate(_AS_JUPYTER_NAMES))
    return f'<{heading[1]} id="{anchor}">{heading[2]}</{heading[1]}>'
