"""An array in a mapped file, of which each part is checked for damage when it is first read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import spool
from .arrays import Bytes, Ids
from .cores import cores
from .errors import RobustgramError
from .parallel import Team

_PAGE_BYTES = 1 << 14  # A page has one checksum. Files hold the checksums, so this cannot change.
_BATCH_PAGES = 1 << 10  # pages that are summed at a time
_BATCH_BYTES = _PAGE_BYTES * _BATCH_PAGES
_MOST_THREADS = 4  # More threads would sum no faster, since the speed of memory is the limit.


def _as_bytes(array: NDArray[Any]) -> Bytes:
    return array.reshape(-1).view(np.uint8)


def _page_sums(data: Bytes) -> Ids:
    """The checksums (n_pages,) of `data` (n_bytes,). A short last page is padded with zeros."""
    full_pages, remainder = np.split(data, [len(data) - len(data) % _PAGE_BYTES])
    words = full_pages.view("<i4").reshape(-1, _PAGE_BYTES // 4)
    sums: Ids = words.sum(axis=1, dtype=np.int32)
    if not len(remainder):
        return sums
    last_page = np.pad(remainder, (0, _PAGE_BYTES - len(remainder)))
    return np.append(sums, _page_sums(last_page))


def checksums(array: NDArray[Any]) -> Ids:
    """The checksums (n_pages,) of an array of any shape: the sum of each page's 32-bit words."""
    data = _as_bytes(array)
    sums = [np.zeros(0, np.int32)]
    for start in range(0, len(data), _BATCH_BYTES):
        sums.append(_page_sums(data[start : start + _BATCH_BYTES]))
        spool.release(array)  # frees the memory that a mapped file has taken. The values stay.
    return np.concatenate(sums)


class Checked:
    """Stands in for a flat `array`, and checks the pages of each slice that is taken.

    `sums` (n_pages,) is what `checksums` gave when the file was written. A page that no longer
    matches raises an error with the message `complaint`.
    """

    def __init__(self, array: NDArray[Any], sums: Ids, complaint: str) -> None:
        self.base = array  # `spool.release` finds the mapped file under this name, as for a view
        self._sums = sums
        self._complaint = complaint
        self._data = _as_bytes(array)
        self._is_verified = bytearray(len(sums))  # 1 for each page that has passed its check

    def __len__(self) -> int:
        return len(self.base)

    def _verify(self, start: int, stop: int) -> None:
        """Check the pages that hold the bytes from `start` to `stop`, unless they have passed."""
        stop_page = (stop + _PAGE_BYTES - 1) // _PAGE_BYTES
        # `find` gives the first page in the range that has not passed, or −1 if all have.
        first_page = self._is_verified.find(0, start // _PAGE_BYTES, stop_page)
        while first_page >= 0:
            batch_stop = min(first_page + _BATCH_PAGES, stop_page)
            batch = self._data[first_page * _PAGE_BYTES : batch_stop * _PAGE_BYTES]
            if (_page_sums(batch) != self._sums[first_page:batch_stop]).any():
                raise RobustgramError(self._complaint)
            self._is_verified[first_page:batch_stop] = b"\1" * (batch_stop - first_page)
            spool.release_if_large(self.base)
            first_page = self._is_verified.find(0, batch_stop, stop_page)

    def __getitem__(self, part: slice) -> NDArray[Any]:
        start, stop, step = part.indices(len(self.base))
        assert step > 0
        self._verify(start * self.base.itemsize, stop * self.base.itemsize)
        return self.base[part]

    def whole(self) -> NDArray[Any]:
        """The plain array, once all its pages have been checked."""
        n_bytes = len(self._data)

        def verify_batch(start: int) -> None:
            self._verify(start, min(start + _BATCH_BYTES, n_bytes))

        n_threads = min(cores(), 1 + n_bytes // _BATCH_BYTES, _MOST_THREADS)
        with Team(n_threads) as team:
            list(team.map(verify_batch, range(0, n_bytes, _BATCH_BYTES)))
        return self.base


def whole(array: NDArray[Any] | Checked) -> NDArray[Any]:
    """A plain array as it is, or a `Checked` one once all its pages have been checked."""
    return array.whole() if isinstance(array, Checked) else array
