"""Read vectors written as text: word2vec, fastText, GloVe, CSV and the projector's files."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from statistics import median_low

from ..text.files import lines_of
from . import projector, vector_table
from .vector_lines import (
    SAMPLED_LINES,
    count_trailing_numbers,
    parse_vectors,
    parse_words_and_vectors,
    split_fields,
)
from .word_rows import WordRows


def _guess_dim(texts: list[str]) -> int:
    """The number of dimensions in lines that each have a word and then its vector.

    A word may end in a number, and a line may be damaged, so most lines decide.
    """
    dims = []
    for text in texts:
        fields_after_word = len(split_fields(text)) - 1
        dims.append(min(count_trailing_numbers(text), fields_after_word))
    return median_low(dims)


def read(path: Path, blocks: Iterable[str], header_dim: int | None) -> WordRows | None:
    """The vectors in a file whose text comes in `blocks`, or None if it has no vectors.

    `header_dim` is the number of dimensions, if the first line is a word2vec header.
    """
    file_name = str(path)
    every_line = enumerate(lines_of(blocks), 1)
    nonblank_lines = ((number, text) for number, text in every_line if not text.isspace())
    first_lines = list(islice(nonblank_lines, SAMPLED_LINES))
    lines = chain(first_lines, nonblank_lines)

    if header_dim is not None:
        lines_after_header = islice(lines, 1, None)
        words, vectors = parse_words_and_vectors(file_name, lines_after_header, header_dim)
        return WordRows(words, vectors, "word2vec")
    if not first_lines:
        return None

    first_texts = [text for _, text in first_lines]
    if projector.has_only_numbers(path, first_texts):
        vectors = parse_vectors(file_name, lines, dim=count_trailing_numbers(first_texts[0]))
        return WordRows(projector.read_labels(path, len(vectors)), vectors, "projector")

    delimiter = vector_table.find_delimiter(first_texts)
    if delimiter is not None:
        return vector_table.read(file_name, lines, delimiter)

    dim = _guess_dim(first_texts)
    if dim == 0:
        return None
    words, vectors = parse_words_and_vectors(file_name, lines, dim)
    return WordRows(words, vectors, "glove")
