"""The rows of `stability`."""

from dataclasses import dataclass

from ...runtime.arrays import Key


@dataclass(frozen=True)
class Neighbour:
    word: Key
    neighbour: Key | None  # None if the word existed in no run
    kind: str  # "neighbour" if it was found, and "pair" if it was asked about
    appeared: int  # runs in which it was among the word's nearest
    share: float | None  # of the runs in which the word existed
    similarity: float | None  # the mean over the runs in which both did
    low: float | None  # where that of another such corpus would lie, 95 times in 100
    high: float | None
    existed: int  # runs that had the word
    together: int  # runs that had both
    runs: int
