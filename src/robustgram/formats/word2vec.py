"""Read word2vec's header, which its text and binary formats share, and its binary format."""

import re
from typing import IO, NamedTuple

import numpy as np

from ..runtime.errors import RobustgramError, counted
from ..text.entries import Entry
from ..text.files import BLOCK
from .vector_lines import count_trailing_numbers
from .word_rows import LONGEST_WORD, MOST_DIMENSIONS, MOST_WORDS, WordRows

# A first line with the numbers of words and of dimensions, such as "71291 300".
_HEADER = re.compile(r"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(?:\r\n|\r|\n|$)", re.ASCII)
# A control character, or the mark that decoding leaves for a byte that is not UTF-8.
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ufffd]")
_NUMBERS_THAT_SHOW_TEXT = 1000  # a line that ends in so many is text, though it may be cut off
_FEWEST_BYTES_PER_NUMBER = 2  # a digit and a space
_FLOAT_BYTES = 4


class Header(NamedTuple):
    n_words: int
    dim: int


def _wrong_length(file_name: str, header: Header, what_it_holds: str) -> RobustgramError:
    return RobustgramError(
        f"{file_name}, line 1: the header promises {counted(header.n_words, 'word')}, but the file "
        f"holds {what_it_holds}. It is cut short or damaged: copy it again, or correct the header."
    )


def parse_header(entry: Entry, first_text: str) -> Header | None:
    """The header of a file that starts with this text, or None if it has no header."""
    match = _HEADER.match(first_text)
    if match is None:
        return None
    n_words, dim = map(int, match.groups())
    if not (0 < n_words <= MOST_WORDS and 0 < dim <= MOST_DIMENSIONS):
        raise RobustgramError(
            f"{entry.name}, line 1: the header claims {n_words:,} words of {dim:,} numbers, but "
            f"robustgram reads only 1 to {MOST_WORDS:,} words of 1 to {MOST_DIMENSIONS:,} numbers. "
            "The file may be damaged, so copy it again."
        )
    header = Header(n_words, dim)
    # The size of a compressed file says nothing about how much it holds.
    if not entry.is_compressed and _FEWEST_BYTES_PER_NUMBER * n_words * dim > entry.size:
        raise _wrong_length(entry.name, header, f"only {counted(entry.size, 'byte')}")
    return header


def require_promised_words(file_name: str, header: Header, words: list[str]) -> None:
    """Refuse a file that has more or fewer words than its header says."""
    if len(words) == header.n_words:
        return
    if len(words) == header.n_words + 1 and words[-1] == "<unk>":  # GloVe does not count it
        return
    raise _wrong_length(file_name, header, f"{len(words):,}")


def is_binary(first_text: str, header: Header) -> bool:
    """Whether a file that starts with this text is in the binary format.

    A binary file has control characters or bytes that are not UTF-8. But so may a text file, in a
    word that was cut in the middle of a character. So a file is taken for binary only if, besides,
    the line after the header does not end in a vector's numbers.
    """
    if not _NOT_TEXT.search(first_text):
        return False
    after_header = first_text.partition("\n")[2].lstrip("\r\n")
    first_row = after_header.partition("\n")[0].rstrip("\r")
    return count_trailing_numbers(first_row) < min(header.dim, _NUMBERS_THAT_SHOW_TEXT)


def _read_records(file_name: str, file: IO[bytes], header: Header) -> tuple[list[str], bytearray]:
    """The words that follow the header, and their vectors' bytes end to end.

    Each record is a word, a space and the vector, and perhaps a newline.
    """
    vector_size = _FLOAT_BYTES * header.dim
    words: list[str] = []
    vector_bytes = bytearray()
    buffer = b""
    record_start = 0
    while True:
        space = buffer.find(b" ", record_start, record_start + LONGEST_WORD)
        if space >= 0 and space + vector_size < len(buffer):  # the buffer has the whole record
            raw_word = buffer[record_start:space].lstrip(b"\n")
            words.append(raw_word.decode("utf-8", "surrogateescape"))
            record_start = space + 1 + vector_size
            vector_bytes += buffer[space + 1 : record_start]
            continue
        buffer = buffer[record_start:]
        record_start = 0
        if space < 0 and len(buffer) >= LONGEST_WORD:  # more bytes would not mend this word
            break
        block = file.read(BLOCK)
        if not block:
            break
        buffer += block
    if buffer.strip():
        raise _wrong_length(file_name, header, f"{len(words):,} and a broken one")
    return words, vector_bytes


def read_binary(entry: Entry, header: Header) -> WordRows:
    """Read the binary format. Memory is taken for what the file holds, not what it claims."""
    with entry.open() as file:
        file.readline()  # the header
        words, vector_bytes = _read_records(entry.name, file, header)
    vectors = np.frombuffer(vector_bytes, "<f4").reshape(-1, header.dim)
    is_finite = np.isfinite(vectors).all(axis=1)
    if not is_finite.all():
        raise RobustgramError(
            f"{entry.name}, word {is_finite.argmin() + 1:,}: not all its numbers are finite, so "
            "its vector cannot be used. Copy the file again, or train the vectors again."
        )
    return WordRows(words, vectors, "word2vec-binary")
