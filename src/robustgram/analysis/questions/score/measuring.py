"""Get the documents' raw scores from seeds or from a coding, and their agreement with a coding."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Floats
from ....runtime.errors import counted, warn
from ...measurements.word_space import word_space_of
from ...results.document_scores import FEWEST_KNOWN_TOKENS
from ...results.scores import Agreement
from ...study.data import StudyData
from .coding import CodedSample, Coding, agreement_of, coded_sample, learn_concept
from .concept import Concept
from .documents import RawScores, score_documents
from .groups import Grouping


class Measured(NamedTuple):
    concept: Concept
    word_values: Floats  # (n_words,): what each word adds to a score
    scores: RawScores
    coding: Coding | None = None
    agreement: Agreement | None = None
    learnt_agreement: Agreement | None = None


def measure_seeds(
    study: StudyData, grouping: Grouping, concept: Concept, coding: Coding | None
) -> Measured:
    """With a coding, a direction is learnt too, so that the user can see which agrees better."""
    word_values = concept.word_values(word_space_of(study))
    scores = score_documents(study, word_values)
    _warn_of_unscored(scores)
    if coding is None:
        return Measured(concept, word_values, scores)

    coding = coding.agreeing_with(scores.means)
    sample = _sample(grouping, scores, coding)
    agreement = agreement_of(scores.means[sample.documents], coding, sample)
    lesson = learn_concept(study, coding, sample)
    learnt_agreement = agreement_of(lesson.held_out_scores, coding, lesson.sample)
    return Measured(concept, word_values, scores, coding, agreement, learnt_agreement)


def measure_learnt(study: StudyData, grouping: Grouping, coding: Coding) -> Measured:
    """A document that was learnt from gets its score from a fold that did not see it."""
    space = word_space_of(study)
    # Which documents have enough text for a score does not depend on the words' values.
    lengths_only = score_documents(study, np.zeros_like(space.weights))
    _warn_of_unscored(lengths_only)
    sample = _sample(grouping, lengths_only, coding)
    lesson = learn_concept(study, coding, sample)

    word_values = lesson.concept.word_values(space)
    scores = score_documents(study, word_values)
    means = scores.means.copy()
    means[lesson.sample.documents] = lesson.held_out_scores
    agreement = agreement_of(means[sample.documents], coding, sample)
    scores = replace(scores, means=means)
    return Measured(lesson.concept, word_values, scores, coding, agreement, agreement)


def _sample(grouping: Grouping, scores: RawScores, coding: Coding) -> CodedSample:
    scored = grouping.among(scores.has_score)
    return coded_sample(coding, scored.documents, scored.frame.unit_clusters[scored.units])


def _warn_of_unscored(scores: RawScores) -> None:
    n_unscored = int(np.count_nonzero(~scores.has_score))
    if n_unscored:
        warn(
            f"There is no score for {counted(n_unscored, 'document')} of {len(scores.means):,}, "
            f"since a score needs {FEWEST_KNOWN_TOKENS} words that the model knows."
        )
