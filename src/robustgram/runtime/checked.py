"""An array in a mapped file, of which each part is checked for damage when it is first read."""

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import spool
from .arrays import Bytes, Ids
from .cores import cores
from .errors import RobustgramError
from .parallel import Team

_PAGE = 1 << 14  # bytes that have one checksum. Files hold them, so it cannot change.
_PAGES = 1 << 10  # that are summed at a time
_THREADS = 4  # that do so, which is enough to keep the memory busy


def _bytes(array: NDArray[Any]) -> Bytes:
    return array.reshape(-1).view(np.uint8)


def _sums(data: Bytes) -> Ids:
    pages, rest = np.split(data, [len(data) - len(data) % _PAGE])
    sums = pages.view("<i4").reshape(-1, _PAGE // 4).sum(axis=1, dtype=np.int32)
    return np.append(sums, _sums(np.pad(rest, (0, _PAGE - len(rest))))) if len(rest) else sums


def checksums(array: NDArray[Any]) -> Ids:
    """For each page, the sum of its 32-bit words."""
    data, found = _bytes(array), [np.zeros(0, np.int32)]
    for start in range(0, len(data), _PAGE * _PAGES):
        found.append(_sums(data[start : start + _PAGE * _PAGES]))
        spool.release(array)
    return np.concatenate(found)


class Checked:
    def __init__(self, array: NDArray[Any], sums: Ids, complaint: str) -> None:
        self.base, self._sums, self._complaint = array, sums, complaint
        self._data, self._sound = _bytes(array), bytearray(len(sums))

    def __len__(self) -> int:
        return len(self.base)

    def _check(self, start: int, stop: int) -> None:
        last = -(-stop // _PAGE)
        while (first := self._sound.find(0, start // _PAGE, last)) >= 0:
            end = min(first + _PAGES, last)
            if (_sums(self._data[first * _PAGE : end * _PAGE]) != self._sums[first:end]).any():
                raise RobustgramError(self._complaint)
            self._sound[first:end], start = b"\1" * (end - first), end * _PAGE
            spool.trim(self.base)

    def __getitem__(self, part: slice) -> NDArray[Any]:
        start, stop, _ = part.indices(len(self.base))
        self._check(start * self.base.itemsize, stop * self.base.itemsize)
        return self.base[part]

    def whole(self) -> NDArray[Any]:
        size, step = len(self._data), _PAGE * _PAGES
        with Team(min(cores(), 1 + size // step, _THREADS)) as team:
            deque(
                team.map(lambda at: self._check(at, min(at + step, size)), range(0, size, step)), 0
            )
        return self.base


def whole(array: NDArray[Any] | Checked) -> NDArray[Any]:
    return array.whole() if isinstance(array, Checked) else array
