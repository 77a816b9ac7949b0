"""Warn that a query leaves out likely variants, and give the query that includes them."""

from collections.abc import Mapping, Sequence
from itertools import islice, product

import numpy as np

from ....runtime.arrays import Longs
from ....runtime.errors import counted, list_some, warn
from ...queries.phrases import search_if_present
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...queries.word_sets import forms_of, matching_words
from ...study.data import StudyData
from .search import variant_search

_MOST_WORDS_CHECKED = 20  # for one list of queries, so that a long list is not slow
MOST_SIMILAR_TRIED = 12  # for one word, the commonest first
_MOST_PHRASES_TRIED = 20  # for one form of a set
_MOST_WARNINGS = 3  # after which the remaining queries are only named


def warn_of_variants(study: StudyData, queries: Sequence[Query]) -> None:
    """Warn of the variants that these queries miss. A word that one of them has is not named."""
    if not study.corpus.has_spelling:
        return
    word_ids = _words_by_priority(queries)
    listed_ids = {
        word_id for query in queries if not query.is_phrase for word_id in query.word_ids.tolist()
    }
    variants_of_word = {}
    for word_id in word_ids[:_MOST_WORDS_CHECKED]:
        pairs = variant_search(study).pairs_of_word(word_id, MOST_SIMILAR_TRIED)
        if pairs:
            variants_of_word[word_id] = [pair.other_than(word_id) for pair in pairs]

    names = []
    for query in queries:
        if variants_of_word.keys().isdisjoint(query.word_ids.tolist()):
            continue
        if query.is_phrase:
            missed = _missed_phrases(study, query, variants_of_word)
        else:
            missed = _missed_words(study, query, variants_of_word, listed_ids)
        if missed:
            names.append(query.name)
            if len(names) <= _MOST_WARNINGS:
                warn(_describe(study, query, missed))

    if len(names) > _MOST_WARNINGS:
        warn(
            f"These have likely spelling variants too: {list_some(names[_MOST_WARNINGS:], 20)}. To "
            "see them, give the same --words to robustgram variants."
        )
    if names and len(word_ids) > _MOST_WORDS_CHECKED:
        warn(
            f"Only {_MOST_WORDS_CHECKED} of the {len(word_ids):,} words were checked for spelling "
            "variants. To check them all, give the same --words to robustgram variants."
        )


def _words_by_priority(queries: Sequence[Query]) -> list[int]:
    """The ids of the queries' words: the commonest word of each query, then the second, and on."""
    ranked = []
    for position, query in enumerate(queries):
        for rank, word_id in enumerate(sorted(query.word_ids.tolist())):
            ranked.append((rank, position, word_id))
    return list(dict.fromkeys(word_id for _, _, word_id in sorted(ranked)))


def _missed_words(
    study: StudyData,
    query: Query,
    variants_of_word: Mapping[int, list[int]],
    listed_ids: set[int],
) -> dict[str, int]:
    """Each variant of a query's words that is not among the `listed_ids`, with its uses."""
    variant_ids: set[int] = set()
    for word_id in query.word_ids.tolist():
        variant_ids.update(variants_of_word.get(word_id, []))
    corpus = study.corpus
    missed_ids = sorted(variant_ids - listed_ids)
    return {str(corpus.keys[word_id]): int(corpus.counts[word_id]) for word_id in missed_ids}


def _missed_phrases(
    study: StudyData, query: Query, variants_of_word: Mapping[int, list[int]]
) -> dict[str, int]:
    """Each other spelling of a query's phrases, with the number of uses that it would add."""
    counted_offsets = offsets_of(query, study.index)
    missed = {}
    for form in forms_of(str(query.name)):
        spellings = [_spellings_of(study, word, variants_of_word) for word in form.split()]
        # The first combination is the form as it was typed.
        for words in islice(product(*spellings), 1, _MOST_PHRASES_TRIED + 1):
            phrase = " ".join(words)
            new_offsets = np.setdiff1d(_offsets_of_text(study, phrase), counted_offsets)
            if len(new_offsets):
                missed[phrase] = len(new_offsets)
                counted_offsets = np.append(counted_offsets, new_offsets)
    return missed


def _offsets_of_text(study: StudyData, text: str) -> Longs:
    """The token offsets at which a word or a phrase starts, which may be none."""
    word_id = study.corpus.vocabulary.exact(text)
    query = search_if_present(study, text) if word_id is None else Query.of_word(text, word_id)
    return offsets_of(query, study.index) if query else np.zeros(0, np.int64)


def _spellings_of(
    study: StudyData, typed_word: str, variants_of_word: Mapping[int, list[int]]
) -> list[str]:
    """A word or pattern of a phrase as it was typed, and then the variants that it does not fit."""
    word_ids = set(matching_words(study.corpus.vocabulary, typed_word))
    variant_ids: set[int] = set()
    for word_id in word_ids & variants_of_word.keys():
        variant_ids.update(variants_of_word[word_id])
    variants = [str(study.corpus.keys[word_id]) for word_id in sorted(variant_ids - word_ids)]
    return [typed_word, *variants]


def _describe(study: StudyData, query: Query, missed: Mapping[str, int]) -> str:
    """The warning for a query, given the uses of each spelling that it has `missed`."""
    n_uses = counted(query.count_uses(study.corpus.counts), "use")
    listing = ", ".join(f"{text!r} ({counted(count, 'use')})" for text, count in missed.items())
    wider_query = "|".join([str(query.name), *missed])
    return (
        f"The texts seem to spell {query.name!r} ({n_uses}) in another way too: {listing}. The "
        f'result leaves those uses out. If the word is the same, ask for "{wider_query}".'
    )
