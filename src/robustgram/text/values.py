"""What a cell may mean as a number or a date, before its column settles which."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Set
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

from .month_names import WORD, months_named


class Value(NamedTuple):
    """A number, or a stretch of time. A number sorts with dates as the year that it could be."""

    kind: Literal["number", "date", "span"]  # a span is a decade or a time of day, for example
    first: tuple[Any, ...]  # year, month, day, hour, minute and second
    last: tuple[Any, ...]
    zone: timedelta | None = None
    century_guessed: bool = False
    unknown_zone: str = ""  # the name of a time zone whose offset is not known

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
_EAST_ASIAN = re.compile(  # perhaps with a weekday
    r"(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?"
    r"(?: ?\(?(?:星期|周|週)?[一二三四五六日天月火水木金土월화수목금토일](?:曜日?|요일)?\)?)?"
)
_VIETNAMESE = re.compile(
    r"(?:(?:thứ|chủ) \w+,? )?(?:ngày )?(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})"
)
_DASH = re.compile(r" - | ?[–—] ?| (?:to|bis|au|à|al?|tot) ")  # between the ends of a range
_PUNCTUATION = re.compile(r"[.,،'’()]")
_MOST_WORDS = 6  # of a date
_ZONES = {  # hours ahead of UTC, as RFC 5322 has them and then the commonest of the others
    **{"z": 0, "ut": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5},
    **{"mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9},
}
_TIME = re.compile(
    r"(?<![\d.])(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\b\.?)?"
    r"|(\d\d?) ?([ap])\.?m\b\.?)"
    r" ?(z\b|utc?|gmt|[a-z]{1,3}t\b)? ?(?:([-+]\d\d):?(\d\d)?)?(?: ?\([^()\d]*\))?"
)
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_DAYS = r"(?P<day>\d\d?)(?: ?[-–] ?(?P<last>\d\d?))?"
_IN_WORDS = [  # with M for the month
    re.compile(form.replace("D", _DAYS).replace("_", r"[ /-]*").replace("Y", r"(?P<year>\d{3,4})"))
    for form in (
        "D_M_Y",
        "M_D Y",
        "M_D[/-]Y",
        "Y_M_D",
        "Y D_M",
        "M_Y",
        "Y_M",
        r"D_M_(?P<year>\d\d?)",
        r"M_D (?P<year>\d\d?)",
    )
]
_OPEN = 10**6  # years, which stand for an open end
_LARGEST, _SMALLEST = Decimal("1e100"), Decimal("1e-100")  # so that a square still fits a float


def _number(number: int | Decimal) -> Value:
    return Value("number", (number, 1, 1, 0, 0, 0), (number, 12, 31, 23, 59, 60))


def _date(*parts: Any, zone: timedelta | None = None) -> Value | None:
    """The stretch that a year and month, and perhaps a day and a time, cover, if there is one."""
    if not 1 <= parts[1] <= 12:
        return None
    least, most = (0, 1, 1, 0, 0, 0), (0, 12, monthrange(*parts[:2])[1], 23, 59, 60)
    first, last = parts + least[len(parts) :], parts + most[len(parts) :]
    fits = 1 <= first[2] <= most[2] and first[3] < 24 and first[4] < 60
    return Value("date", first, last, zone) if fits else None


def in_century(value: Value, century: int) -> Value | None:
    """The same date in the century that starts with this year, if that has such a day."""
    year = century + value.first[0] % 100
    last_day = min(value.last[2], monthrange(year, value.last[1])[1])
    if not _date(year, *value.first[1:3]):
        return None
    last = (year, value.last[1], last_day, *value.last[3:])
    return value._replace(first=(year, *value.first[1:]), last=last)


def _with_century(value: Value | None) -> Value | None:
    """A date whose year has two digits, as the latest such date that is not in the future."""
    if not value:
        return None
    today = datetime.now().timetuple()[:3]
    century = today[0] // 100 * 100
    if (century + value.first[0], *value.first[1:3]) > today:
        century -= 100
    return in_century(value._replace(century_guessed=True), century)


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
    year = int(c) * (era or 1)
    day_first = _date(year, int(b), int(a), *time)
    month_first = _date(year, int(a), int(b), *time)
    if len(c) == 2 and not era:
        return _with_century(day_first), _with_century(month_first)
    return day_first, month_first


def _clock(found: re.Match[str]) -> tuple[list[Any], timedelta | None, str]:
    """The parts of a time of day, its zone's offset if that is known, or else its zone's name."""
    hour, minute, second, half, lone, its_half, name, hours, minutes = found.groups("")
    half, hour = half or its_half, hour or lone
    time: list[Any] = [int(hour) % 12 + 12 * (half == "p") if half else int(hour), int(minute or 0)]
    if second:
        time.append(Decimal(second))
    if hours:
        sign = hours[0]
        return time, timedelta(hours=int(hours), minutes=int(sign + (minutes or "0"))), ""
    if name in _ZONES:
        return time, timedelta(hours=_ZONES[name]), ""
    return time, None, name


def _parts_in_words(text: str, month_word: int) -> dict[str, str] | None:
    """The year and the days of a date without its time, if that word among its words is a month."""
    between = WORD.split(text)
    before = " ".join(between[: month_word + 1])
    after = " ".join(between[month_word + 1 :])
    bare = " ".join(_PUNCTUATION.sub(" ", f"{before} M {after}").split()).strip(" -")
    forms = (form.fullmatch(bare) for form in _IN_WORDS)
    return next((found.groupdict() for found in forms if found), None)


def _months_by_language(text: str) -> dict[str, tuple[int, int]]:
    words = WORD.findall(text)
    if not 0 < len(words) <= _MOST_WORDS:
        return {}
    # Only what has a date's shape is looked up.
    if not any(_parts_in_words(text, at) for at in range(len(words))):
        return {}
    return months_named(tuple(words))


def languages_of(cell: str) -> set[str]:
    """The languages in which a cell may be a date with its month's name."""
    return set(_months_by_language(_TIME.sub(" ", _normalised(cell), 1)))


