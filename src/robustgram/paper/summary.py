"""Sum up the runs of an experiment as means and standard deviations over the seeds or folds.

A sweep is any experiment other than Table 1. It varies some settings, and measures the likelihood
of held-out text.
"""

from collections import defaultdict
from statistics import mean, stdev
from typing import Any, TypeAlias

from ..options import METHODS
from .plan import PAPERS_TABLE, TESTS

Row: TypeAlias = dict[str, Any]  # a value for each column of a table

# The fields of a run that each sweep varies. Its summary has a row for each combination of them.
_VARIED_FIELDS = {
    "grid": ("shrink", "tie"),
    "missing": ("dropped", "method"),
    "cutoff": ("min_count", "method"),
}
# Runs that agree in these fields were trained and judged on the same text.
_SPLIT_FIELDS = ("repeat", "dropped", "min_count")


def summarise(experiment: str, runs: list[Row]) -> list[Row]:
    """The summary of `runs`, which have the fields of a `Run` and that run's measurements."""
    if experiment == "table1":
        return _summarise_table(runs)
    return _summarise_sweep(runs, _VARIED_FIELDS[experiment])


def _summarise_table(runs: list[Row]) -> list[Row]:
    """A row for each method and test, with the paper's score beside ours."""
    summary = []
    for (method,), method_runs in _group_by(runs, ("method",)).items():
        for test, papers_score in zip(TESTS, PAPERS_TABLE[method], strict=True):
            mean_score, sd = _mean_and_sd([run[test] for run in method_runs])
            summary.append(
                {
                    "method": METHODS[method],
                    "test": test,
                    "paper": papers_score,
                    "mean": mean_score,
                    "sd": sd,
                    "seeds": len(method_runs),
                    "pairs": method_runs[0][f"{test}_pairs"],
                }
            )
    return summary


def _summarise_sweep(runs: list[Row], varied_fields: tuple[str, ...]) -> list[Row]:
    """A row for each setting, with its likelihood and its gain.

    A run's gain is its likelihood less that of its control, the run without penalties on the same
    text.
    """
    unpenalised = [run for run in runs if not (run["shrink"] or run["tie"])]
    controls_by_split = _group_by(unpenalised, _SPLIT_FIELDS)

    def gain(run: Row) -> float:
        control = controls_by_split[_values_of(run, _SPLIT_FIELDS)][0]
        return float(run["log_likelihood"] - control["log_likelihood"])

    summary = []
    for setting, setting_runs in _group_by(runs, varied_fields).items():
        row = dict(zip(varied_fields, setting, strict=True))
        likelihoods = [run["log_likelihood"] for run in setting_runs]
        row["log_likelihood"], row["sd"] = _mean_and_sd(likelihoods)
        row["gain"], row["gain_sd"] = _mean_and_sd([gain(run) for run in setting_runs])
        summary.append(row)
    return summary


def _values_of(run: Row, fields: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(run[field] for field in fields)


def _group_by(runs: list[Row], fields: tuple[str, ...]) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for run in runs:
        groups[_values_of(run, fields)].append(run)
    return dict(groups)


def _mean_and_sd(values: list[float | None]) -> tuple[float | None, float | None]:
    """The mean and the standard deviation of the values that are not None.

    The mean is None if there is no such value, and the deviation is None if there are under two.
    """
    numbers = [value for value in values if value is not None]
    average = mean(numbers) if numbers else None
    sd = stdev(numbers) if len(numbers) > 1 else None
    return average, sd
