"""Regress a word's uses on the terms of a formula.

A term is one part of a formula: `party * gender` has the terms party, gender and party:gender. A
term's levels are the values that it is judged at, such as each party. A query is a word, or
anything else that the user may name in place of one.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Unpack

import numpy as np

from ....corpus.encoded import Extras
from ....corpus.sources import Source
from ....model.model import Model
from ....options import listing_options
from ....options.keywords import TrainOptions
from ....runtime.errors import RobustgramError, list_some, warn
from ....runtime.progress import Progress
from ...design.design import Design
from ...design.roles import ColumnRoles
from ...frame.building import frame_of
from ...frame.frame import Frame
from ...queries.lists import Words, read_optional_words
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...results.regression import Estimate, Regression
from ...results.result import answers_question
from ...senses.finder import QueryFinder
from ...statistics.discoveries import q_values
from ...statistics.effects import lower_ends
from ...statistics.pooled_null import judge
from ...statistics.score_bootstrap import draws_per_word
from ...study.choices import EmbedderFunction, File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.arguments import Drift, check_drift, check_fdr, check_top
from ..steps.batches import map_in_batches
from ..steps.limits import describe_minimum, testable_words, warn_of_few_sources
from ..steps.observer import observer_of
from ..steps.safe_defaults import safe_choices
from .checks import check_terms
from .estimator import Estimator, TermFinding

if TYPE_CHECKING:
    from ...design.formulas import Formula


@listing_options()
@answers_question
def regress(
    corpus: Source,
    words: Words | None = None,
    *,
    formula: str,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    model: Model | File | None = None,
    drift: Drift = "remove",
    transform: File | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    embedder: EmbedderFunction | None = None,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Regression:
    """Say how much each term of a `formula`, such as "party * gender + age", shapes a word's use.

    A term is a part of the formula, such as party, and its levels are its values, such as each
    party. Each term is judged with the other terms held fixed. The term gets an effect, a 95%
    confidence interval and a p-value, and each of its levels gets neighbours and a fitted vector.
    An effect of 0 means that the word has the same contexts at all levels, and 1 that the contexts
    are unrelated.

    Documents that share a value of the column `cluster`, such as an author, count as one source.
    The columns in `control` are held fixed too, but they are not tested, so the result has no rows
    for them.

    If you give no `cluster`, a column such as the author is chosen for you, provided that documents
    with the same value in it are more alike than others. If a term's levels overlap in time but
    differ in their dates, the date is held fixed too. The result's `notes` say what was chosen.
    Give `cluster="none"` or `control="none"` to turn these choices off.

    Without `words`, all words are tested, and the words with the lowest p come first. With `words`,
    the rows keep the order of your list. In both cases, `top` keeps only that many words from the
    start. `fdr` is the false discovery rate, as in `compare`.

    A word may also be a set such as "colour|color", a phrase such as "free trade", or a sense
    cluster such as "energy:vigour". A sense cluster needs `labels`, which is the table in which you
    named the clusters that `senses` found.

    With a `model` of pretrained vectors, nothing is trained. If you also give the `transform`
    matrix that belongs to those vectors, each use gets its vector as in the R package conText.
    `embedder` is a function of your own that gives each use a vector, as for `Study.uses`.

    The language as a whole differs between the levels. That general change is subtracted, so that
    the result shows only what is particular to each word. Give `drift="keep"` to leave the general
    change in.

    >>> import pathlib, random, robustgram, tempfile
    >>> farm, desk = "cat dog barn hay rat", "screen disk file key chip"
    >>> rows = [("old", farm + " mouse"), ("old", desk), ("new", farm), ("new", desk + " mouse")]
    >>> lines = [f"{age},{' '.join(random.choices(text.split(), k=40))}" for age, text in rows * 50]
    >>> table = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = table.write_text("\\n".join(["age,text", *lines]))
    >>> (row,) = robustgram.regress(table, formula="age", words="mouse", dim=8, sample=0)
    >>> row.significant, row.neighbours["old"][0] in farm.split()
    (True, True)
    """
    from ...design.formulas import Formula  # slow to import

    check_top(top)
    check_fdr(fdr)
    check_drift(drift)
    parsed_formula = Formula(formula)
    typed_words = read_optional_words(words)
    roles = ColumnRoles.of_arguments(None, control=control, cluster=cluster, has_groups=True)
    needed_columns = parsed_formula.needed_columns(roles)  # such as {"party": "--formula"}
    request = StudyRequest(
        options,
        Progress(progress),
        Extras(
            needed_columns, every_column=roles.may_choose_cluster, text=may_have_phrase(typed_words)
        ),
        VectorArguments(model=model, transform=transform, embedder=embedder),
        may_train_on_ray=False,  # any workers of Ray test the words, and do not train the model
    )
    finder = QueryFinder(labels)

    study = open_study([corpus], request)
    design, notes = design_of(study, parsed_formula, roles)
    queries = finder.find(study, typed_words)
    regression = regress_in(study, design, drift, queries, top, fdr)
    regression.notes = notes
    return regression


def design_of(study: StudyData, formula: "Formula", roles: ColumnRoles) -> tuple[Design, list[str]]:
    """The formula's design with the safe defaults, and the notes that say what those are."""
    columns = study.columns(formula.needed_columns(roles))
    design = formula.design(columns, roles, study.options)
    choices = safe_choices(study, design, roles, columns)
    controls = [*design.controls, *((control,) for control in choices.date_controls)]
    return replace(design, clusters=choices.clusters, controls=controls), choices.notes


