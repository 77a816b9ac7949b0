"""Go from a query to its uses in the corpus, and from a use to the text around it."""

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime.arrays import Longs
from ...runtime.spool import take_scattered
from ..study.index import WordIndex
from ..study.quoting import Quotation, Quoter
from .query import Query

NO_WORD = -1  # stands in a window for what lies beyond the end of the line


def offsets_of(query: Query, index: WordIndex, limit: int | None = None) -> Longs:
    """The rising token offsets at which the query's uses start.

    With a `limit`, only about so many are read from the index, at even steps. A query that already
    holds its offsets gives them all.
    """
    if query.offsets is None:
        return index.of(query.word_ids, limit)
    return query.offsets


def count_uses_between(query: Query, index: WordIndex, starts: Longs, stops: Longs) -> Longs:
    """How many of the query's uses (n_spans,) start in each span of token offsets."""
    blocks = index.in_blocks(query.word_ids) if query.offsets is None else [query.offsets]
    counts = np.zeros(len(starts), np.int64)
    for offsets in blocks:
        counts += offsets.searchsorted(stops)
        counts -= offsets.searchsorted(starts)
    return counts


def windows_around(corpus: Corpus, offsets: Longs, reach: int, query: Query | None = None) -> Longs:
    """The word ids (n_uses, 2 · reach + 1) around each use, within the use's line.

    The use itself is in the middle column. If the uses are those of a `query` that is a phrase, the
    middle column has the phrase's first word, and the columns after it have what follows its last.
    """
    windows = _words_in_line(corpus, offsets, np.arange(-reach, reach + 1))
    if query and query.is_phrase:
        steps_after = np.arange(1, reach + 1)
        windows[:, reach + 1 :] = _words_in_line(corpus, query.last_tokens(offsets), steps_after)
    return windows


def _words_in_line(corpus: Corpus, offsets: Longs, steps: Longs) -> Longs:
    """The word ids (n_offsets, n_steps) that lie so many `steps` from each offset."""
    nearby = offsets[:, None] + steps
    next_lines = corpus.lines.searchsorted(offsets, "right")
    line_starts = corpus.lines[next_lines - 1, None]
    line_stops = corpus.lines[next_lines, None]
    is_in_line = (line_starts <= nearby) & (nearby < line_stops)
    return np.where(is_in_line, take_scattered(corpus.ids, nearby), NO_WORD).astype(np.int64)


def quote_use(quoter: Quoter, query: Query, offset: int, width: int) -> Quotation:
    """Quote the use that starts at `offset`, with `width` characters on each side."""
    return quoter.quote(offset, query.last_token(offset), width)
