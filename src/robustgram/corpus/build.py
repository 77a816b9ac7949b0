"""Build a corpus from a user's source: read it, order it, join phrases and choose a vocabulary."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..options import Options
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.errors import UsageError
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..text.lemmas import Lemmas
from ..text.word_rules import TokenizerFunction, WordRules
from . import phrases
from .chronology import in_order_of_date
from .copies.exact import without_duplicates
from .encoded import Corpus, Extras, new_ids_of
from .encoding import VocabularyChooser, encode_stream
from .reader import Reader
from .sources import Source
from .word_choice import choose_words


def _keep_every_word(keys: Sequence[Key], _counts: Longs) -> tuple[list[Key], Ids]:
    """The `VocabularyChooser` that keeps all the keys, in the order in which they come."""
    return list(keys), np.arange(len(keys), dtype=np.int32)


def with_phrases(corpus: Corpus, options: Options, discover: bool) -> Corpus:
    """The corpus with each phrase of its word rules joined into one token, such as new_york.

    The corpus must still have its rare words, or words that were apart would look like neighbours.
    With `discover`, the phrases are first found in the corpus itself.
    """
    if corpus.keys and not isinstance(corpus.keys[0], str):
        raise UsageError(
            "--phrases joins words into phrases, but the tokens of this corpus are integers. Leave "
            "out --phrases."
        )
    if discover:
        word_rules = replace(corpus.word_rules, phrases=phrases.discover(corpus, options.min_count))
        corpus = replace(corpus, word_rules=word_rules)
    joiner = phrases.PhraseJoiner(corpus.keys, corpus.word_rules.phrases)
    joined = corpus.rewritten(joiner.keys, joiner.join, by_lines=True)
    return replace(joined, tokens_read=len(joined.ids))


def _read_corpus(
    reader: Reader,
    progress: Progress,
    choose_vocabulary: VocabularyChooser,
    items_are_documents: bool = False,
) -> Corpus:
    """Take a source through every stage, to a corpus under the vocabulary that is chosen."""
    options = reader.options
    stream = reader.read(progress)

    def encode(chooser: VocabularyChooser) -> Corpus:
        with Team(1) as team:  # the kernels run on a thread, so that Ctrl-C works
            corpus = team.run(lambda: encode_stream(reader, stream, chooser, items_are_documents))
        return in_order_of_date(corpus, options)

    # New text for an existing model (`inherited`) is joined by the phrases that the model has.
    discovers_phrases = options.phrases == "auto" and not reader.inherited
    joins_phrases = discovers_phrases or bool(reader.word_rules.phrases)
    drops_duplicates = options.duplicates == "drop"
    if not (joins_phrases or drops_duplicates):
        return encode(choose_vocabulary)

    # Dropping duplicates and joining phrases need the rare words too, and both change the counts.
    # So the vocabulary is chosen last.
    corpus = encode(_keep_every_word)
    if drops_duplicates:
        corpus = without_duplicates(corpus)
    if joins_phrases:
        corpus = with_phrases(corpus, options, discovers_phrases)
    keys, new_ids = choose_vocabulary(corpus.keys, corpus.counts)
    return corpus.with_vocabulary(keys, new_ids)


def build(
    source: Source,
    options: Options,
    progress: Progress,
    tokenizer: TokenizerFunction | None = None,
    keep_every_word: bool = False,
    extras: Extras | None = None,
    earlier_lemmas: Lemmas | None = None,
) -> Corpus:
    """Read a corpus, and choose its vocabulary by --min-count and --drop-top.

    `tokenizer` is a user's own tokenizer. With `keep_every_word`, the vocabulary keeps every word.
    `extras` says what to keep besides the tokens. `earlier_lemmas` are those of a resumed run.
    """
    word_rules = WordRules.of(options, tokenizer, earlier_lemmas)
    reader = Reader(source, options, word_rules, extras=extras)
    limits = replace(options, min_count=1, drop_top=0) if keep_every_word else options

    def choose_vocabulary(keys: Sequence[Key], counts: Longs) -> tuple[list[Key], Ids]:
        key_ids = choose_words(counts, limits, reader.name)
        return [keys[key_id] for key_id in key_ids.tolist()], new_ids_of(key_ids, len(keys))

    return _read_corpus(reader, progress, choose_vocabulary)


def build_like(
    word_rules: WordRules,
    source: Source,
    options: Options,
    progress: Progress,
    items_are_documents: bool = False,
    adds_forms: bool = False,
) -> Corpus:
    """Read a corpus by a model's rules, and keep every word. The corpus may be empty.

    With `items_are_documents`, a lone file or text is one document, and is not divided into
    passages or lines. With `adds_forms`, a form that the model's table of lemmas lacks is looked
    up, and otherwise it stays as it is.
    """
    reader = Reader(source, options, word_rules, inherited=True, adds_forms=adds_forms)
    return _read_corpus(reader, progress, _keep_every_word, items_are_documents=items_are_documents)
