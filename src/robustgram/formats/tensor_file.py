"""Named arrays and one JSON record in a safetensors file.

Such a file has 8 bytes with the length of its header, then the header in JSON, and then the bytes
of the tensors. The record is in the header's metadata, under a key that says what kind of file this
is. `output_kinds` lists those keys.
"""

import io
import json
import os
import zlib
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ..runtime.arrays import Bytes
from ..runtime.errors import RobustgramError
from ..runtime.parallel import Team
from ..runtime.spool import Spool, blocks
from . import destination
from .checksum import checksum
from .output_kinds import Kind, tensor_header_start

Tensors = dict[str, NDArray[Any]]

# What reading a damaged file may raise.
DAMAGE_ERRORS = SafetensorError, AttributeError, LookupError, TypeError, ValueError

# NumPy's types by their names in safetensors, and the reverse.
_DTYPES = {"F32": "<f4", "F64": "<f8", "I32": "<i4", "I64": "<i8", "U8": "u1"}
_DTYPE_NAMES = {np.dtype(dtype): name for name, dtype in _DTYPES.items()}

# The checksums lie beside the record, and not in it. An earlier release would copy them with the
# record into any file that it saved, where they might no longer be right.
_CHECKSUMS_KEY = "checksums"

_LENGTH_BYTES = 8  # at the start of a file, which give the length of the header
_ALIGNMENT = 8  # the header is padded to a multiple of so many bytes
_LONGEST_HEADER = 10**8  # bytes, by the format's rules
_TWO_THREADS_ABOVE = 1 << 25  # bytes, below which a second thread saves no time
_COPY_BLOCK_BYTES = 1 << 22
_STREAM_BLOCK_BYTES = 1 << 20


class ChecksumError(ValueError):
    """A part of a file, which the message names, is not as it was written."""


def is_of_kind(path: Path, kind: Kind) -> bool:
    """Whether a file starts like one that `write` made for this kind. Nothing is decompressed."""
    header_start = tensor_header_start(kind.record_key)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(_LENGTH_BYTES + len(header_start)).endswith(header_start)
    except OSError:  # the reader of texts says why
        return False


def _in_file_order(tensors: Tensors) -> Tensors:
    """The tensors, made contiguous, with the widest types first so that every one is aligned."""
    names = sorted(tensors, key=lambda name: (-tensors[name].itemsize, name))
    return {name: np.ascontiguousarray(tensors[name]) for name in names}


def _build_header(key: str, record: Mapping[str, Any], tensors: Tensors) -> bytes:
    """The padded header: the record under `key`, the checksums, and where each tensor will lie."""
    record_json = json.dumps(record)
    checksums = {key: zlib.crc32(record_json.encode())}
    for name, array in tensors.items():
        checksums[name] = checksum(array)

    metadata = {key: record_json, _CHECKSUMS_KEY: json.dumps(checksums)}
    entries: dict[str, Any] = {"__metadata__": metadata}
    offset = 0
    for name, array in tensors.items():
        entries[name] = {
            "dtype": _DTYPE_NAMES[array.dtype],
            "shape": array.shape,
            "data_offsets": [offset, offset + array.nbytes],
        }
        offset += array.nbytes

    header = json.dumps(entries, separators=(",", ":")).encode()
    padding = -len(header) % _ALIGNMENT
    return header.ljust(len(header) + padding)


def write_to(file: IO[bytes], key: str, record: Mapping[str, Any], tensors: Tensors) -> None:
    """Write the record under `key`, and the tensors, to an open file.

    The tensors go in blocks, since the safetensors package would read a mapped array in whole.
    """
    tensors = _in_file_order(tensors)
    header = _build_header(key, record, tensors)
    file.write(len(header).to_bytes(_LENGTH_BYTES, "little") + header)
    for array in tensors.values():
        for block in blocks(array.reshape(-1)):
            file.write(block.view(np.uint8).data)


def write(path: Path, kind: Kind, record: Mapping[str, Any], tensors: Tensors) -> None:
    """Write a file of one of the kinds in `output_kinds.TENSOR_FILES`."""
    with destination.replacing(path, kind) as draft, draft.open("wb") as file:
        write_to(file, kind.record_key, record, tensors)


def _view_tensor(data: Bytes, entry: Mapping[str, Any]) -> NDArray[Any]:
    """The tensor that a header's entry describes, as a view of the bytes after the header."""
    tensor_bytes = np.asarray(data[slice(*entry["data_offsets"])])
    return tensor_bytes.view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])


