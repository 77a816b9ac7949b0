"""The value of a cell, as an interval of time, so that years, dates and ranges can be compared."""

from calendar import monthrange
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

# Year, month, day, hour, minute and second. The year and the second may be a `Decimal`.
# Unlike a `datetime`, a moment may lie before the year 1 or after 9999.
Moment: TypeAlias = tuple[Any, ...]
_YEAR_LIMIT = 10_000  # A number of this size is not taken for a year.


class Value(NamedTuple):
    """A number, a date or a span, as the first and the last moment that it covers.

    March 1854 covers that whole month. A number stands where a moment has its year, so that it
    sorts with dates as the year that it could be.
    """

    kind: Literal["number", "date", "span"]  # A span is a decade or a time of day, for example.
    first: Moment
    last: Moment
    zone: timedelta | None = None  # how far the time is ahead of UTC, if the cell says so
    century_guessed: bool = False  # The year was written with two digits.
    unknown_zone: str = ""  # the name of a time zone whose offset is not known

    @property
    def is_year(self) -> bool:
        """Whether the value can stand among dates: any span or date, or a number such as 1854."""
        if self.kind == "span":
            return True
        year = self.first[0]
        return bool(abs(year) < _YEAR_LIMIT and year % 1 == 0)


# A cell's value under each of two conventions, or None where it has none. A number is read with
# a decimal point and with a decimal comma, and a date with the day first and with the month first.
Meanings: TypeAlias = tuple[Value | None, Value | None]


class Era(NamedTuple):
    """What a cell says of its year's era."""

    sign: int  # −1 for BC, so that 44 BC is the year −44
    is_stated: bool  # A short year with an era, as in AD 79, does not lack its century.


NO_ERA = Era(1, is_stated=False)
AD = Era(1, is_stated=True)
BC = Era(-1, is_stated=True)


def number_value(number: int | Decimal) -> Value:
    """A number as a `Value`, which covers the whole of the year that the number could be."""
    return Value("number", (number, 1, 1, 0, 0, 0), (number, 12, 31, 23, 59, 60))


def date_value(*parts: Any, zone: timedelta | None = None) -> Value | None:
    """The date with these parts, or None if the calendar has no such date.

    The parts are a year and a month, and then perhaps a day, an hour, a minute and a second. The
    value covers every moment that the missing parts leave open.
    """
    year, month = parts[:2]
    if not 1 <= month <= 12:
        return None
    _, days_in_month = monthrange(year, month)
    month_start = (year, month, 1, 0, 0, 0)
    month_end = (year, month, days_in_month, 23, 59, 60)
    # The missing parts are filled in with their earliest values, and with their latest.
    first = parts + month_start[len(parts) :]
    last = parts + month_end[len(parts) :]
    _, _, day, hour, minute, _ = first
    if 1 <= day <= days_in_month and hour < 24 and minute < 60:
        return Value("date", first, last, zone)
    return None


def year_with_same_calendar(year: int) -> int:
    """A year that `datetime` can hold, whose calendar is that of `year`.

    The calendar repeats every 400 years.
    """
    return 2000 + year % 400


def in_century(value: Value, century: int) -> Value | None:
    """The same date in the century that starts with the year `century`, such as 1900.

    The result is None if that century has no such day, as 1900 has no 29 February.
    """
    old_year, month, day, *first_time = value.first
    _, last_month, last_day, *last_time = value.last
    year = century + old_year % 100
    if not date_value(year, month, day):
        return None
    _, days_in_month = monthrange(year, last_month)
    return value._replace(
        first=(year, month, day, *first_time),
        last=(year, last_month, min(last_day, days_in_month), *last_time),
    )


def with_guessed_century(value: Value | None) -> Value | None:
    """A date whose year has two digits, as the latest such date that is not in the future."""
    if not value:
        return None
    today = datetime.now()
    century = today.year // 100 * 100
    short_year, month, day = value.first[:3]
    if (century + short_year, month, day) > (today.year, today.month, today.day):
        century -= 100
    return in_century(value._replace(century_guessed=True), century)


def time_parts(hour: str, minute: str, second: str, half_of_day: str) -> list[Any]:
    """The hour from 0 to 23, the minute and any second of a written time, for `date_value`.

    `half_of_day` is "a" for a.m. and "p" for p.m. Any argument but the hour may be empty.
    """
    hours = int(hour)
    if half_of_day:
        hours %= 12
    if half_of_day == "p":
        hours += 12
    minutes = int(minute) if minute else 0
    if second:
        return [hours, minutes, Decimal(second)]
    return [hours, minutes]


def as_written(value: Value) -> str:
    """A number, or a date's first day as in 1854-03-11, as a user would write it."""
    if value.kind == "number":
        return f"{float(value.first[0]):.12g}"
    return iso_day(*value.first[:3])


def iso_day(year: int, month: int, day: int) -> str:
    """A day as in 1854-03-11, or -0044-03-15."""
    sign = "-" if year < 0 else ""
    return f"{sign}{abs(year):04}-{month:02}-{day:02}"
