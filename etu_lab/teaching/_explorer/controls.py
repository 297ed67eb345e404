"""The controls of an explorer. Each offers a finite list of values, so a page can store them."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

MOST_STOPS = 1_000_000


class Handle:
    """A place in the picture by which a slider can be dragged: pass it as the slider's `drag`.

    The slider's value is a position along `axis` of `ax`, or else `place(value)` is. `at` says
    where the grip lies on the other axis: anywhere, at a number, or between (low, high). Your
    function draws the line, bar or point, and the explorer adds the grip.
    """

    def __init__(
        self,
        ax: Axes,
        axis: Literal["x", "y"] = "x",
        *,
        at: float | tuple[float, float] | None = None,
        place: Callable[[Any], float] | None = None,
    ) -> None:
        if not isinstance(ax, Axes):
            raise ValueError(f"A Handle takes one of the figure's axes first, not {ax!r}.")
        if axis not in ("x", "y"):
            raise ValueError(f'A Handle moves along "x" or "y", not {axis!r}.')
        ends = list(at) if isinstance(at, tuple | list | np.ndarray) else [at, at]
        is_a_span = len(ends) == 2 and all(map(_is_finite, ends))
        if at is not None and not is_a_span:
            raise ValueError(f"A Handle's at is None, a number or (low, high), not {at!r}.")
        if place is not None and not callable(place):
            raise ValueError("A Handle's place is a function from the slider's value to a number.")
        self.ax = ax
        self.axis = axis
        self.place = place
        self.at: list[Any] | None = None if at is None else ends

    def locate(self, values: Sequence[float]) -> dict[str, Any]:
        """Return where each value lies along the axis, and what the grip spans across it."""
        along = int(self.axis == "y")
        limits = self.ax.get_xlim(), self.ax.get_ylim()

        def shares(numbers: Sequence[float], side: int) -> list[float]:
            points = np.array([[limits[0][0], limits[1][0]]] * len(numbers))
            points[:, side] = np.clip(numbers, min(limits[side]), max(limits[side]))
            figure: Any = self.ax.get_figure()
            found = (self.ax.transData - figure.figure.transFigure).transform(points)[:, side]
            return np.round(1 - found if side else found, 5).tolist()

        places = [self.place(value) if self.place else value for value in values]
        if not all(map(_is_finite, places)):
            raise ValueError("A Handle's place must give a finite number for each of the values.")
        stops = shares(places, along)
        if len(set(stops)) == 1:
            raise ValueError(
                f"A Handle cannot move: its values lie off the {self.axis} axis, which runs from "
                f"{limits[along][0]:g} to {limits[along][1]:g}. Set the limits, or pass place."
            )
        span = sorted(shares(self.at or limits[1 - along], 1 - along))
        return {"axis": self.axis, "stops": stops, "span": span, "free": self.at is None}


class Slider:
    """A slider over `values`, from the smallest to the largest, that opens at `start`.

    `drag` is a `Handle` or a list of them. `play` adds a button that runs through the values.

    >>> Slider("Batch size n", log_steps(2, 500), 20).start
    20
    """

    def __init__(
        self,
        label: str,
        values: Iterable[float],
        start: float | None = None,
        *,
        drag: Handle | Sequence[Handle] | None = None,
        play: bool = False,
    ) -> None:
        self.label = label
        self.play = bool(play)
        self.drag: list[Any] = list(drag) if isinstance(drag, list | tuple) else [drag]
        if drag is None:
            self.drag = []
        if not all(isinstance(handle, Handle) for handle in self.drag):
            raise ValueError("drag takes a Handle or a list of them, such as drag=Handle(ax).")
        values = list(itertools.islice(values, MOST_STOPS + 2))
        if len(values) > MOST_STOPS + 1:
            raise ValueError(f"The slider {label!r} has over {MOST_STOPS:,} steps. Take fewer.")
        self.values: list[Any] = sorted({self._number(value) for value in values})
        if len(self.values) < 2:
            raise ValueError(f"The slider {label!r} needs at least two values.")
        self.start = self.values[0] if start is None else self.admit(start)

    def texts(self) -> list[str]:
        """The values as shown: short, distinct, and of a steady width where they can be."""
        for digits in range(4):
            if all(round(value, digits) == value for value in self.values):
                return [f"{value:,.{digits}f}".replace("-", "−") for value in self.values]
        for digits in range(3, 18):
            texts = [f"{v:,.0f}" if v >= 10**digits else f"{v:.{digits}g}" for v in self.values]
            if len(set(texts)) == len(texts):
                break
        return [text.replace("-", "−") for text in texts]

    def admit(self, value: float) -> float:
        """Return the stop at `value`, adding one if it falls between two."""
        value = self._number(value)
        if not self.values[0] <= value <= self.values[-1]:
            raise ValueError(
                f"{value} is outside the slider {self.label!r}, "
                f"which runs from {self.values[0]} to {self.values[-1]}."
            )
        self.values = sorted({*self.values, value})
        return self.values[self.values.index(value)]

    def index(self, value: float) -> int:
        return self.values.index(value)

    def _number(self, value: Any) -> float:
        if not _is_finite(value):
            raise ValueError(
                f"The slider {self.label!r} takes finite numbers, not {value!r}. "
                "For other values use a Choice."
            )
        return int(value) if hasattr(value, "__index__") else _tidy(float(value))


class Choice:
    """A dropdown over `options`: a list of values, or a dict from the text shown to the value.

    >>> Choice("Metric", {"F1": "f1", "Jaccard": "jaccard"}).start
    'f1'
    """

    def __init__(
        self, label: str, options: Iterable[Any] | Mapping[str, Any], start: Any = None
    ) -> None:
        named = options if isinstance(options, Mapping) else {str(v): v for v in options}
        if not named:
            raise ValueError(f"The choice {label!r} needs at least one option.")
        self.label = label
        self.values = list(named.values())
        self._names = [str(name) for name in named]
        self.start = self.values[0] if start is None else self.admit(start)

    def texts(self) -> list[str]:
        return self._names

    def admit(self, value: Any) -> Any:
        return self.values[self.index(value)]

    def index(self, value: Any) -> int:
        for same in operator.is_, _equal:
            for place, option in enumerate(self.values):
                if same(option, value):
                    return place
        raise ValueError(f"{value!r} is not an option of {self.label!r}: {self.values}.")


Control = Slider | Choice


class Predict:
    """A question to answer before an explorer shows its hand: pass it to `explore` as `predict`.

    `options` maps each of two to four guesses to a line on why it is right or wrong. Any guess
    moves the controls to the values in `at`. With `show`, the opening picture stays in view.
    """

    def __init__(
        self,
        question: str,
        options: Mapping[str, str],
        *,
        answer: str,
        at: Mapping[str, Any] | None = None,
        show: bool = False,
    ) -> None:
        if not isinstance(question, str) or not question.strip():
            raise ValueError("Predict takes the question first, as text.")
        if not isinstance(options, Mapping) or not 2 <= len(options) <= 4:
            raise ValueError('Predict takes two to four options, as {"guess": "why, or why not"}.')
        if not all(isinstance(text, str) and text for pair in options.items() for text in pair):
            raise ValueError("Each option of a Predict, and its reason, must be some text.")
        if answer not in list(options):
            raise ValueError(f"The answer {answer!r} is not among the options: {list(options)}.")
        if not isinstance(at, Mapping | None):
            raise ValueError(f'at holds values of controls, such as {{"n": 500}}, not {at!r}.')
        self.question = question
        self.options = dict(options)
        self.answer = answer
        self.at = dict(at or {})
        self.show = bool(show)


def steps(low: float, high: float, step: float = 1) -> list[float]:
    """Return evenly spaced values from `low` to `high`, both included.

    >>> steps(0, 0.3, 0.1)
    [0.0, 0.1, 0.2, 0.3]
    """
    if not (low < high and step > 0):
        raise ValueError(f"steps needs low < high and step > 0, not {low}, {high} and {step}.")
    if not (high - low) / step <= MOST_STOPS:
        raise ValueError(
            f"From {low} to {high} by {step} is over {MOST_STOPS:,} steps. Take a larger step."
        )
    inner = [low + i * step for i in range(math.ceil((high - low) / step - 1e-9))]
    if all(isinstance(number, int) for number in (low, high, step)):
        return [*inner, high]
    decimals = 9 - math.floor(math.log10(step))
    return [round(float(value), decimals) + 0.0 for value in [*inner, high]]


def log_steps(low: float, high: float) -> list[float]:
    """Return round values from `low` to `high`, about ten to a decade; whole if both ends are.

    >>> log_steps(2, 30)
    [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30]
    """
    if not 0 < low < high < math.inf:
        raise ValueError(f"log_steps needs 0 < low < high, not {low} and {high}.")
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    marks = [_tidy(m * 10.0**d) for d in decades for m in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)]
    values = [low, *(mark for mark in marks if low < mark < high), high]
    if isinstance(low, int) and isinstance(high, int):
        return [int(value) for value in values if value == int(value)]
    return [float(value) for value in values]


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _equal(one: Any, other: Any) -> bool:
    """Compare values of any kind: `==` on arrays and tables gives no plain yes or no."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(_equal(one[key], other[key]) for key in one)
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_equal, one, other))
    return np.array_equal(one, other)


def _tidy(value: float) -> float:
    """Drop floating-point dust, so that 0.1 + 0.2 is the stop called 0.3."""
    return float(f"{value:.12g}")
