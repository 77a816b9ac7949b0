"""Turn the typed rows of results into the rows that the page's scripts read.

The page gets only the cells that it shows, with its numbers shortened, and with every word as text.
`reports/page/types.d.ts` says what each cell means. A firm neighbour is one that is stable under
resampling of the documents.
"""

import math
from collections.abc import Collection, Iterable
from typing import Any

from ...reports.page_data import Row
from ...runtime.tables import as_dict
from ..design.groups import GroupName
from ..results.comparison import Change
from ..results.passages import Passage
from ..results.senses import Share
from ..results.stability import Neighbour
from ..results.trace import Point
from .redaction import Redaction
from .rounding import shortened

_LARGEST_EXACT = 2**53  # JavaScript rounds any larger whole number
_WORD_CELLS = ("word", "collocate")
_CITED_WIDTH = 60  # characters of each cell that is shown under a passage


def change_row(change: Change, redaction: Redaction) -> Row:
    cells = {
        "word": str(change.word),
        "a": str(change.a),
        "b": str(change.b),
        "change": _number(change.change),
        "effect": _number(change.effect),
        "low": _number(change.low),
        "high": _number(change.high),
        "p": _number(change.p),
        "q": _number(change.q),
        "significant": change.significant,
        "count_a": change.count_a,
        "count_b": change.count_b,
        "repeats": change.repeats or None,
        "turn": _group_name(change.turn),
        "turn_low": _group_name(change.turn_low),
        "turn_high": _group_name(change.turn_high),
        "flag": redaction.remark(change.flag),
        "neighbours_a": _words(change.neighbours_a),
        "neighbours_b": _words(change.neighbours_b),
        "drivers_a": _words(change.drivers_a),
        "drivers_b": _words(change.drivers_b),
        "passage_a": redaction.quotation(change.passage_a),
        "passage_b": redaction.quotation(change.passage_b),
    }
    # An empty list of firm neighbours stays, since it says that the neighbours were checked.
    return _without_empty(cells) | {
        "firm_a": _words(change.firm_a),
        "firm_b": _words(change.firm_b),
    }


def point_row(point: Point, redaction: Redaction) -> Row:
    cells = {
        "word": str(point.word),
        "group": _group_name(point.group),
        "span": point.span,
        "count": point.count,
        "rate": _number(point.rate),
        "documents": point.documents,
        "repeats": point.repeats or None,
        "against": _optional_word(point.against),
        "similarity": _number(point.similarity),
        "low": _number(point.low),
        "high": _number(point.high),
        "usual_low": _number(point.usual_low),
        "usual_high": _number(point.usual_high),
        "trend": _number(point.trend),
        "trend_p": _number(point.trend_p),
        "usual_trend": _number(point.usual_trend),
        "neighbours": _words(point.neighbours),
        "note": redaction.remark(point.note),
    }
    return _without_empty(cells) | {"firm": _words(point.firm)}


def neighbour_row(neighbour: Neighbour) -> Row:
    cells = {
        "word": str(neighbour.word),
        "neighbour": _optional_word(neighbour.neighbour),
        "kind": neighbour.kind,
        "appeared": neighbour.appeared,
        "existed": neighbour.existed,
        "together": neighbour.together,
        "runs": neighbour.runs,
        "similarity": _number(neighbour.similarity),
        "low": _number(neighbour.low),
        "high": _number(neighbour.high),
    }
    return _without_empty(cells)


def passage_row(passage: Passage, redaction: Redaction) -> Row:
    """A passage without its document's metadata. A caller can add `shown_metadata` to the row."""
    cells = {
        "file": redaction.file_name(passage.file),
        "line": passage.line,
        "left": passage.left,
        "match": passage.match,
        "right": passage.right,
    }
    return cells | _without_empty({"group": _group_name(passage.group), "span": passage.span})


def shown_metadata(passage: Passage, width: int) -> dict[str, str]:
    """The metadata of a passage's document, with each cell cut to `width` characters.

    Empty cells are left out, and so are those that only repeat the path of the file.
    """
    return {
        name: str(cell)[:width]
        for name, cell in passage.metadata.items()
        if cell and name not in ("file", "file (metadata)", "folder")
    }


def cited_cells(passage: Passage, columns: Iterable[str]) -> list[str]:
    """The cells that are shown under a passage, such as "year: 1862", for some of its columns."""
    metadata = shown_metadata(passage, _CITED_WIDTH)
    return [f"{name}: {metadata[name]}" for name in columns if name in metadata]


def share_row(share: Share) -> Row:
    return {
        "group": _group_name(share.group),
        "span": share.span,
        "count": share.count,
        "share": _number(share.share),
        "low": _number(share.low),
        "high": _number(share.high),
        "documents": share.documents,
        "note": share.note,
        "p": _number(share.p),
        "q": _number(share.q),
    }


def rounded_row(row: Any, leave_out: Collection[str] = ()) -> Row:
    """All the cells of a typed row, for one that has nothing to hide from a page."""
    cells = {name: cell for name, cell in as_dict(row).items() if name not in leave_out}
    for name, cell in cells.items():
        if name in _WORD_CELLS:
            cells[name] = str(cell)
        elif name == "group":
            cells[name] = _group_name(cell)
        elif isinstance(cell, float):
            cells[name] = _number(cell)
    return _without_empty(cells)


def _without_empty(cells: Row) -> Row:
    return {name: cell for name, cell in cells.items() if cell not in (None, "", [])}


def _number(value: float | None) -> float | None:
    """The shortened value, or None for NaN and infinity, which JSON lacks."""
    if value is None or not math.isfinite(value):
        return None
    return shortened(value)


def _group_name(name: GroupName | None) -> GroupName | None:
    """A group's name in a form that JSON can hold, and that JavaScript reads unchanged."""
    if isinstance(name, int) and abs(name) > _LARGEST_EXACT:
        return str(name)
    if isinstance(name, float) and not math.isfinite(name):
        return None
    return name


def _optional_word(word: object) -> str | None:
    return None if word is None else str(word)


def _words(words: Iterable[object]) -> list[str]:
    return [str(word) for word in words]
