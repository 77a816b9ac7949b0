"""Read the results that a user hands to `report`: what a function returned, or its command printed.

They come from outside, so each row is checked against the types that its class declares.
"""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from ...reports.page_data import Row, Table, rows_that_fit
from ...runtime.errors import RobustgramError
from ...runtime.tables import Tabular, as_dict
from ...text.files import read_text
from ..results.comparison import Change, Comparison
from ..results.passages import Passage
from ..results.stability import Neighbour
from ..results.trace import Point
from .page_rows import (
    change_row,
    cited_cells,
    neighbour_row,
    passage_row,
    point_row,
    shown_metadata,
)
from .redaction import Redaction

# These columns list the firm neighbours, which are those that are stable under resampling. Old
# results lack the columns, and the page then says that their neighbours were not checked.
_FIRM_COLUMNS = ("firm", "firm_a", "firm_b")
_METADATA_WIDTH = 60  # characters of each cell that is saved with a passage
# A saved concordance does not say which columns its question used. So a passage is shown with its
# columns only if there are this few, and never with the many fields of a TEI header.
_MOST_CITED_COLUMNS = 3


def _passage_with_metadata(passage: Passage, redaction: Redaction) -> Row:
    row = passage_row(passage, redaction)
    metadata = shown_metadata(passage, _METADATA_WIDTH)
    if metadata:
        row["about"] = ", ".join(metadata.values())
    if len(metadata) <= _MOST_CITED_COLUMNS:
        row["cited"] = cited_cells(passage, metadata)
    return row


class _RowKind(NamedTuple):
    row_type: type
    to_page_row: Callable[[Any, Redaction], Row]


_ROW_KINDS = {
    "compare": _RowKind(Change, change_row),
    "trace": _RowKind(Point, point_row),
    "stability": _RowKind(Neighbour, lambda neighbour, _: neighbour_row(neighbour)),
    "concordance": _RowKind(Passage, _passage_with_metadata),
}


def read_tables(argument: Any, command: str, redaction: Redaction) -> list[Table]:
    """The tables for an argument of `report`.

    The `argument` may be None, one result of the `command`, or a dictionary of results whose keys
    say which texts they are from.

    A result is an object, a list of rows, or the path of a JSON file.
    """
    return [_read_table(result, command, label, redaction) for label, result in _labelled(argument)]


def files_among(argument: Any) -> list[Path]:
    """The files that an argument of `read_tables` names."""
    return [Path(result) for _, result in _labelled(argument) if _is_path(result)]


def _is_path(result: Any) -> bool:
    return isinstance(result, str | os.PathLike)


def _labelled(argument: Any) -> list[tuple[str, Any]]:
    """Each result in an argument, after its label, which says which texts the result is from.

    The label is "" where none is given. A key that only repeats the path of its file, as in
    {"a.json": "a.json"}, does not count as a label.
    """
    if argument is None:
        return []
    if not isinstance(argument, Mapping):
        return [("", argument)]
    labelled = []
    for key, result in argument.items():
        repeats_path = _is_path(result) and key == result
        labelled.append(("" if repeats_path else str(key), result))
    return labelled


def _read_table(result: Any, command: str, label: str, redaction: Redaction) -> Table:
    is_file = _is_path(result)

    def refusal(reason: str) -> RobustgramError:
        return RobustgramError(
            f"{result if is_file else 'The value given'} is not a result of {command}: {reason}. "
            f"To make such a result, run: robustgram {command} ... --json > FILE.json"
        )

    records = _records_of(result)
    if not isinstance(records, list):
        raise refusal("it is not a list of rows in JSON")
    if not records:
        raise refusal("it has no rows")

    kind = _ROW_KINDS[command]
    rows = []
    for number, record in enumerate(records, 1):
        try:
            typed_row = _typed_row(record, kind.row_type)
        except ValueError as error:
            raise refusal(f"row {number:,} {error}") from None
        row = kind.to_page_row(typed_row, redaction)
        # A missing column has become an empty list, which would say that no neighbour is firm.
        for column in _FIRM_COLUMNS:
            if column not in record:
                row.pop(column, None)
        rows.append(row)

    file_name = Path(result).name if is_file else ""
    table = Table(rows_that_fit(rows), total=len(rows), texts=label, file=file_name)
    if isinstance(result, Comparison):
        return replace(table, tested=result.tested, discoveries=result.discoveries, fdr=result.fdr)
    return table


def _records_of(result: Any) -> Any:
    """A result's rows as a list of dictionaries, or None if the result cannot be read.

    A file may hold any JSON, so the caller must still check that it got a list.
    """
    if _is_path(result):
        try:
            return json.loads("".join(read_text(Path(result))))
        except (ValueError, RecursionError):
            return None
    if isinstance(result, Tabular):
        return result.to_dicts()
    if isinstance(result, list):
        return [as_dict(row) if is_dataclass(row) else row for row in result]
    return None


class _Field(NamedTuple):
    name: str
    types: tuple[type, ...]  # that its value may have
    is_required: bool


@cache
def _fields_of(row_type: type) -> list[_Field]:
    annotations = get_type_hints(row_type)
    described = []
    for field in fields(row_type):
        has_default = field.default is not MISSING or field.default_factory is not MISSING
        described.append(_Field(field.name, _plain_types(annotations[field.name]), not has_default))
    return described


def _plain_types(annotation: Any) -> tuple[type, ...]:
    """The classes in an annotation. `list[str] | None` gives `list` and `NoneType`."""
    members = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    types = tuple(get_origin(member) or member for member in members)
    return (*types, int) if float in types else types  # JSON may write 1.0 as 1


def _typed_row(record: Any, row_type: type) -> Any:
    """Make a row from a dictionary. A ValueError says what is wrong with the dictionary."""
    if not isinstance(record, dict):
        raise ValueError("has no named columns")
    if row_type is Passage:
        record = _with_metadata_gathered(record)
    values = {}
    for field in _fields_of(row_type):
        if field.name not in record:
            if field.is_required:
                raise ValueError(f"has no {field.name!r}")
            continue
        value = record[field.name]
        if isinstance(value, np.generic):
            value = value.item()
        if not isinstance(value, field.types):
            raise ValueError(f"has a {field.name!r} that is not {_describe(field.types)}")
        values[field.name] = value
    return row_type(**values)


def _with_metadata_gathered(record: dict[str, Any]) -> dict[str, Any]:
    """The record with the columns that `Passage` does not declare gathered under "metadata".

    A saved concordance has each cell of the metadata, such as the year, as a column of its own.
    """
    if isinstance(record.get("metadata"), Mapping):  # it is a `Passage`, and not a table's row
        return record
    declared = {field.name for field in fields(Passage)} - {"metadata"}
    metadata = {name: cell for name, cell in record.items() if name not in declared}
    return record | {"metadata": metadata}


def _describe(types: tuple[type, ...]) -> str:
    """What a value of these types is, in words."""
    others = set(types) - {NoneType}
    if str in others:  # a group's name may be a text or a number, and a word is never a float
        return "a name" if float in others else "a word"
    if float in others:
        return "a number"
    if bool in others:
        return "true or false"
    return "a count" if int in others else "a list"
