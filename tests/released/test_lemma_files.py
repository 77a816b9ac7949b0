"""Files with lemmas (model 2, corpus 2 and study 3) answer as they did, with no library."""

import json
import sys
from pathlib import Path

import pytest

import robustgram

FOLDER = Path(__file__).parent / "study-3"


@pytest.fixture
def answers(monkeypatch):
    monkeypatch.setitem(sys.modules, "simplemma", None)
    return json.loads((FOLDER / "answers.json").read_text("utf-8"))


def test_a_study_finds_the_forms_that_it_did(answers):
    passages = robustgram.concordance(FOLDER / "horses.study", "chevaux", top=1000)
    assert sorted(passage.match for passage in passages) == answers["matches"]
    assert set(answers["matches"]) == {"Cheval", "chevaux"}


def test_a_model_gives_each_form_the_vector_that_it_did(answers):
    model = robustgram.load(FOLDER / "horses.stored")
    assert {form: model[form].tolist() for form in answers["vectors"]} == answers["vectors"]


def test_an_encoded_corpus_hands_its_forms_on_to_a_model(answers):
    model = robustgram.train(FOLDER / "horses.corpus", method="sg", dim=4, sample=0)
    assert model.index_to_key == answers["words"]
    assert all(form in model for form in answers["vectors"])
