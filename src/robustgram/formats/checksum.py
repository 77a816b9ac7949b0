"""A checksum of an array that is as quick as reading it. Files hold it, so it cannot change."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.spool import release

_LANES = 2039  # a prime, so that rows or pages that change places fall in other lanes
_ROWS = 4096  # summed at a time


def checksum(array: NDArray[Any]) -> int:
    """The CRC-32 of the array's form, of its 32-bit words summed in lanes, and of the rest.

    A CRC of every byte would take longer than all the rest of loading a model.
    """
    data = array.reshape(-1).view(np.uint8)
    whole = len(data) - len(data) % (4 * _LANES)
    rows, sums = data[:whole].view("<u4").reshape(-1, _LANES), np.zeros(_LANES, "<u4")
    for start in range(0, len(rows), _ROWS):
        sums += rows[start : start + _ROWS].sum(axis=0, dtype=np.uint32)
        release(array)
    form = " ".join([array.dtype.str, *map(str, array.shape)]).encode()
    return zlib.crc32(form + sums.tobytes() + data[whole:].tobytes())
