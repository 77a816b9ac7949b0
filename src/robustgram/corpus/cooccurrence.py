"""Sparse counts of words beside words, and of words in documents.

A corpus of up to BLOCK tokens is counted at once. A larger one is counted in parts, whose window
counts are kept and added up on disk.

The matrix has a row for each word, which is counted by visiting all the word's occurrences in the
part. Each row is counted twice: first to learn how many entries it has, and then, once the matrix
has been allocated, to fill them in. Before that, the sizes of a sample of rows show whether the
matrix would fit in memory.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..kernels.pairs import GAP, count_rows, list_offsets
from ..kernels.scan import count_ids
from ..options import Options
from ..runtime import memory
from ..runtime.arrays import Doubles, Ids, Longs
from ..runtime.errors import counted
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .encoded import Corpus
from .row_blocks import Sparse, narrowed, summed

BLOCK = 1 << 24  # the most tokens whose windows are counted at once
DOCUMENT_BLOCK = 1 << 20  # tokens that are counted by document at a time
_PARTS_PER_BLOCK = 8  # a larger corpus is counted in parts of this fraction of BLOCK
_PARTS_PER_SUM = 8  # the counts of so many parts are added up at a time
_SAMPLED_ROWS = 64  # one row in so many is sized first, to estimate the memory
_N_JOBS = 64  # into which the rows are divided, round-robin, for the threads
_BYTES_PER_PAIR = 12  # a 64-bit value and a 32-bit column
_BYTES_PER_DOCUMENT_ENTRY = 48  # with the copies that are made while the parts are joined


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

    def __init__(self, corpus: Corpus, start: int, stop: int, weights: Doubles, team: Team) -> None:
        self._n_words = len(corpus.keys)
        self._weights = weights
        self._team = team
        self._text, first, last = _text_with_gaps(corpus, start, stop, window=len(weights))

        # The tokens are sorted by word. Word w is in the text at the indices
        # occurrences[word_starts[w]:word_starts[w + 1]].
        counts = np.zeros(self._n_words, np.int64)
        team.run(lambda: count_ids(corpus.ids[start:stop], counts))
        self._word_starts = np.concatenate([[0], np.cumsum(counts)])
        self._occurrences = np.empty(stop - start, np.int32)
        cursors = self._word_starts.copy()
        team.run(lambda: list_offsets(self._text, first, last, cursors, self._occurrences))

    def _row_sizes(self, rows: Longs) -> Longs:
        """The number of distinct context words (n_words,) in each of `rows`, and 0 in the rest."""
        # With empty arrays for the matrix, no entries are written.
        return self._count(
            rows,
            row_starts=np.zeros(0, np.int64),
            columns=np.zeros(0, np.int32),
            values=np.zeros(0),
        )

    def estimate_pairs(self) -> int:
        """About how many entries the matrix will have, judged by a sample of its rows."""
        sampled_rows = np.arange(_SAMPLED_ROWS // 2, self._n_words, _SAMPLED_ROWS)
        estimate = _SAMPLED_ROWS * int(self._row_sizes(sampled_rows).sum())
        return min(estimate, self._n_words**2)

    def matrix(self, check_memory: Callable[[int], None]) -> Sparse:
        """The counts (n_words, n_words). `check_memory` is first given the number of entries."""
        rows = np.arange(self._n_words)
        row_starts = np.concatenate([[0], np.cumsum(self._row_sizes(rows))])
        n_entries = row_starts[-1]
        check_memory(n_entries)
        columns = np.empty(n_entries, np.int32)
        values = np.empty(n_entries)
        self._count(rows, row_starts, columns, values)
        shape = self._n_words, self._n_words
        return csr_array((values, columns, narrowed(row_starts)), shape=shape)

    def _count(self, rows: Longs, row_starts: Longs, columns: Ids, values: Doubles) -> Longs:
        """Count the rows with these word ids on the threads, and return their sizes (n_words,).

        Unless `row_starts` (n_words + 1,) is empty, the rows' entries are also written to
        `columns` and `values` (n_entries,).
        """
        row_sizes = np.zeros(self._n_words, np.int64)

        def count_job(job_rows: Longs) -> None:
            dense_row = np.zeros(self._n_words)
            touched_columns = np.empty(self._n_words + 1, np.int32)
            count_rows(
                self._text,
                self._word_starts,
                self._occurrences,
                self._weights,
                job_rows,
                dense_row,
                touched_columns,
                row_sizes,
                row_starts,
                columns,
                values,
                self._team.stop,
            )

        jobs = (rows[first::_N_JOBS].copy() for first in range(_N_JOBS))
        list(self._team.map(count_job, jobs))
        return row_sizes


def _add_up_full_groups(parts: list[Sparse], n_counted: int) -> None:
    """Replace the last few `parts` by their sum, whenever they are a full group of like size.

    `n_counted` is the number of parts that have been counted so far. In groups of 8, every 8th part
    is added to the 7 before it, every 64th also adds up the 8 sums so made, and so on. So the list
    stays short, and no entry is copied more than a few times.
    """
    while n_counted % _PARTS_PER_SUM == 0:
        parts[-_PARTS_PER_SUM:] = [summed(parts[-_PARTS_PER_SUM:])]
        n_counted //= _PARTS_PER_SUM


def by_window(corpus: Corpus, options: Options, progress: Progress, cost: int = 0) -> Sparse:
    """The matrix X (n_words, n_words) in which X[i, j] counts word j in the windows around word i.

    Each pair is weighted by its distance, as --distance says. Columns are in no order within a row.
    `cost` is the further bytes that the caller will need for each entry, which the check of memory
    includes.
    """
    n_tokens = len(corpus.ids)
    weights = _distance_weights(options)
    on_disk = n_tokens > BLOCK
    part_size = BLOCK // _PARTS_PER_BLOCK if on_disk else BLOCK

    def check_memory(n_pairs: int) -> None:
        memory.require(
            n_pairs * (_BYTES_PER_PAIR + cost),
            f"Counting about {counted(n_pairs, 'distinct pair')} of words in {corpus.name}",
            "Lower --window, or raise --min-count.",
        )

    parts: list[Sparse] = []
    with Team(options.threads) as team, progress.bar("Counting", n_tokens, "words") as advance:
        for n_counted, start in enumerate(range(0, n_tokens, part_size), 1):
            stop = min(start + part_size, n_tokens)
            counter = _WindowCounter(corpus, start, stop, weights, team)
            corpus.release()
            if start == 0:
                check_memory(counter.estimate_pairs())
            parts.append(counter.matrix(check_memory))
            if on_disk:
                parts[-1] = summed([parts[-1]])  # the sum of one matrix is a copy on disk
            _add_up_full_groups(parts, n_counted)
            advance(stop - start, "")
    return summed(parts) if len(parts) > 1 else parts[0]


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
