"""The views and the form of `explore`, as a reader uses them in headless Chromium."""

import re

import pytest

from exploring import FLAGS, download, exploring, look_up, saved_rows, settled, type_into

BY_DECADE = {"by": "year", "step": "10"}
CONCEPT = {"view": "concept", "concept": "pond, lake", "opposite": "king"}
VIEWS = [
    {"view": "texts"},
    {"word": "mouse"},
    {"view": "passages", "word": "mouse", "clusters": "0"},
    {"view": "differences"},
    {"view": "keywords"},
    CONCEPT,
    CONCEPT | {"view": "scored"},
    {"view": "search", "text": "the king and queen"},
    {"view": "map"},
    {"view": "lists"},
    {"view": "send"},
]


@pytest.fixture(scope="module")
def served(archive, tmp_path_factory):
    arguments = archive, "--metadata", archive / "letters.csv", *FLAGS
    with exploring(*arguments, cwd=tmp_path_factory.mktemp("workbench")) as explorer:
        explorer.result("prepare", **BY_DECADE)  # so that no page waits for compiling
        yield explorer


def number_in(text):
    return int(re.search(r"[\d,]+", text)[0].replace(",", ""))


def test_the_first_screen_lists_every_document_and_names_those_to_check(tab, served):
    tab.goto(served.address)
    settled(tab, "The texts")
    assert "242 documents" in tab.inner_text("#answer")
    assert "from 1900 to 1939" in tab.inner_text("#answer")
    assert "texts/scan.png" in tab.inner_text("#problem-skipped")
    assert "texts/undated.txt" in tab.inner_text("#problem-undated")
    assert "1931-reprint.txt repeats texts/1900-letter-1.txt" in tab.inner_text("#problem-copy")

    rows = saved_rows(tab, ".documents .csv")
    assert len(rows) == tab.locator(".documents tbody tr").count() == 242
    first = [rows[0][name] for name in ("file", "year", "author", "party", "words_of_text")]
    assert first == ["texts/1900-letter-0.txt", "1900", "writer 0", "Whig", "40"]
    type_into(tab, "#document-filter", "undated")
    tab.wait_for_selector("#document-count:has-text('1 to 1 of 1')")
    assert tab.evaluate("document.activeElement.value") == "undated"
    tab.click(".documents tbody summary")
    tab.wait_for_selector(".documents blockquote:has-text('The king has a cat, and')")

    tab.click(".groups tbody a >> nth=0")
    tab.wait_for_selector("#document-count:has-text('of 30 in 1900–1904')")


def test_the_whole_question_is_asked_in_the_form(tab, served):
    served.open(tab, word="mouse", **BY_DECADE)
    tab.click("#change-question")
    unexplained = "form .field :is(input, select)[id^=ask-]:not([aria-describedby], [aria-label])"
    assert tab.locator(unexplained).count() == 0
    tab.select_option("#ask-by", "party")
    tab.check("#ask-groups [value=Whig]")
    tab.check("#ask-groups [value=Tory]")
    tab.click("#add-condition")
    tab.select_option(".condition select", "year")
    type_into(tab, ".condition input >> nth=0", "1910")
    tab.select_option("#ask-cluster", "author")
    tab.select_option("#ask-control", "year")
    type_into(tab, "#ask-against", "cat dog, h[o,a]rse")
    tab.click("#ask")
    tab.wait_for_selector("#question-line:has-text('grouped by party')")
    settled(tab, "mouse")
    question = (
        "Question: The documents whose year is 1910 or above, and whose party is Tory or Whig are "
        "grouped by party. Each author counts as one source. Only texts that are alike in year "
        "are compared. Words are measured against cat dog, h[o,a]rse."
    )
    assert tab.inner_text("#question-line") == question
    shown = {(row["span"], row["against"]) for row in saved_rows(tab, ".trace .csv")}
    assert shown == {(span, word) for span in ("Tory", "Whig") for word in ("cat dog", "h[o,a]rse")}

    tab.reload()
    settled(tab, "mouse")
    tab.click("#change-question")
    address = tab.url
    tab.click("#ask")  # the form was filled from the address, so it asks the same again
    settled(tab, "mouse")
    assert (tab.inner_text("#question-line"), tab.url) == (question, address)
    tab.go_back()
    tab.wait_for_selector("#question-line:has-text('by year in steps of 10')")


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("step", "40 yards", "The length of each period must be a number"),
        ("step", "500 years", "shorter periods"),
        ("against", "kign", "Did you mean 'king'"),
        ("towards", "king", "needs words at both its ends"),
    ],
)
def test_a_refusal_stands_by_its_field_and_leaves_no_answer(tab, served, field, typed, message):
    served.open(tab, word="mouse", **BY_DECADE)
    tab.click("#change-question")
    type_into(tab, f"#ask-{field}", typed)
    tab.keyboard.press("Enter")
    refused_field = "away_from" if field == "towards" else field
    tab.wait_for_selector(f"#ask-{refused_field}-errors .refusal")
    tab.wait_for_selector("main .refusal")
    assert message in tab.inner_text(f"#ask-{refused_field}-errors")
    assert "--" not in tab.inner_text("main")
    assert tab.locator("#answer, main svg, #method").count() == 0
    assert tab.evaluate("document.activeElement.id") == f"ask-{refused_field}"


