"""The random choices of training: which tokens stay, how far windows reach, which negatives.

Each choice is a hash of a seed and a position, so it does not depend on who does the work.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..runtime.arrays import Doubles, Floats, Ids, Longs
from .compiler import inline, kernel
from .rows import prefetch_ids

CERTAIN = 1 << 32  # probabilities are stored as multiples of 1 / CERTAIN
_LOW = CERTAIN - 1
_LAG = 13  # windows between two uses of a draw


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
    ids: Ids,
    pieces: Longs,
    keep: Longs,
    window: int,
    group: int,
    seed: int,
    words: Ids,
    windows: Ids,
) -> int:
    """Subsample the pieces into `words`, lay a window on each word, and return their number.

    A piece is (line start, start, stop, line stop). Its windows reach into the rest of its line,
    so cutting a long line loses no pair. A window is (start, centre, stop) in `words`.
    Each `group` of windows takes the reach of its first, so that they overlap the more.
    Words past the end of `keep` take its last value.
    """
    size = count = reach = renewal = 0
    rare = len(keep) - 1
    for piece in range(len(pieces)):
        prefetch_ids(ids, pieces[min(piece + 2, len(pieces) - 1), 1])
        line_start, start = pieces[piece, 0], pieces[piece, 1]
        stop, line_stop = pieces[piece, 2], pieces[piece, 3]
        at, before = start, 0
        while at > line_start and before < window:
            at -= 1
            before += (random_bits(seed, at) & _LOW) < keep[min(ids[at], rare)]
        left, first, after = size, count, 0
        for at in range(at, start):  # noqa: B020
            words[size] = ids[at]
            size += (random_bits(seed, at) & _LOW) < keep[min(ids[at], rare)]
        shift = size - count
        for at in range(start, stop):  # two passes, so that no look-up waits for the one before
            bits, place = random_bits(seed, at), np.uint64(first + at - start)
            kept = (bits & _LOW) < keep[np.uint32(min(ids[np.uint64(at)], rare))]
            windows[place, 0], windows[place, 1] = _below(bits, window), kept
        for at in range(start, stop):
            place = np.uint64(first + at - start)
            drawn, kept = windows[place, 0], windows[place, 1]
            words[np.uint64(count + shift)] = ids[np.uint64(at)]
            windows[np.uint64(count), 0] = drawn
            count += kept
        size, at = count + shift, stop
        while at < line_stop and after < window:
            kept = (random_bits(seed, at) & _LOW) < keep[min(ids[at], rare)]
            words[size] = ids[at]
            size, after, at = size + kept, after + kept, at + 1
        for i in range(first, count):
            row = windows[np.uint64(i)]
            if i == renewal:
                reach, renewal = 1 + row[0], i + group
            row[1] = centre = i + shift
            row[0], row[2] = max(left, centre - reach), min(size, centre + reach + 1)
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


@cache
def target_drawer(group: int, reuse: int) -> Callable[..., None]:
    """Fetching negatives from memory costs more than the arithmetic, so one draw serves `reuse`
    groups of windows (a power of two), which lie far enough apart to have different contexts.
    """
    lag = _LAG // group | 1  # odd, so that fresh draws are spread evenly

    def draw_targets(
        words: Ids,
        windows: Ids,
        table: Longs,
        negative: int,
        seed: int,
        spans: Longs,
        targets: Ids,
        labels: Floats,
        weights: Floats,
    ) -> None:
        """Give each group a row of `targets`: its centres, its negatives, and padding.

        weights[j] is for each group's window j. As in word2vec, a negative that is a window's
        centre word counts for nothing there.
        A span is (start, stop) in the flattened `targets`.
        """
        each, used, last = targets.shape[1], group + negative, len(windows) - 1
        for i in range(len(spans)):  # the draws come first, so that their look-ups overlap
            if i < lag or i & (reuse - 1) == 0:
                for k in range(group, used):
                    bits = random_bits(seed, i * each + k)
                    word = _below(bits, len(table))
                    entry = table[np.uint64(word)]
                    stays = (bits & _LOW) < (entry & _LOW)
                    targets[i, np.uint64(k)] = (entry >> 32) + stays * (word - (entry >> 32))
        for i in range(len(spans)):
            source = np.uint64(i if i < lag or i & (reuse - 1) == 0 else i - lag)
            for j in range(group):
                targets[i, j] = words[np.uint32(windows[np.uint64(min(group * i + j, last)), 1])]
                labels[i, j] = 1
                for other in range(group):
                    weights[other, i, j] = other == j
            for k in range(group, each):
                word = targets[source, np.uint64(k)] if k < used else targets[i, 0]
                targets[i, np.uint64(k)], labels[i, np.uint64(k)] = word, 0
                for j in range(group):
                    weights[j, i, np.uint64(k)] = (k < used) & (word != targets[i, j])
            spans[i, 0], spans[i, 1] = i * each, (i + 1) * each

    draw_targets.__qualname__ += f"_{group}_{reuse}"
    return kernel(draw_targets)


@kernel
def lay_paths(
    words: Ids,
    windows: Ids,
    paths: tuple[Longs, Ids, Floats, Floats],
    laid: tuple[Longs, Ids, Floats, Floats],
) -> int:
    """Copy each centre word's path from a tree's spans, nodes, turns and weights to four such
    arrays, with a span for each window. Return the number of nodes.
    """
    spans, size = laid[0], 0
    for i in range(len(windows)):  # these look-ups overlap, which those in the next loop do not
        for part in range(2):
            spans[i, part] = paths[0][np.uint32(words[np.uint32(windows[i, 1])]), part]
    for i in range(len(windows)):
        prefetch_ids(paths[1], spans[min(i + 4, len(windows) - 1), 0])
        shift = size - spans[i, 0]
        for at in range(np.uint64(spans[i, 0]), np.uint64(spans[i, 1])):
            to = np.uint64(size)
            laid[1][to], laid[2][to], laid[3][to] = paths[1][at], paths[2][at], paths[3][at]
            size += 1
        for part in range(2):
            spans[i, part] += shift
    return size
