"""Private copies of the most used rows, which would otherwise bounce between the cores' caches.

The hot rows are the first of both matrices: the frequent words, and the top nodes of a tree. A
thread trains a job on its copies, and then merges its changes with those that other threads made
meanwhile. The copies are spare rows at the end of each matrix, so the training loop reaches them
as it does any other row.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from ..kernels.merging import lend_rows, return_rows
from ..kernels.steps import Batch
from ..kernels.tile import GROUP
from ..runtime.arrays import Floats
from .task import Parameters, aligned_zeros


class _Workspace(NamedTuple):
    """What one thread needs while it trains a job."""

    first_copy: int  # the spare row at which the thread's copies start
    snapshots: Floats  # (2, n_hot · stride): the hot inputs and outputs when they were copied


class HotRows:
    """Shares out the matrices' spare rows among the threads."""

    def __init__(self, parameters: Parameters, n_threads: int) -> None:
        inputs = parameters.inputs
        self._inputs = inputs.whole
        self._outputs = parameters.outputs.whole
        self._stride = inputs.stride
        self._n_threads = n_threads
        self._n_words = len(inputs.rows)
        self._n_hot = inputs.n_spare_rows // n_threads
        self._free_workspaces: SimpleQueue[_Workspace] = SimpleQueue()
        for thread in range(n_threads):
            first_copy = self._n_words + thread * self._n_hot
            snapshots = aligned_zeros(2 * self._n_hot * self._stride).reshape(2, -1)
            self._free_workspaces.put(_Workspace(first_copy, snapshots))

    def extend_to_copies(self, values: Floats) -> Floats:
        """Extend `values`, one for each word or node, so that each copy has its hot row's value.

        The result is (n_words + n_threads · n_hot,), unless `values` is empty.
        """
        if not len(values):
            return values
        values = np.pad(values, (0, self._n_words - len(values)))  # a tree has fewer nodes
        return np.append(values, np.tile(values[: self._n_hot], self._n_threads))

    @contextmanager
    def private_copies(self, batch: Batch) -> Iterator[None]:
        """Point the batch's ids at fresh copies of the hot rows, and merge the changes on exit."""
        workspace = self._free_workspaces.get()
        first_copy, (old_inputs, old_outputs) = workspace
        word_ids = batch.words[:-GROUP]  # the last GROUP ids name CBOW's means, and not words
        try:
            lend_rows(self._inputs, self._stride, first_copy, old_inputs, word_ids)
            lend_rows(self._outputs, self._stride, first_copy, old_outputs, batch.targets)
            yield
            return_rows(self._inputs, self._stride, first_copy, old_inputs)
            return_rows(self._outputs, self._stride, first_copy, old_outputs)
        finally:
            self._free_workspaces.put(workspace)
