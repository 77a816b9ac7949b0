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
from .weighting import ExpectedCounts


def _log_of_one_more(block: Sparse) -> Sparse:
    np.log1p(block.data, out=block.data)
    return block


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    """The input vectors U Σ^a and the output vectors V Σ^a of the weighted counts."""
    n_words = len(corpus.keys)
    require_memory_for_svd(n_words, n_words, corpus, options)
    counts = ExpectedCounts(corpus, options, progress)
    if options.weighting == "ppmi":
        blocks = counts.into_positive_pmi()
    elif options.weighting == "log":
        blocks = counts.into_weighted(_log_of_one_more)
    else:
        blocks = counts.into_weighted(lambda block: block)
    factors = factorise(blocks, options, progress)
    return Fit(
        {
            "inputs": factors.row_vectors(options.singular_power),
            "outputs": factors.column_vectors(options.singular_power),
            "singular_values": factors.values,
        }
    )
