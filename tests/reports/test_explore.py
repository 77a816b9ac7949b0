"""The server of `explore`, as other programs find it."""

import asyncio
import queue
import shlex
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from starlette.requests import Request

import robustgram
from robustgram.analysis.design.roles import ColumnRoles
from robustgram.analysis.queries.lists import split_list
from robustgram.analysis.results.result import Question
from robustgram.analysis.study.holder import data_of
from robustgram.analysis.views.commands import CommandWriter
from robustgram.analysis.views.wording import for_the_page
from robustgram.explorer import overview, views
from robustgram.explorer.asked import Asked
from robustgram.explorer.first_question import first_question
from robustgram.explorer.guard import reason_to_refuse
from robustgram.explorer.jobs import Job
from robustgram.explorer.server import listen
from robustgram.explorer.texts import Texts
from robustgram.explorer.workbench import Workbench
from robustgram.runtime.progress import Progress

from exploring import FLAGS, exploring

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(letters, tmp_path_factory):
    with exploring(letters, *FLAGS, cwd=tmp_path_factory.mktemp("explore")) as explorer:
        yield explorer


@pytest.fixture(autouse=True)
def own_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(handler, workbench, **fields):
    return Job(lambda job: handler(workbench, job, Asked(**fields)))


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


def test_a_reply_is_not_held_back_by_nagle_s_algorithm():
    with listen(0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_request_cannot_name_a_file(served):
    secret = served.folder / "words.txt"
    secret.write_text("cat\n")
    assert "lacks 1 word" in served.ask("word", word=str(secret))["error"]
    assert "lacks 1 word" in served.ask("groups", against="words.txt")["error"]
    for given in ({"model": str(secret)}, {"labels": "a.csv"}, {"against": ["a"]}, {"word": 5}):
        assert "Cannot use" in served.ask("word", **given)["error"]
    assert "not a table" in served.ask("add_table", name="../a.py", content="")["error"]
    assert served.send("POST", "/ask/_open", "{}")[0] == served.send("GET", "/words.txt")[0] == 404
    assert served.send("POST", "/ask/word", "[" * 100_000)[0] == 400


def test_a_command_for_windows_quotes_what_its_shells_would_act_on(monkeypatch):
    monkeypatch.setattr("robustgram.analysis.views.commands.os", SimpleNamespace(name="nt"))
    words = ["a|b", "x[^s]", "free trade|tariff", "wom?n"]
    line = CommandWriter([]).line(Question("trace", {"words": words}))
    assert line == 'robustgram trace CORPUS --words "a|b" "x[^s]" "free trade|tariff" wom?n'


def test_a_command_s_words_are_not_taken_for_files_or_flags(command, tmp_path):
    (tmp_path / "t.txt").write_text("war a.b -x and peace")
    for name in ("war", "a.b"):
        (tmp_path / name).write_text("peace")
    writer = CommandWriter([tmp_path / "t.txt"], {"tokenizer": "whitespace"})
    for words in (["war"], ["a.b"], ["-x"], ["war", "a.b", "-x"]):
        line = shlex.split(writer.line(Question("frequency", {"words": words})))
        rows = command(*line[1:], "--csv", "--raw", cwd=tmp_path).stdout.splitlines()[1:]
        assert [row.partition(",")[0] for row in rows] == words
    line = shlex.split(writer.line(Question("concordance", {"word": "-x"})))
    assert "-x and peace" in command(*line[1:], cwd=tmp_path).stdout

    as_word = command("frequency", "t.txt", "--words", "war", cwd=tmp_path)
    assert "write ./war" in as_word.stderr
    assert "peace" in command("frequency", "t.txt", "--words", "./war", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        ("free trade, civil rights", ["free trade", "civil rights"]),
        ('"free trade"; “civil rights”,', ["free trade", "civil rights"]),
        ("1,000,1914,1918, h[o,a]rse", ["1,000", "1914", "1918", "h[o,a]rse"]),
        ("战争，和平", ["战争", "和平"]),
    ],
)
def test_a_list_is_read_as_people_type_it(typed, entries):
    assert split_list(typed) == entries


@pytest.mark.parametrize(
    ("typed", "step"),
    [("40 years", 40), ("2 Decades", 20), ("10-year", 10), ("1 month", "month"), ("0.5", 0.5)],
)
def test_a_step_is_read_as_people_type_it(typed, step):
    assert ColumnRoles.of_arguments("year", typed).step == step


@pytest.mark.parametrize("typed", ["5 months", "40 yards", "0 years", "nan"])
def test_a_step_that_cannot_be_made_is_refused(typed):
    with pytest.raises(robustgram.RobustgramError, match="--step must be"):
        ColumnRoles.of_arguments("year", typed)


def test_messages_name_the_form_s_fields_and_leave_the_user_s_words():
    message = "No 'token --by' is in 9 tokens (words). Give --cluster who, or a smaller --step."
    assert for_the_page(message) == (
        "No 'token --by' is in 9 words. Choose “who” under “One source”, or shorter periods."
    )


def test_a_passage_cites_only_the_columns_of_the_question(served):
    for cluster, cited in (("none", ["year"]), ("author", ["year", "author"])):
        listing = served.ask("passages", word="cat", by="year", cluster=cluster)["result"]
        assert [cell.partition(":")[0] for cell in listing["rows"][0]["cited"]] == cited


def test_long_work_shows_progress_blocks_nothing_and_can_be_cancelled(letters):
    options = {"dim": 8, "epochs": 100_000, "shrink": 0.3, "spelling": 0}
    workbench = Workbench(Texts(letters, None, options, Progress()))
    training = start(views.model, workbench)
    while not training.state().get("share"):
        assert not training.done.wait(0.01)
    waiting = start(views.trace, workbench, word="cat")
    other = start(views.passages, workbench, word="cat")
    other.done.wait()
    assert other.state()["result"]["total"] > 100
    for job in (waiting, training):
        assert not job.done.is_set()
        job.cancelled = True
        job.done.wait()
        assert job.state()["cancelled"]


def test_cancelling_prepare_stops_the_ranking_and_the_reference_words(letters):
    options = {"dim": 8, "epochs": 100_000, "shrink": 0.3, "spelling": 0}
    workbench = Workbench(Texts(letters, None, options, Progress()))
    preparing = start(views.prepare, workbench, by="author")
    while not preparing.state().get("share"):
        assert not preparing.done.wait(0.01)
    question = workbench.open_question(Asked(by="author"))
    started = [question.ranking.start(), question.reference_words.start()]
    preparing.cancelled = True
    for job in (preparing, *started):
        assert job.done.wait(60)
        assert job.state()["cancelled"]


def test_the_map_can_be_cancelled(letters):
    workbench = Workbench(Texts(letters, None, {"dim": 8, "epochs": 1}, Progress()))
    start(views.model, workbench).done.wait()

    def cancelled_map(workbench, job, asked):
        job.cancelled = True
        return views.word_map(workbench, job, asked)

    job = start(cancelled_map, workbench)
    job.done.wait()
    assert job.state()["cancelled"]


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
    workbench = Workbench(Texts(path, None, {}, Progress()))
    path.write_bytes(b"short")
    corpus = workbench.texts.whole.study.corpus
    jobs = start(views.passages, workbench, word=corpus.keys[0]), start(overview.status, workbench)
    assert all(job.done.wait(60) for job in jobs)
    listing, status = (job.state()["result"] for job in jobs)
    assert listing["total"] == corpus.counts[0]
    assert "has changed since it was opened" in status["alerts"][0]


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
