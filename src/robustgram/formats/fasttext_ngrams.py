"""Character n-grams as fastText finds and hashes them, for many words at once.

A word is put between < and >. Each of its n-grams is hashed by 32-bit FNV-1a, and the hash picks a
bucket, which has a vector. A model's tensors hold those vectors as `fasttext_buckets`
(n_buckets, dim), and the fewest and most characters of an n-gram as `fasttext_sizes` (2,).
"""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Floats, Longs
from .tensor_file import Tensors

_FNV_OFFSET_BASIS = 2166136261
_FNV_PRIME = np.uint32(16777619)
# In UTF-8, a byte that goes on with a character has the top bits 10.
_TOP_TWO_BITS = 0xC0
_CONTINUATION_BITS = 0x80
_NO_WORD = -1


def _hash_ngrams(words: Sequence[bytes], shortest: int, longest: int) -> tuple[Longs, Longs]:
    """Two arrays (n_ngrams,), in the order of the words: each n-gram's word index, and its hash.

    An n-gram starts at every character, and they all grow by one character in each round. One that
    would reach into the next word is dropped.
    """
    text = np.frombuffer(b"".join(b"<%s>" % word for word in words), np.int8)
    byte_values = text.astype(np.uint32)  # bytes over 127 keep their sign, as in fastText
    word_of_byte = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])

    char_starts = np.flatnonzero((byte_values & _TOP_TWO_BITS) != _CONTINUATION_BITS)
    char_sizes = np.diff(char_starts, append=len(text))  # in bytes
    # One more entry follows the last character, so that an n-gram of the last word can be seen to
    # leave its word, as any other n-gram can.
    word_of_char = np.append(word_of_byte[char_starts], _NO_WORD)
    starts_word = word_of_char != np.roll(word_of_char, 1)
    ends_word = word_of_char != np.roll(word_of_char, -1)
    is_bracket = starts_word | ends_word

    first_chars = np.arange(len(char_starts))  # of the n-grams that are still growing
    hashes = np.full(len(first_chars), _FNV_OFFSET_BASIS, np.uint32)
    blocks = [np.zeros((2, 0), np.int64)]  # each has a row of word indices and a row of hashes
    for n_chars in range(1, longest + 1):
        fits_in_word = word_of_char[first_chars + n_chars - 1] == word_of_char[first_chars]
        first_chars = first_chars[fits_in_word]
        hashes = hashes[fits_in_word]

        # Each hash so far is that of the n-gram without its last character. Add that one's bytes.
        last_chars = first_chars + n_chars - 1
        for byte_index in range(char_sizes[last_chars].max(initial=0)):
            has_byte = char_sizes[last_chars] > byte_index
            next_bytes = byte_values[char_starts[last_chars[has_byte]] + byte_index]
            hashes[has_byte] = (hashes[has_byte] ^ next_bytes) * _FNV_PRIME

        if n_chars >= shortest:
            block = np.stack([word_of_char[first_chars], hashes])
            if n_chars == 1:  # < and > are no n-grams alone
                block = block[:, ~is_bracket[first_chars]]
            blocks.append(block)

    word_indices, all_hashes = np.concatenate(blocks, axis=1)
    by_word = np.argsort(word_indices, kind="stable")
    return word_indices[by_word], all_hashes[by_word]


def ngram_sums(words: Sequence[bytes], tensors: Tensors) -> tuple[Floats, Longs]:
    """The sum (n_words, dim) of each word's n-grams' vectors, and their number (n_words,)."""
    bucket_vectors = tensors["fasttext_buckets"]
    shortest, longest = tensors["fasttext_sizes"].tolist()
    word_indices, hashes = _hash_ngrams(words, shortest, longest)
    ngram_counts = np.bincount(word_indices, minlength=len(words))
    first_ngrams = ngram_counts.cumsum() - ngram_counts  # where each word's hashes start

    sums = np.zeros((len(words), bucket_vectors.shape[1]), np.float32)
    for rank in range(ngram_counts.max()):  # add every word's first n-gram, then its second, …
        long_words = np.flatnonzero(ngram_counts > rank)
        buckets = hashes[first_ngrams[long_words] + rank] % len(bucket_vectors)
        sums[long_words] += bucket_vectors[buckets]
    return sums, ngram_counts
