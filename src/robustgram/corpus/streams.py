"""The first stage of reading: a corpus as numbered raw words, with endings between them."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from ..kernels import scan
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.errors import UsageError
from ..runtime.parallel import Team
from ..runtime.spool import Spool
from ..text.files import BLOCK
from ..text.tokenizer import Tokenizer, Whitespace
from ..text.word_rules import WordRules
from .written import WrittenCollector

ITEM_BOUNDARY = b"\n" + bytes([scan.ITEM_BOUNDARY])
SENTENCE_START = bytes([scan.SENTENCE_START])
LONGEST = 1000  # characters in a word of a text
_SPACES = b" \t\f\v"
_CUTS = b" ", b"\n", b"\t"


@dataclass(frozen=True)
class Stream:
    raw: Ids  # numbers of raw words, and the negative endings of `scan`
    starts: Longs  # raw word i stands for tokens[starts[i]:starts[i + 1]]
    tokens: Ids  # places in `keys`
    keys: Sequence[Key]
    too_long: Sequence[str] = ()  # words that were left out


def _with_room(values: Any, size: int) -> Any:
    if len(values) >= size:
        return values
    grown = np.zeros(1 << size.bit_length(), values.dtype)
    grown[: len(values)] = values
    return grown


class _Scanner:
    def __init__(self, tokenizer: Tokenizer, written: WrittenCollector | None = None) -> None:
        self.lowers, self.written = tokenizer.lowers, written
        kinds = np.full(256, scan.LETTER, np.uint8)
        for characters, kind in (
            (tokenizer.separators.encode(), scan.PUNCTUATION),
            (tokenizer.joiners.encode(), scan.JOINER),
            (_SPACES, scan.SPACE),
            (ITEM_BOUNDARY + SENTENCE_START, scan.NEWLINE),
        ):
            kinds[list(characters)] = kind
        self.kinds = kinds.tobytes()
        self.slots, self.heads = np.zeros(1, np.uint64), np.zeros(1, np.uint64)
        self.letters, self.offsets = np.zeros(1, np.uint8), np.zeros(1, np.int64)
        self.spans, self.keys = np.zeros((2, 0), np.int64), np.zeros((0, 3), np.uint64)
        self.state = np.array([0, 1], np.int64)

    def prepare(self, block: bytes) -> tuple[bytes, bytes, bytes]:
        text = (block.lower() if self.lowers else block) + b" " * scan.MARGIN
        return text, text.translate(self.kinds), block

    def __call__(self, prepared: tuple[bytes, bytes, bytes]) -> Ids:
        text, kinds = (np.frombuffer(block, np.uint8) for block in prepared[:2])
        if len(self.keys) < len(text):
            self.spans = np.empty((2, 2 * len(text)), np.int64)
            self.keys = np.empty((2 * len(text), 3), np.uint64)
        stream = np.empty(scan.cut(text, kinds, self.spans, self.keys), np.int32)

        known = int(self.state[0])
        most = known + len(stream) + 1
        self.letters = _with_room(self.letters, int(self.offsets[known]) + len(text))
        self.offsets, self.heads = _with_room(self.offsets, most), _with_room(self.heads, 2 * most)
        if len(self.slots) < most + known:
            old, self.slots = self.slots, np.zeros(1 << (most + known).bit_length(), np.uint64)
            scan.rehash(old, self.slots)
        table = self.slots, self.heads, self.letters, self.offsets, self.state
        scan.number(text, kinds, self.spans, self.keys, *table, stream)
        if last := prepared[0].rstrip(_SPACES)[-1:]:
            self.state[1] = self.kinds[last[0]] == scan.NEWLINE
        if self.written:
            self.written.add(prepared[2], stream, self.spans[0, : len(stream)])
        return stream

    def scan(self, parts: Iterable[bytes]) -> tuple[Ids, bytes]:
        """The stream, and the distinct raw words, one on each line."""
        raw = Spool(np.int32)
        with Team(1) as team:  # the next block is decoded while this one is scanned
            for block in team.map(self, map(self.prepare, _whole_words(parts))):
                raw.append(block)
        return raw.finish(), self.letters[: self.offsets[self.state[0]]].tobytes()


def _whole_words(parts: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks of a useful size that end between words."""
    waiting: list[bytes] = []
    size = 0
    for part in parts:
        size += len(part)
        cut = max(map(part.rfind, _CUTS)) + 1 if size >= BLOCK // 2 else 0
        if cut:
            yield b"".join([*waiting, part[:cut]])
            waiting, size = [part[cut:]], len(part) - cut
        else:
            waiting.append(part)
    yield b"".join(waiting)


