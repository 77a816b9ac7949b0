"""Find the passages in which a word occurs, as they were written."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from ...corpus.encoded import Extras
from ...corpus.sources import Source
from ...options import CONCORDANCE_OPTIONS, listing_options, whole_number
from ...options.keywords import ConcordanceOptions
from ...runtime.arrays import Longs
from ...runtime.errors import UnknownWordError, UsageError, counted, warn
from ...runtime.progress import Progress
from ..design.cutting import groups_of_column
from ..design.design import LEFT_OUT
from ..design.groups import Groups
from ..design.roles import ColumnRoles
from ..queries.nearby import Reach, Side, find_nearby
from ..queries.query import Query
from ..queries.uses import offsets_of
from ..results.passages import Passage, Passages
from ..results.result import answers_question
from ..senses.finder import QueryFinder
from ..study.choices import File
from ..study.data import StudyData
from ..study.opening import StudyRequest, open_study
from ..study.quoting import Quotation
from .steps.arguments import check_top
from .steps.limits import warn_if_unwritten


@listing_options(CONCORDANCE_OPTIONS)
@answers_question
def concordance(
    corpus: Source,
    word: str,
    near: str | None = None,
    *,
    window: int = 10,
    side: Side = "both",
    width: int = 50,
    by: str | None = None,
    step: float | str | None = None,
    top: int | None = None,
    labels: File | None = None,
    **options: Unpack[ConcordanceOptions],
) -> Passages:
    """List every use of a word or phrase, in order, with about `width` characters on each side.

    With `near`, a use is listed only if that other word stands within `window` tokens of the use.
    `side` may be "left" or "right", if that word must stand before or after the use.
    `by` sorts the uses into the groups of a column, and `step` cuts a column of numbers or dates
    into periods of that length. `top` keeps at most that many uses from each group, evenly spaced
    through the group.

    A word may also be a set such as "colour|color", a phrase such as "free trade", or a sense
    cluster such as "energy:vigour". A sense cluster needs `labels`, which is the table in which you
    named the clusters that `senses` found.

    >>> import robustgram
    >>> (passage,) = robustgram.concordance(["The King spoke.", "A queen."], "king")
    >>> passage.left, passage.match, passage.right
    ('The ', 'King', ' spoke.')
    """
    reach = Reach.of_arguments(window, side)
    whole_number(width, "--width")
    check_top(top)
    for name, value in options.items():
        if name not in CONCORDANCE_OPTIONS and value is not None:
            raise UsageError(
                f"A concordance does not use {name}, so leave that option out. The options that a "
                f"concordance takes are {', '.join(CONCORDANCE_OPTIONS)}."
            )
    roles = ColumnRoles.of_arguments(by, step)
    finder = QueryFinder(labels)
    extras = Extras(roles.needed_columns, every_column=True, text=True)

    study = open_study([corpus], StudyRequest(options, Progress(), extras))
    warn_if_unwritten(study)
    hits = find_hits(study, finder, word, near, reach)
    if not len(hits.offsets):
        n_uses = counted(hits.query.count_uses(study.corpus.counts), "time")
        on_side = "" if side == "both" else f", with that word on its {side}"
        warn(
            f"{word!r} occurs {n_uses}, but never within {window} words of {near!r}{on_side}, so "
            "there are no passages to show. Try a larger --window."
        )
    documents = study.corpus.documents_at(hits.offsets)
    groups = groups_of_hits(study, roles, documents)

    passages = []
    totals = {}
    for group, offsets in _offsets_by_group(hits.offsets, groups.codes).items():
        label = groups.label(group)
        totals[label] = len(offsets)
        shown = _evenly_spaced(offsets, top)
        for offset in shown[study.listing_order(shown)].tolist():
            passage = passage_of(hits.quote(offset, width))
            if by:
                passage = replace(passage, group=groups.names[group], span=label)
            passages.append(passage)

    origins = study.corpus.origins
    files = origins.files.codes[documents] if origins else documents
    result = Passages(passages, totals, files=len(np.unique(files)))
    labels_of_groups = [groups.label(group) for group in range(len(groups))]
    result.empty_groups = [label for label in labels_of_groups if label and label not in totals]
    result.true_spans = groups.true_spans
    return result


@dataclass(frozen=True)
class Hits:
    """The uses of a query that a concordance lists."""

    study: StudyData
    query: Query
    offsets: Longs  # (n_hits,): the token offset at which each use starts, in rising order
    # With `near`, this has the first and last token of the nearby word for each of the `offsets`.
    nearby: dict[int, tuple[int, int]]

    def quote(self, offset: int, width: int) -> Quotation:
        """Quote one of the uses, so widely that any nearby word is in the passage."""
        last_offset = self.query.last_token(offset)
        return self.study.quoter.quote(offset, last_offset, width, self.nearby.get(offset, ()))


def find_hits(
    study: StudyData, finder: QueryFinder, word: str, near: str | None, reach: Reach
) -> Hits:
    """The uses of `word`. With `near`, only the uses that have that word within `reach`."""
    query = finder.find_one(study, word)
    near_query = None if near is None else finder.find_one(study, near)
    offsets = offsets_of(query, study.index)
    if not len(offsets):
        advice = study.corpus.vocabulary.advice(word)
        if not advice.startswith("Did you mean"):
            advice = "Check its spelling."
        raise UnknownWordError(f"{word!r} does not occur in the corpus. {advice}")
    if near_query is None:
        return Hits(study, query, offsets, {})
    if not near_query.count_uses(study.corpus.counts):
        raise UnknownWordError(f"{near!r} does not occur in the corpus. Check its spelling.")
    nearby = find_nearby(study, query, near_query, reach)
    return Hits(study, query, np.array(list(nearby), np.int64), nearby)


def groups_of_hits(study: StudyData, roles: ColumnRoles, documents: Longs) -> Groups:
    """The groups of --by, whose `codes` give the group of each hit and not of each document.

    `documents` (n_hits,) has the document of each hit. A last group with no name is added, for the
    hits that have no value in the column. Without --by, all the hits are in that group.
    """
    groups = Groups.named([], np.full(len(documents), LEFT_OUT))
    if roles.by:
        column = study.columns({roles.by: "--by"})[roles.by]
        groups = groups_of_column(column, roles.step, study.options).in_display_order()
        groups = replace(groups, codes=groups.codes[documents])
    codes = np.where(groups.codes == LEFT_OUT, len(groups), groups.codes)
    return replace(groups, names=[*groups.names, ""], ends=[*groups.ends, ""], codes=codes)


def passage_of(quotation: Quotation) -> Passage:
    return Passage(
        quotation.file,
        quotation.line,
        quotation.left,
        quotation.match,
        quotation.right,
        quotation.metadata,
    )


def _offsets_by_group(offsets: Longs, groups: Longs) -> dict[int, Longs]:
    """The `offsets` (n_hits,) of each of the `groups` (n_hits,) that occurs, by rising group."""
    sizes = np.bincount(groups)
    parts = np.split(offsets[groups.argsort(kind="stable")], sizes.cumsum())
    return {group: parts[group] for group in np.flatnonzero(sizes).tolist()}


def _evenly_spaced(offsets: Longs, top: int | None) -> Longs:
    """Cut the offsets into `top` equal stretches, and take the one in the middle of each.

    If `top` is None, or there are no more offsets than that, all are taken.
    """
    n_shown = min(top or len(offsets), len(offsets))
    middles = (2 * np.arange(n_shown) + 1) * len(offsets) // (2 * n_shown)
    shown: Longs = offsets[middles]
    return shown
