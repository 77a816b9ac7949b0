"""Keep all trace of the documents that --where leaves out from a study or a page that is passed on.

`corpus.selection.picked` and the readers leave out their text, cells and words. What remains to be
dealt with here is the model, and the lists of files.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ...corpus.encoded import Corpus
from ...formats.fingerprints import Sources
from ...model.model import Model, contents_of
from ...model.vectors import vocabulary_of
from ...options import named_files
from .data import StudyData


def _only_its_words(whole: StudyData, study: StudyData) -> Model:
    """A given model without the words that the study lacks, and with the study's own counts."""
    model = whole.model
    rows = vocabulary_of(model).find_texts(study.corpus.keys)
    known = rows >= 0
    counts = np.bincount(rows[known], study.corpus.counts[known]).astype(np.int64)
    kept = np.flatnonzero(counts)
    if len(kept) < 2:
        return model  # `StudyData.rows` refuses it
    contents = contents_of(model)
    record = dict(contents.record)
    record.update(options={}, losses=[], corpus={"name": "a given model"})
    rules = record["tokenizer"]
    keys = [contents.keys[row] for row in kept.tolist()]
    if rules and rules.get("phrases"):
        joined = set(keys)
        phrases = [words for words in rules["phrases"] if "_".join(words) in joined]
        record["tokenizer"] = rules | {"phrases": phrases}
    vectors = contents.vectors[kept]
    return Model(
        replace(
            contents, keys=keys, counts=counts[kept], vectors=vectors, tensors={}, record=record
        )
    )


def _used_files(corpus: Corpus) -> list[Path]:
    return list(map(Path, corpus.origins.files.distinct)) if corpus.origins else []


def _without_other_names(corpus: Corpus) -> Corpus:
    """The corpus without the names of files and columns that only the other documents have."""
    # The name of several files starts with the first one's.
    first, several, _ = corpus.name.partition(" and ")
    used = _used_files(corpus)
    if several and used and not any(str(path).startswith(first) for path in used):
        corpus = replace(corpus, name=f"{used[0]} and other files")
    origins = corpus.origins
    if origins:  # a column that only the other documents fill
        columns = {name: cells for name, cells in origins.columns.items() if any(cells.distinct)}
        origins = replace(origins, columns=columns)
    return replace(corpus, origins=origins, skipped=[])


def _sources(study: StudyData) -> Sources:
    of_options = named_files(study.corpus.read_with) + study.options.files()
    return study.sources().only(_used_files(study.corpus) + of_options)


def sealed(study: StudyData) -> StudyData:
    """The study without any trace of the documents that --where leaves out.

    If its model was learnt from those documents too, a new model is trained on the picked ones.
    """
    if not (study.corpus.read_with.get("where") and study.may_tell_of_others):
        return study
    rest = replace(study, corpus=_without_other_names(study.corpus), may_tell_of_others=False)
    rest = replace(rest, sources=partial(_sources, study))
    if study.own_model and not study.retrain:
        # A model that has been trained already has the corpus's former name in its record.
        is_renamed = rest.corpus.name != study.corpus.name
        return replace(rest, of_model={}) if is_renamed else rest
    get_model = study.retrain if study.own_model else partial(_only_its_words, study)
    assert get_model
    return replace(rest, get_model=get_model, retrain=None, filed_model=False, of_model={})
