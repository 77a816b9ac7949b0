import csv
import gzip
import random
import re

import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus import written
from robustgram.text.tokenizer import Unicode

PARTS = [*["war", "War", "WAR", "w\u00adar", "ｗａｒ", "peace", "1"], *"    \n\n-'’.,(é\u00a0_"]


@pytest.mark.parametrize("seed", range(30))
def test_it_finds_what_training_counts(tmp_path, monkeypatch, seed):
    draw = random.Random(seed)
    monkeypatch.setattr(written, "_WORDS_PER_ANCHOR", draw.choice([1, 3, 100]))
    text = "war " + "".join(draw.choices(PARTS, k=600))
    text = re.sub("- ?\n", "-.\n", text)  # or the words on both lines would be one
    (tmp_path / "t").write_bytes(text.replace("\n", draw.choice(["\n", "\r\n", "\r"])).encode())
    unit, lines = ["line", "paragraph"][seed % 2], text.split("\n")
    found = robustgram.concordance(tmp_path / "t", "WAR", unit=unit, width=draw.randint(1, 30))
    tokens = [Unicode().tokenize(line) for line in lines]
    assert [p.line for p in found] == [
        n for n, line in enumerate(tokens, 1) for t in line if t == "war"
    ]
    for passage in found:
        assert passage.left + passage.match + passage.right in text
        assert Unicode().tokenize(passage.match) == ["war"]
        assert passage.match in lines[passage.line - 1]


def test_near_phrases_and_word_rules(tmp_path):
    (tmp_path / "map").write_text("shew,show")
    texts = ["In New\nYork they Shew it.", "New York, a b c d e f, show", "The anglo-Saxon's show"]

    def shown(*query, **options):
        return [(p.file, p.line, p.match) for p in robustgram.concordance(texts, *query, **options)]

    assert shown("new_york") == [("text 1", 1, "New\nYork"), ("text 2", 1, "New York")]
    assert shown("new york", unit="paragraph")[0] == ("text 1", 1, "New\nYork")
    assert shown("show", "york", window=2, replace=tmp_path / "map") == [("text 1", 2, "Shew")]
    assert shown("saxon's", hyphens="split") == [("text 3", 1, "Saxon's")]
    assert robustgram.concordance(texts, "show", "york", width=1)[0].left == "York, a b c d e f, "
    with pytest.warns(RobustgramWarning, match="occurs 2 times, but never within 6 words"):
        assert shown("show", "york", window=6) == []
    with pytest.raises(RobustgramError, match=r"does not occur.*Did you mean 'york'"):
        shown("yorck")
    with pytest.raises(RobustgramError, match="no word"):
        shown("...")


def test_the_command_names_files_and_rows(command, tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "c/a.txt.gz").write_bytes(gzip.compress(b"x\n\n=1+1 War \x1b[2J\x1b]!\n"))
    (tmp_path / "t.csv").write_text('year,text\n1800,"two\nlines of war"\n1900,war again\n')
    done = command("concordance", "c", "t.csv", "war", "--csv", cwd=tmp_path)
    assert [
        (r["file"][-5:], r["line"], r["left"]) for r in csv.DictReader(done.stdout.splitlines(True))
    ] == [
        ("t.csv", "2", "two\nlines of "),
        ("t.csv", "4", ""),
        ("xt.gz", "3", "'=1+1 "),  # what has no date comes last
    ]
    assert "=1+1 War \\x1b]!" in command("concordance", tmp_path / "c", "war").stdout
    picked = command("concordance", "t.csv", "war", "--where", "year=1900", cwd=tmp_path)
    assert picked.stdout.split() == ["t.csv:4", "year:", "1900", "war", "again"]
    assert "1900" not in command("concordance", "t.csv", "war", cwd=tmp_path).stdout
    asked = command("concordance", "t.csv", "war", "--show", "Year", "--show", "who", cwd=tmp_path)
    assert "t.csv:4  year: 1900" in asked.stdout
    assert "no column 'who'" in asked.stderr
    by_century = command(
        "concordance", "t.csv", "war", "--by", "year", "--step", "800", cwd=tmp_path
    )
    assert "year 1800–1900: 2 passages" in by_century.stdout  # and not 1600–2399


