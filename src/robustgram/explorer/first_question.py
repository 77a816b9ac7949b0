"""Choose the question with which `explore` first opens."""

import math
from contextlib import suppress

import numpy as np

from ..analysis.study.data import StudyData
from ..runtime.errors import RobustgramError
from ..text.columns import Column
from ..text.tables import plain

# The names that mark a column of time, with the preferred name first.
_TIME_COLUMNS = ("year", "date", "time", "created", "created_utc", "decade", "period")
_N_PERIODS = 12  # the first question cuts a column of time into about so many groups
_MOST_NAMES = 30  # distinct values of any other column that the first question may group by
# The step for dates is the first of these units whose limit, in years, a period would stay under.
_CALENDAR_STEPS = {"day": 0.005, "week": 0.03, "month": 0.15, "quarter": 0.4}


def first_question(study: StudyData) -> dict[str, str]:
    """The grouping with which the page opens.

    That is a column of time with a round step, or else the first column that has only a few values,
    or else no column.
    """
    n_values = {name: about["values"] for name, about in study.corpus.describe_columns().items()}
    varying_columns = [name for name in n_values if n_values[name] > 1]

    time_columns = [name for name in varying_columns if plain(name) in _TIME_COLUMNS]
    for name in sorted(time_columns, key=lambda name: _TIME_COLUMNS.index(plain(name))):
        with suppress(RobustgramError):  # its dates can be read in two ways
            step = round_step(study.columns({name: "--by"})[name])
            if step:
                return {"by": name, "step": step}
    for name in varying_columns:
        if n_values[name] <= _MOST_NAMES and name != "file":
            return {"by": name}
    return {"by": ""}


def round_step(column: Column) -> str | None:
    """A step that cuts a column into about _N_PERIODS, or None if it has under two numbers."""
    values = column.exact[np.isfinite(column.exact)]  # dates are in years, with a fraction
    if len(values) < 2:
        return None
    rough_step = float(np.ptp(values)) / _N_PERIODS
    if column.kind == "date":
        for unit, longest_period in _CALENDAR_STEPS.items():
            if rough_step < longest_period:
                return unit
    power_of_ten = 10 ** math.floor(math.log10(max(rough_step, 1)))
    round_steps = [factor * power_of_ten for factor in (1, 2, 5, 10)]
    return str(next(step for step in round_steps if step >= rough_step))
