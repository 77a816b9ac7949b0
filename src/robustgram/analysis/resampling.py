"""Train on many resamples of one corpus."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np

from .. import memory
from ..corpus.encoded import Corpus
from ..corpus.folds import in_passages
from ..corpus.sources import Source
from ..errors import UsageError, counted, warn
from ..methods import defaults
from ..model import Model
from ..options import Options
from ..progress import Progress
from ..reading import announcing, read
from ..runs import Place, spread
from ..spool import is_mapped
from ..training import Trainer, describe_choices
from .queries import whole_number

MOST_RUNS = 10_000
_FEW = 20  # units, below which resampling understates the doubt


def _divided(corpus: Corpus, resample: str) -> Corpus:
    """With a document for each unit that is drawn."""
    cuts = np.unique(corpus.documents) if resample == "document" else corpus.lines
    if len(cuts) < 3:
        warn(
            f"{corpus.name} is one {resample}, so passages of it are resampled. The results say "
            "nothing of how other texts would differ."
        )
        return in_passages(corpus, len(corpus.ids))
    sizes = np.diff(cuts).astype(np.float64)
    if (effective := sizes.sum() ** 2 / (sizes @ sizes)) < _FEW:
        warn(
            f"{corpus.name} has {counted(len(sizes), resample)}, which weigh as about "
            f"{effective:.0f} of equal length. With so few, intervals come out too narrow."
        )
    return replace(corpus, documents=cuts)


def _abreast(corpus: Corpus, options: Options) -> int:
    """Runs on threads of their own are faster than threads in one run, if memory allows."""
    if options.device == "cuda" or not options.negative or is_mapped(corpus.ids):
        return 1
    each = (
        48 * len(corpus.keys) * (options.dim + 15) + 8 * len(corpus.ids) + 100 * len(corpus.lines)
    )
    return max(1, min(options.threads, memory.available() // (2 * each)))


class Resamples:
    """The options are checked at once. `read` comes next, and then `models`."""

    def __init__(
        self, runs: int, resample: str, given: dict[str, Any], progress: Progress, fewest: int = 1
    ) -> None:
        runs = whole_number(runs, "--runs", fewest, MOST_RUNS)
        if resample not in ("document", "sentence"):
            raise UsageError(f"--resample must be document or sentence, not {resample!r}.")
        self.runs, self._resample, self._progress = runs, resample, progress
        self._trainer = Trainer(given, Progress())

    def read(self, source: Source) -> Corpus:
        with announcing(self._progress):
            corpus = read(source, self._trainer.options, self._progress, self._trainer.function)
        self._corpus, self._units = corpus, _divided(corpus, self._resample)
        return corpus

    def models(self) -> Iterator[Model]:
        """What the user left open is chosen once, on the whole corpus."""
        corpus, trainer = self._units, self._trainer
        with announcing(self._progress):
            options = defaults.choose(self._corpus, trainer.options, self._progress)
        units = counted(len(corpus.documents) - 1, self._resample)
        choices = describe_choices(trainer.options, options)
        self._progress.say(f"Training on {counted(self.runs, 'resample')} of {units}.{choices}")

        def run(number: int, place: Place) -> Model:
            random, size = np.random.default_rng([options.seed, number]), len(corpus.documents) - 1
            drawn = np.sort(random.integers(size, size=size))
            text = corpus.of_spans(corpus.documents[drawn], corpus.documents[drawn + 1])
            read_share = corpus.tokens_read / len(corpus.ids)
            text = replace(text, tokens_read=round(read_share * len(text.ids)))
            own = replace(place.options(options), seed=int(random.integers(2**31)))
            return trainer(text.limited(replace(own, drop_top=0)), own, on_epoch=place.stopped)

        began = time.monotonic()
        with spread(run, options, min(self.runs, _abreast(corpus, options))) as runs:
            for first in range(0, self.runs, runs.width):
                done = min(first + runs.width, self.runs)
                models = runs.do(range(first, done))[::-1]
                left = timedelta(seconds=round((time.monotonic() - began) * (self.runs / done - 1)))
                self._progress.say(f"Trained {done} of {self.runs}.  {left} left")
                while models:
                    models[-1]._function = trainer.function  # which no worker sends back
                    yield models.pop()


def bootstrap(
    corpus: Source,
    runs: int = 20,
    resample: str = "document",
    *,
    progress: bool | None = None,
    **options: Any,
) -> Iterator[Model]:
    """Yield a model for each of `runs` resamples of the corpus, to put intervals on any statistic.

    A resample draws as many documents, or with `resample="sentence"` lines, as the corpus has, with
    replacement. Each run has its own seed and vocabulary, so a rare word may be missing from some.
    `options` are those of `train`.
    """
    resamples = Resamples(runs, resample, options, Progress(progress))
    resamples.read(corpus)
    return resamples.models()
