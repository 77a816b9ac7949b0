"""An encoded corpus, whose layout docs/formats.md sets out. It is mapped, not read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.encoded import Corpus
from ..runtime.errors import RobustgramError
from ..runtime.spool import blocks
from ..text.entries import unreadable
from . import migrations, output_kinds, tensor_file

FORMAT = 1
_KEY = "robustgram corpus"
_ARRAYS = {"counts": np.int64, "ids": np.int32, "lines": np.int64, "documents": np.int64}


def is_one(path: Path) -> bool:
    return tensor_file.is_marked(path, _KEY)


def write(path: Path, corpus: Corpus, options: Mapping[str, Any]) -> None:
    """Save a corpus, with the options that it was read with."""
    facts = {"tokens": corpus.tokens_read, "spelt": corpus.spelt, "options": options}
    record = {"format": FORMAT, "tokenizer": corpus.word_rules.record(), **facts}
    arrays = {name: getattr(corpus, name) for name in _ARRAYS}
    tensor_file.write(
        path, output_kinds.CORPUS, _KEY, record, arrays | tensor_file.pack_keys(corpus.keys)
    )


def _check(corpus: Corpus) -> None:
    """Raise if the arrays are damaged, since kernels trust them and would read out of bounds."""
    if any(
        getattr(corpus, n).dtype != k or getattr(corpus, n).ndim != 1 for n, k in _ARRAYS.items()
    ):
        raise TypeError("an array has the wrong form")
    counts = np.zeros(len(corpus.keys), np.int64)
    for block in blocks(corpus.ids):
        np.add.at(counts, block.view(np.uint32), 1)
    if not np.array_equal(counts, corpus.counts) or corpus.lines[-1] != len(corpus.ids):
        raise ValueError("the ids differ from the counts")
    for cuts, least in ((corpus.lines, 1), (corpus.documents, 0)):
        ordered = all(np.diff(block).min() >= least for block in blocks(cuts, overlap=1))
        if not (ordered and cuts[0] == 0 and cuts[-1] <= len(corpus.ids)):
            raise ValueError("the lines or documents are out of order")


def read(path: Path) -> tuple[Corpus, dict[str, Any]]:
    """The corpus with every word, and the options that it was read with."""
    try:
        record, arrays = tensor_file.read(path, _KEY, FORMAT, mmap=True)
        word_rules = migrations.word_rules(record["tokenizer"], path)
        keys = tensor_file.unpack_keys(arrays)
        facts: dict[str, Any] = {
            "tokens_read": int(record["tokens"]),
            "spelt": record["spelt"],
            "skipped": (),
        }
        facts |= arrays
        corpus = Corpus(str(path), word_rules, keys, **facts)
        _check(corpus)
        return corpus, migrations.corpus_options(record["options"])
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.DAMAGE:
        raise RobustgramError(
            f"{path} is an encoded corpus that is truncated or damaged. Copy it again, or make it "
            "anew with `robustgram encode`."
        ) from None
