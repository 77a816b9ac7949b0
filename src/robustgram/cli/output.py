"""Print results as a table for people, or as JSON or CSV for programs."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from ..formats.spreadsheet import as_text, write_csv
from ..runtime.errors import UsageError
from ..runtime.terminal import STEERING, harmless


def _printable(value: Any, digits: int) -> str:
    """A cell as text, in which no word can move the cursor or break a row."""
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    if value is None:
        return "-"
    return harmless(str(value))


def _joined(value: Any) -> Any:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {', '.join(map(str, own))}" for name, own in value.items())
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else value


def _finite(value: Any) -> Any:
    """The value with None for each NaN and infinity, which JSON does not have."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(value: Any) -> None:
    text = json.dumps(_finite(value), ensure_ascii=False, indent=2)
    print(STEERING.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text))


def print_table(rows: Sequence[Sequence[Any]], digits: int = 3) -> None:
    """Print rows in aligned columns, with those that hold numbers to the right."""
    cells = [[_printable(value, digits) for value in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(v, int | float) for v in c) for c in zip(*rows, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = zip(row, gaps, numeric, strict=True)
        print(
            "  ".join(gap + cell if right else cell + gap for cell, gap, right in padded).rstrip()
        )


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    raw: bool

    def __post_init__(self) -> None:
        if self.as_json and self.as_csv:
            raise UsageError("Choose one of --json and --csv.")
        if self.raw and not self.as_csv:
            raise UsageError("--raw goes with --csv.")

    def show(
        self, columns: Sequence[Any], rows: Sequence[Sequence[Any]], digits: int = 3, exact: int = 0
    ) -> None:
        """Print the rows. For people they are rounded, except in the first `exact` columns."""
        if self.as_json:
            print_json([dict(zip(columns, row, strict=True)) for row in rows])
        elif self.as_csv:
            flat = ([_joined(v) for v in row] for row in [columns, *rows])
            lines = ([v if self.raw else as_text(v) for v in row] for row in flat)
            if sys.stdout.isatty():  # a file or a program gets the words as they are
                lines = ([harmless(v) if isinstance(v, str) else v for v in row] for row in lines)
            write_csv(sys.stdout, lines)
        else:
            print_table([columns, *([*map(str, r[:exact]), *r[exact:]] for r in rows)], digits)

    def show_dicts(self, rows: Sequence[dict[str, Any]]) -> None:
        """Like `show`, for one or more rows that name their columns."""
        self.show(list(rows[0]), [list(row.values()) for row in rows])
