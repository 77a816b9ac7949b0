"""Train on several workers, each with its own copy of the matrices.

In a round each worker gets a shard of the text and the rows that changed since the last, trains,
and sends back its changes to the rows that it touched. Summing those diverges on frequent words,
and averaging starves rare ones. So they are combined row by row with Adasum (Maleki et al. 2021),

    (1 − a·b / 2|a|²) a  +  (1 − a·b / 2|b|²) b

which adds orthogonal changes and averages parallel ones.
"""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..corpus.chunks import Chunk, Grain, deal
from ..corpus.encoded import spanned
from ..kernels.exchange import adasum, add_changes, restore_rows, take_changes
from ..runtime.arrays import Floats, Ids, Longs
from ..runtime.errors import counted
from ..runtime.parallel import Team
from .cluster import Crew
from .task import Job, Matrix, Outcome, Parameters, Task
from .threads import Threads, on_threads

ROUNDS = 200  # in a run, but with
SHARD_TOKENS = 1000, 2**22  # so many tokens for each worker in a round, at least and at most
_HIGHEST_RATE = 0.08
_MARGIN = 16  # windows of context that go with a piece of a long line, as subsampling thins it


class Changes(NamedTuple):
    numbers: Longs
    values: Floats


def _filled(fill: Callable[..., int], size: int, dim: int) -> Changes:
    numbers, values = np.empty(size, np.int64), np.empty((size, dim), np.float32)
    count = fill(numbers, values)
    return Changes(numbers[:count], values[:count])


