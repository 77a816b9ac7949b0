"""The model file: one safetensors file, whose layout docs/formats.md sets out."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.arrays import Floats, Key, Longs
from ..runtime.errors import RobustgramError
from ..text.entries import Entry, unreadable
from . import destination, output_kinds, tensor_file

FORMAT = 1
WORDS = "key_bytes", "key_offsets", "integer_keys", "counts"  # the tensors of the vocabulary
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
    with (
        destination.replacing(path, output_kinds.MODEL) as draft,
        destination.packing(draft) as file,
    ):
        tensor_file.write_to(file, _KEY, {"format": FORMAT, **contents.record}, tensors)


def starts_one(head: bytes) -> bool:
    """Whether these first bytes of a file are those of a model."""
    return head[4:9] == b"\0\0\0\0{"


def not_a_model(path: Path) -> RobustgramError:
    return RobustgramError(
        f"{path} is not a whole robustgram model, nor a file of vectors: it is truncated, damaged "
        "or another kind of file. Copy it again, or make one with `robustgram train`."
    )


def read(path: Path, *, mmap: bool, checked: Collection[str] | None = None) -> Contents:
    """A model's contents. Every tensor's checksum is checked, unless `checked` names only some."""
    return _contents(path, lambda: tensor_file.read(path, _KEY, FORMAT, mmap, checked))


def read_packed(path: Path, entry: Entry) -> Contents:
    with entry.open() as file:
        return _contents(path, lambda: tensor_file.read_from(file, entry.name, _KEY, FORMAT))


def _contents(
    path: Path, read: Callable[[], tuple[dict[str, Any], tensor_file.Tensors]]
) -> Contents:
    try:
        record, tensors = read()
        keys = tensor_file.unpack_keys(tensors)
        counts, vectors = tensors.pop("counts"), tensors.pop("vectors")
        if not (vectors.ndim == 2 and 0 < len(keys) == len(counts) == len(vectors)):
            raise ValueError("the tensors differ in length")
        if not record.keys() >= _RECORD:
            raise ValueError("the record is incomplete")
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.ChecksumError as error:
        raise RobustgramError(
            f"{path} is damaged: the checksum of {error} is wrong. Copy or train it again."
        ) from None
    except tensor_file.DAMAGE as error:
        raise not_a_model(path) from error
    return Contents(keys, counts, vectors, tensors, record)
