"""Score every document, and put the scores on a scale of standard deviations."""

from dataclasses import dataclass

import numpy as np

from ....runtime.arrays import Bools, Doubles, Floats, Longs
from ....runtime.errors import RobustgramError
from ...measurements.span_sums import sum_spans
from ...measurements.word_space import word_space_of
from ...numeric.codes import batch_slices
from ...results.document_scores import FEWEST_KNOWN_TOKENS, DocumentScores
from ...statistics.scores.standard_errors import N_PARTS, moderated_errors, variances_of_parts
from ...study.data import StudyData

_DOCUMENTS_AT_A_TIME = 1 << 17


@dataclass(frozen=True, eq=False)
class RawScores:
    """Every array is (n_documents,). A score is the weighted mean of the values of the words."""

    means: Doubles  # NaN if the document has too little text
    variances: Doubles
    weights: Doubles  # the sum of the weights of the document's tokens
    n_known: Longs

    @property
    def has_score(self) -> Bools:
        return ~np.isnan(self.means)


@dataclass(frozen=True)
class Scale:
    """The mean and the standard deviation of the raw scores."""

    mean: float
    deviation: float

    def standardise(self, raw_scores: Doubles) -> Doubles:
        return (raw_scores - self.mean) / self.deviation


def score_documents(study: StudyData, word_values: Floats) -> RawScores:
    """`word_values` (n_words,) says what each word adds."""
    corpus = study.corpus
    word_weights = word_space_of(study).weights
    means, variances, weights, n_known = np.zeros((4, corpus.n_documents))
    for batch in batch_slices(corpus.n_documents, _DOCUMENTS_AT_A_TIME):
        bounds = corpus.documents[batch.start : batch.stop + 1]
        part_starts = bounds[:-1, None] + np.diff(bounds)[:, None] * np.arange(N_PARTS) // N_PARTS
        sums = sum_spans(corpus, word_weights, word_values, np.append(part_starts, bounds[-1]))
        part_weights, part_values, part_known = (field.reshape(-1, N_PARTS) for field in sums)
        weights[batch] = part_weights.sum(axis=1)
        n_known[batch] = part_known.sum(axis=1)
        divisors = np.where(n_known[batch] >= FEWEST_KNOWN_TOKENS, weights[batch], np.nan)
        means[batch] = part_values.sum(axis=1) / divisors
        variances[batch] = variances_of_parts(part_weights, part_values)
    return RawScores(means, variances, weights, n_known.astype(np.int64))


def scale_of(study: StudyData, scores: RawScores) -> Scale:
    """The scale of the documents that have a score, with copies counted once."""
    means = scores.means[scores.has_score & ~study.copies.documents]
    if len(means) < 2 or not np.ptp(means):
        raise RobustgramError(
            f"A score sets a document beside the others, and {study.corpus.name} has no two "
            "documents with different scores. Give more documents, or split long files into "
            "chapters. To see how the texts are divided, run robustgram tokens."
        )
    return Scale(float(means.mean()), float(means.std(ddof=1)))


def table_of_documents(study: StudyData, scores: RawScores, scale: Scale) -> DocumentScores:
    corpus = study.corpus
    has_score = scores.has_score
    errors = np.full(corpus.n_documents, np.nan)
    errors[has_score] = moderated_errors(scores.variances[has_score], scores.n_known[has_score])

    order = np.arange(corpus.n_documents)
    if corpus.origins and corpus.origins.positions is not None:
        order = corpus.origins.positions.argsort()
    return DocumentScores(
        scale.standardise(scores.means)[order],
        errors[order] / scale.deviation,
        np.diff(corpus.documents)[order],
        scores.n_known[order],
        study.copies.documents[order],
        corpus.origins,
        order,
    )
