"""Which column plays which role in a question about groups.

The values of the column --by are the groups, and --step cuts them into spans if they are numbers or
dates. The columns of --control are held fixed. Documents that share a value of --cluster, such as
an author, count as one source.

If the user names no cluster, or no control, `steps/safe_defaults.py` may choose one. The value
"none" forbids that.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from ...runtime.errors import UsageError

Step: TypeAlias = float | str | None  # a width in the column's unit, or one of CALENDAR_UNITS

NONE = "none"  # as the value of --cluster or --control
CALENDAR_UNITS = ("quarter", "month", "week", "day")
# The unit of a column of dates is the year, so these steps are plain numbers. Months and days are
# of uneven length, and keep their names.
_YEARS_BY_NAME = {"year": 1.0, "decade": 10.0, "century": 100.0}
_STEPS_OF_SEVERAL_UNITS: dict[tuple[float, str], float | str] = {
    (7, "day"): "week",
    (3, "month"): "quarter",
    (12, "month"): 1.0,
}
_COUNT_AND_UNIT = re.compile(r"(?:(?P<count>\d+(?:\.\d+)?)[ -]*)?(?P<unit>[a-z]+?)s?")  # "40 years"


@dataclass(frozen=True)
class ColumnRoles:
    by: str | None = None
    step: Step = None
    controls: tuple[str, ...] = ()
    cluster: str | None = None
    may_choose_cluster: bool = False
    may_choose_control: bool = False

    @classmethod
    def of_arguments(
        cls,
        by: str | None,
        step: Step = None,
        control: str | Sequence[str] | None = None,
        cluster: str | None = None,
        has_groups: bool = False,
    ) -> Self:
        """Check the arguments as the user gave them.

        `has_groups` says that there is something to compare even without `by`: two corpora, or the
        terms of a formula.
        """
        step = _read_step(step)
        named_controls = [control] if isinstance(control, str) else list(control or ())
        # An empty field of a form is "".
        controls = tuple(name for name in named_controls if name and name != NONE)
        if step and not by:
            raise UsageError(
                "--step goes with --by COLUMN, which names the column to cut into periods. Add "
                "--by, or leave out --step."
            )
        if controls and not (by or has_groups):
            raise UsageError(
                "--control goes with --by COLUMN, which names the groups to compare. Add --by, or "
                "leave out --control."
            )
        return cls(
            by,
            step,
            controls,
            cluster=cluster if cluster and cluster != NONE else None,
            may_choose_cluster=not cluster,
            may_choose_control=NONE not in named_controls,
        )

    @property
    def needed_columns(self) -> dict[str, str]:
        """The name of each column that plays a role, with its flag, as in {"year": "--by"}."""
        flag_of_column = {}
        if self.by:
            flag_of_column[self.by] = "--by"
        for control in self.controls:
            flag_of_column[control] = "--control"
        if self.cluster:
            flag_of_column[self.cluster] = "--cluster"
        return flag_of_column


def _read_step(step: Step) -> Step:
    """A step as a number or as a unit of the calendar. What is no step is refused."""
    if isinstance(step, str):
        step = _step_of_text(step)
        if step in CALENDAR_UNITS:
            return step
    if isinstance(step, np.number):  # such as a value from a data frame
        step = step.item()
    if step is None or (isinstance(step, int | float) and 0 < step < math.inf):
        return step
    names = ", ".join([*reversed(_YEARS_BY_NAME), *CALENDAR_UNITS])
    raise UsageError(f"--step must be a number above 0, or one of {names}, not {step!r}.")


def _step_of_text(text: str) -> float | str:
    """Turn "20" and "2 decades" into 20, and "Months" into "month". Other text stays as it is."""
    with suppress(ValueError):
        return float(text)
    match = _COUNT_AND_UNIT.fullmatch(text.strip().lower().replace("centuries", "century"))
    if not match:
        return text
    count = float(match["count"] or 1)
    unit = match["unit"]
    if unit in _YEARS_BY_NAME:
        return count * _YEARS_BY_NAME[unit]
    if count == 1 and unit in CALENDAR_UNITS:
        return unit
    return _STEPS_OF_SEVERAL_UNITS.get((count, unit), text)
