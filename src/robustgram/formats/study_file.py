"""The file of a study, which holds a corpus and its model. See docs/reference/formats.md.

The file has one record in JSON, and tensors that come in groups: `corpus/ids` is the tensor `ids`
of the group `corpus`. The tensors are memory-mapped, and checked for damage only when they are
used. For that, each has a second tensor, such as `sums/corpus/ids`, with a checksum for each page
of 16 KB.

A `rename` is a function that turns a file's name into its stored form or back (`study_paths.py`).
The default, `str`, changes nothing.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.origins import Origins
from ..corpus.written import Written
from ..runtime.checked import Checked, checksums, whole
from ..runtime.errors import RobustgramError
from ..runtime.parallel import Team, result_of
from ..text.cells import Cells
from ..text.entries import unreadable
from . import migrations, study_paths, tensor_file
from .corpus_file import CORPUS_ARRAYS
from .fingerprints import Fingerprint, Sources
from .key_tensors import pack_keys, pop_keys
from .model_file import Contents
from .output_kinds import STUDY
from .study_paths import Rename
from .tensor_file import Tensors

# A file is written in the oldest format that can hold it, so that an earlier release refuses only
# the files that it would misread. Format 3 adds the table of lemmas.
FORMAT = 3
_FORMAT_WITHOUT_LEMMAS = 2
_CHECKSUMS_PREFIX = "sums/"
_ORIGINS_ARRAYS = "rows", "numbers", "days", "positions"  # of `Origins`. The last two may be None.


def is_study(path: Path) -> bool:
    """Whether a file is a study. Its name tells too, in case its first bytes are damaged."""
    if tensor_file.is_of_kind(path, STUDY):
        return True
    return path.suffix in STUDY.suffixes and path.is_file()


def _pack_cells(cells: Cells, rename: Rename = str) -> Tensors:
    """A column of text as tensors, with each string passed through `rename`.

    `bytes` has the distinct strings in UTF-8, end to end. `offsets` (n_distinct + 1,) has where
    each starts and the last ends, and `codes` (n_rows,) has the number of each row's string.
    """
    encoded_strings = [rename(cell).encode(errors="surrogatepass") for cell in cells.distinct]
    return {
        "bytes": np.frombuffer(b"".join(encoded_strings), np.uint8),
        "offsets": np.cumsum([0, *map(len, encoded_strings)], dtype=np.int64),
        "codes": cells.codes,
    }


class _LazyStrings(Sequence[str]):
    """The distinct strings of `_pack_cells`, decoded on demand as a column may have millions."""

    def __init__(self, tensors: Tensors, rename: Rename = str) -> None:
        self._rename = rename
        self._data = tensors["bytes"]
        self._offsets = tensors["offsets"]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        start, stop = self._offsets[index : index + 2]
        return self._rename(self._data[start:stop].tobytes().decode(errors="surrogatepass"))

    def __iter__(self) -> Iterator[str]:
        data = self._data.tobytes()
        spans = pairwise(self._offsets.tolist())
        strings = (data[start:stop].decode(errors="surrogatepass") for start, stop in spans)
        return map(self._rename, strings)


def _column_group(index: int) -> str:
    """The name of the group that holds the column with this index in the record's `columns`."""
    return f"column {index}"


def _layout_checksum(tensors: Tensors) -> int:
    """A checksum of the tensors' names, types and shapes, which their pages' sums do not cover."""
    layout = sorted((name, array.dtype.str, array.shape) for name, array in tensors.items())
    return zlib.crc32(json.dumps(layout).encode())


def _origins_groups(origins: Origins, rename: Rename) -> dict[str, Tensors]:
    """The group that says where each document came from, and a group for each column."""
    origins_group = _pack_cells(origins.files, rename)
    for name in _ORIGINS_ARRAYS:
        array = getattr(origins, name)
        if array is not None:
            origins_group[name] = array
    groups = {"origins": origins_group}
    for index, cells in enumerate(origins.columns.values()):
        groups[_column_group(index)] = _pack_cells(cells)
    return groups


def _corpus_groups(corpus: Corpus, rename: Rename) -> dict[str, Tensors]:
    """The groups for the token ids and the words, and for any origins and written text."""
    groups = {
        "corpus": {name: getattr(corpus, name) for name in CORPUS_ARRAYS},
        "words": pack_keys(corpus.keys),
    }
    if corpus.origins:
        groups |= _origins_groups(corpus.origins, rename)
    if corpus.written:
        groups["written"] = corpus.written.to_arrays()
    return groups


