"""The controls of an explorer. Each offers a finite list of values, so a page can store them."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any


class Slider:
    """A slider over `values`, from the smallest to the largest, that opens at `start`.

    >>> Slider("Batch size n", log_steps(2, 500), 20).start
    20
    """

    def __init__(self, label: str, values: Iterable[float], start: float | None = None) -> None:
        self.label = label
        self.values: list[Any] = sorted({self._number(value) for value in values})
        if len(self.values) < 2:
            raise ValueError(f"The slider {label!r} needs at least two values.")
        self.start = self.values[0] if start is None else self._admit(start)

    def _texts(self) -> list[str]:
        """The values as shown: short, distinct, and of a steady width where they can be."""
        for digits in range(4):
            if all(round(value, digits) == value for value in self.values):
                return [f"{value:,.{digits}f}".replace("-", "−") for value in self.values]
        for digits in range(3, 18):
            texts = [f"{v:,.0f}" if v >= 10**digits else f"{v:.{digits}g}" for v in self.values]
            if len(set(texts)) == len(texts):
                break
        return [text.replace("-", "−") for text in texts]

    def _admit(self, value: float) -> float:
        """Return the stop at `value`, adding one if it falls between two."""
        value = self._number(value)
        if not self.values[0] <= value <= self.values[-1]:
            raise ValueError(
                f"{value} is outside the slider {self.label!r}, "
                f"which runs from {self.values[0]} to {self.values[-1]}."
            )
        self.values = sorted({*self.values, value})
        return self.values[self.values.index(value)]

    def _number(self, value: Any) -> float:
        if not isinstance(value, Real) or not math.isfinite(value):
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
        self.start = self.values[0] if start is None else self._admit(start)

    def _texts(self) -> list[str]:
        return self._names

    def _admit(self, value: Any) -> Any:
        if value not in self.values:
            raise ValueError(f"{value!r} is not an option of {self.label!r}: {self.values}.")
        return value


Control = Slider | Choice


def steps(low: float, high: float, step: float = 1) -> list[float]:
    """Return evenly spaced values from `low` to `high`, both included.

    >>> steps(0, 0.3, 0.1)
    [0.0, 0.1, 0.2, 0.3]
    """
    if not (low < high and step > 0):
        raise ValueError(f"steps needs low < high and step > 0, not {low}, {high} and {step}.")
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
    if not 0 < low < high:
        raise ValueError(f"log_steps needs 0 < low < high, not {low} and {high}.")
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    marks = [_tidy(m * 10.0**d) for d in decades for m in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)]
    values = [low, *(mark for mark in marks if low < mark < high), high]
    if isinstance(low, int) and isinstance(high, int):
        return [int(value) for value in values if value == int(value)]
    return [float(value) for value in values]


def _tidy(value: float) -> float:
    """Drop floating-point dust, so that 0.1 + 0.2 is the stop called 0.3."""
    return float(f"{value:.12g}")
