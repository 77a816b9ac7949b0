"""Counts as an .npz file that `scipy.sparse.load_npz` opens, with the vocabulary inside."""

from pathlib import Path
from typing import Any

import numpy as np

from ..runtime import memory
from ..runtime.arrays import Key
from . import destination, output_kinds


def write(path: Path, matrix: Any, words: list[Key]) -> None:
    longest = max(map(str, words), key=len)  # NumPy pads every string to this, or needs pickle
    work = f"Writing words as long as {longest[:30]!r} ({len(longest):,} characters)"
    memory.require(4 * len(longest) * len(words), work, "Raise --min-count.")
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
