"""Private copies of a tree's top nodes, which every prediction would otherwise fight over.

A thread trains a chunk on its copies, and then adds its share of their change to the shared rows.
These nodes settle within a chunk, so the threads' changes are averaged: their sum would overshoot.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from queue import SimpleQueue

import numpy as np

from ..corpus.huffman import Tree
from .task import Matrix, Task


class HotNodes:
    def __init__(self, outputs: Matrix, task: Task, hot: int) -> None:
        """The copies are the rows of `outputs` past the vocabulary, `hot` for each thread."""
        tree = task.against
        assert isinstance(tree, Tree)
        self._rows, self._hot = outputs.rows, hot
        starts = range(len(tree.spans), len(self._rows), hot)
        self._share = np.float32(1 / len(starts))
        self._free: SimpleQueue[tuple[int, Task]] = SimpleQueue()
        shares = np.concatenate([task.node_shares, [0], *[task.node_shares[:hot]] * len(starts)])
        for start in starts:
            nodes = np.where(tree.nodes < hot, tree.nodes + start, tree.nodes)
            own = replace(task, against=replace(tree, nodes=nodes), node_shares=shares.astype("f"))
            self._free.put((start, own))

    @contextmanager
    def borrowed(self) -> Iterator[Task]:
        """The task, with its paths led through fresh copies."""
        start, task = self._free.get()
        try:
            shared, copies = self._rows[: self._hot], self._rows[start : start + self._hot]
            copies[:] = before = shared.copy()
            yield task
            with np.errstate(all="ignore"):  # divergence is caught by the loss
                shared += (copies - before) * self._share
        finally:
            self._free.put((start, task))
