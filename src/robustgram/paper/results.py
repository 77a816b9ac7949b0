"""The results so far, kept in a folder so that an interrupted reproduction can go on."""

import csv
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..formats import destination, migrations, output_kinds
from ..runtime.errors import RobustgramError
from .plan import BASELINE_SETTINGS, Run
from .summary import Row, summarise

STATE_FILE = "state.json"


class Results:
    """The measurements of each finished run. They are saved whenever a run is added."""

    def __init__(self, folder: Path, inputs: dict[str, Any]) -> None:
        """`inputs` says what the results depend on. A folder made from other inputs is refused."""
        self._folder = folder
        self._path = folder / STATE_FILE
        self._inputs = inputs
        self._measurements: dict[Run, Row] = {}
        try:
            state = json.loads(self._path.read_bytes())
            self._measurements = _usable_measurements(state)
            changed_inputs = [name for name in inputs if state["inputs"][name] != inputs[name]]
        except FileNotFoundError:  # a new folder, with no runs yet
            return
        except (OSError, ValueError, LookupError, TypeError):
            raise RobustgramError(
                f"{self._path} cannot be read, so the earlier runs that it records cannot be used. "
                "Choose another folder to start afresh."
            ) from None
        if changed_inputs:
            raise RobustgramError(
                f"{folder} holds results for another {' and '.join(changed_inputs)}. "
                "Repeat the earlier command to finish them, or choose another folder."
            )

    def __contains__(self, run: Run) -> bool:
        return run in self._measurements

    def add(self, run: Run, measurements: Row) -> None:
        self._measurements[run] = measurements
        self._save()

    def _save(self) -> None:
        runs = [(asdict(run), measurements) for run, measurements in self._measurements.items()]
        state = {"inputs": self._inputs, "baselines": BASELINE_SETTINGS, "runs": runs}
        with destination.replacing(self._path, output_kinds.STATE) as draft:
            draft.write_text(json.dumps(state), "utf-8")

    def rows(self, experiment: str) -> list[Row]:
        """A row for each finished run of the experiment: its fields, and then its measurements."""
        return [
            asdict(run) | measurements
            for run, measurements in self._measurements.items()
            if run.experiment == experiment
        ]

    def summary(self, experiment: str) -> list[Row]:
        """The experiment's means and standard deviations over the seeds or folds."""
        return summarise(experiment, self.rows(experiment))

    def write(self, experiment: str) -> None:
        """Write the experiment's summary and its runs as two CSV files."""
        _write_csv(self._folder / f"{experiment}.csv", self.summary(experiment))
        _write_csv(self._folder / f"{experiment}-runs.csv", self.rows(experiment))


def _usable_measurements(state: dict[str, Any]) -> dict[Run, Row]:
    """The runs in a saved state that need not be done again.

    Robustgram's first release ran GloVe and CBOW at other settings, so those runs are left out.
    """
    saved = {Run(**run_fields): measurements for run_fields, measurements in state["runs"]}
    if migrations.has_tuned_baselines(state):
        return saved
    return {run: row for run, row in saved.items() if run.method not in BASELINE_SETTINGS}


def _write_csv(path: Path, rows: list[Row]) -> None:
    with (
        destination.replacing(path, output_kinds.RESULTS) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
