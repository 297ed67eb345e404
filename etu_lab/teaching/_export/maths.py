"""TeX to MathML, which browsers lay out with no script.

latex2mathml writes MathML 3, and Chromium knows only MathML Core, so the tree is touched up.
"""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_SYNONYMS = {
    r"\\(begin|end)\{(?:aligned|align|split|eqnarray\*?)\}": r"\\\1{align*}",
    r"\\(?:begin|end)\{equation\*?\}|\\(?:nonumber|notag)\b": "",
    r"\\arg(?:\\,|\s)*\\?(max|min)(?![a-z])": "\\\\operatorname{arg\u2009\\1}",
    r"\\arg(?![a-z])": r"\\operatorname{arg}",
    r"\\operatorname\*": r"\\operatorname",
}
_ALPHABETS = {"bold", "bold-italic", "script", "double-struck"}
_ACCENTS = {"^": "\u02c6", "~": "\u02dc", "¯": "\u02c9"}
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉|‖!′")


def mathml(tex: str, display: bool) -> str:
    """Return a math element, or raise ValueError if `tex` is not understood."""
    for pattern, replacement in _SYNONYMS.items():
        tex = re.sub(pattern, replacement, tex)
    try:
        root = convert_to_element(tex.strip(), display="block" if display else "inline")
    except Exception as error:  # it has a class for each fault, and no base class
        raise ValueError(type(error).__name__) from None
    for node in root.iter():
        node.text = html.unescape(node.text or "")
        if node.tag != "mtext" and re.match(r"\\[A-Za-z]", node.text):
            raise ValueError(f"{node.text} is unknown")
        _spell_alphabet(node)
    for node in root.iter():
        _space(node)
        if node.tag == "mover" and node[-1].text in _ACCENTS and len(node[0]) <= 1:
            node.set("accent", "true")
            node[-1].text = _ACCENTS[node[-1].text or ""]
            node[-1].set("stretchy", "false")
    del root.attrib["xmlns"]
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _spell_alphabet(node: Element) -> None:
    """Core has no bold or script style, only the characters that Unicode keeps for them."""
    if (variant := node.get("mathvariant", "")) in _ALPHABETS:
        node.text = "".join(_letter(c, variant.upper()) for c in node.text or "")
        node.set("mathvariant", "normal")


def _letter(character: str, alphabet: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    alphabet = alphabet.replace("BOLD-", "BOLD ")
    for prefix in ("MATHEMATICAL ", ""):  # a few, such as ℝ, were in Unicode before the rest
        try:
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
        except KeyError:
            continue
    return character


def _space(parent: Element) -> None:
    """Space the operators in a row as TeX would."""
    if parent.tag in _SCRIPTS:
        return
    row = [_nucleus(child) for child in parent]
    for before, node, after in zip([None, *row], row, [*row[1:], None], strict=False):
        text = node.text or ""
        follows_operator = before is None or (before.tag == "mo" and before.text not in _CLOSING)
        if node.tag in ("mi", "mo") and re.fullmatch("[A-Za-z\u2009]{2,}", text):  # log, max
            if "mathvariant" not in node.attrib:
                bracket = after is None or (after.text in _OPENING and node in parent)
                node.tag = "mo"
                node.set("lspace", "0" if follows_operator else "0.17em")
                node.set("rspace", "0" if bracket else "0.17em")
        elif node.tag == "mo" and (
            text in ("|", "‖", "/", ".")
            or (text in ("−", "+", "±") and follows_operator)
            or (text == "," and len(row) == 1)
        ):
            node.attrib |= {"lspace": "0", "rspace": "0"}


def _nucleus(node: Element) -> Element:
    return _nucleus(node[0]) if node.tag in _SCRIPTS and len(node) else node
