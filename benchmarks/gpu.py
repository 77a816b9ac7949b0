"""Run the GPU's tests, then time it beside this machine's processor. It takes under five minutes.

The checkout's own source is used, so only its dependencies and pytest need be installed.
"""

import argparse
import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "src"))
# The commands that are started from here must find that source too.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")]))

from harness import Bench, print_heading, print_row  # noqa: E402

from robustgram import RobustgramError  # noqa: E402
from robustgram.backends import gpu  # noqa: E402
from robustgram.options import resolve  # noqa: E402
from robustgram.runtime.progress import Progress  # noqa: E402
from robustgram.training.load_corpus import read  # noqa: E402
from robustgram.training.train import Trainer  # noqa: E402

SETTINGS = {"dim": 100, "window": 5, "sample": 1e-3, "epochs": 5, "lr": 0.025, "center": False}
CORES = resolve({}).threads
SEEDS = 1, 2, 3

_RATE = re.compile(r"([\d.]+)([kM]?) words/s")  # as in the log's "12.5M words/s"
_MILLIONS_PER_UNIT = {"M": 1, "k": 1e-3, "": 1e-6}


def _train(corpus, **options):
    """The model, and the millions of corpus words that its epochs took in a second."""
    with contextlib.redirect_stderr(io.StringIO()) as log:
        trainer = Trainer({}, Progress(True))
        model = trainer(corpus, resolve(options))
    number, unit = _RATE.findall(log.getvalue())[-1]
    return model, float(number) * _MILLIONS_PER_UNIT[unit]


def _rate_and_quality(corpus, device, options, judge, seeds):
    """Over the seeds, the median rate of training on a device, and the mean of `judge(model)`."""
    runs = [_train(corpus, device=device, seed=seed, **options) for seed in seeds]
    return median(rate for _, rate in runs), mean(judge(model) for model, _ in runs)


def _compare_devices(corpus, name, options, judge, seeds):
    gpu_rate, gpu_quality = _rate_and_quality(corpus, "cuda", options, judge, seeds)
    cpu_rate, cpu_quality = _rate_and_quality(corpus, "cpu", options, judge, seeds)
    size = f"{corpus.tokens_read / 1e6:.3g}M"
    ratio = gpu_rate / cpu_rate
    print_row(size, name, gpu_rate, cpu_rate, ratio, f"{gpu_quality:.2f}", f"{cpu_quality:.2f}")


def _last_loss(model):
    return model.info()["losses"][-1]


def _measure(bench, paths, judge, judge_name):
    """Print the tables for the corpora in `paths`. `judge` gives the quality of a model."""
    corpora = [read(path, resolve({}), Progress()) for path in paths]
    rate_columns = "GPU, M words/s", f"{CORES} threads", "Ratio"
    quality_columns = f"GPU {judge_name}", f"CPU {judge_name}"
    print_heading("Over the epochs", "Words", "Method", *rate_columns, *quality_columns)
    for corpus in corpora:
        for method in ("sg", "cbow", "rg"):
            _compare_devices(corpus, method, {"method": method, **SETTINGS}, judge, SEEDS)
        _compare_devices(corpus, "defaults", {}, judge, SEEDS[:1])

    print_heading("One epoch of skip-gram on the processor", "Threads", "M words/s", "Speed-up")
    thread_counts = sorted({min(threads, CORES) for threads in (1, 2, 4, 8, 16)})
    rates = {}
    for threads in thread_counts:
        options = {**SETTINGS, "method": "sg", "epochs": 1, "threads": threads}
        _, rates[threads] = _train(corpora[0], **options)
        print_row(threads, rates[threads], rates[threads] / rates[1])

    print_heading("The whole skip-gram command", "Device", "Seconds")
    for device in ("cuda", "cpu"):
        flags = f"--method sg --window 5 --epochs 5 --lr 0.025 --device {device}"
        print_row(device, bench.train(paths[0], flags).seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus",
        type=Path,
        help="a text file of up to some 20M words, or the folder with enwiki-15m.txt.xz and "
        "similarity/, which adds scores",
    )
    path = parser.parse_args().corpus
    if not (path.is_file() or (path / "enwiki-15m.txt.xz").is_file()):
        parser.error(f"{path} is neither a text file nor a folder with enwiki-15m.txt.xz")
    cupy = gpu.cupy()
    gpu_name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    print(gpu_name, "with CuPy", cupy.__version__)
    tests = [sys.executable, "-m", "pytest", "-q", "-m", "gpu", "tests/backends"]
    status = subprocess.run(tests, cwd=ROOT).returncode
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(data=path, work=Path(work), threads=CORES, repeats=1)
        if path.is_dir():
            _measure(bench, [bench.tokens(), bench.tokens(10**6)], bench.score, "score")
        else:
            _measure(bench, [path], _last_loss, "loss")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RobustgramError as error:
        sys.exit(error.args[0])
