"""Get the corpus that an encoded file or a study holds, when one is given in place of texts.

Such a corpus is called stored. Its maker is the command that stored it, "encode" or "study". It has
already been cut into words, so most options for reading can no longer change it.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..corpus.encoded import Corpus, Encoded, corpus_in, files_behind
from ..corpus.own_forms import with_own_forms
from ..corpus.selection import apply_where
from ..corpus.sources import Source, paths_of
from ..options import OPTIONS, READING_OPTIONS, Options, flag
from ..runtime.errors import RobustgramError, UsageError
from ..text.word_rules import TokenizerFunction, WordRules
from . import corpus_file, study_file

_CELL_OPTIONS = "dates", "century", "decimal"  # these say how the cells of a column are read
# A study keeps its columns, so these reading options can be chosen anew for it.
_OPEN_IN_A_STUDY = "where", *_CELL_OPTIONS


def stored_file(source: Source) -> Path | None:
    """The encoded corpus or study that the source names, or None if it names only texts."""
    paths = paths_of(source)
    for path in paths:
        if corpus_file.is_encoded_corpus(path):
            kind = "an encoded corpus"
        elif study_file.is_study(path):
            kind = "a study"
        else:
            continue
        if len(paths) > 1:
            raise UsageError(
                f"{path} is {kind}, which cannot be combined with other files. Give it alone, or "
                f"make {kind} from all the texts together."
            )
        return path
    return None


def inputs_of(source: Source) -> list[Path]:
    """The files and folders behind a corpus, with those that any study in it was made from."""
    if isinstance(source, Encoded):
        return files_behind(source)
    paths = paths_of(source)
    inputs = list(paths)
    for path in filter(study_file.is_study, paths):
        with suppress(RobustgramError):  # a damaged study is reported when it is opened
            roots = study_file.StudyFile(path).record["roots"]
            inputs.extend(map(Path, roots))
    return inputs


def with_cell_options_of(corpus: Corpus, options: Options) -> Options:
    """The options, with the corpus's way of reading cells wherever the user has given none."""
    inherited = {}
    for name in _CELL_OPTIONS:
        is_default = getattr(options, name) == OPTIONS[name].default
        if is_default and name in corpus.read_with:
            inherited[name] = corpus.read_with[name]
    return replace(options, **inherited)


def _require_same_reading(corpus: Corpus, options: Options, maker: str) -> None:
    """Refuse an option that would have had to be given when the corpus was read from its texts."""
    for name, value in options.used().items():
        if name not in READING_OPTIONS:
            continue
        if maker == "study" and name in _OPEN_IN_A_STUDY:
            continue
        changes_nothing = value in (corpus.read_with.get(name), OPTIONS[name].default, [])
        if not changes_nothing:
            raise UsageError(
                f"{corpus.name} is already encoded, so {flag(name)} cannot change how it is read: "
                "its texts were split into words when it was made. Leave out that option, or give "
                f"it with the texts themselves to `robustgram {maker}`."
            )


def _with_tokenizer(corpus: Corpus, function: TokenizerFunction) -> Corpus:
    """The corpus with the user's tokenizer function again, which no file can hold."""
    if corpus.word_rules.name != "custom":
        raise UsageError(
            f"{corpus.name} is already encoded: its texts were split into words when it was made. "
            "Leave out the tokenizer."
        )
    return replace(corpus, word_rules=replace(corpus.word_rules, function=function))


def _select_documents(corpus: Corpus, options: Options) -> Corpus:
    """The part of a study's corpus that --where selects, with a note of the conditions."""
    selection = apply_where(corpus, with_cell_options_of(corpus, options))
    if selection is corpus:
        return corpus
    conditions = [*corpus.read_with.get("where", []), *options.where]
    return replace(selection, read_with={**corpus.read_with, "where": conditions})


def apply_reading_options(
    corpus: Corpus, options: Options, tokenizer: TokenizerFunction | None, maker: str
) -> Corpus:
    """A stored corpus with the user's `tokenizer` function, if any, and a study's --where applied.

    Any other option that asks for a different reading of the texts is refused.
    `maker` is the command that stored the corpus: "encode" or "study".
    """
    _require_same_reading(corpus, options, maker)
    if tokenizer:
        corpus = _with_tokenizer(corpus, tokenizer)
    if maker == "study":
        return _select_documents(corpus, options)
    return corpus


def _open_stored(source: Source, with_text: bool) -> tuple[Corpus, str] | None:
    """A stored corpus and the command that stored it, or None if the source is texts.

    A corpus of lemmas has any written text even without `with_text`, for `with_own_forms`.
    """
    if isinstance(source, Encoded):  # an object that holds a corpus, such as an open study
        corpus = corpus_in(source)
        if not (with_text or corpus.word_rules.lemmas):
            corpus = replace(corpus, written=None)
        return corpus, "study"
    path = stored_file(source)
    if path is None:
        return None
    if corpus_file.is_encoded_corpus(path):
        corpus, reading_options = corpus_file.read(path)
        return replace(corpus, read_with=reading_options), "encode"
    return study_file.StudyFile(path).corpus(with_text), "study"


def stored_corpus(
    source: Source,
    options: Options,
    tokenizer: TokenizerFunction | None = None,
    with_text: bool = False,
) -> Corpus | None:
    """The stored corpus with every word, or None if the source is texts.

    With `with_text`, a study's corpus also has its text as that was written.
    """
    stored = _open_stored(source, with_text)
    if stored is None:
        return None
    corpus, maker = stored
    corpus = with_own_forms(apply_reading_options(corpus, options, tokenizer, maker))
    return corpus if with_text else replace(corpus, written=None)


def stored_corpus_for_model(rules: WordRules, source: Source, options: Options) -> Corpus | None:
    """Like `stored_corpus`, for new text that must have been cut as a model's training text was.

    `rules` and `options` are the model's.
    """
    stored = _open_stored(source, with_text=False)
    if stored is None:
        return None
    corpus, maker = stored
    # No file holds a user's tokenizer function, so the functions are not compared.
    stored_rules = replace(corpus.word_rules, function=rules.function)
    has_same_words = rules.joined_with(stored_rules) is not None
    has_same_lines = corpus.read_with.get("unit", options.unit) == options.unit
    if not (has_same_words and has_same_lines):
        raise UsageError(
            f"{corpus.name} was not cut into words and lines as the model's text was, so the two "
            "do not match. Give the original texts instead, or make the file again with the "
            "model's options, which `robustgram info` shows."
        )
    # The model's other reading options were for its training text, and say nothing of this one.
    defaults = {
        name: OPTIONS[name].default for name in READING_OPTIONS if name not in _OPEN_IN_A_STUDY
    }
    corpus = apply_reading_options(
        corpus, replace(options, **defaults), tokenizer=None, maker=maker
    )
    corpus = with_own_forms(corpus)
    if rules.lemmas:  # an updated model must know the forms of both texts
        corpus = replace(corpus, word_rules=rules.joined_with(corpus.word_rules) or rules)
    # As in training, the documents are in the order of the files, and a text's speeches are joined.
    return corpus.in_reading_order().with_speeches_joined()
