"""The screen of `explore`, the commands that it shows and the page that it sends all agree."""

import json
import re
import shlex

import pytest

from exploring import FLAGS, download, exploring, look_up, saved_rows, settled

QUESTIONS = {
    "periods": {"by": "year", "step": "10"},
    "two parties": {
        "by": "party",
        "where": "party=Whig\nparty=Tory",
        "cluster": "author",
        "control": "year",
        "against": "mouse:animal, cat dog",
        "towards": "king, queen",
        "away_from": "cat",
    },
    "periods of its own": {
        "by": "year",
        "where": "year=..1909\nyear=1910..1924\nyear=1925..",
        "cluster": "none",
    },
    "no groups": {},
}
WORDS = ["mouse", "k*|queen", "cat dog", "mouse:animal"]
CONCEPT = {"view": "concept", "concept": "pond, lake", "opposite": "king"}
SEARCH = {"view": "search", "text": "king", "other_words": "yes"}

# What a reader sees of a view, apart from what only works with a server.
SEEN = """() => ["h1", "#question", "main", "footer"].flatMap(selector => {
    const copy = document.querySelector(selector).cloneNode(true);
    for (const part of copy.querySelectorAll(".unprinted, .hit")) part.remove();
    const marks = [...copy.querySelectorAll("circle, polyline, polygon, line")];
    return [...copy.textContent.split("."), ...marks.map(mark => mark.outerHTML)];
})"""
# A view does not wait for the model's description, which its footer gains later.
KNOWS_THE_MODEL = "() => document.querySelector('#citation').textContent.includes('Robust Gram')"


