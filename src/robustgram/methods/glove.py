"""GloVe (Pennington et al. 2014): by AdaGrad over the non-zero counts, minimise

½ Σ f(X_ij) (x_i·y_j + b_i + c_j − log X_ij)²   with   f(X) = min(1, (X / x_max)^α)
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ..backends.task import PAUSE, Matrix, Outcome
from ..corpus.cooccurrence import by_window
from ..corpus.encoded import Corpus, require_pairs
from ..corpus.row_blocks import Sparse, row_blocks
from ..kernels.glove import shuffle_entries, train_entries
from ..kernels.lanes import LANES
from ..options import Options
from ..runtime.arrays import Floats, Ids, Longs
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.spool import Spool, is_mapped, release
from .fit import Descent, Fit, Guidance, descend, require_memory

_CHUNK = 1 << 16  # entries
_STRETCH = 32  # chunks for each thread between pauses
_BLOCKS, _SORTED = 16, 1 << 20  # in lockstep: classes of words, and the entries in a chunk
PILE = 1 << 22  # entries on disk that are shuffled at a time


def _pile(counts: Sparse, options: Options, seed: int) -> Ids:
    entries = np.zeros((counts.nnz, 4), np.int32)
    offsets = counts.indptr.astype(np.int64)
    settings = options.x_max, options.alpha, seed, entries, entries.view(np.float32)
    cuts = [*range(0, counts.shape[0], 64), counts.shape[0]]
    with Team(1) as team:
        for first, last in pairwise(cuts):
            rows = first, last, *settings
            team.run(partial(shuffle_entries, offsets, counts.indices, counts.data, *rows))
    return entries


def shuffled(counts: Sparse, options: Options) -> Ids:
    """A record for each entry: i and j as int32, then log X and f(X) as float32.

    On disk, piles of rows are shuffled, and then piles that have a slice of each of those.
    """
    if not is_mapped(counts.data):
        return _pile(counts, options, options.seed)
    random, first, ends = np.random.default_rng(options.seed), Spool(np.int32, 0), [0]
    for rows, block in row_blocks(counts, size=PILE):
        pile = _pile(block, options, int(random.integers(2**63)))
        pile[:, 0] += rows.start
        first.append(pile)
        ends.append(ends[-1] + len(pile))
    entries, second = first.finish().view("V16"), Spool(np.int32, 0)
    for starts, stops in pairwise(np.linspace(ends[:-1], ends[1:], len(ends), dtype=np.int64)):
        mixed = np.concatenate([entries[a:b] for a, b in zip(starts, stops, strict=True)])
        release(entries)
        second.append(mixed[random.permutation(len(mixed))].view(np.int32))
    return second.finish().reshape(-1, 4)


def sort_by_block(chunk: Ids) -> Longs:
    """Sort entries by (j − i) mod _BLOCKS, then by i mod _BLOCKS. Return where the blocks start.

    The blocks that agree in the first share no row, so threads may train them at the same time.
    """
    i, j = chunk[:, 0].astype(np.uint8), chunk[:, 1].astype(np.uint8)
    blocks = (j - i) % _BLOCKS * _BLOCKS + i % _BLOCKS
    chunk[:] = chunk.take(np.argsort(blocks, kind="stable"), axis=0)
    release(chunk)
    return np.append(0, np.bincount(blocks, minlength=_BLOCKS**2).cumsum())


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
    lockstep, untrained = options.in_lockstep(len(corpus.ids)), 0.0
    chunks = np.array_split(entries, 1 + len(entries) // _CHUNK)
    for chunk in chunks:
        logs, weights = chunk.view(np.float32)[:, 2:].astype(np.float64).T
        untrained += float(logs**2 @ weights) / (2 * len(entries))
        release(entries)
    state = {"inputs": xs.flat, "outputs": ys.flat, "biases": biases}
    guidance.restore(state)

    def tensors(_: bool) -> dict[str, Floats]:
        learnt = {"inputs": xs.rows[:, :dim], "outputs": ys.rows[:, :dim]}
        if options.biases:
            learnt |= {"input_biases": biases[0, :, 0], "output_biases": biases[1, :, 0]}
        return {name: tensor.copy() for name, tensor in learnt.items()}

    with Team(options.threads) as team:

        def step(chunk: Ids) -> Outcome:
            learnt, records = (xs.flat, ys.flat, width, biases), (chunk, chunk.view(np.float32))
            loss = train_entries(*learnt, options.biases, *records, options.lr, team.stop)
            return Outcome(len(chunk), loss, len(chunk))

        def in_rounds(number: int) -> Outcome:
            chunk, losses = chunks[number], list[float]()
            blocks = [chunk[start:stop] for start, stop in pairwise(starts[number])]
            threads = min(team.size, 1 + len(chunk) // _CHUNK, _BLOCKS)
            cuts = [at * _BLOCKS // threads for at in range(threads + 1)]
            for first in range(0, len(blocks), _BLOCKS):
                shares = (blocks[first + start : first + stop] for start, stop in pairwise(cuts))
                for done in team.map(lambda share: [step(block).loss for block in share], shares):
                    losses += done
            return Outcome(len(chunk), sum(losses), len(chunk))

        if lockstep:
            chunks = np.array_split(entries, 1 + len(entries) // _SORTED)
            starts = list(team.map(sort_by_block, chunks))

        def epoch(number: int, done: int) -> Iterator[Outcome]:
            order = np.random.default_rng([options.seed, 1 + number]).permutation(len(chunks))
            order = order[np.cumsum([len(chunks[i]) for i in order]) > done]
            for at in range(0, len(order), size := 2 if lockstep else _STRETCH * team.size):
                if lockstep:
                    yield from map(in_rounds, order[at : at + size])
                else:
                    yield from team.map(step, (chunks[i] for i in order[at : at + size]))
                release(entries)
                yield PAUSE

        team.run(lambda: step(entries[:0]))  # compiles before the clock starts
        descent = Descent(epoch, len(entries), "pairs", max(untrained, 1.0), tensors, lambda: state)
        return descend(descent, options, progress, guidance)
