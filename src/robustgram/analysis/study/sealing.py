"""Seal a study that is passed on to others: remove all trace of the documents --where left out.

`corpus.selection.picked` and the readers leave out those documents' text, cells and words. What
remains to be dealt with here is the model, the table of lemmas, and the names of files and columns.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ...corpus.encoded import Corpus
from ...corpus.own_forms import with_own_forms
from ...formats.fingerprints import Sources
from ...model.model import Model, contents_of
from ...model.vectors import vocabulary_of
from ...options import named_files
from ...text.word_rules import WordRules
from .data import ModelSource, StudyData


def seal(study: StudyData) -> StudyData:
    """The study without any trace of the documents that --where leaves out.

    If its model was learnt from those documents too, a new model is trained on the picked ones.
    """
    if study.is_sealed or not study.corpus.read_with.get("where"):
        return study
    sealed = replace(
        study,
        corpus=with_own_forms(_without_other_names(study.corpus)),
        sources=partial(_used_sources, study),
        is_sealed=True,
    )
    source = study.model_source
    if not source.is_own:
        return sealed.with_model(ModelSource(lambda _: _trimmed_model(sealed), is_own=False))
    if source.retrain:
        return sealed.with_model(ModelSource(source.retrain, is_own=True))
    if sealed.corpus.name != study.corpus.name:
        # A model that was trained already would have the corpus's former name in its record.
        # `with_model` drops such a model from the cache, so that it is trained under the new name.
        return sealed.with_model(source)
    return sealed


def _trimmed_model(study: StudyData) -> Model:
    """A given model without the words that the study lacks, and with the study's own counts."""
    model = study.get_model()
    rows = vocabulary_of(model).find_words_of(study.corpus.vocabulary)
    has_row = rows >= 0
    counts = np.bincount(rows[has_row], study.corpus.counts[has_row]).astype(np.int64)
    kept_rows = np.flatnonzero(counts)
    if len(kept_rows) < 2:
        return model  # `StudyData.get_model_rows` refuses such a model

    # The model's record, phrases and forms could tell of other text too, so they are cut down.
    contents = contents_of(model)
    keys = [contents.keys[row] for row in kept_rows.tolist()]
    record = dict(contents.record)
    record.update(options={}, losses=[], corpus={"name": "a given model"})
    word_rules = vocabulary_of(model).word_rules
    if word_rules.phrases or word_rules.lemmas:
        kept_keys = set(keys)
        phrases = [words for words in word_rules.phrases if "_".join(words) in kept_keys]
        word_rules = replace(word_rules, phrases=phrases)
        record["tokenizer"] = _with_forms_of(study.corpus, word_rules).record()
    trimmed = replace(
        contents,
        keys=keys,
        counts=counts[kept_rows],
        vectors=contents.vectors[kept_rows],
        tensors={},
        record=record,
    )
    return Model(trimmed)


def _with_forms_of(corpus: Corpus, model_rules: WordRules) -> WordRules:
    """A given model's rules, with only the corpus's forms in any table of lemmas."""
    if not model_rules.lemmas:
        return model_rules
    if corpus.word_rules.lemmas:
        forms = list(corpus.word_rules.lemmas.table)
    else:  # the corpus's words are forms, and find the model's vectors through the table
        words = set(corpus.keys)
        forms = [form for form in model_rules.lemmas.table if model_rules.fold(form) in words]
    return replace(model_rules, lemmas=model_rules.lemmas.of_forms(forms))


def _used_files(corpus: Corpus) -> list[Path]:
    """The files that the corpus's documents are from."""
    if not corpus.origins:
        return []
    return [Path(name) for name in corpus.origins.files.distinct]


def _without_other_names(corpus: Corpus) -> Corpus:
    """The corpus without the names of files and columns that only the other documents have."""
    # A corpus of several files has a name such as "a.txt and 3 more".
    first_name, separator, _ = corpus.name.partition(" and ")
    used_files = _used_files(corpus)
    is_first_used = any(str(path).startswith(first_name) for path in used_files)
    if separator and used_files and not is_first_used:
        corpus = replace(corpus, name=f"{used_files[0]} and other files")

    origins = corpus.origins
    if origins:
        filled = {name: cells for name, cells in origins.columns.items() if any(cells.distinct)}
        origins = replace(origins, columns=filled)
    return replace(corpus, origins=origins, skipped=[])


def _used_sources(study: StudyData) -> Sources:
    """The study's sources, cut down to the files of its documents and of its options."""
    files_of_options = named_files(study.corpus.read_with) + study.options.files()
    return study.sources().only(_used_files(study.corpus) + files_of_options)
