"""A corpus as integer ids. Training never touches text again.

A *word id* is a word's position in the vocabulary, and a *token offset* is a position in the
corpus's array of word ids. *Cuts* are rising token offsets that divide the corpus: part i runs from
cuts[i] to cuts[i + 1]. A *line* is the stretch of text within which a window stays.

A corpus may also keep its text as it was `written`. That text has *anchors*, which pair some token
offsets with byte offsets, so a method that moves or removes tokens has to move the anchors too.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime import spool
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.spool import Spool, release, span_indices
from ..text.word_rules import WordRules
from .cuts import CutCollector, cuts_within
from .origins import Origins
from .vocabulary import Vocabulary
from .word_choice import choose_words
from .written import AnchorMover, Written, lines_above, select_items, with_documents_emptied

# Tokens that are gathered between releases, since reading one may map many pages around it.
_GATHERED_TOKENS = 1 << 16


@dataclass(frozen=True)
class Corpus:
    """Tokens as word ids. `ids`, `lines` and `documents` may be on disk: see `spool`."""

    name: str  # what messages call the corpus
    word_rules: WordRules
    keys: list[Key]  # the vocabulary: most frequent first, with ties in order of appearance
    counts: Longs  # (n_words,) how often each word occurs
    ids: Ids  # (n_tokens,) the word id of each token. Words outside the vocabulary are left out.
    lines: Longs  # (n_lines + 1,) line i is ids[lines[i]:lines[i + 1]], and none is empty
    documents: Longs  # (n_documents + 1,) likewise, but a document may be empty
    tokens_read: int  # with the tokens that are outside the vocabulary
    # Whether the keys are words, whose letters may say something of their meaning.
    has_spelling: bool
    skipped: Sequence[tuple[str, str]]  # files that were not read, and why
    # The options by which the text was read, for a corpus that is stored.
    read_with: Mapping[str, Any] = field(default_factory=dict)
    # These two are there only if they were asked for: see `Extras`.
    origins: Origins | None = None  # each document's file, row and metadata
    written: Written | None = None  # the text as it was written, for quoting
    # What reading guessed and left out, as counts by topic, such as {"document": {"line": 200}}.
    facts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys, self.counts, self.word_rules)

    @property
    def n_documents(self) -> int:
        return len(self.documents) - 1

    def describe_columns(self) -> dict[str, dict[str, Any]]:
        """For each column, the number of its distinct values, and the first few of them."""
        return self.origins.describe_columns() if self.origins else {}

    def documents_at(self, offsets: Longs) -> Longs:
        """The document that each token offset lies in."""
        return self.documents.searchsorted(offsets, "right") - 1

    def document_at(self, offset: int) -> int:
        return int(self.documents.searchsorted(offset, "right")) - 1

    def release(self) -> None:
        """Give back the memory of the arrays that are on disk."""
        release(self.ids, self.lines, self.documents)

    def blocks(self, by_lines: bool = False) -> Iterator[tuple[int, Ids, Longs]]:
        """Go through the corpus in blocks. With `by_lines`, no line is cut in two.

        For each block, this yields its token offset, its word ids (n,), and the offsets within
        the block at which lines end.
        """
        start = 0
        while start < len(self.ids):
            stop = min(start + spool.BLOCK, len(self.ids))
            if by_lines:
                stop = int(self.lines[np.searchsorted(self.lines, stop)])
            yield start, self.ids[start:stop], cuts_within(self.lines, start, stop)
            self.release()
            start = stop

    def of_spans(self, starts: Longs, stops: Longs) -> Self:
        """A corpus with a document for each span of token offsets, from `starts` to `stops` (n,).

        Spans may repeat, and may cut lines. The words keep their ids, and are counted again.
        """
        ids, counts = self._ids_in_spans(starts, stops)
        documents = np.append(0, np.cumsum(stops - starts))
        return replace(
            self,
            counts=counts,
            ids=ids,
            lines=self._lines_in_spans(starts, stops, documents),
            documents=documents,
            origins=None,
            written=None,
        )

    def _ids_in_spans(self, starts: Longs, stops: Longs) -> tuple[Ids, Longs]:
        """The word ids in some spans, one span after another, and each word's count (n_words,)."""
        ids = Spool(np.int32)
        counts = np.zeros_like(self.counts)
        for offsets, _ in span_indices(starts, stops):
            for first in range(0, len(offsets), _GATHERED_TOKENS):
                word_ids = self.ids[offsets[first : first + _GATHERED_TOKENS]]
                ids.append(word_ids)
                np.add.at(counts, word_ids, 1)
                self.release()
        return ids.finish(), counts

    def _lines_in_spans(self, starts: Longs, stops: Longs, span_cuts: Longs) -> Longs:
        """The cuts between lines, once the spans (n,) lie end to end at `span_cuts` (n + 1,)."""
        # Span i touches the lines that end at self.lines[first_ends[i]:stop_ends[i]]. An empty span
        # touches none.
        first_ends = np.searchsorted(self.lines, starts, "right")
        stop_ends = np.where(stops > starts, np.searchsorted(self.lines, stops) + 1, first_ends)
        lines = CutCollector()
        for end_indices, span_ids in span_indices(first_ends, stop_ends):
            # A line that goes on beyond its span ends with the span.
            tokens_after_line = np.maximum(stops[span_ids] - self.lines[end_indices], 0)
            lines.append(span_cuts[span_ids + 1] - tokens_after_line)
            self.release()
        return lines.finish()

    def of_documents(self, wanted: NDArray[np.bool_]) -> Self:
        """The corpus in which the documents that are not `wanted` (n_documents,) are emptied.

        Documents keep their numbers, and words their ids.
        """
        starts = self.documents[:-1]
        stops = np.where(wanted, self.documents[1:], starts)
        subset = self.of_spans(starts, stops)
        written = None
        if self.written:
            written = with_documents_emptied(self.written, self.documents, subset.documents)
        return replace(subset, origins=self.origins, written=written)

    def written_with_lines(self) -> Written | None:
        """The written text, with each item's number of lines above it in its file filled in.

        Those numbers can be worked out only in the order of reading, so this comes before any
        reordering.
        """
        if not (self.written and self.origins):
            return self.written
        line_counts = lines_above(self.written, self.documents, self.origins)
        return replace(self.written, lines_above=line_counts)

    def select_documents(self, documents: Longs) -> Self:
        """Only the documents with these numbers (n,), in this order, as if read alone.

        The vocabulary is therefore made anew, from the words that these documents have.
        """
        assert self.origins
        subset = self.of_spans(self.documents[documents], self.documents[documents + 1])
        written = self.written_with_lines()
        if written:
            written = select_items(written, documents, self.documents, subset.documents)
        subset = subset.of_words(_words_by_frequency(subset))
        return replace(subset, origins=self.origins.select_documents(documents), written=written)

    def in_reading_order(self) -> Self:
        """The corpus with its documents in the order of the files, and not in that of dates."""
        if not self.origins or self.origins.positions is None:
            return self
        reading_order = self.origins.positions.argsort()
        return replace(self, written=None).select_documents(reading_order)

    def with_speeches_joined(self) -> Self:
        """The corpus as training sees it, in which the speeches of a text are one document.

        A study has a document for each speech of a debate or a play. If the corpus is a lone text,
        its speeches stay apart.
        """
        cuts = self.documents
        if self.origins and np.count_nonzero(self.origins.starts_text) > 1:
            is_between_texts = np.append(self.origins.starts_text, True)
            cuts = cuts[is_between_texts]
        return replace(self, documents=cuts, origins=None, written=None)

    def of_words(self, chosen: Longs) -> Self:
        """The corpus with only the words whose ids are `chosen` (n,), renumbered in this order."""
        keys = [self.keys[word_id] for word_id in chosen.tolist()]
        return self.with_vocabulary(keys, new_ids_of(chosen, len(self.keys)))

    def with_limited_vocabulary(self, options: Options) -> Self:
        """The corpus with only the words that --min-count and --drop-top keep."""
        return self.of_words(choose_words(self.counts, options, self.name))

    def with_vocabulary(self, keys: list[Key], new_ids: Ids) -> Self:
        """The corpus under another vocabulary, `keys`.

        `new_ids` (n_words,) has each word's id in the new vocabulary, or −1 to drop the word.
        """
        return self.rewritten(keys, lambda ids, _line_ends: new_ids[ids])

    def rewritten(
        self, keys: list[Key], change: Callable[[Ids, Longs], Ids], by_lines: bool = False
    ) -> Self:
        """The corpus under the vocabulary `keys`, with its tokens changed a block at a time.

        `change` takes a block's word ids (n,) and line ends, as `blocks` gives them. It returns
        each token's id (n,) in the new vocabulary, or −1 to drop the token.
        """
        ids = Spool(np.int32)
        counts = np.zeros(len(keys), np.int64)
        lines = CutCollector()
        documents = CutCollector(keep_empty=True)
        anchors = AnchorMover(self.written) if self.written else None

        # Empty documents at the very start end before any token, and so in no block.
        n_cuts_at_zero = np.searchsorted(self.documents, 0, "right")
        documents.append(self.documents[1:n_cuts_at_zero])

        for start, old_ids, line_ends in self.blocks(by_lines):
            new_ids = change(old_ids, line_ends)
            is_kept = new_ids >= 0
            offsets_after = ids.size + np.cumsum(is_kept)  # the new offset just after each token
            document_ends = cuts_within(self.documents, start, start + len(old_ids))
            # A line or a document now ends just after what was its last token.
            lines.append(offsets_after[line_ends - 1])
            documents.append(offsets_after[document_ends - 1])
            if anchors:
                anchors.move(start, is_kept, offsets_after)
            new_ids = new_ids[is_kept]
            ids.append(new_ids)
            counts += np.bincount(new_ids, minlength=len(keys))

        return replace(
            self,
            keys=keys,
            counts=counts,
            ids=ids.finish(),
            lines=lines.finish(),
            documents=documents.finish(),
            written=anchors.finish() if anchors else None,
        )


