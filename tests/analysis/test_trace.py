import csv
import json
import re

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


def test_a_change_has_a_trend_and_leaves_the_range_of_like_words(made_up, letters):
    plan = {"by": "date", "step": 20, "against": "b1", "model": made_up.model}
    words = ["a1", *(f"{topic}{rank}" for topic in "efgh" for rank in range(8))]
    found = robustgram.trace(letters, words=words, **plan)
    changed, others = found[:4], [point for point in found[4:] if point.usual_low is not None]
    assert [point.span for point in changed] == ["1800–1819", "1820–1839", "1840–1859", "1860–1879"]
    assert (
        changed[0].similarity < changed[0].usual_low < changed[3].usual_high < changed[3].similarity
    )
    assert changed[0].trend_p < 0.01 < 0.5 < changed[0].trend_low < changed[0].trend
    assert changed[0].usual_trend < changed[0].trend
    assert 0.75 < np.mean([p.usual_low <= p.similarity <= p.usual_high for p in others]) < 0.99
    assert np.mean([point.trend_p <= 0.05 for point in others]) <= 0.2


def test_the_drift_of_all_words_is_taken_out(made_up):
    """Later lines all have some words of topic h."""
    random = np.random.default_rng(0)
    late = [
        re.sub(r"\w+", lambda w: f"h{w[0][1:]}" if random.random() < 0.25 else w[0], text)
        for text in made_up.documents(1, 100)
    ]
    path = made_up.table(year=[1] * 100 + [2] * 100, text=made_up.documents(0, 100) + late)
    plan = {
        "words": [f"{t}{r}" for t in "abcdefg" for r in range(8)],
        "against": "h1",
        "by": "year",
    }
    own, kept = (
        np.array(
            [p.trend for p in robustgram.trace(path, **plan, model=made_up.model, drift=drift)]
        )
        for drift in ("remove", "keep")
    )
    assert kept.min() > 0
    assert abs(own.mean()) < kept.mean() / 2


@pytest.mark.filterwarnings("ignore:.* too few uses in every group")
def test_an_average_needs_no_common_word_and_holds_the_mix_fixed(made_up):
    """Words of topic a grow commoner beside those of b. Only the c words change, into b words."""
    moved = {f"{x}{n}": f"{y}{n}" for x, y in ("cb", "bc") for n in range(20, 30)}
    thinned = {
        f"{x}{n}": f"{x}0"
        for x, ranks in (("a", range(30, 37)), ("b", range(33, 40)))
        for n in ranks
    }
    early = made_up.swapped(
        made_up.documents(0, 60), {w: to for w, to in thinned.items() if w < "b"}
    )
    late = made_up.swapped(
        made_up.documents(1, 60), moved | {w: to for w, to in thinned.items() if w > "b"}
    )
    path = made_up.table(year=[1] * 60 + [2] * 60, text=early + late)
    plan = {
        "by": "year",
        "towards": ["b0", "b1"],
        "away_from": ["a0", "a1"],
        "model": made_up.model,
    }
    first, last = robustgram.trace(
        path, words=[f"c{n}" for n in range(20, 30)], average=True, **plan
    )
    assert first.word == "average of c20, c21, c22 and 7 more"
    assert first.high < last.low
    mixed = [f"{x}{n}" for x in "ab" for n in range(30, 40)]
    (pooled, _), (fixed, _) = (
        robustgram.trace(path, words=words, average=average, **plan)
        for words, average in (([mixed], False), (mixed, True))
    )
    assert abs(fixed.trend) < 0.2 < 0.5 < -pooled.trend


def test_a_word_of_a_pole_that_cannot_be_placed_is_left_out(made_up):
    texts = made_up.documents(0, 40)
    path = made_up.table(year=[1, 2] * 20, text=[f"{texts[0]} hapax", *texts[1:]])
    plan = {"by": "year", "words": "a1", "away_from": "b0", "model": made_up.model}
    with pytest.warns(RobustgramWarning, match="Left out 1 word to measure .* no vector.*'hapax'"):
        assert robustgram.trace(path, towards=["a0", "hapax"], **plan)[0].against == "a0 vs b0"
    with pytest.raises(RobustgramError, match="Measure against a commoner word"):
        robustgram.trace(path, towards="hapax", **plan)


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
    assert {(p.similarity, p.low, p.high, *p.firm) for p in found} == {(None, None, None)}
    assert [bool(p.neighbours) for p in found] == [p.count >= 10 for p in found]
    assert any("'zeal' occurs only in 1800" in str(each.message) for each in caught)


