"""Whether `compare` finds changes that were planted in real text, and those that people see."""

import csv
import io
import re
import tarfile
import time
import warnings
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import heading, row
from planted import dealt, demo, pairs_among, pretrained, samples, spread_words, swapped, table
from quality import SLICES
from scipy.stats import spearmanr

import robustgram
from robustgram.analysis.questions.steps.observer import Observer
from robustgram.analysis.statistics.observations import unweighted


def _precision(found, wanted):
    hits = np.array([change.word in wanted for change in found.changes])
    return (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].sum() / len(wanted)


def _articles(bench):
    return bench.tokens(10**6, SLICES[1]).read_text("utf-8").split("\n\n")


def _sides(share, changed=1):
    def run(bench, random):
        a, b = sides = dealt(_articles(bench), share, random)
        swaps = pairs_among(spread_words(sides, 6), 20)
        b = [swapped(text, swaps) if random.random() < changed else text for text in b]
        return robustgram.compare(a, b, threads=bench.threads), swaps

    return run


def _gradual(bench, random):
    """The share of articles that have the swaps rises evenly from none to all over a century."""
    articles = _articles(bench)
    years = random.integers(100, size=len(articles))
    halves = [
        [text for text, year in zip(articles, years, strict=True) if year // 50 == half]
        for half in (0, 1)
    ]
    swaps, late = pairs_among(spread_words(halves, 6), 20), random.random(len(years)) < years / 99
    texts = [swapped(text, swaps) if on else text for text, on in zip(articles, late, strict=True)]
    path = table(bench, year=1900 + years, text=texts)
    return robustgram.compare(path, by="year", threads=bench.threads), swaps


def _amid_drift(bench, random):
    """The demo's words are swapped from 1900 on, where many others truly change."""
    texts, years, _ = demo(bench)
    sides = [
        [text for text, year in zip(texts, years, strict=True) if (year < 1900) == on]
        for on in (1, 0)
    ]
    swaps = pairs_among(spread_words(sides, 6), 20, random.integers(1000))
    return robustgram.compare(
        sides[0], [swapped(t, swaps) for t in sides[1]], threads=bench.threads
    ), swaps


SWAPS = {
    "Equal sides": _sides(0.5),
    "Sides of 85% and 15%": _sides(0.15),
    "Swapped in half of one side's articles": _sides(0.5, 0.5),
    "Swapped in ever more articles over a century": _gradual,
    "From 1900 on, in the demo": _amid_drift,
}


def swaps(bench, cases=SWAPS):
    columns = "Average precision", "Range", "Found, of 40", "Other discoveries"
    heading("Twenty pairs of words swapped in 1M words", "Change", *columns)
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    for name, case in cases.items():
        runs = [case(bench, np.random.default_rng(seed)) for seed in range(bench.repeats)]
        scores = [_precision(*run) for run in runs]
        true = [sum(c.significant for c in found.changes if c.word in own) for found, own in runs]
        false = np.mean([found.discoveries for found, _ in runs]) - np.mean(true)
        spread = f"{min(scores):.2f} to {max(scores):.2f}"
        row(name, f"{np.mean(scores):.2f}", spread, float(np.mean(true)), float(false))


def turns(bench):
    heading("Two words swap within a century of 3M words", "Words", "Uses", "Ranks", "Year", "turn")
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    for seed in range(bench.repeats):
        articles, random = samples(bench, 3 * 10**6)[seed % 4], np.random.default_rng(seed)
        years, turn = random.integers(1900, 2000, len(articles)), random.integers(1925, 1975)
        own = pairs_among(spread_words([articles], 80), 1, seed)
        texts = [swapped(t, own) if y >= turn else t for t, y in zip(articles, years, strict=True)]
        found = robustgram.compare(
            table(bench, year=years, text=texts), by="year", threads=bench.threads
        )
        ranked = [(at, c) for at, c in enumerate(found.changes, 1) if c.word in own]
        cells = [(c.word, c.count_a + c.count_b, at, turn, c.turn) for at, c in ranked]
        row(*(", ".join(map(str, dict.fromkeys(column))) for column in zip(*cells, strict=True)))


def judged(bench, embedder=None):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    with tarfile.open(bench.data / "change/dwug_en.tar.xz") as archive:
        tables = {
            member.name: list(
                csv.DictReader(
                    io.TextIOWrapper(archive.extractfile(member), "utf-8"),
                    delimiter="\t",
                    quoting=csv.QUOTE_NONE,
                )
            )
            for member in archive
            if member.name.endswith(("/uses.csv", "opt/stats_groupings.csv"))
        }
    grades = next(rows for name, rows in tables.items() if name.endswith("groupings.csv"))
    truth = {entry["lemma"].split("_")[0]: float(entry["change_graded"]) for entry in grades}
    sides = {"1": [], "2": []}
    for use in (use for name in tables if name.endswith("uses.csv") for use in tables[name]):
        start, stop = map(int, use["indexes_target_token"].split(":"))
        text, lemma = use["context"], use["lemma"].split("_")[0]
        sides[use["grouping"]].append(f"{text[:start]} {lemma} {text[stop:]}")
    found = robustgram.compare(
        *sides.values(), words=list(truth), model=pretrained(bench), embedder=embedder
    )
    heading("Spearman with people's ranking in DWUG EN", "Column", "Words", "Correlation")
    for column in ("change", "effect", "distance"):
        both = [(getattr(c, column), truth[c.word]) for c in found.changes if c.q is not None]
        row(f"`{column}`", len(both), f"{spearmanr(both).statistic:.2f}")


def transformer(bench):
    """The manual's own recipe for an embedder. It needs PyTorch and transformers."""
    page = (Path(__file__).parents[1] / "docs/studies.md").read_text("utf-8")
    (recipe,) = (code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "torch" in code)
    exec(recipe.partition("\n\n\nstudy")[0], names := {})
    start = time.perf_counter()
    judged(bench, names["embed"])
    print(f"\nThat took {time.perf_counter() - start:.0f} s.")
    sides = dealt(samples(bench, 400_000)[0], 0.5, np.random.default_rng(0))
    words = spread_words(sides, 8)[-200:]
    heading("Nothing differs", "Drift", "Words", "Discoveries", "p ≤ 0.05")
    for drift in ("remove", "keep"):
        given = {"model": pretrained(bench), "embedder": names["embed"], "drift": drift}
        found = robustgram.compare(*sides, words=words, **given)
        share = np.mean([c.p <= 0.05 for c in found.changes if c.p is not None])
        row(drift, found.tested, found.discoveries, f"{share:.1%}")


def _with_uses_alike(self, queries, offsets, observe=Observer.observe):
    return unweighted(observe(self, queries, offsets))


def congress(bench):
    """conText's quick start has squared norms of 10.139940 for party and 6.908761 for gender."""
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    folder = bench.data / "congress"
    given = {
        "formula": "party + gender",
        "model": folder / "glove.txt.xz",
        "threads": bench.threads,
    }
    ours = partial(robustgram.regress, folder / "speeches.csv", tokenizer="whitespace", **given)
    theirs = partial(ours, transform=folder / "transform.txt.gz")
    heading("`immigration` in Congress, by conText's embedder", "Term", "Squared norm")
    for found in theirs(words="immigration", drift="keep"):
        row(found.term, f"{found.squared_norm:.6f}")
    columns = "p of gender for `immigration`", "All words' p ≤ 0.001: party", "Gender"
    heading("With speakers as clusters", "Embedder", "Drift", *columns)
    alike = patch.object(Observer, "observe", _with_uses_alike)(ours)
    for name, regress in (("conText's", theirs), ("Ours, with uses alike", alike), ("Ours", ours)):
        for drift in ("keep", "remove"):
            found = regress(cluster="nominate_dim1", drift=drift)
            p = {(r.term, r.word): r.p for r in found if r.p is not None}
            sure = (
                sum(own <= 0.001 for (t, _), own in p.items() if t == term)
                for term in ("party", "gender")
            )
            row(name, drift, f"{p['gender', 'immigration']:.2g}", *sure)
