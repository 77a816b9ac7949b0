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

MEMORY_BYTES = 1 << 26  # bytes that a spool keeps in memory
BLOCK = 1 << 20  # items that are worked on at a time
_LARGE_FILE_BYTES = 1 << 30  # A mapped file of up to this many bytes may be in memory all at once.
_SWEEP_BYTES = 1 << 26  # bytes of a larger file that are read between releases
_GROWTH_FACTOR = 4  # of a spool's buffer. Room that is not written to costs no memory.


class Spool:
    """Collects a flat array of this `dtype`, a part at a time.

    The items move to a file once they take more than this `share` of MEMORY_BYTES.
    """

    def __init__(self, dtype: DTypeLike, share: float = 1) -> None:
        self.size = 0  # items so far
        self._most_in_memory = share * MEMORY_BYTES / np.dtype(dtype).itemsize
        self._buffer: NDArray[Any] = np.empty(0, dtype)  # empty once the items are in the file
        self._file: IO[bytes] | None = None

    def append(self, values: NDArray[Any]) -> None:
        """Add the items of an array of any shape, converted to the spool's dtype."""
        new_items = np.ascontiguousarray(values, self._buffer.dtype).ravel()
        buffered_items = self._buffer[: self.size]  # none, once the items have moved to the file
        self.size += len(new_items)
        if self.size > self._most_in_memory:
            self._write_to_file(buffered_items, new_items)
            self._buffer = np.empty(0, new_items.dtype)
            return
        if self.size > len(self._buffer):
            capacity = int(min(_GROWTH_FACTOR * self.size, self._most_in_memory))
            self._buffer = np.empty(capacity, new_items.dtype)
            self._buffer[: len(buffered_items)] = buffered_items
        self._buffer[len(buffered_items) : self.size] = new_items

    def _write_to_file(self, *arrays: NDArray[Any]) -> None:
        """Add flat arrays to the end of the file, which is opened on first need."""
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines([array.view(np.uint8).data for array in arrays])
            self._file.flush()
        except OSError as error:
            folder = tempfile.tempdir or "the usual folders"
            raise RobustgramError(
                f"Cannot write a temporary file in {folder}: {error.strerror}. "
                "Make room there, or set TMPDIR to a folder on a larger disk."
            ) from None

    def finish(self) -> NDArray[Any]:
        """All the items that were appended, as one array (size,). Call it once, at the end."""
        if self._file is None:
            return self._buffer[: self.size]
        with self._file:
            return np.asarray(np.memmap(self._file, self._buffer.dtype, "r+"))

    def __del__(self) -> None:
        with suppress(OSError):  # closing writes what a full disk refused, and fails again
            if self._file is not None:
                self._file.close()


def _mapping_behind(array: Any) -> mmap.mmap | None:
    """The mapped file of which an array is a view, or None for an array in memory."""
    while array is not None and not isinstance(array, mmap.mmap):
        array = getattr(array, "base", None)
    return array


def is_mapped(array: NDArray[Any]) -> bool:
    return _mapping_behind(array) is not None


def _is_in_large_file(array: Any) -> bool:
    mapping = _mapping_behind(array)
    return mapping is not None and len(mapping) > _LARGE_FILE_BYTES


def release(*arrays: Any) -> None:
    """Give back the memory of mapped arrays. Their values stay, and are read again on use."""
    for array in arrays:
        mapping = _mapping_behind(array)
        if mapping is not None and hasattr(mmap, "MADV_DONTNEED"):
            mapping.madvise(mmap.MADV_DONTNEED)


def release_if_large(array: Any) -> None:
    """Release an array only if its file is large. A small file is read faster if it stays."""
    if _is_in_large_file(array):
        release(array)


def take_scattered(array: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
    """`array[indices]` for a flat array, without ever having all of a large file in memory.

    `indices` may have any shape, which is the result's too. An index past an end of the
    array is clipped to that end.
    """
    items = np.empty(indices.size, array.dtype)
    flat_indices = indices.ravel()
    for part in in_parts(array, flat_indices):
        items[part] = array.take(flat_indices[part], mode="clip")
    return items.reshape(indices.shape)


def in_parts(array: NDArray[Any], indices: NDArray[Any]) -> Iterator[Any]:
    """Divide `indices` (n,) into parts, by the stretch of `array` that they point into.

    Each part is a slice or an array that selects from `indices`. When one item of a file is read,
    the system maps up to 2 MB around it, so scattered reads soon fill the memory, and mapping the
    same stretch again takes time. So a large file is swept once, from its start, and its memory is
    released after each stretch. For any other array there is one part.
    """
    if not _is_in_large_file(array):
        yield slice(None)
        return
    order = indices.argsort()
    stretch_starts = np.arange(0, len(array), _SWEEP_BYTES // array.itemsize)
    part_starts = indices[order].searchsorted(stretch_starts[1:])
    for part in np.split(order, part_starts):
        if len(part):
            yield part
            release(array)


def blocks(array: NDArray[Any], overlap: int = 0) -> Iterator[NDArray[Any]]:
    """Go through an array in views of BLOCK items, and release the memory of each after its use.

    Each view also has the first `overlap` items of the next.
    """
    for start in range(0, len(array) - overlap, BLOCK):
        yield array[start : start + BLOCK + overlap]
        release(array)


def span_indices(starts: Longs, stops: Longs) -> Iterator[tuple[Longs, Longs]]:
    """List every index in the spans from `starts` to `stops` (n_spans,), a block at a time.

    A block is two arrays (up to BLOCK,): the indices, and the number of the span that each is in.
    For example, the spans 5:8 and 2:4 give [5, 6, 7, 2, 3] and [0, 0, 0, 1, 1].
    """
    if not len(starts):
        return
    ends_in_list = np.cumsum(stops - starts)  # where each span ends in the list of all the indices
    n_indices = ends_in_list[-1]
    for block_start in range(0, n_indices, BLOCK):
        block_stop = min(block_start + BLOCK, n_indices)
        # The block has parts of the spans `first` to `last`, and `sizes` says how much of each.
        first, last = np.searchsorted(ends_in_list, [block_start, block_stop - 1], "right")
        sizes = np.diff(np.minimum(ends_in_list[first : last + 1], block_stop), prepend=block_start)
        span_ids = np.repeat(np.arange(first, last + 1), sizes)
        # An index is as far from its span's stop as its entry in the list is from the span's end.
        yield (
            np.arange(block_start, block_stop) + stops[span_ids] - ends_in_list[span_ids],
            span_ids,
        )
