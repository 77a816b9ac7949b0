"""Compare the groups' mean scores, and set the difference beside those of other directions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....runtime.arrays import Bools, Doubles, Floats, Longs
from ...design.design import LEFT_OUT
from ...design.group_design import GroupDesign
from ...frame.building import frame_of
from ...frame.cells import Cells
from ...frame.frame import Frame
from ...measurements.tallies import Spans, Words, count_items
from ...measurements.word_space import word_space_of
from ...numeric.codes import batch_slices
from ...results.keywords import FALLING, RISING
from ...results.scores import Difference
from ...statistics.cells.contrasts import choose_contrasts
from ...statistics.scores.differences import TREND, ScoreDifferences, find_score_differences
from ...statistics.scores.means import GroupMeans, group_means
from ...study.data import StudyData
from ..steps.cells import cells_of, design_of_cells
from .concept import Concept
from .documents import RawScores

_MOST_SUMS = 1 << 25  # cells times words in one pass over the corpus, at eight bytes each
_WORDS_AT_A_TIME = 8192


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups and the sources of the documents that count: those that are no copies."""

    group_design: GroupDesign
    frame: Frame  # for the test
    documents: Longs  # (n_counted,), rising

    @property
    def groups(self) -> Longs:
        return self.frame.document_groups[self.documents]

    @cached_property
    def units(self) -> Longs:
        return self.frame.units.at(self.frame.corpus.documents[self.documents])

    @cached_property
    def sources(self) -> Longs:
        """The source (n_counted,) of each document, for a group's interval."""
        if self.group_design.has_one_source_in_most_groups():
            return self.units
        return self.frame.unit_clusters[self.units]

    @cached_property
    def cells(self) -> Cells:
        unit_sizes = np.bincount(self.units, minlength=len(self.frame.units)).astype(float)
        return cells_of(self.frame, self.group_design.controls, unit_sizes)

    @cached_property
    def document_cells(self) -> Longs:
        return self.cells.of_units[self.units]

    def among(self, is_kept: Bools) -> "Grouping":
        """Only the documents that `is_kept` (n_documents,) marks."""
        return replace(self, documents=self.documents[is_kept[self.documents]])

    def means(self, values: Doubles) -> GroupMeans:
        """The groups' means of the `values` (n_counted,)."""
        return group_means(values, self.groups, self.sources, len(self.group_design.groups))

    def sum_by_cell(self, values: Doubles) -> Doubles:
        """The sums (n_cells, 1) of the `values` (n_counted,)."""
        return np.bincount(self.document_cells, values, len(self.cells)).astype(float)[:, None]

    def differences(self, cell_sums: Doubles) -> ScoreDifferences | None:
        """Test each column of `cell_sums` (n_cells, n). It takes several sources."""
        groups = self.group_design.groups
        sizes = np.bincount(self.document_cells, minlength=len(self.cells)).astype(float)
        if len(groups) < 2 or not sizes.any():
            return None
        design = design_of_cells(self.cells, sizes, len(groups))
        contrasts = choose_contrasts(design, groups.are_ordered)
        if contrasts is None:
            return None
        return find_score_differences(
            cell_sums[sizes > 0] / design.sizes[:, None], design, contrasts
        )

    def describe(self, found: ScoreDifferences) -> Difference:
        """The difference of the first column that was tested."""
        change = float(found.estimates[0])
        if found.groups[0] == TREND:
            difference = RISING if change > 0 else FALLING
        else:
            groups = self.group_design.groups
            span = groups.label(int(found.groups[0]))
            difference = (
                f"{'higher' if change > 0 else 'lower'} in {groups.true_spans.get(span, span)}"
            )
        half_width = float(found.half_widths[0])
        return Difference(
            difference, change, change - half_width, change + half_width, float(found.p[0])
        )


def frame_for_scores(study: StudyData, group_design: GroupDesign) -> Frame:
    has_groups = len(group_design.groups) > 1
    design = group_design.for_comparing() if has_groups else group_design.for_describing()
    return frame_of(study, design)


def documents_that_count(frame: Frame) -> Longs:
    return np.flatnonzero((frame.document_groups != LEFT_OUT) & (frame.document_lengths > 0))


def sums_along(
    study: StudyData, grouping: Grouping, scores: RawScores, concept: Concept, directions: Floats
) -> Doubles:
    """Each cell's sum (n_cells, n_directions) of its documents' raw scores along other directions.

    A score is a weighted mean over tokens. So it is enough to count each cell's words once, with
    every token divided by its document's weight, however many directions there are.
    """
    corpus = study.corpus
    space = word_space_of(study)
    documents = grouping.documents
    spans = Spans(
        starts=corpus.documents[documents],
        stops=corpus.documents[documents + 1],
        cells=grouping.document_cells,
        groups=np.zeros_like(documents),
        texts=documents,
        amounts=1 / scores.weights[documents],
    )
    n_cells = len(grouping.cells)
    sums = np.zeros((n_cells, len(directions)))
    for batch in batch_slices(len(space.word_ids), max(_MOST_SUMS // n_cells, 1)):
        word_ids = space.word_ids[batch]
        tallies = count_items(corpus, Words(corpus), word_ids, [spans], (n_cells, 1), float).uses
        for block in batch_slices(len(word_ids), _WORDS_AT_A_TIME):
            values = concept.values(space, directions, word_ids[block])
            sums += tallies[:, block] @ (space.weights[word_ids[block], None] * values)
        del tallies  # before the next pass makes its own
    return sums
