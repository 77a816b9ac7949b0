"""The page, as a reader finds it in headless Chromium."""

import csv
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import robustgram
from robustgram.analysis.results.comparison import Change, Comparison
from robustgram.analysis.results.passages import Passage
from robustgram.analysis.results.stability import Neighbour
from robustgram.analysis.results.trace import Point
from robustgram.analysis.views import survey
from robustgram.reports import report as pages

RELEASED = Path(__file__).parents[1] / "released"
HOSTILE = [
    "</script><script>window.ran=1</script>",
    "<img/src=x/onerror=ran=1>",
    "<!--",
    "{data}",
    "__proto__",
    "=1+1",
    "a&view=map#\x01",
]


@pytest.fixture
def opened(tab, tmp_path):
    def opened(model, address="", **results):
        robustgram.report(model, tmp_path / "page.html", **results)
        tab.goto((tmp_path / "page.html").as_uri() + address)

    return opened


def search(tab, text):
    tab.fill("#query", text)
    tab.press("#query", "Enter")


def cells(tab, part):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return tab.eval_on_selector_all(f"{part} tbody tr", script)


def saved(tab, button):
    with tab.expect_download() as download:
        tab.click(button)
    return download.value.path().read_text("utf-8-sig")


def change(word, size, q=0.001, uses=50):
    figures = (size, 1, 0, q, q, q <= 0.05, uses, 70)
    return Change(word, *figures, ["dog"], ["king"], "early", "late", effect=size)


