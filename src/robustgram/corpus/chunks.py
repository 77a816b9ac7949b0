"""Divide a corpus into chunks of work of about equal size, whatever the lengths of its lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Longs


@dataclass(frozen=True)
class Chunk:
    pieces: Longs
    before: int  # tokens in the earlier chunks
    tokens: int


@dataclass(frozen=True)
class Grain:
    """The sizes, in tokens, in which a back end takes its work."""

    piece: int
    chunk: int
    shard: int = 2**62  # the pieces of a chunk all start within the same multiple of this


def cut_lines(lines: Longs, size: int = 1000) -> Longs:
    """Rows of (line start, start, stop, line stop), which cover the lines in short pieces."""
    numbers = -(-np.diff(lines) // size)
    line_starts, line_stops = np.repeat(lines[:-1], numbers), np.repeat(lines[1:], numbers)
    within = np.arange(numbers.sum()) - np.repeat(np.cumsum(numbers) - numbers, numbers)
    starts = line_starts + within * size
    return np.stack([line_starts, starts, np.minimum(starts + size, line_stops), line_stops], 1)


def deal(pieces: Longs, order: Longs, size: int, done: int = 0) -> Iterator[Chunk]:
    """The pieces in the given order, about `size` tokens at a time, after `done` other tokens."""
    before = np.concatenate([[0], np.cumsum((pieces[:, 2] - pieces[:, 1])[order])])
    cuts = np.searchsorted(before, np.arange(0, before[-1], size))
    for first, last in pairwise(np.unique([*cuts, len(order)])):
        tokens = int(before[last] - before[first])
        yield Chunk(pieces.take(order[first:last], axis=0), done + int(before[first]), tokens)


def shuffled(pieces: Longs, grain: Grain, random: np.random.Generator) -> Iterator[Chunk]:
    """The shards in a random order, and likewise the pieces of each."""
    ends = np.arange(grain.shard, pieces[-1, 1] + 1, grain.shard)
    shards, done = np.split(pieces, np.searchsorted(pieces[:, 1], ends)), 0
    for number in random.permutation(len(shards)):
        shard = shards[number]
        yield from deal(shard, random.permutation(len(shard)), grain.chunk, done)
        done += int(shard[-1, 2] - shard[0, 1])
