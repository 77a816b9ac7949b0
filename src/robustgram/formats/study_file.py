"""A study, whose layout docs/formats.md sets out. It is mapped, and checked as it is used."""

import json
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
from . import migrations, tensor_file
from .model_file import Contents
from .tensor_file import Tensors

FORMAT = 1
_KEY, _SUMS = "robustgram study", "sums/"
_CORPUS = "counts", "ids", "lines", "documents"


def is_one(path: Path) -> bool:
    """Whether a file is a study. Its name tells too, in case its first bytes are damaged."""
    return tensor_file.is_marked(path, _KEY) or (path.suffix == ".study" and path.is_file())


class _Strings(Sequence[str]):
    """Strings that are decoded as they are needed, since a column may have millions."""

    def __init__(self, tensors: Tensors) -> None:
        self._data, self._offsets = tensors["bytes"], tensors["offsets"]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, at: Any) -> Any:
        start, stop = self._offsets[at : at + 2]
        return self._data[start:stop].tobytes().decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        data, ends = self._data.tobytes(), pairwise(self._offsets.tolist())
        return (data[start:stop].decode(errors="surrogatepass") for start, stop in ends)


def packed(cells: Cells) -> Tensors:
    encoded = [cell.encode(errors="surrogatepass") for cell in cells.distinct]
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
    facts: Mapping[str, Any],
    more: Mapping[str, Mapping[str, Any]],
) -> None:
    """Save a corpus and its model, with `facts` for the record and `more` groups of arrays."""
    groups = {"corpus": {name: getattr(corpus, name) for name in _CORPUS}}
    groups |= {"words": tensor_file.pack_keys(corpus.keys)}
    if origins := corpus.origins:
        groups["origins"] = packed(origins.files) | {"rows": origins.rows}
        groups["origins"]["numbers"] = origins.numbers
        groups |= {f"column {at}": packed(own) for at, own in enumerate(origins.columns.values())}
    if corpus.written:
        groups["written"] = vars(corpus.written)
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
        "forms": _forms(tensors),
    }
    tensor_file.write(path, _KEY, record | dict(facts), tensors)


class StudyFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._complaint = (
            f"{path} is a study that is truncated or damaged. Copy it again, or make it anew with "
            "`robustgram study`."
        )
        with self._reading():
            self.record, tensors = tensor_file.read(path, _KEY, FORMAT, mmap=True, checked=())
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

    def cells(self, group: str) -> Cells:
        return Cells(_Strings(arrays := self.arrays(group)), arrays["codes"])

    def corpus(self, text: bool) -> Corpus:
        """The corpus with every word, and with its written `text` if that is wanted and there."""
        record = self.record
        with self._reading(), Team(1) as team:
            checking = team.start(lambda: self.arrays("corpus"))
            keys = tensor_file.unpack_keys(self.arrays("words"))
            origins, written = None, None
            if arrays := self.arrays("origins"):
                named = enumerate(record["columns"])
                columns = {name: self.cells(f"column {at}") for at, name in named}
                origins = Origins(self.cells("origins"), arrays["rows"], arrays["numbers"], columns)
            if text and self.has("written"):
                written = Written(**self.arrays("written", "data"))
            return Corpus(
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
