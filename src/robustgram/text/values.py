"""What a cell may mean as a number or a date, before its column settles which."""

import re
import unicodedata
from calendar import monthrange
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias


class Value(NamedTuple):
    """A number, or a stretch of time. A number sorts with dates as the year that it could be."""

    kind: Literal["number", "date", "span"]  # a span is a decade or a time of day, for example
    first: tuple[Any, ...]  # year, month, day, hour, minute and second
    last: tuple[Any, ...]
    zone: timedelta | None = None
    century_guessed: bool = False

    @property
    def is_year(self) -> bool:
        return bool(abs(self.first[0]) < 10_000 and self.first[0] % 1 == 0)


# With a decimal point and with a decimal comma, or with the day first and with the month first.
Meanings: TypeAlias = tuple[Value | None, Value | None]

_NUMBERS = [
    re.compile(
        rf"[-+]?(?=[{point}]?\d)(\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{point}]\d+)?(?:e[-+]?\d{{1,3}})?"
    )
    for point, group in (".,", ",.")
]
_CLOCK = r"(?:(\d\d?)[:.](\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?)?"
_DAY = re.compile(rf"(?:(-?\d{{1,4}})([./-]) ?(\d\d?)\2 ?(\d{{1,4}})\.?(?:,? |t|$))?{_CLOCK}")
_MONTH = re.compile(r"(-?\d{4})[/-](\d\d?)(?:-00)?|(\d\d?)/(\d{4})")
_YEARS = re.compile(r"(\d{3})0'?s|(\d{4}) ?[-–/] ?(\d{4})|(\d{4})[ -]?q([1-4])")
_ERA = re.compile(r"(?<![a-z])(?:(b\.? ?c\.?(?: ?e\.?)?)|a\.? ?d\.?|c\.?e\.?)(?![a-z])")
_OTHER_MONTHS = (  # in German, French, Spanish, Italian, Portuguese and Dutch
    "januar jänner janvier janv enero gennaio janeiro januari",
    "februar février févr febrero febbraio fevereiro februari",
    "märz mär mrz mars marzo março maart",
    "avril avr abril aprile",
    "mai mayo maggio maio mei",
    "juni juin junio giugno junho",
    "juli juillet juil julio luglio julho",
    "août agosto augustus",
    "septembre septiembre settembre setembro",
    "oktober okt octobre octubre ottobre outubro",
    "novembre noviembre novembro",
    "dezember dez décembre déc diciembre dicembre dezembro",
)


def _number(number: int | Decimal) -> Value:
    return Value("number", (number, 1, 1, 0, 0, 0), (number, 12, 31, 23, 59, 60))


def _date(*parts: Any, zone: timedelta | None = None, guessed: bool = False) -> Value | None:
    """The stretch that a year and month, and perhaps a day and a time, cover, if there is one."""
    if not 1 <= parts[1] <= 12:
        return None
    least, most = (0, 1, 1, 0, 0, 0), (0, 12, monthrange(*parts[:2])[1], 23, 59, 60)
    first, last = parts + least[len(parts) :], parts + most[len(parts) :]
    fits = 1 <= first[2] <= most[2] and first[3] < 24 and first[4] < 60
    return Value("date", first, last, zone, guessed) if fits else None


def _century(year: int) -> int:
    return year + (2000 if year < 69 else 1900)


def _in_digits(found: re.Match[str], era: int) -> Meanings:
    a, _, b, c, hour, minute, second, half = found.groups("")
    hours = int(hour or 0) % 12 + 12 * (half == "p") if half else int(hour or 0)
    time = [hours, int(minute), *([Decimal(second)] if second else [])] if hour else []
    if not a:
        value = _date(1, 1, 1, *time)
        return (value and value._replace(kind="span"),) * 2
    if len(a) > 2:
        year = int(a) * (era or 1)
        whole = int(b) == int(c) == 0  # as catalogues write a year whose day is not known
        return (_number(year) if whole else _date(year, int(b), int(c) or 1, *time),) * 2
    if len(c) < 2 and not era:
        return None, None
    guessed = len(c) == 2 and not era
    year = _century(int(c)) if guessed else int(c) * (era or 1)
    return (
        _date(year, int(b), int(a), *time, guessed=guessed),
        _date(year, int(a), int(b), *time, guessed=guessed),
    )


