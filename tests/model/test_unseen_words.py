import json
from pathlib import Path

import numpy as np
import pytest

import robustgram
from robustgram.runtime.arrays import unit


@pytest.fixture(scope="module", params=["starts", "ends", "anywhere"])
def spelt(request, topics):
    """A model in which each word has several forms, and a form of "horse" that it never saw."""
    form = "{1}{0}" if request.param == "ends" else "{0}{1}"
    forms = [[form.format(w, a) for w in words for a in ("", "s", "y")] for words in topics]
    lines = [np.random.default_rng(i).choice(forms[i % 3], 9).tolist() for i in range(600)]
    options = {"dim": 8, "sample": 0, "epochs": 5, "ngrams": request.param}
    return robustgram.train(map(" ".join, lines), **options), form.format("horse", "zz")


def test_queries_place_an_unseen_word_on_request(spelt, topics):
    model, word = spelt
    vector = model.get_vector(word, norm=True)
    assert model.similarity(word, "dog", unseen=True) == pytest.approx(vector @ unit(model["dog"]))
    assert model.similarity(word, "dog", unseen=True) > model.similarity(word, "duke", unseen=True)
    found = model.most_similar([word.upper(), "cat"], topn=None, unseen=True)
    np.testing.assert_allclose(found, model.most_similar([vector, "cat"], topn=None), atol=1e-6)
    for query in (
        lambda: model.most_similar(word),
        lambda: model.similarity("q", "q", unseen=True),
    ):
        with pytest.raises(KeyError, match="not in the vocabulary"):
            query()


def test_texts_count_unseen_words_on_request(spelt):
    model, word = spelt
    rows = [model.encode(f"{word} king q", smoothing=None, unseen=u) for u in (False, True)]
    expected = model["king"], (model["king"] + model.get_vector(word)) / 2
    np.testing.assert_allclose(rows, expected, atol=1e-6)
    assert word not in model


def test_scores_cover_unseen_words_on_request(spelt, tmp_path, command):
    (model, word), test = spelt, tmp_path / "pairs.txt"
    test.write_text(f"{word} dog 9\n{word} king 1\ncat goat 8\ncat lake 2\nduke earl 7\nq cat 5\n")
    assert robustgram.evaluate(model, test).covered == 3
    model.save(tmp_path / "model")
    (row,) = json.loads(command("evaluate", tmp_path / "model", test, "--unseen", "--json").stdout)
    assert (row["covered"], row["score"] > 0.5) == (5, True)


def test_a_model_without_ngrams_says_so(corpus_file):
    with pytest.raises(robustgram.RobustgramError, match="no n-grams"):
        robustgram.train(corpus_file, method="sg", epochs=1).encode("cats", unseen=True)


def test_a_released_model_is_updated_by_its_own_rules():
    old = Path(__file__).parents[1] / "released/spelling.stored"
    options = robustgram.update(old, ["cat zebra dog"] * 20).options
    assert (options["ngrams"], options["whiten"], options["lr"]) == ("anywhere", 0, 0.05)
