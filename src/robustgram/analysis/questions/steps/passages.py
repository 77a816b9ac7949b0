"""Cut a corpus into passages of about a hundred tokens, and quote them in whole sentences."""

import re

import numpy as np

from ....runtime.arrays import Bools, Longs
from ...numeric.codes import positions_in_runs
from ...study.data import StudyData
from ...study.quoting import Quotation

_PASSAGE_TOKENS = 100
_LONGEST_MOVE = 30  # tokens by which a cut may move to the end of a line
_LONGEST_COMPLETION = 200  # characters that are added at each end, to finish a sentence
_UP_TO_LAST_SENTENCE = re.compile(r".*(?:[.!?…]\W*?\s|[。！？])", re.DOTALL)
_REST_OF_SENTENCE = re.compile(r".*?(?:[.!?…][^\w\s]*(?=\s|$)|[。！？])", re.DOTALL)


def passage_cuts(study: StudyData) -> Longs:
    """The rising token offsets (n_passages + 1,) between passages. None spans two documents."""
    return study.corpus_cache.get(_cut_into_passages, study)


def _cut_into_passages(study: StudyData) -> Longs:
    corpus = study.corpus
    lengths = np.diff(corpus.documents)
    filled = np.flatnonzero(lengths)
    n_passages = np.maximum(np.rint(lengths[filled] / _PASSAGE_TOKENS), 1).astype(np.int64)
    owners = np.repeat(np.arange(len(filled)), n_passages)
    cuts = positions_in_runs(owners) * lengths[filled][owners] // n_passages[owners]
    cuts += corpus.documents[filled][owners]

    # Even cuts within a document are at least 75 tokens from the next, so moving them keeps order.
    line_ends = corpus.lines[corpus.lines.searchsorted(cuts - _LONGEST_MOVE)]
    is_near = (line_ends <= cuts + _LONGEST_MOVE) & (np.diff(owners, prepend=-1) == 0)
    return np.append(np.where(is_near, line_ends, cuts), len(corpus.ids))


def are_copies(study: StudyData, cuts: Longs) -> Bools:
    """Which passages (n_passages,) lie wholly in text that repeats earlier text."""
    copy_starts, copy_stops = study.copies.spans(study.corpus).T
    stop_of_latest = np.append(0, copy_stops)[copy_starts.searchsorted(cuts[:-1], "right")]
    return np.asarray(cuts[1:] <= stop_of_latest)


def quote_passage(study: StudyData, start: int, stop: int) -> tuple[str, Quotation]:
    """The tokens from `start` to `stop` as they were written, on one line, and where they stand."""
    quotation = study.quoter.quote(start, stop - 1, _LONGEST_COMPLETION)
    if not study.corpus.written:
        return quotation.match, quotation
    earlier_sentences = _UP_TO_LAST_SENTENCE.match(quotation.left)
    left = quotation.left[earlier_sentences.end() :] if earlier_sentences else quotation.left
    rest = _REST_OF_SENTENCE.match(quotation.right)
    right = rest[0] if rest else quotation.right
    return " ".join((left + quotation.match + right).split()), quotation
