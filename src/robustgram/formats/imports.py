"""Recognise a file of vectors by its content, and read it."""

import codecs
import re
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from .._version import __version__
from ..runtime.errors import RobustgramError, list_some
from ..text.archives import Finder
from ..text.entries import Entry
from ..text.files import Decoding
from ..text.readers.foreign import detect_foreign_format
from . import fasttext, model_file, study_file, vector_text, word2vec
from .model_file import Contents
from .word_rows import WordRows, usable_rows

_HEAD_BYTES = 1 << 16  # of a file's start, by which its format is recognised
# The names of the notes that come in an archive beside the vectors, such as README.txt.
_NOTE_NAME = re.compile(r"readme|licen[cs]e|copying|meta\.json", re.IGNORECASE)
# What to say of a file that starts with these bytes.
_REFUSED_FORMATS = {
    b"\x80": "a Python pickle, such as gensim's own file, which could run code. In gensim, write "
    "it out with save_word2vec_format",
    b"PK\x03\x04": "a zip archive. End its name in .zip, or unpack it",
}


def _read_head(entry: Entry) -> bytes:
    with entry.open() as file:
        return file.read(_HEAD_BYTES)


def _is_uncompressed_model(path: Path) -> bool:
    # An entry is decompressed if its name ends in .gz or the like, but the first release saved
    # my.model.gz uncompressed. Without a name, the entry gives the bytes as they are stored.
    nameless_entry = replace(Entry.of(path), relative_path=PurePosixPath())
    return model_file.looks_like_model(_read_head(nameless_entry))


def _is_note(entry: Entry) -> bool:
    """Whether an entry is a member of an archive, with a name such as README or LICENSE."""
    return bool(entry.is_in_collection and _NOTE_NAME.match(entry.relative_path.name))


def _find_vectors_entry(path: Path, stack: ExitStack) -> Entry:
    """The file itself, or the one file of vectors in a zip archive, which `stack` keeps open."""
    is_archive = path.suffix.lower() == ".zip"
    entries = Finder(stack).entries(path) if is_archive else [Entry.of(path)]
    candidates = [entry for entry in entries if not _is_note(entry)]
    if len(candidates) == 1:
        return candidates[0]
    names = [str(entry.relative_path) for entry in candidates]
    listing = list_some(names) if names else "no file of vectors"
    raise RobustgramError(
        f"{path} holds {listing}. Unpack the archive, and name the file of vectors that you want "
        "to read."
    )


def _refuse_other_formats(path: Path, entry: Entry, head: bytes) -> None:
    """Say what a file is, if its first bytes show a format that we know but do not read."""
    foreign_format = detect_foreign_format(entry.suffix, head.decode("latin-1"), wordless=True)
    if foreign_format:
        raise RobustgramError(f"{path} is {foreign_format}")
    for magic_bytes, description in _REFUSED_FORMATS.items():
        if head.startswith(magic_bytes):
            raise RobustgramError(f"{path} is {description}.")


def _read_word_rows(path: Path, entry: Entry, head: bytes) -> WordRows:
    """The words and vectors of another tool's file, which starts with the bytes `head`."""
    if head.startswith(fasttext.MAGIC_BYTES):
        return fasttext.read(entry)
    _refuse_other_formats(path, entry, head)

    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    first_text = head.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    header = word2vec.parse_header(entry, first_text)
    rows: WordRows | None = None
    if header is not None and not is_utf16 and word2vec.is_binary(first_text, header):
        rows = word2vec.read_binary(entry, header)
    elif is_utf16 or b"\0" not in head:
        blocks = Decoding(errors="surrogateescape").read(entry)
        header_dim = None if header is None else header.dim
        rows = vector_text.read(path, blocks, header_dim)

    if rows is None:
        raise model_file.not_a_model(path)
    if header is not None:
        word2vec.require_promised_words(entry.name, header, rows.words)
    if not rows.words:
        raise model_file.not_a_model(path)
    return rows


def _as_model_contents(path: Path, rows: WordRows) -> Contents:
    """Another tool's vectors as a model, without repeated words or those that are not UTF-8."""
    row_by_word = usable_rows(str(path), rows.words)
    vectors = rows.vectors
    counts = rows.counts
    if counts is None:
        counts = np.zeros(len(vectors), np.int64)
    if len(row_by_word) < len(vectors):
        kept_rows = list(row_by_word.values())
        counts = counts[kept_rows]
        vectors = vectors[kept_rows]
    record: dict[str, Any] = {
        "version": __version__,
        "options": {},
        "tokenizer": None,
        "losses": [],
        "corpus": {"name": f"unknown ({path.name}, in {rows.format} format)"},
    }
    return Contents(list(row_by_word), counts, vectors, dict(rows.tensors), record)


def read(path: Path, *, mmap: bool, checked: Collection[str] | None = None) -> Contents:
    """A model of ours, a study's model, or another tool's vectors.

    With `mmap`, the tensors are memory-mapped. `checked` names the tensors whose checksums are
    checked, and None means all. Both matter only for an uncompressed model of ours.
    """
    if study_file.is_study(path):
        return study_file.StudyFile(path).model()
    if _is_uncompressed_model(path):
        return model_file.read(path, mmap=mmap, checked=checked)
    with ExitStack() as stack:
        entry = _find_vectors_entry(path, stack)
        head = _read_head(entry)
        if model_file.looks_like_model(head):
            return model_file.read_compressed(path, entry)
        return _as_model_contents(path, _read_word_rows(path, entry, head))
