import csv
import json
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy.sparse import load_npz

import robustgram
from robustgram.corpus import cooccurrence

pytestmark = pytest.mark.slow

SENTENCES = "I like deep learning .\nI like NLP .\nI enjoy flying .\n"
FLAGS = "--window", 1, "--min-count", 1, "--tokenizer", "whitespace"


def test_the_three_sentences():
    matrix, words = robustgram.count([SENTENCES], window=1, min_count=1, tokenizer="whitespace")
    once = "I enjoy,like deep,like NLP,enjoy flying,deep learning,learning .,NLP .,flying ."
    expected = {("I", "like"): 2} | {tuple(pair.split()): 1 for pair in once.split(",")}
    expected |= {(b, a): number for (a, b), number in expected.items()}
    assert {(words[i], words[j]): number for (i, j), number in matrix.todok().items()} == expected


@pytest.mark.parametrize("seed", range(30))
def test_counts_match_plain_loops_across_blocks(monkeypatch, seed):
    random = np.random.default_rng(seed)
    for name in ("BLOCK", "DOCUMENT_BLOCK"):
        monkeypatch.setattr(cooccurrence, name, int(random.choice([17, 60, 10_000])))
    lines = [(random.zipf(1.3, size) % 90).tolist() for size in [40, *random.integers(0, 25, 12)]]
    window, distance = int(random.integers(1, 30)), ["flat", "harmonic", "linear"][seed % 3]
    shared = {"min_count": 1 + seed % 2, "threads": 1 + seed % 4}
    near, words = robustgram.count(lines, window=window, distance=distance, **shared)
    within = robustgram.count(lines, by="document", **shared).matrix

    expected_near, expected_within = np.zeros(near.shape), np.zeros((len(words), len(lines)))
    for document, line in enumerate(lines):
        ids = [words.index(token) for token in line if token in words]
        for i, word in enumerate(ids):
            expected_within[word, document] += 1
            for j, other in enumerate(ids):
                if 0 < (d := abs(i - j)) <= window:
                    expected_near[word, other] += [1, 1 / d, (window + 1 - d) / window][seed % 3]
    np.testing.assert_allclose(near.toarray(), expected_near)
    assert near.nnz == np.count_nonzero(expected_near)
    assert (within.toarray() == expected_within).all()


def test_the_command_prints_and_saves(command, tmp_path):
    (tmp_path / "text").write_text(SENTENCES.replace("NLP", "=NLP"))
    table = [
        line.split() for line in command("count", tmp_path / "text", *FLAGS).stdout.splitlines()
    ]
    assert table[0][:3] == ["I", ".", "like"]
    assert table[1][:4] == ["I", "0", "0", "2"]
    rows = list(
        csv.reader(command("count", tmp_path / "text", *FLAGS, "--csv").stdout.splitlines())
    )
    assert "'=NLP" in rows[0]
    assert "'=NLP" in [row[0] for row in rows]
    shown = json.loads(command("count", tmp_path / "text", *FLAGS, "--json").stdout)
    command("count", tmp_path / "text", *FLAGS, "-o", tmp_path / "c.npz")
    assert load_npz(tmp_path / "c.npz").toarray().tolist() == shown["counts"]
    assert np.load(tmp_path / "c.npz")["words"].tolist() == shown["words"]


def test_a_large_table_and_unused_options_are_refused(command, corpus_file):
    assert "-o counts.npz" in command("count", corpus_file, "--by", "document", status=1).stderr
    assert (
        "window"
        in command("count", corpus_file, "--by", "document", "--window", 2, status=2).stderr
    )


@pytest.mark.parametrize("method", ["glove", "svd", "hpca"])
def test_counts_that_cannot_fit_are_refused(monkeypatch, method):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=5e6))
    line = np.random.default_rng(0).integers(2000, size=50_000)
    with pytest.raises(robustgram.RobustgramError, match=r"distinct pairs.*needs about.*--window"):
        robustgram.train([line], method=method, dim=2)
