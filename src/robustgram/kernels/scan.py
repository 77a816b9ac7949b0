"""Cut UTF-8 text into raw words and number the distinct ones, without touching Python strings.

A raw word is a run of letters as it stands in the text, before the tokenizer has seen it.
`find_raw_words` finds the raw words, and `number_raw_words` turns them into a stream of raw word
ids and endings, which are negative numbers that mark the ends of lines, sentences and texts. Once
each distinct raw word has been tokenized, `expand` turns the stream into word ids.

The passes avoid branches that depend on the text, and fetch table entries well before they are
needed. Indices are unsigned where that spares the check for negative ones.
"""

import numpy as np
from numpy import uint64

from ..runtime.arrays import Bits, Bytes, Ids, Longs
from .compiler import inline, kernel
from .lanes import MATCHED_BYTES, Code, ConstByteArray, Int, UInt, UIntArray, emitted

# The kinds of byte.
PUNCTUATION = 0
LETTER = 1
JOINER = 2  # part of a raw word only between two letters, as an apostrophe may be
NEWLINE = 3
SPACE = 4

# Two bytes that never occur in UTF-8, and that are given the kind NEWLINE.
ITEM_BOUNDARY = 0xFF  # stands between two items, which are files or texts
SENTENCE_START = 0xFE  # stands before a sentence that follows another

# The endings, which stand between raw words in a stream. The first three also end a line.
END_OF_LINE = -1
BLANK_LINE = -2
END_OF_ITEM = -3
END_OF_SENTENCE = -4

MARGIN = MATCHED_BYTES + 2  # spaces that must follow a text, since it is read 64 bytes at a time

# The columns of a raw word's key, which is what the hash table compares in place of its letters.
_HEAD = 0  # its first eight bytes
_TAIL = 1  # its next eight bytes
_TAG = 2  # 28 bits of its hash, and below them 4 bits for its length
_KEY_BYTES = 16  # in the head and the tail
_LONG = 15  # the length in a tag for a raw word of 15 bytes or more. A newline has the length 0.

# These are unsigned, since Numba would make a signed number of a mixed sum or shift.
_ONE = uint64(1)
_HALF = uint64(32)  # bits
_TOP_BIT = uint64(63)
_LOW_HALF = uint64((1 << 32) - 1)
_MULTIPLIER = uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which is odd

_BYTE_MASKS = np.array([(1 << (8 * n_bytes)) - 1 for n_bytes in range(9)], uint64)
_LINE_FEED = ord("\n")
_WORDS_AHEAD = 12  # between fetching a table's entry and using it
_NO_TOKEN = -1  # in the short cuts of `expand`


@emitted()
def _eight_bytes(code: Code, text: ConstByteArray, start: Int) -> UInt:
    return (text + start).eight_bytes()


@emitted()
def _mask_of_kind(code: Code, kinds: ConstByteArray, start: Int, kind: Int) -> UInt:
    """Bit i says whether byte `start` + i is of this kind."""
    return (kinds + start).match_bytes(kind)


@emitted()
def _lowest_bit(code: Code, bits: UInt) -> Int:
    return code.trailing_zeros(bits)


@emitted()
def _prefetch(code: Code, table: UIntArray, index: UInt) -> None:
    (table + index).prefetch()


@inline
def _pack_bytes(text: Bytes, start: int, stop: int) -> uint64:
    """Up to eight bytes of text[start:stop] as one number, which is 0 if there are none."""
    eight_bytes = _eight_bytes(text, start)
    n_bytes = max(0, min(stop - start, 8))
    packed: uint64 = eight_bytes & _BYTE_MASKS[uint64(n_bytes)]
    return packed


