"""Tell the wildcards ? and [] from the punctuation in "why?" or "[Applause]".

Such a form is read as a pattern if anything fits it, and otherwise as the words without the marks.
If the texts have those words, the user may have meant either, and is told which reading was taken.
"""

from collections.abc import Callable

import regex

from ...corpus.vocabulary import Vocabulary
from ...runtime.errors import UsageError, warn
from .patterns import has_stray_bracket
from .word_sets import forms_of

BRACKET_ADVICE = (
    "In a pattern, each [ needs a ], with one or more letters and no space between them, as in "
    "fre[iy]heit."
)

_ENDS_WORD = r"""(?=[.,;:!"'”’»)]*(?:\s|$))"""
_QUESTION_MARK = regex.compile(rf"(?<=[\p{{L}}\p{{M}}])\?{_ENDS_WORD}")
_WORD_IN_BRACKETS = regex.compile(rf"(?<!\S)\[(\p{{L}}[\p{{L}}\p{{M}}]+)\]{_ENDS_WORD}")


def settle_punctuation(vocabulary: Vocabulary, text: str, occurs: Callable[[str], bool]) -> str:
    """The text without the marks that turn out to be punctuation.

    `occurs` says whether a form of a set, which may be a pattern or a phrase, has any use.
    """
    if vocabulary.word_rules.name != "unicode":  # any other tokenizer keeps punctuation in tokens
        return text
    forms = forms_of(text)
    settled_forms = [_settle_form(vocabulary, form, occurs) for form in forms]
    return text if settled_forms == forms else "|".join(settled_forms)


def _settle_form(vocabulary: Vocabulary, form: str, occurs: Callable[[str], bool]) -> str:
    if vocabulary.word_rules.tokenizer.normalise(form) in vocabulary.word_rules.kept:
        return form  # --keep-words has made the marks part of a word
    if has_stray_bracket(form):
        raise UsageError(
            f"Cannot read the square brackets in {form!r}. {BRACKET_ADVICE} If you mean no "
            "pattern, leave the brackets out."
        )
    plain_form = _WORD_IN_BRACKETS.sub(r"\1", _QUESTION_MARK.sub("", form))
    if plain_form == form or not occurs(plain_form):
        return form
    if occurs(form):
        warn(
            f"{form!r} is read as a pattern, in which ? stands for one letter, and letters in "
            f"square brackets stand for one of them. So the result is not about {plain_form!r}. "
            f"If that is what you mean, ask for {plain_form!r}."
        )
        return form
    warn(
        f"Nothing fits {form!r} as a pattern, so its marks are read as punctuation, which is never "
        f"searched for. The result is about {plain_form!r}."
    )
    return plain_form
