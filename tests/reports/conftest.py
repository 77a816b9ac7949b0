import re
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
def archive(tmp_path_factory, topics):
    """A folder of letters like those above, with a table of them, and with some to check."""
    random = np.random.default_rng(0)
    farm, court, water = topics
    folder = tmp_path_factory.mktemp("archive") / "texts"
    folder.mkdir()
    table = ["file,author,party"]
    for number in range(240):
        year = 1900 + number // 6
        words = [farm[:-1], court, water][number % 3]
        words = words + ["mouse"] * (number % 3 == (year >= 1920)) + ["pond"] * (year >= 1920)
        if number % 22 >= 16:
            words = [*words, "radicalism"]
        name = f"{year}-letter-{number % 6}.txt"
        (folder / name).write_text(" ".join(random.choice(words, 40)).title() + ".", "utf-8")
        party = ["Whig", "Tory", "Radical"][number % 22 // 8]
        table.append(f"{name},writer {number % 22},{party}")
    shutil.copy(folder / "1900-letter-1.txt", folder / "1931-reprint.txt")
    (folder / "undated.txt").write_text("The king has a cat, and the duke has a goat.")
    (folder / "scan.png").write_bytes(b"\x89PNG\0")
    table += ["1931-reprint.txt,writer 1,Whig", "undated.txt,writer 2,Whig"]
    (folder / "letters.csv").write_text("\n".join(table), "utf-8")
    return folder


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
        yield playwright.chromium.launch(executable_path=program).new_context().new_page()


@pytest.fixture
def tab(browser):
    """The one tab. The page may ask for nothing but itself or its server, and raise no error."""
    requests, errors = [], []
    listeners = {
        "request": lambda r: requests.append(r.url),
        "pageerror": lambda e: errors.append(e),
    }
    for event, listener in listeners.items():
        browser.on(event, listener)
    browser.set_viewport_size({"width": 1100, "height": 800})
    browser.emulate_media(media="screen", color_scheme="light")
    browser.goto("about:blank")
    yield browser
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    assert errors == []
    assert all(re.match(r"file:.*\.html$|http://127\.0\.0\.1:", url) for url in requests)


@pytest.fixture(scope="session")
def faults():
    """What axe finds against WCAG 2.2 AA in a tab."""
    from axe_playwright_python.sync_playwright import Axe

    def faults(tab):
        if not tab.evaluate("'axe' in window"):
            tab.evaluate(Axe().axe_script)
        rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
        run = "async runOnly => (await axe.run({runOnly, resultTypes: ['violations']})).violations"
        return [(v["id"], v["nodes"][0]["html"]) for v in tab.evaluate(run, rules)]

    return faults
