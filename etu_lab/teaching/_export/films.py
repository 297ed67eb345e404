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
    return [frame for reel in film["reels"] for frame in reel["frames"]]


def as_json(value: Any) -> str:
    """Return JSON that is safe inside a script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def size(value: Any) -> int:
    """Return the bytes that a film or a reel takes on a page."""
    return len(as_json(value))


def shrink(films: list[Film], excess: int) -> None:
    """Save `excess` bytes, if that can be done, by dropping the last reels of the largest films."""
    films = [*films, *(film["tall"] for film in films if "tall" in film)]
    sizes = [size(film["reels"]) for film in films]
    while excess > 0:
        spare = [i for i, film in enumerate(films) if sum(r["whole"] for r in film["reels"]) > 1]
        if not spare:
            return
        largest = max(spare, key=sizes.__getitem__)
        reels = films[largest]["reels"]
        saved = size(reels.pop())
        while not reels[-1]["whole"]:
            saved += size(reels.pop())
        sizes[largest] -= saved
        excess -= saved
