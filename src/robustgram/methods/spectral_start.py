"""Start training from the SVD of the words' counts.

Skip-gram's scores x_i·y_j tend towards the pointwise mutual information (PMI) of the words i and j,
less a constant (Levy & Goldberg 2014). An SVD finds most of that structure in the time of two or
three epochs, so training from there needs far fewer.
"""

from dataclasses import replace

import numpy as np

from ..corpus.cooccurrence import Thrift
from ..corpus.encoded import Corpus
from ..corpus.folds import sample
from ..options import Options
from ..runtime.arrays import Floats
from ..runtime.progress import Progress
from .factorisation import truncated_svd
from .weighting import ExpectedCounts

MOST_TOKENS = 2**24  # a larger corpus has only a sample counted, which bounds the memory

# Training mends a rough start, so the counts may be rough too. The most frequent words serve as the
# contexts, and a thousand uses of a word are enough to show which of those it has.
_THRIFT = Thrift(most_occurrences=1000, most_columns=2**13)
# Training measures its windows after subsampling, so they reach over more of the text.
_WIDER_WINDOW = 5
_LEAST_RATIO = 1.3  # a pair counts only if it occurs over so many times as often as by chance
# So many of the most frequent words decide the SVD's axes. The rest are then placed on those axes.
_FITTED_WORDS = 30_000
# The most vectors in the SVD's basis. With fewer, the seed leaves more of a mark on the start.
_BASIS_SIZE = 576
# A product with the counts of a larger corpus costs more, so there the basis is twice --dim.
_LARGE_TOKENS = 5_000_000
_LENGTH = 1.5  # the root mean square length of the starting vectors


def spectral_vectors(
    corpus: Corpus, options: Options, progress: Progress, basis_size: int = _BASIS_SIZE
) -> Floats:
    """Centred vectors (n_words, dim) from the SVD U Σ Vᵀ of the positive PMI.

    They are U (Σ − σ)^½, where σ is the least singular value. That is the best fit under a penalty
    on the vectors' size. It leaves little to the last dimensions, which are mostly chance, and
    nothing to the very last.
    """
    text = sample(corpus, MOST_TOKENS) if len(corpus.ids) > MOST_TOKENS else corpus
    count_options = replace(options, distance="linear", window=options.window + _WIDER_WINDOW)
    counts = ExpectedCounts(text, count_options, progress, _THRIFT)
    blocks = counts.into_positive_pmi(_LEAST_RATIO)
    most_vectors = 2 * options.dim
    if len(text.ids) < _LARGE_TOKENS:
        most_vectors = max(basis_size, most_vectors)
    factors = truncated_svd(
        blocks, options, progress, most_vectors=most_vectors, most_fitted_rows=_FITTED_WORDS
    )
    vectors = factors.left
    vectors *= np.sqrt(np.maximum(factors.values - factors.values.min(), 0))
    vectors -= vectors.mean(axis=0)
    return vectors


def add_spectral_start(
    inputs: Floats, outputs: Floats, corpus: Corpus, options: Options, progress: Progress
) -> None:
    """Add the starting vectors to both `inputs` and `outputs` (n_words, dim), which are x and y."""
    vectors = spectral_vectors(corpus, options, progress)
    mean_square = np.einsum("ij,ij->i", vectors, vectors).mean()
    if mean_square > 0:
        vectors *= _LENGTH / np.sqrt(mean_square)
    inputs += vectors
    outputs += vectors
    # Most pairs of words should score below zero. The last dimension, which is free, sees to that.
    inputs[:, -1] += 1
    outputs[:, -1] -= 1
