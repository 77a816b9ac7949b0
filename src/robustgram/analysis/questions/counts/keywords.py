"""Find the words that one group uses more often than others do, or that rise or fall over time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Unpack

import numpy as np

from ....corpus.sources import Source
from ....options import TALLY_OPTIONS, listing_options, whole_number
from ....options.keywords import TallyOptions
from ....runtime.arrays import Bools, Doubles, Key, Longs
from ....runtime.errors import RobustgramError, UsageError, counted
from ...design.group_design import GroupDesign
from ...design.roles import ColumnRoles
from ...measurements.frequent_phrases import FrequentPhrases
from ...measurements.tallies import Items, Words, count_items
from ...numeric.codes import batch_slices, combine_codes, positions_in_runs, run_numbers
from ...results.keywords import FALLING, RISING, Keyword, Keywords
from ...results.result import answers_question
from ...statistics.counts.association import MILLION, log_likelihood
from ...statistics.counts.differences import Differences
from ...statistics.discoveries import q_values
from ...study.data import StudyData
from ..steps.arguments import check_fdr, check_top
from ..steps.cells import too_few_sources
from ..steps.groups import group_design_of
from ..steps.limits import check_sides
from .counted_text import CountedText, text_to_compare
from .judge import Judge, join, judge_of
from .opening import open_for_counting

_LONGEST_PHRASE = 8  # tokens
_MOST_COUNTS = 1 << 27  # cells times words in one pass over the corpus, at four bytes each


@listing_options(TALLY_OPTIONS)
@answers_question
def keywords(
    a: Source,
    b: Source | None = None,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    phrase_length: int = 1,
    top: int | None = None,
    fdr: float = 0.05,
    progress: bool | None = None,
    **options: Unpack[TallyOptions],
) -> Keywords:
    """List the words that mark each group or corpus, or that rise or fall over time.

    The result has a row for each word that has twice `min_count` uses, with the significant words
    first. The row's `group` is the group that the word marks, or "rising" or "falling". A word may
    mark several periods in a row, which its `span` then covers. A `log_ratio` of 1 means that the
    word is twice as frequent there as elsewhere, and 2 means four times.

    The groups are the two corpora `a` and `b`, or the values of the column `by`. `step`, `cluster`,
    `control` and `fdr` are as for `compare`, with the same choices if you give none. The evidence
    is counted in sources and not in tokens, so one author's favourite word does not mark a group.

    With a `phrase_length` of 2 or more, the commonest phrases of that many words are tested in
    place of single words. `top` keeps that many rows for each group.

    >>> import random, robustgram
    >>> def texts(words):
    ...     return [" ".join(random.choices(words.split(), k=99)) for _ in range(250)]
    >>> first = robustgram.keywords(texts("a b c d e f king"), texts("a b c d e f"))[0]
    >>> first.word, first.significant
    ('king', True)
    """
    check_top(top)
    check_fdr(fdr)
    whole_number(phrase_length, "--phrase-length", most=_LONGEST_PHRASE)
    has_two_corpora = b is not None
    roles = ColumnRoles.of_arguments(by, step, control, cluster, has_groups=has_two_corpora)
    if has_two_corpora == bool(by):  # both are given, or neither
        raise UsageError(
            "keywords needs either two corpora, or one with --by COLUMN. Give one of these, and "
            "not both."
        )

    study = open_for_counting([a] if b is None else [a, b], roles, options, progress)
    return keywords_in(study, group_design_of(study, roles), phrase_length, top, fdr)


def keywords_in(
    study: StudyData, group_design: GroupDesign, phrase_length: int, top: int | None, fdr: float
) -> Keywords:
    """Test the words, or the phrases, of a study that is open."""
    groups = group_design.groups.coarsened().in_display_order()
    text = text_to_compare(study, replace(group_design, groups=groups))
    check_sides(text.frame, groups, needs_training=False)
    judge = judge_of(text, groups, text.sum_by_cell(text.stretches.lengths))
    if judge is None:
        raise RobustgramError(
            f"No group is large enough to be judged. {too_few_sources(text.frame)}"
        )

    tested = _test_all(study, text, judge, phrase_length)
    judge.warn_of_few_sources(text.frame.cluster_noun, len(tested.names), fdr)
    q = q_values(tested.differences.p)
    is_significant = q <= fdr
    order = _rank(tested.differences, is_significant)
    result = Keywords(
        _rows(tested, judge, q, is_significant, _first_of_each_group(tested, order, top)),
        tested=len(order),
        discoveries=int(is_significant.sum()),
        fdr=fdr,
        groups=groups.names,
        are_adjusted=judge.design.has_controls,
    )
    result.notes = list(group_design.notes)
    result.true_spans = groups.true_spans
    return result


class _Tested(NamedTuple):
    names: list[Key]
    n_documents: Longs  # (n_words,): those that have the word
    differences: Differences


def _test_all(study: StudyData, text: CountedText, judge: Judge, phrase_length: int) -> _Tested:
    """Count and judge every word or phrase that is frequent enough, in passes over the corpus."""
    corpus = study.corpus
    fewest_uses = 2 * study.options.min_count
    items: Items = Words(corpus)
    candidates = np.flatnonzero(corpus.counts >= fewest_uses)[study.options.drop_top :]
    if phrase_length > 1:
        items = FrequentPhrases(corpus, phrase_length)
        candidates = np.arange(len(items.names))

    names = []
    n_documents = []
    parts = []
    shape = (len(text.cells), text.frame.n_groups)
    for batch in batch_slices(len(candidates), max(_MOST_COUNTS // (2 * sum(shape)), 1)):
        counts = count_items(corpus, items, candidates[batch], [text.spans], shape)
        # Copies and documents outside the groups may have had most of a candidate's uses.
        frequent = np.flatnonzero(counts.uses.sum(axis=0) >= fewest_uses)
        if len(frequent):
            names += [items.names[number] for number in candidates[batch][frequent].tolist()]
            n_documents.append(counts.texts.sum(axis=0)[frequent])
            parts.append(judge.differences(counts.uses[:, frequent], study.options.threads))
        del counts  # before the next pass makes its own
    if not parts:
        kind = f"phrase of {phrase_length} words" if phrase_length > 1 else "word"
        raise RobustgramError(
            f"No {kind} has the {counted(fewest_uses, 'use')} that a test needs. Add text, or give "
            "a smaller --min-count."
        )
    return _Tested(names, np.concatenate(n_documents), join(parts))


def _rank(differences: Differences, is_significant: Bools) -> Longs:
    """The order (n_words,) of the rows.

    Significant words come first, by the end of their interval that is nearer to 0. That favours a
    difference which is both large and well attested. The other words follow, by their p.
    """
    sure_ratios = np.where(differences.log_ratios > 0, differences.lows, -differences.highs)
    return np.lexsort((differences.p, -sure_ratios * is_significant, ~is_significant))


def _first_of_each_group(tested: _Tested, order: Longs, top: int | None) -> Longs:
    """The first `top` words of each list in `order`. A list has the same groups and direction."""
    if top is None:
        return order
    found = tested.differences
    is_lower = found.log_ratios < 0
    columns = [
        found.is_trend.astype(np.int64),
        found.firsts,
        found.lasts,
        is_lower.astype(np.int64),
    ]
    lists = combine_codes(columns, len(order))[order]
    by_list = lists.argsort(kind="stable")
    places = positions_in_runs(run_numbers(lists[by_list]))
    kept: Longs = order[np.sort(by_list[places < top])]
    return kept


def _rows(
    tested: _Tested, judge: Judge, q: Doubles, is_significant: Bools, words: Longs
) -> list[Keyword]:
    found = tested.differences
    sizes = (found.counts, found.tokens, found.other_counts, found.other_tokens)
    columns = {
        "log_ratio": found.log_ratios,
        "low": found.lows,
        "high": found.highs,
        "g2": log_likelihood(*sizes),
        "p": found.p,
        "q": q,
        "significant": is_significant,
        "count": found.counts.astype(np.int64),
        "other_count": found.other_counts.astype(np.int64),
        "rate": MILLION * found.counts / found.tokens,
        "other_rate": MILLION * found.other_counts / found.other_tokens,
        "documents": tested.n_documents,
    }
    figures = zip(*(column[words].tolist() for column in columns.values()), strict=True)
    span_of = cache(judge.groups.span)

    rows = []
    for word, values in zip(words.tolist(), figures, strict=True):
        first = int(found.firsts[word])
        span = span_of(first, int(found.lasts[word]))
        direction = RISING if found.log_ratios[word] > 0 else FALLING
        group = direction if found.is_trend[word] else judge.groups.names[first]
        cells = dict(zip(columns, values, strict=True))
        rows.append(Keyword(tested.names[word], group, span=span, **cells))
    return rows
