"""The Huffman tree of a vocabulary, for the hierarchical softmax."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..kernels.lanes import LANES
from ..runtime.arrays import Doubles, Floats, Ids, Longs


def huffman(counts: Longs) -> Longs:
    """2·parent + turn for each of the V words and then each inner node, the root's being −1.

    Inner nodes are numbered from 0, the root, to V − 2.
    """
    size = len(counts)
    parents = [-1] * (2 * size - 1)
    heap = sorted(zip(counts.tolist(), range(size), strict=True))
    for node in reversed(range(size - 1)):
        first, left = heapq.heappop(heap)
        _, right = heapq.heapreplace(heap, (first + heap[0][0], size + node))
        parents[left], parents[right] = 2 * node, 2 * node + 1
    return np.array(parents, np.int64)


@dataclass(frozen=True)
class Tree:
    """Each word's path from the root, laid out as the training loop takes its targets."""

    parents: Longs
    spans: Longs  # for each word: start and stop
    nodes: Ids
    turns: Floats  # 0 or 1
    weights: Floats  # 1, or 0 where a path is padded to an even length

    @classmethod
    def of(cls, parents: Longs) -> Self:
        size = (len(parents) + 1) // 2
        levels, words, steps = [], np.arange(size), parents[:size]
        while len(words):
            levels.append((words, steps))
            steps = parents[size + steps // 2]
            words, steps = words[steps >= 0], steps[steps >= 0]
        depths = np.bincount(np.concatenate([words for words, _ in levels]))
        stops = np.cumsum(depths + depths % 2)
        starts = stops - depths - depths % 2
        nodes = np.zeros(stops[-1] + LANES, np.int32)
        turns, weights = np.zeros((2, len(nodes)), np.float32)
        for height, (words, steps) in enumerate(levels):  # the rarest nodes come first
            places = starts[words] + height
            nodes[places], turns[places], weights[places] = steps // 2, steps % 2, 1
        return cls(parents, np.stack([starts, stops], 1), nodes, turns, weights)

    @cached_property
    def longest(self) -> int:
        return int((self.spans[:, 1] - self.spans[:, 0]).max())

    def visits(self, counts: Doubles) -> Doubles:
        """How often each inner node is passed, when the words occur so often."""
        each = np.repeat(counts, self.spans[:, 1] - self.spans[:, 0]) * self.weights[:-LANES]
        return np.bincount(self.nodes[:-LANES], each).astype(np.float64)
