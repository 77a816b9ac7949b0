"""Train so that the vectors do not depend on the number of threads, or on their timing.

The text is trained in steps of a fixed number of replicas. A replica is one job, done on copies of
the rows that it changes. After each step, the replicas' changes are merged in their order.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.chunks import WorkSizes
from ..corpus.huffman import Tree
from ..kernels.merging import BOLDNESS, borrow_rows, merge_rows
from ..kernels.steps import FlatParameters, Penalty
from ..kernels.tile import GROUP
from ..runtime.arrays import Floats, Ids
from ..runtime.parallel import Team
from .batches import GROUP_RATE, make_batch, train_batch
from .task import Job, Matrix, Outcome, Parameters, Task, aligned_zeros
from .threads import Threads

CHUNK = 8192  # the usual number of tokens in a replica's job. `replicas_for` may change it.
_PIECES_PER_CHUNK = 32  # a long line is cut into pieces of CHUNK / 32 tokens
_MOST_REPLICAS = 8
_SMALL_STEP = 4  # the most CHUNKs in a step under CBOW, the Euclidean loss or a tree
_LARGE_STEP = 16  # the most CHUNKs in any step
_FEWEST_STEPS = 12  # in an epoch
_MOST_TOKENS_PER_WORD = 16  # in a step, for each word of the vocabulary
_PACED_GROWTH = 8  # where words have paces, a replica is so many times as long
_STEPS_PER_STRETCH = 16  # between two points at which a run can be saved


def _chunks_per_step(task: Task) -> int:
    """The number of CHUNKs that the replicas may train between two merges: a power of two."""
    n_tokens = min(len(task.ids) // _FEWEST_STEPS, _MOST_TOKENS_PER_WORD * len(task.keep_chances))
    n_chunks = max(n_tokens // CHUNK, 1)
    power_of_two = 1 << (n_chunks.bit_length() - 1)  # rounded down
    overshoots_soon = task.average or task.euclidean or isinstance(task.against, Tree)
    return min(power_of_two, _SMALL_STEP if overshoots_soon else _LARGE_STEP)


def replicas_for(task: Task) -> tuple[int, int]:
    """The number of replicas, up to 8, and the tokens of each in a step."""
    n_replicas, replica_tokens = _replicas_without_paces(task)
    if task.paces is not None:  # the frequent words then move too little in a step to overshoot
        replica_tokens *= _PACED_GROWTH
    return n_replicas, replica_tokens


def _replicas_without_paces(task: Task) -> tuple[int, int]:
    """What `replicas_for` gives where all words take whole steps.

    More replicas can use more threads, and longer ones copy fewer rows for each token. But each is
    blind to the others' changes in a step. So a small corpus or vocabulary has smaller steps, and
    so have the losses that overshoot soonest.

    A penalty on the vectors' length (`shrink`) allows longer replicas, provided that it grows with
    a word's count (`weighted`) and so restrains the frequent words. Without such a penalty, a high
    learning rate needs shorter replicas: at a rate of 0.05, replicas of CHUNK tokens lower the
    vectors' score by over a point.
    """
    n_chunks = _chunks_per_step(task)
    if n_chunks <= _SMALL_STEP:
        return n_chunks, CHUNK
    if task.shrink and task.weighted:
        return n_chunks // 2, 2 * CHUNK
    if task.first_rate > GROUP_RATE:
        return _MOST_REPLICAS, CHUNK // 4
    return _MOST_REPLICAS, CHUNK


class _Copies:
    """The replicas' copies of the rows of one matrix."""

    def __init__(self, matrix: Matrix, n_replicas: int) -> None:
        self.n_rows = len(matrix.rows)
        self._n_replicas = n_replicas
        self._shared = matrix.flat
        self._stride = matrix.stride
        # These have a row for each replica, which `borrow_rows` fills in.
        self.copy_of_row = np.empty((n_replicas, self.n_rows), np.int32)
        self._row_of_copy = np.empty((n_replicas, self.n_rows + 1), np.int32)
        self._copies = np.empty((n_replicas, 0), np.float32)

    def reserve(self, n_copies: int) -> None:
        """Make sure that each replica has room for so many copies.

        Twice the room is taken, since room that is not written to costs no memory.
        """
        floats_needed = min(n_copies, self.n_rows) * self._stride
        if floats_needed > self._copies.shape[1]:
            floats_each = min(2 * n_copies, self.n_rows) * self._stride
            flat = aligned_zeros(self._n_replicas * floats_each)
            self._copies = flat.reshape(self._n_replicas, -1)

    def borrow(self, replica: int, row_ids: Ids) -> tuple[Floats, Ids]:
        """Copy the shared rows that `row_ids` names, and change `row_ids` to name the copies.

        Returns the flat matrix of copies, and the shared row of each copy, (n_copies,).
        """
        copies = self._copies[replica]
        copy_of_row = self.copy_of_row[replica]
        row_of_copy = self._row_of_copy[replica]
        n_copies = borrow_rows(
            row_ids, self._shared, self._stride, copy_of_row, row_of_copy, copies
        )
        return copies, row_of_copy[:n_copies]

    def merge(self, first: int, last: int, n_replicas: int) -> None:
        """Merge the changes of the first `n_replicas` into the shared rows `first` to `last`."""
        copy_of_row = self.copy_of_row[:n_replicas]
        scratch = aligned_zeros(self._stride)
        merge_rows(first, last, self._shared, self._stride, copy_of_row, self._copies, scratch)


