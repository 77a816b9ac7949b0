"""Train on several workers, each with its own copy of the matrices.

In a round each worker gets a shard of the text and the rows that changed since the last, and
trains. Of N workers, number j owns the rows whose numbers are j mod N. It fetches all changes to
those, and the others fetch what it merged (a reduce-scatter, then an all-gather). Summing changes
diverges on frequent words, and averaging starves rare ones. So they are merged row by row with
Adasum (Maleki et al. 2021),

    (1 − a·b / 2|a|²) a  +  (1 − a·b / 2|b|²) b

which adds orthogonal changes and averages parallel ones.
"""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..corpus.chunks import Chunk, Grain, deal
from ..kernels.exchange import adasum, add_changes, restore_rows, take_changes
from ..runtime.arrays import Floats, Ids, Longs
from ..runtime.errors import RobustgramError, counted
from ..runtime.parallel import Team
from ..runtime.spool import spanned
from . import cluster
from .task import Job, Matrix, Outcome, Parameters, Task
from .threads import Threads, on_threads

ROUNDS = 200  # in a run, but with
SHARD_TOKENS = 1000, 2**22  # so many tokens for each worker in a round, at least and at most
_HIGHEST_RATE = 0.08
_TRIES = 5  # of a round in which workers are lost
_MARGIN = 16  # windows of context that go with a piece of a long line, as subsampling thins it


class Changes(NamedTuple):
    numbers: Longs
    values: Floats


Tables: TypeAlias = list[Changes]  # to the inputs, the outputs and the biases


class Parcel(NamedTuple):
    """Changes that stay on the worker that made them until another process fetches them."""

    reference: Any
    size: int  # in bytes

    @classmethod
    def of(cls, tables: Tables) -> "Parcel":
        return cls(cluster.hold(tables), _size(tables))


def _size(tables: Tables) -> int:
    return sum(rows.numbers.nbytes + rows.values.nbytes for rows in tables)


def _fetched(parcels: Sequence[Parcel]) -> list[Tables] | None:
    return cluster.fetch([parcel.reference for parcel in parcels])


def by_owner(tables: Tables, owners: int) -> Iterator[Tables]:
    for owner in range(owners):
        own = (rows.numbers % owners == owner for rows in tables)
        yield [Changes(r.numbers[at], r.values[at]) for r, at in zip(tables, own, strict=True)]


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

    def clear(self) -> None:
        for agreed in self.agreed:
            agreed[:] = 0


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
    """Each step returns None if it needs what a lost worker had."""

    def __init__(self, task: Task, dim: int, grain: Grain, threads: int) -> None:
        self._task = copy.deepcopy(task)  # Ray's arrays are read-only
        self._grain, self._threads, words = grain, threads, len(task.keep)
        matrices = Matrix.zeros(words, dim), Matrix.zeros(words, dim)
        self._parameters = Parameters(*matrices, np.zeros(words, np.float32))
        self._copy, self._started = Copy(self._parameters), False

    def __call__(self, job: tuple[Any, ...]) -> Any:
        return getattr(self, job[0])(*job[1:])

    def relay(self, tables: Tables) -> Parcel:
        """Hold the command's changes to this worker's rows, so that it sends each only once."""
        return Parcel.of(tables)

    def merge(self, parcels: list[Parcel]) -> Parcel | None:
        if (found := _fetched(parcels)) is None:
            return None
        return Parcel.of([combined(changes) for changes in zip(*found, strict=True)])

    def train(
        self, shard: tuple[Ids, Job], news: list[Parcel], afresh: bool, owners: int
    ) -> tuple[Outcome, list[Parcel]] | None:
        """With `afresh`, the news are the whole matrices."""
        if not (afresh or self._started) or (found := _fetched(news)) is None:
            return None
        if afresh:
            self._copy.clear()
        for tables in found:
            self._copy.agree(tables)
        outcome, self._started = self._trained(*shard), True
        return outcome, [*map(Parcel.of, by_owner(self._copy.take_back(), owners))]

    def _trained(self, ids: Ids, whole: Job) -> Outcome:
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
        return Outcome(tokens, sum(o.loss for o in done), sum(o.predictions for o in done))


