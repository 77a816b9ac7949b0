"""`explore`, as a reader finds it in headless Chromium, and as other programs would."""

import asyncio
import csv
import http.client
import json
import queue
import shlex
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from starlette.requests import Request

import robustgram
from robustgram.analysis.results.result import Question
from robustgram.analysis.senses.finder import QueryFinder
from robustgram.analysis.study.holder import data_of
from robustgram.analysis.study.opening import StudyRequest, open_study
from robustgram.analysis.views.commands import CommandWriter
from robustgram.corpus.encoded import Extras
from robustgram.explorer.asked import Asked
from robustgram.explorer.guard import reason_to_refuse
from robustgram.explorer.jobs import Job
from robustgram.explorer.overview import first_question
from robustgram.explorer.session import Session
from robustgram.runtime.progress import Progress

pytestmark = pytest.mark.slow
FLAGS = ["--numbers", "drop", "--dim", "8", "--sample", "0", "--epochs", "5"]


@pytest.fixture(scope="module")
def served(letters, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    line = [sys.executable, "-m", "robustgram", "explore", letters, *FLAGS, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, **pipes) as process:
        parts = urlsplit(address := process.stdout.readline().strip())
        token = parts.query.removeprefix("token=")

        def send(method, path, body=None, **headers):
            link = http.client.HTTPConnection(parts.netloc)
            link.request(method, path, body, {"Authorization": f"Bearer {token}"} | headers)
            with link.getresponse() as reply:
                return reply.status, reply.read().decode()

        def ask(question, **given):
            state = json.loads(send("POST", f"/ask/{question}", json.dumps(given))[1])
            while not state["done"]:
                state = json.loads(send("GET", f"/jobs/{state['job']}")[1])
            return state

        assert "result" in ask("model", by="year", step="5")  # so that no page waits for compiling
        yield SimpleNamespace(address=address, send=send, ask=ask, folder=folder, pid=process.pid)
        if sys.platform == "win32":  # where Ctrl-C cannot be sent to one process
            process.kill()
            return
        process.send_signal(signal.SIGINT)
        log = process.communicate(timeout=20)[1]
        assert "Traceback" not in log, log
        assert process.returncode == 130


def settled(tab, heading):
    tab.wait_for_selector(f"main:not([aria-busy]) #heading:has-text('{heading}')")


def search(tab, word):
    tab.fill("#query", word)
    tab.press("#query", "Enter")


def download(tab, button):
    with tab.expect_download() as saving:
        tab.click(button)
    return saving.value.path()


def test_it_listens_on_loopback_and_refuses_strangers(served):
    connections = psutil.Process(served.pid).net_connections()
    assert {own.laddr.ip for own in connections if own.status == "LISTEN"} == {"127.0.0.1"}
    assert served.send("GET", "/")[0] == 200
    for headers in (
        {"Authorization": ""},
        {"Authorization": "Bearer é"},
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        for method, path in (("GET", "/"), ("POST", "/ask/overview"), ("DELETE", "/jobs/1")):
            assert served.send(method, path, "{}", **headers)[0] == 403


def test_a_request_cannot_name_a_file(served):
    (secret := served.folder / "words.txt").write_text("cat\n")
    for given in ({"word": str(secret)}, {"word": "dog", "against": ["words.txt"]}):
        assert "lacks 1 word" in served.ask("word", **given)["error"]
    for given in (
        {"model": str(secret)},
        {"labels": "a.csv"},
        {"against": "words.txt"},
        {"word": 5},
    ):
        assert "Cannot use" in served.ask("word", **given)["error"]
    assert (
        served.send("POST", "/ask/_trained", "{}")[0] == served.send("GET", "/words.txt")[0] == 404
    )
    assert served.send("POST", "/ask/word", "[" * 100_000)[0] == 400


def test_phrases_and_patterns_are_asked_about_and_measured_against(tab, served, command):
    tab.goto(served.address)
    settled(tab, "The texts")
    search(tab, "k?ng qu[e,a]en|duke")
    settled(tab, "k?ng qu[e,a]en|duke")
    tab.click("#question summary")
    tab.fill("#ask-against", "cat dog, h[o,a]rse")
    tab.click("#ask")
    tab.wait_for_selector("main > .commands:has-text('cat dog')")
    shown = list(csv.DictReader(download(tab, ".trace .csv").read_text("utf-8-sig").splitlines()))
    assert {row["against"] for row in shown} == {"cat dog", "h[o,a]rse"}
    line = tab.inner_text("main > .commands code >> nth=0")
    assert "--words 'k?ng qu[e,a]en|duke' --against 'cat dog' 'h[o,a]rse'" in line
    printed = json.loads(command(*shlex.split(line)[1:], "--json").stdout)
    assert [int(row["count"]) for row in shown] == [row["count"] for row in printed]

    near = served.ask("passages", word="k?ng queen", near="duke ear[l]")
    assert "'k?ng queen' --near 'duke ear[l]'" in near["result"]["commands"][0]


def test_a_command_for_windows_quotes_what_its_shells_would_act_on(monkeypatch):
    monkeypatch.setattr("robustgram.analysis.views.commands.os", SimpleNamespace(name="nt"))
    words = ["a|b", "x[^s]", "free trade|tariff", "wom?n"]
    line = CommandWriter([]).line(Question("trace", {"words": words}))
    assert line == 'robustgram trace CORPUS --words "a|b" "x[^s]" "free trade|tariff" wom?n'


def test_from_the_texts_to_a_word_and_its_passages(tab, served, faults, command):
    tab.goto(served.address)
    settled(tab, "The texts")
    assert "240 documents" in tab.inner_text("#answer")
    assert "40 values: 1900, 1901" in tab.inner_text(".read")
    assert tab.locator(".groups tbody tr").count() == 8
    assert faults(tab) == []

    search(tab, "Mouse")
    settled(tab, "mouse")
    assert tab.inner_text("#answer").startswith(
        "The use of this word changed, most of all somewhere between 1915 and 1924"
    )
    assert "tested alone" in tab.inner_text(".difference")
    tab.click("#question summary")
    tab.fill("#ask-step", "20")
    tab.select_option("#ask-cluster", "author")
    tab.fill("#ask-against", "cat, king")
    tab.click("#ask")
    tab.wait_for_selector("main > .commands:has-text('--step 20 --cluster author')")
    tab.wait_for_selector(".kind")
    assert faults(tab) == []
    shown = list(csv.DictReader(download(tab, ".trace .csv").read_text("utf-8-sig").splitlines()))
    line = shlex.split(tab.inner_text("main > .commands code >> nth=0"))[1:]
    printed = json.loads(command(*line, "--json").stdout)
    assert [float(row["similarity"]) for row in shown] == pytest.approx(
        [row["similarity"] for row in printed], abs=1e-3
    )

    tab.click(".trace rect.hit >> nth=1")
    settled(tab, "Passages of mouse")
    count = int(shown[-1]["count"])
    assert tab.inner_text("#passage-count") == f"Passages 1 to 50 of {count} in 1920–1939."
    tab.click("#last")
    tab.wait_for_selector(f"#passage-count:has-text('to {count} of')")
    cites = tab.locator(".passages cite").all_text_contents()
    years = [int(cite.split("year: ")[1][:4]) for cite in cites]
    assert (years, years[-1], "author: writer" in cites[0]) == (sorted(years), 1939, True)
    line = shlex.split(tab.inner_text(".commands code"))[1:]
    tab.click("#to-word")
    settled(tab, "mouse")
    tab.click(".difference .to-passages >> nth=0")
    settled(tab, "Passages of mouse")
    assert len({text.lower() for text in tab.locator("mark").all_text_contents()}) == 2
    assert faults(tab) == []
    assert len(json.loads(command(*line, "--json").stdout)) == count


def test_a_passage_cites_only_the_columns_of_the_question(served):
    for cluster, cited in (("none", ["year"]), ("author", ["year", "author"])):
        listing = served.ask("passages", word="cat", by="year", cluster=cluster)["result"]
        assert [cell.partition(":")[0] for cell in listing["rows"][0]["cited"]] == cited


def test_an_error_shows_its_message_and_leaves_the_view(tab, served):
    tab.goto(served.address + "#word=k*|queen")
    settled(tab, "k*|queen")
    assert "Your search stands for" in tab.inner_text("main")
    search(tab, "muose")
    tab.wait_for_selector("#error:has-text(\"Did you mean 'mouse'\")")
    assert (tab.inner_text("#heading"), tab.input_value("#query")) == ("k*|queen", "muose")


def test_kinds_are_named_saved_and_sent(tab, served, letters, faults, command, tmp_path):
    tab.set_viewport_size({"width": 360, "height": 800})
    tab.goto(served.address + "#word=mouse")
    tab.wait_for_selector(".names")
    for label in tab.locator(".names label").all():
        farm = any(word in label.inner_text() for word in ("cat", "dog", "horse", "sheep", "goat"))
        label.locator("input").fill("<b>animal" if farm else "courtier")
    path = download(tab, "#save-kinds").rename(tmp_path / "kinds.csv")
    assert sorted(tab.locator(".kind h4").all_text_contents()) == ["<b>animal", "courtier"]
    sizes = [int(text.split()[0]) for text in tab.locator(".kind .note a").all_text_contents()]
    done = command("senses", letters, "--words", "mouse", "--labels", path, *FLAGS, "--json")
    assert [row["count"] for row in json.loads(done.stdout)] == sizes
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.click(".kind .note a >> nth=0")
    tab.wait_for_selector(f"#passage-count:has-text('of {sizes[0]} in the sense cluster')")

    tab.click("nav >> text=Differences")
    settled(tab, "changed most")
    assert tab.inner_text("#ranking tbody th >> nth=0") == "mouse"
    tab.click("#ranking tbody th a >> nth=0")
    tab.wait_for_selector(".difference:has-text('number 1 of the')")
    tab.click("nav >> text=Map")
    tab.wait_for_selector("#map text")
    tab.click("nav >> text=Send")
    tab.fill("[name=title]", "Letters home")
    assert faults(tab) == []
    tab.goto(download(tab, "#write-page").rename(tmp_path / "page.html").as_uri())
    assert (tab.inner_text("h1"), tab.inner_text("#heading")) == ("Letters home", "mouse")
    assert (tab.locator(".kind").count(), tab.locator("blockquote").count()) == (2, 0)


def test_the_study_is_kept_under_a_free_name(tab, served):
    (served.folder / "letters.study").write_text("mine")
    tab.goto(served.address)
    tab.click("#keep")
    tab.wait_for_selector(".keep code:has-text('letters-2.study')")
    assert (served.folder / "letters.study").read_text() == "mine"
    assert robustgram.Study(served.folder / "letters-2.study").info()["texts"] == "unchanged"


def test_long_work_shows_progress_blocks_nothing_and_can_be_cancelled(letters):
    study = data_of(robustgram.Study(letters, dim=8, epochs=100_000, shrink=0.3, spelling=0))
    session, asked = Session(study, QueryFinder(), CommandWriter([]), []), Asked(word="cat")
    training, pause = Job(lambda job: session.model(job, asked)), threading.Event()
    while not training.state().get("share"):
        assert not pause.wait(0.01) and not training.done.is_set()
    assert training.state()["doing"] == "Training"
    waiting, other = (
        Job(lambda job, ask=ask: ask(job, asked)) for ask in (session.word, session.passages)
    )
    other.done.wait()
    assert other.state()["result"]["total"] > 100
    for job in (waiting, training):
        assert not job.done.is_set()
        job.cancelled = True
        job.done.wait()
        assert job.state()["cancelled"]


def test_the_page_shows_the_progress_and_cancels(tab, served):
    cancelled = []

    def answer(route):
        cancelled.extend([True] if route.request.method == "DELETE" else [])
        going = {"done": False, "job": 0, "share": 0.25}
        route.fulfill(json={"done": True, "error": "x", "cancelled": True} if cancelled else going)

    tab.route(slow := lambda url: url.endswith(("/ask/ranking", "/jobs/0")), answer)
    tab.goto(served.address + "#view=differences")
    tab.wait_for_selector(".job[data-question=ranking] progress[value='0.25']")
    search(tab, "cat")
    settled(tab, "cat")
    tab.click(".job[data-question=ranking] button")
    tab.wait_for_selector(".job[data-question=ranking]", state="detached")
    tab.unroute(slow)
    assert (cancelled, tab.inner_text("#heading")) == ([True], "cat")


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Year", ["1790", "2020"], {"by": "Year", "step": "20"}),
        ("date", ["2020-01-01", "2021-01-01"], {"by": "date", "step": "month"}),
        ("party", ["a", "b"], {"by": "party"}),
        ("party", ["a", "a"], {"by": ""}),
    ],
)
def test_the_first_question_follows_the_columns(tmp_path, header, cells, expected):
    (path := tmp_path / "t.csv").write_text(
        "\n".join([f"{header},text", *(f"{c},a b" for c in cells)])
    )
    assert first_question(data_of(robustgram.Study(path))) == expected


