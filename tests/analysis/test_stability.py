import csv
import gc
import json
import weakref
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.stats import t

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.training import load_corpus

pytestmark = pytest.mark.slow

RUN = {"dim": 8, "epochs": 3, "sample": 0, "threads": 1}


@pytest.mark.parametrize(("resample", "together"), [("document", True), ("sentence", False)])
def test_whole_units_are_drawn_with_replacement(resample, together):
    texts = (f"a{i} all\nb{i} all" for i in range(40))  # it can be read only once
    models = list(robustgram.bootstrap(texts, runs=12, resample=resample, min_count=1, **RUN))
    counts = np.array(
        [
            [
                [m.get_vecattr(w, "count") if w in m else 0 for w in (f"a{i}", f"b{i}")]
                for i in range(40)
            ]
            for m in models
        ]
    )
    assert (counts.sum(axis=(1, 2)) == 80).all()
    assert (counts[..., 0] == counts[..., 1]).all() == together
    assert (counts == 0).mean() == pytest.approx(np.exp(-1), abs=0.05)
    assert len({model.options["seed"] for model in models}) == 12


def test_it_reads_once_keeps_no_models_and_repeats(corpus_file, monkeypatch):
    build = Mock(wraps=load_corpus.build)
    monkeypatch.setattr(load_corpus, "build", build)
    seen = []
    firsts = []
    for model in robustgram.bootstrap(corpus_file, runs=7, **RUN | {"threads": 2}):
        seen.append(weakref.ref(model))
        firsts.append(model["cat"].tolist())
        gc.collect()
        assert sum(ref() is not None for ref in seen) == 1
    assert (build.call_count, len(seen)) == (1, 7)
    assert [m["cat"].tolist() for m in robustgram.bootstrap(corpus_file, 3, **RUN)] == firsts[:3]


def test_too_few_documents_are_pointed_out(corpus_file):
    text = corpus_file.read_text("utf-8")
    with pytest.warns(RobustgramWarning, match="3 documents.*too narrow"):
        robustgram.bootstrap([text[at::3] for at in range(3)], min_count=1)
    with pytest.warns(RobustgramWarning) as caught:
        robustgram.bootstrap([text] * 3)
    assert "leaves out 2 documents copied exactly or nearly from others." in str(caught[0].message)
    with pytest.warns(RobustgramWarning, match="one document, so passages"):
        first, second = robustgram.bootstrap([text.replace("\n", " ")], 2, **RUN)
    assert first.get_vecattr("cat", "count") != second.get_vecattr("cat", "count")


@pytest.mark.parametrize("method", ["rg", "svd"])
def test_the_table_follows_from_the_saved_runs(corpus_file, tmp_path, method):
    lines = [*corpus_file.read_text("utf-8").splitlines(), "yak cat dog " * 5]
    options = {"dim": 8, "threads": 1, "method": method, "top": 3, "save_models": tmp_path}
    with pytest.warns(RobustgramWarning, match="few passages: 'yak'"):
        rows = robustgram.stability(lines, ["Cat", "yak"], [("king", "yak")], runs=10, **options)
    runs = [robustgram.load(path) for path in sorted(tmp_path.iterdir())]
    assert [(row.word, row.kind) for row in rows[::3]] == [
        ("cat", "neighbour"),
        ("yak", "neighbour"),
        ("king", "pair"),
    ]
    assert 0 < rows[3].existed < rows[0].existed == len(runs) == 10
    for row in rows:
        own = [run for run in runs if row.word in run]
        near = sum(row.neighbour in dict(run.most_similar(row.word, topn=3)) for run in own)
        cosines = [run.similarity(row.word, row.neighbour) for run in own if row.neighbour in run]
        assert (row.appeared, row.existed, row.together) == (near, len(own), len(cosines))
        assert row.share == near / len(own)
        assert row.similarity == pytest.approx(np.mean(cosines), abs=1e-4)
        if row.kind == "pair":
            spread = np.std(cosines, ddof=1) * np.sqrt(2 + 2 / len(cosines))
            bounds = np.clip(t.interval(0.95, len(cosines) - 1, np.mean(cosines), spread), -1, 1)
            assert [row.low, row.high] == pytest.approx(bounds, abs=1e-4)
        else:  # it was picked for being near, so its interval leans down
            assert row.similarity - row.low > row.high - row.similarity >= 0
    with pytest.raises(RobustgramError, match="has runs already"):
        robustgram.stability(lines, save_models=tmp_path)


def test_the_command(command, corpus_file, tmp_path):
    (tmp_path / "words.csv").write_text("sep=,\nword,note\ncat,a pet\nKing,\n")
    (tmp_path / "pairs").write_text("cat dog\nelf imp\n")
    flags = "--runs", 3, "--dim", 8, "--top", 2, "--threads", 1
    typed = command("stability", corpus_file, "--words", "cat", "king,cta", "--json", *flags)
    assert "lacks 1 word: 'cta'. Did you mean 'cat'" in typed.stderr
    files = "--words", tmp_path / "words.csv", corpus_file, "--pairs", tmp_path / "pairs"
    listed = command("stability", *files, "--csv", *flags)
    assert "Left out 1 pair: 'elf / imp'" in listed.stderr
    *rows, pair = csv.DictReader(listed.stdout.splitlines())
    assert rows == [{k: str(v) for k, v in row.items()} for row in json.loads(typed.stdout)]
    assert (pair["word"], pair["neighbour"], pair["runs"]) == ("cat", "dog", "3")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "--words or --pairs"),
        ({"words": ["elf"]}, "lacks 1 word: 'elf'"),
        ({"words": "lost.txt"}, "no such file"),
        ({"words": []}, "--words takes"),
        ({"pairs": [("elf", "cat")]}, "None of the pairs"),
        ({"pairs": ["cat"]}, "two words in each"),
        ({"words": "cat", "runs": 1}, "--runs must be a whole number from 2"),
        ({"words": "cat", "resample": "word"}, "document or sentence"),
    ],
)
def test_a_question_without_an_answer_is_refused(corpus_file, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.stability(corpus_file, **given)


def test_a_set_of_forms_is_one_word_and_spelling_is_off(corpus_file, tmp_path):
    options = {"dim": 8, "epochs": 2, "sample": 0, "runs": 2, "top": 4, "save_models": tmp_path}
    rows = robustgram.stability(corpus_file, ["cat|do*"], **options)
    assert {(row.word, row.neighbour) for row in rows} == {
        ("cat|do*", other) for other in ("horse", "sheep", "goat", "mouse")
    }
    assert robustgram.load(tmp_path / "run-1.model").options["spelling"] == 0