@pytest.fixture(scope="module")
def served(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("same answers & more")
    (folder / "mouse").write_text("king\n")  # which must not be taken for a file of words
    with exploring(archive, "--metadata", archive / "letters.csv", *FLAGS, cwd=folder) as explorer:
        senses = explorer.result("senses", word="mouse")
        animals = [
            str(sense["clusters"][0])
            for sense in senses["kinds"]
            if {"cat", "dog", "goat"} & set(sense["words"])
        ]
        clusters = "\n".join(animals)
        explorer.result(
            "rename", word="mouse", clusters=clusters, new="animal", layout=senses["layout"]
        )
        explorer.result("describe", name="title", new="Letters home")
        explorer.result("describe", name="source", new="The county archive")
        yield explorer


@pytest.fixture
def run_shown(tab, served, command):
    """Run the command that a part of the view shows, and return its rows."""

    def run_shown(part):
        line = shlex.split(tab.text_content(f"{part} .commands code"))
        return json.loads(command(line[1], "--json", *line[2:], cwd=served.folder).stdout)

    return run_shown


def assert_same(shown_rows, printed_rows, *columns):
    assert len(shown_rows) == len(printed_rows) > 0
    for shown, printed in zip(shown_rows, printed_rows, strict=True):
        for column in columns:
            value = printed.get(column)
            if isinstance(value, float):
                assert float(shown[column]) == pytest.approx(value, rel=1e-3), column
            elif isinstance(value, list):
                assert shown[column] == "; ".join(value), column
            else:
                assert shown[column].lower() == str("" if value is None else value).lower(), column


def check_verdict(tab, word, printed_rows):
    (row,) = [row for row in printed_rows if row["word"] == word]
    text = tab.text_content(".difference")
    assert f"Effect {row['effect']:.2f} ({row['low']:.2f} to {row['high']:.2f})" in text
    assert ("q < 0.001" if row["q"] < 0.001 else f"q = {row['q']:.3f}") in text
    assert ("differ by more than chance would explain" in text) == row["significant"]
    for side, block in zip("ab", tab.locator(".difference .pair > div").all(), strict=True):
        assert f"{row[f'count_{side}']:,} uses" in block.inner_text()
        drivers = row[f"drivers_{side}"] if row["significant"] else []
        shown_words = block.locator("a.word").all_text_contents()
        assert sorted(shown_words) == sorted(row[f"neighbours_{side}"] + drivers)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_shown_command_gives_the_figures_of_its_view(tab, served, run_shown, name):
    question = QUESTIONS[name]
    for word in WORDS if name == "periods" else [WORDS[0], WORDS[-1]]:
        served.open(tab, word=word, **question)
        shown = saved_rows(tab, ".frequency .csv")
        assert_same(shown, run_shown(".frequency"), "span", "count", "rate", "low", "high", "p")
        listed = tab.locator(".collocates tbody .listed").all_text_contents()
        assert listed == [
            f"{row['collocate']} ({row['count']})" for row in run_shown(".collocates")
        ]
        n_commands = 2
        if question:
            columns = "span", "against", "similarity", "low", "usual_low", "trend_p", "neighbours"
            assert_same(saved_rows(tab, ".trace .csv"), run_shown(".trace"), *columns)
            check_verdict(tab, word, run_shown(".difference"))
            n_commands += 2
        if ":" not in word:
            columns = "kind", "span", "count", "share", "low", "q", "words"
            assert_same(saved_rows(tab, ".kinds .csv"), run_shown(".kinds"), *columns)
            n_commands += 1
        assert tab.locator(".commands code").count() == n_commands

    passage_links = [".kind > .note a", ".collocates tbody .listed a:not(.word)"]
    for selector in passage_links + [".difference h4 a"] * bool(question):
        served.open(tab, word="mouse", **question)
        tab.click(f"{selector} >> nth=-1")
        settled(tab, "Passages of")
        assert "Passages 1 to" in tab.inner_text("main"), selector
        places = [(row["file"], row["match"]) for row in saved_rows(tab, "main .csv")]
        printed = [(row["file"].rpartition("texts")[2], row["match"]) for row in run_shown("main")]
        assert sorted(places) == sorted((f"texts{file}", match) for file, match in printed)

    served.open(tab, **SEARCH, **question)
    assert_same(saved_rows(tab, "main .csv"), run_shown("main"), "passage", "similarity")
    if question:
        served.open(tab, **CONCEPT, **question)
        assert_same(saved_rows(tab, ".scores .csv >> nth=0"), run_shown("main"), "score", "low")
        served.open(tab, view="keywords", **question)
        assert_same(saved_rows(tab, "main .csv"), run_shown("main"), "word", "log_ratio", "q")
        served.open(tab, view="differences", **question)
        assert_same(saved_rows(tab, "main .csv"), run_shown("main"), "word", "effect", "q", "flag")


def data_in(page):
    return json.loads(re.search(r'application/json">(.*)</script>', page.read_text("utf-8"))[1])


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_sent_page_is_what_was_seen(tab, served, command, tmp_path, name):
    question = QUESTIONS[name]
    seen = {}
    served.open(tab, view="texts", **question)
    for word in WORDS:
        look_up(tab, word)
        tab.wait_for_function(KNOWS_THE_MODEL)
        seen[f"word={word}"] = tab.evaluate(SEEN)
    views = [CONCEPT, SEARCH] + [{"view": "keywords"}, {"view": "differences"}] * bool(question)
    for view in views:
        served.open(tab, **view, **question)
        tab.wait_for_function(KNOWS_THE_MODEL)
        seen[f"view={view['view']}"] = tab.evaluate(SEEN)

    tab.click("#tab-send")
    tab.check("#with-passages")
    page = download(tab, "#write-page").rename(tmp_path / "sent.html")
    line = shlex.split(tab.text_content("#sent .commands code"))
    for address, on_screen in seen.items():
        tab.goto("about:blank")
        tab.goto(f"{page.as_uri()}#{address}")
        settled(tab)
        assert tab.evaluate(SEEN) == on_screen, address

    command(*line[1:], cwd=served.folder)
    sent = data_in(page)
    if name == "periods of its own":
        # The command names the study of the picked documents, which knows nothing of the others.
        assert "left out 1 document" in sent["grouping"]["notices"].pop(0)
    assert data_in(served.folder / "page.html") == sent
    text = page.read_text("utf-8")
    assert served.folder.name not in text
    if name == "two parties":
        assert "adical" not in text  # only the third party has this word, and this name


def test_a_sent_page_without_passages_quotes_and_names_nothing(served):
    asked = {"words": "mouse\ncat dog", "concepts": "pond / king", "searches": "king"}
    text = served.result("page", **QUESTIONS["periods"], cluster="author", **asked)["text"]
    data = re.search(r'application/json">(.*)</script>', text)[1]
    assert '"kind":"animal"' in data
    assert not re.search(r"Mouse|King|\.txt|writer \d", data)


def test_a_sent_page_links_only_to_passages_that_it_holds(tab, served, tmp_path, monkeypatch):
    page = tmp_path / "page.html"
    asked = {"words": "mouse", "passages": "yes", **QUESTIONS["periods"]}
    page.write_text(served.result("page", **asked)["text"], "utf-8")
    links = set()
    for address in ("word=mouse", "view=differences", "view=keywords"):
        tab.goto(f"{page.as_uri()}#{address}")
        settled(tab)
        links |= set(tab.eval_on_selector_all("a[href*=passages]", "all => all.map(a => a.href)"))
    assert len(links) > 3
    for link in links:
        tab.goto(link)
        settled(tab, "Passages of")
        assert tab.locator(".passages blockquote").count() > 0, link
