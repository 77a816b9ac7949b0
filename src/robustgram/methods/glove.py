"""GloVe (Pennington et al. 2014): by AdaGrad over the non-zero counts, minimise

½ Σ f(X_ij) (x_i·y_j + b_i + c_j − log X_ij)²   with   f(X) = min(1, (X / x_max)^α)
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ids
from ..backends.task import Matrix, Outcome
from ..corpus.cooccurrence import Sparse, by_window
from ..corpus.encoded import Corpus, require_pairs
from ..kernels.glove import shuffle_entries, train_entries
from ..kernels.lanes import LANES
from ..options import Options
from ..parallel import Team
from ..progress import Progress
from .fit import Fit, Guidance, descend, require_memory

_CHUNK = 1 << 16  # entries


def shuffled(counts: Sparse, options: Options) -> Ids:
    """A record for each entry: i and j as int32, then log X and f(X) as float32."""
    entries = np.zeros((counts.nnz, 4), np.int32)
    offsets = counts.indptr.astype(np.int64)
    settings = options.x_max, options.alpha, options.seed, entries, entries.view(np.float32)
    cuts = [*range(0, counts.shape[0], 64), counts.shape[0]]
    with Team(1) as team:
        for first, last in pairwise(cuts):
            rows = first, last, *settings
            team.run(partial(shuffle_entries, offsets, counts.indices, counts.data, *rows))
    return entries


def fit(corpus: Corpus, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    require_pairs(corpus)
    words, dim = len(corpus.keys), options.dim
    width = dim + -dim % LANES
    require_memory(4 * 8 * words * width, corpus, options)
    entries = shuffled(by_window(corpus, options, progress, cost=16), options)

    random = np.random.default_rng(options.seed)
    xs, ys = Matrix.zeros(words, 2 * width), Matrix.zeros(words, 2 * width)
    for matrix in (xs, ys):
        matrix.rows[:, :dim] = (random.random((words, dim), np.float32) - 0.5) / dim
    biases = np.zeros((2, words, 2), np.float32)
    chunks = np.array_split(entries, 1 + len(entries) // _CHUNK)
    numbers = (chunk.view(np.float32)[:, 2:].astype(np.float64) for chunk in chunks)
    untrained = sum(float(n[:, 0] ** 2 @ n[:, 1]) for n in numbers) / (2 * len(entries))

    def tensors(_: bool) -> dict[str, Floats]:
        learnt = {"inputs": xs.rows[:, :dim], "outputs": ys.rows[:, :dim]}
        if options.biases:
            learnt |= {"input_biases": biases[0, :, 0], "output_biases": biases[1, :, 0]}
        return {name: tensor.copy() for name, tensor in learnt.items()}

    with Team(options.threads) as team:

        def step(chunk: Ids) -> Outcome:
            state, records = (xs.flat, ys.flat, width, biases), (chunk, chunk.view(np.float32))
            loss = train_entries(*state, options.biases, *records, options.lr, team.stop)
            return Outcome(len(chunk), loss, len(chunk))

        def epoch(_: int) -> Iterator[Outcome]:
            return team.map(step, (chunks[i] for i in random.permutation(len(chunks))))

        team.run(lambda: step(entries[:0]))  # compiles before the clock starts
        limit = max(untrained, 1.0)
        return descend(
            epoch, len(entries), "pairs", options, progress, limit, tensors, guidance.watch
        )
