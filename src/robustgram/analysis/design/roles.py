"""Which column plays which role in a question about groups.

The values of the column --by are the groups, and --step cuts them into spans if they are numbers or
dates. The columns of --control are held fixed. Documents that share a value of --cluster, such as
an author, count as one source.

If the user names no cluster, or no control, `steps/safe_defaults.py` may choose one. The value
"none" forbids that.
"""

import math
from collections.abc import Sequence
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
    """Turn "20" into 20, "decade" into 10 and "Months" into "month", and refuse what is no step."""
    if isinstance(step, str):
        name = step.strip().lower().replace("centuries", "century").removesuffix("s")
        if name in CALENDAR_UNITS:
            return name
        step = _YEARS_BY_NAME.get(name) or _number_or_text(step)
    if isinstance(step, np.number):  # such as a value from a data frame
        step = step.item()
    if step is None or (isinstance(step, int | float) and 0 < step < math.inf):
        return step
    names = ", ".join([*reversed(_YEARS_BY_NAME), *CALENDAR_UNITS])
    raise UsageError(f"--step must be a number above 0, or one of {names}, not {step!r}.")


def _number_or_text(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
