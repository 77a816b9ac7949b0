"""Split each word's groups into the two sides that differ most, and measure and test the split.

There is one split for each group, which is known by that group's number. If the groups are ordered,
the first side of split k is every group up to k. Otherwise it is group k alone. The second side is
the other groups.

A split is eligible if both its sides have enough uses, documents and clusters of the word. Its gain
is the sum of squares that it explains. In the formulas, r is the residuals of the fit of the
controls, and H is that fit's hat matrix.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Bools, Doubles, Longs
from ..numeric.codes import run_starts, varies_within
from ..numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ..numeric.sums import Reals, squared_norms, sum_by_code, sum_vectors_by_code
from .change_points import change_point_ranges
from .cluster_robust import TINY, cross_products_by_cluster
from .effects import Effects, estimate_effects
from .least_squares import ROUNDING, Fit
from .observations import Observations
from .score_bootstrap import Evidence, ScoreTests, score_bootstrap

# Of ordered groups, only this many splits are tested. Splits that are closer say much the same.
_N_TESTED_SPLITS = 11
_NO_SPLIT = -1  # its first side is empty, so it adds nothing to a test

# A split is a term with one column, which is 1 on the first side and 0 on the second.
_COLUMN_AT_SIDES = np.array([[1.0], [0.0]])
_SIDE_CONTRAST = np.array([[1.0], [-1.0]]) / np.sqrt(2)


@dataclass(frozen=True)
class BestSplits:
    """Each word's best split. Every array has a row for each word."""

    is_judged: Bools  # the word has a split with enough evidence on both sides
    splits: Longs
    effects: Effects
    evidence: list[Evidence]
    # (n_words, 2), for ordered groups: the lowest and highest group that may follow the change
    change_point_ranges: Longs


class _Sides(NamedTuple):
    """A sum over each side of every split. Both arrays are (n_words, n_splits)."""

    first: Doubles
    second: Doubles


def is_on_first_side(groups: Longs, splits: Longs, ordered: bool) -> Bools:
    """Whether each group is on the first side of each split. The two arrays are broadcast."""
    is_first: Bools = groups <= splits if ordered else groups == splits
    return is_first


def has_enough(n_uses: Reals, n_documents: Reals, n_clusters: Reals | int, min_uses: int) -> Bools:
    """Whether a side or a level with these numbers has enough evidence to be judged."""
    has_uses = n_uses >= min_uses
    has_documents = n_documents >= FEWEST_DOCUMENTS
    is_enough: Bools = has_uses & has_documents & (n_clusters >= FEWEST_CLUSTERS)
    return is_enough


def without_rare_words(observations: Observations, groups: Longs, min_uses: int) -> Observations:
    """Drop the words that plainly have no eligible split. `groups` is (n_observations,)."""
    # The smaller side of any split has half of a word's uses and documents at most.
    half_of_uses = observations.sum_by_word(observations.n_uses) / 2
    half_of_documents = observations.count_by_word() / 2
    is_common = has_enough(half_of_uses, half_of_documents, FEWEST_CLUSTERS, min_uses)
    is_kept = is_common[observations.words] & varies_within(observations.words, groups)
    return observations if is_kept.all() else observations.select(is_kept)