@cache
def _parser() -> Any:
    from dateutil import parser

    class Names(parser.parserinfo):
        JUMP = [*parser.parserinfo.JUMP, "de", "del", "den", "le", "er", "the"]  # noqa: RUF012
        MONTHS: Any = [  # noqa: RUF012
            (*english, *others.split())
            for english, others in zip(parser.parserinfo.MONTHS, _OTHER_MONTHS, strict=True)
        ]

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return _century(year) if year < 100 and not century_specified else year

    return parser.parser(Names())


def _in_words(text: str, era: int) -> Value | None:
    """A date with its month's name. A part that it lacks differs between two defaults."""
    if len(text) > 60 or not any(map(_parser().info.month, re.findall(r"[^\W\d]+", text))):
        return None
    try:
        one, other = (
            _parser().parse(text.upper(), default, tzinfos=lambda _, offset: offset)
            for default in (datetime(4, 1, 1), datetime(8, 3, 2, 1, 1, 1))
        )
    except (ValueError, ArithmeticError):
        return None
    pairs = zip(one.timetuple()[:6], other.timetuple()[:6], strict=True)
    parts = [a if a == b else None for a, b in pairs]
    year, *rest = parts[: [*parts, None].index(None)] or [None]
    if year is None or not rest:
        return None
    short = str(year) not in text
    year = (year % 100 if short else year) * era if era else year
    return _date(year, *rest, zone=one.utcoffset(), guessed=short and not era)


def _in_iso(text: str) -> Value | None:
    try:
        time = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    except ValueError:
        return None
    second = time.second + Decimal(time.microsecond) / 10**6 if time.microsecond else time.second
    parts = time.year, time.month, time.day, time.hour, time.minute, second
    return _date(*parts[: 6 if len(text) > 10 else 3], zone=time.utcoffset())


def _span(found: re.Match[str]) -> Value | None:
    decade, start, end, year, quarter = found.groups()
    low, high = (decade + "0", decade + "9") if decade else (start or year, end or year)
    months = (3 * int(quarter) - 2, 3 * int(quarter)) if quarter else (1, 12)
    first, last = _date(int(low), months[0]), _date(int(high), months[1])
    return Value("span", first.first, last.last) if first and last and low <= high else None


def meanings(cell: str) -> Meanings:
    """A cell's two meanings, which mostly are the same. 44 BC is the year −44."""
    if cell.isdecimal() and len(cell) < 100:
        return (_number(int(cell)),) * 2
    if len(cell) > 100 or not any(map(str.isdecimal, cell)):
        return None, None
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().replace("−", "-").split())
    if text[4:5] == "-" == text[7:8] and (value := _in_iso(text)):
        return value, value
    era = 0
    if found := _ERA.search(text):
        era, text = -1 if found[1] else 1, _ERA.sub("", text).strip(" ,")
    point, comma = (
        _number(Decimal(re.sub(f"[{group} '’]", "", text).replace(",", ".")) * (era or 1))
        if pattern.fullmatch(text) and (group == "," or text.count(",") < 2)
        else None
        for pattern, group in zip(_NUMBERS, ",.", strict=True)
    )
    if point or comma:
        return point, comma
    if found := _DAY.fullmatch(text):
        return _in_digits(found, era)
    if found := _MONTH.fullmatch(text):
        value = _date(int(found[1] or found[4]) * (era or 1), int(found[2] or found[3]))
    elif found := _YEARS.fullmatch(text):
        value = None if era < 0 else _span(found)
    else:
        value = _in_words(text, era) or _in_iso(text)
    return value, value
