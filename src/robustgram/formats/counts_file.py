"""Write counts, with the words of their rows and any documents of their columns.

An .npz file is for SciPy, and holds everything. An .mtx file is in the Matrix Market format, which
R reads too. That format has no names, so the words and the documents go into tables beside it.
"""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np

from ..runtime import memory
from ..runtime.arrays import Key
from . import destination, output_kinds
from .output_kinds import Kind
from .spreadsheet import as_text, write_csv

SUFFIXES = ".npz", ".mtx"

_Table: TypeAlias = Mapping[str, Sequence[Any]]  # each column's name with its cells

_BYTES_PER_CHARACTER = 4  # in a NumPy array of strings


def files_of(path: Path, has_documents: bool) -> dict[Path, Kind]:
    """All the files that `write` makes for this path, with their kinds."""
    if path.suffix == ".npz":
        return {path: output_kinds.COUNTS}
    files = {path: output_kinds.MATRIX, _table_path(path, "words"): output_kinds.MATRIX_WORDS}
    if has_documents:
        files[_table_path(path, "documents")] = output_kinds.MATRIX_DOCUMENTS
    return files


def _table_path(path: Path, content: str) -> Path:
    return path.with_name(f"{path.stem}_{content}.csv")


def write(path: Path, matrix: Any, words: list[Key], documents: _Table | None, raw: bool) -> None:
    """Save a SciPy CSR `matrix` (n_words, n_columns), in the format that the path's suffix names.

    With `raw`, the tables are for programs, and nothing in them is changed for a spreadsheet.
    """
    if path.suffix == ".npz":
        _write_npz(path, matrix, words, documents, raw)
    else:
        _write_matrix_market(path, matrix, words, documents, raw)


def _write_npz(
    path: Path, matrix: Any, words: list[Key], documents: _Table | None, raw: bool
) -> None:
    # NumPy pads every string to the length of the longest. Its only other way needs pickle.
    longest_word = max(map(str, words), key=len)
    memory.require(
        _BYTES_PER_CHARACTER * len(longest_word) * len(words),
        f"Writing words as long as {longest_word[:30]!r} ({len(longest_word):,} characters)",
        "Raise --min-count.",
    )
    with destination.replacing(path, output_kinds.COUNTS) as draft:
        with draft.open("wb") as file:
            np.savez(
                file,
                format=b"csr",
                shape=matrix.shape,
                data=matrix.data,
                indices=matrix.indices,
                indptr=matrix.indptr,
                words=np.array(words),
            )
        if documents:
            # An .npz file is a zip archive, in which a table needs no padding.
            with (
                zipfile.ZipFile(draft, "a") as archive,
                archive.open("documents.csv", "w", force_zip64=True) as member,
            ):
                _write_table(member, documents, raw)


def _write_matrix_market(
    path: Path, matrix: Any, words: list[Key], documents: _Table | None, raw: bool
) -> None:
    from scipy.io import mmwrite

    has_fractions = (matrix.data % 1).any()
    if not has_fractions:
        matrix = matrix.astype(np.int64)
    # Without the rows' numbers, a token that is a space would make a line that readers skip.
    word_table: _Table = {"row": range(1, len(words) + 1), "word": words}
    tables = {_table_path(path, "words"): word_table}
    if documents:
        tables[_table_path(path, "documents")] = documents

    # No file takes its place until all are whole, or old names could stand beside new counts.
    with ExitStack() as stack:
        for file_path, kind in files_of(path, bool(documents)).items():
            draft = stack.enter_context(destination.replacing(file_path, kind))
            with draft.open("wb") as file:
                if file_path in tables:
                    _write_table(file, tables[file_path], raw)
                else:  # SciPy would write only half of a symmetric matrix, unless told otherwise
                    mmwrite(file, matrix, symmetry="general")


def _write_table(file: IO[bytes], table: _Table, raw: bool) -> None:
    """Write CSV, and close the file. Excel needs the byte-order mark of "utf-8-sig"."""
    rows: Iterable[Iterable[Any]] = zip(*table.values(), strict=True)
    header: Iterable[Any] = table
    if not raw:
        header = map(as_text, header)
        rows = (map(as_text, row) for row in rows)
    encoding = "utf-8" if raw else "utf-8-sig"
    # A file's name may have bytes that are not UTF-8.
    with io.TextIOWrapper(file, encoding, errors="backslashreplace", newline="") as text:
        write_csv(text, [header])
        write_csv(text, rows)
