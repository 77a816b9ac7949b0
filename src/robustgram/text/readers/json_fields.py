"""Find the fields of a JSON object, which may lie in nested objects."""

from collections.abc import Iterator
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]  # a JSON object
FieldPath: TypeAlias = tuple[str, ...]  # ("user", "name") leads to record["user"]["name"]

_DEEPEST_NESTING = 3  # an object that lies deeper is one field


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


def without_lone_surrogates(value: Any) -> Any:
    """Drop any half of a surrogate pair from a string or a list. A cut-off post may end in one."""
    if type(value) is str:
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if type(value) is list:
        return list(map(without_lone_surrogates, value))
    return value
