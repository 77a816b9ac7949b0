"""Each factorisation against the dense SVD of its matrix, written out in NumPy."""

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus import row_blocks

PLAIN = {"dim": 4, "center": False, "min_count": 1}
pytestmark = pytest.mark.filterwarnings("ignore:divide by zero")


@pytest.fixture(scope="module")
def lines():
    random = np.random.default_rng(0)
    return [((random.zipf(1.5, 30) + 7 * (i % 5)) % 45).tolist() for i in range(60)]


@pytest.fixture(autouse=True)
def several_row_blocks(monkeypatch):
    monkeypatch.setattr(row_blocks, "BLOCK", 200)


def assert_factorises(model, matrix, power):
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    expected = (left * values**power)[:, : model.vector_size]
    signs = np.sign((expected * model.vectors).sum(axis=0))
    np.testing.assert_allclose(model.vectors, expected * signs, atol=2e-3 * abs(expected).max())


@pytest.mark.parametrize("power", [0, 0.5, 1])
@pytest.mark.parametrize("weighting", ["raw", "log", "ppmi"])
def test_svd(lines, weighting, power):
    distance = "linear" if weighting == "ppmi" else "flat"
    x = robustgram.count(lines, window=3, min_count=1, distance=distance).matrix.toarray()
    if weighting == "ppmi":
        ratio = 1e-3 * 1800 / np.sort(np.bincount(np.ravel(lines)))[::-1][: len(x)]
        keep = np.minimum(ratio**0.5 + ratio, 1)
        x *= np.outer(keep, keep)
        contexts = x.sum(axis=0) ** 0.75
        x = np.maximum(np.log(x / x.sum(axis=1, keepdims=True) / (contexts / contexts.sum())), 0)
    options = {"window": 3, "weighting": weighting, "singular_power": power}
    model = robustgram.train(lines, method="svd", **PLAIN, **options)
    assert_factorises(model, np.log1p(x) if weighting == "log" else x, power)


def test_hellinger_pca(lines):
    x = robustgram.count(lines, window=3, min_count=1).matrix.toarray()
    shares = np.sort(np.bincount(np.ravel(lines)))[::-1][: len(x)] / 1800
    x = x[:, (shares >= 0.005) & (shares <= 0.08)]
    assert 4 < x.shape[1] < len(x) - 4
    roots = np.sqrt(x / x.sum(axis=1, keepdims=True))
    options = {"window": 3, "context_min": 0.005, "context_max": 0.08, "singular_power": 1}
    model = robustgram.train(lines, method="hpca", **PLAIN, **options)
    assert_factorises(model, roots - roots.mean(axis=0), 1)


@pytest.mark.parametrize("weighting", ["entropy", "tfidf", "ppmi", "log", "raw"])
def test_lsa_with_its_documents(lines, weighting, tmp_path):
    x = robustgram.count(lines, by="document", min_count=1).matrix.toarray()
    p = x / x.sum(axis=1, keepdims=True)
    a = {
        "entropy": np.log1p(x)
        * (1 + (p * np.log(p + (p == 0))).sum(1, keepdims=True) / np.log(60)),
        "tfidf": np.log1p(x) * np.log(60 / (x > 0).sum(axis=1, keepdims=True)),
        "ppmi": np.maximum(np.log(p * x.sum() / x.sum(axis=0)), 0),
        "log": np.log1p(x),
        "raw": x,
    }[weighting]
    if weighting in ("entropy", "tfidf"):
        a /= np.linalg.norm(a, axis=0)
    robustgram.train(lines, method="lsa", weighting=weighting, **PLAIN).save(tmp_path / "m")
    model = robustgram.load(tmp_path / "m")
    assert_factorises(model, a, 0.5)
    basis = model.vectors / np.linalg.norm(model.vectors, axis=0)
    np.testing.assert_allclose(model.document_vectors, a.T @ basis, atol=1e-4)
    np.testing.assert_allclose(model.fold_in(lines[5:8]), model.document_vectors[5:8], atol=1e-4)


def test_documents_keep_their_places(model):
    texts = ["Cat dog\n\ndog", "", "king queen", "cat queen king"]
    lsa = robustgram.train(texts, method="lsa", dim=2, min_count=1)
    assert lsa.document_vectors.any(axis=1).tolist() == [True, False, True, True]
    np.testing.assert_allclose(lsa.fold_in(texts[:1]), lsa.document_vectors[:1], atol=1e-6)
    with pytest.warns(RobustgramWarning, match="1 document with no known word"):
        assert not lsa.fold_in(["unseen"]).any()
    with pytest.raises(RobustgramError, match="--method lsa"):
        model.fold_in(texts)
    with pytest.raises(RobustgramError, match="only one"):
        robustgram.train(["cat dog"], method="lsa", min_count=1)


def test_more_dimensions_than_the_rank_are_zero():
    lines = [[0, 1, 2], [0, 1, 2], [2, 3, 4, 4]]
    with pytest.warns(RobustgramWarning, match="rank 2.*--dim 2"):
        model = robustgram.train(lines, method="lsa", weighting="raw", singular_power=0, **PLAIN)
    assert model.vectors.any(axis=0).tolist() == [True, True, False, False]
