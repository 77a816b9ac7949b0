"""The first screen of `explore`: what was read, and which question to begin with."""

import math
from typing import Any

import numpy as np

from ..analysis.study.data import StudyData
from ..reports.page_data import name_texts
from ..text.columns import Column
from ..text.tables import plain
from ..training.tokens import summary

# The names that mark a column of time, with the preferred name first.
_TIME_COLUMNS = ("year", "date", "time", "created", "created_utc", "decade", "period")
_N_PERIODS = 12  # the first question cuts a column of time into about so many groups
_MOST_NAMES = 30  # distinct values of any other column that the first question may group by
# The step for dates is the first of these units whose limit, in years, a period would stay under.
_CALENDAR_STEPS = {"day": 0.005, "week": 0.03, "month": 0.15, "quarter": 0.4}
_N_SPELLINGS = 30_000  # words that the search offers
_N_SAMPLE_LINES = 3
_EXAMPLE_WIDTH = 60  # characters of a column's value


def describe_texts(study: StudyData) -> dict[str, Any]:
    """What was read. This needs no model."""
    corpus = study.corpus
    columns = []
    for name, description in corpus.describe_columns().items():
        examples = [value[:_EXAMPLE_WIDTH] for value in description["first"]]
        columns.append({"name": name, "values": description["values"], "first": examples})
    return {
        "texts": name_texts(corpus.name, study.options.where),
        "read": summary(corpus, study.options, _N_SAMPLE_LINES),
        "columns": columns,
        "question": first_question(study),
        "spellings": [
            str(corpus.keys[word]) for word in range(min(len(corpus.keys), _N_SPELLINGS))
        ],
    }


def first_question(study: StudyData) -> dict[str, str]:
    """The grouping with which the page opens.

    That is a column of time with a round step, or else the first column that has only a few values,
    or else no column.
    """
    n_values = {name: about["values"] for name, about in study.corpus.describe_columns().items()}
    varying_columns = [name for name in n_values if n_values[name] > 1]

    time_columns = [name for name in varying_columns if plain(name) in _TIME_COLUMNS]
    for name in sorted(time_columns, key=lambda name: _TIME_COLUMNS.index(plain(name))):
        step = _round_step(study.columns({name: "--by"})[name])
        if step:
            return {"by": name, "step": step}
    for name in varying_columns:
        if n_values[name] <= _MOST_NAMES and name != "file":
            return {"by": name}
    return {"by": ""}


def _round_step(column: Column) -> str | None:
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
