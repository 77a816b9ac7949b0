"""A study, whose layout docs/formats.md sets out. It is mapped, and checked as it is used."""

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
from . import migrations, output_kinds, study_paths, tensor_file
from .fingerprints import Fingerprint, Sources
from .model_file import Contents
from .tensor_file import Tensors

FORMAT = 2
_KEY, _SUMS = "robustgram study", "sums/"
_CORPUS = "counts", "ids", "lines", "documents"
_OF_ORIGINS = "rows", "numbers", "days", "positions"


def is_one(path: Path) -> bool:
    """Whether a file is a study. Its name tells too, in case its first bytes are damaged."""
    return tensor_file.is_marked(path, _KEY) or (path.suffix == ".study" and path.is_file())


class _Strings(Sequence[str]):
    """Strings that are decoded as they are needed, since a column may have millions."""

    def __init__(self, tensors: Tensors, rename: study_paths.Rename = str) -> None:
        self._rename = rename
        self._data, self._offsets = tensors["bytes"], tensors["offsets"]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, at: Any) -> Any:
        start, stop = self._offsets[at : at + 2]
        return self._rename(self._data[start:stop].tobytes().decode(errors="surrogatepass"))

    def __iter__(self) -> Iterator[str]:
        data, ends = self._data.tobytes(), pairwise(self._offsets.tolist())
        strings = (data[start:stop].decode(errors="surrogatepass") for start, stop in ends)
        return map(self._rename, strings)


def _packed(cells: Cells, rename: study_paths.Rename = str) -> Tensors:
    encoded = [rename(cell).encode(errors="surrogatepass") for cell in cells.distinct]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    data = np.frombuffer(b"".join(encoded), np.uint8)
    return {"bytes": data, "offsets": offsets, "codes": cells.codes}


def _forms(tensors: Tensors) -> int:
    forms = sorted((name, own.dtype.str, own.shape) for name, own in tensors.items())
    return zlib.crc32(json.dumps(forms).encode())


def write(
    path: Path,
    corpus: Corpus,
    model: Contents | None,
    sources: Sources,
    facts: Mapping[str, Any],
    more: Mapping[str, Mapping[str, Any]],
) -> None:
    """Save a corpus and its model, with `facts` for the record and `more` groups of arrays."""
    rename = study_paths.to_stored(path)
    groups = {"corpus": {name: getattr(corpus, name) for name in _CORPUS}}
    groups |= {"words": tensor_file.pack_keys(corpus.keys)}
    if origins := corpus.origins:
        groups["origins"] = _packed(origins.files, rename)
        numbered = {name: getattr(origins, name) for name in _OF_ORIGINS}
        groups["origins"] |= {name: array for name, array in numbered.items() if array is not None}
        groups |= {f"column {at}": _packed(own) for at, own in enumerate(origins.columns.values())}
    if corpus.written:
        groups["written"] = corpus.written.arrays()
    # The columns are each file's CRC-32, size and time of change.
    prints = np.array(list(sources.files.values()), np.int64).reshape(-1, 3)
    groups["sources"] = _packed(Cells(list(sources.files), prints[:, 0].astype(np.int32)), rename)
    groups["sources"] |= {"sizes": prints[:, 1], "times": prints[:, 2]}
    if model:
        groups["model"] = tensor_file.pack_keys(model.keys) | {"counts": model.counts}
        groups |= {"vectors": {"vectors": model.vectors}, "learnt": model.tensors}
    tensors = {
        f"{group}/{name}": np.ascontiguousarray(whole(array))
        for group, arrays in (groups | dict(more)).items()
        for name, array in arrays.items()
    }
    tensors |= {_SUMS + name: checksums(array) for name, array in tensors.items()}
    record = {
        "format": FORMAT,
        "name": corpus.name,
        "tokenizer": corpus.word_rules.record(),
        "tokens": corpus.tokens_read,
        "spelt": corpus.spelt,
        "options": dict(corpus.read_with),
        "skipped": corpus.skipped,
        "facts": corpus.facts,
        "columns": list(origins.columns) if origins else [],
        "model": model.record if model else None,
        "paths": list(map(str, sources.paths)),
        "roots": list(map(str, sources.roots)),
        "unnamed_files": sources.unnamed,
        "by_date": True,
        "forms": _forms(tensors),
    }
    record = study_paths.record_renamed(record, rename) | dict(facts)
    tensor_file.write(path, output_kinds.STUDY, _KEY, record, tensors)


