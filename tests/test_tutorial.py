"""The commands of the tutorial and the guides run, and print what those pages say."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
from rich.cells import cell_len

SCRIPT = runpy.run_path(Path(__file__).parents[1] / "tools/write_manual.py")
TUTORIAL, *GUIDES = SCRIPT["PAGES"]
# These flags shorten the commands that would take a minute.
QUICK = {"report": ["--min-count", "300"], "stability": ["--runs", "3", "--epochs", "5"]}
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def output_blocks(page_text):
    blocks = SCRIPT["BLOCK"].finditer(page_text)
    return [block["body"] for block in blocks if block["role"] == "output"]


def is_fixed_wording(line):
    """Whether a line is a heading or a sentence, whose words no other processor would change."""
    return line.startswith(("word ", "year ", "test ", "The ", "Documents ", "What "))


def wording_of(blocks):
    lines = [line for block in blocks for line in block.splitlines() if is_fixed_wording(line)]
    # The first words only, since a longer number may move the last ones to the next line.
    return [re.findall(r"[A-Za-z]+", line)[:8] for line in lines]


def check_page(page, folder, command):
    def run(arguments):
        quick_flags = QUICK.get(arguments[0], []) if "small.model" not in arguments else []
        return command(*arguments, *quick_flags, cwd=folder).stdout

    written = page.read_text("utf-8")
    blocks = output_blocks(SCRIPT["with_real_output"](written, folder, run))
    assert all(block.strip() for block in blocks)
    assert all(cell_len(line) <= 100 for block in blocks for line in block.splitlines())
    assert wording_of(blocks) == wording_of(output_blocks(written)), "Run: make manual"


@pytest.fixture(scope="module")
def folder(command, tmp_path_factory):
    """The working folder of a reader who has been through the tutorial."""
    path = tmp_path_factory.mktemp("reader")
    check_page(TUTORIAL, path, command)
    return path


def test_the_tutorials_claim_holds(folder, command):
    def ask(*arguments):
        return json.loads(command(*arguments, "--words", "welfare", "--json", cwd=folder).stdout)

    against = "--against", "happiness", "reform"
    traced = ask("trace", "sotu.study", "--by", "year", "--step", "20", *against)
    cell = {(row["group"], row["against"]): row for row in traced}
    for group, above, below in ((1820, "happiness", "reform"), (1980, "reform", "happiness")):
        assert cell[group, above]["similarity"] > cell[group, below]["similarity"]
    assert cell[1980, "reform"]["similarity"] > cell[1980, "reform"]["usual_high"]
    assert cell[1980, "happiness"]["similarity"] < cell[1980, "happiness"]["usual_low"]
    assert cell[1980, "reform"]["trend"] > 0 > cell[1980, "happiness"]["trend"]
    assert all(cell[1980, word]["trend_p"] < 0.05 for word in ("happiness", "reform"))

    (by_year,) = ask("compare", "sotu.study", "--by", "year")
    assert by_year["p"] < 0.001
    assert 1930 <= by_year["turn"] <= 1975
    assert not by_year["flag"]
    parties = "--where", "party=Democratic", "--where", "party=Republican"
    terms = ask("regress", "sotu.study", "--formula", "party + year", *parties)
    assert [row["significant"] for row in terms] == [False, True]
    ranking = (
        "compare",
        "sotu.study",
        "--by",
        "year",
        "--top",
        "100",
        "--min-count",
        "100",
        "--json",
    )
    assert "welfare" in [row["word"] for row in json.loads(command(*ranking, cwd=folder).stdout)]
    old_sense = "concordance", "sotu.study", "general welfare", "--where", "year=1946..1960"
    passages = json.loads(command(*old_sense, "--json", cwd=folder).stdout)
    assert "1952" in [passage["year"] for passage in passages]
    assert (folder / "welfare.png").exists()
    assert '"opening_word":"welfare"' in (folder / "welfare.html").read_text("utf-8")


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_a_guides_commands_print_what_it_shows(page, folder, command, request):
    if page.name == "events.md":
        for path in request.getfixturevalue("data").glob("events/retail-*"):
            shutil.copy(path, folder)
    check_page(page, folder, command)


@pytest.mark.parametrize("page", SCRIPT["PAGES"], ids=lambda page: page.name)
def test_a_sentence_for_a_paper_has_only_figures_that_were_printed(page):
    text = page.read_text("utf-8")
    printed = "".join(block["body"] for block in SCRIPT["BLOCK"].finditer(text))
    quoted = " ".join(re.findall(r"^> (.*)", text, re.MULTILINE))
    not_figures = {"95", "2016"}  # the level of an interval, and the year of a citation

    def numbers_in(words):
        return {number.rstrip(",") for number in NUMBER.findall(words)}

    assert numbers_in(quoted) - not_figures <= numbers_in(printed)
