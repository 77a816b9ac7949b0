"""What a study costs to build and to ask, from 15 million words to a billion.

A study is a file that holds a corpus, its metadata and its model.
"""

import csv
import math
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial

import numpy as np
from harness import ROBUSTGRAM, format_range, median_run, print_heading, print_row, run_timed
from planted import demo_folder, wikipedia_model, write_table

import robustgram

_WORDS = "energy", "market", "river", "court", "science"
_DEMO_WORDS = (
    "welfare", "energy", "security", "government", "war", "tariff", "railroad", "freedom", "people",
)  # fmt: skip
_LONGEST_WAIT_MS = 600_000
# It runs in the page, and gives the seconds until the first frame with the answer, and with all.
_TIME_WORD = """async (word) => {
    const start = performance.now();
    const secondsUntil = async (selector) => {
        const isShown = () =>
            document.querySelector("#heading").textContent === word &&
            document.querySelector(selector);
        while (!isShown()) await new Promise(requestAnimationFrame);
        return (performance.now() - start) / 1000;
    };
    document.querySelector("#query").value = word;
    document.querySelector("#search").requestSubmit();
    return [await secondsUntil("#answer"), await secondsUntil("main:not(:has(.waiting)) .kind")];
}"""
_WARM_UP_WORD = "music"  # the first question does work that all share, so it is not timed
_COUNTING_QUESTIONS = (
    "frequency --words energy --by year --step 20",
    "frequency --words the --by party --control year --cluster speaker",
    "collocates --words energy",
    "collocates --words energy --by year --step 20",
    "keywords --by party",
    "keywords --by party --csv",
    "keywords --by year --step 20",
    "keywords --by party --control year --cluster speaker",
    "keywords --by party --phrase-length 2",
)
_SCORING_QUESTIONS = (
    "score --towards army navy battle",
    "score --towards army navy battle --away-from music song --by year --step 20",
    "search hospital",
    "search 'the king was forced to give up his throne after the war'",
)
_TOKENS_PER_SPEECH = 200
_TOKENS_PER_SHUFFLE = 20
_NEW_ENDINGS = "abcdefghijkl"  # a letter for each pass in which the rare words are new


def _made_up_columns(n_rows, random):
    """A year, a party and a speaker for each row. Each decade has 50 speakers of its own."""
    years = np.sort(random.integers(1800, 2000, n_rows))
    speakers = 50 * (years // 10) + random.integers(50, size=n_rows)
    return {"year": years, "party": np.where(speakers % 2, "left", "right"), "speaker": speakers}


def _question(command, word):
    """The arguments with which a command asks about a word."""
    if command == "trace":
        return "--by", "year", "--step", 20, "--words", word, "--against", "power", "war"
    if command == "regress":
        return "--formula", "party + year", "--cluster", "speaker", "--words", word
    return (word,)


def _median_and_range(times):
    return f"{np.median(times):.2f} ({format_range(times, digits=2)})"


def _time_commands(bench, study_path, words, commands=("trace", "regress", "concordance")):
    """Print a row for each command, which is run once for each of the words."""

    def ask(command, word):
        thread_flags = [] if command == "concordance" else ["--threads", bench.threads]
        return run_timed(*ROBUSTGRAM, command, study_path, *_question(command, word), *thread_flags)

    for command in commands:
        ask(command, words[0])  # to compile the kernels
        runs = [ask(command, word) for word in words]
        time_range = format_range([run.seconds for run in runs], digits=2)
        print_row(
            f"`{command}` of {', '.join(words)}",
            f"{median_run(runs).seconds:.2f} ({time_range})",
            round(max(run.megabytes for run in runs)),
        )


def _time_python(bench, study_path):
    """Print the time of a further question, once a study is open in Python."""
    study = robustgram.Study(study_path)
    questions = {
        "trace": partial(
            study.trace, by="year", step=20, against=["power", "war"], threads=bench.threads
        ),
        "regress": partial(
            study.regress, formula="party + year", cluster="speaker", threads=bench.threads
        ),
        "concordance": study.concordance,
    }
    for name, ask in questions.items():
        ask(_WARM_UP_WORD)
        times = []
        for word in _WORDS:
            start = time.perf_counter()
            ask(word)
            times.append(time.perf_counter() - start)
        print_row(f"The next `{name}` in Python", _median_and_range(times), "")


def _seconds_to_show(tab, address, selector):
    """The time from going to an address until the page has an element that matches `selector`."""
    start = time.perf_counter()
    tab.goto(address)
    tab.wait_for_selector(selector)
    return time.perf_counter() - start


@contextmanager
def _browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def _seconds_to_send(tab):
    """The time from asking `explore` for a page with passages until the browser has saved it."""
    tab.click("#tab-send")
    tab.check("#with-passages")
    start = time.perf_counter()
    with tab.expect_download() as saving:
        tab.click("#write-page")
    saving.value.path()  # waits for the end of the download
    return time.perf_counter() - start


def _time_explorer(bench, study_path, words, with_page=False):
    """Print the time from asking `explore` for a word until its answer, and its whole view."""
    flags = "--no-browser", "-q", "--threads", str(bench.threads)
    command = [*ROBUSTGRAM, "explore", study_path, *flags]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        _browser() as browser,
    ):
        address = server.stdout.readline().strip()
        tab = browser.new_page()
        tab.set_default_timeout(_LONGEST_WAIT_MS)
        try:
            tab.goto(f"{address}#asked=yes&by=year&step=20&view=differences")
            tab.wait_for_selector("#ranking")
            tab.evaluate(_TIME_WORD, _WARM_UP_WORD)
            times = np.array([tab.evaluate(_TIME_WORD, word) for word in words])
            print_row("The next word in `explore`: its answer", _median_and_range(times[:, 0]), "")
            print_row("Its whole view", _median_and_range(times[:, 1]), "")
            if with_page:
                print_row("The page, written from `explore`", _seconds_to_send(tab), "")
        finally:
            server.terminate()


