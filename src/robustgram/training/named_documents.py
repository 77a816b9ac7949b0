"""Read a corpus together with a table of its documents, for `count --by document`.

Only the reading for a study keeps the documents' files and columns. That reading also puts dated
documents in order of date, and makes a document of each speech of a play or a debate. Both are
undone here, so that the documents are the same as in training.
"""

from collections import Counter
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..corpus.build import with_phrases
from ..corpus.copies.exact import without_duplicates
from ..corpus.encoded import Corpus, Encoded, Extras
from ..corpus.origins import Origins
from ..corpus.sources import Source
from ..formats.stored import stored_file
from ..options import Options
from ..runtime.arrays import Longs
from ..runtime.progress import Progress
from ..text.cells import Cells
from ..text.tables import plain
from ..text.word_rules import TokenizerFunction
from .load_corpus import read

# Each column's name with a cell for every document. The first column, "document", has their names.
DocumentTable: TypeAlias = dict[str, list[str]]


def read_with_documents(
    source: Source, options: Options, progress: Progress, tokenizer: TokenizerFunction | None
) -> tuple[Corpus, DocumentTable]:
    """The corpus with its documents in the order of reading, and their table in that order."""
    is_stored = isinstance(source, Encoded) or stored_file(source) is not None
    # Duplicates must be sought among whole texts in the order of reading, and not among speeches.
    # So that step has to wait, and so have the steps that depend on the words' counts.
    drops_duplicates = options.duplicates == "drop" and not is_stored
    reading_options = options
    if drops_duplicates:
        phrases = "" if options.phrases == "auto" else options.phrases
        reading_options = replace(
            options, duplicates="keep", phrases=phrases, min_count=1, drop_top=0
        )

    by_speech = read(source, reading_options, progress, tokenizer, Extras(every_column=True))
    by_speech = by_speech.in_reading_order()
    corpus = by_speech.with_speeches_joined()
    if by_speech.origins:
        table = _table_of(by_speech.origins, corpus.n_documents)
    else:  # as for lists of tokens, events, or an encoded corpus
        progress.say(f"The documents of {corpus.name} have no names, so they are numbered.")
        numbers = range(1, corpus.n_documents + 1)
        table = {"document": [f"document {number}" for number in numbers]}

    if drops_duplicates:
        corpus = without_duplicates(corpus)  # this empties the copies, and moves no document
        if options.phrases == "auto":
            corpus = with_phrases(corpus, options, discover=True)
        corpus = corpus.with_limited_vocabulary(options)
    return corpus, table


def _table_of(origins: Origins, n_documents: int) -> DocumentTable:
    """The table for `n_documents`, each of which has one entry of `origins` or several speeches."""
    first_entries = np.arange(n_documents)
    if n_documents < len(origins.rows):
        first_entries = np.flatnonzero(origins.starts_text)
    table = {"document": _made_distinct(_names(origins, first_entries))}

    first_spellings: dict[str, str] = {}  # "Year" in one file and "year" in another are one column
    for name in origins.columns:
        first_spellings.setdefault(plain(name), name)
    for name in first_spellings.values():
        column = origins.column(name, flag="", corpus="")  # these are only for a missing column
        cells = _shared_cells(column, first_entries)
        heading = name
        while heading in table:
            heading += " (metadata)"
        if any(cells):
            table[heading] = cells
    return table


def _names(origins: Origins, entries: Longs) -> list[str]:
    """The names that messages use, but with a number for the first of a file's texts too."""
    file_codes = origins.files.codes
    has_further_texts = np.isin(file_codes, file_codes[origins.numbers > 1])
    lacks_number = has_further_texts & (origins.numbers == 1) & (origins.rows == 0)
    names = []
    for entry in entries.tolist():
        ending = ", document 1" if lacks_number[entry] else ""
        names.append(origins.name(entry) + ending)
    return names


def _shared_cells(column: Cells, first_entries: Longs) -> list[str]:
    """Each document's cell, which is empty if its speeches differ, as they do in their speakers.

    `first_entries` (n_documents,) has the row of `column` at which each document starts.
    """
    lowest_codes = np.minimum.reduceat(column.codes, first_entries)
    highest_codes = np.maximum.reduceat(column.codes, first_entries)
    codes = np.where(lowest_codes == highest_codes, lowest_codes, -1)
    cell_of_code = [*column.distinct, ""]  # the code −1 picks the last
    return [cell_of_code[code] for code in codes.tolist()]


def _made_distinct(names: list[str]) -> list[str]:
    """Number the documents that share a name, as the speeches of a lone play do."""
    totals = Counter(names)
    n_seen: Counter[str] = Counter()
    distinct_names = []
    for name in names:
        n_seen[name] += 1
        distinct_names.append(name if totals[name] == 1 else f"{name}, part {n_seen[name]}")
    return distinct_names
