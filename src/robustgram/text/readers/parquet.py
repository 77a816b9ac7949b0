"""Read Parquet as a table."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...runtime.errors import RobustgramError, extra
from ..tables import Row, Table
from .job import Job

_ROWS_PER_BATCH = 4096


def read_parquet(job: Job) -> Table:
    """A table that reads only the columns that are asked for, a batch of rows at a time."""
    arrow = extra("pyarrow", "tables", "Parquet files")
    parquet = extra("pyarrow.parquet", "tables", "Parquet files")
    entry = job.entry

    def unreadable(error: Exception) -> RobustgramError:
        return RobustgramError(f"{entry.name} is no readable Parquet ({error}). Write it again.")

    try:
        source = entry.path if entry.path and not entry.packed else entry.whole()
        file = parquet.ParquetFile(source, coerce_int96_timestamp_unit="us")
    except (arrow.ArrowException, OSError) as error:
        raise unreadable(error) from None
    column_names = file.schema_arrow.names

    def cells_by_row(columns: list[int]) -> Iterator[Sequence[Any]]:
        names = [column_names[column] for column in columns]
        try:
            for batch in file.iter_batches(_ROWS_PER_BATCH, columns=list(set(names))):
                cells_by_column = (batch[name].to_pylist() for name in names)
                yield from zip(*cells_by_column, strict=True)
        except (arrow.ArrowException, OSError) as error:
            raise unreadable(error) from None

    def numbered_rows(columns: list[int]) -> Iterator[Row]:
        return enumerate(cells_by_row(columns), 1)

    return Table(entry.name, column_names, numbered_rows)
