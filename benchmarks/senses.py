"""How well kinds of use follow known senses, how far they repeat, and how their intervals hold."""

import csv
import io
import re
import tarfile
import time
import tracemalloc
import warnings
from functools import cache
from itertools import groupby, permutations

import numpy as np
from harness import heading, row
from planted import demo, demo_model, pretrained, samples, spread_words, table
from sklearn.metrics import adjusted_rand_score

import robustgram

USES = 1000  # of a word, at most
DEMO_WORDS = "welfare energy power interest union bill deficit program security labor".split()  # noqa: SIM905


@cache
def _model(bench):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    return robustgram.load(pretrained(bench))


def _files(path, pattern):
    with tarfile.open(path) as archive:
        wanted = (member for member in archive if re.search(pattern, member.name))
        return {own.name: archive.extractfile(own).read().decode() for own in wanted}


def _rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


def coarse(bench):
    """Each word of CoarseWSD-20, with its sentences and their senses."""
    files = _files(bench.data / "senses/CoarseWSD-20.tar.xz", r"\.(data|gold)\.txt$")
    for word in sorted({name.split("/")[1] for name in files}):
        data, gold = (
            "\n".join(
                files[f"CoarseWSD-20/{word}/{part}.{kind}.txt"].strip()
                for part in ("train", "test")
            )
            for kind in ("data", "gold")
        )
        uses = list(zip(data.split("\n"), gold.split(), strict=True))
        drawn = [uses[at] for at in np.random.default_rng(0).permutation(len(uses))[:USES]]
        yield word, [line.partition("\t")[2] for line, _ in drawn], [sense for _, sense in drawn]


def dwug(bench):
    uses = _files(bench.data / "change/dwug_en.tar.xz", r"/uses\.csv$")
    senses = _files(bench.data / "senses/dwug_en_clusters.tar.xz", r"\.csv$")
    known = {r["identifier"]: r["cluster"] for text in senses.values() for r in _rows(text)}
    for rows in map(_rows, uses.values()):
        word, texts = rows[0]["lemma"].split("_")[0], []
        rows = [own for own in rows if known.get(own["identifier"], "-1") != "-1"]
        for own in rows:
            start, stop = map(int, own["indexes_target_token"].split(":"))
            texts.append(f"{own['context'][:start]} {word} {own['context'][stop:]}")
        if len(set(truth := [known[own["identifier"]] for own in rows])) > 1:
            yield word, texts, truth


def merged(bench, share, uses=100):
    """Paragraphs of two nouns picked at random, in which both are one made-up word."""
    random, articles = np.random.default_rng(0), samples(bench, 6 * 10**6)[0]
    nouns = "river church music army school bridge planet disease language election railway wine"
    nouns = f"{nouns} ship film island software horse tax temple engine".split()
    lines = [line for article in articles for line in article.split("\n")]
    lines = {noun: [x for x in lines if f" {noun} " in x] for noun in nouns}
    for pair in (random.choice(nouns, 2, replace=False) for _ in range(100)):
        sizes = round(share * uses), uses - round(share * uses)
        drawn = [
            (lines[noun][at].replace(f" {noun} ", " merged-word ", 1), noun)
            for noun, size in zip(pair, sizes, strict=True)
            for at in random.choice(len(lines[noun]), size, replace=False)
        ]
        hidden = [re.sub(rf"\b({'|'.join(pair)})\b", "", text) for text, _ in drawn]
        yield "merged-word", hidden, [noun for _, noun in drawn]


def sort(bench, source, word, **given):
    """The rows of `senses`, and those of --uses."""
    path = bench.work / "uses.csv"
    found = robustgram.senses(source, word, uses=path, threads=bench.threads, **given)
    with path.open(encoding="utf-8", newline="") as file:
        return found, [use for use in csv.DictReader(file) if use["kind"]]


def _commonest(senses):
    return max(senses, key=list(senses).count)