def test_words_are_understood_as_people_type_them(tab, served):
    served.open(tab, view="texts", by="year", step="20 years")
    assert "in steps of 20" in tab.inner_text("#question-line")
    for typed, word in [
        ("Mouse.", "mouse"),
        ("king, Queen", "king|queen"),
        ('"cat dog"', "cat dog"),
        ("k?ng qu[e,a]en|duke", "k?ng qu[e,a]en|duke"),
    ]:
        look_up(tab, typed, word)
        assert tab.inner_text("#heading") == word
        assert tab.locator("#answer").count() == 1
    look_up(tab, "muose")
    assert "Did you mean 'mouse'" in tab.inner_text("main .refusal")
    assert (tab.locator("#answer").count(), tab.input_value("#query")) == (0, "muose")


def test_a_word_s_view_opens_with_the_answer_and_ends_with_the_method(tab, served):
    served.open(tab, word="mouse", **BY_DECADE)
    assert "changed, most of all somewhere between 1910 and 1929" in tab.inner_text("#answer")
    classes = tab.eval_on_selector_all("main section", "all => all.map(each => each.className)")
    assert classes == ["trace", "difference", "frequency", "collocates", "kinds", "passages"]
    assert "not the similar words" in tab.inner_text(".collocates")
    assert "Left out 1 document where 'year'" in tab.inner_text("#question-notices")
    assert "score bootstrap" in tab.inner_text("footer #method")


@pytest.mark.parametrize("question", [BY_DECADE, {"by": "party"}, {}])
def test_every_count_leads_to_just_so_many_passages(tab, served, question):
    links = [
        ({"word": "king"}, ".frequency tbody a"),
        ({"word": "king"}, ".collocates td.number a"),
        ({"word": "king"}, ".kind > .note a"),
    ]
    if question:
        links += [
            ({"word": "king"}, ".difference h4 a >> nth=0"),
            ({"word": "king"}, ".difference h4 a >> nth=1"),
            ({"view": "differences"}, "#ranking td.list > a >> nth=1"),
            ({"view": "keywords"}, ".keywords td.number a >> nth=0"),
            ({"view": "keywords"}, ".keywords td.number a >> nth=-1"),
        ]
    for view, selector in links:
        served.open(tab, **view, **question)
        count_link = tab.locator(selector).first
        count = number_in(count_link.text_content())
        count_link.dispatch_event("click")
        settled(tab, "Passages of")
        rows = saved_rows(tab, "main .csv")
        assert f"of {len(rows):,}" in tab.inner_text("#passage-count")
        assert sum(row["counted"] == "true" for row in rows) == count, selector


def test_passages_are_paged_and_those_of_a_collocate_have_both_words(tab, served):
    served.open(tab, view="passages", word="mouse", **BY_DECADE)
    tab.click("#last")
    tab.wait_for_selector("#last[aria-disabled=true]")
    assert "year: 1939" in tab.inner_text(".passages cite >> nth=-1")
    tab.click("#to-word")
    settled(tab, "mouse")
    collocate = tab.inner_text(".collocates tbody a.word >> nth=0")
    tab.click(".collocates tbody .listed a:not(.word) >> nth=0")
    settled(tab, "Passages of")
    marked = {text.lower() for text in tab.locator("mark").all_text_contents()}
    assert marked == {"mouse", collocate}
    assert tab.inner_text("#passage-count").endswith("in 1900–1909.")


