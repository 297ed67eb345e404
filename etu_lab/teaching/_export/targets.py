"""Write pages whole or not at all, and only over earlier exports."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from etu_lab._shared.saving import save

MARK = '<meta name="generator" content="etu-lab export">'


def is_ours(path: Path) -> bool:
    """Whether `path` is a file that an export wrote."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK.encode() in file.read(200)


def check(targets: Iterable[Path]) -> None:
    """Refuse a place that is taken, or where nothing can be written."""
    for target in targets:
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        if not folder.is_dir():
            raise ValueError(f"{folder} is a file. Name a folder after --to.")
        if not os.access(folder, os.W_OK):
            raise ValueError(f"You may not write in {folder}. Name another folder after --to.")
        if os.path.lexists(target) and not is_ours(target):
            raise ValueError(
                f"{target} exists, and no export wrote it. Move it, or name another folder."
            )


def write(pages: Mapping[Path, str]) -> None:
    """Write each page whole or not at all."""
    check(pages)
    encoded = {target: text.encode() for target, text in pages.items()}  # before any is written
    for target, content in encoded.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        save(target, content, replace=True)
