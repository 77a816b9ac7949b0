"""Pack the traces and passages of thousands of words, so that the page stays small.

Each text that repeats is a number in one list. `page/source.js` unpacks a word when it is shown.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

_FIGURES = "similarity", "low", "high", "usual_low", "usual_high"


def _short(number: float | None) -> float | None:
    """Three digits, and no point where none is needed."""
    if number is None:
        return None
    return int(own) if (own := float(f"{number:.3g}")).is_integer() else own


def _hundredths(number: float | None) -> int | None:
    return None if number is None else round(100 * number)


@dataclass
class Packed:
    texts: dict[str, int] = field(default_factory=dict)  # each with its place in this dictionary
    traces: dict[str, Any] = field(default_factory=dict)
    passages: dict[str, Any] = field(default_factory=dict)

    def _number(self, text: object) -> int:
        return self.texts.setdefault(str(text), len(self.texts))

    def _group(self, points: Sequence[Any]) -> Any:
        """0, or the count, rate, documents and note, then any neighbours and figures.

        A neighbour that is not firm is −1 less its number.
        """
        if not (first := points[0]).count:
            return 0
        cells: list[Any] = [
            first.count,
            _short(first.rate),
            first.documents,
            self._number(first.note),
        ]
        if first.neighbours:
            cells.append(
                [self._number(w) if w in first.firm else ~self._number(w) for w in first.neighbours]
            )
        if first.similarity is not None:
            cells += ([_hundredths(getattr(p, name)) for name in _FIGURES] for p in points)
        return cells

    def add_traces(self, points: Iterable[Any]) -> None:
        """A word has the words that it is measured against, and then each group."""
        for word, own in groupby(points, lambda point: point.word):
            groups = [list(rows) for _, rows in groupby(own, lambda point: point.span)]
            against = [self._number(p.against) for p in groups[0] if p.against is not None]
            self.traces[str(word)] = [against, *map(self._group, groups)]

    def add_passage(self, word: object, group: int, file: str, passage: Any) -> None:
        cells = [
            group,
            self._number(file),
            passage.line,
            passage.left,
            passage.match,
            passage.right,
        ]
        self.passages.setdefault(str(word), []).append(cells)

    def for_page(self) -> dict[str, Any]:
        return {"texts": list(self.texts), "traces": self.traces, "passages": self.passages}
