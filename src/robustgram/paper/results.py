"""The results so far, kept in a folder so that an interrupted reproduction can go on."""

import csv
import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from ..formats import destination, migrations, output_kinds
from ..options import METHODS
from ..runtime.errors import RobustgramError
from .plan import OWN_SETTINGS, PAPERS_TABLE, TESTS, Run

Row = dict[str, Any]
_FACTORS = {
    "table1": ("method",),
    "grid": ("shrink", "tie"),
    "missing": ("dropped", "method"),
    "cutoff": ("min_count", "method"),
}


@dataclass(frozen=True)
class Spread:
    mean: float | None
    sd: float | None  # None for a single value


def _spread(values: list[float | None]) -> Spread:
    known = [value for value in values if value is not None]
    return Spread(mean(known) if known else None, stdev(known) if len(known) > 1 else None)


class Results:
    def __init__(self, folder: Path, inputs: dict[str, Any]) -> None:
        """`inputs` says what the results depend on. Those of other inputs are never mixed in."""
        self._folder, self._path, self._inputs = folder, folder / "state.json", inputs
        self._runs: dict[Run, Row] = {}
        try:
            state = json.loads(self._path.read_bytes())
            self._runs = {Run(**run): found for run, found in state["runs"]}
            if not migrations.has_tuned_baselines(state):
                self._runs = {r: f for r, f in self._runs.items() if r.method not in OWN_SETTINGS}
            changed = [name for name in inputs if state["inputs"][name] != inputs[name]]
        except FileNotFoundError:
            return
        except (OSError, ValueError, LookupError, TypeError):
            raise RobustgramError(f"{self._path} cannot be read. Choose another folder.") from None
        if changed:
            raise RobustgramError(
                f"{folder} holds results for another {' and '.join(changed)}. "
                "Repeat the earlier command to finish them, or choose another folder."
            )

    def __contains__(self, run: Run) -> bool:
        return run in self._runs

    def add(self, run: Run, found: Row) -> None:
        self._runs[run] = found
        runs = [(asdict(run), found) for run, found in self._runs.items()]
        with destination.replacing(self._path, output_kinds.STATE) as draft:
            state = {"inputs": self._inputs, "baselines": OWN_SETTINGS, "runs": runs}
            draft.write_text(json.dumps(state), "utf-8")

    def rows(self, experiment: str) -> list[Row]:
        return [asdict(r) | found for r, found in self._runs.items() if r.experiment == experiment]

    def summary(self, experiment: str) -> list[Row]:
        """Means and standard deviations over the seeds or folds."""
        groups = defaultdict(list)
        for row in self.rows(experiment):
            groups[tuple(row[factor] for factor in _FACTORS[experiment])].append(row)
        if experiment == "table1":
            return [line for (method,), rows in groups.items() for line in _table(method, rows)]

        def unpenalised(row: Row) -> float:
            same = "repeat", "dropped", "min_count"
            others = (o for o in self.rows(experiment) if not (o["shrink"] or o["tie"]))
            return float(
                next(o for o in others if all(o[k] == row[k] for k in same))["log_likelihood"]
            )

        summary = []
        for key, rows in groups.items():
            level = _spread([row["log_likelihood"] for row in rows])
            gain = _spread([row["log_likelihood"] - unpenalised(row) for row in rows])
            line = dict(zip(_FACTORS[experiment], key, strict=True))
            line |= {"log_likelihood": level.mean, "sd": level.sd}
            summary.append(line | {"gain": gain.mean, "gain_sd": gain.sd})
        return summary

    def write(self, experiment: str) -> None:
        for suffix, rows in (("", self.summary(experiment)), ("-runs", self.rows(experiment))):
            path = self._folder / f"{experiment}{suffix}.csv"
            with (
                destination.replacing(path, output_kinds.RESULTS) as draft,
                draft.open("w", encoding="utf-8", newline="") as file,
            ):
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)


def _table(method: str, rows: list[Row]) -> list[Row]:
    return [
        {"method": METHODS[method], "test": test, "paper": paper}
        | asdict(_spread([row[test] for row in rows]))
        | {"seeds": len(rows), "pairs": rows[0][f"{test}_pairs"]}
        for test, paper in zip(TESTS, PAPERS_TABLE[method], strict=True)
    ]
