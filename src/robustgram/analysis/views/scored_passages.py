"""List the passages of a group by their score on a concept. A passage has about a hundred words."""

import numpy as np

from ...reports.page_data import Content
from ...runtime.arrays import Longs
from ..design.design import LEFT_OUT
from ..measurements.word_space import word_space_of
from ..questions.concordance import passage_of
from ..questions.score.documents import scale_of, score_documents
from ..questions.score.explaining import extremity_of_passages
from ..questions.steps.passages import passage_cuts, quote_passage
from .answer import Answer, part_of_view
from .concepts import Seeds
from .page_rows import shown_metadata
from .paging import Paging
from .scope import Scope
from .spans import Span

_PAGE_SIZE = 20  # passages
_CELL_WIDTH = 200  # characters of each cell of a passage's document


@part_of_view
def list_by_score(
    scope: Scope, seeds: Seeds, span: Span, lowest_first: bool, paging: Paging
) -> Answer:
    study = scope.study
    concept, _ = seeds.find(scope)
    word_values = concept.word_values(word_space_of(study))
    scale = scale_of(study, score_documents(study, word_values))
    extremity = extremity_of_passages(study, word_values, scale)

    starts = passage_cuts(study)[:-1]
    their_groups = scope.frame.document_groups[study.corpus.documents_at(starts)]
    is_wanted = (their_groups != LEFT_OUT) & span.groups_among(scope.groups)[their_groups]
    passages = np.flatnonzero(is_wanted)
    sign = 1 if lowest_first else -1
    order = np.argsort(sign * extremity[passages], kind="stable")
    return Answer(_listing(scope, passages[order], paging))


def _listing(scope: Scope, passages: Longs, paging: Paging) -> Content:
    """One page of the `passages`, which are indices into the study's cuts."""
    cuts = passage_cuts(scope.study)
    shown, content = paging.cut(passages, _PAGE_SIZE)
    rows = []
    progress = scope.study.progress
    with progress.bar("Quoting the passages", len(shown), "passages", keep=False) as advance:
        for passage in shown:
            start, stop = cuts[passage : passage + 2].tolist()
            text, quotation = quote_passage(scope.study, start, stop)
            row = scope.passage_row(quotation, start)
            del row["left"], row["match"], row["right"]
            cells = shown_metadata(passage_of(quotation), _CELL_WIDTH)
            rows.append(row | {"passage": text, "cells": cells})
            advance(1, "")
    return content | {"rows": rows}
