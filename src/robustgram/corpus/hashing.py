"""Quick hashes of many values at once, which are the same in every run and on every machine."""

import zlib
from collections.abc import Iterable

import numpy as np

from ..runtime.arrays import Bits

# This is 2⁶⁴ over the golden ratio. A product with it, which wraps around, spreads the bits well.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_strings(values: Iterable[object]) -> Bits:
    """The CRC-32 (n_values,) of each value as a string."""
    checksums = (zlib.crc32(str(value).encode(errors="replace")) for value in values)
    return np.fromiter(checksums, np.uint64)


def mix_bits(values: Bits) -> Bits:
    """A hash (n,) of each of `values` (n,), in which similar values are far apart."""
    values = values * HASH_MULTIPLIER
    return (values ^ (values >> np.uint64(32))) * HASH_MULTIPLIER
