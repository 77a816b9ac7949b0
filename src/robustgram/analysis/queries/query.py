"""The one type for everything that can stand where a word does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...runtime.arrays import Key, Longs


@dataclass(frozen=True, eq=False)
class Query:
    """Some uses of some words, which count as the uses of one word.

    | The user wrote   | `word_ids`         | `offsets`           | `last_offsets`     |
    |------------------|--------------------|---------------------|--------------------|
    | war              | its one id         | None                | None               |
    | colour|color     | those of its forms | None                | None               |
    | boil*            | all that match     | None                | None               |
    | energy:vigour    | that of "energy"   | the sense's uses    | None               |
    | free trade       | those of its words | each use's "free"   | each use's "trade" |

    The words of a query never count as its context or as its neighbours.
    """

    name: Key
    word_ids: Longs
    offsets: Longs | None = None  # (n_uses,), rising. None stands for every use of the words.
    last_offsets: Longs | None = None  # (n_uses,). None means that each use is a single token.

    @classmethod
    def of_word(cls, name: Key, word_id: int) -> Self:
        return cls(name, np.array([word_id]))

    @property
    def is_phrase(self) -> bool:
        return self.last_offsets is not None

    def count_uses(self, word_counts: Longs) -> int:
        """The number of uses, given the count (n_words,) of every word in the corpus."""
        if self.offsets is None:
            return int(word_counts[self.word_ids].sum())
        return len(self.offsets)

    def last_tokens(self, offsets: Longs) -> Longs:
        """The offset of the last token of each use that starts at one of these `offsets`."""
        if self.offsets is None or self.last_offsets is None:
            return offsets
        return self.last_offsets[self.offsets.searchsorted(offsets)]

    def last_token(self, offset: int) -> int:
        """`last_tokens` for a single use."""
        if not self.is_phrase:
            return offset
        return int(self.last_tokens(np.array([offset]))[0])

    def only(self, name: Key, offsets: Longs) -> Self:
        """A query for some of this one's uses, which start at the rising `offsets`."""
        last_offsets = self.last_tokens(offsets) if self.is_phrase else None
        return type(self)(name, self.word_ids, offsets, last_offsets)
