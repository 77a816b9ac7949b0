"""The random choices of training: which tokens stay, how far windows reach, which negatives.

Subsampling drops some tokens of frequent words. Each token that stays is the centre of a window,
whose reach is the number of words that it takes on each side. Training learns to tell a window's
centre word from negatives, which are words drawn at random. Both are called the window's targets.
Neighbouring windows may form a group, which shares one reach and one set of negatives.

Each choice is a hash of a seed and a position, so it does not depend on who does the work.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ..runtime.arrays import Doubles, Floats, Ids, Longs
from .compiler import inline, kernel
from .rows import prefetch_ids

CERTAIN = 1 << 32  # probabilities are stored as multiples of 1 / CERTAIN
GOLDEN_GAMMA = uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio: odd, and good for hashing
# 2^32 times √2 − 1 in the high half, and times the golden ratio less 1 in the low half.
TURN_STEPS = uint64(0x6A09E667_9E3779B9)
# The columns of an array of windows. A window covers words[START:STOP] and predicts words[CENTRE].
START = 0
CENTRE = 1
STOP = 2

_LOW_HALF = CERTAIN - 1  # a mask for the low 32 bits
_REUSE_LAG = 13  # windows between two uses of a draw of negatives
_PIECES_AHEAD = 2  # between fetching a piece's tokens and using them
_PATHS_AHEAD = 4  # between fetching a path's nodes and using them


class Targets(NamedTuple):
    """Lists of targets, end to end: a list for each group of windows, or each word of a tree."""

    spans: Longs  # (n_lists, 2): each list's start and stop in the other arrays
    ids: Ids  # (n_targets,): rows of the output matrix, which are words or a tree's nodes
    labels: Floats  # 1 for the true word and 0 for a negative. In a tree, 1 is right and 0 is left.
    weights: Floats  # 1, or 0 for a target that does not count


@inline
def random_bits(seed: int, position: int) -> int:
    """64 random bits: the output function of SplitMix64 (Steele et al. 2014)."""
    z = uint64(seed) + uint64(position) * GOLDEN_GAMMA
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> uint64(31)))  # type: ignore[return-value]


@inline
def _below(bits: int, bound: int) -> int:
    """A number from 0 to bound − 1, made of the high half of the bits."""
    return (((bits >> 32) & _LOW_HALF) * bound) >> 32


@inline
def _turned_bits(seed: int, turn: int, position: int) -> int:
    """Random bits, whose two halves each move on round a circle by a fixed step in each turn.

    Each turn is as random as the first. But over a few turns the draws cover the circle evenly,
    where independent ones would leave gaps. So a token stays in close to its due share of them.
    """
    bits = uint64(random_bits(seed, position)) + uint64(turn) * TURN_STEPS
    return np.int64(bits)  # type: ignore[return-value]


@kernel
def draw_windows(
    ids: Ids,
    pieces: Longs,
    keep_chances: Longs,
    window: int,
    group: int,
    seed: int,
    turn: int,
    words: Ids,
    windows: Ids,
) -> int:
    """Subsample pieces of text, lay a window on each token that stays, and count the windows.

    `ids` (n_tokens,) is the corpus. A piece is a short line or a part of a long one, and a row of
    `pieces` (n_pieces, 4) has the token offsets (line start, start, stop, line stop). A piece's
    windows reach into the rest of its line, so cutting a long line loses no pair. `keep_chances`
    has each word's chance of staying, out of CERTAIN. Words past its end take its last value.

    `words` gets the word ids of the tokens that stay, with each piece's context around them. Each
    row of `windows` gets (START, CENTRE, STOP) in `words`. Both need room for every token, and one
    more. A window's reach is drawn from 1 to `window`. The windows may come in groups of
    `group`, which share one reach so that they have more words in common. Then only the first reach
    is drawn, and the rest count on from it in a cycle, whose branches the processor can foresee.

    With one `seed`, each `turn` gives other draws, which `_turned_bits` spreads evenly.
    """
    n_words = 0
    n_windows = 0
    reach = 0
    next_group = 0  # the first window that needs a new reach
    last_listed = len(keep_chances) - 1
    for piece in range(len(pieces)):
        upcoming_piece = min(piece + _PIECES_AHEAD, len(pieces) - 1)
        prefetch_ids(ids, pieces[upcoming_piece, 1])
        line_start = pieces[piece, 0]
        start = pieces[piece, 1]
        stop = pieces[piece, 2]
        line_stop = pieces[piece, 3]

        # Walk back from the piece until `window` tokens stay, and copy those tokens.
        context_start = start
        n_before = 0
        while context_start > line_start and n_before < window:
            context_start -= 1
            draw = _turned_bits(seed, turn, context_start) & _LOW_HALF
            n_before += draw < keep_chances[min(ids[context_start], last_listed)]
        first_word = n_words
        first_window = n_windows
        for offset in range(context_start, start):
            words[n_words] = ids[offset]
            draw = _turned_bits(seed, turn, offset) & _LOW_HALF
            n_words += draw < keep_chances[min(ids[offset], last_listed)]

        # The piece itself takes two passes, so that no look-up waits for the one before. The first
        # borrows a row of `windows` for each token, to note its reach − 1 and whether it stays.
        # The second writes every token to the next free place, and moves on only if it stays.
        centre_shift = n_words - n_windows  # from a window's number to its centre in `words`
        for offset in range(start, stop):
            bits = _turned_bits(seed, turn, offset)
            note = uint64(first_window + offset - start)
            stays = (bits & _LOW_HALF) < keep_chances[uint32(min(ids[uint64(offset)], last_listed))]
            windows[note, 0] = _below(bits, window)
            windows[note, 1] = stays
        for offset in range(start, stop):
            note = uint64(first_window + offset - start)
            noted_reach = windows[note, 0]
            noted_stays = windows[note, 1]
            words[uint64(n_windows + centre_shift)] = ids[uint64(offset)]
            windows[uint64(n_windows), 0] = noted_reach
            n_windows += noted_stays
        n_words = n_windows + centre_shift

        # Copy the tokens after the piece, until `window` of them stay.
        offset = stop
        n_after = 0
        while offset < line_stop and n_after < window:
            draw = _turned_bits(seed, turn, offset) & _LOW_HALF
            stays = draw < keep_chances[min(ids[offset], last_listed)]
            words[n_words] = ids[offset]
            n_words += stays
            n_after += stays
            offset += 1

        # Turn the noted reaches into the windows' bounds.
        for i in range(first_window, n_windows):
            bounds = windows[uint64(i)]
            if i == next_group:
                if group == 1 or i == 0:
                    reach = 1 + bounds[0]
                else:
                    reach = 1 if reach == window else reach + 1
                next_group = i + group
            centre = i + centre_shift
            bounds[CENTRE] = centre
            bounds[START] = max(first_word, centre - reach)
            bounds[STOP] = min(n_words, centre + reach + 1)
    return n_windows


@kernel
def fill_alias_table(shares: Doubles, table: Longs) -> None:
    """Fill `table` (n_words,) for drawing words by Walker's alias method.

    `shares` (n_words,) are the words' chances, scaled to a mean of 1. They are overwritten.
    A draw picks an entry i at random. Its low half is the chance of keeping word i, out of CERTAIN,
    and its high half is the alias: the word to take otherwise.
    """
    n_words = len(shares)
    for word in range(n_words):
        table[word] = word << 32  # each word starts as its own alias
    large = 0  # the next word with a share of at least 1, which can fill up a smaller word's entry
    for word in range(n_words):
        small = word
        while shares[small] < 1:
            while large < n_words and shares[large] < 1:
                large += 1
            if large == n_words:
                break
            if table[small] >> 32 != small:  # this entry has its alias already
                break
            table[small] = (large << 32) | int(max(shares[small], 0.0) * CERTAIN)
            shares[large] -= 1 - shares[small]
            small = large  # the large word may have become small itself


def alias_shares(table: Longs) -> Doubles:
    """The chance (n_words,) of drawing each word from an alias `table` (n_words,)."""
    n_words = len(table)
    as_itself = (table & _LOW_HALF) / CERTAIN
    as_alias = np.bincount(table >> 32, weights=1 - as_itself, minlength=n_words)
    chances: Doubles = (as_itself + as_alias) / n_words
    return chances


@cache
def target_drawer(group: int, reuse: int, n_negatives: int, row_size: int) -> Callable[..., None]:
    """The kernel that draws negatives for groups of `group` windows.

    Fetching negatives from memory costs more than the arithmetic. So one draw serves `reuse` groups
    (a power of two), which lie far enough apart to have different contexts.

    A group's targets are padded to `row_size`. The sizes are compiled in, so short loops unroll.
    """
    lag = (_REUSE_LAG // group) | 1  # in groups. It is odd, so that fresh draws are spread evenly.
    n_used = group + n_negatives

    def draw_targets(
        words: Ids,
        windows: Ids,
        alias_table: Longs,
        seed: int,
        spans: Longs,
        targets: Ids,
        labels: Floats,
        weights: Floats,
    ) -> None:
        """Give each group of windows its targets: its centre words, its negatives, and padding.

        `words` and `windows` are from `draw_windows`. The last four arrays are filled in:

        spans (n_groups, 2): each group's start and stop in the flattened `targets`.
        targets (n_groups, row_size): word ids.
        labels (n_groups or more, row_size): 1 for a centre word, and otherwise 0.
        weights (group, n_groups or more, row_size): whether a target counts in each window of its
            group. As in word2vec, a negative that is a window's centre word does not count there.
        """
        last_window = len(windows) - 1

        # The first `lag` groups get a fresh draw, and so does each group whose number is a multiple
        # of `reuse`. These draws come first, so that their look-ups in memory overlap.
        for i in range(len(spans)):
            if i < lag or i & (reuse - 1) == 0:
                for k in range(group, n_used):
                    bits = random_bits(seed, i * row_size + k)
                    word = _below(bits, len(alias_table))
                    entry = alias_table[uint64(word)]
                    keeps_word = (bits & _LOW_HALF) < (entry & _LOW_HALF)
                    alias = entry >> 32
                    # This picks the word or its alias without a branch.
                    targets[i, uint64(k)] = alias + keeps_word * (word - alias)

        for i in range(len(spans)):
            # A group without a fresh draw copies the negatives of an earlier group.
            source = uint64(i if i < lag or i & (reuse - 1) == 0 else i - lag)
            for j in range(group):
                window = min(group * i + j, last_window)  # the last group may be short
                targets[i, j] = words[uint32(windows[uint64(window), CENTRE])]
                labels[i, j] = 1
                for member in range(group):  # a centre word counts only in its own window
                    weights[member, i, j] = member == j
            # The negatives follow. The padding after them repeats the first target, with weight 0.
            for k in range(group, row_size):
                word = targets[source, uint64(k)] if k < n_used else targets[i, 0]
                targets[i, uint64(k)] = word
                labels[i, uint64(k)] = 0
                for j in range(group):
                    weights[j, i, uint64(k)] = (k < n_used) & (word != targets[i, j])
            span_start = i * row_size
            span_stop = (i + 1) * row_size
            spans[i, 0] = span_start
            spans[i, 1] = span_stop

    # Numba links and caches code by name.
    draw_targets.__qualname__ += f"_{group}_{reuse}_{n_negatives}_{row_size}"
    return kernel(draw_targets)


@kernel
def copy_paths(words: Ids, windows: Ids, paths: Targets, targets: Targets) -> int:
    """Give each window its centre word's path through a tree, and return the number of nodes.

    `words` and `windows` are from `draw_windows`. `paths` has a list of nodes for each word of the
    vocabulary, and `targets` gets a list for each window.
    """
    spans = targets.spans
    n_nodes = 0
    # Each window's span in `paths` comes first, since these look-ups can overlap.
    for i in range(len(windows)):
        for side in range(2):
            word = words[uint32(windows[i, CENTRE])]
            spans[i, side] = paths.spans[uint32(word), side]
    for i in range(len(windows)):
        upcoming_window = min(i + _PATHS_AHEAD, len(windows) - 1)
        prefetch_ids(paths.ids, spans[upcoming_window, 0])
        shift = n_nodes - spans[i, 0]  # turns the span in `paths` into the span in `targets`
        for source in range(uint64(spans[i, 0]), uint64(spans[i, 1])):
            node = paths.ids[source]
            turn = paths.labels[source]
            weight = paths.weights[source]
            targets.ids[uint64(n_nodes)] = node
            targets.labels[uint64(n_nodes)] = turn
            targets.weights[uint64(n_nodes)] = weight
            n_nodes += 1
        for side in range(2):
            spans[i, side] += shift
    return n_nodes
