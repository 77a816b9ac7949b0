import numpy as np
import pytest

import robustgram
from robustgram.corpus.word_choice import keep_chances
from robustgram.methods import defaults, penalty_defaults
from robustgram.options import AUTOMATIC, resolve
from robustgram.runtime.progress import Progress

pytestmark = pytest.mark.slow


def made_up(related_spelling, line=40, form="{stem}{affix}"):
    """80,000 tokens on 30 topics. Each stem has four forms, in its own topic or in random ones."""
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(300)]
    affixes = "qrst", "uvwx", "yzqu", "tsxw"
    words = np.array([form.format(stem=stem, affix=affix) for stem in stems for affix in affixes])
    topics = (words if related_spelling else random.permutation(words)).reshape(30, -1)
    return [random.choice(topics[i % 30], line).tolist() for i in range(80_000 // line)]


def chosen(corpus, **given):
    return defaults.choose_options(corpus, resolve({"threads": 1, **given}), Progress())


def test_spelling_is_used_only_where_it_tells(encoded):
    assert chosen(encoded(made_up(True))).spelling > 0
    assert chosen(encoded(made_up(False))).spelling == 0


@pytest.mark.parametrize(
    ("form", "kind"),
    [("{stem}{affix}", "starts"), ("{affix}{stem}", "ends"), ("{affix}{stem}{affix}", "anywhere")],
)
def test_the_ngrams_are_those_that_hold_the_stem(encoded, form, kind):
    assert chosen(encoded(made_up(True, form=form)), shrink=0.5).ngrams == kind


def test_rare_words_are_learnt_from_but_not_served():
    text, quick = [*made_up(True), *[["abcq", "abcr"]] * 2], {"dim": 8, "epochs": 1, "shrink": 0.5}
    model = robustgram.train(text, spelling=1, ngrams="starts", **quick)
    without = robustgram.train(text, **model.options | {"learn_count": 0})
    assert (model.options["learn_count"], len(model)) == (2, 1200)
    assert model.index_to_key == without.index_to_key
    assert model.info()["corpus"]["tokens_in_vocabulary"] == 80_000
    assert not np.array_equal(model.vectors, without.vectors)
    assert np.array_equal(model.vectors, robustgram.train(text, **model.options).vectors)
    assert robustgram.update(model, text[:50]).options["ngrams"] == "starts"


def test_whitening_takes_a_power_of_the_singular_values(corpus_file):
    plain, even = (robustgram.train(corpus_file, dim=5, whiten=w).vectors for w in (0, 0.4))
    left, values, right = np.linalg.svd(plain, full_matrices=False)
    values = np.maximum(values, values[0] / 1000) ** -0.4 * values
    expected = left * values @ right
    scale = np.linalg.norm(plain) / np.linalg.norm(expected)
    np.testing.assert_allclose(even, scale * expected, atol=2e-3)


def test_whitening_is_left_out_under_sparsity_or_warned_of(encoded):
    corpus = encoded(made_up(True))
    assert chosen(corpus, shrink=1).whiten > 0 == chosen(corpus, shrink=1, sparsity=0.3).whiten
    with pytest.warns(robustgram.RobustgramWarning, match="fills in the zeros"):
        chosen(corpus, shrink=1, sparsity=0.3, whiten=0.2)


def test_more_text_lightens_the_penalties_but_not_spelling(encoded, monkeypatch):
    corpus = encoded(made_up(True))
    small = chosen(corpus)
    monkeypatch.setattr(penalty_defaults, "_AMPLE_TOKENS", len(corpus.ids) / 4)
    large = chosen(corpus)
    assert (large.shrink, large.tie) == pytest.approx((small.shrink / 2, small.tie / 2), rel=0.1)
    assert large.spelling == small.spelling > 0


def test_short_lines_get_lighter_penalties(encoded):
    long, short = (chosen(encoded(made_up(False, line))) for line in (40, 2))
    assert 0 < short.shrink < long.shrink / 2


@pytest.mark.parametrize("words", [5, 500, 50_000])
def test_subsampling_leaves_a_small_vocabulary_enough(words):
    counts = 10**7 // np.arange(1, words + 1)
    assert (
        keep_chances(counts, defaults._subsampling_threshold(counts)) @ counts > 0.35 * counts.sum()
    )


def test_choices_are_printed_and_stored_and_flags_win(corpus_file, capsys):
    model = robustgram.train(corpus_file, dim=7, tie=0.25, progress=True)
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "were chosen" in line]
    for name in ("epochs", "sample", "shrink", "spelling"):
        assert f"--{name} {model.options[name]:g}" in line
    assert "--dim" not in line
    assert (model.options["dim"], model.options["tie"]) == (7, 0.25)
    assert AUTOMATIC not in model.options.values()


def test_the_papers_objective_gets_no_further_penalty(encoded, corpus_file):
    options = chosen(encoded(corpus_file), penalty_power=0)
    assert (options.shrink, options.tie, options.spelling) == (0.3, 0.3, 0)
