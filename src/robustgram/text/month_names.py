"""Find which month the words of a date name, in any language that Babel has from Unicode's CLDR."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache

import regex

WORD = regex.compile(r"[\p{L}\p{M}]+")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")
_FIELDS = regex.compile(r"'([^']*)'|[A-Za-z]+")  # of a pattern such as d 'de' MMMM
_SHORTEST_ABBREVIATION = 3
# Languages are loaded in these steps and then all together, since that takes over a second.
_STEPS = [
    ["en"],
    ["de", "de_AT", "es", "fr", "it", "nl", "pt"],
]
# What people write in dates, and CLDR does not list. These are ordinals' endings and prepositions.
_SMALL_WORDS = "st nd rd th d er e o of on at the de del den der am um vom le a el il van op"
_OTHER_ABBREVIATIONS = {"de": {"mrz": 3}}


@dataclass
class _Sense:
    """What a word may be in one language's dates."""

    months: set[int] = field(default_factory=set)  # whose names have it, as several may have "de"
    is_filler: bool = False  # such as a weekday


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word).casefold().replace("ı", "i")
    return _LATIN_ACCENT.sub("", letters)


def _words(text: str) -> Iterator[str]:
    return map(_folded, WORD.findall(text))


def _senses(language: str) -> dict[str, _Sense]:
    """Each word that a date in this language may have."""
    from babel import Locale
    from babel.dates import format_date

    locale = Locale.parse(language)
    senses: defaultdict[str, _Sense] = defaultdict(_Sense)
    fillers = [_SMALL_WORDS]
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            fillers += locale.days[context][width].values()
            for month, name in locale.months[context][width].items():
                for word in () if any(map(str.isdecimal, name)) else _words(name):
                    senses[word].months.add(month)
    for month in range(1, 13):  # a preposition may be attached to the name, as in Hebrew
        for word in _words(format_date(date(2000, month, 1), "long", locale)):
            if word not in senses and any(word.endswith(name) for name in list(senses)):
                senses[word].months.add(month)
    for word, month in _OTHER_ABBREVIATIONS.get(language, {}).items():
        senses[word].months.add(month)
    for pattern in locale.date_formats.values():
        fillers.append(_FIELDS.sub(r" \1 ", pattern.pattern))
    for word in _words(" ".join(fillers)):
        senses[word].is_filler = True
    if any(language in step for step in _STEPS):  # writers abbreviate as they like
        for word, sense in list(senses.items()):
            for length in range(_SHORTEST_ABBREVIATION, len(word)):
                senses[word[:length]].months |= sense.months
                senses[word[:length]].is_filler |= sense.is_filler
    return senses


@cache
def _dictionary(step: int) -> dict[str, dict[str, _Sense]]:
    """Each word's sense in each language that has it, among the languages of one step."""
    from babel.localedata import locale_identifiers

    languages: Iterable[str]
    if step < len(_STEPS):
        languages = _STEPS[step]
    else:
        languages = ["ar_SY", "ar_DZ", "ar_MA", "sr_Latn"]  # which have names of their own
        languages += [name for name in locale_identifiers() if "_" not in name]
    dictionary: defaultdict[str, dict[str, _Sense]] = defaultdict(dict)
    for language in languages:
        for word, sense in _senses(language).items():
            dictionary[word][language] = sense
    return dict(dictionary)


def _month(senses: Sequence[_Sense]) -> tuple[int, int] | None:
    """The one month that these words name together, and which word stands for it."""
    naming = [at for at, sense in enumerate(senses) if not sense.is_filler]
    naming = naming or [at for at, sense in enumerate(senses) if sense.months][-1:]
    if not naming:
        return None
    months = set.intersection(*(senses[at].months for at in naming))
    return (months.pop(), naming[0]) if len(months) == 1 else None


@lru_cache(1 << 12)
def months_named(words: tuple[str, ...]) -> dict[str, tuple[int, int]]:
    """For each language whose dates may have all these words: the month, and its word's place.

    Languages may disagree. Listopad is November in Polish, and October in Croatian.
    """
    folded = list(map(_folded, words))
    for step in range(len(_STEPS) + 1):
        dictionary = _dictionary(step)
        entries = [dictionary.get(word, {}) for word in folded]
        found = {}
        for language in set.intersection(*map(set, entries)):
            month = _month([entry[language] for entry in entries])
            if month:
                found[language] = month
        if found:
            return found
    return {}
