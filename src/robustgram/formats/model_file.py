"""The model file: one safetensors file, whose layout docs/reference/formats.md sets out."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.arrays import Floats, Key, Longs
from ..runtime.errors import RobustgramError
from ..text.entries import Entry, unreadable
from . import destination, tensor_file
from .key_tensors import pack_keys, pop_keys
from .output_kinds import MODEL
from .tensor_file import Tensors

# A file is written in the oldest format that can hold it, so that an earlier release refuses only
# the files that it would misread. Format 2 adds the table of lemmas.
FORMAT = 2
_FORMAT_WITHOUT_LEMMAS = 1
VOCABULARY_TENSORS = "key_bytes", "key_offsets", "integer_keys", "counts"
_REQUIRED_IN_RECORD = {"version", "options", "tokenizer", "corpus", "losses"}


@dataclass(frozen=True)
class Contents:
    """All that a model's file holds. Pickles of a `Model` hold the fields' names too."""

    keys: list[Key]  # the words, or integers, by word id
    counts: Longs  # (n_words,) how often each word occurred
    vectors: Floats  # (n_words, dim) the vectors that queries use
    tensors: Tensors  # what the method learnt, such as its input and output matrices
    record: dict[str, Any]  # the options, the tokenizer, the losses, and facts about the corpus


def write(path: Path, contents: Contents) -> None:
    """Save a model, compressed if the path's suffix asks for that."""
    word_rules = contents.record.get("tokenizer") or {}
    file_format = FORMAT if "lemmas" in word_rules else _FORMAT_WITHOUT_LEMMAS
    record = {"format": file_format, **contents.record}
    tensors = {
        **contents.tensors,
        **pack_keys(contents.keys),
        "counts": contents.counts,
        "vectors": contents.vectors,
    }
    with destination.replacing(path, MODEL) as draft, destination.compressing(draft) as file:
        tensor_file.write_to(file, MODEL.record_key, record, tensors)


def looks_like_model(head: bytes) -> bool:
    """Whether a file's first bytes are those of a safetensors file.

    The upper four bytes of the header's length are then zero, and the header's JSON follows.
    """
    return head[4:9] == b"\0\0\0\0{"


def not_a_model(path: Path) -> RobustgramError:
    """The error for a file that holds no vectors in any format that we read."""
    return RobustgramError(
        f"{path} is not a whole robustgram model, nor a file of vectors: it is truncated, damaged "
        "or another kind of file. Copy it again, or make one with `robustgram train`."
    )


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    """Turn the errors of reading a model into messages for the user."""
    try:
        yield
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.ChecksumError as error:
        raise RobustgramError(
            f"{path} is damaged: the checksum of {error} is wrong, so the file has changed since "
            "it was saved. Copy the file again, or train the model again."
        ) from None
    except tensor_file.DAMAGE_ERRORS as error:
        raise not_a_model(path) from error


def _unpack_contents(record: dict[str, Any], tensors: Tensors) -> Contents:
    """Set the vocabulary and vectors apart from the other tensors, and check that they agree."""
    keys = pop_keys(tensors)
    counts = tensors.pop("counts")
    vectors = tensors.pop("vectors")
    if not (vectors.ndim == 2 and 0 < len(keys) == len(counts) == len(vectors)):
        raise ValueError("the tensors differ in length")
    if not record.keys() >= _REQUIRED_IN_RECORD:
        raise ValueError("the record is incomplete")
    return Contents(keys, counts, vectors, tensors, record)


def read(path: Path, *, mmap: bool, checked: Collection[str] | None = None) -> Contents:
    """A model's contents. Every tensor's checksum is checked, unless `checked` names only some."""
    with _explaining_errors(path):
        record, tensors = tensor_file.read(path, MODEL.record_key, FORMAT, mmap, checked)
        return _unpack_contents(record, tensors)


def read_compressed(path: Path, entry: Entry) -> Contents:
    """The contents of a model that is compressed, or is a member of the archive at `path`."""
    with entry.open() as file, _explaining_errors(path):
        record, tensors = tensor_file.read_from(file, entry.name, MODEL.record_key, FORMAT)
        return _unpack_contents(record, tensors)