@kernel
def find_raw_words(text: Bytes, kinds: Bytes, spans: Longs, keys: Bits) -> int:
    """Find the raw words and newlines of `text` (n_bytes,), and return how many there are.

    `kinds` (n_bytes,) has the kind of each byte. `spans` (2, n_bytes or more) gets their starts in
    row 0, and their stops in row 1. `keys` (n_bytes or more, 3) gets each one's head, tail and tag.
    """
    starts = spans[0]
    stops = spans[1]
    n_starts = 0
    n_stops = 0
    # Each mask has a bit for each byte of a block, so `mask << 1` tells of the byte before. The
    # carries tell of the last byte of the block before.
    letter_carry = uint64(0)
    inside_carry = uint64(0)
    newline_carry = uint64(0)
    for block in range(0, len(text) - MARGIN + 1, MATCHED_BYTES):
        letter = _mask_of_kind(kinds, block, LETTER)
        newline = _mask_of_kind(kinds, block, NEWLINE)
        after_letter = (letter << _ONE) | letter_carry
        between_letters = after_letter & _mask_of_kind(kinds, block + 1, LETTER)
        inside = letter | (between_letters & _mask_of_kind(kinds, block, JOINER))  # a raw word
        after_inside = (inside << _ONE) | inside_carry
        is_start = (inside & ~after_inside) | newline
        is_stop = (after_inside & ~inside) | (newline << _ONE) | newline_carry
        letter_carry = letter >> _TOP_BIT
        inside_carry = inside >> _TOP_BIT
        newline_carry = newline >> _TOP_BIT
        while is_start:
            starts[uint64(n_starts)] = block + _lowest_bit(is_start)
            is_start &= is_start - _ONE  # clears the lowest bit
            n_starts += 1
        while is_stop:
            stops[uint64(n_stops)] = block + _lowest_bit(is_stop)
            is_stop &= is_stop - _ONE
            n_stops += 1

    for i in range(n_starts):
        start = starts[i]
        stop = start if kinds[uint64(start)] == NEWLINE else stops[i]
        head = _pack_bytes(text, start, stop)
        tail = _pack_bytes(text, start + 8, stop)
        hashed = head * _MULTIPLIER
        hashed = (hashed ^ (hashed >> _HALF) ^ tail) * _MULTIPLIER
        for offset in range(start + _KEY_BYTES, stop, 8):
            hashed = (hashed ^ (hashed >> _HALF) ^ _pack_bytes(text, offset, stop)) * _MULTIPLIER
        hashed = (hashed ^ (hashed >> _HALF)) * _MULTIPLIER
        keys[i, _HEAD] = head
        keys[i, _TAIL] = tail
        top_28_bits = hashed >> uint64(36)
        keys[i, _TAG] = (top_28_bits << uint64(4)) | uint64(min(stop - start, _LONG))
    return n_starts


@inline
def _first_slot(tag: uint64, slots: Bits) -> uint64:
    """The slot of the hash table at which the search for a tag starts."""
    return (tag * uint64(len(slots))) >> _HALF


