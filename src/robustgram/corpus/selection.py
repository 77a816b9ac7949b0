"""Pick documents by --where from a corpus that has been read, as reading would have picked them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime import spool
from ..runtime.arrays import Longs
from ..runtime.errors import RobustgramError, UsageError
from ..text.cells import Cells
from ..text.selection import Where
from .encoded import Corpus


def column(corpus: Corpus, name: str, flag: str) -> Cells:
    """The documents' cells in the column `name`, which `flag` asks for."""
    if not corpus.origins:
        raise UsageError(
            f"{corpus.name} does not keep the columns of its documents, which {flag} needs. Give "
            "the original texts instead."
        )
    return corpus.origins.column(name, flag, corpus.name)


def _group_by_cells(columns: list[Cells], n_documents: int) -> tuple[Longs, Longs, Longs]:
    """Group the documents that have the same cells in all of one or more columns.

    The result is each document's group (n_documents,), and each group's first document and size
    (n_groups,).
    """
    groups = np.zeros(n_documents, np.int64)
    for cells in columns:
        # Each pair of a group so far and a cell's code gets a number of its own. The 1 is added
        # since a missing cell has the code −1. `unique` then numbers the new groups from 0.
        groups = groups * (len(cells.distinct) + 1) + cells.codes + 1
        _, first_documents, groups, sizes = np.unique(
            groups, return_index=True, return_inverse=True, return_counts=True
        )
    return groups, first_documents, sizes


def _meets_conditions(corpus: Corpus, options: Options) -> NDArray[np.bool_]:
    """Which documents (n_documents,) --where picks. Documents with equal cells are tested once."""
    where = Where(options, survey=lambda name: column(corpus, name, "--where").distinct)
    columns = [column(corpus, name, "--where") for name in where.conditions]
    groups, first_documents, sizes = _group_by_cells(columns, corpus.n_documents)
    is_group_picked = []
    for document, size in zip(first_documents.tolist(), sizes.tolist(), strict=True):
        row = [cells[document] for cells in columns]
        is_group_picked.append(where(row, documents=size))
    where.finish()  # this warns of cells that could not be read, and fails if nothing matched
    return np.array(is_group_picked)[groups]


def _with_lines_as_documents(corpus: Corpus) -> Corpus:
    """A corpus of one document, divided as reading divides a lone file into parts."""
    assert corpus.origins
    n_lines = len(corpus.lines) - 1
    if n_lines <= 1:
        return corpus
    return replace(corpus, documents=corpus.lines, origins=corpus.origins.divided(n_lines))


def _without_absent_phrases(corpus: Corpus) -> Corpus:
    """The corpus whose word rules list only the phrases that are in its vocabulary."""
    rules = corpus.word_rules
    phrases = [words for words in rules.phrases if "_".join(words) in corpus.vocabulary.word_ids]
    return replace(corpus, word_rules=replace(rules, phrases=phrases))


def _with_excluded_forms_noted(corpus: Corpus) -> Corpus:
    """The corpus whose table of lemmas cannot be stored until `with_own_forms` has cut it down."""
    rules = corpus.word_rules
    if not rules.lemmas:
        return corpus
    lemmas = replace(rules.lemmas, has_excluded_forms=True)
    return replace(corpus, word_rules=replace(rules, lemmas=lemmas))


def apply_where(corpus: Corpus, options: Options) -> Corpus:
    """The corpus with only the documents that --where picks, and only their words."""
    if not options.where:
        return corpus
    is_picked = _meets_conditions(corpus, options)
    if is_picked.all():
        return corpus
    documents = np.flatnonzero(is_picked)
    if not np.diff(corpus.documents)[documents].any():
        raise RobustgramError(
            f"The documents of {corpus.name} that --where picks have no words, so there is nothing "
            "to analyse. Check the condition, or make it wider."
        )
    subset = corpus.select_documents(documents)
    spool.release(corpus.ids)
    if len(documents) == 1:
        subset = _with_lines_as_documents(subset)
    if corpus.read_with.get("phrases") == "auto":  # some were found only in the other documents
        subset = _without_absent_phrases(subset)
    subset = _with_excluded_forms_noted(subset)
    return replace(subset, tokens_read=len(subset.ids), skipped=[], facts={})