def _sources_group(sources: Sources, rename: Rename) -> Tensors:
    """The files' names, with arrays (n_files,) of their checksums, sizes and times.

    The names are stored like a column of text, whose `codes` hold the checksums.
    """
    fingerprints = np.array(list(sources.files.values()), np.int64).reshape(-1, 3)
    file_checksums, sizes, times = fingerprints.T
    names = Cells(list(sources.files), file_checksums.astype(np.int32))
    return _pack_cells(names, rename) | {"sizes": sizes, "times": times}


def _model_groups(model: Contents) -> dict[str, Tensors]:
    return {
        "model": pack_keys(model.keys) | {"counts": model.counts},
        "vectors": {"vectors": model.vectors},
        "learnt": model.tensors,
    }


def _flatten_with_checksums(groups: Mapping[str, Mapping[str, Any]]) -> Tensors:
    """Every group's arrays under their full names, and the checksums of their pages.

    An array may be a `Checked` from another study, which `whole` checks and unwraps.
    """
    tensors = {}
    for group, arrays in groups.items():
        for name, array in arrays.items():
            tensors[f"{group}/{name}"] = np.ascontiguousarray(whole(array))
    page_checksums = {_CHECKSUMS_PREFIX + name: checksums(array) for name, array in tensors.items()}
    return tensors | page_checksums


def write(
    path: Path,
    corpus: Corpus,
    model: Contents | None,
    sources: Sources,
    facts: Mapping[str, Any],
    extra_groups: Mapping[str, Mapping[str, Any]],
) -> None:
    """Save a corpus and its model, with `facts` for the record and `extra_groups` of arrays."""
    rename = study_paths.to_stored(path)
    groups = _corpus_groups(corpus, rename)
    groups["sources"] = _sources_group(sources, rename)
    if model:
        groups |= _model_groups(model)
    tensors = _flatten_with_checksums({**groups, **extra_groups})
    record = {
        "format": FORMAT if corpus.word_rules.lemmas else _FORMAT_WITHOUT_LEMMAS,
        "name": corpus.name,
        "tokenizer": corpus.word_rules.record(),
        "tokens": corpus.tokens_read,
        "spelt": corpus.has_spelling,
        "options": dict(corpus.read_with),
        "skipped": corpus.skipped,
        "facts": corpus.facts,
        "columns": list(corpus.origins.columns) if corpus.origins else [],
        "model": model.record if model else None,
        "paths": list(map(str, sources.paths)),
        "roots": list(map(str, sources.roots)),
        "unnamed_files": sources.n_unnamed_files,
        "by_date": True,
        "forms": _layout_checksum(tensors),
    }
    record = study_paths.rename_in_record(record, rename)
    record.update(facts)
    tensor_file.write(path, STUDY, record, tensors)


def _group_for_checking(tensors: Tensors, damage_message: str) -> dict[str, dict[str, Checked]]:
    """The reverse of `_flatten_with_checksums`. Each array checks its pages when they are read."""
    groups: dict[str, dict[str, Checked]] = {}
    for full_name, array in tensors.items():
        if full_name.startswith(_CHECKSUMS_PREFIX):
            continue
        group, _, name = full_name.rpartition("/")
        page_checksums = tensors[_CHECKSUMS_PREFIX + full_name]
        groups.setdefault(group, {})[name] = Checked(array, page_checksums, damage_message)
    return groups


