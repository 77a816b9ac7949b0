"""What a person needs to judge a sense: its distinctive words, and its most typical passages.

A context is the words around a use. Contexts are sorted into clusters, and the clusters that have
the same name make one sense.
"""

import numpy as np

from ...corpus.copies.spans import is_outside
from ...runtime.arrays import Bools, Doubles, Key, Longs
from ..numeric.codes import first_occurrences
from ..queries.uses import NO_WORD, quote_use, windows_around
from ..study.quoting import Quotation
from .contexts import Contexts
from .sorting import UNSORTED, SortedUses

_N_WORDS = 8
_N_PASSAGES = 3
_PASSAGE_WIDTH = 80  # characters on each side of a typical use
_REACH = 8  # tokens on each side, in which words are counted
_MOST_CONTEXTS = 20_000  # that are looked at


def words_of_senses(sorted_uses: SortedUses) -> list[list[Key]]:
    n_senses = len(sorted_uses.sense_names)
    return _distinctive_words(sorted_uses.contexts, sorted_uses.context_senses, n_senses)


def words_of_clusters(sorted_uses: SortedUses) -> list[list[Key]]:
    n_clusters = len(sorted_uses.cluster_names)
    return _distinctive_words(sorted_uses.contexts, sorted_uses.context_clusters, n_clusters)


def _distinctive_words(contexts: Contexts, senses: Longs, n_senses: int) -> list[list[Key]]:
    """The words that set each sense apart. `senses` (n_contexts,) has the sense of each context.

    A word's score is (p − q) · log² r. Here p is the share of the sense's contexts that have the
    word, q is that of the other contexts, and r is that of any stretch of text. The word counts
    only if p is above twice q, and if two documents have it near the sense.
    """
    corpus = contexts.study.corpus
    looked_at = np.flatnonzero(senses != UNSORTED)[:_MOST_CONTEXTS]

    # A pair is a context and a word that it has, however often. In a sorted window, a word's first
    # occurrence is where the ids rise, and NO_WORD, the lowest id, never is one.
    windows = np.sort(windows_around(corpus, contexts.offsets[looked_at], _REACH, contexts.query))
    is_first_of_word = np.diff(windows, axis=1, prepend=NO_WORD) > 0
    is_pair = is_first_of_word & ~np.isin(windows, contexts.query.word_ids)
    pair_contexts = looked_at[is_pair.nonzero()[0]]
    word_ids, pair_words = np.unique(windows[is_pair], return_inverse=True)

    # The tables have a cell for each sense and word.
    shape = (n_senses, len(word_ids))
    n_cells = n_senses * len(word_ids)
    pair_cells = senses[pair_contexts] * len(word_ids) + pair_words
    word_weights = np.bincount(pair_cells, contexts.weights[pair_contexts], n_cells).reshape(shape)
    # Each pair of document and cell becomes one number, so that it is counted once.
    document_cells = np.unique(contexts.documents[pair_contexts] * n_cells + pair_cells)
    n_documents = np.bincount(document_cells % max(n_cells, 1), minlength=n_cells).reshape(shape)

    sense_weights = np.bincount(senses[looked_at], contexts.weights[looked_at], n_senses)[:, None]
    other_weights = sense_weights.sum() - sense_weights
    p = word_weights / sense_weights.clip(1e-9)
    q = (word_weights.sum(axis=0) - word_weights) / other_weights.clip(1e-9)
    frequencies = corpus.counts[word_ids] / (len(corpus.ids) + 1)
    r = 1 - (1 - frequencies) ** _REACH

    fewest_documents = min(2, len(np.unique(contexts.documents)))
    is_distinctive = (n_documents >= fewest_documents) & (p > 2 * q)
    scores = np.where(is_distinctive, (p - q) * np.log(r) ** 2, 0)
    return [[corpus.keys[word] for word in word_ids[_highest(row)]] for row in scores]


def _highest(scores: Doubles) -> Longs:
    """The indices of the highest scores that are above 0."""
    best = np.argsort(-scores, kind="stable")[:_N_WORDS]
    positive: Longs = best[scores[best] > 0]
    return positive


def typical_passages(sorted_uses: SortedUses, is_member: Bools) -> list[Quotation]:
    """Quote the `typical_contexts`."""
    contexts = sorted_uses.contexts
    return [
        quote_use(contexts.study.quoter, contexts.query, offset, _PASSAGE_WIDTH)
        for offset in contexts.offsets[typical_contexts(sorted_uses, is_member)].tolist()
    ]


def typical_contexts(sorted_uses: SortedUses, is_member: Bools) -> Longs:
    """The indices of the few most typical contexts that `is_member` (n_contexts,) marks.

    As far as can be, they are from different documents and clusters, in running text, and not in
    copies.
    """
    contexts = sorted_uses.contexts
    study = contexts.study
    members = np.flatnonzero(is_member)
    by_typicality = np.argsort(-sorted_uses.typicality[members], kind="stable")
    members = members[by_typicality[:_MOST_CONTEXTS]]

    offsets = contexts.offsets[members]
    windows = windows_around(study.corpus, offsets, _REACH, contexts.query)
    is_running_text = (windows != NO_WORD).sum(axis=1) > _REACH  # unlike a short heading
    is_original = is_outside(study.copies.spans(study.corpus), offsets)
    # The good ones move to the front. Each sort here keeps the earlier order among equals.
    members = members[np.argsort(~(is_running_text & is_original), kind="stable")]

    repeats_cluster = _is_repeat(sorted_uses.context_clusters[members])
    repeats_document = _is_repeat(contexts.documents[members])
    # The first of each document comes first, and among those, the first of each cluster.
    chosen: Longs = members[np.lexsort((repeats_cluster, repeats_document))[:_N_PASSAGES]]
    return chosen


def _is_repeat(codes: Longs) -> Bools:
    """Which items have a code that an earlier item has."""
    is_repeat = np.ones(len(codes), bool)
    is_repeat[first_occurrences(codes)] = False
    return is_repeat


def with_brackets(quotation: Quotation) -> str:
    """A passage on one line, with the word in [brackets]."""
    text = f"{quotation.left}[{quotation.match}]{quotation.right}"
    return " ".join(text.split())
