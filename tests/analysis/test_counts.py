"""`frequency`, `keywords` and `collocates` count as plain loops do, and find planted words."""

import csv
import io
import json
import math
import pickle
import re
import shlex
from collections import Counter

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.questions.counts import collocate_counter, keywords
from robustgram.analysis.study.training import StudyTrainer
from robustgram.runtime import spool

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")


def random_documents(random, n_documents, n_words=30):
    """Each document is a list of lines, and each line a list of words."""
    shares = 1 / np.arange(1, n_words + 1)

    def line():
        words = random.choice(n_words, random.integers(1, 15), p=shares / shares.sum())
        return [f"w{word}" for word in words]

    return [[line() for _ in range(random.integers(2, 9))] for _ in range(n_documents)]


def text_of(document):
    return "\n".join(map(" ".join, document))


@pytest.fixture(params=range(3))
def sample(request, made_up, monkeypatch):
    """A table and its documents by side. Blocks and passes are tiny, so that all have edges."""
    documents = random_documents(np.random.default_rng(request.param), 60)
    table = made_up.table(side=["x", "y"] * 30, text=[*map(text_of, documents)])
    study = robustgram.Study(table)
    monkeypatch.setattr(spool, "BLOCK", 37)
    monkeypatch.setattr(keywords, "_MOST_COUNTS", 1000)
    monkeypatch.setattr(collocate_counter, "_MOST_COUNTS", 500)
    return study, {"x": documents[0::2], "y": documents[1::2]}


def phrases_in(document, length):
    return [
        " ".join(line[start : start + length])
        for line in document
        for start in range(len(line) - length + 1)
    ]


def count_all(documents, length=1):
    return Counter(phrase for document in documents for phrase in phrases_in(document, length))


def test_frequency_counts_uses_documents_and_tokens(sample):
    study, sides = sample
    rows = study.frequency(["w1", "w2|w29", "w2?"], by="side")
    forms = {"w1": {"w1"}, "w2|w29": {"w2", "w29"}, "w2?": {f"w2{digit}" for digit in range(10)}}
    assert len(rows) == 6
    for row in rows:
        documents = [phrases_in(document, 1) for document in sides[row.group]]
        uses = [sum(word in forms[row.word] for word in words) for words in documents]
        assert (row.count, row.documents) == (sum(uses), np.count_nonzero(uses))
        assert (row.tokens, row.all_documents) == (sum(map(len, documents)), 30)
        assert row.low < row.rate == pytest.approx(1e6 * row.count / row.tokens)
        assert row.rate < row.high


@pytest.mark.parametrize("length", [1, 2, 3])
def test_keywords_counts_every_frequent_word_or_phrase(sample, length):
    study, sides = sample
    counts = {side: count_all(documents, length) for side, documents in sides.items()}
    tokens = {side: count_all(documents).total() for side, documents in sides.items()}
    rows = study.keywords(by="side", phrase_length=length, min_count=2)
    totals = counts["x"] + counts["y"]
    assert {row.word for row in rows} == {word for word in totals if totals[word] >= 4}
    for row in rows:
        (other,) = {"x", "y"} - {row.group}
        assert (row.count, row.other_count) == (
            counts[row.group][row.word],
            counts[other][row.word],
        )
        ratio = row.count / tokens[row.group] / ((row.other_count or 0.5) / tokens[other])
        assert row.log_ratio == pytest.approx(math.log2(ratio))
        assert row.low <= row.log_ratio <= row.high
        documents = sides["x"] + sides["y"]
        assert row.documents == sum(row.word in phrases_in(each, length) for each in documents)


def tokens_near(document, node, left, right):
    near = []
    for line in document:
        uses = [place for place, word in enumerate(line) if word in node]
        for place, word in enumerate(line):
            if word not in node and any(-left <= place - use <= right for use in uses):
                near.append(word)
    return near


@pytest.mark.parametrize(
    ("side", "left", "right"), [("both", 3, 3), ("left", 3, 0), ("right", 0, 3)]
)
@pytest.mark.parametrize("query", ["w0", "w3|w9"])
def test_collocates_counts_each_token_near_the_query_once(sample, query, side, left, right):
    study, sides = sample
    node = set(query.split("|"))
    rows = study.collocates(query, window=3, side=side, by="side")
    for group, documents in sides.items():
        windows = [tokens_near(document, node, left, right) for document in documents]
        near = Counter(word for window in windows for word in window)
        totals = count_all(documents)
        n_uses = sum(totals[word] for word in node)
        own_rows = [row for row in rows if row.group == group]
        assert {row.collocate: row.count for row in own_rows} == near
        assert own_rows == sorted(own_rows, key=lambda row: -row.log_dice)
        for row in own_rows:
            total = totals[row.collocate]
            assert row.documents == sum(row.collocate in window for window in windows)
            assert row.log_dice == pytest.approx(14 + math.log2(2 * row.count / (n_uses + total)))
            elsewhere = (total - row.count or 0.5) / (totals.total() - near.total())
            assert row.log_ratio == pytest.approx(math.log2(row.count / near.total() / elsewhere))


