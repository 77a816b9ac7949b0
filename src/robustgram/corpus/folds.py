"""Hold out whole documents, so that no test passage has its neighbours in the training text.

A *fold* is a set of documents that are held out together. Where a corpus's own documents do not
suit that, it is cut into *passages* of equal length, which then serve as its documents.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from .encoded import Corpus
from .word_choice import choose_words

FEWEST_DOCUMENTS = 100  # with fewer, folds are made of passages
_PASSAGE_TOKENS = 1000
_FEWEST_PARTS = 20  # A document is too large for folds if it has over 1/20 of the corpus's tokens.


def in_passages(corpus: Corpus, tokens: int) -> Corpus:
    """The corpus cut into documents of equal size, which is at most 1,000 tokens.

    `tokens` is the size of a sample that the caller will take. The passages are short enough for
    that sample to hold about FEWEST_DOCUMENTS of them, or more.
    """
    n_tokens = len(corpus.ids)
    sample_size = min(tokens, n_tokens)
    passage_size = min(_PASSAGE_TOKENS, 1 + sample_size // FEWEST_DOCUMENTS)
    cuts = np.append(np.arange(0, n_tokens, passage_size), n_tokens)
    return replace(corpus, documents=cuts)


def divisible(corpus: Corpus) -> Corpus:
    """The corpus, cut into passages if it has too few documents for folds, or a huge one."""
    n_tokens = len(corpus.ids)
    sizes = np.diff(corpus.documents)
    if np.count_nonzero(sizes) < FEWEST_DOCUMENTS or sizes.max() > n_tokens / _FEWEST_PARTS:
        return in_passages(corpus, n_tokens)
    return corpus


def sample(corpus: Corpus, tokens: int) -> Corpus:
    """A sample of about so many of the corpus's tokens, in evenly spaced passages."""
    n_passages = tokens // _PASSAGE_TOKENS
    last_start = len(corpus.ids) - _PASSAGE_TOKENS
    starts = np.linspace(0, last_start, n_passages).astype(np.int64)
    return corpus.of_spans(starts, starts + _PASSAGE_TOKENS)


def split(
    corpus: Corpus, training: NDArray[np.bool_], held_out: NDArray[np.bool_], options: Options
) -> tuple[Corpus, Corpus]:
    """A training corpus and a held-out one, both under the training corpus's vocabulary.

    `training` and `held_out` (n_documents,) say which documents go into each.
    """
    training_corpus = corpus.of_documents(training)
    held_out_corpus = corpus.of_documents(held_out)
    word_ids = choose_words(training_corpus.counts, options, corpus.name)
    return training_corpus.of_words(word_ids), held_out_corpus.of_words(word_ids)
