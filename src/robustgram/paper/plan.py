"""The paper's settings, and the runs that its experiments are made of.

    table1    Word similarity scores of five methods, as in the paper's Table 1
    grid      Held-out likelihood over the strengths λ1 and λ2
    missing   Held-out likelihood as a share of the training documents is dropped
    cutoff    Held-out likelihood as rare words are left out

λ1 and λ2 are the strengths of Robust Gram's two penalties, whose options are `shrink` and `tie`.

A folder of results stores each `Run`'s fields and the `repr` of its `Plan`. So renaming a field of
either would stop an earlier reproduction from going on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

EXPERIMENTS = "table1", "grid", "missing", "cutoff"
FOLDS = 5
STRENGTH = 0.3  # the paper's λ1 and λ2
MIN_COUNT = 20
DROP_TOP = 20
_SWEEP_DIM = 100  # in all experiments but Table 1
TESTS = {  # for each column of Table 1, the file that has its word pairs
    "RG65": "EN-RG-65.txt",
    "WS": "EN-WS-353-ALL.txt",
    "WSS": "EN-WS-353-SIM.txt",
    "WSR": "EN-WS-353-REL.txt",
    "MEN": "EN-MEN-TR-3k.txt",
    "RW": "EN-RW-STANFORD.txt",
}
PAPERS_TABLE = {  # Spearman × 100, in the order of TESTS
    "cbow": (48.5, 59.7, 71.8, 61.3, 56.5, 26.4),
    "glove": (48.9, 56.2, 61.5, 59.1, 53.0, 30.0),
    "sg": (59.2, 71.7, 74.6, 66.5, 64.7, 33.5),
    "hpca": (32.1, 48.6, 52.9, 51.5, 49.9, 30.7),
    "rg": (59.0, 71.7, 74.8, 66.7, 65.8, 34.0),
}
# Baselines are run as their authors' programs run them on text of this size. Skip-gram is not,
# since it is the control: it differs from Robust Gram in the penalties alone.
BASELINE_SETTINGS: dict[str, dict[str, Any]] = {
    "glove": {"x_max": 10, "epochs": 15, "lr": 0.05, "vectors": "sum"},
    "cbow": {"negative": 5, "sample": 1e-3, "epochs": 5, "lr": 0.05, "vectors": "input"},
}


@dataclass(frozen=True)
class Run:
    """One training, and what sets it apart from the others of its experiment."""

    experiment: str
    method: str
    repeat: int  # the fold held out or, in Table 1, the seed; from 1
    shrink: float = 0.0
    tie: float = 0.0
    dropped: int = 0  # per cent of the training documents
    min_count: int = MIN_COUNT


@dataclass(frozen=True)
class Plan:
    """How large the experiments are. A sweep is any experiment other than Table 1."""

    table_words: int | None  # tokens of the corpus that Table 1 uses, or None for all
    sweep_words: int | None  # likewise for the sweeps
    table_dim: int
    seeds: int  # runs of each method in Table 1
    strengths: tuple[float, ...]  # the values of λ1 and of λ2 in "grid"
    dropped: tuple[int, ...]  # the percentages in "missing"
    min_counts: tuple[int, ...]  # the values of --min-count in "cutoff"

    def runs(self, experiment: str) -> Iterator[Run]:
        """The runs of an experiment, ordered so that those on the same text follow one another."""
        folds = range(1, FOLDS + 1)
        if experiment == "table1":
            for method in PAPERS_TABLE:
                n_seeds = 1 if method == "hpca" else self.seeds  # an SVD does not vary with a seed
                for seed in range(1, n_seeds + 1):
                    yield _at_papers_strength(experiment, method, seed)
        elif experiment == "grid":
            for fold, shrink, tie in product(folds, self.strengths, self.strengths):
                yield Run(experiment, "rg", fold, shrink, tie)
        elif experiment == "missing":
            for fold, dropped, method in product(folds, self.dropped, ("sg", "rg")):
                yield _at_papers_strength(experiment, method, fold, dropped=dropped)
        else:
            for fold, min_count, method in product(folds, self.min_counts, ("sg", "rg")):
                yield _at_papers_strength(experiment, method, fold, min_count=min_count)

    def options(self, run: Run) -> dict[str, Any]:
        """The options of `train` for a run. docs/methods/paper.md says where each comes from."""
        options = {
            "method": run.method,
            "dim": self.table_dim if run.experiment == "table1" else _SWEEP_DIM,
            "window": 10,
            "seed": run.repeat,
            "min_count": run.min_count,
            "drop_top": DROP_TOP,
            "center": False,
        }
        if run.method == "hpca":
            return options | {"sample": 0, "context_min": 1e-5, "context_max": 1}
        if run.method in BASELINE_SETTINGS:
            return options | BASELINE_SETTINGS[run.method]
        options |= {"epochs": 3, "lr": 0.05, "vectors": "input", "negative": 1, "sample": 0}
        if run.method == "rg":
            options |= {"shrink": run.shrink, "tie": run.tie, "spelling": 0, "penalty_power": 0}
        return options


def _at_papers_strength(
    experiment: str, method: str, repeat: int, dropped: int = 0, min_count: int = MIN_COUNT
) -> Run:
    """A run in which Robust Gram has the paper's λ1 and λ2, and any other method has none."""
    strength = STRENGTH if method == "rg" else 0.0
    return Run(
        experiment,
        method,
        repeat,
        shrink=strength,
        tie=strength,
        dropped=dropped,
        min_count=min_count,
    )


FULL = Plan(
    table_words=None,
    sweep_words=None,
    table_dim=300,
    seeds=3,
    strengths=(0.0, 0.3, 1.0, 3.0, 10.0, 30.0),
    dropped=(0, 5, 10, 15, 20),
    min_counts=(2, 5, 10, 20, 50),
)
QUICK = Plan(
    table_words=1_000_000,
    sweep_words=500_000,
    table_dim=100,
    seeds=2,
    strengths=(0.0, 0.3, 3.0, 30.0),
    dropped=(0, 10, 20),
    min_counts=(5, 20, 50),
)
