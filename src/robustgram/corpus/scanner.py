"""Cut UTF-8 text into raw words and number the distinct ones, with the kernels of `scan`.

A raw word is a run of bytes between white space or ASCII punctuation. Only the tokenizer can tell
whether it is one token, several or none.

The text becomes an array of *entries*. An entry is the number of a raw word, or else a negative
*ending*, which marks a blank line or the end of a sentence, a line or an item of the corpus.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels import scan
from ..runtime.arrays import Ids
from ..runtime.parallel import Team
from ..runtime.spool import Spool
from ..text.files import BLOCK
from ..text.tokenizer import Tokenizer
from .written import WrittenCollector

ITEM_BOUNDARY = b"\n" + bytes([scan.ITEM_BOUNDARY])  # follows each item of the corpus
SENTENCE_START = bytes([scan.SENTENCE_START])  # stands between two sentences
_SPACES = b" \t\f\v"
_SAFE_CUTS = b" ", b"\n", b"\t"  # a block may end after these bytes, which are in no word

# The two entries of the `state` that `scan.number_raw_words` carries from one block to the next.
_N_RAW_WORDS = 0
_LINE_IS_BLANK = 1


class _Block(NamedTuple):
    """A block of text, in the forms that scanning needs."""

    original: bytes
    text: bytes  # lower-cased if the tokenizer allows that, and padded with spaces
    byte_kinds: bytes  # the kind of each byte of `text`, such as scan.LETTER


def _byte_kind_table(tokenizer: Tokenizer) -> bytes:
    """The kind of each of the 256 bytes, as a table for `bytes.translate`."""
    kinds = np.full(256, scan.LETTER, np.uint8)
    kinds[list(tokenizer.separators.encode())] = scan.PUNCTUATION
    kinds[list(tokenizer.joiners.encode())] = scan.JOINER
    kinds[list(_SPACES)] = scan.SPACE
    kinds[list(ITEM_BOUNDARY + SENTENCE_START)] = scan.NEWLINE
    return kinds.tobytes()


def _with_room(values: NDArray[Any], size: int) -> NDArray[Any]:
    """A flat array that starts with `values`, and is padded with zeros to at least `size`."""
    if len(values) >= size:
        return values
    larger = np.zeros(1 << size.bit_length(), values.dtype)
    larger[: len(values)] = values
    return larger


class _Scanner:
    """Holds the hash table of raw words between blocks. See `scan.number_raw_words`."""

    def __init__(self, tokenizer: Tokenizer, written: WrittenCollector | None) -> None:
        self._lowers = tokenizer.lowers
        self._kind_of_byte = _byte_kind_table(tokenizer)
        self._written = written
        # The table of the raw words so far.
        self._slots = np.zeros(1, np.uint64)  # the hash table, whose length is a power of two
        self._heads = np.zeros(1, np.uint64)  # each raw word's first 16 bytes, as two numbers
        self._letters = np.zeros(1, np.uint8)  # the raw words, each followed by a newline
        self._offsets = np.zeros(1, np.int64)  # where each raw word starts in `_letters`
        self._state = np.array([0, 1], np.int64)  # no raw words yet, and the line is blank
        # Buffers in which `scan.find_raw_words` describes the raw words of one block.
        self._spans = np.zeros((2, 0), np.int64)  # a row of their starts, and one of their stops
        self._hash_keys = np.zeros((0, 3), np.uint64)

    def prepare(self, block: bytes) -> _Block:
        """Do the work on a block that needs no table, and so can run beside the scan of another."""
        text = block.lower() if self._lowers else block
        text += b" " * scan.MARGIN
        return _Block(block, text, text.translate(self._kind_of_byte))

    def _grow_buffers(self, n_bytes: int) -> None:
        if len(self._hash_keys) < n_bytes:
            self._spans = np.empty((2, 2 * n_bytes), np.int64)
            self._hash_keys = np.empty((2 * n_bytes, 3), np.uint64)

    def _grow_table(self, n_entries: int, n_bytes: int) -> None:
        """Make room for a block of this size, in case all its raw words are new."""
        n_raw_words = int(self._state[_N_RAW_WORDS])
        most_raw_words = n_raw_words + n_entries + 1
        self._letters = _with_room(self._letters, int(self._offsets[n_raw_words]) + n_bytes)
        self._offsets = _with_room(self._offsets, most_raw_words)
        self._heads = _with_room(self._heads, 2 * most_raw_words)
        least_slots = most_raw_words + n_raw_words
        if len(self._slots) < least_slots:
            old_slots = self._slots
            self._slots = np.zeros(1 << least_slots.bit_length(), np.uint64)
            scan.rehash(old_slots, self._slots)

    def scan_block(self, block: _Block) -> Ids:
        """The block's entries (n_entries,): the numbers of its raw words, and negative endings."""
        text = np.frombuffer(block.text, np.uint8)
        byte_kinds = np.frombuffer(block.byte_kinds, np.uint8)
        self._grow_buffers(len(text))
        n_entries = scan.find_raw_words(text, byte_kinds, self._spans, self._hash_keys)

        self._grow_table(n_entries, len(text))
        entries = np.empty(n_entries, np.int32)
        table = self._slots, self._heads, self._letters, self._offsets, self._state
        scan.number_raw_words(text, byte_kinds, self._spans, self._hash_keys, *table, entries)

        # The scan of the next block must know whether its first line is still blank.
        last_byte = block.text.rstrip(_SPACES)[-1:]
        if last_byte:  # a block of only spaces leaves the line as it was
            self._state[_LINE_IS_BLANK] = self._kind_of_byte[last_byte[0]] == scan.NEWLINE
        if self._written:
            entry_starts = self._spans[0, :n_entries]
            self._written.add_text(block.original, entries, entry_starts)
        return entries

    def raw_words(self) -> bytes:
        """The distinct raw words in the order of their numbers, each followed by a newline."""
        n_bytes = self._offsets[self._state[_N_RAW_WORDS]]
        return self._letters[:n_bytes].tobytes()


def _blocks_of_whole_words(parts: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks of a useful size that end between words."""
    pending: list[bytes] = []
    pending_size = 0
    for part in parts:
        pending_size += len(part)
        cut = 0
        if pending_size >= BLOCK // 2:
            cut = max(map(part.rfind, _SAFE_CUTS)) + 1  # this stays 0 if the part has none
        if cut:
            yield b"".join([*pending, part[:cut]])
            pending = [part[cut:]]
            pending_size = len(part) - cut
        else:
            pending.append(part)
    yield b"".join(pending)


def scan_text(
    parts: Iterable[bytes], tokenizer: Tokenizer, written: WrittenCollector | None = None
) -> tuple[Ids, bytes]:
    """Number the raw words of a text that comes in parts. `written` gets a copy of the text.

    The result is the text's entries (n_entries,), which are numbers of raw words and the negative
    endings of `scan`, and the distinct raw words, one on each line.
    """
    scanner = _Scanner(tokenizer, written)
    blocks = map(scanner.prepare, _blocks_of_whole_words(parts))
    entries = Spool(np.int32)
    with Team(1) as team:  # the next block is decoded while this one is scanned
        for block_entries in team.map(scanner.scan_block, blocks):
            entries.append(block_entries)
    return entries.finish(), scanner.raw_words()
