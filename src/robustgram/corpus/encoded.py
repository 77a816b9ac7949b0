"""A corpus as integer ids. Training never touches text again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Doubles, Ids, Key, Longs
from ..errors import RobustgramError, UsageError, counted
from ..kernels import scan
from ..options import Options
from ..parallel import Team
from ..progress import Progress
from ..text.folding import Folding, Function
from . import phrases
from .sources import Reader, Source
from .streams import Stream


@dataclass(frozen=True)
class Corpus:
    name: str
    folding: Folding
    keys: list[Key]  # most frequent first; ties in order of appearance
    counts: Longs
    ids: Ids  # the tokens that are in the vocabulary
    lines: Longs  # line i is ids[lines[i]:lines[i + 1]], and none is empty
    documents: Longs  # likewise, but empty ones keep their places
    tokens_read: int
    spelt: bool  # the keys are words, whose letters may say something of their meaning
    skipped: Sequence[tuple[str, str]]  # files that were not read, and why

    def of_documents(self, wanted: NDArray[np.bool_]) -> Self:
        """Only these documents, counted again under the same numbering of words."""
        part = self._of_tokens(np.repeat(wanted, np.diff(self.documents)))
        return replace(part, counts=np.bincount(part.ids, minlength=len(self.keys)))

    def of_words(self, chosen: Longs) -> Self:
        """Only these words, numbered in this order."""
        keys = [self.keys[word] for word in chosen.tolist()]
        return self.under(keys, _ranks(chosen, len(self.keys)))

    def under(self, keys: list[Key], ranks: Ids) -> Self:
        """Under another vocabulary, in which each word has this place, or −1."""
        part, stays = self._of_tokens((ranks >= 0)[self.ids]), ranks >= 0
        counts = np.bincount(ranks[stays], self.counts[stays], len(keys)).astype(np.int64)
        return replace(part, keys=keys, counts=counts, ids=ranks[part.ids])

    def _of_tokens(self, stays: NDArray[np.bool_]) -> Self:
        cuts = np.union1d(self.lines, self.documents)  # the last is the end
        before = np.append(0, np.cumsum(np.add.reduceat(stays, cuts[:-1], dtype=np.int64)))
        lines = _boundaries(before[np.searchsorted(cuts, self.lines)])
        documents = before[np.searchsorted(cuts, self.documents)]
        return replace(self, ids=self.ids[stays], lines=lines, documents=documents)


def _ranks(chosen: Longs, size: int) -> Ids:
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


def _boundaries(places: Longs) -> Longs:
    """0 and the distinct values of a sorted array."""
    return np.concatenate([[0], places[np.diff(places, prepend=0) > 0]])


def _documents(ends: Longs, endings: Ids, whole: bool) -> Longs:
    """Files or items if there are several; else blocks between blank lines; else lines."""
    items, lines = endings == scan.END_OF_ITEM, endings == scan.END_OF_LINE
    blocks = lines & ~np.append(lines[1:], False)
    last = items if whole or items.sum() > 1 else blocks if blocks.sum() > 1 else lines
    return np.concatenate([[0], ends[last]])


def _lines(ends: Longs, endings: Ids, documents: Longs, unit: str) -> Longs:
    """Where windows stop. A sentence or paragraph runs on over a single line break."""
    if unit == "document":
        return _boundaries(np.append(documents, ends[-1:]))
    return _boundaries(ends if unit == "line" else ends[endings != scan.END_OF_LINE])


# From the tokens found and their counts: the vocabulary, and each token's place in it or −1.
_Choice: TypeAlias = Callable[[Sequence[Key], Longs], tuple[list[Key], Ids]]


def _encode(reader: Reader, stream: Stream, choose: _Choice, whole: bool) -> Corpus:
    tokens, starts = stream.tokens, stream.starts
    raw_counts = np.zeros(len(starts) - 1, np.int64)
    for block in stream.blocks:
        scan.tally(block, raw_counts)
    found = np.bincount(tokens, np.repeat(raw_counts, np.diff(starts))).astype(np.int64)
    keys, ranks = choose(stream.keys, found)
    counts = np.bincount(ranks[ranks >= 0], found[ranks >= 0], len(keys)).astype(np.int64)

    stays = ranks[tokens] >= 0
    kept, kept_starts = ranks[tokens[stays]], np.concatenate([[0], np.cumsum(stays)])[starts]
    sizes = np.diff(kept_starts)
    only = np.where(sizes == 1, np.append(kept, 0)[kept_starts[:-1]], -1 - sizes).astype(np.int32)

    ids, size = np.empty(counts.sum(), np.int32), 0
    ends, endings = [], []
    stream.blocks.reverse()
    while stream.blocks:  # each block is freed once it is copied
        block = stream.blocks.pop()
        endings.append(block[block < 0])
        ends.append(np.empty(len(endings[-1]), np.int64))
        size = scan.expand(block, only, kept_starts, kept, ids, size, ends[-1])
    places, kinds = (np.concatenate([np.zeros(0, int), *parts]) for parts in (ends, endings))
    breaks = kinds != scan.END_OF_SENTENCE
    documents = _documents(places[breaks], kinds[breaks], whole)
    words = all(isinstance(key, str) for key in keys[:1])
    return Corpus(
        name=reader.name,
        folding=reader.folding,
        keys=keys,
        counts=counts,
        ids=ids,
        lines=_lines(places, kinds, documents, reader.options.unit),
        documents=documents,
        tokens_read=int(found.sum()),
        spelt=words and not (reader.options.group_by and not reader.folding.name),
        skipped=reader.skipped,
    )


def _every_word(found: Sequence[Key], _: Longs) -> tuple[list[Key], Ids]:
    return list(found), np.arange(len(found), dtype=np.int32)


def _with_phrases(corpus: Corpus, options: Options, discover: bool) -> Corpus:
    if not all(isinstance(key, str) for key in corpus.keys[:1]):
        raise UsageError("--phrases needs words, and the tokens are integers. Leave it out.")
    text, folding = (corpus.keys, corpus.ids, corpus.lines), corpus.folding
    if discover:
        folding = replace(folding, phrases=phrases.discover(*text, options.min_count))
    keys, ids, stays = phrases.join(*text, folding.phrases)
    joined = replace(corpus, folding=folding, keys=keys, ids=ids)._of_tokens(stays)
    counts = np.bincount(joined.ids, minlength=len(keys))
    return replace(joined, counts=counts, tokens_read=len(joined.ids))


def _read(reader: Reader, progress: Progress, choose: _Choice, whole: bool = False) -> Corpus:
    stream = reader.read(progress)
    discover = reader.options.phrases == "auto" and not reader.inherited
    with Team(1) as team:
        if not (discover or reader.folding.phrases):
            return team.run(lambda: _encode(reader, stream, choose, whole))
        every = team.run(lambda: _encode(reader, stream, _every_word, whole))
    joined = _with_phrases(every, reader.options, discover)
    return joined.under(*choose(joined.keys, joined.counts))


def encode(
    source: Source, options: Options, progress: Progress, function: Function | None = None
) -> Corpus:
    """With a vocabulary of its own. `function` is a user's tokenizer."""
    reader = Reader(source, options, Folding.of(options, function))

    def choose(found: Sequence[Key], counts: Longs) -> tuple[list[Key], Ids]:
        chosen = choose_words(counts, options, reader.name)
        return [found[word] for word in chosen.tolist()], _ranks(chosen, len(found))

    return _read(reader, progress, choose)


def encode_like(
    folding: Folding, source: Source, options: Options, progress: Progress, whole: bool = False
) -> Corpus:
    """Every token, as a model's own text was cut. With `whole`, a lone item is one document."""
    return _read(Reader(source, options, folding, inherited=True), progress, _every_word, whole)


def require_pairs(corpus: Corpus) -> None:
    if len(corpus.lines) > len(corpus.ids):
        raise RobustgramError(
            f"There are no pairs to learn from: no line of {corpus.name} has two words of the "
            f"vocabulary ({counted(len(corpus.keys), 'word')} on "
            f"{counted(len(corpus.ids), 'line')}). Windows stop at the end of a line, so put a "
            "sentence or sequence on each, or lower --min-count."
        )
    if len(corpus.keys) < 2:
        raise RobustgramError(
            f"There are no pairs to learn from: the vocabulary of {corpus.name} is the one word "
            f"{corpus.keys[0]!r}. Lower --min-count, or add text."
        )
