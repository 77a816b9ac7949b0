"""List the words that stand near a query, and say which of them were gained or lost."""

from collections.abc import Sequence
from typing import Unpack

from ....corpus.sources import Source
from ....options import TALLY_OPTIONS, listing_options
from ....options.keywords import TallyOptions
from ....runtime.errors import RobustgramError, counted, list_some, warn
from ...design.group_design import GroupDesign
from ...design.roles import ColumnRoles
from ...queries.lists import Words, read_words
from ...queries.nearby import Reach, Side
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...results.collocates import Collocates
from ...results.result import answers_question
from ...senses.finder import QueryFinder
from ...study.choices import File
from ...study.data import StudyData
from ..steps.arguments import check_fdr, check_top
from ..steps.cells import too_few_sources
from ..steps.groups import group_design_of
from ..steps.limits import check_groups
from .collocate_counter import FEWEST_TESTED_USES, CollocateCounter
from .counted_text import CountedText, text_to_compare
from .opening import open_for_counting

_MOST_QUERIES = 1000


@listing_options(TALLY_OPTIONS)
@answers_question
def collocates(
    corpus: Source,
    words: Words,
    *,
    window: int = 5,
    side: Side = "both",
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TallyOptions],
) -> Collocates:
    """List the words that stand within `window` tokens of some words, in each group or period.

    The result has a row for each word, group and collocate, with the highest `log_dice` first.
    `side` may be "left" or "right", to look only before or after the word. `top` keeps that many
    collocates for each word and group, and `min_count` keeps those that stand there so often.

    The groups are the values of the column `by`. The result's `changes` are then the collocates
    that were gained or lost beyond chance, or that one group has more than others. `step`,
    `cluster`, `control` and `fdr` are as for `compare`, with the same choices if you give none.

    A word may also be a set, a pattern, a phrase or a sense cluster, as for `frequency`. To read a
    collocate's passages, call `concordance` with it as `near`, and the same `window` and `side`.

    >>> import robustgram
    >>> texts = ["We want free trade.", "Free trade is fair.", "Free men vote."]
    >>> first = robustgram.collocates(texts, "free", window=1, side="right")[0]
    >>> first.collocate, first.count, round(first.log_dice, 2)
    ('trade', 2, 13.68)
    """
    check_top(top)
    check_fdr(fdr)
    reach = Reach.of_arguments(window, side)
    roles = ColumnRoles.of_arguments(by, step, control, cluster)
    typed_words = read_words(words)
    if len(typed_words) > _MOST_QUERIES:
        raise RobustgramError(
            f"collocates takes up to {_MOST_QUERIES:,} words, and was given {len(typed_words):,}. "
            "Ask about fewer, or get the counts of all pairs of words from robustgram count."
        )
    finder = QueryFinder(labels)

    study = open_for_counting([corpus], roles, options, progress, may_have_phrase(typed_words))
    group_design = group_design_of(study, roles)
    queries = finder.find(study, typed_words)
    min_count = options.get("min_count") or 1  # the study's own limit is for training
    return collocates_in(study, group_design, queries, reach, min_count, top, fdr)


def collocates_in(
    study: StudyData,
    group_design: GroupDesign,
    queries: Sequence[Query],
    reach: Reach,
    min_count: int,
    top: int | None,
    fdr: float,
) -> Collocates:
    """List the collocates of the `queries` in a study that is open."""
    group_design = group_design.in_display_order()
    groups = group_design.groups
    text = text_to_compare(study, group_design)
    check_groups(text.frame, groups)

    by = groups.column_name
    spans = [groups.label(group) for group in range(len(groups))]
    result = Collocates(by, fdr)
    for query in queries:
        counter = CollocateCounter(study, text, groups, query, reach, min_count)
        tests = {test.collocate: test for test in counter.tests(fdr)}
        scores = counter.scores()
        if not result:  # a figure has room for one word, which is the first that has collocates
            result.keep_for_figure(scores.rows(scores.to_draw(), tests))
        result += scores.rows(scores.first(top), tests)
        result.changes += [test for test in tests.values() if test.significant]
        result.tested[query.name] = len(tests)
        result.uses[query.name] = dict(zip(spans, counter.uses.tolist(), strict=True))
    _warn_of_gaps(result, text, min_count)
    result.notes = list(group_design.notes) if by else []
    result.true_spans = groups.true_spans
    return result


def _warn_of_gaps(result: Collocates, text: CountedText, min_count: int) -> None:
    """Warn of the words that have no collocate, and of those that have none that was tested."""
    listed_words = {row.word for row in result}
    lonely_words = [word for word in result.uses if word not in listed_words]
    if lonely_words:
        advice = (
            "a larger --window, or a smaller --min-count" if min_count > 1 else "a larger --window"
        )
        warn(
            f"No word stands {counted(min_count, 'time')} or more near {list_some(lonely_words)}. "
            f"Try {advice}."
        )
    untested_words = [word for word, n_tested in result.tested.items() if not n_tested]
    if untested_words and text.frame.n_groups > 1:
        warn(
            f"The collocates of {list_some(untested_words)} are listed, but the groups are not "
            f"compared. For that, a collocate must stand near the word {FEWEST_TESTED_USES} times. "
            f"{too_few_sources(text.frame)}"
        )
