"""Go from a frame to the table of cells on which counts and scores are compared."""

from collections.abc import Sequence

import numpy as np

from ....runtime.arrays import Doubles
from ....runtime.errors import RobustgramError, list_some
from ...design.factors import Factor
from ...frame.cells import Cells, make_cells
from ...frame.frame import Frame
from ...numeric.codes import compact_codes
from ...statistics.cells.design import CellDesign

_MOST_CONTROL_COLUMNS = 300  # besides the control that has most values. The time grows as the cube.


def cells_of(frame: Frame, controls: Sequence[Factor], unit_sizes: Doubles) -> Cells:
    """`unit_sizes` (n_units,) has the tokens, or the documents, that count in each unit."""
    cells = make_cells(frame, controls, unit_sizes)
    if cells.controls.shape[1] > _MOST_CONTROL_COLUMNS:
        names = list_some([control.name for control in controls])
        raise RobustgramError(
            f"The columns {names} have too many values to be held fixed together. One of them "
            f"may have any number, and the others up to {_MOST_CONTROL_COLUMNS} in all. Leave "
            "a column out of --control, or give it as --cluster."
        )
    return cells


def design_of_cells(cells: Cells, sizes: Doubles, n_groups: int) -> CellDesign:
    """The design of those cells whose `sizes` (n_cells,) are above 0. There must be one."""
    filled = np.flatnonzero(sizes)
    controls = cells.controls[filled]
    return CellDesign(
        sizes=sizes[filled],
        groups=cells.groups[filled],
        n_groups=n_groups,
        sources=compact_codes(cells.sources[filled]),
        strata=compact_codes(cells.strata[filled]),
        controls=controls[:, np.flatnonzero(controls.sum(axis=0))],
    )


def too_few_sources(frame: Frame) -> str:
    """The sentences that say why the groups cannot be tested."""
    noun = frame.cluster_noun
    advice = (
        "Add texts, or make the groups larger, with a longer --step or wider ranges in --where."
    )
    if frame.has_clusters:
        advice += " Or give --cluster none, and draw conclusions about these texts only."
    return f"A test needs several {noun} in a group, and several outside it. {advice}"
