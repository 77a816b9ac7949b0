"""What a back end is given, and what it gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import Chunk, Grain
from ..corpus.huffman import Tree
from ..kernels.rows import CACHE_LINE, STEP
from ..runtime.arrays import Floats, Ids, Longs

_ROWS = 1024  # handled at a time, to keep temporary arrays small


def aligned_zeros(size: int) -> Floats:
    buffer = np.zeros(size + CACHE_LINE, np.float32)
    start = -buffer.ctypes.data % 64 // 4
    return buffer[start : start + size]


@dataclass(frozen=True)
class Matrix:
    """Rows in one flat array, each padded with zeros so that no two share a cache line."""

    flat: Floats
    dim: int
    width: int  # the columns that kernels work on
    stride: int
    whole: Floats  # `flat`, and any spare rows after it

    @classmethod
    def zeros(cls, rows: int, dim: int, spare: int = 0) -> Self:
        stride = dim + -dim % CACHE_LINE
        whole = aligned_zeros((rows + spare) * stride)
        return cls(whole[: rows * stride], dim, dim + -dim % STEP, stride, whole)

    @property
    def rows(self) -> Floats:
        return self.flat.reshape(-1, self.stride)[:, : self.dim]

    def fill(self, random: np.random.Generator, reach: float) -> None:
        """Fill the rows with uniform random values within ±reach."""
        for start in range(0, len(self.rows), _ROWS):
            block = self.rows[start : start + _ROWS]
            block[:] = (random.random(block.shape, np.float32) - 0.5) * (2 * reach)

    def copy(self) -> Floats:
        return self.rows.copy()

    def unpad(self) -> Floats:
        """Close the gaps in place, which spares a copy and uses the matrix up."""
        packed = self.flat[: self.rows.size].reshape(self.rows.shape)
        for start in range(0, len(packed), _ROWS):
            packed[start : start + _ROWS] = self.rows[start : start + _ROWS]
        return packed


@dataclass(frozen=True)
class Parameters:
    inputs: Matrix
    outputs: Matrix
    biases: Floats  # of the outputs, under the Euclidean loss


@dataclass(frozen=True)
class Noise:
    """How many negatives are drawn for a prediction, and from what distribution."""

    negative: int
    table: Longs  # the alias table that negatives are drawn from


@dataclass(frozen=True)
class Task:
    """All that stays the same throughout a run."""

    ids: Ids
    keep: Longs  # each word's chance of surviving subsampling, out of CERTAIN
    window: int
    group: int  # neighbouring windows that share their reach and their negatives
    average: bool  # predict from the window's mean, rather than from each of its words
    against: Noise | Tree | None  # what a word is told apart from; None means every other word
    euclidean: bool
    shrink: float
    tie: float
    shares: Floats  # the part of a word's penalty that each of its occurrences carries
    node_shares: Floats  # likewise for a tree's nodes
    weighted: bool = True  # the penalties grow with a word's count, and so hold frequent words too
    first_rate: float = 0.0

    @cached_property
    def ungrouped(self) -> "Task":
        return replace(self, group=1)

    @cached_property
    def short_keep(self) -> Longs:
        """`keep` without the rare words, which all stay, so that it fits in the fastest cache."""
        return self.keep[: np.flatnonzero(self.keep != self.keep[-1]).max(initial=-1) + 2]


@dataclass(frozen=True)
class Job:
    chunk: Chunk
    first_rate: float
    last_rate: float
    window_seed: int  # the same throughout an epoch
    negative_seed: int


@dataclass(frozen=True)
class Outcome:
    work: int  # in the units of the progress bar
    loss: float
    predictions: int


PAUSE = Outcome(0, 0.0, 0)  # among outcomes: no work is under way, so the state may be saved


class Backend(Protocol):
    """Trains one set of parameters on one task, on some kind of hardware."""

    grain: Grain
    width: int  # the jobs that it does at a time
    stretch: int  # the jobs that it is given at a time. Only between those can a run be saved.
    matrices: tuple[Any, Any]  # the flat inputs and outputs, as `launch` takes them

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Do the jobs, and give their outcomes in order."""

    def place(self, array: NDArray[Any], changes: bool = False) -> Any:
        """The array, as `launch` takes it."""

    def launch(self, kernel: str, rows: int, *arguments: Any) -> None:
        """Run one of `kernels.sweeps` on so many rows."""

    def fetch(self) -> None:
        """Bring the parameters, and placed arrays that change, up to date."""
