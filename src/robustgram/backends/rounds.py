"""Train on several workers, each with its own copy of the matrices.

In a round each worker gets a shard of the text and the rows that changed since the last round, and
trains. Of N workers, number j owns the rows whose numbers are j mod N. That worker fetches all
changes to its rows and merges them as `changes` describes, and the others fetch what it merged (a
reduce-scatter, then an all-gather). The driver, which is the process that the user started, fetches
the merged changes too.

An update is the changed rows of every matrix. Each process has a `LocalCopy`, which remembers the
values on which all processes last agreed, and so can tell what has changed since.
"""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..corpus.chunks import Chunk, WorkSizes, group_into_chunks
from ..runtime.arrays import Ids
from ..runtime.errors import RobustgramError, counted
from ..runtime.parallel import Team
from ..runtime.spool import span_indices
from . import cluster
from .changes import LocalCopy, Update, merge_changes, size_in_bytes, split_by_owner
from .task import Job, Matrix, Outcome, Parameters, Task
from .threads import Threads, on_threads

# A run has about ROUNDS rounds, unless that would make the workers' shards too small or too large.
ROUNDS = 200
FEWEST_SHARD_TOKENS = 1000
MOST_SHARD_TOKENS = 2**22
_LONGEST_PIECE = 1000  # tokens
_HIGHEST_RATE = 0.08  # `Rounds.rate` raises the learning rate no further than this
_MOST_ATTEMPTS = 5  # at a round in which workers are lost
# A piece of a long line is sent with so many times --window tokens on each side. Subsampling drops
# many of them, and the windows at the piece's ends should still be full.
_MARGIN = 16


class Parcel(NamedTuple):
    """An update that stays on the worker that made it until another process fetches it."""

    reference: Any
    n_bytes: int

    @classmethod
    def of(cls, update: Update) -> "Parcel":
        return cls(cluster.hold(update), size_in_bytes(update))


def _fetch_updates(parcels: Sequence[Parcel]) -> list[Update] | None:
    """The parcels' updates, or None if one was lost with its worker."""
    return cluster.fetch([parcel.reference for parcel in parcels])


class Shard(NamedTuple):
    """A worker's text for one round."""

    ids: Ids  # (n_tokens,): the word ids of the job's pieces and of their context, end to end
    job: Job  # with token offsets that count in `ids`


def make_shard(task: Task, job: Job) -> Shard:
    """Cut a job's tokens out of the corpus, so that a worker can do the job without the corpus."""
    line_starts, piece_starts, piece_stops, line_stops = job.chunk.pieces.T
    margin = _MARGIN * task.window
    starts = np.maximum(line_starts, piece_starts - margin)
    stops = np.minimum(line_stops, piece_stops + margin)
    blocks = [task.ids[offsets] for offsets, _ in span_indices(starts, stops)]
    ids = np.concatenate([task.ids[:0], *blocks])  # an idle job has no blocks

    # Each piece with its margins becomes a line of its own, and is shifted to its place in `ids`.
    pieces = np.stack([starts, piece_starts, piece_stops, stops], axis=1)
    new_stops = np.cumsum(stops - starts)
    pieces += (new_stops - stops)[:, None]
    # Every shard has the same token offsets, so each needs a different seed to subsample by.
    window_seed = job.window_seed ^ job.negative_seed
    chunk = Chunk(pieces, tokens_before=0, tokens=job.chunk.tokens)
    return Shard(ids, replace(job, chunk=chunk, window_seed=window_seed))


def _split_job(job: Job, chunk_tokens: int) -> list[Job]:
    """Cut a worker's job into jobs of about `chunk_tokens` for its threads."""
    pieces = job.chunk.pieces
    slope = (job.last_rate - job.first_rate) / max(job.chunk.tokens, 1)
    jobs = []
    for chunk in group_into_chunks(pieces, np.arange(len(pieces)), chunk_tokens):
        first_rate = job.first_rate + slope * chunk.tokens_before
        last_rate = job.first_rate + slope * (chunk.tokens_before + chunk.tokens)
        negative_seed = job.negative_seed ^ chunk.tokens_before
        jobs.append(Job(chunk, first_rate, last_rate, job.window_seed, negative_seed, job.turn))
    return jobs


