"""Find the runs of tokens that a piece of text shares with earlier pieces, by a Bloom filter.

`ids` (n_tokens,) has the word id of each token.
"""

from typing import Any

from numpy import uint64

from ..runtime.arrays import Bits, Ids, Longs
from .compiler import kernel
from .sampling import GOLDEN_GAMMA, random_bits

# What `count_repeats` does with a piece. The two are bits, and may be combined.
LOOK = 1
ENTER = 2
_FILTER_BITS = 4  # the bits that a run of tokens sets in the Bloom filter, all in one slot


@kernel
def count_repeats(
    ids: Ids, pieces: Longs, salts: Longs, size: int, bloom_filter: Bits, steps: int, repeats: Longs
) -> None:
    """For each piece of text, count its runs of `size` tokens that earlier pieces have too.

    `pieces` (n_pieces, 2) has token offsets, start and stop. Only pieces with the same value in
    `salts` (n_pieces,) can match. The counts are added to `repeats` (n_pieces,).

    `bloom_filter` is a Bloom filter of runs, whose length is a power of two. `steps` says whether a
    piece is looked up in the filter (LOOK), entered in it (ENTER), or first one and then the other.
    """
    # Each piece gets two passes, one for each step, so that its runs do not match one another.
    for pass_number in range(2 * len(pieces)):
        piece = pass_number // 2
        # LOOK + 1 is ENTER, so a piece's first pass looks and its second enters. A step that is not
        # among `steps` becomes 0, and its pass is then given no runs.
        step = steps & (LOOK + pass_number % 2)
        first_run_end = pieces[piece, 0] + size - 1
        stop = pieces[piece, 1] if step else 0
        for run_end in range(first_run_end, stop):
            run_hash: Any = uint64(random_bits(salts[piece], 0))
            for offset in range(run_end + 1 - size, run_end + 1):
                run_hash = (run_hash + uint64(ids[uint64(offset)])) * GOLDEN_GAMMA

            # The low bits choose a slot. From the top, each six bits choose one of its 64 bits.
            bits = uint64(random_bits(run_hash, 1))
            mask = uint64(0)
            for k in range(_FILTER_BITS):
                bit_number = (bits >> uint64(58 - 6 * k)) & uint64(63)
                mask |= uint64(1) << bit_number
            slot = bits & uint64(len(bloom_filter) - 1)
            if step == LOOK:
                repeats[piece] += (bloom_filter[slot] & mask) == mask
            else:
                bloom_filter[slot] |= mask
