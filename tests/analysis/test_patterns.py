"""Patterns take *, ? and [iy], in single words and inside phrases."""

import fnmatch
import random
import warnings
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.queries.pattern_search import words_that_fit
from robustgram.analysis.queries.patterns import compile_pattern
from robustgram.analysis.queries.word_sets import matching_words
from robustgram.analysis.senses.finder import QueryFinder
from robustgram.corpus.vocabulary import Vocabulary
from robustgram.text.word_rules import WordRules

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")


def vocabulary_of(words, name="unicode", **rules):
    return Vocabulary(words, np.ones(len(words), np.int64), WordRules(name, **rules))


def fitting(pattern, words, **rules):
    vocabulary = vocabulary_of(words.split(), **rules)
    return " ".join(vocabulary.keys[word] for word in matching_words(vocabulary, pattern))


def study_of(texts, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RobustgramWarning)  # the hints about such odd texts
        return robustgram.Study(texts, **options)


def query_of(study, text):
    (query,) = QueryFinder().find(study._data, [text])
    return query


def found(texts, text, **options):
    """The matches of a concordance, which must be as many as the uses that other commands find."""
    study = study_of(texts, **options)
    matches = [passage.match for passage in study.concordance(text)]
    assert query_of(study, text).count_uses(study._data.corpus.counts) == len(matches)
    return matches


@pytest.mark.parametrize("seed", range(5))
def test_plain_patterns_mean_what_they_do_in_a_shell(seed):
    draw = random.Random(seed)
    words = sorted({"".join(draw.choices("abc.", k=draw.randint(1, 6))) for _ in range(500)})
    vocabulary = vocabulary_of(words)
    steps = [*"abc.**??", "[ab]", "[!a]", "[b-c]", "[.]", "[!a-b]"]
    for _ in range(200):
        pattern = "".join(draw.choices(steps, k=draw.randint(1, 5)))
        expected = [at for at, word in enumerate(words) if fnmatch.fnmatchcase(word, pattern)]
        assert matching_words(vocabulary, pattern) == expected, pattern


@pytest.mark.parametrize(
    ("pattern", "words", "rules", "expected"),
    [
        ("FRE[IY]HEIT", "freiheit freyheit freeheit", {}, "freiheit freyheit"),
        ("[A-C]at", "bat cat rat", {}, "bat cat"),
        ("[A-C]at", "bat Cat", {"keep_case": True}, "Cat"),
        ("[I]l?k", "ılık ilik", {"turkish": True}, "ılık"),
        ("[İ]l?k", "ılık ilik", {"turkish": True}, "ilik"),
        ("caf[éè]", "cafe cafa", {"strip_accents": True}, "cafe"),
        ("caf[e\u0301]", "cafe café", {}, "café"),
        ("ca[ſz]e", "case cafe", {}, "case"),
        ("o[’]er", "o'er over", {}, "o'er"),
        ("λόγο[Σν]", "λόγος λόγον λόγοι", {}, "λόγος λόγον"),
        ("ΚΟΣ?ΟΣ", "κοσμος κος", {}, "κοσμος"),
        ("to?day", "to-day today", {}, "to-day"),
        ("to-d[a-e]y", "today", {"hyphens": "join"}, "today"),
        ("19*", "19th war", {"numbers": "drop"}, "19th"),
        ("the?", "them a", {"stop_words": ["the"]}, "them"),
        ("shew?", "shews shows", {"replacements": {"shew": ["show"]}}, "shews"),
        # Unicode has no single character for ẹ with an acute.
        ("il?", "ilẹ\u0301 ilẹ ile il", {}, "ilẹ\u0301 ilẹ ile"),
        ("il??", "ilẹ\u0301 ilee", {}, "ilee"),
        ("il[ẹ]*", "ilẹ\u0301 ilẹ", {}, "ilẹ"),
        ("il[ẹ\u0301a]", "ilẹ\u0301 ilẹ ila", {}, "ilẹ\u0301 ila"),
        ("il[!ẹ]", "ilẹ\u0301 ilẹ", {}, "ilẹ\u0301"),
        ("कमर?", "कमरा कमरे कमर", {}, "कमरा कमरे"),
    ],
)
def test_a_pattern_is_spelt_by_the_rules_of_the_corpus(pattern, words, rules, expected):
    assert fitting(pattern, words, **rules) == expected


def test_a_token_that_looks_like_a_pattern_is_that_token():
    texts = ["why? whys [ab] a b x[1 what? what! 2*3 213"]
    for text in ("why?", "[ab]", "x[1", "2*3"):
        assert found(texts, text, tokenizer="whitespace") == [text]
    assert found(texts, "why?|b", tokenizer="whitespace") == ["why?", "b"]
    assert found(texts, "[ab] ?", tokenizer="whitespace") == ["[ab] a"]
    assert found(texts, "*[?]", tokenizer="whitespace") == ["why?", "what?"]
    assert found(texts, "*[[]*", tokenizer="whitespace") == ["[ab]", "x[1"]


def test_a_kept_word_with_marks_is_that_word(tmp_path):
    (tmp_path / "kept.txt").write_text("Who?\n")
    assert found(["Who? asked whom"], "WHO?", keep_words=tmp_path / "kept.txt") == ["Who?"]


