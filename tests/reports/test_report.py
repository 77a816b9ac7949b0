"""The page, in headless Chromium."""

import json
import shutil

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.analysis.compare import Change, Comparison
from robustgram.reports import report as pages
from robustgram.reports.projection import project

HOSTILE = [
    "</script><script>window.ran=1</script>",
    "<img/src=x/onerror=ran=1>",
    "<!--",
    "{data}",
    "__proto__",
    "\u2028&amp;",
]


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    """The page may ask for nothing but itself, and raise no error."""
    tab, requests, errors = browser.new_page(), [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("pageerror", errors.append)

    def opened(model, **results):
        robustgram.report(model, tmp_path / "page.html", **results)
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield opened
    tab.close()
    assert (len(set(requests)), errors) == (1, [])


def neighbours(tab):
    rows = tab.locator("#neighbours tr:has(td)").all()
    return [row.locator("td").all_text_contents() for row in rows]


def test_search_agrees_with_the_model(opened, model):
    tab = opened(model)
    tab.fill("#query", " CAFE ")
    assert tab.inner_text("#status") == f"café occurs {model.get_vecattr('café', 'count')} times."
    found = neighbours(tab)
    assert {word for word, *_ in found[:5]} == {
        word for word, _ in model.most_similar("café", topn=5)
    }
    for word, similarity, count in found:
        assert float(similarity) == pytest.approx(model.similarity("café", word), abs=0.015)
        assert int(count) == model.get_vecattr(word, "count")
    tab.fill("#query", "qu")
    assert "not in the vocabulary" in tab.inner_text("#status")
    tab.click("#suggestions .word")
    assert tab.input_value("#query") == "queen"
    assert len(tab.get_attribute("#loss polyline", "points").split()) == len(model.history)
    assert "topics.txt" in tab.inner_text("#corpus")
    assert "--dim\n13" in tab.inner_text("#options")
    assert tab.is_hidden("#compare")


def test_the_map_zooms_pans_and_picks(opened, model):
    tab = opened(model)
    box, before = tab.locator("#map").bounding_box(), tab.evaluate("({...map.view})")
    label = tab.evaluate("map.labels.at(-1)")
    tab.mouse.click(box["x"] + label["x"], box["y"] + label["y"])
    assert tab.input_value("#query") == model.index_to_key[label["row"]]
    tab.click("#zoom-in")
    tab.mouse.move(box["x"] + 100, box["y"] + 100)
    tab.mouse.down()
    tab.mouse.move(box["x"] + 200, box["y"] + 100)
    tab.mouse.up()
    assert tab.evaluate("map.view.x") < before["x"]
    tab.mouse.wheel(0, -400)
    tab.wait_for_function("() => map.view.scale > 3")


def test_words_stay_text_and_fit_a_phone(opened, tmp_path):
    lines = [[*HOSTILE, "w" * 300]] * 30
    options = {"dim": 4, "sample": 0, "threads": 1}
    steady = robustgram.stability(lines, HOSTILE, [HOSTILE[:2]], runs=2, **options)
    changes = [
        Change(word, 0.5, 0.9, 0.4, 0.001, 0.01, True, 9, 9, HOSTILE, []) for word in HOSTILE
    ]
    compared = Comparison(*HOSTILE[:2], changes, 6, 6, 0.05)
    tab = opened(robustgram.train(lines, **options), stability=steady, comparison=compared)
    for word in HOSTILE[:-1]:
        tab.fill("#query", word)
        assert tab.text_content("#status b") == word
        assert {*HOSTILE} - {word} < {other for other, *_ in neighbours(tab)}
        assert word in tab.text_content("#compare table")
        assert word in tab.text_content("#stability .cards")
    assert tab.evaluate("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        3,
    ]
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_cuts_are_stated(opened, model, monkeypatch, tmp_path):
    monkeypatch.setattr(pages, "MOST_WORDS", 12)
    monkeypatch.setattr(pages, "MOST_MAPPED", 5)
    model.export(tmp_path / "vectors.txt")
    tab = opened(tmp_path / "vectors.txt")
    assert "the 12 first of 18 words" in tab.inner_text("#cut")
    assert "the 5 first of 18 words" in tab.inner_text("#map-note")
    tab.fill("#query", model.index_to_key[11])
    assert len(neighbours(tab)) == 11
    tab.fill("#query", model.index_to_key[12])
    assert "not among this page's 12 words" in tab.inner_text("#status")


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_few_words_have_places_on_the_map(size):
    places = project(np.random.default_rng(0).normal(size=(size, 30)).astype("f"))
    assert places.shape == (size, 2)
    assert 0 <= places.min() <= places.max() <= 1


def test_the_map_keeps_clusters_together(size=300):
    random, labels = np.random.default_rng(0), np.arange(size) % 15
    vectors = random.normal(size=(15, 30))[labels] + random.normal(0, 0.6, (size, 30))
    places = project(vectors.astype("f"))
    assert 0 <= places.min() <= places.max() <= 1
    gaps = np.linalg.norm(places - places[:, None], axis=2) + 9 * np.eye(size)
    assert (labels[gaps.argmin(axis=1)] == labels).mean() > 0.95


def test_the_command_reads_saved_results(command, model_file, corpus_file, tmp_path):
    printed = command("stability", corpus_file, "--words", "cat", "--runs", 2, "--json").stdout
    (tmp_path / "s.json").write_text(printed, "utf-16")  # as PowerShell saves it
    line = "report", model_file, "-o", tmp_path / "p.html", "--stability", tmp_path / "s.json"
    (made,) = json.loads(command(*line, "--json").stdout)
    assert (made["searchable"], made["bytes"]) == (18, (tmp_path / "p.html").stat().st_size)
    with pytest.raises(RobustgramError, match=r"s\.json is not a result of compare.*--json"):
        robustgram.report(model_file, tmp_path / "p.html", comparison=tmp_path / "s.json")
    with pytest.raises(RobustgramError, match=r"end in \.html"):
        robustgram.report(model_file, model_file)