def test_a_port_that_is_taken_is_named(served, command, letters):
    done = command("explore", letters, "--port", urlsplit(served.address).port, status=1)
    assert "another --port" in done.stderr


def test_in_a_notebook_a_file_leads_the_browser_to_the_token(tab, letters, monkeypatch):
    opened, stop = queue.Queue(), threading.Event()

    def sleep(_):
        if stop.wait(0.05):
            raise KeyboardInterrupt

    async def cell():
        with pytest.raises(KeyboardInterrupt):
            robustgram.explore(letters)

    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(
        sys.modules[robustgram.explore.__module__], "time", SimpleNamespace(sleep=sleep)
    )
    with ThreadPoolExecutor(1) as notebook:
        running = notebook.submit(asyncio.run, cell())
        try:
            address = opened.get(timeout=60)
            assert address.startswith("file:")
            assert "token" not in address
            tab.goto(address)
            tab.wait_for_selector("#query")
            assert tab.url.startswith("http://127.0.0.1:")
        finally:
            stop.set()
        running.result()


def test_it_goes_on_when_its_study_is_copied_over(letters, tmp_path):
    path = tmp_path / "a.study"
    robustgram.study(letters, path, dim=8, sample=0, epochs=2)
    study = open_study([path], StudyRequest({}, Progress(), Extras(text=True), private_copy=True))
    session = Session(study, QueryFinder(), CommandWriter([path]), [])
    path.write_bytes(b"short")
    asked = Asked.from_json({"word": study.corpus.keys[0]})
    job = Job(lambda job: session.question("passages")(job, asked))
    assert job.done.wait(60)
    assert job.state()["result"]["total"] == study.corpus.counts[0]
    assert "has changed since it was opened" in job.notices[0]


@pytest.mark.parametrize(
    ("host", "port", "is_answered"),
    [
        (b"127.0.0.1", 80, True),
        (b"localhost", 80, True),
        (b"127.0.0.1", 8000, False),
        (b"example.org", 80, False),
    ],
)
def test_a_browser_may_leave_out_port_80(host, port, is_answered):
    request = Request({"type": "http", "query_string": b"token=t", "headers": [(b"host", host)]})
    assert (reason_to_refuse(request, "t", port) is None) == is_answered
