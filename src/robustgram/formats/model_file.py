"""The model file: one safetensors file, whose layout docs/formats.md sets out."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ..arrays import Floats, Key, Longs
from ..errors import RobustgramError
from ..text.entries import unreadable
from . import destination

FORMAT = 1
_METADATA_KEY = "robustgram"
_TYPES = {"F32": "<f4", "F64": "<f8", "I64": "<i8", "U8": "u1"}
_RECORD = {"version", "options", "tokenizer", "corpus", "losses"}


@dataclass(frozen=True)
class Contents:
    keys: list[Key]
    counts: Longs
    vectors: Floats
    tensors: dict[str, NDArray[Any]]  # what the method learnt, such as both raw matrices
    record: dict[str, Any]


def _pack(keys: list[Key]) -> dict[str, NDArray[Any]]:
    if not isinstance(keys[0], str):
        return {"integer_keys": np.array(keys, np.int64)}
    encoded = [str(key).encode() for key in keys]
    return {
        "key_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        "key_offsets": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
    }


def _unpack(tensors: dict[str, NDArray[Any]]) -> list[Key]:
    if "integer_keys" in tensors:
        return list(tensors.pop("integer_keys").tolist())
    text, offsets = tensors.pop("key_bytes").tobytes(), tensors.pop("key_offsets")
    if offsets[0] != 0 or offsets[-1] != len(text) or (np.diff(offsets) < 0).any():
        raise ValueError("the words' offsets are out of order")
    return [text[start:stop].decode() for start, stop in pairwise(offsets.tolist())]


def write(path: Path, contents: Contents) -> None:
    tensors = {
        **contents.tensors,
        **_pack(contents.keys),
        "counts": contents.counts,
        "vectors": contents.vectors,
    }
    # safetensors writes wrong numbers for a strided array, and several keys in a random order.
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    metadata = {_METADATA_KEY: json.dumps({"format": FORMAT, **contents.record})}
    with destination.replacing(path) as draft:
        try:
            save_file(contiguous, draft, metadata)
        except SafetensorError as error:
            raise destination.unwritable(path, error) from None


def _tensors(path: Path, mmap: bool) -> dict[str, NDArray[Any]]:
    """safetensors has checked the header by now, but cannot map a tensor for NumPy."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))
        data = np.memmap(file, mode="r", offset=8 + length) if mmap else np.fromfile(file, np.uint8)
    del header["__metadata__"]
    return {
        name: np.asarray(data[slice(*entry["data_offsets"])])
        .view(_TYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
    }


def not_a_model(path: Path) -> RobustgramError:
    return RobustgramError(
        f"{path} is not a whole robustgram model, nor a file of vectors: it is truncated, damaged "
        "or another kind of file. Copy it again, or make one with `robustgram train`."
    )


def read(path: Path, *, mmap: bool) -> Contents:
    try:
        with safe_open(path, "np") as file:
            record = json.loads(file.metadata()[_METADATA_KEY])
        if record.pop("format") > FORMAT:
            raise RobustgramError(f"{path} was saved by a later release. Upgrade robustgram.")
        tensors = _tensors(path, mmap)
        keys, counts, vectors = _unpack(tensors), tensors.pop("counts"), tensors.pop("vectors")
        if not (vectors.ndim == 2 and 0 < len(keys) == len(counts) == len(vectors)):
            raise ValueError("the tensors differ in length")
        if not record.keys() >= _RECORD:
            raise ValueError("the record is incomplete")
    except OSError as error:
        raise unreadable(path, error) from None
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise not_a_model(path) from error
    return Contents(keys, counts, vectors, tensors, record)
