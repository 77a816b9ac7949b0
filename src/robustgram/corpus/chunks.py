"""Divide a corpus into chunks of work of about equal size, whatever the lengths of its lines.

A *piece* is a short line, or a part of a long one. It is a row of four token offsets: the line's
start, the piece's start, the piece's stop and the line's stop. A window that is centred in the
piece may reach anywhere in the line. A *chunk* is the pieces of one job. A *shard* is a long
stretch of the corpus. Only a few shards are shuffled at a time, so the corpus can stay on disk.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ..runtime.arrays import Longs
from .encoded import Corpus

_Count = TypeVar("_Count", int, Longs)

# The columns that have a piece's own start and stop.
_START = 1
_STOP = 2
# If there are over _MANY_PIECES pieces, short neighbours are shuffled as runs of about _RUN_TOKENS.
_MANY_PIECES = 2**18
_RUN_TOKENS = 48
_SAMPLED_PIECES = 64  # the mean size of the pieces is estimated from one piece in this many
_MOST_LINES_SHUFFLED = 2**20  # about the most that are shuffled together. Each costs 70 bytes.


@dataclass(frozen=True)
class Chunk:
    pieces: Longs  # (n_pieces, 4)
    tokens_before: int  # the number of tokens in the earlier chunks
    tokens: int  # the number of tokens in this chunk


@dataclass(frozen=True)
class WorkSizes:
    """The sizes, in tokens, in which a back end takes its work."""

    piece: int
    chunk: int
    shard: int = 2**19
    mixed: int = 12  # the most shards whose pieces are shuffled together, and may share a chunk


def _divide_up(count: _Count, size: int) -> _Count:
    """The quotient rounded up: how many parts of `size` it takes to hold `count`."""
    return -(-count // size)


def _lengths(pieces: Longs) -> Longs:
    """The number of tokens (n,) in each of `pieces` (n, 4)."""
    return pieces[:, _STOP] - pieces[:, _START]


def _next_piece_start(offset: int, line_start: int, line_stop: int, size: int) -> int:
    """The first offset from `offset` on at which a piece of the line starts, or the line's stop.

    A line's pieces start at `line_start`, and then after every `size` tokens.
    """
    tokens_to_next_start = (line_start - offset) % size
    return min(offset + tokens_to_next_start, line_stop)


def _split_long_pieces(pieces: Longs, size: int) -> Longs:
    """Cut each of `pieces` (n, 4) into pieces of `size` tokens, and a last one of the rest."""
    lengths = _lengths(pieces)
    if lengths.max(initial=0) <= size:
        return pieces
    n_parts = _divide_up(lengths, size)
    parts = np.repeat(pieces, n_parts, axis=0)
    first_parts = np.cumsum(n_parts) - n_parts
    number_in_line = np.arange(len(parts)) - np.repeat(first_parts, n_parts)
    parts[:, _START] += number_in_line * size
    parts[:, _STOP] = np.minimum(parts[:, _START] + size, parts[:, _STOP])
    return parts


def cut_lines(lines: Longs, size: int = 1000, start: int = 0, stop: int | None = None) -> Longs:
    """The pieces (n_pieces, 4), of up to `size` tokens, that cover the `lines` (n_lines + 1,).

    Only those pieces are made that start at a token offset from `start` and before `stop`.
    """
    n_tokens = int(lines[-1])
    stop = n_tokens if stop is None else min(stop, n_tokens)
    first_line = np.searchsorted(lines, start, "right") - 1
    stop_line = np.searchsorted(lines, stop)
    lines = lines[first_line : stop_line + 1]

    # Each line first becomes one piece, which is split below if it is long. The first and the last
    # line are trimmed, since some of their pieces may start outside the range.
    piece_cuts = lines.copy()
    if len(lines) > 1:
        piece_cuts[0] = _next_piece_start(start, lines[0], lines[1], size)
        piece_cuts[-1] = _next_piece_start(stop, lines[-2], lines[-1], size)
    pieces = np.stack([lines[:-1], piece_cuts[:-1], piece_cuts[1:], lines[1:]], axis=1)
    pieces = _split_long_pieces(pieces, size)
    first_is_empty = len(pieces) > 0 and pieces[0, _START] == pieces[0, _STOP]
    return pieces[1:] if first_is_empty else pieces


def group_into_chunks(pieces: Longs, order: Longs, size: int, done: int = 0) -> Iterator[Chunk]:
    """Group `pieces` (n, 4) into chunks of about `size` tokens.

    `order` has the numbers of the pieces, in the order in which they are taken. `done` is the
    number of tokens before the first chunk.
    """
    tokens_before = np.concatenate([[0], np.cumsum(_lengths(pieces).take(order))])
    first_pieces = np.searchsorted(tokens_before, np.arange(0, tokens_before[-1], size))
    for first, stop in pairwise(np.unique([*first_pieces, len(order)])):
        yield Chunk(
            pieces=pieces.take(order[first:stop], axis=0),
            tokens_before=done + int(tokens_before[first]),
            tokens=int(tokens_before[stop] - tokens_before[first]),
        )


def _pieces_per_run(pieces: Longs) -> int:
    """How many neighbouring `pieces` (n, 4) stay together in a shuffle.

    Where there are many short pieces, fetching each from a random place in memory would take longer
    than training on it. So they are shuffled in runs of neighbours.
    """
    if len(pieces) <= _MANY_PIECES:
        return 1
    mean_length = int(np.mean(_lengths(pieces[::_SAMPLED_PIECES])))
    return max(_RUN_TOKENS // mean_length, 1)


def _random_order(pieces: Longs, random: np.random.Generator) -> Longs:
    """The numbers (n,) of `pieces` (n, 4) in a random order."""
    run_length = _pieces_per_run(pieces)
    run_starts = run_length * random.permutation(_divide_up(len(pieces), run_length))
    order = (run_starts[:, None] + np.arange(run_length)).ravel()
    return order[order < len(pieces)]  # the last run may be short


def _pieces_of_shards(corpus: Corpus, shard_starts: Longs, work_sizes: WorkSizes) -> Longs:
    """The pieces (n_pieces, 4) of the shards that start at these token offsets (n_shards,)."""
    pieces = [
        cut_lines(corpus.lines, work_sizes.piece, start, start + work_sizes.shard)
        for start in sorted(shard_starts)
    ]
    return np.concatenate(pieces)


def shuffled(corpus: Corpus, work_sizes: WorkSizes, random: np.random.Generator) -> Iterator[Chunk]:
    """The chunks of one epoch: a few random shards at a time, with their pieces in random order."""
    n_shards = _divide_up(len(corpus.ids), work_sizes.shard)
    shard_starts = work_sizes.shard * random.permutation(n_shards)
    n_groups = max(
        _divide_up(n_shards, work_sizes.mixed), _divide_up(len(corpus.lines), _MOST_LINES_SHUFFLED)
    )
    tokens_done = 0
    for group_starts in np.array_split(shard_starts, min(n_groups, n_shards)):
        pieces = _pieces_of_shards(corpus, group_starts, work_sizes)
        order = _random_order(pieces, random)
        for chunk in group_into_chunks(pieces, order, work_sizes.chunk, done=tokens_done):
            yield chunk
            tokens_done = chunk.tokens_before + chunk.tokens
