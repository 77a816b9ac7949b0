"""`count --by document` names its documents, so that other programs can use the matrix."""

import csv
import json
import pickle
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import mmread
from scipy.sparse import load_npz

import robustgram

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")]

FORMATS = Path(__file__).parents[2] / "docs/reference/formats.md"
HEADER = ["id", "year", "party", "score", "text"]
# The years are out of order, one text is empty, and the earliest text repeats the first.
ROWS = [
    ["=a", "1950", "R", "-0.5", "war war na null"],
    ["b", "1900", "D", "0.25", "peace café"],
    ["c", "1920", "R", "1", ""],
    ["d", "1800", "R", "-2", "war war na null"],
    ['é, "e"', "1850", "D", "3", "war peace peace"],
]
FLAGS = "--by", "document", "--min-count", 1, "--column", "text"


@pytest.fixture
def letters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("letters.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *ROWS])
    return Path("letters.csv")


def count(source, **options):
    return robustgram.count(source, by="document", min_count=1, **options)


def words_by_document(counts):
    columns = counts.matrix.toarray().T
    return [+Counter(dict(zip(counts.words, column, strict=True))) for column in columns]


def example(heading, language):
    """The code that the manual shows under a heading."""
    section = FORMATS.read_text("utf-8").partition(f"### {heading}")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


@pytest.mark.parametrize("where", [None, "party=R", "year=..1910"])
@pytest.mark.parametrize("as_study", [False, True])
def test_names_and_columns_line_up_with_the_matrix(letters, where, as_study):
    if as_study:
        model = robustgram.train(["war peace na null café"] * 50, dim=2, sample=0, method="sg")
        robustgram.study(letters, "letters.study", model=model, column="text")
        counts = count(Path("letters.study"), where=where)
    else:
        counts = count(letters, column="text", where=where)
    picked = {None: [0, 1, 2, 3, 4], "party=R": [0, 2, 3], "year=..1910": [1, 3, 4]}[where]
    assert counts.documents["document"] == [f"letters.csv, row {row + 2}" for row in picked]
    for column, name in enumerate(HEADER[:-1]):
        assert counts.documents[name] == [ROWS[row][column] for row in picked]
    assert words_by_document(counts) == [Counter(ROWS[row][-1].split()) for row in picked]


@pytest.mark.parametrize("phrases", [None, "auto"])
def test_a_duplicate_keeps_its_name_and_has_zeros(letters, phrases):
    counts = count(letters, column="text", duplicates="drop", phrases=phrases)
    assert counts.documents["id"] == [row[0] for row in ROWS]
    assert counts.matrix.sum(axis=0).tolist() == [4, 2, 0, 0, 3]
    frequent = robustgram.count(
        letters, by="document", column="text", duplicates="drop", phrases=phrases, min_count=2
    )
    assert set(frequent.words) == {"war", "peace"}


def test_a_play_is_one_document_with_the_columns_that_its_speeches_share(tmp_path):
    for year, last_words in [(1900, "no"), (1800, "never")]:
        speeches = f"<sp who='#a'><p>yes</p></sp><sp who='#b'><p>{last_words}</p></sp>"
        play = (
            f"<TEI xmlns='http://www.tei-c.org/ns/1.0'><text><body>{speeches}</body></text></TEI>"
        )
        (tmp_path / f"{last_words[::-1]}-{year}.xml").write_text(play)
    counts = count(tmp_path, names="{title}-{year}", duplicates="drop")
    assert counts.documents["year"] == ["1900", "1800"]
    assert "who" not in counts.documents
    assert words_by_document(counts) == [{"yes": 1, "no": 1}, {"yes": 1, "never": 1}]

    lone_play = count(tmp_path / "on-1900.xml").documents
    assert lone_play["who"] == ["#a", "#b"]
    assert [name[-11:] for name in lone_play["document"]] == ["xml, part 1", "xml, part 2"]


def test_documents_that_are_no_files_or_rows_get_names_too(letters):
    Path("book.txt").write_text("a b\n\nb c\n")
    robustgram.encode(Path("book.txt"), "book.corpus")
    passages = ["book.txt, document 1", "book.txt, document 2"]
    assert count(Path("book.txt")).documents["document"] == passages
    for source in ([["a"], ["b"]], Path("book.corpus")):
        assert count(source).documents == {"document": ["document 1", "document 2"]}
    assert count(iter(["a", "", "b"])).documents == {"document": ["text 1", "text 2", "text 3"]}


def test_a_column_called_document_is_kept():
    frame = pd.DataFrame({"document": ["x", "y"], "text": ["a b", "b c"]})
    assert count(frame, column="text").documents["document (metadata)"] == ["x", "y"]


def test_the_result_is_still_a_pair(letters):
    counts = count(letters, column="text")
    matrix, words = counts
    assert (matrix.shape, words[0]) == ((5, 5), "war")
    assert pickle.loads(pickle.dumps(counts)).documents == counts.documents
    table = counts.to_pandas().merge(pd.DataFrame(counts.documents), on="document")
    assert table[table.word == "peace"].groupby("year")["count"].sum().to_dict() == {
        "1850": 2,
        "1900": 1,
    }
    assert robustgram.count(["a b"], min_count=1).documents is None


def test_the_printed_forms_name_the_documents(command, letters):
    names = [f"letters.csv, row {row}" for row in range(2, 7)]
    shown = json.loads(command("count", letters, *FLAGS, "--json").stdout)
    assert shown["columns"] == [1, 2, 3, 4, 5]
    assert [(row["document"], row["id"]) for row in shown["documents"]] == [
        (name, row[0]) for name, row in zip(names, ROWS, strict=True)
    ]
    rows = list(csv.reader(command("count", letters, *FLAGS, "--csv").stdout.splitlines()))
    assert rows[:2] == [["", *names], ["war", "2", "0", "0", "2", "1"]]
    assert re.search(r"5 +letters\.csv, row 6", command("count", letters, *FLAGS).stdout)


def test_the_manuals_lines_load_it_in_pandas(command, letters):
    command("count", letters, *FLAGS, "--raw", "-o", "counts.npz")
    names = {}
    exec(example("In pandas", "python"), names)
    counts, documents = names["counts"], names["documents"]
    assert counts["war"].groupby(documents["party"]).sum().to_dict() == {"D": 1, "R": 4}
    assert counts.loc["letters.csv, row 4"].tolist() == [0] * 5
    assert documents["id"].tolist() == [row[0] for row in ROWS]


def test_the_manuals_lines_load_it_in_quanteda(command, letters):
    check = ["Rscript", "-e", "library(quanteda)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        pytest.skip("R with quanteda is not installed")
    command("count", letters, *FLAGS, "--raw", "-o", "counts.mtx")
    question = """
        cat(as.vector(dfm_group(counts, groups = party)[, "war"]), sum(counts$score), "")
        cat(featnames(counts)[3:4], docnames(counts)[5])
    """
    Path("load.R").write_text(example("In quanteda", "r") + question)
    printed = subprocess.run(["Rscript", "load.R"], capture_output=True, text=True, check=True)
    assert printed.stdout == "1 4 1.75 na null letters.csv, row 6"


def test_both_files_hold_the_same_and_are_safe_in_a_spreadsheet(command, letters):
    for name in ("counts.npz", "counts.mtx"):
        command("count", letters, *FLAGS, "-o", name)
    assert mmread("counts.mtx").toarray().tolist() == load_npz("counts.npz").toarray().tolist()
    words = pd.read_csv("counts_words.csv", keep_default_na=False)["word"]
    with np.load("counts.npz") as arrays, zipfile.ZipFile("counts.npz") as archive:
        assert words.tolist() == arrays["words"].tolist()
        assert archive.read("documents.csv") == Path("counts_documents.csv").read_bytes()
    documents = pd.read_csv("counts_documents.csv")
    assert documents["id"][0] == "'=a"
    assert documents["score"].tolist() == [-0.5, 0.25, 1, -2, 3]


def test_counts_by_window_can_be_saved_for_r_too(command, letters):
    flags = "--min-count", 1, "--column", "text", "--distance", "harmonic"
    command("count", letters, *flags, "-o", "near.mtx")
    expected = robustgram.count(letters, min_count=1, column="text", distance="harmonic").matrix
    np.testing.assert_allclose(mmread("near.mtx").toarray(), expected.toarray())
    assert sorted(path.name for path in Path().glob("near*")) == ["near.mtx", "near_words.csv"]


@pytest.mark.parametrize("edited", ["counts.mtx", "counts_words.csv", "counts_documents.csv"])
def test_no_file_is_replaced_once_one_has_been_edited(command, letters, edited):
    for _ in range(2):
        command("count", letters, *FLAGS, "-o", "counts.mtx")
    Path(edited).write_text("my own notes")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = command("count", letters, *FLAGS, "--where", "party=R", "-o", "counts.mtx", status=1)
    assert f"{edited} already exists" in done.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_table_does_not_replace_the_corpus(command, letters):
    corpus = letters.rename("counts_documents.csv")
    assert "is an input" in command("count", corpus, *FLAGS, "-o", "counts.mtx", status=1).stderr