@pytest.mark.parametrize("size", [50, 5, 3])
def test_intervals_hold_the_true_similarity(made_up, size):
    """A sample of twenty times the text gives the true similarities."""
    texts = made_up.documents(5, 400)
    texts = ["\n".join(texts[at :: 8 * size]) for at in range(8 * size)]
    words = [f"{topic}{rank}" for topic in "abcdefgh" for rank in range(1, 6)]
    question = {"by": "sample", "words": words, "against": ["a0", "b0"], "model": made_up.model}
    population = made_up.table(sample=[0] * 1000 + [1], text=made_up.documents(6, 1001))
    true_points = robustgram.trace(population, **question)
    truths = {(p.word, p.against): p.similarity for p in true_points if p.group == 0}

    found = robustgram.trace(made_up.table(sample=np.arange(8 * size) % 8, text=texts), **question)
    points = [point for point in found if point.similarity is not None]
    held = [point.low <= truths[point.word, point.against] <= point.high for point in points]
    assert 0.9 <= np.mean(held) <= 0.99


def test_a_period_with_two_writers_keeps_its_point(made_up):
    writers = np.concatenate([np.arange(60) % 10, 10 + np.arange(30) % 2, 12 + np.arange(60) % 10])
    years = np.repeat([1800, 1850, 1900], [60, 30, 60])
    path = made_up.table(year=years, writer=writers, text=made_up.documents(0, 150))
    first, thin, last = robustgram.trace(
        path, by="year", cluster="writer", words="a1", against="b0", model=made_up.model
    )
    assert thin.note == (
        "the uses are from only 2 sources, so the width of any interval is partly borrowed from "
        "the other groups"
    )
    assert thin.high - thin.low > max(first.high - first.low, last.high - last.low)
    assert thin.low < first.similarity < thin.high


def test_a_control_takes_out_a_change_in_the_mix_of_genres(made_up):
    """In verse, a1 is a word of topic b, and verse grows from a tenth to nine tenths."""
    is_verse = np.concatenate([np.arange(150) % 10 < 1, np.arange(150) % 10 < 9])
    texts = made_up.documents(0, 300)
    texts = np.where(is_verse, made_up.swapped(texts), texts)
    path = made_up.table(year=[1] * 150 + [2] * 150, verse=np.where(is_verse, "y", "n"), text=texts)
    study = robustgram.Study(path, model=made_up.model)
    mixed, _ = study.trace("a1", by="year", against="b0")
    fixed = study.trace("a1", by="year", against="b0", control="verse")
    assert mixed.trend_low > 0.5
    assert fixed[0].trend_low < 0 < fixed[0].trend_high < 0.5
    assert "alike in 'verse'" in fixed.notes[1]


def test_an_average_names_the_words_that_carry_it_and_its_trend(
    made_up, letters, command, tmp_path
):
    words = ["e0", "a1", "f9", "g9"]
    question = {"by": "date", "step": 20, "words": words, "against": "b1", "average": True}
    point = robustgram.trace(letters, **question, model=made_up.model)[0]
    assert next(iter(point.weights)) == "e0"  # which is the most frequent
    assert sum(point.weights.values()) == pytest.approx(1)
    assert next(iter(point.trend_parts)) == "a1"
    assert sum(point.trend_parts.values()) == pytest.approx(point.trend, abs=1e-4)
    assert point.trend_parts["a1"] > 0.7 * point.trend

    made_up.model.save(tmp_path / "m")
    flags = "--by", "date", "--step", 20, "--against", "b1", "--average", "--model", tmp_path / "m"
    printed = command("trace", letters, *flags, "--words", *words).stdout
    assert f"e0 {point.weights['e0']:.0%}" in printed


