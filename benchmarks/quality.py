"""The defaults beside tuned peers, and what each further penalty gives."""

import lzma
import re
import sys
from functools import partial
from statistics import mean, median

import numpy as np
from harness import TESTS, heading, peer_vectors, row, timed

import robustgram
from robustgram.evaluation.evaluate import score
from robustgram.runtime.arrays import unit
from robustgram.text.word_pairs import read_judgements

FASTTEXT = """
import sys, fasttext, numpy
threads = int(sys.argv[3])
model = fasttext.train_unsupervised(sys.argv[1], epoch=20, ws=10, thread=threads, verbose=0)
with open(sys.argv[2], "wb") as file:
    file.write(b"%d %d\\n" % (len(model.words), model.get_dimension()))
    file.writelines(word.encode() + b" " + model[word].tobytes() for word in model.words)
"""
GENSIM = """
import sys
from gensim.models import Word2Vec
model = Word2Vec(corpus_file=sys.argv[1], workers=int(sys.argv[3]))
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
SLICES = 8 * 10**6, 11 * 10**6, 13_500_000  # no default was chosen on these alone


def peer(bench, script, corpus, scored=None):
    """With the same least count, a peer's vocabulary is ours, so the same pairs are scored."""
    output = bench.work / "peer.bin"
    run = timed(sys.executable, "-c", script, corpus, output, bench.threads)
    return run.seconds, (scored or bench.score)(peer_vectors(output, binary=True))


def agreement(first, second):
    """The share of ten nearest neighbours in common, for words seen 20 times or more."""

    def nearest(model):
        units, frequent = unit(model.vectors), np.count_nonzero(model._contents.counts >= 20)
        cosines = units[:frequent] @ units.T
        np.fill_diagonal(cosines, -np.inf)
        return np.argpartition(-cosines, 10, axis=1)[:, :10]

    return (nearest(first)[:, :, None] == nearest(second)[:, None]).sum(axis=(1, 2)).mean() / 10


def judge_of_use(bench):
    """A model of text that no slice overlaps, and that knows nothing of spelling."""
    options = {"dim": 96, "window": 5, "epochs": 5, "shrink": 0.5, "tie": 0.1, "sample": 5e-5}
    options |= {"lr": 0.05, "whiten": 0}  # so that it does not move with the defaults
    return robustgram.train(bench.tokens(7 * 10**6), spelling=0, threads=bench.threads, **options)


def false_friends(model, judge):
    """The share of neighbours that have four letters of the word, and that the judge finds far."""
    found = []
    for word in [word for word in model if word in judge][::5]:
        parts = {word[at : at + 4] for at in range(len(word) - 3)}
        found += [
            any(part in other for part in parts) and judge.similarity(word, other) < 0.2
            for other, _ in model.most_similar(word)
            if other in judge
        ]
    return mean(found)


def neighbours(bench):
    heading("Neighbours on 1M words", "From word", "Scores", "False friends", "Agreement")
    judge = judge_of_use(bench)
    for start in SLICES:
        train = partial(robustgram.train, bench.tokens(10**6, start), threads=bench.threads)
        models = train(seed=1), train(seed=2)
        scores = ", ".join(f"{bench.score(model):.1f}" for model in models)
        friends = mean(false_friends(model, judge) for model in models)
        row(f"{start:,}", scores, f"{friends:.1%}", f"{agreement(*models):.0%}")


def _language(bench, name, corpus):
    """A language's text as tokens, and a function that scores vectors on its two test sets."""
    folder = bench.data / "languages"
    lines = lzma.decompress((folder / corpus).read_bytes()).decode().lower().split("\n")
    path = bench.work / f"{name}.txt"
    path.write_text("\n".join(" ".join(re.findall(r"[^\W_]+", x)) for x in lines), "utf-8")
    tests = [read_judgements(folder / f"{kind}-{name}.txt") for kind in ("simlex", "wordsim353")]
    return path, lambda vectors: 100 * mean(score(vectors, own.lowered()).score for own in tests)


