"""Say how often some words are used in each group, and whether that differs beyond chance."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from ....corpus.sources import Source
from ....options import TALLY_OPTIONS, listing_options
from ....options.keywords import TallyOptions
from ....runtime.arrays import Longs
from ....runtime.errors import RobustgramError, warn
from ...design.design import LEFT_OUT
from ...design.group_design import GroupDesign
from ...design.groups import Groups
from ...design.roles import ColumnRoles
from ...frame.building import frame_of
from ...numeric.codes import combine_codes, first_occurrences
from ...queries.lists import Words, read_words
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...queries.uses import count_uses_between
from ...results.frequencies import Frequencies, Frequency
from ...results.keywords import FALLING, RISING
from ...results.result import answers_question
from ...senses.finder import QueryFinder
from ...statistics.counts.association import MILLION
from ...statistics.counts.rates import rate_intervals
from ...statistics.discoveries import q_values
from ...study.choices import File
from ...study.data import StudyData
from ...study.index import WordIndex
from ..steps.arguments import check_fdr
from ..steps.cells import too_few_sources
from ..steps.groups import group_design_of
from ..steps.limits import check_groups, check_number_of_groups
from .counted_text import CountedText, text_to_compare
from .judge import judge_of
from .opening import open_for_counting

_MOST_ROWS = 1_000_000


@listing_options(TALLY_OPTIONS)
@answers_question
def frequency(
    corpus: Source,
    words: Words,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    fdr: float = 0.05,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TallyOptions],
) -> Frequencies:
    """Count some words in each group or period, and test whether their rates differ.

    The result has a row for each word and group. The row's `rate` is the word's uses in a million
    tokens, and `low` and `high` are the ends of its 95% confidence interval. That interval allows
    for a word's coming in bursts, and for the habits of each source. `difference` says how the
    groups differ most clearly, and `significant` whether that is beyond chance.

    The groups are the values of the column `by`. Without it, the whole corpus is one group. `step`,
    `cluster`, `control` and `fdr` are as for `compare`, with the same choices if you give none. The
    controls bear on the test and on its `log_ratio`. The rates are always the plain ones.

    A word may also be a set such as "colour|color" or "boil*", a phrase such as "free trade", or a
    sense cluster such as "energy:vigour". A sense cluster needs `labels`, which is the table in
    which you named the clusters that `senses` found.

    >>> import robustgram
    >>> (row,) = robustgram.frequency(["The king spoke.", "A queen."], "king|queen")
    >>> row.count, row.documents, row.rate
    (2, 2, 400000.0)
    """
    check_fdr(fdr)
    roles = ColumnRoles.of_arguments(by, step, control, cluster)
    typed_words = read_words(words)
    finder = QueryFinder(labels)

    study = open_for_counting([corpus], roles, options, progress, may_have_phrase(typed_words))
    group_design = group_design_of(study, roles)
    return frequency_in(study, group_design, finder.find(study, typed_words), fdr)


def frequency_in(
    study: StudyData, group_design: GroupDesign, queries: Sequence[Query], fdr: float
) -> Frequencies:
    """Count the `queries` in a study that is open."""
    group_design = group_design.in_display_order()
    groups = group_design.groups
    if len(groups) * len(queries) > _MOST_ROWS:
        raise RobustgramError(
            f"{len(queries):,} words in {len(groups):,} groups make more than {_MOST_ROWS:,} rows. "
            "Join groups into periods with --step, or ask about fewer words."
        )
    check_number_of_groups(groups)

    tests = _test(study, group_design, queries, fdr)  # first, since it needs most memory
    frame = frame_of(study, group_design.for_describing(), cut_documents=True)
    check_groups(frame, groups)
    describer = _Describer(CountedText(frame), groups)
    rows = []
    for query in queries:
        rows += describer.rows(query, study.index, tests.get(query, {}))
    middles = None if groups.middles is None else groups.middles.tolist()
    are_adjusted = bool(group_design.controls)
    result = Frequencies(rows, groups.column_name, middles, are_adjusted)
    result.notes = group_design.notes_for_describing()
    result.true_spans = groups.true_spans
    return result


class _Describer:
    """Gives each group's count and rate. A "part" is the text of one cluster in one group."""

    def __init__(self, text: CountedText, groups: Groups) -> None:
        self._text = text
        self._groups = groups
        frame = text.frame
        lengths = text.stretches.lengths
        clusters = frame.unit_clusters[text.stretches.units]
        self._stretch_parts = combine_codes([text.stretch_groups, clusters], len(clusters))
        self._part_groups = text.stretch_groups[first_occurrences(self._stretch_parts)]
        self._part_tokens = np.bincount(self._stretch_parts, lengths).astype(float)
        self._group_tokens = text.sum_by_group(lengths)
        self._group_documents = text.count_texts(lengths)

    def rows(self, query: Query, index: WordIndex, test: dict[str, Any]) -> list[Frequency]:
        """A row for each group. `test` has the cells that all the query's rows share."""
        groups = self._groups
        stretches = self._text.stretches
        uses = count_uses_between(query, index, stretches.starts, stretches.stops)
        counts = self._text.sum_by_group(uses)
        documents = self._text.count_texts(uses)
        repeats = self._count_with_copies(query, index) - counts
        part_uses = np.bincount(self._stretch_parts, uses).astype(float)
        lows, highs = rate_intervals(part_uses, self._part_tokens, self._part_groups, len(groups))

        rows = []
        for group, tokens in enumerate(self._group_tokens.tolist()):
            has_interval = not np.isnan(lows[group])
            row = Frequency(
                word=query.name,
                group=groups.names[group],
                count=int(counts[group]),
                documents=int(documents[group]),
                rate=MILLION * int(counts[group]) / tokens if tokens else None,
                low=MILLION * float(lows[group]) if has_interval else None,
                high=MILLION * float(highs[group]) if has_interval else None,
                span=groups.label(group),
                tokens=tokens,
                all_documents=int(self._group_documents[group]),
                repeats=int(repeats[group]),
                note="" if has_interval else self._why_no_interval(tokens),
                **test,
            )
            rows.append(row)
        return rows

    def _count_with_copies(self, query: Query, index: WordIndex) -> Longs:
        """The uses in each group (n_groups,), including those in repeated text."""
        frame = self._text.frame
        bounds = frame.corpus.documents
        uses = count_uses_between(query, index, bounds[:-1], bounds[1:])
        is_kept = frame.design_groups != LEFT_OUT
        totals = np.bincount(frame.design_groups[is_kept], uses[is_kept], len(self._groups))
        return totals.astype(np.int64)

    def _why_no_interval(self, n_tokens: int) -> str:
        if not n_tokens:
            return "the group has no text, or only text that repeats earlier text"
        return f"an interval needs several {self._text.frame.cluster_noun}"


