"""Find the contrast in which each word's rate differs most clearly, and say how surely it does."""

from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Doubles, Longs
from ..cells.contrasts import Contrasts
from ..cells.design import TINY, CellDesign
from .model import CountFit, fit_counts
from .ratios import LogRatios, estimate_log_ratios
from .score_test import ScoreTest


class Differences(NamedTuple):
    """Every array is (n_words,).

    The "marked" side is the contrast's run of groups, or for a trend the later half of the groups.
    Of only two groups, it is the one that uses the word more.
    """

    is_trend: Bools
    firsts: Longs  # the first group of the marked side
    lasts: Longs
    p: Doubles  # corrected for the number of contrasts
    log_ratios: Doubles  # of the marked side against the rest
    lows: Doubles
    highs: Doubles
    counts: Doubles  # on the marked side
    tokens: Doubles
    other_counts: Doubles
    other_tokens: Doubles


class _Trial(NamedTuple):
    """A contrast for each word, and its test. Every array is (n_words,)."""

    is_trend: Bools
    firsts: Longs
    lasts: Longs
    corrections: Doubles
    p: Doubles  # times the correction
    signs: Doubles


def find_differences(
    counts: Doubles, design: CellDesign, contrasts: Contrasts, by_chance: Doubles | None = None
) -> Differences:
    """Judge the `counts` (n_cells, n_words). Each word must have a use.

    If some uses are expected `by_chance` (n_cells, n_words), a word must differ both in all its
    uses and in those beyond chance.
    """
    fit = fit_counts(counts, design)
    trial = _clearest_trial(ScoreTest(counts, fit, design), design, contrasts)
    if by_chance is not None:
        trial = _also_in_excess(trial, counts - by_chance, fit, design)
    firsts = trial.firsts
    lasts = trial.lasts
    is_marked = _cells_in_runs(design, firsts, lasts)
    ratios = estimate_log_ratios(counts, fit, design, is_marked, trial.corrections)

    # The test gives a long source less weight than the ratio does, so the two can point different
    # ways. Such a word has not been shown to differ in the way that its row says.
    agrees = trial.signs == np.sign(ratios.estimates)
    p = np.where(agrees, trial.p.clip(max=1), 1)

    if contrasts.first_of_pair is not None:
        is_reversed = ratios.estimates < 0
        firsts = lasts = np.where(is_reversed, contrasts.first_of_pair, firsts)
        is_marked ^= is_reversed
        reversed_ratios = (-ratios.estimates, -ratios.highs, -ratios.lows)
        ratios = LogRatios(*np.where(is_reversed, reversed_ratios, ratios))
    marked_counts = (counts * is_marked).sum(axis=0)
    marked_tokens = design.sizes @ is_marked
    return Differences(
        trial.is_trend,
        firsts,
        lasts,
        p,
        *ratios,
        counts=marked_counts,
        tokens=marked_tokens,
        other_counts=counts.sum(axis=0) - marked_counts,
        other_tokens=design.sizes.sum() - marked_tokens,
    )


def _clearest_trial(test: ScoreTest, design: CellDesign, contrasts: Contrasts) -> _Trial:
    n_words = test.residuals.shape[1]
    trials = []
    if contrasts.first_of_later_half is not None:
        scores = test.of(design.groups[:, None].astype(float))  # the rank of each cell's period
        trend = _Trial(
            is_trend=np.ones(n_words, bool),
            firsts=np.full(n_words, contrasts.first_of_later_half),
            lasts=np.full(n_words, design.n_groups - 1),
            corrections=np.full(n_words, contrasts.trend_correction),
            p=scores.p * contrasts.trend_correction,
            signs=scores.signs,
        )
        trials.append(trend)
    for runs in _likeliest_runs(test, design, contrasts):
        firsts = contrasts.firsts[runs]
        lasts = contrasts.lasts[runs]
        corrections = contrasts.corrections[runs]
        scores = test.of(_cells_in_runs(design, firsts, lasts).astype(float))
        is_trend = np.zeros(n_words, bool)
        trials.append(
            _Trial(is_trend, firsts, lasts, corrections, scores.p * corrections, scores.signs)
        )

    clearest = np.argmin([trial.p for trial in trials], axis=0)
    return _Trial(*(np.choose(clearest, field) for field in zip(*trials, strict=True)))


def _also_in_excess(trial: _Trial, excess: Doubles, fit: CountFit, design: CellDesign) -> _Trial:
    """The trial with the larger of its p and that of the `excess` (n_cells, n_words).

    The excess must differ in the same direction, and must be above 0 on the side that has more.
    """
    is_marked = _cells_in_runs(design, trial.firsts, trial.lasts)
    values = np.where(trial.is_trend, design.groups[:, None], is_marked).astype(float)
    scores = ScoreTest(excess, fit, design).of(values)
    is_higher = is_marked == (trial.signs > 0)
    agrees = (scores.signs == trial.signs) & ((excess * is_higher).sum(axis=0) > 0)
    return trial._replace(p=np.where(agrees, np.maximum(trial.p, scores.p * trial.corrections), 1))


def _likeliest_runs(test: ScoreTest, design: CellDesign, contrasts: Contrasts) -> list[Longs]:
    """For each word, the run (n_words,) that seems most clearly high, and the one that seems low.

    Only these are tested, which saves time. The corrections are still for all the runs.
    """
    n_runs = len(contrasts.firsts)
    if n_runs < 2:
        return [np.zeros(test.residuals.shape[1], np.int64)] * n_runs
    total_weights = test.weights.sum(axis=0)
    expected = contrasts.sum_runs(design.by_group @ test.weights)  # (n_runs, n_words)
    observed = np.maximum(expected + contrasts.sum_runs(design.by_group @ test.residuals), 0)

    # On the scale of square roots, counts of all sizes have about the same noise, and little skew.
    departures = 2 * (np.sqrt(observed) - np.sqrt(expected))
    dispersions = ((design.by_source @ test.residuals) ** 2).sum(axis=0) / total_weights
    variances = dispersions * (1 - expected / total_weights) + TINY
    evidence = departures * abs(departures) / (2 * variances)  # about −log p, with a sign
    penalties = np.log(contrasts.corrections)[:, None]
    return [(evidence - penalties).argmax(axis=0), (evidence + penalties).argmin(axis=0)]


def _cells_in_runs(design: CellDesign, firsts: Longs, lasts: Longs) -> Bools:
    """Which cells (n_cells, n_words) lie in each word's run of groups."""
    groups = design.groups[:, None]
    return (firsts <= groups) & (groups <= lasts)
