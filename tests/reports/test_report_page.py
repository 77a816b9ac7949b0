"""The page, as a reader finds it in headless Chromium."""

import csv
import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe

import robustgram
from robustgram.analysis.models.stability import Neighbour
from robustgram.analysis.passages.quoting import Passage
from robustgram.analysis.questions.compare import Change, Comparison
from robustgram.analysis.questions.trace import Point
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
def tab(browser):
    """The one tab. The page may ask for nothing but itself, and raise no error."""
    requests, errors = [], []
    listeners = {
        "request": lambda r: requests.append(r.url),
        "pageerror": lambda e: errors.append(e),
    }
    for event, listener in listeners.items():
        browser.on(event, listener)
    browser.set_viewport_size({"width": 1100, "height": 800})
    browser.emulate_media(media="screen", color_scheme="light")
    browser.goto("about:blank")
    yield browser
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    assert errors == []
    assert all(url.startswith("file:") and url.endswith(".html") for url in requests)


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
    return Change(word, size, 1, 0, q, q, q <= 0.05, uses, 70, ["dog"], ["king"], effect=size)


def test_one_view_has_all_that_is_known_of_a_word(tab, whole_page):
    tab.goto(whole_page.as_uri())
    first = tab.inner_text("header")
    for told in ("Letters home", "from the farm", "county archive", "240 documents", "4 groups"):
        assert told in first
    assert tab.inner_text("#heading") == "mouse"
    assert "in 1900–1919 and in 1920–1939 differ" in tab.inner_text(".difference")
    assert "number 1 of the" in tab.inner_text(".difference")
    rows = cells(tab, ".trace")
    assert [row[0] for row in rows] == ["1900–1909", "1910–1919", "1920–1929", "1930–1939"]
    early, late = ([float(c.split()[0].replace("−", "-")) for c in rows[at][4:6]] for at in (0, 3))
    assert (early[0] > early[1], late[0] > late[1]) == (True, False)
    assert "flatters the contrast" in tab.inner_text(".trace")
    assert tab.locator(".passages mark").all_text_contents() == ["Mouse"] * 8
    assert all("letters.csv" in text for text in tab.locator(".from").all_text_contents())
    assert tab.locator(".from").count() == 5
    assert "wild cluster bootstrap of whole documents" in tab.inner_text("#method")
    assert f"robustgram {robustgram.__version__}" in tab.inner_text("#citation")

    table = list(csv.DictReader(saved(tab, ".trace .csv").splitlines()))
    assert (len(table), table[0]["count"], table[0]["texts"]) == (8, rows[0][1], "letters.csv")
    drawing = ElementTree.fromstring(saved(tab, ".trace .svg"))
    assert len(drawing.findall(".//{*}polyline")) == 4  # two lines, and their samples in the key
    assert "From letters.csv" in "".join(drawing.itertext())
    tab.emulate_media(media="print")
    assert (tab.is_visible("#bar"), tab.is_visible("#citation")) == (False, True)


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
    ]:
        search(tab, typed)
        assert reason in tab.inner_text("#reason")
        assert tab.locator("#suggestions a").all_text_contents() == offered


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
    tab.dblclick(".neighbours tbody a")
    assert tab.inner_text("#heading") == second


def test_the_ranking_sorts_filters_and_says_what_is_cut(tab, opened, model):
    changes = [change(f"w{n}", 1 - n / 100, 0.001 if n < 55 else 0.5, 100 - n) for n in range(60)]
    changes[57] = replace(change("cat", 0.43, 0.5, 7), drivers_a=["goat"], passage_a="A goat.")
    opened(model, "#word=cat", comparison=Comparison("early", "late", changes, 3004, 55, 0.05))
    assert "number 58 of the 3,004 words tested, which is no finding" in tab.inner_text("main")
    assert "sets it apart" not in tab.inner_text(".difference")
    tab.click("#to-row")
    assert tab.evaluate("document.activeElement.textContent") == "cat"
    assert "3,004 words tested, 55 differ" in tab.inner_text("#summary")
    assert "only the first 60" in tab.inner_text("#summary")
    tab.click("#sort-a")
    tab.press("#sort-a", "Enter")
    assert tab.evaluate("document.activeElement.id") == "sort-a"
    assert cells(tab, "#ranking")[0][:2] == ["58", "cat"]
    tab.fill("[name=filter]", "w5")
    tab.select_option("[name=show]", "significant")
    tab.reload()
    wanted = ["w54", "w53", "w52", "w51", "w50", "w5"]
    assert [row[1] for row in cells(tab, "#ranking")] == wanted
    assert [row["word"] for row in csv.DictReader(saved(tab, ".csv").splitlines())] == wanted
    search(tab, "dog")
    assert "not among the 60 words that the comparison lists" in tab.inner_text(".difference")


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
        "Steady",
    ]
    tab.click("nav >> text=Differences")
    assert "between text.txt and other.txt" in tab.inner_text("#heading")
    assert "does not record how many were tested" in tab.inner_text("#summary")
    rows = json.loads((RELEASED / "compare.json").read_text("utf-8"))
    assert [row[1] for row in cells(tab, "#ranking")] == [row["word"] for row in rows]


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
    search(tab, words[12])
    assert "not among the first 12 of its 18 words" in tab.inner_text("#reason")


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
def test_axe_finds_no_fault(tab, whole_page, width, scheme, views):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    tab.goto(whole_page.as_uri())
    tab.evaluate(Axe().axe_script)
    rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
    faults = "async runOnly => (await axe.run({runOnly, resultTypes: ['violations']})).violations"
    for view in views.split():
        tab.click(f"nav >> text={view}")
        assert tab.evaluate(faults, rules) == []
    assert tab.locator("nav a").first.bounding_box()["height"] >= (44 if width < 500 else 24)
