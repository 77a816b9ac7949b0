"""What a pattern such as `boil*`, `wom?n` or `fre[iy]heit` means.

| Wildcard        | It stands for                         |
|-----------------|---------------------------------------|
| `*`             | Any letters, or none                  |
| `?`             | One letter                            |
| `[iy]`, `[a-f]` | One of these letters                  |
| `[!s]`, `[^s]`  | One letter that is not among these    |

A "letter" is any character, so it may be a digit or a hyphen too. It includes the accents that
follow it, so that ẹ́ is one letter although Unicode has no single character for it. A "literal" is
the text between two wildcards.
"""

from dataclasses import dataclass

import regex

from ...text.word_rules import WordRules

OUR_TOKENIZERS = ("unicode", "whitespace")  # the tokens of any other may hold spaces

_BRACKETS = r"\[[^\s\]]+\]"
_WILDCARD = regex.compile(rf"\*|\?|{_BRACKETS}")
# An accent is a character with a combining class. Most vowel signs of India have none, and so they
# count as letters.
_ACCENT = r"\P{ccc=0}"
_ONE_LETTER = rf"\p{{ccc=0}}{_ACCENT}*+"
_RANGE_OR_LETTER = regex.compile(rf"(?P<first>.)-(?P<last>.)|.{_ACCENT}*")


def is_pattern(text: object) -> bool:
    return isinstance(text, str) and _WILDCARD.search(text) is not None


def has_stray_bracket(text: str) -> bool:
    """Whether a text has a square bracket that is no part of a wildcard."""
    literals = _WILDCARD.sub("", text)
    return "[" in literals or "]" in literals


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Cut a text at each match of the regular expression `separator`, but not inside [iy]."""
    # (*SKIP)(*FAIL) makes the search jump over a pair of brackets.
    return regex.split(rf"{_BRACKETS}(*SKIP)(*FAIL)|{separator}", text)


def fold_sigma(text: str) -> str:
    """Write both Greek sigmas alike.

    Lower case gives "ς" at the end of a text. But a literal may end in the middle of a word, where
    the word has "σ".
    """
    return text.replace("ς", "σ")


def words_of_pattern(pattern: str, word_rules: WordRules) -> list[str]:
    """A pattern as the corpus would spell it, cut into its words. The wildcards stay as typed.

    There are several words in "free trad*", and also in "self-gov*" under --hyphens split.
    """
    # While the rules respell the text, a star holds the place of each wildcard.
    spelt = _rules_for_letters(word_rules).normalise(_WILDCARD.sub("*", pattern))
    first_literal, *later_literals = spelt.split("*")
    wildcards = _WILDCARD.findall(pattern)
    restored = first_literal
    for wildcard, literal in zip(wildcards, later_literals, strict=True):
        restored += wildcard + literal
    return restored.split() if word_rules.name in OUR_TOKENIZERS else [restored]


def _rules_for_letters(word_rules: WordRules) -> WordRules:
    """The rules that respell letters, without those that drop or replace whole words.

    The "19" of `19*` is no whole word, so --numbers drop must not take it away.
    """
    return WordRules(
        name=word_rules.name,
        keep_case=word_rules.keep_case,
        hyphens=word_rules.hyphens,
        strip_accents=word_rules.strip_accents,
        turkish=word_rules.turkish,
        letters=word_rules.letters,
        elisions=word_rules.elisions,
        version=word_rules.version,
    )


@dataclass(frozen=True)
class WordPattern:
    """A pattern for one word. It is to be tried on words that have been through `fold_sigma`."""

    expression: regex.Pattern[str]
    literals: list[str]  # in order. The first is empty if the pattern starts with a wildcard.


def compile_pattern(word: str, word_rules: WordRules) -> WordPattern:
    """Compile one of the words that `words_of_pattern` gave."""
    letter_rules = _rules_for_letters(word_rules)
    literals = [fold_sigma(literal) for literal in _WILDCARD.split(word)]
    stretches = [regex.escape(literals[0])]  # an expression for each stretch between stars
    for wildcard, literal in zip(_WILDCARD.findall(word), literals[1:], strict=True):
        if wildcard == "*":
            stretches.append("")
        elif wildcard == "?":
            stretches[-1] += _ONE_LETTER
        else:
            stretches[-1] += _expression_of_brackets(wildcard[1:-1], letter_rules)
        stretches[-1] += regex.escape(literal)

    # A stretch in the middle takes its earliest place, and is never tried at another. Otherwise a
    # pattern with many stars could take years on a long word.
    expression = stretches[0]
    for stretch in stretches[1:-1]:
        expression += f"(?>.*?{stretch})"
    if len(stretches) > 1:
        expression += f".*{stretches[-1]}"
    return WordPattern(regex.compile(expression, regex.DOTALL), literals)


def _expression_of_brackets(inside: str, letter_rules: WordRules) -> str:
    """The regular expression for what stands `inside` a pair of brackets, such as "iy"."""
    is_negated = len(inside) > 1 and inside[0] in "!^"
    spellings = set()
    for letter in _listed_letters(inside[1:] if is_negated else inside):
        # The rules may make two letters of one, as of ﬁ, or none, as of a hyphen.
        spellings.add(fold_sigma(letter_rules.normalise(letter) or letter))
    alternatives = "|".join(map(regex.escape, sorted(spellings)))
    one_of_them = f"(?:{alternatives})(?!{_ACCENT})"
    return f"(?!{one_of_them}){_ONE_LETTER}" if is_negated else one_of_them


def _listed_letters(listing: str) -> list[str]:
    """The letters of a listing such as "iy", with each range such as "a-f" written out."""
    letters: list[str] = []
    for item in _RANGE_OR_LETTER.finditer(listing):
        if item["first"] is None:
            letters.append(item[0])
        else:
            lowest, highest = sorted(map(ord, item.group("first", "last")))
            letters.extend(map(chr, range(lowest, highest + 1)))
    return letters
