"""Pick documents by --where from a corpus that has been read, as reading would have picked them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime import spool
from ..runtime.errors import RobustgramError, UsageError
from ..text.cells import Cells
from ..text.selection import Where
from .encoded import Corpus


def column(corpus: Corpus, name: str, flag: str) -> Cells:
    if not corpus.origins:
        raise UsageError(f"{corpus.name} has no columns for {flag}. Give its texts.")
    return corpus.origins.column(name, flag, corpus.name)


def _wanted(corpus: Corpus, options: Options) -> NDArray[np.bool_]:
    where = Where(options, lambda name: column(corpus, name, "--where").distinct)
    columns = [column(corpus, name, "--where") for name in where.wanted]
    kinds = np.zeros(len(corpus.documents) - 1, np.int64)
    for own in columns:
        kinds = kinds * (len(own.distinct) + 1) + own.codes + 1
        _, firsts, kinds, sizes = np.unique(kinds, True, True, True)
    each = zip(firsts.tolist(), sizes.tolist(), strict=True)
    met = np.array([where([own[first] for own in columns], size) for first, size in each])
    where.finish()
    return met[kinds]


def picked(corpus: Corpus, options: Options) -> Corpus:
    """The corpus with only the documents that --where picks, and only their words."""
    if not options.where or (wanted := _wanted(corpus, options)).all():
        return corpus
    documents = np.flatnonzero(wanted)
    if not np.diff(corpus.documents)[documents].any():
        raise RobustgramError(f"The documents of {corpus.name} that --where picks have no words.")
    rest = corpus.taking(documents)
    assert rest.origins
    if len(documents) == 1 and len(rest.lines) > 2:  # a lone file's parts are its documents
        rest = replace(
            rest, documents=rest.lines, origins=rest.origins.divided(len(rest.lines) - 1)
        )
    spool.release(corpus.ids)
    rules = corpus.word_rules
    if corpus.read_with.get("phrases") == "auto":  # they were found in the other documents too
        used = [words for words in rules.phrases if "_".join(words) in rest.vocabulary.rows]
        rules = replace(rules, phrases=used)
    return replace(rest, word_rules=rules, tokens_read=len(rest.ids), skipped=[], facts={})