class _TrainedReplica(NamedTuple):
    outcome: Outcome
    output_rows: Ids  # (n_copies,): the shared output rows that the replica changed
    biases: Floats  # (n_copies,): the biases of those rows after the job


class Lockstep(Threads):
    """The `Backend` that gives the same vectors on any number of threads."""

    def __init__(
        self, parameters: Parameters, task: Task, work_sizes: WorkSizes, team: Team
    ) -> None:
        """`work_sizes` is used only for a corpus so small that it is trained as one replica."""
        super().__init__(parameters, task, work_sizes, team)
        n_replicas, replica_tokens = replicas_for(task)
        self.parallel_jobs = n_replicas
        self.jobs_per_stretch = _STEPS_PER_STRETCH * n_replicas
        if n_replicas > 1:
            self.work_sizes = WorkSizes(CHUNK // _PIECES_PER_CHUNK, replica_tokens)
        self._inputs = _Copies(parameters.inputs, n_replicas)
        self._outputs = _Copies(parameters.outputs, n_replicas)

        assert task.against  # the exact softmax never runs in lockstep
        if isinstance(task.against, Tree):
            self._targets_per_window = task.against.longest
        else:
            self._targets_per_window = 1 + task.against.negative

        # Each thread merges a block of rows. The first rows are the most frequent and have the
        # most to merge, so their blocks are the shortest.
        cuts = self._inputs.n_rows * np.linspace(0, 1, team.size + 1) ** 2
        self._merges: list[Callable[[int], None]] = []
        for first, last in pairwise(cuts.astype(int).tolist()):
            self._merges.append(partial(self._outputs.merge, first, last))
            self._merges.append(partial(self._inputs.merge, first, last))

    def _train_replica(self, replica: int, job: Job) -> _TrainedReplica:
        """Do a job on copies of its rows, with the biases and penalties of just those rows."""
        task = self._task
        batch, loss = make_batch(task, job)
        word_ids = batch.words[:-GROUP]  # the last GROUP ids name CBOW's means, and not words
        # Borrowing also rewrites the batch's ids, so that they name the copies.
        inputs, input_rows = self._inputs.borrow(replica, word_ids)
        outputs, output_rows = self._outputs.borrow(replica, batch.targets)
        biases = self._model.biases.take(output_rows)
        model = FlatParameters(inputs, outputs, biases, self._model.stride, self._model.width)
        if task.paces is not None:
            model = model._replace(
                input_paces=task.paces.take(input_rows), output_paces=task.paces.take(output_rows)
            )

        node_shares = task.node_penalty_shares
        if len(node_shares):
            node_shares = node_shares.take(output_rows)
        # For each copy of an input row, the copy of the same word's output row.
        partners = self._outputs.copy_of_row[replica].take(input_rows)
        penalty = Penalty(
            task.shrink, task.tie, task.penalty_shares.take(input_rows), node_shares, partners
        )

        outcome = train_batch(model, batch, loss, penalty, task, job, self._team.stop)
        return _TrainedReplica(outcome, output_rows, biases)

    @np.errstate(all="ignore")  # divergence is caught by the loss
    def _merge_biases(self, replicas: list[_TrainedReplica]) -> None:
        """Merge the changes to the biases by the rule that `kernels.merging` applies to rows."""
        biases = self._model.biases
        rows = np.concatenate([replica.output_rows for replica in replicas])
        changes = np.concatenate([replica.biases for replica in replicas]) - biases[rows]
        sums = np.bincount(rows, changes, len(biases))
        sums_of_squares = np.bincount(rows, changes**2, len(biases))
        # An unchanged bias gives 0 / 0, which `fmin` turns into 1.
        biases += sums * np.fmin(BOLDNESS * sums_of_squares / sums**2, 1)

    def _step(self, jobs: list[Job]) -> list[Outcome]:
        """Do each job as a replica, and then merge their changes."""
        context_per_piece = 2 * self._task.window
        most_words = 1 + max(
            job.chunk.tokens + context_per_piece * len(job.chunk.pieces) for job in jobs
        )
        self._inputs.reserve(most_words)
        self._outputs.reserve(most_words * self._targets_per_window)

        replicas = list(self._team.map(lambda i: self._train_replica(i, jobs[i]), range(len(jobs))))
        list(self._team.map(lambda merge: merge(len(jobs)), self._merges))
        if self._task.euclidean:
            self._merge_biases(replicas)
        return [replica.outcome for replica in replicas]

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Do the jobs in steps. A lone replica has nothing to merge, so it needs no copies."""
        remaining = iter(jobs)
        while True:
            step_jobs = list(islice(remaining, self.parallel_jobs))
            if not step_jobs:
                return
            if self.parallel_jobs == 1:
                yield self._team.run(partial(self._train_job, step_jobs[0]))
            else:
                yield from self._step(step_jobs)
