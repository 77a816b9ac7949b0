"""Corpora as users bring them: folders, archives, tables and events."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import textwrap
import zipfile
from datetime import datetime

import openpyxl
import pandas
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.text import entries, files

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
TEXT = "The king spoke.\nThe café closed.\n"
LINES = ["the king spoke", "the café closed"]


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
PACKERS["zip"] = lambda content: zipped(**{"a.txt": content})


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files(lines, put, suffix, monkeypatch):
    packed = PACKERS[suffix](TEXT.encode("utf-16"))
    assert lines(put(f"a.txt.{suffix}", packed)) == LINES
    with pytest.raises(RobustgramError, match=rf"b\.{suffix} cannot be unpacked"):
        lines(put(f"b.{suffix}", packed[:-12]))
    monkeypatch.setattr(entries, "FREE_EXPANSION", 10**5)
    with pytest.raises(RobustgramError, match="over 200 times its size"):
        lines(put(f"c.{suffix}", PACKERS[suffix](b"a " * 10**6)))


def test_standard_input(command):
    done = command("tokens", "-", "--json", "--min-count", 1, input=TEXT)
    assert [" ".join(line["tokens"]) for line in json.loads(done.stdout)["sample"]] == LINES


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_tree_is_read_in_order_and_the_rest_is_listed(lines, put, tmp_path, as_zip):
    tree = {"b/2.txt": "four", "b/10": "three", "a.txt": "one\ntwo", "c.TXT": "five"}
    junk = {
        ".DS_Store": "x",
        "p.jpg": "x",
        "s.pdf": "%PDF",
        "e.txt": "",
        "blob": "\0",
        "m.csv": "a",
    }
    for name, text in (tree | junk).items():
        put(f"books/{name}", text)
    source = put("books.zip", zipped(**tree, **junk)) if as_zip else tmp_path / "books"
    with pytest.warns(RobustgramWarning, match="Skipped 6 files") as caught:
        assert lines(source) == ["one", "two", "three", "four", "five"]
    assert all(name in str(caught[0].message) for name in junk)


def test_a_folder_without_text(lines, put):
    with pytest.raises(RobustgramError, match=r"holds no text file.*a\.pdf"):
        lines(put("scans/a.pdf", "%PDF").parent)


@pytest.mark.parametrize("seed", range(60))
def test_delimited_tables_however_they_are_saved(encoded, put, seed):
    draw = random.Random(seed)
    pieces = "word", "ça", " ", ",", ";", '"', "\n", "|", "1,5"
    texts = ["w " + "".join(draw.choices(pieces, k=draw.randint(0, 9))) for _ in range(12)]
    texts[3] += " long" * 30_000 * (seed < 4)
    header = draw.choice([["Post"], ["id", "Post"], ["", "post ", "year"], ["Post", "a;b", "c,d"]])
    rows = [[text if "ost" in name else "7" for name in header] for text in texts]
    title = draw.choice([[], [["Our export"], []], [["Export"] + [""] * (len(header) - 1)]])
    ending, delimiter = draw.choice(["\n", "\r\n"]), draw.choice(",;\t")
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator=ending).writerows(
        [*title, header, *rows, [""] * len(header)]
    )
    path = put("t.csv", out.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"])))
    found, expected = encoded(path, column="post"), encoded(texts)
    assert (found.keys, found.ids.tolist()) == (expected.keys, expected.ids.tolist())
    assert found.documents.tolist() == expected.documents.tolist()


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "tsv", "xlsx", "jsonl", "parquet"])
def test_every_kind_of_table(lines, tmp_path, suffix):
    frame = pandas.DataFrame({"year": [1790, 1860, 1950], "Text": ["One\ntwo", None, "Three"]})
    path = tmp_path / f"t.{suffix}"
    writers = {
        "tsv": lambda: frame.to_csv(path, sep="\t"),
        "xlsx": lambda: frame.to_excel(path, startrow=2, index=False),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(path),
    }
    writers.get(suffix, lambda: frame.to_csv(path))()
    with pytest.warns(RobustgramWarning, match="1 row where 'Text' is empty"):
        assert lines(path) == ["one", "two", "three"]
    assert lines(path, where="year=1950") == ["three"]
    assert lines(path, where={"Year": ["..1800", 1950]}, unit="document") == ["one two", "three"]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.csv", "a,b\nx,y\n", {}, "--column. The columns are 'a', 'b'"),
        ("t.csv", "a,b\nx,y\n", {"column": "c"}, "no column named 'c'.*'a', 'b'"),
        ("t.csv", "text,text\nx,y\n", {"column": "text"}, "several columns"),
        ("t.csv", "The king spoke\nand left\n", {}, "no header"),
        ("t.csv", "id,text\n1,a\n2,b\n3,c, d\n", {}, "line 4: found 3 cells under 2"),
        (
            "t.csv",
            'id,text\n1,"open\n2,b\n',
            {},
            "line 2: the table cannot be read here .unexpected end",
        ),
        ("t.csv", "id,text\n1,a\n", {"where": "id=2"}, "No document matches.*id has '1'"),
        ("t.csv", "", {}, "is empty"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', {}, "line 2.*not a JSON object"),
        ("t.jsonl", '{"text": [{"a": 1}]}\n', {}, "row 1: the list holds"),
        ("t.jsonl", '{"text": ["a"]}\n{"text": "a"}', {}, "row 2.*both texts and lists"),
        ("t.jsonl", '{"text": "a"}\n{"text": ["a"]}', {}, "row 2.*both texts and lists"),
        ("t.xlsx", "text", {}, "cannot be read as a spreadsheet"),
        ("t.parquet", "text", {}, "cannot be read as a Parquet file"),
        ("t.txt", "a b", {"where": "year=1"}, "--metadata"),
        ("t.txt", "a b", {"where": "year"}, "COLUMN=VALUE"),
    ],
)
def test_a_bad_table_is_explained(lines, put, name, content, options, message):
    with pytest.raises(RobustgramError, match=message):
        lines(put(name, content), **options)


EVENTS = {"column": "item", "group_by": "session", "order_by": "time"}


@pytest.mark.parametrize(
    "times",
    [
        ["9", "10", "100"],
        ["1700000000000000001", "1700000000000000002", "1700000000000000003"],
        ["2024-03-01 09:00", "2024-03-01T10:00:00", "2024-03-02"],
        ["12/30/2010 8:26", "12/30/2010 10:05", "1/2/2011 7:00"],
        ["30.12.2010 8:26", "30.12.2010 10:05", "01.02.2011"],
        ["1/2/11 12:30 AM", "1/2/11 9:00 AM", "1/2/11 1:00 PM"],
        ["15 March 44 BC 10:00 EST", "15 March 44 BC 9:00 PST", "1 May 43 BC 10:00 EST"],
        ["0001-01-01T00:00+05:00", "0001-01-01T00:00Z", "0001-01-01T00:00-05:00"],
        ["9999-12-31T23:00+05:00", "9999-12-31T23:30Z", "9999-12-31T23:00-05:00"],
    ],
)
def test_events_are_grouped_ordered_and_kept_as_typed(lines, put, times):
    first, second, third = times
    rows = [("a", third, "BANK CHARGES"), ("b", first, "7"), ("a", first, "85123A")]
    rows += [("a", second, "007"), ("b", first, "NA")]
    path = put("e.csv", "session,time,item\n" + "".join(",".join(row) + "\n" for row in rows))
    assert lines(path, "|", **EVENTS) == ["85123A|007|BANK CHARGES", "7|NA"]
    assert robustgram.train(path, min_count=1, **EVENTS).options["spelling"] == 0


@pytest.mark.parametrize(
    ("times", "message"),
    [(["1/2/2011", "2/1/2011"], "day or the month first"), (["5", "soon"], "line 3.*'soon'")],
)
def test_times_are_not_guessed(lines, put, times, message):
    path = put("e.csv", "session,time,item\n" + "".join(f"a,{time},x\n" for time in times))
    with pytest.raises(RobustgramError, match=message):
        lines(path, **EVENTS)


def test_a_spreadsheets_numbers_and_dates(lines, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        [*EVENTS.values()],
        [22423, 1, datetime(2011, 1, 1, 9)],
        ["007", 1, datetime(2011, 1, 1)],
    ):
        book.active.append(row)
    book.save(tmp_path / "e.xlsx")
    assert lines(tmp_path / "e.xlsx", **EVENTS) == ["007 22423"]


@pytest.mark.parametrize("names", [("a", "b"), ("A.txt", "b.txt"), ("books/a.txt", "old\\b.txt")])
def test_metadata_picks_files(lines, put, names):
    folder = put("books/a.txt", "one").parent
    put("books/old/b.txt", "two")
    table = put("books/m.csv", "author;file;date\nEve;{};1850-03-01\nZoë;{};1901\n".format(*names))
    assert lines(folder, metadata=table, where="author=zoë") == ["two"]
    assert lines(folder, metadata=table, where="date=1790..1850") == ["one"]
    put("books/c.txt", "three")
    with pytest.warns(RobustgramWarning, match=r"no row for 1 file.*c\.txt"):
        assert lines(folder, metadata=table, where=["author=Eve", "author=Zoë"]) == ["one", "two"]
    with pytest.raises(RobustgramError, match="matches no document"):
        lines(folder, metadata=put("other.csv", "file,year\nz.txt,1\n"))


@pytest.mark.parametrize("block", [7, 10**6])
@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("line", ["mr a came he", "left why", "the end"]),
        ("sentence", ["mr a came", "he left", "why", "the end"]),
        ("paragraph", ["mr a came he left why", "the end"]),
        ("document", ["mr a came he left why", "the end"]),
    ],
)
def test_units(lines, encoded, put, monkeypatch, block, unit, expected):
    monkeypatch.setattr(files, "BLOCK", block)
    path = put("a.txt", "Mr. A. came. He\nleft!” Why?\n\nThe end.\n")
    assert lines(path, unit=unit) == expected
    assert encoded(path, unit=unit).documents.tolist() == [0, 6, 8]
    if unit == "document":
        assert len(lines([path, path], unit=unit)) == 2


def test_hard_wrapping_gets_a_notice(lines, put):
    draw = random.Random(0)
    words = ["king", "of", "parliament", "the", "spoke."]
    prose = [" ".join(draw.choices(words, [4, 4, 4, 4, 1], k=200)) for _ in range(9)]
    path = put("book.txt", "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in prose))
    with pytest.warns(RobustgramWarning, match="about 70 characters.*--unit paragraph"):
        lines(path)
    assert lines(path, unit="paragraph") == lines(put("flowing.txt", "\n".join(prose)))


def test_limits_on_a_words_length(lines, put, monkeypatch):
    with pytest.warns(RobustgramWarning, match="1 word of over 1,000 characters"):
        assert lines([f"a {'x' * 1001} {'y' * 1000}"]) == [f"a {'y' * 1000}"]
    monkeypatch.setattr(files, "LONGEST_RUN", 10**6)
    with pytest.raises(RobustgramError, match=r"line 2: over 1,000,000 characters"):
        lines(put("a.txt", "a\n" + "x" * 3 * 10**6))


def test_tokens_shows_and_writes_what_is_trained(command, put, lines, tmp_path):
    folder = put("books/a.txt", TEXT).parent
    put("books/b.jpg", "JFIF")
    done = command("tokens", folder, "--min-count", 2, "-o", tmp_path / "t.txt")
    assert "the (king) (spoke)\n" in done.stdout
    assert "b.jpg(notplaintext)" in "".join(done.stdout.split())  # a long path is wrapped
    assert lines(tmp_path / "t.txt", tokenizer="whitespace") == LINES
    assert "would be lost" in command("tokens", folder, "-o", folder / "a.txt", status=1).stderr
