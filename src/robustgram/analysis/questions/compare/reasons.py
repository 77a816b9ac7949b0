"""Why a word's use differs: the context words that drive the difference, and typical passages.

A word is compared between two sides, such as two periods. A window is a row of the word ids around
one use, with NO_WORD beyond the ends of the use's line.
"""

from typing import NamedTuple

import numpy as np

from ....corpus.encoded import Corpus
from ....corpus.word_choice import keep_chances
from ....runtime.arrays import Bools, Doubles, Floats, Key, Longs
from ...measurements.context_tables import DISTANCE_WEIGHTS, SAMPLE, WINDOW
from ...measurements.protocol import Embedder
from ...queries.query import Query
from ...queries.uses import NO_WORD, quote_use, windows_around
from ...study.data import StudyData

_MOST_USES = 500  # that are looked at on each side
_N_DRIVERS = 5  # for each side
_FULL_CONTEXT = 12  # tokens on each side of a use that reads well as a passage
_PASSAGE_WIDTH = 70  # characters on each side
# The weight of each column of a window: those of the distances, mirrored around the use.
_COLUMN_WEIGHTS = np.concatenate([DISTANCE_WEIGHTS[:0:-1], DISTANCE_WEIGHTS])


class SideOffsets(NamedTuple):
    """The rising token offsets of a word's uses on the two sides of its split."""

    first: Longs
    second: Longs


def some_uses(offsets: Longs) -> Longs:
    """Enough of the token offsets to explain a word by, at even steps."""
    step = 1 + len(offsets) // _MOST_USES
    return offsets[::step].copy()


class _ContextProfile(NamedTuple):
    """How much of each of some words there is around the uses of one side."""

    shares: Doubles  # (n_words,): the word's mean weight in a context, by its distance from the use
    n_documents: Longs  # (n_words,): the documents in which it stands near a use


def driving_words(
    corpus: Corpus, embedder: Embedder, query: Query, sides: SideOffsets, difference: Floats
) -> tuple[list[Key], list[Key]]:
    """For each side, the context words that do most to carry its mean away from the other's.

    `difference` (dim,) is the first side's mean less the second's. A word's contribution is the
    difference of its shares, times how far its own vector points along that difference.
    """
    first_offsets, second_offsets = map(some_uses, sides)
    first_windows = windows_around(corpus, first_offsets, WINDOW, query)
    second_windows = windows_around(corpus, second_offsets, WINDOW, query)
    words = np.unique(np.concatenate([first_windows, second_windows]))
    first = _profile(words, first_windows, corpus.documents_at(first_offsets))
    second = _profile(words, second_windows, corpus.documents_at(second_offsets))

    is_no_context = (words == NO_WORD) | np.isin(words, query.word_ids)
    leads = np.where(is_no_context, 0, first.shares - second.shares)
    alignments = embedder.word_vectors(words) @ (difference @ embedder.to_model)
    # Very frequent words, such as "the", count for less in a use's vector, and so they do here.
    pulls = keep_chances(corpus.counts, SAMPLE)[words] * alignments
    contributions = leads * pulls  # above 0 if a word's side is also the side that it points to

    def strongest(is_candidate: Bools) -> list[Key]:
        candidates = np.where(is_candidate, contributions, 0)
        n_listed = min(_N_DRIVERS, np.count_nonzero(candidates > 0))
        return [corpus.keys[word] for word in words[np.argsort(-candidates)[:n_listed]]]

    # A word that only one document has near the uses would be an accident of that document.
    return (
        strongest((leads > 0) & (first.n_documents > 1)),
        strongest((leads < 0) & (second.n_documents > 1)),
    )


def _profile(words: Longs, windows: Longs, documents: Longs) -> _ContextProfile:
    """The profile of the sorted `words` in the `windows` (n_uses, width) from these `documents`."""
    word_numbers = words.searchsorted(windows)  # each cell's index in `words`

    # A document with n uses weighs √n in all.
    _, document_numbers, uses_per_document = np.unique(
        documents, return_inverse=True, return_counts=True
    )
    use_weights = uses_per_document[document_numbers] ** -0.5
    shares = np.zeros(len(words))
    np.add.at(shares, word_numbers, np.outer(use_weights / use_weights.sum(), _COLUMN_WEIGHTS))

    # Each pair of document and word becomes one number, so that it is counted once.
    document_words = np.unique(documents[:, None] * len(words) + word_numbers)
    return _ContextProfile(shares, np.bincount(document_words % len(words), minlength=len(words)))


def telling_directions(side_vectors: Floats) -> Floats:
    """Where each side's most telling uses lie (2, dim), given the sides' mean vectors (2, dim).

    Such a use is typical of its side a and unlike the other side b, so it lies towards a + (a − b).
    """
    directions: Floats = 2 * side_vectors - side_vectors[::-1]
    return directions


def most_telling_first(
    corpus: Corpus, embedder: Embedder, query: Query, offsets: Longs, direction: Floats
) -> Longs:
    """A sample of the token `offsets`, by how far their uses lie in a `direction` (dim,).

    A use that has a full context around it is preferred to one at the edge of its line.
    """
    offsets = some_uses(offsets)
    windows = windows_around(corpus, offsets, _FULL_CONTEXT, query)
    fullness = (windows != NO_WORD).mean(axis=1)
    scores = embedder.embed(offsets, query) @ direction * np.sqrt(fullness)
    return offsets[np.argsort(-scores, kind="stable")]


def typical_quotation(
    study: StudyData, embedder: Embedder, query: Query, offsets: Longs, direction: Floats
) -> str:
    """Quote the use that lies furthest in a `direction` (dim,), with its place in brackets."""
    best_offset = int(most_telling_first(study.corpus, embedder, query, offsets, direction)[0])
    quotation = quote_use(study.quoter, query, best_offset, _PASSAGE_WIDTH)
    place = quotation.location
    if not study.corpus.written:
        place = study.document_name(study.corpus.document_at(best_offset))
    return f"{' '.join(quotation.text.split())} ({place})"
