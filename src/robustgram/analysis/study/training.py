"""Train a study's model, when a question first needs it."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...corpus.copies.spans import without_spans
from ...corpus.encoded import Corpus
from ...corpus.own_forms import with_own_forms
from ...methods import defaults
from ...model.model import Model
from ...options import AUTOMATIC, Options
from ...runtime.progress import Progress
from ...training.load_corpus import announcing_first_compile
from .data import StudyData

if TYPE_CHECKING:
    from ...training.checkpoints import Checkpoint
    from ...training.train import Trainer


def without_automatic_spelling(options: Options) -> Options:
    """The options with --spelling off, unless the user has set it.

    That option draws words that are spelt alike together. In the analyses, two words should be near
    only because they are used alike.
    """
    if options.spelling == AUTOMATIC:
        return replace(options, spelling=0.0)
    return options


class StudyTrainer:
    """Trains on a study's text, with each copy counted once. Until it is used, it does nothing."""

    def __init__(
        self, options: Mapping[str, Any], may_use_ray: bool, checkpoint: "Checkpoint | None"
    ) -> None:
        self._options = options
        self._may_use_ray = may_use_ray
        self._checkpoint = checkpoint
        self._trainer: Trainer | None = None

    def prepare(self) -> "Trainer":
        """Check the options, and read the files that they name, such as that of --init."""
        from ...training.train import Trainer

        if self._trainer is None:
            trainer = Trainer(self._options, Progress())
            trainer.options = without_automatic_spelling(trainer.options)
            if not self._may_use_ray:
                trainer.options = replace(trainer.options, ray_workers=0, ray_address="")
            trainer.require_trainable()
            self._trainer = trainer
        return self._trainer

    def _choose_options(self, corpus: Corpus, options: Options, progress: Progress) -> Options:
        """Choose from the corpus. A run that an earlier release began keeps its rules."""
        older_behaviour = self._checkpoint.older_behaviour() if self._checkpoint else {}
        if self._checkpoint and older_behaviour:
            as_before = defaults.choose_options(
                corpus, replace(options, **older_behaviour), progress
            )
            if self._checkpoint.has_run_with(as_before):
                return as_before
        return defaults.choose_options(corpus, options, progress)

    def train(self, study: StudyData) -> Model:
        from ...training.train import describe_choices

        trainer = self.prepare()
        checkpoint = self._checkpoint
        with (
            announcing_first_compile(study.progress),
            checkpoint.running() if checkpoint else nullcontext(),
        ):
            corpus = with_own_forms(study.corpus)
            corpus = without_spans(corpus, study.copies.spans(study.corpus))
            corpus = corpus.with_speeches_joined()  # the speeches of a play become one document
            corpus = corpus.with_limited_vocabulary(trainer.options)
            chosen_options = self._choose_options(corpus, trainer.options, study.progress)
            choices = describe_choices(trainer.options, chosen_options)
            study.progress.say(f"Training on all the text.{choices}")
            if checkpoint:  # only an earlier run with the same options may be resumed
                checkpoint.match_options(chosen_options)
            trainer.progress = study.progress
            return trainer(corpus, chosen_options, checkpointer=checkpoint)
