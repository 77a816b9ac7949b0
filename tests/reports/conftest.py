import shutil

import numpy as np
import pytest

import robustgram


@pytest.fixture(scope="session")
def letters(tmp_path_factory, topics):
    """Letters of four decades. "mouse" is an animal until 1920, and then at court."""
    random, (farm, court, water) = np.random.default_rng(0), topics
    lines = ["year,author,text"]
    for number in range(240):
        year = 1900 + number // 6
        words = [farm[:-1], court, water][number % 3]
        words = words + ["mouse"] * (number % 3 == (year >= 1920))
        text = " ".join(random.choice(words, 40))
        lines.append(f"{year},writer {number % 7},Of {year}: {text.title()}.")
    path = tmp_path_factory.mktemp("letters") / "letters.csv"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture(scope="session")
def whole_page(letters):
    robustgram.report(
        None,
        path := letters.with_name("letters.html"),
        corpus=letters,
        by="year",
        step=10,
        title="Letters home",
        description="Written from the farm.",
        source="The county archive",
        opening_word="Mouse",
        words=["king|queen"],
        runs=3,
        passages=True,
        column="text",
        numbers="drop",
        dim=8,
        sample=0,
        epochs=5,
    )
    return path


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page()
