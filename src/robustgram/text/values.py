"""What a cell may mean as a number or a date, before its column settles which."""

import re
import unicodedata
from calendar import monthrange
from datetime import datetime, timedelta
from decimal import Decimal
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
        return bool(self.kind == "span" or (abs(self.first[0]) < 10_000 and self.first[0] % 1 == 0))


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
_YEARS = re.compile(r"(\d{3})0'?s|(\d{4}) ?[-–/] ?(\d{4}|\d\d)|(\d{4})[ -]?q([1-4])")
_ERA = re.compile(r"(?<![a-z])(?:(b\.? ?c\.?(?: ?e\.?)?)|a\.? ?d\.?|c\.?e\.?)(?![a-z])")
_MONTHS = (  # in English, German, French, Spanish, Italian, Portuguese and Dutch
    "january jan januar jänner janvier janv enero gennaio janeiro januari",
    "february feb februar février févr febrero febbraio fevereiro februari",
    "march mar märz mär mrz mars marzo março maart",
    "april apr avril avr abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dicembre dezembro",
)
_MONTH_NAMES = {name: at for at, names in enumerate(_MONTHS, 1) for name in names.split()}
_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b"
    r"|\b(?:of|on|at|the|de|del|den|le)\b|(?<=\d)(?:st|nd|rd|th|er|d)\b|[.,']"
)
_TIME = re.compile(
    r"(?<![\d.])(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\b\.?)?"
    r"|(\d\d?) ?([ap])\.?m\b\.?)"
    r" ?(z\b|utc?|gmt|[a-z]{1,3}t\b)? ?(?:([-+]\d\d):?(\d\d)?)?(?: ?\([^()\d]*\))?"
)
_DAYS = r"(?P<day>\d\d?)(?: ?[-–] ?(?P<last>\d\d?))?"
_IN_WORDS = [  # with M for the month
    re.compile(form.replace("D", _DAYS).replace("_", r"[ /-]*").replace("Y", r"(?P<year>\d{3,4})"))
    for form in (
        "D_M_Y",
        "M_D Y",
        "M_D[/-]Y",
        "Y_M_D",
        "M_Y",
        "Y_M",
        r"D_M_(?P<year>\d\d?)",
        r"M_D (?P<year>\d\d?)",
    )
]
_OPEN = 10**6  # years, which stand for an open end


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
        if not int(c):  # as catalogues write a day or a month that is not known
            return (_date(year, int(b)) if int(b) else _number(year),) * 2
        return (_date(year, int(b), int(c), *time),) * 2
    if len(c) < 2 and not era:
        return None, None
    guessed = len(c) == 2 and not era
    year = _century(int(c)) if guessed else int(c) * (era or 1)
    return (
        _date(year, int(b), int(a), *time, guessed=guessed),
        _date(year, int(a), int(b), *time, guessed=guessed),
    )


def _clock(found: re.Match[str]) -> tuple[list[Any], timedelta | None]:
    """The parts of a time of day, and its zone if that is known by its number."""
    hour, minute, second, half, lone, its_half, name, hours, minutes = found.groups("")
    half, hour = half or its_half, hour or lone
    time = [int(hour) % 12 + 12 * (half == "p") if half else int(hour), int(minute or 0)]
    zone = timedelta(hours=int(hours), minutes=int(hours[0] + (minutes or "0"))) if hours else None
    zone = timedelta() if zone is None and name in ("z", "ut", "utc", "gmt") else zone
    return time + ([Decimal(second)] if second else []), zone


def _in_words(text: str, era: int) -> Value | None:
    """A date with its month's name. Every part of the text must have its place in it."""
    time, zone = _clock(found) if (found := _TIME.search(text)) else ([], None)
    text = " ".join(_FILLER.sub(" ", _TIME.sub(" ", text, 1)).split())
    words = re.findall(r"[^\W\d]+", text)
    if len(words) != 1 or not (month := _MONTH_NAMES.get(words[0])):
        return None
    forms = (form.fullmatch(text.replace(words[0], "M")) for form in _IN_WORDS)
    if not (parts := next((own.groupdict() for own in forms if own), None)):
        return None
    guessed, day, last = len(parts["year"]) < 3 and not era, parts.get("day"), parts.get("last")
    year = _century(int(parts["year"])) if guessed else int(parts["year"]) * (era or 1)
    if (time and (last or not day)) or (guessed and len(parts["year"]) < 2):
        return None
    value = _date(year, month, *([int(day)] if day else []), *time, zone=zone, guessed=guessed)
    if not (value and last):
        return value
    end = _date(year, month, int(last))
    return value._replace(last=end.last) if end and end.first > value.first else None


def _range(start: str, end: str) -> Value | None:
    """From one year or date to another, with two dots between them. Either may be missing."""
    pairs = [
        meanings(own) if own else (_number(far),) * 2
        for own, far in ((start, -_OPEN), (end, _OPEN))
    ]
    (first, _), (last, _) = pairs
    sure = all(
        a and a == b and (a.is_year or not own)
        for (a, b), own in zip(pairs, (start, end), strict=True)
    )
    return (
        Value("span", first.first, last.last)
        if sure and first and last and first.first <= last.last
        else None
    )


def coded_date(cell: str) -> str:
    """The date that a number may stand for, as 18540311 does, or seconds since 1970, or else ""."""
    whole, _, fraction = cell.strip().partition(".")
    if not (whole.isascii() and whole.isdecimal() and (fraction.isdecimal() or not fraction)):
        return ""
    if len(whole) == 8 and not fraction.strip("0"):
        date = f"{whole[:4]}-{whole[4:6]}-{whole[6:]}"
        return date if whole < "21" and whole[0] != "0" and meanings(date)[0] else ""
    seconds = int(whole[:-3] if len(whole) in (12, 13) else whole) if 8 < len(whole) < 14 else 0
    return str(datetime(1970, 1, 1) + timedelta(0, seconds)) if 10**8 <= seconds < 2**32 else ""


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
    high = low[: 4 - len(high)] + high  # as in 1871-72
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
    if text.count("..") == 1 and "..." not in text:
        return (_range(*map(str.strip, text.split(".."))),) * 2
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
    if (found := _MONTH.fullmatch(text)) and int(found[2] or found[3]) <= 12:
        value = _date(int(found[1] or found[4]) * (era or 1), int(found[2] or found[3]))
    elif found := _YEARS.fullmatch(text):
        value = None if era < 0 else _span(found)
    else:
        value = _in_words(text, era) or _in_iso(text)
    return value, value