def test_sets_of_forms_and_groups(command, tmp_path):
    rows = "1912,Bo,a boiler", "1804,Al,Boiled eggs", ",Cy,it boils", "1808,Al,seethe or spoil"
    (path := tmp_path / "t.csv").write_text("\n".join(["year,author,text", *rows]))
    found = robustgram.concordance(path, "boil*|seethe", by="year", step=10)
    assert [(p.group, p.match, p.metadata["author"]) for p in found] == [
        (1800, "Boiled", "Al"),
        (1800, "seethe", "Al"),
        (1910, "boiler", "Bo"),
        ("", "boils", "Cy"),
    ]
    assert "author Al: 1 passage" in command("concordance", path, "boil*", "--by", "author").stdout
    with pytest.raises(RobustgramError, match=r"no column named 'yaer'.*'year'"):
        robustgram.concordance(path, "boil*", by="yaer")


@pytest.mark.parametrize("seed", range(24))
def test_each_use_leads_to_its_own_place_in_the_text(tmp_path, monkeypatch, model, seed):
    """Only the word is followed by its number, so a wrong place shows."""
    draw, numbers = random.Random(seed), iter(range(10**6))
    monkeypatch.setattr(written, "_WORDS_PER_ANCHOR", draw.choice([1, 2, 5, 16]))
    parts = [
        "cat",
        "“Cat”",
        "dog",
        "the king",
        "the cat",
        "é—ü",
        "King. The",
        "\n",
        "\n\n",
        "sh-\neep",
    ]

    def text():
        drawn = draw.choices(parts, k=draw.choice([0, 1, 5, 60]))
        return " ".join(f"{p} n{next(numbers)}" if "cat" in p.lower() else p for p in drawn)

    texts = [text() for _ in range(12)]
    (tmp_path / "phrases").write_text("the king\nthe cat\n")
    (tmp_path / "stop").write_text("dog")
    options = {"unit": ["line", "sentence", "paragraph", "document"][seed % 4]}
    options |= draw.choice(
        [{}, {"phrases": tmp_path / "phrases"}, {"stop_words": tmp_path / "stop"}]
    )
    copies = draw.choice([[], texts[2:5]])
    study = robustgram.Study(
        texts[:6] + copies + texts[6:], model=model, duplicates="drop", **options
    )
    uses = study.uses("*cat")
    assert [int(re.match(r"”? n(\d+)", use.passage[use.stop :])[1]) for use in uses] == list(
        range(next(numbers))
    )
    assert all(re.fullmatch(r"(?i)(the\W+)?cat", use.passage[use.start : use.stop]) for use in uses)


def test_a_phrase_is_found_across_a_wrapped_line_and_no_other_break(tmp_path):
    text = "for free\ntrade now, free,\r\n  trade too.\nAll is free.\nTrade on, free\n\ntrade off"
    (tmp_path / "a.txt").write_text(text, newline="")
    found = robustgram.concordance(tmp_path / "a.txt", "free trade")
    assert [(passage.line, passage.left) for passage in found] == [(1, "for "), (2, "trade now, ")]
    assert len(robustgram.concordance(["Ask Mr.\nSmith, or Mr. Smith."], "Mr. Smith")) == 2


def test_a_wildcard_with_many_stars_is_quick():
    texts = ["a" * 60 + " " + "a" * 59 + "z"]
    assert len(robustgram.concordance(texts, "*a" * 20 + "*z")) == 1


def test_groups_without_a_passage_are_named(made_up, command):
    path = made_up.table(year=[1860, 1930, 1950, 1970], text=["war", "peace", "peace", "war"])
    periods = "--where", "year=..1924", "--where", "year=1925..1964", "--where", "year=1965.."
    printed = command("concordance", path, "war", "--by", "year", *periods).stdout
    assert printed.endswith("There are no passages for year 1930–1950.\n")
    assert "no passages" not in command("concordance", path, "war").stdout
