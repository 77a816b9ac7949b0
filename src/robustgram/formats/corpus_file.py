"""An encoded corpus, whose arrays are memory-mapped. docs/reference/formats.md has its layout."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.encoded import Corpus
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError
from ..runtime.spool import blocks
from ..text.entries import unreadable
from . import migrations, tensor_file
from .key_tensors import pack_keys, pop_keys
from .output_kinds import CORPUS

# A file is written in the oldest format that can hold it, so that an earlier release refuses only
# the files that it would misread. Format 2 adds the table of lemmas.
FORMAT = 2
_FORMAT_WITHOUT_LEMMAS = 1
# The arrays of a `Corpus` that a file holds, with their types.
CORPUS_ARRAYS = {"counts": np.int64, "ids": np.int32, "lines": np.int64, "documents": np.int64}


def is_encoded_corpus(path: Path) -> bool:
    """Whether a file is an encoded corpus."""
    return tensor_file.is_of_kind(path, CORPUS)


def write(path: Path, corpus: Corpus, options: Mapping[str, Any]) -> None:
    """Save a corpus, with the options that it was read with."""
    record = {
        "format": FORMAT if corpus.word_rules.lemmas else _FORMAT_WITHOUT_LEMMAS,
        "tokenizer": corpus.word_rules.record(),
        "tokens": corpus.tokens_read,
        "spelt": corpus.has_spelling,
        "options": options,
    }
    arrays = {name: getattr(corpus, name) for name in CORPUS_ARRAYS}
    tensor_file.write(path, CORPUS, record, arrays | pack_keys(corpus.keys))


def _check_boundaries(token_offsets: Longs, n_tokens: int, shortest: int) -> None:
    """Check the `token_offsets` (n + 1,) at which n lines or documents start and the last ends.

    Each line or document must have at least `shortest` tokens.
    """
    is_rising = all(np.diff(block).min() >= shortest for block in blocks(token_offsets, overlap=1))
    if not (is_rising and token_offsets[0] == 0 and token_offsets[-1] <= n_tokens):
        raise ValueError("the lines or documents are out of order")


def _check_arrays(corpus: Corpus) -> None:
    """Raise if the arrays are damaged, since kernels trust them and would read out of bounds."""
    for name, dtype in CORPUS_ARRAYS.items():
        array = getattr(corpus, name)
        if array.dtype != dtype or array.ndim != 1:
            raise TypeError("an array has the wrong form")

    n_tokens = len(corpus.ids)
    counts = np.zeros(len(corpus.keys), np.int64)
    for word_ids in blocks(corpus.ids):
        # NumPy would count a negative id from the end. Viewed as unsigned, such an id is huge, and
        # raises IndexError as any id past the vocabulary does.
        np.add.at(counts, word_ids.view(np.uint32), 1)
    if not np.array_equal(counts, corpus.counts) or corpus.lines[-1] != n_tokens:
        raise ValueError("the ids differ from the counts")

    _check_boundaries(corpus.lines, n_tokens, shortest=1)
    _check_boundaries(corpus.documents, n_tokens, shortest=0)


def read(path: Path) -> tuple[Corpus, dict[str, Any]]:
    """The corpus with every word, and the options that it was read with."""
    try:
        record, tensors = tensor_file.read(path, CORPUS.record_key, FORMAT, mmap=True)
        word_rules = migrations.word_rules(record["tokenizer"], path)
        keys = pop_keys(tensors)
        arrays: dict[str, Any] = tensors  # those of CORPUS_ARRAYS are left
        corpus = Corpus(
            str(path),
            word_rules,
            keys,
            tokens_read=int(record["tokens"]),
            has_spelling=record["spelt"],
            skipped=(),
            **arrays,
        )
        _check_arrays(corpus)
        return corpus, migrations.corpus_options(record["options"])
    except OSError as error:
        raise unreadable(path, error) from None
    except tensor_file.DAMAGE_ERRORS:
        raise RobustgramError(
            f"{path} is an encoded corpus that is truncated or damaged. Copy it again, or make it "
            "anew with `robustgram encode`."
        ) from None
