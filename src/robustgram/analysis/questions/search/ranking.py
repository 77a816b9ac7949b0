"""Rank passages by the words that they and their documents share with a query, and by its meaning.

`docs/methods/scores.md` has the formulas, and the evidence for the weights.
"""

from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Doubles, Floats, Longs, unit
from ...measurements.span_sums import sum_spans, word_shares
from ...measurements.word_space import signed_squares, word_space_of
from ...numeric.codes import run_starts
from ...study.data import StudyData
from ..steps.passages import are_copies
from .terms import SearchTerms

# BM25's usual constants: how soon further uses stop counting, and how far length counts against.
_SATURATION = 1.2
_LENGTH_SHARE = 0.75
_COSINE_SHARE = 0.1  # of the similarity. The rest is divided between the passage and its document.
_COMMON_SHARE = 0.005  # of the tokens. A commoner word is in most passages, and says nothing.
_SMALL_CORPUS_TOKENS = 200_000  # In a corpus of up to this size, no word counts as too common.
_FEWEST_CANDIDATES = 1000  # by shared words, and as many by meaning


class Ranking(NamedTuple):
    """Every array is (n_candidates,), with the best passage first."""

    passages: Longs
    similarities: Doubles
    cosines: Floats


def telling_words(study: StudyData, word_ids: Longs) -> Longs:
    """Those of the query's words that are not among the commonest, or all if none is left."""
    is_telling = study.corpus.counts[word_ids] <= _COMMON_SHARE * len(study.corpus.ids)
    is_large = len(study.corpus.ids) > _SMALL_CORPUS_TOKENS
    return word_ids[is_telling] if is_large and is_telling.any() else word_ids


def rank_passages(
    study: StudyData, terms: SearchTerms, cuts: Longs, top: int, other_words: bool
) -> Ranking:
    """Rank enough of the passages between the `cuts` for the first `top` to be among them.

    With `other_words`, only passages that share no telling word are ranked, by their cosines.
    """
    corpus = study.corpus
    space = word_space_of(study)
    word_ids = telling_words(study, terms.word_ids)
    shared = _bm25(study, word_ids, cuts)
    is_allowed = ~are_copies(study, cuts)
    if other_words:
        is_allowed &= shared == 0
    else:
        shared += _bm25(study, word_ids, corpus.documents)[corpus.documents_at(cuts[:-1])]

    # A cosine needs the passage's whole vector. So a quicker measure picks the candidates for it.
    projections = space.project(terms.direction[None], space.word_ids)[:, 0]
    values = space.for_all_words(signed_squares(projections))
    sums = sum_spans(corpus, space.weights, values, cuts)
    n_candidates = max(_FEWEST_CANDIDATES, 5 * top)
    by_words = _largest(shared, is_allowed & (shared > 0), n_candidates)
    has_meaning = is_allowed & (sums.weights > 0) & terms.direction.any()
    by_meaning = _largest(sums.values / sums.weights.clip(1), has_meaning, n_candidates)
    candidates = np.union1d(by_words, by_meaning)

    shares = word_shares(corpus, space, cuts[candidates], cuts[candidates + 1])
    cosines = unit(shares.mean_vectors(space)) @ terms.direction
    similarities = cosines.astype(float)
    if not other_words:
        similarities = _COSINE_SHARE * similarities + (1 - _COSINE_SHARE) * shared[candidates] / 2
    order = np.argsort(-similarities, kind="stable")
    return Ranking(candidates[order], similarities[order], cosines[order])


def _bm25(study: StudyData, word_ids: Longs, cuts: Longs) -> Floats:
    """The BM25 (n_spans,) of the spans between the `cuts`, as a share of its upper bound."""
    n_spans = len(cuts) - 1
    mean_length = cuts[-1] / n_spans
    scores = np.zeros(n_spans, np.float32)
    total_weight = 0.0
    for word_id in word_ids.tolist():
        span_of_use = cuts.searchsorted(study.index.of(np.array([word_id])), "right") - 1
        first_uses = run_starts(span_of_use)
        spans = span_of_use[first_uses]
        n_uses = np.diff(first_uses, append=len(span_of_use))
        weight = np.log(1 + (n_spans - len(spans) + 0.5) / (len(spans) + 0.5))
        lengths = (cuts[spans + 1] - cuts[spans]) / mean_length
        half_points = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * lengths)
        scores[spans] += weight * n_uses / (n_uses + half_points)
        total_weight += weight
    return scores / np.float32(total_weight or 1)


def _largest(values: Floats | Doubles, is_allowed: Bools, n: int) -> Longs:
    """The indices of the `n` largest `values` among those that are allowed, in no order."""
    allowed = np.flatnonzero(is_allowed)
    if len(allowed) <= n:
        return allowed
    largest: Longs = allowed[np.argpartition(-values[allowed], n)[:n]]
    return largest
