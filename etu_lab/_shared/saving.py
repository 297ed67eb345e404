"""Write a file whole or not at all, however the program ends."""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

_Name = TypeVar("_Name")


def next_free(
    name: Callable[[int], _Name], is_taken: Callable[[Any], bool] = os.path.lexists
) -> _Name:
    """Return the first of name(1), name(2) and so on that is not taken: by default, by a file."""
    return next(found for found in map(name, count(1)) if not is_taken(found))


def check_new(path: Path) -> None:
    """Refuse, before any slow work, a name that is taken or that lies in no folder."""
    if os.path.lexists(path):
        raise FileExistsError(f"{path} exists already. Choose another name, or remove it first.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save {path.name} in.")


def save(path: Path, content: bytes, *, replace: bool = False, private: bool = False) -> None:
    """Write a hidden draft beside `path`, then give it the name in one step.

    Unless `replace` is set, raise FileExistsError if the name is taken. A `private` file is its
    owner's alone from the start.
    """
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            try:
                return os.link(draft, path)  # unlike a rename, it never takes a name in use
            except OSError:  # the name is taken, or the disk has no links, as on a USB stick
                check_new(path)
        draft.replace(path)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)


def save_if_missing(path: Path, content: bytes) -> bool:
    """Save a file unless the name is taken, and return whether it was saved."""
    if not path.exists():
        with suppress(FileExistsError):
            save(path, content)
            return True
    return False
