"""A corpus as integer ids. Training never touches text again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime import spool
from ..runtime.arrays import Doubles, Ids, Key, Longs
from ..runtime.errors import RobustgramError, counted
from ..runtime.spool import Spool, release, spanned
from ..text.word_rules import WordRules
from .origins import Origins
from .vocabulary import Vocabulary
from .written import MovedAnchors, Written, lines_above, of_items, without_documents

_SCATTERED = 1 << 16  # tokens between releases, where reading one may map many pages around it


class Cuts(Spool):
    """Collects the places where lines or documents start, which rise from 0."""

    def __init__(self, distinct: bool = True) -> None:
        super().__init__(np.int64, share=0.25)
        super().append(np.zeros(1))
        self._distinct, self._last = distinct, 0

    def append(self, values: Longs) -> None:
        if len(values):
            fresh = np.diff(values, prepend=self._last) > 0 if self._distinct else slice(None)
            self._last = values[-1]
            super().append(values[fresh])


def _within(cuts: Longs, start: int, stop: int) -> Longs:
    """The cuts after `start` and up to `stop`, counted from `start`."""
    return cuts[slice(*np.searchsorted(cuts, [start, stop], "right"))] - start


@dataclass(frozen=True)
class Corpus:
    """Tokens as numbers. `ids`, `lines` and `documents` may be on disk: see `spool`."""

    name: str
    word_rules: WordRules
    keys: list[Key]  # most frequent first; ties in order of appearance
    counts: Longs
    ids: Ids  # the tokens that are in the vocabulary
    lines: Longs  # line i is ids[lines[i]:lines[i + 1]], and none is empty
    documents: Longs  # likewise, but empty ones keep their places
    tokens_read: int
    spelt: bool  # the keys are words, whose letters may say something of their meaning
    skipped: Sequence[tuple[str, str]]  # files that were not read, and why
    read_with: Mapping[str, Any] = field(default_factory=dict)  # the text options of a stored one
    origins: Origins | None = None  # these two only if they were asked for
    written: Written | None = None
    # What reading guessed and left out: under each topic, how often each fact held.
    facts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys, self.counts, self.word_rules)

    def release(self) -> None:
        release(self.ids, self.lines, self.documents)

    def stretches(self, by_lines: bool = False) -> Iterator[tuple[int, Ids, Longs]]:
        """A block's start, its ids, and where lines end in it. `by_lines` cuts no line in two."""
        start = 0
        while start < len(self.ids):
            stop = min(start + spool.BLOCK, len(self.ids))
            stop = int(self.lines[np.searchsorted(self.lines, stop)]) if by_lines else stop
            yield start, self.ids[start:stop], _within(self.lines, start, stop)
            self.release()
            start = stop

    def of_spans(self, starts: Longs, stops: Longs) -> Self:
        """A document for each span of tokens, counted again. Spans may repeat, and cut lines."""
        ids, lines, counts = Spool(np.int32), Cuts(), np.zeros_like(self.counts)
        for places, _ in spanned(starts, stops):
            for at in range(0, len(places), _SCATTERED):
                ids.append(part := self.ids[places[at : at + _SCATTERED]])
                np.add.at(counts, part, 1)
                self.release()
        documents = np.append(0, np.cumsum(stops - starts))
        first = np.searchsorted(self.lines, starts, "right")
        last = np.where(stops > starts, np.searchsorted(self.lines, stops) + 1, first)
        for places, owners in spanned(first, last):
            short = np.maximum(stops[owners] - self.lines[places], 0)
            lines.append(documents[owners + 1] - short)
            self.release()
        text = {"ids": ids.finish(), "lines": lines.finish(), "documents": documents}
        return replace(self, counts=counts, origins=None, written=None, **text)  # type: ignore[arg-type]

    def of_documents(self, wanted: NDArray[np.bool_]) -> Self:
        """The corpus with the other documents emptied. Words keep their numbers."""
        starts = self.documents[:-1]
        rest = self.of_spans(starts, np.where(wanted, self.documents[1:], starts))
        text = self.written and without_documents(self.written, self.documents, rest.documents)
        return replace(rest, origins=self.origins, written=text)

    def written_with_lines(self) -> Written | None:
        """The written text, whose items know their lines in their files wherever they are moved."""
        if not (self.written and self.origins):
            return self.written
        above = lines_above(self.written, self.documents, self.origins)
        return replace(self.written, lines_above=above)

    def taking(self, documents: Longs) -> Self:
        """These documents in this order, as if only they had been read."""
        assert self.origins
        rest = self.of_spans(self.documents[documents], self.documents[documents + 1])
        text = self.written_with_lines()
        if text:
            text = of_items(text, documents, self.documents, rest.documents)
        firsts = np.full(len(rest.keys), len(rest.ids))  # where each word first occurs
        for start, ids, _ in rest.stretches():
            np.minimum.at(firsts, ids, np.arange(start, start + len(ids)))
        words = np.lexsort((firsts, -rest.counts))[: np.count_nonzero(rest.counts)]
        return replace(rest.of_words(words), origins=self.origins.taking(documents), written=text)

    def as_read(self) -> Self:
        """The corpus with its documents in the order of the files, and not in that of dates."""
        if not self.origins or self.origins.positions is None:
            return self
        return replace(self, written=None).taking(self.origins.positions.argsort())

    def of_texts(self) -> Self:
        """The corpus as training sees it, in which the speeches of a text are one document."""
        cuts = self.documents
        if self.origins and np.count_nonzero(self.origins.openings) > 1:
            cuts = cuts[np.append(self.origins.openings, True)]
        return replace(self, documents=cuts, origins=None, written=None)

    def of_words(self, chosen: Longs) -> Self:
        """The corpus with only these words, which are numbered in this order."""
        keys = [self.keys[word] for word in chosen.tolist()]
        return self.under(keys, ranks_of(chosen, len(self.keys)))

    def limited(self, options: Options) -> Self:
        """The corpus with only the words that --min-count and --drop-top keep."""
        return self.of_words(choose_words(self.counts, options, self.name))

    def under(self, keys: list[Key], ranks: Ids) -> Self:
        """The corpus under another vocabulary. `ranks` has each word's place there, or −1."""
        return self.rewritten(keys, lambda ids, _: ranks[ids])

    def rewritten(
        self, keys: list[Key], change: Callable[[Ids, Longs], Ids], by_lines: bool = False
    ) -> Self:
        """`change` takes a stretch's ids and line ends, and gives each a place in `keys`, or −1."""
        ids, lines, documents = Spool(np.int32), Cuts(), Cuts(distinct=False)
        counts, anchors = np.zeros(len(keys), np.int64), self.written and MovedAnchors(self.written)
        documents.append(self.documents[1 : np.searchsorted(self.documents, 0, "right")])
        for start, old, ends in self.stretches(by_lines):
            stays = (new := change(old, ends)) >= 0
            after = ids.size + np.cumsum(stays)
            lines.append(after[ends - 1])
            documents.append(after[_within(self.documents, start, start + len(old)) - 1])
            if anchors:
                anchors.move(start, stays, after)
            ids.append(new := new[stays])
            counts += np.bincount(new, minlength=len(keys))
        text = {"ids": ids.finish(), "lines": lines.finish(), "documents": documents.finish()}
        written = anchors.finish() if anchors else None
        return replace(self, keys=keys, counts=counts, written=written, **text)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Wanted:
    """What a reader keeps besides the tokens."""

    columns: Mapping[str, str] = field(default_factory=dict)  # each with the flag that names it
    every_column: bool = False
    text: bool = False


