"""Time the opening of a page of 50,000 words and a full ranking: python benchmarks/page.py

The vectors are random, since only their number and size count here.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import sync_playwright

import robustgram
from robustgram.analysis.results.comparison import Change
from robustgram.reports.page_data import MOST_ROWS

N_WORDS = 50_000
DIM = 300
N_OPENINGS = 5


def _write_vectors(path, words):
    """Write random vectors for the words, in word2vec's binary format."""
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(f"{len(words)} {DIM}\n".encode())
        for word in words:
            vector = random.standard_normal(DIM, np.float32)
            file.write(f"{word} ".encode() + vector.tobytes() + b"\n")


def _made_up_change(word, words):
    return Change(
        word=word,
        change=0.5,
        distance=0.6,
        chance=0.1,
        p=1e-4,
        q=0.01,
        significant=True,
        count_a=90,
        count_b=70,
        neighbours_a=words[:5],
        neighbours_b=words[5:10],
        a="a",
        b="b",
    )


def write_page(folder):
    """The page, and the seconds that `report` took."""
    words = [f"word{number}" for number in range(N_WORDS)]
    _write_vectors(folder / "vectors.bin", words)
    ranking = [_made_up_change(word, words) for word in words[:MOST_ROWS]]
    start = time.perf_counter()
    page = robustgram.report(folder / "vectors.bin", folder / "page.html", comparison=ranking)
    return page, time.perf_counter() - start


def time_openings(path):
    """For each opening, the seconds from asking for the page until it shows a word's neighbours."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(N_OPENINGS):
            tab = browser.new_page()
            start = time.perf_counter()
            tab.goto(path.as_uri())
            tab.wait_for_selector(".neighbours td")
            times.append(time.perf_counter() - start)
            tab.close()
    return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        page, writing_seconds = write_page(Path(folder))
        times = time_openings(Path(page.path))
    print("| Words | MB | Seconds to write | Seconds to open |\n|---|---|---|---|")
    print(
        f"| {page.searchable:,} | {page.bytes / 1e6:.0f} | {writing_seconds:.1f} "
        f"| {median(times):.2f} ({min(times):.2f} to {max(times):.2f}) |"
    )


if __name__ == "__main__":
    main()
