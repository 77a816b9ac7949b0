import json

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus.folds import divisible, split
from robustgram.options import resolve
from robustgram.training import load_corpus
from robustgram.tuning import search

FIXED = {"dim": 8, "epochs": 3, "threads": 1, "tie": 0, "spelling": 0}


def test_the_search_climbs_before_it_fills_in(monkeypatch):
    clock = []
    monkeypatch.setattr(search.time, "monotonic", lambda: len(clock))

    def score(point, fold):
        clock.append(point)
        return 100 * fold - (point[0] - 6) ** 2 - (point[1] - 1) ** 2

    found = search.Search([9, 9], (4, 4), folds=3)
    found.run(lambda runs: [score(*run) for run in runs], 1, deadline=30, spare_batches=0)
    assert len(clock) == 30
    assert found.ranked()[0] == (6, 1)
    assert found.gains((6, 1)) == [13, 13, 13]


@pytest.mark.parametrize("most", [2, 4, 50])
def test_a_search_in_batches_does_each_run_once(most):
    done = []

    def scores(runs):
        assert 0 < len(runs) <= most
        done.extend(runs)
        return [100 * fold - (a - 3) ** 2 - b for (a, b), fold in runs]

    found = search.Search([5, 3], (1, 1), folds=3)
    found.run(scores, most, deadline=np.inf, spare_batches=0)
    assert len(done) == len(set(done)) == 5 * 3 * 3
    assert found.gains(found.ranked()[0]) == [5, 5, 5]


def test_folds_keep_documents_whole(encoded):
    corpus = divisible(encoded([[i] * 3 + [999] for i in range(200)]))
    held = np.arange(200) % 5 == 0
    first, second = split(corpus, ~held, held, resolve({"min_count": 1}))
    assert set(first.keys) == {999, *np.flatnonzero(~held)}
    assert [second.keys[word] for word in second.ids] == [999] * 40


def test_the_best_is_found_from_one_reading(corpus_file, topics, monkeypatch):
    reads, encode = [], load_corpus.build
    monkeypatch.setattr(load_corpus, "build", lambda *a, **k: reads.append(1) or encode(*a, **k))
    grid = {"shrink": [0.1, 30, 1e6], "lr": [1e-6, 0.05]}
    result = robustgram.tune(corpus_file, grid, folds=2, refit=True, **FIXED)
    assert (len(reads), len(result.trials)) == (1, 6)
    assert result.trials[0].options == {"shrink": 0.1, "lr": 0.05}
    assert result.trials[0].folds == 2
    assert result.trials[-1].score is None
    assert result.model.options == result.options
    assert {word for word, _ in result.model.most_similar("cat", topn=5)} == set(topics[0][1:])


def test_the_command_judges_on_a_file_and_draws(command, corpus_file, tmp_path):
    (tmp_path / "t").write_text("cat dog 9\nking duke 8\ncat king 1\nlake dog 0\nelf imp 5\n")
    flags = "--try", "window=1,4", "--try", "min-count=1,5", "--folds", 2, "--epochs", 2, "--json"
    files = "--test", tmp_path / "t", "--plot", tmp_path / "p.svg", "-o", tmp_path / "m"
    done = command("tune", corpus_file, "--method", "sg", *flags, *files)
    rows = json.loads(done.stdout)
    assert len(rows) == 4
    assert rows[0]["score"] == max(row["score"] for row in rows)
    assert robustgram.load(tmp_path / "m").options["window"] == rows[0]["window"]
    assert "min_count" in (tmp_path / "p.svg").read_text()


def test_a_switch_whose_default_is_automatic_can_be_searched(corpus_file):
    grid = {"deterministic": [True, False]}
    result = robustgram.tune(corpus_file, grid, method="sg", dim=4, epochs=1, folds=2)
    assert {trial.options["deterministic"] for trial in result.trials} == {True, False}


def test_a_budget_for_one_run_says_so(corpus_file):
    with pytest.warns(RobustgramWarning, match="nothing was compared"):
        assert len(robustgram.tune(corpus_file, budget=1e-6, **FIXED).trials) == 1


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ({"window": [2, 5]}, {}, "cannot compare values of --window.*--test"),
        ({"dim": [5]}, {"dim": 4}, "both fixed and searched"),
        ({"dim": 5}, {}, "list of values"),
        ({"dim": [0]}, {}, "--dim must be"),
        ({"dmi": [1]}, {}, "no option dmi"),
        ({"tokenizer": ["unicode"]}, {}, "cannot be searched"),
        ({}, {"method": "sg"}, "--try"),
        ({"dim": [2]}, {"method": "svd"}, "--test"),
        ({}, {"try": {"dim": [2]}}, "go in grid"),
        ({}, {"folds": 1}, "--folds"),
        ({}, {"budget": 0}, "--budget"),
    ],
)
def test_a_bad_search_is_refused_before_reading(grid, options, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.tune("no such file", grid, **options)


def test_unknown_items_count_as_misses():
    baskets = [[0, 1]] * 300 + [[n, n + 1] for n in range(2, 22, 2)] * 30
    options = {"method": "sg", "dim": 8, "sample": 0, "folds": 2, "vectors": "sum"}
    found = robustgram.tune(baskets, {"min_count": [1, 100]}, next_item=baskets[299:310], **options)
    scores = {trial.options["min_count"]: trial.score for trial in found.trials}
    assert scores[100] == pytest.approx(1 / 11)
    assert found.options["min_count"] == 1


def test_the_refitted_model_has_the_corpuss_own_documents(corpus_file, tmp_path):
    lines = corpus_file.read_text("utf-8").splitlines()
    texts = [" ".join(lines[at::30]) for at in range(10)]
    (tmp_path / "t").write_text("cat dog 9\nking duke 8\ncat king 1\n" + "elf imp 5\n" * 9)
    plan = {"test": tmp_path / "t", "folds": 2, "refit": True}
    with pytest.warns(RobustgramWarning, match="only 3 of 12 pairs.*are easier"):
        found = robustgram.tune(texts, {"dim": [2, 3]}, method="lsa", **plan)
    assert len(found.model.document_vectors) == 10
