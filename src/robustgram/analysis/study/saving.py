"""Build a study's file, in stages that a stopped build goes on from, and say what one holds."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._version import __version__
from ...corpus.encoded import Corpus, Wanted
from ...corpus.sources import Source, paths_of
from ...formats import destination, output_kinds, study_file
from ...formats.fingerprints import Sources
from ...formats.stored import inputs_of, stored_file
from ...formats.study_file import StudyFile
from ...model.model import Model, contents_of
from ...options import READING_OPTIONS, Options
from ...runtime.errors import RobustgramError, warn
from ...runtime.progress import Progress
from ...training.checkpoints import Checkpoint
from ...training.load_corpus import announcing
from ...training.train import Trainer
from .data import DERIVED, StudyData
from .opening import Embedding, File, open_study
from .sealing import sealed
from .staleness import state_of_texts

_EXAMPLES = 3  # cells of each column that `describe` gives


def sources_of(corpus: Source, of_options: Sequence[Path]) -> Sources:
    return Sources.of([] if stored_file(corpus) else paths_of(corpus), of_options)


def _write(path: Path, corpus: Corpus, study: StudyData, whole: bool) -> None:
    model = contents_of(study.model) if whole else None
    facts = {"version": __version__, "derived": DERIVED, "own_model": study.own_model}
    facts |= {"given": dict(study.given), "sealed": whole}
    with announcing(study.progress):
        groups = study.derived() if whole else {}
    study_file.write(path, corpus, model, study.sources(), facts, groups)


def save(study: StudyData, path: Path, tokens_only: bool) -> None:
    study = sealed(study)
    corpus = replace(study.corpus, written=None) if tokens_only else study.corpus
    _write(path, corpus, study, whole=True)


def _checksums(sources: Sources) -> dict[str, int]:
    return {name: fingerprint.checksum for name, fingerprint in sources.files.items()}


def _read_before(path: Path, sources: Sources, options: Options, text: bool) -> Corpus | None:
    """The corpus that a stopped build saved, if it was read from these very files in this way."""
    with suppress(RobustgramError):
        file = StudyFile(path, private=True)  # on Windows, a mapped file could not be removed
        used = options.used()
        same = all(file.record["options"].get(name) == used.get(name) for name in READING_OPTIONS)
        if (
            same
            and _checksums(file.sources()) == _checksums(sources)
            and file.has("written") >= text
        ):
            file.check()
            return replace(file.corpus(text), name=file.record["name"])
    return None


def build(
    corpus: Source,
    path: Path,
    model: Model | File | None,
    tokens_only: bool,
    given: Mapping[str, Any],
    progress: Progress,
    resume: bool,
    every: float,
) -> Corpus:
    """It returns what was read. A stage is saved if it has taken `every` so many seconds."""
    trainer, began = Trainer(given, Progress()), time.monotonic()
    options, models = trainer.options, [] if isinstance(model, Model | None) else [Path(model)]
    destination.check(
        path, output_kinds.STUDY, inputs_of([*paths_of(corpus), *options.files(), *models])
    )
    text = not tokens_only
    stage = Path(f"{path}.read.checkpoint")
    checkpointer = Checkpoint(f"{path}.checkpoint", every, None if resume else False, progress)
    sources = sources_of(corpus, options.files())
    files = isinstance(corpus, str | Path | Sequence) and not trainer.function
    repeatable = files and _all_files(corpus, sources)
    read = _read_before(stage, sources, options, text) if resume and repeatable else None
    if read:
        progress.say(f"Going on from {stage}, which has the texts.")
    wanted = Wanted(every_column=True, text=text)
    study = open_study(
        [corpus],
        wanted,
        Embedding(model),
        given,
        progress,
        checkpointer=checkpointer,
        read=read,
        known_sources=sources,
        passed_on=True,
    )
    if repeatable and not read and 0 < every <= time.monotonic() - began:
        try:
            _write(stage, study.corpus, replace(study, sources=lambda: sources), whole=False)
            progress.say(f"Saved {stage}. If this build is stopped, the same command goes on.")
        except RobustgramError as error:
            warn(f"The build goes on without a checkpoint. {error.args[0]}")
    study.model  # noqa: B018
    progress.say("Finding where each word occurs, and saving.")
    destination.save_somewhere(path, lambda place: save(study, place, tokens_only))
    checkpointer.remove()
    if study_file.is_one(stage):
        destination.remove(stage)
    return study.corpus


def _all_files(corpus: Any, sources: Sources) -> bool:
    """Whether the checksums cover all of a corpus, which they do not for pipes and for strings."""
    items = [corpus] if isinstance(corpus, str | Path) else corpus
    return len(items) == len(sources.paths) and all(
        p.is_file() or p.is_dir() for p in sources.paths
    )


def describe(study: StudyData) -> dict[str, Any]:
    if study.file:
        study.file.check()
    corpus, sources = study.corpus, study.sources()
    columns = corpus.origins.columns if corpus.origins else {}
    return {
        "tokens": len(corpus.ids),
        "words": len(corpus.keys),
        "documents": len(corpus.documents) - 1,
        "columns": {
            name: {
                "values": len(own.distinct),
                "first": [own.distinct[at] for at in range(min(_EXAMPLES, len(own.distinct)))],
            }
            for name, own in columns.items()
        },
        "written_text": bool(corpus.written),
        "read_from": list(map(str, sources.roots)),
        "texts": state_of_texts(sources, corpus.name, quick=False),
        "options": dict(corpus.read_with) | dict(study.given),
        "own_model": study.own_model,
        "model": study.model.info(),
        "version": study.file.record["version"] if study.file else __version__,
    }