def test_every_script_is_in_the_page_and_no_name_is_declared_twice():
    """The scripts share their names, and a second function would silently replace the first."""
    page = pages.render_live_page()
    for script in Path(pages.__file__).with_name("page").rglob("*.js"):
        assert script.read_text("utf-8") in page, script.name
    names = re.findall(r"^(?:async function|function|class|const|let) (\w+)", page, re.MULTILINE)
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_one_view_has_all_that_is_known_of_a_word(tab, whole_page, topics):
    farm, court, _ = topics
    tab.goto(whole_page.as_uri())
    first = tab.inner_text("header")
    for told in ("Letters home", "from the farm", "county archive", "240 documents", "4 groups"):
        assert told in first
    assert tab.inner_text("#heading") == "mouse"
    assert "in 1900–1919 and in 1920–1939 differ" in tab.inner_text(".difference")
    assert "number 1 of the" in tab.inner_text(".difference")
    assert "changed, most of all somewhere between 1910 and 1929" in tab.inner_text("#answer")
    assert tab.inner_text("#design").startswith("Each document counts as one source")
    assert tab.locator(".trace svg").bounding_box()["y"] < 400
    assert "changed over time" in first
    rows = cells(tab, ".trace")
    assert [row[0] for row in rows] == ["1900–1909", "1910–1919", "1920–1929", "1930–1939"]
    early, late = ([float(c.split()[0].replace("−", "-")) for c in rows[at][4:6]] for at in (0, 3))
    against = [title.split()[-1] for title in tab.locator(".trace thead th").all_text_contents()]
    assert against[4 + early.index(max(early))] in farm
    assert against[4 + late.index(max(late))] in court
    assert "without regard to the groups" in tab.text_content(".trace")
    assert tab.locator(".passages mark").all_text_contents() == ["Mouse"] * 8
    # Every part is from the same texts, so the header and the method name them for all.
    assert "letters.csv" in first
    assert "learnt from letters.csv" in tab.inner_text("#method")
    assert "Each document counts as one source" in tab.inner_text("#method")
    assert "score bootstrap of whole sources" in tab.inner_text("#method")
    assert f"robustgram {robustgram.__version__}" in tab.inner_text("#citation")

    table = list(csv.DictReader(saved(tab, ".trace .csv").splitlines()))
    assert (len(table), table[0]["count"], table[0]["texts"]) == (8, rows[0][1], "letters.csv")
    drawing = ElementTree.fromstring(saved(tab, ".trace .svg"))
    assert len(drawing.findall(".//{*}polyline")) == 3  # two lines, and the legend's sample
    for text in (" ".join(drawing.itertext()), table[0]["about_this_table"]):
        for told in (
            "Letters home",
            "from the farm",
            "county archive",
            "95 times in 100",
            "cosine",
        ):
            assert told in text
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = "#bar", "#citation", ".trace summary >> nth=0", ".kind details mark >> nth=0"
    assert [*map(tab.is_visible, printed)] == [False, True, True, True]


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_every_tested_word_has_the_trace_that_the_command_gives(
    tab, letters, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(survey, "MOST_FEATURED", 1)
    study = robustgram.Study(letters, model=model, numbers="drop")
    asked = {"by": "year", "step": 10, "against": ["duke", "lake"]}
    study.report(tmp_path / "page.html", passages=True, **asked)
    tab.goto((tmp_path / "page.html").as_uri())
    assert tab.locator(".kind").count() == 8
    for word in ("cat", "king", "café"):
        search(tab, word)
        assert "do not show that the use of this word changed" in tab.inner_text("#answer")
        assert "first hundred" in tab.inner_text("#brief")
        shown = list(csv.DictReader(saved(tab, ".trace .csv").splitlines()))
        for row, point in zip(shown, study.trace(word, **asked), strict=True):
            assert (row["span"], int(row["count"])) == (point.span, point.count)
            assert (row["neighbours"], row["firm"]) == (
                "; ".join(point.neighbours),
                "; ".join(point.firm),
            )
            assert float(row["low"]) == pytest.approx(point.low, abs=0.006)
        marked = tab.locator(".difference mark").all_text_contents()
        assert [text.lower() for text in marked] == [word] * 2
    tab.click(".trace rect.hit >> nth=0")
    assert tab.inner_text("#passage-count").startswith("Passages 1 to 1 of 1 in 19")


def test_search_agrees_with_the_model_and_says_why_a_word_is_missing(tab, opened, model):
    opened(model)
    assert "topics.txt" in tab.inner_text("header")
    search(tab, " CAFE, ")
    assert tab.inner_text("#heading") == "café"
    assert f"has {model.get_vecattr('café', 'count')} uses" in tab.inner_text(".neighbours .from")
    found, nearest = cells(tab, ".neighbours"), model.most_similar("café", topn=5)
    assert {word for word, *_ in found[:5]} == {word for word, _ in nearest}
    for word, similarity, count in found:
        exact = model.similarity("café", word)
        assert float(similarity.replace("−", "-")) == pytest.approx(exact, abs=0.015)
        assert int(count) == model.get_vecattr(word, "count")
    for typed, reason, offered in [
        ("qeuen", "needs 5 uses in topics.txt", ["queen"]),
        ("king horse", "several words", ["king", "horse"]),
        ("cat.dog.", "several words, “cat” and “dog”", ["cat", "dog"]),
        ("king*", "cannot count several forms", ["king"]),
        ("K?NG", "cannot count several forms", ["king"]),
        ("[j-l]i[!x]*g|zz", "cannot count several forms", ["king"]),
        ("kin[g|x]", "cannot count several forms", ["king"]),
        ("kin[!g]", "cannot count several forms", []),
    ]:
        search(tab, typed)
        assert reason in tab.inner_text("#reason")
        assert tab.locator("#suggestions a").all_text_contents() == offered


def test_a_question_mark_is_punctuation_if_no_word_fits_the_pattern(tab, opened, model):
    opened(model)
    for typed, word in [("King?", "king"), ("[Queen]", "queen")]:
        search(tab, typed)
        assert tab.inner_text("#heading") == word


def test_a_page_holds_the_phrases_and_patterns_that_its_author_named(tab, opened, letters):
    words = ["King Queen", "c?t d[o]g|horse"]
    options = {"numbers": "drop", "dim": 8, "sample": 0, "epochs": 1, "passages": True}
    opened(None, corpus=letters, by="year", step=20, words=words, against=["cat dog"], **options)
    for word in words:
        search(tab, word.lower())
        assert tab.inner_text("#heading") == word
        assert "cat dog" in tab.inner_text(".trace")
        assert tab.locator(".frequency, .collocates, .difference").count() == 3


def test_the_address_holds_the_word_and_focus_follows(tab, opened, model):
    opened(model, "#word=king")
    tab.focus(".neighbours tbody a")
    second = tab.evaluate("document.activeElement.textContent")
    tab.keyboard.press("Enter")
    assert tab.evaluate("[document.activeElement.id, document.activeElement.textContent]") == [
        "heading",
        second,
    ]
    tab.reload()
    assert tab.inner_text("#heading") == second
    tab.go_back()
    assert tab.inner_text("#heading") == "king"
    assert tab.evaluate("document.activeElement.textContent") == second
    tab.dblclick(".neighbours tbody a")
    assert tab.inner_text("#heading") == second


def test_the_ranking_sorts_filters_and_says_what_is_cut(tab, opened, model):
    changes = [change(f"w{n}", 1 - n / 100, 0.001 if n < 55 else 0.5, 100 - n) for n in range(60)]
    changes[57] = replace(change("cat", 0.43, 0.5, 7), drivers_a=["goat"], passage_a="A goat.")
    opened(model, "#word=cat", comparison=Comparison("early", "late", changes, 3004, 55, 0.05))
    assert (
        "number 58 of the 3,004 words tested, but a difference of this size could be chance"
        in tab.inner_text("main")
    )
    assert "set this side apart" not in tab.inner_text(".difference")
    tab.click("#to-row")
    assert tab.evaluate("document.activeElement.textContent") == "cat"
    assert "3,004 words tested, 55 differ" in tab.inner_text("#summary")
    assert "only the first 60" in tab.inner_text("#summary")
    assert "which is 2%" in tab.inner_text("#summary")
    assert "another subject" in tab.inner_text("main")
    tab.click("#first")
    tab.press("#later", "Enter")
    assert (tab.input_value("#page"), tab.evaluate("document.activeElement.id")) == ("2", "later")
    tab.click("#sort-a")
    tab.press("#sort-a", "Enter")
    assert tab.evaluate("document.activeElement.id") == "sort-a"
    assert cells(tab, "#ranking")[0][:2] == ["58", "cat"]
    tab.fill("[name=filter]", "w5")
    tab.select_option("[name=show]", "significant")
    tab.reload()
    wanted = ["w54", "w53", "w52", "w51", "w50", "w5"]
    assert [row[1] for row in cells(tab, "#ranking")] == wanted
    rows = list(csv.DictReader(saved(tab, ".csv").splitlines()))
    assert [row["word"] for row in rows] == wanted
    assert "containing “w5”; beyond chance" in rows[0]["about_this_table"]
    search(tab, "dog")
    assert "not among the 60 words that the comparison lists" in tab.inner_text(".difference")
    tab.click("nav >> text=Differences")
    assert [row[1] for row in cells(tab, "#ranking")] == wanted


def test_results_say_which_texts_they_are_from_and_how_thin_they_are(tab, opened, model):
    thin = Neighbour("cat", "goat", "neighbour", 4, 0.7, 0.6, 0.59, 0.61, 6, 4, 6)
    steady = {"1946 to 2000": [thin, replace(thin, neighbour="dog", appeared=6, together=6)]}
    steady[RELEASED / "stability.json"] = RELEASED / "stability.json"
    opened(model, stability=steady, comparison=RELEASED / "compare.json", opening_word="cat")
    labelled, released = tab.locator(".stability .from").all_text_contents()
    assert labelled == "From 6 runs on 1946 to 2000."
    assert "stability.json, which does not record its texts" in released
    assert [row[-1] for row in cells(tab, ".stability")[:2]] == [
        "Doubtful: the two words were both in only 4 of 6 runs",
        "Stable",
    ]
    tab.click("nav >> text=Differences")
    assert "between text.txt and other.txt" in tab.inner_text("#heading")
    assert "does not record how many were tested" in tab.inner_text("#summary")
    rows = json.loads((RELEASED / "compare.json").read_text("utf-8"))
    assert [row[1] for row in cells(tab, "#ranking")] == [row["word"] for row in rows]


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_each_part_of_a_page_of_separate_results_names_its_texts(tab, opened, model, letters):
    reading = {"column": "text", "numbers": "drop"}
    grouping = {"by": "year", "step": 20, "model": model, **reading}
    opened(
        model,
        comparison={"letters": robustgram.compare(letters, **grouping)},
        trace={"diaries": robustgram.trace(letters, ["mouse"], against=["cat"], **grouping)},
        concordance={"sermons": robustgram.concordance(letters, "mouse", **reading)},
        opening_word="mouse",
    )
    assert "From letters" in tab.inner_text(".difference > .from")
    assert "From diaries" in tab.inner_text(".trace > .from")
    assert "From sermons" in tab.inner_text(".passages > .from")


def test_the_map_guesses_no_place_and_moves_by_keys(tab, opened, model, monkeypatch, tmp_path):
    monkeypatch.setattr(pages, "MOST_WORDS", 12)
    monkeypatch.setattr(pages, "MOST_MAPPED", 6)
    model.export(tmp_path / "vectors.txt")
    words = model.index_to_key
    opened(tmp_path / "vectors.txt", f"#view=map&word={words[11]}")
    assert "the 6 first of 18 words" in tab.inner_text(".from")
    assert "not frequent enough to be on the map" in tab.inner_text("#marked")
    assert set(tab.locator("#map text").all_text_contents()) <= set(words[:6])
    label = tab.locator("#map text").first
    word = label.text_content()
    label.click()
    assert tab.inner_text("#marked").startswith(f"{word} is underlined")
    before = tab.inner_html("#map")
    tab.press("#map", "ArrowLeft")
    assert (moved := tab.inner_html("#map")) != before
    tab.wait_for_url("**at=*")
    wheel = "map => map.dispatchEvent(new WheelEvent('wheel', {deltaY: 99, cancelable: true}))"
    assert tab.eval_on_selector("#map", wheel)  # it is left to scroll the page
    assert tab.inner_html("#map") == moved
    tab.press("#map", "Enter")
    assert tab.evaluate("[document.activeElement.id, location.hash.includes('at=')]") == [
        "map",
        False,
    ]
    search(tab, words[12])
    assert "not among the first 12 of the model’s 18 words" in tab.inner_text("#reason")


def test_on_a_phone_the_map_has_the_neighbours_and_tables_keep_their_names(tab, opened):
    text = "\n".join(f"w{n} " * 5 + f"w{n + 1} w{n * 7 % 400}" for n in range(400))
    model = robustgram.train([text] * 2, dim=8, sample=0, epochs=2, spelling=0)
    tab.set_viewport_size({"width": 360, "height": 700})
    opened(model, "#view=map&word=w9", comparison=[change(word, 0.5) for word in model])
    assert tab.locator("#map .series-0 circle").count() == 10
    tab.eval_on_selector("#map", "map => map.scrollIntoView()")
    box, touch = tab.locator("#map").bounding_box(), tab.context.new_cdp_session(tab)
    for kind, reach in (("Start", 20), ("Move", 40), ("Move", 80), ("End", 0)):
        fingers = [{"x": 180, "y": box["y"] + 170 + way * reach} for way in (-1, 1) if reach]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    tab.wait_for_url("**at=*")
    assert tab.locator("#map .series-0 circle").count() < 10
    tab.click("nav >> text=Differences")
    tab.eval_on_selector("#ranking .wide", "table => table.scrollLeft = 2000")
    assert 0 <= tab.locator("#ranking tbody th").first.bounding_box()["x"] < 40


def test_words_stay_text_and_fit_a_phone(tab, opened):
    every, first = [*HOSTILE, "w" * 300], HOSTILE[0]
    model = robustgram.train([every] * 30, dim=4, sample=0)
    changes = [replace(change(word, 0.5), neighbours_a=every, flag=first) for word in every]
    tab.set_viewport_size({"width": 320, "height": 700})
    opened(
        model,
        **dict.fromkeys(["title", "description", "source"], first),
        comparison={first: Comparison(*HOSTILE[:2], changes, 8, 8, 0.05)},
        trace=[
            Point(first, g, 9, 1.0, 3, w, 0.5, 0.4, 0.6, every, g) for g in every for w in every
        ],
        concordance=[vars(Passage(first, 1, "=cmd", first, first))],
    )
    assert tab.text_content("h1") == first
    assert first in "".join(ElementTree.fromstring(saved(tab, ".trace .svg")).itertext())
    table = [*csv.reader(saved(tab, ".trace .csv").splitlines())]
    assert "'=1+1" in {row[1] for row in table}
    assert not any(cell.startswith("=") or "; =" in cell for row in table for cell in row)
    assert tab.text_content(".passages mark") == first
    for word in every[::-1]:
        search(tab, word)
        assert tab.text_content("#heading") == word
    for view in ("Word", "Differences", "Map", "About"):
        tab.click(f"nav >> text={view}")
        found = "[window.ran, document.images.length, document.documentElement.scrollWidth]"
        assert tab.evaluate(found) == [None, 0, 320]


@pytest.mark.parametrize(
    ("width", "scheme", "views"), [(1100, "light", "Differences Map About"), (360, "dark", "Word")]
)
def test_axe_finds_no_fault(tab, faults, whole_page, width, scheme, views):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    tab.goto(whole_page.as_uri())
    for view in views.split():
        tab.click(f"nav >> text={view}")
        assert faults(tab) == []
    assert tab.locator("nav a").first.bounding_box()["height"] >= (44 if width < 500 else 24)


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_a_set_that_the_author_names_gets_its_verdict(tab, opened, letters, model):
    opened(model, corpus=letters, by="year", step=20, opening_word="mous*|mice")
    assert tab.inner_text("#answer").startswith("The use of this word changed")
    assert "tested alone" in tab.inner_text(".difference")
    assert tab.locator("#to-row").count() == 0


def test_an_address_without_a_word_shows_the_opening_word(tab, opened, model):
    opened(model, "#word=", opening_word="queen")
    assert tab.inner_text("#heading") == "queen"


def test_an_unknown_view_can_be_resized(tab, whole_page):
    tab.goto(whole_page.as_uri() + "#view=bogus")
    figure = tab.locator(".trace svg")
    wide = figure.get_attribute("viewBox")
    tab.set_viewport_size({"width": 500, "height": 700})
    tab.wait_for_selector(f'.trace svg:not([viewBox="{wide}"])')
    assert tab.inner_text("#heading") == "mouse"


def traced(groups, against):
    """The points of "cat", with the range of words of similar frequency."""
    points = [
        Point("cat", group, 9, 1.0, 3, name, 0.5 / number, 0.1, 0.6 / number, ["dog"], "")
        for group in groups
        for number, name in enumerate(against, 1)
    ]
    return [replace(point, usual_low=0.1, usual_high=0.2) for point in points]


def texts_cut_off(tab):
    script = """texts => texts.filter(text => {
        const inner = text.getBoundingClientRect();
        const outer = text.ownerSVGElement.getBoundingClientRect();
        return inner.left < outer.left - 1 || inner.right > outer.right + 1
            || inner.bottom > outer.bottom + 1;
    }).map(text => text.textContent)"""
    return tab.eval_on_selector_all("main svg text", script)


@pytest.mark.parametrize("width", [1100, 320])
@pytest.mark.parametrize(
    "groups", [[1700, *range(1900, 1929)], [f"speaker {number}" for number in range(45)]]
)
def test_a_trace_names_every_group_and_explains_every_mark(tab, opened, model, width, groups):
    tab.set_viewport_size({"width": width, "height": 800})
    opened(model, "#word=cat", trace=traced(groups, ["dog", "king"]))
    names = tab.locator(".trace .group-names text").all_text_contents()
    assert names == [str(group) for group in groups] * 3  # two similarities, and the rate
    assert " ".join(tab.locator(".trace .legend text").all_text_contents()) == (
        "Similarity 95% confidence interval How far 90% of words of similar frequency move"
    )
    n_bands = 2 if isinstance(groups[0], int) else 2 * len(groups)
    assert tab.locator(".trace .band").count() == n_bands
    assert texts_cut_off(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") == width


def test_an_axis_has_its_poles_and_its_own_caption(tab, opened, model):
    opened(model, "#word=cat", trace=traced([1900, 1910], ["she, her vs he, his"]))
    upper = tab.locator(".trace text", has_text="towards she, her").bounding_box()
    lower = tab.locator(".trace text", has_text="towards he, his").bounding_box()
    assert upper["y"] < lower["y"]
    assert "Above 0, “cat” is used more like “she, her”" in tab.inner_text(".trace .from")
    assert "similarity" not in tab.text_content(".trace").lower()


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_people_read_the_true_dates_and_downloads_keep_the_span(tab, opened, letters, model):
    opened(model, corpus=letters, by="year", step=15, opening_word="mouse", passages=True)
    assert "from 1900 to 1939" in tab.inner_text("header")
    assert not re.search("1890|1949", tab.text_content("main"))
    true_spans = ["1900–1904", "1905–1919", "1920–1934", "1935–1939"]
    assert tab.locator(".kind").first.locator(".group-names text").all_text_contents() == true_spans
    assert tab.text_content("main").count("need not stand next to it") == 1
    first_row = next(csv.DictReader(saved(tab, ".trace .csv").splitlines()))
    assert (first_row["span"], first_row["group"]) == ("1890–1904", "1890")
    tab.click(".trace rect.hit >> nth=0")
    assert tab.inner_text("#passage-count").endswith("in 1900–1904.")
    assert "span=1890" in tab.url


@pytest.mark.filterwarnings("ignore:The side .* is small")
@pytest.mark.parametrize("control", [None, "author"])
def test_shares_are_called_adjusted_if_a_column_is_held_fixed(tab, opened, letters, model, control):
    opened(model, corpus=letters, by="year", step=20, control=control, opening_word="mouse")
    assert tab.locator(".kind").count() > 0
    assert ("The shares are adjusted" in tab.inner_text(".kinds")) == bool(control)


def test_a_passage_is_not_shown_with_a_whole_header(tab, opened, model):
    header = {f"field {number}": "of the header" for number in range(20)}
    passage = Passage("a.xml", 7, "the ", "cat", " sat", metadata=header)
    opened(model, "#word=cat", concordance=[vars(passage)])
    assert tab.inner_text(".passages cite") == "a.xml, line or row 7"
