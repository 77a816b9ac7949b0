"""Rank words by how much their use differs between corpora, groups or the values of a column.

Each word is compared between two sides. With two groups, the sides are those groups. With more,
each word gets the split into two sides at which it differs most. A query is a word, or anything
else that the user may name in place of one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from ....corpus.sources import Source
from ....model.model import Model
from ....options import listing_options
from ....options.keywords import TrainOptions
from ....runtime.errors import UsageError
from ....runtime.progress import Progress
from ...design.group_design import GroupDesign
from ...design.groups import Groups
from ...design.roles import ColumnRoles
from ...frame.building import frame_of
from ...queries.lists import Words, read_optional_words
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...results.comparison import Comparison
from ...results.result import answers_question
from ...senses.finder import QueryFinder
from ...statistics.score_bootstrap import draws_per_word
from ...study.choices import EmbedderFunction, File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.arguments import Drift, check_drift, check_fdr, check_top
from ..steps.batches import map_in_batches
from ..steps.groups import extras_for, group_design_of
from ..steps.limits import check_sides, testable_words, warn_of_few_sources
from ..steps.observer import observer_of
from .checks import rows_of_rare_words
from .comparer import Comparer, side_names
from .explaining import Explainer
from .ranking import rank_findings

_MOST_EXPLAINED = 200  # rows that get flags and reasons, unless `top` or `words` says how many


@listing_options()
@answers_question
def compare(
    a: Source,
    b: Source | None = None,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    model: Model | File | None = None,
    words: Words | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    reasons: bool = False,
    drift: Drift = "remove",
    transform: File | None = None,
    embedder: EmbedderFunction | None = None,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Comparison:
    """Rank words by how much their use differs between corpora, periods or groups.

    The result has a row for each word. The row's `effect` is 0 if the word has the same contexts on
    both sides, and 1 if the contexts are unrelated. `significant` says whether the difference is
    too clear to be put down to chance.

    The groups are the two corpora `a` and `b`, or the values of the column `by`. `where` picks some
    of those values, and `step` cuts numbers or dates into periods of that length. Numbers and dates
    are taken in order. Each word then gets a change point, `turn`, which is the first value after
    the word's greatest change.

    Documents that share a value of the column `cluster`, such as an author, count as one source.
    The columns in `control` are held fixed, which means that only documents that are alike in them
    are compared.

    If you give no `cluster`, a column such as the author is chosen for you, provided that documents
    with the same value in it are more alike than others. If the groups overlap in time but differ
    in their dates, the date is held fixed too. The result's `notes` say what was chosen. Give
    `cluster="none"` or `control="none"` to turn these choices off.

    All words are tested, unless you list some as `words`. A word may also be a set such as
    "colour|color" or "boil*", a phrase such as "free trade", or a sense cluster such as
    "energy:vigour". A sense cluster needs `labels`, which is the table in which you named the
    clusters that `senses` found.

    `top` limits the number of rows, and never drops a significant word in favour of one that is
    not. `reasons` adds the context words that set the sides apart, and a typical passage from each
    side. `fdr` is the false discovery rate: the share of the significant words that may be so by
    luck.

    With a `model` of pretrained vectors, nothing is trained. If you also give the `transform`
    matrix that belongs to those vectors, each use gets its vector as in the R package conText.
    `embedder` is a function of your own that gives each use a vector, as for `Study.uses`.

    The language as a whole differs between groups. That general change is subtracted, so that the
    result shows only what is particular to each word. Give `drift="keep"` to leave the general
    change in.

    >>> import random, robustgram
    >>> def texts(*topics):
    ...     return [" ".join(random.choices(topic.split(), k=40)) for topic in topics * 100]
    >>> early = texts("cat dog barn hay rat mouse", "screen disk file key chip")
    >>> late = texts("cat dog barn hay rat", "screen disk file key chip mouse")
    >>> first = robustgram.compare(early, late, dim=8, sample=0, epochs=2).changes[0]
    >>> first.word, first.significant
    ('mouse', True)
    """
    check_top(top)
    check_fdr(fdr)
    check_drift(drift)
    has_two_corpora = b is not None
    roles = ColumnRoles.of_arguments(by, step, control, cluster, has_groups=has_two_corpora)
    typed_words = read_optional_words(words)
    if has_two_corpora == bool(by):  # both are given, or neither
        raise UsageError(
            "compare needs either two corpora, or one with --by COLUMN. Give one of these, and "
            "not both."
        )
    request = StudyRequest(
        options,
        Progress(progress),
        extras_for(roles, with_text=reasons or may_have_phrase(typed_words)),
        VectorArguments(model=model, transform=transform, embedder=embedder),
        may_train_on_ray=False,  # any workers of Ray test the words, and do not train the model
    )
    finder = QueryFinder(labels)

    study = open_study([a] if b is None else [a, b], request)
    group_design = group_design_of(study, roles)
    queries = finder.find(study, typed_words)
    return compare_in(study, group_design, drift, queries, top, fdr, reasons)


def compare_in(
    study: StudyData,
    group_design: GroupDesign,
    drift: Drift,
    listed: Sequence[Query] = (),
    top: int | None = None,
    fdr: float = 0.05,
    reasons: bool = False,
) -> Comparison:
    """Compare the `listed` queries, or all words if none is listed, in a study that is open."""
    # If there are very many numbers or dates, adjacent ones are joined.
    groups = group_design.groups.coarsened()
    group_design = replace(group_design, groups=groups)
    design = group_design.for_comparing()
    frame = frame_of(study, design)  # which documents count, and which of them are independent
    check_sides(frame, groups, needs_training=study.model_source.is_own)

    queries = listed or testable_words(study)
    observer = observer_of(study, design, drift)  # turns a word's uses into a regression's data
    comparer = Comparer(observer, group_design, study.options.min_count)
    # With `top`, neighbours are listed afterwards, and only for the words that stay.
    measure = partial(
        comparer.measure, n_draws=draws_per_word(len(queries)), with_neighbours=not top
    )
    outcomes = map_in_batches(study, observer, queries, measure, study.progress, may_use_ray=True)

    findings = [finding for finding in outcomes if finding]
    # Only listed words are reported as too rare. If none is listed, this zip is empty.
    rare_queries = [query for query, finding in zip(listed, outcomes, strict=False) if not finding]
    n_tested = len(findings)
    rare_rows = rows_of_rare_words(study, comparer, rare_queries, is_fatal=n_tested == 0)
    evidence = [finding.evidence for finding in findings]
    warn_of_few_sources(frame, evidence, fdr, has_controls=bool(design.controls))
    ranked, n_discoveries, least_p = rank_findings(findings, fdr, top)
    del outcomes, findings, evidence  # the rows of all words take much memory

    n_explained = top or len(listed) or _MOST_EXPLAINED
    explainer = Explainer(study, comparer, design.clusters, reasons, with_neighbours=bool(top))
    rows = explainer.explain(ranked, n_explained) + rare_rows
    name_a, name_b = _names_of_sides(groups)
    comparison = Comparison(
        name_a,
        name_b,
        rows[:top],
        tested=n_tested,
        discoveries=n_discoveries,
        fdr=fdr,
        groups=groups.names,
        least_p=least_p,
    )
    comparison.notes = list(group_design.notes)
    comparison.true_spans = groups.true_spans
    return comparison


def _names_of_sides(groups: Groups) -> tuple[str, str]:
    """What the sides are called in the headings, which must fit every word's split."""
    if len(groups) == 2:
        return side_names(groups, split=0)
    if groups.are_ordered:
        return "before", "after"
    return "one group", "the others"