def test_the_items_of_events_may_have_spaces_and_be_numbers():
    vocabulary = vocabulary_of(["RED MUG", "REDCAP", "TWO\nLINES", "BOX [2]", "BOX 2"], name=None)
    assert matching_words(vocabulary, "RED *") == [0]
    assert matching_words(vocabulary, "TWO?LINES") == [2]
    assert matching_words(vocabulary, "BOX [2]") == [3]
    assert matching_words(vocabulary_of([85, 851, 95], name=None), "[89]?") == [0, 2]


def test_a_rule_that_drops_wildcards_does_not_make_a_word_of_a_pattern():
    pytest.importorskip("icu4py")
    with pytest.warns(RobustgramWarning, match="read as a pattern"):
        assert found(["中 中国 中文"], "中?", segment=True) == ["中国", "中文"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Why?", ["Why"]), ("is it so?", ["is it so"]), ("[Applause]", ["Applause"])],
)
def test_marks_are_punctuation_if_nothing_fits_the_pattern(typed, expected):
    with pytest.warns(RobustgramWarning, match="read as punctuation"):
        assert found(["Why is it so? [Applause] My son."], typed) == expected


def test_the_user_is_told_if_a_question_mark_could_be_either():
    with pytest.warns(RobustgramWarning, match="read as a pattern.*not about 'why'"):
        assert found(["why the whys"], "why?") == ["whys"]
    assert found(["the war was in 186 or 1861"], "wa?|186?") == ["war", "was", "1861"]


@pytest.mark.parametrize("typed", ["wom?n", "wom[ae]n", "18??"])
def test_a_pattern_that_nothing_fits_is_not_cut_into_words(typed):
    study = study_of(["wom n wom ae n 18"])
    with pytest.raises(RobustgramError, match="does not occur"):
        study.concordance(typed)
    with pytest.raises(RobustgramError, match="No word of the corpus matches"):
        query_of(study, typed)


@pytest.mark.parametrize("typed", ["libert[iy", "libert[]", "free[ -]trade", "war|libert[i, y]"])
def test_brackets_that_make_no_pattern_are_refused(typed):
    study = study_of(["free trade, libert iy, y war"])
    for ask in (study.concordance, lambda text: query_of(study, text)):
        with pytest.raises(RobustgramError, match=r"square brackets in .* each \[ needs a \]"):
            ask(typed)


@pytest.mark.parametrize("typed", ["libert[i|y]", "libert[i,y]"])
def test_a_bar_or_a_comma_in_brackets_parts_nothing(typed):
    assert found(["liberty y liberti"], typed) == ["liberty", "liberti"]


TRADE = ["Free trade and freedom. The free traders hate the slave-trade, but trade is free"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("fr?e trad[e]*", ["Free trade", "free traders"]),
        ("free *", ["Free trade", "free traders"]),
        ("* trade", ["Free trade", "but trade"]),
        ("free_trad*", ["Free trade", "free traders"]),
        ("free trade|trade", ["Free trade", "trade"]),
        ("free|free trade|free trade and", ["Free trade and", "free", "free"]),
    ],
)
def test_patterns_in_phrases(typed, expected):
    assert found(TRADE, typed) == expected


def test_a_pattern_that_the_rules_cut_in_two_is_a_phrase():
    texts = ["self-government, selfish, self-governing"]
    expected = ["self-government", "self-governing"]
    assert found(texts, "self-gov*", hyphens="split") == expected
    assert found(texts, "self-*", hyphens="split") == expected


def test_a_pattern_finds_joined_phrases_and_the_others(tmp_path):
    (tmp_path / "phrases.txt").write_text("free trade\n")
    phrases = tmp_path / "phrases.txt"
    assert len(found(TRADE, "free trad*", phrases=phrases)) == 2
    assert len(found(TRADE, "f*_*", phrases=phrases)) == 1


def test_a_phrase_has_only_the_words_that_were_found_in_it():
    study = study_of(TRADE)
    word_ids = query_of(study, "* trade").word_ids
    assert {study._data.corpus.keys[word] for word in word_ids} == {"free", "but", "trade"}


def test_a_form_that_never_occurs_gets_a_warning_in_a_concordance_too():
    with pytest.warns(RobustgramWarning, match="matches 'fair trade', so the result rests on"):
        assert len(study_of(TRADE).concordance("free trade|fair trade")) == 1


def test_of_a_million_words_few_are_tried():
    vocabulary = vocabulary_of([f"w{number}" for number in range(1_000_000)])
    pattern = compile_pattern("w1234?[05]", vocabulary.word_rules)
    n_tried = 0

    def fullmatch(*arguments):
        nonlocal n_tried
        n_tried += 1
        return pattern.expression.fullmatch(*arguments)

    counting = replace(pattern, expression=SimpleNamespace(fullmatch=fullmatch))
    assert words_that_fit(vocabulary, counting) == list(range(123_400, 123_500, 5))
    assert n_tried == 111  # the words that start with w1234


def test_many_stars_do_not_stall_on_a_long_word():
    assert fitting("*a" * 40 + "*[bc]", "a" * 900 + " " + "a" * 40 + "b") == "a" * 40 + "b"
