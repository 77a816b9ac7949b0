"""Read a person's coding of some documents, learn a direction from it, and measure agreement."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ....runtime.errors import RobustgramError, counted, list_some
from ....text.columns import Column
from ...measurements.span_sums import word_shares
from ...measurements.word_space import word_space_of
from ...results.scores import Agreement
from ...statistics.scores.agreement import area_under_curve, correlation
from ...statistics.scores.ridge import directions_by_chance, learn
from ...study.data import StudyData
from .concept import N_RANDOM, Concept

FEWEST_CODED = 10
_MOST_LEARNT_FROM = 5000  # documents. More would add time, and little else.
_MOST_TOKENS = 10_000_000  # of those documents together


@dataclass(frozen=True, eq=False)
class Coding:
    column_name: str
    codes: Doubles  # (n_documents,), with NaN where the cell is empty
    names: tuple[str, str] | None  # if there are just two codes, those that 0 and 1 stand for
    is_text: bool

    def agreeing_with(self, scores: Doubles) -> Self:
        """Two names have no order. The one whose documents have higher `scores` counts as 1."""
        is_usable = ~np.isnan(self.codes + scores)
        codes = self.codes[is_usable]
        if not (self.is_text and self.names and len(codes)):
            return self
        if (codes - codes.mean()) @ scores[is_usable] >= 0:
            return self
        return replace(self, codes=1 - self.codes, names=(self.names[1], self.names[0]))


def read_coding(column: Column) -> Coding:
    """A column of numbers, or of two names such as yes and no."""
    is_text = column.kind == "text"
    distinct_names = sorted({column.names[code] for code in np.unique(column.codes)} - {""})
    if column.kind == "date" or len(distinct_names) < 2 or (is_text and len(distinct_names) > 2):
        contents = list_some(distinct_names) or "nothing"
        raise RobustgramError(
            f"--coded takes a column that has numbers, or just two names such as yes and no, and "
            f"{column.name!r} has {contents}. Leave the cell empty for a document that was not "
            "coded. If there are more than two names, make a column of yes and no for one of them."
        )
    if is_text:
        lower, higher = sorted(distinct_names, key=str.casefold)
        code_of_name = {lower: 0.0, higher: 1.0, "": np.nan}
        codes = np.array([code_of_name.get(name, np.nan) for name in column.names])[column.codes]
        return Coding(column.name, codes, (lower, higher), is_text)
    is_binary = set(np.unique(column.values[~np.isnan(column.values)]).tolist()) == {0, 1}
    return Coding(column.name, column.values, ("0", "1") if is_binary else None, is_text)


class CodedSample(NamedTuple):
    """The coded documents that count and that have a score. Both arrays are (n_coded,)."""

    documents: Longs
    sources: Longs


def coded_sample(coding: Coding, documents: Longs, sources: Longs) -> CodedSample:
    """The coded ones among the `documents`, which have these `sources`."""
    is_coded = ~np.isnan(coding.codes[documents])
    sample = CodedSample(documents[is_coded], sources[is_coded])
    n_codes = len(np.unique(coding.codes[sample.documents]))
    n_sources = len(np.unique(sample.sources))
    if len(sample.documents) < FEWEST_CODED or min(n_codes, n_sources) < 2:
        raise RobustgramError(
            f"The column {coding.column_name!r} has {counted(n_codes, 'code')} in "
            f"{counted(len(sample.documents), 'document')} from {counted(n_sources, 'source')}, "
            f"without copies and very short documents. It needs two codes in {FEWEST_CODED} "
            "documents from several sources at the very least. Code more, such as a hundred."
        )
    return sample


def agreement_of(scores: Doubles, coding: Coding, sample: CodedSample) -> Agreement:
    """How well the `scores` (n_coded,) of the `sample` agree with its codes."""
    codes = coding.codes[sample.documents]
    pearson = correlation(scores, codes, sample.sources)
    if len(np.unique(codes)) > 2:
        return Agreement(len(codes), *pearson)
    auc = area_under_curve(scores, (codes == codes.max()).astype(float), sample.sources)
    return Agreement(len(codes), *pearson, *auc)


class Lesson(NamedTuple):
    concept: Concept
    sample: CodedSample  # the documents that it was learnt from
    held_out_scores: Doubles  # (n_learnt_from,): raw scores by directions that did not see them


def learn_concept(study: StudyData, coding: Coding, sample: CodedSample) -> Lesson:
    """The direction that best predicts the codes from the documents' mean vectors."""
    corpus = study.corpus
    space = word_space_of(study)
    chosen = np.sort(
        np.random.default_rng(0).permutation(len(sample.documents))[:_MOST_LEARNT_FROM]
    )
    sample = CodedSample(sample.documents[chosen], sample.sources[chosen])
    starts = corpus.documents[sample.documents]
    stops = np.minimum(corpus.documents[sample.documents + 1], starts + _MOST_TOKENS // len(starts))
    vectors = word_shares(corpus, space, starts, stops).mean_vectors(space).astype(float)

    codes = coding.codes[sample.documents]
    learnt = learn(vectors, codes, sample.sources)
    name = f"{coding.column_name} = {coding.names[1]}" if coding.names else coding.column_name
    concept = Concept(
        f"{name}, as learnt from the coding",
        learnt.direction.astype(np.float32),
        directions_by_chance(vectors, codes, N_RANDOM).astype(np.float32),
    )
    return Lesson(concept, sample, learnt.held_out_scores)
