"""Look up pairs of words in a vocabulary, and say which pairs cannot be used."""

from dataclasses import dataclass

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key
from ...runtime.errors import UnknownWordError, counted, list_some, warn
from .lookup import NO_PHRASES_IN_A_MODEL, Lookup
from .query import Query
from .word_sets import find_word, forms_of, is_set, matching_words


@dataclass(frozen=True)
class KnownPairs:
    usable: list[tuple[Query, Query]]  # each of the two is a word, a set or a pattern
    missing: list[tuple[Key, Key]]  # those with an unknown word
    duplicates: list[tuple[Key, Key]]  # those listed before, in either order, or of one word twice


def find_pairs(
    vocabulary: Vocabulary,
    pairs: list[tuple[Key, Key]],
    owner_name: str,
    phrase_advice: str = NO_PHRASES_IN_A_MODEL,
) -> KnownPairs:
    """Look up the pairs. Those that cannot be used get a warning, or an error if none can.

    `owner_name` is what messages call the corpus or the model that has this vocabulary.
    `phrase_advice` says why it may lack a phrase.
    """
    query_of = {word: _find_query(vocabulary, word, owner_name) for pair in pairs for word in pair}
    usable: dict[frozenset[tuple[int, ...]], tuple[Query, Query]] = {}
    missing = []
    duplicates = []
    for pair in pairs:
        first, second = (query_of[word] for word in pair)
        if first is None or second is None:
            missing.append(pair)
            continue
        members = frozenset(tuple(query.word_ids.tolist()) for query in (first, second))
        if len(members) == 1 or members in usable:
            duplicates.append(pair)
        else:
            usable[members] = (first, second)

    reason = "Each pair has the same word twice. Give two different words in each."
    if missing:
        unknown_words = [word for word, query in query_of.items() if query is None]
        lookup = Lookup(vocabulary, owner_name, phrase_advice=phrase_advice)
        reason = lookup.describe_lacking(unknown_words)
    if not usable:
        raise UnknownWordError(f"None of the pairs can be used. {reason}")
    if missing:
        warn(f"Left out {_describe(missing)}. {reason}")
    if duplicates:
        warn(
            f"Left out as duplicates {_describe(duplicates)}. A pair counts only once, and needs "
            "two different words."
        )
    return KnownPairs(list(usable.values()), missing, duplicates)


def _find_query(vocabulary: Vocabulary, text: Key, owner_name: str) -> Query | None:
    """The query for one side of a pair, or None if the vocabulary has none of its words."""
    word_id = find_word(vocabulary, text)
    if word_id is not None:
        return Query.of_word(vocabulary.keys[word_id], word_id)
    if is_set(text) and any(matching_words(vocabulary, form) for form in forms_of(str(text))):
        queries = Lookup(vocabulary, owner_name).find([text])
        if len(queries) == 1:  # a cell with a comma is a list, which no pair can take
            return queries[0]
    return None


def _describe(pairs: list[tuple[Key, Key]]) -> str:
    spelt = [f"{first} / {second}" for first, second in pairs]
    return f"{counted(len(pairs), 'pair')}: {list_some(spelt, 20)}"
