"""List a word's passages a page at a time, in the order of the groups' column and of the texts."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...reports.page_data import Row
from ...runtime.errors import RobustgramError
from ..design.groups import Groups
from ..design.roles import ColumnRoles
from ..queries.nearby import Reach
from ..questions.concordance import find_hits, groups_of_hits, passage_of
from ..questions.steps.groups import group_design_of
from ..senses.finder import QueryFinder
from ..study.data import StudyData
from .page_rows import cited_cells, passage_row, shown_metadata
from .redaction import Redaction

NEAR_WINDOW = 15  # tokens, within which the word `near` must stand
_PAGE_SIZE = 50  # passages
_WIDTH = 160  # characters on each side
_CELL_WIDTH = 200  # characters of each cell of a passage's document


@dataclass(frozen=True)
class PassageRequest:
    word: str
    near: str | None  # a second word that each passage must have
    roles: ColumnRoles  # its `by` and `step` make the groups, and all its columns are cited
    group_label: str  # of the one group that is wanted, or "" for all
    page: int  # from 1. A number past the end gives the last page.


@dataclass(frozen=True)
class PassageList:
    rows: list[Row]  # those of one page
    total: int  # passages on all the pages
    page: int
    group_sizes: list[tuple[str, int]]  # the label of each group that has passages, and how many
    true_spans: dict[str, str]  # such as "1790–1799" for the label "1780–1799"
    where: str | None  # the value of --where that picks the wanted group, if there is one

    def for_page(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "total": self.total,
            "page": self.page,
            "size": _PAGE_SIZE,
            "spans": self.group_sizes,
            "true_spans": self.true_spans,
        }


def list_passages(study: StudyData, finder: QueryFinder, request: PassageRequest) -> PassageList:
    """One page of the passages. A hit is a use of the word that the request asks for."""
    reach = Reach.of_arguments(NEAR_WINDOW)
    hits = find_hits(study, finder, request.word, request.near, reach)
    offsets = hits.offsets[study.listing_order(hits.offsets)]
    documents = study.corpus.documents_at(offsets)
    by = request.roles.by
    groups = groups_of_hits(study, request.roles, documents)  # `groups.codes` is (n_hits,)
    labels = [groups.label(group) for group in range(len(groups))]

    order = np.arange(len(offsets))  # the indices of the hits to list
    if by:  # sort by group, and within a group such as 1900–1919 by each document's year
        by_column = study.columns({by: "--by"})[by]
        values = by_column.values[documents]
        order = np.lexsort((values, groups.codes))
    where = None
    if request.group_label and request.group_label in labels:
        group = labels.index(request.group_label)
        order = order[groups.codes[order] == group]
        where = _condition_for(by, groups, group)
    elif request.group_label:  # no group has this label, so nothing is listed
        order = order[:0]

    n_pages = max(math.ceil(len(order) / _PAGE_SIZE), 1)
    page = min(max(request.page, 1), n_pages)
    redaction = Redaction.for_corpus(study.sources().paths, may_quote=True)
    cited_columns = _columns_of_question(study, request.roles)
    rows = []
    for hit in order[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE].tolist():
        passage = passage_of(hits.quote(int(offsets[hit]), _WIDTH))
        row = passage_row(passage, redaction)
        row["span"] = labels[groups.codes[hit]]
        row["cells"] = shown_metadata(passage, _CELL_WIDTH)
        row["cited"] = cited_cells(passage, cited_columns)
        rows.append(row)

    sizes = np.bincount(groups.codes, minlength=len(groups)).tolist()
    group_sizes = [
        (label, size) for label, size in zip(labels, sizes, strict=True) if label and size
    ]
    return PassageList(rows, len(order), page, group_sizes, groups.true_spans, where)


def _columns_of_question(study: StudyData, roles: ColumnRoles) -> list[str]:
    """The columns that make the groups, are held fixed or name the sources, whoever chose them."""
    names = list(roles.needed_columns)
    with suppress(RobustgramError):  # passages can be listed for groups that cannot be compared
        design = group_design_of(study, roles)
        names += [control.name for control in design.controls]
        if design.clusters:
            names.append(design.clusters.name)
    return list(dict.fromkeys(names))


def _condition_for(by: str | None, groups: Groups, group: int) -> str | None:
    """The value of --where that picks one group, such as "year=1900..1919"."""
    start = str(groups.names[group])
    end = groups.ends[group]
    # A group such as "0.5 to under 1" leaves out its upper end, which --where cannot do.
    if end.startswith("under"):
        return None
    return f"{by}={start}" if start == end else f"{by}={start}..{end}"
