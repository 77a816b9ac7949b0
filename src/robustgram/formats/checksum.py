"""A checksum of an array that is as quick as reading it. Files hold it, so it cannot change."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..runtime.spool import release

_LANES = 2039  # a prime, so that rows or pages that change places fall in other lanes
_ROW_BYTES = 4 * _LANES  # a 32-bit integer for each lane
_ROWS_AT_A_TIME = 4096


def checksum(array: NDArray[Any]) -> int:
    """The checksum of an array of any type and shape.

    The array's bytes are read as rows of 2,039 32-bit integers, and each column, or lane, is summed
    modulo 2³². The result is the CRC-32 of the type and shape, those sums, and the bytes that are
    left over. A CRC of every byte would take longer than all the rest of loading a model.
    """
    data = array.reshape(-1).view(np.uint8)
    end_of_rows = len(data) - len(data) % _ROW_BYTES
    rows = data[:end_of_rows].view("<u4").reshape(-1, _LANES)
    lane_sums = np.zeros(_LANES, "<u4")
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        lane_sums += rows[start : start + _ROWS_AT_A_TIME].sum(axis=0, dtype=np.uint32)
        release(array)  # so that a memory-mapped array is never all in memory at once
    type_and_shape = " ".join([array.dtype.str, *map(str, array.shape)])  # such as "<f4 18 13"
    return zlib.crc32(type_and_shape.encode() + lane_sums.tobytes() + data[end_of_rows:].tobytes())
