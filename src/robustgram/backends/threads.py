"""Train on the processor's threads, which update shared matrices without locks.

`task` defines a job, a stretch and a sweep, and its `Backend` says what each method here is for.
"""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import WorkSizes
from ..kernels import sweeps
from ..kernels.steps import NO_PACES, FlatParameters, Penalty
from ..runtime.parallel import Team
from . import softmax
from .batches import lay_windows, make_batch, train_batch
from .hot_rows import HotRows
from .task import Job, Outcome, Parameters, Task

_JOBS_PER_THREAD = 32  # in a stretch
_SOFTMAX_JOBS = 64  # in a stretch of the exact softmax
_BLOCKS_PER_THREAD = 8  # into which a sweep's rows are cut
_FEWEST_BLOCK_ROWS = 256  # fewer are not worth handing to a thread
_NO_PARTNERS = np.zeros(0, np.int32)  # a word has the same row in the inputs and the outputs


class Threads:
    """The `Backend` in which each thread does whole jobs, and never waits for another."""

    def __init__(
        self, parameters: Parameters, task: Task, work_sizes: WorkSizes, team: Team
    ) -> None:
        """If the matrices have spare rows, each thread keeps copies of the most used rows there."""
        inputs = parameters.inputs
        outputs = parameters.outputs
        self.work_sizes = work_sizes
        self.parallel_jobs = team.size
        self.jobs_per_stretch = _JOBS_PER_THREAD * team.size
        self.matrices = inputs.flat, outputs.flat
        self._team = team
        self._task = task

        self._hot_rows = HotRows(parameters, team.size) if inputs.n_spare_rows else None
        shares = task.penalty_shares
        node_shares = task.node_penalty_shares
        paces = NO_PACES if task.paces is None else task.paces
        if self._hot_rows:
            paces = self._hot_rows.extend_to_copies(paces)
            shares = self._hot_rows.extend_to_copies(shares)
            node_shares = self._hot_rows.extend_to_copies(node_shares)
        self._penalty = Penalty(task.shrink, task.tie, shares, node_shares, _NO_PARTNERS)
        self._model = FlatParameters(
            inputs.whole,
            outputs.whole,
            parameters.biases,
            inputs.stride,
            inputs.width,
            paces,
            paces,
        )

    def _train_job(self, job: Job) -> Outcome:
        task = self._task
        batch, loss = make_batch(task, job)
        with self._hot_rows.private_copies(batch) if self._hot_rows else nullcontext():
            return train_batch(self._model, batch, loss, self._penalty, task, job, self._team.stop)

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        return self._team.map(self._train_job, jobs)

    def to_device(self, array: NDArray[Any], fetch_back: bool = False) -> Any:
        return array

    def launch(self, kernel: str, n_rows: int, *arguments: Any) -> None:
        """Share the rows of a sweep among the threads, and wait for them all."""
        sweep = getattr(sweeps, kernel)
        block_rows = max(_FEWEST_BLOCK_ROWS, n_rows // (_BLOCKS_PER_THREAD * self._team.size))

        def sweep_block(first: int) -> None:
            sweep(first, min(first + block_rows, n_rows), *arguments)

        list(self._team.map(sweep_block, range(0, n_rows, block_rows)))

    def fetch(self) -> None:
        """There is nothing to fetch, since the threads work on the arrays themselves."""


class ExactSoftmax(Threads):
    """The `Backend` for the exact softmax, which scores every word for each prediction.

    It does one job at a time. The threads share the job, each taking blocks of the vocabulary.
    """

    def __init__(
        self, parameters: Parameters, task: Task, work_sizes: WorkSizes, team: Team
    ) -> None:
        super().__init__(parameters, task, work_sizes, team)
        self.parallel_jobs = 1
        self.jobs_per_stretch = _SOFTMAX_JOBS
        self._parameters = parameters

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Take one step for each job, at the job's mean learning rate."""
        for job in jobs:
            words, windows = self._team.run(partial(lay_windows, self._task, job))
            rate = (job.first_rate + job.last_rate) / 2
            loss, n_predictions = softmax.step(
                self._parameters, self._task, words, windows, rate, self._team
            )
            yield Outcome(job.chunk.tokens, loss, n_predictions)


def on_threads(parameters: Parameters, task: Task, work_sizes: WorkSizes, team: Team) -> Threads:
    """The back end that trains the task's loss on the team's threads."""
    if task.against is None:  # there are no negatives and no tree
        return ExactSoftmax(parameters, task, work_sizes, team)
    return Threads(parameters, task, work_sizes, team)
