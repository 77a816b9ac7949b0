import random
from collections import Counter

import numpy as np
import pytest

from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus import scanner, streams
from robustgram.corpus.chunks import cut_lines, group_into_chunks
from robustgram.text import files
from robustgram.text.tokenizer import Unicode, Whitespace

TOKENIZERS = {"unicode": Unicode(), "whitespace": Whitespace()}

PARTS = [
    *"aaabbAI12    \n\n\t.,-'_!(’éİΣσя\u0301\u0307\u00ad\u00a0\u200b\u200c\u02bcﬁ中😀\x1c",
    *["abcdefg", "abcdefgh", "abcdefghijklmno", "abcdefghijklmnopqrstuvw"],
]


def lines_of(corpus, boundaries=None):
    parts = np.split(corpus.ids, (corpus.lines if boundaries is None else boundaries)[1:-1])
    return [[corpus.keys[i] for i in part] for part in parts]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("seed", range(25))
def test_compiled_encoding_equals_plain_tokenising(encoded, tmp_path, monkeypatch, tokenizer, seed):
    draw = random.Random(seed)
    for module in (files, scanner, streams):
        monkeypatch.setattr(module, "BLOCK", draw.choice([16, 100, 10_000]))
    text, least, top = "".join(draw.choices(PARTS, k=4000)), draw.randint(1, 2), draw.randint(0, 1)
    (tmp_path / "text").write_bytes(text.encode())
    corpus = encoded(tmp_path / "text", tokenizer=tokenizer, min_count=least, drop_top=top)

    lines = [TOKENIZERS[tokenizer].tokenize(line) for line in text.split("\n")]
    counts = Counter(token for line in lines for token in line)
    chosen = dict([entry for entry in counts.most_common() if entry[1] >= least][top:])
    assert list(zip(corpus.keys, corpus.counts, strict=True)) == list(chosen.items())
    assert lines_of(corpus) == [
        kept for line in lines if (kept := [t for t in line if t in chosen])
    ]
    assert corpus.tokens_read == counts.total()


def test_many_long_words_with_a_common_start_stay_apart(encoded):
    words = [f"https://example.org/item/{number}" for number in range(200_000)]
    corpus = encoded([" ".join(words)] * 2, tokenizer="whitespace")
    assert corpus.keys == words
    assert (corpus.counts == 2).all()


def test_paths_texts_token_lists_and_generators_agree(encoded, tmp_path):
    texts = ["the cat sat", "on the mat"]
    paths = [tmp_path / "1", tmp_path / "2"]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    lists = [text.split() for text in texts]
    for source in (paths, texts, lists, iter(texts), map(iter, lists), [paths[0], texts[1]]):
        assert lines_of(encoded(source)) == lists


@pytest.mark.parametrize("block", [2, 4, 1000])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (["a b\nc\n"], ["a b", "c"]),
        (["\na b\nc\n\n"], ["a b", "c"]),
        (["a\nb    \n* * *\nc\n    \nd\n"], ["a b c", "d"]),
        (["a\n\nb", "", "c\rd"], ["a b", "", "c d"]),
        (["a\n...\nb"], ["a", "", "b"]),
    ],
)
def test_documents(encoded, tmp_path, monkeypatch, block, source, expected):
    for module in (files, scanner, streams):
        monkeypatch.setattr(module, "BLOCK", block)
    (tmp_path / "text").write_text(source[0])
    corpus = encoded([tmp_path / "text", *source[1:]])
    assert [" ".join(words) for words in lines_of(corpus, corpus.documents)] == expected


def test_token_lists_are_taken_as_they_are(encoded):
    assert encoded([["New York", "new york", ""]]).keys == ["New York", "new york", ""]
    assert encoded(np.array([[70, 5, 5]])).keys == [5, 70]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([["a"], "b c"], "Item 2"),
        (["a b", float("nan")], "Item 2 of the corpus is nan"),
        ([["a", 1]], "all strings or all 64-bit integers"),
        ([[2**70, 5]], f"the corpus has {2**70}, 5"),
        ([[1, 2], [1.5]], "all strings or all 64-bit integers"),
        ([[["a"]]], "lists inside"),
        ([b"a b"], "Item 1"),
        ({"a": "b c"}, "is a dict"),
        (None, "is a NoneType"),
        (["a \ud800"], "not a valid character"),
        ([["\ud800"]], "not a valid character"),
        ([__file__], "pathlib.Path"),
        ([], "no words"),
        ([[]], "no words"),
        (["...", ""], "no words"),
    ],
)
def test_a_corpus_of_the_wrong_shape_is_explained(encoded, source, message):
    with pytest.raises(RobustgramError, match=message):
        encoded(source)


def test_an_empty_file_among_others_is_reported(encoded, corpus_file, tmp_path):
    (tmp_path / "blank.txt").write_text("\n")
    with pytest.warns(RobustgramWarning, match=r"blank\.txt"):
        encoded([corpus_file, tmp_path / "blank.txt"])


def test_chunks_cover_each_token_once_and_are_even():
    lines = np.cumsum([0, 1, 3, 100_000, 1000, 2, 1001])
    pieces = cut_lines(lines)
    chunks = list(
        group_into_chunks(pieces, np.random.default_rng(0).permutation(len(pieces)), 5000)
    )
    places = [np.arange(start, stop) for chunk in chunks for _, start, stop, _ in chunk.pieces]
    assert sorted(np.concatenate(places)) == list(range(lines[-1]))
    assert max(chunk.tokens for chunk in chunks) < 6000
    assert chunks[-1].tokens_before + chunks[-1].tokens == lines[-1]
