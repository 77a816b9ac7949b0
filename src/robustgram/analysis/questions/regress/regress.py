"""Regress a word's uses on the terms of a formula."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from ....corpus.encoded import Extras
from ....corpus.sources import Source
from ....model.model import Model
from ....options import listing_options
from ....options.keywords import TrainOptions
from ....runtime.errors import RobustgramError, list_some, warn
from ....runtime.progress import Progress
from ...design.design import Design
from ...frame.building import frame_of
from ...frame.frame import Frame
from ...queries.lists import Words, read_optional_words
from ...queries.phrases import may_have_phrase
from ...queries.query import Query
from ...results.regression import Estimate, Regression
from ...results.result import answers_question
from ...senses.finder import QueryFinder
from ...statistics.discoveries import q_values
from ...study.choices import EmbedderFunction, File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.arguments import Drift, check_drift, check_fdr, check_top
from ..steps.batches import map_in_batches
from ..steps.limits import check_smallest_p, describe_minimum, testable_words
from ..steps.observer import observer_of
from .checks import check_terms
from .estimator import Estimator


@listing_options()
@answers_question
def regress(
    corpus: Source,
    words: Words | None = None,
    *,
    formula: str,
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

    Each term is judged with the others held fixed. It gets an effect, an interval and a p, and each
    of its levels gets neighbours and a fitted vector. Documents that share a value of `cluster`,
    such as an author, count as one. Without `words` all are tested, the surest come first, and
    `top` limits how many are listed. A word may be a set, a phrase or a kind, as for `compare`.

    With a `model` of pretrained vectors, nothing is trained, and a `transform` for them gives
    conText's embedder. `embedder` is a function of your own, as for `Study.uses`. What all words
    share is taken out, unless `drift` is "keep".

    >>> import pathlib, random, robustgram, tempfile
    >>> farm, desk = "cat dog barn hay rat", "screen disk file key chip"
    >>> rows = [("old", farm + " mouse"), ("old", desk), ("new", farm), ("new", desk + " mouse")]
    >>> lines = [f"{age},{' '.join(random.choices(text.split(), k=40))}" for age, text in rows * 50]
    >>> table = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = table.write_text("\\n".join(["age,text", *lines]))
    >>> (row,) = robustgram.regress(table, formula="age", words="mouse", dim=8, sample=0)
    >>> row.significant, row.neighbours["old"][0] in farm
    (True, True)
    """
    from ...design.formulas import Formula  # slow to import

    check_top(top)
    check_fdr(fdr)
    check_drift(drift)
    parsed_formula = Formula(formula)
    texts = read_optional_words(words)
    flags = parsed_formula.flags(cluster)
    request = StudyRequest(
        options,
        Progress(progress),
        Extras(flags, text=may_have_phrase(texts)),
        VectorArguments(model, transform, embedder),
        ray_is_for_question=True,
    )
    finder = QueryFinder(labels)

    study = open_study([corpus], request)
    design = parsed_formula.design(study.columns(flags), cluster, study.options)
    return regress_in(study, design, drift, finder.find(study, texts), top, fdr)


def regress_in(
    study: StudyData,
    design: Design,
    drift: Drift,
    listed: Sequence[Query] = (),
    top: int | None = None,
    fdr: float = 0.05,
) -> Regression:
    """Regress the `listed` queries, or all words if none is listed, in a study that is open."""
    frame = frame_of(study, design)
    check_terms(frame, design)

    queries = listed or testable_words(study)
    observer = observer_of(study, design, drift)
    estimator = Estimator(observer, design, study.options.min_count)
    rows_by_word = map_in_batches(
        study, observer, queries, estimator.measure, study.progress, may_use_ray=True
    )
    if not listed:
        rows_by_word = [rows for rows in rows_by_word if any(row.p is not None for row in rows)]

    all_rows = [row for rows in rows_by_word for row in rows]
    p = [row.p for row in all_rows if row.p is not None]
    if listed or not p:
        _report_rare_words(frame, all_rows, study.options.min_count, is_fatal=not p)
    check_smallest_p(frame, len(p), fdr)

    _fill_in_q(rows_by_word, q_values(np.array(p)).tolist(), fdr)
    if not listed:
        rows_by_word.sort(key=_surest_term)
    return Regression(row for rows in rows_by_word[:top] for row in rows)


def _report_rare_words(frame: Frame, rows: list[Estimate], min_uses: int, is_fatal: bool) -> None:
    """Warn of the rows that have no figures. With `is_fatal`, none has any, which is an error."""
    unjudged = [f"{row.word}: {row.term}" for row in rows if row.p is None]
    where = "at two levels of a term, which the other terms do not decide"
    minimum = describe_minimum(frame, min_uses, where)
    message = f"Too rare to judge: {list_some(unjudged, 20) or 'every word'}. {minimum}"
    if is_fatal:
        raise RobustgramError(f"{message} Add text.")
    if unjudged:
        warn(message)


def _fill_in_q(rows_by_word: list[list[Estimate]], q_in_order: list[float], fdr: float) -> None:
    """Give each row that has a p its q, and its verdict."""
    remaining_q = iter(q_in_order)
    for rows in rows_by_word:
        for term_number, row in enumerate(rows):
            if row.p is not None:
                q = next(remaining_q)
                rows[term_number] = replace(row, q=q, significant=q <= fdr)


def _surest_term(rows: list[Estimate]) -> tuple[float, float]:
    """The key that sorts words by their lowest p, and then by the size of that effect."""
    return min((row.p, -(row.effect or 0)) for row in rows if row.p is not None)
