"""Where each word occurs: an inverted index of token offsets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...corpus.encoded import Corpus
from ...formats.tensor_file import Tensors
from ...kernels.uses import list_uses
from ...runtime import checked, spool
from ...runtime.arrays import Longs

# The index is built in passes over the corpus, so that only a part of it is in memory at a time.
_MOST_PASSES = 8
_OFFSETS_PER_PASS = 1 << 22  # at least
_OFFSETS_PER_BLOCK = 1 << 23  # that `in_blocks` reads at a time


@dataclass(frozen=True, eq=False)
class WordIndex:
    """Word w has the token offsets `offsets[starts[w]:starts[w + 1]]`, which rise."""

    starts: Longs  # (n_words + 1,)
    offsets: Any  # (n_tokens,). If they are in a study's file, each slice is checked as it is read.

    def of(self, word_ids: Longs, limit: int | None = None) -> Longs:
        """The rising offsets of all these words, or about `limit` of them at even steps."""
        by_word = [
            self.offsets[self.starts[word] : self.starts[word + 1]] for word in word_ids.tolist()
        ]
        step = 1 + sum(map(len, by_word)) // limit if limit else 1
        offsets: Longs = np.concatenate([part[::step] for part in by_word], dtype=np.int64)
        spool.release_if_large(self.offsets)
        return np.sort(offsets) if len(by_word) > 1 else offsets

    def in_blocks(self, word_ids: Longs) -> Iterator[Longs]:
        """The offsets of all these words, a block at a time. They rise within each block."""
        firsts = self.starts[word_ids]
        n_uses = self.starts[word_ids + 1] - firsts
        n_blocks = 1 + int(n_uses.sum()) // _OFFSETS_PER_BLOCK
        for block in range(n_blocks):
            starts = firsts + n_uses * block // n_blocks
            stops = firsts + n_uses * (block + 1) // n_blocks
            by_word = [self.offsets[start:stop] for start, stop in zip(starts, stops, strict=True)]
            offsets: Longs = np.concatenate(by_word, dtype=np.int64)
            spool.release_if_large(self.offsets)
            if len(by_word) > 1:
                offsets.sort()
            yield offsets

    def to_arrays(self) -> Tensors:
        """The arrays under the names that a study's file has for them."""
        return {"starts": self.starts, "places": checked.whole(self.offsets)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(arrays["starts"], arrays["places"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle plain arrays for another process, and not offsets that are tied to a file."""
        return type(self), (self.starts, checked.whole(self.offsets))


def build_index(corpus: Corpus) -> WordIndex:
    """Sort the token offsets by word, with a counting sort that takes some words in each pass."""
    n_tokens = len(corpus.ids)
    starts = np.append(0, np.cumsum(corpus.counts))
    offset_type = np.int32 if n_tokens < 2**31 else np.int64
    offsets_per_pass = max(_OFFSETS_PER_PASS, n_tokens // _MOST_PASSES)
    pass_of_word = starts[:-1] // offsets_per_pass

    # A spool is a growing array, which moves to a file when it outgrows its share of the memory.
    offsets = spool.Spool(offset_type, share=0.25)
    for pass_number in np.unique(pass_of_word):
        words = np.flatnonzero(pass_of_word == pass_number)
        # A cursor says where a word's next offset goes. Words of other passes have −1.
        cursors = np.full(len(corpus.counts), -1)
        cursors[words] = starts[words] - starts[words[0]]
        offsets_of_pass = np.empty(corpus.counts[words].sum(), offset_type)
        for block_number, ids in enumerate(spool.blocks(corpus.ids)):
            # This writes the block's offsets into `offsets_of_pass`, and moves the cursors on.
            list_uses(ids, block_number * spool.BLOCK, cursors, offsets_of_pass)
        offsets.append(offsets_of_pass)
        del offsets_of_pass  # before the next pass makes its own
    return WordIndex(starts, offsets.finish())
