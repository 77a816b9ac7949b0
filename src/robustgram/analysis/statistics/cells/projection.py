"""Weighted least squares on the controls, for a batch of words at once."""

from functools import cached_property

import numpy as np

from ....runtime.arrays import Doubles
from .design import TINY, CellDesign

_RIDGE = 1e-9  # as a share of a word's weight. It is needed since some controls are sums of others.


class Projection:
    """A weighted regression on the controls for each word. The weights differ between words."""

    def __init__(self, design: CellDesign, weights: Doubles) -> None:
        """`weights` is (n_cells, n_words)."""
        self.weights = weights
        self._design = design
        self._stratum_weights = design.by_stratum @ weights + TINY  # (n_strata, n_words)
        n_strata, n_words = self._stratum_weights.shape
        n_columns = design.controls.shape[1]
        if n_columns == 0:
            return

        sums = (design.controls_by_stratum @ weights).T.reshape(n_words, n_strata, n_columns)
        self._stratum_means = sums / self._stratum_weights.T[:, :, None]
        products = (design.control_products @ weights).T.reshape(n_words, n_columns, n_columns)
        centred_products = products - sums.transpose(0, 2, 1) @ self._stratum_means
        ridges = _RIDGE * self._stratum_weights.sum(axis=0)
        self._inverses = np.linalg.inv(centred_products + ridges[:, None, None] * np.eye(n_columns))

    def stratum_means(self, values: Doubles) -> Doubles:
        """For each cell, the weighted mean of the `values` (n_cells, n_words) in its stratum."""
        means: Doubles = (self._design.by_stratum @ (self.weights * values)) / self._stratum_weights
        return means[self._design.strata]

    def _fitted(self, values: Doubles) -> Doubles:
        """The part of the `values` (n_cells, n_words) that the controls explain."""
        design = self._design
        if design.controls.shape[1] == 0:
            return self.stratum_means(values)

        weighted = self.weights * values
        stratum_sums = design.by_stratum @ weighted
        intercepts: Doubles = stratum_sums / self._stratum_weights
        column_sums = (design.controls.T @ weighted).T  # (n_words, n_columns)
        centred_sums = column_sums - np.einsum("wsc,sw->wc", self._stratum_means, stratum_sums)
        slopes = np.einsum("wcd,wd->wc", self._inverses, centred_sums)
        intercepts -= np.einsum("wsc,wc->sw", self._stratum_means, slopes)
        fitted: Doubles = intercepts[design.strata] + design.controls @ slopes.T
        return fitted

    def residuals(self, values: Doubles) -> Doubles:
        """The part of the `values` (n_cells, n_words) that the controls leave."""
        return values - self._fitted(values)

    @cached_property
    def source_leverages(self) -> Doubles:
        """The `leverages` of noise that all the cells of a source share."""
        return self.leverages(np.ones_like(self.weights))

    def leverages(self, directions: Doubles) -> Doubles:
        """The share (n_sources, n_words) of each source's noise that fitting the controls absorbs.

        The noise is that along the source's part of `directions` (n_cells, n_words).
        """
        design = self._design
        weighted = self.weights * directions
        parts = design.source_parts
        part_sums = parts.sum_cells @ weighted  # (n_parts, n_words)
        absorbed = parts.by_source @ (part_sums**2 / self._stratum_weights[parts.strata])

        n_columns = design.controls.shape[1]
        if n_columns:
            n_sources, n_words = absorbed.shape
            shape = (n_sources, n_columns, n_words)
            sums = (design.controls_by_source @ weighted).reshape(shape)
            means = self._stratum_means.transpose(1, 2, 0)  # (n_strata, n_columns, n_words)
            at_means = part_sums[:, None, :] * np.ascontiguousarray(means)[parts.strata]
            sums -= (parts.by_source @ at_means.reshape(len(part_sums), -1)).reshape(shape)
            centred_sums = np.ascontiguousarray(sums.transpose(2, 0, 1))
            absorbed += np.einsum("wsc,wsc->sw", centred_sums @ self._inverses, centred_sums)
        leverages: Doubles = absorbed / (design.by_source @ (weighted * directions) + TINY)
        return leverages.clip(0, 1)
