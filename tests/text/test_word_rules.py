import random
from itertools import pairwise

import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.model.model import reading_options
from robustgram.model.new_text import known_tokens
from robustgram.model.vectors import vocabulary_of

TEXT = "Anglo-Saxon Café in 1,066 B2B Ọ̀yọ́ हिन्दी"
CHINESE = "今天天气很好，我们去公园。"


def tokens(corpus):
    return [corpus.keys[word] for word in corpus.ids]


def read_by(model, texts):
    return tokens(known_tokens(vocabulary_of(model), texts, reading_options(model)))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"keep_case": True}, TEXT),
        ({"numbers": "drop"}, "anglo-saxon café in b2b ọ̀yọ́ हिन्दी"),
        ({"hyphens": "split"}, "anglo saxon café in 1,066 b2b ọ̀yọ́ हिन्दी"),
        ({"hyphens": "join", "strip_accents": True}, "anglosaxon cafe in 1,066 b2b oyo हिन्दी"),
    ],
)
def test_flags_fold_the_corpus_and_later_queries(encoded, tmp_path, options, expected):
    assert tokens(encoded([TEXT], **options)) == expected.split()
    robustgram.train([TEXT] * 9, dim=2, **options).save(tmp_path / "m")
    model = robustgram.load(tmp_path / "m")
    assert "Cafe\u0301" in model
    assert ("CAFÉ" in model) != ("keep_case" in options)
    assert read_by(model, [TEXT]) == expected.split()


def test_replacements_are_stored(tmp_path):
    (tmp_path / "map").write_text("Shew\tshow\nto-morrow,tomorrow\n'tis;it is\n")
    text = "SHEW show to-morrow 'tis"
    robustgram.train([text] * 9, dim=2, replace=tmp_path / "map").save(tmp_path / "m")
    (tmp_path / "map").write_text("shew show\nshew shoe\n")
    model = robustgram.load(tmp_path / "m")
    assert read_by(model, [text]) == ["show", "show", "tomorrow", "it", "is"]
    assert (model["Shew"] == model["show"]).all()
    with pytest.raises(RobustgramError, match="line 2: 'shew' has another replacement"):
        robustgram.train([text], replace=tmp_path / "map")


@pytest.mark.parametrize("seed", range(25))
def test_listed_phrases_join_from_the_left_and_longest_first(encoded, tmp_path, seed):
    draw = random.Random(seed)
    phrases = {tuple(draw.choices("abcz", k=draw.randint(2, 4))) for _ in range(6)}
    (tmp_path / "p").write_text("\n".join(" ".join(phrase).upper() for phrase in phrases))
    lines = [draw.choices("abc", k=draw.randint(1, 12)) for _ in range(20)]
    expected = []
    for rest in lines:
        expected.append([])
        while rest:
            size = max((len(p) for p in phrases if tuple(rest[: len(p)]) == p), default=1)
            expected[-1].append("_".join(rest[:size]))
            rest = rest[size:]
    corpus = encoded([" ".join(line) for line in lines], phrases=tmp_path / "p")
    assert [tokens(corpus)[a:b] for a, b in pairwise(corpus.lines)] == expected
    assert corpus.counts.tolist() == [tokens(corpus).count(key) for key in corpus.keys]


def test_phrases_are_found_and_queries_find_them(corpus_file, tmp_path):
    lines = corpus_file.read_text("utf-8").replace("lake", "New York").splitlines()
    robustgram.train(lines, phrases="auto", dim=8, epochs=1).save(tmp_path / "m")
    model = robustgram.load(tmp_path / "m")
    assert [key for key in model if "_" in key] == ["new_york"]
    assert (model["New York"] == model["new_york"]).all()
    assert read_by(model, ["cat new york"]) == ["cat", "new_york"]


@pytest.mark.parametrize(
    ("text", "word"),
    [(CHINESE, "天气"), ("私は東京に住んでいます。", "東京"), ("ภาษาไทยเป็นภาษาที่สวยงาม", "ภาษา")],
)
def test_unspaced_scripts_are_segmented_or_warned_of(encoded, text, word):
    with pytest.warns(RobustgramWarning, match="without spaces.*--segment"):
        encoded([text])
    found = tokens(encoded([text], segment=True))
    assert word in found
    assert "".join(found) == text.replace("，", "").replace("。", "")


def test_a_users_tokenizer(tmp_path):
    def split(line):
        return line.split("/")

    (tmp_path / "c").write_text("A b/C\nC/d\n" * 9)
    model = robustgram.train(tmp_path / "c", tokenizer=split, dim=2)
    assert sorted(model) == ["A b", "C", "d"]
    model.save(tmp_path / "m")
    loaded = robustgram.load(tmp_path / "m")
    assert (loaded.encode(["A b/d"], tokenizer=split) == model.encode(["A b/d"])).all()
    assert (loaded.encode([["A b", "d"]]) == model.encode(["A b/d"])).all()
    with pytest.raises(RobustgramError, match="not stored"):
        loaded.encode(["A b/d"])
    with pytest.raises(RobustgramError, match="Return a list of tokens"):
        robustgram.train(tmp_path / "c", tokenizer=str.lower)


@pytest.mark.parametrize(
    ("corpus", "options"),
    [
        ([["a", "b"]], {}),
        (["a b"], {"tokenizer": "whitespace"}),
        (["a b"], {"tokenizer": str.split}),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(corpus, options):
    with pytest.raises(RobustgramError, match="--strip-accents"):
        robustgram.train(corpus, strip_accents=True, **options)
