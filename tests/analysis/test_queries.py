"""Every command takes every kind of query: a word, a set, a pattern, a phrase or a named sense."""

import re

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError

pytestmark = pytest.mark.filterwarnings("ignore:The side .* is small")

PHRASE = "general welfare"
PATTERNS = ["c[0-2]", "c1?", "gen?ral w[ae]lfare", "general *", "* welfare", f"{PHRASE}|welfare|c0"]
TRAINING = {"dim": 8, "epochs": 2, "method": "sg", "sample": 0, "runs": 2}


def with_word(texts, word, topic):
    """Put a word after some frequent words of one topic."""
    return [re.sub(rf"\b({topic}[0-2])\b", rf"\1 {word}", text) for text in texts]


def letters(made_up, word):
    """A table in which a word moves from topic a to topic b."""
    early = with_word(made_up.documents(0, 40), word, "a")
    late = with_word(made_up.documents(1, 40), word, "b")
    return made_up.table(side=["early"] * 40 + ["late"] * 40, hand="xy" * 40, text=early + late)


@pytest.fixture(scope="module")
def study(made_up):
    return robustgram.Study(letters(made_up, PHRASE), model=made_up.model)


@pytest.fixture(scope="module")
def labels(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "kinds.csv"
    study.senses(["c0", PHRASE], kinds=2, save_labels=path)
    return path


@pytest.mark.parametrize(
    "query",
    [
        "c0",
        "c0|c1",
        "c3*",
        PHRASE,
        "gen* welfare",
        f"{PHRASE}|c0",
        "c0:1",
        f"{PHRASE}:2",
        *PATTERNS,
    ],
)
def test_every_command_finds_the_same_uses(study, labels, query):
    n_uses = len(study.concordance(query, labels=labels))
    (change,) = study.compare(by="hand", words=[query], labels=labels)
    (estimate,) = study.regress([query], formula="hand", labels=labels)
    points = study.trace([query], by="hand", labels=labels)
    shares = study.senses([query], labels=labels if ":" in query else None)
    assert n_uses > 40
    assert change.count_a + change.count_b + change.repeats == n_uses
    assert estimate.count + estimate.repeats == n_uses
    assert sum(point.count + point.repeats for point in points) == n_uses
    assert sum(share.count + share.repeats for share in shares) == n_uses
    assert len(study.uses([query], labels=labels)) == n_uses


@pytest.mark.parametrize(
    "query", ["c0|c1", "c3*", PHRASE, "c0:1", f"{PHRASE}:2", "c[0-2]", "gen?ral *"]
)
def test_stability_makes_each_query_a_word(study, labels, query, tmp_path):
    n_uses = len(study.concordance(query, labels=labels))
    rows = robustgram.stability(study, [query], labels=labels, save_models=tmp_path, **TRAINING)
    assert {(row.word, row.existed) for row in rows} == {(query, 2)}
    run = robustgram.load(tmp_path / "run-1.model")
    assert run.get_vecattr(query, "count") == pytest.approx(n_uses, rel=0.5)
    if query == PHRASE:
        assert "welfare" not in run.key_to_index


def test_a_phrase_has_the_vector_that_one_word_in_its_place_has(made_up, tmp_path):
    """Every text is there twice: once with the phrase, and once with a single word."""
    texts = made_up.documents(0, 60)
    twins = with_word(texts, PHRASE, "a") + with_word(texts, "commonweal", "a")
    study = robustgram.Study(twins, model=made_up.model)
    np.savetxt(tmp_path / "transform.txt", np.eye(made_up.model.vector_size))
    for transform in (None, tmp_path / "transform.txt"):
        # A window counts tokens, so only a line's other phrases could make the two differ.
        phrase_uses, word_uses = (
            [
                use
                for use in study.uses([query], transform=transform)
                if use.passage.count(query) == 1
            ]
            for query in (PHRASE, "commonweal")
        )
        assert len(phrase_uses) > 3
        for phrase_use, word_use in zip(phrase_uses, word_uses, strict=True):
            assert word_use.vector.any()
            np.testing.assert_allclose(phrase_use.vector, word_use.vector, atol=1e-6)


def test_a_change_in_the_use_of_a_phrase_is_found(study):
    (change,) = study.compare(by="side", words=[PHRASE], reasons=True)
    assert change.significant
    assert change.effect > 0.8
    assert {word[0] for word in change.neighbours_a} == {"a"}
    assert PHRASE in change.passage_b


def test_a_phrase_is_quoted_whole(study):
    seen_spans = set()

    def embed(passages, spans):
        for text, (start, stop) in zip(passages, spans, strict=True):
            seen_spans.add(text[start:stop])
        return np.ones((len(passages), 2))

    use = study.uses([PHRASE], embedder=embed)[0]
    assert use.passage[use.start : use.stop] == PHRASE
    assert seen_spans == {PHRASE}
    assert f"[{PHRASE}]" in study.senses([PHRASE], kinds=2)[0].passages[0]


def test_a_phrase_is_followed_across_a_wrapped_line(made_up, tmp_path):
    for side in "ab":
        for number in range(3):
            lines = [f"so it is of the general\nwelfare that we speak {side}{number} times."]
            (tmp_path / f"{side}{number}.txt").write_text(
                "\n".join(lines + made_up.documents(number, 1))
            )
    points = robustgram.trace(tmp_path, [PHRASE], by="file", model=made_up.model)
    assert sum(point.count + point.repeats for point in points) == 6


def test_a_word_with_punctuation_is_that_word(study):
    assert study.trace(["C0."], by="side") == study.trace(["c0"], by="side")


@pytest.mark.parametrize("queries", [[PHRASE, "welfare"], [PHRASE, "general*"], ["c0|c1", "c0*"]])
def test_stability_refuses_queries_that_share_tokens(study, queries):
    with pytest.raises(RobustgramError, match=r"would take uses away .* separately|shares"):
        robustgram.stability(study, queries, **TRAINING)


@pytest.mark.parametrize("query", ["gen?ral w[ae]lfare", "general *", f"{PHRASE}|welfare"])
def test_other_ways_to_write_a_phrase_measure_as_the_phrase_does(study, query):
    def similarities(phrase):
        asked = [
            {"words": [phrase], "against": ["a1"]},
            {"words": [phrase, "c0"], "against": ["a1"], "average": True},
            {"words": ["a1"], "against": [phrase]},
            {"words": ["a1"], "towards": [phrase], "away_from": ["c0"]},
        ]
        return [point.similarity for ask in asked for point in study.trace(by="side", **ask)]

    expected = similarities(PHRASE)
    assert None not in expected
    assert similarities(query) == expected
    assert study.concordance("a0", near=query) == study.concordance("a0", near=PHRASE)


def test_stability_takes_phrases_in_pairs_and_says_why_one_is_missing(study):
    pairs = [("gen?ral *", "c[01]"), ("a1", "no such phrase")]
    with pytest.warns(robustgram.RobustgramWarning, match="do not have it as a phrase, or it has"):
        (row,) = robustgram.stability(study, pairs=pairs, **TRAINING)
    assert (row.word, row.neighbour, row.together) == ("gen?ral *", "c[01]", 2)


def test_axis_takes_sets_and_patterns_in_pairs(made_up):
    upper = ["a[01]", "a2|a3", "a1?"]
    lower = ["b0", "b1", "b2*"]
    words = ["a5", "b5"]
    by_pairs = robustgram.axis(made_up.model, list(zip(upper, lower, strict=True)), words)
    by_poles = robustgram.axis(made_up.model, words=words, towards=upper, away_from=lower)
    assert by_pairs.poles == (upper, lower)
    assert by_pairs.words == by_poles.words


@pytest.mark.parametrize("query", ["a1 a2", "a1 *", "* a1", "a1 a2|a2 a3"])
def test_axis_says_that_a_model_has_no_phrases(made_up, query):
    with pytest.raises(RobustgramError, match="A model has no texts") as raised:
        robustgram.axis(made_up.model, words=[query], towards=["a0"], away_from=["b0"])
    assert "Did you mean" not in str(raised.value)


def test_a_model_says_why_it_has_no_phrase(model):
    with pytest.raises(
        robustgram.RobustgramError, match="no texts in which to search for a phrase"
    ):
        model.most_similar("king queen")
