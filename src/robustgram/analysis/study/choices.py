"""What a question says about its word vectors, and about how a use of a word becomes a vector.

An "embedder" turns each use of a word into a vector. There are three: robustgram's own, a user's
function, and the "à la carte" embedder of the R package conText, which multiplies the mean vector
of the surrounding words by a matrix, the `transform`.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...model.model import Model
from ...runtime.arrays import Floats
from ...runtime.errors import UsageError

File: TypeAlias = str | os.PathLike[str]

# A user's embedder takes passages and the word's (start, stop) in each, and returns a matrix.
EmbedderFunction: TypeAlias = Callable[[list[str], list[tuple[int, int]]], Any]

A_LA_CARTE_WINDOW = 6  # conText's default


@dataclass(frozen=True)
class VectorArguments:
    """The arguments `model`, `transform` and `embedder`, as the user gave them."""

    model: Model | File | None = None
    transform: File | None = None
    embedder: EmbedderFunction | None = None

    def __post_init__(self) -> None:
        if self.embedder is not None and not callable(self.embedder):
            raise UsageError(
                "embedder must be a function. It takes a list of passages and a list of the "
                "word's (start, stop) in each, and returns a vector for each passage."
            )
        if self.embedder and self.transform is not None:
            raise UsageError(
                "--transform and embedder both say how a use becomes a vector. Give only one of "
                "them."
            )


@dataclass(frozen=True, eq=False)
class EmbedderChoice:
    """Which embedder a study uses. If both fields are None, it uses robustgram's own."""

    transform: Floats | None = None  # (dim, dim): the matrix of conText's à la carte embedder
    function: EmbedderFunction | None = None

    @property
    def is_a_la_carte(self) -> bool:
        """Whether to work as conText does, where all uses count alike, even those in copies."""
        return self.transform is not None
