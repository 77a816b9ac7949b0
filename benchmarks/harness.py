"""What the benchmarks share: the data, timing of whole processes, and the score."""

import json
import lzma
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
import psutil

import robustgram
from robustgram.corpus.vocabulary import Vocabulary
from robustgram.evaluation.evaluate import score as score_test
from robustgram.model.vectors import Vectors
from robustgram.text.word_pairs import read_judgements

ROBUSTGRAM = [sys.executable, "-m", "robustgram"]
SETTINGS = "--dim 100 --window 5 --sample 1e-3 --epochs 5 --lr 0.025 --no-center"
SLICE = 45
TESTS = "EN-WS-353-ALL.txt", "EN-MEN-TR-3k.txt", "EN-RW-STANFORD.txt", "EN-SIMLEX-999.txt"

# A child's peak memory starts at its parent's, so a small process does the launching.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([seconds, peak / 1e6 * (1 if sys.platform == "darwin" else 1024)]))
sys.exit(status)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    log: str


def timed(*command, env=None, meanwhile=None):
    """With `meanwhile`, the process is halted every SLICE seconds while that is called."""
    launch, halted = [sys.executable, "-c", _LAUNCHER, *map(str, command)], 0.0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(launch, env=env, **pipes) as process:
        while True:
            try:
                printed, log = process.communicate(timeout=SLICE if meanwhile else None)
                break
            except subprocess.TimeoutExpired:
                start, family = time.perf_counter(), psutil.Process(process.pid).children(True)
                for member in family:
                    member.suspend()
                try:
                    meanwhile()
                finally:
                    for member in family:
                        member.resume()
                halted += time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log}")
    seconds, megabytes = json.loads(printed)
    return Run(seconds - halted, megabytes, log)


def median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    threads: int
    repeats: int
    glove: Path | None = None
    pword2vec: Path | None = None

    @property
    def model(self):
        return self.work / "benchmark.model"

    def raw(self):
        path = self.work / "raw.txt"
        if not path.exists():
            path.write_bytes(lzma.decompress((self.data / "enwiki-15m.txt.xz").read_bytes()))
        return path

    def tokens(self, limit=None, start=0):
        """Lower-cased runs of letters and digits with lines kept, which every program is given."""
        path = self.work / f"tokens-{limit}-{start}.txt"
        if not path.exists():
            left = limit or sys.maxsize
            with (
                self.raw().open(encoding="utf-8") as lines,
                path.open("w", encoding="utf-8") as out,
            ):
                for line in lines:
                    words = re.findall(r"[^\W_]+", line.lower())
                    if start > 0:  # to the first line after so many words
                        start -= len(words)
                        continue
                    words = words[:left]
                    print(*words, file=out)
                    if not (left := left - len(words)):
                        break
        return path

    def train(self, corpus, flags, env=None):
        command = "train", corpus, "-o", self.model, "--threads", self.threads, *flags.split()
        return timed(*ROBUSTGRAM, *command, env=env)

    def scores(self, vectors=None, among=None):
        """Spearman × 100 for each of TESTS, on covered pairs. By default, of the last model."""
        vectors = vectors or robustgram.load(self.model)
        tests = [read_judgements(self.data / "similarity" / name) for name in TESTS]
        return [100 * score_test(vectors, test.lowered(), among).score for test in tests]

    def score(self, vectors=None, among=None):
        return mean(self.scores(vectors, among))


def peer_vectors(path, **layout):
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(path, **layout)
    return Vectors(
        Vocabulary(loaded.index_to_key, np.zeros(len(loaded), int)), np.array(loaded.vectors)
    )


def row(*cells):
    print("| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |")
    sys.stdout.flush()


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))
