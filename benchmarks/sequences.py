"""Next items in logs of three shapes, and classifiers over the vectors of texts."""

import lzma
import re
import warnings

import numpy as np
from harness import heading, row

import robustgram


def purchases(data):
    """Each customer's items less the last, and the step to that last one."""
    with lzma.open(data / "events/retail-train.txt.xz", "rt") as lines:
        log = [line.split() for line in lines]
    return log, [
        line.split() for line in (data / "events/retail-test.txt").read_text().splitlines()
    ]


def _logs(data):
    (log, steps), random = purchases(data), np.random.default_rng(0)
    yield "Purchases", log, steps

    sessions = []
    for items in log:
        cuts = np.cumsum(1 + random.geometric(0.35, len(items)))
        parts = np.split(items, cuts[cuts < len(items)])
        sessions += [part.tolist() for part in parts if len(part) > 1]
    random.shuffle(sessions)
    for size in (20_000, 3_000):
        yield f"{size:,} short sessions", sessions[:size], [s[-2:] for s in sessions[-5000:]]

    def loosened(items):
        places = np.arange(len(items)) + random.normal(0, 8, len(items))
        return [items[at] for at in np.argsort(places)]

    long = [loosened(list(dict.fromkeys(items))) for items in log if len(set(items)) >= 40][:1000]
    yield "Long, loosely ordered", [items[:-4] for items in long], [items[-5:] for items in long]


def events(bench):
    columns = "Events", "Items", "Window", "Vectors", "Co-occurrence", "Popularity"
    heading("Recall@10 of the next item", "Log", *columns)
    for name, log, steps in _logs(bench.data):
        model = robustgram.train(log, threads=bench.threads)
        with warnings.catch_warnings(action="ignore"):  # the table shows who wins
            found = robustgram.next_item(model, steps)
        recalls = (100 * r for r in (found.recall, found.cooccurrence_recall, found.popular_recall))
        row(name, f"{sum(map(len, log)):,}", f"{len(model):,}", model.options["window"], *recalls)


def _tasks(bench):
    def words(text):
        return re.findall(r"[^\W_]+", text.lower())

    with bench.raw().open(encoding="utf-8") as file:
        articles = [text for text in file.read(12_000_000).split("\n\n") if len(text) > 40_000][:30]
    cut = ((s, at) for at, text in enumerate(articles) for s in re.split(r"(?<=\.)\s", text))
    sentences = [(tokens, at) for s, at in cut if len(tokens := words(s)) > 5]
    groups = "in on after during by", "he his she", "it this", "these they", "however while", "a an"
    opening = {word: at for at, group in enumerate(groups) for word in group.split()}
    yield (
        "10 words, by how they open",
        [(s[:10], opening[s[0]]) for s, _ in sentences if s[0] in opening],
    )
    yield "12 words, by article", [(s[:12], at) for s, at in sentences[::2]][:4000]
    texts = enumerate(map(words, articles))
    yield (
        "150 words, by article",
        [(t[i : i + 150], at) for at, t in texts for i in range(0, 3000, 150)],
    )


def classes(bench):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    heading("Accuracy of a classifier", "Texts", "Number", "auto", "None", "1e-3", "TF-IDF")
    for name, examples in _tasks(bench):
        np.random.default_rng(0).shuffle(examples)
        (texts, labels), cut = zip(*examples, strict=True), len(examples) * 2 // 3
        model = robustgram.train(texts[:cut], threads=bench.threads)
        ours = [robustgram.Vectorizer(model=model, smoothing=s) for s in ("auto", None, 1e-3)]
        found = []
        for features in (*ours, TfidfVectorizer(analyzer=list)):
            with warnings.catch_warnings(action="ignore"):  # a short text may have no known word
                pipeline = make_pipeline(features, LogisticRegression()).fit(
                    texts[:cut], labels[:cut]
                )
                found.append(f"{pipeline.score(texts[cut:], labels[cut:]):.0%}")
        row(name, f"{len(texts):,}", *found)
