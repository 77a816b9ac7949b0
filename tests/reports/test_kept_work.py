"""Nothing that a reader does in `explore` is lost: not by Back, a second tab, or a restart."""

import json
import shutil
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.explorer import edits, views
from robustgram.explorer.asked import Asked
from robustgram.explorer.jobs import Job
from robustgram.explorer.sense_book import read_given_labels
from robustgram.explorer.texts import Texts
from robustgram.explorer.workbench import Workbench
from robustgram.formats.workbench_file import Notes, read_notes, write_notes
from robustgram.runtime.progress import Progress

from exploring import FLAGS, download, exploring, look_up, saved_rows, settled, type_into

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning"),
]
BY_DECADE = {"by": "year", "step": "10"}
OPTIONS = {"dim": 8, "sample": 0, "epochs": 5}


@pytest.fixture
def home(archive, tmp_path, monkeypatch):
    """A working folder with its own copy of the texts."""
    shutil.copytree(archive, tmp_path / "texts")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def served(archive, tmp_path_factory):
    with exploring(archive, *FLAGS, cwd=tmp_path_factory.mktemp("kept")) as explorer:
        explorer.result("prepare", **BY_DECADE)
        yield explorer


@pytest.fixture
def second_tab(tab):
    page = tab.context.new_page()
    yield page
    page.close()


def name_sense(tab, cluster, name):
    type_into(tab, f"#sense-name-{cluster}", name)
    tab.keyboard.press("Enter")
    tab.wait_for_selector(f".kind h4 :text-is('{name}')")


def sizes_of_senses(tab):
    return [int(text.split()[0]) for text in tab.locator(".kind > .note a").all_text_contents()]


def opened(corpus="texts", **options):
    """What the server holds, once its study is saved."""
    workbench = Workbench(Texts(corpus, None, OPTIONS | options, Progress()))
    call(views.model, workbench)
    return workbench


def call(handler, workbench, **fields):
    job = Job(lambda job: handler(workbench, job, Asked(**fields)))
    job.done.wait()
    if "error" in job.outcome:
        raise RobustgramError(job.outcome["error"])
    return job.outcome["result"]


def rename(workbench, word, cluster, name, **question):
    layout = call(views.senses, workbench, word=word, **question)["layout"]
    call(edits.rename, workbench, word=word, clusters=cluster, new=name, layout=layout, **question)


def names_of(workbench, word, **question):
    return [
        sense["kind"] for sense in call(views.senses, workbench, word=word, **question)["kinds"]
    ]


def test_the_same_command_finds_everything_and_notices_changed_texts(tab, home):
    with exploring("texts/", *FLAGS, cwd=home) as first_day:
        tab.goto(first_day.address)
        tab.click(".use-table")
        tab.wait_for_selector(".columns tbody :text-is('party')")
        type_into(tab, "#texts-title", "Letters <home>")
        type_into(tab, "#texts-source", "The county archive")
        tab.click("#tab-lists")
        type_into(tab, "#new-list-name", "Court")
        type_into(tab, "#new-list-words", "king, queen")
        tab.click("#save-list")
        tab.wait_for_selector("#list-0")
        tab.click("#change-question")
        type_into(tab, "#ask-step", "20 years")
        tab.select_option("#list-for-against", label="Court")
        tab.click("#ask")
        look_up(tab, "mouse")
        name_sense(tab, 0, "animal")
        tab.click(".kind >> nth=1 >> .move >> nth=0")
        tab.wait_for_selector("#moved")
        sizes = sizes_of_senses(tab)
    study = home / "texts.study"
    saved_time = study.stat().st_mtime_ns
    type_into(tab, "#sense-name-2", "too late")
    tab.wait_for_selector(".kind .refusal:has-text('cannot reach robustgram')")

    with exploring("texts", *FLAGS, cwd=home) as second_day:
        tab.goto(second_day.address)
        look_up(tab, "mouse")
        assert tab.inner_text("header") == "Letters <home>\n\nSource: The county archive"
        assert "steps of 20" in tab.inner_text("#question-line")
        assert "against king, queen" in tab.inner_text("#question-line")
        assert (tab.input_value("#sense-name-0"), sizes_of_senses(tab)) == ("animal", sizes)
        assert "You have moved 1 passage" in tab.inner_text("#moved")
        figure = download(tab, ".frequency .svg").read_text("utf-8")
        table = saved_rows(tab, ".frequency .csv")[0]["about_this_table"]
        for text in (figure.replace("&lt;", "<"), table, tab.inner_text("#citation")):
            assert "Letters <home" in text
            assert "county" in text
        assert study.stat().st_mtime_ns == saved_time

        (home / "texts" / "1935-late.txt").write_text("A mouse met the king and the queen.")
        tab.click("#tab-texts")
        assert "1935-late.txt" in tab.inner_text("#alerts:has(#reread)")
        tab.click("#reread")
        tab.wait_for_selector("#answer:has-text('243 documents')")
        look_up(tab, "mouse")
        assert tab.input_value("#sense-name-0") == "animal"
        assert tab.inner_text("#alerts") == ""
    assert "Read " not in second_day.log

    (home / "texts" / "undated.txt").unlink()
    with exploring("texts", *FLAGS, cwd=home) as third_day:
        tab.goto(third_day.address)
        assert "1 file gone" in tab.inner_text("main .notice >> nth=0")
        assert "242 documents" in tab.inner_text("#answer")
    assert len(list(home.glob("texts.workbench/earlier/*.study"))) == 2
    assert sorted(path.name for path in home.glob("*.workbench")) == ["texts.workbench"]


