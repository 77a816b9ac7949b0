import csv
import json
import re
from itertools import product

import numpy as np
import pytest
from scipy.stats import false_discovery_control, ortho_group

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis import shuffling
from robustgram.corpus.encoded import keep_chances
from robustgram.model.model import changed
from robustgram.runtime.arrays import unit
from robustgram.runtime.parallel import Team

RUN = {"dim": 16, "epochs": 3, "shrink": 0.3, "spelling": 0}
SWAP = {"a1": "b2", "b2": "a1", "c7": "d9", "d9": "c7"}
pytestmark = pytest.mark.filterwarnings("ignore:The side .* is small")


def documents(seed, number):
    """Each line has one of eight topics, and each document favours some words, as real ones do."""
    random, shares = np.random.default_rng(seed), 1 / np.arange(2, 42)

    def document():
        taste = shares * random.gamma(0.5, size=40)
        ranks = random.choice(40, (16, 12), p=taste / taste.sum())
        topics = random.choice(list("abcdefgh"), 16)
        return "\n".join(
            " ".join(f"{t}{r}" for r in line) for t, line in zip(topics, ranks, strict=True)
        )

    return [document() for _ in range(number)]


def swapped(texts, swaps=SWAP):
    return [re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), text) for text in texts]


@pytest.mark.parametrize("sizes", [(150, 150), (270, 60)])
def test_swapped_words_rank_first(sizes):
    found = robustgram.compare(documents(0, sizes[0]), swapped(documents(1, sizes[1])), **RUN)
    assert {change.word for change in found.changes[:4]} == set(SWAP)
    assert all(change.significant for change in found.changes[:4])
    assert [c.change for c in found.changes] == sorted(
        (c.change for c in found.changes), reverse=True
    )
    first = next(change for change in found.changes if change.word == "a1")
    assert [word[0] for word in first.neighbours_a + first.neighbours_b] == [*"aaaaabbbbb"]
    assert first.count_a == " ".join(documents(0, sizes[0])).split().count("a1")


def test_random_halves_keep_to_the_error_rate():
    """Every discovery here is false, so at most one comparison in twenty should have any."""
    splits = [(documents(seed, 30 + 10 * seed), documents(100 + seed, 60)) for seed in range(12)]
    results = [robustgram.compare(*sides, **RUN, threads=1) for sides in splits]
    assert sum(result.discoveries > 0 for result in results) <= 2
    p = np.array([change.p for result in results for change in result.changes])
    assert 0.02 < (p <= 0.05).mean() <= 0.06


def test_contexts_match_plain_loops(encoded):
    corpus, random = encoded(documents(0, 6)), np.random.default_rng(0)
    on_first, vectors = np.arange(6) < 2, random.normal(size=(len(corpus.keys), 5)).astype("f")
    counts = [corpus.of_documents(side).counts for side in (on_first, ~on_first)]
    contexts = shuffling.Contexts(corpus, on_first)
    contexts.use(vectors, counts)
    keep, units = keep_chances(corpus.counts, shuffling.SAMPLE), unit(vectors)
    for word, own_side in product(range(0, 60, 7), (True, False)):
        expected = {}
        for number, lines in enumerate(corpus.ids.reshape(6, 16, 12)):
            shares = keep * (counts[number >= 2] if own_side else corpus.counts)
            centred = units - np.average(units, axis=0, weights=shares)
            terms = [
                keep[other] / abs(at - place) * centred[other]
                for row, at in np.argwhere(lines == word)
                for place, other in enumerate(lines[row])
                if abs(at - place) <= shuffling.WINDOW and other != word
            ]
            if uses := (lines == word).sum():
                expected[number] = np.sum(terms, axis=0) / uses**0.5
        numbers, sums = contexts.sums(word)
        assert numbers.tolist() == list(expected)
        np.testing.assert_allclose(sums[0 if own_side else 1], list(expected.values()), atol=1e-5)
    with Team(1) as team:
        tests, q = shuffling.run_tests(contexts, list(range(20)), 0.05, 1, team)
    np.testing.assert_allclose(q, false_discovery_control([test.p for test in tests]))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "letters.csv"
    rows = [(1800 + i % 50, "Ann", text) for i, text in enumerate(documents(0, 100))]
    rows += [(1900 + i % 50, "=Bo", text) for i, text in enumerate(swapped(documents(1, 100)))]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("Year", "author", "text"), *rows, (1875, "", "a1 rare " * 9)])
    return path


