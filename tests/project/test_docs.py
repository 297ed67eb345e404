"""The manual against the code: its examples, links, signatures and flags.

`name(arguments)` in the first column of a table is a signature. It lists every parameter in order,
as `name=default`, or `name=` with the default unsaid. Anywhere else it is a call that must fit.
"""

import argparse
import ast
import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import etu_lab
from etu_lab import _cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
FLAG = r"--[a-z][\w-]*"
PUBLIC = {
    f"{info.name}.{name}": getattr(module, name)
    for info in pkgutil.iter_modules(etu_lab.__path__)
    if not info.name.startswith("_")
    for module in [importlib.import_module(f"etu_lab.{info.name}")]
    for name in module.__all__
}


def callables():
    """Every public function, and the methods of every public class."""
    for value in PUBLIC.values():
        members = [m for _, m in inspect.getmembers(value)] if inspect.isclass(value) else [value]
        yield from filter(inspect.isfunction, members)


def spans():
    """Each piece of inline code: its page, its text and, in a first column, that column's head."""
    for page, text in TEXTS.items():
        head = None
        for line in re.sub(r"```.*?```", "", text, flags=re.S).splitlines():
            first = re.split(r"(?<!\\)\|", line)[1] if line.startswith("|") else None
            head = None if first is None else first.strip("` ") if head is None else head
            for span in re.findall(r"`([^`]+)`", line):
                yield page, span, head if first and f"`{span}`" in first else None


def calls():
    """Each `name(arguments)` of a public name: page, full name, arguments, and if a signature."""
    modules = {name.partition(".")[0] for name in PUBLIC}
    for page, span, head in spans():
        if found := re.fullmatch(r"(?:etu_lab\.)?(\w[\w.]*)\(((?:[^()]|\([^()]*\))*)\)", span):
            name = head + found[1] if head and head.removesuffix(".") + "." == head else found[1]
            if name.count(".") == 1 and name.partition(".")[0] in modules:
                assert name in PUBLIC, f"{page.name} documents {name}, which is not public"
            matches = [full for full in PUBLIC if f".{full}".endswith(f".{name}")]
            if len(matches) == 1:
                yield page, matches[0], found[2], head is not None and "…" not in found[2]


def split(arguments):
    return [
        part.strip() for part in re.findall(r"""(?:"[^"]*"|[(\[{].*?[)\]}]|[^,])+""", arguments)
    ]


def same_signature(function, arguments):
    parameters = list(inspect.signature(function).parameters.values())
    parts = [part for part in split(arguments) if part != "/"]
    keywords = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    if "*" in parts and parts[parts.index("*") + 1].partition("=")[0] not in keywords[:1]:
        return False
    written = [part.lstrip("*").partition("=") for part in parts if part != "*"]
    if [name for name, _, _ in written] != [p.name for p in parameters]:
        return False
    for (_, equals, default), p in zip(written, parameters, strict=True):
        if p.default is p.empty:
            if default or (equals and p.name not in keywords):
                return False
        elif not equals or (default and ast.literal_eval(default) != p.default):
            return False
    return True


def can_be_called(function, arguments):
    parts = [part for part in split(arguments) if part not in ("", "*", "/", "…", "...")]
    named = {found[1]: None for part in parts if (found := re.match(r"(\w+)=", part))}
    try:
        inspect.signature(function).bind_partial(*parts[: len(parts) - len(named)], **named)
    except TypeError:
        return False
    return True


def commands(parser=None, name="etu-lab"):
    """Each command, with its flags."""
    actions = (parser or _cli.parser())._actions
    found = {name: {flag for a in actions for flag in a.option_strings if flag.startswith("--")}}
    for action in actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, below in action.choices.items():
                found |= commands(below, f"{name} {word}")
    return found


@pytest.mark.parametrize(
    "page", [page.relative_to(ROOT) for page, text in TEXTS.items() if ">>>" in text], ids=str
)
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_every_public_name_is_documented():
    mentioned = set(re.findall(r"\w+", " ".join(span for _, span, _ in spans())))
    assert [name for name in PUBLIC if name.rpartition(".")[2] not in mentioned] == []
    signed = {name for _, name, _, is_signature in calls() if is_signature}
    results = " ".join(str(getattr(v, "__annotations__", {}).get("return")) for v in callables())
    for name, value in PUBLIC.items():
        returned = inspect.isclass(value) and re.search(rf"\b{value.__name__}\b", results)
        if callable(value) and not returned:
            assert name in signed, f"no table gives the signature of {name}"


def test_documented_signatures_and_calls_match_the_code():
    faults = [
        f"{page.name}: {name}({arguments}) is {inspect.signature(PUBLIC[name])}"
        for page, name, arguments, is_signature in calls()
        if not (same_signature if is_signature else can_be_called)(PUBLIC[name], arguments)
    ]
    for page, span, _ in spans():
        if found := re.fullmatch(r"\.(\w+)\(([^()]*)\)", span):
            methods = [method for method in callables() if method.__name__ == found[1]]
            if methods and not any(can_be_called(m, f"self, {found[2]}") for m in methods):
                faults.append(f"{page.name}: {span}")
    assert faults == []


@pytest.mark.parametrize(
    ("arguments", "right"),
    [
        ('a, b=1, *, c="x"', True),
        ("a, b=, c=", True),
        ("a, c=, b=", False),
        ("a, b=2, c=", False),
        ("a, b, c=", False),
        ("a=, b=, c=", False),
        ("a, *, b=, c=", False),
        ("a, b=", False),
        ("a, b=, c=, d=", False),
    ],
)
def test_the_comparison_of_signatures_can_fail(arguments, right):
    assert same_signature(lambda a, b=1, *, c="x": None, arguments) == right


def test_every_command_and_flag_is_documented():
    for command, flags in commands().items():
        pages = [text for text in TEXTS.values() if command in text]
        assert pages, f"no page mentions {command}"
        assert flags - {"--help"} <= set(re.findall(FLAG, " ".join(pages))), command


def test_every_documented_command_and_flag_exists():
    known = commands()
    scripts = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("tools/*.py")]
    ours = set(re.findall(FLAG, " ".join(path.read_text("utf-8") for path in scripts)))
    ours = ours.union(*known.values())
    for page, text in TEXTS.items():
        for line in re.findall(r"(?:^(?:\$ )?|`)(etu-lab [a-z][^`#\n]*)", text, re.M):
            matches = [command for command in known if f"{line} ".startswith(f"{command} ")]
            command = max(matches, key=len)
            assert command != "etu-lab", f"{page.name}: {line}"
            if command != "etu-lab open":  # which hands other flags to JupyterLab
                assert set(re.findall(FLAG, line)) <= known[command], f"{page.name}: {line}"
        assert set(re.findall(f"`({FLAG})", text)) <= ours, page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_section_find_its_heading(page):
    for name, section in re.findall(r"\]\(([\w./-]*\.md|)#([^)]+)\)", TEXTS[page]):
        target = (page.parent / (name or page.name)).read_text(encoding="utf-8")
        headings = re.findall(r"(?m)^#+ (.*)", target.lower())
        assert section in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