class Splitter:
    """Judges the splits of a batch of words, with some controls held fixed."""

    def __init__(self, control_fit: Fit, groups: Longs, n_groups: int, ordered: bool) -> None:
        """`groups` (n_observations,) has the group of each observation in the `control_fit`."""
        self._fit = control_fit
        self._observations = control_fit.observations
        self._groups = groups
        self._n_groups = n_groups
        self._ordered = ordered
        self._word_groups = self._observations.words * n_groups + groups

    def best(self, is_eligible: Bools, n_draws: int) -> BestSplits:
        """Pick, measure and test each word's best split among those that `is_eligible` marks.

        The test is of the splits together, so it allows for the picking. It draws `n_draws` signs.
        """
        n_words = self._observations.n_words
        ranges = np.ones((n_words, 2), np.int64)  # group 1, unless there is a change point to find
        if self._n_groups <= 2:
            best_splits = np.zeros(n_words, np.int64)
            tested_splits = best_splits[:, None]
        else:
            gains = self.gains()
            is_eligible = is_eligible & np.isfinite(gains)
            best_splits = np.where(is_eligible, gains, -np.inf).argmax(axis=1)
            tested_splits = self._splits_to_test(is_eligible)
            if self._ordered:
                best_splits = self._up_to_next_use(best_splits)
                best_column = self._unit_columns(best_splits[:, None])[:, 0]
                ranges = change_point_ranges(self._fit, gains, best_splits, best_column)

        effects = self.effects(best_splits)
        tested_columns = self._unit_columns(tested_splits)
        tests = score_bootstrap(self._fit, tested_columns, n_draws)
        if self._n_groups > 2:
            effects = self._without_luck_of_picking(effects, tested_columns, tests)
        is_judged = is_eligible.any(axis=1) & effects.is_estimable
        return BestSplits(is_judged, best_splits, effects, tests.evidence, ranges)

    def _without_luck_of_picking(
        self, effects: Effects, tested_columns: Doubles, tests: ScoreTests
    ) -> Effects:
        """Lower the effect of each best split to what all the tested splits together bear out.

        The best split is partly the one with the luckiest noise. The test's debiased square, which
        is a sum over the `tested_columns` (n_observations, n_splits), has no such luck in it. A
        true difference at the best split adds a known multiple of its own square to that sum, so
        dividing by the multiple gives an estimate without picking. That estimate is too large if
        the groups differ in other ways too, so the smaller of the two is kept. The interval still
        reaches as high as that of the best split.
        """
        observations = self._observations
        # Each cluster's C_g'c_g (n_words, n_clusters, n_splits), for the best split's weights c.
        loadings = cross_products_by_cluster(observations, tested_columns, effects.contrast_weights)
        # The scores are from the fit without the split, so some of its square is taken for noise.
        taken_for_noise = (tests.adjustments**2 * squared_norms(loadings)).sum(axis=1)
        weight_squares = observations.sum_by_word(effects.contrast_weights[:, 0] ** 2)
        multiples = (squared_norms(loadings.sum(axis=1)) - taken_for_noise) / (
            weight_squares**2 + TINY
        )
        is_informative = multiples > 0
        unpicked_sizes = tests.debiased_squares / np.where(is_informative, multiples, 1)
        unpicked_sizes = np.where(is_informative, unpicked_sizes / effects.divisor, np.inf)
        return replace(effects, unclipped_size=np.minimum(effects.unclipped_size, unpicked_sizes))

    def effects(self, splits: Longs) -> Effects:
        """The effect of one given split (n_words,) for each word."""
        observations = self._observations
        is_first = is_on_first_side(self._groups, splits[observations.words], self._ordered)
        shape = (observations.n_words, 2, 1)
        return estimate_effects(
            self._fit,
            columns=is_first[:, None].astype(float),
            columns_at_levels=np.broadcast_to(_COLUMN_AT_SIDES, shape),
            contrasts=np.broadcast_to(_SIDE_CONTRAST, shape),
        )

    def eligible(self, is_informative: Bools, min_uses: int) -> Bools:
        """Which splits (n_words, n_splits) have enough uses, documents and clusters on each side.

        Only the observations that `is_informative` (n_observations,) marks are counted.
        """
        rows = np.flatnonzero(is_informative)
        uses = self._sum_by_side(self._observations.n_uses[rows], rows)
        documents = self._count_by_side(rows)
        clusters = self._clusters_by_side(rows)
        first_has_enough = has_enough(uses.first, documents.first, clusters.first, min_uses)
        second_has_enough = has_enough(uses.second, documents.second, clusters.second, min_uses)
        return first_has_enough & second_has_enough

    def gains(self) -> Doubles:
        """The debiased sum of squares (n_words, n_splits) that each split explains.

        For the indicator x of the first side, that is ‖x'r‖² / ‖x − Hx‖², less what noise alone
        would give. A split that the controls determine gets −∞.
        """
        fit = self._fit
        weights = self._sum_by_side(self._observations.weights)
        total_weight = weights.first + weights.second
        first_share = weights.first / total_weight

        # Without controls, x − Hx is 1 − first_share on the first side, and −first_share on the
        # second. The noise is worked out for that case, with independent observations.
        squares = self._sum_by_side(self._observations.weights * squared_norms(fit.residuals))
        variance = (1 - first_share) ** 2 * squares.first + first_share**2 * squares.second
        noise = variance / (weights.first * (1 - first_share) + TINY)

        unexplained_square = weights.first - self._squares_of_first_sums(fit.basis)  # ‖x − Hx‖²
        is_free = unexplained_square > ROUNDING * total_weight
        divisor = np.where(is_free, unexplained_square, 1)
        raw_gains = self._squares_of_first_sums(fit.residuals) / divisor
        return np.where(is_free, raw_gains - noise, -np.inf)

    def _sum_by_side(self, values: Reals, rows: Longs | slice = slice(None)) -> _Sides:
        """Sum the `values`, which belong to the observations in `rows`, on the sides of splits."""
        n_cells = self._observations.n_words * self._n_groups
        by_group = sum_by_code(self._word_groups[rows], values, n_cells).reshape(-1, self._n_groups)
        first = by_group.cumsum(axis=1) if self._ordered else by_group
        return _Sides(first, by_group.sum(axis=1, keepdims=True) - first)

    def _count_by_side(self, rows: Longs) -> _Sides:
        return self._sum_by_side(np.ones(len(rows)), rows)

    def _clusters_by_side(self, rows: Longs) -> _Sides:
        """Count the clusters of these observations on each side. A cluster may be on both."""
        word_blocks = self._observations.word_blocks
        rows = rows[np.lexsort((self._groups[rows], word_blocks[rows]))]

        # Each cluster's row in its lowest group, and its row in its highest group.
        lowest_rows = rows[run_starts(word_blocks[rows])]
        reversed_rows = rows[::-1]
        highest_rows = reversed_rows[run_starts(word_blocks[reversed_rows])][::-1]
        by_lowest = self._count_by_side(lowest_rows)
        if self._ordered:
            # A cluster is on the first side if its lowest group is, and on the second side if its
            # highest group is.
            return _Sides(by_lowest.first, self._count_by_side(highest_rows).second)

        # A cluster is on the second side unless the first side's group is the only one it has.
        cluster_groups = word_blocks[rows] * self._n_groups + self._groups[rows]
        in_group = self._count_by_side(rows[run_starts(cluster_groups)]).first
        has_one_group = self._groups[lowest_rows] == self._groups[highest_rows]
        only_in_group = self._count_by_side(lowest_rows[has_one_group]).first
        n_clusters = by_lowest.first + by_lowest.second
        return _Sides(in_group, n_clusters - only_in_group)

    def _squares_of_first_sums(self, vectors: Reals) -> Doubles:
        """‖Σ √w_i v_i‖² (n_words, n_splits) over the first side, for v (n_observations, width)."""
        n_words = self._observations.n_words
        n_cells = n_words * self._n_groups
        sums = sum_vectors_by_code(self._word_groups, self._fit.root_weights, vectors, n_cells)
        sums = sums.reshape(n_words, self._n_groups, -1)
        if self._ordered:
            for group in range(1, self._n_groups):  # np.cumsum is slow along this axis
                sums[:, group] += sums[:, group - 1]
        return squared_norms(sums)

    def _unit_columns(self, splits: Longs) -> Doubles:
        """The indicators (n_observations, n) of the first sides of `splits` (n_words, n).

        The controls are partialled out, and each word's columns are scaled to the length 1.
        """
        observations = self._observations
        words = observations.words
        is_first = is_on_first_side(self._groups[:, None], splits[words], self._ordered)
        columns = self._fit.partial_out(is_first)
        squares = sum_vectors_by_code(words, np.ones(len(words)), columns**2, observations.n_words)
        norms = np.sqrt(np.where(squares > ROUNDING, squares, np.inf))
        unit_columns: Doubles = columns / norms[words]
        return unit_columns

    def _splits_to_test(self, is_eligible: Bools) -> Longs:
        """The splits (n_words, n) that each word's test covers.

        A word that has fewer than n such splits has _NO_SPLIT at the start of its row.
        """
        is_tested = self._nearest_to_quantiles(is_eligible) if self._ordered else is_eligible
        splits = np.where(is_tested, np.arange(self._n_groups), _NO_SPLIT)
        most_splits = max(is_tested.sum(axis=1).max(), 1)
        return np.sort(splits, axis=1)[:, -most_splits:]

    def _nearest_to_quantiles(self, is_eligible: Bools) -> Bools:
        """Mark the eligible splits that come nearest to cutting a word's weight at even steps."""
        weights = self._sum_by_side(self._observations.weights)
        out_of_reach = 9  # further from every quantile than any share can be
        first_share = weights.first / (weights.first + weights.second)
        first_share = np.where(is_eligible, first_share, out_of_reach)
        quantiles = np.arange(1, _N_TESTED_SPLITS + 1) / (_N_TESTED_SPLITS + 1)
        nearest_splits = abs(first_share[:, :, None] - quantiles).argmin(axis=1)
        is_nearest = np.zeros_like(is_eligible)
        np.put_along_axis(is_nearest, nearest_splits, True, axis=1)
        return is_nearest

    def _up_to_next_use(self, splits: Longs) -> Longs:
        """Move each split on past any groups that lack the word, which changes neither side.

        If a word is used in 1900 and then not until 1950, its change point is thus 1950.
        """
        n_on_first = self._count_by_side(np.arange(len(self._observations))).first
        n_on_first_now = n_on_first[np.arange(len(splits)), splits]
        last_splits: Longs = (n_on_first <= n_on_first_now[:, None]).sum(axis=1) - 1
        return last_splits
