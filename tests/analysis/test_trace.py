import csv
import json
from itertools import permutations

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning


@pytest.fixture(scope="module")
def letters(made_up):
    """From 1850 on, a1 is a word of topic b. The rows are not in the order of their dates."""
    texts = made_up.documents(0, 150) + made_up.swapped(made_up.documents(1, 90))
    texts[0] += "\na2 zeal a3" * 12
    texts[-1] += "\na2 once a3" * 12
    texts[0] += "\na2 once a3"
    dates = [f"{at % 28 + 1} May {1800 + at // 3}" for at in range(240)]
    boxes = [f"box {at % 12}" for at in range(240)]
    return made_up.table(date=dates[::-1], box=boxes[::-1], series="x" * 240, text=texts[::-1])


def test_a_word_is_followed_through_periods(made_up, letters):
    plan = {"by": "date", "step": 10, "words": ["A1"], "against": ["a2", "b1"]}
    found = robustgram.trace(letters, **plan, model=made_up.model)
    periods = range(1800, 1880, 10)
    assert [(p.word, p.group, p.against) for p in found] == [
        ("a1", group, other) for group in periods for other in ("a2", "b1")
    ]
    for point in found:
        topic = "a" if point.group < 1850 else "b"
        assert {word[0] for word in point.neighbours} == {topic}
        assert (point.low > 0.5) if point.against[0] == topic else (point.high < 0.5)
        assert point.low <= point.similarity <= point.high
    tokens = " ".join(made_up.documents(0, 150)[30:60]).split()
    assert found[2].count == tokens.count("a1")
    assert found[2].rate == pytest.approx(1e6 * tokens.count("a1") / len(tokens))


def test_an_axis_with_uneven_poles_and_a_set_of_forms(made_up, letters):
    poles = {"towards": ["a0", "a2", "a3"], "away_from": "b0", "model": made_up.model}
    found = robustgram.trace(letters, by="date", step=50, words=["a1", ["a4", "a5"]], **poles)
    assert [(p.word, p.group, p.similarity > 0) for p in found] == [
        ("a1", 1800, True),
        ("a1", 1850, False),
        ("a4|a5", 1800, True),
        ("a4|a5", 1850, True),
    ]
    assert found[0].against == "a0, a2, a3 vs b0"


def test_a_group_with_too_few_uses_gets_a_reason_and_no_number(made_up, letters):
    plan = {"by": "date", "step": 30, "against": "a2", "model": made_up.model}
    with pytest.warns(RobustgramWarning) as caught:
        found = robustgram.trace(letters, words=["once", "zeal"], **plan)
    assert [(p.count, p.note.split(":")[0]) for p in found[:3]] == [
        (1, "too few uses"),
        (0, "no uses"),
        (12, "too few documents"),
    ]
    assert {(p.similarity, p.low, p.high, *p.neighbours) for p in found} == {(None, None, None)}
    assert any("'zeal' occurs only in 1800" in str(each.message) for each in caught)


def test_intervals_hold_the_similarity_in_other_samples(made_up):
    path = made_up.table(sample=np.arange(400) % 8, text=made_up.documents(5, 400))
    words = [f"{topic}{rank}" for topic in "abcdefgh" for rank in range(1, 6)]
    found = robustgram.trace(
        path, by="sample", words=words, against=["a0", "b0"], model=made_up.model
    )
    series = {}
    for point in (point for point in found if point.similarity is not None):
        series.setdefault((point.word, point.against), []).append(point)
    held = [
        a.low <= b.similarity <= a.high for own in series.values() for a, b in permutations(own, 2)
    ]
    assert 0.9 <= np.mean(held) <= 0.99


def test_the_command_trains_and_draws(command, letters, tmp_path):
    line = "trace", letters, "--by", "box", "--words", "c1", "e1", "--against", "c2", "e2"
    flags = "--dim", 16, "--epochs", 2, "--shrink", 0.3
    done = command(*line, *flags, "--csv", "--plot", tmp_path / "p.svg")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["group"] for row in rows[:24:2]] == [f"box {at}" for at in range(12)]
    assert {"word", "count", "against", "similarity", "low", "high", "neighbours"} < set(rows[0])
    assert "box 11" in (tmp_path / "p.svg").read_text()
    assert len(json.loads(command(*line[:7], *flags, "--json").stdout)) == 24
    poles = "--towards", "c2", "c3", "--away-from", "e2", "e3", "e4"
    assert "c2, c3 vs e2, e3, e4" in command(*line[:7], *poles, *flags).stdout


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"by": "yaer"}, "no column named 'yaer'"),
        ({"by": "series"}, "'series' has 1 group"),
        ({"by": "date", "step": 1000}, "1 group.*smaller --step"),
        ({"by": "date", "step": 0}, "--step must be"),
        ({"by": "box", "towards": "a1"}, "two poles"),
        ({"by": "box", "words": "elf"}, "lacks 1 word"),
        ({"by": "box", "words": "z*q"}, "No word .* matches"),
    ],
)
def test_what_cannot_be_traced_is_explained(made_up, letters, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.trace(letters, **{"words": "a1", **given}, model=made_up.model)
