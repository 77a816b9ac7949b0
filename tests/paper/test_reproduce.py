import csv
import json
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from robustgram import RobustgramError
from robustgram.options import resolve
from robustgram.paper import reproduce as paper
from robustgram.paper.plan import EXPERIMENTS, QUICK, TESTS
from robustgram.paper.results import Results
from robustgram.paper.runs import Runner
from robustgram.runtime.progress import Progress

pytestmark = pytest.mark.slow

PLAN = replace(QUICK, table_dim=8, strengths=(0.0, 0.3), dropped=(0, 20), min_counts=(5, 20))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Six topics of twenty words, and tests that rate words of one topic as alike."""
    folder, random = tmp_path_factory.mktemp("inputs"), np.random.default_rng(0)
    lines = [" ".join(f"t{i % 6}w{j}" for j in random.integers(20, size=40)) for i in range(300)]
    (folder / "corpus.txt").write_text("\n".join(lines))
    pairs = random.integers([2, 20, 2, 20], size=(80, 4))
    for name in TESTS.values():
        (folder / name).write_text(
            "".join(f"T{a}w{i} t{b}w{j} {int(a == b)}\n" for a, i, b, j in pairs)
        )
    return folder


def reproduce(inputs, folder, experiments=EXPERIMENTS, plan=PLAN):
    sources, options = [inputs / "corpus.txt"], resolve({"threads": 1})
    paper.reproduce(sources, inputs, folder, plan, experiments, options, Progress())


def read(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def finished(inputs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    reproduce(inputs, folder)
    return folder


def test_each_experiment_gets_tables_and_a_figure(finished):
    for experiment, rows, runs in zip(EXPERIMENTS, (30, 4, 4, 4), (9, 20, 20, 20), strict=True):
        assert len(read(finished / f"{experiment}.csv")) == rows
        assert len(read(finished / f"{experiment}-runs.csv")) == runs
        assert (finished / f"{experiment}.png").read_bytes().startswith(b"\x89PNG")
    table = {(row["method"], row["test"]): row for row in read(finished / "table1.csv")}
    assert float(table["Robust Gram", "MEN"]["mean"]) > 70
    assert table["Robust Gram", "MEN"]["paper"] == "65.8"


def test_folds_hold_out_a_fifth_and_gains_are_paired(finished):
    runs = read(finished / "missing-runs.csv")

    def average(column, **where):
        return mean(float(run[column]) for run in runs if where.items() <= run.items())

    assert average("tokens", dropped="20") / average("tokens", dropped="0") == pytest.approx(
        0.8, abs=0.03
    )
    assert average("tokens", dropped="0") == pytest.approx(12_000 * 0.8 * 100 / 120, rel=0.06)
    ours, plain = (
        average("log_likelihood", dropped="20", method=method) for method in ("rg", "sg")
    )
    assert float(read(finished / "missing.csv")[-1]["gain"]) == pytest.approx(ours - plain)


def test_an_interrupted_run_goes_on_to_the_same_results(inputs, finished, tmp_path, monkeypatch):
    calls, run = [], Runner.__call__

    def interrupted(self, which):
        calls.append(which)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return run(self, which)

    monkeypatch.setattr(Runner, "__call__", interrupted)
    with pytest.raises(KeyboardInterrupt):
        reproduce(inputs, tmp_path, ["grid"])
    reproduce(inputs, tmp_path, ["grid"])
    assert len(calls) == 20 + 1
    assert read(tmp_path / "grid.csv") == read(finished / "grid.csv")
    with pytest.raises(RobustgramError, match="results for another size of run"):
        reproduce(inputs, tmp_path, ["grid"], QUICK)


def test_baselines_from_the_first_release_are_run_again(finished, tmp_path):
    state = json.loads((finished / "state.json").read_bytes())
    del state["baselines"]
    (tmp_path / "state.json").write_text(json.dumps(state))
    kept, whole = (Results(folder, {}).rows("table1") for folder in (tmp_path, finished))
    assert kept == [row for row in whole if row["method"] not in ("glove", "cbow")] != whole


def test_too_small_a_corpus_is_explained(command, inputs, corpus_file, tmp_path):
    done = command("reproduce", corpus_file, "--tests", inputs, "-o", tmp_path, status=1)
    assert "too small for the paper's settings" in done.stderr


def test_the_command(command, inputs, tmp_path):
    line = "reproduce", inputs / "corpus.txt", "-o", tmp_path, "--quick", "--only", "missing"
    assert "EN-RG-65.txt" in command(*line, "--tests", tmp_path, status=1).stderr
    assert "gain_sd" in command(*line, "--tests", inputs).stdout
    assert (tmp_path / "missing.png").exists()
