"""Tell apart what a user may pass as a corpus: paths, texts, token lists or a data frame."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, TypeAlias

from ..runtime.arrays import Key
from ..runtime.errors import UsageError
from ..text.readers import frames
from .encoded import Encoded

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathLike | Iterable[PathLike] | Iterable[Iterable[Key]] | frames.Frame | Encoded

_LONGEST_FILE_NAME = 255  # characters


def paths_of(source: Source) -> list[Path]:
    """The paths in a source, as far as they can be seen without using up an iterator."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    if isinstance(source, Sequence):
        return [Path(item) for item in source if isinstance(item, os.PathLike)]
    return []


def is_text_or_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def is_ordered_collection(value: Any) -> bool:
    """Whether a value can hold tokens or texts in order. A set cannot, nor can a data frame."""
    is_excluded = isinstance(value, str | bytes | Mapping | Set) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_excluded


def _refuse_text_as_path(source: str) -> None:
    """Explain the mistake of passing a text as a lone string, which is taken for a path."""
    looks_like_text = "\n" in source or len(source) > _LONGEST_FILE_NAME
    # Unlike pathlib, os.path never raises, even for a text too long to be a name.
    if looks_like_text and not os.path.exists(source):  # noqa: PTH110
        raise UsageError(
            f"The corpus is a string that names no file: {str(source)[:40]!r}... A lone string is "
            "taken for a path, so put a text in a list, as in [text]."
        )


def _refuse_paths_as_texts(items: Sequence[Any]) -> None:
    """Explain the mistake of listing files' names as strings, which are taken for texts."""
    names_a_file = (isinstance(item, str) and os.path.isfile(item) for item in items)  # noqa: PTH113
    if items and all(names_a_file):
        raise UsageError(
            f"The corpus is a list of strings that name files, such as {items[0]!r}. "
            "Strings in a list are read as texts: wrap each name in pathlib.Path."
        )


def items_of(source: Source) -> Iterator[Any]:
    """The paths, texts or token lists of a source that is not a data frame."""
    if isinstance(source, str):
        _refuse_text_as_path(source)
    if isinstance(source, str | os.PathLike):
        return iter([Path(source)])
    items: Iterable[Any] = frames.column_cells(source)
    if not is_ordered_collection(items):
        raise UsageError(
            f"The corpus is a {type(source).__name__}. Give a path, or a list or generator "
            "of paths, of texts or of token lists, or a pandas or Polars frame."
        )
    if isinstance(items, Sequence):
        _refuse_paths_as_texts(items)
    return iter(items)


def all_of_one_kind(items: Iterable[Any], are_token_lists: bool) -> Iterator[Any]:
    """Yield the items, and check that they are all token lists, or else all texts and paths."""
    is_right_kind = is_ordered_collection if are_token_lists else is_text_or_path
    for item_number, item in enumerate(items, 1):
        if not is_right_kind(item):
            raise UsageError(
                f"Item {item_number:,} of the corpus is {repr(item)[:60]}. The items must be all "
                "texts and paths, or all lists of tokens. Remove or convert it."
            )
        yield item
