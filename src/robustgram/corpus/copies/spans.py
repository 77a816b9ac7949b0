"""The text of a corpus that repeats earlier text, and the corpus without it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...runtime.arrays import Bools, Longs
from ...runtime.errors import counted, warn
from ...runtime.progress import Progress
from ..encoded import Corpus

_NOTABLE_SHARE = 0.01  # of the tokens. Fewer in repeated passages are not worth a warning.


@dataclass(frozen=True)
class Copies:
    documents: Bools  # (n_documents,): which documents are copies as a whole
    passages: Longs  # (n_passages, 2): the start and stop of each copied passage in the others

    @classmethod
    def none_in(cls, corpus: Corpus) -> Self:
        return cls(np.zeros(corpus.n_documents, bool), np.zeros((0, 2), np.int64))

    def tell(self, corpus: Corpus, progress: Progress) -> None:
        """Tell the user how much text is left out."""
        n_documents = int(self.documents.sum())
        n_tokens = int(np.diff(self.passages).sum())
        amounts = []
        if n_documents:
            amounts.append(
                f"{counted(n_documents, 'document')} copied exactly or nearly from others"
            )
        if n_tokens:
            amounts.append(
                f"{counted(n_tokens, 'token')} (words) in passages that repeat earlier ones"
            )
        message = (
            f"Repeated text counts once. The analysis leaves out {', and '.join(amounts)}. "
            "So a passage that was copied is no further evidence, and a word's count may be lower "
            "than a search of the files would give."
        )
        if n_documents or n_tokens > _NOTABLE_SHARE * len(corpus.ids):
            warn(message)
        elif n_tokens:
            progress.say(message)

    def with_documents(self, corpus: Corpus, documents: Bools) -> Self:
        """These copies, and more `documents` (n_documents,) that are to be left out with them."""
        is_inside_them = documents[corpus.documents_at(self.passages[:, 0])]
        return type(self)(self.documents | documents, self.passages[~is_inside_them])

    def spans(self, corpus: Corpus) -> Longs:
        """The first token offset and the stop (n_copies, 2) of every copy, in order."""
        document_spans = np.stack([corpus.documents[:-1], corpus.documents[1:]], axis=1)
        spans = np.vstack([document_spans[self.documents], self.passages])
        starts, stops = spans.T
        sorted_spans: Longs = spans[np.lexsort((stops, starts))]
        return sorted_spans


def is_outside(spans: Longs, offsets: Longs) -> Bools:
    """Which token `offsets` lie in none of the `spans` (n_spans, 2), which must be in order."""
    # An offset is inside a span if an odd number of starts and stops come up to it.
    n_bounds_passed = spans.ravel().searchsorted(offsets, "right")
    return np.asarray(n_bounds_passed % 2 == 0)


def without_spans(corpus: Corpus, spans: Longs) -> Corpus:
    """The corpus without the tokens in `spans` (n_spans, 2). Its documents keep their numbers."""
    if not len(spans):
        return corpus
    starts, stops = spans.T
    # What is kept runs from the stop of each span to the start of the next.
    rest = corpus.of_spans(starts=np.append(0, stops), stops=np.append(starts, len(corpus.ids)))

    # Each document moves towards the start by the tokens that were removed before it.
    removed_so_far = np.append(0, np.cumsum(stops - starts))
    removed_before = removed_so_far[np.searchsorted(stops, corpus.documents, "right")]
    return replace(rest, documents=corpus.documents - removed_before, origins=corpus.origins)
