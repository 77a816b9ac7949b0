"""Small steps that all the rules for automatic defaults share."""

from dataclasses import replace
from typing import Any

from ..options import AUTOMATIC, Options


def fill_automatic(options: Options, **values: Any) -> Options:
    """Give these values to the options that are still AUTOMATIC. Other options keep theirs."""
    still_open = {
        name: value for name, value in values.items() if getattr(options, name) == AUTOMATIC
    }
    return replace(options, **still_open)


def round_significant(number: float, digits: int = 2) -> float:
    """Round to so many significant digits, so that a chosen value is easy to read and to type."""
    return float(f"{number:.{digits}g}")


def round_within(number: float, low: int, high: int) -> int:
    """The whole number from `low` to `high` that is nearest to `number`."""
    return min(max(round(number), low), high)
