"""Search the corpus for a phrase, whose words are parted by spaces or by underscores.

Each word of a phrase may be a pattern, and a set may have phrases among its forms, as in
"free trad*|protection". A single word is a phrase too, so any text can be searched for.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Key, Longs
from ...runtime.errors import counted, list_some, warn
from ..study.data import StudyData
from .patterns import OUR_TOKENIZERS, is_pattern, split_outside_brackets, words_of_pattern
from .punctuation import settle_punctuation
from .query import Query
from .word_sets import find_word, forms_of, matching_words

# For each token of a phrase, the ids of the words that may stand there.
_TokenPattern: TypeAlias = list[Longs]

_BETWEEN_WORDS = re.compile(r"[\s_]")
# The word rules may cut a word at these marks too, as in "self-government" or "U.S.".
_MAY_PART_WORDS = re.compile(r"[\s_.'’-]")


def may_have_phrase(texts: Iterable[Key]) -> bool:
    """Whether to read the written text too, so that a phrase can be followed across lines."""
    return any(isinstance(text, str) and _MAY_PART_WORDS.search(text) for text in texts)


def search_if_present(study: StudyData, text: str) -> Query | None:
    """Search for a text that the vocabulary lacks. The result is None if the text never occurs."""
    if not _BETWEEN_WORDS.search(text):
        is_ours = study.corpus.word_rules.name in OUR_TOKENIZERS
        if not is_ours or study.quoter.tokenizer.tokens(text) == [text]:
            return None  # it is one word as it stands, so a search could find no more
    query = _find_uses(study, text)
    return query if query.count_uses(study.corpus.counts) else None


def search(study: StudyData, text: str) -> Query:
    """A query for the uses of a text, which may be none. A set's unused forms get a warning."""
    corpus = study.corpus

    def occurs(form: str) -> bool:
        return any(len(_match(study, pattern).spans) for pattern in _token_patterns(study, form))

    text = settle_punctuation(corpus.vocabulary, text, occurs)
    query = _find_uses(study, text)
    if not query.is_phrase:
        corpus.vocabulary.warn_if_counted_elsewhere(query.word_ids)
    forms = forms_of(text)
    if len(forms) > 1 and find_word(corpus.vocabulary, text) is None:
        unused_forms = [form for form in forms if form and not occurs(form)]
        if unused_forms and query.count_uses(corpus.counts):
            warn(
                f"No word of {corpus.name} matches {list_some(unused_forms, 20)}, so the result "
                "rests on the other words. Check the spelling."
            )
    return query


def _find_uses(study: StudyData, text: str) -> Query:
    all_spans = [np.zeros((0, 2), np.int64)]
    word_ids = [np.zeros(0, np.int64)]
    n_unsure = 0
    for pattern in _token_patterns(study, text):
        matches = _match(study, pattern)
        n_unsure += matches.n_unsure
        if len(matches.spans):
            all_spans.append(matches.spans)
            word_ids.extend(_words_found(study, pattern, matches.spans[:, 0]))
    if n_unsure:
        warn(
            f"A line's end may cut {counted(n_unsure, 'use')} of {text!r} in two. Such uses are "
            "not listed or counted. To find them, make the study without --tokens-only."
        )

    spans = _outermost(np.concatenate(all_spans))
    offsets = spans[:, 0].copy()
    last_offsets = spans[:, 1].copy()
    distinct_ids = np.unique(np.concatenate(word_ids))
    if np.array_equal(offsets, last_offsets):  # every use is a single token
        return Query(text, distinct_ids, offsets)
    return Query(text, distinct_ids, offsets, last_offsets)


def _words_found(study: StudyData, pattern: _TokenPattern, starts: Longs) -> _TokenPattern:
    """For each token of a pattern, the words that stand there in the matches at `starts`.

    A query's words are left out of its contexts. For "* trade", that must not be every word.
    """
    found = []
    for position, word_ids in enumerate(pattern):
        if len(word_ids) == 1:
            found.append(word_ids)
        else:
            words_there = spool.take_scattered(study.corpus.ids, starts + position)
            found.append(np.unique(words_there).astype(np.int64))
    return found


def _outermost(spans: Longs) -> Longs:
    """The `spans` (n_matches, 2) in rising order, without any that lies within another.

    So the set "free trade|trade" has one use in the words "free trade", and not two.
    """
    spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]  # at each start, the longest is first
    furthest_ends = np.maximum.accumulate(spans[:, 1])
    goes_further = np.diff(furthest_ends, prepend=-1) > 0
    outermost: Longs = spans[goes_further]
    return outermost


