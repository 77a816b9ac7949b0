"""Corpora larger than memory, and training on several workers."""

import re
import shutil

from harness import ROBUSTGRAM, SETTINGS, print_heading, print_row, run_timed

_SKIP_GRAM_FLAGS = f"--method sg {SETTINGS} --tokenizer whitespace"
_CBOW_FLAGS = f"--method cbow {SETTINGS} --tokenizer whitespace"
_RAY_FIGURE = re.compile(r"(\S+) (?:MB|rounds)")  # the number in "40 rounds" or "1,200 MB"


def _text_ten_times(bench):
    """The path of the text ten times over. All words pass --min-count, so the model grows too."""
    path = bench.work / "150m.txt"
    with path.open("wb") as out:
        for _ in range(10):
            with bench.tokens().open("rb") as text:
                shutil.copyfileobj(text, out)
    return path


def memory(bench):
    """The time and memory of training on 150M words, beside those on 15M."""
    large_text = _text_ten_times(bench)
    print_heading("150M words", "Run", "Seconds", "Peak MB", "Model MB", "Score")

    def train(name, corpus, flags):
        run = bench.train(corpus, flags)
        model_megabytes = bench.model.stat().st_size / 1e6
        print_row(name, run.seconds, round(run.megabytes), round(model_megabytes), bench.score())

    train("15M, skip-gram", bench.tokens(), _SKIP_GRAM_FLAGS)
    train("150M, skip-gram", large_text, _SKIP_GRAM_FLAGS)
    train("15M, skip-gram", bench.tokens(), _SKIP_GRAM_FLAGS)
    encoded = bench.work / "150m.corpus"
    run = run_timed(*ROBUSTGRAM, "encode", large_text, "-o", encoded, "--tokenizer", "whitespace")
    print_row("150M, `encode`", run.seconds, round(run.megabytes), "", "")
    train("150M encoded, the defaults, one epoch", encoded, "--epochs 1")


def _ray_figures(log):
    """The numbers of rounds and of megabytes, from the line of a log that sums up Ray's work."""
    from_summary_on = log[log.index("Ray workers of") :]
    summary, _, _ = from_summary_on.partition("\n")
    return _RAY_FIGURE.findall(summary)


def workers(bench):
    """The time, score and traffic of training on Ray, beside training without it."""
    ray_columns = "Rounds", "MB received", "MB sent", "Busiest worker", "Command"
    print_heading("15M words on a local Ray", "Method", "Workers", "Seconds", "Score", *ray_columns)
    for name, flags, worker_counts in (
        ("skip-gram", _SKIP_GRAM_FLAGS, [4, 16]),
        ("CBOW", _CBOW_FLAGS, [4]),
        ("the defaults", "", [4]),
    ):
        run = bench.train(bench.tokens(), flags)
        blank_cells = [""] * len(ray_columns)
        print_row(name, "none", run.seconds, bench.score(), *blank_cells)
        for n_workers in worker_counts:
            run = bench.train(bench.tokens(), f"{flags} --ray-workers {n_workers}")
            print_row(name, n_workers, run.seconds, bench.score(), *_ray_figures(run.log))
