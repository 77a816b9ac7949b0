"""Get the corpus that an encoded file or a study holds, when one is given in place of texts."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..corpus.encoded import Corpus, Encoded, corpus_in, files_behind
from ..corpus.selection import picked
from ..corpus.sources import Source, paths_of
from ..options import OPTIONS, READING_OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError
from ..text.word_rules import Function, WordRules
from . import corpus_file, study_file

_OF_COLUMNS = "dates", "century", "decimal"  # these and --where can be chosen anew for a study


def _is_stored(path: Path) -> bool:
    return corpus_file.is_one(path) or study_file.is_one(path)


def stored_file(source: Source) -> Path | None:
    paths = paths_of(source)
    found = next(filter(_is_stored, paths), None)
    if found and len(paths) > 1:
        kind = "an encoded corpus" if corpus_file.is_one(found) else "a study"
        raise UsageError(f"{found} is {kind}. Give it alone, or make one of all the texts.")
    return found


def inputs_of(source: Source) -> list[Path]:
    """The files and folders behind a corpus, with those that any study in it was made from."""
    if isinstance(source, Encoded):
        return files_behind(source)
    inputs = paths_of(source)
    for path in filter(study_file.is_one, paths_of(source)):
        with suppress(RobustgramError):  # a damaged one is reported when it is opened
            inputs += map(Path, study_file.StudyFile(path).record["roots"])
    return inputs


def with_reading_of(corpus: Corpus, options: Options) -> Options:
    """The options, with how a study's cells are read unless that was given."""
    unset = (name for name in _OF_COLUMNS if getattr(options, name) == OPTIONS[name].default)
    return replace(options, **{n: corpus.read_with[n] for n in unset if n in corpus.read_with})


def asked_of(corpus: Corpus, options: Options, function: Function | None, maker: str) -> Corpus:
    """A stored corpus as these options would read it. `maker` is the command that stored it."""
    free = ("where", *_OF_COLUMNS) if maker == "study" else ()
    for name, value in options.used().items():
        usual = corpus.read_with.get(name), OPTIONS[name].default, list[str]()
        if name in READING_OPTIONS and name not in free and value not in usual:
            raise UsageError(
                f"{corpus.name} is already encoded, so {flag(name)} cannot change how it is read. "
                f"Leave it out, or give it with the texts themselves to `robustgram {maker}`."
            )
    if function and corpus.word_rules.name != "custom":
        raise UsageError(f"{corpus.name} is already encoded. Leave out the tokenizer.")
    if function:
        corpus = replace(corpus, word_rules=replace(corpus.word_rules, function=function))
    if not free or (rest := picked(corpus, with_reading_of(corpus, options))) is corpus:
        return corpus
    where = [*corpus.read_with.get("where", []), *options.where]
    return replace(rest, read_with={**corpus.read_with, "where": where})


def _opened(source: Source, text: bool) -> tuple[Corpus, str] | None:
    if isinstance(source, Encoded):
        corpus = corpus_in(source)
        return corpus if text else replace(corpus, written=None), "study"
    if not (path := stored_file(source)):
        return None
    if not corpus_file.is_one(path):
        return study_file.StudyFile(path).corpus(text), "study"
    corpus, options = corpus_file.read(path)
    return replace(corpus, read_with=options), "encode"


def stored_corpus(
    source: Source, options: Options, function: Function | None = None, text: bool = False
) -> Corpus | None:
    """The corpus with every word, or None if the source is texts."""
    found = _opened(source, text)
    return asked_of(found[0], options, function, found[1]) if found else None


def stored_like(rules: WordRules, source: Source, options: Options) -> Corpus | None:
    """Like `stored_corpus`, for new text that must be cut as a model's own was."""
    if not (found := _opened(source, False)):
        return None
    corpus, maker = found
    unit = corpus.read_with.get("unit", options.unit)
    if (corpus.word_rules.record(), unit) != (rules.record(), options.unit):
        raise UsageError(
            f"{corpus.name} was not cut into words and lines as the model's text was. Give its "
            "texts, or make it with the model's options, which `robustgram info` shows."
        )
    usual = {n: OPTIONS[n].default for n in READING_OPTIONS if n not in ("where", *_OF_COLUMNS)}
    return asked_of(corpus, replace(options, **usual), None, maker).as_read().of_texts()
