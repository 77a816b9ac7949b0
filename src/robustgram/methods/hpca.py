"""Hellinger PCA (Lebret & Collobert 2013): principal components of √P(context | word).

X_ij counts the context word j in the windows of the word i, and P(j | i) is its share of row i.
U Σ Vᵀ is a singular value decomposition, and a is --singular-power.
"""

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.arrays import Doubles, Longs
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from ..runtime.spool import release
from .factorisation import factorise, require_memory_for_svd
from .fit import Fit, Guidance
from .weighting import ExpectedCounts, reciprocal, scale


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    """The vectors U Σ^a of the matrix √P(j | i), with its columns centred."""
    context_ids = _context_word_ids(corpus, options)
    require_memory_for_svd(len(corpus.keys), len(context_ids), corpus, options)
    # Word ids are in order of frequency, so the contexts are one range of columns.
    contexts = slice(context_ids[0], context_ids[-1] + 1)

    def root_probabilities(counts: Sparse) -> Sparse:
        """From some rows of X (n_rows, n_words) to those of √P(j | i) (n_rows, n_contexts)."""
        block = counts[:, contexts]
        scale(block, rows=reciprocal(block.sum(axis=1).astype(np.float64)))
        np.sqrt(block.data, out=block.data)
        return block

    blocks = ExpectedCounts(corpus, options, progress).into_weighted(root_probabilities)
    factors = factorise(blocks, options, progress, mean=_column_means(blocks))
    inputs = factors.row_vectors(options.singular_power)
    return Fit({"inputs": inputs, "singular_values": factors.values})


def _context_word_ids(corpus: Corpus, options: Options) -> Longs:
    """The ids (n_contexts,) of the words whose share is from --context-min to --context-max."""
    shares = corpus.counts / corpus.tokens_read
    word_ids = np.flatnonzero((options.context_min <= shares) & (shares <= options.context_max))
    if not len(word_ids):
        raise RobustgramError(
            "No word lies between --context-min and --context-max, so no word can serve as "
            f"context. The words of {corpus.name} each make up from {shares.min():.2g} to "
            f"{shares.max():.2g} of the text. Lower --context-min, or raise --context-max."
        )
    return word_ids


def _column_means(blocks: list[Sparse]) -> Doubles:
    """The mean row (n_columns,) of a matrix's `blocks` of rows, which may be on disk."""
    sums = np.zeros(blocks[0].shape[1])
    n_rows = 0
    for block in blocks:
        sums += np.ones(block.shape[0]) @ block
        n_rows += block.shape[0]
        release(block.indices, block.data)
    return sums / n_rows
