"""Keep what is costly to work out, with the warnings that working it out gave.

A later question that reuses a value gets those warnings in its result, though the terminal shows
them only once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ...runtime.errors import log_warnings, logging_warnings

_Owner = TypeVar("_Owner")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class _Entry(Generic[_Value]):
    value: _Value
    warnings: list[str]


def _make_entry(make: Callable[[], _Value]) -> _Entry[_Value]:
    with logging_warnings() as warnings:
        value = make()
    return _Entry(value, list(warnings))


class Cache:
    """Holds values, each of which has as its key the function that makes it.

    Unlike a string as a key, this lets the type checker know the value's type, and keeps other
    modules from overwriting the value.
    """

    def __init__(self) -> None:
        self._entries: dict[Callable[..., Any], _Entry[Any]] = {}

    def get(self, make: Callable[[_Owner], _Value], owner: _Owner) -> _Value:
        """The result of `make(owner)`, which is called only the first time that `make` is given."""
        if make not in self._entries:
            self._entries[make] = _make_entry(lambda: make(owner))
        entry: _Entry[_Value] = self._entries[make]
        log_warnings(entry.warnings)
        return entry.value


class Recent(Generic[_Value]):
    """The values of the last few keys that were asked for. The keys need only be comparable."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._entries: list[tuple[object, _Entry[_Value]]] = []

    def get(self, key: object, make: Callable[[], _Value]) -> _Value:
        """The value under `key`, which is made if it is not among the recent ones."""
        entry = self._find(key) or _make_entry(make)
        others = [(other_key, other) for other_key, other in self._entries if other_key != key]
        self._entries = [*others, (key, entry)][-self._capacity :]
        log_warnings(entry.warnings)
        return entry.value

    def peek(self, key: object) -> _Value | None:
        """The value under `key`, if it is among the recent ones."""
        entry = self._find(key)
        return entry.value if entry else None

    def _find(self, key: object) -> _Entry[_Value] | None:
        return next((entry for entry_key, entry in self._entries if entry_key == key), None)
