"""Named arrays and one JSON record in a safetensors file. The record's key says what it is."""

import io
import json
import os
import zlib
from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ..runtime.arrays import Bytes, Key
from ..runtime.errors import RobustgramError
from ..runtime.parallel import Team
from ..runtime.spool import Spool, blocks
from . import destination
from .checksum import checksum
from .output_kinds import Kind

Tensors = dict[str, NDArray[Any]]
DAMAGE = SafetensorError, AttributeError, LookupError, TypeError, ValueError  # of a bad file
_TYPES = {"F32": "<f4", "F64": "<f8", "I32": "<i4", "I64": "<i8", "U8": "u1"}
_SUMS = "checksums"  # beside the record and not in it, or an earlier release would pass them on
_LARGE = 1 << 25  # bytes, below which a second thread saves no time
_LONGEST = 10**8  # bytes in a header, by the format's rules


class ChecksumError(ValueError):
    """A part of a file, which the message names, is not as it was written."""


def is_marked(path: Path, key: str) -> bool:
    """Whether a file starts as one that `write` made with this key."""
    mark = f'{{"__metadata__":{{"{key}":'.encode()
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(8 + len(mark)).endswith(mark)
    except OSError:  # the reader of texts says why
        return False


def pack_keys(keys: list[Key]) -> Tensors:
    if not isinstance(keys[0], str):
        return {"integer_keys": np.array(keys, np.int64)}
    encoded = [str(key).encode() for key in keys]
    return {
        "key_offsets": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
        "key_bytes": np.frombuffer(b"".join(encoded), np.uint8),
    }


def unpack_keys(tensors: Tensors) -> list[Key]:
    """The keys that `pack_keys` stored. Their tensors are taken out of `tensors`."""
    if "integer_keys" in tensors:
        return list(tensors.pop("integer_keys").tolist())
    text, offsets = tensors.pop("key_bytes").tobytes(), tensors.pop("key_offsets")
    if offsets[0] != 0 or offsets[-1] != len(text) or (np.diff(offsets) < 0).any():
        raise ValueError("the words' offsets are out of order")
    if b"\0" not in text:  # one decoding of all the words is several times as quick
        parted = np.insert(np.frombuffer(text, np.uint8), offsets[1:], 0)
        return list(parted.tobytes().decode().split("\0")[:-1])
    return [text[start:end].decode() for start, end in pairwise(offsets.tolist())]


def write_to(file: IO[bytes], key: str, record: Mapping[str, Any], tensors: Tensors) -> None:
    """Write in blocks, since the safetensors package would read a mapped array in whole."""
    aligned = sorted(tensors.items(), key=lambda item: (-item[1].itemsize, item[0]))
    arrays, told = (
        {name: np.ascontiguousarray(array) for name, array in aligned},
        json.dumps(record),
    )
    sums = {key: zlib.crc32(told.encode())} | {name: checksum(a) for name, a in arrays.items()}
    header: dict[str, Any] = {"__metadata__": {key: told, _SUMS: json.dumps(sums)}}
    names, size = {np.dtype(kind): name for name, kind in _TYPES.items()}, 0
    for name, array in arrays.items():
        place, size = [size, size + array.nbytes], size + array.nbytes
        header[name] = {"dtype": names[array.dtype], "shape": array.shape, "data_offsets": place}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    file.write(len(text).to_bytes(8, "little") + text)
    for array in arrays.values():
        for block in blocks(array.reshape(-1)):
            file.write(block.view(np.uint8).data)


def write(path: Path, kind: Kind, key: str, record: Mapping[str, Any], tensors: Tensors) -> None:
    with destination.replacing(path, kind) as draft, draft.open("wb") as file:
        write_to(file, key, record, tensors)


def _parsed(
    name: object, header: bytes, data: Bytes, key: str, newest: int, checked: Collection[str] | None
) -> tuple[dict[str, Any], Tensors]:
    entries = json.loads(header)
    metadata = entries.pop("__metadata__")
    record = json.loads(metadata[key])
    if record.pop("format") > newest:
        raise RobustgramError(f"{name} was saved by a later release. Upgrade robustgram.")
    tensors = {
        tensor: np.asarray(data[slice(*entry["data_offsets"])])
        .view(_TYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for tensor, entry in entries.items()
    }
    if _SUMS in metadata:  # the first release wrote none
        sums = json.loads(metadata[_SUMS])
        if sums.pop(key) != zlib.crc32(metadata[key].encode()) or sums.keys() != tensors.keys():
            raise ChecksumError("its record")
        wanted = {t: array for t, array in tensors.items() if checked is None or t in checked}
        with Team(2) as team:
            each = team.map if sum(array.nbytes for array in wanted.values()) > _LARGE else map
            for tensor, found in zip(wanted, each(checksum, wanted.values()), strict=True):
                if found != sums[tensor]:
                    raise ChecksumError(f"its {tensor!r}")
    return record, tensors


def _rest(path: Path, file: io.BufferedReader) -> Bytes:
    """The rest of an open file. Two threads read a large one, which pays for its checksums."""
    start = file.tell()
    data = np.empty(os.fstat(file.fileno()).st_size - start, np.uint8)
    half = len(data) // 2 if len(data) > _LARGE else len(data)
    with path.open("rb") as again, Team(2) as team:
        again.seek(start + half)
        parts = [(file, data[:half]), (again, data[half:])]
        each = team.map if half < len(data) else map
        if sum(each(lambda part: part[0].readinto(part[1].data), parts)) != len(data):
            raise ValueError("the file has shrunk")
    return data


def _copy_of_rest(file: IO[bytes]) -> Bytes:
    copy = Spool(np.uint8)
    for block in iter(partial(file.read, 1 << 22), b""):
        copy.append(np.frombuffer(block, np.uint8))
    data = copy.finish()
    data.flags.writeable = False
    return data


def read(
    path: Path,
    key: str,
    newest: int,
    mmap: bool,
    checked: Collection[str] | None = None,
    private: bool = False,
) -> tuple[dict[str, Any], Tensors]:
    """A file's record, less its format number, and its tensors. Formats past `newest` fail.

    Every tensor's checksum is checked, unless `checked` names only some. With `private`, a copy is
    mapped, so that the file itself may be changed or removed while the tensors are in use.
    """
    # safetensors checks the layout, but it cannot map a tensor for NumPy.
    with path.open("rb") as file, safe_open(path, "np"):
        header = file.read(int.from_bytes(file.read(8), "little"))
        start = 8 + len(header)
        data: Bytes
        if private:
            data = _copy_of_rest(file)
        else:
            data = np.memmap(file, mode="r", offset=start) if mmap else _rest(path, file)
    return _parsed(path, header, data, key, newest, checked)


def read_from(file: IO[bytes], name: str, key: str, newest: int) -> tuple[dict[str, Any], Tensors]:
    """Like `read`, for a stream, such as a compressed file."""
    header, data = file.read(min(int.from_bytes(file.read(8), "little"), _LONGEST)), bytearray()
    while block := file.read(1 << 20):
        data += block
    return _parsed(name, header, np.frombuffer(data, np.uint8), key, newest, None)
