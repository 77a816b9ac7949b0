"""U Σ^a of the window counts X, of log(1 + X), or of their positive PMI."""

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import Options
from ..runtime.progress import Progress
from .factorisation import factorise, require_room
from .fit import Fit, Guidance
from .weighting import Expected, inverse, positive_log, scale

_SMOOTHING = 0.75  # lifts the chances of rare contexts, whose PMI would otherwise be too high


def fit(corpus: Corpus, options: Options, progress: Progress, _: Guidance) -> Fit:
    require_room(len(corpus.keys), len(corpus.keys), corpus, options)
    counts = Expected(corpus, options, progress)
    contexts = counts.totals() ** _SMOOTHING
    rarities = inverse(contexts / contexts.sum())

    def weigh(rows: Sparse) -> Sparse:
        if options.weighting == "log":
            np.log1p(rows.data, out=rows.data)
        elif options.weighting == "ppmi":  # max(0, log P(j | i) / P(j))
            scale(rows, inverse(rows.sum(axis=1)), rarities)
            positive_log(rows)
        return rows

    factors = factorise(counts.weighted(weigh), options, progress)
    inputs, outputs = (
        factors.scaled(s, options.singular_power) for s in (factors.left, factors.right)
    )
    return Fit({"inputs": inputs, "outputs": outputs, "singular_values": factors.values})
