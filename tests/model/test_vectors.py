import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

import robustgram
from robustgram.corpus.vocabulary import Vocabulary
from robustgram.model.vectors import Vectors


@pytest.fixture(scope="module")
def pair():
    keys = [f"w{i}" for i in range(200)]
    matrix = np.random.default_rng(0).normal(size=(200, 9)).astype("f")
    theirs = KeyedVectors(9)
    theirs.add_vectors(keys, matrix)
    return Vectors(Vocabulary(keys, np.zeros(200, int)), matrix), theirs


@pytest.mark.parametrize(
    "query",
    [
        {"positive": "w1"},
        {"positive": ["w1", "w2"], "negative": ["w3"], "topn": 4},
        {"negative": "w5"},
        {"positive": [("w1", 0.2), "w9"]},
        {"positive": np.arange(9, dtype="f")},
        {"positive": [np.arange(9, dtype="f") / 9, "w4"]},
        {"positive": "w150", "restrict_vocab": 20},
        {"positive": "w1", "topn": 500},
        {"positive": "w1", "topn": 0},
    ],
)
def test_most_similar_agrees_with_gensim(pair, query):
    ours, theirs = (vectors.most_similar(**query) for vectors in pair)
    assert ours == [(key, pytest.approx(cosine, abs=1e-6)) for key, cosine in theirs]


def test_look_up_agrees_with_gensim(pair):
    ours, theirs = pair
    assert (ours["w3"] == theirs["w3"]).all()
    assert (ours[["w3", "w1"]] == theirs[["w3", "w1"]]).all()
    assert ours.similarity("w1", "w2") == pytest.approx(theirs.similarity("w1", "w2"), abs=1e-6)
    cosines = (vectors.most_similar("w1", topn=None) for vectors in pair)
    np.testing.assert_allclose(*cosines, atol=1e-6)
    assert ours.analogy("w1", "w2", "w3")[0][0] == theirs.most_similar(["w2", "w3"], ["w1"])[0][0]


def test_a_word_whose_vector_is_all_zeros_is_unknown(tmp_path, command):
    (path := tmp_path / "v.vec").write_text("4 2\nzero 0 0\none 1 0\ntwo -1 1\nsix 0 1\n")
    model = robustgram.load(path)
    assert (len(model), model["zero"].tolist()) == (4, [0, 0])
    assert [word for word, _ in model.most_similar("one")] == ["six", "two"]
    for ask in (model.most_similar, lambda w: model.similarity("one", w), model.distances):
        with pytest.raises(KeyError, match="all zeros"):
            ask("zero")
    with pytest.warns(robustgram.RobustgramWarning) as caught:
        placed = robustgram.axis(model, [("one", "two"), ("zero", "six")], ["six", "zero"])
    assert ([row.word for row in placed.words], placed.missing_words) == (["six"], ["zero"])
    assert "all zeros" in str(caught[0].message)
    assert "all zeros" in command("similar", path, "zero", status=1).stderr


def test_queries_are_folded_as_the_text_was(model, corpus_file):
    assert (model["CAFE\u0301"] == model["café"]).all()
    assert "King" in model
    assert "king" not in dict(model.most_similar("KING"))
    assert "King" not in robustgram.train(corpus_file, tokenizer="whitespace")
    assert "King" not in robustgram.train([["king", "queen"]] * 9, sample=0)


def test_integers_are_keys_not_rows(model):
    items = robustgram.train([[7, 0, 7, 900]] * 9, sample=0)
    assert items.index_to_key == [7, 0, 900]
    assert (items[np.int64(0)] == items.vectors[1]).all()
    for vectors, key in ((items, 1), (items, "7"), (model, 0)):
        with pytest.raises(KeyError, match="not in the vocabulary"):
            vectors[key]


@pytest.mark.parametrize(
    ("typed", "meant"), [("kign", "king"), ("Quen", "queen"), ("cafe", "café")]
)
def test_an_unknown_word_gets_suggestions(model, typed, meant):
    with pytest.raises(robustgram.RobustgramError, match=f"Did you mean '{meant}'"):
        model.most_similar(typed)


def test_vectors_are_read_only_even_in_a_copy(model):
    for vectors in (model.wv, pickle.loads(pickle.dumps(model))):
        with pytest.raises(ValueError, match="read-only"):
            vectors["king"][0] = 1
