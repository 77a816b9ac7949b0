"""Analysis code gives the same results here as in gensim."""

from pathlib import Path

import numpy as np
import pytest
from gensim.models import Word2Vec

import robustgram

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
WORDS = [f"{letter}{number}" for letter in "wW" for number in range(20)]
VECTOR = np.arange(6, dtype="f")
CALLS = [
    lambda wv: wv.get_vector("w3", norm=True),
    lambda wv: (wv.get_index("w3"), wv.get_index("none", default=-1), wv.has_index_for("none")),
    lambda wv: wv.get_vecattr("w3", "count"),
    lambda wv: wv.get_normed_vectors(),
    lambda wv: wv.similar_by_word("w3", topn=4, restrict_vocab=12),
    lambda wv: wv.similar_by_vector(VECTOR, topn=None),
    lambda wv: wv.most_similar(["w1", ("w2", 0.5), VECTOR], ["w3"], topn=7),
    lambda wv: wv.most_similar_cosmul(["w1", "w2"], ["w3"]),
    lambda wv: wv.most_similar_cosmul("w1", topn=None),
    lambda wv: wv.n_similarity(["w1", "w2", "none"], ["w3"]),
    lambda wv: wv.distance("w1", "w2"),
    lambda wv: wv.doesnt_match(["w1", "w2", "none", "w3", "W4"]),
]


def assert_same(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == (theirs if isinstance(theirs, str) else pytest.approx(theirs, abs=2e-5))


@pytest.fixture
def both():
    lines = np.random.default_rng(0).choice(WORDS, (100, 9)).tolist()
    model = robustgram.train(lines, method="sg", dim=6, center=False, lr=0.2, sample=0, threads=1)
    return model, model.to_gensim()


@pytest.mark.parametrize("call", CALLS)
def test_queries(both, call):
    assert_same(call(both[0].wv), call(both[1]))


@pytest.mark.parametrize("replace", [False, True])
def test_add_vectors(both, tmp_path, replace):
    for wv in both:
        wv.most_similar("w1")
        wv.add_vectors(["new", "w1"], [VECTOR, -VECTOR], replace=replace)
    both[1].fill_norms(force=True)
    both[0].save(tmp_path / "m")
    for model in (both[0], robustgram.load(tmp_path / "m")):
        assert_same(model.most_similar("w1", topn=99), both[1].most_similar("w1", topn=99))
        assert robustgram.held_out(model, [["w1", "new", "w2"]]).covered == 2


@pytest.mark.parametrize(
    "options", [{}, {"restrict_vocab": 30}, {"case_insensitive": False}, {"dummy4unknown": True}]
)
def test_evaluations(both, tmp_path, options):
    random, words = np.random.default_rng(1), [*WORDS[:12], *WORDS[26:], "none"]
    if options.get(
        "case_insensitive", True
    ):  # gensim takes the commoner case, and we the exact one
        rows, most = both[0].key_to_index, options.get("restrict_vocab", 99)
        words = [min(w, w.swapcase(), key=rows.get) if rows.get(w, 99) < most else w for w in words]
    lines = [random.choice(words, 4, replace=False) for _ in range(300)]
    lines = [line for line in lines if line[0].upper() != line[1].upper()]  # 1 ± rounding is no tie
    (tmp_path / "p").write_text("".join(f"{a}\t{b}\t{random.random()}\n" for a, b, *_ in lines))
    questions = [" ".join(line) for line in lines]
    (tmp_path / "q").write_text("\n".join([": one", *questions[:99], ": two", *questions[99:]]))
    assert_same(*(wv.evaluate_word_pairs(tmp_path / "p", **options) for wv in both))
    ours, theirs = (wv.evaluate_word_analogies(tmp_path / "q", **options) for wv in both)
    assert ours == theirs
    assert ours[0] > 0


def test_predict_output_word(both):
    peer = Word2Vec(vector_size=6)
    peer.wv, peer.syn1neg = both[1], both[0]._contents.tensors["outputs"]
    for context in (["w1", "none", "w2"], ["none"]):
        assert_same(both[0].predict_output_word(context, 5), peer.predict_output_word(context, 5))


@pytest.mark.parametrize("binary", [False, True])
def test_save_word2vec_format(both, tmp_path, binary):
    for name, wv in zip("ab", both, strict=True):
        wv.save_word2vec_format(tmp_path / name, tmp_path / f"{name}.vocab", binary)
    assert (
        robustgram.load(tmp_path / "a").vectors == robustgram.load(tmp_path / "b").vectors
    ).all()
    assert (tmp_path / "a.vocab").read_text() == (tmp_path / "b.vocab").read_text()


def test_to_pandas(model):
    assert (model.to_pandas().loc["king"] == model["king"]).all()


def test_an_exact_match_goes_before_a_folded_one(tmp_path):
    cases = Path(__file__).parents[1] / "cases"
    model = robustgram.load(cases / "turkish.vec")
    assert model.evaluate_word_pairs(cases / "turkish-pairs.tsv")[1][0] == pytest.approx(1)
    (tmp_path / "t").write_text("sıra kır Sira kir\nsıra kır sira ev\n", "utf-8")
    assert model.evaluate_word_analogies(tmp_path / "t")[0] == 0.5


def test_a_search_among_given_words(model):
    theirs, among = model.to_gensim(), ["lake", "dog", "king"]
    assert model.most_similar_to_given("cat", among) == "dog"
    for words in (among, ()):
        found = model.distances("cat", words)
        np.testing.assert_allclose(found, theirs.distances("cat", words), atol=1e-5)
    for wrong in (among, -3, 2.5):
        with pytest.raises(robustgram.RobustgramError, match="most_similar_to_given"):
            model.most_similar("cat", restrict_vocab=wrong)


def test_a_list_with_no_known_word_has_no_similarity(model):
    with pytest.raises(KeyError, match="Both lists need a word that is in the vocabulary"):
        model.n_similarity(["cat"], ["xq", "zq"])