def sending(bench):
    """The demo's page with passages, and the views of the demo's words in `explore`."""
    texts = demo_folder(bench)
    study_path = bench.work / "sotu.study"
    page = bench.work / "sotu.html"
    thread_flags = "--threads", bench.threads
    study_flags = "--metadata", texts / "messages.csv", "-o", study_path
    run_timed(*ROBUSTGRAM, "study", texts, *study_flags, *thread_flags)
    report_flags = "--by", "year", "--step", 20, "--cluster", "speaker", "--passages"
    run = run_timed(*ROBUSTGRAM, "report", study_path, *report_flags, *thread_flags, "-o", page)
    with _browser() as browser:
        times = [_seconds_to_show(browser.new_page(), page.as_uri(), "#answer") for _ in range(3)]
    print_heading("The demo's page", "MB", "Seconds to write", "To open")
    print_row(page.stat().st_size / 1e6, run.seconds, f"{np.median(times):.2f}")
    print_heading("The demo's words", "View", "Seconds", "")
    _time_explorer(bench, study_path, _DEMO_WORDS, with_page=True)


def _table_of_articles(bench):
    """The path of a table of Wikipedia's articles as they were written, with made-up columns."""
    texts = [text for text in bench.raw().read_text("utf-8").split("\n\n") if text.strip()]
    columns = _made_up_columns(len(texts), np.random.default_rng(0))
    return write_table(bench, **columns, text=texts)


def _time_questions(bench, study_path, questions, repeats):
    for question in questions:
        name, *flags = shlex.split(question)
        command = *ROBUSTGRAM, name, study_path, *flags, "--threads", bench.threads
        runs = [run_timed(*command) for _ in range(repeats)]
        times = [run.seconds for run in runs]
        print_row(f"`{question}`", _median_and_range(times), round(max(r.megabytes for r in runs)))


def _time_in_articles(bench, title, questions):
    study_path = bench.work / "articles.study"
    if not study_path.exists():
        flags = "-o", study_path, "--model", wikipedia_model(bench)
        run_timed(*ROBUSTGRAM, "study", _table_of_articles(bench), *flags)
        for command, flag in (("collocates", "--words"), ("score", "--towards")):  # to compile
            run_timed(*ROBUSTGRAM, command, study_path, flag, _WARM_UP_WORD, "--by", "party")
    print_heading(f"{title} in a study of 15M words", "Command", "Seconds", "Peak MB")
    _time_questions(bench, study_path, questions, bench.repeats)


def counting(bench):
    _time_in_articles(bench, "Counting", _COUNTING_QUESTIONS)


def scoring(bench):
    _time_in_articles(bench, "Scoring and searching", _SCORING_QUESTIONS)


