"""What users stored with a release still opens, and what they called still exists."""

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

FOLDERS = {"ed0e0a1": Path(__file__).parent, "ff099a3": Path(__file__).with_name("ff099a3")}
RUN = {"dim": 6, "threads": 1}
SPELLING = {"spelling": 2, "sample": 0, "strip_accents": True}


@pytest.fixture(params=FOLDERS)
def release(request):
    return FOLDERS[request.param]


def pinned(release, name):
    return json.loads((release / f"{name}.json").read_text("utf-8"))


def stored(release, name, **how):
    return robustgram.load(release / f"{name}.stored", **how)


def assert_answers(release, model, name):
    near, answer = model.most_similar(model.index_to_key[0]), pinned(release, "answers")[name]
    assert near == [(key, pytest.approx(value, abs=1e-5)) for key, value in answer["near"]]
    assert answer["info"].items() <= model.info().items()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", ["spelling", "tree", "glove", "lsa", "integers"])
def test_models_open_and_can_be_saved_again(release, name, mmap, tmp_path):
    assert_answers(release, model := stored(release, name, mmap=mmap), name)
    model.save(tmp_path / "again")
    assert_answers(release, robustgram.load(tmp_path / "again"), name)


def test_what_each_kind_of_model_holds_still_works(release):
    spelt, lsa = stored(release, "spelling"), stored(release, "lsa")
    np.testing.assert_allclose(
        spelt.get_vector("Princes's"), pinned(release, "answers")["unseen"], atol=1e-5
    )
    np.testing.assert_allclose(
        lsa.fold_in(["Cat and dog"]), pinned(release, "answers")["folded in"], atol=1e-5
    )
    found = robustgram.held_out(stored(release, "tree"), release / "other.txt")
    assert found.exact == pytest.approx(pinned(release, "answers")["held out"], abs=1e-4)
    assert "CAFÉ" in spelt
    assert "zebra" in robustgram.update(spelt, ["cat Zébra dog"] * 20, threads=1)


def test_an_encoded_corpus_trains_as_its_text_does(release):
    direct = robustgram.train(release / "text.txt", **RUN, **SPELLING)
    again = robustgram.train(release / "text.corpus", **RUN, **SPELLING)
    assert again.index_to_key == direct.index_to_key
    assert np.array_equal(again.vectors, direct.vectors)


def test_a_checkpoint_resumes(release, tmp_path):
    state, epochs = shutil.copy(release / "run.checkpoint", tmp_path), []
    going_on = {"checkpoint": state, "resume": True, "on_epoch": epochs.append, "epochs": 4}
    model = robustgram.train(release / "text.txt", **going_on, **RUN, **SPELLING)
    assert [epoch.number for epoch in epochs] == [2, 3, 4]
    np.testing.assert_allclose(model.vectors, pinned(release, "answers")["resumed"], atol=1e-3)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_deterministic_checkpoint_resumes_on_any_threads(threads, tmp_path):
    release, epochs = FOLDERS["ff099a3"], []
    state = shutil.copy(release / "deterministic.checkpoint", tmp_path)
    going_on = {"checkpoint": state, "resume": True, "on_epoch": epochs.append, "epochs": 4}
    given = RUN | SPELLING | {"deterministic": True, "threads": threads}
    model = robustgram.train(release / "text.txt", **going_on, **given)
    assert [epoch.number for epoch in epochs] == [2, 3, 4]
    expected = pinned(release, "answers")["deterministic"]
    np.testing.assert_allclose(model.vectors, expected, atol=1e-3)


def test_pickles_open_and_new_ones_name_public_classes_only(release):
    model, vectorizer = (
        pickle.loads((release / f"{name}.pickle").read_bytes()) for name in ("model", "vectorizer")
    )
    new = pickle.dumps((model, vectorizer), protocol=2)  # which spells each name out in one piece
    names = {name for code, name, _ in pickletools.genops(new) if code.name == "GLOBAL"}
    assert {n for n in names if "robustgram" in n} == {"robustgram Model", "robustgram Vectorizer"}
    for first, second in ((model, vectorizer), pickle.loads(new)):
        assert_answers(release, first, "spelling")
        rows = second.transform(["The Cat and the king"])
        np.testing.assert_allclose(rows, pinned(release, "answers")["vectorized"], atol=1e-6)


@pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
def test_a_study_of_format_1_answers_as_its_texts_do():
    """`robustgram study ff099a3/dated.csv --dim 6 --epochs 3 --sample 0` made it."""
    study = robustgram.Study(Path(__file__).with_name("study-1") / "dated.study")
    texts, asked = FOLDERS["ff099a3"] / "dated.csv", {"by": "year", "step": 20, "against": "king"}
    expected = robustgram.trace(texts, "cat", model=study.model, **asked)
    assert [p.similarity for p in study.trace("cat", **asked)] == pytest.approx(
        [p.similarity for p in expected], abs=0.01
    )
    stored, read = (robustgram.concordance(source, "cat") for source in (study, texts))
    assert [(p.left, p.line, p.metadata["year"]) for p in stored] == [
        (p.left, p.line, p.metadata["year"]) for p in read
    ]


def test_the_report_reads_released_results(release, tmp_path):
    results = {"stability": release / "stability.json", "comparison": release / "compare.json"}
    robustgram.report(stored(release, "glove"), tmp_path / "page.html", **results)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert '"b":"other.txt"' in page
    assert '"kind":"neighbour"' in page


def test_the_report_reads_released_traces_turns_and_passages(tmp_path):
    release = FOLDERS["ff099a3"]
    results = {name: release / f"{name}.json" for name in ("trace", "concordance")}
    results |= {"comparison": release / "turns.json", "passages": True}
    robustgram.report(stored(release, "glove"), tmp_path / "page.html", **results)
    page = (tmp_path / "page.html").read_text("utf-8")
    for part in ('"against":"king"', '"match":"cat"', '"turn":19', '"passage_a":"'):
        assert part in page


@pytest.mark.parametrize(
    ("name", "parameters"),
    [entry for each in FOLDERS.values() for entry in pinned(each, "interface")["names"].items()],
)
def test_each_name_takes_the_same_arguments(name, parameters):
    found = reduce(getattr, name.split("."), robustgram)
    now = inspect.signature(found).parameters if parameters else {}
    for place, (argument, kind, default) in enumerate(parameters or []):
        assert kind in (now[argument].kind.name, "KEYWORD_ONLY")
        assert kind != "POSITIONAL_OR_KEYWORD" or list(now).index(argument) == place
        assert default is None or now[argument].default is not inspect.Parameter.empty
    added = [p for argument, p in now.items() if argument not in [n for n, *_ in parameters]]
    assert all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in added)


def test_each_option_command_and_flag_exists(release):
    assert set(pinned(release, "interface")["options"]) <= set(OPTIONS)
    commands = typer.main.get_command(app).commands
    for name, flags in pinned(release, "interface")["commands"].items():
        assert set(flags) <= {f for p in commands[name].params for f in p.opts + p.secondary_opts}


@pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
def test_each_result_has_its_fields(release, tmp_path):
    model, text, epochs = stored(release, "spelling"), release / "text.txt", []
    robustgram.train(text, on_epoch=epochs.append, **RUN)
    compared = robustgram.compare(text, release / "other.txt", **RUN)
    dated = FOLDERS["ff099a3"] / "dated.csv"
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
        "trace": robustgram.trace(dated, by="year", step=20, words="cat", **RUN)[0],
        "count": robustgram.count(text),
        "evaluate": robustgram.evaluate(model, release / "pairs.txt"),
        "held_out": robustgram.held_out(model, text),
        "next_item": robustgram.next_item(model, text),
        "report": robustgram.report(model, tmp_path / "page.html"),
    }
    for name, fields in pinned(release, "interface")["results"].items():
        assert [field for field in fields if not hasattr(results[name], field)] == []
    assert all(map(callable, (compared.plot, tuned.plot)))
