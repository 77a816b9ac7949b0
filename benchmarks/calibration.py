"""Whether p-values and intervals mean what they say, on real text where the truth is known."""

import csv
import warnings
from itertools import permutations

import numpy as np
from harness import ROBUSTGRAM, heading, row, timed
from planted import (
    dealt,
    longest,
    pairs_among,
    pretrained,
    samples,
    spread_words,
    swapped,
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
    if not (folder := bench.work / "sotu").exists():
        timed(*ROBUSTGRAM, "demo", "--save-corpus", folder)
    with (folder / "messages.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    random.shuffle(rows)
    years = np.array([int(entry["year"]) for entry in rows])
    later = random.random(len(years)) < 1 / (1 + np.exp((1905 - years) / 40))
    words = [(folder / f"{entry['file']}.txt").read_text("utf-8").split() for entry in rows]
    starts = [random.integers(max(len(each) - 1700, 1)) for each in words]
    texts = [" ".join(each[at : at + 1700]) for each, at in zip(words, starts, strict=True)]
    path = table(bench, year=years, side=np.where(later, "b", "a"), text=texts)
    return [path], {"by": "side", "control": "year"}


NOTHING_DIFFERS = {
    "Equal sides": (_plain, None),
    "Sides of 85% and 15%": (_unequal, None),
    "Paragraphs repeated, with misprints": (_repeats, None),
    "No blank lines between articles": (_without_blank_lines, None),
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


def _held(name, results):
    """Each result maps a figure's name to its value and interval in one independent sample."""
    held = [
        one[key][1] <= other[key][0] <= one[key][2]
        for one, other in permutations(results, 2)
        for key in one.keys() & other.keys()
        if one[key][1] is not None and other[key][0] is not None
    ]
    row(name, len(results), f"{sum(map(len, results)):,}", f"{np.mean(held):.1%}")


def _traced(bench, given):
    groups = samples(bench, 270_000)[:16]
    words = spread_words(groups[:2], 8)
    path = table(
        bench,
        sample=[at for at, group in enumerate(groups) for _ in group],
        text=[text for group in groups for text in group],
    )
    asked = words[:: len(words) // 60]
    near = [given["model"].most_similar(word, topn=1, restrict_vocab=3000)[0][0] for word in asked]
    found = robustgram.trace(path, by="sample", words=asked, against=near, **given)
    for name, wanted in (("related", True), ("other", False)):
        related, results = set(zip(asked, near, strict=True)), [{} for _ in groups]
        for p in found:
            if p.similarity is not None and ((p.word, p.against) in related) == wanted:
                results[p.group][p.word, p.against] = p.similarity, p.low, p.high
        _held(f"`trace`, {name} words", results)


def _compared(bench, given):
    groups, random = samples(bench, 540_000)[:6], np.random.default_rng(0)
    swaps, results = pairs_among(spread_words(groups[:2], 12), 100), []
    for group in groups:
        a, b = dealt(group, 0.5, random)
        found = robustgram.compare(a, [swapped(text, swaps) for text in b], **given).changes
        results.append({change.word: (change.effect, change.low, change.high) for change in found})
    for name, wanted in (("swapped", True), ("other", False)):
        own = [{w: each[w] for w in each if (w in swaps) == wanted} for each in results]
        _held(f"`compare`, {name} words", own)


def _resampled(bench, given):
    groups = samples(bench, 270_000, 1)[:3]
    words = spread_words(groups, 8)
    asked, known = words[:: len(words) // 60], set(words)
    near = (given["model"].most_similar(word, topn=500) for word in asked)
    related = [
        (word, next((other for other, _ in others if other in known), words[0]))
        for word, others in zip(asked, near, strict=True)
    ]
    others, results = list(pairs_among(words, 60).items())[::2], []
    for at, group in enumerate(groups):
        runs = bench.work / f"runs-{at}"
        found = robustgram.stability(
            group, asked, related + others, save_models=runs, threads=bench.threads
        )
        figures = {(r.kind, r.word, r.neighbour): (r.similarity, r.low, r.high) for r in found}
        results.append((figures, [robustgram.load(path) for path in runs.iterdir()]))
    for name, pairs in (("related", related), ("other", others)):
        keys = {("pair", *pair) for pair in pairs}  # one that repeats in reverse is left out
        own = [{key: each[key] for key in keys & each.keys()} for each, _ in results]
        _held(f"`stability`, {name} pairs", own)
    picked = {key for figures, _ in results for key in figures if key[0] == "neighbour"}
    everywhere = []  # a neighbour has an interval where it was picked, and a value elsewhere
    for figures, models in results:
        everywhere.append({})
        for key in picked:
            values = [m.similarity(*key[1:]) for m in models if key[1] in m and key[2] in m]
            if len(values) >= len(models) / 2:
                everywhere[-1][key] = figures.get(key, (np.mean(values), None, None))
    _held("`stability`, picked neighbours", everywhere)


def intervals(bench, checks=(_traced, _compared, _resampled)):
    heading("95% intervals", "Figure", "Samples", "Figures", "Hold another sample's")
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    for check in checks:
        check(bench, {"model": robustgram.load(pretrained(bench)), "threads": bench.threads})
