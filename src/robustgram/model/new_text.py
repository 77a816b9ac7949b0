"""Read new text by the rules that cut a model's training text into words."""

from dataclasses import replace

import numpy as np

from ..corpus.build import build_like
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..corpus.vocabulary import Vocabulary
from ..formats.stored import stored_corpus_for_model
from ..options import Options
from ..runtime.progress import Progress
from ..text.word_rules import TokenizerFunction


def all_tokens(
    vocabulary: Vocabulary,
    source: Source,
    options: Options,
    progress: Progress | None = None,
    whole: bool = False,
    function: TokenizerFunction | None = None,
    adds_forms: bool = False,
) -> Corpus:
    """The text with every word, whether or not the model's `vocabulary` has it.

    With `whole`, a lone item is one document. A tokenizer `function` replaces the model's. With
    `adds_forms`, the forms that the model's table of lemmas lacks are looked up and added.
    """
    if not function:
        function = vocabulary.word_rules.function
    rules = replace(vocabulary.word_rules, function=function)
    stored = stored_corpus_for_model(rules, source, options)
    if stored is not None:
        return stored
    if progress is None:
        progress = Progress()
    return build_like(rules, source, options, progress, whole, adds_forms)


def keep_known_words(vocabulary: Vocabulary, text: Corpus) -> Corpus:
    """The text with only the words of this vocabulary, and with the vocabulary's word ids."""
    word_ids = vocabulary.find_texts(text.keys).astype(np.int32)  # −1 for an unknown word
    return text.with_vocabulary(vocabulary.keys, word_ids)


def known_tokens(
    vocabulary: Vocabulary,
    source: Source,
    options: Options,
    whole: bool = False,
    function: TokenizerFunction | None = None,
) -> Corpus:
    """Read a text as `all_tokens` does, and keep only the words of the vocabulary."""
    text = all_tokens(vocabulary, source, options, whole=whole, function=function)
    return keep_known_words(vocabulary, text)
