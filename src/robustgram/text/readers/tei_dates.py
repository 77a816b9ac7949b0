"""Read the dates in a TEI header, and tell what each is the date of.

A date is kept as text: "1850-03-01", a range such as "1850..1855" or "..1850", or words that were
not understood. A date's kind says what it is the date of:

    written        the writing of the text, or the sending of a letter
    first_edition  its first printing
    premiere       its first performance
    source         the book or manuscript that was transcribed
    edition        the edition that <editionStmt> describes
    digital        a digital edition
    setting        the occasion that <settingDesc> describes, such as a parliament's sitting
    other          anything else
"""

import re
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..values import first_meaning
from .tei_elements import ElementPath, first_attribute, text_of

# A date inside one of these says nothing about the text's age.
_ABOUT_PEOPLE = {"author", "editor", "person", "persName", "personGrp", "org", "respStmt"}
_ABOUT_OTHER_THINGS = {"revisionDesc", "note", "encodingDesc", "seriesStmt", "series"}
_IRRELEVANT_ANCESTORS = _ABOUT_PEOPLE | _ABOUT_OTHER_THINGS
# The kind of a date, by a pattern in a `type` attribute. The first that matches decides.
_KINDS_BY_TYPE = [
    ("writ|creat|compos|^sent$", "written"),
    ("first|^print$", "first_edition"),
    ("premiere|perform", "premiere"),
    ("digital|electronic", "digital"),
    ("source", "source"),
    ("birth|death|receiv|access", ""),  # not a date of the text
]
# The kind of a date, by its own or an ancestor's name. The first that is there decides.
_KINDS_BY_ELEMENT = {
    "creation": "written",
    "origDate": "written",
    "sourceDesc": "source",
    "settingDesc": "setting",
    "editionStmt": "edition",
    "publicationStmt": "digital",
}
_LONE_YEAR = re.compile(r"(?<![\d/-])\d{4}(?![\d/–-])")  # as in "London, 1850", but not "1850-55"
# Words that make a year only a bound, as in "after 1850".
_BOUND_WORD = re.compile(
    r"\b(?:after|before|between|not|nach|vor|après|avant|post|ante)\b", re.IGNORECASE
)
_YEAR_LIMIT = 10_000  # a year beyond this, on either side, is the open end of a range


class YearSpan(NamedTuple):
    first: float
    last: float


def year_span(date: str) -> YearSpan:
    """The first and last year of a date. A date that is not understood gets inf, to sort last."""
    value = first_meaning(date)  # whose `first` and `last` each start with the year
    if not value:
        return YearSpan(inf, inf)
    return YearSpan(float(value.first[0]), float(value.last[0]))


def year_of(date: str) -> str:
    """The year of a date, or the years of a range. What is not understood stays as it is."""
    if not first_meaning(date):
        return date
    first, last = map(_year_as_text, year_span(date))
    return first if first == last else f"{first}..{last}"


def _year_as_text(year: float) -> str:
    return f"{year:.0f}" if abs(year) < _YEAR_LIMIT else ""


def date_of(element: Element) -> str:
    """The date or range that an element gives, in its attributes or else in its text, or ""."""
    exact = first_attribute(element, "when", "when-iso", "value")
    if exact:
        return exact.replace("/", "..")  # ISO 8601 writes a range as 1850/1855
    earliest = first_attribute(element, "from", "from-iso", "notBefore", "notBefore-iso")
    latest = first_attribute(element, "to", "to-iso", "notAfter", "notAfter-iso")
    if earliest != latest:
        return f"{earliest}..{latest}"
    if earliest:
        return earliest
    return _date_in_text(text_of(element))


def _date_in_text(text: str) -> str:
    """The one year that a text names, or else the whole text if it has any digit, or else ""."""
    bare_text = text.strip(" .,;:[]()?")
    value = first_meaning(bare_text)
    if value and value.is_year:
        return bare_text
    years: set[str] = set(_LONE_YEAR.findall(text))
    if len(years) == 1 and not _BOUND_WORD.search(text):
        return years.pop()
    has_digit = any(character.isdecimal() for character in text)
    return text if has_digit else ""


def kind_of_date(path: ElementPath) -> str:
    """What the element at the end of this path is the date of, or "" if not of the text.

    The nearest `type` that is understood decides, or else the part of the header that it lies in.
    """
    names = {element.tag for element in path}
    if names & _IRRELEVANT_ANCESTORS:
        return ""
    for element in reversed(path):
        element_type = element.get("type", "").lower()
        if not element_type:
            continue
        for pattern, kind in _KINDS_BY_TYPE:
            if re.search(pattern, element_type):
                return kind
    for name, kind in _KINDS_BY_ELEMENT.items():
        if name in names:
            return kind
    return "" if "event" in names else "other"
