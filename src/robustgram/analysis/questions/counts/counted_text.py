"""The text that counts for a question, laid out for counting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....runtime.arrays import Doubles, Longs
from ...design.factors import Factor
from ...design.group_design import GroupDesign
from ...frame.building import frame_of
from ...frame.cells import Cells
from ...frame.frame import Frame
from ...frame.stretches import Stretches, stretches_of
from ...measurements.tallies import Spans
from ...numeric.codes import run_starts
from ...study.data import StudyData
from ..steps.cells import cells_of


@dataclass(frozen=True, eq=False)
class CountedText:
    frame: Frame
    controls: Sequence[Factor] = ()

    @cached_property
    def stretches(self) -> Stretches:
        return stretches_of(self.frame)

    @cached_property
    def stretch_groups(self) -> Longs:
        return self.frame.unit_groups[self.stretches.units]

    @cached_property
    def cells(self) -> Cells:
        unit_tokens = self.stretches.unit_tokens(len(self.frame.units))
        return cells_of(self.frame, self.controls, unit_tokens)

    @cached_property
    def stretch_cells(self) -> Longs:
        return self.cells.of_units[self.stretches.units]

    @property
    def spans(self) -> Spans:
        """All the text."""
        stretches = self.stretches
        cells = self.stretch_cells
        return Spans(stretches.starts, stretches.stops, cells, self.stretch_groups, stretches.texts)

    def sum_by_cell(self, values: Longs) -> Doubles:
        """The sums (n_cells,) of `values` (n_stretches,)."""
        return np.bincount(self.stretch_cells, values, len(self.cells)).astype(float)

    def sum_by_group(self, values: Longs) -> Longs:
        """The sums (n_groups,) of `values` (n_stretches,)."""
        return np.bincount(self.stretch_groups, values, self.frame.n_groups).astype(np.int64)

    def count_texts(self, values: Longs) -> Longs:
        """How many texts of each group (n_groups,) have any of the `values` (n_stretches,)."""
        stretches = np.flatnonzero(values)
        one_for_each_text = stretches[run_starts(self.stretches.texts[stretches])]
        return np.bincount(self.stretch_groups[one_for_each_text], minlength=self.frame.n_groups)


def text_to_compare(study: StudyData, group_design: GroupDesign) -> CountedText:
    """The text with the units, clusters and controls that `compare` would have."""
    has_groups = len(group_design.groups) > 1
    design = group_design.for_comparing() if has_groups else group_design.for_describing()
    return CountedText(frame_of(study, design), group_design.controls)