def _test(
    study: StudyData, group_design: GroupDesign, queries: Sequence[Query], fdr: float
) -> dict[Query, dict[str, Any]]:
    """The cells of the test, by their names, for each query that has a use that counts."""
    groups = group_design.groups
    if len(groups) < 2:
        return {}
    text = text_to_compare(study, group_design)
    judge = judge_of(text, groups, text.sum_by_cell(text.stretches.lengths))
    if judge is None:
        warn(f"The groups are counted, but not compared. {too_few_sources(text.frame)}")
        return {}

    counts_by_query = {}
    for query in queries:
        uses = count_uses_between(query, study.index, text.stretches.starts, text.stretches.stops)
        if uses.any():
            counts_by_query[query] = text.sum_by_cell(uses)
    if not counts_by_query:
        return {}
    found = judge.differences(np.column_stack([*counts_by_query.values()]), study.options.threads)
    judge.warn_of_few_sources(text.frame.cluster_noun, len(counts_by_query), fdr)
    q = q_values(found.p)

    tests = {}
    for number, query in enumerate(counts_by_query):
        side = judge.shown_span(found.firsts[number], found.lasts[number])
        tests[query] = {
            "difference": _describe(side, found.log_ratios[number] >= 0, found.is_trend[number]),
            "side": side,
            "log_ratio": float(found.log_ratios[number]),
            "log_ratio_low": float(found.lows[number]),
            "log_ratio_high": float(found.highs[number]),
            "p": float(found.p[number]),
            "q": float(q[number]),
            "significant": bool(q[number] <= fdr),
        }
    return tests


def _describe(side: str, is_higher: bool, is_trend: bool) -> str:
    if is_trend:
        return RISING if is_higher else FALLING
    return f"higher in {side}" if is_higher else f"lower in {side}"
