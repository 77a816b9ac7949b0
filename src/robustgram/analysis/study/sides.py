"""Read two corpora as one, whose documents are the two sides of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...corpus import written
from ...corpus.build import with_phrases
from ...corpus.encoded import Corpus, Extras
from ...corpus.sources import Source
from ...options import Options
from ...runtime.arrays import Ids, Key, Longs
from ...runtime.errors import UsageError
from ...runtime.progress import Progress
from ...runtime.spool import Spool, blocks
from ...text.word_rules import TokenizerFunction
from ...training.load_corpus import read


@dataclass(frozen=True)
class Side:
    name: str
    documents: range


def read_sides(
    sources: Sequence[Source],
    options: Options,
    progress: Progress,
    tokenizer: TokenizerFunction | None,
    extras: Extras,
) -> tuple[Corpus, list[Side]]:
    """One corpus with every word of two sources, and the documents that each source has in it."""
    every_word = replace(options, min_count=1, drop_top=0)
    # Phrases are discovered on both sides at once, so that the sides are cut into words alike.
    discovers_phrases = options.phrases == "auto"
    if discovers_phrases:
        every_word = replace(every_word, phrases="")

    first, second = (read(source, every_word, progress, tokenizer, extras) for source in sources)
    first_name, second_name = _distinct_names(first, second)
    corpus = _concatenate(first, second, (first_name, second_name))
    sides = [
        Side(first_name, range(first.n_documents)),
        Side(second_name, range(first.n_documents, corpus.n_documents)),
    ]
    if discovers_phrases:
        corpus = with_phrases(corpus, options, discover=True).with_limited_vocabulary(every_word)
    return corpus, sides


def _distinct_names(first: Corpus, second: Corpus) -> tuple[str, str]:
    """The shortest names that tell two corpora apart."""
    first_name = Path(first.name).name or first.name
    second_name = Path(second.name).name or second.name
    if first_name != second_name:
        return first_name, second_name
    if first.name != second.name:
        return first.name, second.name
    return "A", "B"


class _JointVocabulary(NamedTuple):
    keys: list[Key]  # the most frequent first
    counts: Longs
    first_ids: Ids  # the new id of each word of the first corpus
    second_ids: Ids


def _join_vocabularies(first: Corpus, second: Corpus) -> _JointVocabulary:
    # For now, the first corpus's words keep their ids, and the second's new words follow them.
    numbers: dict[Key, int] = {key: number for number, key in enumerate(first.keys)}
    second_numbers = np.array([numbers.setdefault(key, len(numbers)) for key in second.keys])
    counts = np.zeros(len(numbers), np.int64)
    counts[: len(first.keys)] = first.counts
    counts[second_numbers] += second.counts

    order = np.argsort(-counts, kind="stable")
    new_ids = order.argsort().astype(np.int32)  # each word's rank by its count
    unsorted_keys = list(numbers)
    keys = [unsorted_keys[number] for number in order.tolist()]
    return _JointVocabulary(keys, counts[order], new_ids, new_ids[second_numbers])


def _concatenate(first: Corpus, second: Corpus, names: tuple[str, str]) -> Corpus:
    word_rules = first.word_rules.joined_with(second.word_rules)
    if word_rules is None or type(first.keys[0]) is not type(second.keys[0]):
        raise UsageError(
            "The two sides are not cut into words alike, so their words cannot be matched. Give "
            "both in the same form, such as two folders of texts, and read them with the same "
            "options."
        )
    vocabulary = _join_vocabularies(first, second)
    ids = Spool(np.int32)
    for block in blocks(first.ids):
        ids.append(vocabulary.first_ids[block])
    for block in blocks(second.ids):
        ids.append(vocabulary.second_ids[block])

    origins = None
    text = None
    if first.origins and second.origins:
        origins = first.origins.followed_by(second.origins, names)
        first_text = first.written_with_lines()
        second_text = second.written_with_lines()
        if first_text and second_text:
            text = written.joined(first_text, second_text)

    second_start = len(first.ids)
    return replace(
        first,
        name="the two sides",
        word_rules=word_rules,
        keys=vocabulary.keys,
        counts=vocabulary.counts,
        ids=ids.finish(),
        lines=np.append(first.lines, second_start + second.lines[1:]),
        documents=np.append(first.documents, second_start + second.documents[1:]),
        tokens_read=first.tokens_read + second.tokens_read,
        origins=origins,
        written=text,
    )
