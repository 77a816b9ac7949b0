"""Counts as an .npz file that `scipy.sparse.load_npz` opens, with the vocabulary inside."""

from pathlib import Path
from typing import Any

import numpy as np

from ..runtime import memory
from ..runtime.arrays import Key
from . import destination, output_kinds

_BYTES_PER_CHARACTER = 4  # in a NumPy array of strings


def write(path: Path, matrix: Any, words: list[Key]) -> None:
    """Save a SciPy CSR `matrix` (n_words, n_columns), and the word of each of its rows."""
    # NumPy pads every string to the length of the longest. Its only other way needs pickle.
    longest_word = max(map(str, words), key=len)
    memory.require(
        _BYTES_PER_CHARACTER * len(longest_word) * len(words),
        f"Writing words as long as {longest_word[:30]!r} ({len(longest_word):,} characters)",
        "Raise --min-count.",
    )
    with destination.replacing(path, output_kinds.COUNTS) as draft, draft.open("wb") as file:
        np.savez(
            file,
            format=b"csr",
            shape=matrix.shape,
            data=matrix.data,
            indices=matrix.indices,
            indptr=matrix.indptr,
            words=np.array(words),
        )
