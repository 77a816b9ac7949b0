"""Bring what a release has stored up to today's form. Every such step is in this file.

Two things cannot be here. The tokenizer keeps each version of the word rules, since a model goes on
cutting text as it did. And the first release's pickles find `Model` in `robustgram.model`.

A file may come from anyone, so these steps also drop the options that describe the machine on which
it was made, such as the address of a Ray cluster.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..corpus.encoded import Corpus
from ..options import (
    MACHINE_OPTIONS,
    OLDEST_RULES,
    OPTIONS,
    RAY_OPTIONS,
    READING_OPTIONS,
    RULES_VERSION,
    resolve,
)
from ..runtime.errors import RobustgramError
from ..text.lemmas import Lemmas
from ..text.word_rules import TOKENIZER_NAMES, WordRules
from .fingerprints import UNKNOWN

# What earlier releases did, where they had no option yet.
_FIRST_BEHAVIOUR = {
    "kind": "text",
    "ranking": 0,
    "whiten": 0.0,
    "learn_count": 0,
    "ngrams": "anywhere",
    "start": "random",
}


def _rules_version(stored_version: int) -> int:
    """Today's number for a stored version of the word rules.

    Version 2 cuts text into words as version 3 does. They differed only in reading files.
    """
    return 3 if stored_version == 2 else stored_version


def word_rules(record: Mapping[str, Any] | None, owner: object) -> WordRules:
    """The rules that `WordRules.record` stored. `owner` names their file or model in an error."""
    if not record:
        return WordRules()
    settings = dict(record)
    version = _rules_version(settings.pop("rules"))
    if version > RULES_VERSION or settings["name"] not in TOKENIZER_NAMES:
        raise RobustgramError(
            f"{owner} splits text into words by the rules of a later release of robustgram, which "
            "this release does not know. Upgrade robustgram."
        )
    if "lemmas" in settings:
        settings["lemmas"] = Lemmas.from_record(settings["lemmas"])
    return WordRules(version=version, **settings)


def options(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored options, in a form that `train` accepts today."""
    current = {name: value for name, value in stored.items() if name not in RAY_OPTIONS}
    if current.get("rules") is not None:
        current["rules"] = max(current["rules"], OLDEST_RULES)
    return current


def unrecorded_options(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The options that did not exist yet for a stored run, with values that say what it did."""
    if "method" not in stored:  # the vectors were imported
        return {}
    return {
        name: value
        for name, value in _FIRST_BEHAVIOUR.items()
        if name not in stored and not OPTIONS[name].excluded_by(stored)
    }


def corpus_options(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The options that an encoded corpus or a study was read with."""
    current = options({"rules": OLDEST_RULES, **stored})
    return {name: value for name, value in current.items() if name in READING_OPTIONS}


def study_options(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a study hands on to its questions. None names a machine or a file."""
    unwanted = {*READING_OPTIONS, *MACHINE_OPTIONS}
    return {
        name: value
        for name, value in stored.items()
        if name in OPTIONS and name not in unwanted and not OPTIONS[name].file
    }


def study_corpus(corpus: Corpus, record: Mapping[str, Any]) -> Corpus:
    """A study's corpus, with any dated documents in order of date.

    Format 1 has its documents in the order of the files, even if they have dates.
    """
    if record.get("by_date"):
        return corpus
    from ..corpus.chronology import in_order_of_date  # slow to import, and models do without it

    cell_options = {name: corpus.read_with.get(name) for name in ("dates", "decimal")}
    return in_order_of_date(corpus, resolve(cell_options))


def study_sources(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The arrays (n_files,) that describe a study's source files, with `sizes` and `times`.

    Format 1 has only a checksum for each file, in `codes`, so its sizes and times are `UNKNOWN`.
    """
    unknown = np.full(len(stored["codes"]), UNKNOWN)
    return {"sizes": unknown, "times": unknown, **stored}


def checkpoint(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A checkpoint's record. The run goes on with the word rules that it began with.

    The record has the options twice: as the user gave them (`given`), and with the values that the
    run chose for itself filled in (`chosen`).
    """
    version = _rules_version(stored["given"].get("rules", 1))
    record = dict(stored)
    for part in ("given", "chosen"):
        settings = {
            name: value for name, value in stored[part].items() if name not in MACHINE_OPTIONS
        }
        record[part] = settings | {"rules": version}
    # The first release had no --kind, and its default rate of learning was a fixed number.
    record["fixed_lr"] = "kind" not in stored["given"]
    return record


def vectorizer_state(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The attributes of a pickled `Vectorizer`, in which each parameter is one attribute.

    The first release kept all the parameters in the one attribute `_parameters`.
    """
    state = dict(stored)
    parameters: dict[str, Any] = state.pop("_parameters", {})
    state = parameters | state
    if state.get("rules") is not None:
        state["rules"] = max(state["rules"], OLDEST_RULES)
    # Options that have been added since the pickle was made become parameters too.
    stored_names = state.get("_names", parameters)
    state["_names"] = list(dict.fromkeys(["model", "smoothing", *OPTIONS, *stored_names]))
    return state


def has_tuned_baselines(state: Mapping[str, Any]) -> bool:
    """Whether the state of `reproduce` has usable baselines. The first release's are run again."""
    return "baselines" in state
