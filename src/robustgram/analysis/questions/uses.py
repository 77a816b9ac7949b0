"""A table of a word's uses, with their vectors, for users' own statistics."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from ...corpus.copies.spans import is_outside
from ...corpus.encoded import Extras
from ...options.keywords import TrainOptions
from ...runtime.arrays import Floats
from ...text.columns import Column, read_column
from ...text.missing import MARKERS
from ..measurements.embedders import embedder_of
from ..measurements.user_function import PASSAGE_WIDTH
from ..numeric.codes import batch_slices
from ..queries.lists import Words, read_words
from ..queries.query import Query
from ..queries.uses import offsets_of, quote_use
from ..results.passages import Use, Uses
from ..results.result import answers_question
from ..senses.finder import QueryFinder
from ..study.choices import EmbedderFunction, File, VectorArguments
from ..study.data import StudyData
from ..study.holder import StudyHolder, data_of
from ..study.opening import StudyRequest, open_study
from .steps.limits import warn_if_unwritten

_BATCH_SIZE = 4096  # uses that are embedded at a time
_MOST_DIGITS = 15  # A float holds so many digits exactly. A longer number is taken for an ID.


@answers_question
def uses(
    corpus: StudyHolder,
    words: Words,
    *,
    embedder: EmbedderFunction | None = None,
    transform: File | None = None,
    labels: File | None = None,
    **options: Unpack[TrainOptions],
) -> Uses:
    """A row for each use of the `words`. Users call this as `Study.uses`, which has the details."""
    vectors = VectorArguments(transform=transform, embedder=embedder)
    typed_words = read_words(words)
    finder = QueryFinder(labels)
    request = StudyRequest(options, data_of(corpus).progress, Extras(text=True), vectors)

    study = open_study([corpus], request)
    queries = finder.find(study, typed_words)
    warn_if_unwritten(study)
    numeric_columns = _numeric_columns(study)
    copies = study.copies.spans(study.corpus)  # the stretches of text that repeat earlier text

    rows = Uses()
    for query in queries:
        all_offsets = offsets_of(query, study.index)
        all_offsets = all_offsets[study.listing_order(all_offsets)]
        for batch in batch_slices(len(all_offsets), _BATCH_SIZE):
            offsets = all_offsets[batch]
            use_vectors = embedder_of(study).embed(offsets, query)
            is_repeated = (~is_outside(copies, offsets)).tolist()
            for offset, vector, repeated in zip(
                offsets.tolist(), use_vectors, is_repeated, strict=True
            ):
                rows.append(_row(study, query, numeric_columns, offset, vector, repeated))
    return rows


def _row(
    study: StudyData,
    query: Query,
    numeric_columns: Mapping[str, Column],
    offset: int,
    vector: Floats,
    is_repeated: bool,
) -> Use:
    quotation = quote_use(study.quoter, query, offset, PASSAGE_WIDTH)
    document = study.corpus.document_at(offset)
    metadata: dict[str, Any] = dict(quotation.metadata)
    for name, column in numeric_columns.items():
        value = column.values[document]
        metadata[name] = None if np.isnan(value) else column.show(value)
    return Use(
        word=query.name,
        file=quotation.file,
        line=quotation.line,
        document=study.document_number(document),
        passage=quotation.text,
        start=quotation.match_span.start,
        stop=quotation.match_span.stop,
        repeated=is_repeated,
        metadata=metadata,
        vector=vector,
    )


def _numeric_columns(study: StudyData) -> dict[str, Column]:
    """The columns in which every cell is a plain number or is missing."""
    if not study.corpus.origins:
        return {}
    columns = {}
    for name, cells in study.corpus.origins.columns.items():
        if all(map(_is_plain_number, cells.distinct)):
            column = read_column(name, cells, study.options)
            if column.kind == "number" and not column.has_codes:
                columns[name] = column
    return columns


def _is_plain_number(cell: str) -> bool:
    """Whether a cell is missing, or is a number that can be converted without loss.

    "7" and "-0.5" are plain numbers. "007" is not, since it would lose its zeros.
    """
    digits = cell.strip().removeprefix("-")
    if not digits or digits in MARKERS:  # the cell is empty, or marks a missing value
        return True
    has_leading_zero = digits[:1] == "0" and digits[1:2].isdecimal()
    is_code = has_leading_zero or len(digits) > _MOST_DIGITS
    return digits.replace(".", "", 1).isdecimal() and not is_code
