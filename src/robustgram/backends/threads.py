"""Train on the processor's threads, which update shared matrices without locks."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import Grain
from ..kernels import sweeps
from ..kernels.steps import Penalty, Weights
from ..runtime.parallel import Team
from . import softmax
from .batches import batch_of, lay_windows, train_batch
from .hot_rows import HotRows
from .task import Job, Outcome, Parameters, Task

_SWEPT_ROWS = 256  # the fewest that are worth handing to a thread
_SAME_ROWS = np.zeros(0, np.int32)


class Threads:
    def __init__(self, parameters: Parameters, task: Task, grain: Grain, team: Team) -> None:
        """Any spare rows of the matrices are taken for the threads' copies of the first ones."""
        self.grain, self._team, self._task = grain, team, task
        self.width, self.matrices = team.size, (parameters.inputs.flat, parameters.outputs.flat)
        self.stretch = 32 * team.size
        inputs, outputs, shares = (
            parameters.inputs,
            parameters.outputs,
            [task.shares, task.node_shares],
        )
        wholes = inputs.whole, outputs.whole
        self._model = Weights(*wholes, parameters.biases, inputs.stride, inputs.width)
        self._hot = HotRows(parameters, team.size) if len(inputs.whole) > len(inputs.flat) else None
        of_words, of_nodes = map(self._hot.extended, shares) if self._hot else shares
        self._penalty = Penalty(task.shrink, task.tie, of_words, of_nodes, _SAME_ROWS)

    def _do(self, job: Job) -> Outcome:
        laid = batch_of(self._task, job)
        with self._hot.borrowed(laid[0]) if self._hot else nullcontext():
            return train_batch(self._model, laid, self._penalty, self._task, job, self._team.stop)

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        return self._team.map(self._do, jobs)

    def place(self, array: NDArray[Any], changes: bool = False) -> Any:
        return array

    def launch(self, kernel: str, rows: int, *arguments: Any) -> None:
        run, size = getattr(sweeps, kernel), max(_SWEPT_ROWS, rows // (8 * self._team.size))
        starts = range(0, rows, size)
        list(self._team.map(lambda first: run(first, min(first + size, rows), *arguments), starts))

    def fetch(self) -> None:
        """The threads work on the arrays themselves."""


class ExactSoftmax(Threads):
    """Does one job at a time, since the threads share each step by row blocks of the vocabulary."""

    def __init__(self, parameters: Parameters, task: Task, grain: Grain, team: Team) -> None:
        super().__init__(parameters, task, grain, team)
        self.width, self.stretch, self._parameters = 1, 64, parameters

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        for job in jobs:
            laid = self._team.run(partial(lay_windows, self._task, job))
            rate = (job.first_rate + job.last_rate) / 2
            done = softmax.step(self._parameters, self._task, *laid, rate, self._team)
            yield Outcome(job.chunk.tokens, *done)


def on_threads(parameters: Parameters, task: Task, grain: Grain, team: Team) -> Threads:
    return (ExactSoftmax if task.against is None else Threads)(parameters, task, grain, team)
