"""GloVe (Pennington et al. 2014): by AdaGrad over the non-zero counts, minimise

    ½ Σ f(X_ij) (x_i·y_j + b_i + c_j − log X_ij)²   with   f(X) = min(1, (X / x_max)^α)

X_ij counts the word j in the windows of the word i. x and y are the words' input and output
vectors, and b and c are their biases.

Each non-zero count is an entry: a record of 16 bytes, with i and j as int32, and then log X_ij and
f(X_ij) as float32. An array of entries is an int32 array (n_entries, 4), whose last two
columns are read through a float32 view.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ..backends.task import PAUSE, Matrix, Outcome, round_up
from ..corpus.cooccurrence import by_window
from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse, row_blocks
from ..corpus.trainable import require_pairs
from ..kernels.glove import shuffle_entries, train_entries
from ..kernels.lanes import LANES
from ..options import Options
from ..runtime.arrays import Ids, Longs
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.spool import Spool, is_mapped, release
from .descent import Descent, descend
from .fit import Fit, Guidance, Tensors, require_memory

_ENTRY_BYTES = 16
_PILE_ENTRIES = 1 << 22  # entries on disk that are shuffled at a time
_ROWS_PER_CALL = 64  # rows of X that are shuffled in one call, between which Ctrl-C can act

# Racing threads each take a chunk of entries at a time.
_CHUNK_ENTRIES = 1 << 16  # the entries in a chunk
_CHUNKS_PER_PAUSE = 32  # for each thread. A checkpoint can be saved only at a pause.

# Threads in lockstep share one larger chunk, which is sorted into blocks.
_SORTED_CHUNK_ENTRIES = 1 << 20  # the entries in a sorted chunk
_SORTED_CHUNKS_PER_PAUSE = 2
_WORD_CLASSES = 16  # a word's class is its id modulo this, and a block is a pair of classes


def fit(corpus: Corpus, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    """Count the co-occurrences, and train GloVe on them."""
    require_pairs(corpus)
    n_words = len(corpus.keys)
    width = round_up(options.dim, LANES)  # the kernel takes LANES columns at a time
    require_memory(4 * 8 * n_words * width, corpus, options)
    # `cost` makes the check of memory allow for the entries as well as the counts.
    entries = shuffled_entries(by_window(corpus, options, progress, cost=_ENTRY_BYTES), options)

    parameters = _Parameters(n_words, width, options)
    untrained_loss = _untrained_loss(entries)
    guidance.restore(parameters.checkpoint_tensors())  # fills them, if the run is resumed

    with Team(options.threads) as team:
        lockstep = options.in_lockstep(len(corpus.ids))
        trainer = _Trainer(parameters, entries, options, team, lockstep)
        trainer.compile()
        descent = Descent(
            train_epoch=trainer.train_epoch,
            work_per_epoch=len(entries),
            work_unit="pairs",
            untrained_loss=max(untrained_loss, 1.0),
            copy_tensors=parameters.copy_tensors,
            final_tensors=parameters.copy_tensors,
            checkpoint_tensors=parameters.checkpoint_tensors,
        )
        return descend(descent, options, progress, guidance)


def shuffled_entries(counts: Sparse, options: Options) -> Ids:
    """The entries (n_entries, 4) of `counts`, which is X (n_words, n_words), in a random order."""
    if is_mapped(counts.data):  # the counts were too many to keep in memory
        return _shuffle_on_disk(counts, options)
    return _shuffle_in_memory(counts, options, options.seed)


def _shuffle_in_memory(counts: Sparse, options: Options, seed: int) -> Ids:
    """The entries (n_entries, 4) of `counts` (n_rows, n_words), in a random order."""
    entries = np.zeros((counts.nnz, 4), np.int32)
    row_offsets = counts.indptr.astype(np.int64)

    def shuffle_rows(first_row: int, stop_row: int) -> None:
        shuffle_entries(
            row_offsets,
            counts.indices,
            counts.data,
            first_row,
            stop_row,
            options.x_max,
            options.alpha,
            seed,
            entries,
            entries.view(np.float32),
        )

    n_rows = counts.shape[0]
    with Team(1) as team:
        for first_row in range(0, n_rows, _ROWS_PER_CALL):
            stop_row = min(first_row + _ROWS_PER_CALL, n_rows)
            team.run(partial(shuffle_rows, first_row, stop_row))
    return entries


def _shuffle_on_disk(counts: Sparse, options: Options) -> Ids:
    """Like `_shuffle_in_memory`, but in two passes that each hold one pile of entries at a time.

    The first pass shuffles piles of neighbouring rows. The second makes new piles, each from one
    slice of every first pile, and shuffles those.
    """
    random = np.random.default_rng(options.seed)
    first_pass = Spool(np.int32, share=0)  # a growing array, which is kept on disk from the start
    pile_bounds = [0]
    for rows, block in row_blocks(counts, size=_PILE_ENTRIES):
        pile = _shuffle_in_memory(block, options, int(random.integers(2**63)))
        pile[:, 0] += rows.start  # the pile's i were counted from the block's first row
        first_pass.append(pile)
        pile_bounds.append(pile_bounds[-1] + len(pile))

    records = first_pass.finish().view(f"V{_ENTRY_BYTES}")  # one element for each entry
    # Column p of these (n_piles + 1, n_piles) cuts pile p into as many slices as there are piles.
    slice_bounds = np.linspace(pile_bounds[:-1], pile_bounds[1:], len(pile_bounds), dtype=np.int64)
    second_pass = Spool(np.int32, share=0)
    for starts, stops in pairwise(slice_bounds):
        slices = [records[start:stop] for start, stop in zip(starts, stops, strict=True)]
        mixed = np.concatenate(slices)
        release(records)
        second_pass.append(mixed[random.permutation(len(mixed))].view(np.int32))
    return second_pass.finish().reshape(-1, 4)


def _split_into_chunks(entries: Ids, size: int) -> list[Ids]:
    """Views of `entries` (n_entries, 4), about equal in length, and none longer than `size`."""
    return np.array_split(entries, 1 + len(entries) // size)


def _untrained_loss(entries: Ids) -> float:
    """The mean of ½ f(X_ij) (log X_ij)² over `entries` (n_entries, 4): the loss of all zeros."""
    loss = 0.0
    for chunk in _split_into_chunks(entries, _CHUNK_ENTRIES):
        log_counts, weights = chunk.view(np.float32)[:, 2:].astype(np.float64).T
        loss += float(log_counts**2 @ weights) / (2 * len(entries))
        release(entries)
    return loss


def _sort_into_blocks(chunk: Ids) -> Longs:
    """Sort the entries of `chunk` (n_entries, 4) in place, by round and then by the class of i.

    A word's class is its id mod _WORD_CLASSES, and a block is the entries with the same class of i
    and the same class of j. An entry's round is (j − i) mod _WORD_CLASSES. The blocks of one round
    share no i and no j, so threads may train them at the same time.

    Returns the bounds (_WORD_CLASSES² + 1,) of the blocks.
    """
    i = chunk[:, 0].astype(np.uint8)  # the lowest byte is enough for the class
    j = chunk[:, 1].astype(np.uint8)
    rounds = (j - i) % _WORD_CLASSES
    blocks = rounds * _WORD_CLASSES + i % _WORD_CLASSES
    chunk[:] = chunk.take(np.argsort(blocks, kind="stable"), axis=0)
    release(chunk)
    block_sizes = np.bincount(blocks, minlength=_WORD_CLASSES**2)
    return np.append(0, block_sizes.cumsum())


class _Parameters:
    """The vectors x and y and the biases b and c, each with AdaGrad's sums of squared steps."""

    def __init__(self, n_words: int, width: int, options: Options) -> None:
        self.width = width
        self._dim = options.dim
        self._has_biases = options.biases
        # A row has a vector in its first `width` columns, and AdaGrad's sums in the others.
        self.x = Matrix.zeros(n_words, 2 * width)
        self.y = Matrix.zeros(n_words, 2 * width)
        random = np.random.default_rng(options.seed)
        shape = (n_words, self._dim)
        for matrix in (self.x, self.y):
            matrix.rows[:, : self._dim] = (random.random(shape, np.float32) - 0.5) / self._dim
        # biases[0] is for b and biases[1] for c. A row has a bias, and then AdaGrad's sum.
        self.biases = np.zeros((2, n_words, 2), np.float32)

    def checkpoint_tensors(self) -> Tensors:
        return {"inputs": self.x.flat, "outputs": self.y.flat, "biases": self.biases}

    def copy_tensors(self) -> Tensors:
        """x and y (n_words, dim), and b and c (n_words,) if they are learnt."""
        tensors = {
            "inputs": self.x.rows[:, : self._dim].copy(),
            "outputs": self.y.rows[:, : self._dim].copy(),
        }
        if self._has_biases:
            tensors["input_biases"] = self.biases[0, :, 0].copy()
            tensors["output_biases"] = self.biases[1, :, 0].copy()
        return tensors


