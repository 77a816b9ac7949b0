"""The Huffman tree of a vocabulary, for the hierarchical softmax."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..kernels.lanes import LANES
from ..runtime.arrays import Doubles, Floats, Ids, Longs


def huffman(counts: Longs) -> Longs:
    """The Huffman tree of words with these `counts` (n_words,), as each node's link to its parent.

    The result (2·n_words − 1,) has an entry for each word, and then for each inner node. Inner
    nodes are numbered from 0, the root, to n_words − 2. A link is 2·parent + turn, where the turn
    is 0 for a left child and 1 for a right one. The root's link is −1.
    """
    n_words = len(counts)
    links = [-1] * (2 * n_words - 1)
    heap = sorted(zip(counts.tolist(), range(n_words), strict=True))  # (count, index in `links`)
    for parent in reversed(range(n_words - 1)):  # join the two rarest subtrees that are left
        left_count, left = heapq.heappop(heap)
        right_count, right = heap[0]
        heapq.heapreplace(heap, (left_count + right_count, n_words + parent))
        links[left] = 2 * parent
        links[right] = 2 * parent + 1
    return np.array(links, np.int64)


def _climb(links: Longs) -> list[tuple[Longs, Longs]]:
    """Follow `huffman`'s links from all the words up to the root at once.

    For each step, the result has the ids of the words that are still on their way (n,), and the
    links (n,) that they follow in that step.
    """
    n_words = (len(links) + 1) // 2
    word_ids = np.arange(n_words)
    current_links = links[:n_words]
    steps = []
    while len(word_ids):
        steps.append((word_ids, current_links))
        next_links = links[n_words + current_links // 2]
        is_below_root = next_links >= 0
        word_ids = word_ids[is_below_root]
        current_links = next_links[is_below_root]
    return steps


@dataclass(frozen=True)
class Tree:
    """Each word's path of inner nodes up to the root, laid out for the training loop.

    The paths lie end to end in `nodes`, `turns` and `weights`. These have LANES spare entries at
    the end, since the loop reads that many numbers at once. A path starts at the word's parent, so
    its rarest nodes come first.
    """

    parents: Longs  # (2·n_words − 1,) the links that `huffman` gives
    spans: Longs  # (n_words, 2) where each word's path starts and stops
    nodes: Ids  # the number of the inner node
    turns: Floats  # 0 if the word is under the node's left child, and 1 if under its right
    weights: Floats  # 1, or 0 where a path is padded to an even length

    @classmethod
    def of(cls, parents: Longs) -> Self:
        """Lay out the tree that has the links `parents`, as `huffman` gives them."""
        steps = _climb(parents)
        depths = np.bincount(np.concatenate([word_ids for word_ids, _ in steps]))
        padded_depths = depths + depths % 2
        stops = np.cumsum(padded_depths)
        starts = stops - padded_depths
        nodes = np.zeros(stops[-1] + LANES, np.int32)
        turns, weights = np.zeros((2, len(nodes)), np.float32)
        for height, (word_ids, links) in enumerate(steps):
            indices = starts[word_ids] + height
            nodes[indices] = links // 2
            turns[indices] = links % 2
            weights[indices] = 1
        return cls(parents, np.stack([starts, stops], axis=1), nodes, turns, weights)

    @property
    def _path_lengths(self) -> Longs:
        return self.spans[:, 1] - self.spans[:, 0]

    @cached_property
    def longest(self) -> int:
        """The length of the longest path, with its padding."""
        return int(self._path_lengths.max())

    def visits(self, counts: Doubles) -> Doubles:
        """How often each inner node (n_words − 1,) is passed, given the `counts` (n_words,)."""
        passes = np.repeat(counts, self._path_lengths) * self.weights[:-LANES]
        return np.bincount(self.nodes[:-LANES], weights=passes).astype(np.float64)
