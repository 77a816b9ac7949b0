"""Sparse counts of words beside words, and of words in documents.

A corpus of up to BLOCK tokens is counted at once. A larger one is counted in parts, whose window
counts are kept and added up on disk.

The matrix has a row for each word, which is counted by visiting all the word's occurrences in the
part. Each thread counts a block of rows at a time. Before that, the sizes of a sample of rows show
whether the matrix would fit in memory.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from ..kernels.pairs import GAP, WHOLE_PLACE, count_rows, list_offsets
from ..kernels.scan import count_ids
from ..options import Options
from ..runtime import memory
from ..runtime.arrays import Doubles, Ids, Longs
from ..runtime.errors import counted
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .encoded import Corpus
from .row_blocks import Sparse, in_blocks, joined, matrix_viewing, rebuilt, summed

BLOCK = 1 << 24  # the most tokens whose windows are counted at once
DOCUMENT_BLOCK = 1 << 20  # tokens that are counted by document at a time
_PARTS_PER_BLOCK = 8  # a larger corpus is counted in parts of this fraction of BLOCK
_PARTS_PER_SUM = 8  # the counts of so many parts are added up at a time
_SAMPLED_ROWS = 64  # one row in so many is sized first, to estimate the memory
_PAIRS_PER_BLOCK = 1 << 21  # about so many pairs of tokens are counted into one block of rows
_BYTES_PER_PAIR = 12  # a 64-bit value and a 32-bit column
_BYTES_PER_SHORT_PAIR = 8  # a 32-bit value and its column
_BYTES_PER_DOCUMENT_ENTRY = 48  # with the copies that are made while the parts are joined


class Thrift(NamedTuple):
    """Limits that make the window counts cheaper and rougher. The defaults leave them exact."""

    most_occurrences: int = 2**62  # a word with more has only an evenly spaced sample visited
    most_columns: int = 2**62  # the last of them then counts all the rarer words too


EXACT = Thrift()


def _distance_weights(options: Options) -> Doubles:
    """What a pair counts (window,) at each distance from 1 up, according to --distance."""
    distances = np.arange(1.0, options.window + 1)
    if options.distance == "flat":
        return np.ones_like(distances)
    if options.distance == "harmonic":
        return 1 / distances
    assert options.distance == "linear"
    return (options.window + 1 - distances) / options.window


def _text_with_gaps(corpus: Corpus, start: int, stop: int, window: int) -> tuple[Ids, int, int]:
    """The word ids from `start` to `stop`, with `window` tokens of context on both sides.

    A GAP, which no window crosses, stands at both ends and between lines. The result is that text,
    and the indices in it that correspond to `start` and `stop`.
    """
    context_start = max(start - window, 0)
    context_stop = min(stop + window, len(corpus.ids))
    first_line, stop_line = np.searchsorted(corpus.lines, [context_start + 1, context_stop])
    gaps = np.concatenate([[context_start], corpus.lines[first_line:stop_line], [context_stop]])
    text = np.insert(corpus.ids[context_start:context_stop], gaps - context_start, GAP)

    def index_in_text(offset: int) -> int:
        n_gaps_before = int(np.searchsorted(gaps, offset))
        return offset - context_start + n_gaps_before

    return text, index_in_text(start), index_in_text(stop)


class _WindowCounter:
    """Counts the contexts of the tokens from `start` to `stop`, a row of the matrix at a time.

    `weights` (window,) is what a pair counts at each distance.
    """

    def __init__(
        self,
        corpus: Corpus,
        start: int,
        stop: int,
        weights: Doubles,
        team: Team,
        thrift: Thrift = EXACT,
    ) -> None:
        self._n_words = len(corpus.keys)
        self._n_columns = min(self._n_words, thrift.most_columns)
        self._weights = weights
        self._team = team
        self._text, first, last = _text_with_gaps(corpus, start, stop, window=len(weights))

        counts = np.zeros(self._n_words, np.int64)
        team.run(lambda: count_ids(corpus.ids[start:stop], counts))
        self._n_visits = np.minimum(counts, thrift.most_occurrences)  # (n_words,)
        self._row_scales = counts / np.maximum(self._n_visits, 1)

        # The tokens to visit are sorted by word. Word w is in the text at the indices
        # occurrences[word_starts[w]:word_starts[w + 1]].
        self._word_starts = np.concatenate([[0], np.cumsum(self._n_visits)])
        self._occurrences = np.empty(self._word_starts[-1], np.int32)
        cursors = WHOLE_PLACE * self._word_starts
        advances = WHOLE_PLACE * self._n_visits // np.maximum(counts, 1)
        team.run(
            lambda: list_offsets(self._text, first, last, cursors, advances, self._occurrences)
        )

    def estimate_pairs(self) -> int:
        """About how many entries the matrix will have, judged by a sample of its rows."""
        sampled_words = np.arange(_SAMPLED_ROWS // 2, self._n_words, _SAMPLED_ROWS)
        sample = self._team.run(lambda: self._count(sampled_words, np.float32))
        return min(_SAMPLED_ROWS * int(sample.nnz), self._n_words * self._n_columns)

    def blocks(self, kind: DTypeLike) -> Iterator[Sparse]:
        """The counts (n_words, n_columns) as blocks of rows, whose values have the dtype `kind`."""
        pairs_so_far = 2 * len(self._weights) * np.cumsum(self._n_visits)
        pair_cuts = range(_PAIRS_PER_BLOCK, pairs_so_far[-1], _PAIRS_PER_BLOCK)
        word_cuts = np.unique([0, *np.searchsorted(pairs_so_far, pair_cuts), self._n_words])
        words_by_block = (np.arange(first, stop) for first, stop in pairwise(word_cuts))
        return self._team.map(lambda word_ids: self._count(word_ids, kind), words_by_block)

    def _count(self, word_ids: Longs, kind: DTypeLike) -> Sparse:
        """The rows (n_rows, n_columns) of the words with these ids (n_rows,)."""
        n_pairs = 2 * len(self._weights) * self._n_visits[word_ids]
        most_entries = np.minimum(n_pairs, self._n_columns).sum()
        row_starts = np.zeros(len(word_ids) + 1, np.int64)
        columns = np.empty(most_entries + 1, np.int32)
        values = np.empty(most_entries, kind)
        count_rows(
            self._text,
            self._word_starts,
            self._occurrences,
            self._weights,
            word_ids,
            self._row_scales,
            np.zeros(self._n_columns),
            row_starts,
            columns,
            values,
            self._team.stop,
        )
        for array in (columns, values):  # give back the room that was not needed
            array.resize(row_starts[-1], refcheck=False)
        return matrix_viewing(values, columns, row_starts, self._n_columns)


def _add_up_full_groups(parts: list[Sparse], n_counted: int) -> None:
    """Replace the last few `parts` by their sum, whenever they are a full group of like size.

    `n_counted` is the number of parts that have been counted so far. In groups of 8, every 8th part
    is added to the 7 before it, every 64th also adds up the 8 sums so made, and so on. So the list
    stays short, and no entry is copied more than a few times.
    """
    while n_counted % _PARTS_PER_SUM == 0:
        parts[-_PARTS_PER_SUM:] = [summed(parts[-_PARTS_PER_SUM:])]
        n_counted //= _PARTS_PER_SUM


def _check_memory(n_pairs: int, bytes_per_pair: int, corpus: Corpus) -> None:
    memory.require(
        n_pairs * bytes_per_pair,
        f"Counting about {counted(n_pairs, 'distinct pair')} of words in {corpus.name}",
        "Lower --window, or raise --min-count.",
    )


def _count_on_disk(corpus: Corpus, options: Options, progress: Progress) -> Sparse:
    """The window counts (n_words, n_words) of a corpus of any size, in a mapped file."""
    n_tokens = len(corpus.ids)
    weights = _distance_weights(options)
    part_size = BLOCK // _PARTS_PER_BLOCK
    parts: list[Sparse] = []
    with Team(options.threads) as team, progress.bar("Counting", n_tokens, "words") as advance:
        for n_counted, start in enumerate(range(0, n_tokens, part_size), 1):
            stop = min(start + part_size, n_tokens)
            counter = _WindowCounter(corpus, start, stop, weights, team)
            corpus.release()
            parts.append(rebuilt(counter.blocks(np.float64), np.float64, on_disk=True))
            _add_up_full_groups(parts, n_counted)
            advance(stop - start, "")
    return summed(parts) if len(parts) > 1 else parts[0]


def _count_in_memory(
    corpus: Corpus, options: Options, kind: DTypeLike, bytes_per_pair: int, thrift: Thrift = EXACT
) -> list[Sparse]:
    """The window counts (n_words, n_words) as blocks of rows, with values of the dtype `kind`."""
    with Team(options.threads) as team:
        counter = _WindowCounter(
            corpus, 0, len(corpus.ids), _distance_weights(options), team, thrift
        )
        corpus.release()
        _check_memory(counter.estimate_pairs(), bytes_per_pair, corpus)
        return list(counter.blocks(kind))


def by_window(corpus: Corpus, options: Options, progress: Progress, cost: int = 0) -> Sparse:
    """The matrix X (n_words, n_words) in which X[i, j] counts word j in the windows around word i.

    Each pair is weighted by its distance, as --distance says. Columns are in no order within a row.
    `cost` is the further bytes that the caller will need for each entry, which the check of memory
    includes.
    """
    if len(corpus.ids) > BLOCK:
        return _count_on_disk(corpus, options, progress)
    # Joining the blocks copies them. That is over before the caller needs its bytes.
    bytes_per_pair = _BYTES_PER_PAIR + max(_BYTES_PER_PAIR, cost)
    return joined(_count_in_memory(corpus, options, np.float64, bytes_per_pair))


def by_window_in_blocks(
    corpus: Corpus, options: Options, progress: Progress, thrift: Thrift = EXACT
) -> list[Sparse]:
    """The matrix of `by_window` as blocks of rows. Those that are in memory hold float32.

    Counts that are made with `thrift` are always in memory, so the caller must limit the text.
    """
    if len(corpus.ids) > BLOCK and thrift == EXACT:
        return in_blocks(_count_on_disk(corpus, options, progress))
    return _count_in_memory(corpus, options, np.float32, _BYTES_PER_SHORT_PAIR, thrift)


class _Entries(NamedTuple):
    """Entries of the matrix of words by documents. Each array is (n_entries,)."""

    word_ids: Ids
    document_ids: Ids
    counts: Doubles


def _count_block_by_document(corpus: Corpus, start: int) -> _Entries:
    """Count each word in each document, among the DOCUMENT_BLOCK tokens from `start` on."""
    ids = corpus.ids[start : start + DOCUMENT_BLOCK].copy()
    corpus.release()
    last_offset = start + len(ids) - 1
    first, last = corpus.documents_at(np.array([start, last_offset]))
    cuts = np.clip(corpus.documents[first : last + 2] - start, 0, len(ids))
    # The matrix has a row for each document, and at first an entry of 1 for each token. Summing the
    # entries that fall in the same cell then gives the counts.
    matrix = csr_array((np.ones(len(ids)), ids, cuts), shape=(len(cuts) - 1, len(corpus.keys)))
    matrix.sum_duplicates()
    entries = matrix.tocoo(copy=True)
    return _Entries(
        word_ids=entries.col.astype(np.int32),
        document_ids=(entries.row + first).astype(np.int32),
        counts=entries.data,
    )


def _check_memory_for_documents(corpus: Corpus, first_block: _Entries) -> None:
    """Refuse a matrix that would not fit, if every block had as many entries as the first."""
    n_blocks = max(len(corpus.ids) / DOCUMENT_BLOCK, 1)
    n_documents = corpus.n_documents
    memory.require(
        _BYTES_PER_DOCUMENT_ENTRY * len(first_block.counts) * n_blocks,
        f"Counting the words of {counted(n_documents, 'document')} in {corpus.name}",
        "Raise --min-count, or use less text.",
    )


def by_document(corpus: Corpus, options: Options) -> Sparse:
    """The matrix X (n_words, n_documents) in which X[i, j] counts word i in document j."""
    shape = len(corpus.keys), corpus.n_documents
    if not len(corpus.ids):
        return csr_array(shape)
    block_starts = range(0, len(corpus.ids), DOCUMENT_BLOCK)
    parts: list[_Entries] = []
    with Team(options.threads) as team:
        for part in team.map(lambda start: _count_block_by_document(corpus, start), block_starts):
            if not parts:
                _check_memory_for_documents(corpus, part)
            parts.append(part)
        word_ids = np.concatenate([part.word_ids for part in parts])
        document_ids = np.concatenate([part.document_ids for part in parts])
        counts = np.concatenate([part.counts for part in parts])
        # This adds up the two entries of a word in a document that spans two blocks.
        return team.run(lambda: csr_array((counts, (word_ids, document_ids)), shape=shape))
