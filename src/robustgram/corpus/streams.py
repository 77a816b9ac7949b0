"""A stream: a corpus as numbered raw words, with endings between them.

A raw word, such as "don’t—no", may hold several tokens or none. A stream says which tokens each
distinct raw word holds, so the tokenizer and the word rules see each only once, however long the
corpus is. An *ending* is a negative code for a blank line, or for the end of a sentence, a line or
an item of the corpus.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from ..kernels import scan
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.errors import UsageError
from ..runtime.spool import Spool
from ..text.files import BLOCK
from ..text.tokenizer import Tokenizer, Whitespace
from ..text.word_rules import WordRules
from .scanner import scan_text
from .written import WrittenCollector

LONGEST_WORD = 1000  # characters in a word of a text


@dataclass(frozen=True)
class Stream:
    """The corpus is `entries`. The other fields say what each raw word stands for."""

    entries: Ids  # (n_entries,) numbers of raw words, and negative codes that end lines
    starts: Longs  # (n_raw_words + 1,) raw word i stands for key_ids[starts[i]:starts[i + 1]]
    key_ids: Ids  # positions in `keys`
    keys: Sequence[Key]  # the distinct tokens
    too_long: Sequence[str] = ()  # words that were left out for their length


def _one_token_each(entries: Ids, keys: Sequence[Key]) -> Stream:
    """The stream in which raw word i is simply the token keys[i]."""
    return Stream(entries, np.arange(len(keys) + 1), np.arange(len(keys), dtype=np.int32), keys)


def _replace_keys(stream: Stream, replacements: Sequence[Sequence[Key]]) -> Stream:
    """The stream in which key i has become the words replacements[i], which may be none."""
    # A word that is looked up for the first time gets the next id.
    new_id_of: defaultdict[Key, int] = defaultdict(count().__next__)
    replacement_ids = np.array(
        [new_id_of[word] for words in replacements for word in words], np.int32
    )
    replacement_sizes = np.array([len(words) for words in replacements], np.int64)
    replacement_ends = np.cumsum(replacement_sizes)

    # Each entry of the old `key_ids` becomes a run in the new one, copied from `replacement_ids`.
    # A run's shift is how much further on it ends in `replacement_ids` than in the new `key_ids`.
    # Adding the shift to a position in the new `key_ids` thus gives the position to copy from.
    run_sizes = replacement_sizes[stream.key_ids]
    run_ends = np.cumsum(run_sizes)
    shifts = np.repeat(replacement_ends[stream.key_ids] - run_ends, run_sizes)
    key_ids = replacement_ids[np.arange(run_sizes.sum()) + shifts]
    run_starts = np.append(0, run_ends)
    starts = run_starts[stream.starts]  # a raw word starts where the run of its first old key does
    return Stream(stream.entries, starts, key_ids, list(new_id_of))


def _decode_lines(text: bytes) -> list[str]:
    """The lines of a text in which every line ends with a newline."""
    return text.decode().split("\n")[:-1]


def tokenise(
    parts: Iterable[bytes], tokenizer: Tokenizer, written: WrittenCollector | None = None
) -> Stream:
    """A stream of a UTF-8 text that comes in parts. `written` gets a copy of the text.

    Each distinct raw word is tokenised only once.
    """
    # Both `raw_words` and `token_lines` are bytes, with a line for each distinct raw word.
    entries, raw_words = scan_text(parts, tokenizer, written)
    token_lines = tokenizer.split(raw_words)  # each line now has its raw word's tokens
    if token_lines == raw_words:  # the tokenizer changed nothing
        return _one_token_each(entries, _decode_lines(raw_words))

    # A second scan numbers the distinct tokens, and gives an ending after each raw word's tokens.
    slices = (token_lines[start : start + BLOCK] for start in range(0, len(token_lines), BLOCK))
    token_entries, distinct_tokens = scan_text(slices, Whitespace())
    ending_indices = np.flatnonzero(token_entries < 0)
    n_tokens_before_ending = ending_indices - np.arange(len(ending_indices))
    starts = np.concatenate([[0], n_tokens_before_ending])
    key_ids = token_entries[token_entries >= 0]
    return Stream(entries, starts, key_ids, _decode_lines(distinct_tokens))


def refine(stream: Stream, word_rules: WordRules) -> Stream:
    """A stream from `tokenise`, with its tokens made into words by the word rules.

    Words of over LONGEST_WORD characters are left out.
    """
    tokens: Sequence[Any] = stream.keys
    if word_rules.refines:  # some option, such as --stop-words, changes or removes tokens
        replacements = [word_rules.refine(token) for token in tokens]
    elif max(map(len, tokens), default=0) > LONGEST_WORD:
        replacements = [[token] for token in tokens]  # the loop below takes out the long ones
    else:
        return stream

    too_long: list[str] = []
    for key_id, words in enumerate(replacements):
        overlong_words = [word for word in words if len(word) > LONGEST_WORD]
        if overlong_words:
            too_long += overlong_words
            replacements[key_id] = [word for word in words if len(word) <= LONGEST_WORD]
    return replace(_replace_keys(stream, replacements), too_long=too_long)


def without_words(stream: Stream, words: Collection[str]) -> Stream:
    """A stream from `from_token_lists`, less these words. An integer is matched by its digits."""
    if not words or not stream.keys:
        return stream
    unwanted = set(words)
    replacements = [[] if str(key) in unwanted else [key] for key in stream.keys]
    return _replace_keys(stream, replacements)


def not_unicode_error(subject: str, error: UnicodeEncodeError) -> UsageError:
    """The error for a string that cannot be written in UTF-8, since it holds a lone surrogate."""
    return UsageError(
        f"{subject} holds {error.object[error.start]!r}, which is not a valid character. The text "
        "was probably read in the wrong encoding. Read it from its file again, with the right one."
    )


def _fits_64_bits(key: object) -> bool:
    return isinstance(key, Integral) and -(2**63) <= int(key) < 2**63


def _checked_keys(keys: list[Any]) -> list[Key]:
    """A user's distinct tokens as plain strings or plain integers, which they must all be."""
    if all(isinstance(key, str) for key in keys):
        try:
            "".join(keys).encode()
        except UnicodeEncodeError as error:
            raise not_unicode_error("A token", error) from None
        return list(map(str, keys))
    if all(map(_fits_64_bits, keys)):
        return list(map(int, keys))
    # An integer that is too large counts as a type of its own, so that it is among the examples.
    example_of_type = {(type(key), _fits_64_bits(key)): key for key in keys}
    examples = ", ".join(repr(key)[:40] for key in example_of_type.values())
    raise UsageError(
        "Tokens must be all strings or all 64-bit integers, but the corpus has "
        f"{examples}. Convert them, with str() for example."
    )


def from_token_lists(documents: Iterable[Iterable[Iterable[Any] | None]]) -> Stream:
    """A stream of documents that have a token list for each line, or None for a blank line."""
    # A token that is looked up for the first time gets the next id.
    key_id_of: defaultdict[Any, int] = defaultdict(count().__next__)
    entries = Spool(np.int32)
    buffer = array("i")
    for item_number, lines in enumerate(documents, 1):
        for line in lines:
            if line is None:
                buffer.append(scan.BLANK_LINE)
                continue
            tokens = line.tolist() if isinstance(line, np.ndarray) else list(line)
            try:
                buffer.extend(map(key_id_of.__getitem__, tokens))
            except TypeError:  # a list cannot be the key of a dictionary
                raise UsageError(
                    f"Item {item_number:,} of the corpus has lists inside it. "
                    "Give one flat list of tokens for each sentence."
                ) from None
            buffer.append(scan.END_OF_LINE)
            if len(buffer) > BLOCK:
                entries.append(np.array(buffer))
                del buffer[:]
        buffer.append(scan.END_OF_ITEM)
    entries.append(np.array(buffer))
    return _one_token_each(entries.finish(), _checked_keys(list(key_id_of)))
