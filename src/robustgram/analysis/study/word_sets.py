"""Words as researchers name them: `colour|color` and `boil*` each count as one word."""

import fnmatch
import glob
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key, Longs
from ...runtime.errors import UnknownWordError, some, warn
from ...runtime.progress import Progress
from . import queries

WordSets: TypeAlias = queries.File | Iterable[Key | Sequence[str]]
_MARKS = re.compile(r"[*|]")


@dataclass(frozen=True)
class WordSet:
    name: Key
    rows: Longs  # of its forms in a vocabulary
    places: Longs | None = None  # if it stands for only some of their uses, as a kind does

    def size(self, counts: Longs) -> int:
        return int(counts[self.rows].sum()) if self.places is None else len(self.places)

    def renumbered(self, ranks: Longs) -> "WordSet":
        return replace(self, rows=ranks[self.rows])


def read_word_sets(words: WordSets) -> list[Key]:
    """Like `queries.read_words`, but a list within the list is a set of forms."""
    given: Any = words
    if isinstance(words, list | tuple):
        given = ["|".join(map(str, w)) if isinstance(w, list | tuple) else w for w in words]
    return queries.read_words(given)


def is_set(word: Key) -> bool:
    return isinstance(word, str) and bool(_MARKS.search(word))


def forms_of(vocabulary: Vocabulary, form: str) -> list[int]:
    """The words that are this form, in which * stands for any letters."""
    if "*" not in form:
        return [row for row in [vocabulary.find_text(form)] if row is not None]
    # A part is no whole word, so it is not replaced, and its last sigma need not be a final one.
    rules = replace(vocabulary.word_rules, replacements={}, stop_words=[])
    parts = (rules.normalise(part).replace("ς", "σ") for part in form.split("*"))
    fits = re.compile(fnmatch.translate("*".join(map(glob.escape, parts)))).match
    return [row for row, key in enumerate(vocabulary.keys) if fits(str(key).replace("ς", "σ"))]


def find_word_sets(
    vocabulary: Vocabulary, words: list[Key], name: str, progress: Progress | None = None
) -> tuple[list[WordSet], list[Key]]:
    """The words and sets that a vocabulary has, in order, and those that it lacks."""
    found: dict[Key, WordSet] = {}
    plain, empty = list[Key](), list[Key]()
    for word in words:
        parted = isinstance(word, str) and vocabulary.find_text(word) is None
        for part in filter(None, re.split(r"\s*,\s*", str(word))) if parted else [word]:
            if (row := vocabulary.find_text(part)) is not None or not is_set(part):
                plain.append(part)
                if row is not None:
                    found[vocabulary.keys[row]] = WordSet(vocabulary.keys[row], np.array([row]))
                continue
            forms = {form: forms_of(vocabulary, form.strip()) for form in str(part).split("|")}
            empty += [form for form, rows in forms.items() if not rows]
            if rows := sorted({row for each in forms.values() for row in each}):
                found[part] = WordSet(part, np.array(rows))
                listing = some([vocabulary.keys[row] for row in rows], 12)
                (progress or Progress()).say(f"{part!r} stands for {listing}.")
    missing = list(empty)
    if empty and not found:
        raise UnknownWordError(f"No word of {name} matches {some(empty + plain, 20)}. Check it.")
    if empty:
        warn(f"No word of {name} matches {some(empty, 20)}.")
    if found and plain and all(vocabulary.find_text(word) is None for word in plain):
        warn(queries.lacking(vocabulary, plain, name))
        missing += plain
    elif plain or not found:
        missing += queries.known_words(vocabulary, plain or words, name)[1]
    return list(found.values()), missing
