"""The result of `search`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...runtime.arrays import Key
from .passages import spread_metadata
from .result import Result


@dataclass(frozen=True)
class Match:
    """A passage that is near the text that was searched for."""

    passage: str  # as it was written
    similarity: float  # up to 1. It orders the passages of one search, and means nothing by itself.
    cosine: float  # how far its words are used like those of the text, from −1 to 1
    shared: list[Key]  # the words of the text that it has, apart from the commonest
    file: str  # the file that has the passage
    line: int  # the line of that file, or the row of a table
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)  # the document's columns


class Matches(Result[Match]):
    """A row for each passage, with the best first."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, with their metadata as further columns."""
        rows = super().to_dicts()
        spread_metadata(rows)
        return rows
