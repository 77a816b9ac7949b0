"""Read the text that is searched for: its words in the corpus, and its vector."""

from typing import NamedTuple

import numpy as np

from ....model.vectors import vocabulary_of
from ....runtime.arrays import Floats, Longs, unit
from ....runtime.errors import UnknownWordError, UsageError, list_some, warn
from ...measurements.word_space import word_space_of
from ...study.data import StudyData

_MOST_WORDS = 1000  # distinct ones, in the text that is searched for


class SearchTerms(NamedTuple):
    word_ids: Longs  # the distinct words that the corpus has
    direction: Floats  # (dim,): of length 1, or zeros if no word has a vector


def read_terms(study: StudyData, text: str) -> SearchTerms:
    """A word that the texts lack still counts if the model knows it, as it may under --where."""
    vocabulary = study.corpus.vocabulary
    tokens = list(dict.fromkeys(study.quoter.tokenizer.tokens(text)))
    if not 0 < len(tokens) <= _MOST_WORDS:
        raise UsageError(
            f"The text to search for has {len(tokens):,} different words, and must have from 1 to "
            f"{_MOST_WORDS:,}. Give some words or a sentence."
        )
    ids_of_tokens = {token: vocabulary.exact(token) for token in tokens}
    word_ids = np.array([word for word in ids_of_tokens.values() if word is not None], np.int64)
    absent = [token for token, word in ids_of_tokens.items() if word is None]

    space = word_space_of(study)
    placed = word_ids[space.weights[word_ids] > 0]
    total = space.weights[placed] @ space.vectors(placed)
    unknown = []
    if absent:
        rows = vocabulary_of(study.get_model()).find_texts(absent)
        total += space.centred(study.get_vectors()[rows[rows >= 0]]).sum(axis=0)
        unknown = [token for token, row in zip(absent, rows, strict=True) if row < 0]

    if len(unknown) == len(tokens):
        advice = vocabulary.advice(unknown[0])
        suggestion = advice if advice.startswith("Did you mean") else "Check the spelling."
        raise UnknownWordError(
            f"There is nothing to search by, since neither {study.corpus.name} nor its model has "
            f"any of these words: {list_some(unknown, 20)}. {suggestion} Or describe the subject "
            "in words that the texts use."
        )
    if unknown:
        warn(
            f"The texts never use {list_some(unknown, 20)}, so the search goes by the other words. "
            "Check the spelling."
        )
    return SearchTerms(word_ids, unit(total))