class StudyFile:
    def __init__(self, path: Path, private: bool = False) -> None:
        """With `private`, a copy is read, so that nothing done to the file can disturb it."""
        self.path = path
        self._private = private
        self._whole_path = path.absolute()
        self._rename = study_paths.from_stored(path)
        self._complaint = (
            f"{path} is a study that is truncated or damaged. Copy it again, or make it anew with "
            "`robustgram study`."
        )
        with self._reading():
            self._when_opened = path.stat()
            record, tensors = tensor_file.read(path, _KEY, FORMAT, True, (), private)
            self.record = study_paths.record_renamed(record, self._rename)
            if _forms(tensors) != self.record["forms"]:
                raise ValueError("an array has the wrong form")
            self._word_rules = migrations.word_rules(self.record["tokenizer"], path)
            self.given = migrations.study_options(self.record["given"])
        self._groups: dict[str, dict[str, Checked]] = {}
        for name in (name for name in tensors if not name.startswith(_SUMS)):
            group, _, own = name.rpartition("/")
            checked = Checked(tensors[name], tensors[_SUMS + name], self._complaint)
            self._groups.setdefault(group, {})[own] = checked

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise unreadable(self.path, error) from None
        except tensor_file.DAMAGE:
            raise RobustgramError(self._complaint) from None

    def has_changed(self) -> bool:
        """Whether the file has been written over or replaced since it was opened."""
        try:
            now, then = self._whole_path.stat(), self._when_opened
        except OSError:
            return False
        return (now.st_size, now.st_mtime_ns) != (then.st_size, then.st_mtime_ns)

    def require_readable(self) -> None:
        """Refuse to go on if the mapped bytes are no longer those that were opened."""
        if self._private or not self.has_changed():
            return
        if os.path.samestat(self._whole_path.stat(), self._when_opened):  # it was not just replaced
            raise RobustgramError(
                f"{self.path} has been written over since it was opened. Open it again."
            )

    def has(self, group: str) -> bool:
        return group in self._groups

    def arrays(self, group: str, *lazy: str) -> dict[str, Any]:
        """A group's arrays. Those that are named as `lazy` are checked a slice at a time."""
        found = self._groups.get(group, {})
        return {name: own if name in lazy else own.whole() for name, own in found.items()}

    def check(self) -> None:
        """Look for damage in all of the file."""
        with Team(2) as team:
            list(team.map(self.arrays, self._groups))

    def _cells(self, group: str, rename: study_paths.Rename = str) -> Cells:
        arrays = self.arrays(group)
        return Cells(_Strings(arrays, rename), arrays["codes"])

    def sources(self) -> Sources:
        arrays = migrations.study_sources(self.arrays("sources"))
        columns = arrays["codes"].view("u4"), arrays["sizes"], arrays["times"]
        prints = map(Fingerprint, *(column.tolist() for column in columns))
        return Sources(
            list(map(Path, self.record["paths"])),
            list(map(Path, self.record["roots"])),
            dict(zip(_Strings(arrays, self._rename), prints, strict=True)),
            self.record.get("unnamed_files", 0),
        )

    def corpus(self, text: bool) -> Corpus:
        """The corpus with every word, and with its written `text` if that is wanted and there."""
        record = self.record
        with self._reading(), Team(1) as team:
            checking = team.start(lambda: self.arrays("corpus"))
            keys = tensor_file.unpack_keys(self.arrays("words"))
            origins, written = None, None
            if arrays := self.arrays("origins"):
                named = enumerate(record["columns"])
                columns = {name: self._cells(f"column {at}") for at, name in named}
                numbered: dict[str, Any] = {name: arrays.get(name) for name in _OF_ORIGINS}
                origins = Origins(self._cells("origins", self._rename), columns=columns, **numbered)
            if text and self.has("written"):
                written = Written(**self.arrays("written", "data"))
            corpus = Corpus(
                str(self.path),
                self._word_rules,
                keys,
                tokens_read=record["tokens"],
                spelt=record["spelt"],
                skipped=[tuple(own) for own in record["skipped"]],
                read_with=migrations.corpus_options(record["options"]),
                origins=origins,
                written=written,
                facts=record["facts"],
                **result_of(checking),
            )
        return migrations.study_corpus(corpus, record)

    def vectors(self) -> Any:
        return self.arrays("vectors")["vectors"]

    def model(self) -> Contents:
        if not self.has("model"):
            raise RobustgramError(
                f"{self.path} is a study that was stopped before it had a model. Run "
                "`robustgram study` again, which goes on from there."
            )
        with self._reading():
            keys = tensor_file.unpack_keys(arrays := self.arrays("model"))
        learnt, record = self.arrays("learnt"), self.record["model"]
        return Contents(keys, arrays["counts"], self.vectors(), learnt, record)
