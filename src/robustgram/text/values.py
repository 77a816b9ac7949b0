"""What a cell may mean as a number or a date, before its column settles which.

A cell has two *meanings*, each a `Value` or None. A number is read with a decimal point and with a
decimal comma, and a date with the day first and with the month first.

`meanings` tries each form in turn. Digits such as 18540311 are only a number to that function,
since it takes a whole column to show that they are dates in code. `packed_dates.py` writes such
a code out as a date.
"""

import re
import unicodedata
from collections.abc import Set
from decimal import Decimal

from .dates_in_digits import ISO_DAY_LENGTH, date_in_digits, iso_date, with_numbered_month
from .dates_in_words import date_in_words, months_by_language, with_time_blanked
from .intervals import AD, BC, NO_ERA, Era, Meanings, Value, number_value
from .month_names import WORD

LONGEST_VALUE = 100  # characters. A longer cell is text.


def _number_pattern(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    """The pattern of a number such as -1,200.5e3, with these marks in place of "." and ","."""
    return re.compile(
        rf"[-+]?(?=[{decimal_mark}]?\d)"
        r"(\d*"  # "1200"
        rf"|[1-9]\d{{0,2}}(?:[{group_mark} '’]\d{{3}})+"  # "1,200", "1 200" or "1'200"
        r"|[1-9]\d?(?:,\d\d)+,\d{3})"  # "12,00,000", as in India
        rf"(?:[{decimal_mark}]\d+)?"
        r"(?:e[-+]?\d{1,3})?"
    )


_NUMBER_WITH_POINT = _number_pattern(decimal_mark=".", group_mark=",")
_NUMBER_WITH_COMMA = _number_pattern(decimal_mark=",", group_mark=".")
# Numbers are kept within these sizes, so that their squares still fit a float.
_LARGEST = Decimal("1e100")
_SMALLEST = Decimal("1e-100")

# "bc", "b.c.e.", "ad" or "ce", as a word of its own.
_ERA = re.compile(r"(?<![a-z])(?:(?P<bc>b\.? ?c\.?(?: ?e\.?)?)|a\.? ?d\.?|c\.?e\.?)(?![a-z])")
# What stands between the ends of a range in words, as in "May to June 1863".
_RANGE_DASH = re.compile(r" - | ?[–—] ?| (?:to|bis|au|à|al?|tot) ")
_FULL_YEAR = re.compile(r"\d{4}")
_FAR_YEAR = 10**6  # stands for the open end of a range
_ISO_DAY_WITH_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")  # the start of "1854-03-11T09:30"


def meanings(cell: str, languages: Set[str] = frozenset()) -> Meanings:
    """A cell's two meanings, which mostly are the same. 44 BC is the year −44.

    `languages` are those of the cell's column, for a month's name that languages disagree on.
    """
    value: Value | None
    if cell.isdecimal() and len(cell) < LONGEST_VALUE:
        value = number_value(int(cell))
        return value, value
    if len(cell) > LONGEST_VALUE or not any(map(str.isdecimal, cell)):
        return None, None

    text = _normalised(cell)
    if not text.isascii():
        text = with_numbered_month(text)
    if text.count("..") == 1 and "..." not in text:
        start, end = text.split("..")
        value = _range(start.strip(), end.strip())
        return value, value
    if text[4:5] == "-" and text[7:8] == "-":  # a short cut for the commonest form of a date
        value = iso_date(text)
        if value:
            return value, value

    era = NO_ERA
    era_match = _ERA.search(text)
    if era_match:
        era = BC if era_match["bc"] else AD
        text = _ERA.sub("", text).strip(" ,")

    with_point, with_comma = _number_meanings(text, era)
    if with_point or with_comma:
        return with_point, with_comma
    date_meanings = date_in_digits(text, era)
    if date_meanings is not None:
        return date_meanings
    value = iso_date(text) or date_in_words(text, era, languages)
    if not value and not era.is_stated:
        value = _range_in_words(text)
    return value, value


def first_meaning(cell: str) -> Value | None:
    """One of a cell's meanings, for a caller to whom it does not matter which."""
    first, second = meanings(cell)
    return first or second


def languages_of(cell: str) -> set[str]:
    """The languages in which a cell may be a date with its month's name."""
    text = with_time_blanked(_normalised(cell))
    return set(months_by_language(text))


def without_time(cell: str) -> str:
    """A date without any time of day."""
    if ":" not in cell:
        return cell
    if _ISO_DAY_WITH_TIME.match(cell):
        return cell[:ISO_DAY_LENGTH]
    return with_time_blanked(cell.lower()).strip(" ,")


def _normalised(cell: str) -> str:
    """A cell in lower case, with plain digits, plain minus signs and single spaces."""
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    return " ".join(text.split())


def _number_meanings(text: str, era: Era) -> Meanings:
    """The number that a text is with a decimal point, and the one that it is with a comma."""
    with_point = None
    with_comma = None
    if _NUMBER_WITH_POINT.fullmatch(text):
        ungrouped = re.sub("[, '’]", "", text)
        with_point = _bounded_number(Decimal(ungrouped), era)
    # The pattern also fits India's 12,00,000, whose commas are no decimal marks.
    if _NUMBER_WITH_COMMA.fullmatch(text) and text.count(",") < 2:
        ungrouped = re.sub("[. '’]", "", text)
        with_comma = _bounded_number(Decimal(ungrouped.replace(",", ".")), era)
    return with_point, with_comma


def _bounded_number(number: Decimal, era: Era) -> Value | None:
    """A number's value, which is None if the number is huge, and zero if it is tiny."""
    if abs(number) > _LARGEST:
        return None
    if abs(number) < _SMALLEST:
        return number_value(0)
    if era == BC:
        number = number.copy_negate()  # arithmetic would round the number to 28 digits
    return number_value(number)


def _range(start: str, end: str) -> Value | None:
    """The span from one year or date to another. An end that is empty leaves the span open."""
    start_value = _end_of_range(start) if start else number_value(-_FAR_YEAR)
    end_value = _end_of_range(end) if end else number_value(_FAR_YEAR)
    if start_value and end_value and start_value.first <= end_value.last:
        return Value("span", start_value.first, end_value.last)
    return None


def _end_of_range(text: str) -> Value | None:
    """The year or date that a text is under both conventions, or else None."""
    first, second = meanings(text)
    if first and first == second and first.is_year:
        return first
    return None


def _range_in_words(text: str) -> Value | None:
    """A span such as "Nov. 1863 – März 1864". The first date may leave its year to the second."""
    ends = _RANGE_DASH.split(text)
    if len(ends) != 2 or not all(ends):
        return None
    start, end = ends
    end_year = _FULL_YEAR.search(end)
    if not end_year:
        return None
    if _FULL_YEAR.search(start):
        return _range(start, end)
    if WORD.search(start):
        return _range(f"{start} {end_year[0]}", end)
    return None
