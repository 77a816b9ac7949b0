"""List a word's passages a page at a time, in the order of the groups' column and of the texts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...reports.page_data import Row
from ...runtime.arrays import Longs
from ...text.selection import column_of
from ...text.tables import plain
from ..design.cutting import groups_of_column
from ..queries.nearby import Reach
from ..questions.concordance import Hits, find_hits, groups_of_hits, passage_of
from ..results.result import Question
from ..senses.sorting import SortedUses
from .answer import Answer, part_of_view
from .page_rows import shown_metadata
from .paging import Paging
from .scope import Scope
from .senses import use_cells
from .spans import Span, conditions_for

NEAR_WINDOW = 15  # tokens, within which the word `near` must stand unless another limit is given
_PAGE_SIZE = 50  # passages
_WIDTH = 160  # characters on each side
_CELL_WIDTH = 200  # characters of each cell of a passage's document


@dataclass(frozen=True)
class PassageRequest:
    word: str
    near: str | None  # a second word that each passage must have
    window: int
    span: Span


@part_of_view
def list_passages(
    scope: Scope, request: PassageRequest, paging: Paging, sorted_uses: SortedUses | None
) -> Answer:
    """With the word's `sorted_uses`, each passage says which sense cluster it is in.

    A hit is a use of the word that the request asks for.
    """
    study = scope.study
    reach = Reach.of_arguments(request.window)
    hits = find_hits(study, scope.finder, request.word, request.near, reach)
    offsets = hits.offsets[study.listing_order(hits.offsets)]
    documents = study.corpus.documents_at(offsets)
    groups = groups_of_hits(study, scope.inquiry.roles, documents)  # its `codes` are (n_hits,)

    order = np.arange(len(offsets))  # the indices of the hits to list
    by = scope.inquiry.roles.by
    if by:  # sort by group, and within a group such as 1900–1919 by each document's year
        values = study.columns({by: "--by"})[by].values[documents]
        order = np.lexsort((values, groups.codes))
    order = order[request.span.groups_among(groups)[groups.codes[order]]]
    shown_offsets, content = paging.cut(offsets[order], _PAGE_SIZE)

    sizes = np.bincount(groups.codes, minlength=len(groups)).tolist()
    labelled_sizes = [(groups.label(group), size) for group, size in enumerate(sizes)]
    content |= {
        "rows": _rows(scope, hits, np.array(shown_offsets, np.int64), sorted_uses),
        "counted": int(scope.frame.is_counted(offsets[order]).sum()),
        "spans": [(label, size) for label, size in labelled_sizes if label and size],
        "window": request.window,
    }
    return Answer(content, [_command(scope, request, hits)])


def _rows(scope: Scope, hits: Hits, offsets: Longs, sorted_uses: SortedUses | None) -> list[Row]:
    rows = []
    is_counted = scope.frame.is_counted(offsets).tolist()
    progress = scope.study.progress
    with progress.bar("Quoting the passages", len(offsets), "passages", keep=False) as advance:
        for offset, counts in zip(offsets.tolist(), is_counted, strict=True):
            quotation = hits.quote(offset, _WIDTH)
            row = scope.passage_row(quotation, offset)
            row["cells"] = shown_metadata(passage_of(quotation), _CELL_WIDTH)
            row["counted"] = counts
            if sorted_uses:
                contexts = sorted_uses.contexts
                context = contexts.context_of_use[contexts.use_offsets.searchsorted(offset)]
                row |= use_cells(sorted_uses, int(context))
            rows.append(row)
            advance(1, "")
    return rows


def _command(scope: Scope, request: PassageRequest, hits: Hits) -> Question:
    grouping = scope.inquiry.grouping_arguments()
    arguments: dict[str, Any] = {"word": request.word, "by": grouping["by"]}
    arguments["step"] = grouping["step"]
    if request.near:
        arguments |= {"near": request.near, "window": request.window}
    arguments["labels"] = scope.labels_for([hits.query.name, request.near or ""])

    by = scope.inquiry.roles.by
    if by and request.span.label:
        # Conditions on one column are alternatives, so those of the span replace the question's.
        options = scope.study.options
        column = scope.study.columns({by: "--by"})[by]
        groups = groups_of_column(column, scope.inquiry.roles.step, options).in_display_order()
        others = tuple(given for given in options.where if column_of(given) != plain(by))
        is_chosen = request.span.groups_among(groups)
        arguments["where"] = others + conditions_for(groups, is_chosen, column)
    return Question("concordance", arguments)
