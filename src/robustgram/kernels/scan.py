"""Cut UTF-8 text into raw words and number the distinct ones, without touching Python strings.

The passes avoid branches that depend on the text, and fetch table entries well before they are
needed. Indices are unsigned where that spares the check for negative ones.
"""

import numpy as np
from numpy import uint64

from ..runtime.arrays import Bits, Bytes, Ids, Longs
from .compiler import inline, kernel
from .lanes import BYTES, INT, WORD, WORDS, Code, Pointer, Scalar, emitted

# What a byte is.
PUNCTUATION, LETTER, JOINER, NEWLINE, SPACE = range(5)
ITEM_BOUNDARY = 0xFF  # a newline that parts files and texts. It never occurs in UTF-8.
SENTENCE_START = 0xFE  # likewise, before a sentence that follows another
# What stands between raw words in a stream. The first three also end a line.
END_OF_LINE, BLANK_LINE, END_OF_ITEM, END_OF_SENTENCE = -1, -2, -3, -4
MARGIN = 66  # spaces that must follow a text, since it is read 64 bytes at a time

_ONE, _HALF, _TOP, _LOW = uint64(1), uint64(32), uint64(63), uint64((1 << 32) - 1)
_ODD = uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], uint64)
_AHEAD = 12


@emitted(WORD, BYTES, INT)
def _eight_bytes(code: Code, text: Pointer, start: Scalar) -> Scalar:
    return (text + start).word()


@emitted(WORD, BYTES, INT, INT)
def _matches(code: Code, kinds: Pointer, start: Scalar, kind: Scalar) -> Scalar:
    return (kinds + start).matches(kind)


@emitted(INT, WORD)
def _lowest_bit(code: Code, bits: Scalar) -> Scalar:
    return code.trailing_zeros(bits)


@emitted(None, WORDS, WORD)
def _prefetch(code: Code, table: Pointer, index: Scalar) -> None:
    (table + index).prefetch()


@inline
def _part(text: Bytes, start: int, stop: int) -> uint64:
    """Up to eight bytes from `start`, as one number."""
    part: uint64 = _eight_bytes(text, start) & _MASKS[uint64(max(0, min(stop - start, 8)))]
    return part


@kernel
def cut(text: Bytes, kinds: Bytes, spans: Longs, keys: Bits) -> int:
    """Find the raw words and newlines of `text`, and return their number.

    `kinds` has the kind of each byte. Row 0 of `spans` gets the starts, and row 1 the stops.
    A row of `keys` gets a word's first 16 bytes, and a tag of 32 bits: its hash and, in the
    lowest four, its length up to 15, or 0 for a newline.
    """
    starts, stops = spans[0], spans[1]
    count = ended = 0
    last_letter = last_inside = last_newline = uint64(0)
    for at in range(0, len(text) - MARGIN + 1, 64):  # a bit for each byte
        letter, newline = _matches(kinds, at, LETTER), _matches(kinds, at, NEWLINE)
        between = ((letter << _ONE) | last_letter) & _matches(kinds, at + 1, LETTER)
        inside = letter | (between & _matches(kinds, at, JOINER))
        was_inside = (inside << _ONE) | last_inside
        opening = (inside & ~was_inside) | newline
        closing = (was_inside & ~inside) | (newline << _ONE) | last_newline
        last_letter, last_inside, last_newline = letter >> _TOP, inside >> _TOP, newline >> _TOP
        while opening:
            starts[uint64(count)] = at + _lowest_bit(opening)
            opening, count = opening & (opening - _ONE), count + 1
        while closing:
            stops[uint64(ended)] = at + _lowest_bit(closing)
            closing, ended = closing & (closing - _ONE), ended + 1

    for i in range(count):
        start = starts[i]
        stop = start if kinds[uint64(start)] == NEWLINE else stops[i]
        head, tail = _part(text, start, stop), _part(text, start + 8, stop)
        mixed = head * _ODD
        mixed = (mixed ^ (mixed >> _HALF) ^ tail) * _ODD
        for at in range(start + 16, stop, 8):
            mixed = (mixed ^ (mixed >> _HALF) ^ _part(text, at, stop)) * _ODD
        mixed = (mixed ^ (mixed >> _HALF)) * _ODD
        keys[i, 0], keys[i, 1] = head, tail
        keys[i, 2] = (mixed >> uint64(36) << uint64(4)) | uint64(min(stop - start, 15))
    return count


