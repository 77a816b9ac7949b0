"""The random choices of training: which tokens stay, how far windows reach, which negatives.

Each choice is a hash of a seed and a position, so it does not depend on who does the work.
"""

import numpy as np

from ..arrays import Doubles, Floats, Ids, Longs
from .compiler import inline, kernel
from .tile import TILE

CERTAIN = 1 << 32  # probabilities are stored as multiples of 1 / CERTAIN
_LOW = CERTAIN - 1
_LAG = 13  # odd, so that fresh draws are spread evenly among the windows


@inline
def random_bits(seed: int, position: int) -> int:
    """64 random bits: the output function of SplitMix64 (Steele et al. 2014)."""
    z = np.uint64(seed) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inline
def _below(bits: int, bound: int) -> int:
    """A number from 0 to bound − 1, made of the high half of the bits."""
    return (((bits >> 32) & _LOW) * bound) >> 32


@kernel
def draw_windows(
    ids: Ids, pieces: Longs, keep: Longs, window: int, seed: int, words: Ids, windows: Ids
) -> int:
    """Subsample the pieces into `words`, lay a window on each word, and return their number.

    A piece is (line start, start, stop, line stop). Its windows reach into the rest of its line,
    so cutting a long line loses no pair. A window is (start, centre, stop) in `words`.
    """
    size = count = 0
    for piece in range(len(pieces)):
        line_start, start = pieces[piece, 0], pieces[piece, 1]
        stop, line_stop = pieces[piece, 2], pieces[piece, 3]
        at, before = start, 0
        while at > line_start and before < window:
            at -= 1
            before += (random_bits(seed, at) & _LOW) < keep[ids[at]]
        left, first, after = size, count, 0
        while at < line_stop and after < window:
            word, bits = ids[at], random_bits(seed, at)
            kept = (bits & _LOW) < keep[word]
            words[size] = word
            windows[count, 0], windows[count, 1] = 1 + _below(bits, window), size
            size += kept
            count += kept & (at >= start) & (at < stop)
            after += kept & (at >= stop)
            at += 1
        for i in range(first, count):
            reach, centre = windows[i, 0], windows[i, 1]
            windows[i, 0], windows[i, 2] = max(left, centre - reach), min(size, centre + reach + 1)
    return count


@kernel
def fill_alias_table(shares: Doubles, table: Longs) -> None:
    """Walker's alias method, for shares of mean 1, which are used up.

    Entry i packs the chance of keeping i (low half) with the word to take otherwise (high half).
    """
    size = len(shares)
    for word in range(size):
        table[word] = word << 32
    large = 0
    for word in range(size):
        small = word
        while shares[small] < 1:
            while large < size and shares[large] < 1:
                large += 1
            if large == size or table[small] >> 32 != small:
                break
            table[small] = (large << 32) | int(max(shares[small], 0.0) * CERTAIN)
            shares[large] -= 1 - shares[small]
            small = large  # it may have become small itself


def alias_shares(table: Longs) -> Doubles:
    """The chance of drawing each word from an alias table."""
    stays = (table & _LOW) / CERTAIN
    chances: Doubles = (stays + np.bincount(table >> 32, 1 - stays, len(table))) / len(table)
    return chances


@kernel
def draw_targets(
    words: Ids,
    windows: Ids,
    table: Longs,
    negative: int,
    reuse: int,
    seed: int,
    spans: Longs,
    targets: Ids,
    weights: Floats,
) -> None:
    """Give each window a row of `targets`: its centre, its negatives, and padding of weight 0.

    Fetching negatives from memory costs more than the arithmetic, so one draw serves `reuse`
    windows (a power of two), which lie far enough apart to have different context words.
    As in word2vec, a negative that is the centre word counts for nothing.
    A span is (start, end of the rows to prefetch, stop) in the flattened `targets`.
    """
    each = targets.shape[1]
    for i in range(len(windows)):
        centre = words[windows[i, 1]]
        row, weight = targets[i], weights[i]
        fresh = i < _LAG or i & (reuse - 1) == 0
        if fresh:
            for k in range(1, each):
                bits = random_bits(seed, i * each + k)
                word = _below(bits, len(table))
                entry = table[np.uint64(word)]
                stays = (bits & _LOW) < (entry & _LOW)
                row[k] = (entry >> 32) + stays * (word - (entry >> 32))
        else:
            for k in range(1, each):
                row[k] = targets[np.uint64(i - _LAG), k]
        row[0] = centre
        seen, clash = 0, 0  # a set of 64 bits: most rows have no repeat to look for
        for k in range(each):
            bit = 1 << (row[k] & 63)
            clash |= seen & bit
            seen |= bit
            weight[k] = k <= negative
        if clash:
            for k in range(1, negative + 1):
                first = k - k % TILE
                while row[first] != row[k]:
                    first += 1
                weight[k] = 0
                weight[first] += row[k] != centre
        spans[i, 0], spans[i, 2] = i * each, (i + 1) * each
        spans[i, 1] = i * each + (each if fresh else 1)
