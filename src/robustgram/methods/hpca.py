"""Hellinger PCA (Lebret & Collobert 2013): principal components of √P(context | word)."""

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, row_blocks
from ..options import Options
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .factorisation import factorise, require_room
from .fit import Fit, Guidance
from .weighting import Expected, inverse, scale


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    shares = corpus.counts / corpus.tokens_read
    contexts = np.flatnonzero((options.context_min <= shares) & (shares <= options.context_max))
    if not len(contexts):
        raise RobustgramError(
            f"No word lies between --context-min and --context-max: the words of {corpus.name} "
            f"make up from {shares.min():.2g} to {shares.max():.2g} of it. Widen the bounds."
        )
    require_room(len(shares), len(contexts), corpus, options)

    def weigh(rows: Sparse) -> Sparse:
        rows = rows[:, contexts[0] : contexts[-1] + 1]
        scale(rows, inverse(rows.sum(axis=1)))
        np.sqrt(rows.data, out=rows.data)
        return rows

    matrix = Expected(corpus, options, progress).weighted(weigh)
    sums = sum(np.ones(block.shape[0]) @ block for _rows, block in row_blocks(matrix))
    factors = factorise(matrix, options, progress, mean=np.divide(sums, len(shares)))
    inputs = factors.scaled(factors.left, options.singular_power)
    return Fit({"inputs": inputs, "singular_values": factors.values})
