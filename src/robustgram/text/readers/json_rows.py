"""Read JSON and JSON Lines as a table. A nested field is a column with dots, as in `user.name`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from ..tables import Row, Table
from .job import ReadJob
from .json_fields import FieldPath, field_paths, field_value, without_lone_surrogates
from .json_layouts import NumberedRecord, find_rows
from .json_values import JsonScanner

_ROWS_SAMPLED = 1000  # for their columns, unless all columns are needed


def read_json(job: ReadJob) -> Table:
    return _read_table(job, is_json_lines=False)


def read_json_lines(job: ReadJob) -> Table:
    return _read_table(job, is_json_lines=True)


def _read_table(job: ReadJob, is_json_lines: bool, every_column: bool = False) -> Table:
    """A table with the columns that its first rows have.

    With `every_column`, the file is read once more, to find the columns that only later rows have.
    """
    later_records = _records(job, is_json_lines)
    first_records = list(islice(later_records, _ROWS_SAMPLED))
    if every_column:
        job_without_progress = replace(job, on_progress=None)
        paths = _distinct_paths(_records(job_without_progress, is_json_lines))
    else:
        paths = _distinct_paths(first_records)
    if not paths:
        raise job.error(0, "the file is empty", "Give a table with rows")
    # A row is numbered by its line. If several rows share a line, they are counted from 1 instead.
    rows_share_lines = len({line for line, _ in first_records}) < len(first_records)

    def numbered_rows(columns: list[int]) -> Iterator[Row]:
        records = chain(first_records, later_records)
        return _pick_cells(records, [paths[column] for column in columns], rows_share_lines)

    column_names = [without_lone_surrogates(".".join(path)) for path in paths]
    table = Table(job.entry.name, column_names, numbered_rows)
    has_all_columns = every_column or len(first_records) < _ROWS_SAMPLED
    is_pipe = not job.entry.size  # which can be read only once
    if has_all_columns or is_pipe:
        return table
    read_again = partial(_read_table, job, is_json_lines, every_column=True)
    return replace(table, with_later_columns=read_again)


def _records(job: ReadJob, is_json_lines: bool) -> Iterator[NumberedRecord]:
    scanner = JsonScanner(job, is_json_lines)
    return find_rows(scanner.values(), job.hint)


def _distinct_paths(records: Iterable[NumberedRecord]) -> list[FieldPath]:
    """The paths of all the records' fields, in the order in which they first appear."""
    paths: dict[FieldPath, None] = {}
    for _, record in records:
        for path in field_paths(record):
            paths[path] = None
    return list(paths)


def _pick_cells(
    records: Iterable[NumberedRecord], paths: list[FieldPath], count_rows: bool
) -> Iterator[Row]:
    """Each record's values at these paths, numbered by its line or, with `count_rows`, from 1."""
    # Most often only the text is wanted, from the top level, and a direct look-up is quicker.
    only_key = paths[0][0] if len(paths) == 1 and len(paths[0]) == 1 else None
    for row_number, (line, record) in enumerate(records, 1):
        if only_key is not None:
            cells = [without_lone_surrogates(record.get(only_key))]
        else:
            cells = [field_value(record, path) for path in paths]
        number = row_number if count_rows else line
        yield number, cells
