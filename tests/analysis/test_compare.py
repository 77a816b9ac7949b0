import csv
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.views.redaction import Redaction

RUN = {"dim": 16, "epochs": 3, "shrink": 0.3, "spelling": 0}
SWAP = {"a1": "b2", "b2": "a1", "c7": "d9", "d9": "c7"}
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:The side .* is small")]


@pytest.mark.parametrize("sizes", [(150, 150), (270, 60)])
def test_swapped_words_rank_first(made_up, sizes):
    documents, swapped = made_up.documents, made_up.swapped
    found = robustgram.compare(documents(0, sizes[0]), swapped(documents(1, sizes[1])), **RUN)
    assert {change.word for change in found.changes[:4]} == set(SWAP)
    assert all(change.significant for change in found.changes[:4])
    assert [c.change for c in found.changes] == sorted(
        (c.change for c in found.changes), reverse=True
    )
    first = next(change for change in found.changes if change.word == "a1")
    assert [word[0] for word in first.neighbours_a + first.neighbours_b] == [*"aaaaabbbbb"]
    assert first.low < first.effect < first.high
    assert first.change == pytest.approx(first.distance - first.chance)
    assert first.count_a == " ".join(documents(0, sizes[0])).split().count("a1")


def _halves(made_up, random, texts):
    return (texts[: (size := random.integers(20, 61))], texts[size:]), {}


def _repeated(made_up, random, texts):
    copies = [text.replace("a0", "a5", n) for text in texts for n in range(random.integers(1, 4))]
    return (copies[: copies.index(texts[60])], copies[copies.index(texts[60]) :]), {}


def _authors(made_up, random, texts):
    """Each author has words of their own for some things."""
    habits = [dict(random.choice(list(made_up.model), (30, 2))) for _ in range(20)]
    texts = [made_up.swapped([text], habits[at % 20])[0] for at, text in enumerate(texts)]
    path = made_up.table(author=[*range(20)] * 6, side=[*"ab"] * 60, text=texts)
    return [path], {"by": "side", "cluster": "author"}


def _following(made_up, random, texts):
    """Words change in 1860, and the side only follows the year."""
    sides = np.where(random.random(120) < np.linspace(0.1, 0.9, 120), "a", "b")
    texts = texts[:60] + made_up.swapped(texts[60:], {f"a{n}": f"b{n}" for n in range(0, 40, 2)})
    path = made_up.table(year=range(1800, 1920), side=sides, text=texts)
    return [path], {"by": "side", "control": "year"}


def test_a_control_holds_where_authors_write_for_both_sides(made_up):
    p = []
    for seed in range(4):
        (path,), plan = _following(
            made_up, np.random.default_rng(seed), made_up.documents(seed, 120)
        )
        rows = list(csv.DictReader(path.read_text().splitlines(keepends=True)))
        path = made_up.table(author=[*range(24)] * 5, **{n: [r[n] for r in rows] for n in rows[0]})
        plan |= {"cluster": "author", "model": made_up.model}
        p += [change.p for change in robustgram.compare(path, **plan).changes]
    assert np.mean(np.array(p) <= 0.05) <= 0.07
    assert min(p) > 1e-4
    blamed = robustgram.compare(path, **plan | {"control": "none"}).changes
    assert np.mean([change.p <= 0.05 for change in blamed]) > 0.1


@pytest.mark.filterwarnings("ignore:Repeated text", "ignore:There are too few sources")
@pytest.mark.parametrize("design", [_halves, _repeated, _authors, _following])
def test_the_error_rate_holds_where_nothing_differs(made_up, design):
    """Every discovery here is false, so at most one comparison in twenty should have any."""
    results = []
    for seed in range(6):
        sides, plan = design(made_up, np.random.default_rng(seed), made_up.documents(seed, 120))
        results.append(robustgram.compare(*sides, **plan, model=made_up.model))
    assert sum(result.discoveries > 0 for result in results) <= 1
    p = np.array([change.p for result in results for change in result.changes])
    assert 0.02 < (p <= 0.05).mean() <= 0.07


def test_a_control_takes_the_blame_from_a_column_that_follows_it(made_up):
    texts = made_up.documents(0, 240)
    texts[120:] = made_up.swapped(texts[120:], {"a0": "b0", "b0": "a0"})
    sides = np.where(np.random.default_rng(0).random(240) < np.linspace(0, 1, 240), "a", "b")
    path = made_up.table(year=range(240), side=sides, text=texts)
    asked = {"by": "side", "words": ["a0"], "model": made_up.model}
    blamed, cleared = (robustgram.compare(path, **asked, control=c) for c in ("none", "year"))
    assert blamed.changes[0].p < 0.001 < 0.01 < cleared.changes[0].p


