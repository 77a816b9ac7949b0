"""Named arrays and one JSON record in a safetensors file. The record's key says what it is."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError
from ..runtime.spool import blocks
from . import destination

Tensors = dict[str, NDArray[Any]]
DAMAGE = SafetensorError, LookupError, TypeError, ValueError  # what reading a bad file raises
_TYPES = {"F32": "<f4", "F64": "<f8", "I32": "<i4", "I64": "<i8", "U8": "u1"}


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
    ends = offsets.tolist()
    return [text[ends[at] : ends[at + 1]].decode() for at in range(len(ends) - 1)]


def write(path: Path, key: str, record: Mapping[str, Any], tensors: Tensors) -> None:
    # safetensors writes wrong numbers for a strided array, and several keys in a random order.
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    with destination.replacing(path) as draft:
        try:
            save_file(contiguous, draft, {key: json.dumps(record)})
        except SafetensorError as error:
            raise destination.unwritable(path, error) from None


def write_in_blocks(path: Path, key: str, record: Mapping[str, Any], tensors: Tensors) -> None:
    """Write flat arrays that may be larger than memory, which safetensors would read in whole."""
    header: dict[str, Any] = {"__metadata__": {key: json.dumps(record)}}
    names, size = {np.dtype(kind): name for name, kind in _TYPES.items()}, 0
    aligned = sorted(tensors.items(), key=lambda item: -item[1].itemsize)
    for name, array in aligned:
        place, size = [size, size + array.nbytes], size + array.nbytes
        header[name] = {"dtype": names[array.dtype], "shape": [len(array)], "data_offsets": place}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    with destination.replacing(path) as draft, draft.open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        file.writelines(block.data for _, array in aligned for block in blocks(array))


def read(path: Path, key: str, newest: int, mmap: bool) -> tuple[dict[str, Any], Tensors]:
    """A file's record, less its format number, and its tensors. Formats past `newest` fail."""
    with safe_open(path, "np") as checked:  # it cannot map a tensor for NumPy
        record = json.loads(checked.metadata()[key])
    if record.pop("format") > newest:
        raise RobustgramError(f"{path} was saved by a later release. Upgrade robustgram.")
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))
        data = np.memmap(file, mode="r", offset=8 + length) if mmap else np.fromfile(file, np.uint8)
    del header["__metadata__"]
    return record, {
        name: np.asarray(data[slice(*entry["data_offsets"])])
        .view(_TYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
    }
