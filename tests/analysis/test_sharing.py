"""A study or a page tells nothing of excluded documents, or of its maker's machine."""

import csv
import json
import os
import random
import re
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.formats import tensor_file

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")]
TRAINING = {"dim": 8, "epochs": 2, "shrink": 0.3, "tie": 0.1}
OPEN = {"where": "access=open"}


def collection(folder, made_up, seed, secret):
    """Letters, of which some are closed. Their names, words and cells all have the `secret`."""
    (folder / "texts").mkdir(parents=True)
    draw, rows = random.Random(seed), [("file", "year", "access", "writer")]
    closed_texts = made_up.documents(sum(secret.encode()), 40)
    for at, text in enumerate(made_up.documents(seed, 40)):
        name, row = f"{at:02}.txt", ("open", "ada")
        if at == 0 or draw.random() < 0.3:
            name, row = f"{at:02}-{secret}.txt", ("closed", secret)
            text = closed_texts[at].replace("a1 ", f"{secret} affair ")
        (folder / "texts" / name).write_text(text)
        rows.append((str(folder / "texts" / name), 1900 + at, *row))
    (folder / f"texts/{secret}.jpg").write_bytes(b"\0")
    with (folder / "meta.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "texts", {"metadata": folder / "meta.csv"}


def everything_made_with_where(folder, texts, reading):
    """Each way to a study or a page of the open letters. It returns the studies' vectors."""
    whole = robustgram.study(texts, folder / "whole.study", **reading, **TRAINING)
    out = folder / "out"
    out.mkdir()
    robustgram.study(texts, out / "texts.study", **OPEN, **reading, **TRAINING)
    robustgram.study(
        sorted(texts.glob("*.txt")), out / "files.study", **OPEN, **reading, **TRAINING
    )
    robustgram.study(folder / "whole.study", out / "study.study", **OPEN)
    robustgram.Study(whole, **OPEN).save(out / "saved.study")
    vectors = [robustgram.Study(path).model.vectors for path in sorted(out.iterdir())]
    robustgram.study(texts, out / "given.study", model=whole.model, **OPEN, **reading)
    asked = {"by": "year", "step": 20, "passages": True, "min_count": 15}
    whole.report(out / "study.html", **asked, **OPEN)
    robustgram.report(whole.model, out / "given.html", corpus=texts, **asked, **OPEN, **reading)
    return vectors


@pytest.mark.parametrize("seed", range(2))
def test_nothing_of_an_excluded_document_is_passed_on(made_up, tmp_path, seed):
    vectors = []
    for secret in ("zanzibar", "quixotic"):
        folder = tmp_path / str(len(vectors))
        texts, reading = collection(folder, made_up, seed, secret)
        vectors.append(everything_made_with_where(folder, texts, reading))
        assert secret.encode() in (folder / "whole.study").read_bytes()
        for path in (folder / "out").iterdir():
            content = path.read_bytes()
            assert [word for word in (secret, "affair") if word.encode() in content] == [], path
            assert str(tmp_path).encode() not in content, path
    # Other closed letters give the very same vectors, so those were not learnt from.
    assert all(map(np.array_equal, *vectors))


def test_phrases_of_excluded_documents_are_not_passed_on(made_up, tmp_path):
    texts, reading = collection(tmp_path, made_up, 0, "zanzibar")
    whole = robustgram.study(texts, tmp_path / "a.study", phrases="auto", **reading, **TRAINING)
    assert "zanzibar_affair" in whole.model
    robustgram.study(whole, tmp_path / "b.study", **OPEN)
    assert b"zanzibar" not in (tmp_path / "b.study").read_bytes()


def test_a_study_moves_with_its_texts_and_notices_changes_at_every_question(made_up, tmp_path):
    texts, reading = collection(tmp_path / "here", made_up, 0, "closed")
    if os.name != "nt":
        (tmp_path / "here/more").mkdir()
        (tmp_path / "here/more/99.txt").write_text("a1 a2")
        (texts / "linked").symlink_to("../more")
    robustgram.study(texts, tmp_path / "here/a.study", model=made_up.model, **reading)
    moved = shutil.copytree(tmp_path / "here", tmp_path / "there", True, copy_function=shutil.copy)
    shutil.rmtree(tmp_path / "here")
    study = robustgram.Study(moved / "a.study")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert all(Path(passage.file).is_file() for passage in study.concordance("a1"))
        made_up.model.save(moved / "texts/a.model")
        study.concordance("a1")
    changed = moved / ("texts/01.txt" if os.name == "nt" else "more/99.txt")
    changed.write_text(changed.read_text().replace("a", "b"))
    for source in (study, moved / "a.study"):
        with pytest.warns(RobustgramWarning, match=f"1 file changed: .*{changed.name}"):
            robustgram.concordance(source, "a1")


def test_a_study_outside_the_home_folder_does_not_name_its_owner(made_up, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "adafinch")
    texts, reading = collection(tmp_path / "adafinch", made_up, 0, "closed")
    study = robustgram.study(texts, tmp_path / "a.study", model=made_up.model, **reading)
    assert b"adafinch" not in (tmp_path / "a.study").read_bytes()
    assert study.info()["texts"] == "unchanged"


def test_a_study_sets_no_option_of_the_machine(made_up, tmp_path):
    table = made_up.table(side="ab" * 20, text=made_up.documents(0, 40))
    robustgram.study(table, tmp_path / "a.study", model=made_up.model)
    record, tensors = tensor_file.read(tmp_path / "a.study", "robustgram study", 2, False)
    record["given"] |= {"ray_address": "nowhere", "device": "cuda", "init": "absent.model"}
    with (tmp_path / "b.study").open("wb") as file:
        tensor_file.write_to(file, "robustgram study", {"format": 2, **record}, tensors)
    options = robustgram.Study(tmp_path / "b.study").info()["options"]
    assert not options.keys() & {"ray_address", "device", "init"}
    assert robustgram.compare(tmp_path / "b.study", by="side", words="a1").tested == 1


@pytest.mark.skipif(os.name == "nt", reason="a mapped file cannot be written over")
def test_a_study_that_is_written_over_while_open_is_refused(made_up, tmp_path):
    study = robustgram.study(made_up.documents(0, 40), tmp_path / "a.study", model=made_up.model)
    (tmp_path / "a.study").write_bytes(b"short")
    with pytest.raises(RobustgramError, match="written over since it was opened"):
        study.concordance("a1")


def test_a_page_quotes_exactly_or_not_at_all(made_up, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = made_up.documents(0, 80)
    texts[40:] = [
        f"{text}\nmetadata/privacy white house d{at % 9} d1" for at, text in enumerate(texts[40:])
    ]
    texts[:40] = [
        f"{text}\na{at % 9} a2 white a{at % 7} a{at % 5}" for at, text in enumerate(texts[:40])
    ]
    texts[0] += "\n" + "\n".join(f"b{at} b1 rare b{at + 1}" for at in range(30))
    texts[1:] = [
        f"{text}\nc{at % 11} rare c{at % 7}" if at % 6 == 0 else text
        for at, text in enumerate(texts[1:])
    ]
    Path("data").mkdir()
    shutil.copy(made_up.table(side=["a"] * 40 + ["b"] * 40, text=texts), "data/diary.csv")
    pages = {}
    for passages in (False, True):
        asked = {"by": "side", "words": ["white", "rare"], "passages": passages}
        robustgram.report(made_up.model, "page.html", corpus="data/diary.csv", **asked)
        data = re.search(
            r"<script[^>]*json[^>]*>(.*?)</script>", Path("page.html").read_text("utf-8")
        )
        pages[passages] = json.dumps(json.loads(data[1]))
    for quoted in ("metadata/privacy", "white house", "diary.csv, row"):
        assert (quoted in pages[False], quoted in pages[True]) == (False, True), quoted
    assert "metaprivacy" not in pages[True]
    assert "data/diary" not in pages[True]


def test_a_page_of_results_has_no_full_path(made_up, tmp_path):
    table = made_up.table(side="ab" * 20, text=made_up.documents(0, 40))
    results = {"concordance": robustgram.concordance(table, "a1", top=3), "passages": True}
    compared = robustgram.compare(table, by="side", words="a1", reasons=True, model=made_up.model)
    robustgram.report(made_up.model, tmp_path / "page.html", comparison=compared, **results)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert (table.name in page, table.parent.name in page) == (True, False)


def test_a_column_that_only_excluded_documents_have_is_not_passed_on(made_up, tmp_path):
    rows = [{"access": "open", "text": text} for text in made_up.documents(0, 10)]
    rows.append({"access": "closed", "text": "a1 a2", "diagnosis": "gout"})
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    robustgram.study(tmp_path / "a.jsonl", tmp_path / "a.study", model=made_up.model, **OPEN)
    assert b"diagnosis" not in (tmp_path / "a.study").read_bytes()


def test_a_model_that_was_trained_before_saving_names_no_excluded_file(made_up, tmp_path):
    texts, reading = collection(tmp_path, made_up, 0, "zanzibar")
    study = robustgram.Study(sorted(texts.glob("*.txt")), **OPEN, **reading, **TRAINING)
    vectors = study.model.vectors
    study.save(tmp_path / "a.study")
    assert b"zanzibar" not in (tmp_path / "a.study").read_bytes()
    assert np.array_equal(robustgram.Study(tmp_path / "a.study").model.vectors, vectors)
