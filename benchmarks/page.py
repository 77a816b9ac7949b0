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

WORDS, DIM, OPENINGS = 50_000, 300, 5


def write(folder):
    """The page, and the seconds that `report` took."""
    random, words = np.random.default_rng(0), [f"word{number}" for number in range(WORDS)]
    with (folder / "vectors.bin").open("wb") as file:
        file.write(f"{WORDS} {DIM}\n".encode())
        for word in words:
            file.write(f"{word} ".encode() + random.standard_normal(DIM, "f").tobytes() + b"\n")
    ranking = [
        Change(word, 0.5, 0.6, 0.1, 1e-4, 0.01, True, 90, 70, words[:5], words[5:10], "a", "b")
        for word in words[:MOST_ROWS]
    ]
    start = time.perf_counter()
    page = robustgram.report(folder / "vectors.bin", folder / "page.html", comparison=ranking)
    return page, time.perf_counter() - start


def openings(path):
    """The seconds from asking for the page until it shows a word's neighbours."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(OPENINGS):
            tab, start = browser.new_page(), time.perf_counter()
            tab.goto(path.as_uri())
            tab.wait_for_selector(".neighbours td")
            yield time.perf_counter() - start
            tab.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        page, writing = write(Path(folder))
        times = list(openings(Path(page.path)))
    print("| Words | MB | Seconds to write | Seconds to open |\n|---|---|---|---|")
    print(
        f"| {page.searchable:,} | {page.bytes / 1e6:.0f} | {writing:.1f} "
        f"| {median(times):.2f} ({min(times):.2f} to {max(times):.2f}) |"
    )


if __name__ == "__main__":
    main()
