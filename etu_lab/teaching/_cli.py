"""Where the `etu-lab` script of an editable install of version 1.1 looks for the command."""

from etu_lab._cli import main

__all__ = ["main"]