def _in_words(text: str, era: int, languages: Set[str]) -> Value | None:
    """A date with its month's name. Every part of the text must have its place in it."""
    clock = _TIME.search(text)
    time, zone, unknown_zone = _clock(clock) if clock else ([], None, "")
    text = _TIME.sub(" ", text, 1)
    named = _months_by_language(text)
    months = {named[language] for language in named.keys() & languages or named}
    if len({month for month, _ in months}) != 1:
        return None
    month, month_word = min(months)
    parts = _parts_in_words(text, month_word)
    if not parts:
        return None
    day, last_day = parts.get("day"), parts.get("last")
    lacks_century = len(parts["year"]) < 3 and not era
    if (time and (last_day or not day)) or (lacks_century and len(parts["year"]) < 2):
        return None
    year = int(parts["year"]) * (era or 1)
    value = _date(year, month, *([int(day)] if day else []), *time, zone=zone)
    if value and last_day:
        end = _date(year, month, int(last_day))
        value = value._replace(last=end.last) if end and end.first > value.first else None
    if value:
        value = value._replace(unknown_zone=unknown_zone)
    return _with_century(value) if lacks_century else value


def _range_in_words(text: str) -> Value | None:
    """From one date to another, as in Nov. 1863 – März 1864. The first may lack its year."""
    ends = _DASH.split(text)
    if len(ends) != 2 or not all(ends):
        return None
    start, end = ends
    year = re.search(r"\d{4}", end)
    if not year:
        return None
    if WORD.search(start) and not re.search(r"\d{4}", start):
        start = f"{start} {year[0]}"
    return _range(start, end) if re.search(r"\d{4}", start) else None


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


def _whole_digits(cell: str) -> tuple[str, str]:
    """The digits before and after a plain number's point, or two empty strings."""
    whole, _, fraction = cell.strip().partition(".")
    is_number = whole.isascii() and whole.isdecimal() and (fraction.isdecimal() or not fraction)
    return (whole, fraction) if is_number else ("", "")


