"""The log ratio of a word's rates on two sides, with its confidence interval.

Without controls, it is the ratio of the plain rates. With controls, a cell counts as far as like
text exists on the other side: by the size of its contrast e, with the controls partialled out.
Within strata, that is the estimator of Mantel and Haenszel.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from ....runtime.arrays import Bools, Doubles
from ..cells.design import ROUNDING, TINY, CellDesign
from ..intervals import UPPER_QUANTILE
from .association import log_ratio
from .model import CountFit
from .rates import Intervals, Noise, moderate, widening


class LogRatios(NamedTuple):
    """Every array is (n_words,), in binary logarithms."""

    estimates: Doubles
    lows: Doubles
    highs: Doubles


def estimate_log_ratios(
    counts: Doubles, fit: CountFit, design: CellDesign, is_marked: Bools, corrections: Doubles
) -> LogRatios:
    """The marked cells against the others. `counts` and `is_marked` are (n_cells, n_words).

    If a word's sides were the best of several, its ratio tends to be too large. So its interval is
    widened by the `corrections` (n_words,) of its test, until all those would hold together.
    """
    sides = np.stack([is_marked, ~is_marked])  # (2, n_cells, n_words)
    use_weights = _use_weights(fit, design, sides)
    weighted_means = use_weights * fit.means
    observed = (use_weights * counts).sum(axis=1)  # (2, n_words)
    expected = weighted_means.sum(axis=1) + TINY
    estimates = log_ratio(observed[0], expected[0], observed[1], expected[1])

    rates = observed / expected
    residuals = counts / fit.means - np.where(is_marked, rates[0], rates[1])
    noise = _noise_of_sides(residuals, weighted_means, observed, fit, design)
    lows, highs = _intervals(observed, expected, noise, tails=(1 - UPPER_QUANTILE) / corrections)
    return LogRatios(estimates, np.minimum(lows, estimates), np.maximum(highs, estimates))


def _noise_of_sides(
    residuals: Doubles,
    weighted_means: Doubles,
    observed: Doubles,
    fit: CountFit,
    design: CellDesign,
) -> Noise:
    """How noisy each side's `observed` count (2, n_words) is, by a cluster-robust variance.

    `residuals` (n_cells, n_words) are relative to the means, and `weighted_means`
    (2, n_cells, n_words) say how much each of them adds to each side.
    """
    inflation: Doubles | float = 1.0
    if design.has_controls:
        residuals = fit.projection.residuals(residuals)
        inflation = _loss_to_controls(fit, design)

    # These are (2, n_sources, n_words). A source's share of its side is also its leverage.
    source_means = np.stack([design.by_source @ side for side in weighted_means])
    shares = source_means / (source_means.sum(axis=1, keepdims=True) + TINY)
    errors = np.stack([design.by_source @ (side * residuals) for side in weighted_means])
    errors /= np.sqrt(np.maximum(1 - shares, ROUNDING))

    variances = inflation * (errors**2).sum(axis=1) * _pairing_gain(errors, observed)
    degrees = 1 / ((shares**2).sum(axis=1) + TINY) - 1
    return moderate(variances, observed, degrees)


def _intervals(observed: Doubles, expected: Doubles, noise: Noise, tails: Doubles) -> Intervals:
    """The intervals (n_words,) that leave out `tails` at each end. The rest are (2, n_words)."""
    # These are about the variances of the logarithms of the two rates.
    variances = noise.dispersions / (observed + noise.dispersions)
    degrees = variances.sum(axis=0) ** 2 / (variances**2 / noise.degrees).sum(axis=0)
    dispersions = noise.dispersions * widening(degrees, 1 - tails)

    # Each side's rate has Jeffreys's gamma distribution, so their ratio follows from a beta one.
    marked_shapes, other_shapes = observed / dispersions + 0.5
    marked_scales, other_scales = dispersions / expected
    shifts = np.log2(marked_scales / other_scales)
    return Intervals(
        lows=shifts + _lower_log_odds(marked_shapes, other_shapes, tails),
        highs=shifts - _lower_log_odds(other_shapes, marked_shapes, tails),
    )


def _use_weights(fit: CountFit, design: CellDesign, sides: Bools) -> Doubles:
    """What a use in each cell counts on each of the `sides` (2, n_cells, n_words): 1 on average."""
    if not design.has_controls:
        return sides.astype(float)
    contrasts = fit.projection.residuals(sides[0].astype(float))
    cell_weights = sides * np.maximum([contrasts, -contrasts], 0) * fit.projection.weights
    use_weights = cell_weights / fit.means
    mean_weights = (cell_weights * use_weights).sum(axis=1) / (cell_weights.sum(axis=1) + TINY)
    scaled: Doubles = use_weights / (mean_weights[:, None] + TINY)
    return scaled


def _loss_to_controls(fit: CountFit, design: CellDesign) -> Doubles:
    """The factor (n_words,) by which fitting the controls has shrunk the squared residuals."""
    weights = design.by_source @ fit.projection.weights
    left = (weights * (1 - fit.projection.source_leverages)).sum(axis=0)
    factors: Doubles = weights.sum(axis=0) / (left + TINY)
    return factors


def _pairing_gain(errors: Doubles, observed: Doubles) -> Doubles:
    """The share (n_words,) of the ratio's variance that is left if sources write on both sides.

    A source's liking for a word then raises both rates, and cancels in their ratio.
    """
    marked, other = errors / (observed[:, None] + TINY)
    paired = ((marked - other) ** 2).sum(axis=0)
    unpaired = (marked**2 + other**2).sum(axis=0)
    gains: Doubles = np.where(observed.all(axis=0), (paired + TINY) / (unpaired + TINY), 1)
    return gains


def _lower_log_odds(shapes: Doubles, other_shapes: Doubles, tails: Doubles) -> Doubles:
    """The quantile `tails` of log₂(x / y), for two gamma variables x and y with these shapes."""
    shares = betaincinv(shapes, other_shapes, tails)
    log_odds: Doubles = np.log2(shares / (1 - shares))
    return log_odds
