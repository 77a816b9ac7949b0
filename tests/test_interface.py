"""What an editor, a type checker, `help` and a notebook see."""

import doctest
import inspect
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import robustgram
from robustgram.cli.app import app
from robustgram.options import OPTIONS

ROOT = Path(__file__).parents[1]
EXPLAINED = [name for name in robustgram.__all__ if not name.startswith(("Robustgram", "_"))]


@pytest.mark.parametrize("name", EXPLAINED)
def test_each_public_name_has_an_example_that_runs(name, monkeypatch, tmp_path):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)  # as if Ctrl-C came at once
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(robustgram, name))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, name, "", 0))
    assert result.attempted > 1
    assert not result.failed


def test_help_and_the_signature_have_every_option():
    text, parameters = robustgram.train.__doc__, inspect.signature(robustgram.train).parameters
    for name, option in OPTIONS.items():
        assert name in parameters
        assert f"{name} : {option.type_name()} {option.describe()}" in " ".join(text.split())


def test_the_typed_keywords_follow_the_catalogue():
    tool = runpy.run_path(ROOT / "tools/write_keywords.py")
    assert tool["TARGET"].read_text("utf-8") == tool["source"](), "run: make keywords"


@pytest.mark.slow
def test_a_type_checker_rejects_wrong_options_only(tmp_path):
    right = [
        "model = rg.train('a', dim=5, method='sg', where={'year': 1}, tokenizer=str.split)",
        "rg.train('a', init=model, lr=1, synonyms=None)",
        "rg.train('a', **model.options)",
    ]
    wrong = ["rg.train('a', dim='5')", "rg.tune('a', windwo=3)", "rg.stability('a', method='w2v')"]
    wrong += ["rg.update(model, 'a', dim=5)", "rg.count('a', lr=0.1)", "rg.Vectorizer(dim=0.5)"]
    (tmp_path / "use.py").write_text("\n".join(["import robustgram as rg", *right, *wrong]))
    line = [sys.executable, "-m", "mypy", "--strict", "src", tmp_path / "use.py"]
    printed = subprocess.run(line, cwd=ROOT, capture_output=True, text=True).stdout
    refused = {int(number) for number in re.findall(r"use\.py:(\d+): error", printed)}
    assert refused == set(range(2 + len(right), 2 + len(right) + len(wrong)))


@pytest.mark.parametrize("name", ["", *typer.main.get_command(app).commands])
def test_no_help_shows_a_python_type(name):
    shown = CliRunner().invoke(app, [*name.split(), "--help"]).output
    assert "--help" in shown
    assert not re.findall(r"<[\w\[\] |]+>", shown)


@pytest.mark.parametrize("name", ["trace", "compare", "regress", "report", "stability"])
def test_a_question_keeps_the_flags_of_training_for_those_who_ask(name):
    brief, whole = (
        CliRunner().invoke(app, [name, flag]).output for flag in ("--help", "--help-all")
    )
    assert ("--x-max" in brief, "--x-max" in whole) == (False, True)
    assert all(flag in brief for flag in ("--words", "--metadata", "--help-all"))


def test_results_are_tables_in_which_words_stay_text():
    rows = robustgram.concordance([f"<b>{n}</b> cat" for n in range(40)], "cat")
    frame, page = rows.to_pandas(), rows._repr_html_()
    assert list(frame.columns[:5]) == ["file", "line", "left", "match", "right"]
    assert frame["left"].tolist() == [row.left for row in rows]
    assert "&lt;b&gt;29&lt;/b&gt;" in page
    assert "<b>" not in page
    assert "The first 30 of 40 rows" in page


def test_each_result_gives_a_data_frame(model, corpus_file):
    pairs = [("cat", "king"), ("dog", "queen"), ("horse", "duke")]
    tuned = robustgram.tune(corpus_file, {"lr": [0.01, 0.05]}, method="sg", epochs=1, folds=2)
    assert tuned.to_pandas().columns.tolist() == ["lr", "score", "gain", "error", "folds"]
    assert robustgram.axis(model, pairs, ["earl", "goat"]).to_pandas().word[0] == "goat"
    assert robustgram.next_item(model, corpus_file).to_pandas().k.tolist() == [10]
    counts = robustgram.count(["a b a"], window=1, min_count=1).to_pandas()
    assert counts.to_numpy().tolist() == [["a", 1, 2], ["b", 0, 2]]
