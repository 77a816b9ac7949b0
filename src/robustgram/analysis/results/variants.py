"""The result of `variants`."""

from dataclasses import dataclass

from .result import Result


@dataclass(frozen=True)
class Variant:
    """A word, and another that is likely to be the same word in another spelling."""

    word: str  # the word that was asked about, or else the commoner of the two
    count: int  # the uses of that word
    variant: str  # the other spelling
    variant_count: int  # the uses of that spelling
    change: str  # the letters in which the two differ, such as i/y
    query: str  # the set of the word and all its variants, such as freiheit|freyheit


class Variants(Result[Variant]):
    """A row for each word and variant."""
