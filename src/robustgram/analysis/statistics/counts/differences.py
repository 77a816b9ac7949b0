"""Find where each word's rate differs most clearly, and how surely.

A contrast is one group against all the others, or else the trend through a timeline. Of several
contrasts a word gets the clearest, and its p is multiplied by their number (Bonferroni).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Doubles, Longs
from .design import CountDesign
from .model import CountFit, fit_counts
from .ratios import estimate_log_ratios
from .score_test import ScoreTest

TREND = -1  # stands for the trend, where a contrast is otherwise known by its group


@dataclass(frozen=True)
class Contrasts:
    groups: Longs  # those that are set against the others. Of only two groups, this has the second.
    has_trend: bool

    def corrections(self, contrasts: Longs) -> Longs:
        """What the p of each of some contrasts is multiplied by.

        If there are both kinds, the trend gets half of the level, and the groups share the rest.
        """
        n_kinds = self.has_trend + bool(len(self.groups))
        return n_kinds * np.where(contrasts == TREND, 1, len(self.groups))


class Differences(NamedTuple):
    """Every array is (n_words,). The marked side of a trend is the later half of the groups."""

    contrasts: Longs  # a group, or TREND
    p: Doubles
    log_ratios: Doubles  # of the marked side against the rest
    lows: Doubles
    highs: Doubles
    counts: Doubles  # on the marked side
    tokens: Doubles
    other_counts: Doubles
    other_tokens: Doubles


def first_of_later_half(n_groups: int) -> int:
    return n_groups // 2


def find_differences(
    counts: Doubles, design: CountDesign, contrasts: Contrasts, by_chance: Doubles | None = None
) -> Differences:
    """Judge the `counts` (n_cells, n_words). Each word must have a use.

    If some uses are expected `by_chance` (n_cells, n_words), the test is of the uses beyond those.
    """
    fit = fit_counts(counts, design)
    excess = counts if by_chance is None else counts - by_chance
    test = ScoreTest(excess / fit.means, fit.projection, design)

    # Each list gets an array (n_words,) for each contrast that is tested.
    tested = []
    scores = []
    if contrasts.has_trend:
        tested.append(np.full(counts.shape[1], TREND))
        scores.append(test.of(design.groups[:, None].astype(float)))
    for groups in _likeliest_groups(excess, fit, design, contrasts.groups):
        tested.append(groups)
        scores.append(test.of((design.groups[:, None] == groups).astype(float)))
    p_values = [score.p for score in scores] * contrasts.corrections(np.array(tested))

    clearest = p_values.argmin(axis=0)
    chosen = np.choose(clearest, tested)
    is_marked = _marked_cells(design, chosen)
    ratios = estimate_log_ratios(counts, fit, design, is_marked, contrasts.corrections(chosen))
    # The test gives a long source less weight than the ratio does, so the two can point different
    # ways. Such a word has not been shown to differ in the way that its row says.
    signs = np.choose(clearest, [score.signs for score in scores])
    p = np.where(signs == np.sign(ratios.estimates), p_values.min(axis=0).clip(max=1), 1)

    marked_counts = (counts * is_marked).sum(axis=0)
    marked_tokens = design.tokens @ is_marked
    return Differences(
        chosen,
        p,
        *ratios,
        counts=marked_counts,
        tokens=marked_tokens,
        other_counts=counts.sum(axis=0) - marked_counts,
        other_tokens=design.tokens.sum() - marked_tokens,
    )


def _likeliest_groups(
    counts: Doubles, fit: CountFit, design: CountDesign, groups: Longs
) -> list[Longs]:
    """Of the `groups`, the one (n_words,) that uses each word most, and the one that uses it least.

    Only these are tested, which saves time. The correction is still for all the `groups`.
    """
    if len(groups) < 2:
        return [np.full(counts.shape[1], group) for group in groups]
    weights = fit.projection.weights
    residuals = weights * fit.projection.residuals(counts / fit.means)
    expected = (design.by_group @ weights)[groups]  # (n_groups, n_words)
    observed = np.maximum(expected + (design.by_group @ residuals)[groups], 0)
    # Square roots give counts of all sizes about the same noise.
    departures = (np.sqrt(observed) - np.sqrt(expected)) / np.sqrt(
        1 - expected / weights.sum(axis=0)
    )
    return [groups[departures.argmax(axis=0)], groups[departures.argmin(axis=0)]]


def _marked_cells(design: CountDesign, contrasts: Longs) -> Bools:
    """Which cells (n_cells, n_words) are on the marked side of each word's contrast."""
    groups = design.groups[:, None]
    is_later = groups >= first_of_later_half(design.n_groups)
    return np.where(contrasts == TREND, is_later, groups == contrasts)