def test_a_numeric_column_gives_the_turn_and_names_give_the_odd_group(made_up):
    texts = made_up.documents(0, 150) + made_up.swapped(made_up.documents(1, 90))
    years, places = 1800 + np.arange(240) // 3, ["Ayr", "Bath"] * 75 + ["Cork"] * 90
    path, given = made_up.table(year=years, place=places, text=texts), {"model": made_up.model}
    dated = robustgram.compare(path, by="year", top=4, **given).changes
    assert {change.word for change in dated} == set(SWAP)
    assert all(abs(change.turn - 1850) <= 2 for change in dated)
    assert all(c.turn_low <= 1850 <= c.turn_high <= c.turn_low + 6 for c in dated)
    stepped = robustgram.compare(path, by="year", step=10, words="a1", **given).changes[0]
    assert (stepped.turn, stepped.a, stepped.b) == (1850, "1800–1849", "1850–1879")
    late = robustgram.compare(path, by="year", step=20, words="a1", **given).changes[0]
    assert late.turn_low <= 1850 <= late.turn_high  # though no period starts in that year
    placed = robustgram.compare(path, by="place", top=4, **given)
    assert {(change.word, change.a) for change in placed.changes} == {(w, "Cork") for w in SWAP}
    assert "turn" not in placed.to_dicts()[0]


