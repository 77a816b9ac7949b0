"""The time of `stability`, the accuracy of `compare`, and how fast the report opens."""

import shutil
import time
from collections import Counter
from dataclasses import replace
from statistics import median

import numpy as np
import rival_changes
from harness import ROBUSTGRAM, heading, row, timed
from quality import FASTTEXT, SLICES, peer

import robustgram
from robustgram.analysis.sides import read_sides
from robustgram.options import resolve
from robustgram.runtime.progress import Progress

# Fixed, so that the three methods differ in nothing else.
OPTIONS = {
    "dim": 128,
    "window": 10,
    "epochs": 10,
    "sample": 1e-4,
    "shrink": 0.65,
    "tie": 0.08,
    "spelling": 0,
}


def stability(bench):
    corpus, flags = bench.tokens(10**6, SLICES[0]), ["--threads", bench.threads]
    heading("Twenty runs on 1M words", "Program", "Seconds", "Peak MB")
    for runs in (2, 20):
        run = timed(*ROBUSTGRAM, "stability", corpus, "--words", "war", "--runs", runs, *flags)
        row(f"`stability --runs {runs}`", run.seconds, round(run.megabytes))
    row("one tuned fastText run", peer(bench, FASTTEXT, corpus)[0], "")


def _dealt(bench, share, seed):
    """The articles of a million words, on two random sides."""
    articles = bench.tokens(10**6, SLICES[1]).read_text("utf-8").split("\n\n")
    second = np.random.default_rng(seed).random(len(articles)) < share
    return [[a for a, on in zip(articles, second, strict=True) if on == side] for side in (0, 1)]


def _swaps(sides):
    """Twenty pairs of like frequency, among all but the commonest words in six articles a side."""
    spread = [Counter(word for article in side for word in set(article.split())) for side in sides]
    counts = Counter(" ".join(sides[0] + sides[1]).split())
    words = [word for word, _ in counts.most_common() if min(s[word] for s in spread) >= 6][50:]
    places = 2 * np.random.default_rng(0).choice(len(words) // 2, 20, replace=False)
    return {words[at + step]: words[at + 1 - step] for at in places for step in (0, 1)}


def _precision(ranked, wanted):
    hits = np.array([word in wanted for word in ranked])
    return f"{(np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].mean():.2f}"


def changes(bench):
    options = {**OPTIONS, "threads": bench.threads}
    heading(
        "Average precision for swapped words",
        "Second side",
        "Words",
        "compare",
        "Procrustes",
        "Tagged",
    )
    for share in (0.5, 0.15):
        a, b = sides = _dealt(bench, share, 0)
        swaps = _swaps(sides)
        b = [
            "\n".join(" ".join(swaps.get(w, w) for w in line.split()) for line in text.split("\n"))
            for text in b
        ]
        found = robustgram.compare(a, b, **options)
        rankings = [[change.word for change in found.changes]]
        both = read_sides(a, b, None, chosen := resolve(options), Progress(), None)
        both = replace(both, corpus=both.corpus.limited(chosen))
        for measure in (rival_changes.procrustes, rival_changes.tagged):
            values = rival_changes.controlled(measure, both.corpus, both.on_first, chosen)
            of = dict(zip(both.corpus.keys, np.nan_to_num(values, nan=-9), strict=True))
            rankings.append(sorted(rankings[0], key=of.get, reverse=True))
        row(f"{share:.0%}", f"{found.tested:,}", *(_precision(r, swaps) for r in rankings))

    heading("Discoveries between random sides", "Second side", "Words", "Discoveries", "p ≤ 0.05")
    for seed, share in enumerate([0.5, 0.15] * 4, 1):
        found = robustgram.compare(*_dealt(bench, share, seed), **options | {"epochs": 5})
        low = np.mean([change.p <= 0.05 for change in found.changes])
        row(f"{share:.0%}", f"{found.tested:,}", found.discoveries, f"{low:.1%}")


def page(bench):
    from playwright.sync_api import sync_playwright

    bench.train(bench.tokens(), "--method cbow --dim 300 --epochs 1 --min-count 8")
    run, times = (
        timed(*ROBUSTGRAM, "report", bench.model, "-o", path := bench.work / "page.html"),
        [],
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            tab, start = browser.new_page(), time.perf_counter()
            tab.goto(path.as_uri())
            tab.wait_for_selector("#neighbours td")
            times.append(time.perf_counter() - start)
            tab.close()
    heading("The report", "Words", "MB", "Seconds to write", "Seconds to open")
    size = f"{len(robustgram.load(bench.model)):,}", path.stat().st_size / 1e6
    row(*size, run.seconds, f"{median(times):.2f} ({min(times):.2f} to {max(times):.2f})")
