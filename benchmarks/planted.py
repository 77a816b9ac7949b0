"""Real text in which the truth is known, since articles are dealt and words swapped at random."""

import csv
import re
from collections import Counter
from functools import cache

import numpy as np
from harness import ROBUSTGRAM, timed

import robustgram


@cache
def _articles(bench):
    texts = [text for text in bench.tokens().read_text("utf-8").split("\n\n") if text.strip()]
    return texts, np.array([text.count(" ") + text.count("\n") + 1 for text in texts])


def samples(bench, words, seed=0):
    """Samples of whole articles, each of about so many words. No two share an article."""
    texts, sizes = _articles(bench)
    order = np.random.default_rng(seed).permutation(len(texts))
    owners = np.cumsum(sizes[order]) // words
    return [[texts[at] for at in order[owners == sample]] for sample in range(owners[-1])]


def longest(bench):
    texts, sizes = _articles(bench)
    return [texts[at] for at in np.argsort(-sizes)]


def pretrained(bench):
    """The default model of all the text, for checks that would otherwise train many times."""
    if not (path := bench.work / "all.model").exists():
        robustgram.train(bench.tokens(), threads=bench.threads).save(path)
    return path


def dealt(articles, share, random):
    second = random.random(len(articles)) < share
    return [[a for a, on in zip(articles, second, strict=True) if on == side] for side in (0, 1)]


def spread_words(sides, articles):
    """The words that are in so many articles on each side, commonest first, bar the first 50."""
    spread = [Counter(word for article in side for word in set(article.split())) for side in sides]
    counts = Counter(word for side in sides for article in side for word in article.split())
    return [w for w, _ in counts.most_common() if min(s[w] for s in spread) >= articles][50:]


def pairs_among(words, number, seed=0):
    """So many pairs of words of like frequency, as a map from each word to its partner."""
    places = 2 * np.random.default_rng(seed).choice(len(words) // 2, number, replace=False)
    return {words[at + step]: words[at + 1 - step] for at in places for step in (0, 1)}


def swapped(text, swaps):
    return "\n".join(" ".join(swaps.get(w, w) for w in line.split()) for line in text.split("\n"))


def table(bench, **columns):
    with (path := bench.work / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


@cache
def demo(bench):
    """The demo's messages in the order of their years, as tokens, with their years and speakers."""
    if not (folder := bench.work / "sotu").exists():
        timed(*ROBUSTGRAM, "demo", "--save-corpus", folder)
    with (folder / "messages.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda entry: int(entry["year"]))
    texts = [(folder / f"{entry['file']}.txt").read_text("utf-8").lower() for entry in rows]
    texts = [re.sub(r"[^\w\n]+", " ", text) for text in texts]
    years, speakers = (np.array([entry[name] for entry in rows]) for name in ("year", "speaker"))
    return texts, years.astype(int), speakers


def demo_model(bench):
    if not (path := bench.work / "demo.model").exists():
        robustgram.train(demo(bench)[0], spelling=0, threads=bench.threads).save(path)
    return path


def excerpts(texts, words, random):
    """So many words in a row from each text."""
    each = [text.split() for text in texts]
    starts = [random.integers(max(len(own) - words, 1)) for own in each]
    return [" ".join(own[at : at + words]) for own, at in zip(each, starts, strict=True)]
