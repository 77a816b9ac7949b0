"""Pack the traces and passages of thousands of words, so that the page stays small.

Each text that repeats, such as a neighbour or a note, is stored once, and is otherwise a number.
The page's scripts unpack a word when it is shown.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ..results.passages import Passage
from ..results.trace import Point
from .redaction import Redaction


class Packer:
    def __init__(self, redaction: Redaction) -> None:
        self._redaction = redaction
        self._numbers_of_texts: dict[str, int] = {}
        self._traces: dict[str, list[Any]] = {}
        self._passages: dict[str, list[list[Any]]] = {}

    def add_trace(self, word: object, points: Sequence[Point]) -> None:
        """A trace is the list of the words that it is measured against, and then each group."""
        groups = [list(rows) for _, rows in groupby(points, lambda point: point.span)]
        against = [self._number(point.against) for point in groups[0] if point.against is not None]
        self._traces[str(word)] = [against, *map(self._pack_group, groups)]

    def add_passage(self, word: object, group: int, passage: Passage) -> None:
        file = self._number(self._redaction.file_name(passage.file))
        cells = [group, file, passage.line, passage.left, passage.match, passage.right]
        self._passages.setdefault(str(word), []).append(cells)

    def for_page(self) -> dict[str, Any]:
        texts = list(self._numbers_of_texts)
        return {"texts": texts, "traces": self._traces, "passages": self._passages}

    def _number(self, text: object) -> int:
        return self._numbers_of_texts.setdefault(str(text), len(self._numbers_of_texts))

    def _pack_group(self, points: Sequence[Point]) -> list[Any] | int:
        """One group's points, which differ only in what they are measured against.

        A group without uses is 0. Any other is its count, rate, documents, repeats and note, then
        its neighbours if it has any, and then the figures of each point if it has any.
        """
        first = points[0]
        if not (first.count or first.repeats):
            return 0
        rate = _three_digits(first.rate)
        note = self._number(self._redaction.remark(first.note))
        cells: list[Any] = [first.count, rate, first.documents, first.repeats, note]
        if first.neighbours:
            cells.append([self._pack_neighbour(word, first) for word in first.neighbours])
        if first.similarity is not None:
            for point in points:
                figures = (
                    point.similarity,
                    point.low,
                    point.high,
                    point.usual_low,
                    point.usual_high,
                )
                cells.append([_hundredths(figure) for figure in figures])
        return cells

    def _pack_neighbour(self, word: object, point: Point) -> int:
        """A firm neighbour is its number, and any other is −1 less its number."""
        number = self._number(word)
        return number if word in point.firm else -1 - number


def _three_digits(number: float) -> float:
    """The number rounded, and without a decimal point if it needs none."""
    rounded = float(f"{number:.3g}")
    return int(rounded) if rounded.is_integer() else rounded


def _hundredths(number: float | None) -> int | None:
    return None if number is None else round(100 * number)