def test_typed_names_outlast_back_and_reload(tab, served):
    served.open(tab, word="cat", **BY_DECADE)
    look_up(tab, "king")
    type_into(tab, "#sense-name-0", "monarch")
    tab.keyboard.press("Tab")
    type_into(tab, "#sense-name-1", "=chess piece")
    tab.go_back()  # with no Enter, and at once
    settled(tab, "cat")
    tab.go_forward()
    settled(tab, "king")
    assert tab.locator(".kind h4").all_text_contents()[:2] == ["monarch", "=chess piece"]

    type_into(tab, "#sense-name-2", "third")
    tab.wait_for_selector(".kind .saving:has-text('Saved')")
    tab.click(".kind >> nth=2 >> .follow")
    settled(tab, "king:third")
    tab.go_back()
    tab.reload()
    settled(tab, "king")
    assert tab.input_value("#sense-name-2") == "third"
    assert "'=chess piece" in (served.folder / "texts.workbench/senses.csv").read_text("utf-8")


def test_a_name_that_starts_like_another_is_not_merged_but_an_equal_one_is(tab, served):
    served.open(tab, word="queen", **BY_DECADE)
    sizes = sizes_of_senses(tab)
    name_sense(tab, 0, "war")
    tab.click("#sense-name-1")
    tab.keyboard.type("warfare", delay=60)
    tab.keyboard.press("Enter")
    tab.wait_for_selector(".kind h4 :text-is('warfare')")
    assert sizes_of_senses(tab) == sizes

    type_into(tab, "#sense-name-2", "War")
    tab.keyboard.press("Enter")
    tab.wait_for_selector(".separate")
    assert sizes_of_senses(tab)[:2] == [sizes[0] + sizes[2], sizes[1]]
    tab.click(".separate")
    tab.wait_for_selector(".separate", state="detached")
    assert sizes_of_senses(tab) == sizes


def test_one_click_moves_a_passage_and_one_undoes_that(tab, served):
    served.open(tab, word="duke", **BY_DECADE)
    first, second, *others = sizes_of_senses(tab)
    tab.click(".kind > .note a >> nth=0")
    settled(tab, "Passages of duke")
    moved_text = tab.inner_text(".movable blockquote >> nth=2")
    tab.click(".movable >> nth=2 >> .move >> nth=0")
    tab.click(".movable .undo")
    tab.wait_for_selector(".undo", state="detached")
    tab.click(".movable >> nth=2 >> .move >> nth=0")
    tab.wait_for_selector(".undo")

    tab.go_back()
    settled(tab, "duke")
    assert sizes_of_senses(tab) == [first - 1, second + 1, *others]
    tab.reload()
    tab.click("#moved summary")
    assert tab.inner_text("#moved cite") in moved_text
    tab.click("#moved .undo")
    tab.wait_for_selector("#moved", state="detached")
    assert sizes_of_senses(tab) == [first, second, *others]


