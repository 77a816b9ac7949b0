"""Carry out one run of an experiment.

A run of Table 1 trains on all its documents, and is scored on word similarity. The other
experiments are called sweeps. A run of a sweep holds out one fold, and is scored on its likelihood.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.folds import FEWEST_DOCUMENTS, in_passages
from ..corpus.word_choice import choose_words
from ..evaluation.evaluate import score
from ..evaluation.held_out import predictor_of
from ..methods.likelihood import likelihood
from ..model.model import Model
from ..options import resolve
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, counted
from ..runtime.progress import Progress
from ..text.word_pairs import Judgements
from ..training.train import Trainer
from .plan import DROP_TOP, FOLDS, Plan, Run

_NO_FOLD = 0  # folds are numbered from 1, so this holds nothing out, as Table 1 needs


class Runner:
    """Called with a run, it trains that run's model and gives its measurements by name."""

    def __init__(
        self, corpus: Corpus, tests: dict[str, Judgements], plan: Plan, threads: int
    ) -> None:
        """`corpus` has every word, however rare or frequent."""
        self._tests = tests
        self._plan = plan
        self._threads = threads
        self._table_corpus = _first_documents(corpus, plan.table_words)
        self._sweep_corpus = _first_documents(corpus, plan.sweep_words)
        self._split = lru_cache(maxsize=1)(self._make_split)  # runs in a row often share one

    def __call__(self, run: Run) -> dict[str, float | None]:
        is_table = run.experiment == "table1"
        fold = _NO_FOLD if is_table else run.repeat
        training, held_out = self._split(fold, run.min_count, run.dropped)
        options = resolve({**self._plan.options(run), "threads": self._threads})
        trainer = Trainer({}, Progress())
        model = trainer(training, options)

        sizes: dict[str, float | None] = {"tokens": len(training.ids), "words": len(model)}
        if is_table:
            return sizes | self._similarity_scores(model)
        log_likelihood = likelihood(predictor_of(model), held_out, exact=False).sampled
        return sizes | {"log_likelihood": log_likelihood}

    def _similarity_scores(self, model: Model) -> dict[str, float | None]:
        """For each test of Table 1, Spearman × 100 and the number of pairs that it rests on."""
        scores: dict[str, float | None] = {}
        for name, test in self._tests.items():
            result = score(model, test)
            scores[name] = None if result.score is None else 100 * result.score
            scores[f"{name}_pairs"] = result.covered
        return scores

    def _make_split(self, fold: int, min_count: int, percent_dropped: int) -> tuple[Corpus, Corpus]:
        """The training text and the held-out text, under one vocabulary.

        The vocabulary is chosen before any training documents are dropped, so that likelihoods can
        be compared across the percentages.
        """
        corpus = self._table_corpus if fold == _NO_FOLD else self._sweep_corpus
        n_documents = corpus.n_documents
        random = np.random.default_rng(0)
        fold_of_document = random.permutation(n_documents) % FOLDS + 1
        is_held_out = fold_of_document == fold
        # The seed is fixed, so a higher percentage drops the same documents and some more.
        is_dropped = random.permutation(n_documents) < n_documents * percent_dropped / 100

        counts = corpus.of_documents(~is_held_out).counts
        word_ids = _choose_vocabulary(counts, min_count, corpus.name)
        training = corpus.of_documents(~is_held_out & ~is_dropped)
        held_out = corpus.of_documents(is_held_out)
        return training.of_words(word_ids), held_out.of_words(word_ids)


def _first_documents(corpus: Corpus, n_tokens: int | None) -> Corpus:
    """The documents that start within the first `n_tokens` tokens, or all of them for None.

    If those are too few to make folds of, the text is first cut into passages.
    """
    n_documents = np.count_nonzero(np.diff(corpus.documents))  # not counting empty ones
    if n_tokens:
        n_documents = min(n_documents, np.count_nonzero(corpus.documents < n_tokens))
    else:
        n_tokens = len(corpus.ids)
    if n_documents < FEWEST_DOCUMENTS:
        corpus = in_passages(corpus, n_tokens)
    document_starts = corpus.documents[:-1]
    part = corpus.of_documents(document_starts < n_tokens)
    # `documents` has the token offsets at which documents start, and the end of the last. An empty
    # document repeats an offset, so removing the repeats removes the empty documents.
    document_offsets = np.unique(part.documents)
    return replace(part, documents=document_offsets, tokens_read=len(part.ids))


def _choose_vocabulary(counts: Longs, min_count: int, corpus_name: str) -> Longs:
    """The ids (n_kept,) of the words that the paper's settings keep, by `counts` (n_words,)."""
    n_frequent = int(np.sum(counts >= min_count))
    if n_frequent < DROP_TOP + 2:  # training needs two words at least
        raise RobustgramError(
            f"{corpus_name} is too small for the paper's settings, which drop the {DROP_TOP} "
            f"most frequent words: its training part has {counted(n_frequent, 'word')} seen "
            f"{min_count} times or more. Use some hundred thousand words at least."
        )
    limits = resolve({"min_count": min_count, "drop_top": DROP_TOP})
    return choose_words(counts, limits, corpus_name)
