"""A film is an explorer's recorded frames, as JSON. The films of a page share its bytes."""

import json
from typing import Any

MIME = "application/vnd.etu-lab.film+json"

Film = dict[str, Any]


def in_cell(cell: Any) -> list[Film]:
    """Return the films among a cell's outputs."""
    return [out.data[MIME] for out in cell.get("outputs", []) if MIME in out.get("data", {})]


def frames(film: Film) -> list[dict[str, Any]]:
    """Return each frame's state and sentence, the opening first."""
    return [frame for chunk in film["chunks"] for frame in chunk["frames"]]


def as_json(value: Any) -> str:
    """Return JSON that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def size(value: Any) -> int:
    """Return the bytes that a film or a chunk takes on a page."""
    return len(as_json(value))


def shrink(films: list[Film], excess: int) -> None:
    """Save `excess` bytes, if that can be done, by dropping the largest films' last chunks."""
    films = [*films, *(film["tall"] for film in films if "tall" in film)]
    sizes = [size(film["chunks"]) for film in films]
    while excess > 0:
        spare = [i for i, film in enumerate(films) if _can_be_cut(film)]
        if not spare:
            return
        largest = max(spare, key=sizes.__getitem__)
        chunks = films[largest]["chunks"]
        saved = size(chunks.pop())
        while not chunks[-1]["whole"]:
            saved += size(chunks.pop())
        sizes[largest] -= saved
        excess -= saved


def _can_be_cut(film: Film) -> bool:
    """Whether it has more than its essential frames, which end at its first whole chunk."""
    return sum(chunk["whole"] for chunk in film["chunks"]) > 1
