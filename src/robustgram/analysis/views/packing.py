"""Pack the traces and passages of thousands of words, so that the page stays small.

Rows become lists without the names of their columns. A text that may repeat, such as a neighbour, a
note or a file's name, is stored once in a list of texts, and its index there is its text id.
`reports/page/sources/unpacking.js` unpacks a word when it is shown.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ..results.trace import Point
from ..study.quoting import Quotation
from .redaction import Redaction
from .rounding import shortened


class Packer:
    def __init__(self, redaction: Redaction) -> None:
        self._redaction = redaction
        self._text_ids: dict[str, int] = {}
        self._traces: dict[str, list[Any]] = {}
        self._passages: dict[str, list[list[Any]]] = {}

    def add_trace(self, word: object, points: Sequence[Point]) -> None:
        """Pack a word's `points`, which are in the order of their groups.

        The first item lists what the word is measured against, and each further item is a group.
        """
        groups = [list(rows) for _, rows in groupby(points, lambda point: point.span)]
        against = [self._text_id(point.against) for point in groups[0] if point.against is not None]
        self._traces[str(word)] = [against, *map(self._pack_group, groups)]

    def add_passage(self, word: object, group: int, quotation: Quotation) -> None:
        file = self._text_id(self._redaction.file_name(quotation.file))
        cells = [group, file, quotation.line, quotation.left, quotation.match, quotation.right]
        self._passages.setdefault(str(word), []).append(cells)

    def for_page(self) -> dict[str, Any]:
        texts = list(self._text_ids)
        return {"texts": texts, "traces": self._traces, "passages": self._passages}

    def _text_id(self, text: object) -> int:
        """The id of a text. A new text gets the next free id."""
        return self._text_ids.setdefault(str(text), len(self._text_ids))

    def _pack_group(self, points: Sequence[Point]) -> list[Any] | int:
        """One group's points, which differ only in what they are measured against.

        A group without uses is 0. Any other is its count, rate, documents, repeats and note, then
        the list of its neighbours, and then the figures of each point. What is missing from the
        end is left off.
        """
        first = points[0]
        if not (first.count or first.repeats):
            return 0
        rate = shortened(first.rate)
        note = self._text_id(self._redaction.remark(first.note))
        cells: list[Any] = [first.count, rate, first.documents, first.repeats, note]
        if first.neighbours or first.similarity is not None:
            cells.append([self._pack_neighbour(word, first) for word in first.neighbours or ()])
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
        """The neighbour's text id if it is firm (stable under resampling), or else −1 − that id.

        A plain minus sign could not mark the id 0.
        """
        text_id = self._text_id(word)
        return text_id if word in point.firm else -1 - text_id


def _hundredths(number: float | None) -> int | None:
    return None if number is None else round(100 * number)