def _judged(bench, word, texts, truth):
    """The shares' largest error, and the ARI by the typical uses, the commonest and labels."""
    study = robustgram.Study(table(bench, text=texts, sense=truth), model=_model(bench))
    found, uses = sort(bench, study, word)
    true = np.array([use["sense"] for use in uses])
    at = {use["place"]: use["sense"] for use in uses}
    kinds = np.array([use["kind"] for use in uses])
    readings = [{own.kind: _commonest([at[place] for place in own.places]) for own in found}]
    readings.append({kind: _commonest(true[kinds == kind].tolist()) for kind in set(kinds)})
    guesses = [np.array([reading[kind] for kind in kinds]) for reading in readings]
    chosen = [use for sense in set(true) for use in [u for u in uses if u["sense"] == sense][:5]]
    chosen = {use["use"]: use["sense"] for use in chosen}
    (labels := bench.work / "labels.csv").write_text(
        "use,kind\n" + "".join(f"{use},{sense}\n" for use, sense in chosen.items())
    )
    guesses.append(np.array([use["kind"] for use in sort(bench, study, word, labels=labels)[1]]))
    error = max(abs(np.mean(guesses[0] == sense) - np.mean(true == sense)) for sense in set(true))
    return 100 * error, *(adjusted_rand_score(true, guess) for guess in guesses)


def senses(bench):
    columns = (
        "Error of shares",
        "ARI by typical uses",
        "By the commonest sense",
        "From 5 labels each",
    )
    heading("Kinds against known senses", "Words", "Number", *columns)
    cases = {"CoarseWSD-20": coarse(bench), "DWUG EN": dwug(bench)}
    cases |= {f"Two merged, {share:.0%}": merged(bench, share) for share in (0.5, 0.8)}
    for name, words in cases.items():
        error, *scores = np.mean(found := [_judged(bench, *word) for word in words], axis=0)
        row(name, len(found), error, *(f"{score:.2f}" for score in scores))


def agreement(bench):
    heading("Kinds of ten words of the demo", "Two seeds", "Mean ARI", "Least", "Most")
    texts = demo(bench)[0]
    fixed = robustgram.Study(texts, model=demo_model(bench))
    cases = {"With one model": [(fixed, {"seed": seed}) for seed in (1, 2)]}
    cases["Each with its own"] = [(robustgram.Study(texts, seed=seed), {}) for seed in (1, 2)]
    for name, runs in cases.items():
        each = (
            [[use["kind"] for use in sort(bench, own, word, **given)[1]] for own, given in runs]
            for word in DEMO_WORDS
        )
        scores = [adjusted_rand_score(*pair) for pair in each]
        row(name, *(f"{f(scores):.2f}" for f in (np.mean, min, max)))


def _held(rows):
    """For pairs of groups, whether one's interval holds the other's share of each kind."""
    for _, own in groupby(rows, lambda own: (own.word, own.kind)):
        sure = [row for row in own if row.low is not None][:8]
        yield from (a.low <= b.share <= a.high for a, b in permutations(sure, 2))


def shares(bench):
    """Articles, or presidents, are dealt into groups at random, so each is another such sample."""
    heading("95% intervals of shares", "Each group has", "Intervals", "Hold another group's share")
    random, articles = np.random.default_rng(0), samples(bench, 4 * 10**6)[0]
    messages, _, speakers = demo(bench)
    cases = {
        "articles": (articles, np.arange(len(articles)), _model(bench), (2, 8, 40, 120)),
        "presidents": (messages, speakers, demo_model(bench), (2, 4, 8)),
    }
    for noun, (texts, names, model, sizes) in cases.items():
        units, common = np.unique(names, return_inverse=True)[1], spread_words([texts], 60)[:1500]
        dealt = {
            f"in{size}_{turn}": (random.permutation(units.max() + 1) % size)[units]
            for size in sizes
            for turn in range(max(12 // size, 1))
        }
        study = robustgram.Study(table(bench, text=texts, unit=units, **dealt), model=model)
        for size in sizes:
            held, documents = [], []
            for by in (name for name in dealt if name.startswith(f"in{size}_")):
                words = random.choice(common, 30, replace=False).tolist()
                rows = study.senses(words, by=by, cluster="unit", threads=bench.threads)
                held += _held(rows)
                documents += (own.documents for own in rows)
            name = f"{np.median(documents):.0f} {noun} with the word"
            row(name, f"{len(held):,}", f"{np.mean(held):.1%}")


def sorting(bench):
    heading("`senses` of one word in a study, from Python", "Uses", "Seconds", "Peak MB")
    study = robustgram.Study(bench.tokens(), model=_model(bench))
    counts = study._corpus.counts
    study.senses("music", threads=bench.threads)
    for size in (1000, 10_000, 100_000):
        word = study._corpus.keys[at := np.argmin(abs(counts - size))]
        start = time.perf_counter()
        study.senses(word, threads=bench.threads)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        study.senses(word, threads=bench.threads)
        row(f"{counts[at]:,}", f"{seconds:.2f}", round(tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
