"""Print results as a table for people, or as JSON or CSV for programs."""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..formats.spreadsheet import as_text, write_csv
from ..runtime.errors import UsageError
from ..runtime.terminal import STEERING, harmless
from .layout import print_table


@dataclass(frozen=True)
class Output:
    """The form that the user chose for a command's results, by --json, --csv and --raw."""

    as_json: bool
    as_csv: bool
    raw: bool  # whether CSV leaves a word such as =1+1 as it is, though it looks like a formula

    def __post_init__(self) -> None:
        if self.as_json and self.as_csv:
            raise UsageError("The results can have only one form. Choose one of --json and --csv.")
        if self.raw and not self.as_csv:
            raise UsageError("--raw goes with --csv. Add --csv, or leave --raw out.")

    @property
    def for_people(self) -> bool:
        return not (self.as_json or self.as_csv)

    def show(
        self,
        columns: Sequence[Any],
        rows: Sequence[Sequence[Any]],
        digits: int = 3,
        n_unrounded: int = 0,
    ) -> None:
        """Print the rows under the names in `columns`.

        For people, numbers are rounded to `digits` decimals, except in the first `n_unrounded`
        columns.
        """
        if self.as_json:
            print_json([dict(zip(columns, row, strict=True)) for row in rows])
        elif self.as_csv:
            self._print_csv([columns, *rows])
        else:
            table = [columns]
            for row in rows:
                unrounded = [str(value) for value in row[:n_unrounded]]
                table.append([*unrounded, *row[n_unrounded:]])
            print_table(table, digits)

    def show_dicts(self, rows: Sequence[dict[str, Any]]) -> None:
        """Like `show`, for one or more rows that name their columns."""
        self.show(list(rows[0]), [list(row.values()) for row in rows])

    def _print_csv(self, rows: Sequence[Sequence[Any]]) -> None:
        on_terminal = sys.stdout.isatty()

        def csv_cells(row: Sequence[Any]) -> list[Any]:
            cells = [_join_collection(value) for value in row]
            if not self.raw:  # so that a spreadsheet takes no word for a formula
                cells = [as_text(cell) for cell in cells]
            if on_terminal:  # a file or a program gets control characters as they are
                cells = [harmless(cell) if isinstance(cell, str) else cell for cell in cells]
            return cells

        write_csv(sys.stdout, map(csv_cells, rows))


def _join_collection(value: Any) -> Any:
    """A list as "a; b", and a dictionary as "x: a, b; y: c". Other values are kept."""
    if isinstance(value, dict):
        entries = []
        for name, items in value.items():
            text = ", ".join(map(str, items)) if isinstance(items, list | tuple) else items
            entries.append(f"{name}: {text}")
        return "; ".join(entries)
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return value


def print_json(value: Any) -> None:
    """Print JSON in which letters are kept as they are, but none can steer a terminal."""
    text = json.dumps(_without_nan(value), ensure_ascii=False, indent=2)
    print(STEERING.sub(lambda match: _escape_for_json(match[0]), text))


def _escape_for_json(character: str) -> str:
    # json.dumps has escaped the newlines within strings, so any that is left is part of the layout.
    if character == "\n":
        return character
    return f"\\u{ord(character):04x}"


def _without_nan(value: Any) -> Any:
    """The value with None for each NaN and infinity, which JSON does not have."""
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
