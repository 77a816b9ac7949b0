"""Build a study's file, in stages that a stopped build goes on from, and say what one holds."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..._version import __version__
from ...corpus.encoded import Corpus, Wanted
from ...corpus.sources import Source, paths_of
from ...formats import destination, study_file
from ...formats.fingerprints import fingerprints
from ...formats.stored import stored_file
from ...formats.study_file import StudyFile
from ...model.model import Model, contents_of
from ...options import READING_OPTIONS, Options
from ...runtime.errors import RobustgramError, counted, some, warn
from ...runtime.progress import Progress
from ...text.cells import Cells
from ...training.checkpoints import Checkpoint
from ...training.load_corpus import announcing
from ...training.train import Trainer
from .data import DERIVED, Sources, StudyData
from .opening import Embedding, File, open_study, sources_in

_EXAMPLES = 3  # cells of each column that `describe` gives


def sources_of(corpus: Source, options: Options) -> Sources:
    paths = [] if stored_file(corpus) else paths_of(corpus)
    roots = [path.absolute() for path in (*paths, *options.files())]
    return Sources(paths, roots, fingerprints(roots))


def _write(path: Path, corpus: Corpus, study: StudyData, whole: bool) -> None:
    sources, model = study.sources(), contents_of(study.model) if whole else None
    facts = {"version": __version__, "derived": DERIVED, "own_model": study.own_model}
    facts |= {"given": dict(study.given), "paths": list(map(str, sources.paths))}
    facts |= {"roots": list(map(str, sources.roots))}
    sums = np.array(list(sources.checksums.values()), np.int64).astype(np.int32)
    groups = {"sources": study_file.packed(Cells(list(sources.checksums), sums))}
    with announcing(study.progress):
        groups |= study.derived() if whole else {}
    study_file.write(path, corpus, model, facts, groups)


def save(study: StudyData, path: Path, text: bool) -> None:
    _write(path, study.corpus if text else replace(study.corpus, written=None), study, True)


def _read_before(path: Path, sources: Sources, options: Options, text: bool) -> Corpus | None:
    """The corpus that a stopped build saved, if it was read from these very files in this way."""
    with suppress(RobustgramError):
        file, used = StudyFile(path), options.used()
        same = all(file.record["options"].get(name) == used.get(name) for name in READING_OPTIONS)
        if same and sources_in(file) == sources and file.has("written") >= text:
            file.check()
            return replace(file.corpus(text), name=file.record["name"])
    return None


def build(
    corpus: Source,
    path: Path,
    model: Model | File | None,
    text: bool,
    given: Mapping[str, Any],
    progress: Progress,
    resume: bool,
    every: float,
) -> Corpus:
    """It returns what was read. A stage is saved if it has taken `every` so many seconds."""
    trainer, began = Trainer(given, Progress()), time.monotonic()
    options, models = trainer.options, [] if isinstance(model, Model | None) else [Path(model)]
    destination.check(path, [*paths_of(corpus), *options.files(), *models])
    stage = Path(f"{path}.read.checkpoint")
    checkpointer = Checkpoint(f"{path}.checkpoint", every, None if resume else False, progress)
    sources = sources_of(corpus, options)
    files = isinstance(corpus, str | Path | Sequence) and not trainer.function
    repeatable = files and _all_files(corpus, sources)
    read = _read_before(stage, sources, options, text) if resume and repeatable else None
    if read:
        progress.say(f"Going on from {stage}, which has the texts.")
    wanted = Wanted(every_column=True, text=text)
    study = open_study(
        [corpus], wanted, Embedding(model), given, progress, checkpointer=checkpointer, read=read
    )
    study = study if study.sources().checksums else replace(study, sources=lambda: sources)
    if repeatable and not read and 0 < every <= time.monotonic() - began:
        try:
            _write(stage, study.corpus, study, whole=False)
            progress.say(f"Saved {stage}. If this build is stopped, the same command goes on.")
        except RobustgramError as error:
            warn(f"The build goes on without a checkpoint. {error.args[0]}")
    study.model  # noqa: B018
    progress.say("Finding where each word occurs, and saving.")
    destination.save_somewhere(path, lambda place: save(study, place, text))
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


def _state_of_texts(sources: Sources, name: str) -> str:
    """Whether the files are as they were, with a warning if they are not."""
    if not sources.checksums:
        return "not from files"
    if not (now := fingerprints(sources.roots)):
        return "not found"
    then = sources.checksums
    kinds = {
        "changed": [own for own in then if now.get(own, then[own]) != then[own]],
        "new": [own for own in now if own not in then],
        "gone": [own for own in then if own not in now],
    }
    if found := [
        f"{counted(len(own), 'file')} {kind}: {some(own, 3, 200)}"
        for kind, own in kinds.items()
        if own
    ]:
        warn(
            f"The texts have changed since {name} was made, with {'; '.join(found)}. Make it anew."
        )
    return "changed" if found else "unchanged"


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
        "texts": _state_of_texts(sources, corpus.name),
        "options": dict(corpus.read_with) | dict(study.given),
        "own_model": study.own_model,
        "model": study.model.info(),
        "version": study.file.record["version"] if study.file else __version__,
    }
