"""The time and memory of `compare` and `trace`."""

import numpy as np
from harness import ROBUSTGRAM, median_run, print_heading, print_row, run_timed
from planted import article_samples, widespread_words, wikipedia_model, write_table


def _dated_table(bench, n_tokens):
    """The path of a table of articles with random years and their sides, and those articles."""
    articles = article_samples(bench, n_tokens)[0]
    years = np.random.default_rng(0).integers(1800, 2000, len(articles))
    sides = np.where(years < 1900, "early", "late")
    return write_table(bench, year=years, side=sides, text=articles), articles


def analyses(bench):
    def time_command(name, n_tokens, command, repeats=1):
        arguments = *ROBUSTGRAM, *command, "--threads", bench.threads
        run = median_run([run_timed(*arguments) for _ in range(repeats)])
        print_row(f"`{name}`", f"{n_tokens / 1e6:g}M", run.seconds, round(run.megabytes))

    print_heading("Comparing and tracing", "Command", "Words", "Seconds", "Peak MB")
    model_flags = "--model", wikipedia_model(bench)

    n_tokens = 2 * 10**6
    path, articles = _dated_table(bench, n_tokens)
    words = widespread_words([articles], min_texts=100)
    flags = "--by", "year", "--step", 10, "--words", *words[:10], "--against", *words[10:13]
    time_command("trace --model", n_tokens, ["trace", path, *flags, *model_flags], bench.repeats)

    n_tokens = 6 * 10**6
    path, _ = _dated_table(bench, n_tokens)
    time_command("train", n_tokens, ["train", path, "-o", bench.model])
    time_command("compare", n_tokens, ["compare", path, "--by", "side", "--csv"])

    for n_tokens in (1_400_000, 14_000_000):
        path, _ = _dated_table(bench, n_tokens)
        command = ["compare", path, "--by", "side", "--csv", *model_flags]
        time_command("compare --model", n_tokens, command)