def _token_patterns(study: StudyData, text: str) -> list[_TokenPattern]:
    """A pattern for each way in which the corpus may have the text."""
    vocabulary = study.corpus.vocabulary
    forms = forms_of(text)
    if study.quoter.tokenizer.tokens(text) == [text]:  # a token may itself have a | in it
        forms.append(text)
    spellings = set(forms)
    for form in forms:
        # An underscore stands for a space too, unless a pattern such as "*_*" fits words with one.
        if "_" in form and not (is_pattern(form) and matching_words(vocabulary, form)):
            spellings.add(" ".join(split_outside_brackets(form, "_")))
    if study.corpus.word_rules.phrases:  # the corpus may have "free trade" as one token, free_trade
        spellings |= {"_".join(spelling.split()) for spelling in spellings}
        _warn_of_joined_phrases(study, spellings)

    patterns = []
    for spelling in spellings:
        pattern: _TokenPattern = []
        words = spelling.split()
        for word in words:
            # Under --lemmas, "found" in a phrase may be a form of "find" or the lemma of "founded".
            is_plain_word_of_phrase = len(words) > 1 and not is_pattern(word)
            lemma_ids = vocabulary.find_lemmas(word) if is_plain_word_of_phrase else []
            if lemma_ids:
                pattern.append(np.unique(lemma_ids))
            else:
                pattern.extend(_pattern_of_word(study, word))
        if pattern:
            patterns.append(pattern)
        if " " in spelling and study.corpus.word_rules.name not in OUR_TOKENIZERS:
            patterns.append(_pattern_of_word(study, spelling))  # such a token may hold spaces
    return patterns


def _warn_of_joined_phrases(study: StudyData, spellings: set[str]) -> None:
    """A word inside a phrase that --phrases has joined is no token, and so cannot be found."""
    word_rules = study.corpus.word_rules
    asked_words: set[str] = set()
    for spelling in spellings:
        asked_words.update(study.quoter.tokenizer.tokens(spelling.replace("_", " ")))
    containing = {"_".join(words) for words in word_rules.phrases if asked_words & set(words)}
    not_asked = containing - {word_rules.normalise(spelling) for spelling in spellings}
    for spelling in filter(is_pattern, spellings):
        word_ids = matching_words(study.corpus.vocabulary, spelling)
        not_asked.difference_update(study.corpus.keys[word_id] for word_id in word_ids)
    if not_asked:
        names = list_some(sorted(not_asked))
        warn(
            "The study joined some phrases into single words, and uses inside these phrases are "
            f"not listed or counted: {names}. To see those uses, ask about the phrases too."
        )


def _pattern_of_word(study: StudyData, word: str) -> _TokenPattern:
    """The pattern for what was typed as one word, which the corpus's rules may cut in several."""
    vocabulary = study.corpus.vocabulary
    word_rules = study.corpus.word_rules
    if is_pattern(word) and find_word(vocabulary, word) is None:
        parts = words_of_pattern(word, word_rules)
        if len(parts) > 1:
            return [word_ids for part in parts for word_ids in _pattern_of_word(study, part)]
    if is_pattern(word) or word_rules.name not in OUR_TOKENIZERS:
        return [np.array(matching_words(vocabulary, word), np.int64)]
    tokens = study.quoter.tokenizer.tokens(word)
    # `find` applies the word rules, such as lower case, and `exact` takes the text as it stands.
    whole_id = vocabulary.find(word) if len(tokens) <= 1 else vocabulary.exact(word)
    if whole_id is not None:
        return [np.array([whole_id], np.int64)]
    # A token that the corpus lacks gets no ids, so that the pattern matches nowhere.
    token_ids = map(vocabulary.exact, tokens)
    return [np.array([] if token_id is None else [token_id], np.int64) for token_id in token_ids]


class _Matches(NamedTuple):
    spans: Longs  # (n_matches, 2): the offsets of each match's first and last token
    n_unsure: int  # further matches across the end of a line, with no written text to judge them by


def _match(study: StudyData, pattern: _TokenPattern) -> _Matches:
    """Match a pattern. A match may cross the end of a line, unless a sentence ends there."""
    corpus = study.corpus
    quoter = study.quoter
    starts = _find_starts(study, pattern)
    spans = np.column_stack([starts, starts + len(pattern) - 1])
    line_stops = corpus.lines[corpus.lines.searchsorted(starts, "right")]
    is_match = spans[:, 1] < line_stops
    n_unsure = 0
    for row in np.flatnonzero(~is_match).tolist():
        first, last = spans[row].tolist()
        is_match[row] = quoter.share_passage(first, last) or quoter.is_wrapped(first, last)
        if not corpus.written and corpus.document_at(first) == corpus.document_at(last):
            n_unsure += 1
    return _Matches(spans[is_match], n_unsure)


def _find_starts(study: StudyData, pattern: _TokenPattern) -> Longs:
    """The offsets at which a pattern starts. Its rarest token is looked up, the rest checked."""
    corpus = study.corpus
    counts = [corpus.counts[word_ids].sum() for word_ids in pattern]
    if min(counts) == 0:
        return np.zeros(0, np.int64)
    rarest = int(np.argmin(counts))
    starts = study.index.of(pattern[rarest]) - rarest
    starts = starts[(starts >= 0) & (starts + len(pattern) <= len(corpus.ids))]
    for position, word_ids in enumerate(pattern):
        if position != rarest:
            words_there = spool.take_scattered(corpus.ids, starts + position)
            starts = starts[np.isin(words_there, word_ids)]
    return starts
