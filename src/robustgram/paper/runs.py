"""Carry out one run of an experiment."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..corpus.encoded import Corpus, choose_words
from ..corpus.folds import FEWEST_DOCUMENTS, in_passages
from ..evaluation.evaluate import score
from ..evaluation.held_out import predictor
from ..methods.likelihood import likelihood
from ..options import resolve
from ..runtime.errors import RobustgramError, counted
from ..runtime.progress import Progress
from ..text.word_pairs import Judgements
from ..training.train import Trainer
from .plan import DROP_TOP, FOLDS, Plan, Run


def _first(corpus: Corpus, words: int | None) -> Corpus:
    """The documents that start within so many words."""
    if np.count_nonzero(np.diff(corpus.documents)) < FEWEST_DOCUMENTS or (
        words and np.count_nonzero(corpus.documents < words) < FEWEST_DOCUMENTS
    ):
        corpus = in_passages(corpus, words or len(corpus.ids))
    part = corpus.of_documents(corpus.documents[:-1] < (words or len(corpus.ids)))
    return replace(part, documents=np.unique(part.documents), tokens_read=len(part.ids))


class Runner:
    def __init__(
        self, corpus: Corpus, tests: dict[str, Judgements], plan: Plan, threads: int
    ) -> None:
        """`corpus` has every word, however rare or frequent."""
        self._tests, self._plan, self._threads = tests, plan, threads
        self._whole, self._part = _first(corpus, plan.table_words), _first(corpus, plan.sweep_words)
        self._split = lru_cache(maxsize=1)(self._make_split)

    def __call__(self, run: Run) -> dict[str, float | None]:
        table = run.experiment == "table1"
        training, held_out = self._split(0 if table else run.repeat, run.min_count, run.dropped)
        options = resolve({**self._plan.options(run), "threads": self._threads})
        model = Trainer({}, Progress())(training, options)
        results: dict[str, float | None] = {"tokens": len(training.ids), "words": len(model)}
        if table:
            for name, test in self._tests.items():
                found = score(model, test)
                results[name] = None if found.score is None else 100 * found.score
                results[f"{name}_pairs"] = found.covered
        else:
            results["log_likelihood"] = likelihood(predictor(model), held_out, exact=False).sampled
        return results

    def _make_split(self, fold: int, min_count: int, dropped: int) -> tuple[Corpus, Corpus]:
        """The training and held-out text under one vocabulary. Fold 0 holds nothing out."""
        corpus = self._part if fold else self._whole
        random, documents = np.random.default_rng(0), len(corpus.documents) - 1
        held = random.permutation(documents) % FOLDS + 1 == fold
        missing = random.permutation(documents) < documents * dropped / 100
        counts = corpus.of_documents(~held).counts
        if (frequent := int(np.sum(counts >= min_count))) < DROP_TOP + 2:
            raise RobustgramError(
                f"{corpus.name} is too small for the paper's settings, which drop the {DROP_TOP} "
                f"most frequent words: its training part has {counted(frequent, 'word')} seen "
                f"{min_count} times or more. Use some hundred thousand words at least."
            )
        limits = resolve({"min_count": min_count, "drop_top": DROP_TOP})
        chosen = choose_words(counts, limits, corpus.name)
        training, held_out = (corpus.of_documents(part) for part in (~held & ~missing, held))
        return training.of_words(chosen), held_out.of_words(chosen)
