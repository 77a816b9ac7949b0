"""The IDs by which a file of labels knows a use. Users' files hold them, so they cannot change.

An ID is a hash of the words around the use in its line. It therefore stays the same when files are
added, renamed or reordered. It has only letters, so that a spreadsheet never takes it for a number.
"""

import re
import zlib
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...corpus.encoded import Corpus
from ...runtime.arrays import Bits, Longs
from ..numeric.codes import batch_slices
from ..queries.query import Query
from ..queries.uses import NO_WORD, windows_around

UseIds: TypeAlias = NDArray[np.bytes_]

_N_LETTERS = 10
_REACH = 25  # words on each side
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BATCH_SIZE = 1 << 14

USE_ID = re.compile(f"[a-z]{{{_N_LETTERS}}}")


def ids_of_uses(corpus: Corpus, offsets: Longs, query: Query | None = None) -> UseIds:
    """The ID (n_uses,) of the use at each token offset."""
    hashes = np.empty(len(offsets), np.uint64)
    # A word's hash is 0 until it is needed. The last entry is for NO_WORD, and stays 0.
    word_hashes = np.zeros(len(corpus.keys) + 1, np.uint64)
    for batch in batch_slices(len(offsets), _BATCH_SIZE):
        windows = windows_around(corpus, offsets[batch], _REACH, query)
        is_new_word = (windows != NO_WORD) & (word_hashes[windows] == 0)
        for word in np.unique(windows[is_new_word]).tolist():
            spelling = str(corpus.keys[word]).encode(errors="replace")
            word_hashes[word] = 1 + zlib.crc32(spelling)
        hashes[batch] = _hash_rows(word_hashes[windows])
    return _as_letters(hashes)


def _hash_rows(rows: Bits) -> Bits:
    """Mix the word hashes in each of the `rows` (n_uses, width) into one hash (n_uses,)."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes = (hashes ^ column) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
    return hashes


def _as_letters(hashes: Bits) -> UseIds:
    """The last digits of each hash in base 26, as the letters a to z."""
    base = np.uint64(26)
    digit_values = base ** np.arange(_N_LETTERS, dtype=np.uint64)
    digits = hashes[:, None] // digit_values % base
    letters = (digits + ord("a")).astype(np.uint8)
    return letters.view(f"S{_N_LETTERS}").ravel()
