"""Test a cell against a condition of --where, such as 1850..1859.

A test has three answers: True, False, or None if the cell *cannot be placed*, as "unknown" cannot
be in 1850..1859. A number or a date is a `Value`, which is the interval from its `first` moment to
its `last`. A `Reading` knows how one column writes its values, such as whether the day comes first.
"""

from functools import lru_cache

from ..runtime.errors import UsageError
from .column_reading import Reading, Values
from .tables import plain
from .values import meanings

_ANSWERS_REMEMBERED = 1 << 16


def _lies_within(values: Values) -> bool | None:
    """Whether a cell's value lies within a range. `values` are the cell's and the two ends'.

    An end that is None is open. The result is None if the cell cannot be placed: it has no value,
    it cannot be compared with the ends, or it lies only partly within the range. For example, the
    year 1900 lies only partly within "1900-06..1910".
    """
    value, low, high = values
    if value is None:
        return None
    present = [part for part in values if part]
    n_numbers = [part.kind for part in present].count("number")
    mixes_numbers_and_dates = 0 < n_numbers < len(present)
    if mixes_numbers_and_dates and not all(part.is_year for part in present):
        return None
    if (low and value.last < low.first) or (high and value.first > high.last):
        return False
    if (low and value.first < low.first) or (high and value.last > high.last):
        return None
    return True


class Condition:
    """A VALUE or LOW..HIGH that the cells of one column are tested against.

    `met(cell)` says whether a cell meets the condition, or is None if the cell cannot be placed.
    """

    def __init__(self, wanted: str, reading: Reading) -> None:
        self._wanted = plain(wanted)
        self._reading = reading
        low, dots, high = self._wanted.partition("..")
        self._is_range = bool(dots)
        self._low = low.strip()
        self._high = high.strip() if self._is_range else self._low
        self.short_year_example = ""  # a tested cell whose year had only two digits
        self.met = lru_cache(_ANSWERS_REMEMBERED)(self._test)

        ends = [end for end in (self._low, self._high) if end]
        # Cells are compared as numbers or dates if an end is one, and otherwise as text.
        self._compares_values = any(any(meanings(end)) for end in ends)
        if self._compares_values:
            # `decide` hands `any` a list of one value, which is None if the end cannot be read.
            unreadable_ends = [end for end in ends if not reading.decide([end], judge=any)]
            if unreadable_ends:
                raise UsageError(
                    f"In --where {reading.name}={wanted}, {unreadable_ends[0]!r} cannot be read "
                    "as a number or a date. Write it as in 1200.5 or 1860-12-31."
                )

    def _test(self, cell: str) -> bool | None:
        """The answer of `met`, worked out anew."""
        text = plain(cell)
        if not self._is_range and text == self._wanted:
            return True
        if self._compares_values:
            return self._test_as_value(cell, text)
        if self._is_range:
            return self._test_alphabetically(text)
        return False

    def _test_alphabetically(self, text: str) -> bool | None:
        """Whether a text lies in a range of text. The range a..m includes Monroe."""
        value = self._reading.first_meaning(text)
        has_end = bool(self._low or self._high)
        if not text or (value and has_end):  # A number or a date has no place in the alphabet.
            return None
        return self._low <= text and text[: len(self._high)] <= self._high

    def _test_as_value(self, cell: str, text: str) -> bool | None:
        """Whether a cell, whose plain form is `text`, meets the condition as a number or a date."""
        reading = self._reading
        text = reading.decoded(text)  # 18540311 becomes 1854-03-11, in a column of such dates.
        low = reading.decoded(self._low)
        high = reading.decoded(self._high)
        value = reading.first_meaning(text)
        if not self._is_range:
            if not value:
                mentions_wanted = low in text.strip("?[]()").split()  # as "c. 1855" does 1855
                return None if mentions_wanted else False
            if reading.are_two_codes(text, low):  # as sections 1.1 and 1.10 are
                return False
        if value and value.century_guessed:
            self.short_year_example = cell
        return reading.decide([text, low, high], judge=_lies_within)