class StudyFile:
    """An open study.

    `record` is its JSON record, with the paths restored. `training_options` has the options of
    training that the user gave when the study was made.
    """

    def __init__(self, path: Path, private: bool = False) -> None:
        """With `private`, a copy is read, so that nothing done to the file can disturb it."""
        self.path = path
        self._private = private
        self._absolute_path = path.absolute()
        self._restore_name = study_paths.from_stored(path)
        self._damage_message = (
            f"{path} is a study that is truncated or damaged. Copy it again, or make it anew with "
            "`robustgram study`."
        )
        with self._explaining_errors():
            self._status_when_opened = path.stat()
            record, tensors = tensor_file.read(
                path, STUDY.record_key, FORMAT, mmap=True, checked=(), private=private
            )
            self.record = study_paths.rename_in_record(record, self._restore_name)
            if _layout_checksum(tensors) != self.record["forms"]:
                raise ValueError("an array has the wrong form")
            self._word_rules = migrations.word_rules(self.record["tokenizer"], path)
            self.training_options = migrations.study_options(self.record["given"])
        self._groups = _group_for_checking(tensors, self._damage_message)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        """Turn the errors of reading the file into messages for the user."""
        try:
            yield
        except OSError as error:
            raise unreadable(self.path, error) from None
        except tensor_file.DAMAGE_ERRORS:
            raise RobustgramError(self._damage_message) from None

    def has_changed(self) -> bool:
        """Whether the file has been written over or replaced since it was opened."""
        try:
            now = self._absolute_path.stat()
        except OSError:
            return False
        before = self._status_when_opened
        return now.st_size != before.st_size or now.st_mtime_ns != before.st_mtime_ns

    def require_readable(self) -> None:
        """Refuse to go on if the mapped bytes are no longer those that were opened."""
        if self._private or not self.has_changed():
            return
        # If another file has taken the name, the mapped one is still whole.
        is_same_file = os.path.samestat(self._absolute_path.stat(), self._status_when_opened)
        if is_same_file:
            raise RobustgramError(
                f"{self.path} has been written over since it was opened, so the rest of the study "
                "cannot be read. Open the study again."
            )

    def has(self, group: str) -> bool:
        """Whether the file holds this group of arrays."""
        return group in self._groups

    def arrays(self, group: str, *lazy: str) -> dict[str, Any]:
        """A group's arrays by name, checked for damage. A missing group has none.

        An array that is named in `lazy` comes as a `Checked`, which checks each slice when read.
        """
        arrays: dict[str, Any] = {}
        for name, array in self._groups.get(group, {}).items():
            arrays[name] = array if name in lazy else array.whole()
        return arrays

    def check(self) -> None:
        """Look for damage in all of the file."""
        with Team(2) as team:
            list(team.map(self.arrays, self._groups))  # getting a group's arrays checks them

    def sources(self) -> Sources:
        """The files that the study was read from, as they were then."""
        arrays = migrations.study_sources(self.arrays("sources"))
        names = _LazyStrings(arrays, self._restore_name)
        file_checksums = arrays["codes"].view("u4").tolist()
        sizes = arrays["sizes"].tolist()
        times = arrays["times"].tolist()
        fingerprints = map(Fingerprint, file_checksums, sizes, times)
        return Sources(
            paths=list(map(Path, self.record["paths"])),
            roots=list(map(Path, self.record["roots"])),
            files=dict(zip(names, fingerprints, strict=True)),
            n_unnamed_files=self.record.get("unnamed_files", 0),
        )

    def _cells(self, group: str, rename: Rename = str) -> Cells:
        arrays = self.arrays(group)
        return Cells(_LazyStrings(arrays, rename), arrays["codes"])

    def _origins(self) -> Origins | None:
        """The reverse of `_origins_groups`, or None if the study has no origins."""
        if not self.has("origins"):
            return None
        stored_arrays = self.arrays("origins")
        arrays: dict[str, Any] = {name: stored_arrays.get(name) for name in _ORIGINS_ARRAYS}
        columns = {}
        for index, name in enumerate(self.record["columns"]):
            columns[name] = self._cells(_column_group(index))
        files = self._cells("origins", self._restore_name)
        return Origins(files, columns=columns, **arrays)

    def corpus(self, text: bool) -> Corpus:
        """The corpus with every word. With `text`, it has its written text, if that was saved.

        A corpus of lemmas always has its text, which alone shows the forms of each document.
        """
        record = self.record
        needs_text = text or self._word_rules.lemmas is not None
        with self._explaining_errors(), Team(1) as team:
            # Another thread checks the token ids while this one unpacks the rest.
            corpus_arrays = team.start(lambda: self.arrays("corpus"))
            keys = pop_keys(self.arrays("words"))
            origins = self._origins()
            written = None
            if needs_text and self.has("written"):
                # The array `data` is the text itself, and is checked only where it is read.
                written = Written.from_arrays(self.arrays("written", "data"))
            corpus = Corpus(
                str(self.path),
                self._word_rules,
                keys,
                tokens_read=record["tokens"],
                has_spelling=record["spelt"],
                skipped=list(record["skipped"]),
                read_with=migrations.corpus_options(record["options"]),
                origins=origins,
                written=written,
                facts=record["facts"],
                **result_of(corpus_arrays),
            )
        return migrations.study_corpus(corpus, record)

    def vectors(self) -> Any:
        """The model's vectors (n_words, dim), without reading the rest of the model."""
        return self.arrays("vectors")["vectors"]

    def model(self) -> Contents:
        """The study's model, as a model's own file would hold it."""
        if not self.has("model"):
            raise RobustgramError(
                f"{self.path} is a study that has no model yet, because it was stopped before "
                "training had finished. Run the same `robustgram study` command again, which goes "
                "on from where it stopped."
            )
        with self._explaining_errors():
            vocabulary_arrays = self.arrays("model")
            keys = pop_keys(vocabulary_arrays)
        return Contents(
            keys=keys,
            counts=vocabulary_arrays["counts"],
            vectors=self.vectors(),
            tensors=self.arrays("learnt"),
            record=self.record["model"],
        )
