"""A vocabulary's keys, which are words or integers, as the tensors that a file holds."""

from itertools import pairwise

import numpy as np

from ..runtime.arrays import Key
from .tensor_file import Tensors


def pack_keys(keys: list[Key]) -> Tensors:
    """The keys as tensors.

    Integers become `integer_keys` (n_words,). Words become `key_bytes`, which is all their UTF-8
    end to end, and `key_offsets` (n_words + 1,), where each word starts and the last one ends.
    """
    if not isinstance(keys[0], str):
        return {"integer_keys": np.array(keys, np.int64)}
    encoded_words = [str(key).encode() for key in keys]
    return {
        "key_offsets": np.cumsum([0, *map(len, encoded_words)], dtype=np.int64),
        "key_bytes": np.frombuffer(b"".join(encoded_words), np.uint8),
    }


def pop_keys(tensors: Tensors) -> list[Key]:
    """Take the tensors of `pack_keys` out of `tensors`, and return the keys that they hold."""
    if "integer_keys" in tensors:
        return list(tensors.pop("integer_keys").tolist())
    text = tensors.pop("key_bytes").tobytes()
    offsets = tensors.pop("key_offsets")
    if offsets[0] != 0 or offsets[-1] != len(text) or (np.diff(offsets) < 0).any():
        raise ValueError("the words' offsets are out of order")
    if b"\0" in text:
        return [text[start:end].decode() for start, end in pairwise(offsets.tolist())]
    # It is several times as quick to end each word with a zero byte, and decode them all at once.
    terminated_words = np.insert(np.frombuffer(text, np.uint8), offsets[1:], 0)
    return list(terminated_words.tobytes().decode().split("\0")[:-1])