class Rounds(Threads):
    """The back end for Ray. It follows the merged matrices, and sweeps the penalties over them."""

    def __init__(
        self, parameters: Parameters, task: Task, epochs: int, team: Team, crew: cluster.Crew
    ) -> None:
        size = int(np.clip(len(task.ids) * epochs // (ROUNDS * crew.size), *SHARD_TOKENS))
        super().__init__(parameters, task, Grain(min(size // 4, 1000), size), team)
        self.width = self.stretch = crew.size
        self._crew, self._copy, self._rounds = crew, Copy(parameters), 0
        self._news: list[Parcel] | None = None  # None if the workers need the whole matrices
        self.traffic = np.zeros((crew.size + 1,) * 2)  # bytes by sender and receiver. We are last.

    def rate(self, asked: float) -> float:
        """The workers' rate, which is raised since averaging shortens the steps of most words."""
        return max(asked, min(asked * math.cbrt(self.width), _HIGHEST_RATE))

    def _relayed(self, tables: Tables) -> list[Parcel]:
        parcels = self._crew.round([("relay", own) for own in by_owner(tables, self.width)])
        self.traffic[-1, :-1] += [parcel.size for parcel in parcels]
        return parcels

    def _attempt(self, shards: list[tuple[Ids, Job]]) -> list[Outcome] | None:
        """Do a round, or return None and change nothing if a worker is lost in it."""
        news, self._news, size = self._news, None, self.width
        self._copy.agree(swept := self._copy.changes())
        if afresh := news is None:
            swept = [Changes(np.arange(len(table)), table) for table in self._copy.agreed]
        news = (news or []) + (self._relayed(swept) if _size(swept) else [])
        trained = self._crew.round([("train", shard, news, afresh, size) for shard in shards])
        if None in trained:
            return None
        outcomes, parcels = zip(*trained, strict=True)
        merged = self._crew.round([("merge", list(own)) for own in zip(*parcels, strict=True)])
        if None in merged or (found := _fetched(merged)) is None:
            return None
        for tables in found:
            self._copy.agree(tables)
        self._news = merged
        self.traffic[-1, :-1] += [ids.nbytes + job.chunk.pieces.nbytes for ids, job in shards]
        self.traffic[:-1, :-1] += np.reshape([p.size for p in news], (-1, size)).sum(axis=0)[
            :, None
        ]
        self.traffic[:-1] += [
            [p.size for p in (*own, m)] for own, m in zip(parcels, merged, strict=True)
        ]
        np.fill_diagonal(self.traffic, 0)
        return list(outcomes)

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        waiting = iter(jobs)
        while batch := list(islice(waiting, self.width)):
            idle = replace(batch[0], chunk=Chunk(batch[0].chunk.pieces[:0], 0, 0))
            padded = [*batch, *[idle] * self.width][: self.width]
            shards = [packed(self._task, job) for job in padded]
            if not (
                done := next(filter(None, (self._attempt(shards) for _ in range(_TRIES))), None)
            ):
                raise RobustgramError(
                    f"Ray lost workers or their changes {_TRIES} times in one round. Check that "
                    "each machine has enough memory, and go on with --resume."
                )
            self._rounds += batch[0].chunk.tokens > 0
            yield from done[: len(batch)]

    def summary(self) -> str:
        each = self.traffic / max(self._rounds, 1) / 1e6
        sent, received = each.sum(axis=1), each.sum(axis=0)
        return (
            f"{self._crew} did {counted(self._rounds, 'round')}. In each, a worker received "
            f"{received[:-1].mean():,.1f} MB and sent {sent[:-1].mean():,.1f} MB on average. The "
            f"busiest moved {(sent + received)[:-1].max():,.1f} MB, and this command "
            f"{sent[-1] + received[-1]:,.1f} MB."
        )
