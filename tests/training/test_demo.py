import csv

import pytest

import robustgram
from robustgram.training.demo import save_corpus


def test_the_saved_corpus_tells_namesakes_apart_and_spares_edited_files(tmp_path):
    table = save_corpus(tmp_path)
    listing = table.read_text("utf-8")
    rows = list(csv.DictReader(listing.splitlines()))
    assert len({row["speaker"] for row in rows if row["president"] == "Roosevelt"}) == 2
    assert {f"{row['file']}.txt" for row in rows} == {path.name for path in tmp_path.glob("*.txt")}

    with table.open("w", encoding="utf-8", newline="") as file:  # as the first release wrote it
        csv.writer(file, lineterminator="\n").writerows(
            row[:-1] for row in csv.reader(listing.splitlines())
        )
    assert save_corpus(tmp_path).read_text("utf-8") == listing

    table.write_text("my own table")
    with pytest.raises(robustgram.RobustgramError, match=r"messages\.csv already exists.*be lost"):
        save_corpus(tmp_path)
    assert table.read_text() == "my own table"
