"""Show the columns that a corpus has, so that the user can see one that was read wrongly."""

from collections.abc import Mapping
from typing import Any

from ..runtime.errors import counted

_MOST_VALUE_LETTERS = 30  # an example of a column's values is cut to this length

CHECK_COLUMNS = (
    "Check each column's values. If one author appears under several values, that author counts as "
    "several sources, and results look too sure."
)


def column_rows(columns: Mapping[str, Mapping[str, Any]]) -> list[tuple[str, str]]:
    """A label and a description for each of the `columns` of `Corpus.describe_columns`."""
    rows = []
    for name, column in columns.items():
        examples = ", ".join(value[:_MOST_VALUE_LETTERS] for value in column["first"])
        rows.append((f"column {name}", f"{counted(column['values'], 'value')}, such as {examples}"))
    return rows
