"""Train a model: read a corpus, fit a method, and serve its vectors.

A method's fit has *tensors*, which are arrays by name, such as "inputs". The *served* words and
vectors are those that the model offers to queries. Rare words may be learnt from but not served.
"""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from .._version import __version__
from ..corpus.copies.exact import warn_of_duplicates
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..formats.model_file import Contents
from ..methods import defaults
from ..methods.fit import Fit, Guidance, InitialVectors
from ..methods.table import FITS
from ..model.model import TOKENIZER_PLACEHOLDER, Model, load_mapped
from ..model.unseen_words import serving_map
from ..options import (
    AUTOMATIC,
    CHECKPOINT_EVERY,
    METHODS,
    OPTIONS,
    WINDOW_METHODS,
    Options,
    flag,
    listing_options,
    resolve,
)
from ..options.keywords import TrainOptions
from ..runtime.errors import UsageError, counted
from ..runtime.progress import Progress
from .checkpoints import Checkpoint
from .epochs import OnEpoch, epoch_watcher
from .load_corpus import announcing_first_compile, read_and_choose_vocabulary, split_off_tokenizer
from .serving import keep_first_words, ranking_tensors, served_vectors
from .synonyms import read_synonyms, synonym_pairs
from .warm_start import WarmStart

# The values that switch nothing on, and so are not worth listing among the automatic choices.
_PLAIN_CHOICES = {"kind": "text", "ranking": 0, "whiten": 0, "learn_count": 0, "start": "random"}