class Encoded:
    """An object that can be given in place of texts, since it holds their corpus."""

    @property
    def _corpus(self) -> Corpus:
        raise NotImplementedError

    @property
    def _files(self) -> list[Path]:
        """Those that it was opened or made from."""
        raise NotImplementedError


def corpus_in(source: Encoded) -> Corpus:
    return source._corpus  # noqa: SLF001 (the class is in this file)


def files_behind(source: Encoded) -> list[Path]:
    return source._files  # noqa: SLF001 (the class is in this file)


def ranks_of(chosen: Longs, size: int) -> Ids:
    ranks = np.full(size, -1, np.int32)
    ranks[chosen] = np.arange(len(chosen))
    return ranks


def keep_chances(counts: Longs, sample: float) -> Doubles:
    """The chance that a token of each word survives word2vec's subsampling."""
    if not sample:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / np.maximum(counts, 1)
    chances: Doubles = np.minimum(np.sqrt(ratio) + ratio, 1.0)
    return chances


def choose_words(counts: Longs, options: Options, name: str) -> Longs:
    """The words that stay, most frequent first."""
    if not counts.any():
        raise RobustgramError(f"Found no words in {name}: it is empty, or holds only punctuation.")
    frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= options.min_count)]
    if not len(frequent):
        raise RobustgramError(
            f"The vocabulary is empty: {name} has {counted(counts.sum(), 'token')} of "
            f"{counted(len(counts), 'word')}, and the most frequent occurs "
            f"{counted(counts.max(), 'time')}. "
            f"Lower --min-count from {options.min_count}, or add text."
        )
    if options.drop_top >= len(frequent):
        raise RobustgramError(
            f"The vocabulary is empty: {name} has {counted(len(frequent), 'word')} at "
            f"--min-count {options.min_count}, and --drop-top {options.drop_top} removes them "
            "all. Lower either."
        )
    return frequent[options.drop_top :]


def require_pairs(corpus: Corpus) -> None:
    # In a text with a word on each line, the tokenizer still cuts a few in two, such as U.S.
    pairs, lines = len(corpus.ids) - len(corpus.lines) + 1, len(corpus.lines) - 1
    if pairs <= (lines // 20 if corpus.word_rules.name else 0):
        raise RobustgramError(
            f"There are {'hardly any' if pairs else 'no'} pairs to learn from: "
            f"{'hardly a' if pairs else 'no'} line of {corpus.name} has two words of the "
            f"vocabulary ({counted(len(corpus.keys), 'word')} on {counted(lines, 'line')}). "
            "Windows stop at the end of a line, so give --unit paragraph, put a sentence or "
            "sequence on each line, or lower --min-count."
        )
    if len(corpus.keys) < 2:
        raise RobustgramError(
            f"There are no pairs to learn from: the vocabulary of {corpus.name} is the one word "
            f"{corpus.keys[0]!r}. Lower --min-count, or add text."
        )
