import numpy as np
import pytest
from gensim.models import KeyedVectors

import robustgram
from robustgram.methods import window

pytestmark = pytest.mark.slow

LOSSES = "negative", "hierarchical", "softmax", "euclidean"
DESCENT = [{"method": m, "loss": loss} for m in ("rg", "sg", "cbow") for loss in LOSSES]
DESCENT += [{"method": "glove"}, {"method": "glove", "biases": False}]
EVERY = [*DESCENT, {"method": "svd"}, {"method": "hpca"}, {"method": "lsa"}]


def with_strays(corpus_file, topics, folder):
    """GloVe skips pairs that never meet, so topics must meet a little for it to part them."""
    random, words = np.random.default_rng(0), np.concatenate(topics)
    lines = [f"{line} {random.choice(words)}\n" for line in corpus_file.read_text().splitlines()]
    (folder / "strays.txt").write_text("".join(lines))
    return folder / "strays.txt"


@pytest.mark.filterwarnings("ignore:The counts have rank")
@pytest.mark.parametrize("options", EVERY, ids=str)
def test_it_learns_repeats_saves_and_exports(corpus_file, topics, tmp_path, options):
    if options["method"] == "glove":
        corpus_file = with_strays(corpus_file, topics, tmp_path)
    model = robustgram.train(corpus_file, dim=3, threads=1, **options)
    again = robustgram.train(corpus_file, **model.options)
    assert (again.vectors == model.vectors).all()
    model.save(tmp_path / "m")
    loaded = robustgram.load(tmp_path / "m", mmap=True)
    for topic in topics:
        assert {word for word, _ in loaded.most_similar(topic[0], topn=5)} == set(topic[1:])
    assert loaded.analogy("cat", "dog", "king") == model.analogy("cat", "dog", "king")
    loaded.export(tmp_path / "v")
    assert (KeyedVectors.load_word2vec_format(tmp_path / "v").vectors == model.vectors).all()


@pytest.mark.filterwarnings("ignore:The counts have rank")
@pytest.mark.parametrize("options", EVERY, ids=str)
def test_the_defaults_cope_with_a_tiny_corpus(options):
    model = robustgram.train(["a b c a b", "c d e d c"] * 40, **options)
    assert model.vectors.shape == (5, 100)
    assert np.isfinite(model.vectors).all()
    assert model.vectors.any(axis=1).all()


@pytest.mark.parametrize("options", [o for o in DESCENT if o.get("loss") != "softmax"], ids=str)
def test_divergence_names_the_rate(corpus_file, options):
    with pytest.raises(robustgram.RobustgramError, match=r"diverged.*--lr"):
        robustgram.train(corpus_file, lr=1000, **options)


def test_glove_serves_the_sum_by_default(corpus_file):
    def served(**choice):
        return robustgram.train(
            corpus_file, method="glove", threads=1, center=False, **choice
        ).vectors

    assert (served() == served(vectors="input") + served(vectors="output")).all()


def test_the_softmax_refuses_a_large_vocabulary():
    with pytest.raises(
        robustgram.RobustgramError, match=r"30,000 words.*hierarchical.*--min-count 2"
    ):
        robustgram.train([range(window.SOFTMAX_LIMIT + 1)], loss="softmax", min_count=1)
