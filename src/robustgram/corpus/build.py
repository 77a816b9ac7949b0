"""Build a corpus: from a stream of numbered raw words to a vocabulary and ids."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..kernels import scan
from ..options import READING_OPTIONS, Options
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.errors import UsageError
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.spool import Spool, blocks
from ..text.word_rules import Function, WordRules
from . import phrases
from .chronology import in_order_of_date
from .duplicates import without_duplicates
from .encoded import Corpus, Cuts, Wanted, choose_words, ranks_of
from .sources import Reader, Source
from .streams import Stream
from .written import anchored

# From the tokens found and their counts: the vocabulary, and each token's place in it or −1.
_Choice: TypeAlias = Callable[[Sequence[Key], Longs], tuple[list[Key], Ids]]


class _Breaks:
    """Finds the lines and documents from a stream's endings, which come a block at a time."""

    def __init__(self, unit: str) -> None:
        self._unit, self._stops = unit, Cuts()
        self._ends = {name: Cuts(distinct=False) for name in ("items", "blocks", "lines")}
        self._waiting = np.zeros((2, 0), np.int64)  # whether it ends a block depends on the next

    def add(self, places: Longs, kinds: Ids) -> None:
        # A sentence or paragraph runs on over a single line break.
        self._stops.append(places if self._unit == "line" else places[kinds != scan.END_OF_LINE])
        breaks = kinds != scan.END_OF_SENTENCE
        both = np.hstack([self._waiting, [places[breaks], kinds[breaks]]])
        self._waiting, (places, endings) = both[:, -1:], both[:, :-1]
        lines = endings == scan.END_OF_LINE
        self._ends["items"].append(places[endings == scan.END_OF_ITEM])
        self._ends["blocks"].append(places[lines & (both[1, 1:] != scan.END_OF_LINE)])
        self._ends["lines"].append(places[lines])

    def finish(self, size: int, whole: bool) -> tuple[Longs, Longs, str]:
        """Documents are files or items if there are several; else blocks of lines; else lines."""
        self.add(np.array([size]), np.array([scan.END_OF_ITEM], np.int32))
        items, passages, lines = self._ends.values()
        chosen = items if whole or items.size > 2 else passages if passages.size > 2 else lines
        documents, stops = chosen.finish(), self._stops
        if self._unit == "document":
            stops = Cuts()
            for block in (*blocks(documents), np.array([size])):
                stops.append(block)
        kind = (
            "line" if chosen is lines else "passage" if chosen is passages else "file, text or row"
        )
        return stops.finish(), documents, kind


def _numbered(reader: Reader, stream: Stream, choose: _Choice, whole: bool) -> Corpus:
    tokens, starts = stream.tokens, stream.starts
    raw_counts = np.zeros(len(starts) - 1, np.int64)
    for block in blocks(stream.raw):
        scan.tally(block, raw_counts)
    found = np.bincount(tokens, np.repeat(raw_counts, np.diff(starts))).astype(np.int64)
    keys, ranks = choose(stream.keys, found)
    counts = np.bincount(ranks[ranks >= 0], found[ranks >= 0], len(keys)).astype(np.int64)

    stays = ranks[tokens] >= 0
    kept, kept_starts = ranks[tokens[stays]], np.concatenate([[0], np.cumsum(stays)])[starts]
    sizes = np.diff(kept_starts)
    only = np.where(sizes == 1, np.append(kept, 0)[kept_starts[:-1]], -1 - sizes).astype(np.int32)

    ids, breaks, several = Spool(np.int32), _Breaks(reader.options.unit), (sizes > 1).any()
    entries, lengths = 0, np.append(sizes, [0] * -scan.END_OF_SENTENCE).astype(np.int32)
    for block in blocks(stream.raw):
        if reader.written:
            before = np.cumsum(own := lengths[block]) - own
            reader.written.places.append(ids.size + before[anchored(block, entries)])
            entries += len(block)
        part = np.empty(sizes.take(block, mode="clip").sum() if several else len(block), np.int32)
        ends = np.empty(len(endings := block[block < 0]), np.int64)
        size = scan.expand(block, only, kept_starts, kept, part, ends)
        breaks.add(ends + ids.size, endings)
        ids.append(part[:size])
    lines, documents, kind = breaks.finish(ids.size, whole or bool(reader.wanted.columns))
    origins = reader.origins.finish() if reader.origins else None
    if origins and len(origins.rows) == 1:
        origins = origins.divided(len(documents) - 1)
    used = reader.options.used() if reader.origins else {}
    read_with = {name: used[name] for name in READING_OPTIONS if name in used}
    words = all(isinstance(key, str) for key in keys[:1])
    return Corpus(
        name=reader.name,
        word_rules=reader.word_rules,
        keys=keys,
        counts=counts,
        ids=ids.finish(),
        lines=lines,
        documents=documents,
        tokens_read=int(found.sum()),
        spelt=words and not (reader.options.group_by and not reader.word_rules.name),
        skipped=reader.skipped,
        read_with=read_with,
        origins=origins,
        written=reader.written.finish() if reader.written else None,
        facts={**reader.facts, "document": {kind: len(documents) - 1}},
    )