def languages(bench, peers=True):
    heading("The defaults in other languages", "Text", "Scores", "Mean", "Tuned fastText")
    for name, corpus in (("italian", "italian-novels.txt.xz"), ("russian", "russian-plays.txt.xz")):
        path, scored = _language(bench, name, corpus)
        seeds = range(1, bench.repeats + 1)
        ours = [scored(robustgram.train(path, seed=s, threads=bench.threads)) for s in seeds]
        theirs = peer(bench, FASTTEXT, path, scored)[1] if peers else ""
        row(name, ", ".join(f"{own:.1f}" for own in ours), mean(ours), theirs)


def same_settings(model):
    """Our skip-gram, with the options that were chosen for Robust Gram."""
    return {name: model.options[name] for name in ("dim", "window", "epochs", "sample", "lr")}


def small(bench):
    columns = "fastText s", "Score", "gensim s", "Score", "robustgram s", "Score", "Range"
    heading("The defaults on 1M words", "From word", *columns, "Agreement", "Our skip-gram")
    for start in SLICES:
        corpus, runs, models = bench.tokens(10**6, start), [], []
        for seed in range(1, max(bench.repeats, 2) + 1):
            runs.append(bench.train(corpus, f"--seed {seed}").seconds)
            models.append(robustgram.load(bench.model))
            if seed == 1:
                peers = *peer(bench, FASTTEXT, corpus), *peer(bench, GENSIM, corpus)
        scores = [bench.score(model) for model in models]
        plain = robustgram.train(corpus, method="sg", **same_settings(models[0]))
        span, agreed = f"{min(scores):.1f} to {max(scores):.1f}", f"{agreement(*models[:2]):.0%}"
        row(f"{start:,}", *peers, median(runs), mean(scores), span, agreed, bench.score(plain))


def large(bench):
    heading("The defaults on 15M words", "Program", "Seconds", "Peak MB", "Score")
    for seed in (1, 2):
        run = bench.train(bench.tokens(), f"--seed {seed}")
        row(f"robustgram, seed {seed}", run.seconds, round(run.megabytes), bench.score())
        if seed == 1:
            seconds, found = peer(bench, GENSIM, bench.tokens())
            row("gensim's default CBOW", seconds, "", found)


def extensions(bench):
    corpus = bench.tokens(10**6)
    model = robustgram.train(corpus)
    train = partial(robustgram.train, corpus)
    options = {name: v for name, v in model.options.items() if name not in ("center", "synonyms")}

    heading("Sparsity on 1M words", "--sparsity", "Zeros", "Score")
    row("0", f"{(model.vectors == 0).mean():.0%}", bench.score(model))
    for strength in (0.3, 0.6):
        sparse = train(sparsity=strength)
        row(str(strength), f"{(sparse.vectors == 0).mean():.0%}", bench.score(sparse))

    # The list is the closest pairs of MEN and RW. Every pair of it is taken out of every test.
    tests = [read_judgements(bench.data / "similarity" / name).lowered() for name in TESTS]
    listed = set()
    for test in tests[1:3]:
        close = np.quantile(test.scores, 0.8)
        pairs = [p for p, judged in zip(test.rows, test.scores, strict=True) if judged >= close]
        listed |= {frozenset(pair) for pair in pairs[::2] if all(word in model for word in pair)}
    listed = {pair for pair in listed if len(pair) == 2}
    (bench.work / "synonyms.txt").write_text("\n".join(map(" ".join, listed)), encoding="utf-8")
    for test in tests:
        for at in reversed(range(len(test.rows))):
            if frozenset(test.rows[at]) in listed:
                del test.rows[at], test.scores[at]
    heading(f"{len(listed)} synonyms, on pairs not listed", "List", *TESTS, "Score")
    for name, other in (
        ("no", model),
        ("yes", train(**options, synonyms=bench.work / "synonyms.txt")),
    ):
        scores = [100 * score(other, test).score for test in tests]
        row(name, *scores, mean(scores))

    more, little = bench.tokens(10**6, 10**6), bench.tokens(250_000, 5 * 10**6)
    heading("Going on, scored on the first model's words", "Model", "Score")
    for name, other, words in (
        ("the first million", model, model),
        ("updated with the second", robustgram.update(model, more), model),
        ("both at once", robustgram.train(bench.tokens(2 * 10**6)), model),
        ("another 250,000", alone := robustgram.train(little), alone),
        ("those, with --init from the first million", robustgram.train(little, init=model), alone),
    ):
        row(name, bench.score(other, among=words.key_to_index))
