"""What users stored with commit ed0e0a1 still opens, and what they called still exists."""

import inspect
import json
import pickle
import pickletools
import shutil
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
import typer

import robustgram
from robustgram.cli.app import app
from robustgram.options import OPTIONS

HERE = Path(__file__).parent
ANSWERS, INTERFACE = (
    json.loads((HERE / f"{name}.json").read_text("utf-8")) for name in ("answers", "interface")
)
RUN = {"dim": 6, "threads": 1}
SPELLING = {"spelling": 2, "sample": 0, "strip_accents": True}


def stored(name, **how):
    return robustgram.load(HERE / f"{name}.stored", **how)


def assert_answers(model, name):
    near = model.most_similar(model.index_to_key[0])
    assert near == [(key, pytest.approx(value, abs=1e-5)) for key, value in ANSWERS[name]["near"]]
    assert ANSWERS[name]["info"].items() <= model.info().items()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", ["spelling", "tree", "glove", "lsa", "integers"])
def test_models_open_and_can_be_saved_again(name, mmap, tmp_path):
    assert_answers(model := stored(name, mmap=mmap), name)
    model.save(tmp_path / "again")
    assert_answers(robustgram.load(tmp_path / "again"), name)


def test_what_each_kind_of_model_holds_still_works():
    spelt, lsa = stored("spelling"), stored("lsa")
    np.testing.assert_allclose(spelt.get_vector("Princes's"), ANSWERS["unseen"], atol=1e-5)
    np.testing.assert_allclose(lsa.fold_in(["Cat and dog"]), ANSWERS["folded in"], atol=1e-5)
    found = robustgram.held_out(stored("tree"), HERE / "other.txt")
    assert found.exact == pytest.approx(ANSWERS["held out"], abs=1e-4)
    assert "CAFÉ" in spelt
    assert "zebra" in robustgram.update(spelt, ["cat Zébra dog"] * 20, threads=1)


def test_an_encoded_corpus_trains_as_its_text_does():
    direct = robustgram.train(HERE / "text.txt", **RUN, **SPELLING)
    again = robustgram.train(HERE / "text.corpus", **RUN, **SPELLING)
    assert again.index_to_key == direct.index_to_key
    assert np.array_equal(again.vectors, direct.vectors)


def test_a_checkpoint_resumes(tmp_path):
    state, epochs = shutil.copy(HERE / "run.checkpoint", tmp_path), []
    going_on = {"checkpoint": state, "resume": True, "on_epoch": epochs.append, "epochs": 4}
    model = robustgram.train(HERE / "text.txt", **going_on, **RUN, **SPELLING)
    assert [epoch.number for epoch in epochs] == [2, 3, 4]
    np.testing.assert_allclose(model.vectors, ANSWERS["resumed"], atol=1e-3)


def test_pickles_open_and_new_ones_name_public_classes_only():
    model, vectorizer = (
        pickle.loads((HERE / f"{name}.pickle").read_bytes()) for name in ("model", "vectorizer")
    )
    new = pickle.dumps((model, vectorizer), protocol=2)  # which spells each name out in one piece
    names = {name for code, name, _ in pickletools.genops(new) if code.name == "GLOBAL"}
    assert {n for n in names if "robustgram" in n} == {"robustgram Model", "robustgram Vectorizer"}
    for first, second in ((model, vectorizer), pickle.loads(new)):
        assert_answers(first, "spelling")
        rows = second.transform(["The Cat and the king"])
        np.testing.assert_allclose(rows, ANSWERS["vectorized"], atol=1e-6)


def test_the_report_reads_released_results(tmp_path):
    results = {"stability": HERE / "stability.json", "comparison": HERE / "compare.json"}
    robustgram.report(stored("glove"), tmp_path / "page.html", **results)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '"b":"other.txt"' in page
    assert '"kind":"neighbour"' in page


@pytest.mark.parametrize(("name", "parameters"), INTERFACE["names"].items())
def test_each_name_takes_the_same_arguments(name, parameters):
    found = reduce(getattr, name.split("."), robustgram)
    now = inspect.signature(found).parameters if parameters else {}
    for place, (argument, kind, default) in enumerate(parameters or []):
        assert kind in (now[argument].kind.name, "KEYWORD_ONLY")
        assert kind != "POSITIONAL_OR_KEYWORD" or list(now).index(argument) == place
        assert default is None or now[argument].default is not inspect.Parameter.empty
    added = [p for argument, p in now.items() if argument not in [n for n, *_ in parameters]]
    assert all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in added)


def test_each_option_command_and_flag_exists():
    assert set(INTERFACE["options"]) <= set(OPTIONS)
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["commands"].items():
        assert set(flags) <= {f for p in commands[name].params for f in p.opts + p.secondary_opts}


@pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
def test_each_result_has_its_fields(tmp_path):
    model, text, epochs = stored("spelling"), HERE / "text.txt", []
    robustgram.train(text, on_epoch=epochs.append, **RUN)
    compared = robustgram.compare(text, HERE / "other.txt", **RUN)
    tuned = robustgram.tune(text, {"lr": [0.05]}, folds=2, method="sg", **RUN)
    placed = robustgram.axis(model, [("cat", "king")], ["dog", "dogs"], ["queen", "queens"])
    results = {
        "epoch": epochs[0],
        "compare": compared,
        "change": compared.changes[0],
        "tune": tuned,
        "trial": tuned.trials[0],
        "axis": placed,
        "position": placed.words[0],
        "weat": placed.weat,
        "stability": robustgram.stability(text, ["cat"], runs=2, **RUN)[0],
        "concordance": robustgram.concordance(text, "cat")[0],
        "count": robustgram.count(text),
        "evaluate": robustgram.evaluate(model, HERE / "pairs.txt"),
        "held_out": robustgram.held_out(model, text),
        "next_item": robustgram.next_item(model, text),
        "report": robustgram.report(model, tmp_path / "page.html"),
    }
    for name, fields in INTERFACE["results"].items():
        assert [field for field in fields if not hasattr(results[name], field)] == []
    assert all(map(callable, (compared.plot, tuned.plot)))
