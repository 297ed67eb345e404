"""The text that students read, from words.toml."""

import tomllib
from importlib.resources import files

WORDS = tomllib.loads(files(str(__package__)).joinpath("words.toml").read_text("utf-8"))
