"""Sets and patterns: `colour|color` and `boil*` each stand for several words of a vocabulary."""

import fnmatch
import glob
import re
from dataclasses import replace

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key


def is_set(text: Key) -> bool:
    return isinstance(text, str) and ("|" in text or "*" in text)


def matching_words(vocabulary: Vocabulary, form: str) -> list[int]:
    """The ids of the words that fit one form of a set, in which * stands for any letters."""
    if "*" not in form:
        word_id = vocabulary.find_text(form)
        return [] if word_id is None else [word_id]

    # The text between the stars is no whole word, so --replace and --stop-words do not apply.
    word_rules = replace(vocabulary.word_rules, replacements={}, stop_words=[])
    literals = [_fold_sigma(word_rules.normalise(literal)) for literal in form.split("*")]
    # Escaping leaves the star as the only wildcard, so that ? and [ stand for themselves.
    pattern = re.compile(fnmatch.translate("*".join(map(glob.escape, literals))))
    keys = enumerate(vocabulary.keys)
    return [word_id for word_id, key in keys if pattern.match(_fold_sigma(str(key)))]


def _fold_sigma(text: str) -> str:
    """Write both Greek sigmas alike.

    Lower case gives "ς" at the end of a text. But the text before a star may end in the middle of a
    word, where the word has "σ".
    """
    return text.replace("ς", "σ")
