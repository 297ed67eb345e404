"""The text that people read, and the platforms' layouts, from the files beside this one."""

import tomllib
from importlib.resources import files
from typing import Any

import jinja2

WORDS, PLATFORMS = (
    tomllib.loads(files(str(__package__)).joinpath(name).read_text("utf-8"))
    for name in ("words.toml", "platforms.toml")
)
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(str(__package__), ""), trim_blocks=True)


def render(template: str, **values: Any) -> str:
    """Fill in a template."""
    return _TEMPLATES.get_template(template).render(words=WORDS["tasks"], **values).strip()
