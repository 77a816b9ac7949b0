"""Sets and patterns: `colour|color` and `boil*` each stand for several words of a vocabulary.

The "forms" of a set are its parts between the bars. Each is a word, a pattern or a phrase.
"""

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key
from .pattern_search import words_that_fit
from .patterns import compile_pattern, is_pattern, split_outside_brackets, words_of_pattern


def is_set(text: Key) -> bool:
    """Whether a text has several forms, or is a pattern."""
    return isinstance(text, str) and ("|" in text or is_pattern(text))


def forms_of(text: str) -> list[str]:
    return [form.strip() for form in split_outside_brackets(text, r"\|")]


def find_word(vocabulary: Vocabulary, text: Key) -> int | None:
    """The id of the one word that a text names, or None.

    A token may itself look like a pattern, as "what?" does under --tokenizer whitespace, and is
    then that word. But a pattern is not taken for a word because a rule drops its wildcards.
    """
    word_id = vocabulary.find_text(text)
    if word_id is not None and is_pattern(text) and not is_pattern(vocabulary.keys[word_id]):
        return None
    return word_id


def is_pattern_of_phrase(vocabulary: Vocabulary, form: str) -> bool:
    """Whether a form is a pattern for several words in a row, as "free trad*" is."""
    return is_pattern(form) and len(words_of_pattern(form, vocabulary.word_rules)) > 1


def matching_words(vocabulary: Vocabulary, form: str) -> list[int]:
    """The rising ids of the words that fit one form of a set."""
    word_id = find_word(vocabulary, form)
    if word_id is not None:
        return [word_id]
    if not is_pattern(form):
        return []

    word_rules = vocabulary.word_rules
    words = words_of_pattern(form, word_rules)
    if len(words) > 1 and not word_rules.phrases:
        return []  # a phrase is one word of the vocabulary only if --phrases has joined it
    return words_that_fit(vocabulary, compile_pattern("_".join(words), word_rules))