def test_a_turn_is_not_put_where_the_word_is_unused(made_up):
    texts = made_up.documents(0, 120) + made_up.swapped(made_up.documents(1, 120))
    texts[80:160] = made_up.swapped(texts[80:160], {"a1": "a0"})
    path = made_up.table(year=1800 + np.arange(240) // 2, text=texts)
    (found,) = robustgram.compare(path, by="year", words="a1", model=made_up.model).changes
    assert found.turn_low <= 1842 < 1880 <= found.turn <= found.turn_high <= 1884


def test_only_a_words_own_change_counts(made_up):
    """The later texts have other subjects, and `zz` stands at random places."""
    random, later = np.random.default_rng(0), {f"{x}{n}": f"h{n}" for x in "efg" for n in range(40)}
    sides = made_up.documents(0, 100), made_up.swapped(made_up.documents(1, 100), later)
    sides = [
        [re.sub(r"\w+", lambda w: "zz" if random.random() < 0.03 else w[0], text) for text in side]
        for side in sides
    ]
    own, kept = (
        robustgram.compare(*sides, words="zz", model=made_up.model, drift=drift).changes[0]
        for drift in ("remove", "keep")
    )
    assert kept.p == pytest.approx(kept.least_p, abs=2e-4)
    assert kept.p < 0.001 < 0.01 < own.p
    assert own.effect < 0.1 < 0.5 < kept.effect


def test_figures_keep_to_their_scale_and_the_table_opens_with_what_is_sure(
    made_up, command, tmp_path
):
    a, b = made_up.documents(0, 40), made_up.swapped(made_up.documents(1, 40))
    found = robustgram.compare(a, b, model=made_up.model)
    assert all(0 <= c.low <= c.effect <= c.high <= 2 and c.p >= 1e-10 for c in found.changes)
    assert all(c.effect > 0 for c in found.changes if c.significant)
    first = robustgram.compare(a, b, model=made_up.model, top=found.discoveries).changes
    assert [c.word for c in first] == [c.word for c in found.changes if c.significant] != []
    made_up.model.save(tmp_path / "m")
    path = made_up.table(side=["a"] * 40 + ["b"] * 40, text=a + b)
    printed = command("compare", path, "--by", "side", "--model", tmp_path / "m").stdout
    note, _, verdict, _, head, *lines = printed.splitlines()
    assert note.startswith("Each document counts as one source")
    assert verdict.startswith(f"{len(first)} of ")
    assert head.split()[:4] == ["word", "effect", "q", "significant"]
    assert [" yes " in line for line in lines[:30]] == [at < len(first) for at in range(30)]


def test_the_order_of_documents_and_the_threads_do_not_matter(made_up):
    texts = made_up.documents(0, 60) + made_up.swapped(made_up.documents(1, 60))
    texts += texts[:12]  # early texts that were printed again

    def changes(order, threads):
        table = made_up.table(year=[1800 + at for at in order], text=[texts[at] for at in order])
        found = robustgram.compare(table, by="year", step=30, model=made_up.model, threads=threads)
        return [replace(change, flag="") for change in found.changes]  # a flag may name a row

    one = changes(range(132), 1)
    assert any(change.repeats for change in one)
    assert one == changes(range(132), 3) == changes(range(132)[::-1], 1)


def test_a_name_and_a_few_authors_are_flagged(made_up):
    a, b = made_up.documents(0, 60), made_up.swapped(made_up.documents(1, 60), {"c3": "c4"})
    a = [f"{text}\nd1 d2 white d{at % 9} d3" for at, text in enumerate(a)]
    b = [
        f"{text}\ne{at % 9} e{at % 7} white {'house' if at % 3 else 'e5'} e{at % 5}"
        for at, text in enumerate(b)
    ]
    b[:9] = [f"{text}\nf{at} f2 c3 f{9 - at}\nf5 c3 f{at + 9}" for at, text in enumerate(b[:9])]
    authors = [*range(60), *(100 + at // 3 for at in range(60))]
    path = made_up.table(side=["a"] * 60 + ["b"] * 60, author=authors, text=a + b)
    found = robustgram.compare(
        path, by="side", cluster="author", words=["white", "c3"], model=made_up.model
    )
    flags = {change.word: change.flag for change in found.changes}
    assert flags["white"].startswith("phrase: ")
    assert flags["c3"] == "few sources: 2 (by author) for most uses in b"

    names = [f"Writer {author}" for author in authors]
    path = made_up.table(side=["a"] * 60 + ["b"] * 60, author=names, text=a + b)
    (named,) = robustgram.compare(
        path, by="side", cluster="author", words="c3", model=made_up.model
    )
    pattern = r"few sources: 2 \(by author: Writer 10[012], Writer 10[012]\) for most uses in b"
    assert re.fullmatch(pattern, named.flag)
    assert Redaction.for_saved_results(may_quote=True).remark(named.flag) == named.flag
    assert Redaction.for_saved_results(may_quote=False).remark(named.flag) == flags["c3"]


def test_names_that_are_nearly_the_same_get_a_warning_and_any_name_a_valid_figure(
    made_up, tmp_path
):
    names = ["Adams", "Adams.", "Ａｄａｍｓ", "Polk\x0b\x01"]
    path = made_up.table(name=names * 30, text=made_up.documents(0, 120))
    asked = {"by": "name", "words": ["a1", "b1", "c1", "d1"], "model": made_up.model}
    with pytest.warns(RobustgramWarning) as caught:
        robustgram.compare(path, **asked).plot(tmp_path / "compare.svg")
        robustgram.trace(path, against="a2", **asked).plot(tmp_path / "trace.svg")
    assert "nearly the same, and count as different: 'Adams', 'Adams.', 'Ａｄａｍｓ'" in str(
        caught[0].message
    )
    assert all(
        ElementTree.parse(each).getroot().tag.endswith("svg") for each in tmp_path.glob("*.svg")
    )
    assert r"Polk\x0b\x01" in (tmp_path / "trace.svg").read_text()


def test_copies_count_once(made_up):
    a, b = made_up.documents(0, 40), made_up.swapped(made_up.documents(1, 40))
    near = [text.replace("a0", "a3", 2) for text in b[:5]]
    with pytest.warns(RobustgramWarning, match="leaves out 12 documents copied exactly or nearly"):
        found = robustgram.compare(a + a[:7], b + near, model=made_up.model)
    clean = robustgram.compare(a, b, model=made_up.model)
    figures = [
        {c.word: (c.count_a, c.count_b, c.effect) for c in r.changes} for r in (found, clean)
    ]
    assert figures[0]["a1"] == pytest.approx(figures[1]["a1"], abs=1e-3)


def test_a_document_that_repeats_itself_is_no_copy(made_up):
    a, b = made_up.documents(0, 30), made_up.documents(1, 30)
    song = "\n".join([" ".join(f"h{n}" for n in range(30))] * 12)
    with pytest.warns(RobustgramWarning, match="leaves out 330 tokens .words. in passages"):
        robustgram.compare([*a, song], b, model=made_up.model)


def test_too_few_documents_for_a_small_p_are_pointed_out(made_up):
    a, b = (["\n".join(made_up.documents(s + n, 12)) for n in range(4)] for s in (0, 9))
    with pytest.warns(RobustgramWarning, match="too few sources.*4 and 4 documents.*would help"):
        found = robustgram.compare(a, made_up.swapped(b), model=made_up.model)
    assert all(change.p >= change.least_p >= found.least_p for change in found)
    assert found.least_p >= 2**-7 / found.tested

    with pytest.warns(RobustgramWarning, match="too few sources: no word can be significant"):
        (alone,) = robustgram.compare(
            a[:3], made_up.swapped(b[:3]), words="a1", model=made_up.model
        )
    assert alone.p >= alone.least_p > 0.05


def test_reasons_name_drivers_passages_a_phrase_and_a_document(made_up):
    a, b = made_up.documents(0, 100), made_up.swapped(made_up.documents(1, 100))
    b = [f"{text}\nh20 h21 e9 h22 h23\nh20 h21 e9 h22 h23" for text in b]
    b[3] += "".join(f"\ng{n % 7} g{n % 11} f30 g{n % 13}" for n in range(200))
    asked = ["a1", "e9", "f30", "c1|c2", "g3*"]
    found = robustgram.compare(a, b, words=asked, reasons=True, model=made_up.model)
    rows = {change.word: change for change in found.changes}
    assert set(rows) == set(asked)
    assert (rows["a1"].flag, rows["e9"].flag) == ("", "phrase: h20 h21 e9 h22 h23")
    assert rows["f30"].flag.startswith("document: text 4 of")
    assert {word[0] for word in rows["a1"].drivers_a} == {"a"}
    assert {word[0] for word in rows["a1"].drivers_b} == {"b"}
    assert "a1" in rows["a1"].passage_b.split()
    assert any(rows["a1"].passage_b.rpartition(" (")[0] in " ".join(text.split()) for text in b)
    assert rows["c1|c2"].count_a == len(re.findall(r"\bc[12]\b", " ".join(a)))
    assert rows["g3*"].count_a == len(re.findall(r"\bg3", " ".join(a)))


def test_intervals_hold_the_true_effect_and_agree_with_the_test(made_up):
    """The true effects are those in twenty times the text."""
    swaps = {f"{x}{n}": f"{y}{n}" for x, y in ("ab", "ba", "cd", "dc") for n in range(12)}

    def compare(seed, size):
        a, b = made_up.documents(seed, size), made_up.documents(50 + seed, size)
        b[::2] = made_up.swapped(b[::2], swaps)
        return robustgram.compare(a, b, model=made_up.model).changes

    true_effects = {change.word: change.effect for change in compare(40, 1200)}
    changes = [change for seed in range(8) for change in compare(seed, 60)]
    for words in (swaps.keys(), true_effects.keys() - swaps.keys()):
        held = [c.low <= true_effects[c.word] <= c.high for c in changes if c.word in words]
        assert 0.9 <= np.mean(held) <= 0.99
    assert all((change.low > 0) == (change.p <= 0.05) for change in changes)
    assert all(change.change <= change.distance for change in changes)


@pytest.fixture(scope="module")
def table(made_up):
    early, late = made_up.documents(0, 100), made_up.swapped(made_up.documents(1, 100))
    rows = [(1800 + i % 50, "Ann", "x", "old", text) for i, text in enumerate(early)]
    rows += [(1900 + i % 50, "=Bo", "x", "new", f"{text} steam") for i, text in enumerate(late)]
    rows += [(1875, "", "x", "old", "a1 rare " * 9)]
    names = "Year", "author", "series", "ink", "text"
    return made_up.table(**dict(zip(names, zip(*rows, strict=True), strict=True)))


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
    assert "These words are too rare to judge: 'rare'" in done.stderr
    assert "lacks 1 word: 'elf'" in done.stderr
    assert "between 1900–1949 and 1800–1875" in (tmp_path / "p.svg").read_text("utf-8")


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "two corpora, or one with --by"),
        ({"by": "yaer"}, "no column named 'yaer'. Give --by one of"),
        ({"by": "series"}, "nothing to compare: 'series' has 1 group"),
        ({"by": "author", "control": "inc"}, "no column named 'inc'. Give --control one of"),
        ({"by": "year", "step": 1e-310}, "--step 1e-310 is too small"),
        ({"by": "author", "drift": "drop"}, "--drift must be remove or keep"),
        ({"by": "author", "control": "ink"}, "--control ink is the same as the groups"),
        ({"by": "author", "control": "year"}, "--control year is the same as the groups"),
        ({"by": "author", "cluster": "ink"}, "is from one source"),
        ({"by": "author", "step": 10}, "--step needs numbers or dates"),
        ({"by": "author", "words": ["steam"], "dim": 4, "epochs": 1}, "'steam' occurs only in =Bo"),
        ({"by": "author", "model": "my.model", "dim": 4}, "Nothing is trained.*--dim"),
        ({"by": "year", "where": {"year": ["1700..1750", "1900.."]}}, "No document matches.*1700"),
        ({"by": "year", "where": {"year": ["..1900", "1900.."]}}, "Both sides would have"),
        ({"by": "year", "where": {"year": [1801, "1900.."]}}, "1801 is too small to judge.*2 doc"),
        ({"by": "author", "where": {"year": 1700}}, "No document matches"),
        ({"by": "author", "words": ["elf"]}, "lacks 1 word"),
        (
            {"by": "author", "words": ["h39"], "min_count": 25},
            "These words are too rare to judge: 'h39'",
        ),
        ({"by": "author", "fdr": 5}, "--fdr"),
        ({"b": ["a1 a2"] * 30}, "too small to judge: it has 60 tokens"),
    ],
)
def test_what_cannot_be_judged_is_explained(table, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.compare(table, **given)
