"""Count the uses of each sense in each group, and give their shares, intervals and tests."""

import math

import numpy as np

from ....runtime.arrays import Bools, Doubles, Longs
from ...design.group_design import GroupDesign
from ...frame.building import frame_of
from ...measurements.unit_means import average_by_unit
from ...numeric.sizes import FEWEST_DOCUMENTS
from ...results.senses import Share
from ...senses.sorting import UNSORTED, SortedUses
from ...statistics.discoveries import q_values
from ...statistics.mean_estimates import adjusted_weights, are_free_of_controls
from ...statistics.observations import unweighted
from ...statistics.shares import Adjustment, estimate_shares
from ...study.data import StudyData
from ..steps.controls import fit_controls
from ..steps.limits import check_groups, too_few_clusters_note
from ..steps.observer import observations_of
from .share_tests import p_values_of_senses


class ShareCounter:
    def __init__(self, study: StudyData, group_design: GroupDesign) -> None:
        group_design = group_design.in_display_order()
        self.groups = group_design.groups
        self._frame = frame_of(study, group_design.for_describing(), cut_documents=True)
        check_groups(self._frame, self.groups)
        self._study = study
        self._group_design = group_design

    def shares(self, sorted_uses: SortedUses) -> list[list[Share]]:
        """For each sense, a row for each group. The rows have no words or passages yet."""
        frame = self._frame
        all_offsets = sorted_uses.contexts.use_offsets
        use_senses = sorted_uses.use_senses
        is_counted = (use_senses != UNSORTED) & frame.is_counted(all_offsets)
        offsets = all_offsets[is_counted]
        estimates = estimate_shares(
            senses=use_senses[is_counted],
            groups=frame.groups_at(offsets),
            clusters=frame.clusters_at(offsets),
            n_groups=len(self.groups),
            n_senses=len(sorted_uses.sense_names),
            adjustment=self._adjustment(offsets),
        )
        p, q = self._tests(sorted_uses)
        # A row's `documents` has the number of clusters instead, if the user has named clusters.
        n_sources = estimates.n_clusters if frame.has_clusters else frame.count_documents(offsets)
        has_share = np.isfinite(estimates.shares[:, 0])
        has_interval = has_share & self._has_enough(estimates.n_clusters)

        rows_by_sense = []
        for sense, sense_name in enumerate(sorted_uses.sense_names):
            _, repeats = frame.count_uses_and_repeats(all_offsets[use_senses == sense])
            rows = []
            for group, group_name in enumerate(self.groups.names):
                cell = (group, sense)
                row = Share(
                    word=sorted_uses.contexts.query.name,
                    kind=sense_name,
                    group=group_name,
                    span=self.groups.label(group),
                    count=int(estimates.counts[cell]),
                    repeats=int(repeats[group]),
                    documents=int(n_sources[group]),
                    share=float(estimates.shares[cell]) if has_share[group] else None,
                    low=float(estimates.low[cell]) if has_interval[group] else None,
                    high=float(estimates.high[cell]) if has_interval[group] else None,
                    note=self._note(
                        int(estimates.n_clusters[group]), has_share[group], has_interval[group]
                    ),
                    p=p[sense],
                    q=q[sense],
                )
                rows.append(row)
            rows_by_sense.append(rows)
        return rows_by_sense

    def _has_enough(self, n_clusters: Longs) -> Bools:
        """Which groups have enough of these clusters (n_groups,) for an interval.

        How alike a source's uses are is measured on all the groups together. So a group of one or
        two sources, such as authors, gets an interval if the groups have a few clusters to spare.
        """
        n_spare_clusters = np.maximum(n_clusters - 1, 0).sum()
        if self._frame.has_clusters and n_spare_clusters >= FEWEST_DOCUMENTS - 1:
            return n_clusters > 0
        return n_clusters >= FEWEST_DOCUMENTS

    def _adjustment(self, offsets: Longs) -> Adjustment | None:
        """The weights that hold the controls fixed for the uses at `offsets`, if there are any."""
        frame = self._frame
        terms = [(control,) for control in self._group_design.controls]
        if not (terms and len(offsets)):
            return None
        units = frame.units.at(offsets)
        ones = np.ones((len(units), 1), np.float32)
        means = average_by_unit(frame, ones, np.sort(units), queries=np.zeros_like(units))
        observations = unweighted(observations_of(means, frame))
        groups = frame.document_groups[observations.documents]

        # A group that cannot be adjusted keeps NaN, and so gets no share.
        coefficients = np.full((len(observations), len(self.groups)), np.nan)
        rows = np.flatnonzero(are_free_of_controls(fit_controls(observations, terms), groups))
        if len(rows):
            present_groups, group_numbers = np.unique(groups[rows], return_inverse=True)
            control_fit = fit_controls(observations.select(rows), terms)
            fit_and_weights = adjusted_weights(control_fit, group_numbers)
            if fit_and_weights:
                fit, weights = fit_and_weights
                coefficients[:, present_groups] = 0
                coefficients[np.ix_(rows, present_groups)] = weights / fit.root_weights[:, None]

        by_unit = np.argsort(means.units)
        row_of_use = by_unit[means.units[by_unit].searchsorted(units)]
        return Adjustment(row_of_use, coefficients)

    def _tests(self, sorted_uses: SortedUses) -> tuple[list[float | None], list[float | None]]:
        """Each sense's p that its share is the same in all groups, and its q among the senses."""
        n_senses = len(sorted_uses.sense_names)
        p = np.full(n_senses, np.nan)
        if len(self.groups) > 1:
            is_sorted = sorted_uses.use_senses != UNSORTED
            p = p_values_of_senses(
                frame_of(self._study, self._group_design.for_comparing()),
                self._group_design,
                offsets=sorted_uses.contexts.use_offsets[is_sorted],
                senses=sorted_uses.use_senses[is_sorted],
                n_senses=n_senses,
            )
        is_tested = ~np.isnan(p)
        q = p.copy()
        q[is_tested] = q_values(p[is_tested])
        return _without_nan(p), _without_nan(q)

    def _note(self, n_clusters: int, has_share: bool, has_interval: bool) -> str:
        if n_clusters == 0:
            return "no uses"
        if not has_share:
            return "no uses in documents that match the other groups in the columns held fixed"
        if not has_interval:
            return too_few_clusters_note(self._frame, n_clusters)
        return ""


def _without_nan(values: Doubles) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]
