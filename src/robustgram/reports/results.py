"""Read the results that the page shows: what a function returned, or its command printed."""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime.errors import RobustgramError
from ..runtime.tables import Tabular, as_dict
from ..text.files import read_text

MOST_ROWS = 20_000  # of each result

Row = dict[str, Any]

_FIRM = "firm", "firm_a", "firm_b"  # where these are absent, the neighbours were not checked
_OF_PLACE = "file (metadata)", "folder"
_UNQUOTED = {
    "phrase: ": "one phrase",
    "document: ": "one document",
    "most uses are in ": "most uses are in one document",
}
# The folders of a full path, which may name their owner, in each cell that may have one.
_FULL_PATH = r"(?:[A-Za-z]:)?[/\\].*[/\\]"
_FOLDERS = {
    "file": re.compile(f"^(){_FULL_PATH}"),
    "flag": re.compile(f"^(document: ){_FULL_PATH}"),
    "note": re.compile(f"^(most uses are in ){_FULL_PATH}"),
    **dict.fromkeys(("passage_a", "passage_b"), re.compile(rf"^(.* \(){_FULL_PATH}")),
}
_NONE = type(None)
_KINDS: dict[str, tuple[type, ...]] = {
    "a word": (str, int),
    "a word or null": (str, int, _NONE),
    "a name": (str, int, float, _NONE),
    "a count": (int,),
    "a number": (int, float, _NONE),
    "true or false": (bool,),
    "a list": (list,),
}
# The columns of each kind. Those with a question mark may be absent, as in older results.
_COLUMNS = {
    "stability": {
        "a word": "word kind",
        "a word or null": "neighbour",
        "a count": "appeared existed together runs",
        "a number": "similarity low high",
    },
    "compare": {
        "a word": "word a b flag? passage_a? passage_b?",
        "a name": "turn? turn_low? turn_high?",
        "a count": "count_a count_b repeats?",
        "a number": "change p q effect? low? high?",
        "true or false": "significant",
        "a list": "neighbours_a neighbours_b drivers_a? drivers_b? firm_a? firm_b?",
    },
    "trace": {
        "a word": "word note span?",
        "a word or null": "against",
        "a name": "group",
        "a count": "count documents repeats?",
        "a number": "rate similarity low high usual_low? usual_high? trend? trend_p?",
        "a list": "neighbours firm?",
    },
    "concordance": {"a word": "file left match right span?", "a count": "line", "a name": "group?"},
}


@dataclass(frozen=True)
class Result:
    rows: list[Row]  # the first of them, without their empty cells
    total: int  # rows before that cut
    texts: str  # which texts it is from, if that is known
    file: str = ""
    tested: int | None = None  # a comparison knows these three, but its JSON does not
    discoveries: int | None = None
    fdr: float | None = None


def _plain(value: Any, kind: str) -> Any:
    """A cell for the page. JavaScript rounds long integers, and JSON has no NaN."""
    if kind == "a list":
        return [str(word) for word in value]
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if kind.startswith("a word") or (isinstance(value, int) and abs(value) > 2**53):
        return str(value)
    return rounded(value) if kind == "a number" else value


def rounded(value: Any) -> Any:
    return float(f"{value:.4g}") if isinstance(value, float) else value


def _checked(row: Any, command: str) -> Row:
    """The cells that the page shows. A ValueError says what is wrong with the row."""
    if not isinstance(row, dict):
        raise ValueError("has no named columns")
    cells = {}
    for kind, columns in _COLUMNS[command].items():
        for column in columns.split():
            if (name := column.removesuffix("?")) in row:
                value = row[name].item() if isinstance(row[name], np.generic) else row[name]
                if not isinstance(value, _KINDS[kind]):
                    raise ValueError(f"has a {name!r} that is not {kind}")
                cells[name] = _plain(value, kind)
            elif name == column:
                raise ValueError(f"has no {name!r}")
    if command == "concordance":
        others = (cell for name, cell in row.items() if name not in (*cells, *_OF_PLACE) and cell)
        cells["about"] = ", ".join(str(cell)[:60] for cell in others)
    if not cells.get("repeats"):
        cells.pop("repeats", None)
    return {
        name: cell for name, cell in cells.items() if cell not in (None, "", []) or name in _FIRM
    }


def _rows(given: Any) -> Any:
    if isinstance(given, str | os.PathLike):
        try:
            return json.loads("".join(read_text(Path(given))))
        except (ValueError, RecursionError):
            return None
    if isinstance(given, Tabular):
        return given.to_dicts()
    if isinstance(given, list):
        return [as_dict(row) if is_dataclass(row) else row for row in given]
    return None


def first_rows(rows: list[Row]) -> list[Row]:
    """The rows that fit on the page. A word that would keep only some of its rows keeps none."""
    if len(rows) <= MOST_ROWS:
        return rows
    kept, last = rows[:MOST_ROWS], rows[MOST_ROWS].get("word")
    return [row for row in kept if row.get("word") != last] or kept


def read_result(given: Any, command: str, texts: str = "") -> Result:
    """One result of this command, which is from the texts that `texts` names."""
    is_file = isinstance(given, str | os.PathLike)

    def refusal(why: str) -> RobustgramError:
        return RobustgramError(
            f"{given if is_file else 'What was given'} is not a result of {command}: {why}. "
            f"Make one with: robustgram {command} ... --json > FILE.json"
        )

    rows, checked = _rows(given), []
    if not (isinstance(rows, list) and rows):
        raise refusal("it has no rows" if rows == [] else "it is not a list of rows in JSON")
    for number, row in enumerate(rows, 1):
        try:
            checked.append(_checked(row, command))
        except ValueError as error:
            raise refusal(f"row {number:,} {error}") from None
    totals = (getattr(given, name, None) for name in ("tested", "discoveries", "fdr"))
    return Result(
        first_rows(checked), len(rows), texts, Path(given).name if is_file else "", *totals
    )


def unquoted_note(note: str) -> str:
    """A flag or a note without the phrase or the document's name that it has."""
    for opening, bare in _UNQUOTED.items():
        if note.startswith(opening):
            return bare
    return note


def without_passages(result: Result) -> Result:
    """The result with nothing that is quoted from the texts, and no document's name."""
    rows = []
    for row in result.rows:
        kept = {name: cell for name, cell in row.items() if name not in ("passage_a", "passage_b")}
        notes = {name: unquoted_note(row[name]) for name in ("flag", "note") if name in row}
        rows.append(kept | notes)
    return replace(result, rows=rows)


def _labelled(given: Any) -> list[tuple[str, Any]]:
    """Each result with the name of its texts. A file that is its own label has none."""
    if isinstance(given, Mapping):
        return [("" if label == each else str(label), each) for label, each in given.items()]
    return [] if given is None else [("", given)]


def read_results(given: Any, command: str) -> list[Result]:
    """None, a result, or several in a dictionary whose keys say which texts they are from."""
    results = [read_result(each, command, texts) for texts, each in _labelled(given)]
    for row in (row for result in results for row in result.rows):
        for name in row.keys() & _FOLDERS.keys():
            row[name] = _FOLDERS[name].sub(r"\1", row[name])
    return results


def files_of(*given: Any) -> list[Path]:
    """The files among some arguments of `read_results`."""
    results = (each for one in given for _, each in _labelled(one))
    return [Path(each) for each in results if isinstance(each, str | os.PathLike)]
