"""Word vectors from the singular value decomposition U Σ Vᵀ of weighted co-occurrence counts.

X_ij counts the context word j in the windows of the word i. --weighting chooses what is decomposed:
X itself, log(1 + X), or the positive pointwise mutual information (PMI). The vectors are the rows
of U Σ^a, where a is --singular-power.
"""

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.progress import Progress
from .factorisation import factorise, require_memory_for_svd
from .fit import Fit, Guidance
from .weighting import ExpectedCounts, reciprocal, scale, take_positive_log

# P(j) comes from counts to this power. That lifts rare contexts, whose PMI would be too high.
_CONTEXT_SMOOTHING = 0.75


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    """The input vectors U Σ^a and the output vectors V Σ^a of the weighted counts."""
    n_words = len(corpus.keys)
    require_memory_for_svd(n_words, n_words, corpus, options)
    counts = ExpectedCounts(corpus, options, progress)
    context_totals = counts.word_totals() ** _CONTEXT_SMOOTHING
    inverse_context_probabilities = reciprocal(context_totals / context_totals.sum())  # 1 / P(j)

    def weigh(block: Sparse) -> Sparse:
        """Apply --weighting in place to `block` (n_rows, n_words), which has some rows of X."""
        if options.weighting == "log":
            np.log1p(block.data, out=block.data)
        elif options.weighting == "ppmi":  # max(0, log P(j | i) / P(j))
            scale(block, rows=reciprocal(block.sum(axis=1)), columns=inverse_context_probabilities)
            take_positive_log(block)
        return block

    factors = factorise(counts.into_weighted(weigh), options, progress)
    return Fit(
        {
            "inputs": factors.row_vectors(options.singular_power),
            "outputs": factors.column_vectors(options.singular_power),
            "singular_values": factors.values,
        }
    )
