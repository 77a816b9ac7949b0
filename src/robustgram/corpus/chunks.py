"""Divide a corpus into chunks of work of about equal size, whatever the lengths of its lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..runtime.arrays import Longs
from .encoded import Corpus

_MANY, _RUN = 2**18, 48  # pieces, and the tokens of short ones that are then shuffled as one
_MIXED_LINES = 2**20  # about the most that are shuffled together, since each costs 70 bytes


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
    shard: int = 2**19
    mixed: int = 12  # the most shards whose pieces are shuffled together, and may share a chunk


def cut_lines(lines: Longs, size: int = 1000, start: int = 0, stop: int | None = None) -> Longs:
    """Rows of (line start, start, stop, line stop), which cover the lines in short pieces.

    Only those are made that start from `start` and before `stop`.
    """
    stop = int(lines[-1]) if stop is None else min(stop, int(lines[-1]))
    lines = lines[np.searchsorted(lines, start, "right") - 1 : np.searchsorted(lines, stop) + 1]
    inside = lines.copy()
    if len(lines) > 1:
        inside[0] = min(start + (lines[0] - start) % size, lines[1])
        inside[-1] = min(stop + (lines[-2] - stop) % size, lines[-1])
    pieces = np.stack([lines[:-1], inside[:-1], inside[1:], lines[1:]], 1)
    if (sizes := np.diff(inside)).max(initial=0) > size:
        numbers = -(-sizes // size)
        pieces = np.repeat(pieces, numbers, axis=0)
        within = np.arange(len(pieces)) - np.repeat(np.cumsum(numbers) - numbers, numbers)
        pieces[:, 1] += within * size
        pieces[:, 2] = np.minimum(pieces[:, 1] + size, pieces[:, 2])
    return pieces[1:] if len(pieces) and pieces[0, 1] == pieces[0, 2] else pieces


def deal(pieces: Longs, order: Longs, size: int, done: int = 0) -> Iterator[Chunk]:
    """The pieces in the given order, about `size` tokens at a time, after `done` other tokens."""
    before = np.concatenate([[0], np.cumsum((pieces[:, 2] - pieces[:, 1]).take(order))])
    cuts = np.searchsorted(before, np.arange(0, before[-1], size))
    for first, last in pairwise(np.unique([*cuts, len(order)])):
        tokens = int(before[last] - before[first])
        yield Chunk(pieces.take(order[first:last], axis=0), done + int(before[first]), tokens)


def _order(pieces: Longs, random: np.random.Generator) -> Longs:
    """A random order of the pieces. Many short ones go in runs, since fetching costs most."""
    mean = int(np.mean(pieces[::64, 2] - pieces[::64, 1])) if len(pieces) > _MANY else _RUN
    size = max(_RUN // mean, 1)
    order = (size * random.permutation(-(-len(pieces) // size))[:, None] + np.arange(size)).ravel()
    return order[order < len(pieces)]


def shuffled(corpus: Corpus, grain: Grain, random: np.random.Generator) -> Iterator[Chunk]:
    """A few random shards at a time, with their pieces in a random order."""
    starts, done = grain.shard * random.permutation(-(-len(corpus.ids) // grain.shard)), 0
    turns = max(-(-len(starts) // grain.mixed), -(-len(corpus.lines) // _MIXED_LINES))
    for shards in np.array_split(starts, min(turns, len(starts))):
        cut = (cut_lines(corpus.lines, grain.piece, at, at + grain.shard) for at in sorted(shards))
        pieces = np.concatenate(list(cut))
        for chunk in deal(pieces, _order(pieces, random), grain.chunk, done):
            yield chunk
            done = chunk.before + chunk.tokens
