"""Pick documents by --where from a corpus that has been read, as reading would have picked them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime import spool
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, UsageError
from ..text.cells import Cells
from ..text.selection import Where
from .encoded import Corpus
from .written import joined


def column(corpus: Corpus, name: str, flag: str) -> Cells:
    if not corpus.origins:
        raise UsageError(f"{corpus.name} has no columns for {flag}. Give its texts.")
    return corpus.origins.column(name, flag, corpus.name)


def _wanted(corpus: Corpus, options: Options) -> NDArray[np.bool_]:
    where = Where(options, lambda name: column(corpus, name, "--where").distinct)
    columns = [column(corpus, name, "--where") for name in where.wanted]
    kinds = np.zeros(len(corpus.documents) - 1, np.int64)
    for own in columns:
        kinds = kinds * (len(own.distinct) + 1) + own.codes + 1
        _, firsts, kinds, sizes = np.unique(kinds, True, True, True)
    each = zip(firsts.tolist(), sizes.tolist(), strict=True)
    met = np.array([where([own[first] for own in columns], size) for first, size in each])
    where.finish()
    return met[kinds]


def _most_frequent_first(corpus: Corpus) -> Longs:
    """The words that occur, with ties in order of appearance."""
    firsts = np.full(len(corpus.keys), len(corpus.ids))
    for start, ids, _ in corpus.stretches():
        np.minimum.at(firsts, ids, np.arange(start, start + len(ids)))
    return np.lexsort((firsts, -corpus.counts))[: np.count_nonzero(corpus.counts)]


def picked(corpus: Corpus, options: Options) -> Corpus:
    """The corpus with only the documents that --where picks, and only their words."""
    if not options.where or (wanted := _wanted(corpus, options)).all():
        return corpus
    documents = np.flatnonzero(wanted)
    rest = corpus.of_spans(corpus.documents[documents], corpus.documents[documents + 1])
    if not len(rest.ids):
        raise RobustgramError(f"The documents of {corpus.name} that --where picks have no words.")
    assert corpus.origins
    origins, text = corpus.origins.taking(documents), corpus.written
    if text:
        runs = np.flatnonzero(np.diff(documents, prepend=-2) > 1)
        ends = documents[runs], documents[np.append(runs[1:], len(documents)) - 1]
        text = joined(map(text.spans, *ends, rest.documents[runs]), len(rest.ids))
    rest = rest.of_words(_most_frequent_first(rest))
    if len(documents) == 1 and len(rest.lines) > 2:  # a lone file's parts are its documents
        rest, origins = replace(rest, documents=rest.lines), origins.divided(len(rest.lines) - 1)
    spool.release(corpus.ids)
    return replace(rest, tokens_read=len(rest.ids), origins=origins, written=text, facts={})
