"""Build a study and write its file.

A long build saves checkpoints, one after reading and others during training, so that a build that
was stopped can go on from the last of them.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._version import __version__
from ..corpus.encoded import Corpus, Extras
from ..corpus.sources import Source, paths_of
from ..formats import destination, output_kinds, study_file
from ..formats.fingerprints import Sources
from ..formats.stored import inputs_of, stored_file
from ..formats.tensor_file import Tensors
from ..model.model import Model, contents_of
from ..options import READING_OPTIONS, Options
from ..runtime.errors import RobustgramError, warn
from ..runtime.progress import Progress
from ..training.checkpoints import Checkpoint
from ..training.load_corpus import announcing_first_compile
from .measurements.embedders import context_tables_of
from .measurements.nearest_words import candidates_of
from .study import data
from .study.choices import File, VectorArguments
from .study.data import StoredPart, StudyData
from .study.opening import StudyRequest, open_study, resolve_options
from .study.sealing import seal


def fingerprint_sources(corpus: Source, files_of_options: Sequence[Path]) -> Sources:
    """The fingerprints of a corpus's files, by which a study later sees if they have changed."""
    # A study or an encoded corpus is no text, so it gets no fingerprint.
    paths = [] if stored_file(corpus) else paths_of(corpus)
    return Sources.of(paths, files_of_options)


def save_study(study: StudyData, path: Path, tokens_only: bool) -> None:
    """Write the study's file, with no trace of the documents that --where left out.

    With `tokens_only`, the file lacks the text as it was written.
    """
    study = seal(study)
    model = contents_of(study.get_model())
    with announcing_first_compile(study.progress):
        parts = _stored_parts(study)
    corpus = replace(study.corpus, written=None) if tokens_only else study.corpus
    study_file.write(path, corpus, model, study.sources(), _facts(study, is_sealed=True), parts)


def _stored_parts(study: StudyData) -> dict[str, Tensors]:
    """The arrays that the file holds so that later questions need not work them out again."""
    parts = {
        StoredPart.REPEATS: study.repeats.to_arrays(),
        StoredPart.COUNTS_WITHOUT_COPIES: {"counts": study.counts_without_copies},
        StoredPart.INDEX: study.index.to_arrays(),
        StoredPart.MODEL_ROWS: {"rows": study.get_model_rows()},
        StoredPart.CONTEXT_TABLES: context_tables_of(study).to_arrays(),
        StoredPart.NEIGHBOUR_CANDIDATES: candidates_of(study).to_arrays(),
    }
    return {part.value: arrays for part, arrays in parts.items()}


def _facts(study: StudyData, is_sealed: bool) -> dict[str, Any]:
    """The entries for the file's record, which say how the study was made."""
    return {
        "version": __version__,
        "derived": data.STORED_PARTS_VERSION,
        "own_model": study.model_source.is_own,
        "given": dict(study.inherited_options),
        "sealed": is_sealed,
    }


def build_study(
    corpus: Source,
    path: Path,
    model: Model | File | None,
    tokens_only: bool,
    given_options: Mapping[str, Any],
    progress: Progress,
    resume: bool,
    checkpoint_every: float,
) -> Corpus:
    """Read, train and save, and return the corpus as it was read.

    If reading takes `checkpoint_every` seconds, the corpus is saved before the training starts. The
    training has checkpoints of its own.
    """
    start_time = time.monotonic()
    options = resolve_options(given_options)
    model_files = [] if isinstance(model, Model | None) else [Path(model)]
    inputs = inputs_of([*paths_of(corpus), *options.files(), *model_files])
    destination.check(path, output_kinds.STUDY, inputs)

    reading_checkpoint = Path(f"{path}.read.checkpoint")
    # None means to go on from a checkpoint of the same run if there is one, and else to start anew.
    resume_training = None if resume else False
    training_checkpoint = Checkpoint(
        f"{path}.checkpoint", checkpoint_every, resume_training, progress
    )
    sources = fingerprint_sources(corpus, options.files())
    # A saved reading can be trusted only if it can be checked that the texts and the tokenizer are
    # still the same. That is impossible for a pipe, for text in memory, and for a user's function.
    is_repeatable = is_all_files(corpus) and not callable(given_options.get("tokenizer"))
    already_read = None
    if resume and is_repeatable:
        already_read = _load_reading(
            reading_checkpoint, sources, options, needs_text=not tokens_only
        )
    if already_read:
        progress.say(
            f"Continuing from the checkpoint {reading_checkpoint}, so the texts need not be read "
            "again."
        )

    request = StudyRequest(
        given_options,
        progress,
        Extras(every_column=True, text=not tokens_only),
        VectorArguments(model),
        is_passed_on=True,
        known_sources=sources,
        checkpoint=training_checkpoint,
    )
    study = open_study([corpus], request, already_read)
    was_slow = 0 < checkpoint_every <= time.monotonic() - start_time
    if is_repeatable and was_slow and not already_read:
        _save_reading(reading_checkpoint, study, sources)

    study.get_model()  # this trains the model, unless one was given
    progress.say("Finding where each word occurs, and saving the study.")
    # If `path` cannot be written, this saves elsewhere, and raises an error that says where.
    destination.save_somewhere(path, lambda target: save_study(study, target, tokens_only))
    training_checkpoint.remove()
    if study_file.is_study(reading_checkpoint):
        destination.remove(reading_checkpoint)
    return study.corpus


def is_all_files(corpus: Source) -> bool:
    """Whether fingerprints cover all of a corpus: it has no pipe, study or text in memory."""
    if isinstance(corpus, str | Path):
        n_items = 1
    elif isinstance(corpus, Sequence):
        n_items = len(corpus)
    else:
        return False
    paths = [] if stored_file(corpus) else paths_of(corpus)
    are_on_disk = all(path.is_file() or path.is_dir() for path in paths)
    return 0 < n_items == len(paths) and are_on_disk


def _save_reading(path: Path, study: StudyData, sources: Sources) -> None:
    """Save the corpus as a study that has no model yet."""
    try:
        facts = _facts(study, is_sealed=False)
        model = None
        stored_parts: dict[str, Tensors] = {}
        study_file.write(path, study.corpus, model, sources, facts, stored_parts)
    except RobustgramError as error:
        warn(
            "The checkpoint could not be saved. The build goes on without a checkpoint, so the "
            f"texts must be read again if it is stopped. {error.args[0]}"
        )
    else:
        study.progress.say(
            f"Saved the checkpoint {path}. If this build is stopped, run the same command to "
            "continue."
        )


def _load_reading(
    path: Path, sources: Sources, options: Options, needs_text: bool
) -> Corpus | None:
    """The corpus that a stopped build saved, if it was read from these very files in this way."""
    with suppress(RobustgramError):  # there is no such file, or it is damaged
        # A private copy leaves the file unmapped. Windows could not remove a mapped file later.
        file = study_file.StudyFile(path, private=True)
        options_then = file.record["options"]
        options_now = options.used()
        is_read_alike = all(
            options_then.get(name) == options_now.get(name) for name in READING_OPTIONS
        )
        has_same_files = _checksums(file.sources()) == _checksums(sources)
        if is_read_alike and has_same_files and (file.has("written") or not needs_text):
            file.check()  # raises an error if the file is damaged
            return replace(file.corpus(needs_text), name=file.record["name"])
    return None


def _checksums(sources: Sources) -> dict[str, int]:
    return {name: fingerprint.checksum for name, fingerprint in sources.files.items()}