def combined(changes: Sequence[Changes]) -> Changes:
    """The workers' changes merged by Adasum: in pairs, and then in pairs of those."""
    if len(changes) == 1:
        for part in changes[0]:
            part.flags.writeable = False  # as Ray's are, so that one compiled kernel serves
        return changes[0]
    a, b = combined(changes[: len(changes) // 2]), combined(changes[len(changes) // 2 :])
    size = len(a.numbers) + len(b.numbers)
    return combined([_filled(partial(adasum, *a, *b), size, a.values.shape[1])])


class Copy:
    """The parameters, beside the values on which all copies last agreed."""

    def __init__(self, parameters: Parameters) -> None:
        matrices = parameters.inputs, parameters.outputs
        self._tables = [m.flat.reshape(-1, m.stride) for m in matrices]
        self._tables.append(parameters.biases.reshape(-1, 1))
        dims = *(matrix.dim for matrix in matrices), 1
        self.agreed = [np.zeros((len(parameters.biases), dim), np.float32) for dim in dims]

    def changes(self) -> list[Changes]:
        pairs = zip(self._tables, self.agreed, strict=True)
        return [_filled(partial(take_changes, new, old), *old.shape) for new, old in pairs]

    def agree(self, changes: list[Changes]) -> None:
        for rows, agreed, table in zip(changes, self.agreed, self._tables, strict=True):
            add_changes(*rows, agreed)
            restore_rows(rows.numbers, agreed, table)

    def take_back(self) -> list[Changes]:
        """Undo the changes since the last agreement, and return them."""
        changes = self.changes()
        for rows, agreed, table in zip(changes, self.agreed, self._tables, strict=True):
            restore_rows(rows.numbers, agreed, table)
        return changes

    def add(self, changes: list[Changes]) -> None:
        """Add changes to the parameters, and leave the agreed values as they are."""
        for rows, table in zip(changes, self._tables, strict=True):
            add_changes(*rows, table)


def packed(task: Task, job: Job) -> tuple[Ids, Job]:
    """The job's tokens with their context, and the job as it reads in those."""
    pieces, margin = job.chunk.pieces, _MARGIN * task.window
    starts = np.maximum(pieces[:, 0], pieces[:, 1] - margin)
    stops = np.minimum(pieces[:, 3], pieces[:, 2] + margin)
    ids = np.concatenate([task.ids[:0], *(task.ids[at] for at, _ in spanned(starts, stops))])
    moved = np.stack([starts, pieces[:, 1], pieces[:, 2], stops], 1)
    moved += (np.cumsum(stops - starts) - stops)[:, None]
    seed = job.window_seed ^ job.negative_seed  # since every shard has the same places
    return ids, replace(job, chunk=Chunk(moved, 0, job.chunk.tokens), window_seed=seed)


class Worker:
    def __init__(self, task: Task, dim: int, grain: Grain, threads: int) -> None:
        self._task = copy.deepcopy(task)  # Ray's arrays are read-only
        self._grain, self._threads, words = grain, threads, len(task.keep)
        matrices = Matrix.zeros(words, dim), Matrix.zeros(words, dim)
        self._parameters = Parameters(*matrices, np.zeros(words, np.float32))
        self._copy = Copy(self._parameters)

    def __call__(
        self, shard: tuple[Ids, Job], news: list[Changes]
    ) -> tuple[Outcome, list[Changes]]:
        ids, whole = shard
        self._copy.agree(news)
        pieces, tokens = whole.chunk.pieces, whole.chunk.tokens
        seed, slope = whole.negative_seed, (whole.last_rate - whole.first_rate) / max(tokens, 1)
        jobs = []
        for chunk in deal(pieces, np.arange(len(pieces)), self._grain.chunk):
            rates = (whole.first_rate + slope * (chunk.before + n) for n in (0, chunk.tokens))
            jobs.append(
                Job(chunk, next(rates), next(rates), whole.window_seed, seed ^ chunk.before)
            )
        with Team(self._threads) as team:
            backend = on_threads(
                self._parameters, replace(self._task, ids=ids.copy()), self._grain, team
            )
            done = list(backend.train(jobs))
        outcome = Outcome(tokens, sum(o.loss for o in done), sum(o.predictions for o in done))
        return outcome, self._copy.take_back()


class Rounds(Threads):
    """The back end for Ray. It holds the agreed matrices, and sweeps the penalties over them."""

    def __init__(
        self, parameters: Parameters, task: Task, epochs: int, team: Team, crew: Crew
    ) -> None:
        size = int(np.clip(len(task.ids) * epochs // (ROUNDS * crew.size), *SHARD_TOKENS))
        super().__init__(parameters, task, Grain(min(size // 4, 1000), size), team)
        self.width = self.stretch = crew.size
        self._crew, self._copy = crew, Copy(parameters)
        self._traffic: list[tuple[float, float]] = []

    def rate(self, asked: float) -> float:
        """The workers' rate, which is raised since averaging shortens the steps of most words."""
        return max(asked, min(asked * math.cbrt(self.width), _HIGHEST_RATE))

    def _everything(self) -> list[Changes]:
        return [Changes(np.arange(len(table)), table) for table in self._copy.agreed]

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        waiting = iter(jobs)
        while batch := list(islice(waiting, self.width)):
            idle = replace(batch[0], chunk=Chunk(batch[0].chunk.pieces[:0], 0, 0))
            shards = [
                packed(self._task, job) for job in [*batch, *[idle] * self.width][: self.width]
            ]
            self._copy.agree(news := self._copy.changes())
            results = self._crew.round(shards, news, self._everything)
            by_table = zip(*(changes for _, changes in results), strict=True)
            self._copy.add(list(self._team.map(combined, by_table)))
            if batch[0].chunk.tokens:
                text = sum(ids.nbytes + job.chunk.pieces.nbytes for ids, job in shards)
                back = sum(_size(changes) for _, changes in results)
                self._traffic.append((_size(news) + text / self.width, back / self.width))
            yield from (outcome for outcome, _ in results[: len(batch)])

    def summary(self) -> str:
        out, back = np.mean(self._traffic or [(0, 0)], axis=0) / 1e6
        return (
            f"{self._crew} did {counted(len(self._traffic), 'round')}. In each, a worker received "
            f"{out:,.1f} MB and sent {back:,.1f} MB on average."
        )


def _size(tables: list[Changes]) -> int:
    return sum(rows.numbers.nbytes + rows.values.nbytes for rows in tables)
