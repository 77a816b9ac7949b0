"""Read Parquet as a table."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...runtime.errors import RobustgramError, import_extra
from ..tables import Row, Table
from .job import ReadJob

_ROWS_PER_BATCH = 4096


def read_parquet(job: ReadJob) -> Table:
    """A table that reads only the columns that are asked for, a batch of rows at a time."""
    arrow = import_extra("pyarrow", "tables", "Parquet files")
    parquet = import_extra("pyarrow.parquet", "tables", "Parquet files")
    entry = job.entry

    def unreadable(error: Exception) -> RobustgramError:
        return RobustgramError(
            f"{entry.name} cannot be read as a Parquet file ({error}). Copy or export the file "
            "again."
        )

    try:
        is_plain_file = entry.path and not entry.is_compressed  # a member of an archive has no path
        source = entry.path if is_plain_file else entry.whole()
        file = parquet.ParquetFile(source, coerce_int96_timestamp_unit="us")
        column_names = file.schema_arrow.names
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise unreadable(error) from None

    def cells_of_column(batch: Any, name: str) -> list[Any]:
        try:
            cells: list[Any] = batch[name].to_pylist()
        except (OverflowError, UnicodeDecodeError) as error:  # as from a date after the year 9999
            raise RobustgramError(
                f"{entry.name}, column {name!r}: a cell cannot be read ({error}). "
                "Correct its value, or write the file without that column."
            ) from None
        return cells

    def cells_by_row(columns: list[int]) -> Iterator[Sequence[Any]]:
        names = [column_names[column] for column in columns]
        try:
            for batch in file.iter_batches(_ROWS_PER_BATCH, columns=list(set(names))):
                cells_by_column = (cells_of_column(batch, name) for name in names)
                yield from zip(*cells_by_column, strict=True)
        except (arrow.ArrowException, OSError) as error:
            raise unreadable(error) from None

    def numbered_rows(columns: list[int]) -> Iterator[Row]:
        return enumerate(cells_by_row(columns), 1)

    return Table(entry.name, column_names, numbered_rows)
