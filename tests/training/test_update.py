import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError

pytestmark = pytest.mark.slow

MORE = ["Cat zebra dog horse zebra", "king tsar queen duke"] * 100 + ["rare cat"]


@pytest.mark.parametrize(
    "options",
    [{}, {"method": "cbow"}, {"loss": "hierarchical"}, {"loss": "euclidean"}, {"loss": "softmax"}],
    ids=str,
)
def test_words_are_added_and_old_ones_kept(corpus_file, topics, options):
    old = robustgram.train(corpus_file, dim=13, sample=0, center=False, threads=1, **options)
    before = old.vectors.copy()
    new = robustgram.update(old, MORE, threads=1)
    assert (old.vectors == before).all()
    assert set(new) == {*old, "zebra", "tsar"}
    assert new.similarity("zebra", "dog") > new.similarity("zebra", "king") + 0.2
    np.testing.assert_allclose(new[topics[2]], old[topics[2]], atol=1e-6)
    counts = dict(zip(new, new._contents.counts, strict=True))
    assert counts["cat"] == old._contents.counts[old.key_to_index["cat"]] + 101
    assert list(counts.values()) == sorted(counts.values(), reverse=True)


def test_the_command_reports_and_can_be_repeated(command, model_file, tmp_path):
    (tmp_path / "more.txt").write_text("\n".join(MORE))
    done = command("update", model_file, tmp_path / "more.txt", "-o", tmp_path / "new")
    assert "Added 2 words ('zebra', 'tsar') to the model, and left out 1 new word" in done.stderr
    command("update", tmp_path / "new", tmp_path / "more.txt", "-o", tmp_path / "newer")
    updates = robustgram.load(tmp_path / "newer").info()["updates"]
    assert [(update["added"], update["dropped"]) for update in updates] == [(2, 1), (0, 1)]


def test_integer_keys_are_read_from_a_file(tmp_path):
    old = robustgram.train([[1, 2, 3]] * 30)
    (tmp_path / "more.txt").write_text("3 4 2\n" * 30)
    assert sorted(robustgram.update(old, tmp_path / "more.txt")) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (MORE, {"dim": 5}, "cannot change --dim"),
        (["elf imp"], {}, "nothing to learn"),
        ([[1, 2]] * 9, {}, "words of both must be strings"),
    ],
)
def test_a_hopeless_update_is_explained(model, corpus, options, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.update(model, corpus, **options)


def test_count_methods_are_not_updated(corpus_file):
    with pytest.raises(RobustgramError, match=r"not SVD vectors.*--init"):
        robustgram.update(robustgram.train(corpus_file, method="svd", dim=3), MORE)


def test_words_from_add_vectors_stay(model_file):
    old = robustgram.load(model_file)
    old.add_vectors(["elf", "zebra"], np.ones((2, 13)))
    new = robustgram.update(old, MORE)
    assert (new["elf"] == 1).all()
    assert (new["zebra"] != 1).all()


@pytest.mark.filterwarnings("ignore:The models share only")
def test_an_aligned_model_goes_on_from_where_it_was_turned_to(corpus_file, model, topics):
    other = robustgram.train(corpus_file, dim=13, sample=0, center=False, seed=7)
    turned = robustgram.align(model, other)
    new = robustgram.update(turned, MORE)
    np.testing.assert_allclose(new[topics[2]], turned[topics[2]], atol=1e-5)
    rotation = np.linalg.lstsq(other.vectors, turned.vectors, rcond=None)[0]
    np.testing.assert_allclose(
        turned.get_vector("house"), other.get_vector("house") @ rotation, atol=1e-3
    )


def test_replaced_vectors_are_never_passed_over(corpus_file, model_file):
    old = robustgram.load(model_file)
    old.add_vectors(["lake"], old["king"], replace=True)
    with pytest.raises(RobustgramError, match=r"cannot keep the vectors of 1 word.*'lake'"):
        robustgram.update(old, MORE)
    started = robustgram.train(corpus_file, init=old, lr=1e-9, epochs=1, method="sg")
    assert started.similarity("lake", "king") > 0.999
