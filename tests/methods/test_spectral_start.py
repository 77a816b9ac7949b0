"""Training from the SVD of the counts."""

import numpy as np
import pytest

import robustgram
from robustgram.backends import cuda
from robustgram.corpus import cooccurrence
from robustgram.corpus.row_blocks import joined
from robustgram.formats import checkpoint_file
from robustgram.methods import spectral_start, window
from robustgram.options import resolve
from robustgram.runtime.arrays import unit
from robustgram.runtime.errors import UsageError
from robustgram.runtime.progress import Progress

pytestmark = pytest.mark.slow

N_TOPICS = 12


@pytest.fixture(scope="module")
def text():
    """200,000 tokens. A line's words are mostly of one topic, which is their number's remainder."""
    random = np.random.default_rng(0)
    lines = []
    for number in range(10_000):
        topics = np.where(random.random(20) < 0.5, number, random.integers(N_TOPICS, size=20))
        words = random.zipf(1.3, 20) % 100 * N_TOPICS + topics % N_TOPICS
        lines.append([f"w{word}" for word in words])
    return lines


def train(corpus, **given):
    """Words that are made of numbers would be taken for the items of a log."""
    if given.get("method", "rg") == "rg":
        given.setdefault("kind", "text")
    return robustgram.train(corpus, **given)


def share_in_topic(model):
    """The share of the words whose nearest neighbour is of their own topic."""
    topics = np.array([int(word[1:]) % N_TOPICS for word in model.index_to_key])
    cosines = unit(model.vectors) @ unit(model.vectors).T
    np.fill_diagonal(cosines, -1)
    return np.mean(topics[cosines.argmax(axis=1)] == topics)


def test_the_start_matches_numpy(encoded, text):
    corpus = encoded(text[:1500], min_count=10)
    options = resolve({"dim": 6, "window": 2, "sample": 0})
    counts = robustgram.count(text[:1500], min_count=10, window=7, distance="linear")
    assert corpus.counts.max() <= 1000  # so that no word's uses are sampled
    x = counts.matrix.toarray()
    contexts = x.sum(axis=0) ** 0.75
    ratios = x / x.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    left, values, _ = np.linalg.svd(np.log(np.maximum(ratios / 1.3, 1)))
    expected = left[:, :6] * np.sqrt(values[:6] - values[5])
    expected -= expected.mean(axis=0)
    found = spectral_start.spectral_vectors(corpus, options, Progress(False))
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=2e-3)


