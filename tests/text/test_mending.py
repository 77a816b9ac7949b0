"""What is mended in a text, and the flags that change its words."""

import random
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.text import files

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
CASES = Path(__file__).parents[1] / "cases"


def test_project_gutenbergs_licence_is_left_out(lines):
    with pytest.warns(RobustgramWarning, match="Project Gutenberg's marks"):
        assert [line.split()[1] for line in lines(CASES / "book.txt")] == [
            "miller",
            "brother",
            "heron",
        ]
        assert robustgram.concordance(CASES / "book.txt", "heron")[0].line == 9


def test_words_that_lines_cut_are_whole_where_windows_cross_lines(lines):
    (words,) = map(str.split, lines(CASES / "ocr.txt", unit="paragraph"))
    assert {"extension", "maintenance", "regierung", "kriegs-amt", "unterrichtet"} < {*words}
    text = "A well-known Anglo-\nSaxon, well-\nknown to his son-in-\nlaw"
    assert lines([text], unit="paragraph") == [
        "a well-known anglo-saxon well-known to his son-in-law"
    ]
    (passage,) = robustgram.concordance(CASES / "ocr.txt", "maintenance", unit="paragraph")
    assert (passage.line, passage.match) == (2, "main¬\ntenance")


@pytest.mark.parametrize("seed", range(10))
def test_hyphens_and_links_are_found_across_blocks(lines, put, monkeypatch, seed):
    draw = random.Random(seed)
    monkeypatch.setattr(files, "BLOCK", draw.randint(1, 40))
    words = draw.choices(["barley", "mühle", "extension"], k=40)
    cuts = "", "", "-\n", "¬\n  ", "\xad\n"
    gaps = " ", "\n", " https://a.example/b?c=1, ", "\nwww.example.org\n", " (eve@example.org) "
    text = "".join(word[:3] + draw.choice(cuts) + word[3:] + draw.choice(gaps) for word in words)
    assert lines(put("a.txt", text), unit="paragraph", links="drop") == [" ".join(words)]


def test_posts(lines):
    expected = ["rt mill_fan barley rye today harvest", "good loaf", "would bake again 10 10"]
    assert lines(CASES / "posts.csv", links="drop") == expected
    with pytest.warns(RobustgramWarning, match="--links drop"):
        assert "br" not in lines(CASES / "posts.csv")[1].split()


@pytest.mark.parametrize(
    ("text", "options", "expected", "query"),
    [
        ("L’eau d'eau aujourd'hui", {"elisions": "split"}, "l eau d eau aujourd'hui", "Eau"),
        ("L’eau dell'acqua o'clock", {"elisions": "drop"}, "eau acqua o'clock", "d'eau"),
        ("Işık IŞIK IRMAK İz", {"turkish": True}, "ışık ışık ırmak iz", "IRMAK"),
        ('צה"ל צה״ל ג\'ירפה ה"בית" a"b', {}, "צה״ל צה״ל ג׳ירפה ה בית a b", 'צה"ל'),
        (
            "C++, C#/C .NET. asp.net",
            {"keep_words": "c++\nC#\n.NET"},
            "c++ c# c .net asp net",
            "C++",
        ),
        ("The mill of a e g", {"stop_words": "the, OF\ne.g."}, "mill a e g", "mill"),
        ("The mill of a", {"stop_words": " | a list\nthe | a word\nof"}, "mill a", "mill"),
    ],
)
def test_flags_for_words_hold_for_queries_too(lines, put, tmp_path, text, options, expected, query):
    options = {n: put("list", v) if n.endswith("_words") else v for n, v in options.items()}
    assert lines([text], **options) == [expected]
    assert robustgram.concordance([text], query, **options)
    robustgram.train([text], method="svd", dim=1, min_count=1, sample=0, **options).save(
        tmp_path / "m"
    )
    (tmp_path / "list").unlink(missing_ok=True)
    assert query in robustgram.load(tmp_path / "m")


def test_stop_words_leave_token_lists_too(lines, put):
    assert lines([["The", "the", "New York"]], stop_words=put("list", "The\nNew York")) == ["the"]
    assert lines(["a b"], tokenizer="whitespace", stop_words=put("list", "a")) == ["b"]


def test_duplicates_get_a_hint_or_are_left_out(encoded):
    texts = [f"the miller carried {n} sacks home" for n in range(30)]
    texts += [text.upper() for text in texts[:10]]
    with pytest.warns(RobustgramWarning, match="About 25% .* --duplicates drop"):
        robustgram.train(texts, method="svd", dim=2, min_count=1)
    corpus = encoded(texts, duplicates="drop", min_count=2)
    assert (corpus.counts.tolist(), len(corpus.documents)) == ([30] * 5, 41)


def test_a_released_model_keeps_its_rules():
    old = robustgram.load(CASES.parent / "released/spelling.stored")
    new = robustgram.update(old, ['צה"ל ex-\ntent'] * 9, unit="paragraph", epochs=1)
    assert {"צה", "ex", "tent"} < {*new.index_to_key}
    assert new.info()["tokenizer"]["rules"] == 1


def test_a_word_on_each_line_or_a_text_as_the_path_is_refused():
    with pytest.raises(RobustgramError, match="--unit paragraph"):
        robustgram.train(["the\nold\nmill\n" * 50 + "the/mill"], method="sg")
    with pytest.raises(RobustgramError, match="put a text in a list"):
        robustgram.train("the old mill " * 500)
