"""Sparse counts of words beside words, and of words in documents.

A corpus of up to BLOCK tokens is counted at once. A larger one is counted in parts, whose window
counts are kept and added up on disk. A part is sorted by word, and each row is built in a dense
accumulator, once to size it and once to fill it. A sample of rows is sized first, to refuse a
matrix that would not fit.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ..kernels.pairs import GAP, count_rows, list_places
from ..kernels.scan import tally
from ..options import Options
from ..runtime import memory
from ..runtime.arrays import Doubles, Ids, Longs
from ..runtime.errors import counted
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .encoded import Corpus
from .row_blocks import Sparse, summed

BLOCK = 1 << 24  # tokens
DOCUMENT_BLOCK = 1 << 20
_SAMPLED = 64  # one row in so many is counted first, to estimate the memory
_PARTS = 8  # to a block, and the most that are added up at a time


def _distance_weights(options: Options) -> Doubles:
    distances = np.arange(1.0, options.window + 1)
    linear = (options.window + 1 - distances) / options.window
    return {"flat": np.ones_like(linear), "harmonic": 1 / distances, "linear": linear}[
        options.distance
    ]


class _Block:
    """Some tokens, with their context on both sides and a GAP between lines."""

    def __init__(self, corpus: Corpus, start: int, stop: int, weights: Doubles, team: Team) -> None:
        left, right = max(start - len(weights), 0), min(stop + len(weights), len(corpus.ids))
        inner = corpus.lines[slice(*np.searchsorted(corpus.lines, [left + 1, right]))]
        gaps = np.concatenate([[left], inner, [right]])
        self.text = np.insert(corpus.ids[left:right], gaps - left, GAP)
        first, last = (at - left + int(np.searchsorted(gaps, at)) for at in (start, stop))
        self.size, self.weights, self.team = len(corpus.keys), weights, team
        counts = np.zeros(self.size, np.int64)
        team.run(lambda: tally(corpus.ids[start:stop], counts))
        self.starts = np.concatenate([[0], np.cumsum(counts)])
        self.places, cursors = np.empty(stop - start, np.int32), self.starts.copy()
        team.run(lambda: list_places(self.text, first, last, cursors, self.places))

    def sizes(self, rows: Longs) -> Longs:
        return self._count(rows, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0))

    def matrix(self, check: Callable[[int], None]) -> Sparse:
        rows = np.arange(self.size)
        offsets = np.concatenate([[0], np.cumsum(self.sizes(rows))])
        check(offsets[-1])
        columns, values = np.empty(offsets[-1], np.int32), np.empty(offsets[-1])
        self._count(rows, offsets, columns, values)
        narrow = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
        return csr_array((values, columns, narrow), shape=(self.size, self.size))

    def _count(self, rows: Longs, offsets: Longs, columns: Ids, values: Doubles) -> Longs:
        sizes = np.zeros(self.size, np.int64)
        source = self.text, self.starts, self.places, self.weights

        def work(part: Longs) -> None:
            sums, touched = np.zeros(self.size), np.empty(self.size + 1, np.int32)
            count_rows(
                *source, part, sums, touched, sizes, offsets, columns, values, self.team.stop
            )

        list(self.team.map(work, (rows[first::64].copy() for first in range(64))))
        return sizes


def by_window(corpus: Corpus, options: Options, progress: Progress, cost: int = 0) -> Sparse:
    """X[i, j] sums the weights of j in the windows of i. Columns are in no order within a row.

    `cost` is the bytes for each entry that the caller will need besides, for the memory check.
    """
    size, tokens, weights = len(corpus.keys), len(corpus.ids), _distance_weights(options)
    step = BLOCK if tokens <= BLOCK else BLOCK // _PARTS

    def check(pairs: float) -> None:
        memory.require(
            pairs * (12 + cost),
            f"Counting about {counted(round(pairs), 'distinct pair')} in {corpus.name}",
            "Lower --window, or raise --min-count.",
        )

    parts: list[Sparse] = []
    with Team(options.threads) as team, progress.bar("Counting", tokens, "words") as advance:
        for number, start in enumerate(range(0, tokens, step), 1):
            block = _Block(corpus, start, min(start + step, tokens), weights, team)
            corpus.release()
            if not start:
                sampled = _SAMPLED * block.sizes(np.arange(_SAMPLED // 2, size, _SAMPLED)).sum()
                check(min(sampled, size**2))
            parts.append(block.matrix(check))
            if tokens > BLOCK:
                parts[-1] = summed(parts[-1:])
            while number % _PARTS == 0:  # as in carrying digits, so that few parts wait
                parts[-_PARTS:], number = [summed(parts[-_PARTS:])], number // _PARTS
            advance(len(block.places), "")
    return summed(parts) if parts[1:] else parts[0]


def by_document(corpus: Corpus, options: Options) -> Sparse:
    """X[i, j] counts word i in document j."""
    shape = len(corpus.documents) - 1, len(corpus.keys)

    def count(start: int) -> tuple[Ids, Ids, Doubles]:
        ids = corpus.ids[start : start + DOCUMENT_BLOCK].copy()
        corpus.release()
        first, last = np.searchsorted(corpus.documents, [start, start + len(ids) - 1], "right") - 1
        offsets = np.clip(corpus.documents[first : last + 2] - start, 0, len(ids))
        part = csr_array((np.ones(len(ids)), ids, offsets), shape=(len(offsets) - 1, shape[1]))
        part.sum_duplicates()
        found = part.tocoo(copy=True)
        return found.col.astype(np.int32), (found.row + first).astype(np.int32), found.data

    parts: list[tuple[Ids, Ids, Doubles]] = []
    with Team(options.threads) as team:
        for part in team.map(count, range(0, len(corpus.ids), DOCUMENT_BLOCK)):
            if not parts:
                memory.require(
                    48 * len(part[0]) * max(len(corpus.ids) / DOCUMENT_BLOCK, 1),
                    f"Counting the words of {counted(shape[0], 'document')} in {corpus.name}",
                    "Raise --min-count, or use less text.",
                )
            parts.append(part)
        if not parts:
            return csr_array(shape[::-1])
        words, documents, values = map(np.concatenate, zip(*parts, strict=True))
        return team.run(lambda: csr_array((values, (words, documents)), shape=shape[::-1]))