def asking(bench):
    """Build and ask a study of 15M words."""
    table = _table_of_articles(bench)
    study_path = bench.work / "15m.study"

    def time_command(name, command):
        run = run_timed(*ROBUSTGRAM, *command, "--threads", bench.threads)
        print_row(name, run.seconds, round(run.megabytes))

    print_heading("A study of 15M words", "Command", "Seconds", "Peak MB")
    time_command("`train`", ["train", table, "-o", bench.model])
    time_command("`study --model`", ["study", table, "-o", study_path, "--model", bench.model])
    time_command("`study`", ["study", table, "-o", study_path])
    _time_commands(bench, study_path, _WORDS)
    trace = ["trace", study_path, *_question("trace", "energy")]
    time_command("`trace --where`", [*trace, "--where", "party=left"])
    compare = ["compare", study_path, "--by", "party"]
    time_command("`compare`, 30 words listed", compare)
    time_command("`compare --csv`, all listed", [*compare, "--csv"])
    _time_python(bench, study_path)
    _time_explorer(bench, study_path, _WORDS)
    print(f"\nThe file has {study_path.stat().st_size / 1e6:,.0f} MB.")


def _speeches_of_pass(tokens, rare_offsets, pass_number):
    """The text of each speech in one pass over `tokens` (n_tokens,).

    The words are shuffled among each twenty, so that no run of words repeats an earlier pass, but a
    word keeps its context. The words at `rare_offsets` get a new spelling in each of the first
    twelve passes, so that the vocabulary grows as a real one does.
    """
    tokens = tokens.copy()
    tokens[rare_offsets] += "x" + _NEW_ENDINGS[pass_number % len(_NEW_ENDINGS)]
    offsets = np.arange(len(tokens)).reshape(-1, _TOKENS_PER_SHUFFLE)
    shuffled_offsets = np.random.default_rng(pass_number).permuted(offsets, axis=1)
    speeches = tokens[shuffled_offsets].reshape(-1, _TOKENS_PER_SPEECH)
    return map(" ".join, speeches.tolist())


def _write_speeches(bench, n_tokens):
    """The path of a folder with `n_tokens` tokens or more: a table for each pass over Wikipedia."""
    folder = bench.work / f"speeches-{n_tokens}"
    folder.mkdir(exist_ok=True)
    all_tokens = bench.raw().read_text("utf-8").split()
    speeches_per_pass = len(all_tokens) // _TOKENS_PER_SPEECH
    tokens = np.array(all_tokens[: speeches_per_pass * _TOKENS_PER_SPEECH], object)
    counts = Counter(tokens)
    rare_offsets = np.flatnonzero([counts[word] == 1 and word.isalpha() for word in tokens])
    n_passes = math.ceil(n_tokens / len(tokens))
    columns = _made_up_columns(n_passes * speeches_per_pass, np.random.default_rng(0))

    for pass_number in range(n_passes):
        path = folder / f"{pass_number:02}.csv"
        if path.exists():
            continue
        rows = slice(pass_number * speeches_per_pass, (pass_number + 1) * speeches_per_pass)
        metadata = [column[rows] for column in columns.values()]
        speeches = _speeches_of_pass(tokens, rare_offsets, pass_number)
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow([*columns, "text"])
            writer.writerows(zip(*metadata, speeches, strict=True))
    return folder


def billion(bench, words=10**9):
    """Build and ask a study of a billion words. It needs 45 GB of disk, half of it in TMPDIR."""
    speeches = _write_speeches(bench, words)
    study_path = bench.work / "large.study"
    flags = "-o", study_path, "--model", wikipedia_model(bench), "--threads", bench.threads
    print_heading(f"A study of {words:,} words", "Command", "Seconds", "Peak MB")
    run = run_timed(*ROBUSTGRAM, "study", speeches, *flags)
    print_row("`study --model`", run.seconds, round(run.megabytes))
    _time_commands(bench, study_path, _WORDS, ["trace", "regress"])
    _time_commands(bench, study_path, ["welfare"], ["concordance"])
    _time_commands(bench, study_path, ["war", "people"], ["trace"])
    _time_questions(bench, study_path, _COUNTING_QUESTIONS + _SCORING_QUESTIONS, repeats=1)

    facts = robustgram.Study(study_path).info()
    sizes = {name: facts[name] for name in ("tokens", "words", "documents")}
    print(f"\n{study_path.stat().st_size / 1e9:.1f} GB:", sizes)
    run = run_timed(*ROBUSTGRAM, "trace", study_path, *_question("trace", "energy"))
    print(run.log, file=sys.stderr)
