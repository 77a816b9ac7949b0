"""What `compare` and `trace` start from: a grouped corpus, its words' uses, and their space."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ..corpus.encoded import Corpus, choose_words, ranks_of
from ..corpus.sources import Source
from ..methods import defaults
from ..model.model import Model, load
from ..model.vectors import vocabulary_of
from ..options import AUTOMATIC, MACHINE_OPTIONS, TEXT_OPTIONS, Options, flag
from ..runtime import memory
from ..runtime.arrays import Key, Longs
from ..runtime.errors import UsageError
from ..runtime.progress import Progress
from ..training.train import Trainer, describe_choices
from .copies import find_copies
from .dependence import first_documents
from .groups import Question, read_groups
from .space import Space
from .uses import Uses
from .word_sets import WordSet, find_word_sets

_WITH_MODEL = {*TEXT_OPTIONS, *MACHINE_OPTIONS, "seed"}  # options that matter without training


def by_use_alone(options: Options) -> Options:
    """The options without automatic spelling, which makes words near because they look alike."""
    return replace(options, spelling=0.0) if options.spelling == AUTOMATIC else options


def _counts_by_group(corpus: Corpus, of: Longs, groups: int) -> csr_array:
    """How often each word occurs in each group. Documents of group −1 are not counted."""
    total = csr_array((groups + 1, len(corpus.keys)), dtype=np.int64)
    for start, ids, _ in corpus.stretches():
        first, last = np.searchsorted(corpus.documents, [start, start + len(ids) - 1], "right") - 1
        sizes: Any = np.diff(np.clip(corpus.documents[first : last + 2] - start, 0, len(ids)))
        rows = np.repeat(of[first : last + 1].astype(np.int32) + 1, sizes)
        total += csr_array((np.ones(len(ids), np.int32), (rows, ids)), total.shape)
    return total[1:]


class Study:
    """It checks the options. Then come `read`, `settle` and `embed`, in that order."""

    def __init__(
        self,
        given: Mapping[str, Any],
        model: Model | str | os.PathLike[str] | None,
        progress: Progress,
    ) -> None:
        self._progress, self._trainer = progress, Trainer(given, Progress())
        self.options = self._trainer.options = by_use_alone(self._trainer.options)
        self._trainer.require_trainable()
        unused = [n for n, value in given.items() if value is not None and n not in _WITH_MODEL]
        if model is not None and unused:
            raise UsageError(f"Nothing is trained with --model. Leave out {flag(unused[0])}.")
        self._model = model if model is None or isinstance(model, Model) else load(model, mmap=True)

    def read(self, a: Source, b: Source | None, question: Question) -> None:
        """Afterwards `corpus` has every word, and `groups` describes its documents."""
        function = self._trainer.function
        self.corpus, self.groups = read_groups(
            a, b, question, self.options, self._progress, function
        )

    def find(self, words: list[Key]) -> list[WordSet]:
        corpus = self.corpus
        return find_word_sets(corpus.vocabulary, words, corpus.name, self._progress)[0]

    def settle(self, *asked: list[WordSet]) -> list[list[WordSet]]:
        """Take out copies and rare words, and make the documents independent passages.

        The words that were asked about stay, and are returned with their new numbers.
        """
        corpus, groups = self.corpus, self.groups
        del self.corpus  # so that each copy of the text is freed as the next is made
        memory.require(12 * len(corpus.ids), f"Comparing {corpus.name}", "Use less text.")
        # A text that two sides share makes them more alike. One reprinted for years does not.
        timeline = groups.ordered and len(groups.names) > 2
        copies = find_copies(corpus, np.minimum(groups.of, 0) if timeline else groups.of)
        copies.tell(corpus, self._progress)
        copies = copies.with_documents(corpus, groups.of < 0)
        of = np.where(copies.documents, -1, groups.of)
        counts = _counts_by_group(corpus, of, len(groups.names))
        self.sizes: Longs = counts.sum(axis=1)  # each group's tokens
        corpus = copies.taken_out(corpus)
        firsts = np.flatnonzero(np.diff(corpus.documents))
        if groups.clusters.max() < 0:
            firsts = first_documents(corpus, groups.kinds(), groups.of, self._progress)
        self.groups = groups.of_documents(firsts)
        corpus = replace(corpus, documents=np.append(corpus.documents[firsts], len(corpus.ids)))

        limits = self.options if self._model is None else replace(self.options, min_count=1)
        kept = choose_words(corpus.counts, limits, corpus.name)
        if self._model is not None:
            known = vocabulary_of(self._model).find_texts(corpus.keys)[kept] >= 0
            kept = kept[known | (corpus.counts[kept] >= self.options.min_count)]
        forms = [word.rows for words in asked for word in words]
        kept = np.append(kept, np.setdiff1d(np.concatenate([kept[:0], *forms]), kept))
        self.corpus, self.counts = corpus.of_words(kept), csr_array(counts[:, kept])
        ranks = ranks_of(kept, len(corpus.keys)).astype(np.int64)
        return [[word.renumbered(ranks) for word in words] for words in asked]

    def embed(self) -> tuple[Uses, Space]:
        """Train on all the text, unless there is a model, and fit the map into its space."""
        model, corpus, given = self._model, self.corpus, self.options
        if model is None:
            if corpus.counts.min() < given.min_count:
                corpus = corpus.limited(replace(given, drop_top=0))
            chosen = defaults.choose(corpus, given, self._progress)
            self._progress.say(f"Training on all the text.{describe_choices(given, chosen)}")
            model = self._trainer(corpus, chosen)
        with threadpool_limits(1):  # so that sums come in one order on any machine
            uses = Uses(self.corpus, model)
            return uses, Space(uses)