@listing_options()
def train(
    corpus: Source,
    *,
    progress: bool | None = None,
    on_epoch: OnEpoch = None,
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_every: float = CHECKPOINT_EVERY,
    resume: bool = False,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learn word vectors from a corpus, and return them as a `Model`.

    `corpus` is the path of a file, a folder or a study. It may also be a list, or any other
    iterable, of `Path`s, of texts or of lists of tokens. The corpus is read only once, so a
    generator will do.

    `options` are the flags of `robustgram train` with underscores, such as `method="sg"`, `dim=300`
    or `min_count=2`. The defaults are chosen to suit the corpus. Progress is reported on a terminal
    or in a notebook, unless you set `progress` to True or False yourself.

    An epoch is one pass over the corpus. After each epoch, your function `on_epoch` is called with
    an object that has the epoch's `number`, `loss` and `model`. If the function returns True,
    training stops there.

    If `checkpoint` names a file, the state of training is saved there every `checkpoint_every`
    seconds, and the file is removed when the run ends. With `resume`, a run that was interrupted
    goes on from that file.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> model["cat"].shape
    (8,)
    >>> model.similarity("cat", "mouse") > model.similarity("cat", "king")
    True
    """
    if resume and not checkpoint:
        raise UsageError("resume needs the file to go on from. Name it with checkpoint=.")
    display = Progress(progress)
    checkpointer = None
    if checkpoint:
        checkpointer = Checkpoint(checkpoint, checkpoint_every, resume, display)
    model = Trainer(options, display).read_and_train(corpus, on_epoch, checkpointer)
    if checkpointer:
        checkpointer.remove()
    return model


def _require_given_again(options: Mapping[str, Any]) -> None:
    """Refuse the stand-ins that `Model.options` has for what could not be stored."""
    if options.get("tokenizer") == TOKENIZER_PLACEHOLDER:
        raise UsageError(
            "These options come from a model that was trained with a tokenizer function, which is "
            "not stored. Give that function again, as in **model.options | "
            '{"tokenizer": function}.'
        )
    init = options.get("init")
    if isinstance(init, str) and init.startswith("<robustgram.Model"):
        raise UsageError(
            f"These options come from a model whose training started from {init}, which is not "
            f'stored. Give that model again, as in **model.options | {{"init": earlier}}.'
        )


class Trainer:
    """Trains any number of models with the same options.

    The files of --synonyms and --init are read only once, when the trainer is made.
    """

    def __init__(self, user_options: Mapping[str, Any], progress: Progress) -> None:
        """`user_options` has the options as the user gave them, by name."""
        user_options, tokenizer = split_off_tokenizer(user_options)
        _require_given_again(user_options)
        init = user_options.get("init")
        if isinstance(init, Model):
            # Options hold only what a file can store, so the model's description stands in for it.
            user_options = {**user_options, "init": repr(init)}
        options = resolve(user_options)

        self._synonyms = read_synonyms(Path(options.synonyms)) if options.synonyms else []
        self._warm_start: WarmStart | None = None
        if options.init:
            if not isinstance(init, Model):
                init = load_mapped(options.init, whole=True)
            self._warm_start = WarmStart(init)
            dim = self._warm_start.dim
            if options.dim not in (AUTOMATIC, dim):
                raise UsageError(
                    f"{options.init} has {dim} dimensions, and a model that starts from it must "
                    "have as many. Leave out --dim."
                )
            options = replace(options, dim=dim)

        self.options = options
        self.progress = progress
        self.tokenizer = tokenizer  # the user's tokenizer, if any
        self.min_count_given = user_options.get("min_count") is not None

    def require_trainable(self) -> None:
        """Refuse options with which one run cannot be spread over Ray. Many whole runs can be."""
        if not self.options.on_ray:
            return
        if self.options.deterministic:
            raise UsageError(
                "Training on Ray cannot be deterministic, since the vectors depend on its workers. "
                "Leave out --deterministic, or train without Ray."
            )
        if self.options.method not in WINDOW_METHODS:
            name = METHODS[self.options.method]
            raise UsageError(f"{name} cannot be trained on Ray. Choose --method rg, sg or cbow.")

    def read_and_train(
        self, source: Source, on_epoch: OnEpoch, checkpointer: Checkpoint | None
    ) -> Model:
        """Read a corpus, and train a model on it."""
        options = self.options
        if on_epoch and not options.epochs:  # an option that the method does not use is 0
            raise UsageError(
                f"{METHODS[options.method]} has no epochs, so on_epoch would never be called. "
                "Leave out on_epoch."
            )
        self.require_trainable()

        reading_options = options
        earlier_lemmas = None
        if checkpointer:  # a resumed run must read its text as it did before
            options = checkpointer.with_resumed_rules(options)
            earlier_choices = checkpointer.match_options(options)
            reading_options = replace(options, **earlier_choices)
            earlier_lemmas = checkpointer.resumed_lemmas()

        holding_checkpoint = checkpointer.running() if checkpointer else nullcontext()
        with announcing_first_compile(self.progress), holding_checkpoint:
            corpus, vocabulary_options = read_and_choose_vocabulary(
                source,
                reading_options,
                self.progress,
                self.tokenizer,
                self.min_count_given,
                earlier_lemmas,
            )
            warn_of_duplicates(corpus, vocabulary_options, self.progress)
            return self(
                corpus,
                options,
                on_epoch=on_epoch,
                checkpointer=checkpointer,
                vocabulary_options=vocabulary_options,
            )

    def _guidance(self, corpus: Corpus, options: Options, start: InitialVectors | None) -> Guidance:
        """The synonyms and the initial vectors, under this corpus's word ids.

        The initial vectors are `start` if it is given, and otherwise those of --init.
        """
        vocabulary = corpus.vocabulary
        synonyms = None
        if self._synonyms:
            synonyms = synonym_pairs(self._synonyms, vocabulary, options.synonyms, self.progress)
        if start is None and self._warm_start is not None:
            start = self._warm_start.initial_vectors(vocabulary, options.loss, options.init)
            share = corpus.counts[start.word_ids].sum() / len(corpus.ids)
            self.progress.say(
                f"{options.init} has {len(start.word_ids):,} of the "
                f"{counted(len(vocabulary), 'word')}, which make up {share:.1%} of the text. Those "
                "words start from its vectors."
            )
        return Guidance(start, synonyms)

    def __call__(
        self,
        corpus: Corpus,
        user_options: Options,
        *,
        start: InitialVectors | None = None,
        on_epoch: OnEpoch = None,
        checkpointer: Checkpoint | None = None,
        vocabulary_options: Options | None = None,
    ) -> Model:
        """Train on a corpus that has been read: choose the automatic options, and fit the method.

        `start` has vectors to begin with. `vocabulary_options` are the options that
        `read_and_choose_vocabulary` returned, if it read the corpus. The words below their
        --min-count are then learnt from, but are left out of the model.
        """
        progress = self.progress
        guidance = self._guidance(corpus, user_options, start)
        options = user_options
        if checkpointer:
            options = checkpointer.begin(corpus, user_options, guidance)
        n_served_words = len(corpus.counts)
        if vocabulary_options:
            options = replace(options, **_changed_options(user_options, vocabulary_options))
            n_served_words = int(np.count_nonzero(corpus.counts >= vocabulary_options.min_count))
        options = defaults.choose_options(corpus, options, progress)
        if checkpointer:
            checkpointer.start_clock(options)
        progress.say(
            f"Method: {METHODS[options.method]}, on {_describe_hardware(options)}."
            f"{describe_choices(user_options, options)}"
        )

        def make_model(fit: Fit, shown_progress: Progress) -> Model:
            tensors = keep_first_words(fit.tensors, n_served_words)
            if options.ranking:
                tensors |= ranking_tensors(tensors, corpus, options, shown_progress, guidance.start)
            return _build_model(corpus, options, replace(fit, tensors=tensors), guidance.start)

        def make_model_silently(fit: Fit) -> Model:
            return make_model(fit, Progress())

        watch = epoch_watcher(on_epoch, options.epochs, make_model_silently) if on_epoch else None
        guidance = replace(guidance, watch=watch, checkpointer=checkpointer)
        fit_method = FITS[options.method]
        final_fit = fit_method(corpus, options, progress, guidance)
        return make_model(final_fit, progress)


def _changed_options(before: Options, after: Options) -> dict[str, Any]:
    """The values in `after` that differ from those in `before`, by name."""
    changes = {}
    for name in OPTIONS:
        if getattr(after, name) != getattr(before, name):
            changes[name] = getattr(after, name)
    return changes


def _describe_hardware(options: Options) -> str:
    if options.on_ray:
        return "Ray"
    if options.device == "cuda":
        return "the GPU"
    return counted(options.threads, "thread")


def _is_deterministic(corpus: Corpus, options: Options) -> bool:
    """Whether any number of threads would have given these very vectors."""
    # A method that factorises a matrix of counts makes no passes over the text.
    if not options.epochs:
        return True
    if options.loss == "softmax" and not options.on_ray:
        return True
    return options.in_lockstep(len(corpus.ids))


def _build_model(corpus: Corpus, options: Options, fit: Fit, start: InitialVectors | None) -> Model:
    """The model of a fit, whose tensors have a row for each of the corpus's first words."""
    n_words = len(fit.tensors["inputs"])
    record = {
        "version": __version__,
        "options": options.used() | dict(corpus.read_with),
        "tokenizer": corpus.word_rules.for_vocabulary(corpus.keys[:n_words]).record(),
        "corpus": {
            "name": corpus.name,
            "tokens": corpus.tokens_read,
            "tokens_in_vocabulary": int(corpus.counts[:n_words].sum()),
            "lines": len(corpus.lines) - 1,
            "documents": corpus.n_documents,
        },
        "losses": fit.losses,
        "deterministic": _is_deterministic(corpus, options),
    }
    counts = corpus.counts.copy()
    if start and start.counts is not None:  # an update adds to the old model's counts
        counts[start.word_ids] += start.counts
    tensors = dict(fit.tensors)
    vectors = served_vectors(tensors, asdict(options))
    if "ngram_codes" in tensors:  # an unseen word's input vector will need this map to be served
        tensors["ngram_map"] = serving_map(tensors["inputs"], vectors)
    contents = Contents(corpus.keys[:n_words], counts[:n_words], vectors, tensors, record)
    return Model(contents, corpus.word_rules.function)


def describe_choices(given: Options, chosen: Options) -> str:
    """A sentence that lists the options chosen from the corpus, after a space, or "" if none is."""
    choices = _changed_options(given, chosen)
    choices.pop("deterministic", None)
    if not chosen.spelling:  # the n-grams are then not used
        choices.pop("ngrams", None)
    flags = []
    for name, value in choices.items():
        if value is None or value == _PLAIN_CHOICES.get(name):
            continue
        shown_value = value if isinstance(value, str) else format(value, "g")
        flags.append(f"{flag(name)} {shown_value}")
    if not flags:
        return ""
    return f" These settings were chosen to suit the corpus, and need no change: {' '.join(flags)}"