def regress_in(
    study: StudyData,
    design: Design,
    drift: Drift,
    listed: Sequence[Query] = (),
    top: int | None = None,
    fdr: float = 0.05,
) -> Regression:
    """Regress the `listed` queries, or all words if none is listed, in a study that is open."""
    frame = frame_of(study, design)  # which documents count, and which of them are independent
    check_terms(frame, design)

    queries = listed or testable_words(study)
    observer = observer_of(study, design, drift)  # turns a word's uses into a regression's data
    n_draws = draws_per_word(len(queries) * len(design.terms))
    estimator = Estimator(observer, design, study.options.min_count, n_draws)
    findings_by_word = map_in_batches(
        study, observer, queries, estimator.measure, study.progress, may_use_ray=True
    )
    if not listed:
        findings_by_word = list(filter(_has_evidence, findings_by_word))

    findings = list(chain.from_iterable(findings_by_word))
    evidence = [finding.evidence for finding in findings if finding.evidence]
    if listed or not evidence:
        _report_rare_words(frame, findings, study.options.min_count, is_fatal=not evidence)
    warn_of_few_sources(frame, evidence, fdr, has_controls=len(design.all_terms) > 1)

    # The findings are by word and then by term, so every n-th is of the same term.
    n_terms = len(design.terms)
    rows_by_term = [_judged_rows(findings[term::n_terms]) for term in range(n_terms)]
    rows_by_word = [list(rows) for rows in zip(*rows_by_term, strict=True)]
    _fill_in_q(rows_by_word, fdr)
    if not listed:
        rows_by_word.sort(key=_sort_key)
    return Regression(row for rows in rows_by_word[:top] for row in rows)


def _has_evidence(findings: list[TermFinding]) -> bool:
    return any(finding.evidence for finding in findings)


def _judged_rows(findings: list[TermFinding]) -> list[Estimate]:
    """One term's rows, with their intervals and p. Each term has a null of its own."""
    rows = [finding.row for finding in findings]
    evidence = {
        number: finding.evidence for number, finding in enumerate(findings) if finding.evidence
    }
    if not evidence:
        return rows
    verdicts = judge(list(evidence.values()))
    lows = lower_ends(
        sizes=np.array([rows[number].effect for number in evidence], float),
        half_widths=np.array([findings[number].half_width for number in evidence]),
        needed_shares=verdicts.needed_shares,
    )
    for tested, number in enumerate(evidence):
        rows[number] = replace(rows[number], low=float(lows[tested]), p=float(verdicts.p[tested]))
    return rows


def _report_rare_words(
    frame: Frame, findings: list[TermFinding], min_uses: int, is_fatal: bool
) -> None:
    """Warn of the rows that have no figures. With `is_fatal`, raise an error instead."""
    rows = [finding.row for finding in findings if finding.evidence is None]
    unjudged = [f"{row.word}: {row.term}" for row in rows]
    where = "at each of two values of a term, and the other terms must not determine those values"
    minimum = describe_minimum(frame, min_uses, where)
    names = list_some(unjudged, 20) or "all of the corpus's words"
    message = f"These words and terms are too rare to judge: {names}. {minimum}"
    if is_fatal:
        raise RobustgramError(f"{message} Add text.")
    if unjudged:
        warn(message)


def _fill_in_q(rows_by_word: list[list[Estimate]], fdr: float) -> None:
    """Give each row that has a p its q, and say whether that is significant, in place.

    A q is a p that is corrected for the number of tests.
    """
    p = [row.p for rows in rows_by_word for row in rows if row.p is not None]
    remaining_q = iter(q_values(np.array(p)).tolist())
    for rows in rows_by_word:
        for term_number, row in enumerate(rows):
            if row.p is not None:
                q = next(remaining_q)
                rows[term_number] = replace(row, q=q, significant=q <= fdr)


def _sort_key(rows: list[Estimate]) -> tuple[float, float]:
    """Words sort by the lowest p among their terms. In a tie, the larger effect comes first."""
    return min((row.p, -(row.effect or 0)) for row in rows if row.p is not None)
