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
_LIMITS = "(max|min|lim|sup|inf|∑|∏)$"
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉|‖!′")


def mathml(tex: str, display: bool) -> str:
    """Return a formula as math elements, or raise ValueError if `tex` is not understood."""
    for pattern, replacement in _SYNONYMS.items():
        tex = re.sub(pattern, replacement, tex)
    try:
        root = convert_to_element(tex.strip())
    except Exception as error:  # it has a class for each fault, and no base class
        raise ValueError(type(error).__name__) from None
    for node in root.iter():
        node.text = html.unescape(node.text or "")
        if node.tag != "mtext" and re.match(r"\\[A-Za-z]", node.text):
            raise ValueError(f"{node.text} is unknown")
        if node.tag == "mi" and _is_operator(node.text):
            node.tag = "mo"
        _spell_alphabet(node)
    for node in root.iter():
        _space(node)
        _shape(node, display)
    # Formulas that are a \qquad apart become elements of their own, which a phone can wrap.
    # Each needs an outer row, or Firefox breaks it over several lines.
    parts = [Element("mrow")]
    for node in root[0]:
        if display and node.tag == "mspace" and node.get("width") == "2em":
            parts.append(Element("mrow"))
        else:
            parts[-1].append(node)
    rows = (tostring(part, encoding="unicode", short_empty_elements=False) for part in parts)
    return "".join(f'<math display="{"block" if display else "inline"}">{r}</math>' for r in rows)


def _shape(node: Element, display: bool) -> None:
    """Set accents, limits, bars and capital Greek as TeX would."""
    text = node.text or ""
    if node.tag == "mover" and node[-1].text in _ACCENTS:
        node.set("accent", "true")
        if len(node[0]) <= 1:
            node[-1].text = _ACCENTS[node[-1].text or ""]
            node[-1].set("stretchy", "false")
    elif node.tag == "msub" and display and re.search(_LIMITS, node[0].text or ""):
        node.tag = "munder"
        node[0].set("movablelimits", "true")
    elif node.tag == "msubsup" and display and node[0].text in ("∑", "∏"):
        node.tag = "munderover"
    elif node.tag == "msup" and node[1].text in ("′", "″"):
        node.tag = "mrow"  # the font's primes are raised already
    elif node.tag == "msqrt":  # a strut, or the root of a short letter hangs below the line
        node.append(Element("mspace", height="0.6em"))
    elif node.tag == "mi" and re.fullmatch("[Α-Ω]", text):
        node.set("mathvariant", "normal")
    elif node.tag == "mo" and "minsize" in node.attrib:
        node.attrib |= {"stretchy": "true", "symmetric": "true"}
    elif node.tag == "mo" and text in _OPENING | _CLOSING and "fence" not in node.attrib:
        node.set("stretchy", "false")
    elif text == "*":
        node.text = "∗"


def _is_operator(text: str) -> bool:
    """Some operators, such as ±, arrive marked as variables, and would get no space."""
    return len(text) == 1 and unicodedata.category(text) == "Sm" and text not in "∞∂∇∅∀∃¬⊤⊥"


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
        for operator in (node for script in parent[1:] for node in script.iter("mo")):
            operator.attrib |= {"lspace": "0", "rspace": "0"}
        return
    row = [_nucleus(child) for child in parent]
    for before, node, after in zip([None, *row], row, [*row[1:], None], strict=False):
        text = node.text or ""
        follows_operator = before is None or (before.tag == "mo" and before.text not in _CLOSING)
        is_word = node.tag in ("mi", "mo") and re.fullmatch("[A-Za-z\u2009]{2,}", text)  # log, max
        is_sign = text in ("−", "+", "±") and follows_operator
        is_lone_comma = text == "," and len(row) == 1
        is_tight = text in ("|", "‖", "/", ".", "…") or is_sign or is_lone_comma
        if is_word and "mathvariant" not in node.attrib:
            bracket = after is None or (after.text in _OPENING and node in parent)
            node.tag = "mo"
            node.set("lspace", "0" if follows_operator else "0.17em")
            node.set("rspace", "0" if bracket else "0.17em")
        elif node.tag == "mo" and is_tight:
            node.attrib |= {"lspace": "0", "rspace": "0"}


def _nucleus(node: Element) -> Element:
    return _nucleus(node[0]) if node.tag in _SCRIPTS and len(node) else node
