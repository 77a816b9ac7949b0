"""The result of `axis`.

An axis is a direction between two poles, which are lists of words, such as she and her against he
and his. The user may give the poles as pairs, such as she and he. The words that are placed on the
axis come in one list, `words`, or in two that are compared, `words` and `versus`.

A run is a model of a resample of the corpus. The figures get a `low` and a `high` only if the user
gives runs. That range holds the figure of another such corpus 95 times in 100.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ...runtime.arrays import Key
from .result import Result


@dataclass(frozen=True)
class Position:
    """A word's place on the axis."""

    word: Key  # the word that was placed
    group: str  # the list that the word came in: "words" or "versus"
    score: float  # its cosine with the axis, from −1 to 1; above 0 is towards the first pole
    low: float | None  # the lower end of the score's 95% range, or None without `runs`
    high: float | None  # the upper end of that range
    runs: int | None  # the number of runs in which the word could be placed


@dataclass(frozen=True)
class Weat:
    """The Word Embedding Association Test, of whether one list lies higher than the other."""

    effect_size: float  # the gap between the lists' mean scores, in standard deviations
    low: float | None  # the lower end of the effect size's 95% range, or None without `runs`
    high: float | None  # the upper end of that range
    p: float  # how often chance alone would put `words` at least this far above `versus`


class Axis(Result[Position]):
    """A row for each word, with the highest score first."""

    weat: Weat | None  # the test of `words` against `versus`, or None without `versus`
    pairs: list[tuple[Key, Key]]  # the pairs that were used
    missing_pairs: list[tuple[Key, Key]]  # pairs left out because the model lacks a word of them
    duplicate_pairs: list[tuple[Key, Key]]  # pairs left out as duplicates
    missing_words: list[Key]  # words left out because the model lacks them
    poles: tuple[list[Key], list[Key]]  # the known words of the first pole, and of the second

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
        """The rows of both lists. A result is itself the list of its rows."""
        return self
