"""What users stored with a release still opens, and answers as it did."""

import json
import pickle
import pickletools
import shutil
from pathlib import Path

import numpy as np
import pytest

import robustgram

HERE = Path(__file__).parent
STUDIES = [HERE / "d46c758", HERE / "study-2"]  # with word rules 3 and 4
FOLDERS = {"ed0e0a1": HERE, "ff099a3": HERE / "ff099a3"}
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
def test_the_first_study_has_its_passages():
    """`robustgram study ff099a3/dated.csv --dim 6 --epochs 3 --sample 0` made it."""
    sources = HERE / "study-1/dated.study", FOLDERS["ff099a3"] / "dated.csv"
    stored, read = (robustgram.concordance(source, "cat") for source in sources)
    assert [(p.left, p.line, p.metadata["year"]) for p in stored] == [
        (p.left, p.line, p.metadata["year"]) for p in read
    ]


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("folder", STUDIES)
def test_a_study_and_its_labels_answer_as_they_did(folder, saved_again, tmp_path):
    study, answers = robustgram.Study(folder / "mice.study"), pinned(folder, "answers")
    if saved_again:
        study.save(tmp_path / "again.study")
        study = robustgram.Study(tmp_path / "again.study")
    counts, similarities = zip(*answers["trace"], strict=True)
    points = study.trace("mouse", against="disk", by="year", step=30)
    assert max(similarities) - min(similarities) > 0.5  # so the figures can tell a wrong answer
    assert [p.similarity for p in points] == pytest.approx(similarities, abs=0.03)
    assert [p.count + p.repeats for p in points] == list(counts)
    kinds = study.senses("mouse", labels=folder / "kinds.csv", by="year", step=30)
    assert [row.count for row in kinds] == answers["kinds"]
    passages = sorted([p.line, p.left, p.match] for p in study.concordance("mouse"))
    assert passages[:20] == answers["passages"]
    assert study.model["mouse"].tolist() == answers["vector"]


@pytest.mark.parametrize("folder", STUDIES)
def test_a_model_cuts_new_text_as_it_did(folder):
    model, words = stored(folder, "scripts"), ["स्\u200dथान", "войны", "אל־הבית"]
    vectors = [model.encode(word) for word in words]
    np.testing.assert_allclose(vectors, pinned(folder, "answers")["encoded"], atol=1e-6)
    assert np.all(np.any(vectors, axis=1))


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
