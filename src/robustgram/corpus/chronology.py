"""Put dated documents in an order that does not depend on the order of their files or rows.

Training, the search for copies, and every sample that a question draws all go through a corpus from
its start. In this order the earliest copy is the original, and shuffling changes nothing.
"""

import re
import warnings
import zlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..options import Options
from ..runtime.arrays import Doubles, Longs
from ..runtime.errors import RobustgramError, RobustgramWarning
from ..runtime.spool import spanned
from ..text.cells import Cells
from ..text.columns import Reading, read_column
from ..text.tables import is_date_column, plain
from ..text.values import without_time
from .encoded import Corpus
from .origins import Origins

Hashes = NDArray[np.uint64]
_CELLS_LOOKED_AT = 200  # of a column, for whether it holds dates
_OF_PEOPLE = re.compile("birth|born|death|died")
_ODD = np.uint64(0x9E3779B97F4A7C15)


def _holds_dates(name: str, cells: Cells, options: Options) -> bool:
    """Whether most cells are dates or years. Under another name, a year needs four digits."""
    first_cells = [cell for cell in islice(cells.distinct, _CELLS_LOOKED_AT) if cell.strip()]
    reading = Reading(name, replace(options, century=2000), lambda: first_cells)
    earliest = -10_000 if plain(name).endswith("year") else 1000
    dated = 0
    for cell in first_cells:
        value = reading.first_meaning(reading.decoded(cell))
        if value and value.is_year and earliest <= value.last[0]:
            dated += value.kind == "date" or value.first[0] <= date.today().year
    needed = 0.5 if is_date_column(name) else 0.9
    return dated > 0 and dated >= needed * len(first_cells)


def _days(name: str, cells: Cells, options: Options) -> Doubles:
    """Each document's day, or the start of its year or range, in years. It is NaN if unknown."""
    reading = Reading(name, options, lambda: cells.distinct)
    days = Cells.of(without_time(reading.decoded(cell)) for cell in cells.distinct)
    codes = np.append(days.codes, np.int32(-1))[cells.codes]
    try:
        column = read_column(name, Cells(days.distinct, codes), options)
    except RobustgramError:  # a question about this column will ask. Either reading gives an order.
        settled = replace(options, dates="day-first", decimal="point", century=1900)
        column = read_column(name, Cells(days.distinct, codes), settled)
    starts: Doubles = column.spans[column.codes, 0]
    is_placeholder = starts <= 0  # such as 0 or −99, if it is alone before the year 1000
    if len(np.unique(starts[starts < 1000])) == 1 and (starts >= 1000).any():
        starts[is_placeholder] = np.nan
    return starts


def _merit(days: Doubles) -> tuple[bool, int, int]:
    """Whether the days differ at all, how many documents have one, and how fine they are."""
    known = days[np.isfinite(days)]
    distinct = len(np.unique(known))
    return distinct > 1, len(known), distinct


def _days_of_documents(origins: Origins, options: Options) -> Doubles | None:
    """From the best column that has a usual name for dates, or else from the best of the others."""
    usual = sorted(filter(is_date_column, origins.columns))
    others = sorted(origins.columns.keys() - set(usual))
    best = np.full(len(origins.rows), np.nan)
    for names in (usual, [name for name in others if not _OF_PEOPLE.search(plain(name))]):
        for name in names:
            cells = origins.column(name, "", "")
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RobustgramWarning)  # a question about it will warn
                if _holds_dates(name, cells, options):
                    best = max(best, _days(name, cells, options), key=_merit)
        if _merit(best)[0]:
            break
    return np.nan_to_num(best, nan=np.inf) if np.isfinite(best).any() else None


def _hashes(texts: Iterable[object]) -> Hashes:
    codes = (zlib.crc32(str(text).encode(errors="replace")) for text in texts)
    return np.fromiter(codes, np.uint64)


def _mixed(values: Hashes) -> Hashes:
    values = values * _ODD
    return (values ^ (values >> np.uint64(32))) * _ODD


def _hashes_of_words(corpus: Corpus, cuts: Longs) -> Hashes:
    """A hash (n_texts,) of the words between each two cuts, which is the same in any corpus."""
    of_word = _mixed(_hashes(corpus.keys))
    hashes = np.zeros(len(cuts) - 1, np.uint64)
    for places, texts in spanned(cuts[:-1], cuts[1:]):
        offsets = (places - cuts[texts]).astype(np.uint64)
        np.add.at(hashes, texts, _mixed(of_word[corpus.ids[places]] + offsets))
        corpus.release()
    return hashes


def _hashes_of_cells(origins: Origins, documents: Longs) -> Hashes:
    hashes = np.zeros(len(documents), np.uint64)
    for name in sorted(origins.columns.keys() - {"file", "folder"}):
        cells = origins.columns[name]
        hashes = _mixed(hashes + _hashes([*cells.distinct, ""])[cells.codes[documents]])
    return hashes


def in_order_of_date(corpus: Corpus, options: Options) -> Corpus:
    """The corpus with its earliest documents first, or the same one if they have no dates.

    Texts of one day go by a hash of their words, and then of their cells. The speeches of a text
    stay together.
    """
    origins = corpus.origins
    if not origins or len(origins.rows) < 2:
        return corpus
    days = _days_of_documents(origins, options)
    if days is None:
        return corpus
    if len(origins.files.distinct) == 1 and not origins.rows.any() and (days == days[0]).all():
        return corpus  # these are the parts of one text, which have their order
    firsts = np.flatnonzero(origins.openings)  # each text's first document
    by_words = _hashes_of_words(corpus, np.append(corpus.documents[firsts], len(corpus.ids)))
    keys = [by_words, days[firsts]]
    if len(np.unique(by_words)) < len(by_words):
        keys.insert(0, _hashes_of_cells(origins, firsts))
    text_ranks = np.lexsort(keys).argsort()
    order = text_ranks[origins.openings.cumsum() - 1].argsort(kind="stable")
    dated = replace(origins, days=days, positions=np.arange(len(days)))
    if (order == dated.positions).all():
        return replace(corpus, origins=dated)
    return replace(corpus, origins=dated).taking(order)
