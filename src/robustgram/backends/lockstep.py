"""Train so that the vectors do not depend on the number of threads, or on their timing.

The text is trained in steps of a fixed number of replicas. A replica is one job, done on copies of
the rows that it changes. After each step, the replicas' changes are merged in their order.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, pairwise

import numpy as np

from ..corpus.chunks import Grain
from ..corpus.huffman import Tree
from ..kernels.merging import BOLDNESS, borrow_rows, merge_rows
from ..kernels.steps import Penalty, Weights
from ..kernels.tile import GROUP
from ..runtime.arrays import Floats, Ids
from ..runtime.parallel import Team
from .batches import GROUP_RATE, batch_of, train_batch
from .task import Job, Matrix, Outcome, Parameters, Task, aligned_zeros
from .threads import Threads

CHUNK = 8192  # tokens of a replica in a step, before `replicas_for` adjusts them
_FEWEST_STEPS = 12  # in an epoch, and
_ROW_TOKENS = 16  # the most tokens in a step for each word of the vocabulary
_STRETCH = 16  # steps


def replicas_for(task: Task) -> tuple[int, int]:
    """The number of replicas, up to 8, and the tokens of each in a step.

    More replicas can use more threads, and longer ones copy fewer rows for each token. But each is
    blind to the others' changes in a step. So a small corpus or vocabulary has smaller steps, and
    so have the losses that overshoot soonest. A penalty on size makes up for longer blindness,
    if it reaches the frequent words. Without one, a high rate needs shorter replicas: at 0.05,
    those of CHUNK tokens cost over a point of the score.
    """
    steady = not (task.average or task.euclidean or isinstance(task.against, Tree))
    tokens = min(len(task.ids) // _FEWEST_STEPS, _ROW_TOKENS * len(task.keep))
    chunks = min(1 << max(tokens // CHUNK, 1).bit_length() - 1, 16 if steady else 4)
    if chunks > 4 and not (task.shrink and task.weighted):
        return 8, CHUNK // 4 if task.first_rate > GROUP_RATE else CHUNK
    return (chunks // 2, 2 * CHUNK) if chunks > 4 else (chunks, CHUNK)


class _Copies:
    """The replicas' copies of the rows of one matrix."""

    def __init__(self, matrix: Matrix, replicas: int) -> None:
        self._shared, self._stride, self.size = matrix.flat, matrix.stride, len(matrix.rows)
        self.slots = np.empty((replicas, self.size), np.int32)
        self._rows = np.empty((replicas, self.size + 1), np.int32)
        self._copies = np.empty((replicas, 0), np.float32)

    def make_room(self, rows: int) -> None:
        """For so many rows in each replica. Room that is not written to costs no memory."""
        if min(rows, self.size) * self._stride > self._copies.shape[1]:
            floats = len(self.slots) * min(2 * rows, self.size) * self._stride
            self._copies = aligned_zeros(floats).reshape(len(self.slots), -1)

    def borrow(self, replica: int, numbers: Ids) -> tuple[Floats, Ids]:
        """Turn these numbers of shared rows into those of copies. Return those, and their rows."""
        own, rows = self._copies[replica], self._rows[replica]
        count = borrow_rows(numbers, self._shared, self._stride, self.slots[replica], rows, own)
        return own, rows[:count]

    def merge(self, replicas: int, first: int, last: int) -> None:
        copies, room = (self.slots[:replicas], self._copies), aligned_zeros(self._stride)
        merge_rows(first, last, self._shared, self._stride, *copies, room)


class Lockstep(Threads):
    def __init__(self, parameters: Parameters, task: Task, grain: Grain, team: Team) -> None:
        """`grain` is used only for a corpus so small that it is trained as one replica."""
        super().__init__(parameters, task, grain, team)
        replicas, chunk = replicas_for(task)
        self.width, self.grain = replicas, Grain(CHUNK // 32, chunk) if replicas > 1 else grain
        self.stretch = _STRETCH * replicas
        self._inputs = _Copies(parameters.inputs, replicas)
        self._outputs = _Copies(parameters.outputs, replicas)
        against = task.against
        assert against
        self._targets = against.longest if isinstance(against, Tree) else 1 + against.negative
        # The first rows are the most frequent, and have the most to merge.
        cuts = (self._inputs.size * np.linspace(0, 1, team.size + 1) ** 2).astype(int).tolist()
        self._parts = [(c, *ends) for ends in pairwise(cuts) for c in (self._outputs, self._inputs)]

    def _replica(self, replica: int, job: Job) -> tuple[Outcome, Ids, Floats]:
        """A job's outcome, then the output rows that it changed, and their biases after it."""
        task, laid = self._task, batch_of(self._task, job)
        inputs, words = self._inputs.borrow(replica, laid[0].words[:-GROUP])
        outputs, targets = self._outputs.borrow(replica, laid[0].targets)
        model = Weights(inputs, outputs, self._model.biases.take(targets), *self._model[3:])
        nodes = task.node_shares.take(targets) if len(task.node_shares) else task.node_shares
        partners = self._outputs.slots[replica].take(words)
        penalty = Penalty(task.shrink, task.tie, task.shares.take(words), nodes, partners)
        return train_batch(model, laid, penalty, task, job, self._team.stop), targets, model.biases

    @np.errstate(all="ignore")  # divergence is caught by the loss
    def _merge_biases(self, rows: tuple[Ids, ...], values: tuple[Floats, ...]) -> None:
        biases, owners = self._model.biases, np.concatenate(rows)
        changes = np.concatenate(values) - biases[owners]
        total, squares = (np.bincount(owners, part, len(biases)) for part in (changes, changes**2))
        biases += total * np.fmin(BOLDNESS * squares / total**2, 1)

    def _step(self, jobs: list[Job]) -> tuple[Outcome, ...]:
        tokens = max(
            job.chunk.tokens + 2 * self._task.window * len(job.chunk.pieces) for job in jobs
        )
        self._inputs.make_room(tokens + 1)
        self._outputs.make_room((tokens + 1) * self._targets)
        done = self._team.map(lambda entry: self._replica(*entry), enumerate(jobs))
        outcomes, rows, biases = zip(*done, strict=True)
        list(self._team.map(lambda part: part[0].merge(len(jobs), *part[1:]), self._parts))
        if self._task.euclidean:
            self._merge_biases(rows, biases)
        return outcomes

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        waiting = iter(jobs)
        while step := list(islice(waiting, self.width)):
            if self.width == 1:
                yield self._team.run(partial(self._do, *step))
            else:
                yield from self._step(step)