def _words_by_frequency(corpus: Corpus) -> Longs:
    """The ids of the words that occur: most frequent first, with ties in order of appearance."""
    first_offsets = np.full(len(corpus.keys), len(corpus.ids))
    for start, ids, _ in corpus.blocks():
        np.minimum.at(first_offsets, ids, np.arange(start, start + len(ids)))
    order: Longs = np.lexsort((first_offsets, -corpus.counts))
    return order[: np.count_nonzero(corpus.counts)]


@dataclass(frozen=True)
class Extras:
    """What a reader keeps besides the tokens. With any `Extras`, it keeps the `Origins`."""

    # The columns that documents must have, each with the flag that names it, for messages.
    columns: Mapping[str, str] = field(default_factory=dict)
    every_column: bool = False  # whether to keep all the other columns too
    text: bool = False  # whether to keep the text as it was written


class Encoded:
    """An object, such as a `Study`, that holds a corpus and so can be given in place of texts.

    Users see its subclasses, so the properties are private, and the functions below read them.
    """

    @property
    def _corpus(self) -> Corpus:
        raise NotImplementedError

    @property
    def _files(self) -> list[Path]:
        """The files that the object was opened or made from."""
        raise NotImplementedError


def corpus_in(source: Encoded) -> Corpus:
    return source._corpus  # noqa: SLF001 (the class is in this file)


def files_behind(source: Encoded) -> list[Path]:
    return source._files  # noqa: SLF001 (the class is in this file)


def new_ids_of(chosen: Longs, size: int) -> Ids:
    """The new id (size,) of each old id: its position among the ids `chosen` (n,), or else −1.

    For example, `chosen` [2, 0] and `size` 4 give [1, −1, 0, −1].
    """
    new_ids = np.full(size, -1, np.int32)
    new_ids[chosen] = np.arange(len(chosen))
    return new_ids
