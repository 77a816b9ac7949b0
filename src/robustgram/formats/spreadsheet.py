"""Write CSV for a spreadsheet, and keep users' words from being run there as formulas."""

import csv
import io
import re
from collections.abc import Iterable
from typing import IO, Any

# The start of a formula, as in "=1+1" or " -ing". Apostrophes may come before it, as in "'=1+1".
# Such a cell is guarded too, so that `unescape_cell` can always take one apostrophe off.
_FORMULA_START = re.compile(r"'*\s*[-=+@]")
# A number such as -0.5 is no formula, and with an apostrophe it would be no number either.
_NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def as_text(cell: Any) -> Any:
    """The cell, after an apostrophe if a spreadsheet might otherwise take it for a formula."""
    if (
        isinstance(cell, str)
        and _FORMULA_START.match(cell)
        and not _NEGATIVE_NUMBER.fullmatch(cell)
    ):
        return f"'{cell}"
    return cell


def unescape_cell(cell: str) -> str:
    """The cell without the apostrophe that `as_text` gave it."""
    if _FORMULA_START.match(cell):
        return cell.removeprefix("'")
    return cell


def write_csv(file: IO[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write rows that end in \\n.

    Older Pythons quote a cell with a bare \\r only if rows end in \\r\\n. So each row is written
    with that ending first, and the ending is then changed.
    """
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\r\n")
    for row in rows:
        writer.writerow(row)
        file.write(line.getvalue().removesuffix("\r\n") + "\n")
        line.seek(0)
        line.truncate()