class Worker:
    """What runs on each Ray worker.

    A method returns None if it cannot work because a worker has died: either a parcel was lost, or
    this worker is the replacement and has no matrices yet. The driver then repeats the round.
    """

    def __init__(self, task: Task, dim: int, work_sizes: WorkSizes, threads: int) -> None:
        self._task = copy.deepcopy(task)  # Ray's arrays are read-only
        self._work_sizes = work_sizes
        self._threads = threads
        n_words = len(task.keep_chances)
        self._parameters = Parameters(
            inputs=Matrix.zeros(n_words, dim),
            outputs=Matrix.zeros(n_words, dim),
            biases=np.zeros(n_words, np.float32),
        )
        self._copy = LocalCopy(self._parameters)
        self._has_matrices = False  # a new worker must be sent the whole matrices first

    def __call__(self, job: tuple[Any, ...]) -> Any:
        """Do what the driver asks. This `job` is the name of a method, and then its arguments."""
        method, *arguments = job
        return getattr(self, method)(*arguments)

    def relay(self, update: Update) -> Parcel:
        """Hold the driver's changes to this worker's rows, so that the driver sends each once."""
        return Parcel.of(update)

    def merge(self, parcels: list[Parcel]) -> Parcel | None:
        """Merge every worker's changes to this worker's rows."""
        updates = _fetch_updates(parcels)
        if updates is None:
            return None
        by_matrix = zip(*updates, strict=True)
        return Parcel.of([merge_changes(worker_changes) for worker_changes in by_matrix])

    def train(
        self, shard: Shard, incoming: list[Parcel], from_zero: bool, n_workers: int
    ) -> tuple[Outcome, list[Parcel]] | None:
        """Catch up with the `incoming` updates, train, and give each worker a parcel of changes.

        With `from_zero`, the incoming updates are the whole matrices.
        """
        if not (from_zero or self._has_matrices):
            return None
        updates = _fetch_updates(incoming)
        if updates is None:
            return None
        if from_zero:
            self._copy.zero_agreed()
        for update in updates:
            self._copy.agree(update)
        outcome = self._train_shard(shard)
        self._has_matrices = True
        # The changes are undone here, since they will come back merged with those of the others.
        changes = self._copy.take_back()
        parts = split_by_owner(changes, n_workers)
        return outcome, [Parcel.of(part) for part in parts]

    def _train_shard(self, shard: Shard) -> Outcome:
        """Train this worker's parameters on its threads."""
        jobs = _split_job(shard.job, self._work_sizes.chunk)
        task = replace(self._task, ids=shard.ids.copy())
        with Team(self._threads) as team:
            backend = on_threads(self._parameters, task, self._work_sizes, team)
            outcomes = list(backend.train(jobs))
        loss = sum(outcome.loss for outcome in outcomes)
        n_predictions = sum(outcome.predictions for outcome in outcomes)
        return Outcome(shard.job.chunk.tokens, loss, n_predictions)


class _Traffic:
    """Counts the bytes that each process sends to each other one. The driver has the last index."""

    def __init__(self, n_workers: int) -> None:
        self._n_workers = n_workers
        self._bytes = np.zeros((n_workers + 1, n_workers + 1))  # by sender and receiver

    def add_from_driver(self, n_bytes: list[int]) -> None:
        """Count what the driver sent to each worker."""
        self._bytes[-1, :-1] += n_bytes

    def add_round(
        self, incoming: list[Parcel], outgoing: Sequence[list[Parcel]], merged: list[Parcel]
    ) -> None:
        """Count a round's parcels.

        incoming[i] went from worker i mod N to every worker. outgoing[i][j] went from worker i to
        worker j, and merged[i] went from worker i to the driver.
        """
        for i, parcel in enumerate(incoming):
            self._bytes[i % self._n_workers, :-1] += parcel.n_bytes
        for sender in range(self._n_workers):
            self._bytes[sender, :-1] += [parcel.n_bytes for parcel in outgoing[sender]]
            self._bytes[sender, -1] += merged[sender].n_bytes
        np.fill_diagonal(self._bytes, 0)  # what a worker passes to itself is not sent

    def describe(self, n_rounds: int) -> str:
        """Two sentences on the traffic of an average round."""
        megabytes = self._bytes / max(n_rounds, 1) / 1e6
        sent = megabytes.sum(axis=1)
        received = megabytes.sum(axis=0)
        moved = sent + received
        return (
            f"In each round, a worker received {received[:-1].mean():,.1f} MB and sent "
            f"{sent[:-1].mean():,.1f} MB on average. The busiest worker moved "
            f"{moved[:-1].max():,.1f} MB, and this command moved {moved[-1]:,.1f} MB."
        )