def from_text(
    parts: Iterable[bytes], word_rules: WordRules, written: WrittenCollector | None = None
) -> Stream:
    stream = _tokenised(parts, word_rules.tokenizer, written)
    keys: Any = stream.keys
    if not word_rules.refines and max(map(len, keys), default=0) <= LONGEST:
        return stream
    refined = [word_rules.refine(key) if word_rules.refines else [key] for key in keys]
    too_long = [word for words in refined for word in words if len(word) > LONGEST]
    kept = [[word for word in words if len(word) <= LONGEST] for words in refined]
    return replace(_rewritten(stream, kept), too_long=too_long)


def without(stream: Stream, words: Collection[str]) -> Stream:
    """A stream of token lists without these words. An integer is matched by its digits."""
    unwanted = set(words)
    kept = [[] if str(key) in unwanted else [key] for key in stream.keys] if words else []
    return _rewritten(stream, kept) if kept else stream


def _rewritten(stream: Stream, words: Sequence[Sequence[Key]]) -> Stream:
    """The stream with each key replaced by a list of words."""
    numbers: defaultdict[Key, int] = defaultdict(count().__next__)
    flat = np.array([numbers[word] for group in words for word in group], np.int32)
    lengths = np.array([len(group) for group in words], np.int64)
    sizes = lengths[stream.tokens]
    ends = np.cumsum(sizes)
    places = np.arange(sizes.sum()) + np.repeat(np.cumsum(lengths)[stream.tokens] - ends, sizes)
    return Stream(stream.raw, np.append(0, ends)[stream.starts], flat[places], list(numbers))


def _tokenised(
    parts: Iterable[bytes], tokenizer: Tokenizer, written: WrittenCollector | None
) -> Stream:
    """A stream of this text, in which each distinct raw word is tokenised only once."""
    raw, raw_words = _Scanner(tokenizer, written).scan(parts)
    split = tokenizer.split(raw_words)
    if split == raw_words:
        return _one_token_each(raw, raw_words.decode().split("\n")[:-1])
    slices = (split[at : at + BLOCK] for at in range(0, len(split), BLOCK))
    tokens, keys = _Scanner(Whitespace()).scan(slices)
    endings = np.flatnonzero(tokens < 0)
    starts = np.concatenate([[0], endings - np.arange(len(endings))])
    return Stream(raw, starts, tokens[tokens >= 0], keys.decode().split("\n")[:-1])


def _one_token_each(raw: Ids, keys: Sequence[Key]) -> Stream:
    return Stream(raw, np.arange(len(keys) + 1), np.arange(len(keys), dtype=np.int32), keys)


def _checked_keys(keys: list[Any]) -> list[Key]:
    if all(isinstance(key, str) for key in keys):
        try:
            "".join(keys).encode()
        except UnicodeEncodeError as error:
            raise not_unicode("A token", error) from None
        return list(map(str, keys))
    if all(isinstance(key, Integral) and -(2**63) <= int(key) < 2**63 for key in keys):
        return list(map(int, keys))
    examples = {type(key): key for key in keys}.values()
    raise UsageError(
        "Tokens must be all strings or all 64-bit integers, but the corpus has "
        f"{', '.join(repr(key)[:40] for key in examples)}. Convert them, with str() for example."
    )


def not_unicode(subject: str, error: UnicodeEncodeError) -> UsageError:
    return UsageError(
        f"{subject} holds {error.object[error.start]!r}, which is no character. "
        "Decode its source again with the right encoding."
    )


def from_token_lists(documents: Iterable[Iterable[Iterable[Any] | None]]) -> Stream:
    """A stream of documents that have a token list for each line, or None for a blank one."""
    numbers: defaultdict[Any, int] = defaultdict(count().__next__)
    raw, stream = Spool(np.int32), array("i")
    for place, lines in enumerate(documents, 1):
        for tokens in lines:
            if tokens is None:
                stream.append(scan.BLANK_LINE)
                continue
            items = tokens.tolist() if isinstance(tokens, np.ndarray) else list(tokens)
            try:
                stream.extend(map(numbers.__getitem__, items))
            except TypeError:
                raise UsageError(
                    f"Item {place:,} of the corpus has lists inside it. "
                    "Give one flat list of tokens for each sentence."
                ) from None
            stream.append(scan.END_OF_LINE)
            if len(stream) > BLOCK:
                raw.append(np.array(stream))
                del stream[:]
        stream.append(scan.END_OF_ITEM)
    raw.append(np.array(stream))
    return _one_token_each(raw.finish(), _checked_keys(list(numbers)))
