"""Read fastText's own model, in which a word's vector is the mean of its row and its n-grams'."""

import struct
from collections.abc import Sequence
from typing import IO

import numpy as np

from ..runtime import memory
from ..runtime.arrays import Floats, Longs
from ..runtime.errors import RobustgramError
from ..text.entries import Entry
from .tensor_file import Tensors
from .word_rows import LONGEST_WORD, MOST_DIMENSIONS, WordRows

MARK = struct.pack("<i", 793712314)
_VERSIONS, _SUPERVISED, _LONGEST_NGRAM = (11, 12), 3, 100
_CELLS = 1 << 17  # numbers in the vectors that are made at a time


def _ngrams(words: Sequence[bytes], shortest: int, longest: int) -> tuple[Longs, Longs]:
    """For each n-gram of each `<word>`, in the words' order: the word's number, and its hash."""
    text = np.frombuffer(b"".join(b"<%s>" % word for word in words), np.int8)
    owners = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    codes = text.astype(np.uint32)  # bytes over 127 keep their sign, as in fastText
    starts = np.flatnonzero(codes & 0xC0 != 0x80)  # of characters
    sizes, owners = np.diff(starts, append=len(text)), np.append(owners[starts], -1)
    edge = (owners != np.roll(owners, 1)) | (owners != np.roll(owners, -1))
    first = np.arange(len(starts))
    hashes, found = np.full(len(first), 2166136261, np.uint32), [np.zeros((2, 0), np.int64)]
    for size in range(1, longest + 1):
        within = owners[first + size - 1] == owners[first]
        first, hashes = first[within], hashes[within]
        last = first + size - 1
        for byte in range(sizes[last].max(initial=0)):
            more = sizes[last] > byte
            hashes[more] = (hashes[more] ^ codes[starts[last[more]] + byte]) * np.uint32(16777619)
        if size >= shortest:  # < and > are no n-grams alone
            found.append(np.stack([owners[first], hashes])[:, ~edge[first] | (size > 1)])
    both = np.concatenate(found, axis=1)
    numbers, hashed = both[:, np.argsort(both[0], kind="stable")]
    return numbers, hashed


def ngram_sums(words: Sequence[bytes], tensors: Tensors) -> tuple[Floats, Longs]:
    """The sum of each word's n-grams' vectors, and their number."""
    buckets = tensors["fasttext_buckets"]
    numbers, hashes = _ngrams(words, *tensors["fasttext_sizes"].tolist())
    counts = np.bincount(numbers, minlength=len(words))
    sums, starts = np.zeros((len(words), buckets.shape[1]), np.float32), counts.cumsum() - counts
    for place in range(counts.max()):
        some = np.flatnonzero(counts > place)
        sums[some] += buckets[hashes[starts[some] + place] % len(buckets)]
    return sums, counts


def _take(file: IO[bytes], layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _word(file: IO[bytes]) -> bytes:
    word = bytearray()
    while (byte := file.read(1)) != b"\0":
        if not byte or len(word) > LONGEST_WORD:
            raise ValueError("a word has no end")
        word += byte
    return bytes(word)


def _matrix(entry: Entry, file: IO[bytes], rows: int, dim: int) -> Floats:
    if _take(file, "<2q") != (rows, dim) or (not entry.packed and 4 * rows * dim > entry.size):
        raise ValueError("the matrix has another size")
    memory.require(4 * rows * dim, f"Reading {entry.name}", "Give fastText's .vec file instead.")
    matrix = np.empty((rows, dim), np.float32)
    for start in range(0, rows, step := 1 + _CELLS // dim):
        part = matrix[start : start + step]
        part[:] = np.frombuffer(file.read(part.nbytes), "<f4").reshape(part.shape)
        if not np.isfinite(part).all():
            raise ValueError("a number is not finite")
    return matrix


def _parts(entry: Entry, file: IO[bytes]) -> tuple[list[bytes], Longs, Floats, tuple[int, int]]:
    """The words, their counts, the rows of words and buckets, and the range of n-grams' sizes."""
    _, version, dim, *_, kind, buckets, shortest, longest, _ = _take(file, "<14i8x")
    entries, size, _, _, pruned = _take(file, "<3i2q")
    sound = 0 < dim <= MOST_DIMENSIONS and 0 < size <= entries and buckets >= 0
    if not (sound and version in _VERSIONS and longest <= _LONGEST_NGRAM):
        raise ValueError("the header is out of range")
    listed = [(_word(file), _take(file, "<qx")[0]) for _ in range(entries)][:size]  # labels follow
    if pruned > 0 or _take(file, "?")[0]:
        raise RobustgramError(
            f"{entry.name} is a quantised fastText model. Give the .bin file that it was made from."
        )
    unspelt = not buckets or (version == 11 and kind == _SUPERVISED)
    words, counts = [word for word, _ in listed], np.array([count for _, count in listed], np.int64)
    matrix = _matrix(entry, file, size + buckets, dim)
    return words, counts, matrix, (shortest, 0 if unspelt else longest)


def read(entry: Entry) -> WordRows:
    try:
        with entry.open() as file:
            words, counts, matrix, sizes = _parts(entry, file)
    except (struct.error, ValueError) as error:
        cause = "it ends early" if isinstance(error, struct.error) else error
        raise RobustgramError(
            f"{entry.name} is a fastText model that is cut short or damaged ({cause}). Copy it "
            "again, or give the .vec file that fastText writes beside it."
        ) from None
    vectors, tensors = matrix[: len(words)], Tensors()
    if sizes[1] > 0:
        tensors = {
            "fasttext_buckets": matrix[len(words) :],
            "fasttext_sizes": np.array(sizes, np.int64),
        }
        for start in range(0, len(words), step := 1 + _CELLS // matrix.shape[1]):
            sums, ngrams = ngram_sums(part := words[start : start + step], tensors)
            spelt = np.array([word != b"</s>" for word in part])  # the end of a line has none
            vectors[start : start + step] += sums * spelt[:, None]
            vectors[start : start + step] /= (1 + ngrams * spelt)[:, None]
    texts = [word.decode("utf-8", "surrogateescape") for word in words]
    return WordRows(texts, vectors, "fastText", counts, tensors)