def test_a_column_gives_the_sides(command, table, tmp_path):
    flags = "--dim", 16, "--epochs", 3, "--threads", 1
    done = command("compare", table, "--by", "author", "--top", 4, "--csv", *flags)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert {row["word"] for row in rows} == set(SWAP)
    assert (list(rows[0])[:2], rows[0]["a"], rows[0]["b"]) == (["word", "change"], "Ann", "'=Bo")
    assert "1 document where 'author' is empty" in done.stderr

    sides = "--by", "year", "--where", "year=1900..", "--where", "year=..1880"
    asked = "--words", "A1", "e3", "rare", "elf", "--plot", tmp_path / "p.svg"
    done = command("compare", table, *sides, *asked, "--json", *flags)
    rows = [(row["word"], row["a"], row["q"] is None) for row in json.loads(done.stdout)]
    assert rows == [("a1", "1900..", False), ("e3", "1900..", False), ("rare", "1900..", True)]
    assert json.loads(done.stdout)[0]["p"] < 0.001
    assert "Too rare to judge: 'rare'" in done.stderr
    assert "lacks 1 word: 'elf'" in done.stderr
    assert "..1880" in (tmp_path / "p.svg").read_text()


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "two corpora, or one with --by"),
        ({"by": "yaer"}, "no column named 'yaer'. Give --by one of"),
        ({"by": "year"}, "two sides, and 'year' has 101 values.*Pick two"),
        ({"by": "year", "where": {"year": ["1700..1750", "1900.."]}}, "No document matches.*1700"),
        ({"by": "year", "where": {"year": ["..1900", "1900.."]}}, "Both sides would have"),
        ({"by": "year", "where": {"year": [1801, "1900.."]}}, "1801 is too small to judge.*2 doc"),
        ({"by": "author", "where": {"year": 1700}}, "No document matches"),
        ({"by": "author", "words": ["elf"]}, "lacks 1 word"),
        ({"by": "author", "words": ["h39"], "min_count": 25}, "Too rare to judge: 'h39'"),
        ({"by": "author", "fdr": 5}, "--fdr"),
        ({"b": ["a1 a2"] * 30}, "too small to judge: it has 60 tokens"),
    ],
)
def test_what_cannot_be_judged_is_explained(table, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.compare(table, **given)


def test_align_undoes_a_rotation_and_keeps_similarities(corpus_file):
    a = robustgram.train(corpus_file, dim=5, spelling=1)
    turned = a.vectors @ ortho_group.rvs(5, random_state=0).astype("f")
    b = changed(a, keys=a.index_to_key[::-1], vectors=turned[::-1].copy())
    aligned = robustgram.align(a, b)
    np.testing.assert_allclose(aligned[a.index_to_key], a.vectors, atol=1e-3)
    assert np.array_equal(b.vectors, turned[::-1])
    spelt = [
        model.most_similar(model.get_vector("mousse"), topn=None)
        for model in (a, robustgram.align(b, a))
    ]
    np.testing.assert_allclose(*spelt, atol=1e-4)


def test_align_needs_a_common_ground(model):
    with pytest.raises(RobustgramError, match="13 and 2 dimensions"):
        robustgram.align(model, robustgram.train(["a b"] * 9, dim=2, sample=0))
    with pytest.raises(RobustgramError, match="no word in common"):
        robustgram.align(model, robustgram.train(["a b"] * 9, dim=13, sample=0))
    with pytest.warns(RobustgramWarning, match="share only 18 words"):
        robustgram.align(model, model)
