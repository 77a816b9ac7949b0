"""The rows of `stability`."""

from dataclasses import dataclass

from ...runtime.arrays import Key


@dataclass(frozen=True)
class Neighbour:
    """A word and one other word, over the runs. A run is a model of one resample."""

    word: Key  # the word that was asked about
    neighbour: Key | None  # the other word, or None if no run had `word`
    kind: str  # "neighbour" if the other word was found, and "pair" if you named it
    appeared: int  # the number of runs in which the neighbour was among the word's nearest
    share: float | None  # `appeared`, as a share of the runs that had the word
    similarity: float | None  # the two words' mean similarity, over the runs that had both
    low: float | None  # the lower end of the similarity's 95% range in another such corpus
    high: float | None  # the upper end of that range
    existed: int  # the number of runs that had the word
    together: int  # the number of runs that had both words
    runs: int  # the number of all the runs
