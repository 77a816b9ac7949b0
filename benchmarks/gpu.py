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
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")]))

from harness import Bench, heading, row  # noqa: E402

from robustgram import RobustgramError  # noqa: E402
from robustgram.backends import gpu  # noqa: E402
from robustgram.options import resolve  # noqa: E402
from robustgram.runtime.progress import Progress  # noqa: E402
from robustgram.training.load_corpus import read  # noqa: E402
from robustgram.training.train import Trainer  # noqa: E402

SETTINGS = {"dim": 100, "window": 5, "sample": 1e-3, "epochs": 5, "lr": 0.025, "center": False}
CORES = resolve({}).threads
SEEDS = 1, 2, 3


def trained(corpus, **options):
    """The model, and the millions of corpus words that its epochs took in a second."""
    with contextlib.redirect_stderr(io.StringIO()) as log:
        model = Trainer({}, Progress(True))(corpus, resolve(options))
    number, unit = re.findall(r"([\d.]+)([kM]?) words/s", log.getvalue())[-1]
    return model, float(number) * {"M": 1, "k": 1e-3, "": 1e-6}[unit]


def side_by_side(corpus, name, options, score, seeds):
    cells = []
    for device in ("cuda", "cpu"):
        runs = [trained(corpus, device=device, seed=seed, **options) for seed in seeds]
        cells.append((median(rate for _, rate in runs), mean(score(model) for model, _ in runs)))
    (fast, gpu_score), (slow, cpu_score) = cells
    size = f"{corpus.tokens_read / 1e6:.3g}M"
    row(size, name, fast, slow, fast / slow, f"{gpu_score:.2f}", f"{cpu_score:.2f}")


def measure(bench, paths, score, quality):
    corpora = [read(path, resolve({}), Progress()) for path in paths]
    columns = "GPU, M words/s", f"{CORES} threads", "Ratio", f"GPU {quality}", f"CPU {quality}"
    heading("Over the epochs", "Words", "Method", *columns)
    for corpus in corpora:
        for method in ("sg", "cbow", "rg"):
            side_by_side(corpus, method, {"method": method, **SETTINGS}, score, SEEDS)
        side_by_side(corpus, "defaults", {}, score, SEEDS[:1])

    heading("One epoch of skip-gram on the processor", "Threads", "M words/s", "Speed-up")
    rates = {}
    for threads in sorted({min(2**power, CORES) for power in range(5)}):
        options = {**SETTINGS, "method": "sg", "epochs": 1, "threads": threads}
        rates[threads] = trained(corpora[0], **options)[1]
        row(threads, rates[threads], rates[threads] / rates[1])

    heading("The whole skip-gram command", "Device", "Seconds")
    for device in ("cuda", "cpu"):
        flags = f"--method sg --window 5 --epochs 5 --lr 0.025 --device {device}"
        row(device, bench.train(paths[0], flags).seconds)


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
    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), "with CuPy", cupy.__version__)
    tests = [sys.executable, "-m", "pytest", "-q", "-m", "gpu", "tests/backends"]
    status = subprocess.run(tests, cwd=ROOT).returncode
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(path, Path(work), CORES, 1)
        if path.is_dir():
            measure(bench, [bench.tokens(), bench.tokens(10**6)], bench.score, "score")
        else:
            measure(bench, [path], lambda model: model.info()["losses"][-1], "loss")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RobustgramError as error:
        sys.exit(error.args[0])