def _verify_checksums(
    metadata: Mapping[str, str], key: str, tensors: Tensors, checked: Collection[str] | None
) -> None:
    """Raise `ChecksumError` if the record is damaged, or a tensor that `checked` names."""
    expected = json.loads(metadata[_CHECKSUMS_KEY])
    record_checksum = expected.pop(key)
    if record_checksum != zlib.crc32(metadata[key].encode()) or expected.keys() != tensors.keys():
        raise ChecksumError("its record")

    names = [name for name in tensors if checked is None or name in checked]
    arrays = [tensors[name] for name in names]
    is_large = sum(array.nbytes for array in arrays) > _TWO_THREADS_ABOVE
    with Team(2) as team:
        checksums = team.map(checksum, arrays) if is_large else map(checksum, arrays)
        for name, actual in zip(names, checksums, strict=True):
            if actual != expected[name]:
                raise ChecksumError(f"its {name!r}")


def _parse(
    file_name: object,
    header: bytes,
    data: Bytes,
    key: str,
    newest: int,
    checked: Collection[str] | None,
) -> tuple[dict[str, Any], Tensors]:
    """The record and tensors, from the header and the `data` (n_bytes,) after it. See `read`."""
    entries = json.loads(header)
    metadata = entries.pop("__metadata__")
    record = json.loads(metadata[key])
    if record.pop("format") > newest:
        raise RobustgramError(
            f"{file_name} was saved by a later release of robustgram, and this release cannot read "
            "it. Upgrade robustgram."
        )
    tensors = {name: _view_tensor(data, entry) for name, entry in entries.items()}
    if _CHECKSUMS_KEY in metadata:  # the first release wrote none
        _verify_checksums(metadata, key, tensors, checked)
    return record, tensors


def _read_rest(path: Path, file: io.BufferedReader) -> Bytes:
    """The remaining bytes of an open file, in memory.

    Two threads each read half of a large file, which saves the time that its checksums take.
    """

    def fill(part: tuple[io.BufferedReader, Bytes]) -> int:
        source, buffer = part
        return source.readinto(buffer.data)

    start = file.tell()
    data = np.empty(os.fstat(file.fileno()).st_size - start, np.uint8)
    is_large = len(data) > _TWO_THREADS_ABOVE
    split = len(data) // 2 if is_large else len(data)
    with path.open("rb") as second_file, Team(2) as team:
        second_file.seek(start + split)
        parts = [(file, data[:split]), (second_file, data[split:])]
        sizes_read = team.map(fill, parts) if is_large else map(fill, parts)
        if sum(sizes_read) != len(data):
            raise ValueError("the file has shrunk")
    return data


def _copy_rest(file: IO[bytes]) -> Bytes:
    """The remaining bytes of an open file, as a read-only copy that is on disk if it is large."""
    copy = Spool(np.uint8)
    for block in iter(partial(file.read, _COPY_BLOCK_BYTES), b""):
        copy.append(np.frombuffer(block, np.uint8))
    data = copy.finish()
    data.flags.writeable = False
    return data


def _read_header_length(file: IO[bytes]) -> int:
    return int.from_bytes(file.read(_LENGTH_BYTES), "little")


def read(
    path: Path,
    key: str,
    newest: int,
    mmap: bool,
    checked: Collection[str] | None = None,
    private: bool = False,
) -> tuple[dict[str, Any], Tensors]:
    """The record that a file holds under `key`, without its format number, and the tensors.

    A file whose format number is above `newest` is refused. Every tensor's checksum is checked,
    unless `checked` names only some. With `private`, a copy is mapped, so that the file itself may
    be changed or removed while the tensors are in use.
    """
    # `safe_open` is called only because it refuses a damaged layout. It cannot map a tensor for
    # NumPy, so we read the bytes ourselves.
    with path.open("rb") as file, safe_open(path, "np"):
        header = file.read(_read_header_length(file))
        data: Bytes
        if private:
            data = _copy_rest(file)
        elif mmap:
            data = np.memmap(file, mode="r", offset=_LENGTH_BYTES + len(header))
        else:
            data = _read_rest(path, file)
    return _parse(path, header, data, key, newest, checked)


def read_from(file: IO[bytes], name: str, key: str, newest: int) -> tuple[dict[str, Any], Tensors]:
    """Like `read`, for a stream, such as a compressed file. `name` is for messages."""
    header = file.read(min(_read_header_length(file), _LONGEST_HEADER))
    data = bytearray()
    for block in iter(partial(file.read, _STREAM_BLOCK_BYTES), b""):
        data += block
    return _parse(name, header, np.frombuffer(data, np.uint8), key, newest, checked=None)
