"""Find the fields of a JSON object, which may lie in nested objects."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]  # a JSON object
FieldPath: TypeAlias = tuple[str, ...]  # ("user", "name") leads to record["user"]["name"]

_DEEPEST_NESTING = 3  # an object that lies deeper is one field
_DEEPEST_LIST = 50  # a list that lies deeper becomes text, since cells are read by recursion


def field_paths(record: Record, parent: FieldPath = ()) -> Iterator[FieldPath]:
    """The path to each field. A nested object is no field itself, but its members are."""
    for key, value in record.items():
        if isinstance(value, dict) and len(parent) < _DEEPEST_NESTING:
            yield from field_paths(value, (*parent, key))
        else:
            yield *parent, key


def field_value(record: Record, path: FieldPath) -> Any:
    """The value that a path leads to, or None if the record lacks it."""
    value: Any = record
    for key in path:
        value = value.get(key) if type(value) is dict else None
    return without_lone_surrogates(value)


def without_lone_surrogates(value: Any, depth: int = 0) -> Any:
    """Drop any half of a surrogate pair from a string or a list. A cut-off post may end in one.

    `depth` is the number of lists around the value.
    """
    if type(value) is str:
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if type(value) is list:
        if depth == _DEEPEST_LIST:
            return str(value)
        return list(map(without_lone_surrogates, value, repeat(depth + 1)))
    return value
