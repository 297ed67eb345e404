"""Let a figure see the notebook's names as they were when it was made.

A learner's `f1 = 0.58` must not break a figure further up. So we note which names the figure's
functions read, and put the old values into the notebook for as long as a frame is drawn. Every
function then sees them, however it is wrapped or stored, and nothing is copied.
"""

import builtins
import dis
import functools
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

_UNSET: Any = object()
_CACHE = type(functools.cache(print))
_USES_A_GLOBAL = "LOAD_GLOBAL", "STORE_GLOBAL", "LOAD_NAME"


@dataclass(eq=False)
class _Name:
    """A name in a notebook, and the value that the figure knows it by."""

    notebook: dict[str, Any]
    text: str
    kept: Any

    @property
    def now(self) -> Any:
        return self.notebook.get(self.text, _UNSET)

    def bind(self, value: Any) -> None:
        if value is _UNSET:
            self.notebook.pop(self.text, None)
        else:
            self.notebook[self.text] = value


class Names:
    """The names used by every function of a notebook that can be reached from `roots`."""

    def __init__(self, *roots: Any) -> None:
        self._names: dict[tuple[int, str], _Name] = {}
        self._misses: dict[Any, int] = {}  # of each cached helper, after the last frame
        self._collect(*roots)

    def adopt_late_names(self) -> None:
        """A name that did not exist yet keeps its first value, unless that hides a builtin."""
        for name in list(self._names.values()):
            defined_late = name.kept is _UNSET and name.now is not _UNSET
            if defined_late and not hasattr(builtins, name.text):
                name.kept = name.now
                self._collect(name.kept)

    @contextmanager
    def as_they_were(self) -> Iterator[None]:
        """Put the old values back for a while. What the figure itself assigns, it keeps."""
        self.adopt_late_names()
        learners = {name: name.now for name in self._names.values() if name.now is not name.kept}
        try:
            for name in learners:
                name.bind(name.kept)
            if learners:
                self._empty_caches({(id(name.notebook), name.text) for name in learners})
            yield
            self._misses = {cache: cache.cache_info().misses for cache in self._misses}
        finally:
            for name in self._names.values():
                name.kept = name.now
            for name, value in learners.items():
                name.bind(value)

    def _empty_caches(self, changed: set[tuple[int, str]]) -> None:
        """A cached helper that the learner has called may hold a result of the new values."""
        for cache, misses in self._misses.items():
            if cache.cache_info().misses != misses and changed & Names(cache)._names.keys():
                cache.cache_clear()

    def _collect(self, *roots: Any) -> None:
        waiting = list(roots)
        seen = set()
        while waiting:
            thing = waiting.pop()
            if id(thing) not in seen:
                seen.add(id(thing))
                waiting += filter(gc.is_tracked, self._parts(thing))

    def _parts(self, thing: Any) -> list[Any]:
        """Return what `thing` holds, short of whole libraries. Note the names that it uses."""
        kind = type(thing)
        if kind is FunctionType and _is_a_notebook(thing.__globals__):
            return [*gc.get_referents(thing), *self._note(thing)]
        if kind is _CACHE:
            self._misses.setdefault(thing, thing.cache_info().misses)
        is_namespace = kind is dict and ("__builtins__" in thing or thing is vars(builtins))
        is_imported = issubclass(kind, type) and thing.__module__ != "__main__"
        if is_namespace or is_imported or issubclass(kind, ModuleType | Names):
            return []
        return gc.get_referents(thing)

    def _note(self, function: FunctionType) -> Iterator[Any]:
        notebook = function.__globals__
        for text in _globals_in(function.__code__):
            name = _Name(notebook, text, notebook.get(text, _UNSET))
            yield self._names.setdefault((id(notebook), text), name).kept


def _is_a_notebook(namespace: dict[str, Any]) -> bool:
    return namespace.get("__name__", "__main__") == "__main__"


def _globals_in(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in _USES_A_GLOBAL:
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # an inner function, or a comprehension
            yield from _globals_in(constant)
