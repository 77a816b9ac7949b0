"""Hold out whole documents, so that no test passage has its neighbours in the training text."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from .encoded import Corpus, choose_words

FEWEST_DOCUMENTS = 100  # with fewer, folds are made of passages


def in_passages(corpus: Corpus, tokens: int) -> Corpus:
    """The corpus cut into equal documents of up to 1,000 tokens, enough of them in `tokens`."""
    size = min(1000, 1 + min(tokens, len(corpus.ids)) // FEWEST_DOCUMENTS)
    cuts = np.append(np.arange(0, len(corpus.ids), size), len(corpus.ids))
    return replace(corpus, documents=cuts)


def divisible(corpus: Corpus) -> Corpus:
    """The corpus, cut into passages if it has too few documents for folds, or a huge one."""
    sizes = np.diff(corpus.documents)
    fit = np.count_nonzero(sizes) >= FEWEST_DOCUMENTS and sizes.max() <= len(corpus.ids) / 20
    return corpus if fit else in_passages(corpus, len(corpus.ids))


def sample(corpus: Corpus, tokens: int) -> Corpus:
    """A corpus of about so many of this one's tokens, in evenly spaced passages."""
    starts = np.linspace(0, len(corpus.ids) - 1000, tokens // 1000).astype(np.int64)
    return corpus.of_spans(starts, starts + 1000)


def split(
    corpus: Corpus, training: NDArray[np.bool_], held: NDArray[np.bool_], options: Options
) -> tuple[Corpus, Corpus]:
    """The two sets of documents, under the vocabulary that the options give the first."""
    first, second = corpus.of_documents(training), corpus.of_documents(held)
    chosen = choose_words(first.counts, options, corpus.name)
    return first.of_words(chosen), second.of_words(chosen)