def test_the_download_of_collocates_has_more_than_the_screen(tab, served):
    served.open(tab, word="pond", **BY_DECADE)
    n_shown = tab.locator(".collocates tbody .listed").count()
    rows = saved_rows(tab, ".collocates .csv")
    assert len(rows) > n_shown > 0
    assert {"cat", "king", "lake"} <= {
        row["collocate"] for row in rows if row["span"] == "1930–1939"
    }


@pytest.mark.parametrize(
    ("view", "field", "table"),
    [("differences", "[name=filter]", "#ranking"), ("keywords", "#keyword-filter", ".keywords")],
)
def test_a_filter_keeps_the_focus_from_key_to_key(tab, served, view, field, table):
    served.open(tab, view=view, **BY_DECADE)
    tab.click(field)
    tab.keyboard.type("prince", delay=40)
    tab.wait_for_url("**filter=prince*")
    tab.reload()
    settled(tab)
    assert tab.input_value(field) == "prince"
    assert tab.locator(f"{table} tbody th").all_text_contents() == ["prince"]


def test_key_words_a_concept_and_a_search_find_what_was_planted(tab, served):
    served.open(tab, view="keywords", **BY_DECADE)
    assert tab.inner_text(".keywords tbody th >> nth=0") == "pond"

    tab.click("#tab-concept")
    type_into(tab, "#ask-concept", "king, queen")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#concept-name:has-text('king, queen')")
    assert len(saved_rows(tab, "text=each document’s score")) == 242
    tab.click("text=Read more passages with a high score")
    settled(tab, "by their score")
    assert "Duke" in tab.inner_text(".passages blockquote >> nth=0")

    tab.click("#tab-search")
    type_into(tab, "#ask-text", "goat")
    tab.check("[name=other_words]")
    tab.click("#ask-for-search")
    first_match = tab.inner_text(".matches blockquote >> nth=0")
    assert "Goat" not in first_match
    tab.click("#tab-concept")
    tab.wait_for_selector("#concept-name:has-text('king, queen')")


def test_a_figure_carries_the_question_and_the_names_of_the_poles(tab, served):
    served.open(tab, word="mouse", towards="king, queen", away_from="cat", **BY_DECADE)
    drawing = download(tab, ".trace .svg").read_text("utf-8")
    for told in ("↑ towards king, queen", "↓ towards cat", "grouped by year"):
        assert told in re.sub("</text><text[^>]*>", " ", drawing)


def test_the_page_shows_the_progress_and_cancels(tab, served):
    cancelled = []

    def answer(route):
        if route.request.method == "DELETE":
            cancelled.append(route.request.url)
        going = {"done": False, "job": 0, "share": 0.25}
        route.fulfill(json={"done": True, "error": "It was cancelled."} if cancelled else going)

    def is_slow(url):
        return url.endswith(("/ask/map", "/jobs/0"))

    served.open(tab, view="texts", **BY_DECADE)
    tab.route(is_slow, answer)
    tab.click("#tab-map")
    tab.wait_for_selector("#work:has-text('Drawing the map') progress[value='0.25']")
    tab.click("#cancel")
    tab.wait_for_selector("main .refusal:has-text('cancelled')")
    tab.unroute(is_slow)
    assert (len(cancelled), tab.is_visible("#work")) == (1, False)


@pytest.mark.parametrize(("width", "scheme"), [(1100, "light"), (360, "dark")])
def test_every_view_fits_its_width_and_passes_axe(tab, served, faults, width, scheme):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    for view in VIEWS:
        # Fewer documents make a shorter table, which axe checks sooner.
        narrowing = {"text": "1931"} if view.get("view") == "texts" else {}
        served.open(tab, **view, **narrowing, **BY_DECADE)
        if view.get("view") == "lists":
            tab.click("#change-question")
            tab.click("#add-condition")
            tab.select_option("#ask-by", "party")
        assert tab.locator("main .refusal").count() == 0, view
        assert tab.evaluate("document.documentElement.scrollWidth") == width, view
        assert faults(tab) == [], view