def test_a_trend_that_most_words_share_is_not_remarkable(made_up):
    """Later lines all have some words of topic h, and that drift is left in."""
    random = np.random.default_rng(0)
    late = [
        re.sub(r"\w+", lambda w: f"h{w[0][1:]}" if random.random() < 0.25 else w[0], text)
        for text in made_up.documents(1, 200)
    ]
    path = made_up.table(year=[1] * 200 + [2] * 200, text=made_up.documents(0, 200) + late)
    words = [f"{topic}{rank}" for topic in "abcdefg" for rank in range(12)]
    points = robustgram.trace(
        path, by="year", words=words, against="h1", drift="keep", model=made_up.model
    )
    assert np.mean([point.trend_low > 0 for point in points]) > 0.8
    assert np.mean([point.trend_p <= 0.05 for point in points]) < 0.12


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
    done = command(*line[:7], *poles, *flags, "--plot", tmp_path / "axis.svg")
    assert "c2, c3 vs e2, e3, e4" in done.stdout
    drawing = (tmp_path / "axis.svg").read_text("utf-8")
    assert "↑ More like c2, c3" in drawing
    assert "↓ More like e2, e3, e4" in drawing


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


def test_an_average_compares_only_groups_that_share_a_word(made_up):
    early = made_up.swapped(made_up.documents(0, 60), {"a0": "nurse", "a1": "cook"})
    late = made_up.swapped(made_up.documents(1, 30), {"b0": "pilot"})
    table = made_up.table(year=[1800] * 60 + [1900] * 30, text=early + late)
    study = robustgram.Study(table, model=made_up.model)
    question = {"by": "year", "against": "a2", "average": True}

    with pytest.warns(RobustgramWarning, match="occurs only in 1800"):
        alone, _ = study.trace(["nurse", "cook"], **question)
    assert 0.5 < alone.low < alone.similarity

    first, second = study.trace(["nurse", "cook", "pilot"], **question)
    assert first.similarity == pytest.approx(alone.similarity, abs=1e-5)
    assert (second.similarity, first.trend) == (None, None)
    assert second.note.startswith("the listed words that occur here do not occur")


@pytest.mark.parametrize("by", ["year", "date"])
def test_ranges_of_where_are_periods_like_those_of_step(made_up, by):
    texts = made_up.documents(0, 120) + made_up.swapped(made_up.documents(1, 60))
    years = [1800 + at // 3 for at in range(180)]
    cells = years if by == "year" else [f"{year}-05-17" for year in years]
    path = made_up.table(**{by: cells}, text=texts)
    plan = {"by": by, "words": "a1", "model": made_up.model}
    where = {by: ["1840..", "..1819", "1820..1839"]}

    traced = robustgram.trace(path, **plan, against="b1", where=where)
    stepped = robustgram.trace(path, **plan, against="b1", step=20)
    assert [point.group for point in traced] == ["..1819", "1820..1839", "1840.."]
    assert [traced.show_span(point.span) for point in traced] == [point.span for point in stepped]
    assert traced[0].trend == pytest.approx(stepped[0].trend)

    compared = robustgram.compare(path, **plan, where=where)
    (change,) = compared
    assert (change.a, change.b) == ("..1839", "1840..")
    assert (change.turn, change.turn_low, change.turn_high) == (1840, 1820, 1859)
    assert compared.show_span(change.a) == "1800–1839"


def test_periods_that_break_within_a_year_are_shown_by_their_days(made_up, letters):
    where = {"date": ["..1850-06", "1850-07.."]}
    found = robustgram.trace(letters, "a1", by="date", where=where, model=made_up.model)
    shown = [found.show_span(point.span) for point in found]
    assert shown == ["1800-05-01 to 1850-05-13", "1851-05-14 to 1879-05-16"]


def test_ranges_of_text_are_no_periods(made_up, letters):
    where = {"box": ["box 5..box 9", "box 0..box 4"]}
    found = robustgram.trace(
        letters, "a1", by="box", where=where, against="a2", model=made_up.model
    )
    assert [(point.group, point.trend) for point in found] == [
        ("box 5..box 9", None),
        ("box 0..box 4", None),
    ]


def test_the_sentence_on_a_trend_names_the_word(made_up, letters, command, tmp_path):
    made_up.model.save(tmp_path / "m")
    plan = "--by", "date", "--step", 20, "--model", tmp_path / "m", "--words", "a1"
    targets = "--against", "b1", "--towards", "a2", "--away-from", "b2"
    printed = command("trace", letters, *plan, *targets).stdout
    assert re.search(r"The similarity of a1 to b1 has a trend of \d", printed)
    assert "The position of a1 on the axis has a trend of -" in printed
