import csv
import json
from itertools import combinations

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.runtime.arrays import unit

PAIRS = [("cat", "king"), ("dog", "queen"), ("horse", "prince")]
X, Y = ["sheep", "goat", "lake", "duke"], ["earl", "baron", "pond", "mouse"]


def test_weat_is_as_caliskan_defines_it(model):
    def association(word):
        return np.mean([model.similarity(word, a) - model.similarity(word, b) for a, b in PAIRS])

    s, found = np.array([association(word) for word in X + Y]), robustgram.axis(model, PAIRS, X, Y)
    assert found.weat.effect_size == pytest.approx(
        (s[:4].mean() - s[4:].mean()) / s.std(ddof=1), abs=1e-4
    )
    assert found.weat.p == np.mean([sum(part) >= sum(s[:4]) for part in combinations(s, 4)])
    assert [entry.word for entry in found.words] == [(X + Y)[at] for at in np.argsort(-s)]
    assert found.words[0].score > 0.5 > -0.5 > found.words[-1].score
    assert found.weat.low is found.words[0].low is None


def test_missing_and_duplicate_pairs_are_listed_and_left_out(model):
    extra = [("CAT", "king"), ("queen", "dog"), ("cat", "cat"), ("elf", "cat")]
    with pytest.warns(RobustgramWarning):
        found = robustgram.axis(model, PAIRS + extra, [*X, "imp", "goat"])
    assert (found.duplicate_pairs, found.missing_pairs) == (extra[:3], extra[3:])
    assert (found.pairs, found.missing_words) == (PAIRS, ["imp"])
    assert found.words == robustgram.axis(model, PAIRS, X).words


def test_the_command_adds_intervals_from_runs(command, model_file, corpus_file, tmp_path):
    options = {"dim": 8, "epochs": 3, "sample": 0, "threads": 1}
    robustgram.stability(corpus_file, runs=5, save_models=tmp_path / "runs", **options)
    (tmp_path / "pairs").write_text("\n".join(map(",".join, PAIRS)))
    (tmp_path / "y").write_text("\n".join(Y))
    line = (
        "axis",
        model_file,
        "--pairs",
        tmp_path / "pairs",
        "--words",
        *X,
        "--versus",
        tmp_path / "y",
    )
    found = json.loads(command(*line, "--runs", tmp_path / "runs", "--json").stdout)
    scores = [
        next(e.score for e in robustgram.axis(path, PAIRS, X).words if e.word == "lake")
        for path in (tmp_path / "runs").iterdir()
    ]
    lake = next(entry for entry in found["words"] if entry["word"] == "lake")
    assert lake["high"] - lake["low"] == pytest.approx(
        2 * 2.7764 * np.std(scores, ddof=1) * np.sqrt(2 * (1 + 1 / 5)), rel=1e-3
    )
    assert found["weat"]["low"] < found["weat"]["effect_size"] < found["weat"]["high"]
    rows = list(csv.DictReader(command(*line, "--csv").stdout.splitlines()))
    assert [float(row["weat_p"]) for row in rows] == [found["weat"]["p"]] * 8


@pytest.mark.parametrize(
    ("arguments", "runs", "message"),
    [
        (([("elf", "imp")], X), None, "None of the pairs"),
        ((PAIRS, ["elf"]), None, "lacks 1 word"),
        ((PAIRS, X, ["goat", "earl"]), None, "both have 'goat'"),
        ((PAIRS, X, ["earl"]), None, "two known words or more"),
        ((PAIRS, X), "nowhere", "--save-models"),
        ((PAIRS, X), [], "No two of the runs"),
    ],
)
def test_an_axis_without_a_basis_is_refused(model, arguments, runs, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.axis(model, *arguments, runs=runs)


def test_poles_may_differ_in_size_and_hold_sets(model):
    found = robustgram.axis(
        model,
        words=["goat", "duke"],
        towards=["cat", "dog", "ho*", "mouse"],
        away_from=[*Y[:2], "king|queen"],
    )
    one = lambda *words: unit(unit(model[list(words)]).mean(axis=0))  # noqa: E731
    poles = ["cat"], ["dog"], ["horse"], ["mouse"], ["earl"], ["baron"], ["king", "queen"]
    ends = np.array([one(*forms) for forms in poles])
    direction = unit(ends[:4].mean(axis=0) - ends[4:].mean(axis=0))
    assert [row.score for row in found.words] == pytest.approx(
        [one("goat") @ direction, one("duke") @ direction], abs=1e-5
    )


def test_poles_with_the_same_words_are_refused(model):
    with pytest.raises(RobustgramError, match="The two poles have the same words"):
        robustgram.axis(model, words=["goat"], towards=["cat", "dog"], away_from=["dog", "cat"])


def test_runs_of_another_corpus_are_refused(model, corpus_file):
    other = corpus_file.read_text("utf-8").splitlines()[:600]
    with pytest.raises(RobustgramError, match="--runs were trained on other text"):
        robustgram.axis(model, PAIRS, X, runs=robustgram.bootstrap(other, 2, dim=4, epochs=1))
