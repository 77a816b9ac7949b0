"""The model file: one safetensors file, whose layout docs/formats.md sets out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.arrays import Floats, Key, Longs
from ..runtime.errors import RobustgramError
from ..text.entries import unreadable
from . import tensor_file

FORMAT = 1
_KEY = "robustgram"
_RECORD = {"version", "options", "tokenizer", "corpus", "losses"}


@dataclass(frozen=True)
class Contents:
    keys: list[Key]
    counts: Longs
    vectors: Floats
    tensors: tensor_file.Tensors  # what the method learnt, such as both raw matrices
    record: dict[str, Any]


def write(path: Path, contents: Contents) -> None:
    tensors = {
        **contents.tensors,
        **tensor_file.pack_keys(contents.keys),
        "counts": contents.counts,
        "vectors": contents.vectors,
    }
    tensor_file.write(path, _KEY, {"format": FORMAT, **contents.record}, tensors)


def not_a_model(path: Path) -> RobustgramError:
    return RobustgramError(
        f"{path} is not a whole robustgram model, nor a file of vectors: it is truncated, damaged "
        "or another kind of file. Copy it again, or make one with `robustgram train`."
    )


def read(path: Path, *, mmap: bool) -> Contents:
    try:
        record, tensors = tensor_file.read(path, _KEY, FORMAT, mmap)
        keys = tensor_file.unpack_keys(tensors)
        counts, vectors = tensors.pop("counts"), tensors.pop("vectors")
        if not (vectors.ndim == 2 and 0 < len(keys) == len(counts) == len(vectors)):
            raise ValueError("the tensors differ in length")
        if not record.keys() >= _RECORD:
            raise ValueError("the record is incomplete")
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.DAMAGE as error:
        raise not_a_model(path) from error
    return Contents(keys, counts, vectors, tensors, record)
