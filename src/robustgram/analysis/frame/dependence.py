"""Join short documents that are not independent, such as the paragraphs of one article.

Undated documents are joined to their neighbours in the file (`running_on.py`). Dated ones have been
sorted, so their neighbours say nothing, and they are joined to similar documents of the same date
(`linking.py`). Only documents with the same covariate pattern are ever joined: those that agree in
their group and in every term of the design.

There are two steps. First the speeches of a play or of a sitting become one "text", and any other
document is a text of its own. Then texts are joined into "passages". Each passage, or each text
that stays alone, is a "unit", which gives one observation of a word.
"""

import numpy as np

from ...corpus.encoded import Corpus
from ...runtime.arrays import Doubles, Longs
from ...runtime.progress import Progress
from ..design.design import LEFT_OUT
from ..numeric.codes import combine_codes, first_occurrences, run_starts
from ..numeric.sizes import FEWEST_DOCUMENTS
from .linking import join_within_dates
from .running_on import LARGEST_PASSAGE, passage_starts

_LONG_TEXT = 2000  # tokens. If most of the corpus is in longer texts, nothing is joined.
_FEWEST_PASSAGES = 12  # A passage is limited in size so that its group keeps about this many.
_ENOUGH_DATES = 24  # With this many dates in all groups together, whole dates may serve as units.
_NO_GAPS = np.zeros((0, 2), np.int64)


def number_texts(corpus: Corpus, patterns: Longs, groups: Longs) -> Longs:
    """Each document's text (n_documents,), or LEFT_OUT if the document is empty or left out.

    The speeches of a play or of a sitting are one text if they all have the same code in
    `patterns` (n_documents,). Every other document is a text of its own.
    """
    documents = np.flatnonzero((groups != LEFT_OUT) & (np.diff(corpus.documents) > 0))
    starts_text = np.ones(len(documents), bool)
    if len(documents) and corpus.origins and not corpus.origins.starts_text.all():
        plays = corpus.origins.starts_text.cumsum()[documents]
        first_speeches = run_starts(plays)
        lowest_pattern = np.minimum.reduceat(patterns[documents], first_speeches)
        highest_pattern = np.maximum.reduceat(patterns[documents], first_speeches)
        n_speeches = np.diff(first_speeches, append=len(documents))
        has_mixed_patterns = lowest_pattern < highest_pattern  # (n_plays,)
        starts_text = np.repeat(has_mixed_patterns, n_speeches)
        starts_text[first_speeches] = True
    texts = np.full(len(groups), LEFT_OUT)
    texts[documents] = starts_text.cumsum() - 1
    return texts


def independent_units(
    corpus: Corpus,
    patterns: Longs,
    groups: Longs,
    progress: Progress,
    gaps: Longs = _NO_GAPS,
    pools_groups: bool = False,
) -> Longs:
    """Each document's unit (n_documents,), or LEFT_OUT if the document is empty or left out.

    `patterns` and `groups` are (n_documents,). `gaps` (n_gaps, 2) has the start and stop of each
    stretch of tokens to ignore. With `pools_groups`, the question pools several groups on each side
    of its test, so one group may be a single unit.
    """
    texts = number_texts(corpus, patterns, groups)
    documents = np.flatnonzero(texts != LEFT_OUT)
    text_lengths = np.bincount(texts[documents], np.diff(corpus.documents)[documents])
    tokens_in_long_texts = text_lengths[text_lengths > _LONG_TEXT].sum()
    if not len(documents) or tokens_in_long_texts > len(corpus.ids) / 2:
        return texts

    first_documents = documents[run_starts(texts[documents])]  # (n_texts,)
    n_groups = groups.max() + 1  # the last of them may have only empty documents
    group_tokens = np.bincount(groups[first_documents], text_lengths, n_groups)
    size_limits = (group_tokens / _FEWEST_PASSAGES).clip(1, LARGEST_PASSAGE)  # (n_groups,)
    # `days` is NaN for the documents of a corpus without dates that is compared with a dated one.
    days = corpus.origins.days if corpus.origins else None
    is_dated = np.zeros(len(first_documents), bool)  # (n_texts,)
    if days is not None:
        is_dated = ~np.isnan(days[first_documents])

    units = texts.copy()
    if not is_dated.all():
        text_starts = corpus.documents[first_documents]
        starts_passage = passage_starts(
            corpus, text_starts, patterns[first_documents], np.median(size_limits), gaps
        )
        unit_of_text = np.cumsum(starts_passage | is_dated) - 1  # dated texts are joined below
        units[documents] = unit_of_text[texts[documents]]
    if days is not None:
        dates = _date_codes(days, units, patterns)
        one_for_each_date = documents[first_occurrences(dates[documents])]
        dates_per_group = np.bincount(groups[one_for_each_date], minlength=n_groups)
        if dates_per_group.sum() >= _ENOUGH_DATES:
            # A group with enough dates keeps enough units, however large they grow.
            size_limits[pools_groups | (dates_per_group >= FEWEST_DOCUMENTS)] = LARGEST_PASSAGE
        units = join_within_dates(corpus, units, dates, size_limits[groups], gaps)

    n_units = units.max() + 1
    if n_units < len(first_documents):
        joined = "Neighbouring documents" if days is None else "Documents of the same date"
        progress.say(
            f"{joined} run on from one another, like pages of one text, and are not separate "
            f"evidence. So they are joined into {n_units:,} passages of about "
            f"{text_lengths.sum() / n_units:,.0f} tokens."
        )
    return units


def _date_codes(days: Doubles, units: Longs, patterns: Longs) -> Longs:
    """A code (n_documents,) that documents share if they have the same day and the same pattern.

    In a comparison of two corpora, one may have no dates. Each of its units gets a code of its own.
    """
    _, day_numbers = np.unique(days, return_inverse=True)
    day_numbers = np.where(np.isnan(days), len(days) + units, day_numbers)
    return combine_codes([day_numbers, patterns], len(days))
