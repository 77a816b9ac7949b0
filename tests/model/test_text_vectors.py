import pickle
import runpy
import sys

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from robustgram import RobustgramError, RobustgramWarning, Vectorizer


def test_texts_are_weighted_means(model, corpus_file, monkeypatch):
    words, total = ["cat", "cat", "king"], sum(model.get_vecattr(word, "count") for word in model)
    weights = np.array([0.01 / (0.01 + model.get_vecattr(word, "count") / total) for word in words])
    with pytest.warns(RobustgramWarning, match="zero for 2 documents"):
        rows = model.encode(["", "Cat, cat\n\nand king", "unicorn"], smoothing=0.01)
    np.testing.assert_allclose(rows[1], weights @ model[words] / 3, atol=1e-6)
    assert (rows.shape, rows.dtype, rows[::2].any()) == ((3, 13), np.float32, False)
    assert (model.encode("cat", smoothing=None) == model["cat"]).all()
    assert (model.encode([words]) == model.encode(pandas.Series(["cat cat king"]))).all()
    assert model.encode([]).shape == (0, 13)


@pytest.mark.parametrize("repeats", [1, 100])
def test_automatic_smoothing_follows_the_length_of_the_text(model, repeats):
    words, total = ["cat", "king"], sum(model.get_vecattr(word, "count") for word in model)
    chance = np.array([2 * repeats * model.get_vecattr(word, "count") / total for word in words])
    mean = 1 / (1 + chance) @ model[words]
    row = model.encode([["cat"], words * repeats], smoothing="auto")[1]
    np.testing.assert_allclose(row, mean / np.sqrt(np.mean(mean**2)), atol=1e-4)
    with pytest.raises(RobustgramError, match='"auto" or None'):
        model.encode("cat", smoothing="automatic")


def test_the_vectorizer_works_in_a_grid_search(corpus_file, model):
    texts = np.array(corpus_file.read_text("utf-8").splitlines()[:300])
    labels = np.arange(300) % 3
    pipeline = make_pipeline(Vectorizer(epochs=10, sample=0, smoothing=None), LogisticRegression())
    search = GridSearchCV(pipeline, {"vectorizer__dim": [4, 8]}, cv=2, error_score="raise")
    assert search.fit(texts, labels).best_score_ > 0.95
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert best[0].model_.vector_size == search.best_params_["vectorizer__dim"]
    assert best.predict(["a Duke"]) == [1]
    assert "Vectorizer" in repr(best) + best._repr_html_()
    with pytest.raises(RobustgramError, match="not fitted"):
        clone(best[0]).transform(texts)
    rows = clone(Vectorizer(model=model)).fit_transform(iter(texts))
    assert (rows == model.encode(texts, smoothing="auto")).all()


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_transformers_unfitted,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_mixin_order,
        estimator_checks.check_valid_tag_types,
    ],
)
def test_scikit_learns_own_checks(check):
    check("Vectorizer", Vectorizer(dim=4))


def test_the_vectorizer_gives_data_frames(model):
    texts = pandas.Series(["a cat", "the king"], index=[7, 3])
    vectorizer = clone(Vectorizer(model=model).set_output(transform="pandas"))
    with pytest.raises(NotFittedError):
        vectorizer.transform(texts)
    frame = vectorizer.fit_transform(texts)
    assert (frame.index.tolist(), frame.columns[12]) == ([7, 3], "vectorizer12")
    assert (frame.to_numpy() == model.encode(texts, smoothing="auto")).all()
    with pytest.raises(ValueError, match="no parameter dmi"):
        vectorizer.set_params(dmi=3)


def test_the_vectorizer_works_without_scikit_learn(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.delitem(sys.modules, "robustgram.vectorizer")
    bare = runpy.run_module("robustgram.vectorizer")["Vectorizer"](model=model)
    assert not hasattr(bare, "set_output")
    assert (bare.fit_transform(["cat"]) == model.encode(["cat"], smoothing="auto")).all()
