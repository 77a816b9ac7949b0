"""Names for the types that pass between the stages, and the length of a vector."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.int32]  # most often word ids: positions in a vocabulary
Longs: TypeAlias = NDArray[np.int64]
Bits: TypeAlias = NDArray[np.uint64]
Bytes: TypeAlias = NDArray[np.uint8]
Bools: TypeAlias = NDArray[np.bool_]

Key: TypeAlias = str | int  # an entry of a vocabulary: a word, or the number of an item in a log
_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """A view of the array that cannot be written to.

    Numba compiles a kernel anew for read-only arrays, such as those of a mapped file. With this
    view, one compilation serves for arrays in memory too.
    """
    view = array.view()
    view.flags.writeable = False
    return view


def inverse_lengths(vectors: Floats) -> Floats:
    """One over the length (...,) of each of `vectors` (..., dim), or 0 for a zero vector."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(1 / np.where(lengths > 0, lengths, np.inf), np.float32)


def unit(vectors: Floats) -> Floats:
    """The `vectors` (..., dim), each scaled to length 1. A zero vector stays zero."""
    scaled: Floats = vectors * inverse_lengths(vectors)[..., None]
    return scaled