def packed_date(cell: str) -> str:
    """The date that digits may spell, from a month such as 185403 to a second, or else ""."""
    digits, fraction = _whole_digits(cell)
    if len(digits) not in (6, 8, 10, 12, 14) or fraction.strip("0"):
        return ""
    year = digits[:4]
    month, day, hour, minute, second = (digits[at : at + 2] for at in range(4, 14, 2))
    if len(digits) == 8 and month == day == "00":  # as catalogues write what is not known
        return year if "1100" <= year < "2100" else ""
    date = f"{year}-{month}-{day}" if day else f"{year}-{month}"
    if hour:
        date += f" {hour}:{minute or '00'}:{second or '00'}"
    # Six digits are as often an ID that is counted from 100001.
    earliest = "1000" if day else "1100"
    value = meanings(date)[0] if earliest <= year < "2100" and second < "61" else None
    return date if value and value.kind == "date" else ""


def packed_with_year_last(cell: str) -> str:
    """The date that 11031854 may spell, with the day or the month first, or else ""."""
    digits, fraction = _whole_digits(cell)
    if len(digits) not in (7, 8) or fraction.strip("0") or not "1400" <= digits[-4:] < "2100":
        return ""
    date = f"{digits[:-6]}/{digits[-6:-4]}/{digits[-4:]}"
    return date if any(meanings(date)) else ""


def coded_date(cell: str) -> str:
    """The date that a number may stand for, as 18540311 does, or seconds since 1970, or else ""."""
    digits, _ = _whole_digits(cell)
    if len(digits) == 8:
        return packed_date(cell)
    if not 8 < len(digits) < 14:
        return ""
    seconds = int(digits[:-3] if len(digits) in (12, 13) else digits)  # those are milliseconds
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


def _normalised(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().replace("−", "-").split())


def without_time(cell: str) -> str:
    """A date without any time of day."""
    if ":" not in cell:
        return cell
    return cell[:10] if _ISO_TIME.match(cell) else _TIME.sub(" ", cell.lower(), 1).strip(" ,")


def _with_numbered_month(text: str) -> str:
    """The text, with a date in digits in place of one such as 1999년 1월 3일."""
    east_asian = _EAST_ASIAN.match(text)
    if east_asian:
        return "-".join(filter(None, east_asian.groups())) + text[east_asian.end() :]
    return _VIETNAMESE.sub(r"\3-\2-\1", text)


def _bounded(number: Decimal) -> Value | None:
    if abs(number) > _LARGEST:
        return None
    return _number(number if abs(number) >= _SMALLEST else 0)


def meanings(cell: str, languages: Set[str] = frozenset()) -> Meanings:
    """A cell's two meanings, which mostly are the same. 44 BC is the year −44.

    `languages` are those of its column, for a month's name that languages disagree on.
    """
    if cell.isdecimal() and len(cell) < 100:
        return (_number(int(cell)),) * 2
    if len(cell) > 100 or not any(map(str.isdecimal, cell)):
        return None, None
    text = _normalised(cell)
    if not text.isascii():
        text = _with_numbered_month(text)
    if text.count("..") == 1 and "..." not in text:
        return (_range(*map(str.strip, text.split(".."))),) * 2
    if text[4:5] == "-" == text[7:8] and (value := _in_iso(text)):
        return value, value
    era = 0
    if found := _ERA.search(text):
        era, text = -1 if found[1] else 1, _ERA.sub("", text).strip(" ,")
    point, comma = (
        _bounded(Decimal(re.sub(f"[{group} '’]", "", text).replace(",", ".")) * (era or 1))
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
        value = _in_iso(text) or _in_words(text, era, languages)
        if not (value or era):
            value = _range_in_words(text)
    return value, value


def first_meaning(cell: str) -> Value | None:
    """One of a cell's meanings, for a caller to whom it does not matter which."""
    first, second = meanings(cell)
    return first or second
