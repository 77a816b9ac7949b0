"""Read fastText's .bin file, in which a word's vector is the mean of its row and its n-grams'."""

import struct
from typing import IO, NamedTuple

import numpy as np

from ..runtime import memory
from ..runtime.arrays import Floats, Longs
from ..runtime.errors import RobustgramError
from ..text.entries import Entry
from .fasttext_ngrams import ngram_sums
from .tensor_file import Tensors
from .word_rows import LONGEST_WORD, MOST_DIMENSIONS, WordRows

MAGIC_BYTES = struct.pack("<i", 793712314)  # with which every such file starts

_VERSIONS = 11, 12  # of the file format, that we can read
_SUPERVISED = 3  # fastText's number for a classifier
_LONGEST_NGRAM = 100  # characters. A header that claims more is damaged.
_END_OF_LINE = b"</s>"  # fastText's word for the end of a line, which has no n-grams
_NUMBERS_PER_BLOCK = 1 << 17  # in the vectors that are read or made at a time
_FLOAT_BYTES = 4

# The parts of a file, as `struct` spells them. An x is a byte that is passed over.
_HEADER_LAYOUT = (
    "<4x"  # the magic bytes
    "2i"  # version, dim
    "24x"  # six settings of training
    "4i"  # model_type, n_buckets, shortest_ngram, longest_ngram
    "12x"  # two more settings
    "2i"  # n_entries, n_words
    "12x"  # the numbers of labels and of tokens
    "q"  # n_pruned
)
_AFTER_WORD_LAYOUT = "<qx"  # the word's count, and whether it is a label
_IS_QUANTISED_LAYOUT = "?"
_MATRIX_SHAPE_LAYOUT = "<2q"


class _Header(NamedTuple):
    version: int
    dim: int
    model_type: int
    n_buckets: int
    shortest_ngram: int  # in characters
    longest_ngram: int
    n_entries: int  # in the dictionary: the words, and then a classifier's labels
    n_words: int
    n_pruned: int  # above 0 only in a quantised model

    def is_plausible(self) -> bool:
        """Whether the numbers are within the limits that an undamaged file keeps to."""
        return (
            self.version in _VERSIONS
            and 0 < self.dim <= MOST_DIMENSIONS
            and 0 < self.n_words <= self.n_entries
            and self.n_buckets >= 0
            and self.longest_ngram <= _LONGEST_NGRAM
        )

    def has_ngrams(self) -> bool:
        if self.version == 11 and self.model_type == _SUPERVISED:  # whatever its settings say
            return False
        return self.n_buckets > 0 and self.longest_ngram > 0


def _unpack(file: IO[bytes], layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _read_header(file: IO[bytes]) -> _Header:
    header = _Header(*_unpack(file, _HEADER_LAYOUT))
    if not header.is_plausible():
        raise ValueError("the header is out of range")
    return header


def _read_word(file: IO[bytes]) -> bytes:
    """The bytes up to the next zero byte."""
    word = bytearray()
    while True:
        byte = file.read(1)
        if byte == b"\0":
            return bytes(word)
        if not byte or len(word) > LONGEST_WORD:
            raise ValueError("a word has no end")
        word += byte


def _read_dictionary(file: IO[bytes], header: _Header) -> tuple[list[bytes], Longs]:
    """The words, and their counts (n_words,). A classifier's labels are left out."""
    words = []
    counts = []
    for _ in range(header.n_entries):
        words.append(_read_word(file))
        (count,) = _unpack(file, _AFTER_WORD_LAYOUT)
        counts.append(count)
    return words[: header.n_words], np.array(counts[: header.n_words], np.int64)


def _row_blocks(n_rows: int, dim: int) -> list[slice]:
    rows_per_block = 1 + _NUMBERS_PER_BLOCK // dim
    return [slice(start, start + rows_per_block) for start in range(0, n_rows, rows_per_block)]


def _read_matrix(entry: Entry, file: IO[bytes], header: _Header) -> Floats:
    """The input matrix (n_words + n_buckets, dim): the words' rows, and then the n-grams'."""
    if header.n_pruned > 0 or _unpack(file, _IS_QUANTISED_LAYOUT)[0]:
        raise RobustgramError(
            f"{entry.name} is a quantised (compressed) fastText model, which robustgram cannot "
            "read. Give the .bin file that it was made from."
        )
    n_rows = header.n_words + header.n_buckets
    n_bytes = _FLOAT_BYTES * n_rows * header.dim
    stored_shape = _unpack(file, _MATRIX_SHAPE_LAYOUT)
    # A compressed file may be smaller than what it holds.
    exceeds_file = not entry.is_compressed and n_bytes > entry.size
    if stored_shape != (n_rows, header.dim) or exceeds_file:
        raise ValueError("the matrix has another size")
    memory.require(n_bytes, f"Reading {entry.name}", "Give fastText's .vec file instead.")

    matrix = np.empty((n_rows, header.dim), np.float32)
    for rows in _row_blocks(n_rows, header.dim):
        block = matrix[rows]
        block[:] = np.frombuffer(file.read(block.nbytes), "<f4").reshape(block.shape)
        if not np.isfinite(block).all():
            raise ValueError("a number is not finite")
    return matrix


def _average_with_ngrams(vectors: Floats, words: list[bytes], tensors: Tensors) -> None:
    """Replace each of `vectors` (n_words, dim) by the mean of itself and its n-grams' vectors."""
    for rows in _row_blocks(*vectors.shape):
        block_words = words[rows]
        sums, ngram_counts = ngram_sums(block_words, tensors)
        is_end_of_line = np.array([word == _END_OF_LINE for word in block_words])
        sums[is_end_of_line] *= 0
        ngram_counts[is_end_of_line] = 0
        vectors[rows] += sums
        vectors[rows] /= (1 + ngram_counts)[:, None]


def read(entry: Entry) -> WordRows:
    """The words and their vectors, with the n-grams that give vectors to unseen words."""
    try:
        with entry.open() as file:
            header = _read_header(file)
            raw_words, counts = _read_dictionary(file, header)
            matrix = _read_matrix(entry, file, header)
    except (struct.error, ValueError) as error:
        cause = "it ends early" if isinstance(error, struct.error) else error
        raise RobustgramError(
            f"{entry.name} is a fastText model that is cut short or damaged ({cause}). Copy it "
            "again, or give the .vec file that fastText writes beside it."
        ) from None

    vectors = matrix[: header.n_words]
    tensors: Tensors = {}
    if header.has_ngrams():
        ngram_sizes = [header.shortest_ngram, header.longest_ngram]
        tensors["fasttext_buckets"] = matrix[header.n_words :]
        tensors["fasttext_sizes"] = np.array(ngram_sizes, np.int64)
        _average_with_ngrams(vectors, raw_words, tensors)
    words = [word.decode("utf-8", "surrogateescape") for word in raw_words]
    return WordRows(words, vectors, "fastText", counts, tensors)
