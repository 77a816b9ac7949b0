"""Whether p-values mean what they say, on real text where the truth is known."""

import re
import warnings
from functools import partial

import numpy as np
from harness import heading, row
from planted import (
    dealt,
    demo,
    excerpts,
    longest,
    pretrained,
    samples,
    table,
)

import robustgram

RUNS, WORDS = 20, 400_000


def _plain(bench, run, random):
    return dealt(samples(bench, WORDS)[run], 0.5, random), {}


def _unequal(bench, run, random):
    return dealt(samples(bench, WORDS)[run], 0.15, random), {}


def _repeats(bench, run, random):
    """Paragraphs are the documents. Half come up to five times, with one word in 20 misread."""

    def misread(line):
        return " ".join(word + "x" * (random.random() < 0.05) for word in line.split())

    sides = dealt("\n".join(samples(bench, WORDS)[run]).split("\n"), 0.5, random)
    for side in sides:
        again = [line for line in side if random.random() < 0.5]
        side += [misread(line) for line in again for _ in range(random.integers(1, 5))]
        random.shuffle(side)
    return sides, {}


def _without_blank_lines(bench, run, random):
    paths = bench.work / "a.txt", bench.work / "b.txt"
    for path, side in zip(paths, _plain(bench, run, random)[0], strict=True):
        path.write_text("\n".join(side), "utf-8")
    return paths, {}


def _dated_parts(n_dates, pattern, bench, run, random):
    """Each article has one date, and its parts are rows that come in any order."""
    rows = []
    for article in samples(bench, WORDS)[run]:
        year = 1900 + random.integers(n_dates)
        rows += [(year, part) for part in re.findall(pattern, article)]
    years, texts = zip(*(rows[at] for at in random.permutation(len(rows))), strict=True)
    return [table(bench, year=years, text=texts)], {"by": "year", "step": n_dates // 2}


def _authors(bench, run, random):
    """Each of 16 authors has two long articles, whose paragraphs are the documents."""
    articles = longest(bench)[run : 32 * RUNS : RUNS]
    sides = random.permutation(16) % 2
    rows = [(at % 16, line) for at, text in enumerate(articles) for line in text.split("\n")]
    random.shuffle(rows)
    authors, texts = zip(*rows, strict=True)
    path = table(bench, author=authors, side=[f"side {sides[a]}" for a in authors], text=texts)
    return [path], {"by": "side", "cluster": "author"}


def _follower(bench, run, random):
    """The language of the demo's messages does change. A column that follows the year does not."""
    texts, years, _ = demo(bench)
    order = random.permutation(len(years))
    texts, years = excerpts([texts[at] for at in order], 1700, random), years[order]
    later = random.random(len(years)) < 1 / (1 + np.exp((1905 - years) / 40))
    path = table(bench, year=years, side=np.where(later, "b", "a"), text=texts)
    return [path], {"by": "side", "control": "year"}


NOTHING_DIFFERS = {
    "Equal sides": (_plain, None),
    "Sides of 85% and 15%": (_unequal, None),
    "Paragraphs repeated, with misprints": (_repeats, None),
    "No blank lines between articles": (_without_blank_lines, None),
    "Shuffled paragraphs, on 40 dates": (partial(_dated_parts, 40, ".+"), None),
    "Shuffled paragraphs, on 2 dates": (partial(_dated_parts, 2, ".+"), None),
    "Shuffled runs of 20 words, on 2 dates": (partial(_dated_parts, 2, r"(?:\w+ ?){1,20}"), None),
    "16 authors, with `--cluster`": (_authors, "cluster"),
    "A column that follows the year, with `--control`": (_follower, "control"),
}


def nulls(bench, cases=NOTHING_DIFFERS):
    columns = "Words", f"Runs of {RUNS} with a discovery", "p ≤ 0.05", "p ≤ 0.001"
    heading("Nothing differs", "Text", *columns, "Discoveries without the flag")
    given = {"model": robustgram.load(pretrained(bench)), "threads": bench.threads}
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    for name, (make, flag) in cases.items():
        found, p = [], []
        for run in range(RUNS):
            sides, plan = make(bench, run, np.random.default_rng(run))
            result = robustgram.compare(*sides, **plan, **given)
            found.append(result.discoveries > 0)
            p += [change.p for change in result.changes]
        without = flag and robustgram.compare(*sides, **plan | {flag: None}, **given).discoveries
        shares = f"{np.mean(np.array(p) <= 0.05):.1%}", f"{np.mean(np.array(p) <= 0.001):.2%}"
        row(name, f"{len(p) // RUNS:,}", sum(found), *shares, without if flag else "")