@kernel
def number_raw_words(
    text: Bytes,
    kinds: Bytes,
    spans: Longs,
    keys: Bits,
    slots: Bits,
    heads: Bits,
    letters: Bytes,
    offsets: Longs,
    state: Longs,
    stream: Ids,
) -> None:
    """Write to `stream` the id of each raw word that was found, or for a newline its ending.

    The first four arrays are those of `find_raw_words`. The next five hold the raw words that are
    known so far, and gain the new ones, for which they must have room:

    slots: a hash table with linear probing, whose length is a power of two. An entry is 0 if the
        slot is free. Otherwise its high half is a tag, and its low half is that raw word's id + 1.
    heads: the head and tail of raw word i are heads[2i] and heads[2i + 1].
    letters, offsets: raw word i, and then a newline, is letters[offsets[i]:offsets[i + 1]].
    state (2,): the number of raw words, and whether the line was blank where `text` begins.
    """
    n_known = state[0]
    slot_mask = uint64(len(slots) - 1)
    last = len(stream) - 1
    for i in range(len(stream)):
        # Fetch the slot of a far raw word, and the head that the slot of a nearer one points to.
        far_tag = keys[uint64(min(i + 2 * _WORDS_AHEAD, last)), _TAG]
        _prefetch(slots, _first_slot(far_tag, slots))
        near_tag = keys[uint64(min(i + _WORDS_AHEAD, last)), _TAG]
        near_word = (slots[_first_slot(near_tag, slots)] & _LOW_HALF) - _ONE
        _prefetch(heads, near_word + near_word)  # unlike 2 * near_word, this stays unsigned

        tag = keys[i, _TAG]
        start = spans[0, i]
        stop = spans[1, i]
        tagged_length = tag & uint64(_LONG)
        if not tagged_length:  # a newline
            # The line is blank if only spaces stand between this newline and the one before.
            previous = start - 1
            while previous >= 0 and kinds[previous] == SPACE:
                previous -= 1
            is_blank = state[1] != 0 if previous < 0 else kinds[previous] == NEWLINE
            ending = BLANK_LINE if is_blank else END_OF_LINE
            if text[start] == SENTENCE_START:
                ending = END_OF_SENTENCE
            if text[start] == ITEM_BOUNDARY:
                ending = END_OF_ITEM
            stream[i] = ending
            continue

        slot = _first_slot(tag, slots)
        while True:
            entry = slots[slot]
            if not entry:  # the raw word is new
                word = uint64(n_known)
                new_start = offsets[n_known]
                for k in range(stop - start):
                    letters[new_start + k] = text[start + k]
                letters[new_start + stop - start] = _LINE_FEED
                n_known += 1
                slots[slot] = (tag << _HALF) | uint64(n_known)
                offsets[n_known] = new_start + stop - start + 1
                tail = keys[i, _TAIL]
                heads[word + word] = keys[i, _HEAD]
                heads[word + word + _ONE] = tail
                break

            # `differs` gathers the bits in which this raw word differs from the slot's.
            word = (entry & _LOW_HALF) - _ONE
            differs = ((entry >> _HALF) ^ tag) | (heads[word + word] ^ keys[i, _HEAD])
            differs |= heads[word + word + _ONE] ^ keys[i, _TAIL]
            if not differs and tagged_length == _LONG:  # the key may not have the whole word
                known_start = offsets[word]
                known_length = offsets[word + _ONE] - known_start - 1
                differs = uint64(known_length != stop - start)
                compared_length = 0 if differs else stop - start
                for k in range(_KEY_BYTES, compared_length):
                    differs |= uint64(letters[known_start + k] ^ text[start + k])
            if not differs:
                break
            slot = (slot + _ONE) & slot_mask
        stream[i] = word
    state[0] = n_known


@kernel
def rehash(old: Bits, slots: Bits) -> None:
    """Enter the entries of the hash table `old` in `slots`, which is larger and comes as zeros."""
    slot_mask = uint64(len(slots) - 1)
    for entry in old:
        if entry:
            slot = _first_slot(entry >> _HALF, slots)
            while slots[slot]:
                slot = (slot + _ONE) & slot_mask
            slots[slot] = entry


@kernel
def count_ids(stream: Ids, counts: Longs) -> None:
    """Add to `counts` (n_words,) how often each id occurs in `stream`. Endings are skipped."""
    for word in stream:
        if word >= 0:
            counts[word] += 1


@kernel
def expand(
    stream: Ids, single_token: Ids, starts: Longs, tokens: Ids, ids: Ids, ends: Longs
) -> int:
    """Write the word ids of each raw word in `stream` to `ids`, and return how many there are.

    Raw word i stands for the word ids tokens[starts[i]:starts[i + 1]]. `single_token`
    (n_raw_words,) is a short cut: a raw word's word id if it has just one, −1 if it has none, and
    less if several. `ends` (n_endings,) gets the token offset of each ending.
    """
    n_tokens = 0
    n_endings = 0
    for raw_word in stream:
        if raw_word < 0:
            ends[n_endings] = n_tokens
            n_endings += 1
        elif single_token[raw_word] >= 0:
            ids[uint64(n_tokens)] = single_token[raw_word]
            n_tokens += 1
        elif single_token[raw_word] < _NO_TOKEN:  # the raw word has several tokens
            for k in range(starts[raw_word], starts[raw_word + 1]):
                ids[n_tokens] = tokens[k]
                n_tokens += 1
    return n_tokens