@inline
def _home(tag: uint64, slots: Bits) -> uint64:
    return (tag * uint64(len(slots))) >> _HALF


@kernel
def number(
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
    """Write to `stream` the number of each raw word that `cut` found, or the kind of ending.

    Raw word i is letters[offsets[i]:offsets[i + 1]] less a closing newline, and starts with the
    16 bytes heads[2i:2i + 2]. `slots` is a hash table of tags above i + 1. All must have room.
    `state` is the number of raw words, and whether the line was blank where `text` begins.
    """
    known, mask, last = state[0], uint64(len(slots) - 1), len(stream) - 1
    for i in range(len(stream)):
        _prefetch(slots, _home(keys[uint64(min(i + 2 * _AHEAD, last)), 2], slots))
        soon = slots[_home(keys[uint64(min(i + _AHEAD, last)), 2], slots)] & _LOW
        _prefetch(heads, soon + soon - uint64(2))
        tag, start, stop = keys[i, 2], spans[0, i], spans[1, i]
        length = tag & uint64(15)
        if not length:
            at = start - 1
            while at >= 0 and kinds[at] == SPACE:
                at -= 1
            blank = state[1] != 0 if at < 0 else kinds[at] == NEWLINE
            ending = BLANK_LINE if blank else END_OF_LINE
            ending = END_OF_SENTENCE if text[start] == SENTENCE_START else ending
            stream[i] = END_OF_ITEM if text[start] == ITEM_BOUNDARY else ending
            continue

        slot = _home(tag, slots)
        while True:
            entry = slots[slot]
            if not entry:
                word, free = uint64(known), offsets[known]
                for at in range(stop - start):
                    letters[free + at] = text[start + at]
                letters[free + stop - start] = 10
                known += 1
                slots[slot], offsets[known] = (
                    (tag << _HALF) | uint64(known),
                    free + stop - start + 1,
                )
                heads[word + word], heads[word + word + _ONE] = keys[i, 0], keys[i, 1]
                break
            word = (entry & _LOW) - _ONE
            differs = (entry >> _HALF ^ tag) | (heads[word + word] ^ keys[i, 0])
            differs |= heads[word + word + _ONE] ^ keys[i, 1]
            if not differs and length == 15:
                theirs = offsets[word]
                differs = uint64(offsets[word + _ONE] - theirs - 1 != stop - start)
                for at in range(16, 0 if differs else stop - start):
                    differs |= uint64(letters[theirs + at] ^ text[start + at])
            if not differs:
                break
            slot = (slot + _ONE) & mask
        stream[i] = word
    state[0] = known


@kernel
def rehash(old: Bits, slots: Bits) -> None:
    mask = uint64(len(slots) - 1)
    for entry in old:
        if entry:
            slot = _home(entry >> _HALF, slots)
            while slots[slot]:
                slot = (slot + _ONE) & mask
            slots[slot] = entry


@kernel
def tally(stream: Ids, counts: Longs) -> None:
    for word in stream:
        if word >= 0:
            counts[word] += 1


@kernel
def expand(stream: Ids, only: Ids, starts: Longs, tokens: Ids, ids: Ids, ends: Longs) -> int:
    """Write each raw word's tokens to `ids`, and return their number.

    Raw word i stands for tokens[starts[i]:starts[i + 1]]. As a short cut, only[i] is that token
    if there is one, and −1 if none. `ends` gets the place of each ending.
    """
    size = count = 0
    for word in stream:
        if word < 0:
            ends[count] = size
            count += 1
        elif only[word] >= 0:
            ids[uint64(size)] = only[word]
            size += 1
        elif only[word] < -1:
            for at in range(starts[word], starts[word + 1]):
                ids[size] = tokens[at]
                size += 1
    return size
