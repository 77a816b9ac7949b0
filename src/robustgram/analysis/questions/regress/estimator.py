"""Work out the rows of `regress` for a batch of words.

A word gets a row for each term of the formula, such as party or party:gender. A term's levels are
the values that it is judged at, such as each party.

A word has two numbers here. Its batch index is its place in the batch. A fit drops the words that
are too rare and numbers the rest from 0, and a variable called `word` has that number.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Doubles, Floats
from ...design.design import Design
from ...design.factors import Levels, Numbers, Term, term_name
from ...results.regression import Estimate
from ...statistics.cluster_robust import TINY, noise_of_independent_uses
from ...statistics.effects import Effects
from ...statistics.observations import Observations
from ...statistics.score_bootstrap import Evidence, score_bootstrap
from ..steps.batches import Batch, observe_batch
from ..steps.observer import Observer
from .term_fit import TermFit, fit_term


class TermFinding(NamedTuple):
    """What can be known of a word and a term, before the other words have been tested."""

    row: Estimate  # without p, and without the lower end of the interval
    evidence: Evidence | None = None  # None if the word is too rare to judge
    half_width: float = 0  # of a plain confidence interval around the effect


class Estimator:
    def __init__(self, observer: Observer, design: Design, min_uses: int, n_draws: int) -> None:
        """The test draws `n_draws` signs for each word."""
        self._observer = observer
        self._terms = design.terms
        self._all_terms = design.all_terms
        self._min_uses = min_uses
        self._n_draws = n_draws
        # The design's groups are the combinations of all its categories. One document of each
        # group (n_groups,) is kept, by which the group's categories can be looked up.
        kept_documents = np.flatnonzero(design.is_kept)
        self._example_of_group = np.zeros(design.n_groups, np.int64)
        self._example_of_group[design.groups[kept_documents]] = kept_documents

    def measure(self, batch: Batch) -> list[list[TermFinding]]:
        """For each word of the batch, a finding for each term."""
        frame = self._observer.frame
        observations = observe_batch(self._observer, batch)
        findings_by_term = [self.estimate_term(batch, observations, term) for term in self._terms]

        findings_by_word = []
        for index, (_, query, offsets) in enumerate(batch):
            counts, repeats = frame.count_uses_and_repeats(offsets)
            findings = []
            for term, judged in zip(self._terms, findings_by_term, strict=True):
                finding = judged.get(index)
                if finding is None:
                    finding = TermFinding(Estimate(query.name, term_name(term), note="too rare"))
                row = replace(finding.row, count=int(counts.sum()), repeats=int(repeats.sum()))
                findings.append(finding._replace(row=row))
            findings_by_word.append(findings)
        return findings_by_word

    def estimate_term(
        self, batch: Batch, observations: Observations, term: Term
    ) -> dict[int, TermFinding]:
        """One term's finding for each word that can be judged, by the word's index in the batch."""
        fit = fit_term(observations, term, self._all_terms, self._min_uses)
        if not fit:
            return {}
        effects = fit.effects
        # The null hypothesis has everything but the term, so an interaction keeps its main effects.
        null_fit = fit.control_fit.controlling_for(fit.matrix.lower_columns)
        tests = score_bootstrap(null_fit, effects.contrast_weights, self._n_draws)

        batch_indices = fit.control_fit.observations.batch_indices.tolist()
        signal_shares = self._signal_shares(effects)
        findings = {}
        for word in np.flatnonzero(effects.is_estimable).tolist():
            squared_norm = _squared_norm(term, fit.contrasts[word], effects.level_vectors[word])
            debiased_norm = None
            if squared_norm is not None:
                debiased_norm = squared_norm * float(signal_shares[word])
            row = Estimate(
                batch[batch_indices[word]].query.name,
                term_name(term),
                effect=float(effects.size[word]),
                high=float(effects.high[word]),
                squared_norm=squared_norm,
                debiased_norm=debiased_norm,
            )
            findings[batch_indices[word]] = TermFinding(
                row, tests.evidence[word], effects.half_width[word]
            )
        rows = {index: finding.row for index, finding in findings.items()}
        self._fill_in_levels(rows, batch, term, fit)
        return findings

    def _signal_shares(self, effects: Effects) -> Doubles:
        """The share (n_words,) of the square of each word's contrasts that is not noise.

        With conText's embedder the noise is measured as conText does, so that its figures come out.
        """
        squares = effects.contrast_squares
        noise = squares.raw - squares.debiased
        if self._observer.is_a_la_carte:
            noise = noise_of_independent_uses(effects.fit, effects.contrast_weights)
        shares: Doubles = 1 - noise / (squares.raw + TINY)
        return shares

    def _fill_in_levels(
        self, rows: dict[int, Estimate], batch: Batch, term: Term, fit: TermFit
    ) -> None:
        """Fill in the rows' neighbours and vectors, for each level at which a word has uses."""
        effects = fit.effects
        # The arrays from here on have a row for each such pair of word and level.
        words, levels = np.nonzero((fit.level_shares > 0) & effects.is_estimable[:, None])
        batch_indices = fit.control_fit.observations.batch_indices[words].tolist()
        means = effects.level_vectors[words, levels]
        neighbours = self._observer.neighbours.list_for(
            means,
            scores=effects.level_scores[words, levels],
            own_words=[batch[index].query.word_ids for index in batch_indices],
            groups=self._groups_of_levels(term, fit)[levels],
        )
        model_vectors = means @ self._observer.embedder.to_model
        for number, level in enumerate(levels.tolist()):
            row = rows[batch_indices[number]]
            label = fit.matrix.levels.labels[level]
            row.neighbours[label] = neighbours[number].words
            row.firm[label] = neighbours[number].stable
            row.vectors[label] = model_vectors[number]

    def _groups_of_levels(self, term: Term, fit: TermFit) -> Bools:
        """Which of the design's groups (n_levels, n_groups) have each level's categories."""
        level_examples = fit.matrix.levels.example_documents
        agrees = np.ones((len(level_examples), len(self._example_of_group)), bool)
        for factor in term:
            if isinstance(factor, Levels):
                agrees &= factor.codes[level_examples, None] == factor.codes[self._example_of_group]
        return agrees


def _squared_norm(term: Term, contrasts: Doubles, level_vectors: Floats) -> float | None:
    """The squared length of a term's coefficient, as the R package conText reports it.

    The result is None unless the term has a single coefficient: a difference of two levels, a
    slope, or an interaction of those. `contrasts` (n_levels, n_levels) has a row for each level and
    a column for each comparison of levels. `level_vectors` is (n_levels, dim).
    """
    n_used_levels = np.count_nonzero(contrasts.any(axis=1))
    has_two_levels_each = n_used_levels == 2 ** len(term)  # for each factor of the term
    if not has_two_levels_each or np.linalg.matrix_rank(contrasts, tol=1e-6) != 1:
        return None
    # All the columns are multiples of one contrast, whose signs say which levels are subtracted.
    largest_column = abs(contrasts).sum(axis=0).argmax()
    difference = np.sign(contrasts[:, largest_column]) @ level_vectors
    # A slope is the difference between two values of a number, over the distance between them.
    width = np.prod([factor.width for factor in term if isinstance(factor, Numbers)])
    with np.errstate(all="ignore"):  # the square of a tiny width may round to 0
        squared_norm = float(difference @ difference / width**2)
    return squared_norm if np.isfinite(squared_norm) else None
