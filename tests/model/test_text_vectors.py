import pickle

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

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
    assert (clone(Vectorizer(model=model)).fit_transform(iter(texts)) == model.encode(texts)).all()
