"""Do one run of a search: train on all the folds but one, and judge the model on that one.

The documents are assigned to the folds at random. The axes of the grid are the options that are
searched, and a point of the grid picks one value on each axis.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.folds import split
from ..methods.descent import DivergenceError
from ..options import Options
from ..training.many_runs import RunSlot
from ..training.train import Trainer
from .grid import Axes, nearest_point, settings_at
from .judges import Judge
from .search import Run

DIVERGED = -math.inf  # the score of a run whose training diverged


class VocabularyLimits(NamedTuple):
    """The two options that decide which words a run has."""

    min_count: int
    drop_top: int


def strictest_limits(axes: Axes, options: Options) -> VocabularyLimits:
    """The limits of the smallest vocabulary searched, which has the words that all runs share."""
    return VocabularyLimits(
        min_count=max(axes.get("min_count", [options.min_count])),
        drop_top=max(axes.get("drop_top", [options.drop_top])),
    )


class CrossValidation:
    """Scores the points of a grid on folds of one corpus. Ray's workers each get a copy."""

    def __init__(
        self, corpus: Corpus, folds: int, trainer: Trainer, judge: Judge, axes: Axes, start: Options
    ) -> None:
        """`start` has the value of every option that `axes` does not vary."""
        self.axes = axes
        self.start = start
        self.start_point = nearest_point(axes, start)
        self.folds = folds
        self._corpus = corpus
        self._trainer = trainer
        self._judge = judge
        self._shared_limits = strictest_limits(axes, start)
        n_documents = corpus.n_documents
        self._fold_of_document = np.random.default_rng(start.seed).permutation(n_documents) % folds
        self._recent_splits: dict[tuple[int, VocabularyLimits], tuple[Corpus, Corpus]] = {}

    def score(self, run: Run, slot: RunSlot) -> float:
        """The run's score, or DIVERGED if its training diverged.

        Every point is compared with the starting point, so it is an error if that one diverges.
        `slot` says how many threads the run has, on the machine that does it.
        """
        options_at_point = replace(self.start, **settings_at(self.axes, run.point))
        options = slot.options(options_at_point)
        limits = VocabularyLimits(options.min_count, options.drop_top)
        try:
            model = self._trainer(self._training_text(run.fold, limits), options)
            # Every run is judged on the same words, whatever its own vocabulary.
            _, held_out = self._split(run.fold, self._shared_limits)
            return self._judge.score(model, held_out)
        except DivergenceError:
            if run.point == self.start_point:
                raise
            return DIVERGED

    def _training_text(self, fold: int, limits: VocabularyLimits) -> Corpus:
        training, _ = self._split(fold, limits)
        return training

    def _split(self, fold: int, limits: VocabularyLimits) -> tuple[Corpus, Corpus]:
        """The training text and the held-out text, under the training text's vocabulary.

        Each split is a copy of the corpus, so only the latest two are kept: a run needs that many.
        """
        key = (fold, limits)
        if key not in self._recent_splits:
            for old_key in list(self._recent_splits)[:-1]:
                del self._recent_splits[old_key]
            is_held_out = self._fold_of_document == fold
            options = replace(self.start, min_count=limits.min_count, drop_top=limits.drop_top)
            self._recent_splits[key] = split(self._corpus, ~is_held_out, is_held_out, options)
        return self._recent_splits[key]