def test_two_tabs_cannot_overwrite_each_other(tab, second_tab, served):
    for page in (tab, second_tab):
        served.open(page, word="earl", **BY_DECADE)
    name_sense(tab, 0, "first tab")
    name_sense(second_tab, 1, "second tab")
    assert second_tab.input_value("#sense-name-0") == "first tab"

    type_into(tab, "#sense-name-1", "rival")  # this tab has not seen the other's name
    tab.wait_for_selector(".kind .refusal:has-text('named this sense “second tab”')")
    assert tab.input_value("#sense-name-1") == "rival"
    names = [sense["kind"] for sense in served.result("senses", word="earl")["kinds"]]
    assert names[:2] == ["first tab", "second tab"]
    tab.keyboard.press("Enter")
    tab.wait_for_selector(".kind h4 :text-is('rival')")

    for page in (tab, second_tab):
        served.open(page, view="texts", **BY_DECADE)
    type_into(tab, "#texts-title", "Mine")
    tab.wait_for_selector("h1:has-text('Mine')")
    type_into(second_tab, "#texts-source", "An archive")
    type_into(second_tab, "#texts-title", "Yours")
    second_tab.wait_for_selector(".description .refusal:has-text('changed the title to “Mine”')")
    status = served.result("status")
    assert (status["title"], status["source"]) == ("Mine", "An archive")


def test_a_move_or_a_list_of_another_tab_is_not_overwritten(served):
    passage = served.result("senses", word="baron")["kinds"][0]["passages"][0]
    move = {"word": "baron", "use": passage["use"], "old": "0"}
    served.result("move", **move, new="1")
    assert "Another tab has moved" in served.ask("move", **move, new="2")["error"]

    served.result("save_list", name="Farm", new="cat")
    assert "already a list" in served.ask("save_list", name="Farm", new="dog")["error"]
    assert served.ask("save_list", name="Farm", old="goat", new="")["present"] == "cat"


def test_the_list_of_documents_can_be_filled_in_and_added_as_columns(tab, home):
    with exploring("texts", *FLAGS, cwd=home) as explorer:
        tab.goto(explorer.address)
        table = download(tab, ".documents .csv").read_text("utf-8-sig")
        (home / "wrong.csv").write_text("file,genre\nnothing.txt,verse\nnone.txt,prose")
        tab.set_input_files("#add-table", home / "wrong.csv")
        assert "wrong.csv" in tab.inner_text("#add-table-errors .refusal")

        dated = table.replace('"texts/undated.txt","",""', '"texts/undated.txt","1905","1905"')
        (home / "mine.csv").write_text(dated, "utf-16")
        tab.set_input_files("#add-table", home / "mine.csv")
        tab.wait_for_selector("#problem-undated", state="detached")
        names = [column["name"] for column in explorer.result("overview")["columns"]]
    assert "year" in names
    assert len(list(home.glob("texts.workbench/columns-*"))) == 1


def test_names_given_in_one_part_hold_in_every_other(home):
    workbench = opened(metadata="texts/letters.csv")
    rename(workbench, "mouse", "0", "animal", where="year=..1919")
    assert names_of(workbench, "mouse", where="year=1920..")[0] == "animal"
    assert call(views.senses, workbench, word="mouse")["notices"] == []


def test_a_file_of_labels_is_taken_in_once_and_is_never_changed(home):
    given = home / "mine.csv"
    robustgram.senses("texts", "mouse", kinds=2, save_labels=given, **OPTIONS)
    given.write_text(given.read_text("utf-8").replace("mouse,1,", "mouse,first,"), "utf-8")
    content = given.read_bytes()
    workbench = opened()
    rename(workbench, "king", "0", "monarch")
    workbench.senses.take_in_once(read_given_labels(given))
    assert names_of(workbench, "mouse") == ["first", "2"]

    rename(workbench, "mouse", "1", "second")
    workbench.senses.take_in_once(read_given_labels(given))
    assert names_of(workbench, "mouse") == ["first", "second"]
    call(edits.forget_senses, workbench, word="mouse")
    assert (names_of(workbench, "mouse")[0], names_of(workbench, "king")[0]) == ("1", "monarch")
    earlier = [path.read_text("utf-8") for path in home.glob("texts.workbench/earlier/*.csv")]
    assert any("mouse,second," in text for text in earlier)
    assert given.read_bytes() == content


