"""Choose which states of an explorer to draw, the most wanted first.

The states form a grid, so that moving one control never has to move another. A budget may cut the
order off after any batch, and what is left is still a grid, evenly thinned.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from etu_lab.teaching._explorer.controls import Control, Slider
from etu_lab.teaching._explorer.scene import State


def batches(controls: Sequence[Control], anchors: Sequence[State]) -> Iterator[list[State]]:
    """Yield every state once, in batches. `anchors` are the opening and the other named states.

    The first batch is essential: the anchors, and from the opening each slider's ends and each
    option. Each later one adds a stop of one control to the grid.
    """
    start = anchors[0]
    ends = [(i, stop) for i, control in enumerate(controls) for stop in _ends(control)]
    essential = dict.fromkeys([*anchors, *((*start[:i], s, *start[i + 1 :]) for i, s in ends)])
    yield list(essential)
    named = dict.fromkeys([*ends, *(pair for anchor in anchors for pair in enumerate(anchor))])
    finer = [
        _coarse_to_fine(i, control, sorted(stop for j, stop in named if j == i))
        for i, control in enumerate(controls)
    ]
    axes = [[stop] for stop in start]
    unnamed = ((i, stop) for _, i, stop in heapq.merge(*finer))
    for i, stop in itertools.chain(named, unnamed):
        if stop != start[i]:
            axes[i].append(stop)
            added = itertools.product(*axes[:i], [stop], *axes[i + 1 :])
            yield [state for state in added if state not in essential]


def _coarse_to_fine(i: int, control: Control, stops: list[int]) -> Iterator[tuple[float, int, int]]:
    """Keep splitting the widest gap, at a round value near its middle. Yield (rank, i, stop)."""
    gaps = sorted((low - high, low, high) for low, high in itertools.pairwise(stops))
    while gaps and gaps[0][0] < -1:
        minus_width, low, high = heapq.heappop(gaps)
        margin = max(1, (high - low) // 3)
        _, _, stop = min(
            (_digits(control.values[s]), abs(2 * s - low - high), s)
            for s in range(low + margin, high - margin + 1)
        )
        # A slider with more stops keeps more of them, though a smaller share.
        yield minus_width / math.sqrt(len(control.values)), i, stop
        heapq.heappush(gaps, (low - stop, low, stop))
        heapq.heappush(gaps, (stop - high, stop, high))


def _digits(value: Any) -> float:
    """Count significant digits, a final 5 as half of one."""
    digits = f"{abs(value):.11e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(digits) - 0.5 if digits.endswith("5") else len(digits)


def _ends(control: Control) -> Sequence[int]:
    count = len(control.values)
    return (0, count - 1) if isinstance(control, Slider) else range(count)
