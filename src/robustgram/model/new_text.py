"""Read new text by the rules that cut a model's own text into words."""

from dataclasses import replace

import numpy as np

from ..corpus.build import build_like
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..corpus.vocabulary import Vocabulary
from ..formats.stored import stored_like
from ..options import Options
from ..runtime.progress import Progress
from ..text.word_rules import Function


def all_tokens(
    vocabulary: Vocabulary,
    source: Source,
    options: Options,
    progress: Progress | None = None,
    whole: bool = False,
    function: Function | None = None,
) -> Corpus:
    """The text with every word, known or not. With `whole`, a lone item is one document."""
    rules = replace(vocabulary.word_rules, function=function or vocabulary.word_rules.function)
    stored = stored_like(rules, source, options)
    return stored or build_like(rules, source, options, progress or Progress(), whole)


def known(vocabulary: Vocabulary, text: Corpus) -> Corpus:
    """The text with only the words of this vocabulary, and with its numbers for them."""
    return text.under(vocabulary.keys, vocabulary.find_texts(text.keys).astype(np.int32))


def known_tokens(
    vocabulary: Vocabulary,
    source: Source,
    options: Options,
    whole: bool = False,
    function: Function | None = None,
) -> Corpus:
    """Read a text, and keep what is `known`."""
    return known(vocabulary, all_tokens(vocabulary, source, options, None, whole, function))