def test_a_damaged_table_of_senses_stops_no_count_and_is_not_written_over(home):
    workbench = opened()
    workbench.senses.path.write_text("my notes")
    assert call(views.frequency, workbench, word="cat")["rows"][0]["count"] > 100
    with pytest.raises(RobustgramError, match=r"senses\.csv"):
        rename(workbench, "cat", "0", "pet")
    assert workbench.senses.path.read_text() == "my notes"


def test_another_s_file_keeps_its_name_and_other_options_get_their_own_study(home):
    (home / "texts.study").write_text("mine")
    rename(opened(), "cat", "0", "pet")
    with_other_options = opened(dim=4)
    assert with_other_options.texts.whole.path.name == "texts-3.study"
    assert names_of(with_other_options, "cat")[0] == "pet"
    assert opened(threads=2).texts.whole.path.name == "texts-2.study"
    assert (home / "texts.study").read_text() == "mine"


def test_work_inside_the_folder_of_texts_is_not_read_as_texts(home, monkeypatch):
    monkeypatch.chdir(home / "texts")
    rename(opened("."), "cat", "0", "pet")
    again = opened(".")
    assert (again.texts.changes(), again.texts.news) == ("", "")
    assert robustgram.Study(".").info()["documents"] == 242


def test_the_work_is_found_after_all_is_moved(home, monkeypatch):
    rename(opened(), "cat", "0", "pet")
    (home / "elsewhere").mkdir()
    for name in ("texts", "texts.study", "texts.workbench"):
        (home / name).rename(home / "elsewhere" / name)
    workbench = opened("elsewhere/texts")
    assert (names_of(workbench, "cat")[0], workbench.texts.news) == ("pet", "")


def test_texts_in_memory_are_known_by_their_content(home):
    texts = [path.read_text("utf-8") for path in sorted(home.glob("texts/19*.txt"))]
    rename(opened(texts), "cat", "0", "pet")
    assert names_of(opened(texts), "cat")[0] == "pet"
    assert names_of(opened(texts[1:]), "cat")[0] == "1"


def test_texts_that_cannot_be_read_leave_nothing_behind(home):
    with pytest.raises(RobustgramError, match="nowhere"):
        opened("nowhere")
    with pytest.raises(RobustgramError):
        opened(column="absent")
    assert [path.name for path in home.iterdir()] == ["texts"]


def test_report_takes_the_title_that_was_typed(home):
    workbench = opened()
    call(edits.describe, workbench, name="title", new="Letters home")
    robustgram.report(None, "page.html", corpus="texts.study", by="none")
    assert '"title":"Letters home"' in (home / "page.html").read_text("utf-8")


@pytest.mark.parametrize("text", ["", 'Ünï\n"\\', "\ud83d", "\u2028=1+1"])
def test_notes_come_back_as_they_were(tmp_path, text):
    notes = Notes(title=text, lists={text: text}, words=[text])
    write_notes(tmp_path, notes)
    assert read_notes(tmp_path) == notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": 1,,', "damaged at line 2"),
        ('{"format": 1, "lists": 5}', "damaged"),
        ("[]", "damaged"),
        (json.dumps({"format": 2}), "later robustgram"),
    ],
)
def test_damaged_notes_are_named(tmp_path, text, message):
    (tmp_path / "notes.json").write_text(text)
    with pytest.raises(RobustgramError, match=message):
        read_notes(tmp_path)


def test_the_notes_of_format_1_open():
    notes = read_notes(Path(__file__).parents[1] / "released" / "workbench-1")
    assert (notes.title, notes.lists) == ("Letters home", {"Court": "king, queen"})
    assert notes.moves == {"mouse": {"abcdefghij": 1}}
