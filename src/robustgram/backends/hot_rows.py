"""Private copies of the most used rows, which threads would otherwise pass back and forth.

These are the first rows of both matrices: the frequent words, and the top nodes of a tree. A thread
trains a job on its copies, and then merges their changes with those that others made meanwhile.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue

import numpy as np

from ..kernels.merging import lend_rows, return_rows
from ..kernels.steps import Batch
from ..kernels.tile import GROUP
from ..runtime.arrays import Floats
from .task import Parameters, aligned_zeros


class HotRows:
    def __init__(self, parameters: Parameters, threads: int) -> None:
        """The matrices' spare rows are shared out among the threads."""
        inputs, self._threads = parameters.inputs, threads
        self._matrices = inputs.whole, parameters.outputs.whole
        self._words, self._stride = len(inputs.rows), inputs.stride
        self._hot = (len(inputs.whole) - len(inputs.flat)) // inputs.stride // threads
        self._free: SimpleQueue[tuple[int, Floats]] = SimpleQueue()
        for thread in range(threads):
            before = aligned_zeros(2 * self._hot * self._stride).reshape(2, -1)
            self._free.put((self._words + thread * self._hot, before))

    def extended(self, values: Floats) -> Floats:
        """A value for each row, if there are any, followed by those of the copies."""
        if not len(values):
            return values
        values = np.pad(values, (0, self._words - len(values)))
        return np.append(values, np.tile(values[: self._hot], self._threads))

    @contextmanager
    def borrowed(self, batch: Batch) -> Iterator[None]:
        """Lead the batch through fresh copies."""
        start, before = self._free.get()
        try:
            numbers = batch.words[:-GROUP], batch.targets
            for matrix, old, own in zip(self._matrices, before, numbers, strict=True):
                lend_rows(matrix, self._stride, start, old, own)
            yield
            for matrix, old in zip(self._matrices, before, strict=True):
                return_rows(matrix, self._stride, start, old)
        finally:
            self._free.put((start, before))
