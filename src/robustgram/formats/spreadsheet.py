"""Keep users' words from being run as formulas."""

import csv
import io
import re
from collections.abc import Iterable
from typing import IO, Any

_RISKY = re.compile(r"'*\s*[-=+@]")  # with apostrophes too, so that the guard can be taken off


def as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _RISKY.match(cell) else cell


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell


def write_csv(file: IO[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write rows that end in \\n. Older Pythons quote a bare \\r only if rows end in \\r\\n."""
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\r\n")
    for row in rows:
        writer.writerow(row)
        file.write(line.getvalue().removesuffix("\r\n") + "\n")
        line.seek(0)
        line.truncate()
