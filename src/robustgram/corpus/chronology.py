"""Put dated documents in an order that does not depend on the order of their files or rows.

Training, the search for copies, and every sample that a question draws all go through a corpus from
its start. In order of date, the earliest copy of a text counts as the original, and a user who
shuffles the files or rows gets the same results.

A *text* is usually one document. A debate or a play may have a document for each of its speeches,
and these are moved together. A document's *cells* are its values in the columns of metadata.
"""

from dataclasses import replace

import numpy as np

from ..options import Options
from ..runtime.arrays import Bits, Doubles, Longs
from ..runtime.spool import span_indices
from .dating import days_of_documents
from .encoded import Corpus
from .hashing import hash_strings, mix_bits
from .origins import Origins


def _hash_words(corpus: Corpus, cuts: Longs) -> Bits:
    """A hash (n_texts,) of the words of each text between the `cuts` (n_texts + 1,).

    The hash rests on the words' spelling and not on their ids, so it is the same in any corpus.
    """
    word_hashes = mix_bits(hash_strings(corpus.keys))
    text_hashes = np.zeros(len(cuts) - 1, np.uint64)
    for offsets, text_ids in span_indices(cuts[:-1], cuts[1:]):
        offsets_in_text = (offsets - cuts[text_ids]).astype(np.uint64)
        # Each token's offset goes into its hash, so that the sum depends on the order of the words.
        token_hashes = mix_bits(word_hashes[corpus.ids[offsets]] + offsets_in_text)
        np.add.at(text_hashes, text_ids, token_hashes)
        corpus.release()
    return text_hashes


def _hash_cells(origins: Origins, documents: Longs) -> Bits:
    """A hash (n,) of the cells of these `documents` (n,), apart from their file and folder."""
    hashes = np.zeros(len(documents), np.uint64)
    for name in sorted(origins.columns.keys() - {"file", "folder"}):
        cells = origins.columns[name]
        cell_hashes = hash_strings([*cells.distinct, ""])  # a missing cell, −1, counts as empty
        hashes = mix_bits(hashes + cell_hashes[cells.codes[documents]])
    return hashes


def _are_parts_of_one_text(origins: Origins, days: Doubles) -> bool:
    """Whether the documents are of one file that is no table, and all of one day."""
    is_one_file = len(origins.files.distinct) == 1
    return is_one_file and not origins.rows.any() and bool((days == days[0]).all())


def _chronological_order(corpus: Corpus, origins: Origins, days: Doubles) -> Longs:
    """The documents' numbers (n_documents,) in their new order.

    `days` (n_documents,) has each document's date, in years with a fraction.
    """
    first_documents = np.flatnonzero(origins.starts_text)  # of each text
    text_cuts = np.append(corpus.documents[first_documents], len(corpus.ids))
    word_hashes = _hash_words(corpus, text_cuts)
    sort_keys = [word_hashes, days[first_documents]]  # lexsort goes by the last key first
    if len(np.unique(word_hashes)) < len(word_hashes):  # only cells can tell equal texts apart
        sort_keys.insert(0, _hash_cells(origins, first_documents))
    rank_of_text = np.lexsort(sort_keys).argsort()
    text_of_document = origins.starts_text.cumsum() - 1
    order: Longs = rank_of_text[text_of_document].argsort(kind="stable")
    return order


def in_order_of_date(corpus: Corpus, options: Options) -> Corpus:
    """The corpus with its earliest documents first, or the same corpus if they have no dates.

    Texts of one day are sorted by a hash of their words, and then by a hash of their cells. The
    speeches of a text stay together, and the parts of a lone text keep their order.
    """
    origins = corpus.origins
    if not origins or len(origins.rows) < 2:
        return corpus
    days = days_of_documents(origins, options)
    if days is None or _are_parts_of_one_text(origins, days):
        return corpus
    order = _chronological_order(corpus, origins, days)
    reading_order = np.arange(len(days))
    dated_corpus = replace(corpus, origins=replace(origins, days=days, positions=reading_order))
    if (order == reading_order).all():
        return dated_corpus
    return dated_corpus.select_documents(order)
