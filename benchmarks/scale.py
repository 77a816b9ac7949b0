"""Corpora larger than memory, and training on several workers."""

import re
import shutil

from harness import ROBUSTGRAM, SETTINGS, heading, row, timed

FLAGS = f"--method sg {SETTINGS} --tokenizer whitespace"


def memory(bench):
    """The text ten times over, so that every word passes --min-count and the model grows too."""
    large, encoded = bench.work / "150m.txt", bench.work / "150m.corpus"
    with large.open("wb") as out:
        for _ in range(10):
            with bench.tokens().open("rb") as text:
                shutil.copyfileobj(text, out)
    heading("150M words", "Run", "Seconds", "Peak MB", "Model MB", "Score")

    def train(name, corpus, flags):
        run = bench.train(corpus, flags)
        row(
            name,
            run.seconds,
            round(run.megabytes),
            round(bench.model.stat().st_size / 1e6),
            bench.score(),
        )

    train("15M, skip-gram", bench.tokens(), FLAGS)
    train("150M, skip-gram", large, FLAGS)
    train("15M, skip-gram", bench.tokens(), FLAGS)
    run = timed(*ROBUSTGRAM, "encode", large, "-o", encoded, "--tokenizer", "whitespace")
    row("150M, `encode`", run.seconds, round(run.megabytes), "", "")
    train("150M encoded, the defaults, one epoch", encoded, "--epochs 1")


def workers(bench):
    columns = (
        "Workers",
        "Seconds",
        "Score",
        "Rounds",
        "MB received",
        "MB sent",
        "Busiest worker",
        "Command",
    )
    heading("15M words on a local Ray", "Method", *columns)
    cases = {
        "skip-gram": (FLAGS, 4, 16),
        "CBOW": (FLAGS.replace("sg", "cbow"), 4),
        "the defaults": ("", 4),
    }
    for name, (flags, *sizes) in cases.items():
        row(name, "none", bench.train(bench.tokens(), flags).seconds, bench.score(), *[""] * 5)
        for size in sizes:
            run = bench.train(bench.tokens(), f"{flags} --ray-workers {size}")
            summary = run.log[run.log.index("Ray workers of") :].partition("\n")[0]
            row(
                name, size, run.seconds, bench.score(), *re.findall(r"(\S+) (?:MB|rounds)", summary)
            )
