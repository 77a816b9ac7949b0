"""The time and memory of `compare` and `trace`."""

import numpy as np
from harness import ROBUSTGRAM, heading, median, row, timed
from planted import pretrained, samples, spread_words, table


def _dated(bench, words):
    articles = samples(bench, words)[0]
    years = np.random.default_rng(0).integers(1800, 2000, len(articles))
    sides = np.where(years < 1900, "early", "late")
    return table(bench, year=years, side=sides, text=articles), articles


def analyses(bench):
    def run(name, words, *command, repeats=1):
        line = *ROBUSTGRAM, *command, "--threads", bench.threads
        done = median([timed(*line) for _ in range(repeats)])
        row(f"`{name}`", f"{words / 1e6:g}M", done.seconds, round(done.megabytes))

    heading("Comparing and tracing", "Command", "Words", "Seconds", "Peak MB")
    model = "--model", pretrained(bench)
    path, articles = _dated(bench, words := 2 * 10**6)
    asked = spread_words([articles], 100)
    plan = "--by", "year", "--step", 10, "--words", *asked[:10], "--against", *asked[10:13]
    run("trace --model", words, "trace", path, *plan, *model, repeats=bench.repeats)
    path, _ = _dated(bench, words := 6 * 10**6)
    run("train", words, "train", path, "-o", bench.model)
    run("compare", words, "compare", path, "--by", "side", "--csv")
    for words in (1_400_000, 14_000_000):
        path, _ = _dated(bench, words)
        run("compare --model", words, "compare", path, "--by", "side", "--csv", *model)
