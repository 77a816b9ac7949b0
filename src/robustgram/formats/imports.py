"""Recognise a file of vectors by its content, and read it."""

import codecs
import re
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from .._version import __version__
from ..runtime.errors import RobustgramError, counted, some
from ..text.archives import Finder
from ..text.entries import Entry
from ..text.files import BLOCK, Decoding
from ..text.readers.foreign import foreign
from . import fasttext, model_file, study_file, vector_text
from .model_file import Contents
from .word_rows import LONGEST_WORD, MOST_DIMENSIONS, MOST_WORDS, WordRows, usable_rows

_HEADER = re.compile(r"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(?:\r\n|\r|\n|$)", re.ASCII)
_NOTES = re.compile(r"readme|licen[cs]e|copying|meta\.json", re.IGNORECASE)
_FOREIGN = {
    b"\x80": "a Python pickle, such as gensim's own file, which could run code. In gensim, write "
    "it out with save_word2vec_format",
    b"PK\x03\x04": "a zip archive. End its name in .zip, or unpack it",
}


def _short(name: str, found: object, claimed: int) -> RobustgramError:
    return RobustgramError(
        f"{name}, line 1: the header promises {counted(claimed, 'word')}, but the file holds "
        f"{found}. It is cut short or damaged: copy it again, or correct the header."
    )


def _shape(entry: Entry, start: str) -> tuple[int, int] | None:
    if not (header := _HEADER.match(start)):
        return None
    words, dim = map(int, header.groups())
    if not (0 < words <= MOST_WORDS and 0 < dim <= MOST_DIMENSIONS):
        raise RobustgramError(
            f"{entry.name}, line 1: the header claims {words:,} words of {dim:,} numbers, and we "
            f"read 1 to {MOST_WORDS:,} words of 1 to {MOST_DIMENSIONS:,}. Copy the file again."
        )
    if not entry.packed and 2 * words * dim > entry.size:
        raise _short(entry.name, f"only {counted(entry.size, 'byte')}", words)
    return words, dim


def _binary(name: str, file: IO[bytes], words: int, dim: int) -> WordRows:
    """Read word2vec's binary format, in memory that follows the content and not the header."""
    file.readline()
    found: list[str] = []
    numbers, buffer, at, size = bytearray(), b"", 0, 4 * dim
    while True:
        space = buffer.find(b" ", at, at + LONGEST_WORD)
        if space >= 0 and space + size < len(buffer):
            found.append(buffer[at:space].lstrip(b"\n").decode("utf-8", "surrogateescape"))
            at = space + 1 + size
            numbers += buffer[space + 1 : at]
        elif (space >= 0 or len(buffer) - at < LONGEST_WORD) and (more := file.read(BLOCK)):
            buffer, at = buffer[at:] + more, 0
        elif buffer[at:].strip():
            raise _short(name, f"{len(found):,} and a broken one", words)
        else:
            break
    vectors = np.frombuffer(numbers, "<f4").reshape(-1, dim)
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise RobustgramError(
            f"{name}, word {finite.argmin() + 1:,}: not all its numbers are finite. Copy the file "
            "again, or train it again."
        )
    return WordRows(found, vectors, "word2vec-binary")


def _is_binary(start: str, dim: int) -> bool:
    """Whether a file has bytes that no text has, and not only in a word that was cut."""
    line = start.partition("\n")[2].lstrip("\r\n").partition("\n")[0].rstrip("\r")
    strange = re.search("[\0-\x08\x0e-\x1f\ufffd]", start)
    return bool(strange) and vector_text.numbers_ending(line) < min(dim, 1000)


def _rows(path: Path, entry: Entry, head: bytes) -> WordRows:
    if head.startswith(fasttext.MARK):
        return fasttext.read(entry)
    if kind := foreign(entry.suffix, head.decode("latin-1"), wordless=True):
        raise RobustgramError(f"{path} is {kind}")
    for mark, what in _FOREIGN.items():
        if head.startswith(mark):
            raise RobustgramError(f"{path} is {what}.")
    decoding = Decoding(errors="surrogateescape")
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = head.decode("utf-16" if wide else "utf-8-sig", "replace")
    shape, rows = _shape(entry, start), None
    if shape and not wide and _is_binary(start, shape[1]):
        with entry.open() as file:
            rows = _binary(entry.name, file, *shape)
    elif wide or b"\0" not in head:
        rows = vector_text.read(path, decoding.read(entry), shape)
    if not rows:
        raise model_file.not_a_model(path)
    extra = bool(shape) and rows.words[-1:] == ["<unk>"]  # GloVe's header does not count it
    if shape and len(rows.words) not in (shape[0], shape[0] + extra):
        raise _short(entry.name, f"{len(rows.words):,}", shape[0])
    if not rows.words:
        raise model_file.not_a_model(path)
    return rows


def _head(entry: Entry) -> bytes:
    with entry.open() as file:
        return file.read(1 << 16)


def _member(path: Path, stack: ExitStack) -> Entry:
    """The file itself, or the one file of vectors in a zip archive."""
    found = Finder(stack).entries(path) if path.suffix.lower() == ".zip" else [Entry.of(path)]
    found = [entry for entry in found if not (entry.found and _NOTES.match(entry.place.name))]
    if len(found) != 1:
        names = some([str(entry.place) for entry in found]) or "no file of vectors"
        raise RobustgramError(f"{path} holds {names}. Unpack it, and name the one to read.")
    return found[0]


def read(path: Path, *, mmap: bool, checked: Collection[str] | None = None) -> Contents:
    """A model of ours, or another tool's vectors. `checked` is as for `model_file.read`."""
    if study_file.is_one(path):
        return study_file.StudyFile(path).model()
    # The name is set aside, since the first release saved my.model.gz unpacked.
    if model_file.starts_one(_head(replace(Entry.of(path), place=PurePosixPath()))):
        return model_file.read(path, mmap=mmap, checked=checked)
    with ExitStack() as stack:
        head = _head(entry := _member(path, stack))
        if model_file.starts_one(head):
            return model_file.read_packed(path, entry)
        return _imported(path, _rows(path, entry, head))


def _imported(path: Path, rows: WordRows) -> Contents:
    kept, counts, vectors = usable_rows(str(path), rows.words), rows.counts, rows.vectors
    counts = np.zeros(len(vectors), np.int64) if counts is None else counts
    if len(kept) < len(vectors):
        counts, vectors = counts[[*kept.values()]], vectors[[*kept.values()]]
    record: dict[str, Any] = {
        "version": __version__,
        "options": {},
        "tokenizer": None,
        "losses": [],
        "corpus": {"name": f"unknown ({path.name}, in {rows.format} format)"},
    }
    return Contents(list(kept), counts, vectors, dict(rows.tensors), record)
