"""Test whether a word's rate goes with a contrast, such as one group against the others.

The score is T = Σ r·e over the cells. Here r is a cell's weighted residual count, and e is the
contrast, each with the controls partialled out. The test asks how T would vary if the sources were
assigned to the groups afresh, while each kept its residuals. So it needs no model of how a word
comes in bursts: a word that one source uses a thousand times is one piece of evidence.

T has two parts. Between sources, it is Σ R·ē, where R is a source's residual and ē its mean
contrast. Within sources, it is Σ D, where D compares the cells of one source with one another. New
assignments draw ē from those of the stratum, and give each D a random sign.

Nothing is drawn. The variance and skewness of T have closed forms, and Pearson's type III curve
with those moments gives the tail (Mielke, Berry & Brier 1981).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

from ....runtime.arrays import Doubles
from ..cells.design import ROUNDING, TINY, CellDesign
from .model import CountFit

_LEAST_SKEWNESS = 1e-3  # at which the curve is as good as normal


class Scores(NamedTuple):
    """Both arrays are (n_words,)."""

    p: Doubles  # two-sided
    signs: Doubles  # +1 if the rate rises with the contrast, and −1 if it falls


class _Contrast(NamedTuple):
    """A contrast with the controls partialled out, and what new assignments would make of it."""

    of_cells: Doubles  # (n_cells, n_words): e
    within: Doubles  # (n_cells, n_words): e − ē
    # These are (n_sources, n_words).
    of_sources: Doubles  # ē
    within_weights: Doubles  # Σ weight · (e − ē)²
    variances: Doubles  # the mean of ē² in the source's stratum
    third_moments: Doubles  # the mean of ē³ there


class ScoreTest:
    """Tests a batch of words, which have these `counts` (n_cells, n_words) and this `fit`."""

    def __init__(self, counts: Doubles, fit: CountFit, design: CellDesign) -> None:
        projection = fit.projection
        self._design = design
        self._projection = projection
        # These are (n_cells, n_words).
        self.weights = projection.weights
        self.residuals = self.weights * projection.residuals(counts / fit.means)
        self._poisson_variances = self.weights**2 / fit.means  # of the residuals
        # These are (n_sources, n_words).
        source_residuals = design.by_source @ self.residuals
        self._source_weights = design.by_source @ projection.weights
        self._shares_left = 1 - projection.source_leverages
        self._source_cubes = source_residuals**2 * source_residuals / (self._shares_left + ROUNDING)

    def of(self, values: Doubles) -> Scores:
        """Test the contrast that has these `values` (n_cells, n_words), or (n_cells, 1) for all."""
        weights = self.weights
        contrast = self._describe(values)
        scores = _sum_of_products(self.residuals, contrast.of_cells)
        squares = contrast.of_cells**2
        information = _sum_of_products(weights, squares) + TINY
        remainders = self.residuals - weights * contrast.of_cells * (scores / information)

        between_factors, within_factors = self._variance_factors(contrast)
        # Sources that happen to agree closely cannot make a count surer than independent tokens do.
        least_variances = _sum_of_products(self._poisson_variances, squares) + TINY

        def variance_of(residuals: Doubles) -> Doubles:
            between = self._design.by_source @ residuals
            total = _sum_of_products(between_factors * between, between)
            if self._design.has_split_sources:
                within = self._design.by_source @ (residuals * contrast.within)
                total += within_factors * _sum_of_products(within, within)
            bounded: Doubles = np.maximum(total, least_variances)
            return bounded

        variances = variance_of(self.residuals)
        explained_shares = 1 - variance_of(remainders) / variances
        statistics = _on_normal_scale(scores**2 / variances, explained_shares)

        signs = np.sign(scores)
        third_moments = _sum_of_products(self._source_cubes, contrast.third_moments)
        tails = _upper_tail(statistics, skewness=signs * third_moments / variances**1.5)
        p = 2 * np.maximum(tails, self._chance_of_assignment(contrast))
        is_testable = information > ROUNDING * self._source_weights.sum(axis=0)
        return Scores(np.where(is_testable, p.clip(max=1), 1), signs)

    def _describe(self, values: Doubles) -> _Contrast:
        design = self._design
        projection = self._projection

        def source_means(cell_values: Doubles) -> Doubles:
            sums = design.by_source @ (projection.weights * cell_values)
            means: Doubles = sums / self._source_weights
            return means

        of_cells = projection.residuals(values)
        of_sources = source_means(of_cells)
        between = of_sources[design.sources]
        within = of_cells - between
        return _Contrast(
            of_cells,
            within,
            of_sources,
            within_weights=design.by_source @ (projection.weights * within**2),
            variances=source_means(projection.stratum_means(between**2)),
            third_moments=source_means(projection.stratum_means(between**2 * between)),
        )

    def _variance_factors(self, contrast: _Contrast) -> tuple[Doubles, Doubles]:
        """What R² (n_sources, n_words) and D² (n_words,) are multiplied by in the variance of T.

        Fitting the controls makes the residuals too small, and the factors make up for that.
        """
        between_weights = self._source_weights * contrast.variances
        between_left = _sum_of_products(between_weights, self._shares_left)
        between_factors = contrast.variances * (between_weights.sum(axis=0) / (between_left + TINY))

        if not (self._design.has_controls and self._design.has_split_sources):
            return between_factors, np.ones_like(between_left)
        within_shares_left = 1 - self._projection.leverages(contrast.within)
        within_left = _sum_of_products(contrast.within_weights, within_shares_left)
        within_factors = contrast.within_weights.sum(axis=0) / (within_left + TINY)
        return between_factors, within_factors

    def _chance_of_assignment(self, contrast: _Contrast) -> Doubles:
        """The chance (n_words,) of the very assignment that was observed. No tail can be smaller.

        With two groups, v / (v + ē²) is the share of the source's own group. A source that is
        evenly split between the groups has only the two signs of its D, and so gets a half.
        """
        is_split = contrast.within_weights > ROUNDING * self._source_weights
        variances = contrast.variances + ROUNDING
        chances = variances / (variances + contrast.of_sources**2 + ROUNDING * is_split)
        product: Doubles = chances.prod(axis=0)
        return product


def _sum_of_products(first: Doubles, second: Doubles) -> Doubles:
    """For each word (n_words,), the sum over the rows of two arrays' products."""
    sums: Doubles = np.einsum("rw,rw->w", first, second)
    return sums


def _on_normal_scale(squared_ratios: Doubles, explained_shares: Doubles) -> Doubles:
    """The statistic z (n_words,), from T² over its variance and the share ρ² that T explains of it.

    A true difference swells the residuals, so that T² over its variance, which is ν·ρ² for ν
    degrees of freedom, can never pass ν. The square z² = −(ν − 1)·log(1 − ρ²) undoes that. If the
    residuals are normal, it gives the p of Student's t test.
    """
    shares = explained_shares.clip(ROUNDING, 1 - ROUNDING)
    degrees = squared_ratios / shares
    statistics: Doubles = np.sqrt(-np.maximum(degrees - 1, 0) * np.log1p(-shares))
    return statistics


def _upper_tail(statistics: Doubles, skewness: Doubles) -> Doubles:
    """The chance of such `statistics` (n_words,) under Pearson's type III curve, a shifted gamma.

    The short tail of that curve ends too soon, so a negative skewness gets the normal tail.
    """
    shapes = 4 / np.maximum(skewness, _LEAST_SKEWNESS) ** 2
    tails: Doubles = gammaincc(shapes, shapes + statistics * np.sqrt(shapes))
    return tails
