"""Train on many resamples of one corpus."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, Unpack

import numpy as np

from ...corpus.encoded import Corpus, Wanted
from ...corpus.folds import in_passages
from ...corpus.sources import Source
from ...methods import defaults
from ...model.model import Model, contents_of
from ...options import Options, listing_options, whole_number
from ...options.keywords import TrainOptions
from ...runtime import memory
from ...runtime.errors import UsageError, counted, warn
from ...runtime.progress import Progress
from ...runtime.spool import is_mapped
from ...training.load_corpus import announcing, read
from ...training.many_runs import Place, spread
from ...training.train import Trainer, describe_choices
from ..study.copies import find_repeats
from ..study.dependence import independent_units
from ..study.opening import by_use_alone

MOST_RUNS = 10_000
_FEWEST_TOKENS = 1000
_FEW = 20  # units, below which resampling understates the doubt


def _without_copies(corpus: Corpus, progress: Progress) -> Corpus:
    """The corpus with repeated text counted once, unless hardly any other text would be left."""
    copies = find_repeats(corpus).copies(corpus)
    rest = copies.taken_out(corpus)
    if len(rest.ids) < min(_FEWEST_TOKENS, len(corpus.ids) / 2):
        warn(f"{corpus.name} is a few texts repeated, so its intervals come out far too narrow.")
        return corpus
    copies.tell(corpus, progress)
    return replace(rest, origins=corpus.origins)


def _divided(corpus: Corpus, resample: str, progress: Progress) -> Corpus:
    """The corpus, with a document for each unit that is drawn."""
    cuts = corpus.lines
    if resample == "document":
        alike = np.zeros(len(corpus.documents) - 1, np.int64)
        units = independent_units(corpus, alike, alike, progress)
        order = np.flatnonzero(units >= 0)
        order = order[units[order].argsort(kind="stable")]
        if (np.diff(order) < 0).any():  # the documents of each unit must be together
            corpus = corpus.of_spans(corpus.documents[order], corpus.documents[order + 1])
            starts = corpus.documents[:-1]
        else:
            starts = corpus.documents[order]
        cuts = np.append(starts[np.diff(units[order], prepend=-1) > 0], len(corpus.ids))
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
    return replace(corpus, documents=cuts, origins=None)


def _abreast(corpus: Corpus, options: Options) -> int:
    """How many runs go side by side. That is faster than threads in one run, if memory allows."""
    if options.device == "cuda" or not options.negative or is_mapped(corpus.ids):
        return 1
    each = (
        48 * len(corpus.keys) * (options.dim + 15) + 8 * len(corpus.ids) + 100 * len(corpus.lines)
    )
    return max(1, min(options.threads, memory.available() // (2 * each)))


class Resamples:
    """Trains on resamples. It checks the options; then come `read`, `take` and `models`."""

    def __init__(
        self,
        runs: int,
        resample: str,
        given: Mapping[str, Any],
        progress: Progress,
        fewest: int = 1,
    ) -> None:
        runs = whole_number(runs, "--runs", fewest, MOST_RUNS)
        if resample not in ("document", "sentence"):
            raise UsageError(f"--resample must be document or sentence, not {resample!r}.")
        self.runs, self._resample, self._progress = runs, resample, progress
        self._trainer = Trainer(given, Progress())
        self._trainer.options = by_use_alone(self._trainer.options)

    def read(self, source: Source, every_word: bool = False) -> Corpus:
        options = self._trainer.options
        with announcing(self._progress):
            limits = replace(options, min_count=1, drop_top=0) if every_word else options
            corpus = read(source, limits, self._progress, self._trainer.function, Wanted())
        is_dated = corpus.origins and corpus.origins.days is not None
        return corpus if is_dated else corpus.of_texts()

    def take(self, corpus: Corpus, every_word: bool = False) -> Corpus:
        """Prepare to resample what `read` gave, and return it as it will be drawn from."""
        corpus = corpus.limited(self._trainer.options) if every_word else corpus
        with announcing(self._progress):
            self._corpus = _without_copies(corpus, self._progress)
        self._units = _divided(self._corpus, self._resample, self._progress)
        return self._corpus

    def models(self) -> Iterator[Model]:
        """A model of each resample. Automatic options are chosen once, on the whole corpus."""
        corpus, trainer = self._units, self._trainer
        with announcing(self._progress):
            options = defaults.choose(self._corpus.of_texts(), trainer.options, self._progress)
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
                while models:  # a worker does not send a user's tokenizer back
                    contents = contents_of(models.pop())
                    contents.record["resampled_tokens"] = corpus.tokens_read
                    yield Model(contents, trainer.function)


@listing_options()
def bootstrap(
    corpus: Source,
    runs: int = 20,
    resample: str = "document",
    *,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Iterator[Model]:
    """Yield a model for each of `runs` resamples of the corpus, to put intervals on any statistic.

    A resample draws as many documents, or with `resample="sentence"` lines, as the corpus has, with
    replacement. Each run has its own seed and vocabulary, so a rare word may be missing from some.
    Copies count once, and the spelling penalty is off unless it is given.

    >>> import random, robustgram
    >>> topics = ["the cat chased a mouse", "our king ruled his land"] * 50
    >>> texts = [" ".join(random.choices(topic.split(), k=20)) for topic in topics]
    >>> runs = robustgram.bootstrap(texts, runs=3, dim=8, sample=0)
    >>> [model.similarity("cat", "mouse") > model.similarity("cat", "king") for model in runs]
    [True, True, True]
    """
    resamples = Resamples(runs, resample, options, Progress(progress))
    resamples.take(resamples.read(corpus))
    return resamples.models()