def test_the_window_of_a_phrase_lies_around_all_of_it():
    rows = robustgram.collocates(["a b free trade c d", "free e trade"], "free trade", window=1)
    assert {row.collocate: row.count for row in rows} == {"b": 1, "c": 1}


@pytest.mark.parametrize("side", ["both", "left", "right"])
def test_every_collocate_leads_to_passages_on_its_side(side):
    texts = ["Old kings rule.", "Kings die old and poor.", "Bad kings fight."]
    rows = robustgram.collocates(texts, "kings", window=2, side=side)
    assert len(rows) == {"both": 5, "left": 2, "right": 4}[side]
    for row in rows:
        passages = robustgram.concordance(texts, "kings", row.collocate, window=2, side=side)
        assert len(passages) == row.count


def test_copies_are_left_out_of_every_count(made_up):
    texts = [f"{text} heron flies" for text in made_up.documents(0, 40)]
    study = robustgram.Study(made_up.table(side=["x", "y"] * 22, text=texts + texts[:4]))
    rows = study.frequency("heron", by="side")
    assert [(row.count, row.repeats) for row in rows] == [(20, 2), (20, 2)]
    (key,) = [row for row in study.keywords(by="side") if row.word == "heron"]
    assert (key.count, key.other_count, key.documents) == (20, 20, 40)
    assert study.collocates("heron", side="right")[0].count == 40


