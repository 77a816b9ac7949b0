"""Words' character n-grams, as 64-bit codes. Saved models hold the codes, so they cannot change.

An n-gram is a run of n characters. With | for the mark at each end of a word, the n-grams of
"mill" include "|mi" of the kind "starts", "ll|" of the kind "ends", and "ill" of "anywhere".
"""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Bits, Longs

# The sizes of each kind of n-gram. A mark at each end of a word counts as a character.
KINDS = {"starts": range(3, 10), "ends": range(3, 10), "anywhere": range(3, 6)}
_EDGE_MARK = 0x110000  # one past the last code point of Unicode, so that no character equals it
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio


def _marked_letters(words: Sequence[str]) -> tuple[Bits, Longs]:
    """All the words' letters in a row, with a mark at each end of each word.

    Returns the code points (n_letters,), and the word id (n_letters,) that each belongs to.
    """
    lengths = np.array([len(word) + 2 for word in words])
    padded_text = "".join(f" {word} " for word in words)
    utf32 = padded_text.encode("utf-32-le", "surrogatepass")
    letters = np.frombuffer(utf32, "<u4").astype(np.uint64)
    stops = np.cumsum(lengths)
    letters[stops - lengths] = _EDGE_MARK
    letters[stops - 1] = _EDGE_MARK
    return letters, np.repeat(np.arange(len(words)), lengths)


def ngrams(words: Sequence[str], kind: str) -> tuple[Longs, Longs]:
    """Each word's distinct n-grams of one of the `KINDS`.

    Returns word ids (n_pairs,), which are indices into `words`, and n-gram codes (n_pairs,), with
    one entry for each pair of a word and an n-gram that it has. The pairs are sorted by code.
    """
    letters, word_of_letter = _marked_letters(words)
    sizes = KINDS[kind]
    word_ids_by_size = []
    codes_by_size = []

    # After the pass for a size, hashes[i] is the code of the n-gram that starts at letter i.
    hashes = np.ones(len(letters), np.uint64)
    for size in range(1, min(max(sizes), len(letters)) + 1):
        n_ngrams = len(letters) - size + 1
        first_letters = slice(0, n_ngrams)
        last_letters = slice(size - 1, None)
        hashes = (hashes[:n_ngrams] + letters[last_letters]) * _HASH_FACTOR
        hashes ^= hashes >> np.uint64(32)
        if size not in sizes:
            continue
        # An n-gram must not run from one word into the next.
        is_wanted = word_of_letter[first_letters] == word_of_letter[last_letters]
        if kind == "starts":
            is_wanted &= letters[first_letters] == _EDGE_MARK
        elif kind == "ends":
            is_wanted &= letters[last_letters] == _EDGE_MARK
        word_ids_by_size.append(word_of_letter[first_letters][is_wanted])
        codes_by_size.append(hashes[is_wanted].view(np.int64))
    if not codes_by_size:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)

    word_ids = np.concatenate(word_ids_by_size)
    codes = np.concatenate(codes_by_size)
    # The n-grams of one size are already in the order of their words. So a stable sort puts the
    # repeats of an n-gram within one word side by side, and all but the first can be dropped.
    order = np.argsort(codes, kind="stable")
    word_ids = word_ids[order]
    codes = codes[order]
    is_new_pair = np.ones(len(codes), bool)
    is_new_pair[1:] = (codes[1:] != codes[:-1]) | (word_ids[1:] != word_ids[:-1])
    return word_ids[is_new_pair], codes[is_new_pair]
