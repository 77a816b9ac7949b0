"""Find which month the words of a date name, in any language that Babel has from Unicode's CLDR."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import regex

if TYPE_CHECKING:
    from babel import Locale

WORD = regex.compile(r"[\p{L}\p{M}]+")  # letters with their accents, as in "février"
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")  # such as the acute of a decomposed "é"
# A part of a CLDR pattern such as "d 'de' MMMM": quoted words, which are captured, or a field.
_PATTERN_PART = regex.compile(r"'([^']*)'|[A-Za-z]+")
_SHORTEST_ABBREVIATION = 3
# Loading all languages takes over a second. So these tiers are tried first, in turn, and then a
# last tier of all languages together.
_COMMON_TIERS = [
    ["en"],
    ["de", "de_AT", "es", "fr", "it", "nl", "pt"],
]
_VARIANTS_WITH_OTHER_NAMES = ["ar_SY", "ar_DZ", "ar_MA", "sr_Latn"]
# What people write in dates, and CLDR does not list. These are ordinals' endings and prepositions.
_SMALL_WORDS = "st nd rd th d er e o of on at the de del den der am um vom le a el il van op"
_OTHER_ABBREVIATIONS = {"de": {"mrz": 3}}
# CLDR lists the names of months and weekdays for each of these contexts and widths.
_NAME_STYLES = list(product(("format", "stand-alone"), ("wide", "abbreviated")))


class NamedMonth(NamedTuple):
    """The month that a date's words name."""

    month: int  # from 1 to 12
    word_index: int  # which of the words stands for the month


@dataclass
class _Role:
    """What a word may be in one language's dates."""

    # The months whose names have the word. There may be several, as for "de" in "de març".
    months: set[int] = field(default_factory=set)
    is_filler: bool = False  # The word may say nothing of the month, as a weekday does.


def _folded(word: str) -> str:
    """A word in lower case, and without accents on Latin letters."""
    letters = unicodedata.normalize("NFKD", word).casefold().replace("ı", "i")
    return _LATIN_ACCENT.sub("", letters)


def _folded_words(text: str) -> Iterator[str]:
    return map(_folded, WORD.findall(text))


def _month_words(locale: "Locale") -> Iterator[tuple[str, int]]:
    """Each word of a month's name, with that month. A name such as 3月 is left out."""
    for context, width in _NAME_STYLES:
        for month, name in locale.months[context][width].items():
            if not any(map(str.isdecimal, name)):
                for word in _folded_words(name):
                    yield word, month


def _filler_words(locale: "Locale") -> Iterator[str]:
    """The words that may stand in a date beside the month: weekdays, prepositions and the like."""
    fillers = [_SMALL_WORDS]
    for context, width in _NAME_STYLES:
        fillers += locale.days[context][width].values()
    for date_format in locale.date_formats.values():
        fillers.append(_PATTERN_PART.sub(r" \1 ", date_format.pattern))
    return _folded_words(" ".join(fillers))


def _add_abbreviations(roles: defaultdict[str, _Role]) -> None:
    """Let any start of a word stand for the word, since writers abbreviate as they like."""
    for word, role in list(roles.items()):
        for length in range(_SHORTEST_ABBREVIATION, len(word)):
            abbreviation = word[:length]
            roles[abbreviation].months |= role.months
            roles[abbreviation].is_filler |= role.is_filler


def _roles_in(language: str) -> dict[str, _Role]:
    """Each word that a date in this language may have, with its role."""
    from babel import Locale
    from babel.dates import format_date

    locale = Locale.parse(language)
    roles: defaultdict[str, _Role] = defaultdict(_Role)
    for word, month in _month_words(locale):
        roles[word].months.add(month)
    # In a whole date, a preposition may be attached to the month's name, as in Hebrew.
    for month in range(1, 13):
        whole_date = format_date(date(2000, month, 1), "long", locale)
        for word in _folded_words(whole_date):
            if word not in roles and any(word.endswith(name) for name in roles):
                roles[word].months.add(month)
    for word, month in _OTHER_ABBREVIATIONS.get(language, {}).items():
        roles[word].months.add(month)
    for word in _filler_words(locale):
        roles[word].is_filler = True
    if any(language in tier for tier in _COMMON_TIERS):
        _add_abbreviations(roles)
    return roles


def _languages_in(tier: int) -> list[str]:
    """The languages of one of `_COMMON_TIERS`, or all languages for the tier after those."""
    from babel.localedata import locale_identifiers

    if tier < len(_COMMON_TIERS):
        return _COMMON_TIERS[tier]
    without_variants = [name for name in locale_identifiers() if "_" not in name]
    return _VARIANTS_WITH_OTHER_NAMES + without_variants


@cache
def _dictionary(tier: int) -> dict[str, dict[str, _Role]]:
    """The roles of words in the languages of one tier, by word and then by language."""
    dictionary: defaultdict[str, dict[str, _Role]] = defaultdict(dict)
    for language in _languages_in(tier):
        for word, role in _roles_in(language).items():
            dictionary[word][language] = role
    return dict(dictionary)


def _common_month(roles: Sequence[_Role]) -> NamedMonth | None:
    """The one month that words with these roles name together, or None.

    Each word that cannot be a filler must be part of that month's name.
    """
    indices = [index for index, role in enumerate(roles) if not role.is_filler]
    if not indices:
        # Every word may be a filler, as Spanish "mar" is both Tuesday and March. Weekdays come
        # first in a date, so the last word that may be a month is taken.
        possible_indices = [index for index, role in enumerate(roles) if role.months]
        indices = possible_indices[-1:]
    if not indices:
        return None
    months = set.intersection(*(roles[index].months for index in indices))
    return NamedMonth(months.pop(), indices[0]) if len(months) == 1 else None


@lru_cache(1 << 12)
def months_named(words: tuple[str, ...]) -> dict[str, NamedMonth]:
    """The month that a date's words name, in each language whose dates may have all of them.

    Languages may disagree. Listopad is November in Polish, and October in Croatian.
    """
    folded_words = list(map(_folded, words))
    for tier in range(len(_COMMON_TIERS) + 1):
        dictionary = _dictionary(tier)
        roles_of_words = [dictionary.get(word, {}) for word in folded_words]
        shared_languages = set.intersection(*map(set, roles_of_words))
        month_by_language = {}
        for language in shared_languages:
            month = _common_month([roles[language] for roles in roles_of_words])
            if month:
                month_by_language[language] = month
        if month_by_language:
            return month_by_language
    return {}
