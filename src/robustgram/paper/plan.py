"""The paper's settings, and the runs that its experiments are made of."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

EXPERIMENTS = "table1", "grid", "missing", "cutoff"
FOLDS = 5
STRENGTH = 0.3  # the paper's λ1 and λ2
MIN_COUNT, DROP_TOP = 20, 20
TESTS = {  # the column of Table 1, and the file that has its pairs
    "RG65": "EN-RG-65.txt",
    "WS": "EN-WS-353-ALL.txt",
    "WSS": "EN-WS-353-SIM.txt",
    "WSR": "EN-WS-353-REL.txt",
    "MEN": "EN-MEN-TR-3k.txt",
    "RW": "EN-RW-STANFORD.txt",
}
PAPERS_TABLE = {
    "cbow": (48.5, 59.7, 71.8, 61.3, 56.5, 26.4),
    "glove": (48.9, 56.2, 61.5, 59.1, 53.0, 30.0),
    "sg": (59.2, 71.7, 74.6, 66.5, 64.7, 33.5),
    "hpca": (32.1, 48.6, 52.9, 51.5, 49.9, 30.7),
    "rg": (59.0, 71.7, 74.8, 66.7, 65.8, 34.0),
}
# Baselines are run as their authors' programs run them on text of this size. Skip-gram is not,
# since it is the control: it differs from Robust Gram in the penalties alone.
OWN_SETTINGS: dict[str, dict[str, Any]] = {
    "glove": {"x_max": 10, "epochs": 15, "lr": 0.05, "vectors": "sum"},
    "cbow": {"negative": 5, "sample": 1e-3, "epochs": 5, "lr": 0.05, "vectors": "input"},
}


@dataclass(frozen=True)
class Run:
    experiment: str
    method: str
    repeat: int  # the fold held out or, in Table 1, the seed; from 1
    shrink: float = 0.0
    tie: float = 0.0
    dropped: int = 0  # per cent of the training documents
    min_count: int = MIN_COUNT


@dataclass(frozen=True)
class Plan:
    table_words: int | None  # None is the whole corpus
    sweep_words: int | None
    table_dim: int
    seeds: int
    strengths: tuple[float, ...]
    dropped: tuple[int, ...]
    min_counts: tuple[int, ...]

    def runs(self, experiment: str) -> Iterator[Run]:
        def of(method: str, repeat: int, **details: Any) -> Run:
            strength = STRENGTH if method == "rg" else 0.0
            return Run(experiment, method, repeat, strength, strength, **details)

        folds, pair = range(1, FOLDS + 1), ("sg", "rg")
        if experiment == "table1":
            seeds = {method: 1 if method == "hpca" else self.seeds for method in PAPERS_TABLE}
            yield from (of(m, seed + 1) for m in seeds for seed in range(seeds[m]))
        elif experiment == "grid":
            cells = product(folds, self.strengths, self.strengths)
            yield from (Run(experiment, "rg", *cell) for cell in cells)
        elif experiment == "missing":
            yield from (of(m, f, dropped=d) for f, d, m in product(folds, self.dropped, pair))
        else:
            yield from (of(m, f, min_count=c) for f, c, m in product(folds, self.min_counts, pair))

    def options(self, run: Run) -> dict[str, Any]:
        dim = self.table_dim if run.experiment == "table1" else 100
        options = {"method": run.method, "dim": dim, "window": 10, "seed": run.repeat}
        options |= {"min_count": run.min_count, "drop_top": DROP_TOP, "center": False}
        if run.method == "hpca":
            return options | {"sample": 0, "context_min": 1e-5, "context_max": 1}
        if run.method in OWN_SETTINGS:
            return options | OWN_SETTINGS[run.method]
        options |= {"epochs": 3, "lr": 0.05, "vectors": "input"}
        penalties = {"shrink": run.shrink, "tie": run.tie, "spelling": 0, "penalty_power": 0}
        return options | {"negative": 1, "sample": 0} | (penalties if run.method == "rg" else {})


FULL = Plan(
    None,
    None,
    300,
    3,
    (0.0, 0.3, 1.0, 3.0, 10.0, 30.0),
    (0, 5, 10, 15, 20),
    (2, 5, 10, 20, 50),
)
QUICK = Plan(1_000_000, 500_000, 100, 2, (0.0, 0.3, 3.0, 30.0), (0, 10, 20), (5, 20, 50))
