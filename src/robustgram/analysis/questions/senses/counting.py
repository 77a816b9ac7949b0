"""Count the uses of each sense in each group, and give their shares with intervals."""

from ...design.group_design import GroupDesign
from ...frame.building import frame_of
from ...numeric.sizes import FEWEST_DOCUMENTS
from ...results.senses import Share
from ...senses.sorting import UNSORTED, SortedUses
from ...statistics.shares import estimate_shares
from ...study.data import StudyData
from ..steps.limits import check_groups, too_few_clusters_note


class ShareCounter:
    def __init__(self, study: StudyData, group_design: GroupDesign) -> None:
        group_design = group_design.in_display_order()
        self.groups = group_design.groups
        self._frame = frame_of(study, group_design.for_describing(), cut_documents=True)
        check_groups(self._frame, self.groups)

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
        )
        # A row's `documents` has the number of clusters instead, if the user has named clusters.
        n_sources = estimates.n_clusters if frame.has_clusters else frame.count_documents(offsets)
        has_uses = estimates.n_clusters > 0
        has_interval = estimates.n_clusters >= FEWEST_DOCUMENTS

        rows_by_sense = []
        for sense, sense_name in enumerate(sorted_uses.sense_names):
            repeats = frame.count_repeats(all_offsets[use_senses == sense])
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
                    share=float(estimates.shares[cell]) if has_uses[group] else None,
                    low=float(estimates.low[cell]) if has_interval[group] else None,
                    high=float(estimates.high[cell]) if has_interval[group] else None,
                    note=self._note(int(estimates.n_clusters[group])),
                )
                rows.append(row)
            rows_by_sense.append(rows)
        return rows_by_sense

    def _note(self, n_clusters: int) -> str:
        if n_clusters == 0:
            return "no uses"
        if n_clusters < FEWEST_DOCUMENTS:
            return too_few_clusters_note(self._frame, n_clusters)
        return ""