class _Trainer:
    """Shares an epoch's entries among threads.

    Racing threads change the same vectors without locks. With `lockstep`, no two threads touch one
    vector at a time, so the result is the same on any number of them.
    """

    def __init__(
        self, parameters: _Parameters, entries: Ids, options: Options, team: Team, lockstep: bool
    ) -> None:
        self._parameters = parameters
        self._entries = entries
        self._options = options
        self._team = team
        self._lockstep = lockstep
        self._block_bounds: list[Longs] = []  # for each chunk, in lockstep
        if lockstep:
            self._chunks = _split_into_chunks(entries, _SORTED_CHUNK_ENTRIES)
            self._chunks_per_pause = _SORTED_CHUNKS_PER_PAUSE
            self._block_bounds = list(team.map(_sort_into_blocks, self._chunks))
        else:
            self._chunks = _split_into_chunks(entries, _CHUNK_ENTRIES)
            self._chunks_per_pause = _CHUNKS_PER_PAUSE * team.size

    def compile(self) -> None:
        """Train on no entries, so that the kernel compiles before the progress bar starts."""
        self._team.run(lambda: self._train(self._entries[:0]))

    def train_epoch(self, epoch: int, entries_done: int) -> Iterator[Outcome]:
        """Train the chunks in a random order, less those within the first `entries_done`."""
        random = np.random.default_rng([self._options.seed, 1 + epoch])
        order = random.permutation(len(self._chunks))
        chunk_ends = np.cumsum([len(self._chunks[index]) for index in order])
        order = order[chunk_ends > entries_done]
        for start in range(0, len(order), self._chunks_per_pause):
            indices = order[start : start + self._chunks_per_pause]
            if self._lockstep:
                yield from map(self._train_in_lockstep, indices)
            else:
                yield from self._team.map(self._train, [self._chunks[index] for index in indices])
            release(self._entries)
            yield PAUSE

    def _train(self, entries: Ids) -> Outcome:
        """Take one AdaGrad step for each of `entries` (n_entries, 4), on the calling thread."""
        parameters = self._parameters
        loss = train_entries(
            parameters.x.flat,
            parameters.y.flat,
            parameters.width,
            parameters.biases,
            self._options.biases,
            entries,
            entries.view(np.float32),
            self._options.lr,
            self._team.stop,
        )
        return Outcome(work=len(entries), loss=loss, predictions=len(entries))

    def _train_in_lockstep(self, chunk_index: int) -> Outcome:
        """Train a sorted chunk round by round. The threads share the blocks of each round."""
        chunk = self._chunks[chunk_index]
        blocks = [chunk[start:stop] for start, stop in pairwise(self._block_bounds[chunk_index])]
        n_threads = min(self._team.size, 1 + len(chunk) // _CHUNK_ENTRIES, _WORD_CLASSES)
        share_bounds = [thread * _WORD_CLASSES // n_threads for thread in range(n_threads + 1)]

        def train_share(share: list[Ids]) -> list[float]:
            return [self._train(block).loss for block in share]

        block_losses: list[float] = []  # summed at the end, in an order that threads do not change
        for first_block in range(0, len(blocks), _WORD_CLASSES):
            round_blocks = blocks[first_block : first_block + _WORD_CLASSES]
            shares = [round_blocks[start:stop] for start, stop in pairwise(share_bounds)]
            for share_losses in self._team.map(train_share, shares):
                block_losses += share_losses
        return Outcome(work=len(chunk), loss=sum(block_losses), predictions=len(chunk))
