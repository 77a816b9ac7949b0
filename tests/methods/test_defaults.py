import numpy as np
import pytest

import robustgram
from robustgram.corpus.encoded import keep_chances
from robustgram.methods import defaults
from robustgram.options import AUTOMATIC, resolve
from robustgram.runtime.progress import Progress


def made_up(related_spelling, line=40):
    """80,000 tokens on 30 topics. Each stem has four forms, in its own topic or in random ones."""
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(300)]
    words = np.array([stem + end for stem in stems for end in "wxyz"])
    topics = (words if related_spelling else random.permutation(words)).reshape(30, -1)
    return [random.choice(topics[i % 30], line).tolist() for i in range(80_000 // line)]


def chosen(corpus, **given):
    return defaults.choose(corpus, resolve({"threads": 1, **given}), Progress())


def test_spelling_is_used_only_where_it_tells(encoded):
    assert chosen(encoded(made_up(True))).spelling > 0
    assert chosen(encoded(made_up(False))).spelling == 0


def test_short_lines_get_lighter_penalties(encoded):
    long, short = (chosen(encoded(made_up(False, line))) for line in (40, 2))
    assert 0 < short.shrink < long.shrink / 2


def test_the_pilot_finds_the_top_of_the_likelihood(encoded, monkeypatch):
    monkeypatch.setattr(defaults._Pilot, "_train", lambda _, rung: (-((rung + 1.7) ** 2), None))
    corpus, options = encoded(made_up(True)), resolve({"window": 5, "sample": 0})
    expected = defaults._guess(corpus, options) * 3**-1.7
    assert defaults._Pilot(
        corpus, options, defaults._guess(corpus, options)
    ).strength() == pytest.approx(expected)


@pytest.mark.parametrize("words", [5, 500, 50_000])
def test_subsampling_leaves_a_small_vocabulary_enough(words):
    counts = 10**7 // np.arange(1, words + 1)
    assert keep_chances(counts, defaults._subsampling(counts)) @ counts > 0.35 * counts.sum()


def test_choices_are_printed_and_stored_and_flags_win(corpus_file, capsys):
    model = robustgram.train(corpus_file, dim=7, tie=0.25, progress=True)
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "Chosen" in line]
    for name in ("epochs", "sample", "shrink", "spelling"):
        assert f"--{name} {model.options[name]:g}" in line
    assert "--dim" not in line
    assert (model.options["dim"], model.options["tie"]) == (7, 0.25)
    assert AUTOMATIC not in model.options.values()


def test_the_papers_objective_gets_no_further_penalty(encoded, corpus_file):
    options = chosen(encoded(corpus_file), penalty_power=0)
    assert (options.shrink, options.tie, options.spelling) == (0.3, 0.3, 0)
