"""Place every document on a concept or between two poles, and compare the groups."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from ....corpus.encoded import Extras
from ....corpus.sources import Source
from ....formats import destination, output_kinds
from ....formats.stored import inputs_of
from ....model.model import Model
from ....options import listing_options, named_files
from ....options.keywords import TrainOptions
from ....runtime.arrays import Doubles
from ....runtime.errors import UsageError
from ....runtime.progress import Progress
from ...design.group_design import GroupDesign
from ...design.roles import ColumnRoles
from ...queries.lists import Words, read_optional_words
from ...results.result import answers_question
from ...results.scores import GroupScore, Scores
from ...senses.finder import QueryFinder
from ...study.choices import File, VectorArguments
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.groups import group_design_of
from ..steps.limits import check_groups
from .coding import read_coding
from .concept import Concept, concept_of_seeds
from .correcting import correct, float_or_none
from .documents import scale_of, table_of_documents
from .explaining import check_seeds, describe_poles
from .groups import Grouping, documents_that_count, frame_for_scores
from .measuring import Measured, measure_learnt, measure_seeds
from .verdict import judge_concept

_MOST_SEEDS = 1000


@listing_options()
@answers_question
def score(
    corpus: Source,
    towards: Words | None = None,
    away_from: Words | None = None,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    coded: str | None = None,
    learn: bool = False,
    random_sample: bool = False,
    documents: File | None = None,
    model: Model | File | None = None,
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Scores:
    """Score every document on a concept, or between two poles, and compare the groups.

    The concept is given by the seed words `towards`, and an opposite pole by `away_from`. Every
    word counts as far as it is used like the seeds, so a document need not have the seeds
    themselves. A score of 0 is the mean of the documents, and 1 is a standard deviation above it.

    The result has a row for each group of the column `by`. Its `test` gives the trend or the
    clearest difference, and says whether that is `remarkable`: beyond chance, and also clearer than
    that of most random concepts. `step`, `cluster` and `control` are as for `compare`. The result's
    `documents` has each document's score and columns, and the argument `documents` names a CSV file
    to write them to. `upper`, `lower` and `seeds` show what is being measured.

    `coded` names a column in which a person has coded some documents, with numbers or with two
    names. The result's `agreement` then says how well the scores agree. With `learn`, the direction
    is learnt from that coding, in place of seeds. If the coded documents were drawn by lot, give
    `random_sample`. Each row then has a `corrected` estimate of what coding all of its documents
    would show, whose interval holds even if the score is poor.

    With a `model` of pretrained vectors, nothing is trained.

    >>> import random, robustgram
    >>> topics = ["cat dog barn hay", "screen disk file chip"] * 100
    >>> texts = [" ".join(random.choices(topic.split(), k=30)) for topic in topics]
    >>> scores = robustgram.score(texts, "cat", dim=8, sample=0).documents.scores
    >>> bool(scores[0] > 0 > scores[1])
    True
    """
    roles = ColumnRoles.of_arguments(by, step, control, cluster)
    typed_towards = read_optional_words(towards)
    typed_away = read_optional_words(away_from)
    _check_arguments(len(typed_towards), len(typed_away), coded, learn, random_sample)
    if documents is not None:
        inputs = [*inputs_of(corpus), *named_files(options)]
        destination.check(Path(documents), output_kinds.SCORES, inputs)
    coded_column = {coded: "--coded"} if coded else {}
    extras = Extras(roles.needed_columns | coded_column, every_column=True, text=True)
    request = StudyRequest(options, Progress(progress), extras, VectorArguments(model=model))
    finder = QueryFinder(labels)

    study = open_study([corpus], request)
    counted = _counted_documents(study, group_design_of(study, roles))
    coding = read_coding(study.columns(coded_column)[coded]) if coded else None
    towards_queries = finder.find(study, typed_towards)
    away_queries = finder.find(study, typed_away)

    if coding and learn:
        measured = measure_learnt(study, counted, coding)
    else:
        concept = concept_of_seeds(study, towards_queries, away_queries)
        measured = measure_seeds(study, counted, concept, coding)
    result = _result_of(study, counted, measured, random_sample)
    if documents is not None:
        result.documents.save(Path(documents))
    return result


def score_in(study: StudyData, group_design: GroupDesign, concept: Concept) -> Scores:
    """Score the documents of a study that is open, with no coding."""
    counted = _counted_documents(study, group_design)
    measured = measure_seeds(study, counted, concept, coding=None)
    return _result_of(study, counted, measured, random_sample=False)


def _counted_documents(study: StudyData, group_design: GroupDesign) -> Grouping:
    group_design = group_design.in_display_order()
    frame = frame_for_scores(study, group_design)
    check_groups(frame, group_design.groups)
    return Grouping(group_design, frame, documents_that_count(frame))


def _check_arguments(
    n_towards: int, n_away: int, coded: str | None, learn: bool, random_sample: bool
) -> None:
    if (learn or random_sample) and not coded:
        raise UsageError(
            "--learn and --random-sample need a coding. Name the column that has it, with --coded."
        )
    if learn and (n_towards or n_away):
        raise UsageError(
            "--learn takes the direction from the coding, in place of seed words. Leave out "
            "--learn, or leave out --towards and --away-from."
        )
    if not (learn or n_towards):
        raise UsageError(
            "score needs a concept. Name some words for it after --towards. Or give --coded COLUMN "
            "and --learn, to learn the concept from documents that you have coded."
        )
    if n_towards + n_away > _MOST_SEEDS:
        raise UsageError(
            f"score takes up to {_MOST_SEEDS:,} seed words, and a handful is often enough. Give "
            "only the clearest."
        )


def _result_of(
    study: StudyData, counted: Grouping, measured: Measured, random_sample: bool
) -> Scores:
    concept, word_values, raw_scores, coding, agreement, learnt_agreement = measured
    scale = scale_of(study, raw_scores)
    # The steps that need most memory come first, before the documents' table takes its share.
    poles = describe_poles(study, concept, word_values, scale)
    scored = counted.among(raw_scores.has_score)
    verdict = judge_concept(study, scored, raw_scores, scale, concept)
    scores = scale.standardise(raw_scores.means)
    correction = correct(counted, scores, coding) if coding and random_sample else None

    rows = _rows(scored, scores)
    if correction:
        pairs = zip(rows, correction.cells_by_group, strict=True)
        rows = [replace(row, **cells) for row, cells in pairs]
    groups = counted.group_design.groups
    middles = None if groups.middles is None else groups.middles.tolist()
    documents = table_of_documents(study, raw_scores, scale)
    result = Scores(rows, documents, concept.name, groups.column_name, middles)
    result.notes = counted.group_design.notes_for_describing()
    result.true_spans = groups.true_spans

    result.test = verdict.difference
    result.corrected_test = correction.test if correction else None
    result.seeds = check_seeds(study, concept, raw_scores, verdict.deciding_seeds)
    result.upper, result.lower = poles
    result.agreement = agreement
    result.learnt_agreement = learnt_agreement
    result.counted_code = coding.names[1] if coding and coding.names else ""
    return result


def _rows(scored: Grouping, scores: Doubles) -> list[GroupScore]:
    """A row for each group. `scores` is (n_documents,)."""
    groups = scored.group_design.groups
    estimates = scored.means(scores[scored.documents])
    sizes = np.bincount(scored.groups, minlength=len(groups)).tolist()
    rows = []
    for group, (mean, half) in enumerate(zip(estimates.means, estimates.half_widths, strict=True)):
        note = ""
        if np.isnan(mean):
            note = "no document has a score"
        elif np.isnan(half):
            note = f"an interval needs several {scored.frame.cluster_noun}"
        row = GroupScore(
            group=groups.names[group],
            score=float_or_none(mean),
            low=float_or_none(mean - half),
            high=float_or_none(mean + half),
            span=groups.label(group),
            documents=sizes[group],
            note=note,
        )
        rows.append(row)
    return rows
