import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import robustgram
from robustgram.corpus.build import build
from robustgram.options import resolve
from robustgram.runtime.progress import Progress

# Tests that want several threads ask for them, so that every machine does the same.
os.environ |= {"ROBUSTGRAM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
threadpool_limits(1)

LONGEST_FILES = {"test_tutorial.py", "test_same_answers.py", "test_workbench.py"}

TOPICS = [
    ["cat", "dog", "horse", "sheep", "goat", "mouse"],
    ["king", "queen", "prince", "duke", "earl", "baron"],
    ["river", "lake", "ocean", "stream", "pond", "café"],
]


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    """Each line draws its words from one topic."""
    random = np.random.default_rng(0)
    lines = [" ".join(random.choice(TOPICS[i % 3], random.integers(3, 14))) for i in range(900)]
    path = tmp_path_factory.mktemp("corpus") / "topics.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def model(corpus_file):
    return robustgram.train(corpus_file, dim=13, sample=0, epochs=5, threads=1)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.model"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def encoded():
    return lambda source, **given: build(source, resolve({"min_count": 1, **given}), Progress())


@pytest.fixture(scope="session")
def numerical_gradient():
    def gradient(function, point):
        nudges = np.eye(point.size).reshape(-1, *point.shape) * 1e-6
        slopes = [(function(point + nudge) - function(point - nudge)) / 2e-6 for nudge in nudges]
        return np.reshape(slopes, point.shape)

    return gradient


@pytest.fixture(scope="session")
def splitmix():
    def bits(seed, positions):
        z = np.uint64(seed) + positions.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        return z ^ (z >> np.uint64(31))

    return bits


@pytest.fixture(scope="session")
def command():
    """Run the command, and check its exit status and that it shows no traceback."""

    forked = runpy.run_path(str(Path(__file__).with_name("forked.py")))["run"]

    def run(*arguments, status=0, **popen):
        line = list(map(str, arguments))
        if sys.platform == "linux" and set(popen) <= {"cwd", "input"}:
            done = forked(line, **popen)
        else:
            line = [sys.executable, "-m", "robustgram", *line]
            done = subprocess.run(line, capture_output=True, encoding="utf-8", **popen)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def data():
    if "ROBUSTGRAM_DATA" not in os.environ:
        pytest.skip("ROBUSTGRAM_DATA does not name the folder of real text and test sets")
    return Path(os.environ["ROBUSTGRAM_DATA"])


def pytest_collection_modifyitems(items):
    """`make quick` leaves out the tests that start other programs, and those marked slow.

    The longest files go first, so that no worker is left with one when the other has finished.
    """
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)
    for item in items:
        if {"command", "host_cupy", "browser", "two_nodes"} & set(
            item.fixturenames
        ) or "cuda" in item.nodeid:
            item.add_marker(pytest.mark.slow)
