"""Names for the types that pass between the stages, and the length of a vector."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ids: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Bits: TypeAlias = NDArray[np.uint64]
Bytes: TypeAlias = NDArray[np.uint8]
Bools: TypeAlias = NDArray[np.bool_]

Key: TypeAlias = str | int
_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """A view like that of a mapped file, so that a kernel is compiled once for both."""
    view = array.view()
    view.flags.writeable = False
    return view


def inverse_lengths(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(1 / np.where(lengths > 0, lengths, np.inf), np.float32)


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to length 1 along the last axis. A zero vector stays zero."""
    scaled: Floats = vectors * inverse_lengths(vectors)[..., None]
    return scaled
