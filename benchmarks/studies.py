"""What a study costs to build and to ask, from 15 million words to a billion."""

import csv
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

import numpy as np
from harness import ROBUSTGRAM, heading, median, row, timed
from planted import demo, pretrained, table

import robustgram

WORDS = "energy", "market", "river", "court", "science"
_SPEECH, _SHUFFLED, _SPELLINGS = 200, 20, 12  # words, words, and passes with new rare words


def _columns(size, random):
    years = np.sort(random.integers(1800, 2000, size))
    speakers = 50 * (years // 10) + random.integers(50, size=size)
    return {"year": years, "party": np.where(speakers % 2, "left", "right"), "speaker": speakers}


def _questions(word):
    traced = "--by", "year", "--step", 20, "--words", word, "--against", "power", "war"
    return {
        "trace": traced,
        "regress": ("--formula", "party + year", "--cluster", "speaker", "--words", word),
        "concordance": (word,),
    }


def _ask(bench, path, words, names=("trace", "regress", "concordance")):
    for name in names:
        threads = [] if name == "concordance" else ["--threads", bench.threads]
        timed(*ROBUSTGRAM, name, path, *_questions(words[0])[name], *threads)  # to compile
        runs = [timed(*ROBUSTGRAM, name, path, *_questions(w)[name], *threads) for w in words]
        spread = f"{min(r.seconds for r in runs):.2f} to {max(r.seconds for r in runs):.2f}"
        peak = round(max(run.megabytes for run in runs))
        row(f"`{name}` of {', '.join(words)}", f"{median(runs).seconds:.2f} ({spread})", peak)


def _ask_in_python(bench, path):
    study, threads = robustgram.Study(path), {"threads": bench.threads}
    questions = {
        "trace": lambda w: study.trace(w, by="year", step=20, against=["power", "war"], **threads),
        "regress": lambda w: study.regress(w, formula="party + year", cluster="speaker", **threads),
        "concordance": study.concordance,
    }
    for name, ask in questions.items():
        seconds = []
        for word in ("music", *WORDS):
            start = time.perf_counter()
            ask(word)
            seconds.append(time.perf_counter() - start)
        spread = f"{min(seconds[1:]):.2f} to {max(seconds[1:]):.2f}"
        row(f"The next `{name}` in Python", f"{np.median(seconds[1:]):.2f} ({spread})", "")


def _opened(tab, address, wanted):
    start = time.perf_counter()
    tab.goto(address)
    tab.wait_for_selector(wanted)
    return time.perf_counter() - start


@contextmanager
def _browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def _explore(bench, path):
    """From asking for a word until its sentence and figure are shown."""
    line = [*ROBUSTGRAM, "explore", path, "--no-browser", "-q", "--threads", str(bench.threads)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server, _browser() as browser:
        address, tab, seconds = server.stdout.readline().strip(), browser.new_page(), []
        try:
            for word in ("music", *WORDS):
                view = f"{address}#asked=yes&by=year&step=20&word={word}"
                seconds.append(_opened(tab, view, f"#heading :text-is('{word}')"))
                tab.wait_for_selector(".kind")
                tab.wait_for_selector(".job", state="detached")
        finally:
            server.terminate()
    spread = f"{min(seconds[1:]):.2f} to {max(seconds[1:]):.2f}"
    row("The next word in `explore`", f"{np.median(seconds[1:]):.2f} ({spread})", "")


def sending(bench):
    """The demo's page, with passages."""
    demo(bench)
    texts, path, page = (bench.work / name for name in ("sotu", "sotu.study", "sotu.html"))
    threads = "--threads", bench.threads
    timed(*ROBUSTGRAM, "study", texts, "--metadata", texts / "messages.csv", "-o", path, *threads)
    flags = "--by", "year", "--step", 20, "--cluster", "speaker", "--passages", *threads
    run = timed(*ROBUSTGRAM, "report", path, *flags, "-o", page)
    with _browser() as browser:
        seconds = [_opened(browser.new_page(), page.as_uri(), "#answer") for _ in range(3)]
    heading("The demo's page", "MB", "Seconds to write", "To open")
    row(page.stat().st_size / 1e6, run.seconds, f"{np.median(seconds):.2f}")


def asking(bench):
    """Wikipedia's articles as they were written, with made-up columns."""
    texts = [text for text in bench.raw().read_text("utf-8").split("\n\n") if text.strip()]
    source = table(bench, **_columns(len(texts), np.random.default_rng(0)), text=texts)
    path, threads = bench.work / "15m.study", ("--threads", bench.threads)

    def run(name, *command):
        done = timed(*ROBUSTGRAM, *command, *threads)
        row(name, done.seconds, round(done.megabytes))

    heading("A study of 15M words", "Command", "Seconds", "Peak MB")
    run("`train`", "train", source, "-o", bench.model)
    run("`study --model`", "study", source, "-o", path, "--model", bench.model)
    run("`study`", "study", source, "-o", path)
    _ask(bench, path, WORDS)
    run("`trace --where`", "trace", path, *_questions("energy")["trace"], "--where", "party=left")
    run("`compare`, 30 words listed", "compare", path, "--by", "party")
    run("`compare --csv`, all listed", "compare", path, "--by", "party", "--csv")
    _ask_in_python(bench, path)
    _explore(bench, path)
    print(f"\nThe file has {path.stat().st_size / 1e6:,.0f} MB.")


def _speeches(bench, words):
    """Passes over Wikipedia as tables of speeches, with the words shuffled among each twenty.

    So no run of words repeats, and a word keeps its company. In most of the first passes, the
    words that occur once get a new spelling, so that the vocabulary grows as a real one does.
    """
    (folder := bench.work / f"speeches-{words}").mkdir(exist_ok=True)
    text = bench.raw().read_text("utf-8").split()
    text = np.array(text[: len(text) - len(text) % _SPEECH], object)
    counts = Counter(text)
    rare = np.flatnonzero([counts[word] == 1 and word.isalpha() for word in text])
    passes = -(-words // len(text))
    columns = _columns(passes * (size := len(text) // _SPEECH), np.random.default_rng(0))
    for number in range(passes):
        if (path := folder / f"{number:02}.csv").exists():
            continue
        own = text.copy()
        own[rare] += "x" + "abcdefghijkl"[number % _SPELLINGS]
        order = np.arange(len(own)).reshape(-1, _SHUFFLED)
        speeches = own[np.random.default_rng(number).permuted(order, axis=1)].reshape(size, -1)
        cells = (column[number * size : (number + 1) * size] for column in columns.values())
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = zip(*cells, map(" ".join, speeches.tolist()), strict=True)
            csv.writer(file).writerows([[*columns, "text"], *rows])
    return folder


def billion(bench, words=10**9):
    """It needs 45 GB of disk, of which half is in TMPDIR."""
    source, path = _speeches(bench, words), bench.work / "large.study"
    flags = "-o", path, "--model", pretrained(bench), "--threads", bench.threads
    heading(f"A study of {words:,} words", "Command", "Seconds", "Peak MB")
    run = timed(*ROBUSTGRAM, "study", source, *flags)
    row("`study --model`", run.seconds, round(run.megabytes))
    _ask(bench, path, WORDS, ["trace", "regress"])
    _ask(bench, path, ["welfare"], ["concordance"])
    _ask(bench, path, ["war", "people"], ["trace"])
    facts = robustgram.Study(path).info()
    print(
        f"\n{path.stat().st_size / 1e9:.1f} GB:",
        {n: facts[n] for n in ("tokens", "words", "documents")},
    )
    print(timed(*ROBUSTGRAM, "trace", path, *_questions("energy")["trace"]).log, file=sys.stderr)
