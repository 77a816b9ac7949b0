"""Spelling, synonyms, sparsity and earlier vectors, as users meet them."""

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning

SMALL = {"dim": 13, "sample": 0, "epochs": 5, "threads": 1}


def train(corpus, **options):
    return robustgram.train(corpus, **{**SMALL, **options})


@pytest.fixture(scope="module")
def inflected(topics):
    random = np.random.default_rng(0)
    forms = [[word + end for word in topic for end in ("", "s", "like")] for topic in topics]
    return [" ".join(random.choice(forms[i % 3], 9)) for i in range(900)]


@pytest.mark.parametrize("served", ["input", "output", "sum", "concat"])
def test_an_unseen_word_is_placed_by_its_spelling(inflected, topics, tmp_path, served):
    train(inflected, vectors=served).save(tmp_path / "m")
    model = robustgram.load(tmp_path / "m", mmap=True)
    assert "Princedom" not in model
    with pytest.raises(KeyError):
        model["Princedom"]
    vector = model.get_vector("Princedom")
    assert (vector.shape, vector.dtype) == ((model.vector_size,), np.float32)
    assert sum(word.startswith(tuple(topics[1])) for word, _ in model.most_similar(vector)) == 10
    assert (model.get_vector("King") == model["king"]).all()
    for unspellable in ("zzzzz", "", 7):
        with pytest.raises(KeyError, match="not in the vocabulary"):
            model.get_vector(unspellable)


def test_similar_says_when_it_goes_by_spelling(inflected, command, tmp_path):
    train(inflected).save(tmp_path / "m")
    done = command("similar", tmp_path / "m", "horsess", "--top", 18)
    assert "made from its spelling" in done.stderr
    assert "Did you mean 'horses'" in done.stderr
    assert "sheep" in done.stdout


def test_integers_have_no_spelling():
    corpus = [[1000, 1001, 1002]] * 20
    assert train(corpus).options["spelling"] == 0
    with pytest.raises(RobustgramError, match="--spelling needs words"):
        train(corpus, spelling=1)


def test_sparsity_serves_exact_zeros(corpus_file, topics):
    model = train(corpus_file, sparsity=3)
    assert (model.vectors == 0).mean() > 0.3
    assert {word for word, _ in model.most_similar("cat", topn=5)} == set(topics[0][1:])
    with pytest.raises(RobustgramError, match="Lower --sparsity"):
        train(corpus_file, sparsity=1e6)


@pytest.mark.parametrize(
    "text",
    [
        "Cat King\ndog unicorn",
        "cat,king\r\n\r\ndog, unicorn,",
        '\ufeff# a list\n"cat";"king";unicorn',
    ],
)
def test_synonyms_are_pulled_together_and_missing_ones_named(corpus_file, model, tmp_path, text):
    (tmp_path / "s").write_text(text, encoding="utf-8")
    with pytest.warns(RobustgramWarning, match="lacks 1 word of .*'unicorn'"):
        pulled = train(corpus_file, synonyms=tmp_path / "s", synonym_strength=100)
    assert pulled.similarity("cat", "king") > model.similarity("cat", "king") + 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "lists no words"), ("cat dog\nking\n", "line 2"), ("elf imp", "No line.*'elf', 'imp'")],
)
def test_a_useless_list_of_synonyms_is_refused(corpus_file, tmp_path, text, message):
    (tmp_path / "s").write_text(text)
    with pytest.raises(RobustgramError, match=message):
        train(corpus_file, synonyms=tmp_path / "s")


@pytest.mark.parametrize("source", [{"method": "sg"}, {"method": "svd"}, {"loss": "hierarchical"}])
def test_init_keeps_the_space(corpus_file, capsys, source):
    earlier = robustgram.train(corpus_file, dim=8, seed=9, **source)
    corpus = ["Cat dog horse zebra", "king queen tsar"] * 50
    model = robustgram.train(corpus, init=earlier, sample=0, center=False, progress=True)
    assert "has 5 of the 7 words, which make up 71.4% of the text" in capsys.readouterr().err
    raw = dict(zip(earlier, earlier._contents.tensors["inputs"], strict=True))
    for word in ("cat", "king"):
        assert model.get_vector(word, norm=True) @ raw[word] > 0.7 * np.linalg.norm(raw[word])
    assert model.similarity("zebra", "cat") > model.similarity("zebra", "king")


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [(["x y z"] * 9, {}, "no word in common"), (["cat dog"] * 9, {"dim": 5}, "13 dimensions")],
)
def test_an_unfit_start_is_refused(model_file, corpus, options, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.train(corpus, init=model_file, **options)


@pytest.mark.parametrize("method", ["rg", "glove"])
def test_on_epoch_watches_and_stops(corpus_file, method):
    seen = []

    def watch(epoch):
        seen.append((epoch.number, epoch.epochs, epoch.loss, epoch.model))
        return epoch.number == 3 or "any other value goes on"

    model = robustgram.train(corpus_file, method=method, epochs=9, on_epoch=watch)
    assert [entry[:3] for entry in seen] == [(n + 1, 9, model.history[n]) for n in range(3)]
    assert (seen[-1][3].vectors == model.vectors).all()
    assert (seen[0][3].vectors != model.vectors).any()


def test_an_epochs_model_is_its_own_or_an_error(corpus_file):
    epochs, kept = [], []

    def watch(epoch):
        epochs.append(epoch)
        kept.extend([epoch.model.vectors.copy()] if epoch.number == 1 else [])

    robustgram.train(corpus_file, dim=4, epochs=3, on_epoch=watch)
    assert (epochs[0].model.vectors == kept[0]).all()
    with pytest.raises(robustgram.RobustgramError, match=r"past epoch 2.*inside on_epoch"):
        _ = epochs[1].model


@pytest.mark.parametrize("name", ["tokenizer", "init"])
def test_options_ask_again_for_what_is_not_stored(corpus_file, model, name):
    given = {name: {"tokenizer": lambda line: line.upper().split(), "init": model}[name]}
    first = robustgram.train(corpus_file, epochs=1, **given)
    with pytest.raises(robustgram.RobustgramError, match=f'not stored.*"{name}"'):
        robustgram.train(corpus_file, **first.options)
    assert (robustgram.train(corpus_file, **first.options | given).vectors == first.vectors).all()
    assert robustgram.held_out(first, corpus_file).covered
