"""Look up pairs of words in a vocabulary, and say which pairs cannot be used."""

from dataclasses import dataclass

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key
from ...runtime.errors import UnknownWordError, counted, list_some, warn
from .lookup import Lookup


@dataclass(frozen=True)
class KnownPairs:
    word_ids: list[tuple[int, int]]  # of the pairs that can be used
    missing: list[tuple[Key, Key]]  # those with an unknown word
    duplicates: list[tuple[Key, Key]]  # those listed before, in either order, or of one word twice


def find_pairs(vocabulary: Vocabulary, pairs: list[tuple[Key, Key]], owner_name: str) -> KnownPairs:
    """Look up the pairs. Those that cannot be used get a warning, or an error if none can.

    `owner_name` is what messages call the corpus or the model that has this vocabulary.
    """
    usable: dict[frozenset[int], tuple[int, int]] = {}
    missing = []
    duplicates = []
    for pair in pairs:
        first, second = map(vocabulary.find_text, pair)
        if first is None or second is None:
            missing.append(pair)
        elif first == second or frozenset((first, second)) in usable:
            duplicates.append(pair)
        else:
            usable[frozenset((first, second))] = (first, second)

    reason = "Each pair has the same word twice. Give two different words in each."
    if missing:
        words = dict.fromkeys(word for pair in missing for word in pair)
        unknown_words = [word for word in words if vocabulary.find_text(word) is None]
        reason = Lookup(vocabulary, owner_name).describe_lacking(unknown_words)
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


def _describe(pairs: list[tuple[Key, Key]]) -> str:
    spelt = [f"{first} / {second}" for first, second in pairs]
    return f"{counted(len(pairs), 'pair')}: {list_some(spelt, 20)}"