@pytest.mark.parametrize("seed", range(20))
def test_thrifty_counts_are_those_of_an_even_sample_of_uses(encoded, seed):
    random = np.random.default_rng(seed)
    lines = [(random.zipf(1.4, size) % 30).tolist() for size in random.integers(1, 60, size=20)]
    corpus = encoded(lines, min_count=1)
    most_uses, n_columns = random.integers(1, 25, size=2).tolist()
    line_numbers = np.repeat(np.arange(len(lines)), np.diff(corpus.lines))
    expected = np.zeros((len(corpus.keys), min(n_columns, len(corpus.keys))))
    for word, count in enumerate(corpus.counts):
        n_visits = min(count, most_uses)
        places = np.arange(count) * (2**32 * n_visits // count) >> 32
        visited = dict(zip(places, np.flatnonzero(corpus.ids == word), strict=True)).values()
        assert len(visited) == n_visits
        for offset in visited:
            is_near = abs(np.arange(len(corpus.ids)) - offset) <= 3
            is_near &= line_numbers == line_numbers[offset]
            is_near[offset] = False
            columns = np.minimum(corpus.ids[is_near], expected.shape[1] - 1)
            np.add.at(expected[word], columns, count / n_visits)
    options = resolve({"method": "hpca", "window": 3})
    thrift = cooccurrence.Thrift(most_uses, n_columns)
    blocks = cooccurrence.by_window_in_blocks(corpus, options, Progress(False), thrift)
    np.testing.assert_allclose(joined(blocks).toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("method", ["rg", "sg", "cbow"])
def test_training_begins_with_the_topics_known(text, method):
    hardly_trained = {"method": method, "dim": 16, "epochs": 1, "lr": 1e-5}
    if method == "rg":
        hardly_trained["spelling"] = 0
    assert share_in_topic(train(text, start="spectral", **hardly_trained)) > 0.9
    assert share_in_topic(train(text, start="random", **hardly_trained)) < 0.3


def test_only_robust_gram_on_enough_text_starts_so_unasked(text, monkeypatch):
    def start_of(corpus, **given):
        return train(corpus, dim=8, epochs=1, **given).options["start"]

    assert start_of(text) == "spectral"
    assert start_of(text[:2000]) == "random"
    assert start_of(text, method="sg") == start_of(text, method="cbow") == "random"
    assert start_of(text, kind="events") == "random"
    assert start_of(text, sparsity=0.1) == start_of(text, penalty_power=0) == "random"
    monkeypatch.setattr(spectral_start, "MOST_TOKENS", 100_000)
    assert start_of(text) == "random"


def test_a_larger_corpus_starts_from_a_sample(text, monkeypatch):
    monkeypatch.setattr(spectral_start, "MOST_TOKENS", 100_000)
    model = train(text, start="spectral", dim=16, epochs=1, lr=1e-5, spelling=0)
    assert share_in_topic(model) > 0.8


def test_earlier_vectors_take_its_place(text):
    first = train(text, dim=16, epochs=2)
    second = train(text, **first.options | {"init": first})
    assert second.options["start"] == "random"
    assert share_in_topic(robustgram.update(first, text[:500])) > 0.9
    with pytest.raises(UsageError, match="--loss hierarchical does not use --start"):
        train(text, start="spectral", loss="hierarchical")


def test_the_seed_fixes_the_vectors_on_any_threads_and_across_a_resume(text, tmp_path, monkeypatch):
    given = {"dim": 16, "epochs": 3, "spelling": 2}
    whole = train(text, threads=1, **given)

    def interrupt(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    given |= {"checkpoint": tmp_path / "run", "checkpoint_every": 1e-9}
    with pytest.raises(KeyboardInterrupt):
        train(text, threads=3, on_epoch=interrupt, **given)
    monkeypatch.delattr(window, "add_spectral_start")  # a resumed run has no need of it
    resumed = train(text, threads=2, resume=True, **given)
    assert np.array_equal(resumed.vectors, whole.vectors)


@pytest.mark.parametrize("lines", [[["a", "b"]] * 20, [["a"], ["b", "c"]]])
@pytest.mark.parametrize("dim", [1, 50])
def test_counts_with_little_in_them_still_give_vectors(lines, dim):
    model = train(lines, start="spectral", dim=dim, min_count=1, sample=0)
    assert np.isfinite(model.vectors).all()


def test_a_gpu_is_given_the_paces(encoded, text):
    corpus = encoded(text[:500])
    task = window.make_task(corpus, resolve({"start": "spectral", "epochs": 5, "sample": 0}))
    expected = np.minimum(np.sqrt(90 / (5 * corpus.counts)), 2)
    np.testing.assert_allclose(cuda.paces(corpus, task, task.against, 1), expected, rtol=1e-6)


@pytest.mark.parametrize("command", ["train", "study"])
def test_a_run_from_before_the_option_goes_on_with_its_random_start(
    text, tmp_path, monkeypatch, command
):
    source = tmp_path / "text.txt"
    source.write_text("\n".join(map(" ".join, text)))
    given = {"dim": 8, "kind": "text", "spelling": 0, "checkpoint_every": 1e-9}

    def run(name, **further):
        if command == "train":
            return robustgram.train(source, checkpoint=tmp_path / name, **given, **further)
        return robustgram.study(source, tmp_path / name, **given, **further).model

    whole = run("whole", start="random")
    write = checkpoint_file.write

    def write_as_before_and_stop(path, run_facts, state):
        for part in ("given", "chosen"):
            del run_facts[part]["start"]
        write(path, run_facts, state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint_file, "write", write_as_before_and_stop)
        with pytest.raises(KeyboardInterrupt):
            run("stopped", start="random")
    resumed = run("stopped", resume=True)
    assert resumed.options["start"] == "random"
    assert np.array_equal(resumed.vectors, whole.vectors)
