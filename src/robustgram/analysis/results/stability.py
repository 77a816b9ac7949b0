"""The rows of `stability`."""

from dataclasses import dataclass

from ...runtime.arrays import Key


@dataclass(frozen=True)
class Neighbour:
    """A word and one other word, over the runs. A run is a model of one resample."""

    word: Key
    neighbour: Key | None  # None if the word existed in no run
    kind: str  # "neighbour" if it was found, and "pair" if it was asked about
    appeared: int  # runs in which the neighbour was among the word's nearest
    share: float | None  # `appeared`, as a share of the runs that had the word
    similarity: float | None  # their mean cosine over the runs that had both
    low: float | None  # where the similarity in another such corpus would lie, 95 times in 100
    high: float | None
    existed: int  # runs that had the word
    together: int  # runs that had both
    runs: int
