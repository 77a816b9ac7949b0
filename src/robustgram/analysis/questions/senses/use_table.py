"""Write the table of --uses: every use of some words, with its kind and its document's columns."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ....corpus.copies.spans import is_outside
from ....formats import destination, output_kinds
from ...measurements.user_function import PASSAGE_WIDTH
from ...queries.uses import quote_use
from ...results.passages import metadata_column
from ...senses.label_table import write_table
from ...senses.sorting import UNSORTED, SortedUses


def save_uses(path: Path, sortings: Sequence[SortedUses]) -> None:
    """Write a row for each use, as CSV.

    The rows are written as they are made, since a frequent word has very many. The first row gives
    the columns.
    """
    rows = chain.from_iterable(map(_rows_of_uses, sortings))
    first_row = next(rows)
    with (
        destination.replacing(path, output_kinds.USES) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        write_table(file, list(first_row), chain([first_row], rows))


def _rows_of_uses(sorted_uses: SortedUses) -> Iterator[dict[str, Any]]:
    contexts = sorted_uses.contexts
    study = contexts.study
    is_original = is_outside(study.copies.spans(study.corpus), contexts.use_offsets)
    for use, offset in enumerate(contexts.use_offsets.tolist()):
        context = contexts.context_of_use[use]
        sense = sorted_uses.context_senses[context]
        quotation = quote_use(study.quoter, contexts.query, offset, PASSAGE_WIDTH)
        row = {
            "word": contexts.query.name,
            "kind": "" if sense == UNSORTED else sorted_uses.sense_names[sense],
            "use": contexts.ids[context].decode(),
            "passage": quotation.text,
            "start": quotation.match_span.start,
            "stop": quotation.match_span.stop,
            "typicality": round(sorted_uses.typicality[context], 4),
            "repeated": not is_original[use],
            "place": quotation.location,
            "document": study.document_number(study.corpus.document_at(offset)),
        }
        metadata = {metadata_column(name, row): cell for name, cell in quotation.metadata.items()}
        yield row | metadata
