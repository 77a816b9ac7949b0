"""Read dates whose month is a number, as in 11/03/1854, and periods such as the 1850s.

The functions take a cell that is in lower case and has single spaces. A cell's two `Meanings` are
its value with the day first and its value with the month first. They differ only for a date such
as 11/03/1854. An `era` says whether the cell had BC or AD, which has already been taken out.
"""

import re
from datetime import datetime
from decimal import Decimal

from .intervals import (
    BC,
    Era,
    Meanings,
    Value,
    date_value,
    number_value,
    time_parts,
    with_guessed_century,
)

# A day, a time of day or both: "11/03/1854", "1854.3.11 9:30 pm" or "9:30:15".
_DAY_AND_TIME = re.compile(
    r"(?:(?P<left>-?\d{1,4})(?P<separator>[./-]) ?(?P<middle>\d\d?)(?P=separator) ?"
    r"(?P<right>\d{1,4})\.?(?:,? |t|$))?"
    r"(?:(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"\s*(?:(?P<half_of_day>[ap])\.?m\.?)?)?"
)
_YEAR_AND_MONTH = re.compile(r"(?P<year>-?\d{4})[/-](?P<month>\d\d?)(?:-00)?")  # "1854-03"
_MONTH_AND_YEAR = re.compile(r"(?P<month>\d\d?)/(?P<year>\d{4})")  # "3/1854"
_PERIOD = re.compile(
    r"(?P<decade>\d{3})0'?s"  # "1850s"
    r"|(?P<start>\d{4}) ?[-–/] ?(?P<end>\d{4}|\d\d)"  # "1871-1872" or "1871-72"
    r"|(?P<year>\d{4})[ -]?q(?P<quarter>[1-4])"  # "1810q2"
)
# Year, month and perhaps day, and perhaps a weekday: "1999年1月3日 星期日" or "1999년 1월".
_EAST_ASIAN = re.compile(
    r"(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?"
    r"(?: ?\(?(?:星期|周|週)?[一二三四五六日天月火水木金土월화수목금토일](?:曜日?|요일)?\)?)?"
)
# Perhaps a weekday, and then day, month and year: "ngày 3 tháng 1 năm 1999".
_VIETNAMESE = re.compile(
    r"(?:(?:thứ|chủ) \w+,? )?(?:ngày )?(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})"
)
ISO_DAY_LENGTH = len("1854-03-11")


def with_numbered_month(text: str) -> str:
    """The text, with a date such as 1999-1-3 in place of one such as 1999년 1월 3일."""
    match = _EAST_ASIAN.match(text)
    if match:
        date = "-".join(filter(None, match.groups()))
        return date + text[match.end() :]
    return _VIETNAMESE.sub(r"\3-\2-\1", text)


def iso_date(text: str) -> Value | None:
    """A date in ISO 8601, perhaps with a time and a zone, or None if the text is not one."""
    try:
        time = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    except ValueError:
        return None
    zone = time.utcoffset()
    if len(text) <= ISO_DAY_LENGTH:
        return date_value(time.year, time.month, time.day, zone=zone)
    second: int | Decimal = time.second
    if time.microsecond:
        second += Decimal(time.microsecond) / 10**6
    return date_value(time.year, time.month, time.day, time.hour, time.minute, second, zone=zone)


def date_in_digits(text: str, era: Era) -> Meanings | None:
    """The meanings of a day, a time of day, a month or a period that is written in digits.

    The result is None if the text has no such form. It is (None, None) if the text has such a
    form but is no date, as 31/31/1854 is not.
    """
    match = _DAY_AND_TIME.fullmatch(text)
    if match:
        return _day_and_time(match, era)

    match = _YEAR_AND_MONTH.fullmatch(text) or _MONTH_AND_YEAR.fullmatch(text)
    if match and int(match["month"]) <= 12:  # 1871-72 is a period.
        value = date_value(int(match["year"]) * era.sign, int(match["month"]))
        return value, value

    match = _PERIOD.fullmatch(text)
    if match:
        value = None if era == BC else _period(match)
        return value, value
    return None


def _day_and_time(match: re.Match[str], era: Era) -> Meanings:
    """The meanings of a match of `_DAY_AND_TIME`, with the day first and with the month first."""
    left, _, middle, right, hour, minute, second, half_of_day = match.groups("")
    time = time_parts(hour, minute, second, half_of_day) if hour else []

    if not left:  # A time without a day is put on 1 January of the year 1, and counts as a span.
        value = date_value(1, 1, 1, *time)
        if value:
            value = value._replace(kind="span")
        return value, value

    if len(left) > 2:  # The year is first, and then the month always comes before the day.
        year = int(left) * era.sign
        month = int(middle)
        day = int(right)
        # Catalogues write 00 for a day or a month that is not known.
        if day:
            value = date_value(year, month, day, *time)
        elif month:
            value = date_value(year, month)
        else:
            value = number_value(year)
        return value, value

    if len(right) == 1 and not era.is_stated:  # as in 1.2.3, which is no date
        return None, None
    year = int(right) * era.sign
    day_first = date_value(year, int(middle), int(left), *time)
    month_first = date_value(year, int(left), int(middle), *time)
    if len(right) == 2 and not era.is_stated:
        return with_guessed_century(day_first), with_guessed_century(month_first)
    return day_first, month_first


def _period(match: re.Match[str]) -> Value | None:
    """The span of a match of `_PERIOD`, or None if it would end before it starts."""
    first_month = 1
    last_month = 12
    if match["decade"]:
        first_year = match["decade"] + "0"
        last_year = match["decade"] + "9"
    elif match["quarter"]:
        first_year = match["year"]
        last_year = match["year"]
        last_month = 3 * int(match["quarter"])
        first_month = last_month - 2
    else:
        first_year = match["start"]
        last_year = match["end"]
        if len(last_year) == 2:  # as in 1871-72
            last_year = first_year[:2] + last_year

    start = date_value(int(first_year), first_month)
    end = date_value(int(last_year), last_month)
    if start and end and first_year <= last_year:
        return Value("span", start.first, end.last)
    return None
