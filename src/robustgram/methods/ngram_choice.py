"""Find out whether words that are spelt alike are used alike, from an SVD of a sample's counts.

The SVD knows nothing of spelling. So if words that share an n-gram (a run of characters) get
similar vectors, that is because they are used alike. The kinds of n-gram are a word's "starts", its
"ends", and runs from "anywhere" in it.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..corpus.encoded import Corpus
from ..corpus.folds import sample
from ..corpus.word_choice import choose_words
from ..options import Options
from ..runtime.arrays import Floats, Key, unit
from ..runtime.progress import Progress
from ..text.ngrams import KINDS
from .spectral_start import spectral_vectors
from .spelling import shared_ngrams

SAMPLE_TOKENS = 500_000  # the most that are counted
_DIM = 32
_BASIS_SIZE = 96
_RARE_NGRAM_WORDS = 10  # an n-gram is rare if no more words than this have it
_FEWEST_RARE_NGRAMS = 100  # with fewer, a kind of n-gram scores 0


def score_ngram_kinds(text: Corpus, options: Options) -> dict[str, float]:
    """For each kind of n-gram, the mean cosine of words that share a rare n-gram of that kind."""
    if len(text.ids) > SAMPLE_TOKENS:
        text = sample(text, SAMPLE_TOKENS)
    vocabulary_limits = replace(options, min_count=min(options.min_count, 5), drop_top=0)
    kept_word_ids = choose_words(text.counts, vocabulary_limits, text.name)
    text = text.of_words(kept_word_ids)
    # The seed is fixed, so that every --seed gets the same options.
    small_options = replace(options, dim=_DIM, seed=0)
    unit_vectors = unit(spectral_vectors(text, small_options, Progress(False), _BASIS_SIZE))
    return {kind: _score_kind(text.keys, unit_vectors, kind) for kind in KINDS}


def _score_kind(words: list[Key], unit_vectors: Floats, kind: str) -> float:
    """The mean, over the rare n-grams, of the mean cosine between the words that have one.

    `unit_vectors` (n_words, dim) are the vectors of `words`.
    """
    words_by_ngram = csr_array(shared_ngrams(words, kind).incidence.T)
    words_by_ngram = words_by_ngram[words_by_ngram.sum(axis=1) <= _RARE_NGRAM_WORDS]
    if words_by_ngram.shape[0] < _FEWEST_RARE_NGRAMS:
        return 0.0
    # For n unit vectors, ‖Σu‖² is n plus the cosines of all n (n − 1) ordered pairs.
    n_words = words_by_ngram.sum(axis=1)  # (n_rare_ngrams,): the n of each n-gram
    vector_sums = words_by_ngram @ unit_vectors
    cosine_sums = (vector_sums**2).sum(axis=1) - n_words
    n_pairs = n_words * (n_words - 1)
    return float(np.mean(cosine_sums / n_pairs))
