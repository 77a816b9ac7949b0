"""Train on many resamples of one corpus."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, Unpack

import numpy as np

from ....corpus.encoded import Corpus
from ....corpus.sources import Source
from ....methods import defaults
from ....model.model import Model, contents_of
from ....options import Options, listing_options, whole_number
from ....options.keywords import TrainOptions
from ....runtime import memory
from ....runtime.errors import UsageError, counted
from ....runtime.progress import Progress
from ....runtime.spool import is_mapped
from ....training import load_corpus
from ....training.many_runs import RunSlot, job_runner
from ....training.train import Trainer, describe_choices
from ...design.group_design import GroupDesign
from ...design.roles import ColumnRoles
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ...study.training import without_automatic_spelling
from ..steps.groups import extras_for, group_design_of
from .population import Population, population_of

_MOST_RUNS = 10_000


@listing_options()
def bootstrap(
    corpus: Source,
    runs: int = 20,
    resample: str = "document",
    *,
    cluster: str | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Iterator[Model]:
    """Yield a model for each of `runs` resamples of the corpus, to put intervals on any statistic.

    A resample draws as many documents as the corpus has, at random, so that some are taken twice
    and some not at all. How much a figure varies between the models shows how far you can rely on
    that figure. With `resample="sentence"`, lines are drawn in place of documents. Documents that
    share a value of the column `cluster`, such as an author, are drawn together.

    Each run has its own seed and vocabulary, so a rare word may be missing from some runs. Text
    that repeats earlier text counts only once. The spelling penalty is off unless you give the
    option `spelling`.

    >>> import random, robustgram
    >>> topics = ["the cat chased a mouse", "our king ruled his land"] * 50
    >>> texts = [" ".join(random.choices(topic.split(), k=20)) for topic in topics]
    >>> runs = robustgram.bootstrap(texts, runs=3, dim=8, sample=0)
    >>> [model.similarity("cat", "mouse") > model.similarity("cat", "king") for model in runs]
    [True, True, True]
    """
    resampler = Resampler(runs, resample, cluster, options, Progress(progress), fewest_runs=1)
    study = resampler.open(corpus)
    design = resampler.design_of(study).for_describing()
    return resampler.models(population_of(study, design, resample))


class Resampler:
    """Trains on resamples. It checks its arguments at once, before any text is read."""

    def __init__(
        self,
        n_runs: int,
        resample: str,
        cluster: str | None,
        options: Mapping[str, Any],
        progress: Progress,
        fewest_runs: int,
    ) -> None:
        self._n_runs = whole_number(n_runs, "--runs", fewest_runs, _MOST_RUNS)
        if resample not in ("document", "sentence"):
            raise UsageError(f"--resample must be document or sentence, not {resample!r}.")
        self._roles = ColumnRoles.of_arguments(by=None, cluster=cluster)
        if self._roles.cluster and resample == "sentence":
            raise UsageError(
                "--cluster draws all the documents of a source together, so sentences cannot be "
                "drawn one by one. Leave out --resample sentence, or leave out --cluster."
            )
        if resample == "sentence":
            self._roles = replace(self._roles, may_choose_cluster=False)
        self._options = options
        self._progress = progress
        self._trainer = Trainer(options, Progress())  # single runs show no progress of their own
        self._trainer.options = without_automatic_spelling(self._trainer.options)

    def open(self, source: Source, with_text: bool = False) -> StudyData:
        """Read the corpus. A stored study gives only its text, since every run trains anew."""
        # Rare words are kept for now, since copies and dependent documents are recognised by them.
        keeping_every_word = replace(self._trainer.options, min_count=1, drop_top=0)
        extras = extras_for(self._roles, with_text)
        with load_corpus.announcing_first_compile(self._progress):
            corpus = load_corpus.read(
                source, keeping_every_word, self._progress, self._trainer.tokenizer, extras
            )
        # Any workers of Ray are kept for the runs, and not for a model of the study itself.
        request = StudyRequest(self._options, self._progress, may_train_on_ray=False)
        return open_study([source], request, already_read=corpus)

    def design_of(self, study: StudyData) -> GroupDesign:
        """Say that all the documents count, in a single group, and which share a source."""
        return group_design_of(study, self._roles)

    def models(self, population: Population) -> Iterator[Model]:
        """A model of each resample. Automatic options are chosen once, on the whole text."""
        trainer = self._trainer
        parts = population.parts  # a corpus with a document for each thing that is drawn whole
        with load_corpus.announcing_first_compile(self._progress):
            # `train` would see a play as one document, and not as many speeches.
            text = population.text.with_speeches_joined()
            options = defaults.choose_options(text, trainer.options, self._progress)
        self._progress.say(
            f"Training on {counted(self._n_runs, 'resample')} of "
            f"{counted(parts.n_documents, population.part_noun)}."
            f"{describe_choices(trainer.options, options)}"
        )

        def train_run(number: int, slot: RunSlot) -> Model:
            """Train one run. The `slot` gives it its share of the threads, and can stop it."""
            random = np.random.default_rng([options.seed, number])
            resample = _draw_resample(parts, random)
            run_options = replace(slot.options(options), seed=int(random.integers(2**31)))
            # The most frequent words have been dropped already, but others may now be too rare.
            resample = resample.with_limited_vocabulary(replace(run_options, drop_top=0))
            return trainer(resample, run_options, on_epoch=slot.stopped)

        start_time = time.monotonic()
        side_by_side = min(self._n_runs, _runs_side_by_side(parts, options))
        with job_runner(train_run, options, side_by_side) as runs:
            for first_run in range(0, self._n_runs, runs.parallel_jobs):
                n_done = min(first_run + runs.parallel_jobs, self._n_runs)
                models = runs.do(range(first_run, n_done))
                self._tell_progress(n_done, time.monotonic() - start_time)
                while models:  # each is let go of as soon as the caller has done with it
                    contents = contents_of(models.pop(0))
                    # `axis --runs` checks by this number that a run is of the model's corpus.
                    contents.record["resampled_tokens"] = parts.tokens_read
                    # A worker does not send a user's tokenizer back, so it is put in again.
                    yield Model(contents, trainer.tokenizer)

    def _tell_progress(self, n_done: int, seconds: float) -> None:
        time_left = timedelta(seconds=round(seconds * (self._n_runs / n_done - 1)))
        self._progress.say(
            f"Trained {n_done} of {self._n_runs} models. The time left is about {time_left}."
        )


def _draw_resample(parts: Corpus, random: np.random.Generator) -> Corpus:
    """Draw as many of the documents as there are, with replacement."""
    drawn = np.sort(random.integers(parts.n_documents, size=parts.n_documents))
    starts = parts.documents[drawn]  # token offsets
    stops = parts.documents[drawn + 1]
    resample = parts.of_spans(starts, stops)
    # The tokens that were read include those of rare words, which are gone by now.
    read_per_kept_token = parts.tokens_read / len(parts.ids)
    return replace(resample, tokens_read=round(read_per_kept_token * len(resample.ids)))


def _runs_side_by_side(corpus: Corpus, options: Options) -> int:
    """How many runs to train at once. That is faster than threads in one run, if memory allows."""
    if options.device == "cuda" or not options.negative or is_mapped(corpus.ids):
        return 1
    # These are rough sizes of one run's matrices, with their working copies, and of its resample,
    # with its tables of lines. All the runs together may take half of the free memory.
    bytes_of_model = 48 * len(corpus.keys) * (options.dim + 15)
    bytes_of_text = 8 * len(corpus.ids) + 100 * len(corpus.lines)
    n_that_fit = memory.available() // (2 * (bytes_of_model + bytes_of_text))
    return max(1, min(options.threads, n_that_fit))