def authors_table(
    made_up, seed, n_authors, change=lambda side, year, words, random: words, shape=8
):
    """Each author has a taste of their own, and writes on one side, in one of eight decades."""
    random = np.random.default_rng(seed)
    rows = []
    for author in range(n_authors):
        taste = random.gamma(shape, size=150) / np.arange(5, 155)
        side = "xy"[author % 2]
        year = 1900 + 10 * (author // 2 % 8)
        for _ in range(4):
            words = [f"w{word}" for word in random.choice(150, 400, p=taste / taste.sum())]
            rows.append((f"A{author}", side, year, " ".join(change(side, year, words, random))))
    authors, sides, years, texts = zip(*rows, strict=True)
    return made_up.table(author=authors, side=sides, year=years, text=texts)


def test_the_habits_of_authors_are_no_key_words_however_large_their_g2(made_up):
    studies = [robustgram.Study(authors_table(made_up, seed, 32, shape=1)) for seed in range(10)]
    results = [study.keywords(by="side") for study in studies]
    assert sum(result.discoveries > 0 for result in results) <= 2
    assert all(sum(row.g2 > 15 for row in result) > 20 for result in results)
    assert "'author'" in results[0].notes[0]


def planted(side, year, words, random):
    """Side y has a third of w1. The word w2 rises, and w3 is followed by w100 more and more."""
    late = (year - 1900) / 70
    kept = []
    for word in words:
        if not (word == "w1" and side == "y" and random.random() < 2 / 3):
            kept.append(word)
        if word == "w3" and random.random() < late:
            kept.append("w100")
        if random.random() < 0.1 * late:
            kept.insert(random.integers(len(kept) + 1), "w2")
    return kept


@pytest.fixture(scope="module", params=range(2))
def changed(made_up, request):
    return authors_table(made_up, request.param, 320, planted)


@pytest.mark.slow
@pytest.mark.parametrize("control", [None, "year"])
def test_a_thinned_word_is_the_first_key_word_and_frequency_agrees(changed, control):
    study = robustgram.Study(changed)
    first = study.keywords(by="side", control=control)[0]
    assert (first.word, first.group, first.significant) == ("w1", "x", True)
    assert first.log_ratio == pytest.approx(math.log2(3), abs=0.25)
    row = study.frequency("w1", by="side", control=control)[0]
    assert (row.difference, row.significant) == ("higher in x", True)
    assert (row.p, row.log_ratio) == pytest.approx((first.p, first.log_ratio))


@pytest.mark.slow
def test_a_collocate_is_gained_but_not_a_word_that_rose_everywhere(changed):
    study = robustgram.Study(changed)
    assert "w2" in [row.word for row in study.keywords(by="year").by_group()["rising"]]
    result = study.collocates("w3", by="year", window=2, fdr=0.001)
    assert [(change.collocate, change.change) for change in result.changes] == [("w100", "gained")]
    assert {row.change for row in result if row.collocate == "w100"} == {"gained"}
    assert study.collocates("w3", by="year", window=2, fdr=0.001, top=1).changes == result.changes


def test_top_keeps_the_first_of_each_group(sample):
    study, _ = sample
    every_word = study.keywords(by="side")
    for group in "xy":
        expected = [row for row in every_word if row.group == group][:3]
        assert [row for row in study.keywords(by="side", top=3) if row.group == group] == expected


def test_two_corpora_give_what_two_groups_give(made_up):
    texts = made_up.documents(0, 60)
    by_column = robustgram.keywords(made_up.table(side="x" * 30 + "y" * 30, text=texts), by="side")
    two = robustgram.keywords(texts[:30], texts[30:])
    assert {row.word: row.p for row in two} == pytest.approx({row.word: row.p for row in by_column})


def test_nothing_is_trained_and_results_can_be_pickled(sample, monkeypatch):
    study, _ = sample
    monkeypatch.setattr(StudyTrainer, "prepare", lambda *_: pytest.fail("a model was trained"))
    for result in (
        study.frequency("w1", by="side"),
        study.keywords(by="side"),
        study.collocates("w1", by="side"),
    ):
        assert pickle.loads(pickle.dumps(result)).to_dicts() == result.to_dicts()


def test_groups_of_one_source_are_counted_but_not_tested(made_up):
    table = made_up.table(side="xy" * 10, who="pq" * 10, text=made_up.documents(0, 20))
    with pytest.warns(RobustgramWarning, match="counted, but not compared"):
        rows = robustgram.frequency(table, "a0", by="side", cluster="who")
    assert [(row.count > 0, row.low, row.p) for row in rows] == [(True, None, None)] * 2
    with pytest.raises(RobustgramError, match="from one source"):
        robustgram.keywords(table, by="side", cluster="who")


def test_a_last_period_without_text_has_no_rate(made_up):
    texts = [*made_up.documents(0, 20), "..."]
    table = made_up.table(year=[1900, 1910] * 10 + [1920], text=texts)
    *_, last = robustgram.frequency(table, "a0", by="year")
    assert (last.group, last.count, last.rate, last.low) == (1920, 0, None, None)


@pytest.mark.parametrize(
    ("question", "arguments", "message"),
    [
        ("keywords", {}, "either two corpora"),
        ("keywords", {"by": "side", "phrase_length": 9}, "from 1 to 8"),
        ("keywords", {"by": "side", "min_count": 10_000}, "No word has the 20,000 uses"),
        ("keywords", {"by": "side", "dim": 8}, "trains no model"),
        ("frequency", {"words": "zzz"}, "lacks 1 word"),
        ("frequency", {"words": "a0", "step": 5}, "--step goes with --by"),
        ("collocates", {"words": "a0", "side": "up"}, "both, left or right"),
        ("collocates", {"words": "a0", "window": 0}, "--window must be"),
    ],
)
def test_bad_questions_are_refused(made_up, question, arguments, message):
    table = made_up.table(side="xy" * 10, text=made_up.documents(0, 20))
    with pytest.raises(RobustgramError, match=message):
        getattr(robustgram, question)(table, **arguments)


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("frequency --words w1", "word group count documents rate low high"),
        ("keywords", "word group log_ratio low high p q significant"),
        ("collocates --words w3", "word group collocate count documents log_dice"),
    ],
)
@pytest.mark.parametrize("by", ["side", "year"])
def test_the_commands_print_and_draw(made_up, command, tmp_path, line, columns, by):
    name, *flags = line.split()
    arguments = name, authors_table(made_up, 0, 48, planted), *flags, "--by", by
    rows = json.loads(command(*arguments, "--json").stdout)
    assert set(columns.split()) <= set(rows[0])
    table = list(csv.DictReader(io.StringIO(command(*arguments, "--csv").stdout)))
    assert [row["word"] for row in table] == [row["word"] for row in rows]
    printed = command(*arguments, "--plot", tmp_path / "figure.svg").stdout
    assert rows[0]["word"] in printed
    assert "How to read this" in printed
    assert rows[0]["word"] in (tmp_path / "figure.svg").read_text("utf-8")


def test_the_printed_way_to_a_collocates_passages_works(command, tmp_path):
    (tmp_path / "a b.txt").write_text("We want free trade now.\n\nIs free trade now fair?\n")
    asked = "collocates", "a b.txt", "--words", "free trade", "--side", "right", "--keep-case"
    (way,) = re.findall("^  robustgram (.*)", command(*asked, cwd=tmp_path).stdout, re.MULTILINE)
    assert command(*shlex.split(way), cwd=tmp_path).stdout.count("free trade now") == 2
