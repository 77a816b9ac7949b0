"""Read dates that name their month, as in "Tues., Sept. 1st, 1863, 9:30 pm EST".

The functions take a cell that is in lower case and has single spaces. An `era` says whether the
cell had BC or AD, which has already been taken out.
"""

import re
from collections.abc import Set
from datetime import timedelta
from typing import Any, NamedTuple

from .intervals import Era, Value, date_value, time_parts, with_guessed_century
from .month_names import WORD, NamedMonth, months_named

_MOST_WORDS = 6  # of a date
_PUNCTUATION = re.compile(r"[.,،'’()]")
_HOURS_AHEAD_OF_UTC = {
    # The zones of RFC 5322.
    "z": 0,
    "ut": 0,
    "utc": 0,
    "gmt": 0,
    "est": -5,
    "edt": -4,
    "cst": -6,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
    # The commonest of the others.
    "wet": 0,
    "west": 1,
    "bst": 1,
    "cet": 1,
    "cest": 2,
    "eet": 2,
    "eest": 3,
    "jst": 9,
}
# A time of day, perhaps with its zone.
_TIME = re.compile(
    r"(?<![\d.])(?:"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"  # "9:30" or "9:30:15.5"
    r" ?(?:(?P<half_of_day>[ap])\.?m\b\.?)?"  # "p.m."
    r"|(?P<lone_hour>\d\d?) ?(?P<lone_half_of_day>[ap])\.?m\b\.?"  # or else "9 pm"
    r")"
    r" ?(?P<zone>z\b|utc?|gmt|[a-z]{1,3}t\b)?"  # "est"
    r" ?(?:(?P<offset_hours>[-+]\d\d):?(?P<offset_minutes>\d\d)?)?"  # "-05:00"
    r"(?: ?\([^()\d]*\))?"  # "(eastern standard time)"
)

_DAYS = r"(?P<day>\d\d?)(?: ?[-–] ?(?P<last_day>\d\d?))?"  # "3", or a range such as "3-5"
_YEAR = r"(?P<year>\d{3,4})"
_SHORT_YEAR = r"(?P<year>\d\d?)"
_GAP = r"[ /-]*"
# The shapes of a date that has "M" in place of its month's name, and no other words.
_SHAPES = [
    re.compile(f"{_DAYS}{_GAP}M{_GAP}{_YEAR}"),  # "3 M 1863"
    re.compile(f"M{_GAP}{_DAYS} {_YEAR}"),  # "M 3 1863"
    re.compile(f"M{_GAP}{_DAYS}[/-]{_YEAR}"),  # "M-3-1863"
    re.compile(f"{_YEAR}{_GAP}M{_GAP}{_DAYS}"),  # "1863 M 3"
    re.compile(f"{_YEAR} {_DAYS}{_GAP}M"),  # "1863 3 M"
    re.compile(f"M{_GAP}{_YEAR}"),  # "M 1863"
    re.compile(f"{_YEAR}{_GAP}M"),  # "1863 M"
    re.compile(f"{_DAYS}{_GAP}M{_GAP}{_SHORT_YEAR}"),  # "3-M-63"
    re.compile(f"M{_GAP}{_DAYS} {_SHORT_YEAR}"),  # "M 3 63"
]


class _Clock(NamedTuple):
    """What a cell says of the time of day."""

    time: list[Any]  # hour, minute and perhaps second, or nothing if the cell has no time
    zone: timedelta | None = None  # how far the time is ahead of UTC, if that is known
    unknown_zone: str = ""  # the name of a zone whose offset is not known


class _Digits(NamedTuple):
    """The numbers of a date, as they are written."""

    year: str
    day: str | None
    last_day: str | None  # of a range such as 3-5 March


def with_time_blanked(text: str) -> str:
    """The text with a space in place of its first time of day."""
    return _TIME.sub(" ", text, 1)


def _clock_in(text: str) -> _Clock:
    """The first time of day in a text."""
    match = _TIME.search(text)
    if not match:
        return _Clock([])
    parts = match.groupdict("")
    if parts["hour"]:
        time = time_parts(parts["hour"], parts["minute"], parts["second"], parts["half_of_day"])
    else:
        time = time_parts(parts["lone_hour"], "", "", parts["lone_half_of_day"])

    if parts["offset_hours"]:
        minutes = int(parts["offset_minutes"] or 0)
        if parts["offset_hours"].startswith("-"):
            minutes = -minutes
        return _Clock(time, timedelta(hours=int(parts["offset_hours"]), minutes=minutes))
    if parts["zone"] in _HOURS_AHEAD_OF_UTC:
        return _Clock(time, timedelta(hours=_HOURS_AHEAD_OF_UTC[parts["zone"]]))
    return _Clock(time, unknown_zone=parts["zone"])


def _digits_around(text: str, month_word: int) -> _Digits | None:
    """The numbers of a date that has no time, if the word with the index `month_word` is its month.

    The other words are passed over. The result is None if what remains has none of the `_SHAPES`.
    """
    between_words = WORD.split(text)
    before = " ".join(between_words[: month_word + 1])
    after = " ".join(between_words[month_word + 1 :])
    unpunctuated = _PUNCTUATION.sub(" ", f"{before} M {after}")
    outline = " ".join(unpunctuated.split()).strip(" -")
    for shape in _SHAPES:
        match = shape.fullmatch(outline)
        if match:
            parts = match.groupdict()
            return _Digits(parts["year"], parts.get("day"), parts.get("last_day"))
    return None


def months_by_language(text: str) -> dict[str, NamedMonth]:
    """The month of a date that has no time, in each language in which the date can be read."""
    words = WORD.findall(text)
    if not 0 < len(words) <= _MOST_WORDS:
        return {}
    # Looking words up may load every language, which is slow. So the words are looked up only if
    # the text has a date's shape with one of them in the place of the month.
    if not any(_digits_around(text, index) for index in range(len(words))):
        return {}
    return months_named(tuple(words))


def _agreed_month(text: str, languages: Set[str]) -> NamedMonth | None:
    """The month of a date, if all languages that can read the date agree on it.

    If any of `languages` can read the date, the other languages are not asked.
    """
    month_by_language = months_by_language(text)
    asked_languages = month_by_language.keys() & languages
    if not asked_languages:
        asked_languages = set(month_by_language)
    answers = {month_by_language[language] for language in asked_languages}
    if len({answer.month for answer in answers}) != 1:
        return None
    return min(answers)


def date_in_words(text: str, era: Era, languages: Set[str]) -> Value | None:
    """A date that names its month, or None. Every part of the text must belong to the date.

    `languages` are preferred for a month's name that languages disagree on.
    """
    clock = _clock_in(text)
    text = with_time_blanked(text)
    named_month = _agreed_month(text, languages)
    if not named_month:
        return None
    digits = _digits_around(text, named_month.word_index)
    if not digits:
        return None
    if clock.time and (digits.last_day or not digits.day):  # A time needs exactly one day.
        return None
    if len(digits.year) == 1 and not era.is_stated:
        return None

    year = int(digits.year) * era.sign
    month = named_month.month
    if digits.day:
        value = date_value(year, month, int(digits.day), *clock.time, zone=clock.zone)
    else:
        value = date_value(year, month)
    if not value:
        return None
    if digits.last_day:
        end = date_value(year, month, int(digits.last_day))
        if not end or end.first <= value.first:
            return None
        value = value._replace(last=end.last)
    value = value._replace(unknown_zone=clock.unknown_zone)
    if len(digits.year) == 2 and not era.is_stated:
        return with_guessed_century(value)
    return value
