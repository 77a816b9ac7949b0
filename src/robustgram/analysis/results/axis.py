"""The result of `axis`."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...runtime.arrays import Key
from .result import Result


@dataclass(frozen=True)
class Position:
    word: Key
    group: str  # "words" or "versus"
    score: float  # the cosine with the axis: above 0 towards the pairs' first words
    low: float | None
    high: float | None
    runs: int | None  # the runs in which the word could be placed


@dataclass(frozen=True)
class Weat:
    effect_size: float
    low: float | None
    high: float | None
    p: float  # how often chance alone would put `words` at least this far above `versus`


class Axis(Result[Position]):
    """A row for each word, with the highest score first."""

    weat: Weat | None
    pairs: list[tuple[Key, Key]]  # the pairs that were used
    missing_pairs: list[tuple[Key, Key]]
    duplicate_pairs: list[tuple[Key, Key]]
    missing_words: list[Key]
    poles: tuple[list[Key], list[Key]]  # the words at the upper end, and those at the lower

    def __init__(
        self,
        words: Iterable[Position],
        weat: Weat | None,
        pairs: list[tuple[Key, Key]],
        missing_pairs: list[tuple[Key, Key]],
        duplicate_pairs: list[tuple[Key, Key]],
        missing_words: list[Key],
        poles: tuple[list[Key], list[Key]],
    ) -> None:
        super().__init__(words)
        self.weat = weat
        self.pairs = pairs
        self.missing_pairs = missing_pairs
        self.duplicate_pairs = duplicate_pairs
        self.missing_words = missing_words
        self.poles = poles

    @property
    def words(self) -> list[Position]:
        """The rows."""
        return self
