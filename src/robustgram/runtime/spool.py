"""Arrays that may be larger than memory. Past a size they move to a file, which is mapped.

The file has no name, so the system removes it however the process ends. A mapped page counts as
memory once it is read, so code that passes over such an array calls `release` as it goes.
"""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .arrays import Longs
from .errors import RobustgramError

HELD = 1 << 26  # bytes that a spool keeps in memory
_ROOMY = 1 << 30  # bytes of a mapped file that may all be in memory
_SWEPT = 1 << 26  # bytes of a larger one between releases
BLOCK = 1 << 20  # items that are worked on at a time


class Spool:
    """Collects an array a part at a time. It may keep this `share` of HELD in memory."""

    def __init__(self, kind: DTypeLike, share: float = 1) -> None:
        self.size, self._limit = 0, share * HELD / np.dtype(kind).itemsize
        self._held: NDArray[Any] = np.empty(0, kind)
        self._file: IO[bytes] | None = None

    def append(self, values: NDArray[Any]) -> None:
        part = np.ascontiguousarray(values, self._held.dtype).ravel()
        earlier = self._held[: self.size]
        self.size += len(part)
        if self.size <= self._limit:
            if self.size > len(self._held):  # room that is not written to costs no memory
                self._held = np.empty(int(min(4 * self.size, self._limit)), part.dtype)
                self._held[: len(earlier)] = earlier
            self._held[len(earlier) : self.size] = part
            return
        try:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines([earlier.view(np.uint8).data, part.view(np.uint8).data])
            self._file.flush()
        except OSError as error:
            raise RobustgramError(
                f"Cannot write a temporary file in {tempfile.tempdir or 'the usual folders'}: "
                f"{error.strerror}. Make room there, or set TMPDIR to a folder on a larger disk."
            ) from None
        self._held = np.empty(0, part.dtype)

    def finish(self) -> NDArray[Any]:
        """All that was appended, as one flat array."""
        if not self._file:
            return self._held[: self.size]
        with self._file:
            return np.asarray(np.memmap(self._file, self._held.dtype, "r+"))

    def __del__(self) -> None:
        with suppress(OSError):  # closing writes what a full disk refused, and fails again
            if self._file:
                self._file.close()


def _mapping(array: Any) -> mmap.mmap | None:
    while not (array is None or isinstance(array, mmap.mmap)):
        array = getattr(array, "base", None)
    return array


def is_mapped(array: NDArray[Any]) -> bool:
    return _mapping(array) is not None


def release(*arrays: Any) -> None:
    """Give back the memory of mapped arrays. Their values stay, and are read again on use."""
    for mapping in map(_mapping, arrays):
        if mapping is not None and hasattr(mmap, "MADV_DONTNEED"):
            mapping.madvise(mmap.MADV_DONTNEED)


def trim(array: Any) -> None:
    """Release an array if its file is too large to be held. A smaller one is read faster so."""
    if _is_large(array):
        release(array)


def _is_large(array: Any) -> bool:
    return (mapping := _mapping(array)) is not None and len(mapping) > _ROOMY


def scattered(array: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """The items at some places. Those past an end are clipped to it."""
    found, flat = np.empty(places.size, array.dtype), places.ravel()
    for part in in_parts(array, flat):
        found[part] = array.take(flat[part], mode="clip")
    return found.reshape(places.shape)


def in_parts(array: NDArray[Any], places: NDArray[Any]) -> Iterator[Any]:
    """Indices of these places. A large file is swept once, and released behind each stretch.

    Reading one item maps up to 2 MB around it, which costs more than the reading.
    """
    if not _is_large(array):
        yield slice(None)
        return
    order = places.argsort()
    cuts = np.arange(0, len(array), _SWEPT // array.itemsize)[1:]
    for part in np.split(order, places[order].searchsorted(cuts)):
        if len(part):
            yield part
            release(array)


def blocks(array: NDArray[Any], overlap: int = 0) -> Iterator[NDArray[Any]]:
    for start in range(0, len(array) - overlap, BLOCK):
        yield array[start : start + BLOCK + overlap]
        release(array)


def spanned(starts: Longs, stops: Longs) -> Iterator[tuple[Longs, Longs]]:
    """The places in these spans, and the number of each one's span, a block at a time."""
    ends = np.cumsum(stops - starts)
    for at in range(0, ends[-1] if len(ends) else 0, BLOCK):
        stop = min(at + BLOCK, ends[-1])
        first, last = np.searchsorted(ends, [at, stop - 1], "right")
        sizes = np.diff(np.minimum(ends[first : last + 1], stop), prepend=at)
        owners = np.repeat(np.arange(first, last + 1), sizes)
        yield np.arange(at, stop) + stops[owners] - ends[owners], owners
