"""Keep users' words from being run as formulas."""

import re
from typing import Any

_RISKY = re.compile(r"'*\s*[-=+@]")  # with apostrophes too, so that the guard can be taken off


def as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _RISKY.match(cell) else cell


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