class Rounds(Threads):
    """The `Backend` for Ray, which runs on the driver.

    The driver's matrices follow the merged changes. Between rounds, its threads apply the penalties
    that pass over all the words (the sweeps), which is the part that it inherits from `Threads`.
    """

    def __init__(
        self, parameters: Parameters, task: Task, epochs: int, team: Team, crew: cluster.Crew
    ) -> None:
        even_share = len(task.ids) * epochs // (ROUNDS * crew.size)
        shard_tokens = min(max(even_share, FEWEST_SHARD_TOKENS), MOST_SHARD_TOKENS)
        piece_tokens = min(shard_tokens // 4, _LONGEST_PIECE)
        super().__init__(parameters, task, WorkSizes(piece_tokens, shard_tokens), team)
        self.parallel_jobs = crew.size
        self.jobs_per_stretch = crew.size
        self._crew = crew
        self._copy = LocalCopy(parameters)
        self._traffic = _Traffic(crew.size)
        self._n_rounds = 0
        # What the last round merged, or None if the workers need the whole matrices.
        self._last_merged: list[Parcel] | None = None

    def rate(self, asked: float) -> float:
        """The workers' rate, which is raised since averaging shortens the steps of most words."""
        return max(asked, min(asked * math.cbrt(self.parallel_jobs), _HIGHEST_RATE))

    def _relay(self, update: Update) -> list[Parcel]:
        """Hand an update to the owners of its rows, from whom the other workers can fetch it."""
        if not size_in_bytes(update):
            return []
        parcels = self._crew.round(
            [("relay", part) for part in split_by_owner(update, self.parallel_jobs)]
        )
        self._traffic.add_from_driver([parcel.n_bytes for parcel in parcels])
        return parcels

    def _parcels_to_catch_up(self, last_merged: list[Parcel] | None) -> list[Parcel]:
        """What the workers need so that their matrices equal the driver's.

        That is the last round's merged changes, and those that the driver's sweeps have made since.
        If `last_merged` is None, it is the whole matrices.
        """
        sweep_changes = self._copy.changes()
        self._copy.agree(sweep_changes)
        if last_merged is None:
            del sweep_changes  # it can be as large as the matrices
            return self._relay(self._copy.update_from_zero())
        return last_merged + self._relay(sweep_changes)

    def _attempt_round(self, shards: list[Shard]) -> list[Outcome] | None:
        """Do a round. If a worker is lost in it, return None and leave the parameters alone."""
        last_merged = self._last_merged
        self._last_merged = None  # so that the next attempt starts from zero, should this one fail

        incoming = self._parcels_to_catch_up(last_merged)
        from_zero = last_merged is None
        results = self._crew.round(
            [("train", shard, incoming, from_zero, self.parallel_jobs) for shard in shards]
        )
        if None in results:
            return None
        outcomes, outgoing = zip(*results, strict=True)

        by_owner = zip(*outgoing, strict=True)
        merged = self._crew.round([("merge", list(parcels)) for parcels in by_owner])
        if None in merged:
            return None
        updates = _fetch_updates(merged)
        if updates is None:
            return None
        for update in updates:
            self._copy.agree(update)
        self._last_merged = merged

        self._traffic.add_from_driver([ids.nbytes + job.chunk.pieces.nbytes for ids, job in shards])
        self._traffic.add_round(incoming, outgoing, merged)
        return list(outcomes)

    def _do_round(self, jobs: list[Job]) -> list[Outcome]:
        """Do up to one job on each worker. A worker without one still has rows to merge."""
        no_text = Chunk(jobs[0].chunk.pieces[:0], tokens_before=0, tokens=0)
        idle_job = replace(jobs[0], chunk=no_text)
        idle_jobs = [idle_job] * (self.parallel_jobs - len(jobs))
        shards = [make_shard(self._task, job) for job in jobs + idle_jobs]
        for _ in range(_MOST_ATTEMPTS):
            outcomes = self._attempt_round(shards)
            if outcomes is not None:
                return outcomes[: len(jobs)]
        raise RobustgramError(
            f"Ray lost workers or their changes {_MOST_ATTEMPTS} times in one round, so training "
            "has stopped. Check that each machine has enough memory, and go on with --resume."
        )

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Do the jobs in rounds."""
        remaining = iter(jobs)
        while True:
            round_jobs = list(islice(remaining, self.parallel_jobs))
            if not round_jobs:
                return
            outcomes = self._do_round(round_jobs)
            if round_jobs[0].chunk.tokens > 0:  # an empty job only compiles the kernels
                self._n_rounds += 1
            yield from outcomes

    def summary(self) -> str:
        """What the workers did, for the user."""
        rounds = counted(self._n_rounds, "round")
        return f"{self._crew} did {rounds}. {self._traffic.describe(self._n_rounds)}"