def _every_word(found: Sequence[Key], _: Longs) -> tuple[list[Key], Ids]:
    return list(found), np.arange(len(found), dtype=np.int32)


def with_phrases(corpus: Corpus, options: Options, discover: bool) -> Corpus:
    """Join the phrases of a corpus that has every word. With `discover`, find them first."""
    if not all(isinstance(key, str) for key in corpus.keys[:1]):
        raise UsageError("--phrases needs words, and the tokens are integers. Leave it out.")
    if discover:
        found = phrases.discover(corpus, options.min_count)
        corpus = replace(corpus, word_rules=replace(corpus.word_rules, phrases=found))
    joined = corpus.rewritten(
        *phrases.joiner(corpus.keys, corpus.word_rules.phrases), by_lines=True
    )
    return replace(joined, tokens_read=len(joined.ids))


def _read(reader: Reader, progress: Progress, choose: _Choice, whole: bool = False) -> Corpus:
    stream = reader.read(progress)
    discover = reader.options.phrases == "auto" and not reader.inherited
    thin = reader.options.duplicates == "drop"
    with Team(1) as team:
        if not (discover or thin or reader.word_rules.phrases):
            corpus = team.run(lambda: _numbered(reader, stream, choose, whole))
            return in_order_of_date(corpus, reader.options)
        every = team.run(lambda: _numbered(reader, stream, _every_word, whole))
    every = in_order_of_date(every, reader.options)
    every = without_duplicates(every) if thin else every
    if discover or reader.word_rules.phrases:
        every = with_phrases(every, reader.options, discover)
    return every.under(*choose(every.keys, every.counts))


def build(
    source: Source,
    options: Options,
    progress: Progress,
    function: Function | None = None,
    every: bool = False,
    wanted: Wanted | None = None,
) -> Corpus:
    """Read a corpus and choose its vocabulary, or keep `every` word, with a user's tokenizer."""
    return build_from(
        Reader(source, options, WordRules.of(options, function), wanted=wanted), progress, every
    )


def build_from(reader: Reader, progress: Progress, every: bool, whole: bool = False) -> Corpus:
    """Like `build`, from a reader that is ready. With `whole`, a lone item is one document."""
    limits = replace(reader.options, min_count=1, drop_top=0) if every else reader.options

    def choose(found: Sequence[Key], counts: Longs) -> tuple[list[Key], Ids]:
        chosen = choose_words(counts, limits, reader.name)
        return [found[word] for word in chosen.tolist()], ranks_of(chosen, len(found))

    return _read(reader, progress, choose, whole)


def build_like(
    word_rules: WordRules, source: Source, options: Options, progress: Progress, whole: bool = False
) -> Corpus:
    """Read a corpus by a model's rules, and keep every word. It may be empty."""
    return _read(Reader(source, options, word_rules, inherited=True), progress, _every_word, whole)
