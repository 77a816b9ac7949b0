"""The spectral start beside a random one, and our commands beside an earlier release's."""

import os
from statistics import mean, median

import numpy as np
from harness import print_heading, print_row
from quality import (
    FEWEST_USES,
    LANGUAGES,
    SLICE_STARTS,
    agreement,
    language_score,
    language_tokens,
    shared_neighbours,
)

import robustgram


def _halves(bench, corpus):
    """The paths of the first and the second half of a corpus's lines."""
    lines = corpus.read_text("utf-8").splitlines(keepends=True)
    middle = len(lines) // 2
    paths = bench.work / "first-half.txt", bench.work / "second-half.txt"
    paths[0].write_text("".join(lines[:middle]), "utf-8")
    paths[1].write_text("".join(lines[middle:]), "utf-8")
    return paths


def _agreement_of_samples(first, second):
    """The share of the ten nearest neighbours that models of two texts have in common.

    Neighbours are sought among the words of both, for the words that are frequent in both.
    """

    def least_count(word):
        return min(model.get_vecattr(word, "count") for model in (first, second))

    words = sorted((word for word in first if word in second), key=least_count, reverse=True)
    n_frequent = sum(least_count(word) >= FEWEST_USES for word in words)
    return shared_neighbours(first[words], second[words], n_frequent)


def _corpora(bench):
    """Each corpus's name, its path, and the function that scores a model of it."""
    yield "Wikipedia, 250,000", bench.tokens(250_000, SLICE_STARTS[0]), bench.score
    yield "Wikipedia, 1M", bench.tokens(10**6, SLICE_STARTS[0]), bench.score
    yield "Wikipedia, 3M", bench.tokens(3 * 10**6), bench.score
    yield "Wikipedia, 15M", bench.tokens(), bench.score
    for language in LANGUAGES:

        def score(model, language=language):
            return language_score(bench, language, model)

        yield language, language_tokens(bench, language), score


def starts(bench):
    """The time, the score and the steadiness of the defaults under each --start."""
    columns = "Text", "Start", "Seconds", "Score", "Range", "Two seeds share", "Two halves share"
    print_heading("The two starts", *columns)
    for name, corpus, score in _corpora(bench):
        halves = _halves(bench, corpus)
        for start in ("spectral", "random"):
            seconds = []
            models = []
            for seed in range(1, max(bench.repeats, 2) + 1):
                seconds.append(bench.train(corpus, f"--start {start} --seed {seed}").seconds)
                models.append(robustgram.load(bench.model))
            scores = [score(model) for model in models]
            half_models = [robustgram.train(half, start=start) for half in halves]
            print_row(
                name,
                start,
                median(seconds),
                mean(scores),
                f"{np.ptp(scores):.1f}",
                f"{agreement(*models[:2]):.0%}",
                f"{_agreement_of_samples(*half_models):.1%}",
            )


def release(bench):
    """Whole commands, turn about with those of the release whose source --release names."""
    if not bench.release:
        print("\nThe earlier release is left out: --release names its folder src.")
        return
    earlier = {**os.environ, "PYTHONPATH": str(bench.release.resolve())}
    columns = "Words", "Flags", "Its seconds", "Score", "Our seconds", "Score", "Times as fast"
    print_heading("Beside an earlier release", *columns)
    for n_tokens, flags in ((10**6, ""), (3 * 10**6, ""), (None, ""), (3 * 10**6, "--method svd")):
        corpus = bench.tokens(n_tokens)
        theirs = []
        ours = []
        for seed in range(bench.repeats + 1):
            for results, env in ((theirs, earlier), (ours, None)):
                run = bench.train(corpus, f"{flags} --seed {seed}", env)
                results.append((run.seconds, bench.score()))
        cells = []
        for results in (theirs, ours):
            seconds, scores = zip(*results[1:], strict=True)  # the first run may have compiled
            cells += [median(seconds), mean(scores)]
        print_row(n_tokens or "all", flags, *cells, f"{cells[0] / cells[2]:.2f}")
