"""What a back end is given, and what it gives back.

A back end trains the window methods (Robust Gram, skip-gram and CBOW) on some kind of hardware.
These methods learn two vectors for each word: the input vector x, with which the word predicts its
neighbours, and the output vector y, with which the word is predicted.

A `Task` is what stays the same in a run, and a `Job` is one chunk of its text. A stretch is the
jobs that a back end is handed at a time. Between two stretches there may be a sweep, which applies
the penalties that pass over all the words.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ..corpus.chunks import Chunk, WorkSizes
from ..corpus.huffman import Tree
from ..kernels.rows import CACHE_LINE, CACHE_LINE_BYTES, ROW_LANES
from ..runtime.arrays import Floats, Ids, Longs

_BLOCK_ROWS = 1024  # handled at a time, to keep temporary arrays small


def round_up(size: int, multiple: int) -> int:
    return size + (-size) % multiple


def aligned_zeros(size: int) -> Floats:
    """An array (size,) of zeros that starts at the start of a cache line."""
    buffer = np.zeros(size + CACHE_LINE, np.float32)
    address = buffer.ctypes.data
    start = (round_up(address, CACHE_LINE_BYTES) - address) // buffer.itemsize
    return buffer[start : start + size]


@dataclass(frozen=True)
class Matrix:
    """Rows in one flat array, each padded with zeros so that no two share a cache line."""

    flat: Floats  # (n_rows · stride,)
    dim: int
    width: int  # the columns that kernels work on: `dim`, rounded up to whole registers
    stride: int  # the floats from one row to the next: `dim`, rounded up to whole cache lines
    whole: Floats  # `flat`, and any spare rows after it

    @classmethod
    def zeros(cls, rows: int, dim: int, spare: int = 0) -> Self:
        """A matrix of so many `rows`, followed by `spare` rows for the copies of `hot_rows`."""
        stride = round_up(dim, CACHE_LINE)
        whole = aligned_zeros((rows + spare) * stride)
        return cls(whole[: rows * stride], dim, round_up(dim, ROW_LANES), stride, whole)

    @property
    def rows(self) -> Floats:
        """A view (n_rows, dim) without the padding."""
        return self.flat.reshape(-1, self.stride)[:, : self.dim]

    @property
    def n_spare_rows(self) -> int:
        return (len(self.whole) - len(self.flat)) // self.stride

    def fill(self, random: np.random.Generator, limit: float) -> None:
        """Fill the rows with uniform random values within ±limit."""
        for start in range(0, len(self.rows), _BLOCK_ROWS):
            block = self.rows[start : start + _BLOCK_ROWS]
            block[:] = (random.random(block.shape, np.float32) - 0.5) * (2 * limit)

    def copy(self) -> Floats:
        """The rows (n_rows, dim) as a new array."""
        return self.rows.copy()

    def unpad(self) -> Floats:
        """The rows (n_rows, dim), moved together in place.

        This spares a copy, but the matrix cannot be used afterwards.
        """
        packed = self.flat[: self.rows.size].reshape(self.rows.shape)
        for start in range(0, len(packed), _BLOCK_ROWS):
            packed[start : start + _BLOCK_ROWS] = self.rows[start : start + _BLOCK_ROWS]
        return packed


@dataclass(frozen=True)
class Parameters:
    """What the window methods learn."""

    inputs: Matrix  # the x of each word
    outputs: Matrix  # the y of each word, or of each node of a tree
    biases: Floats  # (n_words,): of the outputs, under the Euclidean loss


@dataclass(frozen=True)
class Noise:
    """The negatives, which are random words that the true word must be told apart from."""

    negative: int  # how many are drawn for each prediction
    table: Longs  # (n_words,): the alias table that negatives are drawn from


@dataclass(frozen=True)
class Task:
    """All that stays the same throughout a run."""

    ids: Ids  # (n_tokens,): the corpus, as word ids
    keep_chances: Longs  # (n_words,): each word's chance of surviving subsampling, out of CERTAIN
    window: int
    group: int  # the number of neighbouring windows that share their reach and their negatives
    average: bool  # predict from the window's mean, rather than from each of its words
    against: Noise | Tree | None  # what a word is told apart from; None means every other word
    euclidean: bool  # scores are distances, and not dot products
    shrink: float  # λ1, the strength of the penalty on ‖x‖² + ‖y‖²
    tie: float  # λ2, the strength of the penalty on ‖x − y‖²
    # (n_words,): the part of a word's penalty that each of its occurrences carries
    penalty_shares: Floats
    node_penalty_shares: Floats  # likewise for a tree's nodes, and empty without a tree
    weighted: bool = True  # the penalties grow with a word's count, and so hold frequent words too
    first_rate: float = 0.0  # the learning rate at the start of the run
    # (n_words,): the share of each step that a word takes, or None if all take whole steps
    paces: Floats | None = None

    @cached_property
    def ungrouped(self) -> "Task":
        """The same task, with each window trained by itself."""
        return replace(self, group=1)

    @cached_property
    def short_keep_chances(self) -> Longs:
        """`keep_chances` without the rare words, which all stay, to fit in the fastest cache.

        The last entry stands for all the words that are cut off.
        """
        unlike_rarest = np.flatnonzero(self.keep_chances != self.keep_chances[-1])
        first_of_rare = unlike_rarest.max(initial=-1) + 1
        return self.keep_chances[: first_of_rare + 1]


@dataclass(frozen=True)
class Job:
    """A chunk of text to train on, over which the learning rate falls linearly."""

    chunk: Chunk
    first_rate: float
    last_rate: float
    window_seed: int  # for subsampling and reaches. It is the same throughout an epoch.
    negative_seed: int
    turn: int = (
        0  # epochs that share a `window_seed` differ in this, as `kernels.sampling` explains
    )


@dataclass(frozen=True)
class Outcome:
    """What a job did."""

    work: int  # in the units of the progress bar
    loss: float  # summed over the predictions
    predictions: int


# A marker that is yielded among the outcomes when no work is under way, so the state may be saved.
PAUSE = Outcome(work=0, loss=0.0, predictions=0)


class Backend(Protocol):
    """Trains one set of parameters on one task, on some kind of hardware."""

    work_sizes: WorkSizes
    parallel_jobs: int  # the number of jobs that the back end does at a time
    # The number of jobs that it is handed at a time. A run can be saved only between stretches.
    jobs_per_stretch: int
    matrices: tuple[Any, Any]  # the flat inputs and outputs, as `launch` takes them

    def train(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Do the jobs, and give their outcomes in order."""

    def to_device(self, array: NDArray[Any], fetch_back: bool = False) -> Any:
        """The array as `launch` takes it. With `fetch_back`, `fetch` updates the original."""

    def launch(self, kernel: str, n_rows: int, *arguments: Any) -> None:
        """Run the kernel of this name in `kernels.sweeps` on the first `n_rows` rows."""

    def fetch(self) -> None:
        """Bring the parameters up to date with the device, and the arrays marked `fetch_back`."""
